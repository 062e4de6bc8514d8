// The constant weights that a kernel reads, and the globals that hold them once they are packed for it.
#ifndef IRC_TRANSFORM_LINALG_WEIGHTS_H
#define IRC_TRANSFORM_LINALG_WEIGHTS_H

#include "compiler/transform/linalg/nest.h"

// The dense elements that the stream reads, from the first on, if they are a constant global's. Otherwise null.
const IrcAttr *irc_constant_weights(IrcContext *ctx, const IrcStream *stream);
// Where the stream reads at that point of `loops`, counting in row-major order. Sizes and steps must be constants.
int64_t irc_offset_of_point(const IrcNest *nest, const IrcStream *stream, IrcLoops loops, int64_t point);

// An f32 among the bytes of a constant, which are little-endian.
float irc_read_f32(const char *bytes, int64_t at);
void irc_write_f32(char *bytes, int64_t at, float number);

// What tells apart the ways of packing `weights`, so that a layer that is used many times is packed once.
const IrcAttr *irc_packing_key(IrcContext *ctx, const IrcAttr *weights, IrcInts description);
// These give a pointer to the first element. `packed` has the globals so far, by key; null if it lacks that one.
IrcValue *irc_find_packed(IrcBuilder *b, const IrcTable *packed, const IrcAttr *key);
// `bytes` are little-endian, and already in the context's arena.
IrcValue *irc_add_packed(IrcBuilder *b, IrcTable *packed, const IrcAttr *key, const IrcType *element, IrcStr bytes);

#endif

// How a strip reads the inputs that are not contiguous along its lanes. Each function here changes the streams of the
// nest that it is given, which then reach their new places through the spare loops.
#ifndef IRC_TRANSFORM_LINALG_STAGING_H
#define IRC_TRANSFORM_LINALG_STAGING_H

#include "compiler/transform/linalg/nest.h"

typedef struct {
  size_t loop;
  IrcValue *start;  // Null for 0.
  IrcValue *length;
  int64_t width;  // The length of all the strips but the last.
} IrcStrip;

// Moves `b` and `point` into the loop over the strip's lanes, and gives its variable.
IrcValue *irc_enter_strip(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcStrip strip);

// Moves `b` into the last reduction. Piece by piece, the strip's rows are transposed into local arrays.
void irc_enter_transposed_rows(IrcBuilder *b, IrcNest *nest, IrcPoint point, IrcStrip strip);

// By operand of the main stage: a copy that is packed for strips of `width` along `loop`, or null.
IrcValue **irc_pack_inputs(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t width, IrcTable *packed);
void irc_read_packed_inputs(IrcBuilder *b, IrcNest *nest, IrcPoint point, IrcStrip strip, IrcValue **copies);

// `b` is in the loop `walk`, each trip of which reads a whole row, along the loop `along`. This prefetches the inputs
// whose rows follow on from each other, if they are too large to be in the cache. It changes no stream.
void irc_read_ahead(IrcBuilder *b, const IrcNest *nest, IrcPoint point, size_t walk, size_t along);

// Where only constant weights keep a window from being vectorised along its output, as those of a depthwise
// convolution in NCHW do, makes the nest read a transposed copy of them.
void irc_transpose_window_weights(IrcBuilder *b, IrcNest *nest, IrcTable *packed);

// `to[j * to_step + i] = from[i * from_step + j]`
void irc_transpose_words(IrcBuilder *b, IrcValue *to, IrcValue *to_step, IrcValue *from, IrcValue *from_step,
                         IrcValue *rows, IrcValue *columns);

#endif

// Writes a fully lowered module as C99.
#ifndef IRC_EMIT_EMIT_H
#define IRC_EMIT_EMIT_H

#include "compiler/emit/blobs.h"
#include "compiler/ir/op.h"

typedef struct {
  bool is_single_file;  // Paste in the parts of the runtime that are needed, and not include irc_rt.h.
  bool omits_main;
  IrcBlobs *postponed;  // If set, gets the data of large arrays, which is then left out of the source.
} IrcEmitOptions;

// Appends to `source`, and to `header` unless that is null. Fails on an op that was not lowered.
IrcStatus irc_emit(IrcContext *ctx, IrcOp *module, IrcEmitOptions options, IrcText *source, IrcText *header);
// The function that C's main calls, or null.
IrcOp *irc_entry_point(IrcContext *ctx, const IrcOp *module);

#endif

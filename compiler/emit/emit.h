// Writes a fully lowered module as C99.
#ifndef IRC_EMIT_EMIT_H
#define IRC_EMIT_EMIT_H

#include "compiler/emit/blobs.h"
#include "compiler/ir/op.h"

typedef struct {
  bool is_single_file;  // Paste in the parts of the runtime that are needed, and not include irc_rt.h.
  bool omits_main;
  bool has_line_directives;
  bool dispatches;      // Write each kernel for several processors, and pick one at run time.
  const IrcOp *called;  // If set, the function that irc_run_entry() calls, which takes the place of C's main.
  IrcOps thunks;        // The functions that the table irc_thunks leads to.
  const char *prefix;   // Of the symbols that the module defines for the linker.
  const char *weights;  // If set, the name of a file for the large constants. C's main looks for a raw one there.
  const char *name;     // If set, what @main is called in C.
  uint32_t part_count;  // The number of files of code; 0 is 1.
  IrcBlobs *postponed;  // If set, gets the data of large arrays, which is then left out of the source.
} IrcEmitOptions;

// Whether the weights' file holds raw bytes, and not C.
static inline bool irc_has_raw_weights(const IrcEmitOptions *options) {
  return options->weights && irc_str_ends_with(irc_str(options->weights), ".bin");
}

typedef struct {
  IrcText text;
  IrcBlobs postponed;  // Empty unless the options postpone.
} IrcFile;

typedef IRC_LIST(IrcFile) IrcFiles;

// Appends to `source`, and to `header` unless that is null. `others` gets the parts after the first, and then the
// weights; the list is in the context's arena. Fails on an op that was not lowered.
IrcStatus irc_emit(IrcContext *ctx, IrcOp *module, IrcEmitOptions options, IrcText *source, IrcText *header,
                   IrcFiles *others);
// The function that C's main calls, or null.
IrcOp *irc_entry_point(IrcContext *ctx, const IrcOp *module);

#endif

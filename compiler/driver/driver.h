// One compilation, from text in memory to text in memory. It neither prints nor exits.
#ifndef IRC_DRIVER_DRIVER_H
#define IRC_DRIVER_DRIVER_H

#include "compiler/dialect/util/util.h"
#include "compiler/driver/callee.h"
#include "compiler/emit/emit.h"

#define IRC_VERSION "0.1.0"

// Lists of passes are separated by commas.
typedef struct {
  const char *passes;       // If set, takes the place of the optimisations.
  const char *print_after;  // A list of passes, or "all".
  bool optimizes, has_fast_floats;
  bool adds_checks, uses_arena;
  bool reports, profiles;
  bool updates_in_place;
  bool emits_mlir, is_generic;
  bool wants_header, needs_entry_point;
  bool runs_on_data;  // With `needs_entry_point`: even a program is called as a function.
  const char *entry;  // The function that is then called, if it is not @main or the only public one.
  bool wants_thunks;  // For every public function that takes and gives only data.
  bool times_passes, verifies_each_pass;
  uint32_t index_bits;
  uint32_t mlir_version;  // The release that wrote the source, or 0 if that was not said.
  IrcUtilOptions util;
  IrcEmitOptions emit;
} IrcOptions;

// These are on the heap that the compilation was given.
typedef struct {
  IrcText output, header;
  IrcFiles others;     // The parts of --split after the first, and then the file of --weights.
  IrcText log;         // Diagnostics, and what `print_after` and `times_passes` ask for.
  IrcText report;      // For --report.
  IrcCallee entry;     // With `needs_entry_point`.
  IrcText signatures;  // With `wants_thunks`.
} IrcResults;

// A zero byte must follow `source`. Running out of memory jumps to the heap's `on_exhaustion`.
IrcStatus irc_compile(IrcHeap *heap, const IrcOptions *options, const char *name, IrcStr source, IrcResults *results);

// The same in steps, for a module that is in memory. They change it, and leave diagnostics in its context.
IrcResults irc_empty_results(IrcHeap *heap);
IrcStatus irc_compile_module(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcResults *results);
// Only verifies, and runs `options->passes`.
IrcStatus irc_transform_module(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcText *log);

#endif

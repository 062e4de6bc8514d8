// What the files of the pass py-specialize share.
//
// The pass is a partial evaluator. A call is redirected to a *version* of its callee for what is known of the
// arguments; that version is optimised first, and inlined if it turns out small. Where a look-up depends on a type that
// is not known, guards test for the likely ones. Only constant objects are ever read, so a class that changes while
// the program runs is always looked at afresh.
#ifndef IRC_LOWER_PY_OPTIMIZE_OPTIMIZER_H
#define IRC_LOWER_PY_OPTIMIZE_OPTIMIZER_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/ir/cfg.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/py/fallbacks.h"
#include "compiler/lower/py/program.h"

// What a version assumes of one argument.
typedef enum {
  IRC_PY_ANY,
  IRC_PY_UNUSED,    // It is not passed.
  IRC_PY_CONSTANT,  // Nor is this.
  IRC_PY_TYPED,
  IRC_PY_UNPACKED,  // A tuple whose elements are passed in its place. Their assumptions follow this one.
} IrcPyAssumptionKind;

typedef struct {
  IrcPyAssumptionKind kind;
  const IrcAttr *attr;  // The constant, or the type.
  size_t length;        // Of a tuple.
} IrcPyAssumption;

typedef IRC_LIST(IrcPyAssumption) IrcPyAssumptions;

// What a function does with a parameter, itself or through the functions that it passes it to.
enum { IRC_PY_IS_USED = 1, IRC_PY_NAMES_SLOT = 2, IRC_PY_IDENTITY_MATTERS = 4 };

typedef struct IrcPyVersion IrcPyVersion;

// A function of the input.
typedef struct {
  const IrcPyFunction *function;
  IrcRegion *body;        // A copy, which never changes.
  IrcPyVersion *generic;  // It assumes nothing, and is the function's own op.
  unsigned *uses;         // For each parameter.
  size_t budget;          // In ops, for further versions that are too large to inline.
  size_t copies;          // How many versions have been named after it.
  bool makes_type, is_queued;
} IrcPyOriginal;

typedef enum { IRC_PY_PENDING, IRC_PY_IN_PROGRESS, IRC_PY_FINISHED } IrcPyProgress;

struct IrcPyVersion {
  IrcPyOriginal *original;
  IrcPyAssumptions assumptions;
  IrcOp *op;
  const IrcAttr *symbol;
  IrcPyProgress progress;
  bool is_hot;  // A cold one gets no guards, and inlines only what is no larger than a call.

  // The rest holds once it is finished.
  size_t size;
  bool returns, may_raise, has_calls, calls_itself;
  const IrcAttr *result, *result_type;  // Of its one result, where they are always the same.
};

typedef struct {
  IrcContext *ctx;
  IrcArena *arena;
  IrcPyProgram program;
  IRC_LIST(IrcPyVersion *) versions;
  IrcTable by_symbol, by_assumptions;
  IrcTable outlined;    // The functions that outline.c has made, each under its fingerprint and under itself.
  IrcTable stored;      // The symbols of the variables that some op writes.
  bool has_plain_mros;  // Every MRO is exactly a builtins.tuple.
  size_t depth;         // Of the versions in progress.
  size_t fuel;          // In ops. It keeps the pass linear: once it is spent, nothing more is copied.
  // The same in blocks, for guards and threading, which rebuild a function's graph after each change. It is apart so
  // that one huge function does not keep the others from being specialised.
  size_t graph_fuel;
} IrcPyOptimizer;

static inline void irc_py_spend(IrcPyOptimizer *o, size_t ops) { o->fuel -= irc_min(o->fuel, ops); }

static inline IrcCfg irc_py_rebuild_cfg(IrcPyOptimizer *o, const IrcRegion *region) {
  IrcCfg cfg = irc_cfg(&o->ctx->scratch, region);
  o->graph_fuel -= irc_min(o->graph_fuel, cfg.count);
  return cfg;
}

// Null for the declaration of a host's function.
static inline IrcPyVersion *irc_py_called_version(const IrcPyOptimizer *o, const IrcOp *call) {
  return irc_map_get(&o->by_symbol, irc_py_call_callee(call));
}

// In ops: the largest version that is inlined into hot code.
enum { IRC_PY_LARGEST_INLINED = 40 };

// specialize.c

void irc_py_optimize_version(IrcPyOptimizer *o, IrcPyVersion *version);

// versions.c

// Gives each function that has a body its generic version.
void irc_py_add_originals(IrcPyOptimizer *o);
// The hot version with the same assumptions, or null.
IrcPyVersion *irc_py_hot_twin(const IrcPyOptimizer *o, const IrcPyVersion *version);

typedef enum { IRC_PY_FALLBACK, IRC_PY_COLD, IRC_PY_HOT } IrcPyHeat;

// The best version for a call of `callee` with these operands, which it changes to that version's, building any
// constants with `b`. The version is finished, unless the call is recursive or not hot.
IrcPyVersion *irc_py_choose_version(IrcPyOptimizer *o, IrcBuilder *b, IrcPyVersion *callee, IrcValues *operands,
                                    IrcPyHeat heat);

// outline.c

void irc_py_outline_method_calls(IrcPyOptimizer *o, IrcOp *function);

// interpret.c

// The result of the call, if it can be found now. Otherwise null.
const IrcAttr *irc_py_interpret_call(IrcPyOptimizer *o, const IrcOp *call);

// parameters.c

// Fills in the `uses` of every original.
void irc_py_find_parameter_uses(IrcPyOptimizer *o);

// facts.c

// The constant that is the exact type of a bound object, or null.
const IrcAttr *irc_py_known_type(const IrcPyOptimizer *o, const IrcValue *value);
// A value that the one result of `op` equals, or null. A constant is built with `b`.
IrcValue *irc_py_evaluate(const IrcPyOptimizer *o, IrcBuilder *b, const IrcOp *op);
// Tells the uses of each value what branches and block arguments imply of it. Returns whether there was anything.
bool irc_py_propagate_facts(IrcPyOptimizer *o, IrcOp *function);

// simplify.c

// One pass over a function, which folds ops, chooses versions and inlines. Returns whether it changed anything.
bool irc_py_simplify(IrcPyOptimizer *o, IrcPyVersion *version);

// inline.c

// Moves `first` and the ops after it to a new block, and leaves the old one without a terminator.
IrcBlock *irc_py_split_before(IrcContext *ctx, IrcOp *first);
// Returns false if the call is caught in a way that it cannot follow.
bool irc_py_inline(IrcContext *ctx, IrcOp *call, const IrcOp *callee);

// traces.c

// A copy of a path through some blocks, folded for what is known at its start.
typedef struct {
  IrcTable copies;        // From the values of the path. The caller enters those that it knows more of.
  const IrcAttr *wanted;  // A function. If set, the trace is good only if it leads to a call that uses it.
  IrcBlock *block;
  IrcValues originals;  // The values that now have two definitions.
} IrcPyTrace;

// Starts at `block`, which is given `arguments`. Returns false, and leaves nothing behind, if that gains nothing.
bool irc_py_build_trace(IrcPyOptimizer *o, const IrcCfg *cfg, IrcPyTrace *trace, IrcBlock *block, IrcValues arguments);
// Once a branch leads to the trace: merges its values with their originals, and drops the blocks that it cut off.
void irc_py_join_trace(IrcPyOptimizer *o, const IrcPyTrace *trace);
// Gives an edge its own copy of the tests that its operands decide. Returns whether there were any.
bool irc_py_thread_jumps(IrcPyOptimizer *o, IrcOp *function);

// guards.c

// Returns whether it added any.
bool irc_py_add_guards(IrcPyOptimizer *o, IrcOp *function);

#endif

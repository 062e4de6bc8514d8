// A whole py module: which functions and objects can be reached, and what calling a function may do.
#ifndef IRC_LOWER_PY_PROGRAM_H
#define IRC_LOWER_PY_PROGRAM_H

#include "compiler/dialect/py/objects.h"
#include "compiler/rewrite/pass.h"

// The code of a function object takes the object itself, a tuple of arguments and a dict of keywords. So does
// @pylir__call__, whose first may be any callable.
enum { IRC_PY_SELF_POSITION, IRC_PY_ARGUMENTS_POSITION, IRC_PY_KEYWORDS_POSITION, IRC_PY_CODE_PARAMETERS };

typedef struct IrcPyFunction IrcPyFunction;
struct IrcPyFunction {
  IrcOp *op;
  IRC_LIST(IrcPyFunction *) callers;  // That let its exceptions through.
  IRC_LIST(IrcPyFunction *) catchers;
  bool is_address_taken, may_raise, may_collect;
  bool is_made_at_run_time;  // It is the code of a function object that is not constant.
  bool may_recurse;    // Every cycle of calls passes through a function that has this, or through a dict's comparison.
  size_t open_calls;   // While that is being found: its direct calls that are not yet known to lead to no cycle.
  IrcValue *keywords;  // For py-own-keywords: the parameter that takes the keywords of a call, if one does.
  const IrcAttr *lowered_symbol;
};

typedef struct {
  IrcContext *ctx;
  IrcOp *module;
  IRC_LIST(IrcPyFunction *) functions;  // The reachable ones.
  IrcTable by_name;
  IrcAttrs types;                   // The reachable global values that are types.
  IrcPyFunction *init, *eq, *call;  // @__init__, @pylir__eq__ and @pylir__call__, where they exist.
  bool is_closed;                   // It has an @__init__ and imports nothing, so all its code is here.
  size_t common_slots;              // Every element of every MRO is a type with so many slots; 0 if that is not known.
} IrcPyProgram;

// Fails if a function object names no py.func.
IrcStatus irc_py_program(IrcContext *ctx, IrcArena *arena, IrcOp *module, IrcPyProgram *program);
// `symbol` is a reference. Null if the function cannot be reached.
IrcPyFunction *irc_py_function(const IrcPyProgram *program, const IrcAttr *symbol);

// Whether the use is as the tuple of a call through a function object. The callee may be given a copy.
static inline bool irc_py_is_argument_tuple(const IrcUse *use) {
  const IrcOp *op = use->user;
  return op->id == IRC_OP_PY_FUNCTION_CALL && irc_py_function_call_arguments(op).count == IRC_PY_CODE_PARAMETERS &&
         irc_use_index(use) == irc_segment_start(op, IRC_PY_FUNCTION_CALL_ARGUMENTS) + IRC_PY_ARGUMENTS_POSITION;
}

#endif

// What the files of the pass lower-py share.
#ifndef IRC_LOWER_PY_LOWERING_H
#define IRC_LOWER_PY_LOWERING_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/py/program.h"

typedef struct {
  IrcContext *ctx;
  IrcArena *arena;
  IrcPyProgram program;
  const IrcType *reference;  // What objects and memory both become.
  IrcBuilder top;            // At the end of the module.
  IrcBuilder b;              // Before the op being lowered.
  IrcTable variables;        // From a reference to a py.global to one to its low.global.
  IrcTable link_names;       // From a global value to its py.external's name.
  IrcTable objects;          // From a constant to its symbol.
  IrcAttrs undefined;        // The constants whose symbols have no words yet.
  IrcAttrs roots;            // The symbols of the static objects that may be written to.
  bool is_cold;              // Whether the op being lowered seldom runs.
  bool has_wide_hashes;      // Whether that of some constant dict's key may not fit an index.
} IrcPyLowering;

// The `note` of a lowered op during which the collector may run.
enum { IRC_PY_COLLECTS = 1, IRC_PY_SELDOM_COLLECTS = 8 };
// The flags in the `note` of an op that is still to be lowered.
enum {
  IRC_PY_IS_COLD = 2,
  IRC_PY_NEEDS_NO_CHECK = 4,  // The ops that give its operands show that they are right, and in range.
};

static inline uint32_t irc_py_collects(const IrcPyLowering *l) {
  return l->is_cold ? IRC_PY_SELDOM_COLLECTS : IRC_PY_COLLECTS;
}

// data.c

// A name that C can declare, and that no other name gives.
IrcStr irc_py_link_name(IrcContext *ctx, IrcStr name);
// A word of a low.global that refers to the constant: a symbol, or an index for unbound and small integers.
const IrcAttr *irc_py_word_for(IrcPyLowering *l, const IrcAttr *constant);
// These give a reference to the global that they make.
const IrcAttr *irc_py_define_variable(IrcPyLowering *l, const IrcOp *global, IrcStr name, bool is_public);
// Defines every constant that was asked for, and then the table that irc_py_start() takes.
const IrcAttr *irc_py_define_module(IrcPyLowering *l);

// ops.c

IrcValue *irc_py_static_object(IrcPyLowering *l, const IrcAttr *constant);
// The name under which the op being lowered calls a function of the runtime.
const char *irc_py_runtime_name(const IrcPyLowering *l, const char *function);
// For an op whose operands are not lowered yet.
bool irc_py_needs_no_check(IrcContext *ctx, const IrcOp *op);
// For any py or pyMem op but a terminator or a call.
IrcStatus irc_py_lower_op(IrcPyLowering *l, IrcOp *op);
// The lowerings of other ops look at these.
static inline bool irc_py_is_lowered_last(const IrcOp *op) {
  return op->id == IRC_OP_PY_CONSTANT || op->id == IRC_OP_PY_TYPE_MRO || op->id == IRC_OP_PY_TYPE_OF;
}

// roots.c

// Gives a lowered function its frame of roots, and moves its objects on the stack to its entry block.
void irc_py_build_frame(IrcContext *ctx, IrcOp *function, const IrcType *reference);

#endif

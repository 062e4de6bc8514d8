#include "compiler/lower/py/passes.h"

#include "compiler/dialect/py_ops.h"

const IrcPassInfo irc_py_passes[] = {
    {"py-prepare", irc_py_prepare, "removes unreachable py functions, and turns unwind edges into branches"},
    {"py-stack-objects", irc_py_stack_objects, "moves Python objects that do not escape to the stack"},
    {"lower-py", irc_lower_py, "py and pyMem to static data and calls of the runtime, with roots"},
    {0},
};

const char *irc_py_pipeline(const IrcOp *module, bool optimizes) {
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (op->id == IRC_OP_PY_FUNC || op->id == IRC_OP_PY_GLOBAL || op->id == IRC_OP_PY_EXTERNAL)
      return optimizes ? "py-prepare,canonicalize,cse,dce,py-stack-objects,lower-py" : "py-prepare,dce,lower-py";
  }
  return "";
}

#include "compiler/dialect/registry.h"

#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/complex_ops.h"

static IrcValue *materialize(IrcBuilder *b, const IrcAttr *constant, const IrcType *type) {
  return irc_is_complex(type) ? irc_complex_constant(b, constant, type) : irc_arith_constant(b, constant);
}

const IrcRegistry irc_registry = {irc_op_defs, irc_type_defs, &irc_builtin_module_def, materialize};

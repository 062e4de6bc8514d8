#include "compiler/dialect/registry.h"

#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/bufferization/annotations.h"
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/older/older.h"
#include "compiler/dialect/py_ops.h"

static IrcValue *materialize(IrcBuilder *b, const IrcAttr *constant, const IrcType *type) {
  if (irc_is_py_dynamic(type)) return irc_py_constant(b, constant);
  return irc_is_complex(type) ? irc_complex_constant(b, constant, type) : irc_arith_constant(b, constant);
}

const IrcRegistry irc_registry = {irc_op_defs, irc_type_defs, irc_dialect_attr_defs,         &irc_builtin_module_def,
                                  materialize, &irc_upgrades, irc_verify_bufferization_attrs};

#include "compiler/dialect/registry.h"

#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/bufferization/annotations.h"
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/dialect/older/older.h"
#include "compiler/dialect/region_arguments.h"

static IrcValue *arith_constant(IrcBuilder *b, const IrcAttr *value, const IrcType *type) {
  (void)type;
  return irc_arith_constant(b, value);
}

static IrcStatus verify_annotations(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_verify_bufferization_attrs(ctx, op));
  return irc_verify_llvm_attrs(ctx, op);
}

const IrcRegistry irc_registry = {
    .ops = irc_op_defs,
    .ops_by_name = irc_op_defs_by_name,
    .op_count = IRC_OP_COUNT,
    .types = irc_type_defs,
    .attrs = irc_dialect_attr_defs,
    .module = &irc_builtin_module_def,
    .builtin_types =
        {
            [IRC_TYPE_COMPLEX] = &irc_complex_hooks,
            [IRC_TYPE_TUPLE] = &irc_tuple_hooks,
            [IRC_TYPE_VECTOR] = &irc_vector_hooks,
            [IRC_TYPE_TENSOR] = &irc_tensor_hooks,
            [IRC_TYPE_MEMREF] = &irc_memref_hooks,
        },
    .default_constant = arith_constant,
    .upgrades = &irc_upgrades,
    .verify_annotations = verify_annotations,
    .leading_arguments = irc_leading_arguments,
    .imply_body = irc_imply_body,
};

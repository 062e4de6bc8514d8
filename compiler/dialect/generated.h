// What the generated NAME_ops.h headers rely on.
#ifndef IRC_DIALECT_GENERATED_H
#define IRC_DIALECT_GENERATED_H

#include "compiler/dialect/op_ids.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/formula.h"
#include "compiler/ir/loop_space.h"

// Declares the `spec` of a builder function, and the arrays that it fills.
#define IRC_BEGIN_BUILDER(name, operand_count, attr_count, successor_count) \
  IrcContext *ctx = b->ctx; \
  IrcValues segments[(operand_count) + (successor_count) + 1] = {{NULL, 0, 0}}; \
  const IrcAttr *attrs[(attr_count) + 1] = {NULL}; \
  IrcBlock *successors[(successor_count) + 1] = {NULL}; \
  IrcOpSpec spec = {&irc_##name##_def, 0, segments, {NULL, 0, 0}, attrs, {successors, 0, 0}, {NULL, 0, 0}}; \
  (void)ctx

extern const IrcOpDef *const irc_op_defs[];
extern const IrcOpDef *const irc_op_defs_by_name[];
extern const IrcTypeDef *const irc_type_defs[];
extern const IrcDialectAttrDef *const irc_dialect_attr_defs[];

// The builtin types have no rows. Each of these is in its dialect's type.c, and the tuple's in builtin/tuple.c.
extern const IrcTypeHooks irc_complex_hooks, irc_tuple_hooks, irc_vector_hooks, irc_tensor_hooks, irc_memref_hooks;

#endif

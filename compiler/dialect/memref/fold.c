// Most arithmetic on shapes folds once descriptors are split into scalars. These are the folds that help before.
#include "compiler/dialect/memref/memref.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"

IrcValue *irc_before_cast(IrcValue *shaped) {
  const IrcOp *cast = irc_defined_by(shaped, irc_is_tensor(shaped->type) ? IRC_OP_TENSOR_CAST : IRC_OP_MEMREF_CAST);
  return cast && !cast->operands[0]->type->is_unranked ? cast->operands[0] : shaped;
}

static bool constant_below(const IrcFolder *folder, size_t operand, int64_t limit, size_t *value) {
  IrcInt bits;
  if (!irc_operand_bits(folder, operand, &bits) || bits.low >= (uint64_t)limit) return false;
  *value = (size_t)bits.low;
  return true;
}

IrcFold irc_memref_dim_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcValue *source = irc_before_cast(irc_memref_dim_source(op));
  IrcInts shape = source->type->shape;
  size_t dim;
  if (!constant_below(folder, IRC_MEMREF_DIM_INDEX, (int64_t)shape.count, &dim)) return irc_fold_none();
  if (shape.items[dim] != IRC_DYNAMIC) return irc_fold_int(folder, op, shape.items[dim]);
  const IrcOp *maker = irc_defining_op(source);
  if (!maker || (maker->id != IRC_OP_MEMREF_ALLOC && maker->id != IRC_OP_MEMREF_ALLOCA)) return irc_fold_none();
  shape.count = dim;
  return irc_fold_value(maker->operands[irc_count_dynamic(shape)]);
}

IrcFold irc_rank_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcType *type = irc_before_cast(op->operands[0])->type;
  return type->is_unranked ? irc_fold_none() : irc_fold_int(folder, op, (int64_t)irc_type_rank(type));
}

IrcFold irc_memref_conversion_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *inner = irc_defined_by(op->operands[0], op->id);
  IrcValue *source = inner && op->operands[0]->type != irc_result(op)->type ? inner->operands[0] : op->operands[0];
  (void)folder;
  return irc_fold_value(source->type == irc_result(op)->type ? source : NULL);
}

bool irc_constant_position(const IrcFolder *folder, const IrcType *shaped, size_t *position) {
  *position = 0;
  for (size_t dim = 0, index; dim < irc_type_rank(shaped); dim++) {
    if (!constant_below(folder, 1 + dim, shaped->shape.items[dim], &index)) return false;
    *position = *position * (size_t)shaped->shape.items[dim] + index;
  }
  return true;
}

IrcFold irc_fold_element(const IrcFolder *folder, const IrcOp *op, const IrcAttr *elements) {
  size_t position = 0;
  if (!irc_is_number(irc_result(op)->type) || !irc_attr_is(elements, IRC_ATTR_DENSE) || !elements->bytes.length ||
      (!irc_attr_is_splat(elements) && !irc_constant_position(folder, elements->type, &position)))
    return irc_fold_none();
  return irc_fold_bits(folder, op, irc_dense_number(&folder->ctx->scratch, elements, position));
}

// An element of a constant global.
IrcFold irc_memref_load_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *get = irc_defined_by(irc_memref_load_memref(op), IRC_OP_MEMREF_GET_GLOBAL);
  if (!get || irc_result(get)->type->layout) return irc_fold_none();
  const IrcOp *global = irc_lookup_symbol(folder->ctx, get, irc_memref_get_global_name(get));
  return irc_fold_element(folder, op,
                          irc_memref_global_constant(global) ? irc_memref_global_initial_value(global) : NULL);
}

// Whether the user has no effect but to write or free that one operand.
static bool only_changes(const IrcUse *use) {
  const IrcOp *user = use->user;
  const IrcEffects *effects = &user->def->effects;
  uint32_t changed = effects->writes | effects->frees;
  if (user->result_count || !changed) return false;
  size_t group = irc_segment_of(user, irc_use_index(use));
  return changed == 1u << group && !(effects->reads & changed) && irc_segment(user, group).count == 1;
}

// A buffer that is never read need not exist.
bool irc_allocation_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValue *buffer = irc_result(op);
  IRC_FOR_USES(use, buffer) {
    if (!only_changes(use)) return false;
  }
  while (buffer->first_use) irc_erase_op(b, buffer->first_use->user);
  irc_erase_op(b, op);
  return true;
}

bool irc_memref_copy_simplify(IrcBuilder *b, IrcOp *op) {
  if (op->operands[0] != op->operands[1] && irc_element_count(op->operands[0]->type)) return false;
  irc_erase_op(b, op);
  return true;
}

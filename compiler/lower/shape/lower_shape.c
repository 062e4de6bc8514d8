// Lowers the shape dialect. Its types are replaced first, so each lowering sees only indices, tensors of them and i1.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/shape_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/shape/extents.h"

static IrcStatus lowered_to(IrcBuilder *b, IrcOp *op, IrcValue *result) {
  return irc_hlo_lowered_to(b, op, IRC_VALUES(result));
}

static IrcValue *truth(IrcBuilder *b, bool value) { return irc_const_int(b, irc_i1_type(b->ctx), value); }

static IrcValue *equal(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  return irc_hlo_fold(b, irc_arith_cmpi(b, x, y, IRC_CMPI_EQ));
}

// `message` may be empty.
static void require(IrcBuilder *b, IrcValue *condition, IrcStr message, const char *otherwise) {
  const IrcAttr *constant = irc_constant_of(condition);
  if (!constant || !irc_attr_int(constant)) irc_cf_assert(b, condition, message.length ? message : irc_str(otherwise));
}

static IrcStatus lower_to_operand(IrcBuilder *b, IrcOp *op) { return lowered_to(b, op, op->operands[0]); }

// Making shapes.

static IrcStatus lower_const_size(IrcBuilder *b, IrcOp *op) {
  return lowered_to(b, op, irc_const_index(b, irc_shape_const_size_value(op)));
}

static IrcStatus lower_const_shape(IrcBuilder *b, IrcOp *op) {
  IrcInts sizes = irc_dense_ints(&b->ctx->scratch, irc_shape_const_shape_shape(op));
  return lowered_to(b, op, irc_shape_of_extents(b, irc_mixed_values(b, sizes, IRC_NO_VALUES)));
}

static IrcStatus lower_from_extents(IrcBuilder *b, IrcOp *op) {
  return lowered_to(b, op, irc_shape_of_extents(b, irc_operands(op)));
}

static IrcValue *size_of(IrcBuilder *b, IrcValue *shaped, IrcValue *dim) {
  if (irc_is_vector(shaped->type))
    return irc_shape_extent_at(b, irc_shape_of_extents(b, irc_mixed_values(b, shaped->type->shape, IRC_NO_VALUES)),
                               dim);
  return irc_hlo_fold(b, (irc_is_tensor(shaped->type) ? irc_tensor_dim : irc_memref_dim)(b, shaped, dim));
}

static IrcValue *size_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  return size_of(b, rule->value, position);
}

static IrcStatus lower_shape_of(IrcBuilder *b, IrcOp *op) {
  IrcValue *shaped = irc_shape_shape_of_arg(op);
  const IrcType *type = shaped->type;
  IrcValue *rank = !type->is_unranked ? irc_const_index(b, (int64_t)irc_type_rank(type))
                                      : (irc_is_tensor(type) ? irc_tensor_rank : irc_memref_rank)(b, shaped);
  return lowered_to(b, op, irc_shape_generate(b, rank, (IrcShapeRule){size_at, op, shaped}));
}

static IrcValue *converted_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  return irc_hlo_to_index(b, irc_shape_extent_at(b, irc_shape_value_as_shape_arg(rule->op), position));
}

static IrcStatus lower_value_as_shape(IrcBuilder *b, IrcOp *op) {
  IrcValue *rank = irc_shape_length(b, irc_shape_value_as_shape_arg(op));
  return lowered_to(b, op, irc_shape_generate(b, rank, (IrcShapeRule){converted_at, op, NULL}));
}

// The rule's value is the rank of both. Where a position is not in one shape, that gives a 1.
static IrcValue *joined_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  IrcValue *head = irc_shape_concat_lhs(rule->op), *count = irc_shape_length(b, head);
  IrcValue *is_in_head = irc_hlo_fold(b, irc_arith_cmpi(b, position, count, IRC_CMPI_SLT));
  IrcValue *place = irc_hlo_fold(b, irc_arith_select(b, is_in_head, position, irc_const_index(b, -1)));

  IrcValue *from_head = irc_shape_aligned_extent(b, head, count, place);
  IrcValue *from_tail = irc_shape_aligned_extent(b, irc_shape_concat_rhs(rule->op), rule->value, position);
  return irc_multiply_indices(b, from_head, from_tail);
}

static IrcStatus lower_concat(IrcBuilder *b, IrcOp *op) {
  IrcValue *count = irc_shape_length(b, irc_shape_concat_lhs(op));
  IrcValue *rank = irc_add_indices(b, count, irc_shape_length(b, irc_shape_concat_rhs(op)));
  return lowered_to(b, op, irc_shape_generate(b, rank, (IrcShapeRule){joined_at, op, rank}));
}

// The rule's value is where the part starts.
static IrcValue *part_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  return irc_shape_extent_at(b, irc_shape_split_at_operand(rule->op), irc_add_indices(b, rule->value, position));
}

static IrcStatus lower_split_at(IrcBuilder *b, IrcOp *op) {
  IrcValue *rank = irc_shape_length(b, irc_shape_split_at_operand(op)), *index = irc_shape_split_at_index(op);
  IrcValue *zero = irc_const_index(b, 0), *from_end = irc_add_indices(b, rank, index);
  IrcValue *is_negative = irc_hlo_fold(b, irc_arith_cmpi(b, index, zero, IRC_CMPI_SLT));
  index = irc_hlo_fold(b, irc_arith_select(b, is_negative, from_end, index));
  require(b, irc_hlo_fold(b, irc_arith_cmpi(b, index, rank, IRC_CMPI_ULE)), (IrcStr){0},
          "a shape is split outside its rank");

  IrcValue *head = irc_shape_generate(b, index, (IrcShapeRule){part_at, op, zero});
  IrcValue *tail = irc_shape_generate(b, irc_subtract_indices(b, rank, index), (IrcShapeRule){part_at, op, index});
  return irc_hlo_lowered_to(b, op, IRC_VALUES(head, tail));
}

// Asking about shapes.

static IrcStatus lower_rank(IrcBuilder *b, IrcOp *op) {
  return lowered_to(b, op, irc_shape_length(b, irc_shape_rank_shape(op)));
}

static IrcStatus lower_get_extent(IrcBuilder *b, IrcOp *op) {
  return lowered_to(b, op, irc_shape_extent_at(b, irc_shape_get_extent_shape(op), irc_shape_get_extent_dim(op)));
}

static IrcStatus lower_dim(IrcBuilder *b, IrcOp *op) {
  return lowered_to(b, op, size_of(b, irc_shape_dim_value(op), irc_shape_dim_index(op)));
}

static IrcValue *extent_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  return irc_shape_extent_at(b, rule->value, position);
}

static IrcStatus lower_num_elements(IrcBuilder *b, IrcOp *op) {
  IrcValue *shape = irc_shape_num_elements_shape(op), *rank = irc_shape_length(b, shape);
  return lowered_to(
      b, op,
      irc_shape_combine(b, rank, (IrcShapeRule){extent_at, op, shape}, &irc_arith_muli_def, irc_const_index(b, 1)));
}

static IrcStatus lower_reduce(IrcBuilder *b, IrcOp *op) {
  IrcValue *shape = irc_shape_reduce_shape(op), *rank = irc_shape_length(b, shape);
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1);
  IrcBuilder body;
  IrcOp *loop = irc_begin_for(b, zero, rank, one, irc_shape_reduce_init_vals(op), &body);

  IrcValue *position = body.block->arguments.items[0];
  IrcValues arguments = IRC_VALUES(position, irc_shape_extent_at(&body, shape, position));
  IrcValues carried = irc_values_from(body.block->arguments, 1);
  IRC_PUSH_ALL(&b->ctx->scratch, &arguments, carried);
  irc_scf_yield(&body, irc_inline_block(&body, irc_shape_reduce_region(op)->first, arguments));
  return irc_lowered_to(b, op, irc_results(loop));
}

// Ops on several shapes. The value of each rule is the greatest of their ranks.

static IrcValue *greatest_rank(IrcBuilder *b, const IrcOp *op) {
  IrcValue *rank = irc_shape_length(b, op->operands[0]);
  for (size_t i = 1; i < op->operand_count; i++)
    rank = irc_hlo_fold(b, irc_arith_maxsi(b, rank, irc_shape_length(b, op->operands[i])));
  return rank;
}

static IrcValue *operand_at(IrcBuilder *b, const IrcShapeRule *rule, size_t operand, IrcValue *position) {
  return irc_shape_aligned_extent(b, rule->op->operands[operand], rule->value, position);
}

static IrcValue *broadcast_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  IrcValue *size = operand_at(b, rule, 0, position), *one = irc_const_index(b, 1);
  for (size_t i = 1; i < rule->op->operand_count; i++) {
    IrcValue *own = operand_at(b, rule, i, position);
    if (irc_is_int_constant(own, 1) || irc_hlo_sizes_are_equal(own, size)) continue;
    size = irc_constant_of(own) ? own : irc_hlo_fold(b, irc_arith_select(b, equal(b, size, one), own, size));
  }
  return size;
}

static IrcValue *is_broadcastable_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  IrcValue *size = broadcast_at(b, rule, position), *one = irc_const_index(b, 1), *all = truth(b, true);
  for (size_t i = 0; i < rule->op->operand_count; i++) {
    IrcValue *own = operand_at(b, rule, i, position), *is_one = equal(b, own, one);
    IrcValue *fits = irc_hlo_fold(b, irc_arith_ori(b, is_one, equal(b, own, size)));
    all = irc_hlo_fold(b, irc_arith_andi(b, all, fits));
  }
  return all;
}

static IrcValue *are_broadcastable(IrcBuilder *b, const IrcOp *op) {
  IrcValue *rank = greatest_rank(b, op);
  return irc_shape_combine(b, rank, (IrcShapeRule){is_broadcastable_at, op, rank}, &irc_arith_andi_def, truth(b, true));
}

static IrcValue *are_equal_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  IrcValue *first = operand_at(b, rule, 0, position), *all = truth(b, true);
  for (size_t i = 1; i < rule->op->operand_count; i++)
    all = irc_hlo_fold(b, irc_arith_andi(b, all, equal(b, first, operand_at(b, rule, i, position))));
  return all;
}

static IrcValue *all_have_rank(IrcBuilder *b, const IrcOp *op, IrcValue *rank) {
  IrcValue *all = truth(b, true);
  for (size_t i = 0; i < op->operand_count; i++)
    all = irc_hlo_fold(b, irc_arith_andi(b, all, equal(b, rank, irc_shape_length(b, op->operands[i]))));
  return all;
}

static IrcValue *are_equal(IrcBuilder *b, const IrcOp *op) {
  if (irc_is_index(op->operands[0]->type)) return equal(b, op->operands[0], op->operands[1]);
  IrcValue *rank = greatest_rank(b, op);
  return irc_shape_combine(b, rank, (IrcShapeRule){are_equal_at, op, rank}, &irc_arith_andi_def,
                           all_have_rank(b, op, rank));
}

static const char NOT_BROADCASTABLE[] = "the shapes cannot be broadcast", NOT_EQUAL[] = "the shapes are not equal";

static IrcStatus lower_broadcast(IrcBuilder *b, IrcOp *op) {
  require(b, are_broadcastable(b, op), irc_shape_broadcast_error(op), NOT_BROADCASTABLE);
  IrcValue *rank = greatest_rank(b, op);
  return lowered_to(b, op, irc_shape_generate(b, rank, (IrcShapeRule){broadcast_at, op, rank}));
}

static IrcStatus lower_is_broadcastable(IrcBuilder *b, IrcOp *op) {
  return lowered_to(b, op, are_broadcastable(b, op));
}
static IrcStatus lower_shape_eq(IrcBuilder *b, IrcOp *op) { return lowered_to(b, op, are_equal(b, op)); }

static IrcStatus lower_meet(IrcBuilder *b, IrcOp *op) {
  require(b, are_equal(b, op), irc_shape_meet_error(op), NOT_EQUAL);
  return lower_to_operand(b, op);
}

static IrcValue *compute(IrcBuilder *b, const IrcOp *op, IrcValues sizes) {
  return irc_hlo_fold(b, irc_hlo_compute(b, op->def, sizes, b->ctx->index));
}

static IrcValue *computed_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position) {
  IrcValue *lhs = operand_at(b, rule, 0, position);
  return compute(b, rule->op, IRC_VALUES(lhs, operand_at(b, rule, 1, position)));
}

static IrcStatus lower_arithmetic(IrcBuilder *b, IrcOp *op) {
  if (irc_is_index(irc_result(op)->type)) return lowered_to(b, op, compute(b, op, irc_operands(op)));

  IrcValue *rank = greatest_rank(b, op);
  require(b, all_have_rank(b, op, rank), (IrcStr){0}, "the shapes differ in rank");
  return lowered_to(b, op, irc_shape_generate(b, rank, (IrcShapeRule){computed_at, op, rank}));
}

// Constraints. Each is checked where it stands, so only a constant witness can be false.

static IrcStatus lower_constraint(IrcBuilder *b, IrcOp *op) {
  if (op->id == IRC_OP_SHAPE_CSTR_EQ) require(b, are_equal(b, op), (IrcStr){0}, NOT_EQUAL);
  else if (op->id == IRC_OP_SHAPE_CSTR_BROADCASTABLE)
    require(b, are_broadcastable(b, op), (IrcStr){0}, NOT_BROADCASTABLE);
  else require(b, irc_shape_cstr_require_pred(op), irc_shape_cstr_require_msg(op), "a constraint fails");
  return lowered_to(b, op, truth(b, true));
}

static IrcStatus lower_const_witness(IrcBuilder *b, IrcOp *op) {
  return lowered_to(b, op, truth(b, irc_shape_const_witness_passing(op)));
}

static IrcStatus lower_assuming_all(IrcBuilder *b, IrcOp *op) {
  IrcValue *all = truth(b, true);
  for (size_t i = 0; i < op->operand_count; i++) all = irc_hlo_fold(b, irc_arith_andi(b, all, op->operands[i]));
  return lowered_to(b, op, all);
}

static IrcStatus lower_assuming(IrcBuilder *b, IrcOp *op) {
  require(b, irc_shape_assuming_witness(op), (IrcStr){0}, "a constraint fails");
  return irc_lowered_to(b, op, irc_inline_block(b, irc_shape_assuming_do_region(op)->first, IRC_NO_VALUES));
}

static IrcHloLowerings LOWERINGS = {
    [IRC_OP_SHAPE_CONST_SIZE] = lower_const_size,
    [IRC_OP_SHAPE_INDEX_TO_SIZE] = lower_to_operand,
    [IRC_OP_SHAPE_SIZE_TO_INDEX] = lower_to_operand,
    [IRC_OP_SHAPE_ADD] = lower_arithmetic,
    [IRC_OP_SHAPE_MUL] = lower_arithmetic,
    [IRC_OP_SHAPE_DIV] = lower_arithmetic,
    [IRC_OP_SHAPE_MAX] = lower_arithmetic,
    [IRC_OP_SHAPE_MIN] = lower_arithmetic,
    [IRC_OP_SHAPE_MEET] = lower_meet,
    [IRC_OP_SHAPE_CONST_SHAPE] = lower_const_shape,
    [IRC_OP_SHAPE_SHAPE_OF] = lower_shape_of,
    [IRC_OP_SHAPE_VALUE_AS_SHAPE] = lower_value_as_shape,
    [IRC_OP_SHAPE_TO_EXTENT_TENSOR] = lower_to_operand,
    [IRC_OP_SHAPE_FROM_EXTENT_TENSOR] = lower_to_operand,
    [IRC_OP_SHAPE_FROM_EXTENTS] = lower_from_extents,
    [IRC_OP_SHAPE_BROADCAST] = lower_broadcast,
    [IRC_OP_SHAPE_ANY] = lower_to_operand,
    [IRC_OP_SHAPE_CONCAT] = lower_concat,
    [IRC_OP_SHAPE_SPLIT_AT] = lower_split_at,
    [IRC_OP_SHAPE_RANK] = lower_rank,
    [IRC_OP_SHAPE_NUM_ELEMENTS] = lower_num_elements,
    [IRC_OP_SHAPE_GET_EXTENT] = lower_get_extent,
    [IRC_OP_SHAPE_DIM] = lower_dim,
    [IRC_OP_SHAPE_SHAPE_EQ] = lower_shape_eq,
    [IRC_OP_SHAPE_IS_BROADCASTABLE] = lower_is_broadcastable,
    [IRC_OP_SHAPE_REDUCE] = lower_reduce,
    [IRC_OP_SHAPE_CSTR_EQ] = lower_constraint,
    [IRC_OP_SHAPE_CSTR_BROADCASTABLE] = lower_constraint,
    [IRC_OP_SHAPE_CSTR_REQUIRE] = lower_constraint,
    [IRC_OP_SHAPE_CONST_WITNESS] = lower_const_witness,
    [IRC_OP_SHAPE_ASSUMING_ALL] = lower_assuming_all,
    [IRC_OP_SHAPE_ASSUMING] = lower_assuming,
};

static const IrcType *core_type(IrcContext *ctx, const IrcType *type) {
  if (irc_is_shape_shape(type)) return irc_tensor_type(ctx, IRC_INTS(IRC_DYNAMIC), ctx->index);
  if (irc_is_shape_size(type)) return ctx->index;
  return irc_is_shape_witness(type) ? irc_i1_type(ctx) : type;
}

IrcStatus irc_lower_shape(IrcContext *ctx, IrcOp *module) {
  bool has_work = false;
  for (unsigned id = 0; id < IRC_OP_COUNT; id++) has_work |= LOWERINGS[id] && irc_may_have_op(ctx, id);
  if (!has_work) return IRC_OK;

  irc_replace_types(ctx, module, core_type);
  return irc_lower_ops(ctx, module, LOWERINGS);
}

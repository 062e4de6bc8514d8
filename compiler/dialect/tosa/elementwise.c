// The loops, checks and builtin functions of the elementwise ops.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/diagnostic.h"

enum { BYTE_TABLE_ENTRIES = 256, INTERPOLATED_TABLE_ENTRIES = 513 };

// Builtins.

bool irc_tosa_at_least_i32_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  const IrcType *type = arguments[0].type;
  if (!irc_is_integer(type)) return false;

  IrcTerm like = {.type = type->width < 32 ? irc_i32_type(e->b->ctx) : type};
  return irc_convert_builtin(e, (IrcTerm[]){arguments[0], like}, result);
}

bool irc_tosa_entry_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  IrcValue *position = irc_convert_int(e->b, irc_term_value(e, arguments[1]), e->b->ctx->index, true);
  *result = irc_term(irc_tensor_extract(e->b, arguments[0].value, IRC_VALUES(position)));
  return true;
}

// Loops.

// A zero point or a shift is the same at every point, and is not indexed.
static bool is_parameter(const IrcOp *op, size_t operand) {
  return op->def->operands[operand].rule->accepts == irc_is_tosa_scalar;
}

// The size of the result's dimension that is `from_end` before its last.
static const IrcSize *broadcast_size(IrcLoopSpace *space, size_t count, size_t from_end) {
  const IrcSize *size = NULL;
  for (size_t i = 0; i < count; i++) {
    IrcValue *operand = space->op->operands[i];
    if (from_end >= irc_type_rank(operand->type)) continue;

    const IrcSize *own = irc_dim_size(space, operand, irc_type_rank(operand->type) - 1 - from_end);
    if (own->known != IRC_DYNAMIC && own->known != 1) return own;
    if (own->known == IRC_DYNAMIC) size = size ? irc_larger_size(space, size, own) : own;
  }
  return size ? size : irc_constant_size(space, 1);
}

// Over the first `count` operands. A dynamic size is taken not to be broadcast: the lowering first makes that so.
static void broadcast(IrcLoopSpace *space, size_t count) {
  const IrcOp *op = space->op;
  size_t rank = 0;
  for (size_t i = 0; i < count; i++) {
    if (!irc_tosa_is_ranked(space, op->operands[i])) return;
    rank = irc_max(rank, irc_type_rank(op->operands[i]->type));
  }
  for (size_t dim = 0; dim < rank; dim++) irc_add_result_dim(space, broadcast_size(space, count, rank - 1 - dim));

  for (size_t i = 0; i < count; i++) {
    IrcInts shape = op->operands[i]->type->shape;
    for (size_t dim = 0, loop = rank - shape.count; dim < shape.count; dim++, loop++) {
      bool repeats = shape.items[dim] == 1 && irc_result_size(space, loop)->known != 1;
      irc_index_operand(space, i, dim, repeats ? irc_affine_constant(space->ctx, 0) : space->result.items[loop]);
    }
  }
}

void irc_tosa_elementwise_loops(IrcLoopSpace *space, const IrcOp *op) {
  size_t count = 0;
  while (count < op->operand_count && !is_parameter(op, count)) count++;
  broadcast(space, count);
}

void irc_tosa_table_loops(IrcLoopSpace *space, const IrcOp *op) {
  (void)op;
  if (irc_tosa_require_rank(space, IRC_TOSA_TABLE_TABLE, 1)) broadcast(space, 1);
}

void irc_tosa_rescale_loops(IrcLoopSpace *space, const IrcOp *op) {
  broadcast(space, 1);
  for (size_t i = IRC_TOSA_RESCALE_MULTIPLIER; i <= IRC_TOSA_RESCALE_SHIFT; i++) {
    if (!irc_tosa_require_rank(space, i, 1)) return;

    int64_t count = op->operands[i]->type->shape.items[0];
    bool has_channels = irc_tosa_rescale_per_channel(op) && space->result.count;
    if (has_channels && count != 1) irc_index_operand(space, i, 0, IRC_LAST(space->result));
    else if (!irc_sizes_are_compatible(count, 1))
      irc_loops_error(space, "has one scale, so needs one element in '%s'", op->def->operands[i].name);
  }
}

// Checks.

static uint32_t width_of(IrcContext *ctx, const IrcValue *tensor) { return irc_tosa_element(ctx, tensor->type)->width; }

IrcStatus irc_tosa_mul_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *input = irc_tosa_mul_input1(op), *shift = irc_tosa_mul_shift(op);
  IRC_TRY(irc_tosa_verify_elements(ctx, op, "its factors", input, irc_tosa_mul_input2(op)));
  if (!irc_is_tosa_integers(shift->type)) return irc_op_error(ctx, op, "needs a shift that is an integer");

  if (irc_is_tosa_integers(input->type)) {
    bool fits = irc_is_tosa_integers(irc_result(op)->type) && width_of(ctx, irc_result(op)) >= width_of(ctx, input);
    return fits ? IRC_OK : irc_op_error(ctx, op, "needs a result of integers that are at least as wide as its factors");
  }

  const IrcAttr *constant = irc_tosa_constant(shift);
  if (constant && constant->bytes.data[0]) return irc_op_error(ctx, op, "needs a shift of 0 for floats");
  return irc_tosa_movement_verify(ctx, op);
}

IrcStatus irc_tosa_negate_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_negate_input1_zp(op), irc_tosa_negate_input1(op)));
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_negate_output_zp(op), irc_result(op)));
  return irc_tosa_movement_verify(ctx, op);
}

IrcStatus irc_tosa_select_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_tosa_verify_elements(ctx, op, "its choices and its result", irc_tosa_select_input2(op), irc_result(op)));
  return irc_tosa_verify_elements(ctx, op, "its choices and its result", irc_tosa_select_input3(op), irc_result(op));
}

// `element` says whether an integer is signed.
static bool are_in_order(IrcContext *ctx, const IrcAttr *low, const IrcAttr *high, const IrcType *element) {
  if (irc_is_float(element)) return irc_attr_double(low) <= irc_attr_double(high);

  int64_t least = irc_attr_int(irc_bits_attr(ctx, element, irc_attr_bits(low)));
  int64_t most = irc_attr_int(irc_bits_attr(ctx, element, irc_attr_bits(high)));
  return element->signedness == IRC_UNSIGNED ? (uint64_t)least <= (uint64_t)most : least <= most;
}

IrcStatus irc_tosa_clamp_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_tosa_movement_verify(ctx, op));

  const IrcType *element = irc_tosa_element(ctx, irc_tosa_clamp_input(op)->type);
  const IrcType *signless = irc_signless_type(ctx, element);
  const IrcAttr *low = irc_tosa_clamp_min_val(op), *high = irc_tosa_clamp_max_val(op);
  if (irc_signless_type(ctx, low->type) != signless || irc_signless_type(ctx, high->type) != signless)
    return irc_op_error(ctx, op, "needs 'min_val' and 'max_val' to have the type %s", irc_type_text(ctx, element));
  return are_in_order(ctx, low, high, element) ? IRC_OK
                                               : irc_op_error(ctx, op, "needs 'min_val' to be at most 'max_val'");
}

IrcStatus irc_tosa_rescale_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *input = irc_tosa_rescale_input(op), *output = irc_result(op);
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_rescale_input_zp(op), input));
  IRC_TRY(irc_tosa_verify_zero_point(ctx, op, irc_tosa_rescale_output_zp(op), output));

  uint32_t scale_width = irc_tosa_rescale_scale32(op) ? 32 : 16;
  if (width_of(ctx, irc_tosa_rescale_multiplier(op)) != scale_width)
    return irc_op_error(ctx, op, "needs a multiplier of i%u, as 'scale32' says", scale_width);
  if (width_of(ctx, irc_tosa_rescale_shift(op)) != 8) return irc_op_error(ctx, op, "needs a shift of i8");
  if (scale_width == 16 && irc_tosa_rescale_rounding_mode(op) == IRC_TOSA_ROUNDING_MODE_DOUBLE_ROUND)
    return irc_op_error(ctx, op, "needs 'scale32' for DOUBLE_ROUND");

  if (width_of(ctx, output) > 32) return irc_op_error(ctx, op, "needs a result of at most 32 bits");
  bool has_unsigned_input =
      irc_tosa_rescale_input_unsigned(op) || irc_tosa_element(ctx, input->type)->signedness == IRC_UNSIGNED;
  bool has_unsigned_output =
      irc_tosa_rescale_output_unsigned(op) || irc_tosa_element(ctx, output->type)->signedness == IRC_UNSIGNED;
  if ((has_unsigned_input && width_of(ctx, input) > 16) || (has_unsigned_output && width_of(ctx, output) > 16))
    return irc_op_error(ctx, op, "needs what is unsigned to have at most 16 bits");
  return IRC_OK;
}

IrcStatus irc_tosa_table_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *input = irc_tosa_table_input1(op), *table = irc_tosa_table_table(op);
  uint32_t width = width_of(ctx, input), result_width = width == 8 ? 8 : 32;
  if ((width != 8 && width != 16) || width_of(ctx, table) != width || width_of(ctx, irc_result(op)) != result_width)
    return irc_op_error(ctx, op, "needs an input, a table and a result of i8, i8 and i8, or of i16, i16 and i32");

  int64_t entries = irc_element_count(table->type),
          needed = width == 8 ? BYTE_TABLE_ENTRIES : INTERPOLATED_TABLE_ENTRIES;
  if (entries == IRC_DYNAMIC || entries >= needed) return IRC_OK;
  return irc_op_error(ctx, op, "needs a table of %lld entries, but got %lld", (long long)needed, (long long)entries);
}

// Constants, and the ops whose rows say what each element is.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/linalg/generalize.h"
#include "compiler/lower/tosa/lowering.h"

static IrcStatus lower_const(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *dense = irc_to_dense(b->ctx, irc_tosa_const_values(op), op->loc);
  if (!dense) return IRC_FAILED;

  // The values may differ from the result in signedness.
  const IrcType *type = irc_with_element(b->ctx, dense->type, irc_result(op)->type->element);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_arith_constant(b, irc_reshaped(b->ctx, dense, type))));
}

static bool is_source_of(const IrcSize *size, const IrcValue *operand) {
  return size->kind == IRC_SIZE_DIM && size->value == operand;
}

// A dynamic size may turn out to be a 1 that is broadcast. An operand that has such a size is first made as large as
// the result along it.
static void stretch_operand(IrcBuilder *b, IrcOp *op, const IrcLoopSpace *space, size_t index, IrcValues result_sizes) {
  IrcValue *operand = op->operands[index];
  if (!space->operands[index] || irc_has_static_shape(operand->type)) return;

  IrcValues sizes = {0};
  bool may_grow = false;
  for (size_t dim = 0; dim < irc_type_rank(operand->type); dim++) {
    IrcValue *size = irc_hlo_traced_size(b, operand, dim);
    size_t loop = (size_t)space->operands[index][dim]->value;
    bool is_open = operand->type->shape.items[dim] == IRC_DYNAMIC && !is_source_of(space->sizes.items[loop], operand) &&
                   !irc_hlo_sizes_are_equal(size, result_sizes.items[loop]);
    IRC_PUSH(&b->ctx->scratch, &sizes, is_open ? result_sizes.items[loop] : size);
    may_grow |= is_open;
  }
  if (may_grow) irc_set_operand(op, index, irc_tosa_stretch(b, operand, sizes));
}

// Gives the element of each operand that is indexed, and null for the others.
static IrcValues begin_elements(IrcBuilder *b, IrcOp *op, IrcBuilder *body) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IrcValues sizes = irc_tosa_result_sizes(b, &space);
  for (size_t i = 0; i < op->operand_count; i++) stretch_operand(b, op, &space, i, sizes);

  IrcValue *empty = irc_hlo_empty(b, sizes, irc_result(op)->type->element);
  return irc_values_slice(irc_begin_loops(b, &space, IRC_VALUES(empty), body), 0, op->operand_count);
}

IrcStatus irc_tosa_lower_by_row(IrcBuilder *b, IrcOp *op) {
  IrcBuilder body;
  IrcValues elements = begin_elements(b, op, &body);

  // What is not indexed has one element.
  IrcBuilder outside = irc_builder_at(b, op->block, body.block->region->op);
  for (size_t i = 0; i < elements.count; i++)
    if (!elements.items[i]) elements.items[i] = irc_hlo_unbox(&outside, op->operands[i]);

  IrcValue *element = irc_compute(&body, op, elements, NULL);
  return element ? irc_hlo_lowered_to(b, op, IRC_VALUES(irc_end_update(&body, element))) : IRC_FAILED;
}

static IrcStatus lower_cast(IrcBuilder *b, IrcOp *op) {
  IrcValue *input = irc_tosa_cast_input(op);
  if (input->type->element != irc_result(op)->type->element) return irc_tosa_lower_by_row(b, op);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(input));
}

static IrcStatus lower_table(IrcBuilder *b, IrcOp *op) {
  IrcBuilder body;
  IrcValue *input = begin_elements(b, op, &body).items[IRC_TOSA_TABLE_INPUT1];
  const IrcFormula *function = input->type->width == 8 ? &irc_tosa_look_up_computes : &irc_tosa_interpolate_computes;

  IrcValue *entry =
      irc_tosa_call(&body, function, IRC_VALUES(input, irc_tosa_table_table(op)), irc_result(op)->type->element);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_end_update(&body, entry)));
}

IrcHloLowerings irc_tosa_elementwise_lowerings = {
    [IRC_OP_TOSA_CONST] = lower_const,
    [IRC_OP_TOSA_CAST] = lower_cast,
    [IRC_OP_TOSA_TABLE] = lower_table,
};

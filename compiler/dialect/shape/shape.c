// The rules, custom forms and checks of the shape dialect.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/shape_ops.h"
#include "compiler/ir/dense.h"

bool irc_is_shape_numbers(const IrcType *type) {
  return irc_is_ranked_tensor(type) && irc_type_rank(type) == 1 && irc_is_integer_or_index(type->element);
}

bool irc_is_shape_extents(const IrcType *type) {
  return irc_is_shape_shape(type) || (irc_is_shape_numbers(type) && irc_is_index(type->element));
}

bool irc_is_shape_extent(const IrcType *type) { return irc_is_shape_size(type) || irc_is_index(type); }
bool irc_is_shape_or_size(const IrcType *type) { return irc_is_shape_extents(type) || irc_is_shape_extent(type); }
bool irc_is_shape_source(const IrcType *type) { return irc_is_shaped(type); }

// Syntax.

// [1, 2, 3]
void irc_parse_shape_literal(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_expect(p, "[");
  IrcInts sizes = irc_parse_ints(p, "]");
  const IrcType *type = irc_tensor_type(p->ctx, IRC_INTS((int64_t)sizes.count), p->ctx->index);
  op->attrs[slots[0].index] = irc_dense_ints_attr(p->ctx, type, sizes);
}

void irc_print_shape_literal(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_space(p);
  irc_put_mixed(p->text, (IrcMixedList){irc_dense_ints(&p->ctx->scratch, op->attrs[slots[0].index]), {0}}, "[]");
}

// (%shape, %initial...) : type -> types
void irc_parse_shape_reduce_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcValues operands = irc_parse_enclosed_operands(p, "(", ")");
  irc_require_count(p, op, "operands", operands.count, 1, true);
  op->operands[slots[0].index] = irc_values_slice(operands, 0, 1);
  op->operands[slots[1].index] = irc_values_from(operands, 1);

  irc_expect(p, ":");
  const char *start = p->at;
  irc_check_types(p, start, op->operands[slots[0].index], IRC_TYPES(irc_parse_type(p)));
  irc_parse_arrow_types(p, op, NULL);
  irc_check_types(p, start, op->operands[slots[1].index], op->result_types[0]);
}

void irc_print_shape_reduce_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_enclosed_values(p, "(", irc_operands(op), ")");
  irc_print_literal(p, ":");
  irc_print_types_of(p, irc_segment(op, slots[0].index));
  irc_print_arrow_types(p, op, NULL);
}

// Checks.

IrcStatus irc_shape_operands_verify(IrcContext *ctx, const IrcOp *op) {
  return op->operand_count ? IRC_OK : irc_op_error(ctx, op, "needs at least one shape");
}

IrcStatus irc_shape_choice_verify(IrcContext *ctx, const IrcOp *op) {
  bool gives_size = irc_is_shape_extent(irc_result(op)->type);
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_shape_extent(op->operands[i]->type) != gives_size)
      return irc_op_error(ctx, op, "needs its operands and its result to be all shapes or all sizes");
  return IRC_OK;
}

IrcStatus irc_shape_const_shape_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *sizes = irc_shape_const_shape_shape(op);
  const IrcType *type = irc_result(op)->type;
  if (irc_type_rank(sizes->type) != 1 || irc_element_count(sizes->type) > IRC_MAX_RANK)
    return irc_op_error(ctx, op, "needs a list of at most %d sizes", IRC_MAX_RANK);
  if (irc_is_tensor(type) && !irc_shapes_are_compatible(type, sizes->type))
    return irc_op_error(ctx, op, "has %lld sizes, but gives %s", (long long)irc_element_count(sizes->type),
                        irc_type_text(ctx, type));

  IrcInts numbers = irc_dense_ints(&ctx->scratch, sizes);
  for (size_t i = 0; i < numbers.count; i++)
    if (numbers.items[i] == IRC_DYNAMIC) return irc_op_error(ctx, op, "has a size out of range");
  return IRC_OK;
}

IrcStatus irc_shape_reduce_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_shape_reduce_region(op)->first;
  IrcTypes results = irc_types_of(ctx, irc_results(op));
  IRC_TRY(irc_expect_types(ctx, op, "its initial values", irc_shape_reduce_init_vals(op), results));
  IRC_TRY(irc_expect_types(ctx, op, "what it yields", irc_operands(body->last), results));

  bool has_sizes = irc_is_shape_shape(irc_shape_reduce_shape(op)->type);
  IrcTypes arguments = IRC_TYPES(ctx->index, has_sizes ? irc_shape_size_type(ctx) : ctx->index);
  IRC_PUSH_ALL(&ctx->scratch, &arguments, results);
  return irc_expect_types(ctx, op, "the arguments of its region", body->arguments, arguments);
}

IrcStatus irc_shape_assuming_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_shape_assuming_do_region(op)->first;
  IRC_TRY(irc_expect_types(ctx, op, "the arguments of its region", body->arguments, IRC_NO_TYPES));
  return irc_expect_types(ctx, op, "what it yields", irc_operands(body->last), irc_types_of(ctx, irc_results(op)));
}

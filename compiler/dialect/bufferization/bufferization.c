#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/memref/shapes.h"

// [retain (%a, %b : A, B)], with a result for each.
void irc_parse_retained(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (!irc_accept(p, "retain")) return;
  IrcValues retained = op->operands[slots[0].index] = irc_parse_enclosed_operands(p, "(", ":");
  irc_check_types(p, op->start, retained, irc_parse_types(p));
  irc_expect(p, ")");
  for (size_t i = 0; i < retained.count; i++) IRC_PUSH(&p->ctx->scratch, &op->result_types[0], irc_i1_type(p->ctx));
}

void irc_print_retained(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues retained = irc_segment(op, slots[0].index);
  if (!retained.count) return;
  irc_print_enclosed_values(p, " retain (", retained, " :");
  irc_print_types_of(p, retained);
  irc_put_char(p->text, ')');
}

IrcStatus irc_bufferization_alloc_tensor_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValues copy = irc_segment(op, IRC_BUFFERIZATION_ALLOC_TENSOR_COPY);
  IrcValues sizes = irc_bufferization_alloc_tensor_dynamic_sizes(op);
  if (!copy.count) return irc_verify_dynamic_sizes(ctx, op, sizes);
  if (sizes.count) return irc_op_error(ctx, op, "takes its sizes from the tensor that it copies, so needs none");
  return irc_expect_types(ctx, op, "the tensor that it copies", copy, IRC_TYPES(irc_result(op)->type));
}

IrcStatus irc_tensor_and_buffer_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  IRC_TRY(irc_verify_same_element(ctx, op));
  return from->is_unranked == to->is_unranked && irc_ints_equal(from->shape, to->shape)
             ? IRC_OK
             : irc_cannot_make(ctx, op, "the shapes differ");
}

IrcStatus irc_bufferization_materialize_in_destination_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *source = op->operands[0]->type, *dest = op->operands[1]->type;
  if (!irc_is_tensor(dest) && !irc_is_memref(dest))
    return irc_op_error(ctx, op, "needs a tensor or memref as its destination, but got %s", irc_type_text(ctx, dest));
  IRC_TRY(irc_expect_count(ctx, op, "a result just for a tensor destination", op->result_count, irc_is_tensor(dest)));
  if (irc_bufferization_materialize_in_destination_restrict(op) && !irc_is_memref(dest))
    return irc_op_error(ctx, op, "can be 'restrict' only with a memref destination");
  if (irc_bufferization_materialize_in_destination_writable(op) != irc_is_memref(dest))
    return irc_op_error(ctx, op, "must be 'writable' if its destination is a memref, and only then");
  if (source->element == dest->element && source->is_unranked == dest->is_unranked &&
      irc_shapes_are_compatible(source, dest))
    return IRC_OK;
  return irc_op_error(ctx, op, "needs one shape and element type, but got %s and %s", irc_type_text(ctx, source),
                      irc_type_text(ctx, dest));
}

IrcStatus irc_bufferization_clone_verify(IrcContext *ctx, const IrcOp *op) { return irc_verify_same_shape(ctx, op); }

IrcStatus irc_bufferization_dealloc_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_expect_count(ctx, op, "a condition for each memref", irc_bufferization_dealloc_conditions(op).count,
                           irc_bufferization_dealloc_memrefs(op).count));
  return irc_expect_count(ctx, op, "a result for each retained memref", op->result_count,
                          irc_bufferization_dealloc_retained(op).count);
}

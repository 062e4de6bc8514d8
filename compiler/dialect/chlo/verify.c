// The checks of constant_like, top_k and scan.
#include "compiler/dialect/chlo/chlo.h"
#include "compiler/dialect/complex_ops.h"

bool irc_is_scalar_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_INTEGER || attr->kind == IRC_ATTR_FLOAT || irc_attr_is_complex_number(attr);
}

IrcStatus irc_chlo_constant_like_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_hlo_expect_element(ctx, op, "its result", irc_result(op), irc_chlo_constant_like_value(op)->type));
  return irc_hlo_shaped_verify(ctx, op);
}

IrcStatus irc_chlo_top_k_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_chlo_top_k_operand(op)->type;
  if (!irc_type_rank(type) || irc_is_complex(type->element))
    return irc_op_error(ctx, op, "needs rows of real numbers, but got %s", irc_type_text(ctx, type));

  int64_t k = irc_chlo_top_k_k(op), length = IRC_LAST(type->shape);
  if (k < 0 || (length != IRC_DYNAMIC && k > length))
    return irc_op_error(ctx, op, "needs k to be from 0 to the size of the last dimension, but got %lld", (long long)k);

  IrcInts shape = {0};
  IRC_PUSH_ALL(&ctx->scratch, &shape, type->shape);
  IRC_LAST(shape) = k;
  IRC_TRY(irc_hlo_expect_element(ctx, op, "'values'", irc_chlo_top_k_values(op), type->element));
  IRC_TRY(irc_hlo_expect_shape(ctx, op, "'values'", irc_chlo_top_k_values(op), shape));
  return irc_hlo_expect_shape(ctx, op, "'indices'", irc_chlo_top_k_indices(op), shape);
}

// Appends the type of a slice of each tensor. `length` is the size of the scanned dimension, as far as it is known.
static IrcStatus add_slice_types(IrcContext *ctx, const IrcOp *op, IrcValues tensors, int64_t *length,
                                 IrcTypes *types) {
  int64_t scanned = irc_chlo_scan_dimension(op);
  for (size_t i = 0; i < tensors.count; i++) {
    const IrcType *type = tensors.items[i]->type;
    if (scanned < 0 || scanned >= (int64_t)irc_type_rank(type))
      return irc_op_error(ctx, op, "cannot scan dimension %lld of %s", (long long)scanned, irc_type_text(ctx, type));
    if (!irc_sizes_are_compatible(*length, type->shape.items[scanned]))
      return irc_op_error(ctx, op, "needs %s to have %lld slices", irc_type_text(ctx, type), (long long)*length);
    if (*length == IRC_DYNAMIC) *length = type->shape.items[scanned];

    IrcInts shape = {0};
    for (size_t dim = 0; dim < type->shape.count; dim++)
      if ((int64_t)dim != scanned) IRC_PUSH(&ctx->scratch, &shape, type->shape.items[dim]);
    IRC_PUSH(&ctx->scratch, types, irc_tensor_type(ctx, shape, type->element));
  }
  return IRC_OK;
}

IrcStatus irc_chlo_scan_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValues inputs = irc_chlo_scan_inputs(op);
  IrcTypes carried = irc_types_of(ctx, irc_chlo_scan_inits(op));
  if (op->result_count < carried.count) return irc_op_error(ctx, op, "needs a result for each of its inits");
  IrcValues outputs = irc_values_slice(irc_results(op), 0, irc_chlo_scan_output_count(op));

  const IrcAttr *stated = op->attrs[IRC_CHLO_SCAN_SCAN_DIM_SIZE];
  int64_t length = stated ? irc_attr_int(stated) : IRC_DYNAMIC;
  IrcTypes arguments = {0}, returned = {0};
  IRC_TRY(add_slice_types(ctx, op, inputs, &length, &arguments));
  IRC_TRY(add_slice_types(ctx, op, outputs, &length, &returned));
  if (!inputs.count && length < 0) return irc_op_error(ctx, op, "needs an input, or a static number of steps");

  IRC_PUSH_ALL(&ctx->scratch, &arguments, carried);
  IRC_PUSH_ALL(&ctx->scratch, &returned, carried);
  const IrcRegion *body = irc_chlo_scan_body(op);
  IRC_TRY(irc_hlo_expect_types(ctx, op, "its body's arguments", body->first->arguments, arguments));
  IRC_TRY(irc_hlo_expect_types(ctx, op, "what its body returns", irc_hlo_returned(body), returned));
  return irc_hlo_expect_types(ctx, op, "its last results", irc_values_from(irc_results(op), outputs.count), carried);
}

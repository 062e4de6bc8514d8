// The checks and the result's shape of convolution and dynamic_conv.
#include "compiler/dialect/stablehlo/convolution.h"

#include "compiler/dialect/stablehlo/window.h"
#include "compiler/ir/verify.h"

bool irc_is_window_flags_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_DENSE_ARRAY && irc_is_i1(attr->type);
}

IrcConvLayout irc_conv_layout(const IrcAttr *layouts, IrcConvTensor tensor) {
  size_t first = (size_t)tensor * IRC_CONV_FIELDS;
  return (IrcConvLayout){irc_attr_int(irc_attr_field(layouts, first + IRC_CONV_BATCH_FIELD)),
                         irc_attr_int(irc_attr_field(layouts, first + IRC_CONV_FEATURE_FIELD)),
                         irc_attr_ints(irc_attr_field(layouts, first + IRC_CONV_SPATIAL_FIELD))};
}

static IrcConvLayout layout_of(const IrcOp *op, IrcConvTensor tensor) {
  return irc_conv_layout(irc_stablehlo_convolution_dimension_numbers(op), tensor);
}

static IrcStatus verify_layout(IrcContext *ctx, const IrcOp *op, IrcConvTensor tensor, const IrcValue *value) {
  size_t rank = irc_type_rank(irc_stablehlo_convolution_lhs(op)->type);
  IRC_TRY(irc_expect_count(ctx, op, "its operands and result to have one rank", irc_type_rank(value->type), rank));

  IrcConvLayout layout = layout_of(op, tensor);
  IrcInts dims = IRC_INTS(layout.batch, layout.feature);
  IRC_PUSH_ALL(&ctx->scratch, &dims, layout.spatial);
  return irc_verify_permutation(ctx, op, "dimension_numbers", dims, rank);
}

static IrcStatus verify_divides(IrcContext *ctx, const IrcOp *op, const char *what, int64_t size, int64_t groups) {
  if (size == IRC_DYNAMIC || size % groups == 0) return IRC_OK;
  return irc_op_error(ctx, op, "cannot divide its %lld %s into %lld groups", (long long)size, what, (long long)groups);
}

static IrcStatus verify_groups(IrcContext *ctx, const IrcOp *op) {
  int64_t feature_groups = irc_stablehlo_convolution_feature_group_count(op);
  int64_t batch_groups = irc_stablehlo_convolution_batch_group_count(op);
  if (feature_groups < 1 || batch_groups < 1 || (feature_groups > 1 && batch_groups > 1))
    return irc_op_error(ctx, op, "needs one of its group counts to be 1, and the other to be positive");

  IrcConvLayout input = layout_of(op, IRC_CONV_INPUT), kernel = layout_of(op, IRC_CONV_KERNEL);
  const int64_t *input_shape = irc_stablehlo_convolution_lhs(op)->type->shape.items;
  const int64_t *kernel_shape = irc_stablehlo_convolution_rhs(op)->type->shape.items;
  int64_t features = input_shape[input.feature], taken = kernel_shape[kernel.batch];
  IRC_TRY(verify_divides(ctx, op, "inputs of a batch", input_shape[input.batch], batch_groups));
  IRC_TRY(verify_divides(ctx, op, "input features", features, feature_groups));
  IRC_TRY(verify_divides(ctx, op, "output features", kernel_shape[kernel.feature], feature_groups * batch_groups));

  if (features == IRC_DYNAMIC || irc_sizes_are_compatible(features / feature_groups, taken)) return IRC_OK;
  return irc_op_error(ctx, op, "has %lld input features in each group, but its kernel takes %lld",
                      (long long)(features / feature_groups), (long long)taken);
}

IrcStatus irc_hlo_convolution_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_layout(ctx, op, IRC_CONV_INPUT, irc_stablehlo_convolution_lhs(op)));
  IRC_TRY(verify_layout(ctx, op, IRC_CONV_KERNEL, irc_stablehlo_convolution_rhs(op)));
  IRC_TRY(verify_layout(ctx, op, IRC_CONV_OUTPUT, irc_result(op)));

  if (op->attrs[IRC_STABLEHLO_CONVOLUTION_WINDOW_REVERSAL])
    IRC_TRY(irc_expect_count(ctx, op, "an entry in 'window_reversal' for each spatial dimension",
                             irc_stablehlo_convolution_window_reversal(op).count,
                             layout_of(op, IRC_CONV_INPUT).spatial.count));
  return verify_groups(ctx, op);
}

// Padding and groups are more than subscripts can say, so this gives only the result's loops.
void irc_hlo_convolution_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcWindow window = irc_window_of(space);
  if (!irc_loops_are_known(space)) return;

  IrcConvLayout output = layout_of(op, IRC_CONV_OUTPUT);
  size_t rank = irc_type_rank(irc_result(op)->type);
  const IrcSize **sizes = IRC_NEW_ARRAY(&space->ctx->scratch, const IrcSize *, rank);
  for (size_t i = 0; i < window.count; i++) sizes[output.spatial.items[i]] = irc_window_count(space, &window.items[i]);

  const IrcSize *batch =
      irc_dim_size(space, irc_stablehlo_convolution_lhs(op), (size_t)layout_of(op, IRC_CONV_INPUT).batch);
  int64_t groups = irc_stablehlo_convolution_batch_group_count(op);
  sizes[output.batch] = groups == 1 ? batch : irc_divide_sizes(space, batch, irc_constant_size(space, groups));
  sizes[output.feature] =
      irc_dim_size(space, irc_stablehlo_convolution_rhs(op), (size_t)layout_of(op, IRC_CONV_KERNEL).feature);

  for (size_t dim = 0; dim < rank; dim++) irc_add_result_dim(space, sizes[dim]);
}

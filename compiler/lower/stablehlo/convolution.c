// A convolution is one contraction over its padded input. Groups are one more of its loops.
//
// One whose input is dilated, as a transposed convolution's is, would mostly multiply the zeros in between. Its outputs
// fall into *phases* by their position, and those of a phase meet the input with the same elements of the kernel. So
// each phase is a plain convolution of the undilated input with a slice of the kernel.
#include "compiler/dialect/stablehlo/convolution.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/stablehlo/products.h"
#include "compiler/lower/stablehlo/slices.h"

// Each phase has its own code.
enum { MOST_PHASES = 64 };

// Along one spatial dimension, output `y` and element `k` of the kernel meet the input at
// `offset + y * stride + k * dilation`.
typedef struct {
  int64_t offset, stride, dilation;
} Walk;

typedef struct {
  const IrcOp *op;
  IrcConvLayout layouts[IRC_CONV_TENSORS];
  size_t rank, spatial_count;
  int64_t groups;
  int64_t grouped_dims[IRC_CONV_TENSORS];  // The dimension of each tensor that the groups divide.
  bool is_split[IRC_CONV_TENSORS];         // Whether that is reshaped into the groups and what each has.
} Conv;

static Conv conv_of(const IrcOp *op) {
  Conv conv = {op, .rank = irc_type_rank(irc_result(op)->type)};
  for (size_t tensor = 0; tensor < IRC_CONV_TENSORS; tensor++) {
    conv.layouts[tensor] = irc_conv_layout(irc_stablehlo_convolution_dimension_numbers(op), (IrcConvTensor)tensor);
    conv.grouped_dims[tensor] = conv.layouts[tensor].feature;
  }

  int64_t batch_groups = irc_stablehlo_convolution_batch_group_count(op);
  if (batch_groups > 1) conv.grouped_dims[IRC_CONV_INPUT] = conv.layouts[IRC_CONV_INPUT].batch;
  conv.groups = batch_groups * irc_stablehlo_convolution_feature_group_count(op);
  conv.spatial_count = conv.layouts[IRC_CONV_INPUT].spatial.count;

  // Where each group has one feature, as in a depthwise convolution, the features are the groups.
  IrcConvLayout kernel = conv.layouts[IRC_CONV_KERNEL];
  const int64_t *kernel_shape = irc_stablehlo_convolution_rhs(op)->type->shape.items;
  conv.is_split[IRC_CONV_INPUT] = batch_groups > 1 || (conv.groups > 1 && kernel_shape[kernel.batch] != 1);
  conv.is_split[IRC_CONV_KERNEL] = conv.groups > 1 && kernel_shape[kernel.feature] != conv.groups;
  conv.is_split[IRC_CONV_OUTPUT] = conv.is_split[IRC_CONV_KERNEL];
  return conv;
}

// Groups.

// Joins dimension `dim` of a tensor of one more than `rank` with the next.
static const IrcAttr *reassociation(IrcContext *ctx, size_t rank, int64_t dim) {
  IrcInts ends = {0};
  for (int64_t i = 0; i < (int64_t)rank; i++) IRC_PUSH(&ctx->scratch, &ends, i + 1 + (i >= dim));
  return irc_hlo_reassociation(ctx, ends);
}

static IrcValues grouped_sizes(IrcBuilder *b, const Conv *conv, IrcConvTensor tensor, IrcValues sizes) {
  if (!conv->is_split[tensor]) return sizes;

  IrcValues grouped = {0};
  for (size_t dim = 0; dim < sizes.count; dim++) {
    IrcValue *size = sizes.items[dim];
    if ((int64_t)dim == conv->grouped_dims[tensor]) {
      int64_t known;
      IRC_PUSH(&b->ctx->scratch, &grouped, irc_const_index(b, conv->groups));
      size = irc_match_int(size, &known) ? irc_const_index(b, known / conv->groups)
                                         : irc_arith_divui(b, size, IRC_LAST(grouped));
    }
    IRC_PUSH(&b->ctx->scratch, &grouped, size);
  }
  return grouped;
}

static IrcValue *split_groups(IrcBuilder *b, const Conv *conv, IrcConvTensor tensor, IrcValue *value) {
  if (!conv->is_split[tensor]) return value;

  IrcValues sizes = grouped_sizes(b, conv, tensor, irc_sizes_of(b, value));
  const IrcType *type = irc_hlo_sized_type(b->ctx, sizes, value->type->element);
  const IrcAttr *groups = reassociation(b->ctx, conv->rank, conv->grouped_dims[tensor]);
  return irc_tensor_expand_shape(b, value, irc_hlo_dynamic_values(b->ctx, sizes), groups, type->shape, type);
}

static IrcValue *join_groups(IrcBuilder *b, const Conv *conv, IrcValue *sums) {
  if (!conv->is_split[IRC_CONV_OUTPUT]) return sums;

  int64_t joined = conv->grouped_dims[IRC_CONV_OUTPUT];
  IrcInts grouped = sums->type->shape, shape = {0};
  for (size_t dim = 0; dim < grouped.count; dim++) {
    if ((int64_t)dim == joined + 1) IRC_LAST(shape) = irc_static_mul(conv->groups, grouped.items[dim]);
    else IRC_PUSH(&b->ctx->scratch, &shape, grouped.items[dim]);
  }
  return irc_tensor_collapse_shape(b, sums, reassociation(b->ctx, conv->rank, joined),
                                   irc_tensor_type(b->ctx, shape, sums->type->element));
}

// The contraction.

// `subscripts` are those within a group.
static const IrcAttr *grouped_map(IrcContext *ctx, const Conv *conv, IrcConvTensor tensor, const IrcAffine **subscripts,
                                  const IrcAffine *group, size_t loop_count) {
  IrcAffines exprs = {0};
  for (size_t dim = 0; dim < conv->rank; dim++) {
    bool is_grouped = conv->groups > 1 && (int64_t)dim == conv->grouped_dims[tensor];
    if (is_grouped) IRC_PUSH(&ctx->scratch, &exprs, group);
    if (!is_grouped || conv->is_split[tensor]) IRC_PUSH(&ctx->scratch, &exprs, subscripts[dim]);
  }
  return irc_map_attr(ctx, loop_count, 0, exprs);
}

// The loops are the output's dimensions, and then what is summed, in the kernel's order.
static IrcAttrs contraction_maps(IrcContext *ctx, const Conv *conv, const Walk *walks) {
  IrcConvLayout input = conv->layouts[IRC_CONV_INPUT];
  IrcConvLayout kernel = conv->layouts[IRC_CONV_KERNEL];
  IrcConvLayout output = conv->layouts[IRC_CONV_OUTPUT];
  const IrcAffine **in = IRC_NEW_ARRAY(&ctx->scratch, const IrcAffine *, conv->rank);
  const IrcAffine **weight = IRC_NEW_ARRAY(&ctx->scratch, const IrcAffine *, conv->rank);
  const IrcAffine **out = IRC_NEW_ARRAY(&ctx->scratch, const IrcAffine *, conv->rank);

  size_t loop_count = 0;
  const IrcAffine *group = conv->is_split[IRC_CONV_OUTPUT] ? irc_affine_dim(ctx, loop_count++) : NULL;
  for (size_t dim = 0; dim < conv->rank; dim++) out[dim] = irc_affine_dim(ctx, loop_count++);
  for (size_t dim = 0; dim < conv->rank; dim++)
    weight[dim] = (int64_t)dim == kernel.feature ? out[output.feature] : irc_affine_dim(ctx, loop_count++);
  if (!group) group = out[output.feature];

  in[input.batch] = out[output.batch];
  in[input.feature] = weight[kernel.batch];
  for (size_t i = 0; i < conv->spatial_count; i++) {
    const IrcAffine *start = walks[i].offset ? irc_affine_constant(ctx, walks[i].offset) : NULL;
    start = irc_affine_add_multiple(ctx, start, out[output.spatial.items[i]], walks[i].stride);
    in[input.spatial.items[i]] =
        irc_affine_add_multiple(ctx, start, weight[kernel.spatial.items[i]], walks[i].dilation);
  }

  const IrcAffine **subscripts[IRC_CONV_TENSORS] = {in, weight, out};
  IrcAttrs maps = {0};
  for (size_t tensor = 0; tensor < IRC_CONV_TENSORS; tensor++)
    IRC_PUSH(&ctx->scratch, &maps,
             grouped_map(ctx, conv, (IrcConvTensor)tensor, subscripts[tensor], group, loop_count));
  return maps;
}

// Gives sums of `sizes`. The walks stay inside the input.
static IrcValue *contract(IrcBuilder *b, const Conv *conv, IrcValue *input, IrcValue *kernel, const Walk *walks,
                          IrcValues sizes) {
  input = split_groups(b, conv, IRC_CONV_INPUT, input);
  kernel = split_groups(b, conv, IRC_CONV_KERNEL, kernel);
  IrcValue *sums = irc_hlo_start_sums(b, conv->op, grouped_sizes(b, conv, IRC_CONV_OUTPUT, sizes));
  sums = irc_hlo_add_products(b, IRC_VALUES(input, kernel), sums, contraction_maps(b->ctx, conv, walks));
  return join_groups(b, conv, sums);
}

static IrcValue *pad_input(IrcBuilder *b, IrcLoopSpace *space, IrcWindow window) {
  IrcValue *input = irc_stablehlo_convolution_lhs(space->op);
  return irc_hlo_pad_for_window(b, window, input, irc_hlo_zero(b, input->type->element));
}

static IrcValue *convolve(IrcBuilder *b, const Conv *conv, IrcLoopSpace *space, IrcValue *kernel) {
  IrcWindow window = irc_window_of(space);
  Walk *walks = IRC_NEW_ARRAY(&b->ctx->scratch, Walk, window.count);
  for (size_t i = 0; i < window.count; i++) walks[i] = (Walk){0, window.items[i].stride, window.items[i].dilation};

  IrcValue *input = pad_input(b, space, window);
  return contract(b, conv, input, kernel, walks, irc_hlo_result_sizes(b, space));
}

// Phases.

// Every `step`-th position from `first`.
typedef struct {
  int64_t first, step, count;
} Progression;

// Along one spatial dimension. The walk is over the input as it is, and may leave it.
typedef struct {
  Progression outputs, weights;
  Walk walk;
} Phase;

typedef IRC_LIST(Phase) Phases;

static int64_t greatest_divisor(int64_t x, int64_t y) { return y ? greatest_divisor(y, x % y) : x; }

static Progression progression(int64_t first, int64_t step, int64_t end) {
  return (Progression){first, step, (end - first + step - 1) / step};
}

// Leaves out those that meet nothing but zeros.
static Phases phases_along(IrcLoopSpace *space, const IrcWindowDim *along) {
  int64_t spacing = along->base_dilation, outputs = irc_window_count(space, along)->known, weights = along->size->known;
  int64_t output_step = spacing / greatest_divisor(spacing, along->stride);
  int64_t weight_step = spacing / greatest_divisor(spacing, along->dilation);

  Phases phases = {0};
  for (int64_t y = 0; y < output_step && y < outputs; y++) {
    for (int64_t k = 0; k < weight_step && k < weights; k++) {
      int64_t position = y * along->stride + k * along->dilation - along->low->known;
      if (position % spacing) continue;

      Walk walk = {position / spacing, along->stride * output_step / spacing, along->dilation * weight_step / spacing};
      IRC_PUSH(&space->ctx->scratch, &phases,
               (Phase){progression(y, output_step, outputs), progression(k, weight_step, weights), walk});
    }
  }
  return phases;
}

// Changes the window to the padding that the undilated input needs, and the phases to walk over that.
static void pad_for_phases(IrcLoopSpace *space, IrcWindowDim *along, Phases phases) {
  int64_t size = irc_dim_size(space, irc_stablehlo_convolution_lhs(space->op), along->dim)->known, low = 0, high = 0;
  for (size_t i = 0; i < phases.count; i++) {
    Phase phase = phases.items[i];
    int64_t last = phase.walk.offset + (phase.outputs.count - 1) * phase.walk.stride +
                   (phase.weights.count - 1) * phase.walk.dilation;
    if (-phase.walk.offset > low) low = -phase.walk.offset;
    if (last + 1 - size > high) high = last + 1 - size;
  }

  for (size_t i = 0; i < phases.count; i++) phases.items[i].walk.offset += low;
  along->low = irc_constant_size(space, low);
  along->high = irc_constant_size(space, high);
  along->base_dilation = 1;
}

static bool has_phases(IrcLoopSpace *space) {
  IrcWindow window = irc_window_of(space);
  int64_t count = 1;
  for (size_t i = 0; i < window.count; i++) {
    count *= window.items[i].base_dilation;
    if (count > MOST_PHASES || irc_window_count(space, &window.items[i])->known == IRC_DYNAMIC) return false;
  }
  return count > 1;
}

static void narrow(IrcBuilder *b, IrcHloSlice slice, int64_t dim, Progression positions) {
  slice.offsets.items[dim] = irc_const_index(b, positions.first);
  slice.sizes.items[dim] = irc_const_index(b, positions.count);
  slice.strides.items[dim] = irc_const_index(b, positions.step);
}

static IrcValue *convolve_in_phases(IrcBuilder *b, const Conv *conv, IrcLoopSpace *space, IrcValue *kernel) {
  IrcWindow window = irc_window_of(space);
  Phases *phases = IRC_NEW_ARRAY(&b->ctx->scratch, Phases, window.count);
  size_t count = 1;
  for (size_t i = 0; i < window.count; i++) {
    phases[i] = phases_along(space, &window.items[i]);
    pad_for_phases(space, &window.items[i], phases[i]);
    count *= phases[i].count;
  }

  IrcValue *input = pad_input(b, space, window);
  IrcValue *sums = irc_hlo_start_sums(b, conv->op, irc_hlo_result_sizes(b, space));
  IrcHloSlice outputs = irc_hlo_whole_slice(b, sums), weights = irc_hlo_whole_slice(b, kernel);
  Walk *walks = IRC_NEW_ARRAY(&b->ctx->scratch, Walk, window.count);

  // Each choice of a phase along every dimension.
  for (size_t choice = 0; choice < count; choice++) {
    for (size_t i = 0, rest = choice; i < window.count; rest /= phases[i++].count) {
      Phase phase = phases[i].items[rest % phases[i].count];
      narrow(b, outputs, conv->layouts[IRC_CONV_OUTPUT].spatial.items[i], phase.outputs);
      narrow(b, weights, conv->layouts[IRC_CONV_KERNEL].spatial.items[i], phase.weights);
      walks[i] = phase.walk;
    }
    IrcValue *part = contract(b, conv, input, irc_hlo_extract_slice(b, &weights), walks, outputs.sizes);
    outputs.whole = irc_hlo_insert_slice(b, part, &outputs);
  }
  return outputs.whole;
}

// Reversing the windows is reversing the kernel.
static IrcValue *oriented_kernel(IrcBuilder *b, const Conv *conv) {
  IrcValue *kernel = irc_stablehlo_convolution_rhs(conv->op);
  IrcInts flags = irc_stablehlo_convolution_window_reversal(conv->op), dims = {0};
  for (size_t i = 0; i < flags.count; i++)
    if (flags.items[i]) IRC_PUSH(&b->ctx->scratch, &dims, conv->layouts[IRC_CONV_KERNEL].spatial.items[i]);
  return dims.count ? irc_stablehlo_reverse(b, kernel, dims, kernel->type) : kernel;
}

static IrcStatus lower_convolution(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IRC_TRY(space.status);

  Conv conv = conv_of(op);
  IrcValue *kernel = oriented_kernel(b, &conv);
  return irc_hlo_lowered_to_sums(b, op, (has_phases(&space) ? convolve_in_phases : convolve)(b, &conv, &space, kernel));
}

IrcHloLowerings irc_hlo_convolution_lowerings = {
    [IRC_OP_STABLEHLO_CONVOLUTION] = lower_convolution,
    [IRC_OP_STABLEHLO_DYNAMIC_CONV] = lower_convolution,
};

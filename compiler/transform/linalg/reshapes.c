#include "compiler/transform/linalg/reshapes.h"

#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"

static bool has_elements(const IrcType *type) { return irc_has_static_shape(type) && irc_element_count(type) > 0; }

bool irc_is_static_reshape(const IrcValue *tensor) {
  const IrcOp *op = irc_defining_op(tensor);
  return op &&
         (op->id == IRC_OP_TENSOR_EXPAND_SHAPE || op->id == IRC_OP_TENSOR_COLLAPSE_SHAPE ||
          op->id == IRC_OP_TENSOR_CAST) &&
         has_elements(tensor->type) && has_elements(op->operands[0]->type);
}

// The row-major position as a step for each loop, followed by a constant. Null unless all are known and not negative.
static int64_t *linearize(IrcContext *ctx, const IrcAttr *map, IrcInts shape) {
  int64_t *steps = IRC_NEW_ARRAY(&ctx->scratch, int64_t, map->dim_count + 1);
  for (size_t dim = 0; dim < shape.count; dim++) {
    for (size_t i = 0; i <= map->dim_count; i++) steps[i] = irc_static_mul(steps[i], shape.items[dim]);
    if (!irc_affine_strides(map->exprs.items[dim], steps, &steps[map->dim_count])) return NULL;
  }
  for (size_t i = 0; i <= map->dim_count; i++)
    if (steps[i] < 0) return NULL;
  return steps;
}

const IrcAttr *irc_map_onto_reshaped(IrcContext *ctx, const IrcOp *generic, size_t operand, const IrcType *type) {
  size_t loop_count = irc_linalg_loop_count(generic);
  const int64_t *steps =
      linearize(ctx, irc_linalg_maps(generic).items[operand], generic->operands[operand]->type->shape);
  if (!steps) return NULL;
  IrcAffines exprs = {0};
  int64_t span = irc_element_count(type);
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    int64_t size = type->shape.items[dim], stride = span / size, last = steps[loop_count] / stride % size;
    const IrcAffine *expr = irc_affine_constant(ctx, last);
    for (size_t loop = 0; loop < loop_count; loop++) {
      int64_t trips = irc_static_loop_size(generic, loop);
      if (trips == 1 || steps[loop] < stride || (steps[loop] >= span && dim)) continue;
      if (trips <= 0 || steps[loop] % stride) return NULL;
      last = irc_static_add(last, irc_static_mul(trips - 1, steps[loop] / stride));
      expr = irc_affine_add_multiple(ctx, expr, irc_affine_dim(ctx, loop), steps[loop] / stride);
    }
    // A dimension that one loop alone indexes gives that loop its size.
    if (last < 0 || last >= size || (expr->kind == IRC_AFFINE_DIM && last != size - 1)) return NULL;
    IRC_PUSH(&ctx->scratch, &exprs, expr);
    span = stride;
  }
  return irc_map_attr(ctx, loop_count, 0, exprs);
}

static bool uses_index(const IrcOp *generic) {
  IRC_WALK(op, generic) {
    if (op->id == IRC_OP_LINALG_INDEX) return true;
  }
  return false;
}

typedef struct {
  IrcAffines old_loops;  // Each as a sum of the new ones.
  IRC_LIST(bool) is_reduction;
  IrcAffines subscripts;  // Of the source.
} Split;

// The dimensions of `fine` that make up each of `coarse`, as the number of the first. Null if they do not divide so.
static size_t *first_dims(IrcContext *ctx, IrcInts coarse, IrcInts fine) {
  size_t *firsts = IRC_NEW_ARRAY(&ctx->scratch, size_t, coarse.count + 1), next = 0;
  for (size_t dim = 0; dim < coarse.count; dim++) {
    int64_t size = 1;
    for (firsts[dim] = next; size < coarse.items[dim] && next < fine.count;) size *= fine.items[next++];
    if (size != coarse.items[dim]) return NULL;
  }
  firsts[coarse.count] = next;
  return firsts;
}

// A loop's parts take its place, so the terms of each sum keep their order.
static bool plan_split(IrcContext *ctx, const IrcOp *generic, size_t input, IrcInts fine, Split *split) {
  IrcAffines read = irc_linalg_maps(generic).items[input]->exprs;
  const size_t *firsts = first_dims(ctx, generic->operands[input]->type->shape, fine);
  while (split->subscripts.count < fine.count) IRC_PUSH(&ctx->scratch, &split->subscripts, irc_affine_constant(ctx, 0));

  size_t placed = 0;
  for (size_t loop = 0; firsts && loop < irc_linalg_loop_count(generic); loop++) {
    bool is_reduction = !irc_has_subscript(IRC_LAST(irc_linalg_maps(generic)), loop);
    size_t dim = 0;
    while (dim < read.count && read.items[dim] != irc_affine_dim(ctx, loop)) dim++;
    placed += dim < read.count;

    const IrcAffine *sum = NULL;
    for (size_t part = dim < read.count ? firsts[dim] : 0; dim < read.count && part < firsts[dim + 1]; part++) {
      if (fine.items[part] == 1) continue;
      if (sum && !is_reduction) return false;
      const IrcAffine *inner = split->subscripts.items[part] = irc_affine_dim(ctx, split->is_reduction.count);
      sum = sum ? irc_affine_add_multiple(ctx, inner, sum, fine.items[part]) : inner;
      IRC_PUSH(&ctx->scratch, &split->is_reduction, is_reduction);
    }

    // This input would no longer give a loop of one trip its size.
    if (!sum && dim < read.count) return false;
    IRC_PUSH(&ctx->scratch, &split->old_loops, sum ? sum : irc_affine_dim(ctx, split->is_reduction.count));
    if (!sum) IRC_PUSH(&ctx->scratch, &split->is_reduction, is_reduction);
  }
  return firsts && placed == read.count && split->is_reduction.count > irc_linalg_loop_count(generic);
}

bool irc_split_reductions(IrcContext *ctx, IrcOp *generic, size_t input, IrcValue *source) {
  Split split = {0};
  if (generic->result_count != 1 || uses_index(generic) ||
      !plan_split(ctx, generic, input, source->type->shape, &split))
    return false;

  // The output's subscripts are plain loops, which are then all that are not reductions.
  IrcAffines written = IRC_LAST(irc_linalg_maps(generic))->exprs;
  for (size_t dim = 0; dim < written.count; dim++)
    if (written.items[dim]->lhs) return false;

  IrcAttrs maps = {0};
  for (size_t i = 0; i < generic->operand_count; i++) {
    IrcAffines old = irc_linalg_maps(generic).items[i]->exprs, exprs = {0};
    for (size_t dim = 0; dim < old.count; dim++)
      IRC_PUSH(&ctx->scratch, &exprs, irc_affine_substitute(ctx, old.items[dim], split.old_loops, (IrcAffines){0}));
    IRC_PUSH(&ctx->scratch, &maps,
             irc_map_attr(ctx, split.is_reduction.count, 0, i == input ? split.subscripts : exprs));
  }

  irc_set_operand(generic, input, source);
  generic->attrs[IRC_LINALG_GENERIC_INDEXING_MAPS] = irc_array_attr(ctx, maps);
  generic->attrs[IRC_LINALG_GENERIC_ITERATOR_TYPES] =
      irc_iterator_types_attr(ctx, split.is_reduction.count, split.is_reduction.items);
  return true;
}

static IrcValue *reshaped(IrcBuilder *b, IrcValue *tensor, IrcInts shape) {
  IrcContext *ctx = b->ctx;
  while (irc_is_static_reshape(tensor)) tensor = tensor->owner.op->operands[0];
  const IrcType *type = irc_tensor_type(ctx, shape, tensor->type->element);
  if (tensor->type == type) return tensor;

  const IrcAttr *all_dims[2];
  for (size_t side = 0; side < 2; side++) {
    IrcAttrs dims = {0};
    while (dims.count < (side ? shape.count : irc_type_rank(tensor->type))) {
      const IrcAttr *dim = irc_integer_attr(ctx, irc_i64_type(ctx), (int64_t)dims.count);
      IRC_PUSH(&ctx->scratch, &dims, dim);
    }
    all_dims[side] = irc_array_attr(ctx, IRC_ATTRS(irc_array_attr(ctx, dims)));
  }

  const IrcType *flat = irc_tensor_type(ctx, IRC_INTS(irc_element_count(type)), type->element);
  if (irc_type_rank(tensor->type) > 1) tensor = irc_tensor_collapse_shape(b, tensor, all_dims[0], flat);
  return shape.count > 1 ? irc_tensor_expand_shape(b, tensor, IRC_NO_VALUES, all_dims[1], shape, type) : tensor;
}

static const int64_t *steps_of(IrcContext *ctx, const IrcOp *generic, size_t operand) {
  const IrcType *type = generic->operands[operand]->type;
  bool is_plain = irc_is_ranked_tensor(type) && !type->space && has_elements(type) && irc_element_count(type) > 1;
  return is_plain ? linearize(ctx, irc_linalg_maps(generic).items[operand], type->shape) : NULL;
}

// Whether the generic visits that operand in the row-major order of its output, each element once.
static bool runs_with_output(IrcContext *ctx, const IrcOp *generic, size_t operand) {
  const int64_t *own = steps_of(ctx, generic, operand), *wanted = steps_of(ctx, generic, generic->operand_count - 1);
  for (size_t loop = 0; own && wanted && loop < irc_linalg_loop_count(generic); loop++)
    if (own[loop] != wanted[loop] && irc_static_loop_size(generic, loop) != 1) return false;
  return own && wanted &&
         irc_element_count(generic->operands[operand]->type) == irc_element_count(irc_result(generic)->type);
}

// The dimension of `shape` that the operand is a vector along, as a bias is, if the output had that shape. Or SIZE_MAX.
static size_t vector_dim(IrcContext *ctx, const IrcOp *generic, size_t operand, IrcInts shape) {
  const int64_t *own = steps_of(ctx, generic, operand), *output = steps_of(ctx, generic, generic->operand_count - 1);
  int64_t stride = 1;
  for (size_t dim = shape.count; own && output && dim--; stride *= shape.items[dim]) {
    bool fits = irc_element_count(generic->operands[operand]->type) == shape.items[dim];
    for (size_t loop = 0; fits && loop < irc_linalg_loop_count(generic); loop++) {
      int64_t trips = irc_static_loop_size(generic, loop), span = stride * shape.items[dim];
      bool is_inside = output[loop] >= stride && output[loop] * trips <= span && output[loop] % stride == 0;
      bool is_outside = output[loop] * trips <= stride || output[loop] % span == 0;
      fits = trips == 1 || (is_inside ? own[loop] == output[loop] / stride : is_outside && !own[loop]);
    }
    if (fits) return dim;
  }
  return SIZE_MAX;
}

static IrcValue *sums_in_another_shape(IrcContext *ctx, const IrcOp *generic) {
  for (size_t i = 0; i < irc_linalg_generic_inputs(generic).count; i++) {
    IrcValue *input = generic->operands[i];
    if (!runs_with_output(ctx, generic, i) || (irc_visits_each_once(generic, i) && !irc_is_static_reshape(input)))
      continue;

    while (irc_has_one_use(input) && irc_is_static_reshape(input)) input = input->owner.op->operands[0];
    const IrcOp *producer = irc_defined_by(input, IRC_OP_LINALG_GENERIC);
    if (producer && irc_has_one_use(input) && !irc_visits_each_once(producer, producer->operand_count - 1))
      return input;
  }
  return NULL;
}

void irc_take_shape_of_sums(IrcContext *ctx, IrcOp *generic) {
  size_t last = generic->operand_count - 1;
  if (generic->result_count != 1 || !irc_overwrites(generic, last) || uses_index(generic)) return;
  IrcValue *sums = sums_in_another_shape(ctx, generic);
  if (!sums) return;

  IrcInts shape = sums->type->shape;
  IrcAttrs maps = {0};
  for (size_t i = 0; i <= last; i++) {
    size_t dim = vector_dim(ctx, generic, i, shape);
    if (dim == SIZE_MAX && !runs_with_output(ctx, generic, i)) return;
    IRC_PUSH(
        &ctx->scratch, &maps,
        runs_with_output(ctx, generic, i)
            ? irc_identity_map(ctx, shape.count)
            : irc_map_attr(ctx, shape.count, 0, IRC_LIST_OF(IrcAffines, const IrcAffine *, irc_affine_dim(ctx, dim))));
  }

  IrcBuilder b = irc_builder_before(ctx, generic);
  IrcValues inputs = {0};
  for (size_t i = 0; i < last; i++) {
    IrcInts flat = IRC_INTS(irc_element_count(generic->operands[i]->type));
    IRC_PUSH(&ctx->scratch, &inputs,
             reshaped(&b, generic->operands[i], runs_with_output(ctx, generic, i) ? shape : flat));
  }

  IrcValue *empty =
      irc_tensor_empty(&b, IRC_NO_VALUES, irc_tensor_type(ctx, shape, irc_result(generic)->type->element));
  IrcOp *moved = irc_bodiless_generic(&b, inputs, IRC_VALUES(empty), maps, NULL);
  irc_region_take_blocks(moved->regions[0], generic->regions[0]);
  irc_replace_uses(irc_result(generic), reshaped(&b, irc_result(moved), irc_result(generic)->type->shape));
  irc_op_erase(generic);
}

// Broadcasts, permutations, reshapes and concatenations. Each becomes a view if it can, and else a linalg.generic.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/linalg/generalize.h"
#include "compiler/lower/stablehlo/lowering.h"

static IrcValue *source_of(const IrcOp *op) { return op->operands[0]; }

static IrcValues result_sizes(IrcBuilder *b, const IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  return irc_hlo_result_sizes(b, &space);
}

static IrcStatus lower_as_reshape(IrcBuilder *b, IrcOp *op) {
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_reshape(b, source_of(op), result_sizes(b, op))));
}

// Ops whose subscripts say where each element comes from.

// In one dimension of the source, the index is `start + step * i`, where i is the result's index in `result_dim`.
typedef struct {
  size_t result_dim;
  IrcValue *start, *step;
} Walk;

typedef struct {
  IrcValue *source;
  IRC_LIST(Walk) walks;
} Route;

static IrcValue *follow_route(IrcBuilder *b, IrcValues indices, const void *data) {
  const Route *route = data;
  IrcValues place = {0};
  for (size_t dim = 0; dim < route->walks.count; dim++) {
    Walk walk = route->walks.items[dim];
    IrcValue *index =
        irc_add_indices(b, walk.start, irc_multiply_indices(b, indices.items[walk.result_dim], walk.step));
    IRC_PUSH(&b->ctx->scratch, &place, index);
  }
  return irc_hlo_extract(b, route->source, place);
}

// For a box, or where an affine map cannot say the walks.
static IrcStatus lower_by_route(IrcBuilder *b, IrcOp *op, IrcValues sizes, const Route *route) {
  const IrcType *element = irc_result(op)->type->element;
  IrcValue *result = irc_hlo_generate(b, sizes, element, IRC_VALUES(route->source), follow_route, route);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(result));
}

static bool makes_box(const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  return irc_hlo_fits_box(type->shape, type->element, IRC_VALUES(source_of(op)));
}

// Whether the op only adds dimensions of size 1, or moves them. Dimension d of `shape` stands at places[d].
static bool keeps_order(const IrcOp *op, IrcInts shape, IrcInts places) {
  int64_t count = irc_element_count(source_of(op)->type), last = -1;
  if (count == IRC_DYNAMIC || count != irc_element_count(irc_result(op)->type)) return false;

  for (size_t dim = 0; dim < shape.count; dim++) {
    if (shape.items[dim] == 1) continue;
    if (places.items[dim] < last) return false;
    last = places.items[dim];
  }
  return true;
}

// Where a size comes from: a dimension of a tensor, or else a value. Conversions are looked through, since a size
// that one of them changed would make no sense as a shape.
static IrcSize origin_of(IrcValue *size) {
  for (const IrcOp *op; (op = irc_defining_op(size)); size = op->operands[0]) {
    int64_t dim;
    if (op->id == IRC_OP_TENSOR_DIM && irc_match_int(irc_tensor_dim_index(op), &dim))
      return (IrcSize){IRC_SIZE_DIM, .value = irc_tensor_dim_source(op), .position = (size_t)dim};

    bool is_conversion =
        op->id == IRC_OP_ARITH_INDEX_CAST || op->id == IRC_OP_ARITH_EXTSI || op->id == IRC_OP_ARITH_TRUNCI;
    if (!is_conversion || size->type->width < 32) break;
  }
  return (IrcSize){IRC_SIZE_VALUE, .value = size};
}

bool irc_hlo_sizes_are_equal(IrcValue *size, IrcValue *other) {
  IrcSize x = origin_of(size), y = origin_of(other);
  return x.kind == y.kind && x.value == y.value && x.position == y.position;
}

IrcValue *irc_hlo_traced_size(IrcBuilder *b, IrcValue *tensor, size_t dim) {
  IrcValue *size = irc_size_of_dim(b, tensor, dim);
  IrcOp *query = irc_defined_by(size, IRC_OP_TENSOR_DIM);
  if (!query) return size;

  // The simplification replaces the query's uses, so it is given one.
  IrcOp *user = irc_arith_addi(b, size, size)->owner.op;
  IrcBuilder before = irc_builder_before(b->ctx, query);
  irc_tensor_dim_simplify(&before, query);
  size = user->operands[0];
  irc_op_erase(user);
  return size;
}

static bool is_known_not_to_expand(const IrcOp *op, size_t dim) {
  bool has_hints = op->id == IRC_OP_STABLEHLO_DYNAMIC_BROADCAST_IN_DIM;
  const IrcAttr *kept =
      has_hints ? op->attrs[IRC_STABLEHLO_DYNAMIC_BROADCAST_IN_DIM_KNOWN_NONEXPANDING_DIMENSIONS] : NULL;
  for (size_t i = 0; kept && i < irc_attr_ints(kept).count; i++)
    if (irc_attr_ints(kept).items[i] == (int64_t)dim) return true;

  // A dynamic size in the result of the static form is that of the operand.
  return !has_hints &&
         irc_result(op)->type->shape.items[irc_stablehlo_broadcast_in_dim_broadcast_dimensions(op).items[dim]] ==
             IRC_DYNAMIC;
}

// 0 if the dimension is repeated, and otherwise 1.
static IrcValue *broadcast_step(IrcBuilder *b, const IrcOp *op, size_t dim, IrcValue *result_size) {
  int64_t declared = source_of(op)->type->shape.items[dim];
  if (declared != IRC_DYNAMIC) return irc_const_index(b, declared != 1);

  IrcValue *size = irc_hlo_traced_size(b, source_of(op), dim), *one = irc_const_index(b, 1);
  if (irc_hlo_sizes_are_equal(size, result_size) || is_known_not_to_expand(op, dim)) return one;
  return irc_convert_int(b, irc_arith_cmpi(b, size, one, IRC_CMPI_NE), b->ctx->index, false);
}

static IrcStatus lower_broadcast_in_dim(IrcBuilder *b, IrcOp *op) {
  IrcInts dims = irc_stablehlo_broadcast_in_dim_broadcast_dimensions(op);
  if (keeps_order(op, source_of(op)->type->shape, dims)) return lower_as_reshape(b, op);

  IrcValues sizes = result_sizes(b, op);
  Route route = {.source = source_of(op)};
  bool is_affine = true;
  for (size_t dim = 0; dim < dims.count; dim++) {
    IrcValue *step = broadcast_step(b, op, dim, sizes.items[dims.items[dim]]);
    is_affine = is_affine && irc_constant_of(step);
    IRC_PUSH(&b->ctx->scratch, &route.walks, (Walk){(size_t)dims.items[dim], irc_const_index(b, 0), step});
  }
  return is_affine && !makes_box(op) ? irc_lower_by_row(b, op) : lower_by_route(b, op, sizes, &route);
}

static IrcStatus lower_transpose(IrcBuilder *b, IrcOp *op) {
  IrcInts permutation = irc_stablehlo_transpose_permutation(op);
  return (keeps_order(op, irc_result(op)->type->shape, permutation) ? lower_as_reshape : irc_lower_by_row)(b, op);
}

static IrcStatus lower_reverse(IrcBuilder *b, IrcOp *op) {
  IrcInts reversed = irc_stablehlo_reverse_dimensions(op), shape = source_of(op)->type->shape;
  bool is_affine = true, moves = false;
  for (size_t i = 0; i < reversed.count; i++) {
    is_affine = is_affine && shape.items[reversed.items[i]] != IRC_DYNAMIC;
    moves = moves || shape.items[reversed.items[i]] != 1;
  }
  if (!moves || !irc_element_count(source_of(op)->type)) return irc_hlo_lowered_to(b, op, IRC_VALUES(source_of(op)));
  if (is_affine && !makes_box(op)) return irc_lower_by_row(b, op);

  IrcValues sizes = result_sizes(b, op);
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1), *back = irc_const_index(b, -1);
  Route route = {.source = source_of(op)};
  for (size_t dim = 0; dim < shape.count; dim++) IRC_PUSH(&b->ctx->scratch, &route.walks, (Walk){dim, zero, one});
  for (size_t i = 0; i < reversed.count; i++) {
    size_t dim = (size_t)reversed.items[i];
    route.walks.items[dim] = (Walk){dim, irc_subtract_indices(b, sizes.items[dim], one), back};
  }
  return lower_by_route(b, op, sizes, &route);
}

// Reshapes and concatenations.

// A dynamic size is what the others leave of the elements.
static IrcStatus lower_reshape(IrcBuilder *b, IrcOp *op) {
  IrcInts shape = irc_result(op)->type->shape;
  IrcValue *rest = NULL;
  if (irc_count_dynamic(shape)) {
    IrcValues source_sizes = irc_sizes_of(b, source_of(op));
    rest = irc_const_index(b, 1);
    for (size_t dim = 0; dim < source_sizes.count; dim++) rest = irc_multiply_indices(b, rest, source_sizes.items[dim]);
    for (size_t dim = 0; dim < shape.count; dim++)
      if (shape.items[dim] > 1) rest = irc_hlo_fold(b, irc_arith_divui(b, rest, irc_const_index(b, shape.items[dim])));
  }

  IrcValues sizes = irc_mixed_values(b, shape, irc_values(&rest, rest != NULL));
  int64_t count = irc_element_count(irc_hlo_sized_type(b->ctx, sizes, b->ctx->index));
  if (!irc_sizes_are_compatible(count, irc_element_count(source_of(op)->type)))
    return irc_op_error(b->ctx, op, "cannot give %s that shape", irc_type_text(b->ctx, source_of(op)->type));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_reshape(b, source_of(op), sizes)));
}

static IrcStatus lower_concatenate(IrcBuilder *b, IrcOp *op) {
  IrcArena *scratch = &b->ctx->scratch;
  const IrcType *type = irc_result(op)->type;
  int64_t joined = irc_stablehlo_concatenate_dimension(op);

  IrcValues inputs = {0};
  bool are_static = true;
  for (size_t i = 0; i < op->operand_count; i++) {
    if (op->operands[i]->type->shape.items[joined]) IRC_PUSH(scratch, &inputs, op->operands[i]);
    are_static = are_static && irc_has_static_shape(op->operands[i]->type);
  }
  if (inputs.count <= 1) return irc_hlo_lowered_to(b, op, inputs.count ? inputs : IRC_VALUES(source_of(op)));
  if (!are_static || !irc_hlo_fits_box(type->shape, type->element, inputs))
    return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_tensor_concat(b, inputs, joined, type)));

  IrcValues elements = {0};
  for (size_t i = 0; i < inputs.count; i++)
    for (int64_t position = 0; position < irc_element_count(inputs.items[i]->type); position++)
      IRC_PUSH(scratch, &elements, irc_hlo_element(b, inputs.items[i], (size_t)position));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_tensor_from_elements(b, elements, type)));
}

static IrcStatus lower_get_dimension_size(IrcBuilder *b, IrcOp *op) {
  IrcValue *size = irc_hlo_traced_size(b, source_of(op), (size_t)irc_stablehlo_get_dimension_size_dimension(op));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_box(b, irc_convert_int(b, size, irc_i32_type(b->ctx), true))));
}

IrcHloLowerings irc_hlo_movement_lowerings = {
    [IRC_OP_STABLEHLO_BROADCAST_IN_DIM] = lower_broadcast_in_dim,
    [IRC_OP_STABLEHLO_DYNAMIC_BROADCAST_IN_DIM] = lower_broadcast_in_dim,
    [IRC_OP_STABLEHLO_TRANSPOSE] = lower_transpose,
    [IRC_OP_STABLEHLO_REVERSE] = lower_reverse,
    [IRC_OP_STABLEHLO_RESHAPE] = lower_reshape,
    [IRC_OP_STABLEHLO_DYNAMIC_RESHAPE] = lower_as_reshape,
    [IRC_OP_STABLEHLO_CONCATENATE] = lower_concatenate,
    [IRC_OP_STABLEHLO_GET_DIMENSION_SIZE] = lower_get_dimension_size,
};

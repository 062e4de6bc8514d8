// Elementwise ops, reductions and products. Each result is accumulated in the order in which MLIR does it.
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/lower/vector/vectors.h"

// A product with a small result is written out up to this many steps, so that its sums stay in registers.
enum { LONGEST_WRITTEN_PRODUCT = 256 };

// What the runtime can do to a whole piece.
static const char *const PIECE_OPERATIONS[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_ADDF] = "add", [IRC_OP_ARITH_SUBF] = "sub", [IRC_OP_ARITH_MULF] = "mul", [IRC_OP_ARITH_DIVF] = "div",
    [IRC_OP_ARITH_NEGF] = "neg", [IRC_OP_MATH_FMA] = "fma",   [IRC_OP_ARITH_ADDI] = "add", [IRC_OP_ARITH_SUBI] = "sub",
    [IRC_OP_ARITH_MULI] = "mul", [IRC_OP_ARITH_ANDI] = "and", [IRC_OP_ARITH_ORI] = "or",   [IRC_OP_ARITH_XORI] = "xor",
};

// To lanes of any signedness, or to pieces.
static IrcValue *apply(IrcBuilder *b, const IrcOpDef *def, IrcValues operands) {
  const IrcType *type = operands.items[0]->type;
  if (irc_is_low_simd(type)) return irc_piece_call(b, PIECE_OPERATIONS[def->id], type, operands, type);
  for (size_t i = 0; i < operands.count; i++)
    operands.items[i] = irc_with_signedness(b, operands.items[i], irc_signless_type(b->ctx, type));
  return irc_with_signedness(b, irc_build_simple(b, def, operands, NULL), type);
}

static const IrcOpDef *combiner(int64_t kind, const IrcType *element) {
  return irc_combining_op(irc_combining_as_atomic(kind, element));
}

static IrcValues build_on_lanes(IrcBuilder *b, const IrcOp *op, IrcValues lanes) {
  IrcTypes types = irc_types_of(b->ctx, irc_results(op));
  IrcValues *segments = irc_copy_segments(b->ctx, op);
  for (size_t i = 0; i < types.count; i++) types.items[i] = types.items[i]->element;
  for (size_t i = 0; i < irc_segment_count(op); i++)
    segments[i] = irc_values_slice(lanes, irc_segment_start(op, i), segments[i].count);
  return irc_results(
      irc_build(b, (IrcOpSpec){.def = op->def, .segments = segments, .result_types = types, .attrs = op->attrs}));
}

// Each lane is read before it is written, so a result may take the array of an operand.
static IrcVector *place_for_result(IrcConversion *conversion, const IrcOp *op, const IrcType *type) {
  IrcVector *vector = NULL;
  for (size_t i = 0; !vector && op->result_count == 1 && !irc_piece_count(type) && i < op->operand_count; i++)
    if (op->operands[i]->type == type) vector = irc_take_array(conversion, op->operands[i]);
  return vector ? vector : irc_new_vector(conversion, type);
}

IrcStatus irc_convert_elementwise(IrcConversion *conversion, IrcOp *op) {
  IrcArena *arena = &conversion->ctx->scratch;
  const IrcType *type = irc_result(op)->type;
  const IrcOpDef *def = op->id == IRC_OP_VECTOR_FMA ? &irc_math_fma_def : op->def;
  IrcVector **results = IRC_NEW_ARRAY(arena, IrcVector *, op->result_count);
  IrcView view = irc_flat_view(conversion, NULL);
  int64_t width = irc_piece_width(type->element, irc_row_length(type->shape)), count = irc_element_count(type);
  bool takes_pieces = PIECE_OPERATIONS[def->id] && width > 1;
  IrcInts shape = takes_pieces ? type->shape : (IrcInts){&count, 1, 0};
  for (size_t i = 0; i < op->result_count; i++) results[i] = place_for_result(conversion, op, op->results[i]->type);
  if (takes_pieces) view = irc_view(conversion, results[0]);
  for (IrcWalk w = irc_walk(conversion, shape, takes_pieces ? type->element : NULL); irc_step(&w);) {
    IrcValues lanes = {0};
    for (size_t i = 0; i < op->operand_count; i++) {
      view.vector = irc_vector_of(conversion, op->operands[i]);
      IRC_PUSH(arena, &lanes, irc_read(&w, view));
    }
    lanes = takes_pieces || def != op->def ? IRC_VALUES(apply(&w.b, def, lanes)) : build_on_lanes(&w.b, op, lanes);
    for (size_t i = 0; i < op->result_count; i++) {
      view.vector = results[i];
      irc_write(&w, view, lanes.items[i]);
    }
  }
  return irc_converted_to_vectors(conversion, op, results);
}

// At each position of `shape`, in order: `total = total COMBINE lhs * rhs`.
typedef struct {
  IrcInts shape;
  IrcView total, lhs;
  IrcView rhs, mask;  // These may have no vector.
  int64_t kind;
  bool is_fused;
} Accumulation;

static IrcValue *read_as(IrcWalk *w, IrcView view, const IrcType *type) {
  IrcValue *value = irc_read(w, view);
  if (view.vector->type->element == type) return value;
  return irc_is_float(type) ? irc_convert_float(&w->b, value, type) : irc_convert_int(&w->b, value, type, true);
}

static bool can_read_pieces_of(IrcView view, const IrcType *element) {
  return !view.vector || (view.vector->type->element == element && irc_can_read_pieces(view));
}

static void accumulate(IrcConversion *conversion, Accumulation sum) {
  const IrcType *type = sum.total.vector->type, *element = type->element;
  const IrcOpDef *combine = combiner(sum.kind, element), *multiply = combiner(IRC_COMBINING_MUL, element);
  bool takes_pieces = PIECE_OPERATIONS[combine->id] && !sum.mask.vector && irc_has_adjacent_lanes(sum.total) &&
                      can_read_pieces_of(sum.lhs, element) && can_read_pieces_of(sum.rhs, element);
  int64_t most_steps = irc_piece_count(type) ? LONGEST_WRITTEN_PRODUCT : 1;
  for (IrcWalk w = irc_long_walk(conversion, sum.shape, takes_pieces ? element : NULL, most_steps); irc_step(&w);) {
    IrcBuilder *b = &w.b;
    IrcValue *total = irc_read_back(&w, sum.total), *lhs = read_as(&w, sum.lhs, element);
    IrcValue *rhs = sum.rhs.vector ? read_as(&w, sum.rhs, element) : NULL;
    IrcValue *next = sum.is_fused
                         ? apply(b, &irc_math_fma_def, IRC_VALUES(lhs, rhs, total))
                         : apply(b, combine, IRC_VALUES(total, rhs ? apply(b, multiply, IRC_VALUES(lhs, rhs)) : lhs));
    irc_write(&w, sum.total, sum.mask.vector ? irc_arith_select(b, irc_read(&w, sum.mask), next, total) : next);
  }
}

static IrcView view_of(IrcConversion *conversion, IrcValue *value) {
  return value ? irc_view(conversion, irc_vector_of(conversion, value)) : (IrcView){0};
}

static IrcStatus convert_reduction(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = irc_result(op)->type;
  Accumulation sum = {op->operands[0]->type->shape, .lhs = view_of(conversion, op->operands[0]),
                      .kind = irc_vector_reduction_kind(op)};
  IrcValue *start = irc_vector_reduction_acc(op);
  if (!start) start = irc_reduction_start(b, sum.kind, type);
  sum.total = irc_view_of_rank(conversion, view_of(conversion, start), sum.shape.count);
  accumulate(conversion, sum);
  return irc_converted_to_vector(conversion, op, sum.total.vector);
}

// The dimensions of a vector of `rank` that are not among `dropped`.
static IrcInts other_dims(IrcContext *ctx, size_t rank, IrcInts dropped) {
  IrcInts dims = {0};
  for (int64_t dim = 0; dim < (int64_t)rank; dim++) {
    size_t i = 0;
    while (i < dropped.count && dropped.items[i] != dim) i++;
    if (i == dropped.count) IRC_PUSH(&ctx->scratch, &dims, dim);
  }
  return dims;
}

static IrcStatus convert_multi_reduction(IrcConversion *conversion, IrcOp *op) {
  Accumulation sum = {op->operands[0]->type->shape, .lhs = view_of(conversion, op->operands[0]),
                      .kind = irc_vector_multi_reduction_kind(op)};
  IrcInts kept = other_dims(conversion->ctx, sum.shape.count, irc_vector_multi_reduction_reduction_dims(op));
  IrcVector *result = irc_editable_vector(conversion, irc_vector_multi_reduction_acc(op));
  sum.mask = view_of(conversion, irc_vector_multi_reduction_mask(op));
  sum.total = irc_mapped_view(conversion, irc_view(conversion, result), kept, sum.shape.count);
  accumulate(conversion, sum);
  return irc_converted_to_vector(conversion, op, result);
}

static IrcInts with_size(IrcContext *ctx, IrcInts shape, size_t dim, int64_t size) {
  shape.items = irc_arena_copy(&ctx->scratch, shape.items, shape.count, sizeof *shape.items);
  shape.items[dim] = size;
  return shape;
}

static IrcStatus convert_scan(IrcConversion *conversion, IrcOp *op) {
  IrcContext *ctx = conversion->ctx;
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = op->operands[0]->type;
  size_t rank = irc_type_rank(type), dim = (size_t)irc_vector_scan_reduction_dim(op);
  int64_t last = type->shape.items[dim] - 1;
  IrcInts kept = other_dims(ctx, rank, IRC_LIST_OF(IrcInts, int64_t, (int64_t)dim)),
          slice = with_size(ctx, type->shape, dim, 1);
  IrcVector *results[] = {irc_new_vector(conversion, type), irc_new_vector(conversion, op->results[1]->type)};
  IrcView source = view_of(conversion, op->operands[0]), previous = irc_view(conversion, results[0]), first = source;
  IrcView next = irc_shifted_view(conversion, previous, dim, irc_const_index(b, 1));
  if (irc_vector_scan_inclusive(op)) source = irc_shifted_view(conversion, source, dim, irc_const_index(b, 1));
  else first = irc_mapped_view(conversion, view_of(conversion, op->operands[1]), kept, rank);
  irc_copy_lanes(conversion, slice, previous, first);
  for (IrcWalk w = irc_walk(conversion, with_size(ctx, type->shape, dim, last), NULL); irc_step(&w);) {
    IrcValue *total = irc_read_back(&w, previous);
    irc_write(&w, next,
              apply(&w.b, combiner(irc_vector_scan_kind(op), type->element), IRC_VALUES(total, irc_read(&w, source))));
  }
  IrcView end = irc_shifted_view(conversion, previous, dim, irc_const_index(b, last));
  irc_copy_lanes(conversion, slice, irc_mapped_view(conversion, irc_view(conversion, results[1]), kept, rank), end);
  return irc_converted_to_vectors(conversion, op, results);
}

static IrcStatus convert_outerproduct(IrcConversion *conversion, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IrcValue *acc = irc_vector_outerproduct_acc(op);
  size_t rank = irc_type_rank(type);
  Accumulation sum = {type->shape, .kind = acc ? irc_vector_outerproduct_kind(op) : IRC_COMBINING_MUL};
  sum.lhs = irc_mapped_view(conversion, view_of(conversion, op->operands[0]), IRC_LIST_OF(IrcInts, int64_t, 0), rank);
  IrcView rhs = irc_view_of_rank(conversion, view_of(conversion, op->operands[1]), rank);
  sum.total = irc_view(conversion, acc ? irc_editable_vector(conversion, acc) : irc_new_vector(conversion, type));
  sum.is_fused = sum.kind == IRC_COMBINING_ADD && irc_is_float(type->element);
  if (acc) sum.rhs = rhs;
  else irc_copy_lanes(conversion, type->shape, sum.total, rhs);
  accumulate(conversion, sum);
  return irc_converted_to_vector(conversion, op, sum.total.vector);
}

// For each dimension of an operand of a contraction, the iterator that it runs along.
static IrcInts iterators_of(IrcContext *ctx, const IrcOp *op, size_t operand) {
  IrcAffines exprs = irc_vector_contract_indexing_maps(op)->items.items[operand]->exprs;
  IrcInts iterators = {0};
  for (size_t dim = 0; dim < exprs.count; dim++) IRC_PUSH(&ctx->scratch, &iterators, exprs.items[dim]->value);
  return iterators;
}

// MLIR peels off the iterators that `lhs` has, and then the others. If that leads it to a matrix product, it adds
// `acc` to finished dot products. Otherwise it starts from `acc`.
static bool adds_acc_last(IrcContext *ctx, const IrcOp *op, IrcInts reductions) {
  if (reductions.count != 1 || irc_vector_contract_mask(op) || irc_vector_contract_kind(op) != IRC_COMBINING_ADD ||
      !irc_is_float(irc_scalar_of(irc_result(op)->type)))
    return false;
  size_t rank = irc_vector_contract_iterator_types(op)->items.count;
  IrcInts free = other_dims(ctx, rank, iterators_of(ctx, op, IRC_VECTOR_CONTRACT_LHS));
  if (!free.count) free = other_dims(ctx, rank, iterators_of(ctx, op, IRC_VECTOR_CONTRACT_RHS));
  return free.count && IRC_LAST(free) < reductions.items[0];
}

// MLIR starts each dot product from +0, which matters only if `acc` is -0. A loop that starts from +0, and whose
// sums are all this op's, never has that. There the start is -0, and C compilers drop its addition.
static IrcValue *start_of_dot_product(IrcConversion *conversion, const IrcOp *op) {
  IrcValue *acc = irc_vector_contract_acc(op), *first = acc;
  const IrcOp *loop = acc->is_argument ? acc->owner.block->region->op : NULL;
  if (loop && loop->id == IRC_OP_SCF_FOR && acc->owner.block->last->operands[acc->index - 1] == irc_result(op))
    first = loop->operands[IRC_SCF_FOR_STEP + acc->index];
  const IrcValue *splat = irc_vector_of(conversion, first)->splat;
  const IrcAttr *constant = splat ? irc_constant_of(splat) : NULL;
  bool is_positive_zero = constant && irc_int_is_zero(irc_attr_bits(constant));
  return irc_const_float(&conversion->builder, acc->type->element, is_positive_zero ? -0.0 : 0.0);
}

// `places` has the dimension of the walk for each iterator.
static IrcView contraction_view(IrcConversion *conversion, const IrcOp *op, size_t operand, IrcVector *vector,
                                IrcInts places) {
  IrcInts dims = iterators_of(conversion->ctx, op, operand);
  for (size_t i = 0; i < dims.count; i++) dims.items[i] = places.items[dims.items[i]];
  return irc_mapped_view(conversion, irc_view(conversion, vector), dims, places.count);
}

// The reduction iterators go outermost, and the others in the order of the result, so that its rows are innermost.
static IrcStatus convert_contract(IrcConversion *conversion, IrcOp *op) {
  IrcContext *ctx = conversion->ctx;
  IrcValue *acc = irc_vector_contract_acc(op), *mask = irc_vector_contract_mask(op);
  const IrcType *element = irc_scalar_of(acc->type), *factor = op->operands[0]->type->element;
  if (irc_is_float(element) != irc_is_float(factor))
    return irc_op_error(ctx, op, "cannot be compiled: it mixes integers and floats");

  IrcInts sizes = irc_contraction_space(ctx, op)->shape, parallel = iterators_of(ctx, op, IRC_VECTOR_CONTRACT_ACC);
  IrcInts order = other_dims(ctx, sizes.count, parallel), places = with_size(ctx, sizes, 0, 0);
  bool adds_last = adds_acc_last(ctx, op, order);
  Accumulation sum = {.kind = irc_vector_contract_kind(op)};
  IRC_PUSH_ALL(&ctx->scratch, &order, parallel);
  for (size_t i = 0; i < order.count; i++) {
    places.items[order.items[i]] = (int64_t)i;
    IRC_PUSH(&ctx->scratch, &sum.shape, sizes.items[order.items[i]]);
  }

  IrcVector *result = adds_last ? irc_splat_vector(conversion, acc->type, start_of_dot_product(conversion, op))
                                : irc_editable_vector(conversion, acc);
  sum.lhs =
      contraction_view(conversion, op, IRC_VECTOR_CONTRACT_LHS, irc_vector_of(conversion, op->operands[0]), places);
  sum.rhs =
      contraction_view(conversion, op, IRC_VECTOR_CONTRACT_RHS, irc_vector_of(conversion, op->operands[1]), places);
  sum.total = contraction_view(conversion, op, IRC_VECTOR_CONTRACT_ACC, result, places);
  if (mask) sum.mask = irc_mapped_view(conversion, view_of(conversion, mask), places, places.count);
  accumulate(conversion, sum);

  if (adds_last) {
    IrcView total = irc_view(conversion, result);
    accumulate(conversion,
               (Accumulation){acc->type->shape, total, view_of(conversion, acc), .kind = IRC_COMBINING_ADD});
  }
  return irc_converted_to_vector(conversion, op, result);
}

IrcConverter *const irc_vector_arithmetic_converters[IRC_OP_COUNT] = {
    [IRC_OP_VECTOR_REDUCTION] = convert_reduction, [IRC_OP_VECTOR_MULTI_REDUCTION] = convert_multi_reduction,
    [IRC_OP_VECTOR_SCAN] = convert_scan,           [IRC_OP_VECTOR_OUTERPRODUCT] = convert_outerproduct,
    [IRC_OP_VECTOR_CONTRACT] = convert_contract,
};

#include "compiler/transform/linalg/factors.h"

#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/linalg/weights.h"

// Fewer uses of an element do not pay for writing it out.
enum { LEAST_REUSE = 8, LONGEST_FACTOR = 8 };

IrcOp *irc_summed_product(const IrcOp *generic) {
  const IrcBlock *body = irc_generic_body(generic);
  if (body->last->operand_count != 1) return NULL;
  const IrcValue *sum = IRC_LAST(body->arguments);
  bool is_float = irc_is_float(sum->type);
  const IrcOp *add = irc_defined_by(body->last->operands[0], is_float ? IRC_OP_ARITH_ADDF : IRC_OP_ARITH_ADDI);
  bool has_kernel = is_float ? sum->type->width == 64 || sum->type->format == &irc_float_formats[IRC_F32]
                             : irc_is_signless(sum->type) && sum->type->width == 32;
  if (!has_kernel || !irc_has_one_use(sum)) return NULL;

  IrcOp *fma = irc_defined_by(body->last->operands[0], IRC_OP_MATH_FMA);
  if (fma && irc_math_fma_z(fma) == sum) return fma;
  if (!add || sum->first_use->user != add) return NULL;
  IrcOp *product =
      irc_defined_by(add->operands[add->operands[0] == sum], is_float ? IRC_OP_ARITH_MULF : IRC_OP_ARITH_MULI);
  return product && product->block == body ? product : NULL;
}

bool irc_find_factors(const IrcNest *nest, const IrcStream *factors[2]) {
  const IrcOp *product = irc_summed_product(nest->main.generic);
  for (size_t side = 0; product && side < 2; side++) {
    const IrcValue *factor = product->operands[side];
    if (!factor->is_argument || factor->owner.block != product->block || !nest->main.streams[factor->index].memref)
      return false;
    factors[side] = &nest->main.streams[factor->index];
  }
  return product;
}

bool irc_is_matrix_product(const IrcNest *nest) {
  const IrcStream *factors[2];
  bool has_own_loop[2] = {false, false};
  if (!nest->reductions.count || !irc_find_factors(nest, factors)) return false;

  for (size_t i = 0; i < nest->parallel.count; i++) {
    bool second_moves = irc_moves_in(factors[1], nest->parallel.items[i]);
    if (irc_moves_in(factors[0], nest->parallel.items[i]) != second_moves) has_own_loop[second_moves] = true;
  }
  return has_own_loop[0] && has_own_loop[1];
}

bool irc_may_fuse_product(const IrcOp *generic) {
  const IrcOp *product = irc_summed_product(generic);
  if (product->id != IRC_OP_ARITH_MULF) return false;

  const IrcOp *sum = irc_defining_op(irc_generic_body(generic)->last->operands[0]);
  return irc_arith_mulf_fastmath(product) & irc_arith_addf_fastmath(sum) & IRC_FASTMATH_CONTRACT;
}

// Finds the largest input that `value` depends on. Fails if it depends on anything that varies but constant inputs.
static bool find_constants(IrcContext *ctx, const IrcOp *generic, const IrcValue *value, size_t *largest,
                           size_t *budget) {
  if (irc_value_block(value) != irc_generic_body(generic)) return true;
  if (value->is_argument) {
    IrcValue *operand = generic->operands[value->index];
    if (!irc_is_memref(operand->type)) return true;
    if (*largest == SIZE_MAX || irc_element_count(operand->type) > irc_element_count(generic->operands[*largest]->type))
      *largest = value->index;
    return irc_constant_weights(ctx, &(IrcStream){.memref = operand});
  }

  const IrcOp *op = value->owner.op;
  if (op->id == IRC_OP_LINALG_INDEX || !irc_is_speculatable(op) || !(*budget)--) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!find_constants(ctx, generic, op->operands[i], largest, budget)) return false;
  return true;
}

size_t irc_source_of_weights(IrcContext *ctx, const IrcOp *generic, const IrcValue *factor) {
  size_t largest = SIZE_MAX, budget = LONGEST_FACTOR;
  bool is_found =
      !factor->is_argument && find_constants(ctx, generic, factor, &largest, &budget) && largest != SIZE_MAX;
  return is_found && irc_element_count(generic->operands[largest]->type) >= IRC_MANY_WEIGHTS ? largest : SIZE_MAX;
}

// Finds the one memref input that `value` depends on. Fails if it depends on anything else that varies.
static bool find_source(const IrcOp *generic, const IrcValue *value, size_t *input, size_t *budget) {
  if (irc_value_block(value) != irc_generic_body(generic)) return true;
  if (value->is_argument) {
    if (!irc_is_memref(generic->operands[value->index]->type)) return true;
    if (*input == SIZE_MAX) *input = value->index;
    return *input == value->index;
  }
  const IrcOp *op = value->owner.op;
  if (!irc_is_speculatable(op) || !(*budget)--) return false;
  for (size_t i = 0; i < op->operand_count; i++)
    if (!find_source(generic, op->operands[i], input, budget)) return false;
  return true;
}

static IrcValue *recompute(IrcBuilder *b, const IrcOp *generic, IrcValue *value) {
  if (irc_value_block(value) != irc_generic_body(generic)) return value;
  if (value->is_argument)
    return irc_is_memref(generic->operands[value->index]->type) ? b->block->arguments.items[0]
                                                                : generic->operands[value->index];
  const IrcOp *op = value->owner.op;
  IrcTable copies = {.arena = &b->ctx->scratch};
  for (size_t i = 0; i < op->operand_count; i++)
    irc_map_put(&copies, op->operands[i], recompute(b, generic, op->operands[i]));
  return irc_clone_op(b, op, &copies)->results[value->index];
}

static bool is_reused(const IrcOp *generic, size_t input) {
  int64_t points = irc_static_point_count(generic), elements = irc_element_count(generic->operands[input]->type);
  return points == IRC_DYNAMIC || elements == IRC_DYNAMIC ? !irc_visits_each_once(generic, input)
                                                          : points / LEAST_REUSE >= elements;
}

static void precompute(IrcContext *ctx, IrcOp *generic, size_t input, IrcOp *product, size_t side) {
  IrcBuilder b = irc_builder_before(ctx, generic), body;
  IrcValue *source = generic->operands[input], *factor = product->operands[side];
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < irc_type_rank(source->type); dim++)
    if (source->type->shape.items[dim] == IRC_DYNAMIC)
      IRC_PUSH(&ctx->scratch, &sizes, irc_size_of_dim(&b, source, dim));
  IrcValue *buffer =
      irc_memref_alloc(&b, sizes, IRC_NO_VALUES, irc_memref_type(ctx, source->type->shape, factor->type, NULL, NULL));
  irc_memref_alloc_set_alignment(ctx, buffer->owner.op, 64);
  const IrcAttr *identity = irc_identity_map(ctx, irc_type_rank(source->type));
  IrcOp *maker =
      irc_begin_generic(&b, IRC_VALUES(source), IRC_VALUES(buffer), IRC_ATTRS(identity, identity), NULL, &body);
  irc_linalg_yield(&body, IRC_VALUES(recompute(&body, generic, factor)));
  irc_mark_disjoint(ctx, maker);
  IrcValues arguments = irc_values_copy(ctx, irc_generic_body(generic)->arguments);
  arguments.items[input] = irc_value_new(ctx, factor->type);
  irc_set_operand(product, side, arguments.items[input]);
  irc_set_operand(generic, input, buffer);
  irc_set_arguments(ctx, irc_generic_body(generic), arguments);
  b = irc_builder_after(ctx, generic);
  irc_memref_dealloc(&b, buffer);
}

// Rewrites `sum - x * y` as `sum + -x * y`, which rounds alike. The factor with fewer elements takes the sign.
static void add_instead_of_subtracting(IrcContext *ctx, IrcOp *generic) {
  const IrcBlock *body = irc_generic_body(generic);
  IrcOp *difference =
      body->last->operand_count == 1 ? irc_defined_by(body->last->operands[0], IRC_OP_ARITH_SUBF) : NULL;
  IrcOp *product = difference ? irc_defined_by(difference->operands[1], IRC_OP_ARITH_MULF) : NULL;
  if (!product || difference->operands[0] != IRC_LAST(body->arguments) || product->block != body ||
      !irc_has_one_use(irc_result(product)))
    return;

  int64_t counts[2];
  for (size_t side = 0; side < 2; side++) {
    size_t input = SIZE_MAX, budget = LONGEST_FACTOR - 1;
    if (!find_source(generic, product->operands[side], &input, &budget) || input == SIZE_MAX ||
        !is_reused(generic, input))
      return;
    counts[side] = irc_element_count(generic->operands[input]->type);
  }

  size_t side = counts[1] < counts[0];
  IrcBuilder b = irc_builder_before(ctx, product);
  irc_set_operand(product, side, irc_arith_negf(&b, product->operands[side]));

  b = irc_builder_before(ctx, difference);
  IrcValue *sum = irc_arith_addf(&b, difference->operands[0], irc_result(product));
  irc_arith_addf_set_fastmath(ctx, sum->owner.op, irc_arith_subf_fastmath(difference));
  irc_replace_uses(irc_result(difference), sum);
  irc_op_erase(difference);
}

void irc_precompute_factors(IrcContext *ctx, IrcOp *generic) {
  if (!irc_is_marked_disjoint(generic)) return;
  add_instead_of_subtracting(ctx, generic);

  IrcOp *product = irc_summed_product(generic);
  size_t inputs[2] = {SIZE_MAX, SIZE_MAX};
  for (size_t side = 0; side < 2; side++) {
    if (product && irc_source_of_weights(ctx, generic, product->operands[side]) != SIZE_MAX) continue;
    size_t budget = LONGEST_FACTOR;
    if (!product || !find_source(generic, product->operands[side], &inputs[side], &budget) ||
        inputs[side] == SIZE_MAX || inputs[0] == inputs[1] || !is_reused(generic, inputs[side]))
      return;

    // A workspace has no room for a buffer of any size.
    bool needs_buffer = !product->operands[side]->is_argument;
    if (needs_buffer && ctx->uses_arena && !irc_has_static_shape(generic->operands[inputs[side]]->type)) return;
  }

  // The buffer takes the input's place, so nothing else may read that.
  for (size_t side = 0; side < 2; side++)
    if (inputs[side] != SIZE_MAX && inputs[!side] == SIZE_MAX &&
        irc_constant_weights(ctx, &(IrcStream){.memref = generic->operands[inputs[side]]}))
      return;
  IRC_WALK(op, generic) {
    if (irc_own_effects(op)) return;
  }

  for (size_t side = 0; side < 2; side++)
    if (inputs[side] != SIZE_MAX && !product->operands[side]->is_argument)
      precompute(ctx, generic, inputs[side], product, side);
  for (IrcOp *op = irc_generic_body(generic)->last->previous, *previous; op; op = previous) {
    previous = op->previous;
    if (irc_results_are_unused(op)) irc_op_erase(op);
  }
}

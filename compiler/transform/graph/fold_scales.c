// Under --fp=fast, folds batch norm into the weights before it. Whatever scales and shifts a product's sums by
// constants, one for each channel, becomes scaled weights and a single addition.
#include <math.h>

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/weights.h"
#include "compiler/transform/passes.h"

// A sum `s` of channel `c` has become `s * scales[c] + shifts[c]`.
typedef struct {
  const IrcAffine *channel;  // The loop of the generic that reads the sums, once some constant has moved in it.
  int64_t count;
  double *scales, *shifts;
  size_t length;  // In ops.
  IrcValue *end;
} Chain;

static const IrcAttr *dense_floats(IrcContext *ctx, const IrcValue *tensor) {
  const IrcAttr *constant = irc_constant_of(tensor);
  return irc_attr_is(constant, IRC_ATTR_DENSE) && tensor->type->element == irc_f32_type(ctx) ? constant : NULL;
}

static double element_of(const IrcAttr *dense, int64_t at) {
  return irc_read_f32(dense->bytes.data, irc_attr_is_splat(dense) ? 0 : at);
}

// The one subscript that moves, if it is a loop.
static const IrcAffine *only_loop(const IrcOp *generic, size_t operand) {
  const IrcAttr *map = irc_linalg_maps(generic).items[operand];
  const IrcAffine *found = NULL;
  for (size_t dim = 0; dim < map->exprs.count; dim++) {
    const IrcAffine *expr = map->exprs.items[dim];
    if (generic->operands[operand]->type->shape.items[dim] == 1) continue;
    if (found || expr->kind != IRC_AFFINE_DIM) return NULL;
    found = expr;
  }
  return found;
}

// The constants that `value` stands for, if there is one for each channel.
static const IrcAttr *channel_constants(IrcContext *ctx, const IrcOp *generic, const IrcValue *value, Chain *chain) {
  if (!value->is_argument || value->owner.block != irc_generic_body(generic)) return NULL;
  const IrcAttr *constants = dense_floats(ctx, generic->operands[value->index]);
  const IrcAffine *loop = constants ? only_loop(generic, value->index) : NULL;
  if (!loop || (chain->channel && loop != chain->channel)) return NULL;

  int64_t count = irc_static_loop_size(generic, (size_t)loop->value);
  if (count != irc_element_count(constants->type)) return NULL;
  if (chain->channel) return constants;

  chain->channel = loop;
  chain->count = count;
  chain->scales = IRC_NEW_ARRAY(&ctx->scratch, double, (size_t)count);
  chain->shifts = IRC_NEW_ARRAY(&ctx->scratch, double, (size_t)count);
  for (int64_t c = 0; c < count; c++) chain->scales[c] = 1;
  return constants;
}

static bool extend_chain(IrcContext *ctx, const IrcOp *generic, Chain *chain) {
  if (!irc_has_one_use(chain->end)) return false;
  IrcOp *op = chain->end->first_use->user;
  bool is_first = op->operands[0] == chain->end;
  bool commutes = op->id == IRC_OP_ARITH_ADDF || op->id == IRC_OP_ARITH_MULF;
  if (op->block != irc_generic_body(generic) ||
      !(commutes || (is_first && (op->id == IRC_OP_ARITH_SUBF || op->id == IRC_OP_ARITH_DIVF))))
    return false;

  const IrcAttr *constants = channel_constants(ctx, generic, op->operands[is_first], chain);
  for (int64_t c = 0; constants && c < chain->count; c++) {
    double x = element_of(constants, c), factor = op->id == IRC_OP_ARITH_MULF   ? x
                                                  : op->id == IRC_OP_ARITH_DIVF ? 1 / x
                                                                                : 1;
    chain->scales[c] *= factor;
    chain->shifts[c] = chain->shifts[c] * factor + (op->id == IRC_OP_ARITH_ADDF   ? x
                                                    : op->id == IRC_OP_ARITH_SUBF ? -x
                                                                                  : 0);
  }
  if (!constants) return false;

  chain->length++;
  chain->end = irc_result(op);
  return true;
}

// A scale that is zero, huge or not a number would not act on the weights as it does on their sum.
static bool is_worth_folding(const Chain *chain) {
  static const double LARGEST_SCALE = 1e12;
  bool has_scale = false;
  for (int64_t c = 0; c < chain->count; c++) {
    double size = fabs(chain->scales[c]);
    if (!(size < LARGEST_SCALE && size > 1 / LARGEST_SCALE && fabs(chain->shifts[c]) < LARGEST_SCALE)) return false;
    has_scale = has_scale || size != 1;
  }
  return has_scale && chain->length > 1;
}

static bool starts_from_zero(IrcContext *ctx, const IrcOp *product) {
  const IrcValue *start = IRC_LAST(irc_operands(product));
  const IrcValue *filler = start->is_argument ? NULL : irc_filled_value(start->owner.op);
  const IrcAttr *constant = filler ? irc_constant_of(filler) : dense_floats(ctx, start);
  if (!constant) return false;
  return filler ? constant == irc_float_attr(ctx, filler->type, 0)
                : irc_attr_is_splat(constant) && element_of(constant, 0) == 0;
}

// The operand that is constant weights which nothing else uses, with the dimension that `loop` alone indexes.
static bool find_weights(IrcContext *ctx, const IrcOp *product, const IrcAffine *loop, size_t *operand, size_t *dim) {
  const IrcOp *multiplication = irc_summed_product(product);
  for (size_t side = 0; side < 2; side++) {
    const IrcValue *factor = multiplication->operands[side];
    if (!factor->is_argument || factor->owner.block != multiplication->block || !irc_has_one_use(factor)) continue;

    *operand = factor->index;
    const IrcAttr *weights = dense_floats(ctx, product->operands[*operand]);
    IrcAffines subscripts = irc_linalg_maps(product).items[*operand]->exprs;
    for (*dim = 0; weights && !irc_attr_is_splat(weights) && *dim < subscripts.count; ++*dim)
      if (subscripts.items[*dim] == loop && irc_has_one_use(product->operands[*operand])) return true;
  }
  return false;
}

static IrcValue *floats_constant(IrcBuilder *b, const IrcType *type, const char *bytes) {
  IrcStr all = irc_str_n(bytes, (size_t)irc_element_count(type) * sizeof(float));
  return irc_constant(b, irc_dense_attr(b->ctx, type, all), type);
}

static void scale_weights(IrcContext *ctx, IrcOp *product, size_t operand, size_t dim, const Chain *chain) {
  const IrcType *type = product->operands[operand]->type;
  const char *weights = irc_constant_of(product->operands[operand])->bytes.data;
  int64_t count = irc_element_count(type), run = 1;
  for (size_t inner = dim + 1; inner < irc_type_rank(type); inner++) run *= type->shape.items[inner];

  char *scaled = IRC_NEW_ARRAY(&ctx->arena, char, (size_t)count * sizeof(float));
  for (int64_t at = 0, c = 0; at < count; c = c + 1 < chain->count ? c + 1 : 0)
    for (int64_t end = at + run; at < end; at++)
      irc_write_f32(scaled, at, (float)(irc_read_f32(weights, at) * chain->scales[c]));

  IrcBuilder b = irc_builder_before(ctx, product);
  irc_set_operand(product, operand, floats_constant(&b, type, scaled));
}

// The chain's ops are left for the canonicaliser to remove.
static void add_shifts(IrcContext *ctx, IrcOp *generic, IrcValue *sum, const Chain *chain) {
  char *shifts = IRC_NEW_ARRAY(&ctx->arena, char, (size_t)chain->count * sizeof(float));
  for (int64_t c = 0; c < chain->count; c++) irc_write_f32(shifts, c, (float)chain->shifts[c]);

  IrcBuilder b = irc_builder_before(ctx, generic);
  IrcValue *tensor = floats_constant(&b, irc_tensor_type(ctx, IRC_INTS(chain->count), sum->type), shifts);
  IrcAffines subscript = IRC_LIST_OF(IrcAffines, const IrcAffine *, chain->channel);
  IrcValue *shift =
      irc_add_input(ctx, generic, tensor, irc_map_attr(ctx, irc_linalg_loop_count(generic), 0, subscript));

  b = irc_builder_after(ctx, chain->end->owner.op);
  irc_replace_uses(chain->end, irc_arith_addf(&b, sum, shift));
}

static void fold_into_producer(IrcContext *ctx, IrcOp *generic, size_t input) {
  IrcValue *sums = generic->operands[input];
  IrcOp *product = irc_defined_by(sums, IRC_OP_LINALG_GENERIC);
  if (!product || sums->type->element != irc_f32_type(ctx) || !irc_summed_product(product) ||
      !starts_from_zero(ctx, product))
    return;
  IRC_FOR_USES(use, sums) {
    if (use->user != generic || (irc_use_index(use) != input && !irc_overwrites(generic, irc_use_index(use)))) return;
  }

  IrcValue *sum = irc_generic_body(generic)->arguments.items[input];
  Chain chain = {.end = sum};
  while (extend_chain(ctx, generic, &chain)) continue;
  if (!is_worth_folding(&chain)) return;

  IrcAffines read = irc_linalg_maps(generic).items[input]->exprs, written = IRC_LAST(irc_linalg_maps(product))->exprs;
  for (size_t dim = 0, operand, weights_dim; dim < read.count; dim++) {
    if (read.items[dim] != chain.channel || written.items[dim]->kind != IRC_AFFINE_DIM ||
        !find_weights(ctx, product, written.items[dim], &operand, &weights_dim))
      continue;
    scale_weights(ctx, product, operand, weights_dim, &chain);
    add_shifts(ctx, generic, sum, &chain);
    return;
  }
}

static void fold_in_generic(IrcContext *ctx, IrcOp *generic) {
  if (generic->id != IRC_OP_LINALG_GENERIC || !generic->result_count) return;
  for (size_t input = 0; input < irc_linalg_generic_inputs(generic).count; input++)
    fold_into_producer(ctx, generic, input);
}

static void fold_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  (void)arena;
  irc_visit_inside_out(ctx, function, fold_in_generic);
}

IrcStatus irc_fold_scales(IrcContext *ctx, IrcOp *module) {
  return ctx->has_fast_floats ? irc_run_on_functions(ctx, module, fold_in_function) : IRC_OK;
}

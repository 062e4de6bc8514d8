// Moves a computation that does not change in some of a generic's loops to a generic of its own, over the other loops.
// Batch norm's square root is then taken once for each channel, or, if it is of constants, at translation time.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loop_building.h"
#include "compiler/transform/passes.h"

enum {
  LEAST_REUSE = 4,  // Fewer uses of each element do not pay for writing it out.
  MOST_LOOPS = 32,  // The bits of a mask.
  MOST_OPS = 256,   // Each hoisted value looks at the whole body.
};

// The `note` of each value of the body.
typedef struct {
  uint32_t loops;    // Those that it changes in.
  bool can_move;     // It depends on inputs alone, and not on an output or on the position.
  bool is_constant;  // They are all constants.
  bool is_costly;
} Dependence;

static const Dependence *dependence_of(const IrcOp *generic, const IrcValue *value) {
  static const Dependence constant = {.can_move = true, .is_constant = true}, invariant = {.can_move = true};
  if (irc_value_block(value) == irc_generic_body(generic)) return value->note;
  return irc_constant_of(value) ? &constant : &invariant;
}

static uint32_t loops_in(const IrcAffine *expr) {
  if (expr->lhs) return loops_in(expr->lhs) | loops_in(expr->rhs);
  return expr->kind == IRC_AFFINE_DIM ? UINT32_C(1) << expr->value : 0;
}

static Dependence of_operand(const IrcOp *generic, size_t operand) {
  Dependence dependence = {.can_move = !irc_is_destination(generic, operand)};
  IrcAffines subscripts = irc_linalg_maps(generic).items[operand]->exprs;
  for (size_t dim = 0; dim < subscripts.count; dim++) dependence.loops |= loops_in(subscripts.items[dim]);
  dependence.is_constant = irc_constant_of(generic->operands[operand]);
  return dependence;
}

static bool is_costly(const IrcOp *op) {
  return irc_is_slow_call(op) || op->id == IRC_OP_ARITH_DIVF || op->id == IRC_OP_ARITH_REMF ||
         op->id == IRC_OP_MATH_SQRT;
}

// Every loop runs, so even an op that may trap was going to.
static Dependence of_op(const IrcOp *generic, const IrcOp *op) {
  Dependence all = {0, irc_has_trait(op, IRC_TRAIT_PURE) && !op->region_count, true, is_costly(op)};
  for (size_t i = 0; i < op->operand_count; i++) {
    const Dependence *operand = dependence_of(generic, op->operands[i]);
    all.loops |= operand->loops;
    all.can_move &= operand->can_move;
    all.is_constant &= operand->is_constant;
    all.is_costly |= operand->is_costly;
  }
  return all;
}

static void find_dependences(IrcArena *arena, const IrcOp *generic) {
  const IrcBlock *body = irc_generic_body(generic);
  for (size_t i = 0; i < body->arguments.count; i++) {
    Dependence dependence = of_operand(generic, i);
    body->arguments.items[i]->note = irc_arena_copy(arena, &dependence, 1, sizeof dependence);
  }

  IRC_FOR_OPS(op, body) {
    Dependence dependence = of_op(generic, op);
    for (size_t i = 0; i < op->result_count; i++)
      op->results[i]->note = irc_arena_copy(arena, &dependence, 1, sizeof dependence);
  }
}

static int64_t points_in(const IrcOp *generic, uint32_t loops) {
  int64_t points = 1;
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++)
    if (loops >> loop & 1) points *= irc_static_loop_size(generic, loop);
  return points;
}

// What changes in no loop is left to licm. The cheap factors of a sum are left to its kernel, which can then read
// narrow weights as they are.
static bool is_worth_hoisting(const IrcOp *generic, const IrcValue *value, bool is_reduction) {
  const Dependence *dependence = value->note;
  int64_t points = points_in(generic, dependence->loops);
  return dependence->can_move && (dependence->is_costly || (dependence->is_constant && !is_reduction)) &&
         irc_is_number(value->type) && points > 1 && points <= irc_static_point_count(generic) / LEAST_REUSE;
}

static bool is_hoisted_with_users(const IrcOp *generic, const IrcValue *value, bool is_reduction) {
  IRC_FOR_USES(use, value) {
    const IrcOp *user = use->user;
    if (user->block != irc_generic_body(generic) || user->result_count != 1 ||
        !is_worth_hoisting(generic, irc_result(user), is_reduction))
      return false;
  }
  return true;
}

// The ops that `value` is computed by, and the arguments of the body that they read.
static IrcTable slice_of(IrcContext *ctx, const IrcOp *generic, const IrcValue *value) {
  IrcTable is_needed = {.arena = &ctx->scratch};
  irc_map_put(&is_needed, value->owner.op, value);
  for (const IrcOp *op = value->owner.op; op; op = op->previous) {
    for (size_t i = 0; irc_map_get(&is_needed, op) && i < op->operand_count; i++) {
      const IrcValue *operand = op->operands[i];
      if (irc_value_block(operand) != irc_generic_body(generic)) continue;
      irc_map_put(&is_needed, operand->is_argument ? (const void *)operand : operand->owner.op, operand);
    }
  }
  return is_needed;
}

// The loops that a hoisted value changes in, which become the dimensions of its tensor.
typedef struct {
  IrcInts shape;
  IrcAffines outer;  // By dimension: the loop of the original.
  IrcAffines inner;  // By loop of the original: the dimension, or 0 for a loop that is left out.
} Subspace;

static Subspace subspace_of(IrcContext *ctx, const IrcOp *generic, uint32_t loops) {
  Subspace subspace = {0};
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++) {
    bool is_kept = loops >> loop & 1;
    IRC_PUSH(&ctx->scratch, &subspace.inner,
             is_kept ? irc_affine_dim(ctx, subspace.shape.count) : irc_affine_constant(ctx, 0));
    if (!is_kept) continue;
    IRC_PUSH(&ctx->scratch, &subspace.shape, irc_static_loop_size(generic, loop));
    IRC_PUSH(&ctx->scratch, &subspace.outer, irc_affine_dim(ctx, loop));
  }
  return subspace;
}

static const IrcAttr *map_in(IrcContext *ctx, const Subspace *subspace, const IrcAttr *map) {
  IrcAffines subscripts = {0};
  for (size_t dim = 0; dim < map->exprs.count; dim++)
    IRC_PUSH(&ctx->scratch, &subscripts,
             irc_affine_substitute(ctx, map->exprs.items[dim], subspace->inner, (IrcAffines){0}));
  return irc_map_attr(ctx, subspace->shape.count, 0, subscripts);
}

static IrcValue *compute_ahead(IrcContext *ctx, IrcOp *generic, const IrcValue *value, const Subspace *subspace) {
  const IrcBlock *original = irc_generic_body(generic);
  IrcTable slice = slice_of(ctx, generic, value), copies = {.arena = &ctx->scratch};
  IrcValues inputs = {0}, elements = {0};
  IrcAttrs maps = {0};
  for (size_t i = 0; i < generic->operand_count; i++) {
    if (!irc_map_get(&slice, original->arguments.items[i])) continue;
    IRC_PUSH(&ctx->scratch, &inputs, generic->operands[i]);
    IRC_PUSH(&ctx->scratch, &elements, original->arguments.items[i]);
    IRC_PUSH(&ctx->scratch, &maps, map_in(ctx, subspace, irc_linalg_maps(generic).items[i]));
  }
  IRC_PUSH(&ctx->scratch, &maps, irc_identity_map(ctx, subspace->shape.count));

  IrcBuilder b = irc_builder_before(ctx, generic), body;
  IrcValue *empty = irc_tensor_empty(&b, IRC_NO_VALUES, irc_tensor_type(ctx, subspace->shape, value->type));
  IrcOp *hoisted = irc_begin_generic(&b, inputs, IRC_VALUES(empty), maps, NULL, &body);
  for (size_t i = 0; i < elements.count; i++) irc_map_put(&copies, elements.items[i], body.block->arguments.items[i]);
  IRC_FOR_OPS(op, original) {
    if (irc_map_get(&slice, op)) irc_clone_op(&body, op, &copies);
  }
  irc_linalg_yield(&body, IRC_VALUES(irc_map_get(&copies, value)));
  return irc_result(hoisted);
}

// What computed it is left for the canonicaliser to remove.
static void hoist(IrcContext *ctx, IrcOp *generic, IrcValue *value) {
  Subspace subspace = subspace_of(ctx, generic, ((const Dependence *)value->note)->loops);
  IrcValue *tensor = compute_ahead(ctx, generic, value, &subspace);
  IrcValue *element =
      irc_add_input(ctx, generic, tensor, irc_map_attr(ctx, irc_linalg_loop_count(generic), 0, subspace.outer));
  element->note = value->note;
  irc_replace_uses(value, element);
}

static bool is_small(const IrcOp *generic) {
  size_t count = 0;
  for (const IrcOp *op = irc_generic_body(generic)->first; op && count <= MOST_OPS; op = op->next) count++;
  return count <= MOST_OPS && generic->operand_count <= MOST_OPS && irc_linalg_loop_count(generic) <= MOST_LOOPS;
}

static void hoist_from(IrcContext *ctx, IrcOp *generic) {
  if (generic->id != IRC_OP_LINALG_GENERIC || !generic->result_count || irc_static_point_count(generic) <= 0 ||
      !is_small(generic))
    return;

  bool is_reduction = !irc_visits_each_once(generic, generic->operand_count - 1);
  find_dependences(&ctx->scratch, generic);
  IRC_FOR_OPS(op, irc_generic_body(generic)) {
    if (op->result_count == 1 && is_worth_hoisting(generic, irc_result(op), is_reduction) &&
        !is_hoisted_with_users(generic, irc_result(op), is_reduction))
      hoist(ctx, generic, irc_result(op));
  }
}

static void hoist_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  (void)arena;
  irc_visit_inside_out(ctx, function, hoist_from);
}

IrcStatus irc_hoist_invariants(IrcContext *ctx, IrcOp *module) {
  return irc_run_on_functions(ctx, module, hoist_in_function);
}

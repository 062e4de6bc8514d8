// The loops of a sparse kernel, and their order.
#include "compiler/dialect/linalg/linalg.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/sparse/kernel.h"
#include "compiler/lower/sparse/sink.h"

typedef uint64_t Loops;

static Loops only(size_t loop) { return UINT64_C(1) << loop; }

Loops irc_loops_in(const IrcAffine *expr) {
  if (expr->kind == IRC_AFFINE_DIM) return only((size_t)expr->value);
  return expr->lhs ? irc_loops_in(expr->lhs) | irc_loops_in(expr->rhs) : 0;
}

static Loops loops_in_all(IrcAffines exprs) {
  Loops loops = 0;
  for (size_t i = 0; i < exprs.count; i++) loops |= irc_loops_in(exprs.items[i]);
  return loops;
}

// For each loop, those that must be outside it. It is transitive.
typedef struct {
  Loops outside[2 * IRC_MAX_SPARSE_LOOPS];
} Precedence;

typedef struct {
  IrcKernel *k;
  IrcContext *ctx;
  IrcAttrs maps;
  int64_t blocks[IRC_MAX_SPARSE_LOOPS];       // How long the inner half of each of the op's loops is, or 0.
  size_t inner_halves[IRC_MAX_SPARSE_LOOPS];  // Which loop that is.
  Precedence precedence;
} Scheduler;

static const IrcSparseFormat *format_of(const IrcKernelOperand *operand) {
  return operand->storage ? operand->storage->format : NULL;
}

// Blocks.

// Cuts the loops that index the format's blocks, unless they are cut already or are among `whole`.
static void cut_loops(Scheduler *s, const IrcSparseFormat *format, const IrcAttr *map, Loops whole) {
  IrcKernel *k = s->k;
  for (size_t l = 0; format && l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    const IrcAffine *subscript = map->exprs.items[level->dim];
    if (!level->block || subscript->kind != IRC_AFFINE_DIM) continue;
    size_t loop = (size_t)subscript->value;
    if (s->blocks[loop] || whole & only(loop)) continue;

    s->blocks[loop] = level->block;
    s->inner_halves[loop] = k->loops.count;
    IrcKernelLoop inner = k->loops.items[loop];
    k->loops.items[loop].size = irc_quotient(k->c, inner.size, level->block);
    inner.size = irc_const_index(&k->c->b, level->block);
    k->indices.items[loop] =
        irc_affine_add_multiple(s->ctx, irc_affine_dim(s->ctx, k->loops.count), subscript, level->block);
    IRC_PUSH(&s->ctx->scratch, &k->loops, inner);
  }
}

static const IrcAffine *level_subscript(const Scheduler *s, const IrcSparseLevel *level, const IrcAffine *subscript) {
  if (level->block && subscript->kind == IRC_AFFINE_DIM && s->blocks[subscript->value] == level->block)
    return level->is_within_block ? irc_affine_dim(s->ctx, s->inner_halves[subscript->value]) : subscript;

  subscript = irc_affine_substitute(s->ctx, subscript, s->k->indices, (IrcAffines){0});
  if (!level->block) return subscript;
  return irc_affine_binary(s->ctx, level->is_within_block ? IRC_AFFINE_MOD : IRC_AFFINE_FLOORDIV, subscript,
                           irc_affine_constant(s->ctx, level->block));
}

static IrcAffines subscripts_of(const Scheduler *s, const IrcSparseFormat *format, const IrcAttr *map) {
  if (!format) format = irc_compressed_format(s->ctx, map->exprs.count, NULL);
  IrcAffines subscripts = {0};
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    IRC_PUSH(&s->ctx->scratch, &subscripts, level_subscript(s, level, map->exprs.items[level->dim]));
  }
  return subscripts;
}

// Precedence.

// Puts `outer` outside each of `inner`. Fails if some are already the other way round.
static bool add_precedence(Precedence *p, size_t count, Loops outer, Loops inner) {
  for (size_t loop = 0; loop < count; loop++)
    if (outer & only(loop)) outer |= p->outside[loop];
  if (outer & inner) return false;

  for (size_t loop = 0; loop < count; loop++)
    if (inner & (only(loop) | p->outside[loop])) p->outside[loop] |= outer;
  return true;
}

static void prefer(Scheduler *s, Loops outer, Loops inner) {
  for (size_t loop = 0; loop < s->k->loops.count; loop++)
    if (inner & ~outer & only(loop)) add_precedence(&s->precedence, s->k->loops.count, outer, only(loop));
}

static void prefer_order_of(Scheduler *s, IrcAffines subscripts) {
  for (size_t l = 1; l < subscripts.count; l++)
    prefer(s, irc_loops_in(subscripts.items[l - 1]), irc_loops_in(subscripts.items[l]));
}

// A sparse level can drive a loop only inside the loops of the levels above it. Changes nothing if that cannot be.
static bool require_levels(Scheduler *s, const IrcKernelOperand *operand) {
  Precedence tried = s->precedence;
  Loops above = 0;
  for (size_t l = 0; l < operand->subscripts.count; l++) {
    const IrcAffine *subscript = operand->subscripts.items[l];
    bool is_dense = irc_level_is_dense(&format_of(operand)->levels.items[l]);
    if (!is_dense && subscript->kind != IRC_AFFINE_DIM) return false;
    if (!is_dense && !add_precedence(&tried, s->k->loops.count, above, irc_loops_in(subscript))) return false;
    above |= irc_loops_in(subscript);
  }
  s->precedence = tried;
  return true;
}

// Entries are inserted in order, so the output's levels are the outermost loops. A workspace frees the last of them.
static void require_insertion_order(Scheduler *s) {
  IrcAffines subscripts = s->k->output.subscripts;
  Loops above = 0;
  for (size_t l = 0; l + 1 < subscripts.count; l++) {
    above |= irc_loops_in(subscripts.items[l]);
    prefer(s, above, ~above);
  }
}

// What drives a loop with few trips goes outside, and then every tensor is walked as it is stored, where it can be.
static void add_preferences(Scheduler *s) {
  const IrcKernel *k = s->k;
  Loops sparse = 0;
  for (size_t i = 0; i < k->operands.count; i++) {
    const IrcKernelOperand *operand = &k->operands.items[i];
    if (!format_of(operand) || irc_is_all_dense(format_of(operand))) continue;
    prefer_order_of(s, operand->subscripts);
    sparse |= loops_in_all(operand->subscripts);
  }

  prefer(s, sparse, ~sparse);
  for (size_t i = 0; i < k->operands.count; i++) prefer_order_of(s, k->operands.items[i].subscripts);
}

// Reductions go inside where they can, so that the sum stays in a variable.
static void sort_loops(Scheduler *s) {
  IrcKernel *k = s->k;
  for (Loops placed = 0; k->order.count < k->loops.count;) {
    size_t best = SIZE_MAX;
    for (size_t loop = 0; loop < k->loops.count; loop++) {
      if (placed & only(loop) || s->precedence.outside[loop] & ~placed) continue;
      if (best == SIZE_MAX || (k->loops.items[best].is_reduction && !k->loops.items[loop].is_reduction)) best = loop;
    }
    placed |= only(best);
    IRC_PUSH(&s->ctx->scratch, &k->order, (int64_t)best);
  }
}

// Conversions.

// A compressed level for each loop that the map names, in the order of the loops.
static const IrcSparseFormat *format_in_loop_order(const Scheduler *s, const IrcAttr *map) {
  IrcSparseFormat *format = irc_new_format(s->ctx, map->exprs.count);
  for (size_t depth = 0; depth < s->k->order.count; depth++) {
    for (size_t dim = 0; dim < map->exprs.count; dim++) {
      size_t loop = (size_t)s->k->order.items[depth], named = (size_t)map->exprs.items[dim]->value;
      bool is_inner_half = s->blocks[named] && s->inner_halves[named] == loop;
      IrcSparseLevel level = {IRC_COMPRESSED_LEVEL, .dim = dim, .block = s->blocks[named], is_inner_half};
      if (named == loop || is_inner_half) IRC_PUSH(&s->ctx->scratch, &format->levels, level);
    }
  }
  return format;
}

static void convert_operand(Scheduler *s, size_t i) {
  IrcKernelOperand *operand = &s->k->operands.items[i];
  const IrcAttr *map = s->maps.items[i];
  const IrcSparseFormat *format = irc_map_is_projected_permutation(map)
                                      ? format_in_loop_order(s, map)
                                      : irc_compressed_format(s->ctx, map->exprs.count, NULL);
  operand->storage = irc_convert_storage(s->k->c, operand->storage, format);
  operand->subscripts = subscripts_of(s, format, map);
}

// Gives whether the operand must be converted. One with compound subscripts can do without, by searching its levels.
static bool constrain_by_operand(Scheduler *s, size_t i) {
  const IrcKernelOperand *operand = &s->k->operands.items[i];
  if (!format_of(operand)) return false;
  if (!irc_is_searchable(format_of(operand))) return true;
  return !require_levels(s, operand) && irc_map_is_projected_permutation(s->maps.items[i]);
}

void irc_schedule_kernel(IrcKernel *k) {
  IrcContext *ctx = k->c->ctx;
  Scheduler s = {k, ctx, .maps = irc_linalg_maps(k->op)};
  size_t count = k->operands.count;
  bool inserts = k->output.kind == IRC_INSERTS_ENTRIES;
  for (size_t loop = 0; loop < k->loops.count; loop++) IRC_PUSH(&ctx->scratch, &k->indices, irc_affine_dim(ctx, loop));

  const IrcAttr *output_map = IRC_LAST(s.maps);
  cut_loops(&s, k->output.storage->format, output_map, 0);
  for (size_t i = 0; i < count; i++)
    cut_loops(&s, format_of(&k->operands.items[i]), s.maps.items[i], inserts ? loops_in_all(output_map->exprs) : 0);

  k->output.subscripts = subscripts_of(&s, k->output.storage->format, output_map);
  for (size_t i = 0; i < count; i++)
    if (k->operands.items[i].storage)
      k->operands.items[i].subscripts = subscripts_of(&s, format_of(&k->operands.items[i]), s.maps.items[i]);

  // The output comes first, since it alone cannot be converted.
  if (inserts) require_insertion_order(&s);
  bool *converts = IRC_NEW_ARRAY(&ctx->scratch, bool, count);
  converts[count - 1] = constrain_by_operand(&s, count - 1);
  for (size_t i = 0; i + 1 < count; i++) converts[i] = constrain_by_operand(&s, i);

  add_preferences(&s);
  sort_loops(&s);
  for (size_t i = 0; i < count; i++)
    if (converts[i]) convert_operand(&s, i);

  Loops written = loops_in_all(k->output.subscripts);
  for (size_t depth = 0; depth < k->order.count; depth++)
    if (written & only((size_t)k->order.items[depth])) k->output.element_depth = depth + 1;
}

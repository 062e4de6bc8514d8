// omp.canonical_loop, and the ops that transform it. Those are applied in program order, before any loop is lowered.
#include "compiler/lower/omp/lowering.h"

// The loop that has that name, or null.
static IrcOp *loop_named(const IrcValue *name) {
  IRC_FOR_USES(use, name) {
    if (use->user->id == IRC_OP_OMP_CANONICAL_LOOP) return use->user;
  }
  return NULL;
}

static bool is_all_that_runs_in(const IrcOp *inner, const IrcOp *outer) {
  const IrcRegion *region = irc_omp_canonical_loop_region(outer);
  if (!irc_has_one_block(region) || inner->block != region->first) return false;
  IRC_FOR_OPS(op, region->first) {
    if (op != inner && (!irc_has_trait(op, IRC_TRAIT_PURE) || op->region_count)) return false;
  }
  return true;
}

// Moves `b` inside a new loop, and gives its variable.
static IrcValue *enter_loop(IrcBuilder *b, IrcValue *trips, IrcValues names, size_t position) {
  IrcOp *loop = irc_omp_canonical_loop(b, trips, names.count ? names.items[position] : NULL);
  *b = irc_begin_block(b, irc_omp_canonical_loop_region(loop), IRC_TYPES(trips->type));
  b->before = irc_omp_terminator(b);
  return b->block->arguments.items[0];
}

// The value where `b` stands, before `outermost`; or null if it has none there.
static IrcValue *available_before(IrcBuilder *b, IrcValue *value, const IrcOp *outermost) {
  const IrcOp *op = irc_defining_op(value);
  if (op && irc_has_trait(op, IRC_TRAIT_PURE) && !op->operand_count && !op->region_count)
    return irc_result(irc_clone_op(b, op, &(IrcTable){.arena = &b->ctx->scratch}));

  for (const IrcOp *later = outermost; op && later; later = later->next)
    if (later == op) return NULL;
  return irc_is_defined_inside(value, outermost) ? NULL : value;
}

IrcStatus irc_omp_lower_tile(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValues names = irc_omp_tile_generatees(op), trips = {0}, sizes = {0}, starts = {0}, variables = {0};
  IrcOps loops = {0};
  for (size_t i = 0; i < irc_omp_tile_applyees(op).count; i++) {
    IrcOp *loop = loop_named(irc_omp_tile_applyees(op).items[i]);
    if (!loop || (i && !is_all_that_runs_in(loop, IRC_LAST(loops))))
      return irc_op_error(ctx, op, "needs loops that are perfectly nested");
    IRC_PUSH(&ctx->scratch, &loops, loop);
  }

  IrcBuilder inside = irc_builder_before(ctx, loops.items[0]);
  for (size_t i = 0; i < loops.count; i++) {
    IrcValue *count = available_before(&inside, irc_omp_canonical_loop_trip_count(loops.items[i]), loops.items[0]);
    IrcValue *size = available_before(&inside, irc_omp_tile_sizes(op).items[i], loops.items[0]);
    if (!count || !size) return irc_op_error(ctx, op, "needs its sizes and trip counts to be known before the loops");
    IRC_PUSH(&ctx->scratch, &trips, count);
    IRC_PUSH(&ctx->scratch, &sizes, irc_convert_int(&inside, size, count->type, false));
  }

  // The names may be declared after the loops.
  for (size_t i = 0; i < names.count; i++) {
    IrcOp *declaration = irc_defined_by(names.items[i], IRC_OP_OMP_NEW_CLI);
    IrcBuilder start = irc_omp_frame_start(b);
    if (declaration && declaration != start.before) irc_op_move(declaration, start.block, start.before);
  }

  // What each new loop needs is computed outside them all, so that another omp.tile finds them perfectly nested.
  IrcValues tile_counts = {0};
  for (size_t i = 0; i < loops.count; i++)
    IRC_PUSH(&ctx->scratch, &tile_counts, irc_arith_ceildivui(&inside, trips.items[i], sizes.items[i]));
  for (size_t i = 0; i < loops.count; i++)
    IRC_PUSH(&ctx->scratch, &starts, enter_loop(&inside, tile_counts.items[i], names, i));

  for (size_t i = 0; i < loops.count; i++) {
    starts.items[i] = irc_arith_muli(&inside, starts.items[i], sizes.items[i]);
    sizes.items[i] = irc_arith_minui(&inside, sizes.items[i], irc_arith_subi(&inside, trips.items[i], starts.items[i]));
  }
  for (size_t i = 0; i < loops.count; i++)
    IRC_PUSH(&ctx->scratch, &variables, enter_loop(&inside, sizes.items[i], names, loops.count + i));

  // Each old loop's body takes its place.
  for (size_t i = 0; i < loops.count; i++) {
    if (i) inside = irc_builder_before(ctx, loops.items[i]);
    IrcValue *variable = irc_arith_addi(&inside, starts.items[i], variables.items[i]);
    irc_omp_inline(&inside, irc_omp_canonical_loop_region(loops.items[i]), IRC_VALUES(variable));
    irc_op_erase(loops.items[i]);
  }
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

IrcStatus irc_omp_lower_canonical_loop(IrcBuilder *b, IrcOp *op) {
  IrcValue *trips = irc_omp_canonical_loop_trip_count(op);
  IrcBuilder inside = *b;
  IrcValue *variable = irc_omp_enter_range(&inside, (IrcOmpRange){irc_const_int(b, trips->type, 0), trips}, NULL);
  irc_scf_for_set_unsigned_cmp(b->ctx, inside.block->region->op, true);

  irc_omp_inline(&inside, irc_omp_canonical_loop_region(op), IRC_VALUES(variable));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

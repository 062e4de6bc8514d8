// Counts the iterations of an omp.loop_nest, and finds its variables from the number of one.
#include "compiler/lower/omp/lowering.h"

// With fewer pieces of work than this for each thread, some threads would get much more than others.
enum { PIECES_PER_THREAD = 8 };

const IrcType *irc_omp_counter_type(IrcContext *ctx, const IrcOp *nest) {
  return irc_is_index(irc_omp_loop_nest_loop_steps(nest).items[0]->type) ? ctx->index : irc_i64_type(ctx);
}

static IrcValue *bound(IrcBuilder *b, const IrcOmpSpace *space, size_t group, size_t loop) {
  return irc_convert_int(b, irc_segment(space->nest, group).items[loop], space->counter, true);
}

// The distance between the bounds may not fit a signed number.
static IrcValue *trips_of(IrcBuilder *b, const IrcOmpSpace *space, size_t loop) {
  IrcValue *zero = irc_const_int(b, space->counter, 0);
  IrcValue *one = irc_const_int(b, space->counter, 1);
  IrcValue *first = bound(b, space, IRC_OMP_LOOP_NEST_LOOP_LOWER_BOUNDS, loop);
  IrcValue *last = bound(b, space, IRC_OMP_LOOP_NEST_LOOP_UPPER_BOUNDS, loop);
  IrcValue *step = bound(b, space, IRC_OMP_LOOP_NEST_LOOP_STEPS, loop);

  IrcValue *descends = irc_arith_cmpi(b, step, zero, IRC_CMPI_SLT);
  IrcValue *low = irc_arith_select(b, descends, last, first);
  IrcValue *high = irc_arith_select(b, descends, first, last);
  IrcValue *stride = irc_arith_select(b, descends, irc_arith_subi(b, zero, step), step);

  bool is_inclusive = irc_omp_loop_nest_loop_inclusive(space->nest);
  IrcValue *is_empty = irc_arith_cmpi(b, high, low, is_inclusive ? IRC_CMPI_SLT : IRC_CMPI_SLE);
  IrcValue *distance = irc_arith_subi(b, high, low);
  if (!is_inclusive) distance = irc_arith_subi(b, distance, one);
  return irc_arith_select(b, is_empty, zero, irc_arith_addi(b, irc_arith_divui(b, distance, stride), one));
}

// A count that is only divided by where it is not zero. C compilers warn of a constant zero all the same.
static IrcValue *as_divisor(IrcBuilder *b, IrcValue *count) { return irc_omp_at_least(b, count, 1, count->type); }

static IrcValue *tile_size(IrcBuilder *b, const IrcOmpSpace *space, size_t loop) {
  return irc_const_int(b, space->counter, irc_omp_loop_nest_tile_sizes(space->nest).items[loop]);
}

static IrcValue *tile_count(IrcBuilder *b, const IrcOmpSpace *space, size_t loop) {
  return irc_arith_ceildivsi(b, space->trips.items[loop], tile_size(b, space, loop));
}

IrcOmpSpace irc_omp_space(IrcBuilder *b, IrcOp *nest, IrcValue *threads) {
  IrcArena *scratch = &b->ctx->scratch;
  IrcOmpSpace space = {.nest = nest, .counter = irc_omp_counter_type(b->ctx, nest)};
  for (size_t loop = 0; loop < irc_omp_loop_nest_loop_steps(nest).count; loop++)
    IRC_PUSH(scratch, &space.trips, trips_of(b, &space, loop));

  size_t tiled = irc_omp_loop_nest_tile_sizes(nest).count;
  size_t numbered = irc_max((size_t)irc_omp_loop_nest_collapse_num_loops(nest), 1);
  if (tiled) numbered = irc_min(numbered, tiled);
  space.has_pieces = threads && numbered > 1 && !tiled;

  space.count = irc_const_int(b, space.counter, 1);
  for (size_t loop = 0; loop < numbered; loop++) {
    IrcValue *extent = tiled ? tile_count(b, &space, loop) : space.trips.items[loop];
    if (space.has_pieces && loop == numbered - 1) {
      IrcValue *wanted = irc_arith_muli(b, threads, irc_const_int(b, space.counter, PIECES_PER_THREAD));
      extent = irc_arith_ceildivsi(b, wanted, as_divisor(b, space.count));
    }
    IRC_PUSH(scratch, &space.extents, extent);
    space.count = irc_arith_muli(b, space.count, extent);
  }
  return space;
}

IrcOmpRange irc_omp_part(IrcBuilder *b, IrcValue *count, IrcValue *parts, IrcValue *number) {
  parts = as_divisor(b, parts);
  IrcValue *size = irc_arith_divui(b, count, parts);
  IrcValue *larger_parts = irc_arith_remui(b, count, parts);

  IrcValue *lower = irc_arith_muli(b, number, size);
  lower = irc_arith_addi(b, lower, irc_arith_minsi(b, number, larger_parts));
  IrcValue *is_larger = irc_arith_cmpi(b, number, larger_parts, IRC_CMPI_SLT);
  size = irc_arith_addi(b, size, irc_convert_int(b, is_larger, size->type, false));
  return (IrcOmpRange){lower, irc_arith_addi(b, lower, size)};
}

IrcOmpRange irc_omp_chunk(IrcBuilder *b, IrcValue *count, IrcValue *start, IrcValue *size) {
  size = irc_arith_minsi(b, size, irc_arith_subi(b, count, start));
  return (IrcOmpRange){start, irc_arith_addi(b, start, size)};
}

IrcValue *irc_omp_enter_range(IrcBuilder *b, IrcOmpRange range, IrcValue *step) {
  IrcBuilder inside;
  irc_begin_for(b, range.lower, range.upper, step ? step : irc_const_int(b, range.lower->type, 1), IRC_NO_VALUES,
                &inside);
  inside.before = irc_scf_yield(&inside, IRC_NO_VALUES);
  *b = inside;
  return inside.block->arguments.items[0];
}

static IrcValue *enter_count(IrcBuilder *b, IrcValue *count) {
  return irc_omp_enter_range(b, (IrcOmpRange){irc_const_int(b, count->type, 0), count}, NULL);
}

IrcValues irc_omp_enter_iteration(IrcBuilder *b, const IrcOmpSpace *space, IrcValue *number) {
  IrcValues positions = irc_values_copy(b->ctx, space->trips);
  size_t numbered = space->extents.count, tiled = irc_omp_loop_nest_tile_sizes(space->nest).count;

  for (size_t loop = numbered - 1; loop; loop--) {
    IrcValue *extent = as_divisor(b, space->extents.items[loop]);
    positions.items[loop] = irc_arith_remui(b, number, extent);
    number = irc_arith_divui(b, number, extent);
  }
  positions.items[0] = number;

  if (space->has_pieces) {
    size_t last = numbered - 1;
    IrcOmpRange piece = irc_omp_part(b, space->trips.items[last], space->extents.items[last], positions.items[last]);
    positions.items[last] = irc_omp_enter_range(b, piece, NULL);
  }

  // All the loops over tiles come before those within a tile.
  for (size_t loop = numbered; loop < tiled; loop++) positions.items[loop] = enter_count(b, tile_count(b, space, loop));
  for (size_t loop = 0; loop < tiled; loop++) {
    IrcValue *size = tile_size(b, space, loop);
    IrcValue *start = irc_arith_muli(b, positions.items[loop], size);
    positions.items[loop] = irc_omp_enter_range(b, irc_omp_chunk(b, space->trips.items[loop], start, size), NULL);
  }
  for (size_t loop = irc_max(numbered, tiled); loop < positions.count; loop++)
    positions.items[loop] = enter_count(b, space->trips.items[loop]);

  for (size_t loop = 0; loop < positions.count; loop++) {
    IrcValue *first = irc_omp_loop_nest_loop_lower_bounds(space->nest).items[loop];
    IrcValue *steps = irc_convert_int(b, positions.items[loop], first->type, false);
    steps = irc_arith_muli(b, steps, irc_omp_loop_nest_loop_steps(space->nest).items[loop]);
    positions.items[loop] = irc_arith_addi(b, first, steps);
  }
  return positions;
}

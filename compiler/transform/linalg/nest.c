#include "compiler/transform/linalg/nest.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/overlap.h"

enum { FEWEST_POINTS = 64, MOST_LOOPS = 16, MOST_OPERANDS = 64, LARGE = 1 << 10 };

#define BOUND_ATTR "low.at_most"

// A coefficient for each loop, then the constant. Null if the expression is not linear.
static int64_t *coefficients(IrcContext *ctx, const IrcAffine *expr, size_t loop_count) {
  int64_t *terms = IRC_NEW_ARRAY(&ctx->scratch, int64_t, loop_count + 1);
  if (!irc_affine_strides(expr, terms, &terms[loop_count])) return NULL;
  for (size_t i = 0; i <= loop_count; i++)
    if (terms[i] != (int32_t)terms[i]) return NULL;
  return terms;
}

// Whatever its iterator types say, a loop is a reduction if it does not move in the outputs.
static bool is_reduction(const IrcOp *generic, size_t loop) {
  return !irc_has_subscript(IRC_LAST(irc_linalg_maps(generic)), loop) && irc_static_loop_size(generic, loop) != 1;
}

bool irc_has_reductions(const IrcOp *generic) {
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++)
    if (is_reduction(generic, loop)) return true;
  return false;
}

static bool is_plain_output(const IrcOp *generic, size_t operand) {
  const IrcAttr *map = irc_linalg_maps(generic).items[operand];
  for (size_t dim = 0; dim < map->exprs.count; dim++)
    if (map->exprs.items[dim]->lhs) return false;
  for (size_t loop = 0; loop < map->dim_count; loop++)
    if (irc_static_loop_size(generic, loop) != 1 && irc_has_subscript(map, loop) == is_reduction(generic, loop))
      return false;
  return true;
}

bool irc_has_nest_form(IrcContext *ctx, const IrcOp *generic) {
  size_t loop_count = irc_linalg_loop_count(generic), input_count = irc_linalg_generic_inputs(generic).count;
  if (loop_count > MOST_LOOPS || generic->operand_count > MOST_OPERANDS || input_count == generic->operand_count)
    return false;
  if (!irc_static_point_count(generic)) return false;
  for (size_t i = 0; i < generic->operand_count; i++) {
    const IrcAttr *map = irc_linalg_maps(generic).items[i];
    const IrcType *element = irc_linalg_element(generic->operands[i]->type);
    if (!irc_is_number(element) || element->width > 64 || (i >= input_count && !is_plain_output(generic, i)))
      return false;
    for (size_t dim = 0; dim < map->exprs.count; dim++)
      if (!coefficients(ctx, map->exprs.items[dim], loop_count)) return false;
  }
  unsigned allowed = irc_is_marked_disjoint(generic) ? IRC_READS : 0;
  IRC_WALK(op, generic) {
    if (irc_own_effects(op) & ~allowed || op->successor_count || op->id == IRC_OP_LINALG_GENERIC) return false;
  }
  return true;
}

bool irc_can_be_nest(IrcContext *ctx, const IrcOp *generic) {
  int64_t points = irc_static_point_count(generic);
  return (points == IRC_DYNAMIC || points >= FEWEST_POINTS) && irc_has_nest_form(ctx, generic);
}

// Streams that start at one element share their pointer, since it will be `restrict`.
static IrcValue *pointer_to(IrcBuilder *b, const IrcNest *nest, IrcValue *memref, const IrcAttr *shifting_map,
                            IrcValue *offset) {
  const IrcNestStage *stages[] = {&nest->main, &nest->start, &nest->finish};
  for (size_t i = 0; i < IRC_COUNT(stages); i++)
    for (size_t j = 0; stages[i]->generic && j < stages[i]->generic->operand_count; j++)
      if (stages[i]->streams[j].memref == memref && stages[i]->streams[j].shifting_map == shifting_map)
        return stages[i]->streams[j].pointer;
  IrcValue *first = irc_first_element(b, memref);
  return shifting_map ? irc_low_element(b, first, IRC_VALUES(offset, irc_const_index(b, 1))) : first;
}

// A subscript that is one loop's variable is in bounds inside that loop. Any other is only while all the loops run.
static bool may_be_empty(const IrcOp *generic, size_t operand) {
  IrcAffines subscripts = irc_linalg_maps(generic).items[operand]->exprs;
  IrcInts shape = generic->operands[operand]->type->shape;
  for (size_t dim = 0; dim < subscripts.count; dim++) {
    if (!shape.items[dim]) return true;
    if (subscripts.items[dim]->kind != IRC_AFFINE_DIM && irc_static_point_count(generic) == IRC_DYNAMIC &&
        (subscripts.items[dim]->has_dims || shape.items[dim] == IRC_DYNAMIC))
      return true;
  }
  return false;
}

static IrcStream stream_of(IrcBuilder *b, const IrcNest *nest, const IrcNestStage *stage, size_t operand) {
  IrcValue *memref = stage->generic->operands[operand], *zero = irc_const_index(b, 0), *offset = zero;
  const IrcAttr *map = irc_linalg_maps(stage->generic).items[operand];
  IrcValue **steps = IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, nest->loop_count);
  for (size_t loop = 0; loop < nest->loop_count; loop++) steps[loop] = zero;
  if (!irc_is_memref(memref->type)) return (IrcStream){.steps = steps};
  IrcValues strides = irc_strides_of(b, memref);
  for (size_t dim = 0; dim < strides.count; dim++) {
    const int64_t *terms = coefficients(b->ctx, map->exprs.items[dim], map->dim_count);
    for (size_t i = 0; i <= map->dim_count; i++) {
      if (!terms[i] || (i < map->dim_count && stage->loops[i] == SIZE_MAX)) continue;
      IrcValue **sum = i < map->dim_count ? &steps[stage->loops[i]] : &offset, *stride = strides.items[dim];
      *sum = irc_add_indices(b, *sum,
                             terms[i] == 1 ? stride : irc_multiply_indices(b, stride, irc_const_index(b, terms[i])));
    }
  }
  const IrcAttr *shifting_map = offset == zero ? NULL : map;
  IrcValue *pointer = pointer_to(b, nest, memref, shifting_map, offset);
  if (!pointer->name_length) irc_set_name(pointer, irc_str(irc_is_destination(stage->generic, operand) ? "out" : "in"));
  return (IrcStream){memref, pointer, steps, offset, 0, shifting_map, may_be_empty(stage->generic, operand)};
}

// An elementwise stage's loops are matched with the main one's through the dimensions of the sums.
static void add_stage(IrcBuilder *b, IrcNest *nest, IrcNestStage *stage, IrcOp *generic) {
  if (!generic) return;
  IrcArena *arena = &b->ctx->scratch;
  *stage = (IrcNestStage){generic, IRC_NEW_ARRAY(arena, IrcStream, generic->operand_count),
                          IRC_NEW_ARRAY(arena, size_t, irc_linalg_loop_count(generic))};
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++)
    stage->loops[loop] = stage == &nest->main ? loop : SIZE_MAX;
  for (size_t i = 0; stage != &nest->main && i < generic->operand_count; i++) {
    IrcAffines own = irc_linalg_maps(generic).items[i]->exprs,
               main = IRC_LAST(irc_linalg_maps(nest->main.generic))->exprs;
    for (size_t dim = 0; generic->operands[i] == nest->sums && dim < own.count; dim++)
      if (own.items[dim]->has_dims && main.items[dim]->has_dims)
        stage->loops[own.items[dim]->value] = (size_t)main.items[dim]->value;
  }
  for (size_t i = generic->operand_count; i--;) stage->streams[i] = stream_of(b, nest, stage, i);
}

IrcNest irc_nest(IrcBuilder *b, IrcOp *start, IrcOp *main, IrcOp *finish, bool needs_sums) {
  IrcNest nest = {.keeps_sums = needs_sums, .loop_count = irc_linalg_loop_count(main) + IRC_SPARE_LOOPS};
  nest.sums = start || finish ? IRC_LAST(irc_operands(main)) : NULL;
  nest.sizes = IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, nest.loop_count);
  for (size_t loop = 0; loop < irc_linalg_loop_count(main); loop++) {
    nest.sizes[loop] = irc_loop_size(b, main, loop);
    IrcLoops *loops = is_reduction(main, loop) ? &nest.reductions : &nest.parallel;
    if (!irc_is_int_constant(nest.sizes[loop], 1)) IRC_PUSH(&b->ctx->scratch, loops, loop);
  }
  add_stage(b, &nest, &nest.main, main);
  add_stage(b, &nest, &nest.start, start);
  add_stage(b, &nest, &nest.finish, finish);
  return nest;
}

bool irc_moves_in(const IrcStream *stream, size_t loop) { return !irc_is_int_constant(stream->steps[loop], 0); }

void irc_own_streams(IrcContext *ctx, const IrcNest *nest, IrcNestStage *stage) {
  if (!stage->generic) return;
  stage->streams = irc_arena_copy(&ctx->scratch, stage->streams, stage->generic->operand_count, sizeof(IrcStream));
  for (IrcStream *stream = stage->streams; stream < stage->streams + stage->generic->operand_count; stream++)
    stream->steps = irc_arena_copy(&ctx->scratch, stream->steps, nest->loop_count, sizeof *stream->steps);
}

static bool is_written(const IrcNestStage *stage, const IrcValue *memref) {
  IrcValues outputs = stage->generic ? irc_linalg_generic_outputs(stage->generic) : IRC_NO_VALUES;
  for (size_t i = 0; i < outputs.count; i++)
    if (outputs.items[i] == memref) return true;
  return false;
}

bool irc_writes_sums(const IrcNest *nest) { return nest->keeps_sums || is_written(&nest->finish, nest->sums); }

void irc_sum_in_final_output(IrcContext *ctx, IrcNest *nest) {
  const IrcOp *finish = nest->finish.generic;
  if (!nest->start.generic || !finish || irc_writes_sums(nest) || !irc_overwrites(finish, finish->operand_count - 1))
    return;

  const IrcStream last = nest->finish.streams[finish->operand_count - 1];
  for (size_t i = 0; i + 1 < finish->operand_count; i++)
    if (finish->operands[i] == last.memref) return;
  if (last.memref->type->element != nest->sums->type->element) return;

  IrcNestStage *stages[] = {&nest->start, &nest->main, &nest->finish};
  for (size_t i = 0; i < IRC_COUNT(stages); i++) {
    irc_own_streams(ctx, nest, stages[i]);
    for (size_t j = 0; j < stages[i]->generic->operand_count; j++) {
      bool is_sums = stages[i] == &nest->finish || irc_is_destination(stages[i]->generic, j);
      if (is_sums && stages[i]->generic->operands[j] == nest->sums) stages[i]->streams[j] = last;
    }
  }
}

static const IrcAttr *bound_of(const IrcValue *size) {
  const IrcOp *op = irc_defining_op(size);
  return op ? irc_dictionary_get(op->discardable, BOUND_ATTR) : NULL;
}

int64_t irc_estimate(const IrcValue *size) {
  int64_t known;
  if (irc_match_int(size, &known)) return known;
  return irc_attr_is(bound_of(size), IRC_ATTR_INTEGER) ? irc_attr_int(bound_of(size)) : LARGE;
}

IrcValue *irc_bounded(IrcContext *ctx, IrcValue *size, int64_t most) {
  if (irc_constant_of(size)) return size;
  IrcOp *op = size->owner.op;
  op->discardable = irc_dictionary_with(ctx, op->discardable, BOUND_ATTR, irc_integer_attr(ctx, ctx->index, most));
  return size;
}

bool irc_is_bounded(const IrcValue *size) {
  return irc_constant_of(size) || irc_attr_is(bound_of(size), IRC_ATTR_INTEGER);
}

int64_t irc_estimate_trips(const IrcNest *nest, IrcLoops loops) {
  int64_t trips = 1;
  for (size_t i = 0; i < loops.count && trips <= INT32_MAX; i++) trips *= irc_estimate(nest->sizes[loops.items[i]]);
  return trips < INT32_MAX ? trips : INT32_MAX;
}

IrcLoops irc_loops_without(IrcContext *ctx, IrcLoops loops, size_t left_out) {
  IrcLoops kept = {0};
  for (size_t i = 0; i < loops.count; i++)
    if (loops.items[i] != left_out) IRC_PUSH(&ctx->scratch, &kept, loops.items[i]);
  return kept;
}

static bool runs_on(const IrcNest *nest, const IrcNestStage *stage, size_t outer, size_t inner) {
  if (!stage->generic) return true;
  IRC_FOR_OPS(op, irc_generic_body(stage->generic)) {
    size_t indexed = op->id == IRC_OP_LINALG_INDEX ? stage->loops[irc_linalg_index_dim(op)] : SIZE_MAX;
    if (indexed == outer || indexed == inner) return false;
  }
  for (size_t i = 0; i < stage->generic->operand_count; i++) {
    int64_t size, step, outer_step;
    IrcValue **steps = stage->streams[i].steps;
    if (!irc_match_int(steps[inner], &step) || !irc_match_int(steps[outer], &outer_step)) return false;
    if ((step || outer_step) && (!irc_match_int(nest->sizes[inner], &size) || outer_step != step * size)) return false;
  }
  return true;
}

static void merge_adjacent(IrcBuilder *b, IrcNest *nest, IrcLoops *loops) {
  for (size_t i = 0; i + 1 < loops->count;) {
    size_t outer = loops->items[i], inner = loops->items[i + 1];
    if (runs_on(nest, &nest->start, outer, inner) && runs_on(nest, &nest->main, outer, inner) &&
        runs_on(nest, &nest->finish, outer, inner)) {
      bool is_bounded = irc_is_bounded(nest->sizes[outer]) && irc_is_bounded(nest->sizes[inner]);
      int64_t most = irc_static_mul(irc_estimate(nest->sizes[outer]), irc_estimate(nest->sizes[inner]));
      nest->sizes[inner] = irc_multiply_indices(b, nest->sizes[outer], nest->sizes[inner]);
      if (is_bounded && most != IRC_DYNAMIC) irc_bounded(b->ctx, nest->sizes[inner], most);
      *loops = irc_loops_without(b->ctx, *loops, outer);
    } else {
      i++;
    }
  }
}

// Later dimensions are taken to be the closer together, as they are unless a layout says otherwise.
void irc_merge_loops(IrcBuilder *b, IrcNest *nest) {
  IrcAffines output = IRC_LAST(irc_linalg_maps(nest->main.generic))->exprs;
  IrcLoops sorted = {0};
  for (size_t dim = 0; dim < output.count; dim++) {
    IrcLoops others = irc_loops_without(b->ctx, nest->parallel,
                                        output.items[dim]->has_dims ? (size_t)output.items[dim]->value : SIZE_MAX);
    if (others.count < nest->parallel.count) IRC_PUSH(&b->ctx->scratch, &sorted, (size_t)output.items[dim]->value);
    nest->parallel = others;
  }
  nest->parallel = sorted;
  merge_adjacent(b, nest, &nest->parallel);
  merge_adjacent(b, nest, &nest->reductions);
}

IrcPoint irc_origin_point(IrcContext *ctx, const IrcNest *nest) {
  return IRC_NEW_ARRAY(&ctx->scratch, IrcValue *, nest->loop_count);
}

static IrcValues terms_of(IrcContext *ctx, const IrcNest *nest, const IrcStream *stream, IrcPoint point) {
  IrcValues terms = {0};
  for (size_t loop = 0; loop < nest->loop_count; loop++) {
    if (!point[loop] || irc_is_int_constant(stream->steps[loop], 0)) continue;
    IRC_PUSH(&ctx->scratch, &terms, point[loop]);
    IRC_PUSH(&ctx->scratch, &terms, stream->steps[loop]);
  }
  return terms;
}

IrcValue *irc_stream_address(IrcBuilder *b, const IrcNest *nest, const IrcStream *stream, IrcPoint point) {
  IrcValues terms = terms_of(b->ctx, nest, stream, point);
  return terms.count ? irc_low_element(b, stream->pointer, terms) : stream->pointer;
}

static bool any_is_defined_in(IrcValues values, const IrcBlock *block) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_value_block(values.items[i]) == block) return true;
  return false;
}

// An input is read outside the loops that it does not move in, if its element exists even when they make no trips.
static IrcValue *load(const IrcBuilder *b, const IrcNest *nest, const IrcStream *stream, IrcPoint point) {
  IrcValues terms = terms_of(b->ctx, nest, stream, point);
  IrcBuilder at = *b;
  bool may_change = is_written(&nest->main, stream->memref) || is_written(&nest->finish, stream->memref);
  while (!may_change && !stream->may_be_empty && at.block->region->op && !any_is_defined_in(terms, at.block))
    at = irc_builder_before(b->ctx, at.block->region->op);
  return irc_low_load(&at, stream->pointer, terms);
}

static IrcValue *index_at(IrcBuilder *b, const IrcNest *nest, IrcPoint point, size_t loop) {
  IrcValue *index = loop != SIZE_MAX && point[loop] ? point[loop] : irc_const_index(b, 0);
  return loop != SIZE_MAX && nest->corner && nest->corner[loop] ? irc_add_indices(b, nest->corner[loop], index) : index;
}

// The spare loop along the rows has the first column of the block.
static IrcValue *load_nibble(IrcBuilder *b, const IrcNest *nest, const IrcStream *stream, IrcPoint point) {
  enum { NIBBLE_BITS = 4 };
  size_t along = irc_spare_loop(nest, IRC_ALONG_ROWS);
  IrcValue *one = irc_const_index(b, 1), *width = irc_const_index(b, stream->paired_width);
  IrcValue *block = irc_arith_divui(b, point[along] ? point[along] : irc_const_index(b, 0), width);

  IrcPoint in_pairs = irc_arena_copy(&b->ctx->scratch, point, nest->loop_count, sizeof *point);
  in_pairs[along] = irc_multiply_indices(b, irc_arith_shrui(b, block, one), width);
  IrcValue *byte = irc_low_load(b, stream->pointer, terms_of(b->ctx, nest, stream, in_pairs));

  // gcc vectorises a shift of words, but not one of bytes.
  const IrcType *word = irc_i32_type(b->ctx);
  IrcValue *half = irc_arith_andi(b, block, one);
  IrcValue *shift = irc_convert_int(b, irc_multiply_indices(b, half, irc_const_index(b, NIBBLE_BITS)), word, false);
  return irc_arith_trunci(b, irc_arith_shrui(b, irc_arith_extui(b, byte, word), shift), stream->memref->type->element);
}

// Gives the copies of `wanted`. `sums` stand for the main stage's outputs, unless there are none.
static IrcValues copy_body(IrcBuilder *b, const IrcNest *nest, const IrcNestStage *stage, IrcPoint point,
                           IrcValues sums, IrcValues wanted) {
  const IrcOp *generic = stage->generic;
  const IrcBlock *body = irc_generic_body(generic);
  IrcTable copies = {.arena = &b->ctx->scratch};
  for (size_t i = 0, first_output = irc_linalg_generic_inputs(generic).count; i < generic->operand_count; i++) {
    IrcValue *element = generic->operands[i];
    if (!body->arguments.items[i]->first_use) continue;
    if (sums.count && element == nest->sums) element = sums.items[0];
    else if (sums.count && stage == &nest->main && i >= first_output) element = sums.items[i - first_output];
    else if (stage->streams[i].paired_width) element = load_nibble(b, nest, &stage->streams[i], point);
    else if (stage->streams[i].memref) element = load(b, nest, &stage->streams[i], point);
    irc_map_put(&copies, body->arguments.items[i], element);
  }
  for (const IrcOp *op = body->first; op != body->last; op = op->next) {
    if (op->id != IRC_OP_LINALG_INDEX) irc_clone_op(b, op, &copies);
    else irc_map_put(&copies, irc_result(op), index_at(b, nest, point, stage->loops[irc_linalg_index_dim(op)]));
  }
  IrcValues results = irc_values_copy(b->ctx, wanted);
  for (size_t i = 0; i < results.count; i++) {
    IrcValue *copy = irc_map_get(&copies, results.items[i]);
    if (copy) results.items[i] = copy;
  }
  return results;
}

static IrcValues evaluate(IrcBuilder *b, const IrcNest *nest, const IrcNestStage *stage, IrcPoint point,
                          IrcValues sums) {
  return copy_body(b, nest, stage, point, sums, irc_operands(irc_generic_body(stage->generic)->last));
}

IrcValue *irc_value_at(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcValue *value) {
  return copy_body(b, nest, &nest->main, point, IRC_NO_VALUES, IRC_VALUES(value)).items[0];
}

IrcValues irc_first_sums(IrcBuilder *b, const IrcNest *nest, IrcPoint point) {
  if (nest->start.generic) return evaluate(b, nest, &nest->start, point, IRC_NO_VALUES);
  IrcValues sums = {0};
  for (size_t i = 0; i < irc_linalg_generic_outputs(nest->main.generic).count; i++)
    IRC_PUSH(&b->ctx->scratch, &sums, load(b, nest, irc_output_stream(&nest->main) + i, point));
  return sums;
}

IrcValues irc_next_sums(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcValues sums) {
  return evaluate(b, nest, &nest->main, point, sums);
}

static void store_outputs(IrcBuilder *b, const IrcNest *nest, const IrcNestStage *stage, IrcPoint point,
                          IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    const IrcStream *stream = irc_output_stream(stage) + i;
    irc_low_store(b, values.items[i], stream->pointer, terms_of(b->ctx, nest, stream, point));
  }
}

void irc_store_results(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcValues sums) {
  if (nest->keeps_sums) store_outputs(b, nest, &nest->main, point, sums);
  if (nest->finish.generic) store_outputs(b, nest, &nest->finish, point, evaluate(b, nest, &nest->finish, point, sums));
}

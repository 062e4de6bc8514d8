// The loops of a nest that reduces nothing, and the parallel loops of one that does.
#include "compiler/transform/linalg/schedule.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/transform/loop_building.h"

enum { BAND = 4 * IRC_SQUARE };  // The rows that one call of the runtime transposes.

IrcValue *irc_enter_parallel_to(IrcBuilder *b, const IrcNest *nest, size_t loop, IrcValue *end, int64_t step) {
  bool is_outermost = !b->block->region->op;
  IrcValue *variable = irc_enter_loop(b, NULL, end, step);
  int64_t points = irc_estimate_trips(nest, irc_loops_without(b->ctx, nest->parallel, loop)) *
                   irc_estimate_trips(nest, nest->reductions);
  int64_t work = irc_estimate_work(nest->main.generic) + nest->main.generic->operand_count;
  if (is_outermost) irc_offer_threads(b->ctx, variable, points < INT32_MAX ? points * work : points);
  return variable;
}

IrcValue *irc_enter_parallel(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t step) {
  return irc_enter_parallel_to(b, nest, loop, nest->sizes[loop], step);
}

IrcPoint irc_enter_loops(IrcBuilder *b, const IrcNest *nest, IrcLoops loops) {
  IrcPoint point = irc_origin_point(b->ctx, nest);
  for (size_t i = 0; i < loops.count; i++) point[loops.items[i]] = irc_enter_parallel(b, nest, loops.items[i], 1);
  return point;
}

static IrcValue *end_of_tile(IrcBuilder *b, IrcValue *start, int64_t tile, IrcValue *size) {
  return irc_add_indices(b, start, irc_tile_length(b, start, irc_const_index(b, tile), size));
}

// The parallel loop along which an input is contiguous, if it is not so along the innermost. Otherwise SIZE_MAX.
static size_t transposed_loop(const IrcNest *nest) {
  size_t inner = IRC_LAST(nest->parallel);
  for (const IrcStream *input = nest->main.streams; input < irc_output_stream(&nest->main); input++) {
    if (irc_estimate(input->steps[inner]) < IRC_SQUARE || irc_estimate(nest->sizes[inner]) < IRC_SQUARE / 2) continue;
    for (size_t i = 0; i < nest->parallel.count; i++) {
      size_t loop = nest->parallel.items[i];
      if (irc_is_int_constant(input->steps[loop], 1) && irc_estimate(nest->sizes[loop]) >= IRC_SQUARE / 2) return loop;
    }
  }
  return SIZE_MAX;
}

unsigned irc_word_width(const IrcStream *stream) {
  const IrcType *element = stream->memref->type->element;
  return !irc_is_index(element) && (element->width == 32 || element->width == 64) ? element->width : 0;
}

void irc_transpose_words(IrcBuilder *b, IrcValue *to, IrcValue *to_step, IrcValue *from, IrcValue *from_step,
                         IrcValue *rows, IrcValue *columns) {
  const char *function = irc_pointee(to->type)->width == 32 ? "irc_transpose_32" : "irc_transpose_64";
  irc_call_runtime(b, function, IRC_VALUES(to, to_step, from, from_step, rows, columns), NULL);
}

static bool copies_words(const IrcNest *nest, size_t inner) {
  const IrcOp *generic = nest->main.generic;
  const IrcBlock *body = irc_generic_body(generic);
  return generic->operand_count == 2 && body->first == body->last &&
         body->last->operands[0] == body->arguments.items[0] && irc_word_width(nest->main.streams) &&
         irc_is_int_constant(nest->main.streams[1].steps[inner], 1);
}

static void schedule_transpose(IrcBuilder b, const IrcNest *nest, size_t across) {
  size_t inner = IRC_LAST(nest->parallel);
  IrcPoint point =
      irc_enter_loops(&b, nest, irc_loops_without(b.ctx, irc_loops_without(b.ctx, nest->parallel, inner), across));
  if (copies_words(nest, inner)) {
    const IrcStream *from = nest->main.streams, *to = from + 1;
    point[inner] = irc_enter_parallel(&b, nest, inner, BAND);
    IrcValue *rows = irc_tile_length(&b, point[inner], irc_const_index(&b, BAND), nest->sizes[inner]);
    IrcValue *target = irc_stream_address(&b, nest, to, point), *source = irc_stream_address(&b, nest, from, point);
    irc_transpose_words(&b, target, to->steps[across], source, from->steps[inner], rows, nest->sizes[across]);
    return;
  }
  IrcValue *top = irc_enter_parallel(&b, nest, across, IRC_SQUARE);
  IrcValue *left = irc_enter_loop(&b, NULL, nest->sizes[inner], IRC_SQUARE);
  point[across] = irc_enter_loop(&b, top, end_of_tile(&b, top, IRC_SQUARE, nest->sizes[across]), 1);
  point[inner] = irc_enter_loop(&b, left, end_of_tile(&b, left, IRC_SQUARE, nest->sizes[inner]), 1);
  irc_store_results(&b, nest, point, irc_next_sums(&b, nest, point, IRC_NO_VALUES));
}

const char *irc_schedule_nest(IrcBuilder *b, const IrcNest *nest) {
  if (nest->reductions.count) {
    irc_schedule_reduction(*b, nest);
    return "reduction";
  }
  size_t across = nest->parallel.count ? transposed_loop(nest) : SIZE_MAX;
  if (across != SIZE_MAX) {
    schedule_transpose(*b, nest, across);
    return "transpose";
  }
  IrcBuilder in = *b;
  IrcPoint point = irc_enter_loops(&in, nest, nest->parallel);
  irc_store_results(&in, nest, point, irc_next_sums(&in, nest, point, IRC_NO_VALUES));
  if (nest->parallel.count) irc_isolate_calls(b->ctx, point[IRC_LAST(nest->parallel)]);
  return irc_filled_value(nest->main.generic) ? "fill" : "elementwise";
}

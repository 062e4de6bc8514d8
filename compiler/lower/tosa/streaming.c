// Lowers the workspace of an int8 network, by running consecutive layers in turns.
//
// A layer makes a row of its output as soon as the rows that it needs exist. The tensor between two such layers is
// then only a ring, as high as the second one's window. Nothing is computed twice. Weights are read once for each row,
// however, so layers are joined only as far as that lowers the function's peak.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/tosa/layers.h"
#include "compiler/rewrite/pass.h"

enum {
  LONGEST_RUN = 16,       // Of layers that take turns. It keeps the search linear.
  SMALL_WORKSPACE = 4096  // In bytes. Kernels take nearly as much stack, so less is not worth having.
};

typedef struct {
  IrcOp *routine;
  irc_int8_layer layer;
  int64_t cost;  // The least, of any way to cut the chain into runs up to this layer,
  size_t first;  // and the layer that then starts its run.
} Link;

// Layers of which each is the only user of the one before.
typedef IRC_LIST(Link) Chain;
typedef IRC_LIST(Chain *) Chains;

static IrcValue *output_of(const IrcOp *routine) { return IRC_LAST(irc_operands(routine)); }

static int32_t window_height(const irc_int8_layer *layer) { return (layer->y.taps - 1) * layer->y.dilation + 1; }

// The last row of its input that the layer's first row reads.
static int32_t look_ahead(const irc_int8_layer *layer) { return window_height(layer) - 1 - layer->y.padding; }

static int32_t ring_rows(const irc_int8_layer *reader) {
  return window_height(reader) < reader->y.inputs ? window_height(reader) : reader->y.inputs;
}

// Finding chains.

// Whether it makes one whole image, into a new tensor.
static bool is_whole_layer(IrcContext *ctx, const IrcOp *op, irc_int8_layer *layer) {
  return irc_read_int8_layer(ctx, op, layer) && op->result_count && layer->y.outputs > 1 && !layer->input_ring &&
         !layer->output_ring && irc_is_int_constant(op->operands[IRC_LAYER_ROW_COUNT], layer->y.outputs) &&
         irc_defined_by(output_of(op), IRC_OP_TENSOR_EMPTY);
}

static Chains find_chains(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  Chains chains = {0};
  IrcTable by_result = {.arena = arena};
  IRC_WALK(op, function) {
    Link link = {.routine = op};
    if (!is_whole_layer(ctx, op, &link.layer)) continue;

    const IrcValue *input = op->operands[IRC_LAYER_INPUT];
    Chain *chain = irc_map_get(&by_result, input);
    if (!chain || !irc_has_one_use(input) || irc_value_block(input) != op->block || look_ahead(&link.layer) < 0)
      IRC_PUSH(arena, &chains, chain = IRC_NEW(arena, Chain));
    IRC_PUSH(arena, chain, link);
    irc_map_put(&by_result, irc_result(op), chain);
  }
  return chains;
}

// Cutting them into runs.

// The inputs and outputs of a public function are the host's.
static int64_t workspace_of(const IrcValue *tensor) {
  const IrcOp *user = tensor->first_use ? tensor->first_use->user : NULL;
  bool is_returned = user && irc_has_trait(user, IRC_TRAIT_TERMINATOR);
  bool is_on_boundary =
      (tensor->is_argument || is_returned) && irc_has_trait(irc_value_block(tensor)->region->op, IRC_TRAIT_FUNCTION);
  return is_on_boundary || !irc_has_static_shape(tensor->type) ? 0 : irc_element_count(tensor->type);
}

// While the layers from `first` to `last` run. A chain's input may be needed afterwards too, as a residual is.
static int64_t live_bytes(const Chain *chain, size_t first, size_t last) {
  const IrcValue *source = chain->items[0].routine->operands[IRC_LAYER_INPUT];
  int64_t bytes = first && !irc_has_one_use(source) ? workspace_of(source) : 0;
  bytes += workspace_of(chain->items[first].routine->operands[IRC_LAYER_INPUT]);
  for (size_t i = first + 1; i <= last; i++) {
    const irc_int8_layer *layer = &chain->items[i].layer;
    bytes += (int64_t)ring_rows(layer) * layer->x.inputs * layer->input_channels;
  }
  return bytes + workspace_of(irc_result(chain->items[last].routine));
}

// The cost of a chain up to the end of a run, given that of the layers before the run.
typedef int64_t Cost(const Chain *chain, size_t first, size_t last, int64_t before, int64_t budget);

static int64_t peak_cost(const Chain *chain, size_t first, size_t last, int64_t before, int64_t budget) {
  (void)budget;
  int64_t bytes = live_bytes(chain, first, last);
  return bytes > before ? bytes : before;
}

// The layers that take turns, if the peak is within the budget.
static int64_t turns_cost(const Chain *chain, size_t first, size_t last, int64_t before, int64_t budget) {
  if (before == INT64_MAX || live_bytes(chain, first, last) > budget) return INT64_MAX;
  return before + (first == last ? 0 : (int64_t)(last - first + 1));
}

static int64_t cut_at_least_cost(Chain *chain, Cost *cost_of, int64_t budget) {
  for (size_t last = 0; last < chain->count; last++) {
    Link *link = &chain->items[last];
    link->cost = INT64_MAX;
    for (size_t first = last + 1; first-- && last - first < LONGEST_RUN;) {
      int64_t cost = cost_of(chain, first, last, first ? chain->items[first - 1].cost : 0, budget);
      if (cost >= link->cost) continue;
      link->cost = cost;
      link->first = first;
    }
  }
  return IRC_LAST(*chain).cost;
}

// The loop of a run. It has a step for each row of the first layer, and then some for the others to catch up.

// A layer makes row y at step `delay + y * period`.
typedef struct {
  int64_t delay, period;
} Pace;

static Pace pace_after(Pace earlier, const irc_int8_layer *layer) {
  return (Pace){earlier.delay + look_ahead(layer) * earlier.period, earlier.period * layer->y.stride};
}

// Gives the layer's output after this step.
static IrcValue *take_turn(IrcBuilder *b, const Link *link, Pace pace, IrcValue *step, IrcValue *input,
                           IrcValue *output) {
  b->loc = link->routine->loc;
  IrcValue *period = irc_const_index(b, pace.period), *end = irc_const_index(b, link->layer.y.outputs * pace.period);
  IrcValue *elapsed = irc_arith_subi(b, step, irc_const_index(b, pace.delay));
  IrcValue *is_running = irc_arith_cmpi(b, elapsed, end, IRC_CMPI_ULT), *phase = irc_arith_remui(b, elapsed, period);
  IrcValue *is_in_phase = irc_arith_cmpi(b, phase, irc_const_index(b, 0), IRC_CMPI_EQ);

  IrcBuilder due;
  IrcOp *branch = irc_begin_if(b, irc_arith_andi(b, is_running, is_in_phase), IRC_TYPES(output->type), &due);
  IrcValues arguments = irc_values_copy(b->ctx, irc_low_routine_arguments(link->routine));
  arguments.items[IRC_LAYER_DESCRIPTION] = irc_describe_int8_layer(&due, &link->layer);
  arguments.items[IRC_LAYER_INPUT] = input;
  arguments.items[IRC_LAYER_FIRST_ROW] = irc_arith_divui(&due, elapsed, period);
  arguments.items[IRC_LAYER_ROW_COUNT] = irc_const_index(&due, 1);
  IrcStr function = irc_low_routine_function(link->routine);
  irc_scf_yield(&due,
                irc_results(irc_low_routine(&due, arguments, IRC_VALUES(output), function, IRC_TYPES(output->type))));

  IrcBuilder idle = irc_begin_block(b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
  irc_scf_yield(&idle, IRC_VALUES(output));
  return irc_result(branch);
}

// Gives each layer's output, before it is made.
static IrcValues make_rings(IrcBuilder *b, Link *run, size_t count) {
  IrcValues outputs = {0};
  for (size_t i = 0; i + 1 < count; i++) {
    irc_int8_layer *reader = &run[i + 1].layer;
    run[i].layer.output_ring = reader->input_ring = ring_rows(reader);

    IrcInts shape = IRC_INTS(reader->input_ring, reader->x.inputs, reader->input_channels);
    b->loc = run[i].routine->loc;
    IrcValue *ring = irc_tensor_empty(b, IRC_NO_VALUES, irc_tensor_type(b->ctx, shape, irc_i8_type(b->ctx)));
    irc_set_name(ring, irc_str("ring"));
    IRC_PUSH(&b->ctx->scratch, &outputs, ring);
  }
  IRC_PUSH(&b->ctx->scratch, &outputs, output_of(run[count - 1].routine));
  return outputs;
}

static void stream(IrcContext *ctx, Link *run, size_t count) {
  Pace paces[LONGEST_RUN] = {{0, 1}};
  int64_t steps = 0;
  for (size_t i = 1; i < count; i++) {
    paces[i] = pace_after(paces[i - 1], &run[i].layer);
    steps = paces[i].delay + (run[i].layer.y.outputs - 1) * paces[i].period + 1;
    if (steps + paces[i].period > INT32_MAX) return;
  }

  IrcOp *last = run[count - 1].routine;
  IrcBuilder b = irc_builder_before(ctx, last), body;
  IrcValues outputs = make_rings(&b, run, count);
  IrcValue *zero = irc_const_index(&b, 0), *one = irc_const_index(&b, 1);
  IrcOp *loop = irc_begin_for(&b, zero, irc_const_index(&b, steps), one, outputs, &body);

  IrcValue *step = body.block->arguments.items[0], *input = run[0].routine->operands[IRC_LAYER_INPUT];
  irc_set_name(step, irc_str("step"));
  for (size_t i = 0; i < count; i++)
    input = outputs.items[i] = take_turn(&body, &run[i], paces[i], step, input, body.block->arguments.items[i + 1]);
  irc_scf_yield(&body, outputs);

  irc_replace_uses(irc_result(last), IRC_LAST(irc_results(loop)));
  for (size_t i = count; i--;) {
    IrcValue *whole = output_of(run[i].routine);
    irc_op_erase(run[i].routine);
    if (!whole->first_use) irc_op_erase(whole->owner.op);
  }
}

static void stream_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  Chains chains = find_chains(ctx, arena, function);
  int64_t budget = SMALL_WORKSPACE;
  for (size_t i = 0; i < chains.count; i++) {
    int64_t peak = cut_at_least_cost(chains.items[i], peak_cost, 0);
    if (peak > budget) budget = peak;
  }

  // Every cut is chosen before any tensor changes.
  for (size_t i = 0; i < chains.count; i++) cut_at_least_cost(chains.items[i], turns_cost, budget);
  for (size_t i = 0; i < chains.count; i++) {
    Link *links = chains.items[i]->items;
    for (size_t end = chains.items[i]->count, first; end; end = first) {
      first = links[end - 1].first;
      if (end - first > 1) stream(ctx, links + first, end - first);
    }
  }
}

IrcStatus irc_stream_layers(IrcContext *ctx, IrcOp *module) {
  return irc_may_have_op(ctx, IRC_OP_LOW_ROUTINE) ? irc_run_on_functions(ctx, module, stream_in_function) : IRC_OK;
}

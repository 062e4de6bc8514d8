#include "compiler/lower/observe/live_bytes.h"

#include "compiler/analysis/alias.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/lower/arena/arena.h"

// Sums stop here, far from overflow.
static const int64_t MOST_BYTES = INT64_C(1) << 60;

static int64_t plus(int64_t a, int64_t b) { return irc_max64(a + b < MOST_BYTES ? a + b : MOST_BYTES, -MOST_BYTES); }

static int64_t get_bytes(const IrcTable *table, const IrcOp *op) {
  const int64_t *bytes = irc_map_get(table, op);
  return bytes ? *bytes : 0;
}

static void put_bytes(IrcTable *table, const IrcOp *op, int64_t bytes) {
  int64_t *stored = IRC_NEW(table->arena, int64_t);
  *stored = bytes;
  irc_map_put(table, op, stored);
}

static IrcOp *allocation_of(const IrcValue *buffer) {
  return irc_is_memref(buffer->type) ? irc_defined_by(irc_origin(buffer).value, IRC_OP_MEMREF_ALLOC) : NULL;
}

static bool is_known(int64_t bytes) { return bytes != IRC_DYNAMIC && bytes < MOST_BYTES; }

static int64_t bytes_freed_by(const IrcLiveBytes *live, const IrcOp *dealloc) {
  IrcContext *ctx = live->graph->ctx;
  IrcOrigin origin = irc_origin(irc_memref_dealloc_memref(dealloc));
  const IrcOp *allocation = allocation_of(origin.value);
  const IrcType *type = origin.value->type;

  // What a function is given may be the host's, which was never counted.
  bool is_argument = origin.kind == IRC_ORIGIN_ARGUMENT || origin.kind == IRC_ORIGIN_NOALIAS_ARGUMENT;
  if (is_argument || !irc_is_ranked_memref(type) || (allocation && irc_map_get(&live->results, allocation))) return 0;

  int64_t bytes = allocation ? irc_bytes_needed(ctx, allocation) : irc_bytes_of(ctx, type);
  return is_known(bytes) ? bytes : 0;
}

// Accounts for `next` running after all that `usage` stands for.
static void append(IrcUsage *usage, IrcUsage next) {
  if (next.peak_row && (!usage->peak_row || plus(usage->left, next.row_peak) > usage->row_peak)) {
    usage->peak_row = next.peak_row;
    usage->row_peak = plus(usage->left, next.row_peak);
  }
  usage->peak = irc_max64(usage->peak, plus(usage->left, next.peak));
  usage->left = plus(usage->left, next.left);
  usage->is_open = usage->is_open || next.is_open;
}

static IrcUsage usage_of_op(IrcLiveBytes *live, const IrcOp *op, int64_t before);

// Which of several blocks run is not known, so none of them is trusted to free another's buffers.
static IrcUsage usage_of_region(IrcLiveBytes *live, const IrcRegion *region, int64_t before) {
  IrcUsage usage = {0};
  IRC_FOR_BLOCKS(block, region) {
    int64_t start = usage.left;
    IRC_FOR_OPS(op, block) append(&usage, usage_of_op(live, op, plus(before, usage.left)));
    if (!irc_has_one_block(region)) usage.left = irc_max64(usage.left, start);
  }
  return usage;
}

static IrcUsage usage_of_loop(IrcLiveBytes *live, const IrcOp *loop, int64_t before) {
  IrcUsage trip = {0};
  for (size_t i = 0; i < loop->region_count; i++)
    append(&trip, usage_of_region(live, loop->regions[i], plus(before, trip.left)));

  IrcUsage usage = {.left = irc_max64(trip.left, 0)};
  append(&usage, trip);
  usage.left = irc_max64(trip.left, 0);
  return usage;
}

static IrcUsage usage_of_branch(IrcLiveBytes *live, const IrcOp *branch, int64_t before) {
  IrcUsage usage = {0};
  int64_t left = -MOST_BYTES;
  for (size_t i = 0; i < branch->region_count; i++) {
    append(&usage, usage_of_region(live, branch->regions[i], before));
    left = irc_max64(left, usage.left);
    usage.left = 0;
  }
  usage.left = left;
  return usage;
}

// A callee that has not been measured is further up a recursion.
static IrcUsage usage_of_call(const IrcLiveBytes *live, const IrcOp *call) {
  const IrcOp *callee = irc_callee(live->graph->ctx, call);
  const IrcUsage *measured = irc_map_get(&live->functions, callee);
  if (!measured) return (IrcUsage){.is_open = true};

  IrcUsage usage = {0};
  int64_t results = irc_result_bytes(live, callee);
  append(&usage, is_known(results) ? (IrcUsage){results, results, NULL, 0, false} : (IrcUsage){.is_open = true});
  append(&usage, *measured);
  return usage;
}

static IrcUsage own_usage(IrcLiveBytes *live, const IrcOp *op, int64_t before) {
  IrcContext *ctx = live->graph->ctx;
  if (irc_has_trait(op, IRC_TRAIT_CALL)) return usage_of_call(live, op);
  if (op->region_count) return (irc_has_trait(op, IRC_TRAIT_LOOP) ? usage_of_loop : usage_of_branch)(live, op, before);
  if (op->id == IRC_OP_MEMREF_DEALLOC) return (IrcUsage){.left = -bytes_freed_by(live, op)};
  if (!irc_needs_workspace(ctx, op)) return (IrcUsage){.is_open = op->id == IRC_OP_MEMREF_REALLOC};
  if (irc_map_get(&live->results, op)) return (IrcUsage){0};

  int64_t bytes = irc_bytes_needed(ctx, op);
  return is_known(bytes) ? (IrcUsage){.peak = bytes, .left = bytes} : (IrcUsage){.is_open = true};
}

// `before` is what its function has live when it starts.
static IrcUsage usage_of_op(IrcLiveBytes *live, const IrcOp *op, int64_t before) {
  IrcUsage usage = own_usage(live, op, before);
  const IrcRow *row = irc_map_get(&live->rows, op);
  if (row) {
    usage.peak_row = row;
    usage.row_peak = usage.peak;
  }
  if (row || irc_has_trait(op, IRC_TRAIT_CALL)) put_bytes(&live->sites, op, row ? plus(before, usage.peak) : before);
  return usage;
}

// Notes the allocations that a public function returns, and under its own op their bytes.
static void find_results(IrcLiveBytes *live, const IrcOp *function) {
  int64_t total = 0;
  IRC_FOR_INNER_BLOCKS(block, function) {
    for (size_t i = 0; irc_has_trait(block->last, IRC_TRAIT_RETURNS) && i < block->last->operand_count; i++) {
      IrcOp *allocation = allocation_of(block->last->operands[i]);
      if (!allocation || irc_map_get(&live->results, allocation)) continue;

      irc_map_put(&live->results, allocation, allocation);
      total = irc_static_add(total, irc_bytes_needed(live->graph->ctx, allocation));
    }
  }
  put_bytes(&live->results, function, total);
}

IrcLiveBytes irc_live_bytes(const IrcCallGraph *graph, IrcRows rows) {
  IrcArena *scratch = &graph->ctx->scratch;
  IrcTable empty = {.arena = scratch};
  IrcLiveBytes live = {graph, empty, empty, empty, empty, empty};
  for (size_t i = 0; i < rows.count; i++) irc_map_put(&live.rows, rows.items[i].op, &rows.items[i]);

  // Usage goes from callees to callers...
  for (size_t i = 0; i < graph->nodes.count; i++) {
    const IrcOp *function = graph->nodes.items[i]->function;
    if (irc_is_public_function(function)) find_results(&live, function);

    IrcUsage *usage = IRC_NEW(scratch, IrcUsage);
    *usage = usage_of_region(&live, function->regions[0], 0);
    irc_map_put(&live.functions, function, usage);
  }

  // ...and what is live already the other way.
  for (size_t i = graph->nodes.count; i--;) {
    const IrcCallNode *caller = graph->nodes.items[i];
    for (size_t j = 0; j < caller->calls.count; j++) {
      const IrcOp *call = caller->calls.items[j], *callee = irc_callee(graph->ctx, call);
      int64_t base = plus(get_bytes(&live.bases, caller->function), get_bytes(&live.sites, call));
      if (!irc_is_public_function(callee) && base > get_bytes(&live.bases, callee))
        put_bytes(&live.bases, callee, base);
    }
  }
  return live;
}

IrcUsage irc_usage_of(const IrcLiveBytes *live, const IrcOp *function) {
  return *(const IrcUsage *)irc_map_get(&live->functions, function);
}

int64_t irc_bytes_live_in(const IrcLiveBytes *live, const IrcRow *row) {
  return plus(get_bytes(&live->bases, irc_enclosing(row->op, IRC_TRAIT_FUNCTION)), get_bytes(&live->sites, row->op));
}

int64_t irc_result_bytes(const IrcLiveBytes *live, const IrcOp *function) {
  return get_bytes(&live->results, function);
}

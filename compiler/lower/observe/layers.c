#include "compiler/lower/observe/layers.h"

#include "compiler/dialect/low/entry.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/transform/describe.h"

// A loop or a copy of fewer elements takes no longer than reading the clock.
enum { LEAST_TRIPS = 256 };

// The functions that `graph` flags are searched for rows: the public ones, and those that lead to one or to a kernel.
typedef struct {
  const IrcCallGraph *graph;
  IrcSourceMap lines;
  IrcRows rows;
} Finder;

static bool leads_to_rows(const Finder *f, const IrcOp *op) {
  for (const IrcOp *inner = op; inner; inner = irc_walk_next(op, inner))
    if (irc_has_trait(inner, IRC_TRAIT_CALL) && irc_callee_node(f->graph, inner)->flag) return true;
  return false;
}

// How many trips its innermost loops make; LEAST_TRIPS if it may be that many.
static int64_t count_trips(const IrcOp *op) {
  int64_t lower = 0, upper = 1, inner = 0;
  if (op->id == IRC_OP_SCF_FOR) {
    bool is_static =
        irc_match_int(irc_scf_for_lower_bound(op), &lower) && irc_match_int(irc_scf_for_upper_bound(op), &upper);
    if (!is_static || lower < 0 || upper < lower || upper - lower >= LEAST_TRIPS) return LEAST_TRIPS;
  } else if (irc_has_trait(op, IRC_TRAIT_LOOP | IRC_TRAIT_CALL)) {
    return LEAST_TRIPS;
  }

  IRC_FOR_INNER_BLOCKS(block, op) {
    IRC_FOR_OPS(child, block) inner += count_trips(child);
  }
  int64_t trips = (upper - lower) * (op->id == IRC_OP_SCF_FOR && !inner ? 1 : inner);
  return trips < LEAST_TRIPS ? trips : LEAST_TRIPS;
}

static bool is_large(const IrcType *memref) {
  return memref->is_unranked || irc_element_count(memref) == IRC_DYNAMIC || irc_element_count(memref) >= LEAST_TRIPS;
}

// What an op that is no kernel does, or null if that is too little for a row.
static const char *summary_of(const Finder *f, const IrcOp *op) {
  IrcContext *ctx = f->graph->ctx;
  if (irc_has_trait(op, IRC_TRAIT_LOOP)) return count_trips(op) < LEAST_TRIPS ? NULL : "loops";
  if (op->id == IRC_OP_LOW_ROUTINE) return irc_low_routine_function(op).data;
  if (op->id == IRC_OP_MEMREF_COPY && is_large(irc_memref_copy_source(op)->type))
    return irc_format(&ctx->scratch, "copy: %s", irc_shape_text(ctx, irc_memref_copy_source(op)->type));
  if (!irc_has_trait(op, IRC_TRAIT_CALL)) return NULL;

  const IrcCallNode *callee = irc_callee_node(f->graph, op);
  bool may_be_long = callee->has_loops || callee->calls.count;
  return may_be_long ? irc_format(&ctx->scratch, "call of @%s", irc_label(ctx, irc_public_name(callee->function)))
                     : NULL;
}

static void add_row(Finder *f, IrcRow row, IrcStr fallback_name) {
  IrcContext *ctx = f->graph->ctx;
  row.name = irc_layer_name(ctx, row.op->loc);
  if (!*row.name) row.name = irc_label(ctx, fallback_name);
  row.source = irc_layer_source(ctx, &f->lines, row.op->loc);
  IRC_PUSH(&ctx->scratch, &f->rows, row);
}

static void search(Finder *f, const IrcOp *parent, IrcStr function_name) {
  IrcContext *ctx = f->graph->ctx;
  IRC_FOR_INNER_BLOCKS(block, parent) {
    IrcOp *dynamic_work = NULL;
    IRC_FOR_OPS(op, block) {
      IrcLayer layer = irc_has_trait(op, IRC_TRAIT_CALL) ? irc_layer_of(op) : (IrcLayer){0};
      const char *summary = layer.computes.length || leads_to_rows(f, op) ? NULL : summary_of(f, op);

      if (op->id == IRC_OP_LOW_CALL && irc_str_is(irc_low_call_function(op), IRC_DYNAMIC_WORK)) {
        dynamic_work = op;
      } else if (layer.computes.length) {
        IrcRow row = {op, .summary = irc_layer_summary(ctx, layer), .work = layer.work, .dynamic_work = dynamic_work};
        add_row(f, row, irc_symbol_name(irc_callee(ctx, op))->bytes);
        dynamic_work = NULL;
      } else if (summary) {
        add_row(f, (IrcRow){op, .summary = summary}, function_name);
      } else {
        search(f, op, function_name);
      }
    }
  }
}

IrcRows irc_find_layers(const IrcCallGraph *graph, const IrcOp *module) {
  IrcArena *scratch = &graph->ctx->scratch;
  Finder f = {.graph = graph, .lines = irc_source_map(graph->ctx, scratch)};
  for (size_t i = 0; i < graph->nodes.count; i++) {
    IrcCallNode *node = graph->nodes.items[i];
    node->flag = irc_is_kernel(node->function) || irc_is_public_function(node->function);
  }
  irc_flag_callers(graph, scratch);

  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (irc_is_defined_function(op) && irc_node_of(graph, op)->flag && !irc_is_kernel(op))
      search(&f, op, irc_str(irc_format(scratch, "@%.*s", IRC_STR_ARGS(irc_public_name(op)))));
  }
  return f.rows;
}

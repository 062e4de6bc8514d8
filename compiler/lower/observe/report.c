// The parts of --report on layers and buffers. driver/storage_report.c adds the stack and the constants.
#include <inttypes.h>

#include "compiler/dialect/low/entry.h"
#include "compiler/lower/observe/live_bytes.h"
#include "compiler/lower/passes.h"

static const char *work_text(IrcContext *ctx, int64_t work) {
  return work == IRC_DYNAMIC ? "?" : work ? irc_format(&ctx->scratch, "%" PRId64, work) : "-";
}

static void put_table(IrcContext *ctx, const IrcLiveBytes *live, IrcRows rows) {
  size_t name_width = strlen("layer"), source_width = strlen("source");
  for (size_t i = 0; i < rows.count; i++) {
    name_width = irc_max(name_width, strlen(rows.items[i].name));
    source_width = irc_max(source_width, strlen(rows.items[i].source));
  }

  irc_putf(ctx->report, "%-*s  %-*s  %12s  %10s  %s\n", (int)name_width, "layer", (int)source_width, "source",
           "operations", "live bytes", "computes");
  for (size_t i = 0; i < rows.count; i++) {
    const IrcRow *row = &rows.items[i];
    irc_putf(ctx->report, "%-*s  %-*s  %12s  %10" PRId64 "  %s\n", (int)name_width, row->name, (int)source_width,
             row->source, work_text(ctx, row->work), irc_bytes_live_in(live, row), row->summary);
  }
}

static void put_totals(IrcContext *ctx, IrcRows rows) {
  int64_t work = 0;
  size_t dynamic_count = 0;
  for (size_t i = 0; i < rows.count; i++) {
    int64_t sum = irc_static_add(work, rows.items[i].work);
    if (sum == IRC_DYNAMIC) dynamic_count++;
    else work = sum;
  }

  irc_putf(ctx->report, "\nOperations: %" PRId64 " in %zu layer%s", work, rows.count, rows.count == 1 ? "" : "s");
  if (dynamic_count) irc_putf(ctx->report, ", without those of %zu with dynamic sizes", dynamic_count);
  irc_put_char(ctx->report, '\n');
}

static void put_peak(IrcContext *ctx, const IrcOp *function, IrcUsage usage) {
  const IrcRow *row = usage.peak_row;
  if (!row || usage.row_peak <= 0) return;

  irc_putf(ctx->report, "Peak of @%s: %" PRId64 " bytes%s are live in %s%s%s\n",
           irc_label(ctx, irc_public_name(function)), usage.row_peak, usage.is_open ? " of static size" : "", row->name,
           *row->source ? ", " : "", row->source);
}

// Before memory is planned, while each buffer still has its own lifetime.
IrcStatus irc_report_layers(IrcContext *ctx, IrcOp *module) {
  if (!ctx->report) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  IrcRows rows = irc_find_layers(&graph, module);
  IrcLiveBytes live = irc_live_bytes(&graph, rows);

  put_table(ctx, &live, rows);
  put_totals(ctx, rows);
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (irc_is_public_function(op)) put_peak(ctx, op, irc_usage_of(&live, op));
  }

  // The C must be the same with and without a report.
  for (size_t i = 0; i < rows.count && !ctx->profiles; i++) irc_set_layer(ctx, rows.items[i].op, (IrcLayer){0});
  return IRC_OK;
}

static void put_heap(IrcContext *ctx, const IrcLiveBytes *live, const IrcOp *function) {
  IrcUsage usage = irc_usage_of(live, function);
  int64_t results = irc_result_bytes(live, function);

  irc_putf(ctx->report, "%" PRId64 " bytes from the heap", usage.peak);
  if (usage.is_open) irc_put(ctx->report, ", and more that is known only at run time");
  if (results == IRC_DYNAMIC) irc_put(ctx->report, ", beside the results");
  else if (results) irc_putf(ctx->report, ", beside %" PRId64 " for the results", results);
}

// After it is planned.
IrcStatus irc_report_workspace(IrcContext *ctx, IrcOp *module) {
  if (!ctx->report) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  IrcLiveBytes live = irc_live_bytes(&graph, (IrcRows){0});

  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (!irc_is_public_function(op)) continue;

    irc_putf(ctx->report, "Workspace of @%s: ", irc_label(ctx, irc_public_name(op)));
    if (irc_entry_of(op).name) irc_putf(ctx->report, "%" PRId64 " bytes", irc_entry_of(op).workspace_bytes);
    else put_heap(ctx, &live, op);
    irc_put_char(ctx->report, '\n');
  }
  return IRC_OK;
}

// For --profile: reads the clock around each layer and each public function. It runs once memory is planned, so the
// program that is timed is the one that would have run. emit/profile.c defines the functions that it calls.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/lower/observe/layers.h"
#include "compiler/lower/passes.h"

static void time_layer(IrcContext *ctx, IrcRow row, size_t position) {
  const IrcType *i64 = irc_i64_type(ctx);
  IrcBuilder b = irc_builder_before(ctx, row.op);
  IrcValue *start = irc_call_runtime(&b, "irc_timing_now", IRC_NO_VALUES, i64);
  irc_set_name(start, irc_str("start"));

  b = irc_builder_after(ctx, row.op);
  IrcValue *work = row.dynamic_work ? irc_low_call_arguments(row.dynamic_work).items[0]
                                    : irc_const_int(&b, i64, row.work == IRC_DYNAMIC ? 0 : row.work);
  irc_call_runtime(&b, "irc_profile_add", IRC_VALUES(irc_const_index(&b, (int64_t)position), start, work), NULL);

  if (row.dynamic_work) irc_op_erase(row.dynamic_work);
  irc_set_layer(ctx, row.op, (IrcLayer){0});
}

static void time_function(IrcContext *ctx, const IrcOp *function) {
  IrcBuilder b = irc_builder_before(ctx, irc_entry_block(function)->first);
  irc_call_runtime(&b, "irc_profile_enter", IRC_NO_VALUES, NULL);

  IRC_FOR_INNER_BLOCKS(block, function) {
    b = irc_builder_before(ctx, block->last);
    if (irc_has_trait(block->last, IRC_TRAIT_RETURNS)) irc_call_runtime(&b, "irc_profile_leave", IRC_NO_VALUES, NULL);
  }
}

IrcStatus irc_add_profile(IrcContext *ctx, IrcOp *module) {
  if (irc_dictionary_get(module->discardable, IRC_PROFILE_ATTR)) return IRC_OK;
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  IrcRows rows = irc_find_layers(&graph, module);

  IrcAttrs table = {0};
  for (size_t i = 0; i < rows.count; i++) {
    IrcRow row = rows.items[i];
    time_layer(ctx, row, i);
    IrcAttrs texts = IRC_ATTRS(irc_string_attr(ctx, irc_str(row.name)), irc_string_attr(ctx, irc_str(row.source)),
                               irc_string_attr(ctx, irc_str(row.summary)));
    IRC_PUSH(&ctx->scratch, &table, irc_array_attr(ctx, texts));
  }
  module->discardable = irc_dictionary_with(ctx, module->discardable, IRC_PROFILE_ATTR, irc_array_attr(ctx, table));

  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (irc_is_public_function(op)) time_function(ctx, op);
  }
  return IRC_OK;
}

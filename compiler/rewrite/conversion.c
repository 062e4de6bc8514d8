// A split value's `note` is its IrcValues. It keeps its uses until their ops are converted in turn.
#include "compiler/rewrite/conversion.h"

#include "compiler/ir/cfg.h"

IrcValues irc_parts(const IrcConversion *conversion, IrcValue *const *value) {
  return conversion->is_split((*value)->type) ? *(IrcValues *)(*value)->note : irc_values(value, 1);
}

IrcValues irc_all_parts(const IrcConversion *conversion, IrcValues values) {
  IrcValues all = {0};
  for (size_t i = 0; i < values.count; i++) {
    IrcValues parts = irc_parts(conversion, &values.items[i]);
    IRC_PUSH_ALL(&conversion->ctx->scratch, &all, parts);
  }
  return all;
}

static void record_parts(const IrcConversion *conversion, IrcValue *whole, IrcValues parts) {
  IrcContext *ctx = conversion->ctx;
  parts = irc_values(irc_arena_copy(conversion->arena, parts.items, parts.count, sizeof *parts.items), parts.count);
  whole->note = irc_arena_copy(conversion->arena, &parts, 1, sizeof parts);
  for (size_t i = 0; irc_has_source_name(whole) && i < parts.count; i++) {
    if (parts.items[i]->name_length || irc_constant_of(parts.items[i])) continue;
    const char *suffix = conversion->part_suffix(ctx, whole->type, i);
    irc_set_name(parts.items[i],
                 irc_str(irc_format(&ctx->arena, "%.*s%s", IRC_STR_ARGS(irc_value_name(whole)), suffix)));
  }
}

IrcStatus irc_converted_to(IrcConversion *conversion, IrcOp *op, IrcValues parts) {
  for (size_t i = 0, at = 0; i < op->result_count; i++) {
    IrcValue *result = op->results[i];
    bool is_split = conversion->is_split(result->type);
    size_t count = is_split ? conversion->part_types(conversion->ctx, result->type).count : 1;
    if (is_split) record_parts(conversion, result, irc_values_slice(parts, at, count));
    else irc_replace_value(&conversion->builder, result, parts.items[at]);
    at += count;
  }
  irc_erase_op(&conversion->builder, op);
  return IRC_OK;
}

static bool any_is_split(const IrcConversion *conversion, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (conversion->is_split(values.items[i]->type)) return true;
  return false;
}

// New values to stand in place of results or block arguments.
static IrcValues split_definitions(const IrcConversion *conversion, IrcValues values) {
  IrcContext *ctx = conversion->ctx;
  for (size_t i = 0; i < values.count; i++) {
    if (!conversion->is_split(values.items[i]->type)) continue;
    IrcTypes types = conversion->part_types(ctx, values.items[i]->type);
    IrcValues parts = {0};
    for (size_t j = 0; j < types.count; j++) {
      IRC_PUSH(&ctx->scratch, &parts, irc_value_new(ctx, types.items[j]));
      IRC_LAST(parts)->is_argument = true;  // Until it is adopted, so that nothing looks for its op.
    }
    record_parts(conversion, values.items[i], parts);
  }
  return irc_all_parts(conversion, values);
}

static bool only_passes_on(const IrcConversion *conversion, const IrcOp *op) {
  for (size_t i = 0; i < op->def->operand_count; i++)
    if (op->def->operands[i].arity != IRC_MANY && any_is_split(conversion, irc_segment(op, i))) return false;
  for (size_t i = 0; i < op->def->result_count; i++)
    if (op->def->results[i].arity != IRC_MANY && any_is_split(conversion, irc_result_group(op, i))) return false;
  return true;
}

IrcStatus irc_split_in_place(IrcConversion *conversion, IrcOp *op) {
  IrcContext *ctx = conversion->ctx;
  bool splits_operands = any_is_split(conversion, irc_operands(op)),
       splits_results = any_is_split(conversion, irc_results(op));
  if (!splits_operands && !splits_results) return IRC_OK;
  if (!only_passes_on(conversion, op)) return irc_op_error(ctx, op, "cannot be compiled with these types");
  IrcValues *segments = IRC_NEW_ARRAY(&ctx->scratch, IrcValues, irc_segment_count(op));
  for (size_t i = 0; i < irc_segment_count(op); i++) segments[i] = irc_all_parts(conversion, irc_segment(op, i));
  if (splits_operands) irc_set_segments(ctx, op, segments);
  if (splits_results) irc_set_results(ctx, op, split_definitions(conversion, irc_results(op)));
  return IRC_OK;
}

static IrcStatus convert_regions(IrcConversion *conversion, IrcOp *op);

static IrcStatus convert_block(IrcConversion *conversion, IrcBlock *block) {
  IrcContext *ctx = conversion->ctx;
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  if (any_is_split(conversion, block->arguments))
    irc_set_arguments(ctx, block, split_definitions(conversion, block->arguments));
  IRC_FOR_OPS(op, block) {
    IRC_TRY(convert_regions(conversion, op));
    IrcConverter *converter = conversion->converter_for(op);
    conversion->builder = irc_builder_before(ctx, op);
    IRC_TRY((converter ? converter : irc_split_in_place)(conversion, op));
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}

static IrcStatus convert_regions(IrcConversion *conversion, IrcOp *op) {
  for (size_t i = 0; i < op->region_count; i++) {
    IrcRegion *region = op->regions[i];
    if (irc_has_one_block(region)) {
      IRC_TRY(convert_block(conversion, region->first));
      continue;
    }
    IrcCfg cfg = irc_cfg(conversion->arena, region);
    irc_erase_unreachable_blocks(region);
    for (size_t j = 0; j < cfg.count; j++) IRC_TRY(convert_block(conversion, cfg.nodes[j].block));
  }
  return IRC_OK;
}

IrcStatus irc_convert_body(IrcConversion *conversion, IrcOp *function) { return convert_regions(conversion, function); }

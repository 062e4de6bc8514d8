// What the lowerings of all constructs build.
#include "compiler/lower/omp/lowering.h"

void irc_omp_add_clause(IrcBuilder *b, IrcPragma *pragma, const char *clause, IrcValue *argument) {
  if (!argument) return;
  pragma->text = irc_format(&b->ctx->scratch, "%s %s", pragma->text, clause);
  IRC_PUSH(&b->ctx->scratch, &pragma->arguments, argument);
}

void irc_omp_standalone(IrcBuilder *b, const char *text) { irc_low_directive(b, IRC_NO_VALUES, irc_str(text)); }

static IrcBuilder enter_block_of(const IrcBuilder *b, const IrcOp *directive, IrcTypes arguments) {
  IrcBuilder inside = irc_begin_block(b, directive->regions[0], arguments);
  inside.before = irc_low_end(&inside);
  return inside;
}

IrcBuilder irc_omp_enter_directive(IrcBuilder *b, IrcPragma pragma) {
  return enter_block_of(b, irc_low_directive(b, pragma.arguments, irc_str(pragma.text)), IRC_NO_TYPES);
}

IrcBuilder irc_omp_enter_shared_loop(IrcBuilder *b, IrcPragma pragma, IrcValue *lower, IrcValue *upper) {
  IrcOp *loop = irc_low_shared_loop(b, lower, upper, pragma.arguments, irc_str(pragma.text));
  return enter_block_of(b, loop, IRC_TYPES(lower->type));
}

IrcBuilder irc_omp_enter_if(IrcBuilder *b, IrcValue *condition) {
  IrcBuilder inside;
  irc_begin_if(b, condition, IRC_NO_TYPES, &inside);
  inside.before = irc_scf_yield(&inside, IRC_NO_VALUES);
  return inside;
}

static bool leaves_region(const IrcOp *op) { return op->id == IRC_OP_OMP_TERMINATOR || op->id == IRC_OP_OMP_YIELD; }

IrcValues irc_omp_inline(IrcBuilder *b, IrcRegion *region, IrcValues arguments) {
  IrcContext *ctx = b->ctx;
  IrcBlock *entry = region->first;
  arguments.count = entry->arguments.count;
  if (!entry->next && leaves_region(entry->last)) return irc_inline_block(b, entry, arguments);

  for (size_t i = 0; i < arguments.count; i++) irc_replace_value(b, entry->arguments.items[i], arguments.items[i]);
  irc_set_arguments(ctx, entry, IRC_NO_VALUES);

  IrcTypes types = {0};
  IRC_FOR_BLOCKS(block, region) {
    IrcOp *last = block->last;
    if (!leaves_region(last)) continue;
    types = irc_types_of(ctx, irc_operands(last));
    IrcBuilder end = irc_builder_before(ctx, last);
    irc_scf_yield(&end, irc_operands(last));
    irc_op_erase(last);
  }

  IrcOp *wrapper = irc_scf_execute_region(b, types);
  irc_region_take_blocks(irc_scf_execute_region_body(wrapper), region);
  return irc_results(wrapper);
}

IrcValues irc_omp_run_recipe(IrcBuilder *b, const IrcRegion *recipe, IrcValues arguments) {
  IrcOp *holder = irc_scf_execute_region(b, IRC_NO_TYPES);
  irc_clone_region(b, recipe, holder->regions[0], &(IrcTable){.arena = &b->ctx->scratch});
  IrcValues results = irc_omp_inline(b, holder->regions[0], arguments);
  irc_op_erase(holder);
  return results;
}

IrcValue *irc_omp_ask(IrcBuilder *b, const char *question, const IrcType *type) {
  const char *function = irc_format(&b->ctx->scratch, "irc_omp_%s", question);
  return irc_convert_int(b, irc_call_runtime(b, function, IRC_NO_VALUES, irc_i32_type(b->ctx)), type, true);
}

IrcValue *irc_omp_at_least(IrcBuilder *b, IrcValue *value, int64_t least, const IrcType *type) {
  if (!value) return NULL;
  value = irc_convert_int(b, value, type, true);
  return irc_arith_maxsi(b, value, irc_const_int(b, type, least));
}

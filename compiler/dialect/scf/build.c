#include "compiler/dialect/scf/build.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/ir/symbol.h"

IrcBuilder irc_begin_block(const IrcBuilder *b, IrcRegion *region, IrcTypes argument_types) {
  return irc_builder_at(b, irc_block_new(b->ctx, region, argument_types), NULL);
}

IrcOp *irc_begin_for(IrcBuilder *b, IrcValue *lower, IrcValue *upper, IrcValue *step, IrcValues initial,
                     IrcBuilder *body) {
  IrcOp *loop = irc_scf_for(b, lower, upper, step, initial, irc_types_of(b->ctx, initial));
  *body = irc_begin_block(b, irc_scf_for_body(loop), IRC_TYPES(lower->type));
  for (size_t i = 0; i < initial.count; i++) irc_add_argument(b->ctx, body->block, initial.items[i]->type);
  return loop;
}

IrcOp *irc_begin_if(IrcBuilder *b, IrcValue *condition, IrcTypes types, IrcBuilder *body) {
  IrcOp *branch = irc_scf_if(b, condition, types);
  *body = irc_begin_block(b, irc_scf_if_then_region(branch), IRC_NO_TYPES);
  return branch;
}

IrcValues irc_enter_loop_nest(IrcBuilder *b, IrcValues sizes) {
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1);
  IrcValues variables = {0};
  for (size_t i = 0; i < sizes.count; i++) {
    IrcBuilder body;
    irc_begin_for(b, zero, sizes.items[i], one, IRC_NO_VALUES, &body);
    body.before = irc_scf_yield(&body, IRC_NO_VALUES);
    *b = body;
    IRC_PUSH(&b->ctx->scratch, &variables, body.block->arguments.items[0]);
    irc_set_name(IRC_LAST(variables), irc_str("i"));
  }
  return variables;
}

// The body goes into an scf.execute_region, which a single block then leaves.
void irc_inline_call(IrcContext *ctx, IrcOp *call, const IrcOp *callee) {
  IrcBuilder b = irc_builder_before(ctx, call);
  IrcOp *wrapper = irc_scf_execute_region(&b, irc_signature(callee)->results);
  IrcRegion *body = irc_scf_execute_region_body(wrapper);
  irc_clone_region(&b, callee->regions[0], body, &(IrcTable){.arena = &ctx->scratch});
  IrcValues arguments = irc_call_arguments(call);
  for (size_t i = 0; i < arguments.count; i++) irc_replace_uses(body->first->arguments.items[i], arguments.items[i]);
  irc_set_arguments(ctx, body->first, IRC_NO_VALUES);
  IRC_FOR_BLOCKS(block, body) {
    IrcOp *last = block->last;
    if (!irc_has_trait(last, IRC_TRAIT_RETURNS)) continue;
    IrcBuilder end = irc_builder_before(ctx, last);
    irc_scf_yield(&end, irc_operands(last));
    irc_op_erase(last);
  }
  irc_replace_op(&b, call, irc_results(wrapper));
  b = irc_builder_before(ctx, wrapper);
  irc_scf_execute_region_simplify(&b, wrapper);
}

// In a loop, every variable starts as an argument of its own. If it is still that at the end, the argument is dropped.
#include "compiler/lower/sparse/code.h"

#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/scf/build.h"

IrcCode *irc_begin_code(const IrcBuilder *b) {
  IrcCode *c = IRC_NEW(&b->ctx->scratch, IrcCode);
  c->b = *b;
  c->ctx = b->ctx;
  c->yes = irc_const_int(&c->b, irc_i1_type(c->ctx), 1);
  c->no = irc_const_int(&c->b, irc_i1_type(c->ctx), 0);
  c->zero = irc_const_index(&c->b, 0);
  c->one = irc_const_index(&c->b, 1);
  return c;
}

// Variables.

void irc_track_variable(IrcCode *c, IrcValue **place) { IRC_PUSH(&c->ctx->scratch, &c->variables, place); }

IrcValue **irc_new_variable(IrcCode *c, IrcValue *initial) {
  IrcValue **place = irc_arena_copy(&c->ctx->scratch, &initial, 1, sizeof initial);
  irc_track_variable(c, place);
  return place;
}

static IrcValues current_values(const IrcCode *c) {
  IrcValues values = {0};
  for (size_t i = 0; i < c->variables.count; i++) IRC_PUSH(&c->ctx->scratch, &values, *c->variables.items[i]);
  return values;
}

// Also ends the variables that have no value in the list.
static void assign_all(IrcCode *c, IrcValues values) {
  c->variables.count = values.count;
  for (size_t i = 0; i < values.count; i++) *c->variables.items[i] = values.items[i];
}

// Opening.

static void push_scope(IrcCode *c, IrcOp *op) {
  IRC_PUSH(&c->ctx->scratch, &c->scopes, (IrcScope){op, c->b, .initial = current_values(c)});
}

static void enter_loop_region(IrcCode *c, IrcRegion *region, IrcTypes leading) {
  c->b = irc_begin_block(&c->b, region, leading);
  for (size_t i = 0; i < c->variables.count; i++)
    *c->variables.items[i] = irc_add_argument(c->ctx, c->b.block, (*c->variables.items[i])->type);
}

IrcValue *irc_open_for(IrcCode *c, IrcValue *begin, IrcValue *end) {
  IrcOp *loop = irc_scf_for(&c->b, begin, end, c->one, IRC_NO_VALUES, IRC_NO_TYPES);
  push_scope(c, loop);
  enter_loop_region(c, irc_scf_for_body(loop), IRC_TYPES(c->ctx->index));
  return c->b.block->arguments.items[0];
}

void irc_open_while(IrcCode *c) {
  IrcOp *loop = irc_scf_while(&c->b, IRC_NO_VALUES, IRC_NO_TYPES);
  push_scope(c, loop);
  enter_loop_region(c, irc_scf_while_before(loop), IRC_NO_TYPES);
}

void irc_open_while_body(IrcCode *c, IrcValue *condition) {
  irc_scf_condition(&c->b, condition, IRC_NO_VALUES);
  assign_all(c, IRC_LAST(c->scopes).initial);
  enter_loop_region(c, irc_scf_while_after(IRC_LAST(c->scopes).op), IRC_NO_TYPES);
}

void irc_open_choice(IrcCode *c, IrcValue *condition) {
  IrcBuilder inside;
  push_scope(c, irc_begin_if(&c->b, condition, IRC_NO_TYPES, &inside));
  c->b = inside;
}

void irc_open_if(IrcCode *c, IrcValue *condition) {
  if (condition == c->yes) push_scope(c, NULL);
  else irc_open_choice(c, condition);
}

void irc_open_else(IrcCode *c) {
  IrcScope *scope = &IRC_LAST(c->scopes);
  scope->at_then = current_values(c);
  assign_all(c, scope->initial);
  c->b = irc_begin_block(&c->b, irc_scf_if_else_region(scope->op), IRC_NO_TYPES);
}

// Closing.

static IrcValues picked(IrcContext *ctx, IrcValues values, const bool *changes, size_t count) {
  IrcValues chosen = {0};
  for (size_t i = 0; i < count; i++)
    if (changes[i]) IRC_PUSH(&ctx->scratch, &chosen, values.items[i]);
  return chosen;
}

static void yield_changes(const IrcCode *c, IrcBlock *block, IrcValues values, const bool *changes) {
  IrcBuilder end = irc_builder_at(&c->b, block, NULL);
  irc_scf_yield(&end, picked(c->ctx, values, changes, IRC_LAST(c->scopes).initial.count));
}

// Leaves the block only the arguments of the variables that change, and gives those.
static IrcValues drop_unchanged_arguments(const IrcCode *c, IrcBlock *block, const bool *changes) {
  IrcValues initial = IRC_LAST(c->scopes).initial;
  size_t leading = block->arguments.count - initial.count;
  IrcValues kept = irc_values_copy(c->ctx, irc_values_slice(block->arguments, 0, leading));
  for (size_t i = 0; i < initial.count; i++) {
    IrcValue *argument = block->arguments.items[leading + i];
    if (changes[i]) IRC_PUSH(&c->ctx->scratch, &kept, argument);
    else irc_replace_uses(argument, initial.items[i]);
  }
  irc_set_arguments(c->ctx, block, kept);
  return irc_values_from(kept, leading);
}

static void close_loop(const IrcCode *c, const IrcScope *scope, bool *changes) {
  IrcContext *ctx = c->ctx;
  IrcBlock *body = c->b.block;
  size_t count = scope->initial.count;
  for (size_t i = 0; i < count; i++)
    changes[i] = *c->variables.items[i] != body->arguments.items[body->arguments.count - count + i];

  yield_changes(c, body, current_values(c), changes);
  drop_unchanged_arguments(c, body, changes);
  irc_set_segment(ctx, scope->op, scope->op->def->operand_count - 1u, picked(ctx, scope->initial, changes, count));
  if (scope->op->id != IRC_OP_SCF_WHILE) return;

  IrcBlock *test = irc_scf_while_before(scope->op)->first;
  irc_set_segment(ctx, test->last, IRC_SCF_CONDITION_ARGS, drop_unchanged_arguments(c, test, changes));
}

static void close_conditional(IrcCode *c, const IrcScope *scope, bool *changes) {
  IrcRegion *otherwise = irc_scf_if_else_region(scope->op);
  bool has_else = otherwise->first;
  IrcValues at_then = has_else ? scope->at_then : current_values(c);
  IrcValues at_else = has_else ? current_values(c) : scope->initial;

  for (size_t i = 0; i < scope->initial.count; i++) {
    changes[i] = at_then.items[i] != scope->initial.items[i] || at_else.items[i] != scope->initial.items[i];
    if (changes[i] && !otherwise->first) irc_block_new(c->ctx, otherwise, IRC_NO_TYPES);
  }
  yield_changes(c, irc_scf_if_then_region(scope->op)->first, at_then, changes);
  if (otherwise->first) yield_changes(c, otherwise->first, at_else, changes);
}

void irc_close_scope(IrcCode *c) {
  IrcScope scope = IRC_LAST(c->scopes);
  size_t count = scope.initial.count;
  if (scope.op) {
    bool *changes = IRC_NEW_ARRAY(&c->ctx->scratch, bool, count);
    if (scope.op->id == IRC_OP_SCF_IF) close_conditional(c, &scope, changes);
    else close_loop(c, &scope, changes);

    for (size_t i = 0; i < count; i++)
      if (changes[i]) scope.initial.items[i] = irc_value_new(c->ctx, scope.initial.items[i]->type);
    irc_set_results(c->ctx, scope.op, picked(c->ctx, scope.initial, changes, count));
    assign_all(c, scope.initial);
    c->b = scope.outside;
  }
  c->variables.count = count;
  c->scopes.count--;
}

void irc_close_scopes(IrcCode *c, size_t depth) {
  while (c->scopes.count > depth) irc_close_scope(c);
}

// Conditions.

IrcValue *irc_both(IrcCode *c, IrcValue *x, IrcValue *y) {
  if (x == c->no || y == c->yes || x == y) return x;
  return y == c->no || x == c->yes ? y : irc_arith_andi(&c->b, x, y);
}

IrcValue *irc_either(IrcCode *c, IrcValue *x, IrcValue *y) {
  if (x == c->yes || y == c->no || x == y) return x;
  return y == c->yes || x == c->no ? y : irc_arith_ori(&c->b, x, y);
}

IrcValue *irc_negation(IrcCode *c, IrcValue *x) {
  return x == c->yes ? c->no : x == c->no ? c->yes : irc_arith_xori(&c->b, x, c->yes);
}

IrcValue *irc_choose(IrcCode *c, IrcValue *condition, IrcValue *x, IrcValue *y) {
  return condition == c->yes ? x : condition == c->no ? y : irc_arith_select(&c->b, condition, x, y);
}

void irc_insist(IrcCode *c, IrcValue *condition, const char *message) {
  if (condition == c->yes) return;
  irc_cf_assert(&c->b, condition, irc_str(irc_format(&c->ctx->scratch, "irc: sparse tensor: %s", message)));
}

// In a loop, every variable starts as an argument of its own. If it is still that at the end, the argument is dropped.
#include "compiler/lower/sparse/code.h"

#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"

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

// Indices.

IrcValue *irc_scale_index(IrcCode *c, IrcValue *x, size_t factor, size_t addend) {
  if (factor != 1) x = irc_multiply_indices(&c->b, x, irc_const_index(&c->b, (int64_t)factor));
  return addend ? irc_add_indices(&c->b, x, irc_const_index(&c->b, (int64_t)addend)) : x;
}

IrcValue *irc_quotient(IrcCode *c, IrcValue *x, int64_t divisor) {
  int64_t known;
  if (irc_match_int(x, &known)) return irc_const_index(&c->b, known / divisor);
  return divisor == 1 ? x : irc_arith_divui(&c->b, x, irc_const_index(&c->b, divisor));
}

IrcValue *irc_remainder(IrcCode *c, IrcValue *x, int64_t divisor) {
  return irc_arith_remui(&c->b, x, irc_const_index(&c->b, divisor));
}

// Elements.

static IrcValue *signless(IrcCode *c, IrcValue *x) {
  return irc_with_signedness(&c->b, x, irc_signless_type(c->ctx, x->type));
}

IrcValue *irc_zero_element(IrcCode *c, const IrcType *type) {
  if (!irc_is_complex(type)) return irc_zero_of(&c->b, type);
  IrcValue *zero = irc_zero_of(&c->b, type->element);
  return irc_complex_create(&c->b, zero, zero, type);
}

IrcValue *irc_is_nonzero(IrcCode *c, IrcValue *element) {
  element = signless(c, element);
  IrcValue *zero = irc_zero_element(c, element->type);
  if (irc_is_complex(element->type)) return irc_complex_neq(&c->b, element, zero);
  return irc_is_float(element->type) ? irc_arith_cmpf(&c->b, element, zero, IRC_CMPF_UNE)
                                     : irc_arith_cmpi(&c->b, element, zero, IRC_CMPI_NE);
}

IrcValue *irc_sum_of_elements(IrcCode *c, IrcValue *x, IrcValue *y) {
  const IrcType *type = x->type;
  if (irc_is_complex(type)) return irc_complex_add(&c->b, x, y);
  if (irc_is_float(type)) return irc_arith_addf(&c->b, x, y);
  if (irc_is_i1(type)) return irc_arith_ori(&c->b, x, y);

  x = signless(c, x);
  y = signless(c, y);
  return irc_with_signedness(&c->b, irc_arith_addi(&c->b, x, y), type);
}

static bool is_signed(const IrcType *type) { return type->signedness != IRC_UNSIGNED && !irc_is_i1(type); }

static IrcValue *convert_number(IrcCode *c, IrcValue *number, const IrcType *type) {
  const IrcType *from = number->type, *to = irc_signless_type(c->ctx, type), *i64 = irc_i64_type(c->ctx);
  if (irc_is_float(from) && irc_is_float(to)) return irc_convert_float(&c->b, number, to);

  number = signless(c, number);
  if (irc_is_float(to)) {
    if (irc_is_index(from)) number = irc_convert_int(&c->b, number, i64, true);
    return (is_signed(from) ? irc_arith_sitofp : irc_arith_uitofp)(&c->b, number, to);
  }
  if (irc_is_float(from))
    number = (is_signed(type) ? irc_arith_fptosi : irc_arith_fptoui)(&c->b, number, irc_is_index(to) ? i64 : to);
  return irc_with_signedness(&c->b, irc_convert_int(&c->b, number, to, is_signed(from)), type);
}

IrcValue *irc_convert_element(IrcCode *c, IrcValue *element, const IrcType *type) {
  if (element->type == type) return element;

  bool was_complex = irc_is_complex(element->type);
  IrcValue *real = was_complex ? irc_complex_re(&c->b, element) : element;
  if (!irc_is_complex(type)) return convert_number(c, real, type);

  real = convert_number(c, real, type->element);
  IrcValue *imaginary = was_complex ? convert_number(c, irc_complex_im(&c->b, element), type->element)
                                    : irc_zero_element(c, type->element);
  return irc_complex_create(&c->b, real, imaginary, type);
}

// Arrays.

const IrcType *irc_array_type(IrcContext *ctx, const IrcType *element) {
  return irc_tensor_type(ctx, IRC_INTS(IRC_DYNAMIC), element);
}

IrcValue *irc_new_array(IrcCode *c, const IrcType *element, IrcValue *length) {
  return irc_tensor_empty(&c->b, IRC_VALUES(length), irc_array_type(c->ctx, element));
}

IrcValue *irc_zeroed_array(IrcCode *c, const IrcType *element, IrcValue *length) {
  IrcValue *zero = irc_zero_element(c, element);
  return irc_fill(&c->b, zero, irc_new_array(c, element, length));
}

IrcValue *irc_array_length(IrcCode *c, IrcValue *array) { return irc_tensor_dim(&c->b, array, c->zero); }

IrcValue *irc_subarray(IrcCode *c, IrcValue *array, IrcValue *start, IrcValue *length) {
  return irc_tensor_extract_slice(&c->b, array, IRC_VALUES(start), IRC_VALUES(length), IRC_NO_VALUES,
                                  IRC_INTS(IRC_DYNAMIC), IRC_INTS(IRC_DYNAMIC), IRC_INTS(1), array->type);
}

IrcValue *irc_item(IrcCode *c, IrcValue *array, IrcValue *at) {
  return irc_tensor_extract(&c->b, array, IRC_VALUES(at));
}

IrcValue *irc_index_item(IrcCode *c, IrcValue *array, IrcValue *at) {
  return irc_convert_int(&c->b, irc_item(c, array, at), c->ctx->index, false);
}

void irc_set_item(IrcCode *c, IrcValue **array, IrcValue *at, IrcValue *item) {
  if (irc_is_index(item->type)) item = irc_convert_int(&c->b, item, (*array)->type->element, false);
  *array = irc_tensor_insert(&c->b, item, *array, IRC_VALUES(at));
}

void irc_set_first_items(IrcCode *c, IrcValue **array, IrcValue *items) {
  IrcValue *length = irc_array_length(c, items);
  *array = irc_tensor_insert_slice(&c->b, items, *array, IRC_NO_VALUES, IRC_VALUES(length), IRC_NO_VALUES, IRC_INTS(0),
                                   IRC_INTS(IRC_DYNAMIC), IRC_INTS(1));
}

void irc_reserve(IrcCode *c, IrcValue **array, IrcValue *length) {
  IrcValue *old = *array, *capacity = irc_array_length(c, old);
  irc_open_if(c, irc_below(c, capacity, length));
  *array = irc_new_array(c, old->type->element, irc_arith_maxui(&c->b, length, irc_scale_index(c, capacity, 2, 0)));
  irc_set_first_items(c, array, old);
  irc_close_scope(c);
}

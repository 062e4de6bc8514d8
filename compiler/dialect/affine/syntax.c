#include "compiler/dialect/affine/affine.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/ir/dense.h"

// #map(%d0, %d1)[%s0]
static IrcAppliedMap parse_applied(IrcParser *p) {
  const char *start = p->at;
  const IrcAttr *map = irc_parse_attr(p);
  if (map->kind != IRC_ATTR_AFFINE_MAP && map->kind != IRC_ATTR_AFFINE_SET)
    irc_parse_error(p, start, "expected an affine map or set");
  IrcValues inputs = irc_parse_enclosed_operands(p, "(", ")");
  IrcValues symbols = *p->at == '[' ? irc_parse_enclosed_operands(p, "[", "]") : IRC_NO_VALUES;
  if (inputs.count != map->dim_count || symbols.count != map->symbol_count)
    irc_parse_error(p, start, "this has %zu dimensions and %zu symbols, but is given %zu and %zu", map->dim_count,
                    map->symbol_count, inputs.count, symbols.count);
  IRC_PUSH_ALL(&p->ctx->scratch, &inputs, symbols);
  return (IrcAppliedMap){map, inputs};
}

static void print_applied(IrcPrinter *p, IrcAppliedMap applied) {
  irc_print_attr(p, applied.map);
  irc_print_enclosed_values(p, "(", irc_values_slice(applied.inputs, 0, applied.map->dim_count), ")");
  if (applied.map->symbol_count)
    irc_print_enclosed_values(p, "[", irc_values_from(applied.inputs, applied.map->dim_count), "]");
}

// The operands are appended, since some ops keep those of several maps in one group.
static void set_applied(IrcParser *p, IrcOpDraft *op, IrcSlot map, IrcSlot inputs, IrcAppliedMap applied) {
  op->attrs[map.index] = applied.map;
  IRC_PUSH_ALL(&p->ctx->scratch, &op->operands[inputs.index], applied.inputs);
}

static IrcAppliedMap applied_in(const IrcOp *op, IrcSlot map, IrcSlot inputs) {
  return (IrcAppliedMap){op->attrs[map.index], irc_segment(op, inputs.index)};
}

void irc_parse_applied_map(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  set_applied(p, op, slots[0], slots[1], parse_applied(p));
}
void irc_print_applied_map(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  print_applied(p, applied_in(op, slots[0], slots[1]));
}

// Expressions written in values, such as `%i + symbol(%n)`, and the map that they make.
typedef struct {
  IrcAffines exprs;
  IrcValues dims, symbols;
} InlineMap;

static const IrcAffine *parse_value_leaf(IrcParser *p, void *data) {
  InlineMap *map = data;
  bool is_symbol = irc_accept(p, "symbol");
  if (is_symbol) irc_expect(p, "(");
  IrcValue *value = irc_parse_operand(p);
  if (is_symbol) irc_expect(p, ")");
  IrcValues *known = is_symbol ? &map->symbols : &map->dims;
  size_t position = 0;
  while (position < known->count && known->items[position] != value) position++;
  if (position == known->count) IRC_PUSH(&p->ctx->scratch, known, value);
  return (is_symbol ? irc_affine_symbol : irc_affine_dim)(p->ctx, position);
}

static void parse_expr(IrcParser *p, InlineMap *map) {
  IRC_PUSH(&p->ctx->scratch, &map->exprs, irc_parse_affine(p, parse_value_leaf, map));
}

static IrcAppliedMap finish_map(IrcParser *p, InlineMap map) {
  IrcAppliedMap applied = {irc_map_attr(p->ctx, map.dims.count, map.symbols.count, map.exprs), map.dims};
  IRC_PUSH_ALL(&p->ctx->scratch, &applied.inputs, map.symbols);
  return applied;
}

static void put_value_leaf(IrcText *text, const IrcAffine *leaf, void *data) {
  const IrcAppliedMap *applied = data;
  if (leaf->kind == IRC_AFFINE_SYMBOL) irc_put(text, "symbol(");
  irc_put_value(text, applied->inputs.items[irc_input_position(applied->map, leaf)]);
  if (leaf->kind == IRC_AFFINE_SYMBOL) irc_put_char(text, ')');
}

static void put_exprs(IrcText *text, IrcAppliedMap applied, size_t start, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (i) irc_put(text, ", ");
    irc_put_affine(text, applied.map->exprs.items[start + i], put_value_leaf, &applied);
  }
}

// [%i + 1, symbol(%n)]
void irc_parse_subscripts(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  InlineMap map = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, map.exprs.count, "]")) parse_expr(p, &map);
  set_applied(p, op, slots[0], slots[1], finish_map(p, map));
}

static void put_subscripts(IrcText *text, IrcAppliedMap applied) {
  irc_put_char(text, '[');
  put_exprs(text, applied, 0, applied.map->exprs.count);
  irc_put_char(text, ']');
}

void irc_print_subscripts(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  put_subscripts(p->text, applied_in(op, slots[0], slots[1]));
}

// 4, %n, or `[max|min] #map(...)`
static IrcAppliedMap parse_bound(IrcParser *p, const char *keyword) {
  IrcContext *ctx = p->ctx;
  const char *start = p->at;
  bool has_keyword = irc_accept(p, keyword);
  if (*p->at == '-' || irc_is_digit(*p->at))
    return (IrcAppliedMap){.map = irc_map_attr(ctx, 0, 0, IRC_AFFINES(irc_affine_constant(ctx, irc_parse_int(p))))};
  if (*p->at == '%')
    return (IrcAppliedMap){irc_map_attr(ctx, 0, 1, IRC_AFFINES(irc_affine_symbol(ctx, 0))), irc_parse_operands(p)};
  IrcAppliedMap bound = parse_applied(p);
  if (bound.map->exprs.count > 1 && !has_keyword)
    irc_parse_error(p, start, "a bound with several results needs '%s' before it", keyword);
  return bound;
}

static void print_bound(IrcPrinter *p, IrcAppliedMap bound, const char *keyword) {
  const IrcAffine *only = bound.map->exprs.count == 1 ? bound.map->exprs.items[0] : NULL;
  irc_print_space(p);
  if (only && only->kind == IRC_AFFINE_CONSTANT && !bound.inputs.count) {
    irc_put_signed(p->text, only->value);
  } else if (only && only->kind == IRC_AFFINE_SYMBOL && bound.inputs.count == 1) {
    irc_print_values(p, bound.inputs);
  } else {
    if (!only) irc_print_literal(p, keyword);
    print_applied(p, bound);
  }
}

void irc_parse_affine_for_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_parse_entry_argument(p, op, p->ctx->index);
  irc_expect(p, "=");
  set_applied(p, op, slots[3], slots[0], parse_bound(p, "max"));
  irc_expect(p, "to");
  set_applied(p, op, slots[4], slots[1], parse_bound(p, "min"));
  op->attrs[slots[5].index] = irc_integer_attr(p->ctx, p->ctx->index, irc_accept(p, "step") ? irc_parse_int(p) : 1);
  irc_parse_carried_values(p, op, "iter_args", slots[2].index);
}

void irc_print_affine_for_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_value(p, irc_affine_for_body(op)->first->arguments.items[0]);
  irc_print_literal(p, "=");
  print_bound(p, applied_in(op, slots[3], slots[0]), "max");
  irc_print_literal(p, "to");
  print_bound(p, applied_in(op, slots[4], slots[1]), "min");
  if (irc_affine_for_step(op) != 1) irc_putf(p->text, " step %lld", (long long)irc_affine_for_step(op));
  irc_print_carried_values(p, op, "iter_args", slots[2].index);
}

// (0, max(%a, %b)). `slots` are the map and its groups.
static void parse_parallel_bounds(IrcParser *p, IrcOpDraft *op, IrcSlot inputs, const IrcSlot *slots,
                                  const char *keyword) {
  InlineMap map = {0};
  IrcInts groups = {0};
  irc_expect(p, "(");
  while (irc_list_continues(p, groups.count, ")")) {
    size_t before = map.exprs.count;
    if (irc_accept(p, keyword)) {
      irc_expect(p, "(");
      while (irc_list_continues(p, map.exprs.count - before, ")")) parse_expr(p, &map);
    } else {
      parse_expr(p, &map);
    }
    IRC_PUSH(&p->ctx->scratch, &groups, (int64_t)(map.exprs.count - before));
  }
  set_applied(p, op, slots[0], inputs, finish_map(p, map));
  op->attrs[slots[1].index] = irc_dense_ints_attr(
      p->ctx, irc_tensor_type(p->ctx, IRC_INTS((int64_t)groups.count), irc_i32_type(p->ctx)), groups);
}

static const IrcAttr *array_of_ints(IrcContext *ctx, IrcInts values) {
  IrcAttrs items = {0};
  for (size_t i = 0; i < values.count; i++)
    IRC_PUSH(&ctx->scratch, &items, irc_integer_attr(ctx, irc_i64_type(ctx), values.items[i]));
  return irc_array_attr(ctx, items);
}

void irc_parse_affine_parallel_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcInts steps = {0}, reductions = {0};
  irc_parse_induction_variables(p, op);
  irc_expect(p, "=");
  parse_parallel_bounds(p, op, slots[0], slots + 2, "max");
  irc_expect(p, "to");
  parse_parallel_bounds(p, op, slots[0], slots + 4, "min");
  if (irc_accept(p, "step")) {
    irc_expect(p, "(");
    steps = irc_parse_ints(p, ")");
  } else {
    while (steps.count < op->entry_arguments.count) IRC_PUSH(&p->ctx->scratch, &steps, 1);
  }
  if (irc_accept(p, "reduce")) {
    irc_expect(p, "(");
    while (irc_list_continues(p, reductions.count, ")"))
      IRC_PUSH(&p->ctx->scratch, &reductions, irc_parse_enum_case(p, &irc_atomic_enum));
  }
  op->attrs[slots[1].index] = array_of_ints(p->ctx, reductions);
  op->attrs[slots[6].index] = array_of_ints(p->ctx, steps);
}

static void print_parallel_bounds(IrcPrinter *p, IrcParallelBounds bounds, const char *before, const char *keyword) {
  irc_putf(p->text, " %s (", before);
  for (size_t i = 0, start = 0; i < bounds.groups.count; start += (size_t)bounds.groups.items[i++]) {
    bool is_group = bounds.groups.items[i] > 1;
    irc_putf(p->text, "%s%s%s", i ? ", " : "", is_group ? keyword : "", is_group ? "(" : "");
    put_exprs(p->text, bounds.applied, start, (size_t)bounds.groups.items[i]);
    if (is_group) irc_put_char(p->text, ')');
  }
  irc_put_char(p->text, ')');
}

void irc_print_affine_parallel_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcAttrs reductions = op->attrs[slots[1].index]->items, steps = op->attrs[slots[6].index]->items;
  irc_print_enclosed_values(p, " (", irc_affine_parallel_body(op)->first->arguments, ")");
  print_parallel_bounds(p, irc_parallel_bounds(p->ctx, op, false), "=", "max");
  print_parallel_bounds(p, irc_parallel_bounds(p->ctx, op, true), "to", "min");
  for (size_t i = 0; i < steps.count; i++)
    irc_putf(p->text, "%s%lld%s", i ? ", " : " step (", (long long)irc_attr_int(steps.items[i]),
             i + 1 < steps.count ? "" : ")");
  for (size_t i = 0; i < reductions.count; i++)
    irc_putf(p->text, "%s\"%s\"%s", i ? ", " : " reduce (", irc_atomic_enum.cases[irc_attr_int(reductions.items[i])],
             i + 1 < reductions.count ? "" : ")");
}

// %source[...], %target[...], %tag[...], %count [, %stride, %count_per_stride]
void irc_parse_affine_dma(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  for (size_t i = 1; i <= 3; i++) {
    irc_add_operand(p, op, slots[0].index, irc_parse_operand(p));
    irc_parse_subscripts(p, op, (IrcSlot[]){slots[i], slots[0]});
    irc_expect(p, ",");
  }
  IrcValues counts = irc_parse_operands(p);
  IRC_PUSH_ALL(&p->ctx->scratch, &op->operands[slots[0].index], counts);
}

void irc_print_affine_dma(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues rest = irc_operands(op);
  for (size_t i = 1; i <= 3; i++) {
    const IrcAttr *map = op->attrs[slots[i].index];
    irc_print_value(p, rest.items[0]);
    put_subscripts(p->text, (IrcAppliedMap){map, irc_values_from(rest, 1)});
    irc_put_char(p->text, ',');
    rest = irc_values_from(rest, 1 + irc_map_input_count(map));
  }
  irc_print_values(p, rest);
}

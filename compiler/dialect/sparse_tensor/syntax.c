// The syntax of the dialect's types, and the custom directives of its ops.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/sparse_tensor/encoding.h"

// Types.

static const IrcAttr *parse_encoding(IrcParser *p) {
  const char *start = p->at;
  const IrcAttr *attr = *start == '<' ? irc_parse_sparse_tensor_encoding_body(p) : irc_parse_attr(p);
  if (!irc_attr_is_sparse_tensor_encoding(attr)) irc_parse_error(p, start, "expected a #sparse_tensor.encoding");
  return attr;
}

const IrcType *irc_parse_sparse_tensor_storage_specifier_body(IrcParser *p) {
  irc_expect(p, "<");
  IrcType key = {IRC_TYPE_DIALECT, .def = &irc_sparse_tensor_storage_specifier_type_def, .space = parse_encoding(p)};
  irc_expect(p, ">");
  return irc_intern_type(p->ctx, &key);
}

void irc_put_sparse_tensor_storage_specifier_body(IrcText *text, const IrcType *type) {
  irc_put_char(text, '<');
  irc_put_attr(text, type->space);
  irc_put_char(text, '>');
}

typedef struct {
  int64_t first, end;
} LevelRange;

// `1`, or `1 to 3`.
static LevelRange parse_range(IrcParser *p) {
  const char *start = p->at;
  int64_t first = irc_parse_int(p);
  if (first < 0 || first >= IRC_MAX_LEVELS) irc_parse_error(p, start, "there is no such level");

  int64_t end = irc_accept(p, "to") ? irc_parse_int(p) : first + 1;
  if (end <= first) irc_parse_error(p, start, "a range of levels must not be empty");
  return (LevelRange){first, end};
}

static void put_range(IrcText *text, int64_t first, int64_t end) {
  irc_putf(text, "%lld", (long long)first);
  if (end - 1 != first) irc_putf(text, " to %lld", (long long)end);
}

// `<#encoding, lvls = RANGE>`
static const IrcType *parse_levels_type(IrcParser *p, const IrcTypeDef *def) {
  irc_expect(p, "<");
  const IrcAttr *encoding = parse_encoding(p);
  irc_expect(p, ",");
  irc_expect(p, "lvls");
  irc_expect(p, "=");

  const char *start = p->at;
  LevelRange range = parse_range(p);
  if ((size_t)range.end > irc_sparse_format(p->ctx, encoding)->levels.count)
    irc_parse_error(p, start, "the encoding has fewer levels");
  irc_expect(p, ">");

  IrcType key = {IRC_TYPE_DIALECT, .def = def, .space = encoding, .shape = IRC_INTS(range.first, range.end)};
  return irc_intern_type(p->ctx, &key);
}

const IrcType *irc_parse_sparse_tensor_iter_space_body(IrcParser *p) {
  return parse_levels_type(p, &irc_sparse_tensor_iter_space_type_def);
}

const IrcType *irc_parse_sparse_tensor_iterator_body(IrcParser *p) {
  return parse_levels_type(p, &irc_sparse_tensor_iterator_type_def);
}

void irc_put_sparse_tensor_iter_space_body(IrcText *text, const IrcType *type) {
  irc_put_char(text, '<');
  irc_put_attr(text, type->space);
  irc_put(text, ", lvls = ");
  put_range(text, type->shape.items[0], type->shape.items[1]);
  irc_put_char(text, '>');
}

void irc_put_sparse_tensor_iterator_body(IrcText *text, const IrcType *type) {
  irc_put_sparse_tensor_iter_space_body(text, type);
}

// Directives.

void irc_parse_level_range(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  LevelRange range = parse_range(p);
  op->attrs[slots[0].index] = irc_integer_attr(p->ctx, p->ctx->index, range.first);
  op->attrs[slots[1].index] = irc_integer_attr(p->ctx, p->ctx->index, range.end);
}

void irc_print_level_range(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_space(p);
  put_range(p->text, irc_attr_int(op->attrs[slots[0].index]), irc_attr_int(op->attrs[slots[1].index]));
}

void irc_parse_region_or_identity(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (!irc_accept(p, "identity")) {
    irc_parse_region(p, op, true);
    return;
  }
  op->attrs[slots[1].index] = irc_unit_attr(p->ctx);
  IRC_PUSH(&p->ctx->scratch, &op->regions, irc_region_new(p->ctx));
}

void irc_print_region_or_identity(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  if (op->attrs[slots[1].index]) irc_print_literal(p, "identity");
  else irc_print_region(p, op, slots[0].index, false);
}

// `(LEVELS), VALUES, (LEVELS), VALUES`
void irc_parse_sparse_arrays_and_lengths(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcTypes *types = &op->result_types[slots[0].index];
  for (size_t half = 0; half < 2; half++) {
    if (half) irc_expect(p, ",");
    irc_expect(p, "(");
    for (size_t i = 0; irc_list_continues(p, i, ")"); i++) IRC_PUSH(&p->ctx->scratch, types, irc_parse_type(p));
    irc_expect(p, ",");
    IRC_PUSH(&p->ctx->scratch, types, irc_parse_type(p));
  }
}

void irc_print_sparse_arrays_and_lengths(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  size_t count = op->result_count / 2;
  for (size_t start = 0; start < op->result_count; start += count) {
    irc_put(p->text, start ? ", (" : " (");
    irc_print_types_of(p, irc_values_slice(irc_results(op), start, count - 1));
    irc_put(p->text, "),");
    irc_print_type(p, op->results[start + count - 1]->type);
  }
}

// Loops. Their regions take the carried values, then the coordinates, and then the iterators.

// Reads `%a, _, %b` into the next region's arguments, and gives a bit for each that has a name.
static uint64_t parse_named_or_skipped(IrcParser *p, IrcOpDraft *op, const IrcType *type) {
  uint64_t named = 0;
  for (size_t i = 0; !i || irc_accept(p, ","); i++) {
    if (i == IRC_MAX_LEVELS) irc_parse_error(p, p->at, "the list is too long");
    if (irc_accept(p, "_")) continue;
    irc_parse_entry_argument(p, op, type);
    named |= UINT64_C(1) << i;
  }
  return named;
}

// `at(%i, _) iter_args(%x = %y) : SPACES -> TYPES`. The first two slots are the spaces and the initial values.
static void parse_loop_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  uint64_t used = 0;
  if (irc_accept(p, "at")) {
    irc_expect(p, "(");
    used = parse_named_or_skipped(p, op, p->ctx->index);
    irc_expect(p, ")");
  }
  op->attrs[slots[2].index] = irc_integer_attr(p->ctx, irc_i64_type(p->ctx), (int64_t)used);

  IrcArguments coordinates = op->entry_arguments;
  op->entry_arguments = (IrcArguments){0};
  IrcValues initial = irc_accept(p, "iter_args") ? irc_parse_assignments(p, op) : IRC_NO_VALUES;
  op->operands[slots[1].index] = initial;

  irc_expect(p, ":");
  const char *start = p->at;
  IrcTypes spaces = irc_parse_result_types(p);
  irc_check_types(p, start, op->operands[slots[0].index], spaces);
  for (size_t i = 0; i < spaces.count; i++)
    if (!irc_is_sparse_tensor_iter_space(spaces.items[i]))
      irc_parse_error(p, start, "expected a !sparse_tensor.iter_space");

  irc_parse_arrow_types(p, op, NULL);
  irc_type_assignments(p, op, initial, op->result_types[0]);
  IRC_PUSH_ALL(&p->ctx->scratch, &op->entry_arguments, coordinates);
}

void irc_parse_sparse_iterate(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_parse_entry_argument(p, op, NULL);
  IrcArgument iterator = IRC_POP(&op->entry_arguments);
  irc_expect(p, "in");
  IrcValue *space = irc_parse_operand(p);
  irc_add_operand(p, op, slots[0].index, space);
  parse_loop_head(p, op, slots);

  iterator.type = irc_iterator_of(p->ctx, space->type);
  IRC_PUSH(&p->ctx->scratch, &op->entry_arguments, iterator);
  irc_parse_region(p, op, true);
}

void irc_parse_sparse_coiterate(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcContext *ctx = p->ctx;
  IrcValues spaces = op->operands[slots[0].index] = irc_parse_enclosed_operands(p, "(", ")");
  parse_loop_head(p, op, slots);

  IrcAttrs cases = {0};
  IrcArguments shared = {op->entry_arguments.items, op->entry_arguments.count, 0};
  while (irc_accept(p, "case")) {
    const char *start = p->at;
    op->entry_arguments = shared;
    uint64_t named = parse_named_or_skipped(p, op, NULL);
    for (size_t i = 0, next = shared.count; i < IRC_MAX_LEVELS; i++) {
      if (!(named >> i & 1)) continue;
      if (i >= spaces.count) irc_parse_error(p, start, "there are more iterators than spaces");
      op->entry_arguments.items[next++].type = irc_iterator_of(ctx, spaces.items[i]->type);
    }
    IRC_PUSH(&ctx->scratch, &cases, irc_integer_attr(ctx, irc_i64_type(ctx), (int64_t)named));
    irc_parse_region(p, op, true);
  }
  op->attrs[slots[3].index] = irc_array_attr(ctx, cases);
}

// The loops are printed in generic form.

void irc_print_sparse_iterate(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)op;
  (void)slots;
  p->gave_up = true;
}

void irc_print_sparse_coiterate(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_sparse_iterate(p, op, slots);
}

// The directives of the ops on values and memory, and of branches.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/ir/dense.h"

static const IrcEnumDef *enum_of(const IrcOpDef *def, IrcSlot slot) { return def->attrs[slot.index].rule->enumeration; }

static void set_enum(IrcParser *p, IrcOpDraft *op, IrcSlot slot, int64_t value) {
  op->attrs[slot.index] = irc_enum_attr(p->ctx, &op->def->attrs[slot.index], value);
}

static int64_t enum_value(const IrcOp *op, IrcSlot slot) {
  return op->attrs[slot.index] ? irc_attr_int(op->attrs[slot.index]) : 0;
}

// For each enum in turn, one of its cases, or nothing for the first.
void irc_parse_keywords(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  for (; slots->kind; slots++) {
    int64_t value;
    bool is_written = irc_enum_parse(enum_of(op->def, *slots), irc_peek_identifier(p), &value);
    set_enum(p, op, *slots, is_written ? irc_parse_enum_case(p, enum_of(op->def, *slots)) : 0);
  }
}

void irc_print_keywords(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  for (; slots->kind; slots++)
    if (enum_value(op, *slots)) irc_print_literal(p, enum_of(op->def, *slots)->cases[enum_value(op, *slots)]);
}

void irc_parse_quoted_case(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  set_enum(p, op, slots[0], irc_parse_enum_case(p, enum_of(op->def, slots[0])));
}

void irc_print_quoted_case(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_putf(p->text, " \"%s\"", enum_of(op->def, slots[0])->cases[enum_value(op, slots[0])]);
}

// [1: ^a, 2: ^b(%x : i32)]
void irc_parse_llvm_cases(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_expect(p, "[");
  op->attrs[slots[1].index] = irc_parse_cases(p, op, false);
}

void irc_print_llvm_cases(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_literal(p, "[");
  for (size_t i = 1; i < op->successor_count; i++) {
    if (i > 1) irc_put(p->text, ", ");
    irc_put_int(p->text, irc_dense_number(&p->ctx->scratch, op->attrs[slots[1].index], i - 1), true);
    irc_put_char(p->text, ':');
    irc_print_successor(p, op, i);
  }
  irc_put_char(p->text, ']');
}

// These two have no text: they work out the type of a value from the rest of the op.
void irc_parse_member_type(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcType *container = op->operands[0].items[0]->type;
  const IrcType *member = irc_llvm_member_at(container, irc_attr_ints(op->attrs[0]));
  if (!member) irc_parse_error(p, op->start, "%s has no member at that position", irc_type_text(p->ctx, container));
  if (slots[0].kind == IRC_SLOT_RESULT) IRC_PUSH(&p->ctx->scratch, &op->result_types[0], member);
  else irc_check_types(p, op->start, op->operands[slots[0].index], IRC_TYPES(member));
}

void irc_print_member_type(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) { (void)p, (void)op, (void)slots; }

void irc_parse_shuffled_type(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcType type = *op->operands[0].items[0]->type;
  type.shape = IRC_INTS((int64_t)irc_attr_ints(op->attrs[0]).count);
  if (!irc_is_vector(&type) || !type.shape.items[0])
    irc_parse_error(p, op->start, "a shuffle needs vectors, and a mask that is not empty");
  IRC_PUSH(&p->ctx->scratch, &op->result_types[slots[0].index], irc_intern_type(p->ctx, &type));
}

void irc_print_shuffled_type(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) { (void)p, (void)op, (void)slots; }

// A flag that implies another comes first.
static const struct {
  const char *name;
  int64_t bits;
} WRAP_FLAGS[] = {{"inbounds", IRC_LLVM_WRAP_INBOUNDS_FLAG | IRC_LLVM_WRAP_NUSW},
                  {"inbounds_flag", IRC_LLVM_WRAP_INBOUNDS_FLAG},
                  {"nusw", IRC_LLVM_WRAP_NUSW},
                  {"nuw", IRC_LLVM_WRAP_NUW}};

void irc_parse_wrap_flags(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  int64_t bits = 0;
  if (*p->at == '%' || irc_accept(p, "none")) return;
  do {
    size_t i = 0;
    while (i < IRC_COUNT(WRAP_FLAGS) && !irc_accept(p, WRAP_FLAGS[i].name)) i++;
    if (i == IRC_COUNT(WRAP_FLAGS)) irc_expected(p, "inbounds, nusw, nuw or an address");
    bits |= WRAP_FLAGS[i].bits;
  } while (irc_accept(p, "|"));
  set_enum(p, op, slots[0], bits);
}

void irc_print_wrap_flags(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  int64_t all = enum_value(op, slots[0]), left = all;
  for (size_t i = 0; i < IRC_COUNT(WRAP_FLAGS); i++) {
    if (WRAP_FLAGS[i].bits & ~left) continue;
    irc_putf(p->text, "%c%s", left == all ? ' ' : '|', WRAP_FLAGS[i].name);
    left &= ~WRAP_FLAGS[i].bits;
  }
}

static IrcInts replaced(IrcContext *ctx, IrcInts numbers, int64_t from, int64_t to) {
  IrcInts result = {0};
  for (size_t i = 0; i < numbers.count; i++)
    IRC_PUSH(&ctx->scratch, &result, numbers.items[i] == from ? to : numbers.items[i]);
  return result;
}

void irc_parse_address_indices(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *start = p->at;
  IrcMixedList list = irc_parse_mixed(p, "[]");
  for (size_t i = 0; i < list.numbers.count; i++)
    if (list.numbers.items[i] != IRC_DYNAMIC && list.numbers.items[i] != (int32_t)list.numbers.items[i])
      irc_parse_error(p, start, "a constant index must fit 32 bits");
  op->operands[slots[0].index] = list.values;
  op->attrs[slots[1].index] = irc_dense_array_attr(p->ctx, irc_i32_type(p->ctx),
                                                   replaced(p->ctx, list.numbers, IRC_DYNAMIC, IRC_LLVM_DYNAMIC_INDEX));
}

void irc_print_address_indices(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcMixedList list = irc_mixed_list(op, slots[0].index, slots[1].index);
  list.numbers = replaced(p->ctx, list.numbers, IRC_LLVM_DYNAMIC_INDEX, IRC_DYNAMIC);
  irc_put_mixed(p->text, list, "[]");
}

// atomic syncscope("name") ordering
void irc_parse_atomic(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (!irc_accept(p, "atomic")) return;
  if (irc_accept(p, "syncscope")) {
    irc_expect(p, "(");
    op->attrs[slots[0].index] = irc_parse_attr(p);
    irc_expect(p, ")");
  }
  irc_parse_quoted_case(p, op, slots + 1);
}

void irc_print_atomic(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  if (!enum_value(op, slots[1])) return;
  irc_print_literal(p, "atomic");
  if (op->attrs[slots[0].index]) {
    irc_put(p->text, " syncscope(");
    irc_put_attr(p->text, op->attrs[slots[0].index]);
    irc_put_char(p->text, ')');
  }
  irc_print_keywords(p, op, slots + 1);
}

// ["tag"(%a, %b : A, B), ...]
void irc_parse_bundles(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcInts sizes = {0};
  IrcAttrs tags = {0};
  bool has_bundles = irc_accept(p, "[");
  while (has_bundles && irc_list_continues(p, tags.count, "]")) {
    IRC_PUSH(&p->ctx->scratch, &tags, irc_parse_attr(p));
    irc_expect(p, "(");
    IrcValues values = irc_parse_operands(p);
    if (values.count) irc_expect(p, ":");
    if (values.count) irc_check_types(p, op->start, values, irc_parse_types(p));
    irc_expect(p, ")");
    IRC_PUSH(&p->ctx->scratch, &sizes, (int64_t)values.count);
    IRC_PUSH_ALL(&p->ctx->scratch, &op->operands[slots[0].index], values);
  }
  op->attrs[slots[1].index] = irc_dense_array_attr(p->ctx, irc_i32_type(p->ctx), sizes);
  if (tags.count) op->attrs[slots[2].index] = irc_array_attr(p->ctx, tags);
}

static void print_bundles(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots, IrcValues rest) {
  IrcInts sizes = irc_attr_ints(op->attrs[slots[1].index]);
  for (size_t i = 0; i < sizes.count; i++) {
    IrcValues values = irc_values_slice(rest, 0, (size_t)sizes.items[i]);
    rest = irc_values_from(rest, values.count);
    irc_print_literal(p, i ? "," : "[");
    irc_print_attr(p, op->attrs[slots[2].index]->items.items[i]);
    irc_put_char(p->text, '(');
    irc_print_values(p, values);
    if (values.count) irc_print_literal(p, ":");
    irc_print_types_of(p, values);
    irc_put_char(p->text, ')');
  }
  if (sizes.count) irc_put_char(p->text, ']');
}

void irc_print_bundles(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  print_bundles(p, op, slots, irc_segment(op, slots[0].index));
}

// A call has one group of operands, and its last slot says how many of them are in bundles.
void irc_parse_call_bundles(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  int64_t passed = (int64_t)op->operands[slots[0].index].count;
  irc_parse_bundles(p, op, slots);

  int64_t bundled = (int64_t)op->operands[slots[0].index].count - passed;
  op->attrs[slots[3].index] = irc_dense_array_attr(p->ctx, irc_i32_type(p->ctx), IRC_INTS(passed, bundled));
}

void irc_print_call_bundles(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  if (op->attrs[slots[1].index])
    print_bundles(p, op, slots, irc_values_from(irc_operands(op), irc_llvm_passed_operands(op).count));
}

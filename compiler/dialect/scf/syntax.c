#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/scf/build.h"

// %i = %lb to %ub step %step [iter_args(%a = %x) -> T] [: type]
static const char *const RANGE_KEYWORDS[] = {"=", "to", "step"};

void irc_parse_for_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_parse_entry_argument(p, op, NULL);
  for (size_t i = 0; i < IRC_COUNT(RANGE_KEYWORDS); i++) {
    irc_expect(p, RANGE_KEYWORDS[i]);
    irc_add_operand(p, op, slots[i].index, irc_parse_operand(p));
  }
  irc_parse_carried_values(p, op, "iter_args", slots[3].index);
  op->entry_arguments.items[0].type = irc_accept(p, ":") ? irc_parse_type(p) : p->ctx->index;
  irc_check_types(p, op->start, op->operands[slots[0].index], IRC_TYPES(op->entry_arguments.items[0].type));
}

void irc_print_for_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  const IrcValue *variable = irc_scf_for_body(op)->first->arguments.items[0];
  irc_print_value(p, variable);
  for (size_t i = 0; i < IRC_COUNT(RANGE_KEYWORDS); i++) {
    irc_print_literal(p, RANGE_KEYWORDS[i]);
    irc_print_values(p, irc_segment(op, slots[i].index));
  }
  irc_print_carried_values(p, op, "iter_args", slots[3].index);
  if (irc_is_index(variable->type)) return;
  irc_print_literal(p, ":");
  irc_print_type(p, variable->type);
}

// [(%a = %x)] : (T) -> R
void irc_parse_while_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (*p->at == '(') op->operands[slots[0].index] = irc_parse_assignments(p, op);
  irc_expect(p, ":");
  const IrcType *type = irc_parse_function_type(p);
  irc_type_assignments(p, op, op->operands[slots[0].index], type->members);
  op->result_types[0] = type->results;
}

void irc_print_while_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcValues initial = irc_segment(op, slots[0].index);
  irc_print_space(p);
  if (initial.count) irc_put_assignments(p->text, irc_scf_while_before(op)->first->arguments, initial);
  irc_print_literal(p, ":");
  irc_print_type(p, irc_function_type(p->ctx, irc_types_of(p->ctx, initial), irc_types_of(p->ctx, irc_results(op))));
}

// case 1 {...} case 2 {...} default {...}, of which the default is the op's first region.
void irc_parse_index_cases(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcInts cases = {0};
  IRC_PUSH(&p->ctx->scratch, &op->regions, NULL);
  while (irc_accept(p, "case")) {
    IRC_PUSH(&p->ctx->scratch, &cases, irc_parse_int(p));
    irc_parse_region(p, op, true);
  }
  irc_expect(p, "default");
  irc_parse_region(p, op, true);
  op->regions.items[0] = IRC_POP(&op->regions);
  op->attrs[slots[0].index] = irc_dense_array_attr(p->ctx, irc_i64_type(p->ctx), cases);
}

void irc_print_index_cases(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcInts cases = irc_attr_ints(op->attrs[slots[0].index]);
  for (size_t i = 0; i <= cases.count; i++) {
    irc_print_newline(p);
    irc_put(p->text, i < cases.count ? "case " : "default");
    if (i < cases.count) irc_put_signed(p->text, cases.items[i]);
    irc_print_region(p, op, i < cases.count ? i + 1 : 0, false);
  }
}

// (%i, %j) = (%lb, ...) to (%ub, ...) step (%step, ...) [init (%x)]
void irc_parse_parallel_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_parse_induction_variables(p, op);
  for (size_t i = 0; i < IRC_COUNT(RANGE_KEYWORDS); i++) {
    irc_expect(p, RANGE_KEYWORDS[i]);
    op->operands[slots[i].index] = irc_parse_enclosed_operands(p, "(", ")");
    irc_require_count(p, op, i < IRC_SCF_PARALLEL_STEP ? "bounds on each side" : "steps",
                      op->operands[slots[i].index].count, op->entry_arguments.count, false);
  }
  if (irc_accept(p, "init")) op->operands[slots[3].index] = irc_parse_enclosed_operands(p, "(", ")");
}

void irc_print_parallel_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  p->gave_up = irc_has_spare_bounds(op);
  irc_print_enclosed_values(p, " (", irc_scf_parallel_body(op)->first->arguments, ")");
  for (size_t i = 0; i < IRC_COUNT(RANGE_KEYWORDS); i++) {
    irc_print_literal(p, RANGE_KEYWORDS[i]);
    irc_print_enclosed_values(p, " (", irc_segment(op, slots[i].index), ")");
  }
  if (op->result_count) irc_print_enclosed_values(p, " init (", irc_segment(op, slots[3].index), ")");
}

static IrcMixedList repeated(IrcParser *p, int64_t number, size_t count) {
  IrcMixedList list = {0};
  while (list.numbers.count < count) IRC_PUSH(&p->ctx->scratch, &list.numbers, number);
  return list;
}

// (%i, %j) in (4, %n), or with `= (...) to (...) step (...)`; then [shared_outs(%a = %x) -> T]
void irc_parse_forall_head(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_parse_induction_variables(p, op);
  bool is_normalized = irc_accept(p, "in");
  for (size_t i = 0; i < IRC_COUNT(RANGE_KEYWORDS); i++) {
    if (!is_normalized) irc_expect(p, RANGE_KEYWORDS[i]);
    bool is_written = !is_normalized || i == IRC_SCF_FORALL_DYNAMIC_UPPER_BOUND;
    irc_set_mixed(p, op, i, i,
                  is_written ? irc_parse_mixed(p, "()")
                             : repeated(p, i == IRC_SCF_FORALL_DYNAMIC_STEP, op->entry_arguments.count));
  }
  irc_parse_carried_values(p, op, "shared_outs", slots[3].index);
}

void irc_print_forall_head(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcInts lower = irc_scf_forall_static_lower_bound(op), steps = irc_scf_forall_static_step(op);
  bool is_normalized = true;
  for (size_t i = 0; i < lower.count; i++) is_normalized = is_normalized && lower.items[i] == 0 && steps.items[i] == 1;
  irc_print_enclosed_values(p, " (", irc_values_slice(irc_scf_forall_body(op)->first->arguments, 0, lower.count), ")");
  for (size_t i = 0; i < IRC_COUNT(RANGE_KEYWORDS); i++) {
    if (is_normalized && i != IRC_SCF_FORALL_DYNAMIC_UPPER_BOUND) continue;
    irc_putf(p->text, " %s ", is_normalized ? "in" : RANGE_KEYWORDS[i]);
    irc_put_mixed(p->text, irc_mixed_list(op, i, i), "()");
  }
  irc_print_carried_values(p, op, "shared_outs", slots[3].index);
}

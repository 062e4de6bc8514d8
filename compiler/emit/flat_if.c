// A nest of scf.if as labels and jumps, all at one depth, for C compilers that limit nesting.
// C++ lets no goto pass a declaration, so the nest's values are declared first, and its other statements have braces.
#include "compiler/dialect/scf_ops.h"
#include "compiler/emit/emitter.h"

static bool is_if(const IrcOp *op) { return op->id == IRC_OP_SCF_IF; }

static void declare_values(IrcEmitter *e, const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    if (is_if(op) || op->results[i]->first_use) irc_declare_variable(e, op->results[i]);
  if (!is_if(op)) return;

  IRC_FOR_INNER_BLOCKS(block, op) {
    IRC_FOR_OPS(inner, block) declare_values(e, inner);
  }
}

static bool is_statement(const IrcOp *op) { return op->result_count != 1 || !irc_variable(irc_result(op))->is_inlined; }

// The ops from `first` up to `end`, and the assignment to `targets` if that is a yield.
static void emit_in_braces(IrcEmitter *e, const IrcOp *first, const IrcOp *end, IrcValues targets) {
  bool assigns = !is_if(end) && targets.count;
  while (first != end && !is_statement(first)) first = first->next;
  if (first == end && !assigns) return;

  irc_put_line(e, "{");
  e->indent++;
  irc_emit_run(e, first, end);
  if (assigns) irc_assign(e, targets, irc_operands(end));
  e->indent--;
  irc_put_line(e, "}");
}

static void emit_jumps(IrcEmitter *e, const IrcOp *op);

static void emit_arm(IrcEmitter *e, const IrcRegion *arm, IrcValues targets) {
  if (!arm->first) return;

  const IrcOp *first = arm->first->first;
  IRC_FOR_OPS(op, arm->first) {
    if (!is_if(op) && op != arm->first->last) continue;
    emit_in_braces(e, first, op, targets);
    if (is_if(op)) emit_jumps(e, op);
    first = op->next;
  }
}

// The else arm comes first, since negating the condition would get NaNs wrong under pcc.
static void emit_jumps(IrcEmitter *e, const IrcOp *op) {
  const char *then_label = irc_local_name(e, irc_str("then"));
  const char *end_label = irc_local_name(e, irc_str("end_if"));

  e->loc = op->loc;
  irc_put_value_line(e, "if (", irc_scf_if_condition(op), ")");
  irc_putf(e->out, " goto %s;\n", then_label);
  emit_arm(e, irc_scf_if_else_region(op), irc_results(op));
  irc_put_line(e, "goto %s;", end_label);

  irc_put_line(e, "%s:;", then_label);
  emit_arm(e, irc_scf_if_then_region(op), irc_results(op));
  irc_put_line(e, "%s:;", end_label);
}

void irc_emit_flat_if(IrcEmitter *e, const IrcOp *op) {
  declare_values(e, op);
  emit_jumps(e, op);
}

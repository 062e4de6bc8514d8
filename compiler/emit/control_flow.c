// The ops of scf as C's loops and conditionals.
#include "compiler/dialect/scf_ops.h"
#include "compiler/emit/emitter.h"

// MSVC stops at about 128 nested blocks, and counts each `else if` as one. This leaves room for loops further in.
enum { DEEPEST_NESTED_IF = 40 };

// `to` will be held in the variable of `from`.
static void share_variable(IrcValue *to, const IrcValue *from) { to->note = from->note; }

static void declare_results(IrcEmitter *e, const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++) irc_declare_variable(e, op->results[i]);
}

// The pragma needs a plain comparison of the variable, and an operator for what the loop carries.
static bool gets_pragma(const IrcOp *op) {
  const IrcAttr *symbol = irc_dictionary_get(op->discardable, IRC_PARALLEL_ATTR);
  if (!irc_attr_is(symbol, IRC_ATTR_STRING) || !irc_is_index(irc_scf_for_step(op)->type) ||
      irc_scf_for_unsigned_cmp(op))
    return false;
  return !op->result_count ||
         (symbol->bytes.length == 1 && symbol->bytes.data[0] && strchr("+*&|^", symbol->bytes.data[0]));
}

// Ends a pragma. `bound` may be null.
static void put_thread_condition(IrcEmitter *e, const IrcOp *op, const IrcValue *bound) {
  const IrcAttr *least = irc_dictionary_get(op->discardable, IRC_LEAST_BOUND_ATTR);
  if (irc_attr_is(least, IRC_ATTR_INTEGER) && bound && !irc_constant_of(bound)) {
    irc_put(e->out, " if (");
    irc_put_signed_operand(e, bound);
    irc_putf(e->out, " >= %d)", (int)irc_attr_int(least));
  }
  irc_put(e->out, "\n#endif\n");
}

void irc_start_team(IrcEmitter *e, const IrcOp *call) {
  const IrcAttr *team = irc_dictionary_get(call->discardable, IRC_TEAM_ATTR);
  if (!team) return;

  size_t position = team->kind == IRC_ATTR_INTEGER ? (size_t)irc_attr_int(team) : SIZE_MAX;
  if (position >= call->operand_count) {
    irc_put_line(e, "IRC_THREADS_ENTER");
    return;
  }

  irc_put(e->out, "#ifdef _OPENMP\n#pragma omp parallel");
  put_thread_condition(e, call, call->operands[position]);
}

static void emit_pragma(IrcEmitter *e, const IrcOp *op) {
  // The team waits at the end of its region.
  if (irc_dictionary_get(op->discardable, IRC_TEAM_ATTR)) {
    irc_put(e->out, "#ifdef _OPENMP\n#pragma omp for nowait\n#endif\n");
    return;
  }

  const IrcAttr *symbol = irc_dictionary_get(op->discardable, IRC_PARALLEL_ATTR);
  irc_put(e->out, "#ifdef _OPENMP\n#pragma omp parallel for");
  for (size_t i = 0; i < op->result_count; i++)
    irc_putf(e->out, " reduction(%s : %s)", symbol->bytes.data, irc_variable(op->results[i])->text);
  put_thread_condition(e, op, irc_scf_for_upper_bound(op));
}

// Whether the loop counts in one of C's signed types, which vectorises. normalize-loops has made sure that the step
// does not overflow.
static bool has_signed_variable(const IrcOp *op) {
  uint32_t width = irc_scf_for_step(op)->type->width;
  return !irc_scf_for_unsigned_cmp(op) && (width == 32 || width == 64);
}

static void put_increment(IrcEmitter *e, const IrcOp *op, IrcValue *variable, const char *name) {
  IrcValue *step = irc_scf_for_step(op);
  irc_put(e->out, name);
  if (!has_signed_variable(op)) {
    irc_put(e->out, " = ");
    irc_put_integer_arithmetic(e, IRC_OP_ARITH_ADDI, IRC_VALUES(variable, step));
  } else if (irc_is_int_constant(step, 1)) {
    irc_put(e->out, "++");
  } else {
    irc_put(e->out, " += ");
    irc_put_signed_operand(e, step);
  }
}

static void emit_for_head(IrcEmitter *e, const IrcOp *op, IrcValue *variable) {
  bool is_signed = has_signed_variable(op);
  const char *name = irc_local_name(e, irc_has_source_name(variable) ? irc_value_name(variable) : irc_str("i"));
  if (is_signed) irc_bind_boundary_variable(e, variable, name);
  else irc_variable(variable)->text = name;

  const char *c_type = (is_signed ? irc_boundary_c_type : irc_value_c_type)(e, variable->type);
  if (gets_pragma(op)) {
    // MSVC takes no declaration in the head of a parallel loop.
    irc_put_line(e, "%s %s;", c_type, name);
    emit_pragma(e, op);
    irc_start_line(e);
    irc_putf(e->out, "for (%s = ", name);
  } else {
    if (irc_dictionary_get(op->discardable, IRC_OUTER_LOOP_ATTR)) irc_put_line(e, "IRC_OUTER_LOOP");
    if (irc_dictionary_get(op->discardable, IRC_SHORT_LOOP_ATTR)) irc_put_line(e, "IRC_SHORT_LOOP");
    if (irc_dictionary_get(op->discardable, IRC_VECTOR_LOOP_ATTR) && !op->result_count)
      irc_put_line(e, "IRC_VECTOR_LOOP");
    irc_start_line(e);
    irc_putf(e->out, "for (%s %s = ", c_type, name);
  }

  (is_signed ? irc_put_signed_operand : irc_put_operand)(e, irc_scf_for_lower_bound(op));
  irc_put(e->out, "; ");
  irc_put_comparison(e, irc_scf_for_unsigned_cmp(op) ? IRC_CMPI_ULT : IRC_CMPI_SLT, variable,
                     irc_scf_for_upper_bound(op));
  irc_put(e->out, "; ");
  put_increment(e, op, variable, name);
  irc_put(e->out, ") {\n");
}

// A carried value and its result are one variable, declared before the loop.
static void emit_for(IrcEmitter *e, const IrcOp *op) {
  IrcValues arguments = irc_scf_for_body(op)->first->arguments, carried = irc_values_from(arguments, 1);
  for (size_t i = 0; i < carried.count; i++) share_variable(carried.items[i], op->results[i]);
  irc_assign(e, carried, irc_scf_for_init_args(op));

  emit_for_head(e, op, arguments.items[0]);
  irc_emit_region(e, irc_scf_for_body(op), carried);
  irc_put_line(e, "}");
}

static void emit_if(IrcEmitter *e, const IrcOp *op) {
  if (e->indent >= DEEPEST_NESTED_IF) {
    irc_emit_flat_if(e, op);
    return;
  }

  declare_results(e, op);
  irc_put_value_line(e, "if (", irc_scf_if_condition(op), ") {\n");
  irc_emit_region(e, irc_scf_if_then_region(op), irc_results(op));
  if (irc_scf_if_else_region(op)->first) {
    irc_put_line(e, "} else {");
    irc_emit_region(e, irc_scf_if_else_region(op), irc_results(op));
  }
  irc_put_line(e, "}");
}

// A value that the condition passes straight through stays in its variable.
static void declare_while_results(IrcEmitter *e, const IrcOp *op) {
  const IrcBlock *before = irc_scf_while_before(op)->first;
  IrcValues passed = irc_scf_condition_args(before->last);
  for (size_t i = 0; i < passed.count; i++) {
    if (passed.items[i]->is_argument && passed.items[i]->owner.block == before && !irc_variable(op->results[i])->text)
      share_variable(op->results[i], passed.items[i]);
    irc_declare_variable(e, op->results[i]);
    share_variable(irc_scf_while_after(op)->first->arguments.items[i], op->results[i]);
  }
}

// Whether the `before` region needs no statement, and so fits in the head of a C `while`.
static bool is_only_a_test(const IrcOp *op, const IrcBlock *before) {
  IrcValues passed = irc_scf_condition_args(before->last);
  for (size_t i = 0; i < passed.count; i++)
    if (irc_variable(passed.items[i]) != irc_variable(op->results[i])) return false;
  for (const IrcOp *inner = before->first; inner != before->last; inner = inner->next)
    if (inner->result_count != 1 || !irc_variable(irc_result(inner))->is_inlined) return false;
  return true;
}

// The `before` region as the first statements of the loop's body.
static void emit_test_with_break(IrcEmitter *e, const IrcOp *op, const IrcBlock *before) {
  const IrcValue *condition = irc_scf_condition_condition(before->last);
  irc_emit_statements(e, before);
  irc_assign(e, irc_results(op), irc_scf_condition_args(before->last));

  // pcc forgets NaNs when it negates a comparison.
  bool avoids_not = irc_variable(condition)->is_inlined && irc_defined_by(condition, IRC_OP_ARITH_CMPF);
  irc_start_line(e);
  irc_put(e->out, avoids_not ? "if (" : "if (!");
  irc_put_operand(e, condition);
  irc_put(e->out, avoids_not ? " == false) break;\n" : ") break;\n");
}

static void emit_while(IrcEmitter *e, const IrcOp *op) {
  const IrcBlock *before = irc_scf_while_before(op)->first;
  irc_assign(e, before->arguments, irc_scf_while_inits(op));
  declare_while_results(e, op);

  if (is_only_a_test(op, before)) {
    irc_put_value_line(e, "while (", irc_scf_condition_condition(before->last), ") {\n");
  } else {
    irc_put_line(e, "for (;;) {");
    e->indent++;
    emit_test_with_break(e, op, before);
    e->indent--;
  }

  irc_emit_region(e, irc_scf_while_after(op), before->arguments);
  irc_put_line(e, "}");
}

// Finishes a line that has its label.
static void emit_case(IrcEmitter *e, const IrcRegion *region, IrcValues results) {
  irc_put(e->out, ": {\n");
  irc_emit_region(e, region, results);
  irc_put_line(e, "  break;");
  irc_put_line(e, "}");
}

static void emit_index_switch(IrcEmitter *e, const IrcOp *op) {
  enum { DEFAULT_REGION, FIRST_CASE };
  IrcInts cases = irc_scf_index_switch_cases(op);
  declare_results(e, op);

  // A case may not fit an index of 32 bits.
  irc_start_line(e);
  irc_put(e->out, "switch ((int64_t)");
  irc_put_operand(e, irc_scf_index_switch_arg(op));
  irc_put(e->out, ") {\n");

  e->indent++;
  for (size_t i = 0; i < cases.count; i++) {
    irc_start_line(e);
    irc_put(e->out, "case ");
    irc_put_signed_constant(e->out, cases.items[i]);
    emit_case(e, op->regions[FIRST_CASE + i], irc_results(op));
  }
  irc_start_line(e);
  irc_put(e->out, "default");
  emit_case(e, op->regions[DEFAULT_REGION], irc_results(op));
  e->indent--;
  irc_put_line(e, "}");
}

static void emit_execute_region(IrcEmitter *e, const IrcOp *op) {
  declare_results(e, op);
  irc_put_line(e, "{");
  irc_emit_region(e, irc_scf_execute_region_body(op), irc_results(op));
  irc_put_line(e, "}");
}

IrcEmitStatement *const irc_control_flow_writers[IRC_OP_COUNT] = {
    [IRC_OP_SCF_FOR] = emit_for,
    [IRC_OP_SCF_IF] = emit_if,
    [IRC_OP_SCF_WHILE] = emit_while,
    [IRC_OP_SCF_INDEX_SWITCH] = emit_index_switch,
    [IRC_OP_SCF_EXECUTE_REGION] = emit_execute_region,
    [IRC_OP_LOW_DIRECTIVE] = irc_emit_directive,
    [IRC_OP_LOW_SHARED_LOOP] = irc_emit_shared_loop,
};

// OpenMP's pragmas. Without OpenMP, the blocks and loops under them are what one thread would run.
#include "compiler/emit/emitter.h"

// A task takes copies of its creator's variables, and C would copy an array too.
static void share_arrays(IrcEmitter *e, const IrcOp *task) {
  IrcTable shared = {.arena = &e->ctx->scratch};
  IRC_WALK(op, task) {
    for (size_t i = 0; i < op->operand_count; i++) {
      IrcValue *array = op->operands[i];
      if (!irc_defined_by(array, IRC_OP_LOW_LOCAL) || irc_is_defined_inside(array, task)) continue;
      if (!irc_map_get(&shared, array)) irc_putf(e->out, " shared(%s)", irc_variable(array)->text);
      irc_map_put(&shared, array, array);
    }
  }
}

static void emit_pragma(IrcEmitter *e, const IrcOp *op, IrcStr text, IrcValues arguments) {
  bool is_task = irc_str_is(text, "task") || irc_str_starts_with(text, "task ");
  irc_put(e->out, "#ifdef _OPENMP\n#pragma omp ");
  for (size_t i = 0; i < arguments.count; i++) {
    const IrcValue *argument = arguments.items[i];
    irc_put_str(e->out, irc_str_split(&text, '%'));
    if (argument->type->width > 1) irc_put_signed_operand(e, argument);
    else irc_put_operand(e, argument);
  }
  irc_put_str(e->out, text);
  if (is_task) share_arrays(e, op);
  irc_put(e->out, "\n#endif\n");
}

// Without OpenMP, nothing else may read them.
static void mention(IrcEmitter *e, IrcValues arguments) {
  for (size_t i = 0; i < arguments.count; i++)
    if (!irc_constant_of(arguments.items[i])) irc_put_value_line(e, "(void)(", arguments.items[i], ");\n");
}

void irc_emit_directive(IrcEmitter *e, const IrcOp *op) {
  mention(e, irc_low_directive_arguments(op));
  emit_pragma(e, op, irc_low_directive_text(op), irc_low_directive_arguments(op));
  if (!irc_low_directive_body(op)->first) return;

  irc_put_line(e, "{");
  irc_emit_region(e, irc_low_directive_body(op), IRC_NO_VALUES);
  irc_put_line(e, "}");
}

void irc_emit_shared_loop(IrcEmitter *e, const IrcOp *op) {
  IrcValue *variable = irc_low_shared_loop_body(op)->first->arguments.items[0];
  const char *name = irc_local_name(e, irc_has_source_name(variable) ? irc_value_name(variable) : irc_str("i"));
  irc_bind_boundary_variable(e, variable, name);

  // MSVC takes no declaration in the head of such a loop.
  irc_put_line(e, "%s %s;", irc_boundary_c_type(e, variable->type), name);
  mention(e, irc_low_shared_loop_arguments(op));
  emit_pragma(e, op, irc_low_shared_loop_text(op), irc_low_shared_loop_arguments(op));

  irc_start_line(e);
  irc_putf(e->out, "for (%s = ", name);
  irc_put_signed_operand(e, irc_low_shared_loop_lower(op));
  irc_putf(e->out, "; %s < ", name);
  irc_put_signed_operand(e, irc_low_shared_loop_upper(op));
  irc_putf(e->out, "; %s++) {\n", name);
  irc_emit_region(e, irc_low_shared_loop_body(op), IRC_NO_VALUES);
  irc_put_line(e, "}");
}

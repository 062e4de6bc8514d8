// Ops as C statements, and the variables that hold their results.
#include <inttypes.h>

#include "compiler/emit/emitter.h"

enum { MENTIONS_PER_LINE = 4 };

// Each line needs one, since the C compiler counts on from the last.
static void put_line_directive(IrcEmitter *e) {
  IrcPlace place = irc_named_place(e->ctx, e->loc);
  if (!place.line) place = irc_place_in_text(&e->lines, e->loc);
  if (!place.line) return;

  irc_putf(e->out, "#line %" PRId64, place.line);
  if (!irc_str_equals(place.file, e->named_file)) {
    irc_put_char(e->out, ' ');
    irc_put_file_name(e->out, e->named_file = place.file);
  }
  irc_put_char(e->out, '\n');
}

void irc_start_line(IrcEmitter *e) {
  if (e->options.has_line_directives) put_line_directive(e);
  irc_put_repeated(e->out, ' ', IRC_INDENT_WIDTH * e->indent);
}

void irc_put_line(IrcEmitter *e, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  irc_start_line(e);
  irc_put_formatted(e->out, format, arguments);
  irc_put_char(e->out, '\n');
  va_end(arguments);
}

void irc_put_value_line(IrcEmitter *e, const char *before, const IrcValue *value, const char *after) {
  irc_start_line(e);
  irc_put(e->out, before);
  irc_put_c_value(e, value);
  irc_put(e->out, after);
}

static const char *name_variable(IrcEmitter *e, const IrcValue *value) {
  return irc_variable(value)->text = irc_local_name(e, irc_value_name(value));
}

void irc_start_definition(IrcEmitter *e, const IrcValue *value, bool is_const) {
  irc_start_line(e);
  if (irc_variable(value)->text) {
    irc_put(e->out, irc_variable(value)->text);
  } else {
    if (irc_is_low_ptr(value->type) ? irc_variable(value)->points_to_const : is_const) irc_put(e->out, "const ");
    irc_put_declarator(e->out, irc_value_c_type(e, value->type), name_variable(e, value));
  }
  irc_put(e->out, " = ");
}

// It gets a zero, since C compilers cannot always see that it is assigned before it is read.
void irc_declare_variable(IrcEmitter *e, const IrcValue *value) {
  const IrcOp *local = irc_defined_by(value, IRC_OP_LOW_LOCAL);
  if (irc_variable(value)->text || irc_variable(value)->is_inlined) return;

  if (local) {
    irc_start_line(e);
    irc_put_declarator(e->out, irc_memory_c_type(e, irc_pointee(value->type)), name_variable(e, value));
    irc_putf(e->out, "[%" PRId64 "]", irc_low_local_count(local) ? irc_low_local_count(local) : 1);
  } else {
    irc_start_definition(e, value, false);
    if (irc_has_lanes(value->type)) irc_put(e->out, "{0}");
    else irc_put_zero(e, value->type);
  }
  irc_put(e->out, ";\n");
}

void irc_mention_unused(IrcEmitter *e, IrcValues values) {
  size_t on_line = 0;
  for (size_t i = 0; i < values.count; i++) {
    const IrcVariable *variable = irc_variable(values.items[i]);
    if (values.items[i]->first_use || !variable->text) continue;

    if (on_line) irc_put(e->out, ", ");
    else irc_start_line(e);
    irc_putf(e->out, "(void)%s", variable->signed_text ? variable->signed_text : variable->text);
    on_line = (on_line + 1) % MENTIONS_PER_LINE;
    if (!on_line) irc_put(e->out, ";\n");
  }
  if (on_line) irc_put(e->out, ";\n");
}

static void emit_local(IrcEmitter *e, const IrcOp *op) { irc_declare_variable(e, irc_result(op)); }

static void emit_store(IrcEmitter *e, const IrcOp *op) {
  irc_start_line(e);
  irc_put_access(e, "irc_store_", irc_low_store_base(op), irc_low_store_terms(op));
  irc_put(e->out, ", ");
  irc_put_c_value(e, irc_low_store_value(op));
  irc_put(e->out, ");\n");
}

static void emit_va_start(IrcEmitter *e, const IrcOp *op) {
  if (!e->last_parameter) {
    e->unsupported = op;
    return;
  }

  irc_start_line(e);
  irc_put(e->out, "IRC_VA_START(");
  irc_put_c_value(e, irc_low_va_start_list(op));
  irc_putf(e->out, ", %s);\n", e->last_parameter);
}

static void emit_store_lanes(IrcEmitter *e, const IrcOp *op) {
  irc_start_line(e);
  irc_put_lanes_access(e, op);
  irc_put(e->out, ";\n");
}

static void emit_runtime_call(IrcEmitter *e, const IrcOp *op) {
  if (op->result_count > 1) {
    size_t start = e->out->length;
    irc_put_runtime_call(e, op);
    irc_define_from_struct(e, op, IRC_TYPES(irc_low_apply_returns(op)), irc_take_back(e, start));
    return;
  }

  if (irc_results_are_unused(op)) irc_start_line(e);
  else irc_start_definition(e, irc_result(op), true);
  irc_put_runtime_call(e, op);
  irc_put(e->out, ";\n");
}

static void emit_expression(IrcEmitter *e, const IrcOp *op) {
  if (irc_variable(irc_result(op))->is_inlined) return;
  irc_start_definition(e, irc_result(op), true);
  irc_expression_writer(op)(e, op);
  irc_put(e->out, ";\n");
  irc_mention_unused(e, irc_results(op));
}

// A value's name in C is usually the one in the source, and a long function has a large table of them.
static void prefetch_name(const IrcEmitter *e, const IrcOp *op) {
  if (op && op->result_count) irc_names_prefetch(&e->local_names, irc_value_name(irc_result(op)));
}

// Null for an op that C cannot express.
static IrcEmitStatement *statement_writer(const IrcOp *op) {
  static IrcEmitStatement *const writers[IRC_OP_COUNT] = {
      [IRC_OP_LOW_LOCAL] = emit_local,
      [IRC_OP_LOW_STORE] = emit_store,
      [IRC_OP_LOW_STORE_LANES] = emit_store_lanes,
      [IRC_OP_LOW_VA_START] = emit_va_start,
      [IRC_OP_LOW_CALL] = emit_runtime_call,
      [IRC_OP_LOW_APPLY] = emit_runtime_call,
      [IRC_OP_FUNC_CALL] = irc_emit_call,
      [IRC_OP_LOW_CALL_INDIRECT] = irc_emit_call,
  };
  if (irc_expression_writer(op)) return emit_expression;
  return writers[op->id] ? writers[op->id] : irc_control_flow_writers[op->id];
}

void irc_emit_run(IrcEmitter *e, const IrcOp *first, const IrcOp *end) {
  IrcArenaMark mark = irc_arena_mark(&e->ctx->scratch);
  for (const IrcOp *op = first; op != end; op = irc_next_op(op)) {
    IrcEmitStatement *writer = statement_writer(op);
    prefetch_name(e, op->next);
    e->loc = op->loc;
    if (writer) writer(e, op);
    else if (!e->unsupported) e->unsupported = op;
    irc_arena_release(&e->ctx->scratch, mark);
  }
  e->loc = end->loc;
}

void irc_emit_statements(IrcEmitter *e, const IrcBlock *block) { irc_emit_run(e, block->first, block->last); }

// Blocks and their terminators. In a region of several blocks each has a label and braces, and what is used
// outside its own block is declared at the top, so that no goto passes a declaration.
#include "compiler/dialect/cf_ops.h"
#include "compiler/emit/emitter.h"
#include "compiler/ir/cfg.h"
#include "compiler/ir/dense.h"

typedef struct {
  IrcValues targets;
  const char **labels;    // By block index.
  const char *end_label;  // Where a yield goes, if it is not the last statement.
} Exits;

static bool reads_assigned(const IrcValue *value) {
  if (!irc_variable(value)->is_inlined) return irc_variable(value)->was_assigned;
  for (size_t i = 0; i < value->owner.op->operand_count; i++)
    if (reads_assigned(value->owner.op->operands[i])) return true;
  return false;
}

static bool is_same_variable(const IrcValue *a, const IrcValue *b) { return irc_variable(a) == irc_variable(b); }

static bool needs_temporaries(IrcValues targets, IrcValues sources) {
  bool has_conflict = false;
  for (size_t i = 0; i < targets.count; i++) {
    has_conflict = has_conflict || reads_assigned(sources.items[i]);
    irc_variable(targets.items[i])->was_assigned = !is_same_variable(targets.items[i], sources.items[i]);
  }
  for (size_t i = 0; i < targets.count; i++) irc_variable(targets.items[i])->was_assigned = false;
  return has_conflict;
}

void irc_assign(IrcEmitter *e, IrcValues targets, IrcValues sources) {
  const char **temporaries =
      needs_temporaries(targets, sources) ? IRC_NEW_ARRAY(&e->ctx->scratch, const char *, targets.count) : NULL;
  for (size_t i = 0; i < targets.count; i++) {
    if (is_same_variable(targets.items[i], sources.items[i])) continue;
    if (temporaries) {
      temporaries[i] = irc_local_name(e, irc_str("next"));
      irc_start_line(e);
      irc_put_declarator(e->out, irc_value_c_type(e, targets.items[i]->type), temporaries[i]);
      irc_put(e->out, " = ");
    } else {
      irc_start_definition(e, targets.items[i], false);
    }
    irc_put_c_value(e, sources.items[i]);
    irc_put(e->out, ";\n");
  }
  for (size_t i = 0; temporaries && i < targets.count; i++) {
    if (!temporaries[i]) continue;
    irc_start_definition(e, targets.items[i], false);
    irc_putf(e->out, "%s;\n", temporaries[i]);
  }
}

static void emit_jump(IrcEmitter *e, const IrcOp *branch, size_t successor, const Exits *exits) {
  irc_assign(e, branch->successors[successor]->arguments, irc_successor_operands(branch, successor));
  irc_put_line(e, "goto %s;", exits->labels[branch->successors[successor]->index]);
}

// Finishes a line that has an `if (...)` or a `case ...:`.
static void emit_guarded_jump(IrcEmitter *e, const IrcOp *branch, size_t successor, const Exits *exits) {
  if (!irc_successor_operands(branch, successor).count) {
    irc_putf(e->out, " goto %s;\n", exits->labels[branch->successors[successor]->index]);
    return;
  }
  irc_put(e->out, " {\n");
  e->indent++;
  emit_jump(e, branch, successor, exits);
  e->indent--;
  irc_put_line(e, "}");
}

// A repeated value can never be taken, but is an error in C; `if` has no such rule, and takes any width.
static bool fits_c_switch(IrcEmitter *e, const IrcOp *op) {
  IrcTable seen = {.arena = &e->ctx->scratch};
  if (irc_cf_switch_flag(op)->type->width > 64) return false;
  for (size_t i = 1; i < op->successor_count; i++) {
    uint64_t value = irc_dense_number(NULL, irc_cf_switch_case_values(op), i - 1).low;
    if (irc_table_find(&seen, value, NULL, NULL)) return false;
    irc_table_add(&seen, value, &seen);
  }
  return op->successor_count > 1 && irc_cf_switch_flag(op)->type->width > 1;
}

static void emit_switch(IrcEmitter *e, const IrcOp *op, const Exits *exits) {
  const IrcValue *flag = irc_cf_switch_flag(op);
  bool is_c_switch = fits_c_switch(e, op), is_wide = flag->type->width > 64;
  if (is_c_switch || op->successor_count == 1) {
    irc_start_line(e);
    irc_put(e->out, is_c_switch ? "switch (" : "(void)(");
    irc_put_c_value(e, flag);
    irc_put(e->out, is_c_switch ? ") {\n" : ");\n");
  }
  e->indent += is_c_switch;
  for (size_t i = 1; i < op->successor_count; i++) {
    irc_start_line(e);
    irc_put(e->out, is_c_switch ? "case " : "if (");
    if (is_wide) irc_putf(e->out, "!irc_%s_cmpu(", irc_integer_family(e, flag->type));
    if (!is_c_switch) irc_put_operand(e, flag);
    if (!is_c_switch) irc_put(e->out, is_wide ? ", " : " == ");
    irc_put_constant(
        e, irc_bits_attr(e->ctx, flag->type, irc_dense_number(&e->ctx->scratch, irc_cf_switch_case_values(op), i - 1)));
    irc_put(e->out, is_c_switch ? ":" : is_wide ? "))" : ")");
    emit_guarded_jump(e, op, i, exits);
  }
  if (is_c_switch) irc_put_line(e, "default: break;");
  e->indent -= is_c_switch;
  if (is_c_switch) irc_put_line(e, "}");
  emit_jump(e, op, 0, exits);
}

static void emit_terminator(IrcEmitter *e, const IrcOp *op, const Exits *exits) {
  switch (op->id) {
    case IRC_OP_FUNC_RETURN: irc_emit_return(e, op); break;
    case IRC_OP_CF_BR: emit_jump(e, op, 0, exits); break;
    case IRC_OP_CF_SWITCH: emit_switch(e, op, exits); break;
    case IRC_OP_UB_UNREACHABLE: irc_put_line(e, "for (;;) irc_fail(\"irc: reached ub.unreachable\");"); break;
    case IRC_OP_CF_COND_BR:
      irc_start_line(e);
      irc_put(e->out, "if (");
      irc_put_c_value(e, irc_cf_cond_br_condition(op));
      irc_put_char(e->out, ')');
      emit_guarded_jump(e, op, 0, exits);
      emit_jump(e, op, 1, exits);
      break;
    case IRC_OP_SCF_YIELD:
      irc_assign(e, exits->targets, irc_operands(op));
      if (exits->end_label) irc_put_line(e, "goto %s;", exits->end_label);
      break;
    default:
      if (!e->unsupported) e->unsupported = op;
  }
}

static bool is_used_outside_its_block(const IrcValue *value) {
  const IrcBlock *home = irc_value_block(value);
  IRC_FOR_USES(use, value) {
    const IrcOp *user = use->user;
    while (user->block->region != home->region) user = irc_parent(user);
    if (user->block != home) return true;
  }
  return false;
}

static void declare_shared_values(IrcEmitter *e, const IrcBlock *block) {
  for (size_t i = 0; i < block->arguments.count; i++) irc_declare_variable(e, block->arguments.items[i]);
  IRC_FOR_OPS(op, block) {
    for (size_t i = 0; i < op->result_count; i++)
      if (is_used_outside_its_block(op->results[i])) irc_declare_variable(e, op->results[i]);
  }
}

static void emit_blocks(IrcEmitter *e, const IrcRegion *region, Exits exits) {
  IrcCfg cfg = irc_cfg(&e->function_arena, region);
  exits.labels = IRC_NEW_ARRAY(&e->function_arena, const char *, cfg.count);
  irc_emit_statements(e, region->first);
  for (size_t i = 1; i < cfg.count; i++) {
    exits.labels[i] = irc_local_name(e, irc_str(irc_format(&e->ctx->scratch, "block%zu", i)));
    if (irc_has_trait(cfg.nodes[i].block->last, IRC_TRAIT_YIELDS) && !exits.end_label)
      exits.end_label = irc_local_name(e, irc_str("done"));
    declare_shared_values(e, cfg.nodes[i].block);
  }
  emit_terminator(e, region->first->last, &exits);
  for (size_t i = 1; i < cfg.count; i++) {
    irc_put_line(e, "%s: {", exits.labels[i]);
    e->indent++;
    irc_mention_unused(e, cfg.nodes[i].block->arguments);
    irc_emit_statements(e, cfg.nodes[i].block);
    emit_terminator(e, cfg.nodes[i].block->last, &exits);
    e->indent--;
    irc_put_line(e, "}");
  }
  if (exits.end_label) irc_put_line(e, "%s:;", exits.end_label);
}

void irc_emit_region(IrcEmitter *e, const IrcRegion *region, IrcValues targets) {
  Exits exits = {.targets = targets};
  IrcLoc outer = e->loc;
  e->indent++;
  if (region->first->next) {
    emit_blocks(e, region, exits);
  } else {
    irc_emit_statements(e, region->first);
    emit_terminator(e, region->first->last, &exits);
  }
  e->loc = outer;
  e->indent--;
}

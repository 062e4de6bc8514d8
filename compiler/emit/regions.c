// Blocks and their terminators. In a region of several blocks each has a label and braces, and what is used
// outside its own block is declared at the top, so that no goto passes a declaration.
#include "compiler/dialect/cf_ops.h"
#include "compiler/emit/emitter.h"
#include "compiler/ir/cfg.h"
#include "compiler/ir/dense.h"

// A cf.switch has its default first, and then a successor for each case.
enum { DEFAULT_SUCCESSOR, FIRST_CASE };
enum { TRUE_SUCCESSOR, FALSE_SUCCESSOR };

// Where the terminators of a region go.
typedef struct {
  IrcValues targets;      // What a yield assigns to.
  const char **labels;    // By block index.
  const char *end_label;  // Where a yield goes, if it is not the last statement.
} Exits;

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
static IrcInt case_value(IrcEmitter *e, const IrcOp *op, size_t successor) {
  return irc_dense_number(&e->ctx->scratch, irc_cf_switch_case_values(op), successor - FIRST_CASE);
}

static void put_case_value(IrcEmitter *e, const IrcOp *op, size_t successor) {
  irc_put_constant(e, irc_bits_attr(e->ctx, irc_cf_switch_flag(op)->type, case_value(e, op, successor)));
}

// A repeated value can never be taken, but is an error in C. Compilers warn about a switch on a bool.
static bool fits_c_switch(IrcEmitter *e, const IrcOp *op) {
  const IrcType *type = irc_cf_switch_flag(op)->type;
  if (irc_is_wide(type) || type->width <= 1) return false;

  IrcTable seen = {.arena = &e->ctx->scratch};
  for (size_t i = FIRST_CASE; i < op->successor_count; i++) {
    uint64_t value = case_value(e, op, i).low;
    if (irc_table_find(&seen, value, NULL, NULL)) return false;
    irc_table_add(&seen, value, &seen);
  }
  return true;
}

static void emit_cases_as_switch(IrcEmitter *e, const IrcOp *op, const Exits *exits) {
  irc_put_value_line(e, "switch (", irc_cf_switch_flag(op), ") {\n");
  e->indent++;
  for (size_t i = FIRST_CASE; i < op->successor_count; i++) {
    irc_start_line(e);
    irc_put(e->out, "case ");
    put_case_value(e, op, i);
    irc_put_char(e->out, ':');
    emit_guarded_jump(e, op, i, exits);
  }
  irc_put_line(e, "default: break;");
  e->indent--;
  irc_put_line(e, "}");
}

static void emit_cases_as_ifs(IrcEmitter *e, const IrcOp *op, const Exits *exits) {
  const IrcValue *flag = irc_cf_switch_flag(op);
  bool is_wide = irc_is_wide(flag->type);
  for (size_t i = FIRST_CASE; i < op->successor_count; i++) {
    irc_start_line(e);
    irc_put(e->out, "if (");
    if (is_wide) irc_putf(e->out, "!irc_%s_cmpu(", irc_integer_family(e, flag->type));
    irc_put_operand(e, flag);
    irc_put(e->out, is_wide ? ", " : " == ");
    put_case_value(e, op, i);
    irc_put(e->out, is_wide ? "))" : ")");
    emit_guarded_jump(e, op, i, exits);
  }
}

static void emit_switch(IrcEmitter *e, const IrcOp *op, const Exits *exits) {
  if (op->successor_count == FIRST_CASE) irc_put_value_line(e, "(void)(", irc_cf_switch_flag(op), ");\n");
  else if (fits_c_switch(e, op)) emit_cases_as_switch(e, op, exits);
  else emit_cases_as_ifs(e, op, exits);
  emit_jump(e, op, DEFAULT_SUCCESSOR, exits);
}

static void emit_conditional_branch(IrcEmitter *e, const IrcOp *op, const Exits *exits) {
  irc_put_value_line(e, "if (", irc_cf_cond_br_condition(op), ")");
  emit_guarded_jump(e, op, TRUE_SUCCESSOR, exits);
  emit_jump(e, op, FALSE_SUCCESSOR, exits);
}

static void emit_terminator(IrcEmitter *e, const IrcOp *op, const Exits *exits) {
  switch (op->id) {
    case IRC_OP_FUNC_RETURN: irc_emit_return(e, op); break;
    case IRC_OP_CF_BR: emit_jump(e, op, 0, exits); break;
    case IRC_OP_CF_SWITCH: emit_switch(e, op, exits); break;
    case IRC_OP_UB_UNREACHABLE: irc_put_line(e, "for (;;) irc_fail(\"irc: reached ub.unreachable\");"); break;
    case IRC_OP_CF_COND_BR: emit_conditional_branch(e, op, exits); break;
    case IRC_OP_LOW_END: break;
    case IRC_OP_SCF_YIELD:
      irc_assign(e, exits->targets, irc_operands(op));
      if (exits->end_label) irc_put_line(e, "goto %s;", exits->end_label);
      break;
    default:
      if (!e->unsupported) e->unsupported = op;
  }
}

static bool is_used_outside_its_block(const IrcValue *value) {
  const IrcBlock *def_block = irc_value_block(value);
  IRC_FOR_USES(use, value) {
    const IrcOp *user = use->user;
    while (user->block->region != def_block->region) user = irc_parent(user);
    if (user->block != def_block) return true;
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

  // The entry block has no braces, so its values are in scope throughout. The others' come before its first jump.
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

// Parallel copies: what a branch or a yield passes on is assigned as if all at once.
#include "compiler/emit/emitter.h"

static bool reads_assigned(const IrcValue *value) {
  const IrcOp *op = irc_inlined_op(value);
  if (!op) return irc_variable(value)->was_assigned;

  for (size_t i = 0; i < op->operand_count; i++)
    if (reads_assigned(op->operands[i])) return true;
  return false;
}

static bool is_same_variable(const IrcValue *a, const IrcValue *b) { return irc_variable(a) == irc_variable(b); }

// Whether assigning in order would overwrite a variable that a later source reads.
static bool needs_temporaries(IrcValues targets, IrcValues sources) {
  bool has_conflict = false;
  for (size_t i = 0; i < targets.count; i++) {
    has_conflict = has_conflict || reads_assigned(sources.items[i]);
    irc_variable(targets.items[i])->was_assigned = !is_same_variable(targets.items[i], sources.items[i]);
  }

  for (size_t i = 0; i < targets.count; i++) irc_variable(targets.items[i])->was_assigned = false;
  return has_conflict;
}

// Every source is read before any target is written.
static void assign_through_temporaries(IrcEmitter *e, IrcValues targets, IrcValues sources) {
  const char **temporaries = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, targets.count);
  for (size_t i = 0; i < targets.count; i++) {
    if (is_same_variable(targets.items[i], sources.items[i])) continue;
    temporaries[i] = irc_local_name(e, irc_str("next"));
    irc_start_line(e);
    irc_put_declarator(e->out, irc_value_c_type(e, targets.items[i]->type), temporaries[i]);
    irc_put(e->out, " = ");
    irc_put_c_value(e, sources.items[i]);
    irc_put(e->out, ";\n");
  }

  for (size_t i = 0; i < targets.count; i++) {
    if (!temporaries[i]) continue;
    irc_start_definition(e, targets.items[i], false);
    irc_putf(e->out, "%s;\n", temporaries[i]);
  }
}

void irc_assign(IrcEmitter *e, IrcValues targets, IrcValues sources) {
  if (needs_temporaries(targets, sources)) {
    assign_through_temporaries(e, targets, sources);
    return;
  }

  for (size_t i = 0; i < targets.count; i++) {
    if (is_same_variable(targets.items[i], sources.items[i])) continue;
    irc_start_definition(e, targets.items[i], false);
    irc_put_c_value(e, sources.items[i]);
    irc_put(e->out, ";\n");
  }
}

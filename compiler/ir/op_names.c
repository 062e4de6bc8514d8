// The one place where an op's spelling is looked up, and what to say when there is no such op.
#include "compiler/text/foreign.h"
#include "compiler/text/upgrade.h"

static const IrcNameEntry *find_in_dialect(const IrcParser *p, const char *dialect, IrcStr name) {
  if (!dialect) return NULL;
  IrcText full = irc_text(p->ctx->heap);
  irc_put(&full, dialect);
  irc_put_char(&full, '.');
  irc_put_str(&full, name);
  return irc_names_find(&p->op_defs, irc_text_finish(&full, &p->ctx->scratch));
}

static const char *advice_for(const IrcParser *p, IrcStr name) {
  if (irc_foreign_advice(name)) return irc_format(&p->ctx->scratch, "; %s", irc_foreign_advice(name));
  bool has_dialect = memchr(name.data, '.', name.length);
  const IrcOpDef *nearest = NULL;
  size_t least = 4;
  for (const IrcOpDef *const *def = p->ctx->registry->ops; *def; def++) {
    IrcStr candidate = irc_str((*def)->name);
    if (!has_dialect) irc_str_split(&candidate, '.');
    size_t distance = irc_str_distance(name, candidate);
    if (distance >= least || 3 * distance > name.length) continue;
    least = distance;
    nearest = *def;
  }
  return nearest ? irc_format(&p->ctx->scratch, "; did you mean '%s'?", nearest->name) : "";
}

void irc_find_op_def(IrcParser *p, IrcParsedOp *op, IrcStr name) {
  const IrcNameEntry *entry = irc_names_find(&p->op_defs, name);
  if (!entry && !op->is_generic) entry = find_in_dialect(p, p->default_dialect, name);
  if (!entry && !op->is_generic) entry = find_in_dialect(p, "builtin", name);
  if (!entry) irc_parse_error(p, op->start, "unknown operation '%.*s'%s", IRC_STR_ARGS(name), advice_for(p, name));
  op->def = entry->value;
  op->upgrade = entry->number ? &p->ctx->registry->upgrades->ops[entry->number - 1] : NULL;
}

// The one place where an op's name is looked up, and what to say when there is no such op.
#include "compiler/ir/foreign.h"
#include "compiler/ir/upgrade.h"

// A suggestion is fewer edits away than this, and than a third of the name's length.
enum { TOO_MANY_EDITS = 4 };

// An entry's number is one more than the position of its upgrade.
static void load_names(IrcAssembler *a) {
  const IrcRegistry *registry = a->ctx->registry;
  a->op_names.arena = a->arena;
  for (const IrcOpDef *const *def = registry->ops; *def; def++)
    irc_names_entry(&a->op_names, irc_str((*def)->name))->value = (void *)*def;

  const IrcOpUpgrade *upgrades = registry->upgrades->ops;
  for (size_t i = 0; upgrades[i].name; i++) {
    IrcNameEntry *entry = irc_names_entry(&a->op_names, irc_str(upgrades[i].name));
    entry->value = (void *)upgrades[i].def;
    entry->number = i + 1;
  }
}

bool irc_draft_find(IrcAssembler *a, IrcOpDraft *op, IrcStr name) {
  if (!a->op_names.arena) load_names(a);
  const IrcNameEntry *entry = irc_names_find(&a->op_names, name);
  if (!entry) return false;

  op->def = entry->value;
  op->upgrade = entry->number ? &a->ctx->registry->upgrades->ops[entry->number - 1] : NULL;
  return true;
}

static const char *advice_for(IrcContext *ctx, IrcStr name) {
  if (irc_foreign_advice(name)) return irc_format(&ctx->scratch, "; %s", irc_foreign_advice(name));

  bool has_dialect = memchr(name.data, '.', name.length);
  const IrcOpDef *nearest = NULL;
  size_t least = TOO_MANY_EDITS;
  for (const IrcOpDef *const *def = ctx->registry->ops; *def; def++) {
    IrcStr candidate = irc_str((*def)->name);
    if (!has_dialect) irc_str_split(&candidate, '.');
    size_t distance = irc_str_distance(name, candidate);
    if (distance >= least || 3 * distance > name.length) continue;
    least = distance;
    nearest = *def;
  }
  return nearest ? irc_format(&ctx->scratch, "; did you mean '%s'?", nearest->name) : "";
}

void irc_draft_unknown(IrcAssembler *a, const IrcOpDraft *op, IrcStr name) {
  irc_draft_error(a, op, "unknown operation '%.*s'%s", IRC_STR_ARGS(name), advice_for(a->ctx, name));
}

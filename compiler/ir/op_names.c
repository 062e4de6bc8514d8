// The one place where an op's name is looked up, and what to say when there is no such op.
#include <stdlib.h>

#include "compiler/ir/foreign.h"
#include "compiler/ir/upgrade.h"

// A suggestion is fewer edits away than this, and than a third of the name's length.
enum { TOO_MANY_EDITS = 4 };

// An entry's number is one more than the position of its upgrade.
static void load_old_names(IrcAssembler *a) {
  const IrcRegistry *registry = a->ctx->registry;
  a->op_names.arena = a->arena;

  const IrcOpUpgrade *upgrades = registry->upgrades->ops;
  for (size_t i = 0; upgrades[i].name; i++) {
    IrcNameEntry *entry = irc_names_entry(&a->op_names, irc_str(upgrades[i].name));
    entry->value = (void *)upgrades[i].def;
    entry->number = i + 1;
  }
}

static int compare_name(const void *name, const void *def) {
  return irc_str_compare(*(const IrcStr *)name, irc_str((*(const IrcOpDef *const *)def)->name));
}

// Names enter the table as they are met, so that a module pays only for the ops that it uses.
static const IrcNameEntry *load_name(IrcAssembler *a, IrcStr name) {
  const IrcRegistry *registry = a->ctx->registry;
  const IrcOpDef *const *def = bsearch(&name, registry->ops_by_name, registry->op_count, sizeof *def, compare_name);
  if (!def) return NULL;

  IrcNameEntry *entry = irc_names_entry(&a->op_names, irc_str((*def)->name));
  entry->value = (void *)*def;
  return entry;
}

bool irc_draft_find(IrcAssembler *a, IrcOpDraft *op, IrcStr name) {
  if (!a->op_names.arena) load_old_names(a);
  const IrcNameEntry *entry = irc_names_find(&a->op_names, name);
  if (!entry) entry = load_name(a, name);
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

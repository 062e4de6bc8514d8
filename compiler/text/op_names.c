// The one place where an op's spelling is looked up, and what to say when there is no such op.
#include "compiler/text/upgrade.h"

// Dialects that irc does not have, and the mlir-opt options that lower them.
static const struct {
  const char *dialect, *advice;
} LOWERED_ELSEWHERE[] = {
    {"tosa", "--tosa-to-linalg-pipeline --tosa-to-arith --tosa-to-tensor --tosa-to-scf"},
    {"shape", "--shape-to-shape-lowering --convert-shape-constraints --convert-shape-to-std"},
    {"sparse_tensor", "--sparse-reinterpret-map --sparsification --sparse-tensor-codegen"},
    {"quant", "--lower-quant-ops --strip-func-quant-types"},
    {"acc", "--convert-openacc-to-scf"},
};

static const IrcNameEntry *find_in_dialect(const IrcParser *p, const char *dialect, IrcStr name) {
  if (!dialect) return NULL;
  IrcText full = irc_text(p->ctx->heap);
  irc_put(&full, dialect);
  irc_put_char(&full, '.');
  irc_put_str(&full, name);
  return irc_names_find(&p->op_defs, irc_text_finish(&full, &p->ctx->scratch));
}

static const char *advice_for(const IrcParser *p, IrcStr name) {
  IrcStr rest = name, dialect = irc_str_split(&rest, '.');
  for (size_t i = 0; i < IRC_COUNT(LOWERED_ELSEWHERE); i++)
    if (irc_str_is(dialect, LOWERED_ELSEWHERE[i].dialect))
      return irc_format(&p->ctx->scratch, "; lower it first with: mlir-opt %s", LOWERED_ELSEWHERE[i].advice);
  const IrcOpDef *nearest = NULL;
  size_t least = 4;
  for (const IrcOpDef *const *def = p->ctx->registry->ops; *def; def++) {
    IrcStr candidate = irc_str((*def)->name);
    if (!rest.length) irc_str_split(&candidate, '.');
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

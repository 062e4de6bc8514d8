#include "compiler/lower/py/fallbacks.h"

#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/py_ops.h"

bool irc_py_is_method(const IrcCfg *cfg, const IrcValue *value) {
  if (!value->is_argument) return irc_defined_by(value, IRC_OP_PY_MRO_LOOKUP) != NULL;

  const IrcCfgNode *node = &cfg->nodes[irc_value_block(value)->index];
  for (size_t i = 0; i < node->incoming.count; i++) {
    IrcEdge edge = node->incoming.items[i];
    if (irc_defined_by(irc_successor_operands(edge.branch, edge.successor).items[value->index], IRC_OP_PY_MRO_LOOKUP))
      return true;
  }
  return false;
}

static bool is_type_of_method(const IrcCfg *cfg, const IrcValue *type) {
  const IrcOp *type_of = irc_defined_by(type, IRC_OP_PY_TYPE_OF);
  return type_of && irc_py_is_method(cfg, irc_py_type_of_object(type_of));
}

// A guard is expected to hold, and a special method to be a plain function: of the type that is tested for, and with
// no special methods of its own.
static bool is_expected_to_hold(const IrcCfg *cfg, const IrcOp *branch) {
  if (branch->id != IRC_OP_CF_COND_BR) return false;
  if (irc_find_attr(branch, IRC_PY_GUARD_ATTR)) return true;

  const IrcValue *condition = irc_cf_cond_br_condition(branch);
  const IrcOp *same = irc_defined_by(condition, IRC_OP_PY_IS);
  if (same) return is_type_of_method(cfg, irc_py_is_lhs(same));

  const IrcOp *lacks = irc_defined_by(condition, IRC_OP_PY_IS_UNBOUND_VALUE);
  const IrcOp *lookup = lacks ? irc_defined_by(irc_py_is_unbound_value_object(lacks), IRC_OP_PY_MRO_LOOKUP) : NULL;
  const IrcOp *mro = lookup ? irc_defined_by(irc_py_mro_lookup_object(lookup), IRC_OP_PY_TYPE_MRO) : NULL;
  return mro && is_type_of_method(cfg, irc_py_type_mro_object(mro));
}

const bool *irc_py_find_fallbacks(IrcArena *arena, const IrcCfg *cfg) {
  bool *is_fallback = IRC_NEW_ARRAY(arena, bool, cfg->count);
  for (size_t i = 1; i < cfg->count; i++) {
    is_fallback[i] = true;
    for (size_t j = 0; j < cfg->nodes[i].incoming.count; j++) {
      IrcEdge edge = cfg->nodes[i].incoming.items[j];
      size_t source = edge.branch->block->index;
      bool is_unlikely = edge.successor == 1 && is_expected_to_hold(cfg, edge.branch);
      if (source < i && !is_fallback[source] && !is_unlikely) is_fallback[i] = false;
    }
  }
  return is_fallback;
}

// What is known of a value beyond what its own op shows. A type that holds only on some paths is recorded in the IR,
// by a py.irc_typed, so that it moves with the code that is inlined or copied.
#include "compiler/lower/py/optimize/optimizer.h"

static const IrcPyVersion *finished_callee(const IrcPyOptimizer *o, const IrcOp *call) {
  const IrcPyVersion *callee = irc_py_called_version(o, call);
  return callee && callee->progress == IRC_PY_FINISHED ? callee : NULL;
}

const IrcAttr *irc_py_known_type(const IrcPyOptimizer *o, const IrcValue *value) {
  IrcContext *ctx = o->ctx;
  const IrcOp *op = irc_defining_op(value);
  if (!op || !irc_is_py_dynamic(value->type)) return NULL;

  switch (op->id) {
    case IRC_OP_PY_CONSTANT: return irc_py_class_of(ctx, irc_constant_of(value));
    case IRC_OP_PY_IRC_TYPED: return irc_py_irc_typed_type_object(op);
    case IRC_OP_PY_TYPE_MRO: return o->has_plain_mros ? irc_py_builtin(ctx, "tuple") : NULL;
    case IRC_OP_PY_CALL: return finished_callee(o, op) ? finished_callee(o, op)->result_type : NULL;
    case IRC_OP_ARITH_SELECT: {
      const IrcAttr *type = irc_py_class_of(ctx, irc_constant_of(irc_arith_select_true_value(op)));
      return type == irc_py_class_of(ctx, irc_constant_of(irc_arith_select_false_value(op))) ? type : NULL;
    }
    default: break;
  }

  const IrcOp *allocation = irc_py_init_of(value) ? irc_py_allocation_of(op) : NULL;
  if (!allocation) return NULL;
  return allocation->operand_count ? irc_constant_of(allocation->operands[0]) : irc_py_builtin(ctx, "function");
}

static IrcValue *truth(IrcBuilder *b, bool value) { return irc_arith_constant(b, irc_bool_attr(b->ctx, value)); }

static bool are_distinct(const IrcPyOptimizer *o, const IrcValue *a, const IrcValue *b) {
  const IrcAttr *first = irc_py_known_type(o, a), *second = irc_py_known_type(o, b);
  return first && second && first != second;
}

// Nothing outside a closed program can write its variables.
static IrcValue *evaluate_load(const IrcPyOptimizer *o, IrcBuilder *b, const IrcOp *load) {
  const IrcAttr *symbol = irc_py_load_global(load);
  if (!o->program.is_closed || irc_map_get(&o->stored, symbol) || !irc_is_py_dynamic(irc_result(load)->type))
    return NULL;

  const IrcAttr *initializer = irc_py_global_initializer(irc_lookup_symbol(o->ctx, load, symbol));
  return irc_py_constant(b, initializer ? initializer : irc_py_unbound_attr(o->ctx));
}

static IrcValue *evaluate_by_type(const IrcPyOptimizer *o, IrcBuilder *b, const IrcOp *op) {
  if (op->id == IRC_OP_PY_IS) return are_distinct(o, irc_py_is_lhs(op), irc_py_is_rhs(op)) ? truth(b, false) : NULL;

  bool asks_for_type = op->id == IRC_OP_PY_TYPE_OF || op->id == IRC_OP_PY_IS_UNBOUND_VALUE ||
                       op->id == IRC_OP_PY_IRC_TYPED || op->id == IRC_OP_PY_IRC_HAS_TYPE;
  const IrcAttr *type = asks_for_type ? irc_py_known_type(o, op->operands[0]) : NULL;
  if (!type) return NULL;

  switch (op->id) {
    case IRC_OP_PY_TYPE_OF: return irc_py_constant(b, type);
    case IRC_OP_PY_IS_UNBOUND_VALUE: return truth(b, false);
    case IRC_OP_PY_IRC_HAS_TYPE: return truth(b, type == irc_py_irc_has_type_type_object(op));
    default: return irc_py_irc_typed_object(op);
  }
}

IrcValue *irc_py_evaluate(const IrcPyOptimizer *o, IrcBuilder *b, const IrcOp *op) {
  if (op->id == IRC_OP_PY_LOAD) return evaluate_load(o, b, op);

  IrcValue *value = evaluate_by_type(o, b, op);
  if (value || !op->def->fold || irc_has_trait(op, IRC_TRAIT_CONSTANT)) return value;

  const IrcAttr **constants = IRC_NEW_ARRAY(&o->ctx->scratch, const IrcAttr *, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++) constants[i] = irc_constant_of(op->operands[i]);
  IrcFold fold = op->def->fold(&(IrcFolder){o->ctx, constants}, op);
  return fold.constant ? irc_constant(b, fold.constant, irc_result(op)->type) : fold.value;
}

// Facts that hold in the blocks that one block dominates.

typedef struct {
  IrcPyOptimizer *o;
  const IrcCfg *cfg;
  IrcBlock *block;
  bool has_changed;
} Scope;

typedef IRC_LIST(IrcUse *) Uses;

static Uses uses_in(const Scope *scope, const IrcValue *value) {
  Uses uses = {0};
  IRC_FOR_USES(use, value) {
    irc_py_spend(scope->o, 1);
    if (use->user->id != IRC_OP_PY_IRC_TYPED && irc_dominates(scope->cfg, scope->block, use->user->block))
      IRC_PUSH(&scope->o->ctx->scratch, &uses, use);
  }
  return uses;
}

static void replace(Scope *scope, Uses uses, IrcValue *value) {
  for (size_t i = 0; i < uses.count; i++) irc_set_operand(uses.items[i]->user, irc_use_index(uses.items[i]), value);
  scope->has_changed = true;
}

// The py.irc_catch of a handler stays first.
static IrcBuilder builder_at_start(const Scope *scope) {
  IrcOp *first = scope->block->first;
  return irc_builder_before(scope->o->ctx, first->id == IRC_OP_PY_IRC_CATCH ? first->next : first);
}

static void learn_constant(Scope *scope, const IrcValue *value, const IrcAttr *constant) {
  Uses uses = irc_constant_of(value) ? (Uses){0} : uses_in(scope, value);
  if (!uses.count) return;

  IrcBuilder b = builder_at_start(scope);
  replace(scope, uses, irc_constant(&b, constant, value->type));
}

static void learn_type(Scope *scope, IrcValue *object, const IrcAttr *type) {
  Uses uses = irc_py_known_type(scope->o, object) ? (Uses){0} : uses_in(scope, object);
  if (!uses.count) return;

  IrcBuilder b = builder_at_start(scope);
  replace(scope, uses, irc_py_irc_typed(&b, object, type));
}

static void learn_condition(Scope *scope, const IrcValue *condition, bool holds) {
  learn_constant(scope, condition, irc_bool_attr(scope->o->ctx, holds));

  const IrcOp *negation = irc_defined_by(condition, IRC_OP_ARITH_XORI);
  if (negation && irc_is_int_constant(irc_arith_xori_rhs(negation), -1)) {
    condition = irc_arith_xori_lhs(negation);
    holds = !holds;
    learn_constant(scope, condition, irc_bool_attr(scope->o->ctx, holds));
  }

  const IrcOp *test = holds ? irc_defined_by(condition, IRC_OP_PY_IS) : NULL;
  for (size_t side = 0; test && side < test->operand_count; side++) {
    const IrcAttr *constant = irc_constant_of(test->operands[1 - side]);
    const IrcOp *type_of = irc_defined_by(test->operands[side], IRC_OP_PY_TYPE_OF);
    if (constant) learn_constant(scope, test->operands[side], constant);
    if (constant && type_of) learn_type(scope, irc_py_type_of_object(type_of), constant);
  }
}

static const IrcAttr *common_type(const IrcPyOptimizer *o, const IrcCfgNode *node, size_t argument) {
  const IrcAttr *common = NULL;
  for (size_t i = 0; i < node->incoming.count; i++) {
    IrcEdge edge = node->incoming.items[i];
    const IrcAttr *type = irc_py_known_type(o, irc_successor_operands(edge.branch, edge.successor).items[argument]);
    if (!type || (common && type != common)) return NULL;
    common = type;
  }
  return common;
}

bool irc_py_propagate_facts(IrcPyOptimizer *o, IrcOp *function) {
  IrcCfg cfg = irc_cfg(&o->ctx->scratch, function->regions[0]);
  Scope scope = {o, .cfg = &cfg};
  irc_erase_unreachable_blocks(function->regions[0]);

  for (const IrcCfgNode *node = cfg.nodes + 1; node < cfg.nodes + cfg.count && o->fuel; node++) {
    scope.block = node->block;
    IrcEdge edge = node->incoming.items[0];
    if (node->incoming.count == 1 && edge.branch->id == IRC_OP_CF_COND_BR)
      learn_condition(&scope, irc_cf_cond_br_condition(edge.branch), edge.successor == 0);

    for (size_t i = 0; i < node->block->arguments.count; i++) {
      const IrcAttr *type = common_type(o, node, i);
      if (type) learn_type(&scope, node->block->arguments.items[i], type);
    }
  }
  return scope.has_changed;
}

// The versions of functions, and the choice of one for a call. A version starts as a copy of the original behind a
// prologue that rebuilds the original's arguments from what it assumes; folding does the rest.
#include "compiler/lower/py/optimize/optimizer.h"

enum {
  LONGEST_UNPACKED = 6,
  LARGEST_COLD = 32,  // In ops.
  DEEPEST = 64,       // Of versions in progress, each of which takes some C frames.
  // The large versions of a function may add up to so many times its size, and a little more.
  BUDGET_FACTOR = 3,
  BUDGET_BASE = 2000,
  FUEL_FACTOR = 100,
  GRAPH_FUEL_FACTOR = 100,
};

// What is known of one argument of the original.
typedef struct Argument Argument;
struct Argument {
  IrcValue *value;  // Null if the call does not pass it.
  const IrcAttr *constant, *type;
  bool is_unpacked;
  IRC_LIST(Argument) elements;
};

// A call, as it is being worked out.
typedef struct {
  IrcPyOptimizer *o;
  IrcBuilder *b;
  IrcPyHeat heat;
  IrcPyAssumptions assumptions;
  IRC_LIST(const Argument *) passed;
} Plan;

// The table of versions.

static uint64_t hash_version(const IrcPyVersion *version) {
  uint64_t hash = irc_hash_pointer(version->is_hot, version->original);
  for (size_t i = 0; i < version->assumptions.count; i++) {
    IrcPyAssumption assumption = version->assumptions.items[i];
    hash = irc_hash_mix(irc_hash_pointer(irc_hash_mix(hash, assumption.kind), assumption.attr), assumption.length);
  }
  return hash;
}

static bool assume_the_same(IrcPyAssumptions a, IrcPyAssumptions b) {
  for (size_t i = 0; i < a.count && i < b.count; i++)
    if (a.items[i].kind != b.items[i].kind || a.items[i].attr != b.items[i].attr ||
        a.items[i].length != b.items[i].length)
      return false;
  return a.count == b.count;
}

static bool is_same_version(const void *first, const void *second) {
  const IrcPyVersion *a = first, *b = second;
  return a->original == b->original && a->is_hot == b->is_hot && assume_the_same(a->assumptions, b->assumptions);
}

static IrcPyVersion *find_version(const IrcPyOptimizer *o, IrcPyOriginal *original, IrcPyAssumptions assumptions,
                                  bool is_hot) {
  IrcPyVersion wanted = {original, assumptions, .is_hot = is_hot};
  const IrcTableSlot *slot = irc_table_find(&o->by_assumptions, hash_version(&wanted), is_same_version, &wanted);
  return slot ? slot->value : NULL;
}

IrcPyVersion *irc_py_hot_twin(const IrcPyOptimizer *o, const IrcPyVersion *version) {
  return find_version(o, version->original, version->assumptions, true);
}

static IrcPyVersion *add_version(IrcPyOptimizer *o, IrcPyOriginal *original, IrcOp *op) {
  IrcPyVersion *version = IRC_NEW(o->arena, IrcPyVersion);
  version->original = original;
  version->op = op;
  version->symbol = irc_symbol_attr(o->ctx, irc_symbol_name(op));

  irc_map_put(&o->by_symbol, version->symbol, version);
  IRC_PUSH(o->arena, &o->versions, version);
  return version;
}

static void add_original(IrcPyOptimizer *o, const IrcPyFunction *function) {
  IrcContext *ctx = o->ctx;
  size_t parameters = irc_entry_block(function->op)->arguments.count, size = 0;
  IrcPyOriginal *original = IRC_NEW(o->arena, IrcPyOriginal);
  original->function = function;
  original->uses = IRC_NEW_ARRAY(o->arena, unsigned, parameters);

  original->body = irc_region_new(ctx);
  irc_clone_region(&(IrcBuilder){.ctx = ctx}, function->op->regions[0], original->body,
                   &(IrcTable){.arena = &ctx->scratch});

  IRC_WALK(op, function->op) {
    original->makes_type |= op->id == IRC_OP_PY_MEM_INIT_TYPE;
    size++;
  }
  original->budget = BUDGET_FACTOR * size + BUDGET_BASE;
  o->fuel += FUEL_FACTOR * size;
  o->graph_fuel += GRAPH_FUEL_FACTOR * size;

  original->generic = add_version(o, original, function->op);
  original->generic->assumptions =
      (IrcPyAssumptions){IRC_NEW_ARRAY(o->arena, IrcPyAssumption, parameters), parameters, 0};
}

void irc_py_add_originals(IrcPyOptimizer *o) {
  IrcArenaMark mark = irc_arena_mark(&o->ctx->scratch);
  for (size_t i = 0; i < o->program.functions.count; i++) {
    if (irc_entry_block(o->program.functions.items[i]->op)) add_original(o, o->program.functions.items[i]);
    irc_arena_release(&o->ctx->scratch, mark);
  }
}

// Making a version.

// Builds the argument that *next describes, and moves past it.
static IrcValue *rebuild_argument(IrcBuilder *b, const IrcPyAssumption **next, const IrcType *type) {
  IrcContext *ctx = b->ctx;
  IrcPyAssumption assumption = *(*next)++;

  switch (assumption.kind) {
    case IRC_PY_ANY: return irc_add_argument(ctx, b->block, type);
    case IRC_PY_UNUSED: return irc_py_constant(b, irc_py_unbound_attr(ctx));
    case IRC_PY_CONSTANT: return irc_py_constant(b, assumption.attr);
    case IRC_PY_TYPED: return irc_py_irc_typed(b, irc_add_argument(ctx, b->block, type), assumption.attr);
    case IRC_PY_UNPACKED: break;
  }

  IrcValues elements = {0};
  for (size_t i = 0; i < assumption.length; i++) {
    IrcValue *element = rebuild_argument(b, next, type);
    IRC_PUSH(&ctx->scratch, &elements, element);
  }
  return irc_py_build_tuple(b, elements);
}

static IrcPyVersion *new_version(IrcPyOptimizer *o, IrcPyOriginal *original, IrcPyAssumptions assumptions,
                                 bool is_hot) {
  IrcContext *ctx = o->ctx;
  IrcOp *generic = original->generic->op;
  const IrcType *signature = irc_signature(generic);

  IrcBlock *prologue = irc_block_new(ctx, NULL, IRC_NO_TYPES);
  IrcBuilder b = {ctx, prologue, NULL, generic->loc, NULL};
  IrcValues arguments = {0};
  const IrcPyAssumption *next = assumptions.items;
  for (size_t i = 0; i < signature->members.count; i++) {
    IrcValue *argument = rebuild_argument(&b, &next, signature->members.items[i]);
    IRC_PUSH(&ctx->scratch, &arguments, argument);
  }

  IrcBuilder top = irc_builder_before(ctx, generic);
  IrcStr name = irc_str(irc_format(&ctx->scratch, "%s.%zu", irc_symbol_name(generic)->bytes.data, ++original->copies));
  IrcOp *op = irc_py_func(&top, irc_fresh_symbol_name(ctx, o->program.module, name),
                          irc_function_type(ctx, irc_types_of(ctx, prologue->arguments), signature->results));
  irc_symbol_make_private(ctx, op);

  IrcTable copies = {.arena = &ctx->scratch};
  irc_block_move(prologue, op->regions[0], NULL);
  irc_clone_region(&b, original->body, op->regions[0], &copies);
  irc_cf_br(&b, prologue->next, arguments);
  irc_py_spend(o, copies.count);

  IrcPyVersion *version = add_version(o, original, op);
  version->is_hot = is_hot;
  IRC_PUSH_ALL(o->arena, &version->assumptions, assumptions);
  irc_table_add(&o->by_assumptions, hash_version(version), version);
  return version;
}

// What a call passes.

static Argument describe(const IrcPyOptimizer *o, IrcValue *value) {
  bool is_object = irc_is_py_dynamic(value->type);
  return (Argument){value, is_object ? irc_constant_of(value) : NULL, .type = irc_py_known_type(o, value)};
}

// The inverse of planning: the argument of the original that *next describes. It moves past it, and past its operands.
static Argument recover_argument(const IrcPyOptimizer *o, const IrcPyAssumption **next, IrcValue ***operand) {
  IrcPyAssumption assumption = *(*next)++;
  Argument argument = {.is_unpacked = assumption.kind == IRC_PY_UNPACKED};

  if (assumption.kind == IRC_PY_ANY || assumption.kind == IRC_PY_TYPED) argument = describe(o, *(*operand)++);
  if (assumption.kind == IRC_PY_TYPED) argument.type = assumption.attr;
  if (assumption.kind == IRC_PY_CONSTANT) argument.constant = assumption.attr;

  for (size_t i = 0; i < assumption.length; i++) {
    Argument element = recover_argument(o, next, operand);
    IRC_PUSH(&o->ctx->scratch, &argument.elements, element);
  }
  return argument;
}

// Numbers and strings are data: a version for each would gain little over one for their type.
static bool is_data(const IrcAttr *constant) {
  if (irc_attr_is_py_global_value(constant) || irc_attr_is_py_function(constant)) return false;
  if (!irc_attr_is_py_tuple(constant)) return !irc_attr_is_py_unbound(constant);

  for (size_t i = 0; i < constant->items.count; i++)
    if (!irc_attr_is_py_global_value(constant->items.items[i])) return true;
  return false;
}

// The callee gets a tuple of its own, so nothing may be able to tell that from the caller's.
static void try_to_unpack(const Plan *plan, Argument *argument, unsigned uses) {
  IrcContext *ctx = plan->o->ctx;
  bool may_copy = !(uses & IRC_PY_IDENTITY_MATTERS);
  if (!argument->value || !irc_py_is_plain_builtin(ctx, argument->type, "tuple")) return;

  if (irc_attr_is_py_tuple(argument->constant)) {
    IrcAttrs items = argument->constant->items;
    argument->is_unpacked = may_copy && is_data(argument->constant) && items.count <= LONGEST_UNPACKED;
    for (size_t i = 0; argument->is_unpacked && i < items.count; i++) {
      Argument element = {.constant = items.items[i], .type = irc_py_class_of(ctx, items.items[i])};
      IRC_PUSH(&ctx->scratch, &argument->elements, element);
    }
    return;
  }

  const IrcOp *init = irc_defined_by(argument->value, IRC_OP_PY_MEM_INIT_TUPLE);
  if (!init) return;

  IrcValues elements = irc_py_mem_init_tuple_initializer(init);
  bool is_handed_over = irc_has_one_use(argument->value) && init->block == plan->b->block;
  argument->is_unpacked = (may_copy || is_handed_over) && elements.count <= LONGEST_UNPACKED;
  for (size_t i = 0; argument->is_unpacked && i < elements.count; i++)
    IRC_PUSH(&ctx->scratch, &argument->elements, describe(plan->o, elements.items[i]));
}

static void assume(Plan *plan, IrcPyAssumption assumption, const Argument *argument) {
  IrcArena *scratch = &plan->o->ctx->scratch;
  IRC_PUSH(scratch, &plan->assumptions, assumption);
  if (assumption.kind == IRC_PY_ANY || assumption.kind == IRC_PY_TYPED) IRC_PUSH(scratch, &plan->passed, argument);
}

static void plan_value(Plan *plan, const Argument *argument, unsigned uses) {
  const IrcAttr *constant = argument->constant;
  if (constant && (!is_data(constant) || uses & IRC_PY_NAMES_SLOT))
    assume(plan, (IrcPyAssumption){IRC_PY_CONSTANT, constant, 0}, argument);
  else if (argument->type && plan->heat != IRC_PY_FALLBACK)
    assume(plan, (IrcPyAssumption){IRC_PY_TYPED, argument->type, 0}, argument);
  else assume(plan, (IrcPyAssumption){IRC_PY_ANY, NULL, 0}, argument);
}

static void plan_argument(Plan *plan, Argument *argument, unsigned uses, const IrcType *type) {
  if (!uses && irc_is_py_dynamic(type)) {
    assume(plan, (IrcPyAssumption){IRC_PY_UNUSED, NULL, 0}, argument);
    return;
  }

  try_to_unpack(plan, argument, uses);
  if (!argument->is_unpacked) {
    plan_value(plan, argument, uses);
    return;
  }

  assume(plan, (IrcPyAssumption){IRC_PY_UNPACKED, NULL, argument->elements.count}, argument);
  for (size_t i = 0; i < argument->elements.count; i++) {
    const Argument *element = &argument->elements.items[i];
    if (plan->heat == IRC_PY_FALLBACK) assume(plan, (IrcPyAssumption){IRC_PY_ANY, NULL, 0}, element);
    else plan_value(plan, element, 0);
  }
}

// Null if there is none, and no room for one.
static IrcPyVersion *version_for(const Plan *plan, IrcPyOriginal *original) {
  IrcPyOptimizer *o = plan->o;
  if (assume_the_same(plan->assumptions, original->generic->assumptions)) return original->generic;

  // A hot version will do for any call.
  bool is_hot = plan->heat == IRC_PY_HOT && !original->makes_type;
  IrcPyVersion *version = find_version(o, original, plan->assumptions, true);
  if (!version && !is_hot) version = find_version(o, original, plan->assumptions, false);

  if (!version && o->fuel && o->depth < DEEPEST && (original->budget || !is_hot)) {
    version = new_version(o, original, plan->assumptions, is_hot);
    irc_py_optimize_version(o, version);
    if (is_hot && version->size > IRC_PY_LARGEST_INLINED) original->budget -= irc_min(original->budget, version->size);
  }

  // Cold code gets a version of its own only if that is small, or serves every call of an unknown method.
  bool is_small = version && version->progress == IRC_PY_FINISHED && version->size <= LARGEST_COLD;
  bool is_shared = irc_map_get(&o->outlined, original->generic->op) != NULL;
  return version && (version->is_hot || is_small || is_shared) ? version : NULL;
}

IrcPyVersion *irc_py_choose_version(IrcPyOptimizer *o, IrcBuilder *b, IrcPyVersion *callee, IrcValues *operands,
                                    IrcPyHeat heat) {
  IrcPyOriginal *original = callee->original;
  if (heat == IRC_PY_FALLBACK && callee != original->generic) return callee;

  IrcTypes types = irc_signature(original->generic->op)->members;
  Argument *arguments = IRC_NEW_ARRAY(&o->ctx->scratch, Argument, types.count);
  Plan plan = {o, b, .heat = heat};
  const IrcPyAssumption *next = callee->assumptions.items;
  IrcValue **operand = operands->items;
  for (size_t i = 0; i < types.count; i++) {
    arguments[i] = recover_argument(o, &next, &operand);
    plan_argument(&plan, &arguments[i], original->uses[i], types.items[i]);
  }

  IrcPyVersion *version = version_for(&plan, original);
  if (version && version != callee) {
    *operands = IRC_NO_VALUES;
    for (size_t i = 0; i < plan.passed.count; i++) {
      const Argument *passed = plan.passed.items[i];
      IrcValue *value = passed->value ? passed->value : irc_py_constant(b, passed->constant);
      IRC_PUSH(&o->ctx->scratch, operands, value);
    }
  }
  if (!version) version = callee;

  if (version->progress == IRC_PY_PENDING && heat == IRC_PY_HOT) {
    version->is_hot = !original->makes_type;
    if (o->depth < DEEPEST) irc_py_optimize_version(o, version);
  }
  return version;
}

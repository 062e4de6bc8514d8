#include "compiler/lower/py/program.h"

#include "compiler/ir/symbol.h"

typedef struct {
  IrcPyProgram *program;
  IrcArena *arena;
  IrcTable seen;
  IrcAttrs pending;
  bool has_imports;
  bool has_odd_mro;  // That of some constant type may hold something other than types.
} Search;

IrcPyFunction *irc_py_function(const IrcPyProgram *program, const IrcAttr *symbol) {
  return irc_map_get(&program->by_name, symbol->items.items[0]);
}

// Null if there is no such py.func.
static IrcPyFunction *reach_function(Search *search, const IrcAttr *name) {
  IrcPyProgram *program = search->program;
  IrcPyFunction *function = irc_map_get(&program->by_name, name);
  IrcOp *op = function ? NULL : irc_table_lookup(program->ctx, program->module, name);
  if (!op || op->id != IRC_OP_PY_FUNC) return function;

  function = IRC_NEW(search->arena, IrcPyFunction);
  function->op = op;
  irc_map_put(&program->by_name, name, function);
  IRC_PUSH(search->arena, &program->functions, function);
  return function;
}

// One that the runtime calls counts only if it has the type that the runtime expects.
static IrcPyFunction *reach_hook(Search *search, const char *name, IrcTypes inputs, IrcTypes results) {
  IrcContext *ctx = search->program->ctx;
  IrcPyFunction *function = reach_function(search, irc_string_attr(ctx, irc_str(name)));
  return function && irc_signature(function->op) == irc_function_type(ctx, inputs, results) ? function : NULL;
}

static void reach_attr(Search *search, const IrcAttr *attr) {
  if (!attr || irc_map_get(&search->seen, attr)) return;
  irc_map_put(&search->seen, attr, attr);
  IRC_PUSH(search->arena, &search->pending, attr);
}

// The runtime relies on an object's type being a type, and on its number of slots fitting a header.
static IrcStatus check_constant(IrcContext *ctx, const IrcOp *user, const IrcAttr *attr) {
  const IrcAttr *type = attr->def ? irc_py_class_of(ctx, attr) : NULL;
  if (irc_py_contents(type) && !irc_attr_is_py_type(irc_py_contents(type)))
    return irc_op_error(ctx, user, "leads to a constant whose type is not a #py.type");
  if (irc_attr_is_py_type(attr) && irc_py_slots_of_instances(ctx, attr) > IRC_PY_MOST_SLOTS)
    return irc_op_error(ctx, user, "leads to a #py.type with more than %d instance slots", IRC_PY_MOST_SLOTS);
  return IRC_OK;
}

static bool is_tuple_of_types(const IrcAttr *tuple) {
  if (!irc_attr_is_py_tuple(tuple)) return false;
  for (size_t i = 0; i < tuple->items.count; i++)
    if (!irc_attr_is_py_type(irc_py_contents(tuple->items.items[i]))) return false;
  return true;
}

static IrcStatus scan_attrs(Search *search, const IrcOp *user) {
  IrcContext *ctx = search->program->ctx;
  while (search->pending.count) {
    const IrcAttr *attr = IRC_POP(&search->pending);
    if (irc_attr_is_py_global_value(attr) && !irc_py_contents(attr) && !irc_str_starts_with(attr->bytes, "builtins."))
      search->has_imports = true;
    reach_attr(search, attr->definition);
    if (attr->def) reach_attr(search, irc_py_class_of(ctx, attr));
    for (size_t i = 0; i < attr->items.count; i++) reach_attr(search, attr->items.items[i]);

    IRC_TRY(check_constant(ctx, user, attr));
    if (irc_attr_is_py_type(attr) && !is_tuple_of_types(irc_py_contents(irc_py_mro_of(ctx, attr))))
      search->has_odd_mro = true;

    const IrcAttr *contents = irc_py_contents(attr);
    if (contents != attr && irc_attr_is_py_type(contents)) IRC_PUSH(search->arena, &search->program->types, attr);
    if (!irc_attr_is_py_function(contents)) continue;

    const IrcAttr *code = contents->items.items[1];
    IrcPyFunction *function = reach_function(search, code->items.items[0]);
    if (!function)
      return irc_op_error(ctx, user, "leads to a #py.function of %s, which is not a py.func", irc_attr_text(ctx, code));
    function->is_address_taken = true;
    function->is_made_at_run_time |= !irc_py_fixed_contents(attr);
  }
  return IRC_OK;
}

static IrcStatus scan_op(Search *search, IrcPyFunction *function, const IrcOp *op) {
  if (op->id == IRC_OP_PY_CALL || op->id == IRC_OP_PY_INVOKE) {
    IrcPyFunction *callee = reach_function(search, op->attrs[0]->items.items[0]);
    if (op->successor_count || irc_py_is_caught(op)) IRC_PUSH(search->arena, &callee->catchers, function);
    else IRC_PUSH(search->arena, &callee->callers, function);
    function->open_calls++;
    function->may_recurse |= !irc_entry_block(callee->op);  // The host may call back.
    return IRC_OK;
  }

  function->may_recurse |= op->id == IRC_OP_PY_FUNCTION_CALL || op->id == IRC_OP_PY_FUNCTION_INVOKE;
  bool raises = irc_has_trait(op, IRC_TRAIT_MAY_RAISE);
  function->may_raise |= raises && !irc_py_is_caught(op);
  function->may_collect |= raises || op->def->effects.allocates || op->id == IRC_OP_PY_FUNCTION_INVOKE;

  if (op->id == IRC_OP_PY_MEM_INIT_FUNC) {
    IrcPyFunction *code = reach_function(search, op->attrs[0]->items.items[0]);
    code->is_address_taken = code->is_made_at_run_time = true;
  }
  if (op->id == IRC_OP_PY_CONSTANT || op->id == IRC_OP_PY_IRC_HAS_TYPE) reach_attr(search, op->attrs[0]);
  return scan_attrs(search, op);
}

static IrcStatus scan_roots(Search *search) {
  static const char *const implied[] = {"int", "str", "bool", "tuple", "dict", "function", "None"};
  IrcPyProgram *program = search->program;
  IrcContext *ctx = program->ctx;
  const IrcType *object = irc_py_dynamic_type(ctx);

  program->init = reach_hook(search, "__init__", IRC_NO_TYPES, IRC_NO_TYPES);
  if (program->init && !irc_entry_block(program->init->op)) program->init = NULL;
  program->eq = reach_hook(search, "pylir__eq__", IRC_TYPES(object, object), IRC_TYPES(object));
  program->call = reach_hook(search, "pylir__call__", IRC_TYPES(object, object, object), IRC_TYPES(object));

  // The runtime makes objects of these types, though no op may name them.
  for (size_t i = 0; i < IRC_COUNT(implied); i++) reach_attr(search, irc_py_builtin(ctx, implied[i]));

  IRC_FOR_OPS(op, program->module->regions[0]->first) {
    if (op->id == IRC_OP_PY_FUNC && !program->init && irc_symbol_is_public(op))
      reach_function(search, irc_symbol_name(op));
    if (op->id == IRC_OP_PY_GLOBAL) reach_attr(search, irc_py_global_initializer(op));
    if (op->id == IRC_OP_PY_EXTERNAL) reach_attr(search, irc_py_external_attr(op));
    IRC_TRY(scan_attrs(search, op));
  }
  return IRC_OK;
}

// Whatever may raise may also collect.
static void spread_to_callers(const IrcPyProgram *program, IrcArena *arena) {
  IRC_LIST(IrcPyFunction *) changed = {0};
  IRC_PUSH_ALL(arena, &changed, program->functions);
  while (changed.count) {
    const IrcPyFunction *callee = IRC_POP(&changed);
    for (size_t i = 0; i < callee->callers.count + callee->catchers.count; i++) {
      bool catches = i >= callee->callers.count, raises = callee->may_raise && !catches;
      IrcPyFunction *caller = catches ? callee->catchers.items[i - callee->callers.count] : callee->callers.items[i];
      if (raises > caller->may_raise || callee->may_collect > caller->may_collect) IRC_PUSH(arena, &changed, caller);
      caller->may_raise |= raises;
      caller->may_collect |= callee->may_collect;
    }
  }
}

// Peels the graph of direct calls from its leaves. What is left is on a cycle, or leads to one.
static void find_recursion(const IrcPyProgram *program, IrcArena *arena) {
  IRC_LIST(IrcPyFunction *) leaves = {0};
  for (size_t i = 0; i < program->functions.count; i++)
    if (!program->functions.items[i]->open_calls) IRC_PUSH(arena, &leaves, program->functions.items[i]);

  while (leaves.count) {
    const IrcPyFunction *leaf = IRC_POP(&leaves);
    for (size_t i = 0; i < leaf->callers.count; i++)
      if (!--leaf->callers.items[i]->open_calls) IRC_PUSH(arena, &leaves, leaf->callers.items[i]);
    for (size_t i = 0; i < leaf->catchers.count; i++)
      if (!--leaf->catchers.items[i]->open_calls) IRC_PUSH(arena, &leaves, leaf->catchers.items[i]);
  }

  for (size_t i = 0; i < program->functions.count; i++)
    program->functions.items[i]->may_recurse |= program->functions.items[i]->open_calls > 0;
}

IrcStatus irc_py_program(IrcContext *ctx, IrcArena *arena, IrcOp *module, IrcPyProgram *program) {
  Search search = {program, arena, .seen = {.arena = arena}};
  *program = (IrcPyProgram){ctx, module, .by_name = {.arena = arena}};
  IRC_TRY(scan_roots(&search));

  // The list grows as the scan reaches more functions.
  for (size_t i = 0; i < program->functions.count; i++) {
    IrcPyFunction *function = program->functions.items[i];
    if (!irc_entry_block(function->op)) search.has_imports = function->may_raise = function->may_collect = true;
    IRC_WALK(op, function->op) IRC_TRY(scan_op(&search, function, op));
  }

  program->is_closed = program->init && !search.has_imports;

  // The runtime checks the bases of a type that it makes, and a type's own type inherits the slots of builtins.type.
  if (program->is_closed && !search.has_odd_mro)
    program->common_slots = irc_py_slots_of_instances(ctx, irc_py_builtin(ctx, "type"));

  spread_to_callers(program, arena);
  find_recursion(program, arena);
  return IRC_OK;
}

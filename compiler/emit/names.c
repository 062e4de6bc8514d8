// Names from the source survive, made safe against C's own and against each other.
#include "compiler/emit/emitter.h"

// Of a name that the linker does not see.
enum { LONGEST_INTERNAL_NAME = 60 };

static const char TAKEN[] = "taken";

// Keeps a private symbol apart from whatever the system's headers declare.
static const char PRIVATE_PREFIX[] = "mlir_";

static bool is_identifier(IrcStr name) {
  for (size_t i = 0; i < name.length; i++)
    if (!irc_is_word_char(name.data[i])) return false;
  return name.length && !irc_is_digit(name.data[0]);
}

static bool has_prefix(IrcStr name, const char *prefix) {
  return name.data[0] == prefix[0] && irc_str_starts_with(name, prefix);
}
static bool is_runtime_name(IrcStr name) { return has_prefix(name, "irc_") || has_prefix(name, "IRC_"); }

// What a standard header may define, on some system, as a type or a macro.
static bool may_be_predefined(IrcStr name, bool is_external) {
  bool is_capitals = name.length > 2;
  for (size_t i = 0; is_capitals && i < name.length; i++) is_capitals = name.data[i] < 'a';
  if (is_capitals && (!is_external || irc_str_ends_with(name, "_MAX") || irc_str_ends_with(name, "_MIN") ||
                      irc_str_ends_with(name, "_C") || has_prefix(name, "M_")))
    return true;
  return irc_str_ends_with(name, "_t") || has_prefix(name, "PRI") || has_prefix(name, "SCN") || is_runtime_name(name);
}

static IrcStr make_safe(IrcArena *arena, IrcStr wanted, bool is_external) {
  size_t length = 0, kept = is_external ? wanted.length : irc_min(wanted.length, LONGEST_INTERNAL_NAME);
  char *name = IRC_NEW_ARRAY(arena, char, kept + sizeof "v_");
  if (!kept || irc_is_digit(wanted.data[0]) || (!irc_is_letter(wanted.data[0]) && !is_external)) name[length++] = 'v';
  for (size_t i = 0; i < kept; i++) name[length++] = (char)(irc_is_word_char(wanted.data[i]) ? wanted.data[i] : '_');
  if (may_be_predefined((IrcStr){name, length}, is_external)) name[length++] = '_';
  return (IrcStr){name, length};
}

// A name that is taken gets an underscore if it is reserved, and otherwise a number. `outer` has the names of the
// enclosing scope, if there is one. The first entry counts the numbers given, so that a search does not start over.
static const char *claim(IrcTable *names, const IrcTable *outer, IrcStr base) {
  IrcNameEntry *first = NULL;
  for (IrcStr name = base;;) {
    const IrcNameEntry *hidden = outer ? irc_names_find(outer, name) : NULL;
    IrcNameEntry *entry = irc_names_entry(names, name);
    const void *owner = hidden ? hidden->value : entry->value;
    if (!owner) {
      entry->value = (void *)TAKEN;
      return name.data;
    }

    if (!first && owner != TAKEN) {
      base = name = irc_str(irc_format(names->arena, "%s_", base.data));
      continue;
    }

    if (!first) first = entry;
    name = irc_str(
        irc_format(names->arena, "%s%s%zu", base.data, irc_str_ends_with(base, "_") ? "" : "_", ++first->number + 1));
  }
}

// No system has a macro whose name is one letter, or ends in an underscore without starting with one.
static bool may_be_macro(IrcStr name) {
  return name.length > 1 && (name.data[0] == '_' || !irc_str_ends_with(name, "_"));
}

static void list_local_name(IrcEmitter *e, IrcStr name) {
  if (!may_be_macro(name)) return;

  irc_put_str(&e->macro_like_locals, name);
  irc_put_char(&e->macro_like_locals, ' ');
}

const char *irc_local_name(IrcEmitter *e, IrcStr wanted) {
  bool is_temporary = !wanted.length || irc_is_digit(wanted.data[0]);
  if (is_temporary) wanted = irc_str(irc_format(&e->function_arena, "v%zu", e->temporary_count++));

  IrcStr safe = make_safe(&e->function_arena, wanted, false);
  const char *name = claim(&e->local_names, &e->global_names, safe);
  if (!is_temporary && name == safe.data) list_local_name(e, safe);

  // A number can undo what made it safe: the second M_PI_ is M_PI_2.
  bool is_unsafe =
      name != safe.data && !irc_str_ends_with(irc_str(name), "_") && may_be_predefined(irc_str(name), false);
  return is_unsafe ? irc_local_name(e, irc_str(name)) : name;
}

bool irc_is_defined_by_host(const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_FUNCTION) ? !irc_entry_block(op) && !irc_has_interface(op)
                                               : !irc_low_global_initial_value(op);
}

// The linker must see this name as it is.
static IrcStatus name_import(IrcEmitter *e, const IrcOp *op) {
  IrcStr name = irc_symbol_name(op)->bytes;
  IrcNameEntry *entry = irc_names_entry(&e->global_names, name);
  if (!is_identifier(name) || entry->value == irc_reserved_keyword || is_runtime_name(name) ||
      (entry->value && entry->value != irc_reserved_function && !irc_has_trait(op, IRC_TRAIT_FUNCTION)))
    return irc_error(e->ctx, op->loc, "%s is defined outside the module, but C cannot declare that name",
                     irc_attr_text(e->ctx, irc_symbol_attr(e->ctx, irc_symbol_name(op))));

  if (!entry->value) entry->value = (void *)TAKEN;
  irc_map_put(&e->symbol_names, op, name.data);
  return IRC_OK;
}

static bool is_main(const IrcOp *op) { return irc_is_public_function(op) && irc_str_is(irc_public_name(op), "main"); }

static IrcStr own_name(const IrcEmitter *e, const IrcOp *op) {
  return e->options.name && is_main(op) ? irc_str(e->options.name) : irc_public_name(op);
}

// A number after the name that the user chose would be a surprise.
static IrcStatus check_chosen_name(const IrcEmitter *e, const IrcOp *module) {
  bool has_main = false;
  IRC_FOR_OPS(op, module->regions[0]->first) {
    has_main = has_main || is_main(op);
    bool is_linked = irc_symbol_is_public(op) || irc_is_defined_by_host(op);
    if (is_linked && !is_main(op) && irc_str_is(irc_public_name(op), e->options.name))
      return irc_error(e->ctx, op->loc, "--name=%s is the name of this symbol already", e->options.name);
  }
  return has_main ? IRC_OK : irc_error(e->ctx, module->loc, "--name renames @main, and there is no such function");
}

static IrcStr prefixed(IrcEmitter *e, const char *prefix, IrcStr name) {
  IrcText text = irc_text(e->ctx->heap);
  irc_put(&text, prefix ? prefix : "");
  irc_put_str(&text, name);
  return irc_text_finish(&text, &e->module_arena);
}

// `prefix` may be null.
static void name_definition(IrcEmitter *e, const IrcOp *op, const char *prefix) {
  IrcArena *arena = &e->module_arena;
  IrcStr name = own_name(e, op);
  if (irc_has_trait(op, IRC_TRAIT_FUNCTION) && irc_has_interface(op)) {
    IrcStr interface = prefixed(e, irc_entry_block(op) ? e->options.prefix : NULL, prefixed(e, "_mlir_ciface_", name));
    irc_map_put(
        &e->interface_names, op,
        claim(&e->global_names, NULL, is_identifier(interface) ? interface : make_safe(arena, interface, true)));
  }

  name = make_safe(arena, prefixed(e, prefix, name), !irc_is_static(e, op) || irc_symbol_is_public(op));
  irc_map_put(&e->symbol_names, op, claim(&e->global_names, NULL, name));
}

// Those who can least afford a changed name choose first.
typedef enum { IMPORTED, PUBLIC, PUBLIC_RESPELLED, PRIVATE, TURNS } Turn;

static Turn turn_of(const IrcEmitter *e, const IrcOp *op) {
  bool is_own_storage = e->options.prefix && op->id == IRC_OP_LOW_GLOBAL && irc_low_global_fallback(op);
  if (irc_is_defined_by_host(op) && !is_own_storage) return IMPORTED;
  if (!irc_symbol_is_public(op) && !is_own_storage) return PRIVATE;
  return is_identifier(own_name(e, op)) ? PUBLIC : PUBLIC_RESPELLED;
}

static IrcStatus name_symbol(IrcEmitter *e, const IrcOp *op, Turn turn, const char *shared_prefix) {
  if (turn == PRIVATE) {
    name_definition(e, op, irc_is_shared(e, op) && shared_prefix ? shared_prefix : PRIVATE_PREFIX);
    return IRC_OK;
  }

  if (turn == IMPORTED) IRC_TRY(name_import(e, op));
  else name_definition(e, op, e->options.prefix);

  const char *name = irc_symbol_c_name(e, op);
  if (!irc_libc_header_of(e, op) && !irc_str_ends_with(irc_str(name), "_"))
    IRC_PUSH(&e->module_arena, &e->linked_names, name);
  return IRC_OK;
}

// A shared symbol is named after the first public one, which no other module of the program can also define.
IrcStatus irc_name_symbols(IrcEmitter *e, const IrcOp *module) {
  const char *shared_prefix = NULL;
  irc_reserve_names(&e->global_names);
  for (Turn turn = IMPORTED; turn < TURNS; turn++) {
    IRC_FOR_OPS(op, module->regions[0]->first) {
      if (op->id != IRC_OP_FUNC_FUNC && op->id != IRC_OP_LOW_GLOBAL)
        return irc_op_error(e->ctx, op, "cannot be compiled");
      if (turn_of(e, op) != turn) continue;

      IRC_TRY(name_symbol(e, op, turn, shared_prefix));
      if (!shared_prefix && turn != IMPORTED && irc_symbol_is_public(op))
        shared_prefix = irc_format(&e->module_arena, "%s_%s", irc_symbol_c_name(e, op), PRIVATE_PREFIX);
    }
  }
  return e->options.name ? check_chosen_name(e, module) : IRC_OK;
}

const char *irc_name_stem(IrcEmitter *e, const IrcOp *function) {
  IrcStr name = irc_str(irc_symbol_c_name(e, function));
  name.length -= irc_str_ends_with(name, "_") && !irc_str_ends_with(own_name(e, function), "_");
  return irc_str_copy(&e->module_arena, name).data;
}

const char *irc_in_upper_case(IrcArena *arena, const char *name) {
  char *copy = (char *)irc_str_copy(arena, irc_str(name)).data;
  for (char *c = copy; *c; c++)
    if (*c >= 'a' && *c <= 'z') *c = (char)(*c - 'a' + 'A');
  return copy;
}

const char *irc_global_name(IrcEmitter *e, const char *wanted) {
  return claim(&e->global_names, NULL, irc_str_copy(&e->module_arena, irc_str(wanted)));
}

const char *irc_symbol_c_name(const IrcEmitter *e, const IrcOp *symbol) {
  return irc_map_get(&e->symbol_names, symbol);
}
const char *irc_interface_name(const IrcEmitter *e, const IrcOp *function) {
  return irc_map_get(&e->interface_names, function);
}

static const IrcNameEntry *libc_entry(const IrcEmitter *e, const IrcOp *function) {
  const IrcNameEntry *entry =
      irc_is_defined_by_host(function) ? irc_names_find(&e->global_names, irc_symbol_name(function)->bytes) : NULL;
  return entry && entry->value != TAKEN && entry->number ? entry : NULL;
}

uint32_t irc_libc_header_of(const IrcEmitter *e, const IrcOp *function) {
  const IrcNameEntry *entry = libc_entry(e, function);
  return entry ? (uint32_t)entry->number : 0;
}

const char *irc_libc_shape_of(const IrcEmitter *e, const IrcOp *function) {
  const IrcNameEntry *entry = libc_entry(e, function);
  return entry ? entry->value : NULL;
}

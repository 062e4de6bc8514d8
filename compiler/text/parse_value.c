// The names of values. A name is visible from its definition to the end of its region, and may be used before
// it is defined: such a use gets a placeholder, which the definition replaces.
#include "compiler/text/parser.h"

typedef struct ForwardUse ForwardUse;
struct ForwardUse {
  ForwardUse *same_name;
  IrcStr name;
  size_t number;
  IrcValue *placeholder;  // Null once it is defined or forgotten.
};

// What the regions of one isolated op share.
typedef struct {
  IrcTable defined;  // An entry has the first value and their number.
  IrcTable awaited;  // An entry has a chain of ForwardUse.
  IRC_LIST(ForwardUse *) forward_uses;
  IRC_LIST(IrcNameEntry *) visible;  // Those of nested scopes, which leave the table before the rest do.
} Namespace;

struct IrcValueScope {
  IrcValueScope *outer;
  Namespace *names;
  size_t visible_before;
  IrcArenaMark mark;
};

static bool is_nested(const IrcValueScope *scope) { return scope->outer && scope->outer->names == scope->names; }

void irc_open_value_scope(IrcParser *p, bool is_isolated) {
  IrcArenaMark mark = irc_arena_mark(&p->scope_arena);
  IrcValueScope *scope = IRC_NEW(&p->scope_arena, IrcValueScope);
  Namespace *names = is_isolated ? IRC_NEW(&p->scope_arena, Namespace) : p->values->names;
  names->defined.arena = names->awaited.arena = &p->scope_arena;
  *scope = (IrcValueScope){p->values, names, names->visible.count, mark};
  p->values = scope;
}

void irc_close_value_scope(IrcParser *p) {
  IrcValueScope scope = *p->values;
  Namespace *names = scope.names;
  p->values = scope.outer;
  if (is_nested(&scope)) {
    // Removed, so that the table stays as small as what is visible.
    while (names->visible.count > scope.visible_before) irc_names_remove(&names->defined, IRC_POP(&names->visible));
    return;
  }
  for (size_t i = 0; i < names->forward_uses.count; i++) {
    const ForwardUse *use = names->forward_uses.items[i];
    if (use->placeholder) irc_parse_error(p, use->name.data, "use of undefined value '%.*s'", IRC_STR_ARGS(use->name));
  }
  irc_arena_release(&p->scope_arena, scope.mark);
}

static IrcValue *numbered(IrcParser *p, const IrcNameEntry *entry, const char *at, size_t number) {
  IrcValue *first = entry->value;
  if (number >= entry->number) irc_parse_error(p, at, "'%.*s' has no result #%zu", IRC_STR_ARGS(entry->name), number);
  return number ? first->owner.op->results[first->index + number] : first;
}

static void check_type(IrcParser *p, const char *at, IrcValue *value, const IrcType *type) {
  if (!value->type) value->type = type;
  if (!type || value->type == type) return;
  irc_parse_error(p, at, "'%%%.*s' is used as %s, but its type is %s", IRC_STR_ARGS(irc_value_name(value)),
                  irc_type_text(p->ctx, type), irc_type_text(p->ctx, value->type));
}

void irc_check_types(IrcParser *p, const char *at, IrcValues values, IrcTypes types) {
  if (values.count != types.count)
    irc_parse_error(p, at, "%zu types are given for %zu operands", types.count, values.count);
  for (size_t i = 0; i < values.count; i++) check_type(p, at, values.items[i], types.items[i]);
}

void irc_expect_definition(const IrcParser *p, IrcStr name) { irc_names_prefetch(&p->values->names->defined, name); }

void irc_define_values(IrcParser *p, IrcStr name, IrcValues values) {
  Namespace *names = p->values->names;
  IrcNameEntry *entry = irc_names_entry(&names->defined, name);
  if (entry->value) {
    irc_error(p->ctx, irc_parser_loc(p, name.data), "redefinition of value '%.*s'", IRC_STR_ARGS(name));
    irc_note(p->ctx, irc_parser_loc(p, entry->name.data), "the first definition is here");
    longjmp(p->on_error, 1);
  }
  entry->value = values.items[0];
  entry->number = values.count;
  if (is_nested(p->values)) IRC_PUSH(&p->scope_arena, &names->visible, entry);
  for (size_t i = 0; i < values.count; i++) irc_set_name(values.items[i], irc_str_from(name, 1));

  IrcNameEntry *awaited = names->awaited.count ? irc_names_find(&names->awaited, name) : NULL;
  if (!awaited) return;
  for (ForwardUse *use = awaited->value; use; use = use->same_name) {
    if (!use->placeholder) continue;
    IrcValue *value = numbered(p, entry, use->name.data, use->number);
    // An op that is still being read holds the placeholder, and encloses this definition.
    if (!use->placeholder->first_use)
      irc_parse_error(p, use->name.data, "'%.*s' is used outside the region that defines it", IRC_STR_ARGS(name));
    check_type(p, use->name.data, value, use->placeholder->type);
    irc_replace_uses(use->placeholder, value);
    use->placeholder = NULL;
  }
  irc_names_remove(&names->awaited, awaited);
}

// Each use gets its own placeholder.
static IrcValue *await_value(IrcParser *p, IrcStr name, size_t number) {
  Namespace *names = p->values->names;
  IrcNameEntry *entry = irc_names_entry(&names->awaited, name);
  ForwardUse *use = IRC_NEW(&p->scope_arena, ForwardUse);
  *use = (ForwardUse){entry->value, name, number, irc_value_new(p->ctx, NULL)};
  irc_set_name(use->placeholder, irc_str_from(name, 1));
  entry->value = use;
  IRC_PUSH(&p->scope_arena, &names->forward_uses, use);
  return use->placeholder;
}

size_t irc_count_forward_uses(const IrcParser *p) { return p->values->names->forward_uses.count; }

void irc_forget_forward_uses(IrcParser *p, size_t count) {
  while (irc_count_forward_uses(p) > count) IRC_POP(&p->values->names->forward_uses)->placeholder = NULL;
}

IrcValue *irc_parse_operand(IrcParser *p) {
  IrcStr name = irc_parse_sigil_name(p, '%', "a value, such as %x");
  size_t number = 0;
  if (*p->at == '#' && irc_is_digit(p->at[1])) {
    p->at++;
    number = (size_t)irc_parse_int(p);
  }
  const IrcNameEntry *entry = irc_names_find(&p->values->names->defined, name);
  return entry ? numbered(p, entry, name.data, number) : await_value(p, name, number);
}

IrcValues irc_parse_operands(IrcParser *p) {
  IrcValues values = {0};
  if (*p->at != '%') return values;
  do IRC_PUSH(&p->ctx->scratch, &values, irc_parse_operand(p));
  while (irc_accept(p, ","));
  return values;
}

IrcValues irc_parse_enclosed_operands(IrcParser *p, const char *open, const char *close) {
  irc_expect(p, open);
  IrcValues values = irc_parse_operands(p);
  irc_expect(p, close);
  return values;
}

void irc_add_operand(IrcParser *p, IrcOpDraft *op, size_t group, IrcValue *value) {
  IRC_PUSH(&p->ctx->scratch, &op->operands[group], value);
}

#include "compiler/dialect/low/entry.h"

#include "compiler/ir/symbol.h"

static const char ENTRY_ATTR[] = "low.entry";

enum { NAME, SIGNATURE, WORKSPACE_BYTES, WORKSPACE_ALIGNMENT, FIELD_COUNT };

IrcEntry irc_entry_of(const IrcOp *function) {
  const IrcAttr *attr = irc_dictionary_get(function->discardable, ENTRY_ATTR);
  if (!irc_attr_is(attr, IRC_ATTR_ARRAY) || attr->items.count != FIELD_COUNT) return (IrcEntry){0};

  const IrcAttr *const *fields = attr->items.items;
  if (fields[NAME]->kind != IRC_ATTR_STRING || fields[SIGNATURE]->kind != IRC_ATTR_TYPE ||
      fields[WORKSPACE_BYTES]->kind != IRC_ATTR_INTEGER || fields[WORKSPACE_ALIGNMENT]->kind != IRC_ATTR_INTEGER)
    return (IrcEntry){0};
  return (IrcEntry){fields[NAME], fields[SIGNATURE]->type, irc_attr_int(fields[WORKSPACE_BYTES]),
                    irc_attr_int(fields[WORKSPACE_ALIGNMENT])};
}

void irc_set_entry(IrcContext *ctx, IrcOp *function, IrcEntry entry) {
  IrcAttrs fields = IRC_ATTRS(entry.name, irc_type_attr(ctx, entry.signature),
                              irc_integer_attr(ctx, irc_i64_type(ctx), entry.workspace_bytes),
                              irc_integer_attr(ctx, irc_i64_type(ctx), entry.workspace_alignment));
  function->discardable = irc_dictionary_with(ctx, function->discardable, ENTRY_ATTR, irc_array_attr(ctx, fields));
}

IrcStr irc_public_name(const IrcOp *symbol) {
  const IrcAttr *name = irc_entry_of(symbol).name;
  return (name ? name : irc_symbol_name(symbol))->bytes;
}

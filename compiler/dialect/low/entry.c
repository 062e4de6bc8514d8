#include "compiler/dialect/low/entry.h"

static const char ENTRY_ATTR[] = "low.entry";

IrcEntry irc_entry_of(const IrcOp *function) {
  const IrcAttr *attr = irc_dictionary_get(function->discardable, ENTRY_ATTR);
  if (!irc_attr_is(attr, IRC_ATTR_ARRAY) || attr->items.count != 4) return (IrcEntry){0};
  const IrcAttr *const *fields = attr->items.items;
  if (fields[0]->kind != IRC_ATTR_STRING || fields[1]->kind != IRC_ATTR_TYPE || fields[2]->kind != IRC_ATTR_INTEGER ||
      fields[3]->kind != IRC_ATTR_INTEGER)
    return (IrcEntry){0};
  return (IrcEntry){fields[0], fields[1]->type, irc_attr_int(fields[2]), irc_attr_int(fields[3])};
}

void irc_set_entry(IrcContext *ctx, IrcOp *function, IrcEntry entry) {
  IrcAttrs fields = IRC_ATTRS(entry.name, irc_type_attr(ctx, entry.signature),
                              irc_integer_attr(ctx, irc_i64_type(ctx), entry.workspace_bytes),
                              irc_integer_attr(ctx, irc_i64_type(ctx), entry.workspace_alignment));
  function->discardable = irc_dictionary_with(ctx, function->discardable, ENTRY_ATTR, irc_array_attr(ctx, fields));
}

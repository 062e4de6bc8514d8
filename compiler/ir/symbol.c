#include "compiler/ir/symbol.h"

bool irc_symbol_is_public(const IrcOp *op) {
  const IrcAttr *visibility = op->attrs[IRC_SYM_VISIBILITY];
  return !visibility || irc_str_is(visibility->bytes, "public");
}

void irc_symbol_make_private(IrcContext *ctx, IrcOp *op) {
  op->attrs[IRC_SYM_VISIBILITY] = irc_string_attr(ctx, irc_str("private"));
}

// The table is never told of a symbol that leaves, so an entry is checked when it is read.
static IrcOp *cached_symbol(const IrcRegion *region, const IrcAttr *name) {
  IrcOp *op = irc_map_get(region->symbols, name);
  return op && op->block && op->block->region == region && irc_symbol_name(op) == name ? op : NULL;
}

void irc_symbol_was_inserted(IrcOp *op) {
  const IrcRegion *region = op->block->region;
  const IrcAttr *name = irc_symbol_name(op);
  if (region && region->symbols && name && !cached_symbol(region, name)) irc_map_put(region->symbols, name, op);
}

IrcOp *irc_table_lookup(IrcContext *ctx, const IrcOp *table, const IrcAttr *name) {
  IrcRegion *region = table->regions[0];
  if (!region->symbols) {
    region->symbols = IRC_NEW(&ctx->arena, IrcTable);
    region->symbols->arena = &ctx->arena;
    IRC_FOR_BLOCKS(block, region) {
      IRC_FOR_OPS(op, block) {
        if (irc_has_trait(op, IRC_TRAIT_SYMBOL)) irc_symbol_was_inserted(op);
      }
    }
  }
  return cached_symbol(region, name);
}

IrcOp *irc_lookup_symbol(IrcContext *ctx, const IrcOp *user, const IrcAttr *reference) {
  IrcOp *found = irc_enclosing(user, IRC_TRAIT_SYMBOL_TABLE);
  for (size_t i = 0; found && i < reference->items.count; i++)
    found =
        irc_has_trait(found, IRC_TRAIT_SYMBOL_TABLE) ? irc_table_lookup(ctx, found, reference->items.items[i]) : NULL;
  return found;
}

const IrcAttr *irc_fresh_symbol_name(IrcContext *ctx, const IrcOp *table, IrcStr base) {
  const IrcAttr *name = irc_string_attr(ctx, base);
  if (!irc_table_lookup(ctx, table, name)) return name;
  // Starting from the number of symbols keeps many requests for one base linear.
  for (size_t n = table->regions[0]->symbols->count; irc_table_lookup(ctx, table, name); n++)
    name = irc_string_attr(ctx, irc_str(irc_format(&ctx->scratch, "%.*s_%zu", IRC_STR_ARGS(base), n)));
  return name;
}

static void collect_references(IrcContext *ctx, const IrcOp *op, const IrcAttr *attr, IrcArena *arena, IrcOps *found) {
  if (irc_attr_is(attr, IRC_ATTR_SYMBOL)) {
    // A nested reference keeps each table on its way alive too.
    for (IrcAttr path = *attr; path.items.count; path.items.count--) {
      IrcOp *symbol = irc_lookup_symbol(ctx, op, &path);
      if (symbol) IRC_PUSH(arena, found, symbol);
    }
  } else if (attr) {
    for (size_t i = 0; i < attr->items.count; i++) collect_references(ctx, op, attr->items.items[i], arena, found);
  }
}

void irc_referenced_symbols(IrcContext *ctx, const IrcOp *op, IrcArena *arena, IrcOps *found) {
  for (size_t i = 0; i < op->def->attr_count; i++) collect_references(ctx, op, op->attrs[i], arena, found);
  collect_references(ctx, op, op->discardable, arena, found);
}

const IrcAttr *irc_argument_attr(const IrcOp *function, size_t argument, const char *name) {
  const IrcAttr *all = function->attrs[IRC_ARG_ATTRS];
  return all ? irc_dictionary_get(all->items.items[argument], name) : NULL;
}

IrcAttrs irc_argument_attrs(IrcContext *ctx, const IrcOp *function) {
  const IrcAttr *all = function->attrs[IRC_ARG_ATTRS];
  size_t count = irc_signature(function)->members.count;
  IrcAttrs dictionaries = {IRC_NEW_ARRAY(&ctx->scratch, const IrcAttr *, count), count, 0};
  for (size_t i = 0; all && i < count; i++)
    dictionaries.items[i] = all->items.items[i]->items.count ? all->items.items[i] : NULL;
  return dictionaries;
}

void irc_set_argument_attrs(IrcContext *ctx, IrcOp *function, IrcAttrs dictionaries) {
  const IrcAttr *empty = irc_dictionary_attr(ctx, (IrcAttrs){0});
  IrcAttrs all = {0};
  bool any = false;
  for (size_t i = 0; i < dictionaries.count; i++) {
    IRC_PUSH(&ctx->scratch, &all, dictionaries.items[i] ? dictionaries.items[i] : empty);
    any = any || IRC_LAST(all) != empty;
  }
  function->attrs[IRC_ARG_ATTRS] = any ? irc_array_attr(ctx, all) : NULL;
}

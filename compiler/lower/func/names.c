// The arguments and results of public functions take the names that the front end recorded for them.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/interface.h"
#include "compiler/ir/source_map.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"

// The emitter keeps a little more, which leaves room for a suffix such as `_allocated`.
enum { LONGEST_NAME = 48 };

// The end of a long path tells more than its start does. Whole words are dropped, where that leaves any.
static IrcStr shortened(IrcStr name) {
  if (name.length <= LONGEST_NAME) return name;

  IrcStr tail = irc_str_from(name, name.length - LONGEST_NAME - 1);
  for (size_t i = 0; i + 1 < tail.length; i++)
    if (tail.data[i] == '_' && irc_is_letter(tail.data[i + 1])) return irc_str_from(tail, i + 1);
  return (IrcStr){name.data, LONGEST_NAME};
}

// `params[0]['w']` gives `params_0_w`. Empty if the text has no letter or digit of ASCII.
static IrcStr as_identifier(IrcContext *ctx, IrcStr text, const char *before_digit) {
  IrcText name = irc_text(ctx->heap);
  bool is_in_gap = false;
  for (size_t i = 0; i < text.length; i++) {
    char c = text.data[i];
    bool is_kept = irc_is_letter(c) || irc_is_digit(c);
    if (is_kept && name.length && is_in_gap) irc_put_char(&name, '_');
    if (irc_is_digit(c) && !name.length) irc_put(&name, before_digit);
    if (is_kept) irc_put_char(&name, c);
    is_in_gap = !is_kept;
  }
  return irc_str_copy(&ctx->arena, shortened(irc_text_finish(&name, &ctx->scratch)));
}

static bool is_exported(const IrcOp *op) {
  return op->id == IRC_OP_FUNC_FUNC && irc_entry_block(op) && irc_symbol_is_public(op);
}

// Locations are found by position, so this comes before any pass that splits or drops an argument.
IrcStatus irc_name_arguments(IrcContext *ctx, IrcOp *module) {
  if (!ctx->debug_locs.count) return IRC_OK;

  IRC_FOR_OPS(op, module->regions[0]->first) {
    const IrcBlock *entry = is_exported(op) ? irc_entry_block(op) : NULL;
    for (size_t i = 0; entry && i < entry->arguments.count; i++) {
      IrcStr written = irc_name_in_location(irc_argument_debug_loc(ctx, entry->loc, i));
      IrcStr name = written.length ? as_identifier(ctx, written, "arg_") : written;
      if (name.length) irc_set_name(entry->arguments.items[i], name);
    }
  }
  return IRC_OK;
}

// Without a `jax.result_info`, it is the name in the location of the op that computes the result.
static IrcStr written_name(const IrcContext *ctx, const IrcOp *function, size_t result) {
  const IrcAttr *dictionaries = function->attrs[IRC_RES_ATTRS];
  const IrcAttr *info = dictionaries ? irc_dictionary_get(dictionaries->items.items[result], "jax.result_info") : NULL;
  if (irc_attr_is(info, IRC_ATTR_STRING)) return info->bytes;

  const IrcOp *last = function->regions[0]->last->last;
  const IrcOp *definition = irc_has_trait(last, IRC_TRAIT_RETURNS) ? irc_defining_op(last->operands[result]) : NULL;
  return definition ? irc_location_name(ctx, definition->loc) : irc_str("");
}

static void name_results(IrcContext *ctx, IrcOp *function) {
  size_t count = irc_signature(function)->results.count;
  bool any_is_named = false;
  for (size_t i = 0; i < count; i++) any_is_named = any_is_named || written_name(ctx, function, i).length;
  if (!any_is_named) return;

  IrcAttrs names = {0};
  for (size_t i = 0; i < count; i++)
    IRC_PUSH(&ctx->scratch, &names,
             irc_string_attr(ctx, as_identifier(ctx, written_name(ctx, function, i), "result_")));
  irc_set_result_names(ctx, function, names);
}

// These are kept by position, so this comes after such passes.
IrcStatus irc_name_results(IrcContext *ctx, IrcOp *module) {
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (is_exported(op)) name_results(ctx, op);
  }
  return IRC_OK;
}

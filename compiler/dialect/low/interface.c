#include "compiler/dialect/low/interface.h"

static const char RESULT_NAMES_ATTR[] = "low.result_names";
static const char DONATIONS_ATTR[] = "low.donations";

void irc_set_result_names(IrcContext *ctx, IrcOp *function, IrcAttrs names) {
  function->discardable =
      irc_dictionary_with(ctx, function->discardable, RESULT_NAMES_ATTR, irc_array_attr(ctx, names));
}

IrcStr irc_result_name(const IrcOp *function, size_t result) {
  const IrcAttr *names = irc_dictionary_get(function->discardable, RESULT_NAMES_ATTR);
  const IrcAttr *name =
      irc_attr_is(names, IRC_ATTR_ARRAY) && result < names->items.count ? names->items.items[result] : NULL;
  return irc_attr_is(name, IRC_ATTR_STRING) ? name->bytes : irc_str("");
}

void irc_set_donations(IrcContext *ctx, IrcOp *function, IrcInts donations) {
  const IrcAttr *attr = irc_dense_array_attr(ctx, irc_i64_type(ctx), donations);
  function->discardable = irc_dictionary_with(ctx, function->discardable, DONATIONS_ATTR, attr);
}

IrcInts irc_donations_of(const IrcOp *function) {
  const IrcAttr *attr = irc_dictionary_get(function->discardable, DONATIONS_ATTR);
  return irc_attr_is(attr, IRC_ATTR_DENSE_ARRAY) ? irc_attr_ints(attr) : (IrcInts){0};
}

const bool *irc_results_in_place(IrcContext *ctx, const IrcOp *function, size_t count) {
  bool *is_in_place = IRC_NEW_ARRAY(&ctx->scratch, bool, count);
  IrcInts donations = irc_donations_of(function);
  for (size_t i = 0; i < donations.count; i++)
    if (donations.items[i] >= 0 && donations.items[i] < (int64_t)count) is_in_place[donations.items[i]] = true;
  return is_in_place;
}

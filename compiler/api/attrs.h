// Attributes from C's values, for the constructors and the builders. These refuse what does not fit.
#ifndef IRC_API_ATTRS_H
#define IRC_API_ATTRS_H

#include "compiler/api/call.h"

const IrcAttr *irc_api_integer(IrcContext *ctx, const IrcType *type, int64_t value);
const IrcAttr *irc_api_integer_array(IrcContext *ctx, const IrcType *element, IrcInts items);
const IrcAttr *irc_api_string(IrcContext *ctx, const char *text, const char *what);
// What an op stores for the cases of an enum: null for its default.
const IrcAttr *irc_api_enum(IrcContext *ctx, const IrcAttrDef *def, IrcStr cases);

#endif

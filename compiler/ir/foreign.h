// The dialects that users bring and irc does not have.
#ifndef IRC_IR_FOREIGN_H
#define IRC_IR_FOREIGN_H

#include "compiler/support/text.h"

// What to do about an op, type or attribute with this name, which has no sigil. Null for any other dialect.
const char *irc_foreign_advice(IrcStr name);

#endif

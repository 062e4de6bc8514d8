// Runs the parser's functions on a text that is not a module.
#ifndef IRC_API_FRAGMENT_H
#define IRC_API_FRAGMENT_H

#include "compiler/api/call.h"
#include "compiler/text/parser.h"

typedef const void *IrcFragmentReader(IrcParser *p, void *data);

// `read` must take all of `text`, which a zero byte follows. An error ends the API's call. If `shows_text` is
// false, the text was not the user's: the error is then the call's own.
const void *irc_api_read(IrcStr text, bool shows_text, IrcFragmentReader *read, void *data);

#endif

// The passes that turn Pylir's dialects into func, cf, arith and low.
#ifndef IRC_LOWER_PY_PASSES_H
#define IRC_LOWER_PY_PASSES_H

#include "compiler/rewrite/pass.h"

IrcPass irc_py_prepare, irc_py_own_keywords, irc_py_specialize, irc_py_stack_objects, irc_lower_py;

#endif

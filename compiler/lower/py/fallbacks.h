// Which blocks of a py function seldom run. A wrong guess costs only time.
#ifndef IRC_LOWER_PY_FALLBACKS_H
#define IRC_LOWER_PY_FALLBACKS_H

#include "compiler/ir/cfg.h"

// On the cf.cond_br of the last guard of a look-up, whose second successor is seldom taken.
#define IRC_PY_GUARD_ATTR "py.guard"

// Whether a value was found in a type, at least on some edge to its block.
bool irc_py_is_method(const IrcCfg *cfg, const IrcValue *value);
// By the index of a block: whether it is reached only when guards fail, or a special method is no plain function.
const bool *irc_py_find_fallbacks(IrcArena *arena, const IrcCfg *cfg);

#endif

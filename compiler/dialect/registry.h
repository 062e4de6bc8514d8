// Every dialect that irc has, for irc_context_new().
#ifndef IRC_DIALECT_REGISTRY_H
#define IRC_DIALECT_REGISTRY_H

#include "compiler/ir/op_def.h"

extern const IrcRegistry irc_registry;

#endif

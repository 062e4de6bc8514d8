// VHLO, the versioned copy of StableHLO and func that portable artifacts are written in.
#ifndef IRC_BYTECODE_VHLO_H
#define IRC_BYTECODE_VHLO_H

#include "compiler/bytecode/reader.h"

static inline bool irc_is_vhlo(const IrcFileOp *op) { return irc_str_starts_with(op->name->name, "vhlo."); }

// Gives the name of the op that it stands for. `entries` has the names and values of its dictionary, and is replaced
// by that op's attributes, in the scratch arena. `parent` is null at the top of the file.
IrcStr irc_convert_vhlo(IrcReader *r, const IrcFileOp *op, const IrcFileOp *parent, IrcAttrs *entries);

#endif

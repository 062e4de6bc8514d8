// Reads the clauses of any op of the dialect, in any order, and as any release from MLIR 16 on spells them.
#ifndef IRC_DIALECT_OMP_CLAUSES_H
#define IRC_DIALECT_OMP_CLAUSES_H

#include "compiler/dialect/omp/omp.h"
#include "compiler/text/parser.h"

// Leaves in the draft's `entry_arguments` those that the clauses declare for its region. Gives true if there was a
// reduction clause of MLIR 18 or before, which names no argument; one is then made up.
bool irc_omp_parse_clauses(IrcParser *p, IrcOpDraft *op);

// One of `cases`, which are separated by spaces. `spelling` has a %s for it.
const IrcAttr *irc_omp_parse_case(IrcParser *p, const char *spelling, const char *cases);

#endif

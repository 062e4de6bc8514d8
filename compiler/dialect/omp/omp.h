// Many constructs share each clause, so a clause's operands and attributes are found by their names.
#ifndef IRC_DIALECT_OMP_OMP_H
#define IRC_DIALECT_OMP_OMP_H

#include "compiler/dialect/omp_ops.h"

// The position of an operand group or an attribute in the row, or -1.
int irc_omp_group(const IrcOpDef *def, const char *name);
int irc_omp_attr_slot(const IrcOpDef *def, const char *name);

// These give nothing if the op has no such clause.
IrcValues irc_omp_operands(const IrcOp *op, const char *group);
IrcValue *irc_omp_operand(const IrcOp *op, const char *group);
// The arguments of the op's region that stand for the operands of a private or a reduction clause.
IrcValues irc_omp_arguments(const IrcOp *op, const char *group);

// The enums are kept as generic form has them: `#omp<schedulekind static>`. `attr` may be null.
bool irc_omp_is_case(const IrcAttr *attr, const char *name);

// The names of the parts of one kind of reduction clause.
typedef struct {
  const char *variables, *symbols, *by_reference;
} IrcOmpReductionClause;

enum {
  IRC_OMP_IN_REDUCTION_CLAUSE,
  IRC_OMP_REDUCTION_CLAUSE,
  IRC_OMP_TASK_REDUCTION_CLAUSE,
  IRC_OMP_REDUCTION_CLAUSES
};
extern const IrcOmpReductionClause irc_omp_reduction_clauses[IRC_OMP_REDUCTION_CLAUSES];
bool irc_omp_is_by_reference(const IrcOp *op, const IrcOmpReductionClause *clause, size_t position);

// The declaration that an array of symbols names at `position`.
IrcOp *irc_omp_declaration(IrcContext *ctx, const IrcOp *op, const char *symbols, size_t position);

// Whether the op says how the iterations of the loops inside it are shared.
bool irc_omp_is_wrapper(const IrcOp *op);
// The wrapper or the omp.loop_nest that it holds.
static inline IrcOp *irc_omp_wrapped(const IrcOp *wrapper) { return wrapper->regions[0]->first->first; }

#endif

// Builds the scalar ops that a formula stands for, given the types of its arguments.
#ifndef IRC_DIALECT_FORMULA_FORMULA_H
#define IRC_DIALECT_FORMULA_FORMULA_H

#include "compiler/dialect/formula_ops.h"

// A number on its way through a formula.
struct IrcTerm {
  IrcValue *value;  // Null for a constant, which is built only once an op needs it.
  // What the formula takes it for, which may differ from its value's type in signedness. Null for a literal that has
  // not met a type yet.
  const IrcType *type;
  bool is_real;
  int64_t integer;
  double real;
};

// One use of a row's formula. The op need not exist yet.
struct IrcEvaluator {
  IrcBuilder *b;
  const IrcOpDef *def;
  const IrcAttr *const *attrs;
  IrcValue *out;          // The output's element so far, if there is one.
  const IrcType *result;  // The type of a result's element.
  const char *problem;    // If it fails: what follows "'op' op " in the error.
};

// `inputs` has an element of each operand, or null for one that the formula does not name. Gives null on failure.
IrcValue *irc_evaluate(IrcEvaluator *evaluator, const IrcFormula *formula, IrcValues inputs);
// The op's own formula, with an error at the op if that fails, or does not give the element type of its result.
IrcValue *irc_compute(IrcBuilder *b, const IrcOp *op, IrcValues inputs, IrcValue *out);
// How many inputs an op with those attributes takes.
size_t irc_formula_input_count(const IrcOpDef *def, const IrcAttr *const *attrs);

// For builtins.

static inline IrcTerm irc_term(IrcValue *value) {
  IrcTerm term = {value, value ? value->type : NULL, false, 0, 0};
  return term;
}
// With a signless type, as ops need. Null if it is a constant that its type cannot hold.
IrcValue *irc_term_value(IrcEvaluator *evaluator, IrcTerm term);
// One of the IRC_KIND_ bits, or 0 for a type that is no number.
unsigned irc_kind_of(const IrcType *type);

#endif

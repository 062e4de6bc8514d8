// Where the body of a linalg.generic has anything to do, given which of its operands are stored there.
//
// Each value of the body is present or absent. An absent one is zero: a product is absent if a factor is, a sum if both
// terms are, and so on. An update of the output, such as `out + x`, is instead absent where it leaves the output as it
// was. These conditions are the points of a merge lattice, as a formula.
#ifndef IRC_LOWER_SPARSE_PRESENCE_H
#define IRC_LOWER_SPARSE_PRESENCE_H

#include "compiler/lower/sparse/storage.h"

typedef struct {
  IrcBlock *body;
  IrcValue *output;    // The argument that holds the output's element so far.
  IrcTable updates;    // The values that are that argument wherever they are absent.
  bool reads_output;   // Whether the result depends on it at all.
  bool is_everywhere;  // Whether the body must run at every point.
  IrcValue *identity;  // Of the sparse_tensor.reduce that gives the result, if one does.
} IrcExpression;

// If `is_an_update` is false, the output's argument is one more input.
IrcExpression irc_analyze_body(IrcContext *ctx, IrcBlock *body, IrcValue *output, bool is_an_update);
// Whether the op is one that may give no element, whatever is stored.
bool irc_is_set_operation(const IrcOp *op);

// Whether the result may be present, if those of the body's arguments may be for which `flags` holds.
IrcValue *irc_may_be_present(IrcCode *c, const IrcExpression *e, IrcValue *const *flags);
// Builds a copy of the body.
IrcElement irc_evaluate_body(IrcCode *c, const IrcExpression *e, const IrcElement *arguments);

#endif

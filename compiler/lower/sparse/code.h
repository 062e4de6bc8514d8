// Builds scf ops as one would write C: loops and conditionals are opened and closed, and variables are assigned.
// A variable is a place that holds an IrcValue *. Closing a region makes its op carry the variables that changed in it,
// and no others.
#ifndef IRC_LOWER_SPARSE_CODE_H
#define IRC_LOWER_SPARSE_CODE_H

#include "compiler/dialect/arith/build.h"

typedef struct {
  IrcOp *op;  // Null for a conditional that is always taken.
  IrcBuilder outside;
  IrcValues initial;  // Of each variable that was declared before it.
  IrcValues at_then;  // Theirs at the end of the first region, once there is a second.
} IrcScope;

// Everything that it holds is in the scratch arena, and so must its variables be.
typedef struct {
  IrcBuilder b;
  IrcContext *ctx;
  IrcValue *yes, *no, *zero, *one;
  IRC_LIST(IrcValue **) variables;
  IRC_LIST(IrcScope) scopes;
} IrcCode;

IrcCode *irc_begin_code(const IrcBuilder *b);

// Variables last until their scope is closed.
void irc_track_variable(IrcCode *c, IrcValue **place);
IrcValue **irc_new_variable(IrcCode *c, IrcValue *initial);

// Gives the loop's variable.
IrcValue *irc_open_for(IrcCode *c, IrcValue *begin, IrcValue *end);
void irc_open_if(IrcCode *c, IrcValue *condition);
// The same for one whose irc_open_else() follows.
void irc_open_choice(IrcCode *c, IrcValue *condition);
void irc_open_else(IrcCode *c);
// What is built between these two is the test, which assigns no variable, and whose values the body cannot use.
void irc_open_while(IrcCode *c);
void irc_open_while_body(IrcCode *c, IrcValue *condition);
void irc_close_scope(IrcCode *c);
// Until `depth` are left.
void irc_close_scopes(IrcCode *c, size_t depth);

// Conditions. These fold `c->yes` and `c->no`, so on those alone they build nothing.
IrcValue *irc_both(IrcCode *c, IrcValue *x, IrcValue *y);
IrcValue *irc_either(IrcCode *c, IrcValue *x, IrcValue *y);
IrcValue *irc_negation(IrcCode *c, IrcValue *x);
IrcValue *irc_choose(IrcCode *c, IrcValue *condition, IrcValue *x, IrcValue *y);
// Stops the program unless the condition holds.
void irc_insist(IrcCode *c, IrcValue *condition, const char *message);

// Indices, which are unsigned.
static inline IrcValue *irc_below(IrcCode *c, IrcValue *x, IrcValue *y) {
  return irc_arith_cmpi(&c->b, x, y, IRC_CMPI_ULT);
}
static inline IrcValue *irc_at_most(IrcCode *c, IrcValue *x, IrcValue *y) {
  return irc_arith_cmpi(&c->b, x, y, IRC_CMPI_ULE);
}
static inline IrcValue *irc_same(IrcCode *c, IrcValue *x, IrcValue *y) {
  return irc_arith_cmpi(&c->b, x, y, IRC_CMPI_EQ);
}
static inline IrcValue *irc_successor(IrcCode *c, IrcValue *x) { return irc_add_indices(&c->b, x, c->one); }
// `x * factor + addend`
IrcValue *irc_scale_index(IrcCode *c, IrcValue *x, size_t factor, size_t addend);
IrcValue *irc_quotient(IrcCode *c, IrcValue *x, int64_t divisor);
IrcValue *irc_remainder(IrcCode *c, IrcValue *x, int64_t divisor);

// Elements, which are numbers of any type.
IrcValue *irc_zero_element(IrcCode *c, const IrcType *type);
IrcValue *irc_is_nonzero(IrcCode *c, IrcValue *element);
IrcValue *irc_sum_of_elements(IrcCode *c, IrcValue *x, IrcValue *y);
// A signless integer is signed, but for an i1. A complex number loses its imaginary part if it must.
IrcValue *irc_convert_element(IrcCode *c, IrcValue *element, const IrcType *type);

// Arrays, which are tensors of rank 1 and of a dynamic size.
const IrcType *irc_array_type(IrcContext *ctx, const IrcType *element);
IrcValue *irc_new_array(IrcCode *c, const IrcType *element, IrcValue *length);
IrcValue *irc_zeroed_array(IrcCode *c, const IrcType *element, IrcValue *length);
IrcValue *irc_array_length(IrcCode *c, IrcValue *array);
IrcValue *irc_subarray(IrcCode *c, IrcValue *array, IrcValue *start, IrcValue *length);
IrcValue *irc_item(IrcCode *c, IrcValue *array, IrcValue *at);
IrcValue *irc_index_item(IrcCode *c, IrcValue *array, IrcValue *at);
// These assign to the variable `array`. An index is converted to the type of the items.
void irc_set_item(IrcCode *c, IrcValue **array, IrcValue *at, IrcValue *item);
// Makes it at least that long, at least doubling it if it is not.
void irc_reserve(IrcCode *c, IrcValue **array, IrcValue *length);

#endif

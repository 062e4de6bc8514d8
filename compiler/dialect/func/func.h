// What the functions of other dialects share with func's.
#ifndef IRC_DIALECT_FUNC_FUNC_H
#define IRC_DIALECT_FUNC_FUNC_H

#include "compiler/dialect/func_ops.h"

// On a function that takes C's `...`. A call of its declaration may pass more arguments than its type has.
// On an indirect call of one, it is the number of arguments before the `...`.
#define IRC_VARIADIC_ATTR "low.variadic"

// Arguments or results.
typedef struct {
  IrcTypes types;
  IrcAttrs dictionaries;
  bool has_attrs;
} IrcParameters;

// `(type {attributes}, ...)`, or one type alone.
IrcParameters irc_parse_parameters(IrcParser *p);
// Their `arg_attrs` or `res_attrs`: null if none has any.
const IrcAttr *irc_parameter_attrs(IrcContext *ctx, IrcParameters list);

// `@name(arguments) -> results`. The arguments may end with `...`, unless `is_variadic` is null.
void irc_parse_signature(IrcParser *p, IrcOpDraft *op, bool *is_variadic);
void irc_print_signature(IrcPrinter *p, const IrcOp *op, bool is_variadic);
// The checks of a function's attributes and entry block.
IrcStatus irc_verify_signature(IrcContext *ctx, const IrcOp *op);

#endif

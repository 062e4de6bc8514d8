// Pieces of syntax, and their checks, that the ops of several dialects share.
#ifndef IRC_DIALECT_BUILTIN_DIRECTIVES_H
#define IRC_DIALECT_BUILTIN_DIRECTIVES_H

#include "compiler/ir/verify.h"
#include "compiler/text/parser.h"
#include "compiler/text/printer.h"

// A list such as [4, %n, 1]: numbers, with IRC_DYNAMIC wherever the next of the values goes.
typedef struct {
  IrcInts numbers;
  IrcValues values;
} IrcMixedList;

// `brackets` is "[]" or "()".
IrcMixedList irc_parse_mixed(IrcParser *p, const char *brackets);
void irc_put_mixed(IrcText *text, IrcMixedList list, const char *brackets);
// Sets an operand group and an array<i64> attribute.
void irc_set_mixed(IrcParser *p, IrcOpDraft *op, size_t group, size_t attr, IrcMixedList list);
IrcMixedList irc_mixed_list(const IrcOp *op, size_t group, size_t attr);
// custom<mixed_list>($values, $numbers), and its twin in parentheses.
IrcDirectiveParser irc_parse_mixed_list, irc_parse_mixed_tuple;
IrcDirectivePrinter irc_print_mixed_list, irc_print_mixed_tuple;
// Checks that there are `length` entries, and a value for each dynamic one.
IrcStatus irc_verify_mixed(IrcContext *ctx, const IrcOp *op, const char *what, IrcMixedList list, size_t length);

// `(%a = %x, %b = %y)`: arguments of the next region, and their initial values, which are returned.
IrcValues irc_parse_assignments(IrcParser *p, IrcOpDraft *op);
// Gives the last arguments of the next region, and their initial values, the types that were written later.
void irc_type_assignments(IrcParser *p, IrcOpDraft *op, IrcValues initial, IrcTypes types);
void irc_put_assignments(IrcText *text, IrcValues arguments, IrcValues initial);
// `(%i, %j)`: index arguments of the next region.
void irc_parse_induction_variables(IrcParser *p, IrcOpDraft *op);
void irc_print_enclosed_values(IrcPrinter *p, const char *open, IrcValues values, const char *close);

// `-> (types)` for results, if there are any. It takes no arguments but its result group.
IrcDirectiveParser irc_parse_arrow_types;
IrcDirectivePrinter irc_print_arrow_types;
// `KEYWORD(%a = %x) -> (types)`, if it is there: an operand group that becomes the region's last arguments and
// the op's results.
void irc_parse_carried_values(IrcParser *p, IrcOpDraft *op, const char *keyword, size_t group);
void irc_print_carried_values(IrcPrinter *p, const IrcOp *op, const char *keyword, size_t group);

// Checks that the entry block of the op's first region starts with `count` index arguments, followed by `others`.
IrcStatus irc_verify_induction_variables(IrcContext *ctx, const IrcOp *op, size_t count, IrcTypes others);
// Reads the rest of a switch's cases, `1: ^a, 2: ^b(%x : i32)]`, as successors. `follows_item` says whether a comma
// comes first. Gives their values, or null if there are none.
const IrcAttr *irc_parse_cases(IrcParser *p, IrcOpDraft *op, bool follows_item);

// For an `if`: an op with results needs its second region.
IrcVerifyHook irc_conditional_verify;

#endif

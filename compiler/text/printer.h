// What the printer's files, and the custom syntax of dialects, print with.
// The irc_print functions put a space before what they write, unless it follows a space or an opening bracket.
// Where none is wanted, write straight to `text` with the irc_put functions.
#ifndef IRC_TEXT_PRINTER_H
#define IRC_TEXT_PRINTER_H

#include "compiler/ir/op.h"
#include "compiler/ir/spelling.h"

struct IrcPrinter {
  IrcContext *ctx;
  IrcText *text;
  IrcArena names;
  size_t indent;
  size_t glued_at;  // No space is put at this length of the text.
  bool is_generic;
  bool gave_up;  // A directive sets this, before any region, if only generic form can show its op.
};

void irc_print_space(IrcPrinter *p);
void irc_print_newline(IrcPrinter *p);
// A keyword or punctuation. Commas and closing brackets get no space.
void irc_print_literal(IrcPrinter *p, const char *text);
void irc_print_value(IrcPrinter *p, const IrcValue *value);
void irc_put_value(IrcText *text, const IrcValue *value);
// These lists are separated by commas.
void irc_print_values(IrcPrinter *p, IrcValues values);
void irc_print_types_of(IrcPrinter *p, IrcValues values);
void irc_print_type(IrcPrinter *p, const IrcType *type);
void irc_print_attr(IrcPrinter *p, const IrcAttr *attr);
// `^name` or `^name(%a, %b : A, B)`
void irc_print_successor(IrcPrinter *p, const IrcOp *op, size_t successor);
// A headless region's entry arguments were printed with its op.
void irc_print_region(IrcPrinter *p, const IrcOp *op, size_t region, bool is_headless);

// Between the printer's own files.

void irc_print_format(IrcPrinter *p, const IrcOp *op);
// Appends the name and value of a declared attribute as generic form has them, unless it is absent.
void irc_add_generic_attr(IrcContext *ctx, IrcAttrs *entries, const IrcAttrDef *def, const IrcAttr *value);

#endif

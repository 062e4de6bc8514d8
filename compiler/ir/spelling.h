// Types, attributes and affine expressions in MLIR's syntax, for the printer and for messages.
#ifndef IRC_IR_SPELLING_H
#define IRC_IR_SPELLING_H

#include "compiler/ir/attr.h"

void irc_put_type(IrcText *text, const IrcType *type);
// Separated by commas.
void irc_put_types(IrcText *text, IrcTypes types);
// What follows an arrow: in parentheses unless there is just one.
void irc_put_result_types(IrcText *text, IrcTypes types);

void irc_put_attr(IrcText *text, const IrcAttr *attr);
// The aliases that irc_put_attr() writes attributes with a definition as. They go before the module.
void irc_put_attr_definitions(IrcText *text, IrcContext *ctx);
// Without the `: type` that would follow it.
void irc_put_bare_attr(IrcText *text, const IrcAttr *attr);
// As a format or a field writes it, with what its rule implies left out. It is null for the default of an enum.
void irc_put_declared_attr(IrcText *text, const IrcAttrDef *def, const IrcAttr *attr);
// `name = value`, or the name alone for a unit.
void irc_put_entry(IrcText *text, IrcStr name, const IrcAttr *value);
void irc_put_quoted(IrcText *text, IrcStr string);
// Bare if it is an identifier, otherwise quoted.
void irc_put_name(IrcText *text, IrcStr name);
void irc_put_hex(IrcText *text, IrcStr bytes);
// Separated by commas, with `?` for IRC_DYNAMIC.
void irc_put_sizes(IrcText *text, IrcInts sizes);

// Writes a dimension or a symbol. A null one writes d0 and s0.
typedef void IrcPutLeaf(IrcText *text, const IrcAffine *leaf, void *data);
void irc_put_affine(IrcText *text, const IrcAffine *expr, IrcPutLeaf *put_leaf, void *data);

#endif

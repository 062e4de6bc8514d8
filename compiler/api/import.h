// Copies a module from one IrcContext to another.
#ifndef IRC_API_IMPORT_H
#define IRC_API_IMPORT_H

#include "compiler/ir/op.h"

// The resources, definitions and written locations that `from` knows come along. The source text does not.
// With `borrows`, names and the bytes of constants are not copied, and `from` must outlive `to`.
IrcOp *irc_import_module(IrcContext *to, const IrcContext *from, const IrcOp *module, bool borrows);
// The same for one attribute, whose bytes it borrows.
const IrcAttr *irc_import_attr(IrcContext *to, const IrcAttr *attr);

#endif

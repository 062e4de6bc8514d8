// Errors are collected in the context. Only the command-line tool prints them.
#ifndef IRC_IR_DIAGNOSTIC_H
#define IRC_IR_DIAGNOSTIC_H

#include "compiler/ir/context.h"

// These return IRC_FAILED, so that a caller can return their result.
IRC_PRINTF(3) IrcStatus irc_error(IrcContext *ctx, IrcLoc loc, const char *format, ...);
// The message follows "'dialect.name' op ".
IRC_PRINTF(3) IrcStatus irc_op_error(IrcContext *ctx, const IrcOp *op, const char *format, ...);
// Adds to the last error.
IRC_PRINTF(3) IrcStatus irc_note(IrcContext *ctx, IrcLoc loc, const char *format, ...);

// Spellings for messages, shortened if they are very long. They live in the scratch arena.
const char *irc_type_text(IrcContext *ctx, const IrcType *type);
const char *irc_types_text(IrcContext *ctx, IrcTypes types);
const char *irc_attr_text(IrcContext *ctx, const IrcAttr *attr);

// Both count from 1. A column counts bytes. In bytecode the line is 0, and the column is the offset.
typedef struct {
  size_t line, column;
} IrcPosition;

IrcPosition irc_position(const IrcContext *ctx, IrcLoc loc);
// `FILE:LINE:COLUMN: error: message`, or from `error` on if `file` is null.
void irc_put_headline(IrcText *text, const char *file, IrcPosition position, const IrcDiagnostic *diagnostic);
// That, then the line and a caret. For bytecode: the place that the op records, if any, and then the offset.
void irc_put_diagnostic(IrcText *text, const IrcContext *ctx, const IrcDiagnostic *diagnostic);
void irc_put_diagnostics(IrcText *text, const IrcContext *ctx);
// `FILE: warning: message`, about the whole source.
void irc_put_warning(IrcText *text, const IrcContext *ctx, const char *message);

#endif

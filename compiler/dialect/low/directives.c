// The checks of the ops that become OpenMP pragmas.
#include "compiler/dialect/low/low.h"
#include "compiler/ir/verify.h"

// The text goes into the C as it is, so it can hold nothing that would end the pragma.
static IrcStatus verify_text(IrcContext *ctx, const IrcOp *op, IrcStr text, IrcValues arguments) {
  if (strspn(text.data, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_ (),:*%") != text.length)
    return irc_op_error(ctx, op, "has a character that no clause of OpenMP needs");

  size_t places = 0;
  for (size_t i = 0; i < text.length; i++) places += text.data[i] == '%';
  return irc_expect_count(ctx, op, "an argument for each '%'", arguments.count, places);
}

IrcStatus irc_low_directive_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_low_directive_body(op)->first;
  if (body) IRC_TRY(irc_expect_types(ctx, op, "the arguments of its block", body->arguments, IRC_NO_TYPES));
  return verify_text(ctx, op, irc_low_directive_text(op), irc_low_directive_arguments(op));
}

IrcStatus irc_low_shared_loop_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_low_shared_loop_lower(op)->type;
  if (type->width != 64) return irc_op_error(ctx, op, "must count in i64 or index");
  IRC_TRY(irc_expect_types(ctx, op, "the arguments of its block", irc_low_shared_loop_body(op)->first->arguments,
                           IRC_TYPES(type)));
  return verify_text(ctx, op, irc_low_shared_loop_text(op), irc_low_shared_loop_arguments(op));
}

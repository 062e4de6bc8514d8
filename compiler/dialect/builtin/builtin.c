#include "compiler/dialect/builtin_ops.h"
#include "compiler/ir/verify.h"

IrcStatus irc_builtin_module_verify(IrcContext *ctx, const IrcOp *op) {
  if (irc_builtin_module_body(op)->first->arguments.count)
    return irc_op_error(ctx, op, "needs a body with no arguments");
  for (size_t i = 0; op->discardable && i < op->discardable->items.count; i += 2) {
    const char *name = op->discardable->items.items[i]->bytes.data;
    if (!strchr(name, '.'))
      return irc_op_error(ctx, op, "takes only attributes with a dialect's prefix, but has '%s'", name);
  }
  return IRC_OK;
}

IrcStatus irc_builtin_unrealized_conversion_cast_verify(IrcContext *ctx, const IrcOp *op) {
  return op->result_count ? IRC_OK : irc_op_error(ctx, op, "needs at least one result");
}

// The cast whose results are exactly `values`, or null.
static const IrcOp *cast_that_made(IrcValues values) {
  const IrcOp *cast = values.count ? irc_defined_by(values.items[0], IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST) : NULL;
  bool is_exact = cast && cast->result_count == values.count &&
                  memcmp(cast->results, values.items, values.count * sizeof *values.items) == 0;
  return is_exact ? cast : NULL;
}

bool irc_builtin_unrealized_conversion_cast_simplify(IrcBuilder *b, IrcOp *op) {
  enum { LONGEST_CHAIN = 16 };
  IrcTypes wanted = irc_types_of(b->ctx, irc_results(op));
  const IrcOp *cast = op;
  for (size_t i = 0; cast && i < LONGEST_CHAIN; i++, cast = cast_that_made(irc_operands(cast))) {
    if (!irc_types_equal(irc_types_of(b->ctx, irc_operands(cast)), wanted)) continue;
    irc_replace_op(b, op, irc_operands(cast));
    return true;
  }
  return false;
}

// Those that cancel are gone by the time that this is asked.
IrcStatus irc_builtin_unrealized_conversion_cast_support(IrcContext *ctx, const IrcOp *op) {
  return irc_op_error(ctx, op, "is not undone by another cast, so cannot be compiled");
}

#include "compiler/dialect/util/util.h"
#include "compiler/ir/diagnostic.h"

// A module may pass refs or strings on without any op of the dialect.
static bool has_util_type(const IrcContext *ctx) {
  for (size_t i = 0; i < ctx->types.capacity; i++) {
    const IrcType *type = ctx->types.slots[i].value;
    if (type && irc_is_util_type(type)) return true;
  }
  return false;
}

static const IrcOp *first_util_op(const IrcOp *module) {
  IRC_WALK(op, module) {
    if (op->def->name[0] == 'u' && irc_str_starts_with(irc_str(op->def->name), "util.")) return op;
  }
  return NULL;
}

IrcStatus irc_util_pin_index(IrcContext *ctx, const IrcOp *module) {
  const IrcOp *op = first_util_op(module);
  if (!op && !has_util_type(ctx)) return IRC_OK;
  if (ctx->index_bits == 32)
    return irc_error(ctx, (op ? op : module)->loc, "the util dialect needs a 64-bit index; leave out --index-bits=32");
  ctx->index_bits = 64;
  return IRC_OK;
}

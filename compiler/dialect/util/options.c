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

static bool is_util_op(const IrcOpDef *def) { return irc_str_starts_with(irc_str(def->name), "util."); }

static bool has_util_op(const IrcContext *ctx) {
  for (unsigned id = 0; id < IRC_OP_COUNT; id++)
    if (irc_may_have_op(ctx, id) && is_util_op(irc_op_defs[id])) return true;
  return false;
}

static IrcLoc first_use(const IrcOp *module) {
  IRC_WALK(op, module) {
    if (is_util_op(op->def)) return op->loc;
  }
  return module->loc;
}

// Its address is also the key of the options in a context.
static const IrcUtilOptions DEFAULTS = {IRC_UTIL_ABI_HEAD, NULL};

IrcUtilOptions irc_util_options(const IrcContext *ctx) {
  const IrcUtilOptions *options = irc_map_get(&ctx->dialect_options, &DEFAULTS);
  return options ? *options : DEFAULTS;
}

IrcStatus irc_util_configure(IrcContext *ctx, const IrcOp *module, IrcUtilOptions options) {
  irc_map_put(&ctx->dialect_options, &DEFAULTS, irc_arena_copy(&ctx->arena, &options, 1, sizeof options));
  if (!has_util_op(ctx) && !has_util_type(ctx)) return IRC_OK;

  if (ctx->index_bits == 32)
    return irc_error(ctx, first_use(module), "the util dialect needs a 64-bit index; leave out --index-bits=32");
  ctx->index_bits = 64;
  return IRC_OK;
}

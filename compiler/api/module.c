#include "compiler/api/module.h"

#include "compiler/api/call.h"
#include "compiler/api/origin.h"
#include "compiler/bytecode/read.h"
#include "compiler/ir/verify.h"

void irc_set_module_op(irc_module *module, IrcOp *op) {
  IrcContext *ctx = module->context->ir;
  IrcRoot *root = IRC_NEW(&ctx->arena, IrcRoot);
  root->module = module;
  irc_op_move(op, &root->holder, NULL);
  module->origin = irc_take_origin(ctx);
  module->op = op;
}

static irc_module *new_module(IrcContext *ctx, IrcOp *op) {
  irc_module *module = IRC_NEW(&ctx->arena, irc_module);
  module->context = irc_api_context();
  irc_set_module_op(module, op);
  return module;
}

irc_module *irc_empty_module(IrcContext *ctx, const char *name, IrcLoc loc) {
  IrcOp *op = irc_op_new(ctx, &(IrcOpSpec){.def = ctx->registry->module, .loc = loc});
  irc_block_new(ctx, op->regions[0], IRC_NO_TYPES);
  ctx->source_name = name;
  return new_module(ctx, op);
}

irc_module *irc_module_create(const char *name) {
  IRC_API_BEGIN(NULL, NULL)
  irc_api_need(name, "a name");
  const irc_location *location = irc_current_location() ? irc_current_location() : &irc_api_context()->unknown;
  return irc_empty_module(ctx, irc_str_copy(&ctx->arena, irc_str(name)).data, location->loc);
}

// A wrong text is no misuse and leaves no hole, so the context does not remember it.
irc_module *irc_module_parse(const char *name, size_t size, const char *text) {
  IRC_API_BEGIN(NULL, NULL)
  irc_api_need(name, "a name");
  irc_api_need_items(size, text, "a text");
  IrcStr source = irc_str_copy(&ctx->arena, irc_str_n(text, size));
  IrcOp *op = irc_read_module(ctx, irc_str_copy(&ctx->arena, irc_str(name)).data, source);
  if (op && irc_verify(ctx, op) == IRC_OK) return new_module(ctx, op);
  irc_api_deliver(irc_api_context(), ctx);
  irc_clear_origin(ctx);
  return NULL;
}

irc_op *irc_module_get_op(irc_module *module) { return module ? irc_outer_op(module->op) : NULL; }

irc_module *irc_op_get_module(irc_op *op) {
  irc_module *module = op ? irc_root_of(irc_inner_op(op)->block)->module : NULL;
  return module && module->role == IRC_HOLDS_PROGRAM ? module : NULL;
}

irc_block *irc_module_get_body(irc_module *module) {
  return irc_region_get_first_block(irc_op_get_region(irc_module_get_op(module), 0));
}

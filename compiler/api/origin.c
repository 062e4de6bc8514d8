#include "compiler/api/origin.h"

void irc_clear_origin(IrcContext *ctx) {
  ctx->source_name = "<none>";
  ctx->source = irc_str("");
  ctx->debug_locs = ctx->resources_by_name = (IrcTable){.arena = &ctx->arena};
  ctx->resources.count = ctx->resources.capacity = 0;
  while (ctx->defined_attrs.count) ((IrcAttr *)IRC_POP(&ctx->defined_attrs))->definition = NULL;
}

void irc_load_origin(IrcContext *ctx, const IrcOrigin *origin) {
  ctx->source_name = origin->name;
  ctx->source = origin->source;
  ctx->debug_locs = origin->debug_locs;
  for (size_t i = 0; i < origin->resources.count; i++) irc_add_resource(ctx, *origin->resources.items[i]);
  for (size_t i = 0; i < origin->definitions.count; i += 2)
    irc_define_attr(ctx, origin->definitions.items[i], origin->definitions.items[i + 1]);
}

IrcOrigin irc_take_origin(IrcContext *ctx) {
  IrcOrigin origin = {
      ctx->source_name, ctx->source, ctx->debug_locs, {ctx->resources.items, ctx->resources.count, 0}, {0}};
  for (size_t i = 0; i < ctx->defined_attrs.count; i++) {
    IRC_PUSH(&ctx->arena, &origin.definitions, ctx->defined_attrs.items[i]);
    IRC_PUSH(&ctx->arena, &origin.definitions, ctx->defined_attrs.items[i]->definition);
  }
  irc_clear_origin(ctx);
  return origin;
}

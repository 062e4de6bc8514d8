#include "compiler/ir/context.h"

#include "compiler/ir/op_def.h"

IrcContext *irc_context_new(IrcHeap *heap, const IrcRegistry *registry) {
  IrcContext *ctx = irc_heap_resize(heap, NULL, sizeof *ctx);
  *ctx = (IrcContext){.heap = heap, .arena = irc_arena(heap), .scratch = irc_arena(heap), .registry = registry};
  ctx->types = ctx->attrs = ctx->affines = ctx->debug_locs = ctx->resources_by_name = (IrcTable){.arena = &ctx->arena};
  ctx->dialect_options = (IrcTable){.arena = &ctx->arena};
  ctx->ops_made = IRC_NEW_ARRAY(&ctx->arena, size_t, registry->op_count);
  ctx->source_name = "<none>";
  ctx->source = irc_str("");
  ctx->index = irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_INDEX, .width = 64});
  return ctx;
}

void irc_context_free(IrcContext *ctx) {
  irc_arena_free(&ctx->scratch);
  irc_arena_free(&ctx->arena);
  irc_heap_free(ctx->heap, ctx);
}

const IrcAttr *irc_debug_loc(const IrcContext *ctx, IrcLoc loc) {
  const IrcTableSlot *slot = irc_table_find(&ctx->debug_locs, loc, NULL, NULL);
  return slot ? slot->value : NULL;
}

void irc_set_debug_loc(IrcContext *ctx, IrcLoc loc, const IrcAttr *location) {
  irc_table_add(&ctx->debug_locs, loc, (void *)location);
}

static uint64_t argument_key(IrcLoc block, size_t position) { return (uint64_t)(position + 1) << 32 | block; }

const IrcAttr *irc_argument_debug_loc(const IrcContext *ctx, IrcLoc block, size_t position) {
  const IrcTableSlot *slot = irc_table_find(&ctx->debug_locs, argument_key(block, position), NULL, NULL);
  return slot ? slot->value : NULL;
}

void irc_set_argument_debug_loc(IrcContext *ctx, IrcLoc block, size_t position, const IrcAttr *location) {
  if (location->kind != IRC_ATTR_LOC_UNKNOWN)
    irc_table_add(&ctx->debug_locs, argument_key(block, position), (void *)location);
}

const IrcResource *irc_find_resource(const IrcContext *ctx, IrcStr name) {
  const IrcNameEntry *entry = irc_names_find(&ctx->resources_by_name, name);
  return entry ? entry->value : NULL;
}

void irc_add_resource(IrcContext *ctx, IrcResource resource) {
  IrcResource *kept = irc_arena_copy(&ctx->arena, &resource, 1, sizeof resource);
  kept->name = irc_str_copy(&ctx->arena, resource.name);
  irc_names_entry(&ctx->resources_by_name, kept->name)->value = kept;
  IRC_PUSH(&ctx->arena, &ctx->resources, kept);
}

// The hooks of tuple<...>. It becomes the parts of its members, and is never a struct in C.
#include "compiler/dialect/builtin_ops.h"

// Stops soon after the limit, since nested tuples can name exponentially many.
static size_t count_leaves(const IrcType *type) {
  if (!irc_is_tuple(type) || !type->members.count) return 1;

  size_t count = 0;
  for (size_t i = 0; i < type->members.count && count <= IRC_MAX_MEMBERS; i++)
    count += count_leaves(type->members.items[i]);
  return count;
}

static const char *objection(IrcContext *ctx, const IrcType *type) {
  if (count_leaves(type) > IRC_MAX_MEMBERS) return "it has more than the limit of 65536 members";

  const char *found = NULL;
  for (size_t i = 0; !found && i < type->members.count; i++) found = irc_element_objection(ctx, type->members.items[i]);
  return found;
}

static IrcTypes parts(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  return type->members;
}

static const char *part_suffix(IrcContext *ctx, const IrcType *type, size_t part) {
  (void)type;
  return irc_format(&ctx->scratch, "_%zu", part);
}

static bool refers_to_memory(const IrcType *type) {
  for (size_t i = 0; i < type->members.count; i++)
    if (irc_refers_to_memory(type->members.items[i])) return true;
  return false;
}

const IrcTypeHooks irc_tuple_hooks = {
    .objection = objection,
    .parts = parts,
    .part_suffix = part_suffix,
    .refers_to_memory = refers_to_memory,
};

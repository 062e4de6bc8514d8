// The hooks of memref<...>, whose parts are those of MLIR's descriptor. low/low.h names their positions.
#include "compiler/dialect/low/low.h"

static const char *objection(IrcContext *ctx, const IrcType *type) {
  if (!type->is_unranked && !type->is_strided)
    return "its layout is not strided; mlir-opt --normalize-memrefs may remove it";
  return irc_type_objection(ctx, type->element);
}

static IrcTypes parts(IrcContext *ctx, const IrcType *type) {
  IrcTypes types = {0};
  if (type->is_unranked) {
    IRC_PUSH(&ctx->scratch, &types, ctx->index);
    IRC_PUSH(&ctx->scratch, &types, irc_void_pointer_type(ctx));
    return types;
  }

  const IrcType *pointer = irc_low_ptr_type(ctx, type->element);
  for (size_t i = 0; i < IRC_PART_SIZES + 2 * irc_type_rank(type); i++)
    IRC_PUSH(&ctx->scratch, &types, i < IRC_PART_OFFSET ? pointer : ctx->index);
  return types;
}

static const char *part_member(IrcContext *ctx, const IrcType *type, size_t part) {
  static const char *const heads[] = {"allocated", "aligned", "offset"};
  if (type->is_unranked) return part == IRC_PART_RANK ? "rank" : "descriptor";
  if (part < IRC_PART_SIZES) return heads[part];

  size_t rank = irc_type_rank(type), position = part - IRC_PART_SIZES;
  return irc_format(&ctx->scratch, position < rank ? "sizes[%zu]" : "strides[%zu]", position % rank);
}

// The pointer that accesses go through has the memref's own name.
static const char *part_suffix(IrcContext *ctx, const IrcType *type, size_t part) {
  if (!type->is_unranked && part == IRC_PART_ALIGNED) return "";
  if (part < IRC_PART_SIZES) return irc_format(&ctx->scratch, "_%s", part_member(ctx, type, part));

  size_t rank = irc_type_rank(type), position = part - IRC_PART_SIZES;
  return irc_format(&ctx->scratch, position < rank ? "_size%zu" : "_stride%zu", position % rank);
}

static const char *c_name(IrcContext *ctx, const IrcType *type) {
  if (type->is_unranked) return "unranked_memref";
  return irc_format(&ctx->scratch, "memref%zu_%s", irc_type_rank(type), irc_type_c_name(ctx, type->element));
}

static const char *c_definition(IrcCScope *scope, const IrcType *type, const char *name) {
  if (type->is_unranked) return NULL;

  IrcArena *arena = &scope->ctx->scratch;
  const char *element = scope->stored_type(scope, type->element);
  if (!irc_type_rank(type)) return irc_format(arena, "IRC_MEMREF0_TYPE(%s, %s);", name, element);
  return irc_format(arena, "IRC_MEMREF_TYPE(%s, %s, %zu);", name, element, irc_type_rank(type));
}

const IrcTypeHooks irc_memref_hooks = {
    .objection = objection,
    .parts = parts,
    .part_member = part_member,
    .part_suffix = part_suffix,
    .refers_to_memory = irc_always_refers_to_memory,
    .c_name = c_name,
    .c_definition = c_definition,
};

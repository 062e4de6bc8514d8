#include "compiler/ir/type_hooks.h"

#include "compiler/ir/diagnostic.h"
#include "compiler/ir/foreign.h"

// Parts.

static void append_parts(IrcContext *ctx, IrcTypes *parts, IrcTypes types) {
  for (size_t i = 0; i < types.count; i++) {
    const IrcType *type = types.items[i];
    if (irc_type_hooks(type)->parts) append_parts(ctx, parts, irc_type_hooks(type)->parts(ctx, type));
    else IRC_PUSH(&ctx->scratch, parts, type->held_as);
  }
}

IrcTypes irc_split_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes parts = {0};
  append_parts(ctx, &parts, types);
  return parts;
}

IrcTypes irc_part_types(IrcContext *ctx, const IrcType *type) { return irc_split_types(ctx, IRC_TYPES(type)); }

static void append_flat(IrcContext *ctx, IrcTypes *flat, IrcTypes types) {
  for (size_t i = 0; i < types.count; i++) {
    if (irc_is_tuple(types.items[i])) append_flat(ctx, flat, types.items[i]->members);
    else IRC_PUSH(&ctx->scratch, flat, types.items[i]->held_as);
  }
}

IrcTypes irc_flat_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes flat = {0};
  append_flat(ctx, &flat, types);
  return flat;
}

const IrcType *irc_flat_signature(IrcContext *ctx, const IrcType *signature) {
  return irc_function_type(ctx, irc_flat_types(ctx, signature->members), irc_flat_types(ctx, signature->results));
}

const char *irc_part_member(IrcContext *ctx, const IrcType *aggregate, size_t part) {
  return irc_type_hooks(aggregate)->part_member(ctx, aggregate, part);
}

const char *irc_part_suffix(IrcContext *ctx, const IrcType *type, size_t part) {
  if (irc_type_hooks(type)->part_suffix) return irc_type_hooks(type)->part_suffix(ctx, type, part);
  return irc_is_aggregate(type) ? irc_format(&ctx->scratch, "_%s", irc_part_member(ctx, type, part)) : "";
}

// Layout.

enum { POINTER_BYTES = 8, LARGEST_ALIGNMENT = 16 };

static int64_t aligned(int64_t bytes, int64_t alignment) { return alignment ? irc_round_up(bytes, alignment) : bytes; }

int64_t irc_place_member(IrcContext *ctx, IrcLayout *whole, const IrcType *member) {
  IrcLayout layout = irc_type_layout(ctx, member);
  int64_t offset = aligned(whole->size, layout.alignment);
  whole->size = offset + layout.size;

  // One member with no layout leaves the whole with none.
  if (whole->alignment && (!layout.alignment || layout.alignment > whole->alignment))
    whole->alignment = layout.alignment;
  return offset;
}

static IrcLayout struct_layout(IrcContext *ctx, IrcTypes members) {
  IrcLayout layout = IRC_EMPTY_STRUCT;
  for (size_t i = 0; i < members.count; i++) irc_place_member(ctx, &layout, members.items[i]);
  return (IrcLayout){aligned(layout.size, layout.alignment), layout.alignment};
}

IrcLayout irc_address_layout(IrcContext *ctx, const IrcType *type) {
  (void)ctx;
  (void)type;
  return (IrcLayout){POINTER_BYTES, POINTER_BYTES};
}

IrcLayout irc_type_layout(IrcContext *ctx, const IrcType *type) {
  const IrcTypeHooks *hooks = irc_type_hooks(type);
  if (hooks->layout) return hooks->layout(ctx, type);
  if (hooks->parts) return struct_layout(ctx, hooks->parts(ctx, type));
  if (type->held_as != type) return irc_type_layout(ctx, type->held_as);
  if (irc_is_function(type)) return irc_address_layout(ctx, type);
  if (!irc_is_number(type)) return (IrcLayout){0, 0};

  int64_t size = irc_container_width(type->width) / 8;
  return (IrcLayout){size, size < LARGEST_ALIGNMENT ? size : LARGEST_ALIGNMENT};
}

bool irc_always_refers_to_memory(const IrcType *type) {
  (void)type;
  return true;
}

// C.

// !a.b<f32> is a_b_f32.
static const char *dialect_type_c_name(IrcContext *ctx, const IrcType *type) {
  IrcStr rest = irc_str(type->def->name), dialect = irc_str_split(&rest, '.');
  const char *name = irc_str_copy(&ctx->scratch, dialect).data;
  while (rest.length) {
    IrcStr word = irc_str_split(&rest, '.');
    name = irc_format(&ctx->scratch, "%s_%.*s", name, (int)word.length, word.data);
  }

  for (size_t i = 0; i < type->members.count; i++)
    name = irc_format(&ctx->scratch, "%s_%s", name, irc_type_c_name(ctx, type->members.items[i]));
  return name;
}

const char *irc_type_c_name(IrcContext *ctx, const IrcType *type) {
  type = type->held_as;
  if (irc_type_hooks(type)->c_name) return irc_type_hooks(type)->c_name(ctx, type);
  if (type->def) return dialect_type_c_name(ctx, type);
  return irc_is_function(type) ? "function" : irc_type_text(ctx, type);
}

const char *irc_type_c_definition(IrcCScope *scope, const IrcType *type, const char *name) {
  if (irc_type_hooks(type)->c_definition) return irc_type_hooks(type)->c_definition(scope, type, name);
  if (!irc_is_aggregate(type)) return NULL;

  IrcContext *ctx = scope->ctx;
  IrcTypes parts = irc_part_types(ctx, type);
  const char *members = "";
  for (size_t i = 0; i < parts.count; i++) {
    const char *stored = scope->stored_type(scope, parts.items[i]);
    members = irc_format(&ctx->scratch, "%s  %s %s;\n", members, stored, irc_part_member(ctx, type, i));
  }
  return irc_format(&ctx->scratch, "typedef struct %s {\n%s} %s;", name, members, name);
}

// What cannot be compiled.

static const char NO_MEANING[] = "it has no meaning in C";

static const char *function_objection(IrcContext *ctx, const IrcType *type) {
  const char *objection = irc_types_objection(ctx, type->members);
  return objection ? objection : irc_types_objection(ctx, type->results);
}

static const char *opaque_objection(const IrcType *type) {
  const char *advice = irc_foreign_advice(irc_str_from(type->text, strlen("!")));
  return advice ? advice : NO_MEANING;
}

const char *irc_type_objection(IrcContext *ctx, const IrcType *type) {
  const IrcTypeHooks *hooks = irc_type_hooks(type);
  if (hooks->objection) return hooks->objection(ctx, type);
  if (hooks->parts) return irc_types_objection(ctx, hooks->parts(ctx, type));
  if (type->held_as != type) return irc_type_objection(ctx, type->held_as);

  switch (type->kind) {
    case IRC_TYPE_INDEX: return NULL;
    case IRC_TYPE_INTEGER:
      return type->width <= IRC_MAX_COMPUTED_WIDTH ? NULL : "it is wider than the limit of 65536 bits";
    case IRC_TYPE_FLOAT:
      return irc_float_fits_double(type->format)
                 ? NULL
                 : "a float that wide can only be a scalar, or in the memory of the llvm dialect";
    case IRC_TYPE_FUNCTION: return function_objection(ctx, type);
    case IRC_TYPE_OPAQUE: return opaque_objection(type);
    default: return hooks->c_name ? NULL : NO_MEANING;
  }
}

const char *irc_types_objection(IrcContext *ctx, IrcTypes types) {
  const char *objection = NULL;
  for (size_t i = 0; !objection && i < types.count; i++) objection = irc_type_objection(ctx, types.items[i]);
  return objection;
}

const char *irc_element_objection(IrcContext *ctx, const IrcType *type) {
  if (irc_is_tensor(type)) return "only a value, not an element or a member, can be a tensor";
  return irc_type_objection(ctx, type);
}

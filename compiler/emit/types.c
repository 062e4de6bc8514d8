// MLIR types as C types. Structs are named after what they hold, and guarded, so that the headers of several
// modules can be included together.
#include "compiler/emit/emitter.h"

bool irc_is_first_use(IrcEmitter *e, const char *name) {
  if (irc_names_find(&e->defined, irc_str(name))) return false;
  irc_names_entry(&e->defined, irc_str_copy(&e->module_arena, irc_str(name)));
  return true;
}

static void define(IrcEmitter *e, const char *name, const char *definition) {
  irc_putf(&e->types, "#ifndef IRC_TYPE_%s\n#define IRC_TYPE_%s\n%s\n#endif\n", name, name, definition);
}

static const char *wide_type(IrcEmitter *e, uint32_t container) {
  if (container == 128) return "irc_i128";
  const char *name = irc_format(&e->ctx->scratch, "irc_i%u", container);
  if (irc_is_first_use(e, name)) define(e, name, irc_format(&e->ctx->scratch, "IRC_WIDE_TYPE(%u)", container));
  return name;
}

// 0 for an integer that 8 bits hold, and so on up to 3 for 64.
static size_t size_class(uint32_t width) { return (size_t)(width > 8) + (width > 16) + (width > 32); }

static const char *integer_type(IrcEmitter *e, uint32_t width, bool is_signed) {
  static const char *const names[] = {"uint8_t", "uint16_t", "uint32_t", "uint64_t"};
  if (width > 64) return wide_type(e, irc_container_width(width));
  return names[size_class(width)] + (is_signed ? strlen("u") : 0);
}

const char *irc_integer_family(IrcEmitter *e, const IrcType *type) {
  static const char *const names[] = {"i8", "i16", "i32", "i64"};
  if (irc_is_index(type)) return "index";
  if (irc_is_wide(type)) return wide_type(e, irc_container_width(type->width)) + strlen("irc_");
  return names[size_class(type->width)];
}

// The emitter, as the hooks of a type see it.
typedef struct {
  IrcCScope scope;
  IrcEmitter *emitter;
} Scope;

static const char *stored_type(IrcCScope *scope, const IrcType *type) {
  return irc_memory_c_type(((Scope *)scope)->emitter, type);
}

// A type that its hooks name and define.
static const char *named_type(IrcEmitter *e, const IrcType *type) {
  const char *name = irc_format(&e->ctx->scratch, "irc_%s", irc_type_c_name(e->ctx, type));
  if (!irc_is_first_use(e, name)) return name;

  Scope scope = {{e->ctx, stored_type}, e};
  const char *definition = irc_type_c_definition(&scope.scope, type, name);
  if (definition) define(e, name, definition);
  return name;
}

static const char *pointer_type(IrcEmitter *e, const IrcType *pointee) {
  return irc_format(&e->ctx->scratch, "%s%s*", irc_memory_c_type(e, pointee), irc_is_low_ptr(pointee) ? "" : " ");
}

// Its definition depends on the target's registers, so a host never sees it.
static const char *simd_type(IrcEmitter *e, const IrcType *type) {
  const char *name = irc_format(&e->ctx->scratch, "irc_%s", irc_type_c_name(e->ctx, type));
  const IrcType *lane = irc_simd_vector(type)->element;
  int count = (int)irc_element_count(irc_simd_vector(type));
  if (!irc_is_first_use(e, name)) return name;

  if (irc_is_float(lane)) irc_putf(&e->constants, "IRC_PIECE_F%u(%s, %d)\n", lane->width, name, count);
  else irc_putf(&e->constants, "IRC_PIECE_INTEGERS(%s, %u, %d)\n", name, lane->width, count);
  return name;
}

const char *irc_value_c_type(IrcEmitter *e, const IrcType *type) {
  type = type->held_as;
  switch (type->kind) {
    case IRC_TYPE_INDEX: return "irc_index";
    case IRC_TYPE_INTEGER: return type->width == 1 ? "bool" : integer_type(e, type->width, false);
    case IRC_TYPE_FLOAT:
      return irc_is_narrow_float(type) ? integer_type(e, type->width, false) : type->width == 32 ? "float" : "double";
    case IRC_TYPE_FUNCTION: return "irc_function";
    case IRC_TYPE_NONE: return "void";
    default: break;
  }

  if (irc_is_low_ptr(type)) return pointer_type(e, irc_pointee(type));
  return irc_is_low_simd(type) ? simd_type(e, type) : named_type(e, type);
}

const char *irc_memory_c_type(IrcEmitter *e, const IrcType *type) {
  type = type->held_as;
  if (irc_is_vector(type)) return irc_format(&e->ctx->scratch, "%s_stored", named_type(e, type));
  return irc_is_integer(type) ? integer_type(e, type->width, type->signedness != IRC_UNSIGNED)
                              : irc_value_c_type(e, type);
}

const char *irc_boundary_c_type(IrcEmitter *e, const IrcType *type) {
  return type->width == 1 || irc_is_vector(type) ? irc_value_c_type(e, type) : irc_memory_c_type(e, type);
}

void irc_put_declarator(IrcText *out, const char *type, const char *name) {
  irc_put(out, type);
  if (*name && out->data[out->length - 1] != '*') irc_put_char(out, ' ');
  irc_put(out, name);
}

const char *irc_results_c_type(IrcEmitter *e, IrcTypes results) {
  if (results.count == 1) return named_type(e, results.items[0]);

  IrcArena *arena = &e->ctx->scratch;
  IrcText text = irc_text(arena->heap);
  irc_put(&text, "irc_results");
  for (size_t i = 0; i < results.count; i++) irc_putf(&text, "_%s", irc_type_c_name(e->ctx, results.items[i]));
  const char *name = irc_text_finish(&text, arena).data;
  if (!irc_is_first_use(e, name)) return name;

  irc_putf(&text, "typedef struct %s {\n", name);
  for (size_t i = 0; i < results.count; i++) {
    irc_put(&text, "  ");
    irc_put_declarator(&text, irc_boundary_c_type(e, results.items[i]), irc_format(arena, "r%zu;\n", i));
  }
  irc_putf(&text, "} IRC_RETURNED %s;", name);
  define(e, name, irc_text_finish(&text, arena).data);
  return name;
}

const char **irc_result_members(IrcContext *ctx, IrcTypes results) {
  IRC_LIST(const char *) members = {0};
  for (size_t i = 0; i < results.count; i++) {
    const IrcType *type = results.items[i];
    if (!irc_is_aggregate(type)) {
      IRC_PUSH(&ctx->scratch, &members, irc_format(&ctx->scratch, "r%zu", i));
      continue;
    }

    // An aggregate that is the only result is the struct itself.
    for (size_t part = 0, count = irc_part_types(ctx, type).count; part < count; part++) {
      const char *member = irc_part_member(ctx, type, part);
      IRC_PUSH(&ctx->scratch, &members, results.count > 1 ? irc_format(&ctx->scratch, "r%zu.%s", i, member) : member);
    }
  }
  return members.items;
}

// The syntax of the llvm dialect's types, and the rules about types and attributes that llvm.ops declares.
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"

static const char PREFIX[] = "!llvm.";

static IrcType key_of(const IrcTypeDef *def) { return (IrcType){.kind = IRC_TYPE_DIALECT, .def = def}; }

// Inside one of the dialect's types, another may leave out its prefix.
static const IrcType *parse_inner(IrcParser *p) {
  const IrcType *type = irc_parse_optional_type(p);
  if (type) return type;
  IrcStr name = irc_parse_identifier(p, "a type");
  const char *full = irc_format(&p->ctx->scratch, "%s%.*s", PREFIX, IRC_STR_ARGS(name));
  irc_enter_nesting(p);
  for (const IrcTypeDef *const *def = p->ctx->registry->types; *def; def++)
    if (strcmp((*def)->name, full + 1) == 0) type = irc_parse_type_members(p, *def);
  if (!type) {
    full = irc_format(&p->ctx->scratch, "%s%s", PREFIX, irc_parse_opaque(p, name).data);
    type = irc_intern_type(p->ctx, &(IrcType){.kind = IRC_TYPE_OPAQUE, .text = irc_str(full)});
  }
  irc_leave_nesting(p, type->extent);
  return type;
}

static const IrcType *parse_member(IrcParser *p) {
  const char *start = p->at;
  const IrcType *type = parse_inner(p);
  if (irc_is_llvm_void(type) || irc_is_llvm_func(type))
    irc_parse_error(p, start, "no value can have the type %s", irc_type_text(p->ctx, type));
  return type;
}

static void put_inner(IrcText *text, const IrcType *type) {
  size_t start = text->length, length = strlen(PREFIX);
  irc_put_type(text, type);
  if (!irc_str_starts_with(irc_str_from(irc_text_str(text), start), PREFIX)) return;
  text->length -= length;
  memmove(text->data + start, text->data + start + length, text->length - start);
}

static void put_members(IrcText *text, const IrcType *type) {
  irc_put_char(text, '(');
  for (size_t i = 0; i < type->members.count; i++) {
    if (i) irc_put(text, ", ");
    put_inner(text, type->members.items[i]);
  }
  if (irc_llvm_is_variadic(type)) irc_put(text, type->members.count ? ", ..." : "...");
  irc_put_char(text, ')');
}

// Until MLIR 17, a pointer could name what it points to. That is kept as its one member.
const IrcType *irc_parse_llvm_ptr_body(IrcParser *p) {
  IrcType type = key_of(&irc_llvm_ptr_type_def);
  if (irc_accept(p, "<")) {
    if (!irc_is_digit(*p->at)) IRC_PUSH(&p->ctx->scratch, &type.members, parse_inner(p));
    int64_t space = !type.members.count || irc_accept(p, ",") ? irc_parse_int(p) : 0;
    if (space) type.space = irc_integer_attr(p->ctx, irc_i64_type(p->ctx), space);
    irc_expect(p, ">");
  }
  return irc_intern_type(p->ctx, &type);
}

void irc_put_llvm_ptr_body(IrcText *text, const IrcType *type) {
  if (!type->members.count && !type->space) return;
  irc_put_char(text, '<');
  if (type->members.count) put_inner(text, type->members.items[0]);
  if (type->members.count && type->space) irc_put(text, ", ");
  if (type->space) irc_put_bare_attr(text, type->space);
  irc_put_char(text, '>');
}

const IrcType *irc_parse_llvm_array_body(IrcParser *p) {
  IrcType type = key_of(&irc_llvm_array_type_def);
  irc_expect(p, "<");
  type.shape = IRC_INTS(irc_parse_dimension(p));
  if (type.shape.items[0] == IRC_DYNAMIC) irc_parse_error(p, p->at, "an array's length must be a constant");
  type.members = IRC_TYPES(parse_member(p));
  irc_expect(p, ">");
  return irc_intern_type(p->ctx, &type);
}

void irc_put_llvm_array_body(IrcText *text, const IrcType *type) {
  irc_put_char(text, '<');
  irc_put_signed(text, type->shape.items[0]);
  irc_put(text, " x ");
  put_inner(text, type->members.items[0]);
  irc_put_char(text, '>');
}

const IrcType *irc_parse_llvm_struct_body(IrcParser *p) {
  IrcType type = key_of(&irc_llvm_struct_type_def);
  irc_expect(p, "<");
  if (*p->at == '"') {
    type.text = irc_parse_string(p);
    type.flags = IRC_LLVM_NAMED;
    if (!irc_accept(p, ",")) type.flags |= IRC_LLVM_MENTIONED;
    else if (irc_accept(p, "opaque")) type.flags |= IRC_LLVM_OPAQUE;
  }
  if (!(type.flags & (IRC_LLVM_MENTIONED | IRC_LLVM_OPAQUE))) {
    if (irc_accept(p, "packed")) type.flags |= IRC_LLVM_PACKED;
    irc_expect(p, "(");
    while (irc_list_continues(p, type.members.count, ")")) IRC_PUSH(&p->ctx->scratch, &type.members, parse_member(p));
  }
  irc_expect(p, ">");
  return irc_intern_type(p->ctx, &type);
}

void irc_put_llvm_struct_body(IrcText *text, const IrcType *type) {
  irc_put_char(text, '<');
  if (type->flags & IRC_LLVM_NAMED) {
    irc_put_quoted(text, type->text);
    irc_put(text, type->flags & IRC_LLVM_MENTIONED ? "" : type->flags & IRC_LLVM_OPAQUE ? ", opaque" : ", ");
  }
  if (type->flags & IRC_LLVM_PACKED) irc_put(text, "packed ");
  if (!(type->flags & (IRC_LLVM_MENTIONED | IRC_LLVM_OPAQUE))) put_members(text, type);
  irc_put_char(text, '>');
}

const IrcType *irc_llvm_signature(IrcContext *ctx, IrcTypes arguments, IrcTypes results, bool is_variadic) {
  IrcType type = key_of(&irc_llvm_func_type_def);
  type.members = arguments;
  if (results.count && !irc_is_llvm_void(results.items[0])) type.results = results;
  type.flags = is_variadic ? IRC_LLVM_VARIADIC : 0;
  return irc_intern_type(ctx, &type);
}

const IrcType *irc_parse_llvm_func_body(IrcParser *p) {
  IrcTypes arguments = {0};
  bool is_variadic = false;
  irc_expect(p, "<");
  const IrcType *result = parse_inner(p);
  irc_expect(p, "(");
  while (!is_variadic && irc_list_continues(p, arguments.count, ")")) {
    is_variadic = irc_accept(p, "...");
    if (!is_variadic) IRC_PUSH(&p->ctx->scratch, &arguments, parse_member(p));
  }
  if (is_variadic) irc_expect(p, ")");
  irc_expect(p, ">");
  return irc_llvm_signature(p->ctx, arguments, IRC_TYPES(result), is_variadic);
}

void irc_put_llvm_func_body(IrcText *text, const IrcType *type) {
  irc_put_char(text, '<');
  if (type->results.count) put_inner(text, type->results.items[0]);
  irc_put(text, type->results.count ? " " : "void ");
  put_members(text, type);
  irc_put_char(text, '>');
}

const IrcType *irc_llvm_member_at(const IrcType *type, IrcInts path) {
  for (size_t i = 0; i < path.count; i++) {
    if (!irc_is_llvm_aggregate(type) || (uint64_t)path.items[i] >= irc_llvm_member_count(type)) return NULL;
    type = irc_llvm_member(type, (uint64_t)path.items[i]);
  }
  return type;
}

int64_t irc_llvm_scalar_count(const IrcType *type) {
  if (!irc_is_llvm_aggregate(type)) return irc_is_vector(type) ? irc_element_count(type) : 1;
  int64_t count = 0;
  for (size_t i = 0; i < type->members.count; i++)
    count = irc_static_add(count, irc_llvm_scalar_count(type->members.items[i]));
  return irc_is_llvm_array(type) ? irc_static_mul(count, type->shape.items[0]) : count;
}

static const IrcType *lane_of(const IrcType *type) {
  return irc_is_vector(type) && irc_type_rank(type) == 1 ? type->element : type;
}

bool irc_is_llvm_ints(const IrcType *type) { return irc_is_signless(lane_of(type)); }
bool irc_is_llvm_floats(const IrcType *type) { return irc_is_float(lane_of(type)); }
bool irc_is_llvm_pointer(const IrcType *type) { return irc_is_llvm_ptr(type); }
bool irc_is_llvm_pointers(const IrcType *type) { return irc_is_llvm_ptr(lane_of(type)); }
bool irc_is_llvm_comparable(const IrcType *type) { return irc_is_llvm_ints(type) || irc_is_llvm_pointers(type); }
bool irc_is_llvm_vector(const IrcType *type) { return irc_is_vector(type) && irc_is_llvm_value(type); }

bool irc_is_llvm_aggregate(const IrcType *type) { return irc_is_llvm_struct(type) || irc_is_llvm_array(type); }

bool irc_is_llvm_value(const IrcType *type) {
  if (type->kind == IRC_TYPE_OPAQUE) return irc_str_starts_with(type->text, PREFIX);
  if (!irc_is_llvm_aggregate(type)) return irc_is_llvm_comparable(type) || irc_is_llvm_floats(type);
  for (size_t i = 0; i < type->members.count; i++)
    if (!irc_is_llvm_value(type->members.items[i])) return false;
  return true;
}

static const IrcType *struct_of(IrcContext *ctx, const IrcType *first, const IrcType *second) {
  return irc_dialect_type(ctx, &irc_llvm_struct_type_def, IRC_TYPES(first, second));
}

const IrcType *irc_derive_llvm_pair(IrcContext *ctx, const IrcType *source) { return struct_of(ctx, source, source); }
const IrcType *irc_derive_llvm_flagged(IrcContext *ctx, const IrcType *source) {
  return struct_of(ctx, source, irc_with_element(ctx, source, irc_i1_type(ctx)));
}

bool irc_is_llvm_function_type_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_TYPE && irc_is_llvm_func(attr->type);
}
bool irc_is_llvm_integer_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_INTEGER && irc_is_signless(attr->type);
}
bool irc_is_llvm_count_attr(const IrcAttr *attr) {
  return irc_is_llvm_integer_attr(attr) && attr->type->width == 32 && irc_attr_int(attr) >= 0;
}
bool irc_is_llvm_reference_attr(const IrcAttr *attr) { return attr->kind == IRC_ATTR_SYMBOL; }
bool irc_is_llvm_opaque_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_OPAQUE && irc_str_starts_with(attr->bytes, "#llvm");
}

bool irc_is_llvm_opaque_array_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, irc_is_llvm_opaque_attr); }

const IrcAttr *irc_parse_llvm_opaque_attr(IrcParser *p) { return *p->at == '#' ? irc_parse_attr(p) : NULL; }
void irc_put_llvm_opaque_attr(IrcText *text, const IrcAttr *attr) { irc_put_attr(text, attr); }

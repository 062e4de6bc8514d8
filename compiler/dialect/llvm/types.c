// The syntax of the llvm dialect's types.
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
  if (!type && !irc_is_listed("label metadata ppc_fp128 target token vec x86_amx x86_mmx", name))
    irc_parse_error(p, name.data, "the llvm dialect has no type '%.*s'", IRC_STR_ARGS(name));
  if (!type) {
    full = irc_format(&p->ctx->scratch, "%s%s", PREFIX, irc_parse_opaque(p, name).data);
    type = irc_intern_type(p->ctx, &(IrcType){.kind = IRC_TYPE_OPAQUE, .text = irc_str(full)});
  }
  irc_leave_nesting(p, type->extent);
  return type;
}

static const IrcType *parse_value_type(IrcParser *p) {
  const char *start = p->at;
  const IrcType *type = parse_inner(p);
  if (irc_is_llvm_void(type) || irc_is_llvm_func(type))
    irc_parse_error(p, start, "no value can have the type %s", irc_type_text(p->ctx, type));
  return type;
}

static const IrcType *parse_member(IrcParser *p) {
  const char *start = p->at;
  const IrcType *type = parse_value_type(p);
  if (type->kind == IRC_TYPE_OPAQUE && irc_is_listed("!llvm.label !llvm.metadata !llvm.token", type->text))
    irc_parse_error(p, start, "%s cannot be a member of an aggregate", irc_type_text(p->ctx, type));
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
  const char *start = p->at;
  const IrcType *result = parse_inner(p);
  if (irc_is_llvm_func(result) ||
      (result->kind == IRC_TYPE_OPAQUE && irc_is_listed("!llvm.label !llvm.metadata", result->text)))
    irc_parse_error(p, start, "a function cannot return %s", irc_type_text(p->ctx, result));
  irc_expect(p, "(");
  while (!is_variadic && irc_list_continues(p, arguments.count, ")")) {
    is_variadic = irc_accept(p, "...");
    if (!is_variadic) IRC_PUSH(&p->ctx->scratch, &arguments, parse_value_type(p));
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

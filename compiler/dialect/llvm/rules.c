// The rules about types and attributes that llvm.ops declares, and what is inside an aggregate.
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"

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
  if (type->kind == IRC_TYPE_OPAQUE) return irc_str_starts_with(type->text, "!llvm.");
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

static const char DEREFERENCEABLE[] = "#llvm.dereferenceable";

bool irc_is_llvm_dereferenceable_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_OPAQUE && irc_str_starts_with(attr->bytes, DEREFERENCEABLE);
}

// A format leaves out its name.
const IrcAttr *irc_parse_llvm_dereferenceable_attr(IrcParser *p) {
  if (*p->at != '<') return irc_parse_llvm_opaque_attr(p);
  const char *body = irc_parse_opaque(p, irc_str_n(p->at, 0)).data;
  IrcStr text = irc_str(irc_format(&p->ctx->scratch, "%s%s", DEREFERENCEABLE, body));
  return irc_intern_attr(p->ctx, &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = text});
}

void irc_put_llvm_dereferenceable_attr(IrcText *text, const IrcAttr *attr) {
  irc_put_str(text, irc_str_from(attr->bytes, strlen(DEREFERENCEABLE)));
}

bool irc_is_llvm_strings_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, irc_is_string_attr); }

static bool is_module_flag(const IrcAttr *attr) { return irc_str_starts_with(attr->bytes, "#llvm.mlir.module_flag<"); }
bool irc_is_llvm_module_flags_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, is_module_flag); }

const IrcType *irc_llvm_default_pointer_type(IrcContext *ctx) { return irc_llvm_ptr_type(ctx); }
const IrcType *irc_llvm_token_type(IrcContext *ctx) {
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_OPAQUE, .text = irc_str("!llvm.token")});
}

bool irc_is_llvm_probability_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_FLOAT && attr->type->width == 64;
}

// A format leaves out its type.
const IrcAttr *irc_parse_llvm_probability_attr(IrcParser *p) {
  const IrcType *f64 = irc_f64_type(p->ctx);
  return irc_bits_attr(p->ctx, f64, irc_parse_number(p, f64));
}

void irc_put_llvm_probability_attr(IrcText *text, const IrcAttr *attr) { irc_put_bare_attr(text, attr); }

// Constants. An attribute need not have the type of its value: only its scalars count, in order.
#include "compiler/dialect/low/records.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/llvm/lowering.h"

// Reads the scalars of a number, a string, dense elements, or a blank.
typedef struct {
  IrcContext *ctx;
  const IrcAttr *attr;
  size_t next;
} Reader;

static bool start_reading(Reader *reader, IrcContext *ctx, const IrcAttr *attr, IrcLoc loc) {
  *reader = (Reader){ctx, irc_attr_is_elements(attr) ? irc_to_dense(ctx, attr, loc) : attr, 0};
  return reader->attr != NULL;
}

static IrcInt read_scalar(Reader *reader, const IrcType *type) {
  IrcArena *arena = &reader->ctx->scratch;
  const IrcAttr *attr = reader->attr;
  size_t at = reader->next++;
  if (attr->kind == IRC_ATTR_OPAQUE) return irc_int(arena, type->width, 0);
  if (attr->kind == IRC_ATTR_STRING) return irc_int(arena, type->width, attr->bytes.data[at]);
  bool is_dense = attr->kind == IRC_ATTR_DENSE;
  const IrcType *from = is_dense ? irc_number_type(attr->type->element) : attr->type;
  IrcInt bits = is_dense ? irc_dense_number(arena, attr, at) : irc_attr_bits(attr);
  if (irc_is_float(type) && from != type)
    return irc_float_from_double(arena, type->format, irc_float_to_double(from->format, bits.low), 0);
  return irc_int_resize(arena, bits, type->width, from->width > 1 && from->signedness != IRC_UNSIGNED);
}

static const IrcAttr *read_dense(Reader *reader, const IrcType *type) {
  IrcContext *ctx = reader->ctx;
  size_t size = irc_number_bytes(type->element), count = (size_t)irc_element_count(type);
  if (reader->attr->kind == IRC_ATTR_OPAQUE ||
      (irc_attr_is_splat(reader->attr) && irc_numbers_per_element(reader->attr->type->element) == 1))
    count = irc_min(count, 1);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, size *count + 1);
  for (size_t i = 0; i < count; i++) irc_int_to_bytes(read_scalar(reader, type->element), bytes + i * size);
  return irc_dense_attr(ctx, type, (IrcStr){bytes, size * count});
}

static bool put_scalars(IrcContext *ctx, IrcText *out, const IrcAttr *value, const IrcType *type, const IrcType *scalar,
                        IrcLoc loc) {
  Reader reader;
  if (value->kind == IRC_ATTR_ARRAY) {
    for (size_t i = 0; i < value->items.count; i++)
      if (!put_scalars(ctx, out, value->items.items[i], irc_llvm_member(type, i), scalar, loc)) return false;
    return true;
  }
  if (!start_reading(&reader, ctx, value, loc)) return false;
  for (int64_t i = irc_llvm_scalar_count(type); i--;) {
    irc_put_repeated(out, 0, irc_number_bytes(scalar));
    irc_int_to_bytes(read_scalar(&reader, scalar), out->data + out->length - irc_number_bytes(scalar));
  }
  return true;
}

const IrcAttr *irc_llvm_dense_scalars(IrcContext *ctx, const IrcAttr *value, const IrcType *type, const IrcType *scalar,
                                      IrcLoc loc) {
  const IrcType *flat = irc_tensor_type(ctx, IRC_INTS(irc_llvm_scalar_count(type)), scalar);
  Reader reader;
  if (value->kind == IRC_ATTR_ARRAY) {
    IrcText bytes = irc_text(ctx->heap);
    return put_scalars(ctx, &bytes, value, type, scalar, loc)
               ? irc_dense_attr(ctx, flat, irc_text_finish(&bytes, &ctx->arena))
               : NULL;
  }
  if (!start_reading(&reader, ctx, value, loc)) return NULL;
  bool has_its_bytes = reader.attr->kind == IRC_ATTR_DENSE && reader.attr->type->element == scalar;
  return has_its_bytes ? irc_dense_attr(ctx, flat, reader.attr->bytes) : read_dense(&reader, flat);
}

static const IrcAttr *read_record(Reader *reader, const IrcType *type) {
  IrcContext *ctx = reader->ctx;
  if (irc_is_number(type)) return irc_bits_attr(ctx, type, read_scalar(reader, type));
  size_t count = irc_has_record_members(type) ? irc_record_member_count(type) : 0;
  if (!count) return irc_unit_attr(ctx);
  if (!irc_is_llvm_struct(type) && irc_is_number(irc_record_member(type, 0)))
    return read_dense(reader, irc_tensor_type(ctx, IRC_INTS((int64_t)count), irc_record_member(type, 0)));

  IrcAttrs members = {0};
  for (size_t i = 0; i < count; i++) IRC_PUSH(&ctx->scratch, &members, read_record(reader, irc_record_member(type, i)));
  return irc_array_attr(ctx, members);
}

const IrcAttr *irc_llvm_record_value(IrcContext *ctx, const IrcAttr *value, const IrcType *type, IrcLoc loc) {
  Reader reader;
  if (irc_llvm_is_blank(value)) return irc_unit_attr(ctx);
  if (value->kind != IRC_ATTR_ARRAY) return start_reading(&reader, ctx, value, loc) ? read_record(&reader, type) : NULL;

  IrcAttrs members = {0};
  for (size_t i = 0; i < value->items.count; i++) {
    IRC_PUSH(&ctx->scratch, &members,
             irc_llvm_record_value(ctx, value->items.items[i], irc_record_member(type, i), loc));
    if (!IRC_LAST(members)) return NULL;
  }
  return irc_array_attr(ctx, members);
}

static IrcValue *read_value(IrcBuilder *b, Reader *reader, const IrcType *type) {
  IrcValues members = {0};
  if (irc_is_vector(type)) return irc_arith_constant(b, read_dense(reader, type));
  if (irc_is_number(type)) return irc_arith_constant(b, irc_bits_attr(b->ctx, type, read_scalar(reader, type)));
  if (!irc_is_tuple(type)) return irc_zero_of(b, type);
  for (size_t i = 0; i < type->members.count; i++)
    IRC_PUSH(&b->ctx->scratch, &members, read_value(b, reader, type->members.items[i]));
  return irc_tuple_of(b, members);
}

static IrcValue *build_constant(IrcBuilder *b, const IrcAttr *value, const IrcType *type) {
  Reader reader;
  IrcValues members = {0};
  if (value->kind != IRC_ATTR_ARRAY)
    return start_reading(&reader, b->ctx, value, b->loc) ? read_value(b, &reader, type) : NULL;
  for (size_t i = 0; i < value->items.count; i++) {
    IRC_PUSH(&b->ctx->scratch, &members, build_constant(b, value->items.items[i], type->members.items[i]));
    if (!IRC_LAST(members)) return NULL;
  }
  return irc_tuple_of(b, members);
}

static IrcStatus lower_to(IrcBuilder *b, IrcOp *op, const IrcAttr *value) {
  IrcValue *constant = build_constant(b, value, irc_result(op)->type);
  return constant ? irc_lowered_to(b, op, IRC_VALUES(constant)) : IRC_FAILED;
}

IrcStatus irc_llvm_lower_constant(IrcBuilder *b, IrcOp *op) {
  return lower_to(b, op, irc_llvm_mlir_constant_value(op));
}
IrcStatus irc_llvm_lower_blank(IrcBuilder *b, IrcOp *op) {
  return lower_to(b, op, &(IrcAttr){.kind = IRC_ATTR_OPAQUE});
}

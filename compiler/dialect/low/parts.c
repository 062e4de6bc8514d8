#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"

const IrcType *irc_void_pointer_type(IrcContext *ctx) {
  return irc_low_ptr_type(ctx, irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_NONE}));
}

const IrcType *irc_signless_type(IrcContext *ctx, const IrcType *type) {
  return type->signedness ? irc_integer_type(ctx, type->width) : type;
}

IrcValue *irc_with_signedness(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  const IrcOp *cast = irc_defined_by(value, IRC_OP_LOW_CAST);
  if (cast && irc_low_cast_source(cast)->type == type) return irc_low_cast_source(cast);
  return value->type == type ? value : irc_low_cast(b, value, type);
}

IrcValue *irc_zero_of(IrcBuilder *b, const IrcType *type) {
  if (irc_type_hooks(type)->zero) return irc_type_hooks(type)->zero(b, type);
  if (irc_is_float(type) || irc_is_signless_or_index(type)) return irc_const_int(b, type, 0);

  IrcValue *zero = irc_const_int(b, irc_is_integer(type) ? irc_integer_type(b->ctx, type->width) : b->ctx->index, 0);
  return irc_low_cast(b, zero, type);
}

IrcValue *irc_cast_pointer(IrcBuilder *b, IrcValue *pointer, const IrcType *pointee) {
  return irc_pointee(pointer->type) == pointee ? pointer : irc_low_cast(b, pointer, irc_low_ptr_type(b->ctx, pointee));
}

IrcValue *irc_call_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type) {
  IrcOp *call = irc_low_call(b, arguments, irc_str(function), (IrcTypes){&type, type != NULL, 0});
  return type ? irc_result(call) : NULL;
}

void irc_call_with_record(IrcBuilder *b, const char *function, IrcValues arguments, const char *record,
                          IrcMembers members) {
  IrcArena *scratch = &b->ctx->scratch;
  IrcValues operands = {0};
  IRC_PUSH_ALL(scratch, &operands, arguments);

  const char *words = "";
  for (const IrcMember *member = members.items; member < members.items + members.count; member++) {
    IRC_PUSH_ALL(scratch, &operands, member->values);
    for (size_t i = 0; i < member->values.count; i++) words = irc_format(scratch, "%s %s", words, member->name);
  }

  IrcOp *call = irc_low_call(b, operands, irc_str(function), IRC_NO_TYPES);
  call->attrs[IRC_LOW_CALL_RECORD] = irc_string_attr(b->ctx, irc_str(record));
  call->attrs[IRC_LOW_CALL_MEMBERS] = irc_string_attr(b->ctx, irc_str(*words ? words + 1 : words));
}

IrcValue *irc_apply_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type) {
  return irc_result(irc_low_apply(b, arguments, irc_str(function), IRC_TYPES(type)));
}

IrcValue *irc_read_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type) {
  return irc_result(irc_low_read(b, arguments, irc_str(function), IRC_TYPES(type)));
}

IrcValue *irc_c_string(IrcBuilder *b, IrcStr text) {
  return irc_low_string(b, text, irc_low_ptr_type(b->ctx, irc_i8_type(b->ctx)));
}

static IrcValues member_addresses(IrcBuilder *b, IrcValue *base, IrcValues terms) {
  IrcTypes types = irc_part_types(b->ctx, irc_pointee(base->type));
  IrcValue *element = terms.count ? irc_low_element(b, base, terms) : base;
  IrcValues addresses = {0};
  for (size_t i = 0; i < types.count; i++)
    IRC_PUSH(&b->ctx->scratch, &addresses,
             irc_low_member(b, element, (int64_t)i, irc_low_ptr_type(b->ctx, types.items[i])));
  return addresses;
}

IrcValues irc_load_parts(IrcBuilder *b, IrcValue *base, IrcValues terms) {
  base = irc_cast_pointer(b, base, irc_pointee(base->type)->held_as);
  if (!irc_is_aggregate(irc_pointee(base->type))) return irc_results(irc_low_load(b, base, terms)->owner.op);
  IrcValues parts = member_addresses(b, base, terms);
  for (size_t i = 0; i < parts.count; i++) parts.items[i] = irc_low_load(b, parts.items[i], IRC_NO_VALUES);
  return parts;
}

void irc_store_parts(IrcBuilder *b, IrcValues parts, IrcValue *base, IrcValues terms) {
  base = irc_cast_pointer(b, base, irc_pointee(base->type)->held_as);
  if (!irc_is_aggregate(irc_pointee(base->type))) {
    irc_low_store(b, parts.items[0], base, terms);
    return;
  }
  IrcValues addresses = member_addresses(b, base, terms);
  for (size_t i = 0; i < parts.count; i++) irc_low_store(b, parts.items[i], addresses.items[i], IRC_NO_VALUES);
}

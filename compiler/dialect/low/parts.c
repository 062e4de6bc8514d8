#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"

const IrcType *irc_void_pointer_type(IrcContext *ctx) {
  return irc_low_ptr_type(ctx, irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_NONE}));
}

const IrcType *irc_untyped_ref_type(IrcContext *ctx) {
  return irc_util_ref_type(ctx, irc_pointee(irc_void_pointer_type(ctx)));
}

bool irc_is_split(const IrcType *type) {
  if (irc_is_util_ref(type)) return irc_util_element(type)->kind != IRC_TYPE_NONE;
  return irc_is_aggregate(type) || irc_is_tuple(type) || irc_is_util_type(type);
}

static const IrcType *lowered_scalar(IrcContext *ctx, const IrcType *type) {
  if (!irc_is_util_type(type)) return type;
  return irc_is_util_ref(type) ? irc_untyped_ref_type(ctx) : irc_integer_type(ctx, 128);
}

static void append_flat(IrcContext *ctx, IrcTypes *flat, IrcTypes types) {
  for (size_t i = 0; i < types.count; i++) {
    if (irc_is_tuple(types.items[i])) append_flat(ctx, flat, types.items[i]->members);
    else IRC_PUSH(&ctx->scratch, flat, lowered_scalar(ctx, types.items[i]));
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

static void append_parts(IrcContext *ctx, IrcTypes *parts, const IrcType *type) {
  IrcArena *arena = &ctx->scratch;
  if (irc_is_complex(type)) {
    IRC_PUSH(arena, parts, type->element);
    IRC_PUSH(arena, parts, type->element);
  } else if (irc_is_ranked_memref(type)) {
    const IrcType *pointer = irc_low_ptr_type(ctx, type->element);
    for (size_t i = 0; i < IRC_PART_SIZES + 2 * irc_type_rank(type); i++)
      IRC_PUSH(arena, parts, i < IRC_PART_OFFSET ? pointer : ctx->index);
  } else if (irc_is_memref(type)) {
    IRC_PUSH(arena, parts, ctx->index);
    IRC_PUSH(arena, parts, irc_void_pointer_type(ctx));
  } else if (irc_is_tuple(type)) {
    for (size_t i = 0; i < type->members.count; i++) append_parts(ctx, parts, type->members.items[i]);
  } else {
    IRC_PUSH(arena, parts, lowered_scalar(ctx, type));
  }
}

IrcTypes irc_split_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes parts = {0};
  for (size_t i = 0; i < types.count; i++) append_parts(ctx, &parts, types.items[i]);
  return parts;
}

IrcTypes irc_part_types(IrcContext *ctx, const IrcType *type) { return irc_split_types(ctx, IRC_TYPES(type)); }

const char *irc_part_member(IrcContext *ctx, const IrcType *type, size_t part) {
  static const char *const heads[] = {"allocated", "aligned", "offset"};
  size_t rank = irc_type_rank(type);
  if (irc_is_complex(type)) return part ? "im" : "re";
  if (type->is_unranked) return part == IRC_PART_RANK ? "rank" : "descriptor";
  if (part < IRC_PART_SIZES) return heads[part];
  part -= IRC_PART_SIZES;
  return irc_format(&ctx->scratch, "%s[%zu]", part < rank ? "sizes" : "strides", part < rank ? part : part - rank);
}

const IrcType *irc_signless_type(IrcContext *ctx, const IrcType *type) {
  return type->signedness ? irc_integer_type(ctx, type->width) : type;
}

IrcValue *irc_with_signedness(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  const IrcOp *cast = irc_defined_by(value, IRC_OP_LOW_CAST);
  if (cast && irc_low_cast_source(cast)->type == type) return irc_low_cast_source(cast);
  return value->type == type ? value : irc_low_cast(b, value, type);
}

static IrcValue *zero_vector(IrcBuilder *b, const IrcType *type) {
  return irc_apply_runtime(b, irc_format(&b->ctx->scratch, "irc_%s_zero", irc_vector_name(b->ctx, type)), IRC_NO_VALUES,
                           type);
}

IrcValue *irc_zero_of(IrcBuilder *b, const IrcType *type) {
  if (irc_is_float(type) || irc_is_signless_or_index(type)) return irc_const_int(b, type, 0);
  if (irc_is_vector(type)) return zero_vector(b, type);
  if (irc_is_util_ref(type)) return irc_apply_runtime(b, "irc_ref_null", IRC_NO_VALUES, type);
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
  base = irc_cast_pointer(b, base, lowered_scalar(b->ctx, irc_pointee(base->type)));
  if (!irc_is_aggregate(irc_pointee(base->type))) return irc_results(irc_low_load(b, base, terms)->owner.op);
  IrcValues parts = member_addresses(b, base, terms);
  for (size_t i = 0; i < parts.count; i++) parts.items[i] = irc_low_load(b, parts.items[i], IRC_NO_VALUES);
  return parts;
}

void irc_store_parts(IrcBuilder *b, IrcValues parts, IrcValue *base, IrcValues terms) {
  base = irc_cast_pointer(b, base, lowered_scalar(b->ctx, irc_pointee(base->type)));
  if (!irc_is_aggregate(irc_pointee(base->type))) {
    irc_low_store(b, parts.items[0], base, terms);
    return;
  }
  IrcValues addresses = member_addresses(b, base, terms);
  for (size_t i = 0; i < parts.count; i++) irc_low_store(b, parts.items[i], addresses.items[i], IRC_NO_VALUES);
}

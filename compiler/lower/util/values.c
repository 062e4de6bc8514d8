// Tuples, strings, hashes, tags and bits.
#include "compiler/ir/symbol.h"
#include "compiler/lower/util/refs.h"
#include "runtime/util/util.h"

static IrcStatus convert_get_tuple(IrcConversion *conversion, IrcOp *op) {
  IrcTypes before = {op->operands[0]->type->members.items, (size_t)irc_util_get_tuple_offset(op), 0};
  size_t start = irc_split_types(conversion->ctx, before).count;
  return irc_converted_to(conversion, op, irc_values_from(irc_parts(conversion, &op->operands[0]), start));
}

// For each result, the function of the runtime that computes it from the operands.
static const char *const FUNCTIONS[IRC_OP_COUNT][2] = {
    [IRC_OP_UTIL_IS_REF_VALID] = {"irc_ref_is_valid"},
    [IRC_OP_UTIL_UNTAG_PTR] = {"irc_tag_remove"},
    [IRC_OP_UTIL_BUFFER_GETREF] = {"irc_buffer_ref"},
    [IRC_OP_UTIL_HASH_64] = {"irc_hash_64"},
    [IRC_OP_UTIL_VARLEN32_GETLEN] = {"irc_varlen_length"},
    [IRC_OP_UTIL_VARLEN32_INVALID] = {"irc_varlen_invalid"},
    [IRC_OP_UTIL_VARLEN32_IS_INVALID] = {"irc_varlen_is_invalid"},
    [IRC_OP_UTIL_VARLEN32_CMP] = {"irc_varlen_same_words", "irc_varlen_needs_bytes"},
    [IRC_OP_UTIL_VARLEN32_CMP_SIMPLE] = {"irc_varlen_same_words"},
    [IRC_OP_UTIL_VARLEN32_TRY_CHEAP_HASH] = {"irc_varlen_is_short", "irc_varlen_cheap_hash"},
};

static IrcStatus convert_by_table(IrcConversion *conversion, IrcOp *op) {
  IrcValues arguments = irc_all_parts(conversion, irc_operands(op)), results = {0};
  IrcTypes types = irc_split_types(conversion->ctx, irc_types_of(conversion->ctx, irc_results(op)));
  for (size_t i = 0; i < types.count; i++)
    IRC_PUSH(&conversion->ctx->scratch, &results,
             irc_apply_runtime(&conversion->builder, FUNCTIONS[op->id][i], arguments, types.items[i]));
  return irc_converted_to(conversion, op, results);
}

static IrcValue *class_bits(IrcBuilder *b) {
  return irc_const_index(b, irc_util_options(b->ctx).abi == IRC_UTIL_ABI_HEAD ? IRC_VARLEN_CLASS_BITS : 0);
}

static IrcStatus convert_constant_string(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcStr text = irc_util_varlen32_create_const_str(op);
  if (text.length > IRC_VARLEN_LONGEST_SHORT) {
    IrcValue *bytes = irc_c_string(b, text), *length = irc_const_int(b, irc_i32_type(b->ctx), (int64_t)text.length);
    return irc_converted_to_apply(conversion, op, "irc_varlen_constant", IRC_VALUES(bytes, length, class_bits(b)));
  }
  char bytes[16] = {(char)text.length};
  memcpy(bytes + sizeof bytes - IRC_VARLEN_LONGEST_SHORT, text.data, text.length);
  const IrcAttr *words =
      irc_bits_attr(b->ctx, irc_integer_type(b->ctx, 128), irc_int_from_bytes(&b->ctx->scratch, 128, bytes));
  return irc_converted_to(conversion, op, IRC_VALUES(irc_arith_constant(b, words)));
}

// For the two ops that reach a string's bytes, and so depend on how it holds their address.
static IrcStatus convert_string_read(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValues arguments = irc_all_parts(conversion, irc_operands(op));
  IRC_PUSH(&b->ctx->scratch, &arguments, class_bits(b));
  const char *function = op->id == IRC_OP_UTIL_HASH_VARLEN ? "irc_varlen_hash" : "irc_varlen_create";
  const IrcType *type = irc_part_types(b->ctx, irc_result(op)->type).items[0];
  return irc_converted_to(conversion, op, IRC_VALUES(irc_read_runtime(b, function, arguments, type)));
}

static IrcStatus convert_hash_combine(IrcConversion *conversion, IrcOp *op) {
  bool swaps_first = irc_util_options(conversion->ctx).abi == IRC_UTIL_ABI_0_0_4;
  return irc_converted_to_apply(conversion, op, "irc_hash_combine",
                                IRC_VALUES(op->operands[swaps_first], op->operands[!swaps_first]));
}

static const IrcAttr *own_masks(IrcContext *ctx, const IrcType *element) {
  uint16_t masks[IRC_TAG_MASK_COUNT];
  char bytes[sizeof masks];
  irc_tag_fill_masks(masks);
  for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = (char)(masks[i / 2] >> i % 2 * 8);
  const IrcType *type = irc_tensor_type(ctx, IRC_INTS(IRC_TAG_MASK_COUNT), element);
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_DENSE, .type = type, .bytes = {bytes, sizeof bytes}});
}

// The global that holds the masks, which the first op to need it adds to the module.
static IrcOp *mask_table(IrcContext *ctx, IrcOp *user, const IrcType *element) {
  const char *external = irc_util_options(ctx).masks;
  const IrcAttr *name = irc_string_attr(ctx, irc_str(external ? external : "util.masks"));
  IrcOp *table = irc_lookup_symbol(ctx, user, irc_symbol_attr(ctx, name));
  if (table) return table;
  IrcBuilder b = irc_builder_before(ctx, irc_enclosing(user, IRC_TRAIT_FUNCTION));
  b.loc = user->loc;
  table = irc_low_global(&b, name, element, IRC_TAG_MASK_COUNT);
  irc_symbol_make_private(ctx, table);
  irc_low_global_set_constant(ctx, table, true);
  if (!external) irc_low_global_set_initial_value(ctx, table, own_masks(ctx, element));
  return table;
}

static IrcStatus convert_tag_matches(IrcConversion *conversion, IrcOp *op) {
  IrcContext *ctx = conversion->ctx;
  const IrcType *element =
      irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_INTEGER, .width = 16, .signedness = IRC_UNSIGNED});
  const IrcOp *table = mask_table(ctx, op, element);
  const IrcAttr *name = irc_symbol_attr(ctx, irc_symbol_name(table));
  if (table->id != IRC_OP_LOW_GLOBAL)
    return irc_op_error(ctx, op, "needs the name %s for its masks, but the module uses it", irc_attr_text(ctx, name));
  IrcValue *masks = irc_low_address_of(&conversion->builder, name, irc_low_ptr_type(ctx, element));
  IrcValue *bucket = irc_only_part(conversion, op, IRC_UTIL_PTR_TAG_MATCHES_REF);
  return irc_converted_to_apply(conversion, op, "irc_tag_matches",
                                IRC_VALUES(bucket, irc_util_ptr_tag_matches_hash(op), masks));
}

static IrcStatus convert_bit(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcArena *arena = &b->ctx->scratch;
  IrcValue *bits = op->operands[0];
  IrcInt only = irc_int_shift_left(arena, irc_int(arena, bits->type->width, 1), (size_t)irc_attr_int(op->attrs[0]));
  IrcValue *mask = irc_arith_constant(b, irc_bits_attr(b->ctx, bits->type, only)),
           *zero = irc_const_int(b, bits->type, 0);
  if (op->id == IRC_OP_UTIL_IS_BIT_SET_CONST)
    return irc_converted_to(conversion, op,
                            IRC_VALUES(irc_arith_cmpi(b, irc_arith_andi(b, bits, mask), zero, IRC_CMPI_NE)));
  IrcInt others = irc_int_bitwise(arena, only, '^', irc_int(arena, only.width, -1));
  IrcValue *kept = irc_arith_andi(b, bits, irc_arith_constant(b, irc_bits_attr(b->ctx, bits->type, others)));
  IrcValue *bit = irc_arith_select(b, irc_util_set_bit_const_bit(op), mask, zero);
  return irc_converted_to(conversion, op, IRC_VALUES(irc_arith_ori(b, kept, bit)));
}

IrcConverter *const irc_util_value_converters[IRC_OP_COUNT] = {
    [IRC_OP_UTIL_PACK] = irc_convert_to_operands,
    [IRC_OP_UTIL_UNPACK] = irc_convert_to_operands,
    [IRC_OP_UTIL_GENERIC_MEMREF_CAST] = irc_convert_to_operands,
    [IRC_OP_UTIL_BUFFER_CAST] = irc_convert_to_operands,
    [IRC_OP_UTIL_GET_TUPLE] = convert_get_tuple,
    [IRC_OP_UTIL_UNDEF] = irc_convert_to_zero,
    [IRC_OP_UTIL_INVALID_REF] = irc_convert_to_zero,
    [IRC_OP_UTIL_IS_REF_VALID] = convert_by_table,
    [IRC_OP_UTIL_UNTAG_PTR] = convert_by_table,
    [IRC_OP_UTIL_BUFFER_GETREF] = convert_by_table,
    [IRC_OP_UTIL_HASH_64] = convert_by_table,
    [IRC_OP_UTIL_VARLEN32_GETLEN] = convert_by_table,
    [IRC_OP_UTIL_VARLEN32_INVALID] = convert_by_table,
    [IRC_OP_UTIL_VARLEN32_IS_INVALID] = convert_by_table,
    [IRC_OP_UTIL_VARLEN32_CMP] = convert_by_table,
    [IRC_OP_UTIL_VARLEN32_CMP_SIMPLE] = convert_by_table,
    [IRC_OP_UTIL_VARLEN32_TRY_CHEAP_HASH] = convert_by_table,
    [IRC_OP_UTIL_VARLEN32_CREATE_CONST] = convert_constant_string,
    [IRC_OP_UTIL_VARLEN32_CREATE] = convert_string_read,
    [IRC_OP_UTIL_HASH_VARLEN] = convert_string_read,
    [IRC_OP_UTIL_HASH_COMBINE] = convert_hash_combine,
    [IRC_OP_UTIL_PTR_TAG_MATCHES] = convert_tag_matches,
    [IRC_OP_UTIL_IS_BIT_SET_CONST] = convert_bit,
    [IRC_OP_UTIL_SET_BIT_CONST] = convert_bit,
};

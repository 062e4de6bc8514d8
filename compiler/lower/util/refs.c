// Each scalar is read or written by itself, at the byte offset that the layout gives it.
#include "compiler/lower/util/refs.h"

static const char MEMBER_FUNCTION[] = "irc_ref_member";

IrcValue *irc_pointer_to_ref(IrcBuilder *b, IrcValue *pointer) {
  return irc_apply_runtime(b, "irc_ref_of", IRC_VALUES(pointer), irc_untyped_ref_type(b->ctx));
}

IrcValue *irc_ref_to_pointer(IrcBuilder *b, IrcValue *ref, const IrcType *pointee) {
  return irc_apply_runtime(b, "irc_ref_pointer", IRC_VALUES(ref), irc_low_ptr_type(b->ctx, pointee));
}

IrcValue *irc_member_address(IrcBuilder *b, IrcValue *ref, int64_t offset) {
  return offset ? irc_apply_runtime(b, MEMBER_FUNCTION, IRC_VALUES(ref, irc_const_index(b, offset)), ref->type) : ref;
}

IrcStatus irc_converted_to_apply(IrcConversion *conversion, IrcOp *op, const char *function, IrcValues arguments) {
  const IrcType *type = irc_part_types(conversion->ctx, irc_result(op)->type).items[0];
  return irc_converted_to(conversion, op,
                          IRC_VALUES(irc_apply_runtime(&conversion->builder, function, arguments, type)));
}

// A member's address is computed as an integer, as its tuple need not exist. One that is accessed does, so the
// access can start from the tuple, where the C compiler still knows which object it is in.
static IrcRefPlace from_outermost_tuple(IrcRefPlace place) {
  for (const IrcOp *member; (member = irc_defined_by(place.ref, IRC_OP_LOW_APPLY)) &&
                            irc_str_is(irc_low_apply_function(member), MEMBER_FUNCTION) &&
                            irc_constant_of(member->operands[1]);) {
    place.ref = member->operands[0];
    place.offset += irc_attr_int(irc_constant_of(member->operands[1]));
  }
  return place;
}

static void append_offsets(IrcContext *ctx, IrcInts *offsets, const IrcType *type, int64_t start) {
  if (!irc_type_hooks(type)->parts) {
    IRC_PUSH(&ctx->scratch, offsets, start);
    return;
  }

  IrcTypes parts = irc_type_hooks(type)->parts(ctx, type);
  IrcLayout whole = IRC_EMPTY_STRUCT;
  for (size_t i = 0; i < parts.count; i++)
    append_offsets(ctx, offsets, parts.items[i], start + irc_place_member(ctx, &whole, parts.items[i]));
}

// The offset of each part from `place.ref`.
static IrcValues part_offsets(IrcBuilder *b, IrcRefPlace place, const IrcType *type) {
  IrcInts constants = {0};
  IrcValues offsets = {0};
  append_offsets(b->ctx, &constants, type, place.offset);
  IrcValue *element = place.index ? irc_multiply_indices(b, place.index, irc_const_index(b, place.step)) : NULL;
  for (size_t i = 0; i < constants.count; i++) {
    IrcValue *constant = irc_const_index(b, constants.items[i]);
    IRC_PUSH(&b->ctx->scratch, &offsets, element ? irc_add_indices(b, element, constant) : constant);
  }
  return offsets;
}

// What the runtime reads and writes for a part. Pointers and functions fill 8 bytes on every target.
static const IrcType *slot_type(IrcContext *ctx, const IrcType *part) {
  if (irc_is_low_ptr(part) || irc_is_function(part)) return ctx->index;
  if (!irc_is_integer(part) && !irc_is_narrow_float(part)) return part;
  return irc_integer_type(ctx, irc_container_width(part->width));
}

static IrcValue *retype(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  if (value->type == type) return value;
  return (irc_is_float(type) || irc_is_float(value->type) ? irc_arith_bitcast : irc_low_cast)(b, value, type);
}

// From a part to its slot, or back.
static IrcValue *convert_slot(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  if (value->type == type || irc_is_index(type) || irc_is_index(value->type)) return retype(b, value, type);
  value = retype(b, value, irc_integer_type(b->ctx, value->type->width));
  return retype(b, irc_convert_int(b, value, irc_integer_type(b->ctx, type->width), false), type);
}

static bool has_accessor(const IrcType *slot) { return slot->width <= 128; }

static const char *accessor(IrcContext *ctx, const char *verb, const IrcType *slot) {
  return irc_format(&ctx->scratch, "irc_ref_%s_%s", verb, irc_type_c_name(ctx, slot));
}

static IrcValue *slot_pointer(IrcBuilder *b, IrcValue *ref, IrcValue *offset, const IrcType *slot) {
  return irc_apply_runtime(b, "irc_ref_at", IRC_VALUES(ref, offset), irc_low_ptr_type(b->ctx, slot));
}

IrcValues irc_load_from(IrcBuilder *b, IrcRefPlace place, const IrcType *type) {
  place = from_outermost_tuple(place);
  IrcValues offsets = part_offsets(b, place, type), parts = {0};
  IrcTypes types = irc_part_types(b->ctx, type);
  for (size_t i = 0; i < types.count; i++) {
    const IrcType *slot = slot_type(b->ctx, types.items[i]);
    IrcValue *loaded =
        has_accessor(slot)
            ? irc_read_runtime(b, accessor(b->ctx, "load", slot), IRC_VALUES(place.ref, offsets.items[i]), slot)
            : irc_low_load(b, slot_pointer(b, place.ref, offsets.items[i], slot), IRC_NO_VALUES);
    IRC_PUSH(&b->ctx->scratch, &parts, convert_slot(b, loaded, types.items[i]));
  }
  return parts;
}

void irc_store_to(IrcBuilder *b, IrcRefPlace place, const IrcType *type, IrcValues parts) {
  place = from_outermost_tuple(place);
  IrcValues offsets = part_offsets(b, place, type);
  for (size_t i = 0; i < parts.count; i++) {
    const IrcType *slot = slot_type(b->ctx, parts.items[i]->type);
    IrcValue *value = convert_slot(b, parts.items[i], slot);
    if (has_accessor(slot))
      irc_call_runtime(b, accessor(b->ctx, "store", slot), IRC_VALUES(place.ref, offsets.items[i], value), NULL);
    else irc_low_store(b, value, slot_pointer(b, place.ref, offsets.items[i], slot), IRC_NO_VALUES);
  }
}

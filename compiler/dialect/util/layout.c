#include "compiler/dialect/low/low.h"
#include "compiler/dialect/util/util.h"

enum { WORD = 8, LARGEST_ALIGNMENT = 16 };

static int64_t round_up(int64_t bytes, int64_t alignment) {
  return alignment ? (bytes + alignment - 1) / alignment * alignment : bytes;
}

int64_t irc_util_place_member(IrcLayout *tuple, const IrcType *member) {
  IrcLayout layout = irc_util_layout(member);
  int64_t offset = round_up(tuple->size, layout.alignment);
  tuple->size = offset + layout.size;
  if (tuple->alignment && (!layout.alignment || layout.alignment > tuple->alignment))
    tuple->alignment = layout.alignment;
  return offset;
}

int64_t irc_util_member_offset(const IrcType *tuple, size_t member) {
  IrcLayout before = {0, 1};
  for (size_t i = 0; i < member; i++) irc_util_place_member(&before, tuple->members.items[i]);
  return irc_util_place_member(&before, tuple->members.items[member]);
}

static IrcLayout tuple_layout(const IrcType *tuple) {
  IrcLayout layout = {0, 1};
  for (size_t i = 0; i < tuple->members.count; i++) irc_util_place_member(&layout, tuple->members.items[i]);
  return (IrcLayout){round_up(layout.size, layout.alignment), layout.alignment};
}

IrcLayout irc_util_layout(const IrcType *type) {
  if (irc_is_tuple(type)) return tuple_layout(type);
  if (irc_is_util_ref(type) || irc_is_function(type)) return (IrcLayout){WORD, WORD};
  if (irc_is_util_type(type)) return (IrcLayout){2 * (int64_t)WORD, LARGEST_ALIGNMENT};
  if (irc_is_memref(type))
    return (IrcLayout){WORD * (type->is_unranked ? 2 : IRC_PART_SIZES + 2 * (int64_t)irc_type_rank(type)), WORD};
  if (irc_is_complex(type)) {
    IrcLayout element = irc_util_layout(type->element);
    return (IrcLayout){2 * element.size, element.alignment};
  }
  if (!irc_is_number(type)) return (IrcLayout){0, 0};
  int64_t size = irc_container_width(type->width) / 8;
  return (IrcLayout){size, size < LARGEST_ALIGNMENT ? size : LARGEST_ALIGNMENT};
}

const IrcType *irc_util_measured_type(const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_UTIL_SIZEOF: return irc_util_sizeof_type(op);
    case IRC_OP_UTIL_ALLOC:
    case IRC_OP_UTIL_ALLOCA:
    case IRC_OP_UTIL_BUFFER_CREATE: return irc_util_element(irc_result(op)->type);
    case IRC_OP_UTIL_STORE:
    case IRC_OP_UTIL_STOREELEMENT: return irc_util_element(op->operands[IRC_UTIL_STORE_REF]->type);
    case IRC_OP_UTIL_LOAD:
    case IRC_OP_UTIL_LOADELEMENT:
    case IRC_OP_UTIL_ARRAYELEMENTPTR:
    case IRC_OP_UTIL_TUPLEELEMENTPTR:
    case IRC_OP_UTIL_BUFFER_GETLEN:
    case IRC_OP_UTIL_BUFFER_GETELEMENTREF: return irc_util_element(op->operands[0]->type);
    default: return NULL;
  }
}

// The checks of the ops on values and memory.
#include "compiler/ir/verify.h"

#include "compiler/dialect/llvm/llvm.h"

static IrcStatus refuse_types(IrcContext *ctx, const IrcOp *op, const char *wanted) {
  return irc_op_error(ctx, op, "needs %s, but has %s -> %s", wanted,
                      irc_types_text(ctx, irc_types_of(ctx, irc_operands(op))),
                      irc_types_text(ctx, irc_types_of(ctx, irc_results(op))));
}

static IrcStatus require(IrcContext *ctx, const IrcOp *op, bool holds, const char *wanted) {
  return holds ? IRC_OK : refuse_types(ctx, op, wanted);
}

static int64_t lanes(const IrcValue *value) { return irc_is_vector(value->type) ? value->type->shape.items[0] : 0; }

static int64_t bit_count(const IrcType *type) {
  return irc_static_mul(irc_llvm_scalar_count(type), irc_scalar_of(type)->width);
}

IrcStatus irc_llvm_member_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *container = op->operands[0]->type,
                *member = irc_llvm_member_at(container, irc_attr_ints(op->attrs[0]));
  if (!member || member == container)
    return irc_op_error(ctx, op, "names no member of %s", irc_type_text(ctx, container));
  return irc_expect_types(ctx, op, "the member", op->operand_count > 1 ? IRC_VALUES(op->operands[1]) : irc_results(op),
                          IRC_TYPES(member));
}

IrcStatus irc_llvm_shufflevector_verify(IrcContext *ctx, const IrcOp *op) {
  IrcInts mask = irc_llvm_shufflevector_mask(op);
  for (size_t i = 0; i < mask.count; i++)
    if (mask.items[i] < -1 || mask.items[i] / 2 >= lanes(op->operands[0]))
      return irc_op_error(ctx, op, "has no element for entry %zu of its mask", i);
  for (size_t i = 0; op->operands[0]->type->scalable && i < mask.count; i++)
    if (mask.items[i]) return irc_op_error(ctx, op, "can only repeat element 0 of a scalable vector");
  return require(
      ctx, op,
      irc_result(op)->type->element == op->operands[0]->type->element && lanes(irc_result(op)) == (int64_t)mask.count,
      "a result with an element for each entry of its mask");
}

IrcStatus irc_llvm_subvector_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcValue *whole = op->operands[0], *part = op->operand_count > 1 ? op->operands[1] : irc_result(op);
  enum { MOST_BITS = 1 << 17 };
  int64_t position = irc_attr_int(op->attrs[0]);
  IRC_TRY(require(ctx, op, whole->type->scalable || !part->type->scalable, "a scalable vector around a scalable one"));
  IRC_TRY(require(ctx, op, bit_count(whole->type) <= MOST_BITS && bit_count(part->type) <= MOST_BITS,
                  "vectors of at most 2^17 bits"));
  bool is_inside = position >= 0 && (whole->type->scalable || position <= lanes(whole) - lanes(part));
  return require(ctx, op, is_inside && whole->type->element == part->type->element,
                 "one vector to lie inside the other");
}

IrcStatus irc_llvm_scattered_verify(IrcContext *ctx, const IrcOp *op) {
  size_t addresses = !op->result_count;
  return require(ctx, op, lanes(op->operands[addresses]) == lanes(op->operands[addresses + 1]),
                 "an address for each element");
}

IrcStatus irc_llvm_of_ints_verify(IrcContext *ctx, const IrcOp *op) {
  return require(ctx, op, irc_is_llvm_ints(irc_result(op)->type), "integers");
}
IrcStatus irc_llvm_of_floats_verify(IrcContext *ctx, const IrcOp *op) {
  return require(ctx, op, irc_is_llvm_floats(irc_result(op)->type), "floats");
}
IrcStatus irc_llvm_intr_bswap_verify(IrcContext *ctx, const IrcOp *op) {
  return require(ctx, op, irc_scalar_of(irc_result(op)->type)->width % 16 == 0, "an even number of bytes");
}

IrcStatus irc_llvm_select_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *condition = op->operands[0]->type;
  return require(ctx, op,
                 irc_is_i1(condition) || condition == irc_with_element(ctx, irc_result(op)->type, irc_i1_type(ctx)),
                 "one condition, or one for each element");
}

IrcStatus irc_llvm_resize_verify(IrcContext *ctx, const IrcOp *op) {
  uint32_t from = irc_scalar_of(op->operands[0]->type)->width, to = irc_scalar_of(irc_result(op)->type)->width;
  bool narrows = op->def->meaning == IRC_OP_ARITH_TRUNCI || op->def->meaning == IRC_OP_ARITH_TRUNCF;
  return require(ctx, op, narrows ? to < from : to > from, narrows ? "a narrower result" : "a wider result");
}

IrcStatus irc_llvm_vp_cast_verify(IrcContext *ctx, const IrcOp *op) {
  return require(ctx, op, lanes(op->operands[0]) && lanes(op->operands[0]) == lanes(irc_result(op)),
                 "two vectors of one length");
}
IrcStatus irc_llvm_vp_resize_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_llvm_vp_cast_verify(ctx, op));
  return irc_llvm_resize_verify(ctx, op);
}

IrcStatus irc_llvm_intr_get_active_lane_mask_verify(IrcContext *ctx, const IrcOp *op) {
  return require(ctx, op, irc_is_i1(irc_result(op)->type->element), "a result of i1");
}

IrcStatus irc_llvm_intr_vector_deinterleave2_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *halves = irc_result(op)->type, *whole = op->operands[0]->type;
  const IrcType *half = halves->members.count == 2 ? halves->members.items[0] : NULL;
  return require(ctx, op,
                 half && half == halves->members.items[1] && irc_is_llvm_vector(half) &&
                     half->element == whole->element &&
                     irc_static_mul(irc_element_count(half), 2) == lanes(op->operands[0]),
                 "a struct of two halves of its vector");
}

static IrcStatus verify_matrix(IrcContext *ctx, const IrcOp *op, const IrcValue *matrix, int64_t rows,
                               int64_t columns) {
  const IrcType *element = (op->result_count ? irc_result(op) : op->operands[0])->type->element;
  return require(ctx, op, lanes(matrix) == rows * columns && matrix->type->element == element && irc_is_number(element),
                 "vectors of one type of number, with an element for each row of each column");
}

IrcStatus irc_llvm_matrix_access_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_matrix(ctx, op, op->result_count ? irc_result(op) : op->operands[0],
                       irc_llvm_intr_matrix_column_major_load_rows(op),
                       irc_llvm_intr_matrix_column_major_load_columns(op));
}

IrcStatus irc_llvm_intr_matrix_transpose_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t rows = irc_llvm_intr_matrix_transpose_rows(op), columns = irc_llvm_intr_matrix_transpose_columns(op);
  return verify_matrix(ctx, op, op->operands[0], rows, columns);
}

IrcStatus irc_llvm_intr_matrix_multiply_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t rows = irc_llvm_intr_matrix_multiply_lhs_rows(op), depth = irc_llvm_intr_matrix_multiply_lhs_columns(op);
  int64_t columns = irc_llvm_intr_matrix_multiply_rhs_columns(op);
  IRC_TRY(verify_matrix(ctx, op, op->operands[0], rows, depth));
  IRC_TRY(verify_matrix(ctx, op, op->operands[1], depth, columns));
  return verify_matrix(ctx, op, irc_result(op), rows, columns);
}

IrcStatus irc_llvm_bitcast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  if (irc_is_llvm_pointers(from) || irc_is_llvm_pointers(to))
    return require(ctx, op,
                   irc_is_llvm_pointers(from) && irc_is_llvm_pointers(to) &&
                       lanes(op->operands[0]) == lanes(irc_result(op)) &&
                       irc_scalar_of(from)->space == irc_scalar_of(to)->space,
                   "pointers of one address space on both sides, or on neither");
  return require(
      ctx, op,
      irc_is_number(irc_scalar_of(from)) && irc_is_number(irc_scalar_of(to)) && bit_count(from) == bit_count(to),
      "numbers or vectors with as many bits on both sides");
}

IrcStatus irc_llvm_intr_assume_verify(IrcContext *ctx, const IrcOp *op) {
  IrcInts sizes = irc_llvm_intr_assume_op_bundle_sizes(op);
  const IrcAttr *tags = irc_llvm_intr_assume_op_bundle_tags(op);
  size_t total = 0;
  for (size_t i = 0; i < sizes.count; i++) total += (uint32_t)sizes.items[i];
  IRC_TRY(irc_expect_count(ctx, op, "a tag for each bundle", tags ? tags->items.count : 0, sizes.count));
  return irc_expect_count(ctx, op, "the operands of its bundles", op->operand_count - 1, total);
}

static IrcStatus verify_alignment(IrcContext *ctx, const IrcOp *op, int64_t alignment) {
  if (alignment >= 0 && !(alignment & (alignment - 1))) return IRC_OK;
  return irc_op_error(ctx, op, "needs an alignment that is a power of two");
}

IrcStatus irc_llvm_alloca_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_llvm_alloca_elem_type(op);
  if (!irc_is_llvm_value(type) || (type->kind == IRC_TYPE_OPAQUE && !strstr(type->text.data, "<\"spirv.")))
    return irc_op_error(ctx, op, "cannot allocate %s", irc_type_text(ctx, type));
  return verify_alignment(ctx, op, irc_llvm_alloca_alignment(op));
}

IrcStatus irc_llvm_getelementptr_verify(IrcContext *ctx, const IrcOp *op) {
  IrcInts indices = irc_llvm_getelementptr_raw_constant_indices(op);
  const IrcType *type = irc_llvm_getelementptr_elem_type(op);
  int64_t flags = irc_llvm_getelementptr_no_wrap_flags(op);
  if (flags & IRC_LLVM_WRAP_INBOUNDS_FLAG && !(flags & IRC_LLVM_WRAP_NUSW))
    return irc_op_error(ctx, op, "cannot have 'inbounds_flag' alone; write 'inbounds'");
  size_t dynamic = 0;
  int64_t most_lanes = 0;
  for (size_t i = 0; i < indices.count; i++) {
    int64_t index = indices.items[i];
    dynamic += index == IRC_LLVM_DYNAMIC_INDEX;
    if (!i) continue;
    if (irc_is_llvm_struct(type) && (uint64_t)index >= type->members.count)
      return irc_op_error(ctx, op, "needs index %zu to be a constant that names a member of %s", i,
                          irc_type_text(ctx, type));
    if (!irc_is_llvm_aggregate(type) && !irc_is_vector(type))
      return irc_op_error(ctx, op, "has index %zu for %s, which has no members", i, irc_type_text(ctx, type));
    type = irc_is_vector(type) ? type->element : irc_llvm_member(type, (uint64_t)index);
  }
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!lanes(op->operands[i])) continue;
    most_lanes = lanes(op->operands[i]);
    if (most_lanes != lanes(irc_result(op))) break;
  }
  IRC_TRY(require(ctx, op, most_lanes == lanes(irc_result(op)), "as many addresses as its vectors have elements"));
  return irc_expect_count(ctx, op, "a value for each index that is not constant", op->operand_count - 1, dynamic);
}

static IrcStatus verify_metadata(IrcContext *ctx, const IrcOp *op) {
  static const char *const lists[][2] = {{"access_groups", "#llvm.access_group"},
                                         {"alias_scopes", "#llvm.alias_scope"},
                                         {"noalias_scopes", "#llvm.alias_scope"},
                                         {"tbaa", "#llvm.tbaa_tag"}};
  for (size_t i = 0; i < IRC_COUNT(lists); i++) {
    const IrcAttr *list = irc_find_attr(op, lists[i][0]);
    bool fits = !list || irc_is_llvm_opaque_array_attr(list);
    for (size_t j = 0; list && fits && j < list->items.count; j++) {
      IrcStr text = list->items.items[j]->bytes;
      fits = irc_str_is(irc_str_split(&text, '<'), lists[i][1]);
    }
    if (!fits) return irc_op_error(ctx, op, "needs '%s' to be an array of %s", lists[i][0], lists[i][1]);
  }
  return IRC_OK;
}

static IrcStatus verify_atomic_type(IrcContext *ctx, const IrcOp *op, const IrcType *type) {
  bool has_whole_bytes = type->width >= 8 && !(type->width & (type->width - 1));
  if (irc_is_llvm_ptr(type) || has_whole_bytes) return IRC_OK;
  return irc_op_error(ctx, op, "cannot access %s atomically", irc_type_text(ctx, type));
}

// `allowed` has a bit for each ordering.
static IrcStatus verify_ordering(IrcContext *ctx, const IrcOp *op, int64_t ordering, unsigned allowed) {
  if (allowed >> ordering & 1) return IRC_OK;
  return irc_op_error(ctx, op, "cannot have the ordering %s there", irc_llvm_ordering_enum.cases[ordering]);
}

enum {
  UNORDERED = 1 << IRC_LLVM_ORDERING_UNORDERED,
  MONOTONIC = 1 << IRC_LLVM_ORDERING_MONOTONIC,
  READING = 1 << IRC_LLVM_ORDERING_ACQUIRE | 1 << IRC_LLVM_ORDERING_SEQ_CST,
  WRITING = 1 << IRC_LLVM_ORDERING_RELEASE | 1 << IRC_LLVM_ORDERING_SEQ_CST,
  FENCING = READING | WRITING | 1 << IRC_LLVM_ORDERING_ACQ_REL,
};

IrcStatus irc_llvm_transfer_verify(IrcContext *ctx, const IrcOp *op) {
  int64_t ordering = irc_llvm_load_ordering(op);
  IRC_TRY(verify_alignment(ctx, op, irc_llvm_load_alignment(op)));
  IRC_TRY(verify_metadata(ctx, op));
  if (!ordering)
    return op->attrs[IRC_LLVM_LOAD_SYNCSCOPE] ? irc_op_error(ctx, op, "has a syncscope, but is not atomic") : IRC_OK;
  IRC_TRY(verify_atomic_type(ctx, op, (op->result_count ? irc_result(op) : op->operands[0])->type));
  IRC_TRY(verify_ordering(ctx, op, ordering, UNORDERED | MONOTONIC | (op->result_count ? READING : WRITING)));
  return op->attrs[IRC_LLVM_LOAD_ALIGNMENT] ? IRC_OK : irc_op_error(ctx, op, "is atomic, so needs an alignment");
}

IrcStatus irc_llvm_atomicrmw_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  int64_t update = irc_llvm_atomicrmw_bin_op(op);
  bool is_of_floats = irc_llvm_update_enum.cases[update][0] == 'f';
  if (update != IRC_LLVM_UPDATE_XCHG)
    IRC_TRY(require(ctx, op, is_of_floats ? irc_is_llvm_floats(type) : irc_is_signless(type),
                    is_of_floats ? "floats" : "an integer"));
  IRC_TRY(verify_atomic_type(ctx, op, is_of_floats ? irc_scalar_of(type) : type));
  IRC_TRY(verify_metadata(ctx, op));
  return verify_ordering(ctx, op, irc_llvm_atomicrmw_ordering(op), MONOTONIC | FENCING);
}

IrcStatus irc_llvm_cmpxchg_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_llvm_cmpxchg_val(op)->type;
  IRC_TRY(require(ctx, op, !irc_is_float(type), "an integer or a pointer"));
  IRC_TRY(verify_atomic_type(ctx, op, type));
  IRC_TRY(verify_metadata(ctx, op));
  IRC_TRY(verify_ordering(ctx, op, irc_llvm_cmpxchg_success_ordering(op), MONOTONIC | FENCING));
  return verify_ordering(ctx, op, irc_llvm_cmpxchg_failure_ordering(op), MONOTONIC | READING);
}

IrcStatus irc_llvm_fence_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_ordering(ctx, op, irc_llvm_fence_ordering(op), FENCING);
}

IrcStatus irc_llvm_constrained_resize_verify(IrcContext *ctx, const IrcOp *op) {
  uint32_t from = irc_scalar_of(op->operands[0]->type)->width, to = irc_scalar_of(irc_result(op)->type)->width;
  bool widens = op->id == IRC_OP_LLVM_INTR_EXPERIMENTAL_CONSTRAINED_FPEXT;
  if (widens ? to > from : to < from) return IRC_OK;
  return irc_op_error(ctx, op, "needs a %s result", widens ? "wider" : "narrower");
}

static bool is_exponent_of(IrcContext *ctx, const IrcType *exponent, const IrcType *floats) {
  return irc_is_llvm_ints(exponent) && exponent == irc_with_element(ctx, floats, irc_scalar_of(exponent));
}

IrcStatus irc_llvm_intr_ldexp_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *power = irc_llvm_intr_ldexp_power(op)->type;
  if (!irc_is_vector(power) || is_exponent_of(ctx, power, irc_result(op)->type)) return IRC_OK;
  return irc_op_error(ctx, op, "needs one power, or one for each element");
}

IrcStatus irc_llvm_intr_frexp_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *floats = irc_llvm_intr_frexp_val(op)->type, *pair = irc_result(op)->type;
  if (irc_is_llvm_struct(pair) && pair->members.count == 2 && irc_llvm_member(pair, 0) == floats &&
      is_exponent_of(ctx, irc_llvm_member(pair, 1), floats))
    return IRC_OK;
  return irc_op_error(ctx, op, "needs to give a struct of its operand's type, and integers of that shape");
}

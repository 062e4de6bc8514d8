// Folds of the ops that pick elements or rearrange them. A constant that changes shape keeps its bytes.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref/shapes.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"

// Keeps the canonicaliser linear on a long chain of updates.
enum { MOST_INSERTS_SKIPPED = 64 };

static bool are_equal(const IrcValue *x, const IrcValue *y) {
  return x == y || (irc_constant_of(x) && irc_constant_of(x) == irc_constant_of(y));
}

static bool all_are_equal(IrcValues x, IrcValues y) {
  for (size_t i = 0; i < x.count; i++)
    if (!are_equal(x.items[i], y.items[i])) return false;
  return true;
}

static bool some_differ(IrcValues x, IrcValues y) {
  int64_t left, right;
  for (size_t i = 0; i < x.count; i++)
    if (irc_match_int(x.items[i], &left) && irc_match_int(y.items[i], &right) && left != right) return true;
  return false;
}

IrcFold irc_tensor_extract_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcValue *tensor = irc_before_cast(irc_tensor_extract_tensor(op));
  IrcValues indices = irc_tensor_extract_indices(op);
  const IrcOp *maker;
  for (size_t i = 0; i < MOST_INSERTS_SKIPPED && (maker = irc_defined_by(tensor, IRC_OP_TENSOR_INSERT)); i++) {
    if (all_are_equal(irc_tensor_insert_indices(maker), indices))
      return irc_fold_value(irc_tensor_insert_scalar(maker));
    if (!some_differ(irc_tensor_insert_indices(maker), indices)) break;
    tensor = irc_tensor_insert_dest(maker);
  }
  size_t position;
  if ((maker = irc_defined_by(tensor, IRC_OP_TENSOR_SPLAT))) return irc_fold_value(irc_tensor_splat_input(maker));
  if ((maker = irc_defined_by(tensor, IRC_OP_TENSOR_FROM_ELEMENTS)))
    return irc_fold_value(irc_constant_position(folder, tensor->type, &position) ? maker->operands[position] : NULL);
  return irc_fold_element(folder, op, irc_constant_of(tensor));
}

// For an op whose result has the elements of its first operand, in their order, or some of them if they are all equal.
static IrcFold fold_constant(const IrcFolder *folder, const IrcOp *op, bool keeps_all) {
  const IrcAttr *elements = irc_constant_of(irc_before_cast(op->operands[0]));
  const IrcType *type = irc_result(op)->type;
  if (!elements || irc_element_count(type) <= 0 || type->is_unranked) return irc_fold_none();
  bool fits =
      keeps_all && elements->kind != IRC_ATTR_SPARSE && irc_element_count(elements->type) == irc_element_count(type);
  return (IrcFold){.constant = fits || irc_attr_is_splat(elements) ? irc_reshaped(folder->ctx, elements, type) : NULL};
}

static bool is_reshape(const IrcOp *op) {
  return op && (op->id == IRC_OP_TENSOR_COLLAPSE_SHAPE || op->id == IRC_OP_TENSOR_EXPAND_SHAPE ||
                op->id == IRC_OP_TENSOR_RESHAPE);
}

// Whether the number of elements in some dimensions says what their sizes are.
static bool count_gives_sizes(IrcInts shape) {
  for (size_t dim = 0; dim < shape.count; dim++)
    if (!shape.items[dim]) return !irc_count_dynamic(shape);
  return irc_count_dynamic(shape) <= 1;
}

// Given that `op` gives the type that `inner` takes.
static bool undoes(const IrcOp *op, const IrcOp *inner) {
  const IrcType *type = irc_result(op)->type;
  if (!type->is_unranked && count_gives_sizes(type->shape)) return true;
  if (op->id == IRC_OP_TENSOR_RESHAPE || inner->id == IRC_OP_TENSOR_RESHAPE) return false;
  const IrcAttr *groups = irc_tensor_expand_shape_reassociation(op);
  if (groups != irc_tensor_expand_shape_reassociation(inner)) return false;
  for (size_t group = 0, start = 0; op->id == IRC_OP_TENSOR_EXPAND_SHAPE && group < groups->items.count; group++) {
    IrcInts sizes = {type->shape.items + start, irc_group_size(groups, group), 0};
    if (!count_gives_sizes(sizes)) return false;
    start += sizes.count;
  }
  return true;
}

IrcFold irc_tensor_reshape_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *inner = irc_defining_op(op->operands[0]);
  const IrcType *type = irc_result(op)->type;
  if (op->operands[0]->type == type && undoes(op, op)) return irc_fold_value(op->operands[0]);
  if (is_reshape(inner) && inner->operands[0]->type == type && undoes(op, inner))
    return irc_fold_value(inner->operands[0]);
  return fold_constant(folder, op, true);
}

IrcFold irc_tensor_cast_fold(const IrcFolder *folder, const IrcOp *op) {
  return op->operands[0]->type == irc_result(op)->type ? irc_fold_value(op->operands[0])
                                                       : fold_constant(folder, op, true);
}

// A rearrangement of nothing is nothing.
bool irc_of_empty_simplify(IrcBuilder *b, IrcOp *op) {
  if (!irc_defined_by(irc_before_cast(op->operands[0]), IRC_OP_TENSOR_EMPTY)) return false;
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  irc_replace_op(b, op, IRC_VALUES(irc_empty_result(b, &space, irc_result(op)->type)));
  return true;
}

static bool knows_as_much(const IrcType *type, const IrcType *other) {
  if (type->is_unranked || other->is_unranked) return false;
  for (size_t dim = 0; dim < irc_type_rank(type); dim++)
    if (type->shape.items[dim] == IRC_DYNAMIC && other->shape.items[dim] != IRC_DYNAMIC) return false;
  return true;
}

bool irc_tensor_cast_simplify(IrcBuilder *b, IrcOp *op) {
  const IrcOp *inner = irc_defined_by(op->operands[0], IRC_OP_TENSOR_CAST);
  const IrcType *type = irc_result(op)->type;
  if (!inner) return knows_as_much(type, op->operands[0]->type) && irc_of_empty_simplify(b, op);
  if (!irc_shapes_are_compatible(inner->operands[0]->type, type)) return false;
  irc_replace_op(b, op, IRC_VALUES(irc_tensor_cast(b, inner->operands[0], type)));
  return true;
}

static bool entries_are_all(IrcMixedList list, int64_t number) {
  for (size_t i = 0, next = 0; i < list.numbers.count; i++)
    if (list.numbers.items[i] == IRC_DYNAMIC ? !irc_is_int_constant(list.values.items[next++], number)
                                             : list.numbers.items[i] != number)
      return false;
  return true;
}

static bool slices_all_of(const IrcOp *op, const IrcValue *whole, const IrcValue *slice) {
  if (whole->type != slice->type) return false;
  IrcMixedList sizes = irc_slice_list(op, IRC_SLICE_SIZES);
  for (size_t dim = 0, next = 0; dim < sizes.numbers.count; dim++) {
    if (sizes.numbers.items[dim] != IRC_DYNAMIC) continue;
    const IrcOp *size = irc_defined_by(sizes.values.items[next++], IRC_OP_TENSOR_DIM);
    if (!size || irc_tensor_dim_source(size) != whole || !irc_is_int_constant(irc_tensor_dim_index(size), (int64_t)dim))
      return false;
  }
  return entries_are_all(irc_slice_list(op, IRC_SLICE_OFFSETS), 0) &&
         entries_are_all(irc_slice_list(op, IRC_SLICE_STRIDES), 1);
}

bool irc_slices_are_equal(const IrcOp *op, const IrcOp *other) {
  for (IrcSlicePart part = IRC_SLICE_OFFSETS; part <= IRC_SLICE_STRIDES; part++) {
    IrcMixedList x = irc_slice_list(op, part), y = irc_slice_list(other, part);
    if (!irc_ints_equal(x.numbers, y.numbers) || !all_are_equal(x.values, y.values)) return false;
  }
  return true;
}

IrcFold irc_tensor_extract_slice_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcValue *whole = irc_tensor_extract_slice_source(op);
  const IrcOp *insert = irc_defined_by(whole, IRC_OP_TENSOR_INSERT_SLICE);
  if (slices_all_of(op, whole, irc_result(op))) return irc_fold_value(whole);
  if (insert && irc_tensor_insert_slice_source(insert)->type == irc_result(op)->type &&
      irc_slices_are_equal(op, insert))
    return irc_fold_value(irc_tensor_insert_slice_source(insert));
  return fold_constant(folder, op, false);
}

IrcFold irc_tensor_insert_slice_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcValue *slice = irc_tensor_insert_slice_source(op), *whole = irc_tensor_insert_slice_dest(op);
  const IrcOp *extract = irc_defined_by(slice, IRC_OP_TENSOR_EXTRACT_SLICE);
  (void)folder;
  if (extract && irc_tensor_extract_slice_source(extract) == whole && irc_slices_are_equal(op, extract))
    return irc_fold_value(whole);
  return irc_fold_value(slices_all_of(op, whole, slice) ? slice : NULL);
}

IrcFold irc_tensor_pad_fold(const IrcFolder *folder, const IrcOp *op) {
  IrcValue *source = irc_tensor_pad_source(op);
  bool adds_nothing = entries_are_all(irc_mixed_list(op, IRC_TENSOR_PAD_LOW, IRC_TENSOR_PAD_STATIC_LOW), 0) &&
                      entries_are_all(irc_mixed_list(op, IRC_TENSOR_PAD_HIGH, IRC_TENSOR_PAD_STATIC_HIGH), 0);
  (void)folder;
  return irc_fold_value(adds_nothing && source->type == irc_result(op)->type && !irc_tensor_pad_nofold(op) ? source
                                                                                                           : NULL);
}

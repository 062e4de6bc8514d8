// The ops that make an empty sparse tensor, ask for its sizes, or read or insert one element.
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/sparse/lowering.h"

static IrcStatus lower_empty(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcValue *result = irc_result(site->op);
  IrcValues sizes = irc_mixed_values(&c->b, result->type->shape, irc_segment(site->op, 0));
  irc_map_put(&site->facts->empty, result, result);

  IrcStorage *s = irc_begin_storage(c, irc_format_of(c->ctx, result->type), result->type->element, sizes);
  return irc_replace_with_storage(site, s->final_format ? irc_finish_storage(c, s) : s);
}

// The arrays are values, so bufferization makes any copy that is needed.
static IrcStatus lower_allocation(IrcSparseSite *site) {
  IrcValue *copied = irc_bufferization_alloc_tensor_copy(site->op);
  return copied ? irc_replace_with_storage(site, irc_storage_of(site, copied)) : lower_empty(site);
}

static IrcStatus lower_deallocation(IrcSparseSite *site) { return irc_replace_with(site, IRC_NO_VALUES); }

static IrcStatus lower_materialization(IrcSparseSite *site) {
  if (!site->op->result_count) return irc_lower_on_dense_copies(site);
  const IrcStorage *s = irc_storage_of(site, irc_bufferization_materialize_in_destination_source(site->op));
  if (site->op->operands[0]->type->space != irc_result(site->op)->type->space) return irc_lower_on_dense_copies(site);
  return irc_replace_with_storage(site, s);
}

static IrcStatus lower_select(IrcSparseSite *site) {
  IrcOp *op = site->op;
  IrcValues x = irc_parts(site->conversion, &op->operands[IRC_ARITH_SELECT_TRUE_VALUE]);
  IrcValues y = irc_parts(site->conversion, &op->operands[IRC_ARITH_SELECT_FALSE_VALUE]), chosen = {0};
  for (size_t i = 0; i < x.count; i++)
    IRC_PUSH(&site->c->ctx->scratch, &chosen,
             irc_choose(site->c, irc_arith_select_condition(op), x.items[i], y.items[i]));
  return irc_replace_with(site, chosen);
}

// Sizes and coordinates.

static IrcStatus replace_with_pick(IrcSparseSite *site, IrcValues choices, IrcValue *which) {
  IrcCode *c = site->c;
  int64_t known;
  if (irc_match_int(which, &known) && known >= 0 && (size_t)known < choices.count)
    return irc_replace_with(site, irc_values_slice(choices, (size_t)known, 1));

  IrcValue *picked = choices.items[0];
  for (size_t i = 1; i < choices.count; i++)
    picked = irc_choose(c, irc_same(c, which, irc_const_index(&c->b, (int64_t)i)), choices.items[i], picked);
  return irc_replace_with(site, IRC_VALUES(picked));
}

static IrcStatus lower_dim(IrcSparseSite *site) {
  const IrcStorage *s = irc_unfinished_storage_of(site, irc_tensor_dim_source(site->op));
  return replace_with_pick(site, s->sizes, irc_tensor_dim_index(site->op));
}

static IrcStatus lower_lvl(IrcSparseSite *site) {
  IrcStorage *s = irc_unfinished_storage_of(site, irc_sparse_tensor_lvl_source(site->op));
  s->whole_sizes = IRC_NO_VALUES;  // Those of a slice are its own.

  IrcValues sizes = {0};
  for (size_t l = 0; l < s->format->levels.count; l++)
    IRC_PUSH(&site->c->ctx->scratch, &sizes, irc_level_size(site->c, s, l));
  return replace_with_pick(site, sizes, irc_sparse_tensor_lvl_index(site->op));
}

static IrcStatus lower_rank(IrcSparseSite *site) {
  int64_t rank = (int64_t)irc_type_rank(site->op->operands[0]->type);
  return irc_replace_with(site, IRC_VALUES(irc_const_index(&site->c->b, rank)));
}

static IrcStatus lower_number_of_entries(IrcSparseSite *site) {
  const IrcStorage *s = irc_unfinished_storage_of(site, site->op->operands[0]);
  return irc_replace_with(site, IRC_VALUES(irc_parent_count(site->c, s, s->format->levels.count)));
}

static IrcStatus lower_slice_query(IrcSparseSite *site) {
  const IrcStorage *s = irc_storage_of(site, site->op->operands[0]);
  IrcValues numbers = site->op->id == IRC_OP_SPARSE_TENSOR_SLICE_OFFSET ? s->offsets : s->strides;
  return irc_replace_with(site, irc_values_slice(numbers, (size_t)irc_sparse_tensor_slice_offset_dim(site->op), 1));
}

static IrcStatus lower_crd_translate(IrcSparseSite *site) {
  IrcOp *op = site->op;
  const IrcSparseFormat *format = irc_sparse_format(site->c->ctx, op->attrs[IRC_SPARSE_TENSOR_CRD_TRANSLATE_ENCODER]);
  if (!format->is_supported) return irc_op_error(site->c->ctx, op, "cannot be compiled for this map of levels");

  bool to_levels = irc_sparse_tensor_crd_translate_direction(op) == IRC_SPARSE_DIRECTION_DIM_TO_LVL;
  return irc_replace_with(site, (to_levels ? irc_to_levels : irc_to_dimensions)(site->c, format, irc_operands(op)));
}

static IrcStatus lower_has_runtime_library(IrcSparseSite *site) {
  return irc_replace_with(site, IRC_VALUES(site->c->no));
}

// Elements.

static IrcStatus lower_extract(IrcSparseSite *site) {
  const IrcStorage *s = irc_storage_of(site, irc_tensor_extract_tensor(site->op));
  return irc_replace_with(site, IRC_VALUES(irc_find_element(site->c, s, irc_tensor_extract_indices(site->op)).value));
}

static IrcStatus lower_insert(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcStorage *s = irc_resume_storage(c, irc_unfinished_storage_of(site, irc_tensor_insert_dest(site->op)));
  if (IRC_LAST(s->format->levels).kind == IRC_STRUCTURED_LEVEL)
    return irc_op_error(c->ctx, site->op, "cannot insert into a structured level: convert a whole tensor to it");

  IrcValues coordinates = irc_tensor_insert_indices(site->op);
  IrcValue *is_inside = c->yes;
  for (size_t dim = 0; dim < coordinates.count; dim++)
    is_inside = irc_both(c, is_inside, irc_below(c, coordinates.items[dim], s->sizes.items[dim]));
  irc_insist(c, is_inside, "an entry is inserted outside it");

  irc_insert_entry(c, s, irc_to_levels(c, s->format, coordinates), irc_tensor_insert_scalar(site->op));
  return irc_replace_with_storage(site, s);
}

static IrcStatus lower_load(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcValue *tensor = irc_sparse_tensor_load_tensor(site->op), *written = irc_map_get(&site->facts->written, tensor);
  IrcStorage *s = irc_unfinished_storage_of(site, tensor);

  if (irc_sparse_tensor_load_has_inserts(site->op) || irc_map_get(&site->facts->open, tensor)) {
    s = irc_end_insertions(c, s);
  } else if (written) {
    const IrcBlock *block = site->op->block;
    while (block && block != irc_value_block(written)) block = block->region->op->block;
    if (!block) return irc_op_error(c->ctx, site->op, "must be in the block that takes the values to write them");
    s->values = irc_bufferization_to_tensor(&c->b, written, s->values->type);
  }
  return irc_replace_with_storage(site, s);
}

IrcSparseLowering *const irc_sparse_tensor_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_TENSOR_EMPTY] = lower_empty,
    [IRC_OP_BUFFERIZATION_ALLOC_TENSOR] = lower_allocation,
    [IRC_OP_BUFFERIZATION_DEALLOC_TENSOR] = lower_deallocation,
    [IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION] = lower_materialization,
    [IRC_OP_ARITH_SELECT] = lower_select,
    [IRC_OP_TENSOR_DIM] = lower_dim,
    [IRC_OP_TENSOR_RANK] = lower_rank,
    [IRC_OP_SPARSE_TENSOR_LVL] = lower_lvl,
    [IRC_OP_SPARSE_TENSOR_NUMBER_OF_ENTRIES] = lower_number_of_entries,
    [IRC_OP_SPARSE_TENSOR_SLICE_OFFSET] = lower_slice_query,
    [IRC_OP_SPARSE_TENSOR_SLICE_STRIDE] = lower_slice_query,
    [IRC_OP_SPARSE_TENSOR_CRD_TRANSLATE] = lower_crd_translate,
    [IRC_OP_SPARSE_TENSOR_HAS_RUNTIME_LIBRARY] = lower_has_runtime_library,
    [IRC_OP_TENSOR_EXTRACT] = lower_extract,
    [IRC_OP_TENSOR_INSERT] = lower_insert,
    [IRC_OP_SPARSE_TENSOR_LOAD] = lower_load,
};

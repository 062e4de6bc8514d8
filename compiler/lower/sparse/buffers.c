// The ops on memrefs and specifiers that MLIR's own sparsifier leaves in a module.
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/sparse/lowering.h"

static IrcValue *load(IrcCode *c, IrcValue *buffer, IrcValue *at) {
  return irc_memref_load(&c->b, buffer, IRC_VALUES(at));
}

static void store(IrcCode *c, IrcValue *buffer, IrcValue *at, IrcValue *value) {
  irc_memref_store(&c->b, value, buffer, IRC_VALUES(at));
}

static IrcStatus lower_push_back(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  IrcValue *size = irc_sparse_tensor_push_back_cur_size(op), *n = irc_sparse_tensor_push_back_n(op);
  IrcValue **buffer = irc_new_variable(c, irc_sparse_tensor_push_back_in_buffer(op));
  IrcValue *new_size = irc_add_indices(&c->b, size, n ? n : c->one);

  if (!irc_sparse_tensor_push_back_inbounds(op)) {
    const IrcType *type = (*buffer)->type;
    if (type->layout || irc_has_static_shape(type))
      return irc_op_error(c->ctx, op, "can grow only a contiguous buffer of a dynamic size");

    IrcValue *old_capacity = irc_memref_dim(&c->b, *buffer, c->zero);
    irc_open_if(c, irc_below(c, old_capacity, new_size));
    IrcValue **capacity = irc_new_variable(c, irc_arith_maxui(&c->b, old_capacity, c->one));
    irc_open_while(c);
    irc_open_while_body(c, irc_below(c, *capacity, new_size));
    *capacity = irc_scale_index(c, *capacity, 2, 0);
    irc_close_scope(c);
    *buffer = irc_memref_realloc(&c->b, *buffer, *capacity, type);
    irc_close_scope(c);
  }

  IrcValue *at = n ? irc_open_for(c, size, new_size) : size;
  store(c, *buffer, at, irc_sparse_tensor_push_back_value(op));
  irc_close_scopes(c, 0);
  return irc_replace_with(site, IRC_VALUES(*buffer, new_size));
}

// Sorting.

// The order of the first `count` rows of `buffer`, by the columns that `keys` names.
static IrcValue *order_of_rows(IrcCode *c, IrcValue *buffer, IrcValue *count, size_t width, IrcAffines keys) {
  const IrcType *wide = irc_i64_type(c->ctx);
  IrcValue **table = irc_new_variable(c, irc_new_array(c, wide, irc_scale_index(c, count, keys.count, 0)));
  IrcValue *row = irc_open_for(c, c->zero, count);
  for (size_t i = 0; i < keys.count; i++) {
    IrcValue *key = load(c, buffer, irc_scale_index(c, row, width, (size_t)keys.items[i]->value));
    key = irc_with_signedness(&c->b, key, irc_signless_type(c->ctx, key->type));
    key = irc_convert_int(&c->b, key, wide, false);
    irc_set_item(c, table, irc_scale_index(c, row, keys.count, i), key);
  }
  irc_close_scope(c);
  return irc_sorted_order(c, *table, count, keys.count);
}

static void permute_rows(IrcCode *c, IrcValue *buffer, IrcValue *count, size_t width, IrcValue *order) {
  IrcValue *length = irc_scale_index(c, count, width, 0);
  IrcValue **old = irc_new_variable(c, irc_new_array(c, buffer->type->element, length));
  IrcValue *at = irc_open_for(c, c->zero, length);
  irc_set_item(c, old, at, load(c, buffer, at));
  irc_close_scope(c);

  at = irc_open_for(c, c->zero, length);
  IrcValue *start = irc_scale_index(c, irc_item(c, order, irc_quotient(c, at, (int64_t)width)), width, 0);
  store(c, buffer, at, irc_item(c, *old, irc_add_indices(&c->b, start, irc_remainder(c, at, (int64_t)width))));
  irc_close_scope(c);
}

static IrcStatus lower_sort(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  IrcValue *count = irc_sparse_tensor_sort_n(op), *xy = irc_sparse_tensor_sort_xy(op);
  IrcAffines keys = op->attrs[IRC_SPARSE_TENSOR_SORT_PERM_MAP]->exprs;
  const IrcAttr *others = op->attrs[IRC_SPARSE_TENSOR_SORT_NY];
  size_t width = keys.count + (others ? (size_t)irc_attr_int(others) : 0);

  IrcValue *order = order_of_rows(c, xy, count, width, keys);
  permute_rows(c, xy, count, width, order);
  IrcValues ys = irc_sparse_tensor_sort_ys(op);
  for (size_t i = 0; i < ys.count; i++) permute_rows(c, ys.items[i], count, 1, order);
  return irc_replace_with(site, IRC_NO_VALUES);
}

// Workspaces.

static bool is_sequential(const IrcOp *op) {
  return op->id == IRC_OP_SCF_FOR || op->id == IRC_OP_SCF_WHILE || op->id == IRC_OP_SCF_IF;
}

// Each sparse_tensor.compress leaves the workspace clear, so one serves a whole loop nest if its size is known there.
static IrcStatus lower_expand(IrcSparseSite *site) {
  IrcOp *op = site->op, *anchor = op;
  const IrcStorage *s = irc_unfinished_storage_of(site, irc_sparse_tensor_expand_tensor(op));
  IrcValue *size = irc_level_size(site->c, s, s->format->levels.count - 1);
  int64_t known;
  bool is_known = irc_match_int(size, &known);
  while (is_sequential(irc_parent(anchor)) && (is_known || !irc_is_defined_inside(size, irc_parent(anchor))))
    anchor = irc_parent(anchor);

  IrcBuilder outside = irc_builder_before(site->c->ctx, anchor);
  IrcCode *c = irc_begin_code(&outside);
  if (is_known) size = irc_const_index(&c->b, known);

  IrcValues results = {0};
  while (results.count + 1 < op->result_count) {
    const IrcType *type = op->results[results.count]->type;
    IrcValue *buffer = irc_bufferization_to_buffer(&c->b, irc_zeroed_array(c, type->element, size), type);
    IRC_PUSH(&c->ctx->scratch, &results, buffer);
  }
  IRC_PUSH(&c->ctx->scratch, &results, c->zero);
  return irc_replace_with(site, results);
}

static IrcStatus lower_compress(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  IrcStorage *s = irc_resume_storage(c, irc_unfinished_storage_of(site, irc_sparse_tensor_compress_tensor(op)));
  if (IRC_LAST(s->format->levels).kind == IRC_STRUCTURED_LEVEL)
    return irc_op_error(c->ctx, op, "cannot insert into a structured level");

  IrcValue *values = irc_sparse_tensor_compress_values(op), *added = irc_sparse_tensor_compress_added(op);
  IrcValue *count = irc_sparse_tensor_compress_count(op);
  IrcValue *order = order_of_rows(c, added, count, 1, IRC_AFFINES(irc_affine_dim(c->ctx, 0)));

  IrcValue *rank = irc_open_for(c, c->zero, count), *coordinate = load(c, added, irc_item(c, order, rank));
  IrcValues levels = irc_values_copy(c->ctx, irc_sparse_tensor_compress_lvl_coords(op));
  IRC_PUSH(&c->ctx->scratch, &levels, coordinate);
  irc_insert_entry(c, s, levels, load(c, values, coordinate));
  store(c, values, coordinate, irc_zero_element(c, s->element));
  store(c, irc_sparse_tensor_compress_filled(op), coordinate, c->no);
  irc_close_scope(c);
  return irc_replace_with_storage(site, s);
}

// Specifiers. One has an index for each field and level.

size_t irc_specifier_length(IrcContext *ctx, const IrcType *specifier) {
  const IrcSparseFormat *format = irc_sparse_format(ctx, specifier->space);
  size_t fields = (format->slices.count ? IRC_SPARSE_FIELD_DIM_STRIDE : IRC_SPARSE_FIELD_VAL_MEM_SZ) + 1;
  return fields * format->levels.count;
}

static size_t field_position(IrcContext *ctx, const IrcOp *op) {
  const IrcSparseFormat *format = irc_sparse_format(ctx, op->operands[0]->type->space);
  const IrcAttr *given = op->attrs[IRC_SPARSE_TENSOR_STORAGE_SPECIFIER_GET_LEVEL];
  size_t field = (size_t)irc_sparse_tensor_storage_specifier_get_specifier_kind(op);
  size_t level = given ? (size_t)irc_attr_int(given) : 0;

  // Interleaved levels share a size. MLIR leaves `nonunique` out of a specifier's encoding, so only `soa` tells.
  while (field == IRC_SPARSE_FIELD_CRD_MEM_SZ && format->levels.items[level].kind == IRC_SINGLETON_LEVEL &&
         !(format->levels.items[level].properties & IRC_SOA))
    level--;
  return field * format->levels.count + level;
}

static IrcStatus lower_specifier_init(IrcSparseSite *site) {
  IrcValues parts = irc_all_parts(site->conversion, irc_operands(site->op));
  size_t length = irc_specifier_length(site->c->ctx, irc_result(site->op)->type);
  while (parts.count < length) IRC_PUSH(&site->c->ctx->scratch, &parts, site->c->zero);
  return irc_replace_with(site, irc_values_slice(parts, 0, length));
}

static IrcStatus lower_specifier_get(IrcSparseSite *site) {
  IrcValues parts = irc_parts(site->conversion, site->op->operands);
  return irc_replace_with(site, irc_values_slice(parts, field_position(site->c->ctx, site->op), 1));
}

static IrcStatus lower_specifier_set(IrcSparseSite *site) {
  IrcValues parts = irc_values_copy(site->c->ctx, irc_parts(site->conversion, site->op->operands));
  parts.items[field_position(site->c->ctx, site->op)] = irc_sparse_tensor_storage_specifier_set_value(site->op);
  return irc_replace_with(site, parts);
}

IrcSparseLowering *const irc_sparse_buffer_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_SPARSE_TENSOR_PUSH_BACK] = lower_push_back,
    [IRC_OP_SPARSE_TENSOR_SORT] = lower_sort,
    [IRC_OP_SPARSE_TENSOR_EXPAND] = lower_expand,
    [IRC_OP_SPARSE_TENSOR_COMPRESS] = lower_compress,
    [IRC_OP_SPARSE_TENSOR_STORAGE_SPECIFIER_INIT] = lower_specifier_init,
    [IRC_OP_SPARSE_TENSOR_STORAGE_SPECIFIER_GET] = lower_specifier_get,
    [IRC_OP_SPARSE_TENSOR_STORAGE_SPECIFIER_SET] = lower_specifier_set,
};

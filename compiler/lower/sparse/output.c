// Where a sparse kernel's results go. Inside the loops that choose an element, it is a variable.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low_ops.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/sparse/kernel.h"
#include "compiler/lower/sparse/sink.h"
#include "runtime/sparse/sort.h"

// Workspaces.

static IrcWorkspace new_workspace(IrcCode *c, const IrcStorage *s) {
  IrcValue *size = irc_level_size(c, s, s->format->levels.count - 1);
  IrcWorkspace w;
  w.values = irc_new_variable(c, irc_zeroed_array(c, s->element, size));
  w.is_filled = irc_new_variable(c, irc_zeroed_array(c, irc_i1_type(c->ctx), size));
  w.added = irc_new_variable(c, irc_new_array(c, c->ctx->index, irc_successor(c, size)));
  w.count = irc_new_variable(c, c->zero);

  IrcValue *words = irc_successor(c, irc_quotient(c, size, IRC_SPARSE_MARKS_PER_WORD));
  w.marks = irc_new_variable(c, irc_zeroed_array(c, irc_i64_type(c->ctx), words));
  return w;
}

// The coordinate is listed in any case, and counted only if it is new: whether it is cannot be predicted.
static void store_in_workspace(IrcCode *c, const IrcWorkspace *w, IrcValue *coordinate, IrcValue *value) {
  IrcValue *was_filled = irc_convert_int(&c->b, irc_item(c, *w->is_filled, coordinate), c->ctx->index, false);
  irc_set_item(c, w->added, *w->count, coordinate);
  *w->count = irc_subtract_indices(&c->b, irc_successor(c, *w->count), was_filled);
  irc_set_item(c, w->is_filled, coordinate, c->yes);
  irc_set_item(c, w->values, coordinate, value);
}

// Inserts the leading levels that all the entries of a row share, gives the last node, and sets how many they are.
static IrcValue *insert_row_parent(IrcCode *c, IrcStorage *s, IrcValues leading, size_t *shared) {
  IrcValue *parent = c->zero;
  for (*shared = 0; *shared < leading.count; ++*shared) {
    if (s->format->levels.items[*shared].properties & IRC_NONUNIQUE) break;
    parent = irc_insert_child(c, s, *shared, parent, leading.items[*shared]);
  }
  return parent;
}

void irc_flush_workspace(IrcKernel *k) {
  IrcCode *c = k->c;
  IrcStorage *s = k->output.storage;
  const IrcWorkspace *w = &k->output.workspace;
  IrcValues leading = irc_subscript_values(k, k->output.subscripts);
  leading.count--;

  irc_open_if(c, irc_below(c, c->zero, *w->count));
  IrcValue *size = irc_level_size(c, s, leading.count);
  IrcOp *sort =
      irc_low_routine(&c->b, IRC_VALUES(*w->count, size), IRC_VALUES(*w->added, *w->marks),
                      irc_str("irc_sparse_sort_coordinates"), IRC_TYPES((*w->added)->type, (*w->marks)->type));
  *w->added = sort->results[0];
  *w->marks = sort->results[1];

  size_t shared;
  IrcValue *position = insert_row_parent(c, s, leading, &shared);
  IrcValue *at = irc_open_for(c, c->zero, *w->count), *coordinate = irc_item(c, *w->added, at);
  for (size_t l = shared; l < leading.count; l++) position = irc_insert_child(c, s, l, position, leading.items[l]);
  position = irc_append_child(c, s, leading.count, position, coordinate);
  irc_set_item(c, &s->values, position, irc_item(c, *w->values, coordinate));

  irc_set_item(c, w->values, coordinate, irc_zero_element(c, s->element));
  irc_set_item(c, w->is_filled, coordinate, c->no);
  irc_close_scopes(c, c->scopes.count - 2);
  *w->count = c->zero;
}

// Rows.

static IrcKernelLoop *innermost_loop(const IrcKernel *k) { return &k->loops.items[IRC_LAST(k->order)]; }

// Whether a sparse level has the loop in its subscript.
static bool may_skip_trips(const IrcKernel *k, size_t loop) {
  for (size_t i = 0; i < k->operands.count; i++) {
    const IrcKernelOperand *operand = &k->operands.items[i];
    for (size_t l = 0; operand->storage && operand->storage->format && l < operand->subscripts.count; l++)
      if (!irc_level_is_dense(&operand->storage->format->levels.items[l]) &&
          irc_loops_in(operand->subscripts.items[l]) >> loop & 1)
        return true;
  }
  return false;
}

static void plan_row(IrcKernel *k) {
  enum { LONGEST_ROW = 64 };
  int64_t length;
  if (k->output.kind != IRC_UPDATES_TENSOR || k->order.count < 2 || innermost_loop(k)->is_reduction) return;
  if (!irc_match_int(innermost_loop(k)->size, &length) || length < 1 || length > LONGEST_ROW) return;
  if (may_skip_trips(k, (size_t)IRC_LAST(k->order))) return;
  if (!irc_map_is_projected_permutation(IRC_LAST(irc_linalg_maps(k->op)))) return;

  size_t depth = k->order.count - 1;
  while (depth && k->loops.items[k->order.items[depth - 1]].is_reduction) depth--;
  k->output.has_row = depth + 1 < k->order.count;
  k->output.row_depth = depth;
}

// Opens a loop along the row, sets *column, and gives the indices of that element in the output.
static IrcValues open_row(IrcKernel *k, IrcValue **column) {
  IrcKernelLoop *loop = innermost_loop(k);
  *column = loop->coordinate = irc_open_for(k->c, k->c->zero, loop->size);
  IrcValues indices = irc_subscript_values(k, k->output.subscripts);
  loop->coordinate = NULL;
  return indices;
}

void irc_begin_row(IrcKernel *k) {
  IrcCode *c = k->c;
  const IrcStorage *s = k->output.storage;
  int64_t length = irc_attr_int(irc_constant_of(innermost_loop(k)->size));
  const IrcType *type = irc_tensor_type(c->ctx, IRC_INTS(length), s->element);
  k->output.row = irc_new_variable(c, irc_tensor_empty(&c->b, IRC_NO_VALUES, type));

  IrcValue *column;
  IrcValues indices = open_row(k, &column);
  irc_set_item(c, k->output.row, column, irc_tensor_extract(&c->b, s->values, indices));
  irc_close_scope(c);
}

void irc_end_row(IrcKernel *k) {
  IrcCode *c = k->c;
  IrcStorage *s = k->output.storage;
  IrcValue *column;
  IrcValues indices = open_row(k, &column);
  s->values = irc_tensor_insert(&c->b, irc_item(c, *k->output.row, column), s->values, indices);
  irc_close_scope(c);
}

// Elements.

// What a sum starts from in a new entry.
static IrcValue *starting_value(IrcKernel *k, IrcValues levels) {
  IrcCode *c = k->c;
  const IrcStorage *s = k->output.storage;
  IrcValue *start = k->expression.identity ? k->expression.identity : irc_zero_element(c, s->element);
  if (!k->output.old) return start;

  IrcElement old = irc_find_element(c, k->output.old, irc_to_dimensions(c, s->format, levels));
  return irc_choose(c, old.is_present, old.value, start);
}

// Whether there are reductions, and all of them are inside the loops that choose the element.
static bool is_reduced_at_once(const IrcKernel *k) {
  for (size_t depth = 0; depth < k->output.element_depth; depth++)
    if (k->loops.items[k->order.items[depth]].is_reduction) return false;
  return k->output.element_depth < k->order.count;
}

static IrcValue *load_element(IrcKernel *k, IrcValue *position) {
  IrcCode *c = k->c;
  const IrcKernelOutput *out = &k->output;
  if (out->has_row) return irc_item(c, *out->row, innermost_loop(k)->coordinate);

  IrcValues subscripts = irc_subscript_values(k, out->subscripts);
  if (out->kind != IRC_INSERTS_ENTRIES) {
    // As in MLIR, a sparse_tensor.reduce that is done in one go starts from its identity, whatever the output held.
    if (k->expression.identity && !out->storage->format && is_reduced_at_once(k)) return k->expression.identity;
    return irc_tensor_extract(&c->b, out->storage->values, out->storage->format ? IRC_VALUES(position) : subscripts);
  }
  if (!out->has_workspace) return starting_value(k, subscripts);

  // An empty place of the workspace holds zero.
  IrcValue *held = irc_item(c, *out->workspace.values, IRC_LAST(subscripts));
  if (!k->expression.identity && !out->old) return held;
  IrcValue *is_filled = irc_item(c, *out->workspace.is_filled, IRC_LAST(subscripts));
  return irc_choose(c, is_filled, held, starting_value(k, subscripts));
}

void irc_begin_element(IrcKernel *k, IrcValue *position) {
  k->output.element = irc_new_variable(k->c, load_element(k, position));
  k->output.is_present = irc_new_variable(k->c, k->c->no);
}

void irc_end_element(IrcKernel *k, IrcValue *position) {
  IrcCode *c = k->c;
  const IrcKernelOutput *out = &k->output;
  if (out->has_row) {
    irc_set_item(c, out->row, innermost_loop(k)->coordinate, *out->element);
    return;
  }

  IrcStorage *s = out->storage;
  IrcValues subscripts = irc_subscript_values(k, out->subscripts);
  if (out->kind != IRC_INSERTS_ENTRIES) {
    s->values = irc_tensor_insert(&c->b, *out->element, s->values, s->format ? IRC_VALUES(position) : subscripts);
    return;
  }

  irc_open_if(c, irc_both(c, *out->is_present, out->drops_zeros ? irc_is_nonzero(c, *out->element) : c->yes));
  if (out->has_workspace) store_in_workspace(c, &out->workspace, IRC_LAST(subscripts), *out->element);
  else irc_insert_entry(c, s, subscripts, *out->element);
  irc_close_scope(c);
}

// The whole output.

void irc_begin_output(IrcKernel *k) {
  IrcCode *c = k->c;
  IrcKernelOutput *out = &k->output;
  IrcStorage *s = out->storage;
  if (out->kind == IRC_INSERTS_ENTRIES) {
    out->storage = irc_begin_storage(c, s->format, s->element, s->sizes);
    out->has_workspace = out->element_depth > out->subscripts.count;
    if (out->has_workspace) out->workspace = new_workspace(c, out->storage);
    return;
  }

  // The loops skip the elements that come out as zero.
  out->storage = s = irc_copy_storage(c->ctx, s);
  if (!k->expression.reads_output && !k->expression.is_everywhere)
    s->values = irc_fill(&c->b, irc_zero_element(c, s->element), s->values);
  irc_track_variable(c, &s->values);
  plan_row(k);
}

IrcStorage *irc_end_output(IrcKernel *k) {
  IrcCode *c = k->c;
  if (k->output.kind != IRC_INSERTS_ENTRIES) return k->output.storage;

  IrcStorage *made = irc_finish_storage(c, k->output.storage);
  if (!k->output.old) return made;

  // The old entries that no sum reached are kept.
  IrcSink sink = irc_open_sink(c, made->format, made->element, made->sizes, IRC_FIRST_WINS);
  irc_sink_all(c, &sink, made);
  irc_sink_all(c, &sink, k->output.old);
  return irc_close_sink(c, &sink);
}

#include "compiler/lower/sparse/sink.h"

#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low_ops.h"
#include "compiler/dialect/tensor/tensor.h"

// Whether it is a plain list of entries, which needs no sorting.
static bool is_unordered_list(const IrcSparseFormat *format) {
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    bool is_in_list = l ? level->kind == IRC_SINGLETON_LEVEL : irc_level_has_positions(level);
    bool is_last = l + 1 == format->levels.count;
    if (!is_in_list || !(level->properties & IRC_NONORDERED) || (!is_last && !(level->properties & IRC_NONUNIQUE)))
      return false;
  }
  return true;
}

static bool needs_sorting(const IrcSparseFormat *format, IrcArrival arrival) {
  if (arrival == IRC_FIRST_WINS) return true;
  if (arrival == IRC_IN_ORDER || irc_is_all_dense(format)) return false;
  if (!is_unordered_list(format)) return true;
  return arrival == IRC_REPEATS_ADD && !irc_may_repeat_entries(format);
}

static IrcStorage *begin_dense(IrcCode *c, const IrcType *element, IrcValues sizes) {
  IrcInts shape = {0};
  for (size_t dim = 0; dim < sizes.count; dim++) {
    int64_t size;
    IRC_PUSH(&c->ctx->scratch, &shape, irc_match_int(sizes.items[dim], &size) && size >= 0 ? size : IRC_DYNAMIC);
  }

  IrcStorage *s = irc_new_storage(c->ctx, NULL, element, sizes);
  IrcValue *zero = irc_zero_element(c, element);
  s->values = irc_fill(&c->b, zero, irc_empty_tensor(&c->b, sizes, irc_tensor_type(c->ctx, shape, element)));
  irc_track_variable(c, &s->values);
  return s;
}

IrcSink irc_open_sink(IrcCode *c, const IrcSparseFormat *format, const IrcType *element, IrcValues sizes,
                      IrcArrival arrival) {
  IrcSink sink = {.arrival = arrival};
  sink.result = format ? irc_begin_storage(c, format, element, sizes) : begin_dense(c, element, sizes);
  if (!format || !needs_sorting(sink.result->format, arrival)) return sink;

  sink.keys = irc_new_variable(c, irc_new_array(c, irc_i64_type(c->ctx), c->one));
  sink.values = irc_new_variable(c, irc_new_array(c, element, c->one));
  sink.count = irc_new_variable(c, c->zero);
  return sink;
}

void irc_sink_entry(IrcCode *c, const IrcSink *sink, IrcEntry entry) {
  IrcStorage *s = sink->result;
  bool adds = sink->arrival == IRC_REPEATS_ADD;
  if (!s->format) {
    if (adds)
      entry.value = irc_sum_of_elements(c, irc_tensor_extract(&c->b, s->values, entry.coordinates), entry.value);
    s->values = irc_tensor_insert(&c->b, entry.value, s->values, entry.coordinates);
    return;
  }

  IrcValues levels = irc_to_levels(c, s->format, entry.coordinates);
  if (!sink->keys) {
    if (adds && irc_is_all_dense(s->format))
      entry.value = irc_sum_of_elements(c, irc_find_element(c, s, entry.coordinates).value, entry.value);
    irc_insert_entry(c, s, levels, entry.value);
    return;
  }

  IrcValue *row = *sink->count;
  *sink->count = irc_successor(c, row);
  irc_reserve(c, sink->keys, irc_scale_index(c, *sink->count, levels.count, 0));
  irc_reserve(c, sink->values, *sink->count);
  for (size_t l = 0; l < levels.count; l++)
    irc_set_item(c, sink->keys, irc_scale_index(c, row, levels.count, l), levels.items[l]);
  irc_set_item(c, sink->values, row, entry.value);
}

IrcValue *irc_sorted_order(IrcCode *c, IrcValue *keys, IrcValue *count, size_t width) {
  // The second half is for the routine's own use.
  IrcValue *order = irc_new_array(c, c->ctx->index, irc_scale_index(c, count, 2, 0));
  IrcValue *columns = irc_const_index(&c->b, (int64_t)width);
  return irc_result(irc_low_routine(&c->b, IRC_VALUES(count, columns, keys), IRC_VALUES(order),
                                    irc_str("irc_sparse_sort_rows"), IRC_TYPES(order->type)));
}

static void insert_sorted(IrcCode *c, const IrcSink *sink) {
  IrcStorage *s = sink->result;
  size_t width = s->format->levels.count;
  bool adds = sink->arrival == IRC_REPEATS_ADD && !irc_may_repeat_entries(s->format);
  bool merges = adds || sink->arrival == IRC_FIRST_WINS;

  IrcValue *order = irc_sorted_order(c, *sink->keys, *sink->count, width);
  IrcValue **position = irc_new_variable(c, c->zero), **previous = irc_new_variable(c, c->zero);
  IrcValue *rank = irc_open_for(c, c->zero, *sink->count), *row = irc_item(c, order, rank);
  IrcValue *value = irc_item(c, *sink->values, row), *repeats = merges ? irc_below(c, c->zero, rank) : c->no;

  IrcValues levels = {0};
  for (size_t l = 0; l < width; l++) {
    IrcValue *key = irc_index_item(c, *sink->keys, irc_scale_index(c, row, width, l));
    IRC_PUSH(&c->ctx->scratch, &levels, key);
    if (!merges) continue;
    IrcValue *earlier = irc_index_item(c, *sink->keys, irc_scale_index(c, *previous, width, l));
    repeats = irc_both(c, repeats, irc_same(c, key, earlier));
  }
  *previous = row;

  irc_open_if(c, irc_negation(c, repeats));
  *position = irc_insert_entry(c, s, levels, value);
  if (adds) {
    irc_open_else(c);
    value = irc_sum_of_elements(c, irc_item(c, s->values, *position), value);
    irc_set_item(c, &s->values, *position, value);
  }
  irc_close_scopes(c, c->scopes.count - 2);
}

void irc_sink_all(IrcCode *c, const IrcSink *sink, const IrcStorage *source) {
  size_t depth = c->scopes.count;
  irc_sink_entry(c, sink, irc_open_walk(c, source, NULL));
  irc_close_scopes(c, depth);
}

IrcStorage *irc_close_sink(IrcCode *c, const IrcSink *sink) {
  if (sink->keys) insert_sorted(c, sink);
  return sink->result->format ? irc_finish_storage(c, sink->result) : sink->result;
}

// Conversions.

IrcArrival irc_shuffled_arrival(const IrcStorage *source) {
  return source->format && irc_may_repeat_entries(source->format) ? IRC_REPEATS_ADD : IRC_IN_ANY_ORDER;
}

static bool have_same_levels(const IrcSparseFormat *x, const IrcSparseFormat *y) {
  if (x->levels.count != y->levels.count) return false;
  for (size_t l = 0; l < x->levels.count; l++) {
    const IrcSparseLevel *left = &x->levels.items[l], *right = &y->levels.items[l];
    if (left->dim != right->dim || left->block != right->block || left->is_within_block != right->is_within_block)
      return false;
  }
  return true;
}

// A dense tensor can be walked in any order.
static IrcArrival arrival_of(const IrcStorage *source, const IrcSparseFormat *format) {
  const IrcSparseFormat *from = source->format;
  if (!from) return IRC_IN_ORDER;

  bool keeps_order = format && irc_is_ordered(from) && !irc_may_repeat_entries(from) &&
                     have_same_levels(from, format) && !(from->slices.count && from->levels.count > from->rank);
  return keeps_order ? IRC_IN_ORDER : irc_shuffled_arrival(source);
}

IrcStorage *irc_convert_storage(IrcCode *c, const IrcStorage *source, const IrcSparseFormat *format) {
  return irc_convert_with_element(c, source, format, source->element);
}

IrcStorage *irc_convert_with_element(IrcCode *c, const IrcStorage *source, const IrcSparseFormat *format,
                                     const IrcType *element) {
  IrcSink sink = irc_open_sink(c, format, element, source->sizes, arrival_of(source, format));
  size_t depth = c->scopes.count;
  IrcEntry entry = irc_open_walk(c, source, format);
  if (!source->format && format && !irc_is_all_dense(format)) irc_open_if(c, irc_is_nonzero(c, entry.value));
  entry.value = irc_convert_element(c, entry.value, element);
  irc_sink_entry(c, &sink, entry);
  irc_close_scopes(c, depth);
  return irc_close_sink(c, &sink);
}

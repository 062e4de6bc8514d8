// Reading a stored tensor: the children of a node, searches among them, and walks over all the entries.
#include "compiler/dialect/tensor_ops.h"
#include "compiler/lower/sparse/storage.h"

IrcValue *irc_position_slot(IrcCode *c, const IrcSparseLevel *level, IrcValue *parent) {
  return irc_scale_index(c, parent, level->kind == IRC_LOOSE_LEVEL ? 2 : 1, 0);
}

static IrcRange children_of_present(IrcCode *c, const IrcStorage *s, size_t level, IrcNode parent) {
  const IrcSparseLevel *own = &s->format->levels.items[level];
  if (own->kind == IRC_SINGLETON_LEVEL)
    return (IrcRange){parent.position, parent.end ? parent.end : irc_successor(c, parent.position)};

  if (irc_level_has_positions(own)) {
    IrcValue *slot = irc_position_slot(c, own, parent.position);
    IrcValue *begin = irc_index_item(c, s->positions[level], slot);
    return (IrcRange){begin, irc_index_item(c, s->positions[level], irc_successor(c, slot))};
  }

  IrcValue *count = own->kind == IRC_STRUCTURED_LEVEL ? irc_const_index(&c->b, own->n) : irc_level_size(c, s, level);
  IrcValue *begin = irc_multiply_indices(&c->b, parent.position, count);
  return (IrcRange){begin, irc_add_indices(&c->b, begin, count)};
}

IrcRange irc_children(IrcCode *c, const IrcStorage *s, size_t level, IrcNode parent) {
  if (irc_level_is_dense(&s->format->levels.items[level])) return children_of_present(c, s, level, parent);

  IrcValue **begin = irc_new_variable(c, c->zero), **end = irc_new_variable(c, c->zero);
  irc_open_if(c, parent.is_present);
  IrcRange range = children_of_present(c, s, level, parent);
  *begin = range.begin;
  *end = range.end;
  irc_close_scope(c);
  return (IrcRange){*begin, *end};
}

IrcValue **irc_coordinate_slot(IrcCode *c, const IrcStorage *s, size_t level, IrcValue *position, IrcValue **slot) {
  size_t start = irc_interleaved_start(s->format);
  *slot = level < start ? position : irc_scale_index(c, position, s->format->levels.count - start, level - start);
  return &s->coordinates[irc_min(level, start)];
}

IrcValue *irc_coordinate_at(IrcCode *c, const IrcStorage *s, size_t level, IrcValue *position) {
  IrcValue *slot, *array = *irc_coordinate_slot(c, s, level, position, &slot);
  return irc_index_item(c, array, slot);
}

IrcElement irc_element_at(IrcCode *c, const IrcStorage *s, IrcNode leaf) {
  IrcValue **value = irc_new_variable(c, irc_zero_element(c, s->element));
  irc_open_if(c, leaf.is_present);
  *value = irc_item(c, s->values, leaf.position);
  irc_close_scope(c);
  return (IrcElement){*value, leaf.is_present};
}

// Searches.

IrcValue *irc_lower_bound(IrcCode *c, const IrcStorage *s, size_t level, IrcRange range, IrcValue *coordinate) {
  IrcValue **low = irc_new_variable(c, range.begin), **high = irc_new_variable(c, range.end);
  irc_open_while(c);
  irc_open_while_body(c, irc_below(c, *low, *high));
  IrcValue *middle = irc_quotient(c, irc_add_indices(&c->b, *low, *high), 2);
  IrcValue *is_before = irc_below(c, irc_coordinate_at(c, s, level, middle), coordinate);
  *low = irc_choose(c, is_before, irc_successor(c, middle), *low);
  *high = irc_choose(c, is_before, *high, middle);
  irc_close_scope(c);
  return *low;
}

IrcNode irc_find_child(IrcCode *c, const IrcStorage *s, size_t level, IrcNode parent, IrcValue *coordinate) {
  const IrcSparseLevel *own = &s->format->levels.items[level];
  IrcRange range = irc_children(c, s, level, parent);
  if (irc_level_is_dense(own))
    return (IrcNode){irc_add_indices(&c->b, range.begin, coordinate), NULL, parent.is_present};

  range.begin = irc_lower_bound(c, s, level, range, coordinate);
  if (own->properties & IRC_NONUNIQUE) {
    IrcValue *end = irc_lower_bound(c, s, level, range, irc_successor(c, coordinate));
    return (IrcNode){range.begin, end, irc_below(c, range.begin, end)};
  }

  IrcValue **is_found = irc_new_variable(c, c->no);
  irc_open_if(c, irc_below(c, range.begin, range.end));
  *is_found = irc_same(c, irc_coordinate_at(c, s, level, range.begin), coordinate);
  irc_close_scope(c);
  return (IrcNode){range.begin, NULL, *is_found};
}

// Repeated entries add up.
static IrcElement scan_for_element(IrcCode *c, const IrcStorage *s, IrcValues coordinates) {
  IrcValue **value = irc_new_variable(c, irc_zero_element(c, s->element)), **is_found = irc_new_variable(c, c->no);
  size_t depth = c->scopes.count;
  IrcEntry entry = irc_open_walk(c, s, NULL);
  for (size_t dim = 0; dim < coordinates.count; dim++)
    irc_open_if(c, irc_same(c, entry.coordinates.items[dim], coordinates.items[dim]));
  *value = irc_choose(c, *is_found, irc_sum_of_elements(c, *value, entry.value), entry.value);
  *is_found = c->yes;
  irc_close_scopes(c, depth);
  return (IrcElement){*value, *is_found};
}

IrcElement irc_find_element(IrcCode *c, const IrcStorage *s, IrcValues coordinates) {
  if (!irc_is_searchable(s->format)) return scan_for_element(c, s, coordinates);

  IrcValues levels = irc_to_levels(c, s->format, coordinates);
  IrcNode node = irc_node_at(c, c->zero);
  for (size_t l = 0; l < levels.count; l++) node = irc_find_child(c, s, l, node, levels.items[l]);
  return irc_element_at(c, s, node);
}

// Walks.

static IrcEntry walk_dense(IrcCode *c, const IrcStorage *s, const IrcSparseFormat *order) {
  if (!order) order = irc_compressed_format(c->ctx, s->sizes.count, NULL);
  const IrcStorage *shape = irc_new_storage(c->ctx, order, s->element, s->sizes);

  IrcValues levels = {0};
  for (size_t l = 0; l < order->levels.count; l++) {
    IrcValue *coordinate = irc_open_for(c, c->zero, irc_level_size(c, shape, l));
    IRC_PUSH(&c->ctx->scratch, &levels, coordinate);
  }
  IrcValues coordinates = irc_to_dimensions(c, order, levels);
  return (IrcEntry){coordinates, irc_tensor_extract(&c->b, s->values, coordinates)};
}

// Opens a conditional that skips what is outside the slice, and gives the coordinate within it.
static IrcValue *enter_slice(IrcCode *c, const IrcStorage *s, size_t dim, IrcValue *coordinate) {
  IrcValue *distance = irc_subtract_indices(&c->b, coordinate, s->offsets.items[dim]);
  IrcValue *within = irc_arith_divui(&c->b, distance, s->strides.items[dim]);

  IrcValue *is_inside = irc_at_most(c, s->offsets.items[dim], coordinate);
  is_inside = irc_both(c, is_inside, irc_below(c, within, s->sizes.items[dim]));
  IrcValue *is_on_stride = irc_same(c, irc_multiply_indices(&c->b, within, s->strides.items[dim]), distance);
  irc_open_if(c, irc_both(c, is_inside, is_on_stride));
  return within;
}

// Opens the loop over the children of *position, moves that to the child, and gives the child's coordinate.
static IrcValue *walk_level(IrcCode *c, const IrcStorage *s, size_t level, IrcValue **position) {
  const IrcSparseLevel *own = &s->format->levels.items[level];
  if (own->kind == IRC_SINGLETON_LEVEL) return irc_coordinate_at(c, s, level, *position);

  IrcRange range = irc_children(c, s, level, irc_node_at(c, *position));
  if (!irc_level_is_dense(own)) {
    *position = irc_open_for(c, range.begin, range.end);
    return irc_coordinate_at(c, s, level, *position);
  }

  IrcValue *coordinate = irc_open_for(c, c->zero, irc_level_size(c, s, level));
  *position = irc_add_indices(&c->b, range.begin, coordinate);
  return coordinate;
}

IrcEntry irc_open_walk(IrcCode *c, const IrcStorage *s, const IrcSparseFormat *order) {
  const IrcSparseFormat *format = s->format;
  if (!format) return walk_dense(c, s, order);

  IrcValues levels = {0};
  IrcValue *position = c->zero;
  for (size_t l = 0; l < format->levels.count; l++) {
    const IrcSparseLevel *level = &format->levels.items[l];
    IrcValue *coordinate = walk_level(c, s, l, &position);
    if (format->slices.count && !level->block) coordinate = enter_slice(c, s, level->dim, coordinate);
    IRC_PUSH(&c->ctx->scratch, &levels, coordinate);

    if (l + 1 != irc_batch_rank(format)) continue;
    s = irc_batch_of(c, s, position);
    position = c->zero;
  }

  // A dimension that is cut into blocks is known only now.
  IrcValues coordinates = irc_to_dimensions(c, format, levels);
  for (size_t l = 0; format->slices.count && l < format->levels.count; l++) {
    size_t dim = format->levels.items[l].dim;
    if (format->levels.items[l].is_within_block)
      coordinates.items[dim] = enter_slice(c, s, dim, coordinates.items[dim]);
  }
  return (IrcEntry){coordinates, irc_item(c, s->values, position)};
}

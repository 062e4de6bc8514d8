// Filling a stored tensor, one entry after another.
//
// While it is being filled, a level's positions are zero but for the end of each parent that has children. Finishing
// it carries each end over the empty parents that follow.
#include "compiler/dialect/low/low.h"
#include "compiler/lower/sparse/storage.h"

// The nodes from `begin` on that a level has just gained.
typedef struct {
  IrcValue *begin, *count;
} NewNodes;

// Makes room for `nodes.count * width` items from `nodes.begin * width + start` on, and clears them.
static void append_zeros(IrcCode *c, IrcValue **array, NewNodes nodes, size_t width, size_t start) {
  IrcValue *begin = irc_scale_index(c, nodes.begin, width, start), *count = irc_scale_index(c, nodes.count, width, 0);
  IrcValue *end = irc_add_indices(&c->b, begin, count), *zero = irc_zero_element(c, (*array)->type->element);
  irc_reserve(c, array, end);
  if (irc_is_int_constant(count, 1)) {
    irc_set_item(c, array, begin, zero);
    return;
  }

  irc_set_item(c, array, irc_open_for(c, begin, end), zero);
  irc_close_scope(c);
}

// Gives the new parents of `level` all that hangs from them, down to the values or to a level that starts empty.
static void add_subtrees(IrcCode *c, IrcStorage *s, size_t level, NewNodes parents) {
  for (; level < s->format->levels.count; level++) {
    IrcLevelKind kind = s->format->levels.items[level].kind;
    if (kind == IRC_DENSE_LEVEL) {
      IrcValue *size = irc_level_size(c, s, level);
      parents.begin = irc_multiply_indices(&c->b, parents.begin, size);
      parents.count = irc_multiply_indices(&c->b, parents.count, size);
    } else if (kind == IRC_SINGLETON_LEVEL) {
      if (s->coordinates[level]) append_zeros(c, &s->coordinates[level], parents, 1, 0);
    } else {
      append_zeros(c, &s->positions[level], parents, kind == IRC_LOOSE_LEVEL ? 2 : 1, 1);
      return;
    }
  }
  append_zeros(c, &s->values, parents, 1, 0);
}

IrcStorage *irc_resume_storage(IrcCode *c, const IrcStorage *s) {
  IrcStorage *copy = irc_copy_storage(c->ctx, s);
  irc_track_variable(c, &copy->values);
  for (size_t l = 0; l < s->format->levels.count; l++) {
    if (copy->positions[l]) irc_track_variable(c, &copy->positions[l]);
    if (copy->coordinates[l]) irc_track_variable(c, &copy->coordinates[l]);
    if (copy->counts[l]) irc_track_variable(c, &copy->counts[l]);
  }
  return copy;
}

// Stops the program unless the blocks divide the sizes, and the leading dense levels have a size that memory could
// have.
static void check_sizes(IrcCode *c, const IrcStorage *s) {
  IrcValue *nodes = c->one;
  for (size_t l = 0; l < s->format->levels.count; l++) {
    const IrcSparseLevel *level = &s->format->levels.items[l];
    IrcValue *size = s->sizes.items[level->dim];
    if (level->is_within_block)
      irc_insist(c, irc_same(c, irc_remainder(c, size, level->block), c->zero), "its blocks do not divide its size");

    if (level->kind != IRC_DENSE_LEVEL) nodes = c->one;
    else if (nodes == c->one) nodes = irc_level_size(c, s, l);
    else nodes = irc_call_runtime(&c->b, "irc_alloc_size", IRC_VALUES(nodes, irc_level_size(c, s, l)), c->ctx->index);
  }
}

IrcStorage *irc_begin_storage(IrcCode *c, const IrcSparseFormat *format, const IrcType *element, IrcValues sizes) {
  enum { FIRST_CAPACITY = 16 };
  IrcStorage *s = irc_new_storage(c->ctx, format, element, sizes);
  if (IRC_LAST(format->levels).kind == IRC_STRUCTURED_LEVEL) {
    IrcSparseFormat *unpacked = irc_copy_format(c->ctx, format);
    IRC_LAST(unpacked->levels).kind = IRC_DENSE_LEVEL;
    IRC_LAST(unpacked->levels).properties = 0;
    s->final_format = format;
    s->format = format = unpacked;
  }
  check_sizes(c, s);

  for (size_t l = 0; l < format->levels.count; l++)
    if (irc_level_has_positions(&format->levels.items[l])) s->counts[l] = c->zero;

  // Only the first array has any items yet, apart from the zero that positions start with. As in MLIR, loose ones
  // have that too, so one is to spare.
  IrcSparseArrays arrays = irc_sparse_arrays(c->ctx, format, element);
  for (size_t i = 0; i < arrays.count; i++) {
    const IrcSparseArray *array = &arrays.items[i];
    IrcValue *length = i ? irc_const_index(&c->b, FIRST_CAPACITY) : irc_used_length(c, s, array);
    if (!i && format->levels.items[array->level].kind == IRC_LOOSE_LEVEL) length = irc_successor(c, length);
    bool is_zeroed = !i || array->kind == IRC_POSITIONS;
    *irc_array_of(s, array) = (is_zeroed ? irc_zeroed_array : irc_new_array)(c, array->element, length);
  }
  return irc_resume_storage(c, s);
}

// Inserting.

// Stops the program unless `number` fits in `width` bits. `bound` is above it, if it is a constant.
static void check_width(IrcCode *c, IrcValue *number, int64_t width, const IrcValue *bound, const char *message) {
  int64_t known;
  if (!width || width == 64 || (bound && irc_match_int(bound, &known) && known <= INT64_C(1) << width)) return;

  IrcValue *narrow = irc_convert_int(&c->b, number, irc_integer_type(c->ctx, (uint32_t)width), false);
  irc_insist(c, irc_same(c, irc_convert_int(&c->b, narrow, c->ctx->index, false), number), message);
}

static void set_coordinate(IrcCode *c, IrcStorage *s, size_t level, IrcValue *position, IrcValue *coordinate) {
  check_width(c, coordinate, s->format->coordinate_width, irc_level_size(c, s, level),
              "a coordinate does not fit in crdWidth");
  IrcValue *slot, **array = irc_coordinate_slot(c, s, level, position, &slot);
  irc_set_item(c, array, slot, coordinate);
}

IrcValue *irc_append_child(IrcCode *c, IrcStorage *s, size_t level, IrcValue *parent, IrcValue *coordinate) {
  const IrcSparseLevel *own = &s->format->levels.items[level];
  if (own->kind == IRC_DENSE_LEVEL) return irc_find_child(c, s, level, irc_node_at(c, parent), coordinate).position;
  if (own->kind == IRC_SINGLETON_LEVEL) {
    set_coordinate(c, s, level, parent, coordinate);
    return parent;
  }

  IrcValue *position = s->counts[level];
  s->counts[level] = irc_successor(c, position);
  irc_set_item(c, &s->positions[level], irc_successor(c, irc_position_slot(c, own, parent)), s->counts[level]);

  size_t width = level == irc_interleaved_start(s->format) ? s->format->levels.count - level : 1;
  irc_reserve(c, &s->coordinates[level], irc_scale_index(c, s->counts[level], width, 0));
  set_coordinate(c, s, level, position, coordinate);
  add_subtrees(c, s, level + 1, (NewNodes){position, c->one});
  return position;
}

IrcValue *irc_insert_child(IrcCode *c, IrcStorage *s, size_t level, IrcValue *parent, IrcValue *coordinate) {
  const IrcSparseLevel *own = &s->format->levels.items[level];
  if (!irc_level_has_positions(own) || own->properties & IRC_NONUNIQUE)
    return irc_append_child(c, s, level, parent, coordinate);

  IrcRange children = irc_children(c, s, level, irc_node_at(c, parent));
  IrcValue **position = irc_new_variable(c, irc_subtract_indices(&c->b, children.end, c->one));
  IrcValue **is_new = irc_new_variable(c, c->yes);
  irc_open_if(c, irc_below(c, children.begin, children.end));
  *is_new = irc_negation(c, irc_same(c, irc_coordinate_at(c, s, level, *position), coordinate));
  irc_close_scope(c);

  irc_open_if(c, *is_new);
  *position = irc_append_child(c, s, level, parent, coordinate);
  irc_close_scope(c);
  return *position;
}

IrcValue *irc_insert_entry(IrcCode *c, IrcStorage *s, IrcValues coordinates, IrcValue *value) {
  IrcValue *position = c->zero;
  for (size_t l = 0; l < coordinates.count; l++) position = irc_insert_child(c, s, l, position, coordinates.items[l]);
  irc_set_item(c, &s->values, position, value);
  return position;
}

// Finishing.

// The ends that were set can only fall if a parent got a child after a later parent did.
static void finish_positions(IrcCode *c, IrcStorage *s, size_t level) {
  const IrcSparseLevel *own = &s->format->levels.items[level];
  IrcValue **positions = &s->positions[level];
  check_width(c, s->counts[level], s->format->position_width, NULL, "a position does not fit in posWidth");

  IrcValue **end = irc_new_variable(c, c->zero), **is_in_order = irc_new_variable(c, c->yes);
  IrcValue *slot = irc_position_slot(c, own, irc_open_for(c, c->zero, irc_parent_count(c, s, level)));
  if (own->kind == IRC_LOOSE_LEVEL) irc_set_item(c, positions, slot, *end);

  slot = irc_successor(c, slot);
  IrcValue *own_end = irc_index_item(c, *positions, slot);
  own_end = irc_choose(c, irc_same(c, own_end, c->zero), *end, own_end);
  *is_in_order = irc_both(c, *is_in_order, irc_at_most(c, *end, own_end));
  *end = own_end;
  irc_set_item(c, positions, slot, *end);
  irc_close_scope(c);
  irc_insist(c, *is_in_order, "its entries were not inserted in the order of its levels");
}

// Keeps n of each m elements: those that are not zero, and as many of the first zeros as make up the number.
static IrcStorage *pack_structured(IrcCode *c, const IrcStorage *unpacked) {
  size_t level = unpacked->format->levels.count - 1;
  size_t n = (size_t)IRC_LAST(unpacked->final_format->levels).n, m = (size_t)IRC_LAST(unpacked->final_format->levels).m;
  IrcValue *blocks = irc_parent_count(c, unpacked, level), *length = irc_scale_index(c, blocks, n, 0);

  IrcStorage *s = irc_copy_storage(c->ctx, unpacked);
  s->format = s->final_format;
  s->final_format = NULL;
  s->coordinates[level] = irc_new_array(c, irc_coordinate_type(c->ctx, s->format), length);
  s->values = irc_new_array(c, s->element, length);
  s = irc_resume_storage(c, s);

  IrcValue **position = irc_new_variable(c, c->zero);
  IrcRange block = irc_children(c, unpacked, level, irc_node_at(c, irc_open_for(c, c->zero, blocks)));
  IrcValue **spare = irc_new_variable(c, irc_const_index(&c->b, (int64_t)n));
  IrcValue *is_nonzero = irc_is_nonzero(c, irc_item(c, unpacked->values, irc_open_for(c, block.begin, block.end)));
  *spare = irc_subtract_indices(&c->b, *spare, irc_choose(c, is_nonzero, c->one, c->zero));
  irc_close_scope(c);
  irc_insist(c, irc_at_most(c, *spare, irc_const_index(&c->b, (int64_t)n)),
             irc_format(&c->ctx->scratch, "more than %zu of %zu adjacent elements are not zero", n, m));

  IrcValue *at = irc_open_for(c, block.begin, block.end), *value = irc_item(c, unpacked->values, at);
  is_nonzero = irc_is_nonzero(c, value);
  irc_open_if(c, irc_either(c, is_nonzero, irc_below(c, c->zero, *spare)));
  *spare = irc_subtract_indices(&c->b, *spare, irc_choose(c, is_nonzero, c->zero, c->one));
  set_coordinate(c, s, level, *position, irc_subtract_indices(&c->b, at, block.begin));
  irc_set_item(c, &s->values, *position, value);
  *position = irc_successor(c, *position);
  irc_close_scopes(c, c->scopes.count - 3);
  return s;
}

IrcStorage *irc_finish_storage(IrcCode *c, IrcStorage *s) {
  for (size_t l = 0; l < s->format->levels.count; l++)
    if (s->positions[l]) finish_positions(c, s, l);
  return s->final_format ? pack_structured(c, s) : s;
}

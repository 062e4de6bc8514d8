// The forms that a vector is held in, and how one is made from another.
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/vector/vectors.h"

int64_t irc_piece_width(const IrcType *element, int64_t length) {
  if (!irc_is_lane_type(element)) return 1;
  int64_t width = IRC_WIDEST_SIMD / element->width;
  while (length % width) width /= 2;
  return width * element->width >= IRC_NARROWEST_SIMD ? width : 1;
}

size_t irc_piece_count(const IrcType *vector) {
  int64_t width = irc_piece_width(vector->element, irc_row_length(vector->shape));
  int64_t count = irc_element_count(vector) / width;
  return width > 1 && count <= IRC_MOST_PIECES ? (size_t)count : 0;
}

static IrcVectorState *state_of(const IrcConversion *conversion) { return conversion->state; }

// What is kept in a vector must outlast the op that made it.
static IrcValues keep(const IrcConversion *conversion, IrcValues values) {
  return irc_values(irc_arena_copy(conversion->arena, values.items, values.count, sizeof *values.items), values.count);
}

IrcVector *irc_new_vector(IrcConversion *conversion, const IrcType *type) {
  IrcVector *vector = IRC_NEW(conversion->arena, IrcVector);
  vector->type = irc_is_vector(type) ? type : irc_vector_type(conversion->ctx, (IrcInts){0}, type);
  return vector;
}

IrcVector *irc_splat_vector(IrcConversion *conversion, const IrcType *type, IrcValue *lane) {
  IrcVector *vector = irc_new_vector(conversion, type);
  vector->splat = lane;
  return vector;
}

// A vector that no converter has defined came through control flow, as its parts.
IrcVector *irc_vector_of(IrcConversion *conversion, IrcValue *value) {
  if (!irc_is_vector(value->type)) return irc_splat_vector(conversion, value->type, value);
  IrcVector *vector = irc_map_get(&state_of(conversion)->vectors, value);
  if (vector) return vector;
  IrcValues parts = irc_parts(conversion, &value);
  vector = irc_new_vector(conversion, value->type);
  if (irc_is_vector(parts.items[0]->type)) vector->whole = parts.items[0];
  else vector->pieces = parts;
  irc_map_put(&state_of(conversion)->vectors, value, vector);
  return vector;
}

static const IrcOp *global_of(IrcConversion *conversion, const IrcAttr *dense) {
  IrcContext *ctx = conversion->ctx;
  IrcOp *global = irc_map_get(state_of(conversion)->constants, dense);
  if (global) return global;
  IrcOp *function = irc_enclosing(conversion->builder.before, IRC_TRAIT_FUNCTION);
  IrcBuilder b = irc_builder_before(ctx, function);
  IrcStr name = irc_str(irc_format(&ctx->scratch, "lanes%zu", state_of(conversion)->constants->count));
  global = irc_low_global(&b, irc_fresh_symbol_name(ctx, irc_parent(function), name), dense->type->element,
                          irc_element_count(dense->type));
  irc_symbol_make_private(ctx, global);
  irc_low_global_set_initial_value(ctx, global, dense);
  irc_low_global_set_constant(ctx, global, true);
  irc_map_put(state_of(conversion)->constants, dense, global);
  return global;
}

IrcVector *irc_constant_vector(IrcConversion *conversion, const IrcAttr *dense) {
  IrcContext *ctx = conversion->ctx;
  IrcBuilder *b = &conversion->builder;
  const IrcType *element = dense->type->element;
  IrcVector *vector = irc_new_vector(conversion, dense->type);
  if (irc_attr_is_splat(dense)) {
    const IrcType *signless = irc_signless_type(ctx, element);
    IrcValue *lane = irc_arith_constant(b, irc_bits_attr(ctx, signless, irc_dense_number(&ctx->scratch, dense, 0)));
    vector->splat = irc_with_signedness(b, lane, element);
    return vector;
  }
  const IrcAttr *name = irc_symbol_attr(ctx, irc_symbol_name(global_of(conversion, dense)));
  vector->array = irc_low_address_of(b, name, irc_low_ptr_type(ctx, element));
  vector->is_shared = true;
  return vector;
}

static bool has_array_at(const IrcVector *vector, const IrcBlock *block) {
  if (!vector->array || !vector->is_local) return vector->array != NULL;
  while (block && block != irc_value_block(vector->array)) block = block->region->op->block;
  return block != NULL;
}

static IrcBuilder just_after(IrcContext *ctx, const IrcValue *value) {
  return value->is_argument ? irc_builder_before(ctx, value->owner.block->first)
                            : irc_builder_after(ctx, value->owner.op);
}

static void fill_array(IrcConversion *conversion, IrcVector *vector) {
  IrcBuilder *b = &conversion->builder;
  IrcView array = irc_view(conversion, vector);
  array.vector = NULL;
  array.pointer = vector->array;
  if (vector->splat) {
    irc_copy_lanes(conversion, vector->type->shape, array, irc_view(conversion, vector));
  } else if (vector->limits.count) {
    for (IrcWalk w = irc_walk(conversion, vector->type->shape, NULL); irc_step(&w);)
      irc_write(&w, array, irc_is_within(&w.b, w.position, vector->limits));
  }
  for (size_t i = 0; !vector->splat && i < vector->pieces.count; i++) {
    IrcValue *piece = vector->pieces.items[i];
    if (!piece) continue;
    IrcValue *index = irc_const_index(b, (int64_t)i * irc_element_count(irc_simd_vector(piece->type)));
    irc_low_store_lanes(b, piece, vector->array, IRC_VALUES(index, irc_const_index(b, 1)), NULL);
  }
}

// A struct is unpacked where it is defined, and so outside any loop that only reads it.
void irc_need_array(IrcConversion *conversion, const IrcBuilder *b, IrcVector *vector) {
  if (has_array_at(vector, b->block)) return;
  IrcBuilder saved = conversion->builder;
  int64_t count = irc_element_count(vector->type);
  conversion->builder = vector->whole ? just_after(b->ctx, vector->whole) : *b;
  vector->array = irc_low_local(&conversion->builder, count, irc_low_ptr_type(b->ctx, vector->type->element));
  vector->is_local = !vector->whole && (vector->splat || vector->limits.count || vector->pieces.count);
  vector->is_shared = false;
  state_of(conversion)->stack_bytes += count * irc_container_width(vector->type->element->width) / 8;
  if (vector->whole) irc_low_store_lanes(&conversion->builder, vector->whole, vector->array, IRC_NO_VALUES, NULL);
  else fill_array(conversion, vector);
  conversion->builder = saved;
}

IrcValue *irc_whole_vector(IrcConversion *conversion, IrcVector *vector) {
  if (vector->whole) return vector->whole;
  irc_need_array(conversion, &conversion->builder, vector);
  return irc_low_load_lanes(&conversion->builder, vector->array, vector->start, NULL, NULL, vector->type);
}

IrcVector *irc_part_of_vector(IrcConversion *conversion, IrcVector *source, const IrcType *type, IrcValues start) {
  if (source->splat) return irc_splat_vector(conversion, type, source->splat);
  IrcVector *part = irc_new_vector(conversion, type);
  if (!irc_is_vector(type) || irc_piece_count(part->type)) {
    IrcView to = irc_view(conversion, part), from = {source, NULL, start, to.strides};
    irc_copy_lanes(conversion, part->type->shape, to, from);
    return part;
  }
  irc_need_array(conversion, &conversion->builder, source);
  start = irc_values_copy(conversion->ctx, start);
  IRC_PUSH_ALL(&conversion->ctx->scratch, &start, source->start);
  part->array = source->array;
  part->start = keep(conversion, start);
  part->is_shared = source->is_shared = true;
  return part;
}

IrcVector *irc_take_array(IrcConversion *conversion, IrcValue *operand) {
  const IrcVector *source = irc_vector_of(conversion, operand);
  if (!source->array || source->is_shared || !irc_has_one_use(operand) ||
      irc_value_block(source->array) != conversion->builder.block)
    return NULL;
  IrcVector *vector = irc_new_vector(conversion, source->type);
  vector->array = source->array;
  return vector;
}

IrcVector *irc_editable_vector(IrcConversion *conversion, IrcValue *operand) {
  IrcVector *source = irc_vector_of(conversion, operand);
  IrcVector *copy = source->splat || source->pieces.count ? NULL : irc_take_array(conversion, operand);
  if (copy) return copy;
  copy = irc_splat_vector(conversion, source->type, source->splat);
  IrcView to = irc_view(conversion, copy);
  if (!source->splat) irc_copy_lanes(conversion, source->type->shape, to, irc_view(conversion, source));
  return copy;
}

static void name_after(IrcContext *ctx, const IrcVector *vector, const IrcValue *result) {
  if (!irc_has_source_name(result)) return;
  if (vector->array && !vector->is_shared) irc_inherit_name(vector->array, result);
  for (size_t i = 0; i < vector->pieces.count; i++) {
    IrcValue *piece = vector->pieces.items[i];
    if (vector->pieces.count == 1) irc_inherit_name(piece, result);
    else if (!piece->name_length)
      irc_set_name(piece, irc_str(irc_format(&ctx->arena, "%.*s_%zu", IRC_STR_ARGS(irc_value_name(result)), i)));
  }
}

IrcStatus irc_converted_to_vectors(IrcConversion *conversion, IrcOp *op, IrcVector *const *vectors) {
  for (size_t i = 0; i < op->result_count; i++) {
    IrcValue *result = op->results[i];
    if (!irc_is_vector(result->type)) {
      irc_replace_value(&conversion->builder, result, irc_read_lane(conversion, vectors[i], 0));
      continue;
    }
    vectors[i]->limits = keep(conversion, vectors[i]->limits);
    name_after(conversion->ctx, vectors[i], result);
    irc_map_put(&state_of(conversion)->vectors, result, vectors[i]);
  }
  if (state_of(conversion)->stack_bytes > IRC_MAX_VECTOR_STACK)
    return irc_op_error(conversion->ctx, op,
                        "cannot be compiled: the vectors of its function would take more than %d bytes of stack",
                        IRC_MAX_VECTOR_STACK);
  irc_erase_op(&conversion->builder, op);
  return IRC_OK;
}

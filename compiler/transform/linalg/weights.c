#include "compiler/transform/linalg/weights.h"

#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/transform/overlap.h"

enum { CACHE_LINE_BYTES = 64 };

const IrcAttr *irc_constant_weights(IrcContext *ctx, const IrcStream *stream) {
  const IrcOp *get = irc_defined_by(stream->memref, IRC_OP_MEMREF_GET_GLOBAL);
  if (!get || stream->shifting_map || stream->memref->type->layout) return NULL;

  const IrcOp *global = irc_lookup_symbol(ctx, get, irc_memref_get_global_name(get));
  const IrcAttr *elements = irc_memref_global_initial_value(global);
  return irc_memref_global_constant(global) && irc_attr_is(elements, IRC_ATTR_DENSE) && !irc_attr_is_splat(elements)
             ? elements
             : NULL;
}

int64_t irc_offset_of_point(const IrcNest *nest, const IrcStream *stream, IrcLoops loops, int64_t point) {
  int64_t offset = 0;
  for (size_t i = loops.count; i--;) {
    int64_t size = irc_estimate(nest->sizes[loops.items[i]]);
    offset += point % size * irc_estimate(stream->steps[loops.items[i]]);
    point /= size;
  }
  return offset;
}

float irc_read_f32(const char *bytes, int64_t at) {
  const unsigned char *from = (const unsigned char *)bytes + at * (int64_t)sizeof(float);
  uint32_t bits = from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
  float number;
  memcpy(&number, &bits, sizeof number);
  return number;
}

void irc_write_f32(char *bytes, int64_t at, float number) {
  uint32_t bits;
  memcpy(&bits, &number, sizeof bits);
  for (int64_t i = 0; i < (int64_t)sizeof bits; i++) bytes[at * (int64_t)sizeof bits + i] = (char)(bits >> 8 * i);
}

const IrcAttr *irc_packing_key(IrcContext *ctx, const IrcAttr *weights, IrcInts description) {
  return irc_array_attr(ctx, IRC_ATTRS(weights, irc_dense_array_attr(ctx, ctx->index, description)));
}

static IrcOp *function_at(const IrcBuilder *b) {
  IrcOp *parent = b->block->region->op;
  return irc_has_trait(parent, IRC_TRAIT_FUNCTION) ? parent : irc_enclosing(parent, IRC_TRAIT_FUNCTION);
}

static IrcValue *first_element_of(IrcBuilder *b, const IrcOp *global) {
  const IrcAttr *name = irc_symbol_attr(b->ctx, irc_symbol_name(global));
  return irc_first_element(b, irc_memref_get_global(b, name, irc_memref_global_type(global)));
}

IrcValue *irc_find_packed(IrcBuilder *b, const IrcTable *packed, const IrcAttr *key) {
  const IrcOp *global = irc_map_get(packed, key);
  return global && global->block == function_at(b)->block ? first_element_of(b, global) : NULL;
}

IrcValue *irc_add_packed(IrcBuilder *b, IrcTable *packed, const IrcAttr *key, const IrcType *element, IrcStr bytes) {
  IrcContext *ctx = b->ctx;
  IrcOp *function = function_at(b);
  IrcInts shape = IRC_INTS((int64_t)(bytes.length / irc_element_bytes(element)));

  IrcBuilder top = irc_builder_at(b, function->block, function);
  IrcOp *global = irc_memref_global(&top, irc_fresh_symbol_name(ctx, irc_parent(function), irc_str("packed")),
                                    irc_memref_type(ctx, shape, element, NULL, NULL));
  irc_symbol_make_private(ctx, global);
  irc_memref_global_set_constant(ctx, global, true);
  irc_memref_global_set_alignment(ctx, global, CACHE_LINE_BYTES);
  global->attrs[IRC_MEMREF_GLOBAL_INITIAL_VALUE] = irc_dense_attr(ctx, irc_tensor_type(ctx, shape, element), bytes);

  irc_map_put(packed, key, global);
  return first_element_of(b, global);
}

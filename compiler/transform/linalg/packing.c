#include "compiler/transform/linalg/packing.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/linalg/weights.h"

static IrcLoops depth_loops(IrcContext *ctx, const IrcNest *nest, const IrcStream *stream) {
  IrcLoops loops = {0};
  for (size_t i = 0; i < nest->reductions.count; i++)
    if (irc_moves_in(stream, nest->reductions.items[i])) IRC_PUSH(&ctx->scratch, &loops, nest->reductions.items[i]);
  return loops;
}

bool irc_can_pack(IrcContext *ctx, const IrcNest *nest, const IrcStream *stream, size_t column) {
  const IrcAttr *weights = stream->memref ? irc_constant_weights(ctx, stream) : NULL;
  if (!weights || !irc_constant_of(nest->sizes[column])) return false;

  for (size_t i = 0; i < nest->parallel.count; i++)
    if (irc_moves_in(stream, nest->parallel.items[i]) != (nest->parallel.items[i] == column)) return false;

  IrcLoops depth = depth_loops(ctx, nest, stream);
  for (size_t i = 0; i < depth.count; i++)
    if (!irc_constant_of(nest->sizes[depth.items[i]])) return false;

  // Windows that slide over a constant would each get a copy of what they share.
  int64_t count = irc_estimate(nest->sizes[column]) * irc_estimate_trips(nest, depth);
  return count > 0 && count <= irc_element_count(weights->type);
}

static IrcStr packed_bytes(IrcContext *ctx, const IrcNest *nest, const IrcStream *stream, IrcPacking packing) {
  const IrcAttr *weights = irc_constant_weights(ctx, stream);
  IrcLoops loops = depth_loops(ctx, nest, stream);
  int64_t columns = irc_estimate(nest->sizes[packing.column]), depth = irc_estimate_trips(nest, loops);
  int64_t step = irc_estimate(stream->steps[packing.column]), size = (int64_t)irc_element_bytes(weights->type->element);

  int64_t padded = irc_round_up(columns, packing.padding);
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, (size_t)(padded * depth * size)), *row = bytes;
  for (int64_t left = 0; left < columns; left += packing.width) {
    int64_t width = padded - left < packing.width ? padded - left : packing.width;
    for (int64_t k = 0; k < depth; k++, row += width * size) {
      const char *first = weights->bytes.data + (irc_offset_of_point(nest, stream, loops, k) + left * step) * size;
      for (int64_t j = 0; j < width && left + j < columns; j++)
        memcpy(row + j * size, first + j * step * size, (size_t)size);
    }
  }
  return irc_str_n(bytes, (size_t)(row - bytes));
}

static IrcStr paired_blocks(IrcContext *ctx, IrcStr bytes, size_t blocks) {
  size_t size = bytes.length / blocks, length = (blocks + 1) / 2 * size;
  unsigned char *paired = IRC_NEW_ARRAY(&ctx->arena, unsigned char, length);
  for (size_t block = 0; block < blocks; block++)
    for (size_t i = 0; i < size; i++)
      paired[block / 2 * size + i] |= (unsigned char)((bytes.data[block * size + i] & 0xF) << block % 2 * 4);
  return irc_str_n((const char *)paired, length);
}

IrcValue *irc_pack_columns(IrcBuilder *b, const IrcNest *nest, const IrcStream *stream, IrcPacking packing,
                           IrcTable *packed) {
  IrcContext *ctx = b->ctx;
  const IrcAttr *weights = irc_constant_weights(ctx, stream);
  IrcLoops loops = depth_loops(ctx, nest, stream);
  IRC_PUSH(&ctx->scratch, &loops, packing.column);

  IrcInts description = {0};
  IRC_PUSH_ALL(&ctx->scratch, &description, IRC_INTS(packing.width, packing.padding, packing.pairs_blocks));
  for (size_t i = 0; i < loops.count; i++) {
    IRC_PUSH(&ctx->scratch, &description, irc_estimate(nest->sizes[loops.items[i]]));
    IRC_PUSH(&ctx->scratch, &description, irc_estimate(stream->steps[loops.items[i]]));
  }

  const IrcAttr *key = irc_packing_key(ctx, weights, description);
  IrcValue *pointer = irc_find_packed(b, packed, key);
  if (!pointer) {
    IrcStr bytes = packed_bytes(ctx, nest, stream, packing);
    size_t blocks = (size_t)(irc_round_up(irc_estimate(nest->sizes[packing.column]), packing.width) / packing.width);
    if (packing.pairs_blocks) bytes = paired_blocks(ctx, bytes, blocks);
    pointer = irc_add_packed(b, packed, key, packing.pairs_blocks ? irc_i8_type(ctx) : weights->type->element, bytes);
  }

  irc_set_name(pointer, irc_str("weights"));
  return pointer;
}

IrcValue *irc_set_packed_steps(IrcBuilder *b, const IrcNest *nest, IrcStream *stream, IrcValue *width) {
  IrcLoops loops = depth_loops(b->ctx, nest, stream);
  int64_t rows = 1;
  for (size_t i = loops.count; i--; rows *= irc_estimate(nest->sizes[loops.items[i]]))
    stream->steps[loops.items[i]] = rows == 1 ? width : irc_multiply_indices(b, width, irc_const_index(b, rows));
  return irc_const_index(b, rows);
}

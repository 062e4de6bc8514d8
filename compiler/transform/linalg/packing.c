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

// Each block has an even number of rows once it is padded.
static IrcStr paired_rows(IrcContext *ctx, IrcStr bytes, int64_t columns, int64_t most_width) {
  int64_t depth = (int64_t)bytes.length / columns, pairs = irc_round_up(depth, 2) / 2;
  unsigned char *paired = IRC_NEW_ARRAY(&ctx->arena, unsigned char, (size_t)(pairs * columns));

  for (int64_t left = 0; left < columns; left += most_width) {
    int64_t width = columns - left < most_width ? columns - left : most_width;
    for (int64_t k = 0; k < depth; k++) {
      const unsigned char *row = (const unsigned char *)bytes.data + left * depth + k * width;
      for (int64_t j = 0; j < width; j++)
        paired[left * pairs + k / 2 * width + j] |= (unsigned char)((row[j] & 0xF) << k % 2 * 4);
    }
  }
  return irc_str_n((const char *)paired, (size_t)(pairs * columns));
}

IrcValue *irc_pack_columns(IrcBuilder *b, const IrcNest *nest, const IrcStream *stream, IrcPacking packing,
                           IrcTable *packed) {
  IrcContext *ctx = b->ctx;
  const IrcAttr *weights = irc_constant_weights(ctx, stream);
  IrcLoops loops = depth_loops(ctx, nest, stream);
  IRC_PUSH(&ctx->scratch, &loops, packing.column);

  IrcInts description = {0};
  IRC_PUSH_ALL(&ctx->scratch, &description, IRC_INTS(packing.width, packing.padding, packing.pairs_rows));
  for (size_t i = 0; i < loops.count; i++) {
    IRC_PUSH(&ctx->scratch, &description, irc_estimate(nest->sizes[loops.items[i]]));
    IRC_PUSH(&ctx->scratch, &description, irc_estimate(stream->steps[loops.items[i]]));
  }

  const IrcAttr *key = irc_packing_key(ctx, weights, description);
  IrcValue *pointer = irc_find_packed(b, packed, key);
  if (!pointer) {
    IrcStr bytes = packed_bytes(ctx, nest, stream, packing);
    if (packing.pairs_rows) bytes = paired_rows(ctx, bytes, irc_estimate(nest->sizes[packing.column]), packing.width);
    pointer = irc_add_packed(b, packed, key, packing.pairs_rows ? irc_i8_type(ctx) : weights->type->element, bytes);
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

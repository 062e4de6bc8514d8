#include "compiler/transform/linalg/frames.h"

#include "compiler/analysis/alias.h"
#include "compiler/analysis/conflict.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/affine.h"
#include "compiler/transform/loop_building.h"

enum { FURTHEST_WRITE = 48, SMALLEST_HOLE = 1 << 10 };  // In ops, and in elements.

// The part of `buffer` that the op overwrites, if it touches no more of it.
static const IrcValue *overwritten_part(const IrcOp *op, const IrcValue *buffer) {
  bool is_copy = op->id == IRC_OP_MEMREF_COPY;
  if (!is_copy && (op->id != IRC_OP_LINALG_GENERIC || !irc_overwrites(op, op->operand_count - 1))) return NULL;

  for (size_t i = 0; i + 1 < op->operand_count; i++)
    if (irc_is_memref(op->operands[i]->type) && irc_may_overlap(op->operands[i], buffer)) return NULL;
  IRC_WALK(inner, op) {
    if (irc_own_effects(inner)) return NULL;
  }

  const IrcOp *subview = irc_defined_by(IRC_LAST(irc_operands(op)), IRC_OP_MEMREF_SUBVIEW);
  return subview && subview->operands[0] == buffer ? irc_result(subview) : NULL;
}

static IrcPointBox box_of(IrcArena *arena, const IrcType *part, const IrcType *whole) {
  IrcPointBox box = {0};
  if (irc_type_rank(part) != irc_type_rank(whole) || part->offset < 0 || irc_element_count(part) < SMALLEST_HOLE)
    return box;

  for (size_t dim = 0; dim < irc_type_rank(whole); dim++) {
    int64_t first = part->offset / whole->strides.items[dim] % whole->shape.items[dim];
    if (part->strides.items[dim] != whole->strides.items[dim] ||
        first + part->shape.items[dim] > whole->shape.items[dim])
      return (IrcPointBox){0};

    IRC_PUSH(arena, &box.first, first);
    IRC_PUSH(arena, &box.end, first + part->shape.items[dim]);
  }
  return box;
}

IrcPointBox irc_find_hole(IrcContext *ctx, IrcArena *arena, const IrcOp *generic) {
  const IrcValue *buffer = IRC_LAST(irc_operands(generic));
  if (!irc_filled_value(generic) || !irc_defined_by(buffer, IRC_OP_MEMREF_ALLOC) || buffer->type->layout ||
      irc_element_count(buffer->type) < SMALLEST_HOLE ||
      IRC_LAST(irc_linalg_maps(generic)) != irc_identity_map(ctx, irc_type_rank(buffer->type)))
    return (IrcPointBox){0};

  const IrcOp *op = generic->next;
  for (size_t distance = 0; op && distance < FURTHEST_WRITE; distance++, op = op->next) {
    if (!irc_may_conflict(generic, op)) continue;
    const IrcValue *part = overwritten_part(op, buffer);
    return part ? box_of(arena, part->type, buffer->type) : (IrcPointBox){0};
  }
  return (IrcPointBox){0};
}

// Where the hole's `edge` lies in this tile of the loop.
static IrcValue *edge_in_tile(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t edge) {
  IrcValue *at = irc_const_index(b, edge);
  if (nest->corner && nest->corner[loop]) {
    IrcValue *past = irc_subtract_indices(b, at, nest->corner[loop]);
    at = irc_larger_index(b, past, irc_const_index(b, 0));
  }
  return irc_smaller_index(b, at, nest->sizes[loop]);
}

// The loop at `depth` runs from `first` to `end`, and those inside it are whole.
static void fill_slab(IrcBuilder b, const IrcNest *nest, IrcPoint outer, size_t depth, IrcValue *first, IrcValue *end) {
  if (irc_constant_of(first) && irc_constant_of(end) && irc_estimate(first) >= irc_estimate(end)) return;

  IrcPoint point = irc_arena_copy(&b.ctx->scratch, outer, nest->loop_count, sizeof *outer);
  point[nest->parallel.items[depth]] = irc_enter_loop(&b, first, end, 1);
  for (size_t i = depth + 1; i < nest->parallel.count; i++)
    point[nest->parallel.items[i]] = irc_enter_loop(&b, NULL, nest->sizes[nest->parallel.items[i]], 1);
  irc_store_results(&b, nest, point, irc_next_sums(&b, nest, point, IRC_NO_VALUES));
}

void irc_fill_frame(IrcBuilder b, const IrcNest *nest) {
  IrcPoint point = irc_origin_point(b.ctx, nest);
  for (size_t depth = 0; depth < nest->parallel.count; depth++) {
    size_t loop = nest->parallel.items[depth];
    IrcValue *first = edge_in_tile(&b, nest, loop, nest->hole.first.items[loop]);
    IrcValue *end = edge_in_tile(&b, nest, loop, nest->hole.end.items[loop]);
    fill_slab(b, nest, point, depth, irc_const_index(&b, 0), first);
    fill_slab(b, nest, point, depth, end, nest->sizes[loop]);
    if (depth + 1 < nest->parallel.count) point[loop] = irc_enter_loop(&b, first, end, 1);
  }
}

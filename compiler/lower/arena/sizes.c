// Upper bounds on the sizes of buffers. A dynamic size has one if it comes from constants, as that of a tile does.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/memref/memref.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/lower/arena/arena.h"
#include "compiler/lower/memref/descriptor.h"
#include "compiler/lower/memref/stack.h"

// In ops. The search has no cache, so its cost is exponential in this.
enum { DEEPEST_SEARCH = 12 };

// Signed. A bound that is known fits 32 bits, so it holds at either width of index.
typedef struct {
  int64_t low, high;
} Range;

static const Range ANY = {INT64_MIN, INT64_MAX};

static bool is_bounded(Range range) { return range.low >= INT32_MIN && range.high <= INT32_MAX; }
static Range unless_it_wraps(int64_t low, int64_t high) {
  return is_bounded((Range){low, high}) ? (Range){low, high} : ANY;
}

static Range range_of(IrcContext *ctx, const IrcValue *value, unsigned depth);

static Range range_of_dim(IrcContext *ctx, const IrcValue *memref, size_t dim, unsigned depth) {
  const IrcOp *op = irc_defining_op(memref);
  IrcInts shape = memref->type->shape;
  if (dim < shape.count && shape.items[dim] != IRC_DYNAMIC) return unless_it_wraps(shape.items[dim], shape.items[dim]);
  if (!op || !depth) return ANY;
  if (op->id == IRC_OP_MEMREF_CAST) return range_of_dim(ctx, irc_memref_cast_source(op), dim, depth - 1);
  if (dim >= shape.count) return ANY;

  // Its place among the dynamic sizes.
  size_t position = irc_count_dynamic((IrcInts){shape.items, dim, 0});
  if (op->id == IRC_OP_MEMREF_ALLOC || op->id == IRC_OP_MEMREF_ALLOCA)
    return range_of(ctx, irc_memref_alloc_dynamic_sizes(op).items[position], depth - 1);

  // The positions agree only if the subview drops no dynamic dimension.
  if (op->id != IRC_OP_MEMREF_SUBVIEW) return ANY;
  IrcValues sizes = irc_slice_list(op, IRC_SLICE_SIZES).values;
  return sizes.count == irc_count_dynamic(shape) ? range_of(ctx, sizes.items[position], depth - 1) : ANY;
}

static Range range_of_induction_variable(IrcContext *ctx, const IrcValue *argument, unsigned depth) {
  const IrcOp *loop = argument->owner.block->region->op;
  if (loop->id != IRC_OP_SCF_FOR || argument->index || irc_scf_for_unsigned_cmp(loop)) return ANY;

  int64_t end = range_of(ctx, irc_scf_for_upper_bound(loop), depth).high;
  int64_t start = range_of(ctx, irc_scf_for_lower_bound(loop), depth).low;
  return (Range){start, end == INT64_MAX ? end : irc_max64(start, end - 1)};
}

static Range range_of_arithmetic(unsigned id, Range x, Range y) {
  if (id == IRC_OP_ARITH_MINSI) return (Range){irc_min64(x.low, y.low), irc_min64(x.high, y.high)};
  if (id == IRC_OP_ARITH_MAXSI) return (Range){irc_max64(x.low, y.low), irc_max64(x.high, y.high)};
  if (id == IRC_OP_ARITH_SELECT) return (Range){irc_min64(x.low, y.low), irc_max64(x.high, y.high)};

  // These are no greater than an operand that is not negative.
  if (id == IRC_OP_ARITH_MINUI || id == IRC_OP_ARITH_ANDI) {
    int64_t high = irc_min64(x.low >= 0 ? x.high : INT64_MAX, y.low >= 0 ? y.high : INT64_MAX);
    return unless_it_wraps(0, high);
  }
  if (id == IRC_OP_ARITH_REMUI) return y.low > 0 && is_bounded(y) ? (Range){0, y.high - 1} : ANY;

  // The bounds below fit 32 bits, so their sums and products fit 64.
  if (!is_bounded(x) || !is_bounded(y)) return ANY;
  if (id == IRC_OP_ARITH_ADDI) return unless_it_wraps(x.low + y.low, x.high + y.high);
  if (id == IRC_OP_ARITH_SUBI) return unless_it_wraps(x.low - y.high, x.high - y.low);
  if (id == IRC_OP_ARITH_MULI) {
    int64_t a = x.low * y.low, b = x.low * y.high, c = x.high * y.low, d = x.high * y.high;
    return unless_it_wraps(irc_min64(irc_min64(a, b), irc_min64(c, d)), irc_max64(irc_max64(a, b), irc_max64(c, d)));
  }
  bool divides = (id == IRC_OP_ARITH_DIVSI || id == IRC_OP_ARITH_DIVUI) && x.low >= 0 && y.low > 0;
  return divides ? (Range){x.low / y.high, x.high / y.low} : ANY;
}

static Range range_of(IrcContext *ctx, const IrcValue *value, unsigned depth) {
  const IrcOp *op = irc_defining_op(value);
  int64_t number;
  if (!depth-- || !irc_is_signless_or_index(value->type) || value->type->width < 32) return ANY;
  if (irc_match_int(value, &number)) return unless_it_wraps(number, number);
  if (!op) return range_of_induction_variable(ctx, value, depth);

  if (op->id == IRC_OP_MEMREF_DIM) {
    if (!irc_match_int(irc_memref_dim_index(op), &number)) return ANY;
    return range_of_dim(ctx, irc_memref_dim_source(op), (size_t)number, depth);
  }

  // A cast from 32 bits cannot truncate, so it keeps even a range that is open at one end.
  if (op->id == IRC_OP_ARITH_INDEX_CAST) {
    const IrcValue *source = irc_arith_index_cast_in(op);
    Range range = range_of(ctx, source, depth);
    return is_bounded(range) || source->type->width == 32 ? range : ANY;
  }

  // The operands of a binary op, or what a select chooses between.
  if (op->operand_count != 2 && op->id != IRC_OP_ARITH_SELECT) return ANY;
  IrcValues pair = irc_values_from(irc_operands(op), op->operand_count - 2);
  Range x = range_of(ctx, pair.items[0], depth), y = range_of(ctx, pair.items[1], depth);
  return range_of_arithmetic(op->id, x, y);
}

int64_t irc_bytes_of(IrcContext *ctx, const IrcType *memref) {
  int64_t count = memref->layout ? irc_static_span(memref) : irc_element_count(memref);
  return irc_static_mul(count, irc_size_bound(ctx, memref->element, false));
}

int64_t irc_bytes_needed(IrcContext *ctx, const IrcOp *allocation) {
  const IrcValue *buffer = irc_result(allocation);
  if (buffer->type->layout)
    return buffer->type->offset == IRC_DYNAMIC || irc_count_dynamic(buffer->type->strides)
               ? IRC_DYNAMIC
               : irc_bytes_of(ctx, buffer->type);

  int64_t bytes = irc_size_bound(ctx, buffer->type->element, false);
  for (size_t dim = 0; dim < irc_type_rank(buffer->type); dim++) {
    int64_t size = buffer->type->shape.items[dim];
    if (size == IRC_DYNAMIC) size = irc_max64(0, range_of_dim(ctx, buffer, dim, DEEPEST_SEARCH).high);
    bytes = irc_static_mul(bytes, size == INT64_MAX ? IRC_DYNAMIC : size);
  }
  return bytes;
}

bool irc_needs_workspace(IrcContext *ctx, const IrcOp *op) {
  if (op->id != IRC_OP_MEMREF_ALLOCA) return op->id == IRC_OP_MEMREF_ALLOC;
  int64_t bytes = irc_bytes_of(ctx, irc_result(op)->type);
  return bytes == IRC_DYNAMIC || bytes > IRC_LARGEST_LOCAL;
}

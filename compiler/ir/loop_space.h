// What the `loops` hook of an op's row says: the loops that the op runs over, how long each is, and which dimensions
// of its operands and results each goes through. The checks of its shapes, its dynamic sizes, and the linalg.generic
// that it is lowered to all follow from that.
#ifndef IRC_IR_LOOP_SPACE_H
#define IRC_IR_LOOP_SPACE_H

#include "compiler/ir/affine.h"
#include "compiler/ir/op.h"

typedef enum {
  IRC_SIZE_CONSTANT,
  IRC_SIZE_VALUE,    // An index.
  IRC_SIZE_DIM,      // Dimension `position` of a tensor or memref.
  IRC_SIZE_ELEMENT,  // The element at row-major `position` in a tensor of integers, such as a shape.
  IRC_SIZE_SUM,
  IRC_SIZE_PRODUCT,
  IRC_SIZE_QUOTIENT,
  IRC_SIZE_MAXIMUM,
} IrcSizeKind;

// An expression, which builds no ops until it is asked to.
typedef struct IrcSize IrcSize;
struct IrcSize {
  IrcSizeKind kind;
  int64_t known;  // IRC_DYNAMIC unless the types and attributes alone give it.
  bool overflows;
  IrcValue *value;
  size_t position;
  const IrcSize *lhs, *rhs;
};

// It lives in the scratch arena. A loop is an affine dimension, and those that no result goes through are reductions.
struct IrcLoopSpace {
  IrcContext *ctx;
  const IrcOp *op;
  IRC_LIST(const IrcSize *) sizes;  // By loop.
  // By operand: a subscript for each dimension, or null where it has none. Null for an operand that is not indexed.
  const IrcAffine ***operands;
  IrcAffines result;  // The subscripts of each result, unless the op updates operands instead.

  // Once either says so, the rest means nothing, and the functions below do no more.
  IrcStatus status;
  bool is_unranked;
};

// Runs the hook of an op that has one. In a module that has been verified, it cannot fail.
IrcLoopSpace irc_loop_space(IrcContext *ctx, const IrcOp *op);
// That the dimensions which share a loop can have one size.
IrcStatus irc_verify_loops(IrcContext *ctx, const IrcOp *op);

static inline bool irc_loops_are_known(const IrcLoopSpace *space) {
  return space->status == IRC_OK && !space->is_unranked;
}
static inline const IrcSize *irc_result_size(const IrcLoopSpace *space, size_t dim) {
  return space->sizes.items[space->result.items[dim]->value];
}
// What can be indexed: the dimensions of a tensor or memref, and none of anything else.
static inline IrcInts irc_indexed_shape(const IrcType *type) {
  IrcInts none = {NULL, 0, 0};
  return irc_is_tensor(type) || irc_is_memref(type) ? type->shape : none;
}
// For an operand that has all its subscripts.
const IrcAttr *irc_operand_map(const IrcLoopSpace *space, size_t operand);

// For hooks.

// With a null size, it is as long as the dimensions that it alone goes through.
const IrcAffine *irc_new_loop(IrcLoopSpace *space, const IrcSize *size);
void irc_index_operand(IrcLoopSpace *space, size_t operand, size_t dim, const IrcAffine *subscript);
// Says that an operand is indexed, even if it has no dimensions.
void irc_read_operand(IrcLoopSpace *space, size_t operand);
// Gives the results their next dimension, with a new loop, which is returned.
const IrcAffine *irc_add_result_dim(IrcLoopSpace *space, const IrcSize *size);
// Adds the loops of the maps, of which there is one for each operand.
void irc_index_by_maps(IrcLoopSpace *space, IrcAttrs maps, size_t loop_count);
// The result is the operands, which have its rank, one after another along dimension `joined`.
void irc_join_operands(IrcLoopSpace *space, size_t joined);
// Each element from the same element of every operand. One of rank 0 is the same at every point.
IrcLoopsHook irc_pointwise_loops;

// Fails with "'op' op MESSAGE", unless the space has failed already.
IRC_PRINTF(2) void irc_loops_error(IrcLoopSpace *space, const char *format, ...);
// The checks of ir/verify.h. Each returns whether the hook can go on.
bool irc_require_dims(IrcLoopSpace *space, const char *what, IrcInts dims, size_t rank);
bool irc_require_permutation(IrcLoopSpace *space, const char *what, IrcInts dims, size_t rank);

const IrcSize *irc_constant_size(IrcLoopSpace *space, int64_t size);
const IrcSize *irc_value_size(IrcLoopSpace *space, IrcValue *index);
const IrcSize *irc_dim_size(IrcLoopSpace *space, IrcValue *shaped, size_t dim);
const IrcSize *irc_element_size(IrcLoopSpace *space, IrcValue *shape, size_t position);
const IrcSize *irc_add_sizes(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y);
const IrcSize *irc_multiply_sizes(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y);
// Rounds down. `x` is not negative, and `y` is positive.
const IrcSize *irc_divide_sizes(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y);
const IrcSize *irc_larger_size(IrcLoopSpace *space, const IrcSize *x, const IrcSize *y);

#endif

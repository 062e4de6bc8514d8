// What a sum of products of bytes is to the runtime's kernels: which factor is the weights, and what each loop does.
#ifndef IRC_TRANSFORM_LINALG_BYTE_PLAN_H
#define IRC_TRANSFORM_LINALG_BYTE_PLAN_H

#include "compiler/transform/linalg/byte_packing.h"
#include "compiler/transform/linalg/nest.h"

// ext(byte) - zero_point
typedef struct {
  const IrcStream *stream;
  bool is_unsigned;
  IrcValue *zero_point;  // Null for none.
} IrcByteFactor;

typedef struct {
  const IrcNest *nest;
  IrcByteFactor inputs, weights;
  bool is_depthwise;  // Each column has inputs of its own. Nothing is packed, and there are no batches or quads.

  size_t column;     // A parallel loop in which the weights move.
  IrcLoops batches;  // The others in which they do.
  IrcLoops rows;     // Those in which they do not.
  IrcLoops depth;    // The reductions, in the order that goes through the inputs most nearly in turn.
  IrcInts quads;     // Where each starts in the inputs.
  IrcInts slots;     // By point of `depth`: which byte of which quad it is.

  const IrcAttr *elements;  // Of the weights. Null if they must be packed at run time.
  int64_t centre;           // What packing subtracts from each weight, to leave a signed byte.
} IrcBytePlan;

// Whether the generic sums such products, and does nothing else.
bool irc_multiplies_bytes(const IrcOp *generic);
bool irc_plan_byte_product(IrcContext *ctx, const IrcNest *nest, IrcBytePlan *plan);
// A constant weight, as it is packed.
int irc_centred_weight(const IrcBytePlan *plan, int64_t offset);

#endif

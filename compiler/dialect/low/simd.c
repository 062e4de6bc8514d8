// Pieces of vectors, and accesses to adjacent lanes.
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/low/low.h"

bool irc_is_lane_type(const IrcType *type) {
  if (irc_is_float(type)) return type->width == 32 || type->width == 64;
  return irc_is_signless(type) && type->width <= 64 && type->width == irc_container_width(type->width);
}

bool irc_is_valid_simd(const IrcType *simd) {
  const IrcType *vector = irc_simd_vector(simd);
  if (!irc_is_vector(vector) || irc_type_rank(vector) != 1 || vector->scalable || !irc_is_lane_type(vector->element))
    return false;
  int64_t bits = irc_static_mul(irc_element_count(vector), vector->element->width);
  return bits >= IRC_NARROWEST_SIMD && IRC_WIDEST_SIMD % bits == 0;
}

const IrcType *irc_simd_of(IrcContext *ctx, const IrcType *lane, int64_t count) {
  return irc_low_simd_type(ctx, irc_vector_type(ctx, (IrcInts){&count, 1, 0}, lane));
}

IrcStatus irc_low_lanes_verify(IrcContext *ctx, const IrcOp *op) {
  bool stores = op->id == IRC_OP_LOW_STORE_LANES;
  const IrcType *type = (stores ? op->operands[0] : irc_result(op))->type;
  const IrcType *vector = irc_is_low_simd(type) ? irc_simd_vector(type) : type;
  const IrcValue *count = stores ? irc_low_store_lanes_count(op) : irc_low_load_lanes_count(op);
  if (!irc_is_vector(vector) || vector->element != irc_pointee(op->operands[stores]->type))
    return irc_op_error(ctx, op, "needs a piece or a vector of what its pointer points to");
  if (irc_segment(op, stores + 1u).count % 2) return irc_op_error(ctx, op, "needs a stride for each index");
  if ((count && vector == type) || (!stores && !count != !irc_low_load_lanes_others(op)))
    return irc_op_error(ctx, op, "takes a count only for a piece, and in a load only with the other lanes");
  return IRC_OK;
}

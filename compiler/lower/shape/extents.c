#include "compiler/lower/shape/extents.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/stablehlo/steps.h"

static bool is_unrolled(const IrcValue *rank, int64_t *count) {
  return irc_match_int(rank, count) && *count >= 0 && *count <= IRC_MAX_RANK;
}

IrcValue *irc_shape_length(IrcBuilder *b, IrcValue *shape) { return irc_size_of_dim(b, irc_hlo_most_static(shape), 0); }

IrcValue *irc_shape_extent_at(IrcBuilder *b, IrcValue *shape, IrcValue *position) {
  return irc_hlo_fold(b, irc_tensor_extract(b, irc_hlo_most_static(shape), IRC_VALUES(position)));
}

IrcValue *irc_shape_aligned_extent(IrcBuilder *b, IrcValue *shape, IrcValue *rank, IrcValue *position) {
  IrcValue *missing = irc_subtract_indices(b, rank, irc_shape_length(b, shape));
  IrcValue *own = irc_subtract_indices(b, position, missing);
  int64_t known;
  if (irc_match_int(own, &known)) return known < 0 ? irc_const_index(b, 1) : irc_shape_extent_at(b, shape, own);

  IrcBuilder inside;
  IrcValue *is_inside = irc_arith_cmpi(b, own, irc_const_index(b, 0), IRC_CMPI_SGE);
  IrcOp *branch = irc_begin_if(b, is_inside, IRC_TYPES(b->ctx->index), &inside);
  irc_scf_yield(&inside, IRC_VALUES(irc_shape_extent_at(&inside, shape, own)));

  IrcBuilder before = irc_begin_block(b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
  irc_scf_yield(&before, IRC_VALUES(irc_const_index(&before, 1)));
  return irc_result(branch);
}

IrcValue *irc_shape_of_extents(IrcBuilder *b, IrcValues extents) {
  return irc_tensor_from_elements(b, extents, irc_tensor_type(b->ctx, IRC_INTS((int64_t)extents.count), b->ctx->index));
}

IrcValue *irc_shape_generate(IrcBuilder *b, IrcValue *rank, IrcShapeRule rule) {
  IrcContext *ctx = b->ctx;
  int64_t count;
  if (is_unrolled(rank, &count)) {
    IrcValues extents = {0};
    for (int64_t i = 0; i < count; i++) IRC_PUSH(&ctx->scratch, &extents, rule.at(b, &rule, irc_const_index(b, i)));
    return irc_shape_of_extents(b, extents);
  }

  IrcValue *shape = irc_tensor_generate(b, IRC_VALUES(rank), irc_tensor_type(ctx, IRC_INTS(IRC_DYNAMIC), ctx->index));
  IrcBuilder body = irc_begin_block(b, irc_tensor_generate_body(irc_defining_op(shape)), IRC_TYPES(ctx->index));
  irc_tensor_yield(&body, rule.at(&body, &rule, body.block->arguments.items[0]));
  return shape;
}

static IrcValue *combine_at(IrcBuilder *b, const IrcShapeRule *rule, IrcValue *position, const IrcOpDef *combiner,
                            IrcValue *so_far) {
  return irc_hlo_fold(b, irc_build_simple(b, combiner, IRC_VALUES(so_far, rule->at(b, rule, position)), NULL));
}

IrcValue *irc_shape_combine(IrcBuilder *b, IrcValue *rank, IrcShapeRule rule, const IrcOpDef *combiner,
                            IrcValue *initial) {
  int64_t count;
  if (is_unrolled(rank, &count)) {
    for (int64_t i = 0; i < count; i++) initial = combine_at(b, &rule, irc_const_index(b, i), combiner, initial);
    return initial;
  }

  IrcBuilder body;
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1);
  IrcOp *loop = irc_begin_for(b, zero, rank, one, IRC_VALUES(initial), &body);
  IrcValues arguments = body.block->arguments;
  irc_scf_yield(&body, IRC_VALUES(combine_at(&body, &rule, arguments.items[0], combiner, arguments.items[1])));
  return irc_result(loop);
}

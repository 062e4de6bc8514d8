#include "compiler/lower/stablehlo/nest.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"

IrcHloNest irc_hlo_nest(const IrcBuilder *b, IrcValues carried) {
  return (IrcHloNest){*b, irc_values_copy(b->ctx, carried), 0};
}

IrcValue *irc_hlo_enter_for(IrcHloNest *nest, IrcValue *lower, IrcValue *upper, IrcValue *step) {
  IrcBuilder outside = nest->b;
  irc_begin_for(&outside, lower, upper, step, nest->carried, &nest->b);
  nest->depth++;

  IrcValues arguments = nest->b.block->arguments;
  nest->carried = irc_values_copy(outside.ctx, irc_values_from(arguments, 1));
  irc_set_name(arguments.items[0], irc_str("i"));
  return arguments.items[0];
}

IrcValue *irc_hlo_enter_range(IrcHloNest *nest, IrcValue *count) {
  IrcValue *zero = irc_const_index(&nest->b, 0);
  return irc_hlo_enter_for(nest, zero, count, irc_const_index(&nest->b, 1));
}

IrcValues irc_hlo_enter_ranges(IrcHloNest *nest, IrcValues counts) {
  IrcValues variables = {0};
  for (size_t i = 0; i < counts.count; i++)
    IRC_PUSH(&nest->b.ctx->scratch, &variables, irc_hlo_enter_range(nest, counts.items[i]));
  return variables;
}

void irc_hlo_enter_if(IrcHloNest *nest, IrcValue *condition) {
  IrcBuilder outside = nest->b;
  IrcOp *branch = irc_begin_if(&outside, condition, irc_types_of(outside.ctx, nest->carried), &nest->b);
  nest->depth++;

  IrcBuilder otherwise = irc_begin_block(&outside, irc_scf_if_else_region(branch), IRC_NO_TYPES);
  irc_scf_yield(&otherwise, nest->carried);
}

IrcValues irc_hlo_leave_to(IrcHloNest *nest, size_t depth) {
  for (; nest->depth > depth; nest->depth--) {
    IrcOp *op = irc_parent(irc_scf_yield(&nest->b, nest->carried));
    nest->b = irc_builder_at(&nest->b, op->block, op->next);
    nest->carried = irc_values_copy(nest->b.ctx, irc_results(op));
  }
  return nest->carried;
}

IrcValues irc_hlo_extract_each(IrcBuilder *b, IrcValues tensors, IrcValues indices) {
  IrcValues elements = irc_values_copy(b->ctx, tensors);
  for (size_t i = 0; i < tensors.count; i++) elements.items[i] = irc_tensor_extract(b, tensors.items[i], indices);
  return elements;
}

void irc_hlo_insert_each(IrcBuilder *b, IrcValues elements, IrcValues tensors, IrcValues indices) {
  for (size_t i = 0; i < tensors.count; i++)
    tensors.items[i] = irc_tensor_insert(b, elements.items[i], tensors.items[i], indices);
}

IrcHloOverlap irc_hlo_overlap(IrcBuilder *b, IrcValue *start, IrcValue *count, IrcValue *size) {
  // Any start further out has no overlap either, and the differences below could overflow.
  IrcValue *zero = irc_const_index(b, 0);
  start = irc_arith_maxsi(b, start, irc_subtract_indices(b, zero, count));
  start = irc_arith_minsi(b, start, size);

  IrcValue *first = irc_arith_maxsi(b, irc_subtract_indices(b, zero, start), zero);
  return (IrcHloOverlap){first, irc_arith_minsi(b, irc_subtract_indices(b, size, start), count)};
}

IrcValue *irc_hlo_filled(IrcBuilder *b, IrcValues sizes, IrcValue *scalar) {
  return irc_fill(b, scalar, irc_hlo_empty(b, sizes, scalar->type));
}

IrcValue *irc_hlo_zero(IrcBuilder *b, const IrcType *element) {
  return irc_with_signedness(b, irc_term_value(&(IrcEvaluator){.b = b}, (IrcTerm){.type = element}), element);
}

IrcValue *irc_hlo_with_element(IrcBuilder *b, IrcValue *tensor, const IrcType *element) {
  if (tensor->type->element == element) return tensor;
  return irc_stablehlo_convert(b, tensor, irc_with_element(b->ctx, tensor->type, element));
}

// Tensors whose sizes are values, and which get a static size wherever one is a constant.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/loop_space.h"
#include "compiler/lower/stablehlo/lowering.h"

IrcValue *irc_hlo_fold(IrcBuilder *b, IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  if (!op || !op->def->fold || op->result_count != 1) return value;

  const IrcAttr **constants = IRC_NEW_ARRAY(&b->ctx->scratch, const IrcAttr *, op->operand_count);
  for (size_t i = 0; i < op->operand_count; i++) constants[i] = irc_constant_of(op->operands[i]);
  IrcFold folded = op->def->fold(&(IrcFolder){b->ctx, constants}, op);
  if (folded.constant) return irc_constant(b, folded.constant, value->type);
  return folded.value ? folded.value : value;
}

static int64_t static_value(const IrcValue *index) {
  return irc_constant_of(index) ? irc_attr_int(irc_constant_of(index)) : IRC_DYNAMIC;
}

IrcInts irc_hlo_static_values(IrcContext *ctx, IrcValues indices) {
  IrcInts numbers = {0};
  for (size_t i = 0; i < indices.count; i++) IRC_PUSH(&ctx->scratch, &numbers, static_value(indices.items[i]));
  return numbers;
}

IrcValues irc_hlo_dynamic_values(IrcContext *ctx, IrcValues indices) {
  IrcValues values = {0};
  for (size_t i = 0; i < indices.count; i++)
    if (static_value(indices.items[i]) == IRC_DYNAMIC) IRC_PUSH(&ctx->scratch, &values, indices.items[i]);
  return values;
}

IrcValues irc_hlo_result_sizes(IrcBuilder *b, const IrcLoopSpace *space) {
  IrcInts declared = irc_result(space->op)->type->shape;
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < declared.count; dim++) {
    const IrcSize *size = irc_result_size(space, dim);
    IrcValue *value = NULL;
    if (declared.items[dim] != IRC_DYNAMIC) value = irc_const_index(b, declared.items[dim]);
    else if (size->kind == IRC_SIZE_ELEMENT && irc_has_static_shape(size->value->type))
      value = irc_hlo_to_index(b, irc_hlo_element(b, size->value, size->position));
    else value = irc_build_size(b, size);
    IRC_PUSH(&b->ctx->scratch, &sizes, value);
  }
  return sizes;
}

const IrcType *irc_hlo_sized_type(IrcContext *ctx, IrcValues sizes, const IrcType *element) {
  IrcInts shape = irc_hlo_static_values(ctx, sizes);
  for (size_t dim = 0; dim < shape.count; dim++)
    if (shape.items[dim] < 0) shape.items[dim] = IRC_DYNAMIC;
  return irc_tensor_type(ctx, shape, element);
}

IrcValue *irc_hlo_empty(IrcBuilder *b, IrcValues sizes, const IrcType *element) {
  return irc_empty_tensor(b, sizes, irc_hlo_sized_type(b->ctx, sizes, element));
}

IrcValue *irc_hlo_zeros(IrcBuilder *b, IrcValues sizes, const IrcType *element) {
  IrcValue *zero = irc_hlo_convert(b, irc_const_int(b, irc_i32_type(b->ctx), 0), element);
  return irc_fill(b, zero, irc_hlo_empty(b, sizes, element));
}

// Reshaping.

// Both shapes, divided into runs of dimensions that hold as many elements: where each run ends, and that number.
typedef struct {
  IrcInts from_ends, to_ends, sizes;
} Runs;

// As many as can be, so that a strided view is copied only where it must be. With a dynamic size there is one.
static Runs common_runs(IrcArena *arena, const IrcType *from_type, const IrcType *to_type) {
  IrcInts from = from_type->shape, to = to_type->shape;
  int64_t count = irc_element_count(from_type);
  bool are_static = count != IRC_DYNAMIC && count == irc_element_count(to_type);

  Runs runs = {0};
  for (size_t i = 0, j = 0; i < from.count && j < to.count;) {
    int64_t taken = from.items[i++], given = to.items[j++];
    while (are_static && taken != given) {
      if (taken < given) taken *= from.items[i++];
      else given *= to.items[j++];
    }
    IRC_PUSH(arena, &runs.from_ends, (int64_t)i);
    IRC_PUSH(arena, &runs.to_ends, (int64_t)j);
    IRC_PUSH(arena, &runs.sizes, are_static ? taken : count);
    if (!are_static) break;
  }

  IRC_LAST(runs.from_ends) = (int64_t)from.count;
  IRC_LAST(runs.to_ends) = (int64_t)to.count;
  return runs;
}

const IrcAttr *irc_hlo_reassociation(IrcContext *ctx, IrcInts ends) {
  IrcAttrs groups = {0};
  for (int64_t dim = 0; groups.count < ends.count;) {
    IrcAttrs group = {0};
    while (dim < ends.items[groups.count])
      IRC_PUSH(&ctx->scratch, &group, irc_integer_attr(ctx, irc_i64_type(ctx), dim++));
    IRC_PUSH(&ctx->scratch, &groups, irc_array_attr(ctx, group));
  }
  return irc_array_attr(ctx, groups);
}

static IrcValue *first_element(IrcBuilder *b, IrcValue *tensor) {
  IrcValues zeros = {0};
  while (zeros.count < irc_type_rank(tensor->type)) IRC_PUSH(&b->ctx->scratch, &zeros, irc_const_index(b, 0));
  return irc_hlo_extract(b, tensor, zeros);
}

IrcValue *irc_hlo_reshape(IrcBuilder *b, IrcValue *tensor, IrcValues sizes) {
  IrcContext *ctx = b->ctx;
  const IrcType *from = tensor->type, *element = from->element, *to = irc_hlo_sized_type(ctx, sizes, element);
  if (from == to && irc_count_dynamic(to->shape) <= (irc_type_rank(to) == 1)) return tensor;
  if (!irc_element_count(from) || !irc_element_count(to)) return irc_hlo_empty(b, sizes, element);

  if (irc_element_count(from) == 1 || irc_element_count(to) == 1) {
    IrcInts ones = {0};
    while (ones.count < sizes.count) IRC_PUSH(&ctx->scratch, &ones, 1);
    return irc_tensor_from_elements(b, IRC_VALUES(first_element(b, tensor)), irc_tensor_type(ctx, ones, element));
  }

  Runs runs = common_runs(&ctx->scratch, from, to);
  if (runs.sizes.count < irc_type_rank(from)) {
    const IrcType *collapsed = irc_tensor_type(ctx, runs.sizes, element);
    tensor =
        irc_hlo_fold(b, irc_tensor_collapse_shape(b, tensor, irc_hlo_reassociation(ctx, runs.from_ends), collapsed));
  }

  // An expansion's source must be static just if its result is.
  if (runs.sizes.count == 1) runs.sizes.items[0] = irc_element_count(to);
  tensor = irc_hlo_cast(b, tensor, irc_tensor_type(ctx, runs.sizes, element));
  if (runs.sizes.count == sizes.count) return tensor;
  return irc_hlo_fold(b, irc_tensor_expand_shape(b, tensor, irc_hlo_dynamic_values(ctx, sizes),
                                                 irc_hlo_reassociation(ctx, runs.to_ends), to->shape, to));
}

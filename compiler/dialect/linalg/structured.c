#include "compiler/dialect/linalg/structured.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"

static const char DISJOINT_ATTR[] = "low.disjoint";

bool irc_any_is_tensor(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_tensor(values.items[i]->type)) return true;
  return false;
}

IrcLoopSource irc_loop_source(const IrcOp *generic, size_t loop) {
  IrcLoopSource found = {SIZE_MAX, 0};
  for (size_t operand = 0; operand < generic->operand_count; operand++) {
    IrcAffines exprs = irc_linalg_maps(generic).items[operand]->exprs;
    for (size_t dim = 0; dim < exprs.count; dim++) {
      if (exprs.items[dim]->kind != IRC_AFFINE_DIM || exprs.items[dim]->value != (int64_t)loop) continue;
      if (generic->operands[operand]->type->shape.items[dim] != IRC_DYNAMIC) return (IrcLoopSource){operand, dim};
      if (found.operand == SIZE_MAX) found = (IrcLoopSource){operand, dim};
    }
  }
  return found;
}

int64_t irc_static_loop_size(const IrcOp *generic, size_t loop) {
  IrcLoopSource source = irc_loop_source(generic, loop);
  return generic->operands[source.operand]->type->shape.items[source.dim];
}

IrcValue *irc_loop_size(IrcBuilder *b, const IrcOp *generic, size_t loop) {
  IrcLoopSource source = irc_loop_source(generic, loop);
  return irc_size_of_dim(b, generic->operands[source.operand], source.dim);
}

int64_t irc_static_point_count(const IrcOp *generic) {
  int64_t points = 1;
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++)
    points = irc_static_mul(points, irc_static_loop_size(generic, loop));
  return points;
}

bool irc_has_subscript(const IrcAttr *map, size_t loop) {
  for (size_t dim = 0; dim < map->exprs.count; dim++)
    if (map->exprs.items[dim]->kind == IRC_AFFINE_DIM && map->exprs.items[dim]->value == (int64_t)loop) return true;
  return false;
}

bool irc_visits_each_once(const IrcOp *generic, size_t operand) {
  IrcAffines exprs = irc_linalg_maps(generic).items[operand]->exprs;
  for (size_t dim = 0; dim < exprs.count; dim++) {
    bool is_only_index =
        exprs.items[dim]->kind == IRC_AFFINE_CONSTANT && generic->operands[operand]->type->shape.items[dim] == 1;
    if (exprs.items[dim]->kind != IRC_AFFINE_DIM && !is_only_index) return false;
  }
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++) {
    size_t mentions = 0;
    for (size_t dim = 0; dim < exprs.count; dim++)
      mentions += exprs.items[dim]->kind == IRC_AFFINE_DIM && exprs.items[dim]->value == (int64_t)loop;
    if (mentions != 1 && irc_static_loop_size(generic, loop) != 1) return false;
  }
  return true;
}

bool irc_overwrites(const IrcOp *op, size_t operand) {
  if (!irc_is_destination(op, operand)) return false;
  if (op->id == IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION) return !op->operands[operand]->type->is_unranked;
  return op->id == IRC_OP_LINALG_GENERIC && !irc_generic_body(op)->arguments.items[operand]->first_use &&
         irc_visits_each_once(op, operand);
}

IrcValue *irc_add_input(IrcContext *ctx, IrcOp *generic, IrcValue *input, const IrcAttr *map) {
  IrcValues inputs = irc_values_copy(ctx, irc_linalg_generic_inputs(generic)), elements = {0};
  IrcValue *element = irc_value_new(ctx, irc_linalg_element(input->type));
  IrcAttrs maps = {0};
  for (size_t i = 0; i <= generic->operand_count; i++) {
    size_t old = i - (i > inputs.count);
    IRC_PUSH(&ctx->scratch, &elements, i == inputs.count ? element : irc_generic_body(generic)->arguments.items[old]);
    IRC_PUSH(&ctx->scratch, &maps, i == inputs.count ? map : irc_linalg_maps(generic).items[old]);
  }

  IRC_PUSH(&ctx->scratch, &inputs, input);
  irc_set_segment(ctx, generic, IRC_LINALG_GENERIC_INPUTS, inputs);
  irc_set_arguments(ctx, irc_generic_body(generic), elements);
  irc_linalg_generic_set_indexing_maps(ctx, generic, irc_array_attr(ctx, maps));
  return element;
}

IrcValue *irc_fill(IrcBuilder *b, IrcValue *scalar, IrcValue *destination) {
  IrcBuilder body;
  IrcAttrs maps = IRC_ATTRS(irc_identity_map(b->ctx, irc_type_rank(destination->type)));
  IrcOp *fill = irc_begin_generic(b, IRC_NO_VALUES, IRC_VALUES(destination), maps, NULL, &body);
  irc_linalg_yield(&body, IRC_VALUES(scalar));
  return fill->result_count ? irc_result(fill) : NULL;
}

IrcValue *irc_filled_value(const IrcOp *op) {
  if (op->id != IRC_OP_LINALG_GENERIC || irc_linalg_generic_outputs(op).count != 1) return NULL;
  const IrcBlock *body = irc_generic_body(op);
  if (body->first != body->last || !irc_overwrites(op, op->operand_count - 1)) return NULL;
  for (size_t i = 0; i + 1 < op->operand_count; i++)
    if (irc_linalg_element(op->operands[i]->type) != op->operands[i]->type) return NULL;
  IrcValue *value = body->last->operands[0];
  return irc_value_block(value) == body ? op->operands[value->index] : value;
}

IrcValue *irc_splat_element(IrcBuilder *b, const IrcAttr *splat) {
  return irc_arith_constant(b,
                            irc_bits_attr(b->ctx, splat->type->element, irc_dense_number(&b->ctx->scratch, splat, 0)));
}

void irc_mark_disjoint(IrcContext *ctx, IrcOp *generic) {
  generic->discardable = irc_dictionary_with(ctx, generic->discardable, DISJOINT_ATTR, irc_unit_attr(ctx));
}

bool irc_is_marked_disjoint(const IrcOp *generic) { return irc_dictionary_get(generic->discardable, DISJOINT_ATTR); }

// Leaves only the tensor ops that bufferization knows: those that allocate, view, read or update a buffer, and a
// tensor.pad with one value. The others become those, or a linalg.generic.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/effects.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/tensor/buffers.h"

// A tensor with the shape of the op's result.
static IrcValue *empty_result(IrcBuilder *b, const IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  return irc_empty_result(b, &space, irc_result(op)->type);
}

// A generic that computes each element of `output`, from that of `input` unless it is null.
static void begin_map(IrcBuilder *b, IrcValue *input, IrcValue *output, IrcBuilder *body) {
  const IrcAttr *identity = irc_identity_map(b->ctx, irc_type_rank(output->type));
  IrcAttrs maps = IRC_ATTRS(identity, identity);
  maps.count -= !input;
  irc_begin_generic(b, irc_values(&input, input != NULL), IRC_VALUES(output), maps, NULL, body);
}

static IrcStatus end_map(IrcBuilder *b, IrcOp *op, IrcBuilder *body, IrcValue *element) {
  irc_linalg_yield(body, IRC_VALUES(element));
  return irc_lowered_to(b, op, irc_results(body->block->region->op));
}

static IrcValues loop_indices(IrcBuilder *body, const IrcOp *op) {
  IrcValues indices = {0};
  for (size_t dim = 0; dim < irc_type_rank(irc_result(op)->type); dim++) {
    IrcValue *index = irc_linalg_index(body, (int64_t)dim);
    IRC_PUSH(&body->ctx->scratch, &indices, index);
  }
  return indices;
}

static IrcStatus expand_splat(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_fill(b, irc_tensor_splat_input(op), empty_result(b, op))));
}

static IrcStatus expand_generate(IrcBuilder *b, IrcOp *op) {
  IrcBuilder body;
  begin_map(b, NULL, empty_result(b, op), &body);
  IrcValues indices = loop_indices(&body, op);
  return end_map(b, op, &body, irc_inline_block(&body, irc_tensor_generate_body(op)->first, indices).items[0]);
}

static IrcStatus expand_from_elements(IrcBuilder *b, IrcOp *op) {
  IrcInts shape = irc_result(op)->type->shape;
  IrcValue *tensor = irc_tensor_empty(b, IRC_NO_VALUES, irc_result(op)->type);
  IrcValues indices = {IRC_NEW_ARRAY(&b->ctx->scratch, IrcValue *, shape.count), shape.count, 0};
  for (size_t i = 0; i < op->operand_count; i++) {
    for (size_t dim = shape.count, rest = i; dim--; rest /= (size_t)shape.items[dim])
      indices.items[dim] = irc_const_index(b, (int64_t)rest % shape.items[dim]);
    tensor = irc_tensor_insert(b, op->operands[i], tensor, indices);
  }
  return irc_lowered_to(b, op, IRC_VALUES(tensor));
}

// Inserts `input` at `offset` in dimension `joined`, and at 0 in the others.
static IrcValue *insert_at(IrcBuilder *b, IrcValue *input, IrcValue *whole, size_t joined, IrcValue *offset) {
  IrcArena *scratch = &b->ctx->scratch;
  IrcInts shape = input->type->shape, offsets = {0}, strides = {0};
  IrcValues sizes = irc_dynamic_sizes_of(b, input, shape);
  int64_t start;
  bool is_static = irc_match_int(offset, &start) && start < whole->type->shape.items[joined];
  for (size_t dim = 0; dim < shape.count; dim++) {
    IRC_PUSH(scratch, &offsets, dim != joined ? 0 : is_static ? start : IRC_DYNAMIC);
    IRC_PUSH(scratch, &strides, 1);
  }
  return irc_tensor_insert_slice(b, input, whole, irc_values(&offset, !is_static), sizes, IRC_NO_VALUES, offsets, shape,
                                 strides);
}

static IrcStatus expand_concat(IrcBuilder *b, IrcOp *op) {
  size_t joined = (size_t)irc_tensor_concat_dim(op);
  IrcValue *whole = empty_result(b, op), *offset = irc_const_index(b, 0);
  for (size_t i = 0; irc_element_count(whole->type) && i < op->operand_count; i++) {
    whole = insert_at(b, op->operands[i], whole, joined, offset);
    offset = irc_add_indices(b, offset, irc_size_of_dim(b, op->operands[i], joined));
  }
  return irc_lowered_to(b, op, IRC_VALUES(whole));
}

static IrcStatus expand_bitcast(IrcBuilder *b, IrcOp *op) {
  IrcValue *source = irc_tensor_bitcast_source(op);
  const IrcType *type = irc_result(op)->type, *shaped = irc_with_element(b->ctx, type, source->type->element);
  if (type->is_unranked) return irc_op_error(b->ctx, op, "cannot be compiled: its result needs a rank");
  if (source->type != shaped) source = irc_tensor_cast(b, source, shaped);
  IrcBuilder body;
  begin_map(b, source, irc_empty_tensor(b, irc_sizes_of(b, source), type), &body);
  IrcValue *element = body.block->arguments.items[0];
  element = irc_with_signedness(&body, element, irc_signless_type(b->ctx, element->type));
  element = irc_convert_bits(&body, element, irc_signless_type(b->ctx, type->element));
  return end_map(b, op, &body, irc_with_signedness(&body, element, type->element));
}

// For gather and scatter: the place in the whole tensor of the element at `position` among the slices.
static IrcValues place_in_whole(IrcBuilder *b, const IrcOp *op, const IrcType *whole, IrcValues position) {
  IrcValue *table = op->operands[op->operand_count - 1];
  IrcInts dims = irc_attr_ints(op->attrs[0]);
  size_t next = irc_type_rank(table->type) - 1, column = 0;
  bool has_unit_dims = position.count - next == irc_type_rank(whole);
  IrcValues place = {0};
  for (size_t dim = 0; dim < irc_type_rank(whole); dim++) {
    bool is_indexed = column < dims.count && dims.items[column] == (int64_t)dim;
    IrcValue *index = is_indexed ? irc_const_index(b, (int64_t)column++) : position.items[next];
    if (is_indexed) {
      IrcValues entry = irc_values_slice(position, 0, irc_type_rank(table->type) - 1);
      IRC_PUSH(&b->ctx->scratch, &entry, index);
      index = irc_convert_int(b, irc_tensor_extract(b, table, entry), b->ctx->index, true);
    }
    next += !is_indexed || has_unit_dims;
    IRC_PUSH(&b->ctx->scratch, &place, index);
  }
  return place;
}

static IrcStatus expand_gather(IrcBuilder *b, IrcOp *op) {
  IrcValue *source = irc_tensor_gather_source(op);
  IrcBuilder body;
  begin_map(b, NULL, empty_result(b, op), &body);
  IrcValues place = place_in_whole(&body, op, source->type, loop_indices(&body, op));
  return end_map(b, op, &body, irc_tensor_extract(&body, source, place));
}

// Loops over the dimensions of the source that `position` does not have yet, and returns the updated `whole`.
static IrcValue *scatter_from(IrcBuilder *b, const IrcOp *op, IrcValue *whole, IrcValues position) {
  IrcValue *source = irc_tensor_scatter_source(op);
  if (position.count == irc_type_rank(source->type)) {
    IrcValue *element = irc_tensor_extract(b, source, position);
    return irc_tensor_insert(b, element, whole, place_in_whole(b, op, whole->type, position));
  }
  IrcValue *zero = irc_const_index(b, 0), *one = irc_const_index(b, 1);
  IrcBuilder body;
  IrcOp *loop = irc_begin_for(b, zero, irc_size_of_dim(b, source, position.count), one, IRC_VALUES(whole), &body);
  IRC_PUSH(&b->ctx->scratch, &position, body.block->arguments.items[0]);
  irc_scf_yield(&body, IRC_VALUES(scatter_from(&body, op, body.block->arguments.items[1], position)));
  return irc_result(loop);
}

static IrcStatus expand_scatter(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(scatter_from(b, op, irc_tensor_scatter_dest(op), IRC_NO_VALUES)));
}

static bool is_invariant(const IrcBlock *block) {
  for (size_t i = 0; i < block->arguments.count; i++)
    if (block->arguments.items[i]->first_use) return false;
  for (const IrcOp *op = block->first; op != block->last; op = op->next)
    if (!irc_is_speculatable(op)) return false;
  return true;
}

// The region runs only for the added elements: it may be undefined for the others.
static IrcStatus expand_pad(IrcBuilder *b, IrcOp *op) {
  IrcBlock *padding = irc_tensor_pad_region(op)->first;
  if (is_invariant(padding)) {
    irc_inline_block(b, padding, IRC_NO_VALUES);
    return IRC_OK;
  }
  IrcValue *source = irc_tensor_pad_source(op), *is_inside = irc_const_int(b, irc_i1_type(b->ctx), 1);
  IrcValues low = irc_mixed_values(b, irc_tensor_pad_static_low(op), irc_tensor_pad_low(op));
  IrcValues sizes = irc_sizes_of(b, source), place = {0};
  IrcBuilder body, inside;
  begin_map(b, NULL, empty_result(b, op), &body);
  IrcValues indices = loop_indices(&body, op);
  for (size_t dim = 0; dim < indices.count; dim++) {
    IrcValue *index = irc_subtract_indices(&body, indices.items[dim], low.items[dim]);
    IRC_PUSH(&b->ctx->scratch, &place, index);
    is_inside = irc_arith_andi(&body, is_inside, irc_arith_cmpi(&body, index, sizes.items[dim], IRC_CMPI_ULT));
  }
  IrcOp *choice = irc_begin_if(&body, is_inside, IRC_TYPES(source->type->element), &inside);
  irc_scf_yield(&inside, IRC_VALUES(irc_tensor_extract(&inside, source, place)));
  IrcBuilder outside = irc_begin_block(b, irc_scf_if_else_region(choice), IRC_NO_TYPES);
  irc_scf_yield(&outside, irc_inline_block(&outside, padding, indices));
  return end_map(b, op, &body, irc_result(choice));
}

// Later passes then meet only dense elements, and missing ones are refused whether or not they are used.
static IrcStatus make_dense(IrcBuilder *b, IrcOp *op) {
  const IrcAttr **value = &op->attrs[op->id == IRC_OP_MEMREF_GLOBAL ? IRC_MEMREF_GLOBAL_INITIAL_VALUE : 0];
  if (!*value || !irc_attr_is_elements(*value)) return IRC_OK;
  *value = irc_to_dense(b->ctx, *value, op->loc);
  return *value ? IRC_OK : IRC_FAILED;
}

static IrcLowering *const EXPANSIONS[IRC_OP_COUNT] = {
    [IRC_OP_TENSOR_SPLAT] = expand_splat,
    [IRC_OP_TENSOR_GENERATE] = expand_generate,
    [IRC_OP_TENSOR_FROM_ELEMENTS] = expand_from_elements,
    [IRC_OP_TENSOR_CONCAT] = expand_concat,
    [IRC_OP_TENSOR_BITCAST] = expand_bitcast,
    [IRC_OP_TENSOR_GATHER] = expand_gather,
    [IRC_OP_TENSOR_SCATTER] = expand_scatter,
    [IRC_OP_TENSOR_PAD] = expand_pad,
    [IRC_OP_BUFFERIZATION_CLONE] = irc_expand_clone,
    [IRC_OP_BUFFERIZATION_DEALLOC] = irc_expand_dealloc,
    [IRC_OP_BUFFERIZATION_TO_BUFFER] = irc_expand_to_buffer,
};

IrcStatus irc_expand_tensor(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const constants[IRC_OP_COUNT] = {[IRC_OP_ARITH_CONSTANT] = make_dense,
                                                       [IRC_OP_MEMREF_GLOBAL] = make_dense};
  if (ctx->has_indirect_elements) IRC_TRY(irc_lower_ops(ctx, module, constants));
  return irc_lower_ops(ctx, module, EXPANSIONS);
}

// Keeps boxes from ever being made: calls, generics and reads are given the scalars that are in them.
#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/steps.h"

// Signatures.

// Gives values their carried types. Their users get boxes, which `b` builds.
static void unbox_definitions(IrcBuilder *b, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    IrcValue *value = values.items[i];
    if (!irc_is_hlo_scalar(value->type)) continue;

    value->type = value->type->element;
    IrcValue *box = irc_hlo_box(b, value);
    irc_replace_uses(value, box);
    irc_set_operand(box->owner.op, 0, value);
  }
}

static void unbox_operands(IrcContext *ctx, IrcOp *op, IrcTypes carried) {
  IrcBuilder b = irc_builder_before(ctx, op);
  IrcValues operands = irc_hlo_carry(&b, irc_operands(op), carried);
  for (size_t i = 0; i < operands.count; i++) irc_set_operand(op, i, operands.items[i]);
}

static void unbox_signature(IrcContext *ctx, const IrcCallNode *node) {
  IrcOp *function = node->function;
  IrcTypes inputs = irc_hlo_carried_types(ctx, irc_signature(function)->members);
  IrcTypes results = irc_hlo_carried_types(ctx, irc_signature(function)->results);
  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, inputs, results));

  IrcBuilder entry = irc_builder_before(ctx, irc_entry_block(function)->first);
  unbox_definitions(&entry, irc_entry_block(function)->arguments);
  IRC_FOR_INNER_BLOCKS(block, function) {
    if (block->last->id == IRC_OP_FUNC_RETURN) unbox_operands(ctx, block->last, results);
  }

  for (size_t i = 0; i < node->callers.count; i++) {
    IrcOp *call = node->callers.items[i];
    IrcBuilder after = irc_builder_after(ctx, call);
    unbox_operands(ctx, call, inputs);
    unbox_definitions(&after, irc_results(call));
  }
}

void irc_hlo_unbox_signatures(IrcContext *ctx, IrcOp *module) {
  IrcCallGraph graph = irc_call_graph(ctx, &ctx->scratch, module);
  for (size_t i = 0; i < graph.nodes.count; i++) {
    const IrcCallNode *node = graph.nodes.items[i];
    if (node->function->id == IRC_OP_FUNC_FUNC && irc_is_internal(node) && node->callers.count)
      unbox_signature(ctx, node);
  }
}

// Ops.

static bool reads_known_element(IrcContext *ctx, const IrcOp *extract) {
  IrcValue *tensor = irc_tensor_extract_tensor(extract);
  IrcInts shape = tensor->type->shape, place = irc_hlo_static_values(ctx, irc_tensor_extract_indices(extract));
  for (size_t dim = 0; dim < shape.count; dim++)
    if (place.items[dim] < 0 || place.items[dim] >= shape.items[dim]) return false;
  return irc_is_hlo_tensor(tensor->type) && irc_element_count(tensor->type) > 0 && irc_hlo_has_scalars(tensor);
}

bool irc_hlo_simplify(IrcBuilder *b, IrcOp *op) {
  if (op->id == IRC_OP_TENSOR_DIM) return irc_tensor_dim_simplify(b, op);
  if (op->result_count != 1 || irc_is_shaped(irc_result(op)->type) || !irc_has_trait(op, IRC_TRAIT_PURE)) return false;

  bool is_known_element = op->id == IRC_OP_TENSOR_EXTRACT && reads_known_element(b->ctx, op);
  IrcValue *value = is_known_element ? irc_hlo_extract(b, irc_tensor_extract_tensor(op), irc_tensor_extract_indices(op))
                                     : irc_hlo_fold(b, irc_result(op));
  if (value == irc_result(op)) return false;
  irc_replace_op(b, op, IRC_VALUES(value));
  return true;
}

// A generic takes a scalar wherever it takes an input of one element, unless that gives a loop its size.
static void unbox_inputs(IrcBuilder *b, IrcOp *generic) {
  IrcContext *ctx = b->ctx;
  IrcAttrs maps = irc_linalg_maps(generic);
  maps.items = irc_arena_copy(&ctx->scratch, maps.items, maps.count, sizeof *maps.items);

  for (size_t i = 0; i < irc_linalg_generic_inputs(generic).count; i++) {
    IrcValue *input = generic->operands[i];
    bool is_fixed = irc_is_hlo_tensor(input->type) && irc_element_count(input->type) == 1 && irc_hlo_has_scalars(input);
    for (size_t dim = 0; is_fixed && dim < irc_type_rank(input->type); dim++) {
      const IrcAffine *subscript = maps.items[i]->exprs.items[dim];
      is_fixed = subscript->kind != IRC_AFFINE_DIM || irc_has_subscript(IRC_LAST(maps), (size_t)subscript->value);
    }
    if (!is_fixed) continue;

    irc_set_operand(generic, i, irc_hlo_element(b, input, 0));
    maps.items[i] = irc_map_attr(ctx, irc_linalg_loop_count(generic), 0, (IrcAffines){0});
  }
  generic->attrs[IRC_LINALG_GENERIC_INDEXING_MAPS] = irc_array_attr(ctx, maps);
}

static const IrcAttr *constant_scalar(const IrcValue *scalar) {
  const IrcOp *cast = irc_defined_by(scalar, IRC_OP_LOW_CAST);
  return irc_constant_of(cast ? irc_low_cast_source(cast) : scalar);
}

// A box of constants that is needed after all is constant data.
static void make_constant(IrcBuilder *b, IrcOp *box) {
  const IrcType *type = irc_result(box)->type;
  if (!box->operand_count || !irc_is_number(type->element)) return;
  for (size_t i = 0; i < box->operand_count; i++)
    if (!constant_scalar(box->operands[i])) return;

  size_t size = irc_element_bytes(type->element);
  char *bytes = IRC_NEW_ARRAY(&b->ctx->arena, char, size * box->operand_count + 1);
  for (size_t i = 0; i < box->operand_count; i++)
    irc_int_to_bytes(irc_attr_bits(constant_scalar(box->operands[i])), bytes + i * size);
  const IrcAttr *dense = irc_dense_attr(b->ctx, type, irc_str_n(bytes, size * box->operand_count));
  irc_replace_op(b, box, IRC_VALUES(irc_arith_constant(b, dense)));
}

// Last first, so that an op's users have gone before it is looked at.
void irc_hlo_remove_boxes(IrcContext *ctx, IrcOp *function) {
  IrcOps ops = {0};
  IRC_WALK(op, function) IRC_PUSH(&ctx->scratch, &ops, op);

  while (ops.count) {
    IrcOp *op = IRC_POP(&ops);
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    IrcBuilder b = irc_builder_before(ctx, op);
    bool is_plain_value = op->result_count && !op->region_count && irc_has_trait(op, IRC_TRAIT_PURE);
    if (is_plain_value && irc_results_are_unused(op)) irc_op_erase(op);
    else if (op->id == IRC_OP_LINALG_GENERIC) unbox_inputs(&b, op);
    else if (op->id == IRC_OP_TENSOR_FROM_ELEMENTS) make_constant(&b, op);
    irc_arena_release(&ctx->scratch, mark);
  }
}

// The old spellings of memref, tensor and bufferization ops.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/memref/memref.h"
#include "compiler/dialect/older/older.h"
#include "compiler/dialect/tensor/tensor.h"

// %x [[0, 1]] : A into B
void irc_parse_old_expand_shape(IrcParser *p, IrcOpDraft *op) {
  irc_parse_old_operand(p, op, IRC_MEMREF_EXPAND_SHAPE_SRC);
  op->attrs[IRC_MEMREF_EXPAND_SHAPE_REASSOCIATION] = irc_parse_attr(p);
  irc_set_operand_type(p, op, IRC_MEMREF_EXPAND_SHAPE_SRC, irc_parse_old_ending(p, op));
  irc_expect(p, "into");
  irc_set_result_type(p, op, irc_parse_type(p));
}

// A group had at most one dynamic size: the source's, divided by the others. The verifier refuses wrong groups.
static IrcValues dynamic_output_sizes(IrcAssembler *a, IrcOpDraft *op, IrcValue *source, IrcInts shape) {
  const IrcAttr *groups = op->attrs[IRC_MEMREF_EXPAND_SHAPE_REASSOCIATION];
  IrcBuilder b = irc_upgrade_builder(a, op);
  IrcValues sizes = {0};
  if (!groups || !irc_is_reassociation_attr(groups) || groups->items.count != irc_type_rank(source->type)) return sizes;
  for (size_t group = 0, dim = 0; group < groups->items.count; group++) {
    int64_t others = 1;
    size_t dynamic_count = 0;
    for (size_t n = irc_group_size(groups, group); n && dim < shape.count; n--, dim++) {
      if (shape.items[dim] == IRC_DYNAMIC) dynamic_count++;
      else others = irc_static_mul(others, shape.items[dim]);
    }
    if (dynamic_count > 1 || (dynamic_count && others <= 0))
      irc_draft_error(a, op, "'%s' op needs an output_shape, since its sizes do not follow from its source's",
                      op->def->name);
    if (!dynamic_count) continue;
    IrcValue *size = irc_size_of_dim(&b, source, group);
    if (others > 1) size = irc_arith_divui(&b, size, irc_const_index(&b, others));
    IRC_PUSH(&a->ctx->scratch, &sizes, size);
  }
  return sizes;
}

void irc_upgrade_expand_shape(IrcAssembler *a, IrcOpDraft *op) {
  if (op->attrs[IRC_MEMREF_EXPAND_SHAPE_STATIC_OUTPUT_SHAPE]) return;
  IrcInts shape = irc_old_result_type(a, op)->shape;
  IrcValues sizes = dynamic_output_sizes(a, op, irc_old_operand(a, op, IRC_MEMREF_EXPAND_SHAPE_SRC), shape);
  op->operands[IRC_MEMREF_EXPAND_SHAPE_OUTPUT_SHAPE] = sizes;
  op->attrs[IRC_MEMREF_EXPAND_SHAPE_STATIC_OUTPUT_SHAPE] = irc_dense_array_attr(a->ctx, irc_i64_type(a->ctx), shape);
  IRC_PUSH_ALL(&a->ctx->scratch, &op->ungrouped, sizes);
  a->is_older = true;
}

// It had no result.
void irc_upgrade_assume_alignment(IrcAssembler *a, IrcOpDraft *op) {
  if (!op->is_generic || op->all_result_types->count) return;
  op->all_result_types = NULL;
  IRC_PUSH(&a->ctx->scratch, op->result_types, irc_old_operand(a, op, IRC_MEMREF_ASSUME_ALIGNMENT_MEMREF)->type);
  a->is_older = true;
}

static const IrcType *tensor_of(IrcParser *p, const IrcType *memref) {
  if (!irc_is_memref(memref)) irc_expected(p, "'to'");
  IrcType tensor = {.kind = IRC_TYPE_TENSOR, .element = memref->element, .shape = memref->shape};
  tensor.is_unranked = memref->is_unranked;
  return irc_intern_type(p->ctx, &tensor);
}

// The operand, a keyword for each unit attribute that it has, and the type of the memref alone.
static const IrcType *parse_conversion(IrcParser *p, IrcOpDraft *op) {
  irc_parse_old_operand(p, op, 0);
  for (size_t slot = 0; slot < op->def->attr_count; slot++)
    if (irc_accept(p, op->def->attrs[slot].name)) op->attrs[slot] = irc_unit_attr(p->ctx);
  return irc_parse_old_ending(p, op);
}

void irc_parse_old_to_tensor(IrcParser *p, IrcOpDraft *op) {
  const IrcType *memref = parse_conversion(p, op);
  irc_set_operand_type(p, op, IRC_BUFFERIZATION_TO_TENSOR_BUFFER, memref);
  irc_set_result_type(p, op, tensor_of(p, memref));
}

void irc_parse_to_memref(IrcParser *p, IrcOpDraft *op) {
  const IrcType *memref = parse_conversion(p, op);
  irc_set_operand_type(p, op, IRC_BUFFERIZATION_TO_BUFFER_TENSOR, tensor_of(p, memref));
  irc_set_result_type(p, op, memref);
}

// %tensor, %memref : M
void irc_parse_tensor_store(IrcParser *p, IrcOpDraft *op) {
  irc_parse_old_operand(p, op, IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_SOURCE);
  irc_expect(p, ",");
  irc_parse_old_operand(p, op, IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_DEST);
  irc_set_operand_type(p, op, IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_DEST, irc_parse_old_ending(p, op));
}

void irc_upgrade_tensor_store(IrcAssembler *a, IrcOpDraft *op) {
  op->attrs[IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_WRITABLE] = irc_unit_attr(a->ctx);
}

// %source, %dest : T
void irc_parse_copy_tensor(IrcParser *p, IrcOpDraft *op) {
  irc_parse_tensor_store(p, op);
  irc_set_result_type(p, op,
                      irc_old_operand(&p->assembler, op, IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_DEST)->type);
}

// Rewrites of tensors that spare copies: what costs nothing to make again is made where it is used, and what ends up
// as a slice of another tensor is computed there.
#include "compiler/analysis/conflict.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/memref/shapes.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/bufferize/order.h"
#include "compiler/rewrite/pass.h"

enum {
  SMALLEST_FILLED_SPLAT = 65,  // A smaller splat is left as constant data.
  LONGEST_MOVED_CHAIN = 4,     // Enough for a fill, its tensor.empty, and a size.
};

// A fill of the whole, with the source inserted. The source may then be computed in its slice.
static void expand_pad(IrcBuilder *b, IrcOp *pad) {
  IrcValue *source = irc_tensor_pad_source(pad);
  IrcValues low = irc_mixed_values(b, irc_tensor_pad_static_low(pad), irc_tensor_pad_low(pad));
  IrcValues high = irc_mixed_values(b, irc_tensor_pad_static_high(pad), irc_tensor_pad_high(pad));

  IrcValues sizes = irc_sizes_of(b, source), padded = {0};
  IrcValues dynamic_sizes = irc_dynamic_sizes_of(b, source, source->type->shape);
  IrcInts ones = {0};
  for (size_t dim = 0; dim < sizes.count; dim++) {
    IrcValue *end = irc_add_indices(b, low.items[dim], sizes.items[dim]);
    IRC_PUSH(&b->ctx->scratch, &padded, irc_add_indices(b, end, high.items[dim]));
    IRC_PUSH(&b->ctx->scratch, &ones, 1);
  }

  IrcValue *filled = irc_fill(b, irc_uniform_padding(pad), irc_empty_tensor(b, padded, irc_result(pad)->type));
  irc_replace_op(
      b, pad,
      IRC_VALUES(irc_tensor_insert_slice(b, source, filled, irc_tensor_pad_low(pad), dynamic_sizes, IRC_NO_VALUES,
                                         irc_tensor_pad_static_low(pad), source->type->shape, ones)));
}

static bool is_large_splat(const IrcOp *op) {
  if (!irc_has_trait(op, IRC_TRAIT_CONSTANT)) return false;

  const IrcType *type = irc_result(op)->type;
  const IrcAttr *value = irc_constant_of(irc_result(op));
  return irc_is_tensor(type) && irc_attr_is(value, IRC_ATTR_DENSE) && irc_attr_is_splat(value) &&
         (irc_is_float(type->element) || irc_is_signless_or_index(type->element)) &&
         irc_element_count(type) >= SMALLEST_FILLED_SPLAT;
}

// A fill can be updated in place, where a constant would have to be copied.
static void expand_splat(IrcBuilder *b, IrcOp *constant) {
  IrcValue *scalar = irc_splat_element(b, irc_constant_of(irc_result(constant)));
  IrcValue *empty = irc_tensor_empty(b, IRC_NO_VALUES, irc_result(constant)->type);
  irc_replace_op(b, constant, IRC_VALUES(irc_fill(b, scalar, empty)));
}

static void simplify_allocation(IrcBuilder *b, IrcOp *op) {
  if (irc_bufferization_alloc_tensor_copy(op)) return;
  IrcValue *empty = irc_tensor_empty(b, irc_bufferization_alloc_tensor_dynamic_sizes(op), irc_result(op)->type);
  irc_replace_op(b, op, IRC_VALUES(empty));
}

// Gives each use that `wants_own` picks a copy of the op, just before its user.
static void rematerialize_at_uses(IrcContext *ctx, IrcOp *op, bool wants_own(const IrcOp *user, size_t operand)) {
  for (IrcUse *use = irc_result(op)->first_use, *next; use; use = next) {
    IrcOp *user = use->user;
    next = use->next;
    if (!wants_own(user, irc_use_index(use))) continue;

    // The region of a terminator such as scf.forall.in_parallel holds only its updates.
    IrcBuilder b = irc_builder_before(ctx, irc_has_trait(irc_parent(user), IRC_TRAIT_GRAPH) ? irc_parent(user) : user);
    irc_set_operand(user, irc_use_index(use), irc_result(irc_clone_op(&b, op, &(IrcTable){.arena = &ctx->scratch})));
  }

  if (!irc_result(op)->first_use) irc_op_erase(op);
}

static bool needs_buffer(const IrcOp *user, size_t operand) {
  (void)operand;
  return irc_needs_contents(user);
}

// Reading a new tensor gives anything, so that needs no buffer of its own beside the one that is updated.
static bool is_shared_with_readers(const IrcValue *empty) {
  size_t readers = 0, others = 0;
  IRC_FOR_USES(use, empty) {
    if (irc_needs_contents(use->user)) ++*(irc_only_reads_elements(use->user) ? &readers : &others);
  }
  return readers && others == 1;
}

static bool may_update(const IrcOp *user, size_t operand) {
  return irc_is_destination(user, operand) || (user->def->flow_count && irc_has_trait(user, IRC_TRAIT_LOOP));
}

// An op that was moved has the position of a neighbour.
static bool is_defined_before(const IrcValue *value, const IrcOp *op) {
  const IrcOp *definition = irc_defining_op(value);
  if (!definition || definition->block != op->block) return true;
  if (definition->note != op->note) return definition->note < op->note;
  while (op && op != definition && op->note == definition->note) op = op->next;
  return op != definition;
}

// Moves a new or just filled tensor up to before `op`, if what it is made from is there.
static bool hoist_before(IrcValue *value, IrcOp *op, unsigned depth) {
  if (is_defined_before(value, op)) return true;

  IrcOp *definition = value->owner.op;
  bool is_cheap = definition->id == IRC_OP_TENSOR_EMPTY || irc_filled_value(definition) ||
                  irc_has_trait(definition, IRC_TRAIT_CONSTANT);
  if (!is_cheap || !depth--) return false;

  for (size_t i = 0; i < definition->operand_count; i++)
    if (!hoist_before(definition->operands[i], op, depth)) return false;
  if (irc_filled_value(definition) && !hoist_before(irc_filled_value(definition), op, depth)) return false;

  irc_op_move(definition, op->block, op);
  definition->note = op->note;
  return true;
}

// The tensor.empty that a chain of updates in one block starts from, if the chain is its only use.
static IrcOp *starting_empty(IrcValue *value, const IrcBlock *block) {
  while (irc_has_one_use(value) && !value->is_argument && value->owner.op->block == block) {
    if (value->owner.op->id == IRC_OP_TENSOR_EMPTY) return value->owner.op;
    if (!(value = irc_destination_of(value))) break;
  }
  return NULL;
}

// The updates that fill the slice then write to the whole tensor, earlier than `op` would have. They cannot move up
// past the op at position `fence`.
static void compute_in_slice(IrcContext *ctx, IrcOp *op, uint32_t fence) {
  IrcOp *anchor = op->result_count ? op : irc_parent(op);
  IrcValue *source = irc_tensor_insert_slice_source(op);
  IrcOp *empty = starting_empty(source, anchor->block);
  if (!empty || empty->note <= fence) return;

  for (size_t i = IRC_TENSOR_INSERT_SLICE_DEST; i < op->operand_count; i++)
    if (!hoist_before(op->operands[i], empty, LONGEST_MOVED_CHAIN)) return;

  IrcBuilder b = irc_builder_before(ctx, empty);
  IrcValue *slice = irc_tensor_extract_slice(
      &b, irc_tensor_insert_slice_dest(op), irc_tensor_insert_slice_offsets(op), irc_tensor_insert_slice_sizes(op),
      irc_tensor_insert_slice_strides(op), irc_tensor_insert_slice_static_offsets(op),
      irc_tensor_insert_slice_static_sizes(op), irc_tensor_insert_slice_static_strides(op), source->type);
  slice->owner.op->note = empty->note;
  irc_replace_op(&b, empty, IRC_VALUES(slice));

  if (anchor != op || source->owner.op->next == op) return;
  // The next piece of a concatenation can then go in what this gives.
  irc_op_move(op, op->block, source->owner.op->next);
  op->note = source->owner.op->note;
}

// Ownership moves, and buffers are freed, on edges; so an edge that has siblings gets a block of its own.
static void split_edges(IrcBuilder *b, IrcOp *branch) {
  for (size_t i = 0; i < branch->successor_count; i++) {
    IrcBuilder edge = irc_builder_at(b, irc_block_new(b->ctx, branch->block->region, IRC_NO_TYPES), NULL);
    irc_cf_br(&edge, branch->successors[i], irc_successor_operands(branch, i));
    branch->successors[i] = edge.block;
  }

  IrcValues *segments = irc_copy_segments(b->ctx, branch);
  for (size_t i = 0; i < branch->successor_count; i++) segments[irc_successor_segment(branch, i)] = IRC_NO_VALUES;
  irc_set_segments(b->ctx, branch, segments);
}

static IrcOps ops_inside(IrcContext *ctx, IrcOp *function) {
  IrcOps ops = {0};
  IRC_WALK(op, function) IRC_PUSH(&ctx->scratch, &ops, op);
  return ops;
}

static void simplify(IrcContext *ctx, IrcOp *op) {
  IrcBuilder b = irc_builder_before(ctx, op);
  if (op->id == IRC_OP_TENSOR_PAD) expand_pad(&b, op);
  else if (op->id == IRC_OP_BUFFERIZATION_ALLOC_TENSOR) simplify_allocation(&b, op);
  else if (op->id == IRC_OP_BUFFERIZATION_DEALLOC_TENSOR) irc_op_erase(op);
  else if (is_large_splat(op)) expand_splat(&b, op);
  else if (op->successor_count > 1) split_edges(&b, op);
}

// Filling again is cheaper than copying a filled tensor that several ops update.
static void rematerialize_fill(IrcContext *ctx, IrcOp *op) {
  if (!irc_filled_value(op) || !op->result_count) return;
  if (!irc_has_one_use(irc_result(op)) || irc_defined_by(irc_destination_of(irc_result(op)), IRC_OP_TENSOR_EMPTY))
    rematerialize_at_uses(ctx, op, may_update);
}

static void rematerialize_empty(IrcContext *ctx, IrcOp *op) {
  if (op->id == IRC_OP_TENSOR_EMPTY && !is_shared_with_readers(irc_result(op)))
    rematerialize_at_uses(ctx, op, needs_buffer);
}

// Skips those that have been erased.
static void for_each(IrcContext *ctx, IrcOps ops, void rewrite(IrcContext *ctx, IrcOp *op)) {
  for (size_t i = 0; i < ops.count; i++)
    if (ops.items[i]->block) rewrite(ctx, ops.items[i]);
}

// An assertion may be what keeps a slice in bounds. And where tensors stand for memrefs, any access may see a write.
static bool is_fence(const IrcContext *ctx, const IrcOp *op) {
  if (irc_may_have_op(ctx, IRC_OP_BUFFERIZATION_TO_TENSOR))
    return irc_own_effects(op) && op->id != IRC_OP_TENSOR_PARALLEL_INSERT_SLICE;
  return irc_is_barrier(op);
}

static void compute_in_slices(IrcContext *ctx, IrcOps ops) {
  uint32_t fence = 0;
  for (size_t i = 0; i < ops.count; i++) {
    IrcOp *op = ops.items[i];
    if (!op->block) continue;
    if (irc_is_insertion(op)) compute_in_slice(ctx, op, fence);
    else if (is_fence(ctx, op)) fence = op->note;
  }
}

void irc_prepare_tensors(IrcContext *ctx, IrcOp *function) {
  for (const IrcOp *op = function; op; op = irc_walk_next(function, op)) irc_prune_regions(&ctx->scratch, op);
  for_each(ctx, ops_inside(ctx, function), simplify);

  // Fills go first, since their copies are new uses of a tensor.empty.
  IrcOps ops = ops_inside(ctx, function);
  for_each(ctx, ops, rematerialize_fill);
  for_each(ctx, ops, rematerialize_empty);

  irc_number_ops(function);
  compute_in_slices(ctx, ops);
}

// What a function that updates its arguments owes its host. It refuses a donated buffer that overlaps another
// argument, since it was compiled as if none did. And a result that lies in an argument has nothing to free.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/interface.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/memref/descriptor.h"
#include "compiler/lower/passes.h"
#include "compiler/transform/overlap.h"
#include "runtime/host/donation.h"

// Gives the two arguments of irc_donation_note_view().
static IrcValues rank_and_descriptor(IrcBuilder *b, IrcValue *memref) {
  const IrcType *type = memref->type;
  const IrcType *unranked = irc_intern_type(
      b->ctx, &(IrcType){.kind = IRC_TYPE_MEMREF, .is_unranked = true, .element = type->element, .space = type->space});
  if (!type->is_unranked) memref = irc_memref_cast(b, memref, unranked);
  return irc_results(irc_low_regroup(b, IRC_VALUES(memref), irc_part_types(b->ctx, unranked)));
}

static void note_span(IrcBuilder *b, IrcValue *table, size_t row, IrcValue *argument, bool is_donated) {
  IrcArena *scratch = &b->ctx->scratch;
  IrcValues operands = {0};
  IRC_PUSH(scratch, &operands, table);
  IRC_PUSH(scratch, &operands, irc_const_index(b, (int64_t)row));
  IRC_PUSH(scratch, &operands, irc_const_index(b, argument->index));
  IRC_PUSH(scratch, &operands, irc_const_index(b, is_donated));
  IRC_PUSH(scratch, &operands, irc_low_size_of(b, argument->type->element));

  bool is_plain = irc_has_static_shape(argument->type) && !argument->type->layout;
  if (is_plain) {
    IRC_PUSH(scratch, &operands, irc_const_index(b, irc_element_count(argument->type)));
    IRC_PUSH(scratch, &operands, irc_first_element(b, argument));
  } else {
    IrcValues view = rank_and_descriptor(b, argument);
    IRC_PUSH_ALL(scratch, &operands, view);
  }
  irc_call_runtime(b, is_plain ? "irc_donation_note_array" : "irc_donation_note_view", operands, NULL);
}

static void refuse_overlaps(IrcContext *ctx, IrcOp *function) {
  IrcBlock *entry = irc_entry_block(function);
  IrcValues buffers = {0};
  for (size_t i = 0; i < entry->arguments.count; i++)
    if (irc_is_memref(entry->arguments.items[i]->type)) IRC_PUSH(&ctx->scratch, &buffers, entry->arguments.items[i]);
  if (buffers.count < 2) return;

  IrcBuilder b = irc_builder_before(ctx, entry->first);
  b.loc = function->loc;
  IrcInts shape = IRC_INTS((int64_t)buffers.count * IRC_DONATION_COLUMNS);
  const IrcType *type = irc_memref_type(ctx, shape, irc_i64_type(ctx), NULL, NULL);
  IrcValue *spans = irc_memref_alloca(&b, IRC_NO_VALUES, IRC_NO_VALUES, type);
  irc_set_name(spans, irc_str("spans"));

  IrcValue *table = irc_first_element(&b, spans);
  for (size_t i = 0; i < buffers.count; i++)
    note_span(&b, table, i, buffers.items[i], irc_is_donated(function, buffers.items[i]->index));
  IrcValue *count = irc_const_index(&b, (int64_t)buffers.count);
  irc_call_runtime(&b, "irc_donation_check", IRC_VALUES(table, count), NULL);
}

// It is described anew, since a host may have left the static fields of its own descriptor zero.
static IrcValue *without_owner(IrcBuilder *b, IrcValue *memref) {
  IrcValue *first = irc_first_element(b, memref), *nothing = irc_zero_of(b, first->type);
  IrcDescriptor descriptor = irc_dense_descriptor(b, nothing, first, irc_sizes_of(b, memref));
  return irc_result(irc_low_regroup(b, irc_descriptor_parts(b->ctx, descriptor), IRC_TYPES(memref->type)));
}

// A host that frees every result then stays right.
static void disown_results(IrcContext *ctx, IrcOp *return_op) {
  const bool *is_in_place = irc_results_in_place(ctx, irc_parent(return_op), return_op->operand_count);
  IrcBuilder b = irc_builder_before(ctx, return_op);
  for (size_t i = 0; i < return_op->operand_count; i++) {
    IrcValue *result = return_op->operands[i];
    if (is_in_place[i] && irc_is_ranked_memref(result->type) && !result->type->layout)
      irc_set_operand(return_op, i, without_owner(&b, result));
  }
}

IrcStatus irc_guard_donations(IrcContext *ctx, IrcOp *module) {
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (!irc_is_defined_function(op) || !irc_donations_of(op).count) continue;

    refuse_overlaps(ctx, op);
    IRC_FOR_BLOCKS(block, op->regions[0]) {
      if (!ctx->uses_arena && irc_has_trait(block->last, IRC_TRAIT_RETURNS)) disown_results(ctx, block->last);
    }
  }
  return IRC_OK;
}

// Which contents of a buffer are still needed at an op.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/lower/bufferize/order.h"

// Of the op that runs next, which for the last of a region is the one after its parent.
static uint32_t position_after(const IrcOp *op) {
  while (!op->next && irc_has_one_block(op->block->region) && !irc_has_trait(irc_parent(op), IRC_TRAIT_FUNCTION))
    op = irc_parent(op);
  return op->next ? op->next->note : IRC_NEVER;
}

static bool borrows(const IrcBuffer *buffer, const IrcBuffer *other) {
  for (size_t i = 0; i < buffer->borrowed.count; i++)
    if (buffer->borrowed.items[i] == other) return true;
  return false;
}

bool irc_may_share_memory(const IrcBuffer *a, const IrcBuffer *b) { return a == b || borrows(a, b) || borrows(b, a); }

static uint32_t last_live_block(IrcBufferizer *z, const IrcValue *value) {
  const IrcBlock *def_block = irc_value_block(value);
  IrcBlockSet live = {.members = {.arena = &z->ctx->scratch}};
  IRC_FOR_USES(use, value) irc_add_to_set(&live, irc_ancestor_in(def_block->region, use->user)->block);
  irc_add_predecessors(z, &live, def_block);

  size_t last = 0;
  for (size_t i = 0; i < live.list.count; i++) last = irc_max(last, live.list.items[i]->index);
  return (uint32_t)last;
}

static void record(IrcBufferizer *z, IrcBuffer *buffer, IrcLiveRange range) {
  IRC_PUSH(z->arena, &buffer->values, range.value);
  IRC_PUSH(z->arena, &buffer->live_ranges, range);
}

static void note_reader(IrcLiveRange *range, const IrcUse *use) {
  const IrcOp *last = range->last_reader;
  bool is_later = last == use->user ? irc_use_index(use) > range->last_operand : !last || use->user->note > last->note;
  if (!is_later || !irc_needs_contents(use->user)) return;

  range->last_reader = use->user;
  range->last_operand = irc_use_index(use);
}

void irc_add_to_buffer(IrcBufferizer *z, IrcBuffer *buffer, IrcValue *value) {
  const IrcBlock *def_block = irc_value_block(value);
  IrcLiveRange range = {.value = value, .last_block = IRC_NEVER};
  IRC_FOR_USES(use, value) {
    note_reader(&range, use);
    const IrcOp *user = irc_ancestor_in(def_block->region, use->user);
    uint32_t dead_from = user->block == def_block ? position_after(user) : IRC_NEVER;
    if (dead_from > range.dead_from) range.dead_from = dead_from;
  }

  // Liveness over blocks costs a search, and only a write ever asks for it.
  const IrcRegion *region = def_block->region;
  bool spans_blocks =
      range.dead_from == IRC_NEVER && irc_has_trait(region->op, IRC_TRAIT_FUNCTION) && !irc_has_one_block(region);
  if (buffer->is_writable && spans_blocks) range.last_block = last_live_block(z, value);

  record(z, buffer, range);
  for (size_t i = 0; i < buffer->borrowed.count; i++) record(z, buffer->borrowed.items[i], range);
}

// Ops are placed in reverse postorder, so what is dead at one is dead at the rest.
static bool is_dead_at(IrcLiveRange range, const IrcOp *op) {
  if (range.last_block == IRC_NEVER) return range.dead_from <= op->note;
  while (op->block->region != irc_value_block(range.value)->region) op = irc_parent(op);
  return op->block->index > range.last_block;
}

// An op with no flows does not say how often it runs them.
static bool repeats_regions(const IrcOp *op) { return irc_has_trait(op, IRC_TRAIT_LOOP) || !op->def->flow_count; }

// Whether `user` may read `value` once `op` has started, before the value is defined anew.
static bool may_follow(IrcBufferizer *z, IrcOp *user, const IrcOp *op, const IrcValue *value) {
  const IrcBlock *def_block = irc_value_block(value);
  if (irc_is_nested_in(user, op)) return true;

  // Look in each region around `op`, out to the one that defines the value.
  for (;; op = irc_parent(op)) {
    const IrcOp *ancestor = irc_ancestor_in(op->block->region, user);
    if (ancestor && ancestor->block == op->block && ancestor->note > op->note) return true;
    if (ancestor && irc_branches_to(z, op->block, ancestor->block, def_block)) return true;

    const IrcOp *parent = irc_parent(op);
    if (op->block->region == def_block->region || irc_has_trait(parent, IRC_TRAIT_FUNCTION)) return false;

    // On the next trip of a loop, even an earlier op follows.
    if (repeats_regions(parent) && irc_is_nested_in(user, parent) && !irc_is_defined_inside(value, parent)) return true;
  }
}

// Whether `view` is the very slice that the insertion replaces.
static bool inserts_at(const IrcOp *insertion, const IrcTensorView *view) {
  return view->slice && view->source->uncast == irc_view_of(irc_tensor_insert_slice_dest(insertion))->uncast &&
         irc_slices_are_equal(view->slice, insertion);
}

bool irc_is_in_place(const IrcOp *insertion) {
  return inserts_at(insertion, irc_view_of(irc_tensor_insert_slice_source(insertion))->uncast);
}

// An insertion does not read the slice that it replaces.
static bool replaces(const IrcOp *user, size_t operand, const IrcTensorView *written) {
  if (!irc_is_insertion(user) || operand != IRC_TENSOR_INSERT_SLICE_DEST) return false;
  for (; written; written = written->uncast->source)
    if (inserts_at(user, written->uncast)) return true;
  return false;
}

// An op may overwrite an input if it reads each element just before it writes that one.
static bool is_read_in_step(const IrcOp *op, size_t input, size_t output) {
  return op->id == IRC_OP_LINALG_GENERIC && !irc_is_destination(op, input) &&
         irc_view_of(op->operands[input])->value == irc_view_of(op->operands[output])->value &&
         irc_linalg_maps(op).items[input] == irc_linalg_maps(op).items[output] && irc_visits_each_once(op, output);
}

bool irc_only_reads_elements(const IrcOp *op) {
  return op->result_count == 1 && !irc_is_tensor(irc_result(op)->type) && !irc_is_memref(irc_result(op)->type) &&
         !op->region_count && irc_has_trait(op, IRC_TRAIT_PURE | IRC_TRAIT_ON_TENSORS);
}

// Whether `user` needs what its operand `index` held before the write.
static bool conflicts(IrcBufferizer *z, IrcWrite write, IrcOp *user, size_t index) {
  const IrcOp *op = write.op;
  const IrcValue *value = user->operands[index];
  if (!irc_needs_contents(user) || (user != op && replaces(user, index, irc_view_of(op->operands[write.operand]))))
    return false;

  // What a new tensor holds is undefined, so a read of it may as well see the write.
  if (!write.may_free && irc_defined_by(value, IRC_OP_TENSOR_EMPTY) && irc_only_reads_elements(user)) return false;

  // The op may read its other operands at any time while it writes.
  if (user == op && index != write.operand && !is_read_in_step(op, index, write.operand)) return true;
  return may_follow(z, user, op, value);
}

static bool is_needed_later(IrcBufferizer *z, IrcWrite write, IrcLiveRange range) {
  // Placing an earlier op may have given that reader a copy instead.
  IrcOp *last = range.last_reader;
  bool still_reads = last && last->operands[range.last_operand] == range.value;
  if (still_reads && conflicts(z, write, last, range.last_operand)) return true;

  IRC_FOR_USES(use, range.value) {
    if (conflicts(z, write, use->user, irc_use_index(use))) return true;
  }
  return false;
}

IrcValues irc_needed_later(IrcBufferizer *z, IrcWrite write, size_t most) {
  IrcBuffer *buffer = irc_operand_view(write.op, write.operand)->buffer;
  IrcValues needed = {0};

  // The newest tensors are the likeliest to be live. Dropping the dead keeps a long chain of updates linear.
  for (size_t i = buffer->live_ranges.count; i-- && needed.count < most;) {
    IrcLiveRange range = buffer->live_ranges.items[i];
    if (is_dead_at(range, write.op)) {
      buffer->live_ranges.items[i] = IRC_LAST(buffer->live_ranges);
      buffer->live_ranges.count--;
    } else if (is_needed_later(z, write, range)) {
      IRC_PUSH(&z->ctx->scratch, &needed, range.value);
    }
  }
  return needed;
}

// Which contents of a buffer are still needed at an op.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/lower/bufferize/order.h"

static uint32_t position_after(const IrcOp *op) {
  while (!op->next && irc_has_one_block(op->block->region) && !irc_has_trait(irc_parent(op), IRC_TRAIT_FUNCTION))
    op = irc_parent(op);
  return op->next ? op->next->note : UINT32_MAX;
}

static bool is_lent_by(const IrcBuffer *buffer, const IrcBuffer *lender) {
  for (size_t i = 0; i < buffer->lenders.count; i++)
    if (buffer->lenders.items[i] == lender) return true;
  return false;
}

bool irc_may_share_memory(const IrcBuffer *a, const IrcBuffer *b) {
  return a == b || is_lent_by(a, b) || is_lent_by(b, a);
}

static uint32_t last_live_block(IrcBufferizer *z, const IrcValue *value) {
  const IrcBlock *home = irc_value_block(value);
  IrcBlockSet live = {.members = {.arena = &z->ctx->scratch}};
  IRC_FOR_USES(use, value) irc_add_to_set(&live, irc_holder_in(home->region, use->user)->block);
  irc_add_predecessors(z, &live, home);
  size_t last = 0;
  for (size_t i = 0; i < live.list.count; i++) last = irc_max(last, live.list.items[i]->index);
  return (uint32_t)last;
}

static void record(IrcBufferizer *z, IrcBuffer *buffer, IrcResident resident) {
  IRC_PUSH(z->arena, &buffer->residents, resident.value);
  IRC_PUSH(z->arena, &buffer->readable, resident);
}

static void note_reader(IrcResident *resident, const IrcUse *use) {
  const IrcOp *last = resident->last_reader;
  bool is_later =
      last == use->user ? irc_use_index(use) > resident->last_operand : !last || use->user->note > last->note;
  if (!is_later || !irc_needs_contents(use->user)) return;
  resident->last_reader = use->user;
  resident->last_operand = irc_use_index(use);
}

void irc_add_resident(IrcBufferizer *z, IrcBuffer *buffer, IrcValue *value) {
  const IrcBlock *home = irc_value_block(value);
  IrcResident resident = {.value = value, .last_block = UINT32_MAX};
  IRC_FOR_USES(use, value) {
    note_reader(&resident, use);
    const IrcOp *user = irc_holder_in(home->region, use->user);
    resident.dead_from = (uint32_t)irc_max(resident.dead_from, user->block == home ? position_after(user) : UINT32_MAX);
  }
  if (buffer->is_writable && resident.dead_from == UINT32_MAX && irc_has_trait(home->region->op, IRC_TRAIT_FUNCTION) &&
      !irc_has_one_block(home->region))
    resident.last_block = last_live_block(z, value);
  record(z, buffer, resident);
  for (size_t i = 0; i < buffer->lenders.count; i++) record(z, buffer->lenders.items[i], resident);
}

// Ops are placed in reverse postorder, so what is dead at one is dead at the rest.
static bool is_dead_at(IrcResident resident, const IrcOp *op) {
  if (resident.last_block == UINT32_MAX) return resident.dead_from <= op->note;
  while (op->block->region != irc_value_block(resident.value)->region) op = irc_parent(op);
  return op->block->index > resident.last_block;
}

static bool repeats_regions(const IrcOp *op) { return irc_has_trait(op, IRC_TRAIT_LOOP) || !op->def->flow_count; }

// Whether `user` may read `value` once `op` has started, before the value is defined anew.
static bool may_follow(IrcBufferizer *z, IrcOp *user, const IrcOp *op, const IrcValue *value) {
  const IrcBlock *home = irc_value_block(value);
  if (irc_is_nested_in(user, op)) return true;
  for (;; op = irc_parent(op)) {
    const IrcOp *level = irc_holder_in(op->block->region, user);
    if (level &&
        ((level->block == op->block && level->note > op->note) || irc_branches_to(z, op->block, level->block, home)))
      return true;
    if (op->block->region == home->region || irc_has_trait(irc_parent(op), IRC_TRAIT_FUNCTION)) return false;
    if (repeats_regions(irc_parent(op)) && irc_is_nested_in(user, irc_parent(op)) &&
        !irc_is_defined_inside(value, irc_parent(op)))
      return true;
  }
}

static bool inserts_at(const IrcOp *insertion, const IrcTensorView *view) {
  return view->slice && view->source->place == irc_view_of(irc_tensor_insert_slice_dest(insertion))->place &&
         irc_slices_are_equal(view->slice, insertion);
}

bool irc_is_in_place(const IrcOp *insertion) {
  return inserts_at(insertion, irc_view_of(irc_tensor_insert_slice_source(insertion))->place);
}

// An insertion does not read the slice that it replaces.
static bool replaces(const IrcOp *user, size_t operand, const IrcTensorView *written) {
  if (!irc_is_insertion(user) || operand != IRC_TENSOR_INSERT_SLICE_DEST) return false;
  for (; written; written = written->place->source)
    if (inserts_at(user, written->place)) return true;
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

typedef struct {
  const IrcOp *op;
  size_t operand;
  bool may_free;
} Write;

// Whether `user` needs what its operand `index` held before the write.
static bool conflicts(IrcBufferizer *z, Write write, IrcOp *user, size_t index) {
  const IrcOp *op = write.op;
  const IrcValue *value = user->operands[index];
  if (!irc_needs_contents(user) || (user != op && replaces(user, index, irc_view_of(op->operands[write.operand]))))
    return false;
  if (!write.may_free && irc_defined_by(value, IRC_OP_TENSOR_EMPTY) && irc_only_reads_elements(user)) return false;
  if (user == op && index != write.operand && !is_read_in_step(op, index, write.operand)) return true;
  return may_follow(z, user, op, value);
}

static bool is_needed_later(IrcBufferizer *z, Write write, IrcResident resident) {
  IrcOp *last = resident.last_reader;
  bool still_reads = last && last->operands[resident.last_operand] == resident.value;
  if (still_reads && conflicts(z, write, last, resident.last_operand)) return true;
  IRC_FOR_USES(use, resident.value) {
    if (conflicts(z, write, use->user, irc_use_index(use))) return true;
  }
  return false;
}

IrcValues irc_needed_later(IrcBufferizer *z, const IrcOp *op, size_t operand, bool may_free, size_t most) {
  IrcBuffer *buffer = irc_view_of(op->operands[operand])->buffer;
  IrcValues needed = {0};
  for (size_t i = buffer->readable.count; i-- && needed.count < most;) {
    IrcResident resident = buffer->readable.items[i];
    if (is_dead_at(resident, op)) {
      buffer->readable.items[i] = IRC_LAST(buffer->readable);
      buffer->readable.count--;
    } else if (is_needed_later(z, (Write){op, operand, may_free}, resident)) {
      IRC_PUSH(&z->ctx->scratch, &needed, resident.value);
    }
  }
  return needed;
}

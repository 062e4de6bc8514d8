// Turns small buffers that are only accessed at constant indices into SSA values, one for each element.
// A walk in program order keeps each element's current value. Where control joins or repeats, the elements that
// may have changed are added to the channels there; canonicalize and dce then drop the ones not needed.
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/ub_ops.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/flow.h"
#include "compiler/transform/passes.h"

// The budget bounds the block arguments that are added, which could otherwise be elements times blocks.
enum { MOST_ELEMENTS = 16, BUDGET = 1 << 20 };

typedef IRC_LIST(IrcValue **) Elements;  // Each points at an element's current value.

typedef struct {
  IrcContext *ctx;
  IrcArena *arena;
  IrcTable elements_of;  // From a promoted buffer to its array of current values.
  IrcTable changed_in;   // From an op, or from the region that allocates them, to the Elements that it stores to.
} Promoter;

// The position of the element that `op` accesses, or -1.
static int64_t element_of(const IrcOp *op) {
  IrcAccess access = irc_access(op);
  IrcInts shape = access.buffer->type->shape;
  int64_t position = 0, index;
  if (access.map && shape.count) return -1;
  for (size_t dim = 0; dim < shape.count; dim++) {
    if (!irc_match_int(access.indices.items[dim], &index) || index < 0 || index >= shape.items[dim]) return -1;
    position = position * shape.items[dim] + index;
  }
  return position;
}

static bool can_carry_out_of(const IrcOp *store, const IrcOp *allocation) {
  for (const IrcOp *op = store; op->block->region != allocation->block->region; op = irc_parent(op))
    if (!irc_parent(op)->def->flow_count || irc_dictionary_get(irc_parent(op)->discardable, IRC_PARALLEL_ATTR))
      return false;
  return true;
}

static bool is_promotable(const IrcOp *op) {
  if (irc_own_effects(op) != IRC_ALLOCATES || !irc_is_memref(irc_result(op)->type)) return false;
  const IrcType *type = irc_result(op)->type;
  if (type->layout || !irc_has_static_shape(type) || irc_element_count(type) <= 0 ||
      irc_element_count(type) > MOST_ELEMENTS)
    return false;
  IRC_FOR_USES(use, irc_result(op)) {
    const IrcOp *user = use->user;
    if (user->def->effects.frees && !user->result_count) continue;
    if (!irc_has_trait(user, IRC_TRAIT_ACCESS) || irc_access(user).stored == irc_result(op) || element_of(user) < 0)
      return false;
    if (!user->result_count && !can_carry_out_of(user, op)) return false;
  }
  return true;
}

static void note_change(Promoter *promoter, const void *place, IrcValue **element) {
  Elements *changed = irc_map_get(&promoter->changed_in, place);
  if (!changed) irc_map_put(&promoter->changed_in, place, changed = IRC_NEW(promoter->arena, Elements));
  if (!changed->count || IRC_LAST(*changed) != element) IRC_PUSH(promoter->arena, changed, element);
}

static void note_stores(Promoter *promoter, const IrcOp *allocation, IrcValue **element, int64_t position) {
  IRC_FOR_USES(use, irc_result(allocation)) {
    const IrcOp *op = use->user;
    if (!irc_has_trait(op, IRC_TRAIT_ACCESS) || op->result_count || element_of(op) != position) continue;
    for (; op->block->region != allocation->block->region; op = irc_parent(op))
      note_change(promoter, irc_parent(op), element);
    note_change(promoter, allocation->block->region, element);
  }
}

static void promote(Promoter *promoter, IrcOp *allocation) {
  IrcValue *buffer = irc_result(allocation);
  IrcBlock *entry = allocation->block->region->first;
  int64_t count = irc_element_count(buffer->type);
  IrcValue **values = IRC_NEW_ARRAY(promoter->arena, IrcValue *, (size_t)count);
  IrcValue *undefined =
      irc_ub_poison(&(IrcBuilder){promoter->ctx, entry, entry->first, allocation->loc, NULL}, buffer->type->element);
  irc_inherit_name(undefined, buffer);
  irc_map_put(&promoter->elements_of, buffer, values);
  for (int64_t i = 0; i < count; i++) {
    values[i] = undefined;
    note_stores(promoter, allocation, &values[i], i);
  }
}

static Elements changed_in(const Promoter *promoter, const void *place) {
  const Elements *changed = irc_map_get(&promoter->changed_in, place);
  return changed ? (Elements){changed->items, changed->count, 0} : (Elements){0};
}

static IrcValues current_values(const Promoter *promoter, Elements elements) {
  IrcValues values = {0};
  for (size_t i = 0; i < elements.count; i++) IRC_PUSH(promoter->arena, &values, *elements.items[i]);
  return values;
}

static void set_current(Elements elements, IrcValues values) {
  for (size_t i = 0; i < elements.count; i++) *elements.items[i] = values.items[i];
}

static void pass_on_through(const Promoter *promoter, Elements elements, IrcOp *op, size_t first, size_t count) {
  if (!elements.count || !count) return;
  IrcValues *segments = irc_copy_segments(promoter->ctx, op), values = current_values(promoter, elements);
  for (size_t i = first; i < first + count; i++) IRC_PUSH_ALL(promoter->arena, &segments[i], values);
  irc_set_segments(promoter->ctx, op, segments);
}

static void pass_on(const Promoter *promoter, Elements elements, IrcOp *op, size_t segment) {
  pass_on_through(promoter, elements, op, segment, 1);
}

static void receive(const Promoter *promoter, Elements elements, IrcTarget target) {
  IrcValues values = irc_target_values(target);
  for (size_t i = 0; i < elements.count; i++) {
    IRC_PUSH(promoter->arena, &values, irc_value_new(promoter->ctx, (*elements.items[i])->type));
    irc_inherit_name(IRC_LAST(values), *elements.items[i]);
    *elements.items[i] = IRC_LAST(values);
  }
  if (elements.count) irc_set_target_values(promoter->ctx, target, values);
}

static void visit_op(Promoter *promoter, IrcOp *op);

// `carried` are the elements that the region hands back to its op.
static void visit_region(Promoter *promoter, IrcRegion *region, Elements carried) {
  Elements changed = changed_in(promoter, region);
  IRC_PUSH_ALL(promoter->arena, &changed, carried);
  IrcCfg cfg = irc_cfg(promoter->arena, region);
  for (size_t i = 0; i < cfg.count; i++) {
    IrcBlock *block = cfg.nodes[i].block;
    if (i) receive(promoter, changed, (IrcTarget){region->op, block, 0});
    IRC_FOR_OPS(op, block) visit_op(promoter, op);
    IrcOp *last = block->last;
    if (last) pass_on_through(promoter, changed, last, irc_successor_segment(last, 0), last->successor_count);
    if (last && irc_has_trait(last, IRC_TRAIT_YIELDS)) pass_on(promoter, carried, last, last->def->operand_count - 1u);
  }
}

// An absent `else` must now yield too.
static void fill_empty_region(const Promoter *promoter, const IrcOp *op, size_t region) {
  IrcBlock *block = irc_block_new(promoter->ctx, op->regions[region], IRC_NO_TYPES);
  IrcBuilder b = {promoter->ctx, block, NULL, op->loc, NULL};
  irc_build(&b, (IrcOpSpec){.def = irc_region_def(op->def, region)->terminator, .segments = &IRC_NO_VALUES});
}

static void visit_regions(Promoter *promoter, IrcOp *op) {
  Elements carried = changed_in(promoter, op);
  IrcValues on_entry = current_values(promoter, carried);
  uint8_t receiving = 0;
  for (const IrcFlow *flow = op->def->flows; carried.count && flow < op->def->flows + op->def->flow_count; flow++) {
    if (flow->from_operands >= 0) pass_on(promoter, carried, op, (size_t)flow->from_operands);
    receiving |= flow->to_regions;
  }
  for (size_t i = 0; i < op->region_count; i++) {
    if (!op->regions[i]->first && carried.count) fill_empty_region(promoter, op, i);
    set_current(carried, on_entry);
    if (irc_flow_has_region(op, receiving, i)) receive(promoter, carried, (IrcTarget){op, op->regions[i]->first, 0});
    visit_region(promoter, op->regions[i], carried);
  }
  receive(promoter, carried, (IrcTarget){.op = op});
}

static void visit_op(Promoter *promoter, IrcOp *op) {
  if (op->region_count) visit_regions(promoter, op);
  bool is_access = irc_has_trait(op, IRC_TRAIT_ACCESS);
  if (!is_access && !op->def->effects.frees) return;
  IrcValue *buffer = is_access ? irc_access(op).buffer : op->operands[0],
           **values = irc_map_get(&promoter->elements_of, buffer);
  if (!values) return;
  if (is_access && op->result_count) irc_replace_uses(irc_result(op), values[element_of(op)]);
  else if (is_access) values[element_of(op)] = irc_access(op).stored;
  irc_op_erase(op);
}

static void promote_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  Promoter promoter = {.ctx = ctx, .arena = arena, .elements_of = {.arena = arena}, .changed_in = {.arena = arena}};
  IrcOps allocations = {0};
  size_t blocks = 0;
  irc_region_ops(arena, function);
  IRC_WALK(op, function) {
    blocks += op->successor_count;
    if (is_promotable(op)) IRC_PUSH(arena, &allocations, op);
  }
  allocations.count = irc_min(allocations.count, BUDGET / MOST_ELEMENTS / (blocks + 1));
  if (!allocations.count) return;
  for (size_t i = 0; i < allocations.count; i++) promote(&promoter, allocations.items[i]);
  visit_regions(&promoter, function);
  for (size_t i = 0; i < allocations.count; i++) irc_op_erase(allocations.items[i]);
}

IrcStatus irc_mem2reg(IrcContext *ctx, IrcOp *module) {
  bool has_buffers = irc_may_have_op(ctx, IRC_OP_MEMREF_ALLOCA) || irc_may_have_op(ctx, IRC_OP_MEMREF_ALLOC);
  return has_buffers ? irc_run_on_functions(ctx, module, promote_in_function) : IRC_OK;
}

#include "compiler/ir/op.h"

#include "compiler/ir/symbol.h"

static void link_use(IrcUse *use, IrcValue *value) {
  use->next = value->first_use;
  use->link = &value->first_use;
  if (use->next) use->next->link = &use->next;
  value->first_use = use;
}

static void unlink_use(IrcUse *use) {
  if (!use->link) return;
  *use->link = use->next;
  if (use->next) use->next->link = use->link;
  use->link = NULL;
}

static void unlink_operands(IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) unlink_use(&irc_op_uses(op)[i]);
}

void irc_set_operand(IrcOp *op, size_t index, IrcValue *value) {
  unlink_use(&irc_op_uses(op)[index]);
  op->operands[index] = value;
  link_use(&irc_op_uses(op)[index], value);
}

void irc_replace_uses(IrcValue *from, IrcValue *to) {
  while (from != to && from->first_use) irc_set_operand(from->first_use->user, irc_use_index(from->first_use), to);
}

static size_t count_values(const IrcValues *segments, size_t segment_count) {
  size_t count = 0;
  for (size_t i = 0; i < segment_count; i++) count += segments[i].count;
  return count;
}

// `op->operands` has room for them all and for their uses, none of which is linked yet.
static void link_operands(IrcOp *op, const IrcValues *segments) {
  IrcUse *uses = irc_op_uses(op);
  size_t at = 0;
  for (size_t i = 0, count = irc_segment_count(op); i < count; i++) {
    for (size_t j = 0; j < segments[i].count; j++, at++) {
      op->operands[at] = segments[i].items[j];
      uses[at].user = op;
      link_use(&uses[at], op->operands[at]);
    }
    if (op->segment_ends) op->segment_ends[i] = (uint32_t)at;
  }
}

// The new operands get new memory, so `segments` may point into the old ones.
void irc_set_segments(IrcContext *ctx, IrcOp *op, const IrcValues *segments) {
  unlink_operands(op);
  op->operand_count = (uint32_t)count_values(segments, irc_segment_count(op));
  op->operands = irc_arena_take(&ctx->arena, op->operand_count * (sizeof(IrcValue *) + sizeof(IrcUse)));
  link_operands(op, segments);
}

IrcValues *irc_copy_segments(IrcContext *ctx, const IrcOp *op) {
  IrcValues *segments = IRC_NEW_ARRAY(&ctx->scratch, IrcValues, irc_segment_count(op));
  for (size_t i = 0; i < irc_segment_count(op); i++) segments[i] = irc_segment(op, i);
  return segments;
}

void irc_set_segment(IrcContext *ctx, IrcOp *op, size_t segment, IrcValues values) {
  IrcValues *segments = irc_copy_segments(ctx, op);
  segments[segment] = values;
  irc_set_segments(ctx, op, segments);
}

size_t irc_segment_of(const IrcOp *op, size_t index) {
  size_t low = 0, high = irc_segment_count(op) - 1;
  while (low < high) {
    size_t middle = (low + high) / 2;
    if (irc_segment_start(op, middle + 1) <= index) low = middle + 1;
    else high = middle;
  }
  return low;
}

IrcValue *irc_value_new(IrcContext *ctx, const IrcType *type) {
  IrcValue *value = IRC_NEW(&ctx->arena, IrcValue);
  value->type = type;
  return value;
}

static void adopt_result(IrcOp *op, size_t index, IrcValue *value) {
  op->results[index] = value;
  value->owner.op = op;
  value->index = (uint32_t)index;
  value->is_argument = false;
}

void irc_set_results(IrcContext *ctx, IrcOp *op, IrcValues results) {
  op->results = IRC_NEW_ARRAY(&ctx->arena, IrcValue *, results.count);
  op->result_count = (uint32_t)results.count;
  for (size_t i = 0; i < results.count; i++) adopt_result(op, i, results.items[i]);
}

void irc_set_regions(IrcContext *ctx, IrcOp *op, IrcRegions regions) {
  op->regions = irc_arena_copy(&ctx->arena, regions.items, regions.count, sizeof *regions.items);
  op->region_count = (uint32_t)regions.count;
  for (size_t i = 0; i < regions.count; i++) {
    op->regions[i]->op = op;
    op->regions[i]->index = i;
  }
}

static void count_op(IrcContext *ctx, const IrcOpDef *def) {
  if (ctx->ops_made[def->id]++) return;
  IRC_PUSH(&ctx->arena, &ctx->kinds_made, def);
  ctx->traits_seen |= def->traits;
}

static void make_results(IrcContext *ctx, IrcOp *op, IrcTypes types) {
  op->result_count = (uint32_t)types.count;
  op->results = irc_arena_take(&ctx->arena, types.count * sizeof *op->results);
  for (size_t i = 0; i < types.count; i++) adopt_result(op, i, irc_value_new(ctx, types.items[i]));
}

// An op's parts follow it in the arena, where a walk finds them in the cache lines that it has just asked for.
IrcOp *irc_op_new(IrcContext *ctx, const IrcOpSpec *spec) {
  static const IrcOp blank;
  const IrcOpDef *def = spec->def;
  count_op(ctx, def);

  IrcOp *op = irc_arena_take(&ctx->arena, sizeof *op + def->attr_count * sizeof *op->attrs);
  *op = blank;
  op->def = def;
  op->id = def->id;
  op->loc = spec->loc;
  for (size_t i = 0; i < def->attr_count; i++) op->attrs[i] = spec->attrs ? spec->attrs[i] : NULL;

  if (spec->successors.count) {
    op->successor_count = (uint32_t)spec->successors.count;
    op->successors = irc_arena_copy(&ctx->arena, spec->successors.items, op->successor_count, sizeof *op->successors);
  }
  if (def->has_variable_operands) op->segment_ends = IRC_NEW_ARRAY(&ctx->arena, uint32_t, irc_segment_count(op));
  irc_set_segments(ctx, op, spec->segments);
  make_results(ctx, op, spec->result_types);

  IrcRegions regions = spec->regions;
  while (regions.count < def->region_count && !def->regions[regions.count].is_many)
    IRC_PUSH(&ctx->scratch, &regions, irc_region_new(ctx));
  if (regions.count) irc_set_regions(ctx, op, regions);
  return op;
}

static void unlink_op(IrcOp *op) {
  if (!op->block) return;
  *(op->previous ? &op->previous->next : &op->block->first) = op->next;
  *(op->next ? &op->next->previous : &op->block->last) = op->previous;
  op->block = NULL;
}

void irc_op_move(IrcOp *op, IrcBlock *block, IrcOp *before) {
  unlink_op(op);
  op->block = block;
  op->next = before;
  op->previous = before ? before->previous : block->last;
  *(op->previous ? &op->previous->next : &block->first) = op;
  *(before ? &before->previous : &block->last) = op;
  if (irc_has_trait(op, IRC_TRAIT_SYMBOL)) irc_symbol_was_inserted(op);
}

void irc_op_erase(IrcOp *op) {
  IRC_FOR_INNER_BLOCKS(block, op) irc_block_erase(block);
  unlink_operands(op);
  unlink_op(op);
}

static IrcOp *first_op_from(const IrcOp *parent, size_t region, const IrcBlock *block) {
  for (;;) {
    for (; block; block = block->next)
      if (block->first) return block->first;
    if (++region >= parent->region_count) return NULL;
    block = parent->regions[region]->first;
  }
}

IrcOp *irc_walk_past(const IrcOp *root, const IrcOp *op) {
  for (; op != root; op = irc_parent(op)) {
    if (op->next) return irc_next_op(op);
    IrcOp *next = first_op_from(irc_parent(op), op->block->region->index, op->block->next);
    if (next) return next;
  }
  return NULL;
}

IrcOp *irc_walk_into(const IrcOp *root, const IrcOp *op) {
  IrcOp *inner = op->region_count ? first_op_from(op, 0, op->regions[0]->first) : NULL;
  return inner ? inner : irc_walk_past(root, op);
}

IrcOp *irc_enclosing(const IrcOp *op, uint32_t traits) {
  IrcOp *parent = irc_parent(op);
  while (parent && !irc_has_trait(parent, traits)) parent = irc_parent(parent);
  return parent;
}

bool irc_is_inside(const IrcOp *op, const IrcOp *ancestor) {
  while (op && op != ancestor) op = irc_parent(op);
  return op != NULL;
}

bool irc_is_defined_inside(const IrcValue *value, const IrcOp *op) {
  return irc_is_inside(irc_value_block(value)->region->op, op);
}

bool irc_results_are_unused(const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    if (op->results[i]->first_use) return false;
  return true;
}

// At most one result group of an op is variable.
static size_t result_group_start(const IrcOpDef *def, size_t count, size_t group) {
  for (size_t before = 0; before < group; before++)
    if (def->results[before].arity != IRC_ONE) return count - (def->result_count - group);
  return group;
}

IrcValues irc_result_group(const IrcOp *op, size_t group) {
  size_t start = result_group_start(op->def, op->result_count, group);
  return irc_values(op->results + start, result_group_start(op->def, op->result_count, group + 1) - start);
}

const IrcAttr *irc_find_attr(const IrcOp *op, const char *name) {
  for (size_t i = 0; i < op->def->attr_count; i++)
    if (strcmp(op->def->attrs[i].name, name) == 0) return op->attrs[i];
  return irc_dictionary_get(op->discardable, name);
}

IrcValues irc_values_copy(IrcContext *ctx, IrcValues values) {
  return irc_values(irc_arena_copy(&ctx->scratch, values.items, values.count, sizeof *values.items), values.count);
}

IrcTypes irc_types_of(IrcContext *ctx, IrcValues values) {
  IrcTypes types = {IRC_NEW_ARRAY(&ctx->scratch, const IrcType *, values.count), values.count, 0};
  for (size_t i = 0; i < values.count; i++) types.items[i] = values.items[i]->type;
  return types;
}

void irc_set_name(IrcValue *value, IrcStr name) {
  value->name = name.data;
  value->name_length = (uint16_t)irc_min(name.length, UINT16_MAX);
}

void irc_inherit_name(IrcValue *value, const IrcValue *original) {
  if (!value->name_length) irc_set_name(value, irc_value_name(original));
}

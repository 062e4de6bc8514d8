// The getters of ops, regions, blocks and values that only follow pointers.
#include "compiler/api/handles.h"

// A null handle is read as one that has nothing.
static const IrcOp *op_of(irc_op *op) {
  static const IrcOp nothing = {0};
  return op ? irc_inner_op(op) : &nothing;
}

static const IrcRegion *region_of(irc_region *region) {
  static const IrcRegion nothing = {0};
  return region ? irc_inner_region(region) : &nothing;
}

static const IrcBlock *block_of(irc_block *block) {
  static const IrcBlock nothing = {0};
  return block ? irc_inner_block(block) : &nothing;
}

static irc_value *value_at(IrcValues values, size_t index) {
  return index < values.count ? irc_outer_value(values.items[index]) : NULL;
}

const char *irc_op_get_name(irc_op *op) { return op ? op_of(op)->def->name : NULL; }
irc_op *irc_op_get_next(irc_op *op) { return irc_outer_op(op_of(op)->next); }
irc_op *irc_op_get_previous(irc_op *op) { return irc_outer_op(op_of(op)->previous); }

// The module that holds a detached or erased op is not shown.
irc_block *irc_op_get_block(irc_op *op) {
  const IrcOp *parent = irc_parent(op_of(op));
  if (!parent || (!irc_parent(parent) && irc_root_of(parent->block)->module->role != IRC_HOLDS_PROGRAM)) return NULL;
  return irc_outer_block(op_of(op)->block);
}

irc_op *irc_op_walk(irc_op *root, irc_op *previous) {
  if (!previous) return root;
  const IrcOp *ancestor = op_of(previous);
  while (ancestor && ancestor != op_of(root)) ancestor = irc_parent(ancestor);
  return ancestor ? irc_outer_op(irc_walk_next(ancestor, op_of(previous))) : NULL;
}

size_t irc_op_get_operand_count(irc_op *op) { return op_of(op)->operand_count; }
irc_value *irc_op_get_operand(irc_op *op, size_t index) { return value_at(irc_operands(op_of(op)), index); }
size_t irc_op_get_result_count(irc_op *op) { return op_of(op)->result_count; }
irc_value *irc_op_get_result(irc_op *op, size_t index) { return value_at(irc_results(op_of(op)), index); }
size_t irc_op_get_region_count(irc_op *op) { return op_of(op)->region_count; }
size_t irc_op_get_successor_count(irc_op *op) { return op_of(op)->successor_count; }

size_t irc_op_get_group_size(irc_op *op, irc_part_kind kind, size_t group) {
  const IrcOp *inner = op_of(op);
  if (op && kind == IRC_PART_KIND_OPERAND && group < irc_segment_count(inner)) return irc_segment(inner, group).count;
  if (op && kind == IRC_PART_KIND_RESULT && group < inner->def->result_count)
    return irc_result_group(inner, group).count;
  return 0;
}

irc_region *irc_op_get_region(irc_op *op, size_t index) {
  return index < op_of(op)->region_count ? irc_outer_region(op_of(op)->regions[index]) : NULL;
}

irc_block *irc_op_get_successor(irc_op *op, size_t index) {
  return index < op_of(op)->successor_count ? irc_outer_block(op_of(op)->successors[index]) : NULL;
}

irc_op *irc_region_get_op(irc_region *region) { return irc_outer_op(region_of(region)->op); }
irc_block *irc_region_get_first_block(irc_region *region) { return irc_outer_block(region_of(region)->first); }

irc_region *irc_block_get_region(irc_block *block) { return irc_outer_region(block_of(block)->region); }
irc_block *irc_block_get_next(irc_block *block) { return irc_outer_block(block_of(block)->next); }
irc_op *irc_block_get_first_op(irc_block *block) { return irc_outer_op(block_of(block)->first); }
irc_op *irc_block_get_last_op(irc_block *block) { return irc_outer_op(block_of(block)->last); }
size_t irc_block_get_argument_count(irc_block *block) { return block_of(block)->arguments.count; }
irc_value *irc_block_get_argument(irc_block *block, size_t index) {
  return value_at(block_of(block)->arguments, index);
}

irc_type *irc_value_get_type(irc_value *value) { return value ? irc_outer_type(irc_inner_value(value)->type) : NULL; }
size_t irc_value_get_index(irc_value *value) { return value ? irc_inner_value(value)->index : 0; }
irc_op *irc_value_get_op(irc_value *value) {
  return value ? irc_outer_op(irc_defining_op(irc_inner_value(value))) : NULL;
}
irc_block *irc_value_get_block(irc_value *value) {
  return value ? irc_outer_block(irc_value_block(irc_inner_value(value))) : NULL;
}

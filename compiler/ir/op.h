// Ops, values, blocks and regions. Read their fields directly; change them through the functions here, which
// keep use lists right, or through a builder, which also tells the canonicaliser.
#ifndef IRC_IR_OP_H
#define IRC_IR_OP_H

#include "compiler/ir/op_def.h"

typedef struct IrcUse IrcUse;
struct IrcUse {
  IrcUse *next, **link;  // `link` is the pointer that points here.
  IrcOp *user;
};

struct IrcValue {
  const IrcType *type;
  IrcUse *first_use;
  union {
    IrcOp *op;        // Of a result.
    IrcBlock *block;  // Of an argument.
  } owner;
  void *note;        // For the pass that is running, which must set it before reading it.
  const char *name;  // As written in the source, without the %.
  uint32_t index;    // Among its op's results or its block's arguments.
  uint16_t name_length;
  bool is_argument;
};

struct IrcOp {
  const IrcOpDef *def;
  IrcOp *previous, *next;
  IrcBlock *block;      // Null before it is inserted and after it is erased.
  IrcValue **operands;  // Followed in memory by an IrcUse for each.
  IrcValue **results;
  uint32_t *segment_ends;  // For each operand group, then each successor. Null if every group is one operand.
  IrcRegion **regions;
  IrcBlock **successors;
  const IrcAttr *discardable;  // A dictionary of the attributes that its row does not declare, or null.
  uint32_t operand_count, result_count, region_count, successor_count;
  IrcLoc loc;
  uint32_t note;  // For the pass that is running.
  uint16_t id;    // def->id
  bool is_queued;
  const IrcAttr *attrs[];  // As its row declares them; null where absent.
};

struct IrcBlock {
  IrcRegion *region;
  IrcBlock *previous, *next;
  IrcOp *first, *last;
  IrcValues arguments;
  IrcLoc loc;
  uint32_t index;  // Set by irc_cfg().
};

struct IrcRegion {
  IrcOp *op;
  IrcBlock *first, *last;
  IrcTable *symbols;  // Built by the first lookup.
  size_t index;       // Among its op's regions.
};

// Ops lie in memory mostly in program order, but too unevenly for the processor to see it. Asking for what lies a
// few ops ahead makes a walk over a large module several times as fast.
enum { IRC_BYTES_AHEAD = 2048 };

// As many cache lines as a usual op takes, with its operands and its result.
static inline void irc_prefetch_op(uintptr_t address) {
  const uintptr_t line = 64;
  IRC_PREFETCH((const void *)address);
  IRC_PREFETCH((const void *)(address + line));
  IRC_PREFETCH((const void *)(address + 2 * line));
  IRC_PREFETCH((const void *)(address + 3 * line));
  IRC_PREFETCH((const void *)(address + 4 * line));
}

static inline IrcOp *irc_next_op(const IrcOp *op) {
  irc_prefetch_op((uintptr_t)op + IRC_BYTES_AHEAD);
  return op->next;
}

// The current op or block may be erased or moved during these loops, but not the next one.
#define IRC_FOR_OPS(op, block) \
  for (IrcOp *op = (block)->first, *op##_next; op && (op##_next = irc_next_op(op), true); op = op##_next)
#define IRC_FOR_BLOCKS(block, region) \
  for (IrcBlock *block = (region)->first, *block##_next; block && (block##_next = block->next, true); \
       block = block##_next)
// Every block directly inside an op. `break` leaves only one region.
#define IRC_FOR_INNER_BLOCKS(block, op) \
  for (size_t block##_region = 0; block##_region < (op)->region_count; block##_region++) \
    IRC_FOR_BLOCKS(block, (op)->regions[block##_region])
// Every op inside `root`, parents first. The current op must stay where it is.
#define IRC_WALK(op, root) for (IrcOp *op = irc_walk_next(root, root); op; op = irc_walk_next(root, op))
#define IRC_FOR_USES(use, value) for (IrcUse *use = (value)->first_use; use; use = use->next)

// The op after `op` and all that is inside it, in a walk of `root`. Null at the end.
IrcOp *irc_walk_past(const IrcOp *root, const IrcOp *op);
// The same, but it enters `op`.
IrcOp *irc_walk_into(const IrcOp *root, const IrcOp *op);
// irc_walk_into(), with its usual case inline.
static inline IrcOp *irc_walk_next(const IrcOp *root, const IrcOp *op) {
  return !op->region_count && op->next && op != root ? irc_next_op(op) : irc_walk_into(root, op);
}

// Values.

static inline IrcValues irc_values(IrcValue *const *items, size_t count) {
  IrcValues values = {(IrcValue **)items, count, 0};
  return values;
}
static inline IrcValues irc_values_slice(IrcValues values, size_t start, size_t count) {
  return irc_values(count ? values.items + start : NULL, count);
}
static inline IrcValues irc_values_from(IrcValues values, size_t start) {
  return irc_values_slice(values, start, values.count - start);
}
// These lists are in the scratch arena. A copy stays valid when the op that it came from changes.
IrcValues irc_values_copy(IrcContext *ctx, IrcValues values);
IrcTypes irc_types_of(IrcContext *ctx, IrcValues values);

static inline IrcOp *irc_defining_op(const IrcValue *value) { return value->is_argument ? NULL : value->owner.op; }
// The op that defines `value` if it has that id, otherwise null.
static inline IrcOp *irc_defined_by(const IrcValue *value, unsigned id) {
  return !value->is_argument && value->owner.op->id == id ? value->owner.op : NULL;
}
static inline IrcBlock *irc_value_block(const IrcValue *value) {
  return value->is_argument ? value->owner.block : value->owner.op->block;
}
static inline IrcLoc irc_value_loc(const IrcValue *value) {
  return value->is_argument ? value->owner.block->loc : value->owner.op->loc;
}
static inline bool irc_has_one_use(const IrcValue *value) { return value->first_use && !value->first_use->next; }
static inline IrcStr irc_value_name(const IrcValue *value) { return irc_str_n(value->name, value->name_length); }
// Whether it has a name that a person chose, and not a number.
static inline bool irc_has_source_name(const IrcValue *value) {
  return value->name_length && !irc_is_digit(value->name[0]);
}
// `name` must live as long as the context.
void irc_set_name(IrcValue *value, IrcStr name);
// Gives `value` the name of `original` if it has none.
void irc_inherit_name(IrcValue *value, const IrcValue *original);

static inline IrcUse *irc_op_uses(const IrcOp *op) { return (IrcUse *)(void *)(op->operands + op->operand_count); }
static inline size_t irc_use_index(const IrcUse *use) { return (size_t)(use - irc_op_uses(use->user)); }
void irc_replace_uses(IrcValue *from, IrcValue *to);

// Ops.

typedef struct {
  const IrcOpDef *def;
  IrcLoc loc;
  const IrcValues *segments;  // One for each operand group, then one for each successor.
  IrcTypes result_types;
  const IrcAttr *const *attrs;  // As the row declares them; null for none at all.
  IrcBlocks successors;
  IrcRegions regions;  // Left empty, the op gets an empty region for each that it must have.
} IrcOpSpec;

IrcOp *irc_op_new(IrcContext *ctx, const IrcOpSpec *spec);
// Whether the context has ever held such an op. A pass that needs one can then skip its walk.
static inline bool irc_may_have_op(const IrcContext *ctx, unsigned id) { return ctx->ops_made[id] > 0; }
static inline bool irc_may_have_trait(const IrcContext *ctx, uint32_t traits) {
  return (ctx->traits_seen & traits) != 0;
}
// At the end of `block` if `before` is null. Takes the op from where it was.
void irc_op_move(IrcOp *op, IrcBlock *block, IrcOp *before);
// Removes the op and all that is inside it from the IR and from use lists. Its results should have no uses left.
void irc_op_erase(IrcOp *op);

static inline bool irc_has_trait(const IrcOp *op, uint32_t traits) { return (op->def->traits & traits) != 0; }
static inline IrcValues irc_operands(const IrcOp *op) { return irc_values(op->operands, op->operand_count); }
static inline IrcValues irc_results(const IrcOp *op) { return irc_values(op->results, op->result_count); }
static inline IrcValue *irc_result(const IrcOp *op) { return op->results[0]; }
static inline IrcOp *irc_parent(const IrcOp *op) {
  return op->block && op->block->region ? op->block->region->op : NULL;
}
// The closest op around `op` with one of `traits`, or null.
IrcOp *irc_enclosing(const IrcOp *op, uint32_t traits);
// Whether `op` is `ancestor`, or is at any depth in its regions. False for a null `op`.
bool irc_is_inside(const IrcOp *op, const IrcOp *ancestor);
bool irc_is_defined_inside(const IrcValue *value, const IrcOp *op);
bool irc_results_are_unused(const IrcOp *op);

static inline size_t irc_segment_count(const IrcOp *op) { return op->def->operand_count + (size_t)op->successor_count; }
static inline size_t irc_segment_start(const IrcOp *op, size_t segment) {
  return op->segment_ends && segment ? op->segment_ends[segment - 1] : segment;
}
static inline IrcValues irc_segment(const IrcOp *op, size_t segment) {
  size_t start = irc_segment_start(op, segment);
  return irc_values(op->operands + start, irc_segment_start(op, segment + 1) - start);
}
// The operand of an optional group, or null.
static inline IrcValue *irc_optional_operand(const IrcOp *op, size_t group) {
  IrcValues values = irc_segment(op, group);
  return values.count ? values.items[0] : NULL;
}
// The segment that holds operand `index`.
size_t irc_segment_of(const IrcOp *op, size_t index);
static inline size_t irc_successor_segment(const IrcOp *op, size_t successor) {
  return op->def->operand_count + successor;
}
static inline IrcValues irc_successor_operands(const IrcOp *op, size_t successor) {
  return irc_segment(op, irc_successor_segment(op, successor));
}

IrcValues irc_result_group(const IrcOp *op, size_t group);

void irc_set_operand(IrcOp *op, size_t index, IrcValue *value);
// An array of them all, in the scratch arena.
IrcValues *irc_copy_segments(IrcContext *ctx, const IrcOp *op);
// Replaces every segment at once.
void irc_set_segments(IrcContext *ctx, IrcOp *op, const IrcValues *segments);
void irc_set_segment(IrcContext *ctx, IrcOp *op, size_t segment, IrcValues values);
// A value that belongs nowhere yet. irc_set_results() and irc_set_arguments() adopt it.
IrcValue *irc_value_new(IrcContext *ctx, const IrcType *type);
void irc_set_results(IrcContext *ctx, IrcOp *op, IrcValues results);
void irc_set_regions(IrcContext *ctx, IrcOp *op, IrcRegions regions);
// A declared or discardable attribute, by name. Prefer the generated accessors.
const IrcAttr *irc_find_attr(const IrcOp *op, const char *name);

// Blocks and regions.

IrcRegion *irc_region_new(IrcContext *ctx);
// Appended to `region`, unless that is null.
IrcBlock *irc_block_new(IrcContext *ctx, IrcRegion *region, IrcTypes argument_types);
IrcValue *irc_add_argument(IrcContext *ctx, IrcBlock *block, const IrcType *type);
void irc_set_arguments(IrcContext *ctx, IrcBlock *block, IrcValues arguments);
// At the end of `region` if `before` is null. Takes the block from where it was.
void irc_block_move(IrcBlock *block, IrcRegion *region, IrcBlock *before);
void irc_block_erase(IrcBlock *block);
// Appends the blocks of `from` to `to`.
void irc_region_take_blocks(IrcRegion *to, IrcRegion *from);
static inline bool irc_has_one_block(const IrcRegion *region) { return region->first && !region->first->next; }
static inline const IrcRegionDef *irc_region_def(const IrcOpDef *def, size_t region) {
  return &def->regions[irc_min(region, def->region_count - 1u)];
}

#endif

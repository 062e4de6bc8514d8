// The section of ops: blocks, their ops, and the regions of those.
//
// Values are numbered from the start of the closest op that the file marks as isolated. Each region sets aside numbers
// for its own values, after those of the regions around it, and gives them back when it ends.
#include "compiler/bytecode/reader.h"

// Which parts an op has.
enum {
  HAS_ATTRS = 1 << 0,
  HAS_RESULTS = 1 << 1,
  HAS_OPERANDS = 1 << 2,
  HAS_SUCCESSORS = 1 << 3,
  HAS_REGIONS = 1 << 4,
  HAS_USE_ORDERS = 1 << 5,
  HAS_PROPERTIES = 1 << 6,
  HAS_UNKNOWN_PART = 1 << 7,
};

typedef IRC_LIST(IrcFileValue *) Numbering;

// The region that is being read.
typedef struct {
  Numbering *numbering;
  IrcFileValue *undefined;  // The values that are still to come.
  size_t undefined_count;
  const IrcFileRegion *region;
} Scope;

static void read_region(IrcStream *s, Numbering *numbering, IrcFileRegion *region);

static IrcFileValue *define_values(const IrcStream *s, Scope *scope, size_t count) {
  if (count > scope->undefined_count) irc_damaged(s, "a region has more values than it says");
  IrcFileValue *first = scope->undefined;
  scope->undefined += count;
  scope->undefined_count -= count;
  return first;
}

// The order of a value's uses changes no result.
static void skip_use_orders(IrcStream *s, size_t value_count) {
  for (size_t orders = value_count > 1 ? irc_read_count(s) : 1; orders; orders--) {
    bool is_pairs;
    if (value_count > 1) irc_read_varint(s);
    for (uint64_t numbers = irc_read_flagged(s, &is_pairs); numbers; numbers--) irc_read_varint(s);
  }
}

static void read_results(IrcStream *s, Scope *scope, IrcFileOp *op) {
  op->results.count = irc_read_count(s);
  op->results.items = define_values(s, scope, op->results.count);
  for (size_t i = 0; i < op->results.count; i++) op->results.items[i].type = irc_read_type(s);
}

static void read_operands(IrcStream *s, const Scope *scope, IrcFileOp *op) {
  const Numbering *numbering = scope->numbering;
  op->operands.count = irc_read_count(s);
  op->operands.items = IRC_NEW_ARRAY(s->reader->arena, IrcFileValue *, op->operands.count);
  for (size_t i = 0; i < op->operands.count; i++)
    op->operands.items[i] = numbering->items[irc_check_index(s, irc_read_varint(s), numbering->count, "value")];
}

static void read_successors(IrcStream *s, const Scope *scope, IrcFileOp *op) {
  for (size_t count = irc_read_count(s); count; count--) {
    size_t number = irc_check_index(s, irc_read_varint(s), scope->region->blocks.count, "block");
    IRC_PUSH(s->reader->arena, &op->successors, scope->region->blocks.items[number].block);
  }
}

static void read_regions(IrcStream *s, const Scope *scope, IrcFileOp *op) {
  IrcReader *r = s->reader;
  bool is_isolated;
  op->regions.count = irc_check_count(s, irc_read_flagged(s, &is_isolated));
  irc_spend(r, op->loc, op->regions.count);
  op->regions.items = IRC_NEW_ARRAY(r->arena, IrcFileRegion, op->regions.count);

  IrcStream section;
  unsigned id;
  bool has_section = is_isolated && r->version >= IRC_WITH_REGION_SECTIONS;
  if (has_section) section = irc_read_section(s, &id);

  Numbering own = {0};
  r->parser.at = r->file.data + op->loc;
  irc_enter_nesting(&r->parser);
  for (size_t i = 0; i < op->regions.count; i++)
    read_region(has_section ? &section : s, is_isolated ? &own : scope->numbering, &op->regions.items[i]);
  irc_leave_nesting(&r->parser, (IrcExtent){0});
  if (has_section) irc_expect_end(&section, "an op's regions");
}

static void read_op(IrcStream *s, Scope *scope, IrcFileOp *op) {
  IrcReader *r = s->reader;
  op->loc = irc_stream_loc(s);
  op->name = &r->op_names.items[irc_check_index(s, irc_read_varint(s), r->op_names.count, "op name")];
  unsigned parts = irc_read_byte(s);
  if (parts & HAS_UNKNOWN_PART) irc_damaged(s, "an op has an unknown part");

  const IrcAttr *location = irc_read_location(s);
  if (location->kind != IRC_ATTR_LOC_UNKNOWN) irc_set_debug_loc(r->ctx, op->loc, location);

  if (parts & HAS_ATTRS) op->attrs = irc_read_attr_of_kind(s, IRC_ATTR_DICTIONARY, "an op's attributes");
  if (parts & HAS_PROPERTIES)
    op->properties = &r->properties.items[irc_check_index(s, irc_read_varint(s), r->properties.count, "properties")];
  if (parts & HAS_RESULTS) read_results(s, scope, op);
  if (parts & HAS_OPERANDS) read_operands(s, scope, op);
  if (parts & HAS_SUCCESSORS) read_successors(s, scope, op);
  if (parts & HAS_USE_ORDERS) skip_use_orders(s, op->results.count);
  if (parts & HAS_REGIONS) read_regions(s, scope, op);
}

static void read_arguments(IrcStream *s, Scope *scope, IrcBlock *block) {
  IrcReader *r = s->reader;
  size_t count = irc_read_count(s);
  IrcFileValue *arguments = define_values(s, scope, count);

  for (size_t i = 0; i < count; i++) {
    bool has_location = true;
    uint64_t type = r->version >= IRC_WITH_OPTIONAL_LOCATIONS ? irc_read_flagged(s, &has_location) : irc_read_varint(s);
    if (has_location) irc_set_argument_debug_loc(r->ctx, block->loc, i, irc_read_location(s));
    arguments[i].type = irc_type_numbered(s, type);
    arguments[i].value = irc_add_argument(r->ctx, block, arguments[i].type);
  }
  if (r->version >= IRC_WITH_USE_ORDERS && irc_read_byte(s)) skip_use_orders(s, count);
}

static void read_block(IrcStream *s, Scope *scope, IrcFileBlock *block) {
  bool has_arguments;
  block->block->loc = irc_stream_loc(s);
  block->ops.count = irc_check_count(s, irc_read_flagged(s, &has_arguments));
  if (has_arguments) read_arguments(s, scope, block->block);

  irc_spend(s->reader, block->block->loc, block->ops.count * sizeof(IrcFileOp) / 8);
  block->ops.items = IRC_NEW_ARRAY(s->reader->arena, IrcFileOp, block->ops.count);
  for (size_t i = 0; i < block->ops.count; i++) read_op(s, scope, &block->ops.items[i]);
}

static void read_region(IrcStream *s, Numbering *numbering, IrcFileRegion *region) {
  IrcReader *r = s->reader;
  region->region = irc_region_new(r->ctx);
  size_t block_count = irc_read_count(s);
  if (!block_count) return;

  size_t value_count = irc_read_count(s);
  irc_spend(r, irc_stream_loc(s), (block_count * sizeof(IrcBlock) + value_count * sizeof(IrcFileValue)) / 8);
  while (region->blocks.count < block_count)
    IRC_PUSH(r->arena, &region->blocks, (IrcFileBlock){.block = irc_block_new(r->ctx, region->region, IRC_NO_TYPES)});

  Scope scope = {numbering, IRC_NEW_ARRAY(r->arena, IrcFileValue, value_count), value_count, region};
  for (size_t i = 0; i < value_count; i++) IRC_PUSH(r->arena, numbering, &scope.undefined[i]);
  for (size_t i = 0; i < block_count; i++) read_block(s, &scope, &region->blocks.items[i]);
  if (scope.undefined_count) irc_damaged(s, "a region has fewer values than it says");
  numbering->count -= value_count;
}

IrcFileBlock irc_read_tree(IrcStream *s, IrcBlock *body) {
  IrcFileBlock top = {.block = body};
  Scope scope = {&(Numbering){0}, &(IrcFileValue){0}, .region = &(IrcFileRegion){0}};
  read_block(s, &scope, &top);
  irc_expect_end(s, "the ops");
  return top;
}

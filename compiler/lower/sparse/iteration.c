// The loops that a program writes itself: sparse_tensor.foreach, and those over iteration spaces.
#include "compiler/lower/sparse/lowering.h"
#include "compiler/lower/sparse/merge.h"

// The parts of the op's initial values, as variables.
static IrcValues carry(IrcSparseSite *site) {
  IrcValues carried = irc_all_parts(site->conversion, irc_segment(site->op, 1));
  for (size_t i = 0; i < carried.count; i++) irc_track_variable(site->c, &carried.items[i]);
  return carried;
}

static void run_body(IrcCode *c, const IrcRegion *region, IrcValues arguments, IrcValues carried) {
  IrcValues yielded = irc_inline_block(&c->b, region->first, arguments);
  for (size_t i = 0; i < carried.count; i++) carried.items[i] = yielded.items[i];
}

static IrcStatus lower_foreach(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcValue *tensor = irc_sparse_tensor_foreach_tensor(site->op);
  const IrcSparseFormat *order =
      irc_compressed_format(c->ctx, irc_type_rank(tensor->type), site->op->attrs[IRC_SPARSE_TENSOR_FOREACH_ORDER]);
  const IrcStorage *list = irc_has_sparse_encoding(tensor->type) ? NULL : irc_convert_list(c, tensor, order);
  const IrcStorage *s = list ? list : irc_storage_of(site, tensor);

  IrcValues carried = carry(site);
  IrcEntry entry = irc_open_walk(c, s, order);
  IrcValues arguments = entry.coordinates;
  IRC_PUSH(&c->ctx->scratch, &arguments, entry.value);
  IRC_PUSH_ALL(&c->ctx->scratch, &arguments, carried);
  run_body(c, site->op->regions[0], arguments, carried);
  irc_close_scopes(c, 0);
  return irc_replace_reader_of_list(site, carried);
}

// Spaces. The parts of one, as of an iterator, are a node.

enum { NODE_POSITION, NODE_END };

static IrcStatus lower_extract_space(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcValue *tensor = site->op->operands[0], *parent = irc_sparse_tensor_extract_iteration_space_parent_iter(site->op);
  const IrcSparseFormat *format = irc_format_of(c->ctx, tensor->type);
  if (format->slices.count || irc_batch_rank(format))
    return irc_op_error(c->ctx, site->op, "cannot be compiled for a slice, or for batch levels");

  irc_map_put(&site->facts->tensors, irc_result(site->op), tensor);
  return irc_replace_with(site, parent ? irc_parts(site->conversion, &parent) : IRC_VALUES(c->zero, c->one));
}

static IrcStatus lower_extract_value(IrcSparseSite *site) {
  const IrcStorage *s = irc_storage_of(site, irc_sparse_tensor_extract_value_tensor(site->op));
  IrcValue *iterator = irc_sparse_tensor_extract_value_iterator(site->op);
  IrcValue *position = irc_parts(site->conversion, &iterator).items[NODE_POSITION];
  return irc_replace_with(site, IRC_VALUES(irc_item(site->c, s->values, position)));
}

typedef struct {
  const IrcStorage *storage;
  size_t level;  // The next one.
  IrcNode node;
  size_t cursor;  // Its own in the loop, or SIZE_MAX if the level is dense.
} Space;

typedef struct {
  IRC_LIST(Space) spaces;
  IrcInts cases;  // For each region, a bit for each space that it needs.
} Iteration;

static bool needs(int64_t spaces, size_t space) { return (uint64_t)spaces >> space & 1; }

static IrcValue *some_case_wants(IrcCode *c, const IrcMerge *merge, IrcValue *const *has) {
  const Iteration *it = merge->data;
  IrcValue *any = c->no;
  for (size_t i = 0; i < it->cases.count; i++) {
    IrcValue *all = c->yes;
    for (size_t j = 0; j < it->spaces.count; j++)
      if (needs(it->cases.items[i], j) && it->spaces.items[j].cursor != SIZE_MAX)
        all = irc_both(c, all, has[it->spaces.items[j].cursor]);
    any = irc_either(c, any, all);
  }
  return any;
}

// Opens the loop over the next level of every space, and gives its coordinate.
static IrcValue *open_level(IrcCode *c, Iteration *it) {
  Space *spaces = it->spaces.items;
  IrcMerge merge = {.size = irc_level_size(c, spaces->storage, spaces->level), some_case_wants, it};
  for (Space *space = spaces; space < spaces + it->spaces.count; space++) {
    space->cursor =
        irc_level_is_dense(&space->storage->format->levels.items[space->level]) ? SIZE_MAX : merge.cursors.count;
    if (space->cursor == SIZE_MAX) continue;
    IrcRange range = irc_children(c, space->storage, space->level, space->node);
    IRC_PUSH(&c->ctx->scratch, &merge.cursors, (IrcCursor){space->storage, space->level, range, .offset = c->zero});
  }

  IrcValue *coordinate = irc_open_merge(c, &merge);
  for (Space *space = spaces; space < spaces + it->spaces.count; space++) {
    space->node = space->cursor == SIZE_MAX ? irc_find_child(c, space->storage, space->level, space->node, coordinate)
                                            : merge.cursors.items[space->cursor].node;
    if (!space->node.end) space->node.end = irc_successor(c, space->node.position);
    space->level++;
  }
  return coordinate;
}

static size_t count_spaces(int64_t spaces) {
  size_t count = 0;
  for (uint64_t bits = (uint64_t)spaces; bits; bits &= bits - 1) count++;
  return count;
}

// Runs a region if it is the case's turn, and gives whether any has run.
static IrcValue *run_case(IrcSparseSite *site, const Iteration *it, size_t region, IrcValues coordinates,
                          IrcValues carried, IrcValue *has_run) {
  IrcCode *c = site->c;
  IrcValue *applies = c->yes;
  IrcValues arguments = irc_values_copy(c->ctx, carried);
  IRC_PUSH_ALL(&c->ctx->scratch, &arguments, coordinates);
  for (size_t i = 0; i < it->spaces.count; i++) {
    if (!needs(it->cases.items[region], i)) continue;
    applies = irc_both(c, applies, it->spaces.items[i].node.is_present);
    IRC_PUSH(&c->ctx->scratch, &arguments, it->spaces.items[i].node.position);
    IRC_PUSH(&c->ctx->scratch, &arguments, it->spaces.items[i].node.end);
  }

  irc_open_if(c, irc_both(c, applies, irc_negation(c, has_run)));
  run_body(c, site->op->regions[region], arguments, carried);
  irc_close_scope(c);
  return irc_either(c, has_run, applies);
}

static IrcStatus read_spaces(IrcSparseSite *site, Iteration *it) {
  IrcContext *ctx = site->c->ctx;
  IrcValues spaces = irc_segment(site->op, 0);
  for (size_t i = 0; i < spaces.count; i++) {
    const IrcType *type = spaces.items[i]->type;
    IrcValue *tensor = irc_map_get(&site->facts->tensors, spaces.items[i]);
    if (!tensor)
      return irc_op_error(ctx, site->op, "needs each space straight from sparse_tensor.extract_iteration_space");

    IrcValues parent = irc_parts(site->conversion, &spaces.items[i]);
    Space space = {irc_storage_of(site, tensor), irc_first_level(type),
                   .node = {parent.items[NODE_POSITION], parent.items[NODE_END], site->c->yes}};
    bool can_merge = irc_end_level(type) == space.level + 1 &&
                     !(space.storage->format->levels.items[space.level].properties & IRC_NONORDERED);
    if (spaces.count > 1 && !can_merge) return irc_op_error(ctx, site->op, "needs each space to be one ordered level");
    IRC_PUSH(&ctx->scratch, &it->spaces, space);
  }
  return IRC_OK;
}

// A sparse_tensor.iterate has one space and one case.
static IrcStatus lower_iteration(IrcSparseSite *site) {
  IrcCode *c = site->c;
  IrcOp *op = site->op;
  Iteration it = {0};
  IRC_TRY(read_spaces(site, &it));
  for (size_t i = 0; i < op->region_count; i++) {
    bool has_cases = op->id == IRC_OP_SPARSE_TENSOR_COITERATE;
    IRC_PUSH(&c->ctx->scratch, &it.cases,
             has_cases ? irc_attr_int(op->attrs[IRC_SPARSE_TENSOR_COITERATE_CASES]->items.items[i]) : 1);
  }

  IrcValues carried = carry(site), coordinates = {0};
  const IrcType *space = op->operands[0]->type;
  for (size_t i = 0; irc_first_level(space) + i < irc_end_level(space); i++) {
    IrcValue *coordinate = open_level(c, &it);
    if (needs(irc_sparse_tensor_iterate_crd_used_lvls(op), i)) IRC_PUSH(&c->ctx->scratch, &coordinates, coordinate);
  }

  IrcValue *has_run = c->no;
  for (size_t count = it.spaces.count + 1; count--;)
    for (size_t i = 0; i < it.cases.count; i++)
      if (count_spaces(it.cases.items[i]) == count) has_run = run_case(site, &it, i, coordinates, carried, has_run);
  irc_close_scopes(c, 0);
  return irc_replace_with(site, carried);
}

IrcSparseLowering *const irc_sparse_iteration_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_SPARSE_TENSOR_FOREACH] = lower_foreach,
    [IRC_OP_SPARSE_TENSOR_EXTRACT_ITERATION_SPACE] = lower_extract_space,
    [IRC_OP_SPARSE_TENSOR_EXTRACT_VALUE] = lower_extract_value,
    [IRC_OP_SPARSE_TENSOR_ITERATE] = lower_iteration,
    [IRC_OP_SPARSE_TENSOR_COITERATE] = lower_iteration,
};

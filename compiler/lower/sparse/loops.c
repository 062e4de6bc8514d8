// The loop nest of a sparse kernel. Each operand goes down one level as soon as the loops of that level's subscript are
// open: by driving the loop, if it can, and otherwise by a search.
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/affine/expand.h"
#include "compiler/lower/sparse/kernel.h"
#include "compiler/lower/sparse/merge.h"

// How far down an operand the loops have come.
typedef struct {
  size_t level;  // The next one.
  IrcNode node;
  IrcValue *value;  // Once it is at a leaf.
} Place;

static bool is_sparse(const IrcKernelOperand *operand) { return operand->storage && operand->storage->format; }

// Whether the body gets the output's element so far for that operand.
static bool is_written(const IrcKernel *k, size_t operand) {
  return operand + 1 == k->operands.count && (k->output.kind != IRC_INSERTS_ENTRIES || !IRC_LAST(k->operands).storage);
}

// A loop that is not open counts as being at zero.
IrcValues irc_subscript_values(IrcKernel *k, IrcAffines subscripts) {
  IrcValues coordinates = {0};
  for (size_t loop = 0; loop < k->loops.count; loop++) {
    IrcValue *coordinate = k->loops.items[loop].coordinate;
    IRC_PUSH(&k->c->ctx->scratch, &coordinates, coordinate ? coordinate : k->c->zero);
  }
  return irc_expand_map(&k->c->b, (IrcAppliedMap){irc_map_attr(k->c->ctx, k->loops.count, 0, subscripts), coordinates});
}

static IrcValue *subscript_value(IrcKernel *k, const IrcAffine *subscript) {
  return irc_subscript_values(k, IRC_AFFINES(subscript)).items[0];
}

// The loops that the subscript depends on, and that are not open yet.
static uint64_t awaited_loops(const IrcKernel *k, const IrcAffine *subscript) {
  uint64_t loops = irc_loops_in(subscript);
  for (size_t loop = 0; loop < k->loops.count; loop++)
    if (k->loops.items[loop].coordinate) loops &= ~(UINT64_C(1) << loop);
  return loops;
}

// Presence.

// One for each argument of the body.
static IrcValue **flags_at(const IrcKernel *k, const Place *places) {
  size_t count = k->expression.body->arguments.count;
  IrcValue **flags = IRC_NEW_ARRAY(&k->c->ctx->scratch, IrcValue *, count);
  for (size_t i = 0; i < count; i++) flags[i] = i < k->operands.count ? places[i].node.is_present : k->c->yes;
  return flags;
}

// Whether the result is absent wherever that operand is.
static bool is_needed(const IrcKernel *k, const Place *places, size_t operand) {
  IrcCode *c = k->c;
  IrcValue **flags = flags_at(k, places);
  for (size_t i = 0; i < k->operands.count; i++) flags[i] = i == operand || flags[i] == c->no ? c->no : c->yes;
  return irc_may_be_present(c, &k->expression, flags) == c->no;
}

// Opens a conditional that skips the places under which there is nothing to do.
static void open_guard(const IrcKernel *k, Place *places) {
  irc_open_if(k->c, irc_may_be_present(k->c, &k->expression, flags_at(k, places)));
  for (size_t i = 0; i < k->operands.count; i++)
    if (places[i].node.is_present != k->c->yes && is_needed(k, places, i)) places[i].node.is_present = k->c->yes;
}

// Going down.

static void search_levels(IrcKernel *k, const IrcKernelOperand *operand, Place *place) {
  for (; place->level < operand->subscripts.count; place->level++) {
    const IrcAffine *subscript = operand->subscripts.items[place->level];
    if (awaited_loops(k, subscript)) return;
    place->node = irc_find_child(k->c, operand->storage, place->level, place->node, subscript_value(k, subscript));
  }
}

// An element is read outside the loops that do not change it, since the C compiler cannot tell that no store does.
static void read_leaves(IrcKernel *k, Place *places) {
  for (size_t i = 0; i < k->operands.count; i++) {
    const IrcKernelOperand *operand = &k->operands.items[i];
    if (is_sparse(operand) && !is_written(k, i) && !places[i].value && places[i].level == operand->subscripts.count)
      places[i].value = irc_element_at(k->c, operand->storage, places[i].node).value;
  }
}

// Whether the operand's next level is sparse, and its subscript is the loop's coordinate plus something that is known.
static bool can_drive(const IrcKernel *k, const IrcKernelOperand *operand, const Place *place, size_t loop) {
  if (!is_sparse(operand) || place->level == operand->subscripts.count) return false;
  if (irc_level_is_dense(&operand->storage->format->levels.items[place->level])) return false;

  const IrcAffine *subscript = operand->subscripts.items[place->level];
  int64_t *steps = IRC_NEW_ARRAY(&k->c->ctx->scratch, int64_t, k->loops.count), constant = 0;
  return awaited_loops(k, subscript) == UINT64_C(1) << loop && irc_affine_strides(subscript, steps, &constant) &&
         steps[loop] == 1;
}

// With a compound subscript, as in a convolution, it covers only the window of the level that the loop does.
static IrcCursor cursor_for(IrcKernel *k, const IrcKernelOperand *operand, const Place *place, IrcValue *size) {
  IrcCode *c = k->c;
  const IrcStorage *s = operand->storage;
  const IrcAffine *subscript = operand->subscripts.items[place->level];
  IrcCursor cursor = {s, place->level, irc_children(c, s, place->level, place->node), .offset = c->zero};
  if (subscript->kind == IRC_AFFINE_DIM) return cursor;

  cursor.offset = subscript_value(k, subscript);
  cursor.range.begin = irc_lower_bound(c, s, place->level, cursor.range, cursor.offset);
  cursor.range.end = irc_lower_bound(c, s, place->level, cursor.range, irc_add_indices(&c->b, cursor.offset, size));
  return cursor;
}

typedef struct {
  const IrcKernel *k;
  const Place *places;
  IrcInts operands;  // Whose each cursor is.
} Drivers;

static IrcValue *kernel_wants(IrcCode *c, const IrcMerge *merge, IrcValue *const *has) {
  const Drivers *drivers = merge->data;
  IrcValue **flags = flags_at(drivers->k, drivers->places);
  for (size_t i = 0; i < drivers->operands.count; i++) flags[drivers->operands.items[i]] = has[i];
  return irc_may_be_present(c, &drivers->k->expression, flags);
}

static void open_loop(IrcKernel *k, size_t loop, Place *places) {
  IrcArena *arena = &k->c->ctx->scratch;
  Drivers drivers = {k, .places = places};
  IrcMerge merge = {.size = k->loops.items[loop].size, kernel_wants, &drivers};
  for (size_t i = 0; i < k->operands.count; i++) {
    if (!can_drive(k, &k->operands.items[i], &places[i], loop)) continue;
    IRC_PUSH(arena, &drivers.operands, (int64_t)i);
    IRC_PUSH(arena, &merge.cursors, cursor_for(k, &k->operands.items[i], &places[i], merge.size));
  }

  k->loops.items[loop].coordinate = irc_open_merge(k->c, &merge);
  for (size_t i = 0; i < merge.cursors.count; i++)
    places[drivers.operands.items[i]] = (Place){merge.cursors.items[i].level + 1, .node = merge.cursors.items[i].node};
}

// The body.

static IrcElement read_operand(IrcKernel *k, size_t i, const Place *place) {
  const IrcKernelOperand *operand = &k->operands.items[i];
  if (is_written(k, i)) return (IrcElement){*k->output.element, place->node.is_present};
  if (!operand->storage) return operand->fixed;
  if (is_sparse(operand)) return (IrcElement){place->value, place->node.is_present};

  IrcValues indices = irc_subscript_values(k, operand->subscripts);
  return (IrcElement){irc_tensor_extract(&k->c->b, operand->storage->values, indices), k->c->yes};
}

static void write_body(IrcKernel *k, const Place *places) {
  IrcCode *c = k->c;
  IRC_LIST(IrcElement) arguments = {0};
  for (size_t i = 0; i < k->operands.count; i++) IRC_PUSH(&c->ctx->scratch, &arguments, read_operand(k, i, &places[i]));
  IrcValues indices = irc_subscript_values(k, k->indices);
  for (size_t i = 0; i < indices.count; i++)
    IRC_PUSH(&c->ctx->scratch, &arguments, (IrcElement){indices.items[i], c->yes});

  IrcElement result = irc_evaluate_body(c, &k->expression, arguments.items);
  *k->output.element = irc_choose(c, result.is_present, result.value, *k->output.element);
  *k->output.is_present = irc_either(c, *k->output.is_present, result.is_present);
}

// All that is inside `depth` loops.
static void write_nest(IrcKernel *k, size_t depth, Place *places) {
  IrcCode *c = k->c;
  for (size_t i = 0; i < k->operands.count; i++)
    if (is_sparse(&k->operands.items[i])) search_levels(k, &k->operands.items[i], &places[i]);
  open_guard(k, places);
  read_leaves(k, places);

  bool keeps_row = k->output.has_row && depth == k->output.row_depth;
  if (keeps_row) irc_begin_row(k);
  IrcValue *output_position = places[k->operands.count - 1].node.position;
  if (depth == k->output.element_depth) irc_begin_element(k, output_position);

  if (depth == k->order.count) {
    write_body(k, places);
  } else {
    size_t loop = (size_t)k->order.items[depth];
    open_loop(k, loop, places);
    write_nest(k, depth + 1, places);
    irc_close_scope(c);
    k->loops.items[loop].coordinate = NULL;
  }

  if (depth == k->output.element_depth) irc_end_element(k, output_position);
  if (keeps_row) irc_end_row(k);
  if (k->output.has_workspace && depth + 1 == k->output.subscripts.count) irc_flush_workspace(k);
  irc_close_scope(c);
}

void irc_write_loops(IrcKernel *k) {
  Place *places = IRC_NEW_ARRAY(&k->c->ctx->scratch, Place, k->operands.count);
  for (size_t i = 0; i < k->operands.count; i++) {
    places[i].node = irc_node_at(k->c, k->c->zero);
    if (!k->operands.items[i].storage) places[i].node.is_present = k->operands.items[i].fixed.is_present;
  }
  if (irc_may_be_present(k->c, &k->expression, flags_at(k, places)) != k->c->no) write_nest(k, 0, places);
}

// Chooses the order in memory of the tensors between convolutions, so that a network is as fast in NCHW as in NHWC.
//
// A kernel for a convolution wants the channels innermost: it then computes a vector of them at once, and stores it
// whole. Only subscripts change, and no loops, so every sum keeps its order. Nothing is copied either: where a tensor
// must stay as it is, the op that reads or writes it does the transposition.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/cfg.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/passes.h"

// Fewer do not fill a vector.
enum { FEWEST_CHANNELS = 8 };
static const size_t NO_DIM = SIZE_MAX;

// Tensors that must have one layout, since they are updates, paddings or slices of each other.
typedef struct {
  IrcValues members;
  bool is_fixed;     // Some op needs it in the order that its type says.
  size_t innermost;  // The dimension to put last, or NO_DIM.
} Web;

typedef struct {
  IrcContext *ctx;
  IrcArena *arena;
  IrcTable webs;         // By member.
  IrcTable replaceable;  // The results whose outputs are. That cannot be asked while maps and types are being permuted.
  IRC_LIST(Web *) chosen;
} Chooser;

static Web *web_of(const Chooser *c, const IrcValue *tensor) { return irc_map_get(&c->webs, tensor); }

static bool is_generic(const IrcOp *op) { return op->id == IRC_OP_LINALG_GENERIC; }

// Whether it pads or slices by constants, and keeps every dimension.
static bool only_moves(const IrcOp *op) {
  if (op->id == IRC_OP_TENSOR_PAD) return op->operand_count == 1 && irc_uniform_padding(op);
  size_t tensors = op->id == IRC_OP_TENSOR_INSERT_SLICE ? 2 : op->id == IRC_OP_TENSOR_EXTRACT_SLICE;
  return tensors && op->operand_count == tensors &&
         irc_type_rank(op->operands[0]->type) == irc_type_rank(irc_result(op)->type);
}

static bool is_empty_destination(const IrcOp *op, size_t operand) {
  return irc_is_destination(op, operand) && irc_defined_by(op->operands[operand], IRC_OP_TENSOR_EMPTY);
}

// Whether a generic can be given a new tensor of any layout in place of that output.
static bool is_replaceable(const IrcOp *generic, size_t operand) {
  const IrcValue *output = generic->operands[operand];
  const IrcAttr *constant = irc_constant_of(output);
  return irc_is_destination(generic, operand) &&
         (irc_overwrites(generic, operand) || (constant && irc_attr_is_splat(constant)));
}

static bool accepts_any_layout(const IrcValue *tensor) {
  IRC_FOR_USES(use, tensor) {
    if (!is_generic(use->user) && !only_moves(use->user) && use->user->id != IRC_OP_TENSOR_EXTRACT) return false;
  }
  return irc_has_static_shape(tensor->type) && !tensor->type->space;
}

static void start_web(Chooser *c, IrcValue *tensor) {
  Web *web = IRC_NEW(c->arena, Web);
  *web = (Web){.is_fixed = !accepts_any_layout(tensor), .innermost = NO_DIM};
  IRC_PUSH(c->arena, &web->members, tensor);
  irc_map_put(&c->webs, tensor, web);
}

// Gives `member` the layout of `earlier`. What is in no web, as an argument is, has a fixed one.
static void tie(Chooser *c, const IrcValue *member, const IrcValue *earlier) {
  Web *larger = web_of(c, member), *smaller = web_of(c, earlier);
  larger->is_fixed |= !smaller;
  if (!smaller || smaller == larger) return;
  if (smaller->members.count > larger->members.count) larger = smaller, smaller = web_of(c, member);

  larger->is_fixed |= smaller->is_fixed;
  IRC_PUSH_ALL(c->arena, &larger->members, smaller->members);
  for (size_t i = 0; i < smaller->members.count; i++) irc_map_put(&c->webs, smaller->members.items[i], larger);
}

static size_t output_of(const IrcValue *result) {
  return irc_linalg_generic_inputs(result->owner.op).count + result->index;
}

// In the order of execution, so that a web starts before anything joins it.
static void find_webs(Chooser *c, const IrcOp *op, IrcOps *generics) {
  if (only_moves(op)) {
    start_web(c, irc_result(op));
    for (size_t i = 0; i < op->operand_count; i++)
      if (!is_empty_destination(op, i)) tie(c, irc_result(op), op->operands[i]);
  }
  for (size_t i = 0; is_generic(op) && i < op->result_count; i++) {
    size_t output = output_of(op->results[i]);
    start_web(c, op->results[i]);
    if (is_replaceable(op, output)) irc_map_put(&c->replaceable, op->results[i], op);
    else tie(c, op->results[i], op->operands[output]);
  }

  for (size_t i = 0; i < op->region_count; i++) {
    IrcCfg cfg = irc_cfg(c->arena, op->regions[i]);
    for (size_t j = 0; j < cfg.count; j++) {
      IRC_FOR_OPS(inner, cfg.nodes[j].block) {
        if (is_generic(inner) && inner->result_count) IRC_PUSH(c->arena, generics, inner);
        find_webs(c, inner, generics);
      }
    }
  }
}

// The web whose layout an operand has. For an output, that is its result's.
static Web *web_at(const Chooser *c, const IrcOp *generic, size_t operand) {
  size_t inputs = irc_linalg_generic_inputs(generic).count;
  return web_of(c, operand < inputs ? generic->operands[operand] : generic->results[operand - inputs]);
}

// Puts the dimension that `loop` goes through innermost, in each operand that is still free to choose.
static void choose_loop(Chooser *c, const IrcOp *generic, const IrcAffine *loop) {
  for (size_t i = 0; i < generic->operand_count; i++) {
    Web *web = web_at(c, generic, i);
    IrcAffines subscripts = irc_linalg_maps(generic).items[i]->exprs;
    for (size_t dim = 0; web && !web->is_fixed && web->innermost == NO_DIM && dim < subscripts.count; dim++) {
      if (subscripts.items[dim] != loop) continue;
      web->innermost = dim;
      IRC_PUSH(c->arena, &c->chosen, web);
    }
  }
}

static bool has_window(const IrcAttr *map) {
  for (size_t dim = 0; dim < map->exprs.count; dim++)
    if (map->exprs.items[dim]->lhs) return true;
  return false;
}

// The loop over the output's channels, if the op is a convolution: the last that goes through its filter too.
static const IrcAffine *channel_loop(const IrcOp *generic) {
  enum { IMAGE, FILTER };
  IrcAttrs maps = irc_linalg_maps(generic);
  if (irc_linalg_generic_inputs(generic).count <= FILTER || irc_visits_each_once(generic, generic->operand_count - 1) ||
      has_window(maps.items[IMAGE]) == has_window(maps.items[FILTER]))
    return NULL;

  const IrcAttr *filter = maps.items[has_window(maps.items[IMAGE]) ? FILTER : IMAGE];
  IrcAffines output = IRC_LAST(maps)->exprs;
  for (size_t dim = output.count; dim--;) {
    const IrcAffine *loop = output.items[dim];
    if (loop->kind == IRC_AFFINE_DIM && irc_has_subscript(filter, (size_t)loop->value) &&
        irc_static_loop_size(generic, (size_t)loop->value) >= FEWEST_CHANNELS)
      return loop;
  }
  return NULL;
}

static void follow_operand(Chooser *c, const Web *web, const IrcOp *generic, size_t operand) {
  const IrcAffine *subscript = irc_linalg_maps(generic).items[operand]->exprs.items[web->innermost];
  if (subscript->kind == IRC_AFFINE_DIM && generic->result_count) choose_loop(c, generic, subscript);
}

// The ops around a convolution follow it, and so do theirs in turn.
static void spread(Chooser *c, const Web *web) {
  for (size_t i = 0; i < web->members.count; i++) {
    const IrcValue *member = web->members.items[i];
    if (is_generic(member->owner.op)) follow_operand(c, web, member->owner.op, output_of(member));
    IRC_FOR_USES(use, member) {
      if (is_generic(use->user) && !irc_is_destination(use->user, irc_use_index(use)))
        follow_operand(c, web, use->user, irc_use_index(use));
    }
  }
}

// Rewriting.

static void *moved_last(IrcContext *ctx, const void *items, size_t count, size_t item_size, size_t position) {
  char *copy = irc_arena_copy(&ctx->scratch, items, count, item_size);
  memmove(copy + position * item_size, copy + (position + 1) * item_size, (count - position - 1) * item_size);
  memcpy(copy + (count - 1) * item_size, (const char *)items + position * item_size, item_size);
  return copy;
}

static IrcInts permuted(IrcContext *ctx, IrcInts numbers, const Web *web) {
  return (IrcInts){moved_last(ctx, numbers.items, numbers.count, sizeof *numbers.items, web->innermost), numbers.count,
                   0};
}

static void permute_map(IrcContext *ctx, IrcOp *generic, size_t operand, const Web *web) {
  IrcAttrs maps = irc_linalg_maps(generic);
  maps.items = irc_arena_copy(&ctx->scratch, maps.items, maps.count, sizeof *maps.items);
  IrcAffines subscripts = maps.items[operand]->exprs;
  subscripts.items = moved_last(ctx, subscripts.items, subscripts.count, sizeof *subscripts.items, web->innermost);
  maps.items[operand] = irc_map_attr(ctx, maps.items[operand]->dim_count, 0, subscripts);
  irc_linalg_generic_set_indexing_maps(ctx, generic, irc_array_attr(ctx, maps));
}

// An output that is only there to be replaced needs the type of its result, whatever becomes of its own.
static void replace_output(IrcContext *ctx, IrcOp *generic, size_t output, const IrcType *type) {
  IrcBuilder b = irc_builder_before(ctx, generic);
  const IrcAttr *splat = irc_constant_of(generic->operands[output]);
  if (splat && !irc_attr_is_splat(splat)) splat = NULL;
  irc_set_operand(
      generic, output,
      splat ? irc_constant(&b, irc_reshaped(ctx, splat, type), type) : irc_tensor_empty(&b, IRC_NO_VALUES, type));
}

static void permute_indices(IrcContext *ctx, IrcOp *extract, const Web *web) {
  IrcValues indices = irc_tensor_extract_indices(extract);
  indices.items = moved_last(ctx, indices.items, indices.count, sizeof *indices.items, web->innermost);
  irc_set_segment(ctx, extract, IRC_TENSOR_EXTRACT_INDICES, indices);
}

// Each list that such an op holds has a number for each dimension.
static void permute_move(IrcContext *ctx, IrcOp *move, const IrcType *type, const Web *web) {
  for (size_t i = 0; i < move->def->attr_count; i++) {
    if (!irc_attr_is(move->attrs[i], IRC_ATTR_DENSE_ARRAY)) continue;
    move->attrs[i] = irc_dense_array_attr(ctx, irc_i64_type(ctx), permuted(ctx, irc_attr_ints(move->attrs[i]), web));
  }

  IrcBuilder b = irc_builder_before(ctx, move);
  for (size_t i = 0; i < move->operand_count; i++)
    if (is_empty_destination(move, i)) irc_set_operand(move, i, irc_tensor_empty(&b, IRC_NO_VALUES, type));
}

static bool was_replaceable(const Chooser *c, const IrcOp *generic, size_t operand) {
  size_t inputs = irc_linalg_generic_inputs(generic).count;
  return operand >= inputs && irc_map_get(&c->replaceable, generic->results[operand - inputs]);
}

static void permute_member(const Chooser *c, IrcValue *member, const Web *web) {
  IrcContext *ctx = c->ctx;
  const IrcType *old = member->type, *type = irc_tensor_type(ctx, permuted(ctx, old->shape, web), old->element);
  IrcOps extracts = {0};
  for (IrcUse *use = member->first_use, *next; use; use = next) {
    IrcOp *user = use->user;
    size_t operand = irc_use_index(use);
    next = use->next;
    if (user->id == IRC_OP_TENSOR_EXTRACT) IRC_PUSH(&ctx->scratch, &extracts, user);
    else if (is_generic(user) && was_replaceable(c, user, operand)) replace_output(ctx, user, operand, old);
    else if (is_generic(user) && !irc_is_destination(user, operand)) permute_map(ctx, user, operand, web);
  }
  for (size_t i = 0; i < extracts.count; i++) permute_indices(ctx, extracts.items[i], web);

  IrcOp *maker = member->owner.op;
  if (is_generic(maker)) {
    if (was_replaceable(c, maker, output_of(member))) replace_output(ctx, maker, output_of(member), type);
    permute_map(ctx, maker, output_of(member), web);
  } else {
    permute_move(ctx, maker, type, web);
  }
  member->type = type;
}

static bool has_convolution(const IrcOp *function) {
  IRC_WALK(op, function) {
    if (is_generic(op) && op->result_count && channel_loop(op)) return true;
  }
  return false;
}

static void choose_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  if (!has_convolution(function)) return;
  Chooser c = {ctx, arena, .webs = {.arena = arena}, .replaceable = {.arena = arena}};
  IrcOps generics = {0};
  irc_region_ops(arena, function);
  find_webs(&c, function, &generics);

  for (size_t i = 0; i < generics.count; i++)
    if (channel_loop(generics.items[i])) choose_loop(&c, generics.items[i], channel_loop(generics.items[i]));
  for (size_t i = 0; i < c.chosen.count; i++) spread(&c, c.chosen.items[i]);

  for (size_t i = 0; i < c.chosen.count; i++) {
    const Web *web = c.chosen.items[i];
    if (web->innermost + 1 == irc_type_rank(web->members.items[0]->type)) continue;
    for (size_t j = 0; j < web->members.count; j++) permute_member(&c, web->members.items[j], web);
  }
}

IrcStatus irc_choose_layouts(IrcContext *ctx, IrcOp *module) {
  return irc_run_on_functions(ctx, module, choose_in_function);
}

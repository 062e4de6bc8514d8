// A detached op lies in a module of its own, and an erased op in one that can only be read. So every handle still
// leads to its context, and none dangles.
#include "compiler/api/move.h"

#include "compiler/api/call.h"
#include "compiler/api/location.h"
#include "compiler/api/module.h"
#include "compiler/api/origin.h"
#include "compiler/ir/builder.h"

static irc_module *module_of(const IrcBlock *block) { return irc_root_of(block)->module; }

bool irc_api_is_live(const IrcBlock *block) {
  const IrcRoot *root = irc_root_of(block);
  return root->holder.first == root->module->op && root->module->role != IRC_HOLDS_ERASED_OP;
}

bool irc_op_is_live(irc_op *op) { return op && irc_api_is_live(irc_inner_op(op)->block); }

static bool is_inside(const IrcBlock *block, const IrcOp *op) {
  for (; block->region; block = block->region->op->block)
    if (block->region->op == op) return true;
  return false;
}

static bool sees(const IrcOp *user, const IrcValue *value) {
  for (const IrcBlock *block = user->block; block->region; block = block->region->op->block)
    if (block->region == irc_value_block(value)->region) return true;
  return false;
}

const IrcOp *irc_first_stray_op(const IrcOp *root) {
  IRC_WALK(op, root) {
    for (size_t i = 0; i < op->operand_count; i++)
      if (!sees(op, op->operands[i])) return op;
    for (size_t i = 0; i < op->successor_count; i++)
      if (op->successors[i]->region != op->block->region) return op;
  }
  return NULL;
}

static irc_insertion_point *point_in_holder(IrcContext *ctx, IrcModuleRole role) {
  irc_insertion_point *point = IRC_NEW(&ctx->arena, irc_insertion_point);
  point->module = irc_empty_module(ctx, "<detached>", irc_api_context()->unknown.loc);
  point->module->role = role;
  point->block = point->module->op->regions[0]->first;
  irc_api_context()->was_edited = true;
  return point;
}

irc_insertion_point *irc_insertion_point_detached(void) {
  IRC_API_BEGIN(NULL, NULL)
  return point_in_holder(ctx, IRC_HOLDS_DETACHED_OP);
}

// What an op needs of the source that it was read from goes with it: its locations, and the data that it may name.
static void change_origin(IrcContext *ctx, IrcOp *root, const irc_module *from, irc_module *to) {
  if (from == to) return;
  for (IrcOp *op = root; op; op = irc_walk_next(root, op)) {
    op->loc = irc_whole_location(from, op->loc)->loc;
    IRC_FOR_INNER_BLOCKS(block, op) block->loc = op->loc;
  }

  irc_load_origin(ctx, &to->origin);
  for (size_t i = 0; i < from->origin.resources.count; i++) {
    const IrcResource *resource = from->origin.resources.items[i], *namesake = irc_find_resource(ctx, resource->name);
    if (!namesake) irc_add_resource(ctx, *resource);
    else if (!irc_str_equals(namesake->bytes, resource->bytes))
      irc_api_refuse("cannot join modules that have different resources called '%.*s'", IRC_STR_ARGS(resource->name));
  }
  for (size_t i = 0; i < from->origin.definitions.count; i += 2)
    irc_define_attr(ctx, from->origin.definitions.items[i], from->origin.definitions.items[i + 1]);
  to->origin = irc_take_origin(ctx);
}

static size_t depth_inside(const IrcOp *op) {
  size_t deepest = 0;
  IRC_FOR_INNER_BLOCKS(block, op) {
    IRC_FOR_OPS(inner, block) deepest = irc_max(deepest, depth_inside(inner));
  }
  return deepest + (op->region_count > 0);
}

static void need_room(const irc_insertion_point *point, const IrcOp *op) {
  irc_api_need(point, "an insertion point");
  irc_api_need_context(point->module->context, "an insertion point");
  irc_api_point_to_use(point);
  irc_api_context()->was_edited = true;

  size_t depth = depth_inside(op);
  for (const IrcOp *around = point->block->region->op; around; around = irc_parent(around)) depth++;
  irc_api_limit((IrcExtent){.depth = (uint32_t)depth - 1});
}

static void need_movable(const IrcOp *op) {
  irc_api_need(op, "an op");
  irc_api_concern(op->def, NULL);
  irc_api_module_to_change(op->block);
  if (!irc_parent(op)) irc_api_refuse("is the outermost op of its module, and must stay so");
}

irc_status irc_op_move_to(irc_op *op, irc_insertion_point *point) {
  IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), irc_api_failure())
  need_movable(inner);
  need_room(point, inner);
  if (is_inside(point->block, inner)) irc_api_refuse("cannot move into itself");

  change_origin(ctx, inner, module_of(inner->block), module_of(point->block));
  if (point->before != inner) irc_op_move(inner, point->block, point->before);
  return IRC_STATUS_OK;
}

irc_op *irc_op_copy_to(irc_op *op, irc_insertion_point *point) {
  const IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), NULL)
  irc_api_need(op, "an op");
  irc_api_module_to_change(inner->block);
  need_room(point, inner);

  // The point may be inside the op, so the copy is made apart.
  IrcBuilder b = {.ctx = ctx, .block = point_in_holder(ctx, IRC_HOLDS_ERASED_OP)->block};
  IrcOp *copy = irc_clone_op(&b, inner, &(IrcTable){.arena = &ctx->scratch});
  change_origin(ctx, copy, module_of(inner->block), module_of(point->block));
  irc_op_move(copy, point->block, point->before);
  return irc_outer_op(copy);
}

irc_status irc_op_delete(irc_op *op) {
  IrcOp *inner = irc_inner_op(op);
  IRC_API_BEGIN(irc_op_context(inner), irc_api_failure())
  need_movable(inner);
  for (size_t i = 0; i < inner->result_count; i++) {
    IRC_FOR_USES(use, inner->results[i]) {
      // A detached user may be one that the program has given up. If not, it is found to be stray once it is placed.
      if (module_of(use->user->block) == module_of(inner->block) && !is_inside(use->user->block, inner))
        irc_api_refuse("cannot be erased while '%s' uses its result", use->user->def->name);
    }
  }

  // It gives up its operands for stand-ins of their types.
  IrcBlock *grave = point_in_holder(ctx, IRC_HOLDS_ERASED_OP)->block;
  for (IrcOp *user = inner; user; user = irc_walk_next(inner, user)) {
    for (size_t i = 0; i < user->operand_count; i++)
      irc_set_operand(user, i, irc_add_argument(ctx, grave, user->operands[i]->type));
  }
  irc_op_move(inner, grave, NULL);
  return IRC_STATUS_OK;
}

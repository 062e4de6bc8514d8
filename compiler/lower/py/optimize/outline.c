// Pylir spells out, at each operator, how to call the special method that it has looked up: some fifty ops, for
// descriptors and callable objects. This makes each such region a call, and equal regions share a function. A known
// method then folds in a version of that function, and an unknown one costs its site a single op.
#include "compiler/lower/py/optimize/optimizer.h"

enum { FEWEST_BLOCKS = 4, MOST_BLOCKS = 32 };

// Blocks that are entered only at the first, and left only for `exit` or by raising.
typedef struct {
  IrcBlocks blocks;
  IrcBlock *exit;
} Region;

static bool contains(IrcBlocks blocks, const IrcBlock *block) {
  for (size_t i = 0; i < blocks.count; i++)
    if (blocks.items[i] == block) return true;
  return false;
}

// Finding a region.

static bool is_entered_only_from(const IrcCfg *cfg, const IrcBlock *block, IrcBlocks sources) {
  const IrcCfgNode *node = &cfg->nodes[block->index];
  for (size_t i = 0; i < node->incoming.count; i++)
    if (!contains(sources, node->incoming.items[i].branch->block)) return false;
  return true;
}

// It ends where its paths first meet with something other than the method.
static bool find_region(IrcArena *arena, const IrcCfg *cfg, IrcBlock *first, Region *region) {
  IrcBlocks frontier = {0};
  for (IrcBlock *next = first; next && region->blocks.count < MOST_BLOCKS;) {
    if (next->last->id == IRC_OP_PY_RETURN) return false;
    IRC_PUSH(arena, &region->blocks, next);
    for (size_t i = 0; i < next->last->successor_count; i++)
      if (!contains(frontier, next->last->successors[i])) IRC_PUSH(arena, &frontier, next->last->successors[i]);

    IrcValues merged = frontier.count == 1 ? frontier.items[0]->arguments : IRC_NO_VALUES;
    if (frontier.count == 1 && !(merged.count && irc_py_is_method(cfg, merged.items[0]))) {
      region->exit = frontier.items[0];
      return region->blocks.count >= FEWEST_BLOCKS;
    }

    // The blocks that raise come first, so that they are not left over at the end.
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < frontier.count; i++) {
      bool is_ready = is_entered_only_from(cfg, frontier.items[i], region->blocks);
      if (is_ready && (best == SIZE_MAX || frontier.items[i]->last->id == IRC_OP_PY_RAISE)) best = i;
    }
    next = best == SIZE_MAX ? NULL : frontier.items[best];
    if (next) frontier.items[best] = IRC_POP(&frontier);
  }
  return false;
}

static bool are_used_only_in(IrcValues values, IrcBlocks blocks) {
  for (size_t i = 0; i < values.count; i++) {
    IRC_FOR_USES(use, values.items[i]) {
      if (!contains(blocks, use->user->block)) return false;
    }
  }
  return true;
}

static bool keeps_its_values(Region region) {
  for (size_t i = 0; i < region.blocks.count; i++) {
    if (!are_used_only_in(region.blocks.items[i]->arguments, region.blocks)) return false;
    IRC_FOR_OPS(op, region.blocks.items[i]) {
      if (!are_used_only_in(irc_results(op), region.blocks)) return false;
    }
  }
  return true;
}

// Making it a function.

// Moves the blocks to `body`, between an entry and an exit of their own. Gives the values that are its arguments.
static IrcValues extract(IrcContext *ctx, Region region, IrcRegion *body) {
  IrcBuilder entry = {ctx, irc_block_new(ctx, body, IRC_NO_TYPES), NULL, region.exit->last->loc, NULL};
  for (size_t i = 0; i < region.blocks.count; i++) irc_block_move(region.blocks.items[i], body, NULL);
  IrcBlock *exit = irc_block_new(ctx, body, irc_types_of(ctx, region.exit->arguments));

  IrcTable inner = {.arena = &ctx->scratch};
  IrcValues inputs = {0};
  for (size_t i = 0; i < region.blocks.count; i++) {
    IRC_FOR_OPS(op, region.blocks.items[i]) {
      for (size_t j = 0; j < op->successor_count; j++)
        if (op->successors[j] == region.exit) op->successors[j] = exit;

      for (size_t j = 0; j < op->operand_count; j++) {
        IrcValue *outer = op->operands[j];
        const IrcAttr *constant = irc_constant_of(outer);
        if (irc_value_block(outer)->region == body) continue;

        if (!irc_map_get(&inner, outer)) {
          if (!constant) IRC_PUSH(&ctx->scratch, &inputs, outer);
          irc_map_put(
              &inner, outer,
              constant ? irc_constant(&entry, constant, outer->type) : irc_add_argument(ctx, entry.block, outer->type));
        }
        irc_set_operand(op, j, irc_map_get(&inner, outer));
      }
    }
  }

  irc_cf_br(&entry, region.blocks.items[0], IRC_NO_VALUES);
  entry.block = exit;
  irc_py_return(&entry, exit->arguments);
  return inputs;
}

// Equal for two bodies just if they are the same but for their names. It is interned, and so serves as a key.
static const IrcAttr *fingerprint(IrcContext *ctx, const IrcRegion *body) {
  IrcTable numbers = {.arena = &ctx->scratch};
  IrcAttrs words = {0};
  IrcCfg cfg = irc_cfg(&ctx->scratch, body);

  for (size_t i = 0; i < cfg.count; i++) {
    IrcValues arguments = cfg.nodes[i].block->arguments;
    for (size_t j = 0; j < arguments.count; j++) {
      IRC_PUSH(&ctx->scratch, &words, irc_type_attr(ctx, arguments.items[j]->type));
      irc_map_put(&numbers, arguments.items[j], irc_integer_attr(ctx, ctx->index, (int64_t)words.count));
    }

    IRC_FOR_OPS(op, cfg.nodes[i].block) {
      IRC_PUSH(&ctx->scratch, &words, irc_string_attr(ctx, irc_str(op->def->name)));
      for (size_t j = 0; j < op->def->attr_count; j++)
        IRC_PUSH(&ctx->scratch, &words, op->attrs[j] ? op->attrs[j] : irc_unit_attr(ctx));
      for (size_t j = 0; j < op->operand_count; j++)
        IRC_PUSH(&ctx->scratch, &words, irc_map_get(&numbers, op->operands[j]));
      for (size_t j = 0; j < op->successor_count; j++)
        IRC_PUSH(&ctx->scratch, &words, irc_integer_attr(ctx, irc_i32_type(ctx), op->successors[j]->index));

      for (size_t j = 0; j < op->result_count; j++) {
        IRC_PUSH(&ctx->scratch, &words, irc_type_attr(ctx, op->results[j]->type));
        irc_map_put(&numbers, op->results[j], irc_integer_attr(ctx, ctx->index, (int64_t)words.count));
      }
    }
  }
  return irc_array_attr(ctx, words);
}

static void outline(IrcPyOptimizer *o, IrcOp *branch, Region region) {
  IrcContext *ctx = o->ctx;
  IrcOp *parent = irc_parent(branch);
  IrcRegion *body = irc_region_new(ctx);
  IrcValues inputs = extract(ctx, region, body);
  IrcTypes results = irc_types_of(ctx, region.exit->arguments);

  const IrcAttr *key = fingerprint(ctx, body);
  IrcOp *function = irc_map_get(&o->outlined, key);
  if (!function) {
    IrcBuilder top = irc_builder_before(ctx, parent);
    const IrcAttr *name = irc_fresh_symbol_name(ctx, o->program.module, irc_str("call_method"));
    function = irc_py_func(&top, name, irc_function_type(ctx, irc_types_of(ctx, inputs), results));
    irc_symbol_make_private(ctx, function);
    irc_region_take_blocks(function->regions[0], body);
    irc_map_put(&o->outlined, key, function);
    irc_map_put(&o->outlined, function, function);
  }
  IRC_FOR_BLOCKS(block, body) irc_block_erase(block);

  IrcBuilder b = {ctx, irc_block_new(ctx, NULL, IRC_NO_TYPES), NULL, branch->loc, NULL};
  irc_block_move(b.block, branch->block->region, branch->block->next);
  IrcOp *call = irc_py_call(&b, inputs, irc_symbol_attr(ctx, irc_symbol_name(function)), results);
  irc_cf_br(&b, region.exit, irc_results(call));
  branch->successors[1] = b.block;
}

// The block where a method that was looked up is known to be there, or null.
static IrcBlock *where_found(const IrcCfg *cfg, const IrcOp *branch) {
  if (branch->id != IRC_OP_CF_COND_BR) return NULL;

  const IrcOp *lacks = irc_defined_by(irc_cf_cond_br_condition(branch), IRC_OP_PY_IS_UNBOUND_VALUE);
  IrcBlock *found = irc_cf_cond_br_false_dest(branch);
  bool is_lookup = lacks && irc_defined_by(irc_py_is_unbound_value_object(lacks), IRC_OP_PY_MRO_LOOKUP);
  return is_lookup && cfg->nodes[found->index].incoming.count == 1 && !found->arguments.count ? found : NULL;
}

void irc_py_outline_method_calls(IrcPyOptimizer *o, IrcOp *function) {
  IrcArena *scratch = &o->ctx->scratch;
  IrcCfg cfg = irc_cfg(scratch, function->regions[0]);
  irc_erase_unreachable_blocks(function->regions[0]);

  // All are found before the first is moved, while the graph is still right.
  IRC_LIST(Region) regions = {0};
  IrcOps branches = {0};
  bool *is_taken = IRC_NEW_ARRAY(scratch, bool, cfg.count);
  for (size_t i = 0; i < cfg.count; i++) {
    IrcOp *branch = cfg.nodes[i].block->last;
    IrcBlock *first = is_taken[i] ? NULL : where_found(&cfg, branch);
    Region region = {0};
    if (!first || !find_region(scratch, &cfg, first, &region) || !keeps_its_values(region)) continue;

    for (size_t j = 0; j < region.blocks.count; j++) is_taken[region.blocks.items[j]->index] = true;
    IRC_PUSH(scratch, &regions, region);
    IRC_PUSH(scratch, &branches, branch);
  }

  for (size_t i = 0; i < regions.count; i++) outline(o, branches.items[i], regions.items[i]);
}

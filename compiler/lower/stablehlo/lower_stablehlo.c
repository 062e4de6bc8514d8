// Lowers stablehlo and its companion dialects. lowering.h says what a lowering may count on.
#include "compiler/lower/passes.h"
#include "compiler/lower/stablehlo/lowering.h"

static IrcHloLowerings *const TABLES[] = {
    &irc_hlo_elementwise_lowerings,   &irc_hlo_batch_norm_lowerings,
    &irc_hlo_convolution_lowerings,   &irc_hlo_indexing_lowerings,
    &irc_hlo_product_lowerings,       &irc_hlo_reduction_lowerings,
    &irc_hlo_reduce_window_lowerings, &irc_hlo_select_and_scatter_lowerings,
    &irc_hlo_sort_lowerings,
};

static bool belongs_to_pass(const IrcOpDef *def) {
  IrcStr name = irc_str(def->name);
  return irc_str_starts_with(name, "stablehlo.") || irc_str_starts_with(name, "chlo.");
}

static IrcStatus refuse(IrcBuilder *b, IrcOp *op) { return irc_op_error(b->ctx, op, "cannot be compiled"); }

static IrcLowering *find_lowering(const IrcOpDef *def) {
  for (size_t i = 0; i < IRC_COUNT(TABLES); i++)
    if ((*TABLES[i])[def->id]) return (*TABLES[i])[def->id];
  if (!belongs_to_pass(def)) return NULL;
  return def->loops && def->computes ? irc_hlo_lower_by_row : refuse;
}

typedef struct {
  IrcContext *ctx;
  IrcLowering *lowerings[IRC_OP_COUNT];
} Lowerer;

static IrcStatus lower_regions(Lowerer *l, const IrcOp *parent);

// After each lowering, the walk goes on from the first op that it built.
static IrcStatus lower_block(Lowerer *l, IrcBlock *block) {
  IrcArenaMark mark = irc_arena_mark(&l->ctx->scratch);
  for (IrcOp *op = block->first, *done = NULL; op; op = done ? done->next : block->first) {
    if (l->lowerings[op->id]) {
      IrcBuilder b = irc_builder_before(l->ctx, op);
      IRC_TRY(l->lowerings[op->id](&b, op));
    } else {
      IRC_TRY(lower_regions(l, op));
      done = op;
    }
    irc_arena_release(&l->ctx->scratch, mark);
  }
  return IRC_OK;
}

static IrcStatus lower_regions(Lowerer *l, const IrcOp *parent) {
  IRC_FOR_INNER_BLOCKS(block, parent) IRC_TRY(lower_block(l, block));
  return IRC_OK;
}

IrcStatus irc_lower_stablehlo(IrcContext *ctx, IrcOp *module) {
  Lowerer *l = IRC_NEW(&ctx->scratch, Lowerer);
  l->ctx = ctx;

  bool has_work = false;
  for (unsigned id = 0; id < IRC_OP_COUNT; id++) {
    l->lowerings[id] = find_lowering(ctx->registry->ops[id]);
    has_work |= l->lowerings[id] && irc_may_have_op(ctx, id);
  }
  if (!has_work) return IRC_OK;

  IrcOps functions = irc_defined_functions(&ctx->scratch, module);
  for (size_t i = 0; i < functions.count; i++) {
    irc_region_ops(&ctx->scratch, functions.items[i]);  // For its pruning.
    IRC_TRY(lower_regions(l, functions.items[i]));
    irc_hlo_remove_boxes(ctx, functions.items[i]);
  }
  return IRC_OK;
}

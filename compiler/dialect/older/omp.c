#include "compiler/dialect/older/older.h"

// `init`, `combiner` and `atomic` were joined by `cleanup`, then by `alloc` in front, and then by `data_ptr_ptr`.
void irc_upgrade_reduction_regions(IrcAssembler *a, IrcOpDraft *op) {
  enum { FEWEST = 3, WITH_ALLOC = 5 };
  IrcContext *ctx = a->ctx;
  if (op->regions.count < FEWEST || op->regions.count >= op->def->region_count) return;

  IrcRegions regions = {0};
  if (op->regions.count < WITH_ALLOC) IRC_PUSH(&ctx->scratch, &regions, irc_region_new(ctx));
  IRC_PUSH_ALL(&ctx->scratch, &regions, op->regions);
  while (regions.count < op->def->region_count) IRC_PUSH(&ctx->scratch, &regions, irc_region_new(ctx));
  op->regions = regions;
}

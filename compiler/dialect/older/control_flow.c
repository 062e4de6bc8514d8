// The old spellings of affine and scf ops.
#include "compiler/dialect/affine_ops.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/older/older.h"
#include "compiler/dialect/scf_ops.h"

static int64_t input_count(const IrcAttr *map) { return map ? (int64_t)(map->dim_count + map->symbol_count) : 0; }

// Its maps had other names, and they alone said how the operands divide.
void irc_upgrade_affine_for(IrcParser *p, IrcParsedOp *op) {
  if (op->attrs[IRC_AFFINE_FOR_LOWER_BOUND_MAP]) return;
  irc_rename_old_attr(p, op, "lower_bound", IRC_AFFINE_FOR_LOWER_BOUND_MAP);
  irc_rename_old_attr(p, op, "upper_bound", IRC_AFFINE_FOR_UPPER_BOUND_MAP);
  int64_t lower = input_count(op->attrs[IRC_AFFINE_FOR_LOWER_BOUND_MAP]);
  int64_t upper = input_count(op->attrs[IRC_AFFINE_FOR_UPPER_BOUND_MAP]);
  irc_require_count(p, op, "operands", op->ungrouped.count, (size_t)(lower + upper), true);
  irc_set_segment_sizes(p, op, IRC_INTS(lower, upper, (int64_t)op->ungrouped.count - lower - upper));
}

// Its whole basis was operands.
void irc_upgrade_delinearize_index(IrcParser *p, IrcParsedOp *op) {
  if (op->attrs[IRC_AFFINE_DELINEARIZE_INDEX_STATIC_BASIS] || !op->ungrouped.count) return;
  op->attrs[IRC_AFFINE_DELINEARIZE_INDEX_STATIC_BASIS] = irc_repeated_array(p, IRC_DYNAMIC, op->ungrouped.count - 1);
  p->is_older = true;
}

// Its operands were the upper bounds and the shared tensors.
void irc_upgrade_foreach_thread(IrcParser *p, IrcParsedOp *op) {
  if (!op->is_generic) return;
  size_t shared = op->all_result_types->count;
  irc_require_count(p, op, "operands", op->ungrouped.count, shared, true);
  size_t rank = op->ungrouped.count - shared;
  op->attrs[IRC_SCF_FORALL_STATIC_LOWER_BOUND] = irc_repeated_array(p, 0, rank);
  op->attrs[IRC_SCF_FORALL_STATIC_UPPER_BOUND] = irc_repeated_array(p, IRC_DYNAMIC, rank);
  op->attrs[IRC_SCF_FORALL_STATIC_STEP] = irc_repeated_array(p, 1, rank);
  irc_set_segment_sizes(p, op, IRC_INTS(0, (int64_t)rank, 0, (int64_t)shared));
}

// (%x) : type {...}
void irc_parse_old_reduce(IrcParser *p, IrcParsedOp *op) {
  op->operands[IRC_SCF_REDUCE_VALUES] = irc_parse_enclosed_operands(p, "(", ")");
  irc_set_operand_type(p, op, IRC_SCF_REDUCE_VALUES, irc_parse_old_ending(p, op));
  irc_parse_region(p, op, true);
}

static bool is_empty_yield(const IrcOp *op) { return op->id == IRC_OP_SCF_YIELD && !op->operand_count; }

// Its body had an scf.reduce anywhere for each result, and ended with an scf.yield.
void irc_upgrade_parallel(IrcParser *p, IrcParsedOp *op) {
  IrcBlock *body = op->regions.count ? op->regions.items[0]->first : NULL;
  if (!body || !body->last || (body->last->id != IRC_OP_SCF_REDUCE && !is_empty_yield(body->last))) return;
  IrcOps reduces = {0};
  IRC_FOR_OPS(inner, body) {
    if (inner->id == IRC_OP_SCF_REDUCE || !inner->next) IRC_PUSH(&p->ctx->scratch, &reduces, inner);
  }
  if (reduces.count == 1 && !is_empty_yield(body->last)) return;
  IrcValues values = {0};
  IrcRegions regions = {0};
  for (size_t i = 0; i < reduces.count; i++) {
    IrcOp *reduce = reduces.items[i];
    IrcValues operands = irc_operands(reduce);
    IRC_PUSH_ALL(&p->ctx->scratch, &values, operands);
    for (size_t j = 0; j < reduce->region_count; j++) {
      IRC_PUSH(&p->ctx->scratch, &regions, irc_region_new(p->ctx));
      irc_region_take_blocks(IRC_LAST(regions), reduce->regions[j]);
    }
  }
  IrcBuilder b = irc_builder_after(p->ctx, body->last);
  irc_build(&b, (IrcOpSpec){.def = &irc_scf_reduce_def, .segments = &values, .regions = regions});
  for (size_t i = 0; i < reduces.count; i++) irc_op_erase(reduces.items[i]);
  p->is_older = true;
}

static const IrcAttr *renumbered(IrcContext *ctx, const IrcAttr *kind) {
  static const char *const old_order[] = {"addf", "addi", "assign", "maximumf", "maxs", "maxu",    "minimumf", "mins",
                                          "minu", "mulf", "muli",   "ori",      "andi", "maxnumf", "minnumf"};
  int64_t number = kind->kind == IRC_ATTR_INTEGER ? irc_attr_int(kind) : -1;
  if (number < 0 || number >= (int64_t)IRC_COUNT(old_order)) return kind;
  irc_enum_parse(&irc_atomic_enum, irc_str(old_order[number]), &number);
  return irc_integer_attr(ctx, kind->type, number);
}

// Generic form gives the kinds by number, in its first attribute, and MLIR 22 put them in another order. One that
// makes no sense today shows that the file is old.
void irc_date_by_reductions(IrcParser *p, IrcParsedOp *op) {
  if (!op->is_generic || !op->attrs[0]) return;
  IrcAttrs kinds = op->attrs[0]->kind == IRC_ATTR_ARRAY ? op->attrs[0]->items : (IrcAttrs){op->attrs, 1, 0};
  for (size_t i = 0; i < irc_min(kinds.count, op->all_result_types->count); i++) {
    const IrcAttr *kind = kinds.items[i];
    if (renumbered(p->ctx, kind) != kind &&
        !irc_atomic_kind_fits(irc_attr_int(kind), irc_signless_type(p->ctx, op->all_result_types->items[i])))
      p->is_older = true;
  }
}

void irc_renumber_reductions(IrcContext *ctx, IrcOp *op) {
  const IrcAttr *kinds = op->attrs[0];
  IrcAttrs today = {0};
  if (!kinds) return;
  for (size_t i = 0; i < kinds->items.count; i++)
    IRC_PUSH(&ctx->scratch, &today, renumbered(ctx, kinds->items.items[i]));
  op->attrs[0] = kinds->kind == IRC_ATTR_ARRAY ? irc_array_attr(ctx, today) : renumbered(ctx, kinds);
}

// The old spellings of affine and scf ops.
#include "compiler/dialect/affine_ops.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/older/older.h"
#include "compiler/dialect/scf_ops.h"

static int64_t input_count(const IrcAttr *map) { return map ? (int64_t)(map->dim_count + map->symbol_count) : 0; }

// Its maps had other names, and they alone said how the operands divide.
void irc_upgrade_affine_for(IrcAssembler *a, IrcOpDraft *op) {
  if (op->attrs[IRC_AFFINE_FOR_LOWER_BOUND_MAP]) return;
  irc_rename_old_attr(a, op, "lower_bound", IRC_AFFINE_FOR_LOWER_BOUND_MAP);
  irc_rename_old_attr(a, op, "upper_bound", IRC_AFFINE_FOR_UPPER_BOUND_MAP);
  int64_t lower = input_count(op->attrs[IRC_AFFINE_FOR_LOWER_BOUND_MAP]);
  int64_t upper = input_count(op->attrs[IRC_AFFINE_FOR_UPPER_BOUND_MAP]);
  irc_draft_require(a, op, "operands", op->ungrouped.count, (size_t)(lower + upper), true);
  irc_set_segment_sizes(a, op, IRC_INTS(lower, upper, (int64_t)op->ungrouped.count - lower - upper));
}

// Its whole basis was operands.
void irc_upgrade_delinearize_index(IrcAssembler *a, IrcOpDraft *op) {
  if (op->attrs[IRC_AFFINE_DELINEARIZE_INDEX_STATIC_BASIS] || !op->ungrouped.count) return;
  op->attrs[IRC_AFFINE_DELINEARIZE_INDEX_STATIC_BASIS] = irc_repeated_array(a, IRC_DYNAMIC, op->ungrouped.count - 1);
  a->is_older = true;
}

// Its operands were the upper bounds and the shared tensors.
void irc_upgrade_foreach_thread(IrcAssembler *a, IrcOpDraft *op) {
  if (!op->is_generic) return;
  size_t shared = op->all_result_types->count;
  irc_draft_require(a, op, "operands", op->ungrouped.count, shared, true);
  size_t rank = op->ungrouped.count - shared;
  op->attrs[IRC_SCF_FORALL_STATIC_LOWER_BOUND] = irc_repeated_array(a, 0, rank);
  op->attrs[IRC_SCF_FORALL_STATIC_UPPER_BOUND] = irc_repeated_array(a, IRC_DYNAMIC, rank);
  op->attrs[IRC_SCF_FORALL_STATIC_STEP] = irc_repeated_array(a, 1, rank);
  irc_set_segment_sizes(a, op, IRC_INTS(0, (int64_t)rank, 0, (int64_t)shared));
}

// (%x) : type {...}
void irc_parse_old_reduce(IrcParser *p, IrcOpDraft *op) {
  op->operands[IRC_SCF_REDUCE_VALUES] = irc_parse_enclosed_operands(p, "(", ")");
  irc_set_operand_type(p, op, IRC_SCF_REDUCE_VALUES, irc_parse_old_ending(p, op));
  irc_parse_region(p, op, true);
}

static bool is_empty_yield(const IrcOp *op) { return op->id == IRC_OP_SCF_YIELD && !op->operand_count; }

// Its body had an scf.reduce anywhere for each result, and ended with an scf.yield.
void irc_upgrade_parallel(IrcAssembler *a, IrcOpDraft *op) {
  IrcBlock *body = op->regions.count ? op->regions.items[0]->first : NULL;
  if (!body || !body->last || (body->last->id != IRC_OP_SCF_REDUCE && !is_empty_yield(body->last))) return;
  IrcOps reduces = {0};
  IRC_FOR_OPS(inner, body) {
    if (inner->id == IRC_OP_SCF_REDUCE || !inner->next) IRC_PUSH(&a->ctx->scratch, &reduces, inner);
  }
  if (reduces.count == 1 && !is_empty_yield(body->last)) return;
  IrcValues values = {0};
  IrcRegions regions = {0};
  for (size_t i = 0; i < reduces.count; i++) {
    IrcOp *reduce = reduces.items[i];
    IrcValues operands = irc_operands(reduce);
    IRC_PUSH_ALL(&a->ctx->scratch, &values, operands);
    for (size_t j = 0; j < reduce->region_count; j++) {
      IRC_PUSH(&a->ctx->scratch, &regions, irc_region_new(a->ctx));
      irc_region_take_blocks(IRC_LAST(regions), reduce->regions[j]);
    }
  }
  IrcBuilder b = irc_builder_after(a->ctx, body->last);
  irc_build(&b, (IrcOpSpec){.def = &irc_scf_reduce_def, .segments = &values, .regions = regions});
  for (size_t i = 0; i < reduces.count; i++) irc_op_erase(reduces.items[i]);
  a->is_older = true;
}

// Generic form gives the kinds of a reduction by number, in the op's first attribute. MLIR 22 put them in another
// order.
static const char *const OLD_KINDS[] = {"addf", "addi", "assign", "maximumf", "maxs", "maxu",    "minimumf", "mins",
                                        "minu", "mulf", "muli",   "ori",      "andi", "maxnumf", "minnumf"};

enum { NO_KIND = -1 };

// Today's number for the kind that had this one.
static int64_t renumbered(int64_t number) {
  if (number < 0 || number >= (int64_t)IRC_COUNT(OLD_KINDS)) return NO_KIND;
  irc_enum_parse(&irc_atomic_enum, irc_str(OLD_KINDS[number]), &number);
  return number;
}

static int64_t number_of(const IrcAttr *kind) { return kind->kind == IRC_ATTR_INTEGER ? irc_attr_int(kind) : NO_KIND; }

static IrcAttrs kinds_in(const IrcAttr **attr) {
  return (*attr)->kind == IRC_ATTR_ARRAY ? (*attr)->items : (IrcAttrs){attr, 1, 0};
}

// `attr` is one kind, or an array of them.
static const IrcAttr *with_new_numbers(IrcContext *ctx, const IrcAttr *attr) {
  IrcAttrs old = kinds_in(&attr), today = {0};
  for (size_t i = 0; i < old.count; i++) {
    int64_t number = renumbered(number_of(old.items[i]));
    IRC_PUSH(&ctx->scratch, &today,
             number == NO_KIND ? old.items[i] : irc_integer_attr(ctx, old.items[i]->type, number));
  }
  return attr->kind == IRC_ATTR_ARRAY ? irc_array_attr(ctx, today) : today.items[0];
}

static bool kind_fits(int64_t number, const IrcType *type) {
  return irc_enum_is_valid(&irc_atomic_enum, number) && irc_atomic_kind_fits(number, type);
}

// If the kinds fit the op's types in only one numbering, that settles the op, and shows the file's release.
void irc_date_by_reductions(IrcAssembler *a, IrcOpDraft *op) {
  if (!op->is_generic || !op->attrs[0]) return;

  IrcContext *ctx = a->ctx;
  IrcAttrs kinds = kinds_in(op->attrs);
  bool fits_old = true, fits_today = true;
  int64_t changed = NO_KIND;
  for (size_t i = 0; i < irc_min(kinds.count, op->all_result_types->count); i++) {
    const IrcType *type = irc_signless_type(ctx, op->all_result_types->items[i]);
    int64_t number = number_of(kinds.items[i]);
    fits_old = fits_old && kind_fits(renumbered(number), type);
    fits_today = fits_today && kind_fits(number, type);
    if (changed == NO_KIND && renumbered(number) != number) changed = number;
  }

  if (fits_old && !fits_today) {
    op->attrs[0] = with_new_numbers(ctx, op->attrs[0]);
    a->is_older = true;
  } else if (fits_today && !fits_old) {
    a->is_newest = true;
  } else if (fits_today && changed != NO_KIND) {
    op->ambiguity = irc_format(a->arena, "has kind %d, which is '%s' up to MLIR 21 and '%s' in MLIR 22", (int)changed,
                               OLD_KINDS[changed], irc_atomic_enum.cases[changed]);
  }
}

void irc_renumber_reductions(IrcContext *ctx, IrcOp *op) {
  if (op->attrs[0]) op->attrs[0] = with_new_numbers(ctx, op->attrs[0]);
}

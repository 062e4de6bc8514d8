// Reads a linalg.generic as a sparse kernel, and decides how its output is written. kernel.h has the steps that follow.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/affine.h"
#include "compiler/lower/sparse/kernel.h"
#include "compiler/lower/sparse/lowering.h"

bool irc_is_sparse_kernel(const IrcOp *generic) {
  bool is_sparse = false;
  for (size_t i = 0; i < generic->operand_count; i++) {
    const IrcType *type = generic->operands[i]->type;
    if (irc_is_memref(type) || irc_linalg_maps(generic).items[i]->symbol_count) return false;
    is_sparse = is_sparse || irc_has_sparse_encoding(type);
  }
  IRC_FOR_OPS(op, irc_generic_body(generic)) is_sparse = is_sparse || irc_is_set_operation(op);
  if (!is_sparse || generic->result_count != 1 || irc_linalg_loop_count(generic) > IRC_MAX_SPARSE_LOOPS) return false;

  return !irc_has_sparse_encoding(irc_result(generic)->type) ||
         irc_map_is_projected_permutation(IRC_LAST(irc_linalg_maps(generic)));
}

// Gives the body an argument for each loop, in place of its linalg.index ops.
static void pass_indices(IrcContext *ctx, IrcOp *generic) {
  IrcBlock *body = irc_generic_body(generic);
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++) irc_add_argument(ctx, body, ctx->index);

  IRC_FOR_OPS(op, body) {
    if (op->id != IRC_OP_LINALG_INDEX) continue;
    irc_replace_uses(irc_result(op), body->arguments.items[generic->operand_count + (size_t)irc_linalg_index_dim(op)]);
    irc_op_erase(op);
  }
}

// A scalar operand is the same everywhere, so the body uses it directly, and sees it if it is a constant.
static void read_operands(IrcKernel *k, const IrcSparseSite *site) {
  for (size_t i = 0; i < k->op->operand_count; i++) {
    IrcValue *value = k->op->operands[i];
    IrcKernelOperand operand = {.fixed = {value, k->c->yes}};
    if (irc_is_tensor(value->type)) operand.storage = irc_storage_of(site, value);
    else irc_replace_uses(irc_generic_body(k->op)->arguments.items[i], value);
    IRC_PUSH(&k->c->ctx->scratch, &k->operands, operand);
  }
}

// Gives whether any is a reduction.
static bool read_loops(IrcKernel *k) {
  uint64_t written = 0;
  IrcAffines subscripts = IRC_LAST(irc_linalg_maps(k->op))->exprs;
  for (size_t dim = 0; dim < subscripts.count; dim++) written |= irc_loops_in(subscripts.items[dim]);

  bool reduces = false;
  for (size_t i = 0; i < irc_linalg_loop_count(k->op); i++) {
    IrcLoopSource source = irc_loop_source(k->op, i);
    IrcKernelLoop loop = {k->operands.items[source.operand].storage->sizes.items[source.dim],
                          .is_reduction = !(written >> i & 1)};
    IRC_PUSH(&k->c->ctx->scratch, &k->loops, loop);
    reduces = reduces || loop.is_reduction;
  }
  return reduces;
}

// Whether the result may be present, when the output is as `of_output` says and every other tensor as `of_inputs`.
static bool may_be_present(const IrcKernel *k, IrcValue *of_inputs, IrcValue *of_output) {
  IrcValues flags = {0};
  for (size_t i = 0; i < k->expression.body->arguments.count; i++) {
    const IrcStorage *s = i < k->operands.count ? k->operands.items[i].storage : NULL;
    bool may_be_absent = s && s->format && !irc_is_all_dense(s->format);
    IRC_PUSH(&k->c->ctx->scratch, &flags,
             i + 1 == k->operands.count ? of_output
             : may_be_absent            ? of_inputs
                                        : k->c->yes);
  }
  return irc_may_be_present(k->c, &k->expression, flags.items) == k->c->yes;
}

static bool has_set_operations(const IrcKernel *k) {
  IRC_FOR_OPS(op, irc_generic_body(k->op)) {
    if (irc_is_set_operation(op)) return true;
  }
  return false;
}

static void analyze_body(IrcKernel *k, bool is_an_update) {
  IrcBlock *body = irc_generic_body(k->op);
  k->expression = irc_analyze_body(k->c->ctx, body, body->arguments.items[k->operands.count - 1], is_an_update);
}

// For a sparse output that may have entries.
static void plan_change_of_entries(IrcKernel *k, bool reduces) {
  IrcCode *c = k->c;
  analyze_body(k, reduces);
  bool keeps_entries = !may_be_present(k, c->yes, c->no) && k->expression.reads_output &&
                       (reduces || (may_be_present(k, c->no, c->yes) && !has_set_operations(k)));

  if (keeps_entries && irc_is_searchable(k->output.storage->format)) {
    k->output.kind = IRC_UPDATES_VALUES;
  } else if (reduces || !k->expression.reads_output) {
    if (k->expression.reads_output) k->output.old = k->output.storage;
    IRC_LAST(k->operands).storage = NULL;
  }
}

static void plan_output(IrcKernel *k, bool reduces, bool is_empty) {
  IrcKernelOperand *operand = &IRC_LAST(k->operands);
  IrcKernelOutput *out = &k->output;
  out->storage = irc_copy_storage(k->c->ctx, operand->storage);
  const IrcSparseFormat *format = out->storage->format;
  out->kind = !format ? IRC_UPDATES_TENSOR : irc_is_all_dense(format) ? IRC_UPDATES_VALUES : IRC_INSERTS_ENTRIES;

  if (out->kind != IRC_INSERTS_ENTRIES) {
    analyze_body(k, true);
    if (!k->expression.reads_output && !irc_visits_each_once(k->op, k->operands.count - 1))
      k->expression.is_everywhere = true;
  } else if (is_empty) {
    analyze_body(k, reduces || has_set_operations(k));
    *operand = (IrcKernelOperand){.fixed = {NULL, reduces ? k->c->yes : k->c->no}};
  } else {
    plan_change_of_entries(k, reduces);
  }

  // From dense tensors alone, as from sparse_tensor.convert, only what is not zero is stored.
  out->drops_zeros = !reduces;
  for (size_t i = 0; i < k->operands.count; i++)
    if (k->operands.items[i].storage && k->operands.items[i].storage->format) out->drops_zeros = false;
}

// It is needed before the body runs.
static IrcStatus hoist_identity(const IrcKernel *k, IrcOp *generic) {
  const IrcValue *identity = k->expression.identity;
  if (!identity || !irc_is_defined_inside(identity, generic)) return IRC_OK;
  if (!irc_constant_of(identity))
    return irc_op_error(k->c->ctx, generic,
                        "needs the identity of its sparse_tensor.reduce to be a constant, or to come from outside");

  irc_op_move(irc_defining_op(identity), generic->block, generic);
  return IRC_OK;
}

IrcStatus irc_lower_sparse_kernel(IrcSparseSite *site) {
  IrcOp *op = site->op;
  IrcKernel *k = IRC_NEW(&site->c->ctx->scratch, IrcKernel);
  k->c = site->c;
  k->op = op;

  pass_indices(k->c->ctx, op);
  read_operands(k, site);
  plan_output(k, read_loops(k), irc_map_get(&site->facts->empty, IRC_LAST(irc_operands(op))));
  if (!k->output.old && !may_be_present(k, k->c->yes, k->c->yes) && !k->expression.reads_output)
    irc_map_put(&site->facts->empty, irc_result(op), op);

  IRC_TRY(hoist_identity(k, op));
  irc_schedule_kernel(k);
  irc_begin_output(k);
  irc_write_loops(k);
  return irc_replace_with_storage(site, irc_end_output(k));
}

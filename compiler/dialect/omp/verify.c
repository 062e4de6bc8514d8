#include "compiler/ir/verify.h"

#include "compiler/dialect/omp/omp.h"
#include "compiler/ir/symbol.h"

static IrcTypes repeated(IrcContext *ctx, const IrcType *type, size_t count) {
  IrcTypes types = {0};
  while (types.count < count) IRC_PUSH(&ctx->scratch, &types, type);
  return types;
}

static IrcStatus verify_arguments(IrcContext *ctx, const IrcOp *op, IrcTypes types) {
  if (!op->regions[0]->first) return irc_op_error(ctx, op, "needs a region that is not empty");
  return irc_expect_types(ctx, op, "the arguments of its region", op->regions[0]->first->arguments, types);
}

// Declarations.

// A region of a declaration, which may be empty, takes and gives only values of `type`.
static IrcStatus verify_recipe(IrcContext *ctx, const IrcOp *op, const IrcRegion *recipe, const IrcType *type,
                               size_t fewest_arguments, size_t most_arguments, bool gives_value) {
  if (!recipe->first) return IRC_OK;
  const char *name = recipe->op->def->regions[recipe->index].name;
  size_t count = irc_min(irc_max(recipe->first->arguments.count, fewest_arguments), most_arguments);
  IRC_TRY(irc_expect_types(ctx, op, irc_format(&ctx->scratch, "the arguments of the '%s' region", name),
                           recipe->first->arguments, repeated(ctx, type, count)));

  IRC_FOR_BLOCKS(block, recipe) {
    if (block->last->successor_count) continue;
    if (block->last->id != IRC_OP_OMP_YIELD) return irc_op_error(ctx, op, "needs '%s' to end with omp.yield", name);
    IRC_TRY(irc_expect_types(ctx, op, irc_format(&ctx->scratch, "what the '%s' region yields", name),
                             irc_operands(block->last), repeated(ctx, type, gives_value)));
  }
  return IRC_OK;
}

// `op` is blamed if the regions do not take variables of that type.
static IrcStatus verify_privatizer(IrcContext *ctx, const IrcOp *op, const IrcOp *privatizer, const IrcType *type) {
  IRC_TRY(verify_recipe(ctx, op, irc_omp_private_init(privatizer), type, 1, 2, true));
  IRC_TRY(verify_recipe(ctx, op, irc_omp_private_copy(privatizer), type, 2, 2, true));
  return verify_recipe(ctx, op, irc_omp_private_dealloc(privatizer), type, 1, 1, false);
}

IrcStatus irc_omp_private_verify(IrcContext *ctx, const IrcOp *op) {
  if (irc_omp_is_case(irc_omp_private_data_sharing_type(op), "firstprivate") != !!irc_omp_private_copy(op)->first)
    return irc_op_error(ctx, op, "needs a 'copy' region if it is firstprivate, and only then");

  IRC_FOR_INNER_BLOCKS(block, op) {
    if (!block->previous && block->arguments.count)
      return verify_privatizer(ctx, op, op, block->arguments.items[0]->type);
  }
  return verify_privatizer(ctx, op, op, irc_omp_private_type(op));
}

IrcStatus irc_omp_declare_reduction_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *type = irc_omp_declare_reduction_type(op);
  if (!irc_omp_declare_reduction_init(op)->first || !irc_omp_declare_reduction_combiner(op)->first)
    return irc_op_error(ctx, op, "needs an 'init' and a 'combiner' region");

  size_t init_arguments = irc_omp_declare_reduction_alloc(op)->first ? 2 : 1;
  IRC_TRY(verify_recipe(ctx, op, irc_omp_declare_reduction_alloc(op), type, 0, 1, true));
  IRC_TRY(verify_recipe(ctx, op, irc_omp_declare_reduction_init(op), type, init_arguments, init_arguments, true));
  IRC_TRY(verify_recipe(ctx, op, irc_omp_declare_reduction_combiner(op), type, 2, 2, true));
  return verify_recipe(ctx, op, irc_omp_declare_reduction_cleanup(op), type, 1, 1, false);
}

// Clauses.

static IrcStatus verify_one_each(IrcContext *ctx, const IrcOp *op, const char *group, const char *array) {
  const IrcAttr *items = irc_omp_attr_slot(op->def, array) < 0 ? NULL : irc_find_attr(op, array);
  return irc_expect_count(ctx, op, irc_format(&ctx->scratch, "an item of '%s' for each of '%s'", array, group),
                          items ? items->items.count : 0, irc_omp_operands(op, group).count);
}

static IrcStatus verify_declared(IrcContext *ctx, const IrcOp *op, const char *group, const char *symbols,
                                 const IrcOpDef *kind) {
  IRC_TRY(verify_one_each(ctx, op, group, symbols));
  for (size_t i = 0; i < irc_omp_operands(op, group).count; i++) {
    const IrcOp *declaration = irc_omp_declaration(ctx, op, symbols, i);
    if (!declaration || declaration->def != kind)
      return irc_op_error(ctx, op, "refers to %s, which is not an %s",
                          irc_attr_text(ctx, irc_find_attr(op, symbols)->items.items[i]), kind->name);
  }
  return IRC_OK;
}

static IrcStatus verify_privates(IrcContext *ctx, const IrcOp *op) {
  IrcValues variables = irc_omp_operands(op, "private_vars");
  IRC_TRY(verify_declared(ctx, op, "private_vars", "private_syms", &irc_omp_private_def));
  for (size_t i = 0; i < variables.count; i++)
    IRC_TRY(verify_privatizer(ctx, op, irc_omp_declaration(ctx, op, "private_syms", i), variables.items[i]->type));
  return IRC_OK;
}

static IrcStatus verify_reductions(IrcContext *ctx, const IrcOp *op, const IrcOmpReductionClause *clause) {
  IrcValues variables = irc_omp_operands(op, clause->variables);
  IRC_TRY(verify_declared(ctx, op, clause->variables, clause->symbols, &irc_omp_declare_reduction_def));

  const IrcAttr *flags = irc_find_attr(op, clause->by_reference);
  if (flags && (flags->kind != IRC_ATTR_DENSE_ARRAY || irc_attr_ints(flags).count != variables.count))
    return irc_op_error(ctx, op, "needs '%s' to have a flag for each variable", clause->by_reference);

  for (size_t i = 0; i < variables.count; i++) {
    const IrcOp *declaration = irc_omp_declaration(ctx, op, clause->symbols, i);
    bool is_by_reference = irc_omp_is_by_reference(op, clause, i);
    if (is_by_reference ? irc_omp_declare_reduction_type(declaration) != variables.items[i]->type
                        : irc_omp_declare_reduction_alloc(declaration)->first != NULL)
      return irc_op_error(ctx, op, "reduces by %s, which %s is not declared for",
                          is_by_reference ? "reference" : "value", irc_attr_text(ctx, irc_symbol_name(declaration)));
  }
  return IRC_OK;
}

// Constructs.

IrcStatus irc_omp_construct_verify(IrcContext *ctx, const IrcOp *op) {
  static const char *const with_arguments[] = {"in_reduction_vars", "private_vars", "reduction_vars",
                                               "task_reduction_vars"};
  IrcTypes types = {0};
  for (size_t i = 0; i < IRC_COUNT(with_arguments); i++)
    IRC_PUSH_ALL(&ctx->scratch, &types, irc_types_of(ctx, irc_omp_operands(op, with_arguments[i])));
  IRC_TRY(verify_arguments(ctx, op, types));

  IRC_TRY(irc_expect_count(ctx, op, "an allocator for each variable", irc_omp_operands(op, "allocator_vars").count,
                           irc_omp_operands(op, "allocate_vars").count));
  IRC_TRY(irc_expect_count(ctx, op, "a step for each linear variable", irc_omp_operands(op, "linear_step_vars").count,
                           irc_omp_operands(op, "linear_vars").count));
  IRC_TRY(verify_one_each(ctx, op, "depend_vars", "depend_kinds"));
  IRC_TRY(verify_privates(ctx, op));
  for (size_t i = 0; i < IRC_OMP_REDUCTION_CLAUSES; i++)
    IRC_TRY(verify_reductions(ctx, op, &irc_omp_reduction_clauses[i]));
  return IRC_OK;
}

IrcStatus irc_omp_sections_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_omp_construct_verify(ctx, op));
  const IrcBlock *body = irc_omp_sections_region(op)->first;
  for (const IrcOp *section = body->first; section != body->last; section = section->next) {
    if (section->id != IRC_OP_OMP_SECTION) return irc_op_error(ctx, op, "can hold only omp.section ops");

    // Before MLIR 19 a section had no arguments.
    const IrcBlock *entry = irc_omp_section_region(section)->first;
    bool has_arguments = entry && entry->arguments.count;
    IRC_TRY(verify_arguments(ctx, section, has_arguments ? irc_types_of(ctx, body->arguments) : IRC_NO_TYPES));
  }
  return IRC_OK;
}

IrcStatus irc_omp_single_verify(IrcContext *ctx, const IrcOp *op) {
  IrcValues variables = irc_omp_single_copyprivate_vars(op);
  IRC_TRY(verify_one_each(ctx, op, "copyprivate_vars", "copyprivate_syms"));
  for (size_t i = 0; i < variables.count; i++) {
    const IrcOp *copy = irc_omp_declaration(ctx, op, "copyprivate_syms", i);
    if (!copy || !irc_has_trait(copy, IRC_TRAIT_FUNCTION) ||
        !irc_types_equal(irc_signature(copy)->members, repeated(ctx, variables.items[i]->type, 2)))
      return irc_op_error(ctx, op, "needs each function of 'copyprivate' to take two of its variable's type");
  }
  return irc_omp_construct_verify(ctx, op);
}

IrcStatus irc_omp_critical_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_omp_critical_name(op);
  const IrcOp *declaration = name ? irc_lookup_symbol(ctx, op, name) : NULL;
  if (name && (!declaration || declaration->id != IRC_OP_OMP_CRITICAL_DECLARE))
    return irc_op_error(ctx, op, "refers to %s, which is not an omp.critical.declare", irc_attr_text(ctx, name));
  return verify_arguments(ctx, op, IRC_NO_TYPES);
}

// Loops.

static bool may_wrap(const IrcOp *outer, const IrcOp *inner) {
  if (inner->id == IRC_OP_OMP_WSLOOP) return outer->id == IRC_OP_OMP_DISTRIBUTE;
  if (inner->id != IRC_OP_OMP_SIMD) return inner->id == IRC_OP_OMP_LOOP_NEST;
  return outer->id == IRC_OP_OMP_DISTRIBUTE || outer->id == IRC_OP_OMP_WSLOOP || outer->id == IRC_OP_OMP_TASKLOOP;
}

// In MLIR 19 a terminator followed the wrapped op.
IrcStatus irc_omp_wrapper_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_omp_construct_verify(ctx, op));
  const IrcOp *inner = irc_omp_wrapped(op);
  if (!inner || !may_wrap(op, inner) ||
      (inner->next && (inner->next->id != IRC_OP_OMP_TERMINATOR || inner->next->next)))
    return irc_op_error(ctx, op, "must hold only an omp.loop_nest, or a wrapper that it can be combined with");
  return IRC_OK;
}

IrcStatus irc_omp_loop_nest_verify(IrcContext *ctx, const IrcOp *op) {
  IrcTypes types = irc_types_of(ctx, irc_omp_loop_nest_loop_lower_bounds(op));
  if (!types.count) return irc_op_error(ctx, op, "needs at least one loop");
  IRC_TRY(irc_expect_types(ctx, op, "its upper bounds", irc_omp_loop_nest_loop_upper_bounds(op), types));
  IRC_TRY(irc_expect_types(ctx, op, "its steps", irc_omp_loop_nest_loop_steps(op), types));

  int64_t collapsed = irc_omp_loop_nest_collapse_num_loops(op);
  if (op->attrs[IRC_OMP_LOOP_NEST_COLLAPSE_NUM_LOOPS] && (collapsed < 1 || (size_t)collapsed > types.count))
    return irc_op_error(ctx, op, "can collapse from 1 to %zu loops", types.count);

  IrcInts tiles = irc_omp_loop_nest_tile_sizes(op);
  for (size_t i = 0; i < tiles.count; i++)
    if (i >= types.count || tiles.items[i] < 1)
      return irc_op_error(ctx, op, "needs tile sizes that are positive, and at most one for each loop");
  return verify_arguments(ctx, op, types);
}

IrcStatus irc_omp_canonical_loop_verify(IrcContext *ctx, const IrcOp *op) {
  return verify_arguments(ctx, op, IRC_TYPES(irc_omp_canonical_loop_trip_count(op)->type));
}

IrcStatus irc_omp_tile_verify(IrcContext *ctx, const IrcOp *op) {
  size_t loops = irc_omp_tile_applyees(op).count, named = irc_omp_tile_generatees(op).count;
  if (!loops) return irc_op_error(ctx, op, "needs at least one loop");
  if (named) IRC_TRY(irc_expect_count(ctx, op, "two new names for each loop", named, 2 * loops));
  return irc_expect_count(ctx, op, "a size for each loop", irc_omp_tile_sizes(op).count, loops);
}

// Atomics.

IrcStatus irc_omp_atomic_update_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_omp_atomic_update_region(op)->first;
  IRC_TRY(irc_expect_count(ctx, op, "one argument in its region", body->arguments.count, 1));
  return irc_expect_types(ctx, op, "what it yields", irc_operands(body->last), irc_types_of(ctx, body->arguments));
}

IrcStatus irc_omp_atomic_capture_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcBlock *body = irc_omp_atomic_capture_region(op)->first;
  const IrcOp *first = body->first, *second = first->next;
  bool fits = second && second->next == body->last &&
              (first->id == IRC_OP_OMP_ATOMIC_READ
                   ? second->id == IRC_OP_OMP_ATOMIC_UPDATE || second->id == IRC_OP_OMP_ATOMIC_WRITE
                   : first->id == IRC_OP_OMP_ATOMIC_UPDATE && second->id == IRC_OP_OMP_ATOMIC_READ);
  if (!fits || first->operands[0] != second->operands[0])
    return irc_op_error(ctx, op, "must hold a read and an update of one variable, or a read and then a write");
  return verify_arguments(ctx, op, IRC_NO_TYPES);
}

// The custom forms around the clauses. They are only read: an op that has one is printed in generic form.
#include "compiler/dialect/omp/clauses.h"
#include "compiler/text/printer.h"

#define PRINTED_AS_GENERIC(directive) \
  void irc_print_##directive(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) { \
    (void)op; \
    (void)slots; \
    p->gave_up = true; \
  }

PRINTED_AS_GENERIC(omp_allocation)
PRINTED_AS_GENERIC(omp_canonical_loop)
PRINTED_AS_GENERIC(omp_clauses)
PRINTED_AS_GENERIC(omp_construct)
PRINTED_AS_GENERIC(omp_loop_nest)
PRINTED_AS_GENERIC(omp_read_types)
PRINTED_AS_GENERIC(omp_recipes)
PRINTED_AS_GENERIC(omp_reduction_types)
PRINTED_AS_GENERIC(omp_sharing)

void irc_parse_omp_clauses(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  irc_omp_parse_clauses(p, op);
}

// Loops.

static void check_all_have_type(IrcParser *p, IrcValues values, const IrcType *type) {
  for (size_t i = 0; i < values.count; i++) irc_check_types(p, p->at, irc_values_slice(values, i, 1), IRC_TYPES(type));
}

static void parse_bounds(IrcParser *p, IrcOpDraft *nest, size_t group, const IrcType *type) {
  nest->operands[group] = irc_parse_enclosed_operands(p, "(", ")");
  check_all_have_type(p, nest->operands[group], type);
}

// `(%i, %j) : T = (lower) to (upper) [inclusive] step (steps)`
static void parse_loop_control(IrcParser *p, IrcOpDraft *nest) {
  size_t first = nest->entry_arguments.count;
  irc_expect(p, "(");
  for (size_t i = 0; irc_list_continues(p, i, ")"); i++) irc_parse_entry_argument(p, nest, NULL);
  irc_expect(p, ":");
  const IrcType *type = irc_parse_type(p);
  for (size_t i = first; i < nest->entry_arguments.count; i++) nest->entry_arguments.items[i].type = type;

  irc_expect(p, "=");
  parse_bounds(p, nest, IRC_OMP_LOOP_NEST_LOOP_LOWER_BOUNDS, type);
  irc_expect(p, "to");
  parse_bounds(p, nest, IRC_OMP_LOOP_NEST_LOOP_UPPER_BOUNDS, type);
  if (irc_accept(p, "inclusive")) nest->attrs[IRC_OMP_LOOP_NEST_LOOP_INCLUSIVE] = irc_unit_attr(p->ctx);
  irc_expect(p, "step");
  parse_bounds(p, nest, IRC_OMP_LOOP_NEST_LOOP_STEPS, type);
}

void irc_parse_omp_loop_nest(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  parse_loop_control(p, op);
  irc_omp_parse_clauses(p, op);
  if (irc_accept(p, "tiles")) {
    irc_expect(p, "(");
    op->attrs[IRC_OMP_LOOP_NEST_TILE_SIZES] =
        irc_dense_array_attr(p->ctx, irc_i64_type(p->ctx), irc_parse_ints(p, ")"));
  }
  irc_parse_region(p, op, true);
}

// `[(%cli)] %i : T in range(%count) {...}`
void irc_parse_omp_canonical_loop(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  if (*p->at == '(') op->operands[IRC_OMP_CANONICAL_LOOP_CLI] = irc_parse_enclosed_operands(p, "(", ")");
  check_all_have_type(p, op->operands[IRC_OMP_CANONICAL_LOOP_CLI], irc_omp_cli_type(p->ctx));

  irc_parse_entry_argument(p, op, NULL);
  irc_expect(p, ":");
  const IrcType *type = op->entry_arguments.items[0].type = irc_parse_type(p);

  irc_expect(p, "in");
  irc_expect(p, "range");
  parse_bounds(p, op, IRC_OMP_CANONICAL_LOOP_TRIP_COUNT, type);
  irc_require_count(p, op, "trip count", op->operands[IRC_OMP_CANONICAL_LOOP_TRIP_COUNT].count, 1, false);
  irc_parse_region(p, op, true);
}

// Constructs.

// Up to MLIR 18 a wrapper had its own bounds. They and its body become an omp.loop_nest inside it.
static void parse_own_loop(IrcParser *p, IrcOpDraft *op) {
  IrcContext *ctx = p->ctx;
  IrcRegion *region = irc_region_new(ctx);
  IrcOpDraft nest = {.def = &irc_omp_loop_nest_def, .loc = op->loc, .start = op->start};
  nest.block = irc_block_new(ctx, region, IRC_NO_TYPES);
  irc_draft_clear(&p->assembler, &nest);

  size_t clause_arguments = op->entry_arguments.count;
  IRC_PUSH_ALL(&ctx->scratch, &nest.entry_arguments, op->entry_arguments);
  parse_loop_control(p, &nest);
  int64_t loops = (int64_t)(nest.entry_arguments.count - clause_arguments);
  if (loops > 1) nest.attrs[IRC_OMP_LOOP_NEST_COLLAPSE_NUM_LOOPS] = irc_integer_attr(ctx, irc_i64_type(ctx), loops);

  IrcBlock *body = irc_parse_region(p, &nest, true)->first;
  IrcValues arguments = body ? irc_values_copy(ctx, body->arguments) : IRC_NO_VALUES;
  if (arguments.count < clause_arguments + 1) irc_parse_error(p, op->start, "a loop needs a variable");
  irc_set_arguments(ctx, body, irc_values_from(arguments, clause_arguments));
  irc_set_arguments(ctx, nest.block, irc_values_slice(arguments, 0, clause_arguments));
  irc_draft_finish(&p->assembler, &nest);

  // It could end with either terminator.
  IRC_FOR_BLOCKS(block, body->region) {
    if (!block->last || block->last->id != IRC_OP_OMP_TERMINATOR) continue;
    IrcBuilder b = irc_builder_before(ctx, block->last);
    irc_omp_yield(&b, IRC_NO_VALUES);
    irc_op_erase(block->last);
  }

  op->entry_arguments.count = 0;
  IRC_PUSH(&ctx->scratch, &op->regions, region);
}

// An omp.reduction named the original variable. It gets the private copy, as later releases have it.
static void redirect_reductions(IrcContext *ctx, const IrcOpDraft *op) {
  IrcTable copies = {.arena = &ctx->scratch};
  const IrcBlock *entry = op->regions.items[0]->first;
  for (size_t group = 0, next = 0; entry && group < op->def->operand_count; group++) {
    const char *name = op->def->operands[group].name;
    if (!irc_str_ends_with(irc_str(name), "reduction_vars") && strcmp(name, "private_vars") != 0) continue;
    for (size_t i = 0; i < op->operands[group].count && next < entry->arguments.count; i++)
      irc_map_put(&copies, op->operands[group].items[i], entry->arguments.items[next++]);
  }

  IRC_FOR_BLOCKS(block, op->regions.items[0]) {
    IRC_FOR_OPS(outer, block) {
      for (IrcOp *inner = outer; inner; inner = irc_walk_next(outer, inner)) {
        IrcValue *copy = inner->id == IRC_OP_OMP_REDUCTION ? irc_map_get(&copies, inner->operands[1]) : NULL;
        if (copy) irc_set_operand(inner, IRC_OMP_REDUCTION_ACCUMULATOR, copy);
      }
    }
  }
}

// Some releases declare the arguments in the label of the entry block.
static bool region_has_label(IrcParser *p) {
  const char *start = p->at;
  bool has_label = irc_accept(p, "{") && *p->at == '^';
  p->at = start;
  return has_label;
}

void irc_parse_omp_construct(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  bool has_unnamed_arguments = irc_omp_parse_clauses(p, op);
  if (region_has_label(p)) op->entry_arguments.count = 0;

  if (op->def->traits & IRC_TRAIT_GRAPH && irc_accept(p, "for")) parse_own_loop(p, op);
  else irc_parse_region(p, op, true);
  if (has_unnamed_arguments) redirect_reductions(p->ctx, op);
}

// Declarations.

void irc_parse_omp_sharing(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_expect(p, "{");
  irc_expect(p, "type");
  irc_expect(p, "=");
  op->attrs[slots[0].index] = irc_omp_parse_case(p, "data_sharing_type{type = %s}", "private firstprivate");
  irc_expect(p, "}");
}

// Each region that is there follows its name. Up to MLIR 20, omp.private had `alloc` in the place of `init`.
void irc_parse_omp_recipes(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  for (size_t i = 0; i < op->def->region_count; i++) {
    if (irc_accept(p, op->def->regions[i].name) || (!i && irc_accept(p, "alloc"))) irc_parse_region(p, op, true);
    else IRC_PUSH(&p->ctx->scratch, &op->regions, irc_region_new(p->ctx));
  }
}

// Lists of types, of which older releases left some out.

// `type(v), type(x), element`, or one type for both variables.
void irc_parse_omp_read_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *at = p->at;
  IrcTypes types = irc_parse_types(p);
  if (types.count > 3 || (types.count == 1 && !types.items[0]->element))
    irc_parse_error(p, at, "expected the types of both variables, and that of their element");

  irc_check_types(p, at, op->operands[IRC_OMP_ATOMIC_READ_V], IRC_TYPES(types.items[0]));
  irc_check_types(p, at, op->operands[IRC_OMP_ATOMIC_READ_X], IRC_TYPES(types.items[types.count == 3]));
  op->attrs[slots[0].index] = irc_type_attr(p->ctx, types.count == 1 ? types.items[0]->element : IRC_LAST(types));
}

// `[type(operand),] type(accumulator)`
void irc_parse_omp_reduction_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  (void)slots;
  const char *at = p->at;
  const IrcType *type = irc_parse_type(p);
  if (irc_accept(p, ",")) {
    irc_check_types(p, at, op->operands[IRC_OMP_REDUCTION_OPERAND], IRC_TYPES(type));
    type = irc_parse_type(p);
  }
  if (!op->operands[IRC_OMP_REDUCTION_OPERAND].items[0]->type) irc_parse_error(p, at, "expected the operand's type");
  irc_check_types(p, at, op->operands[IRC_OMP_REDUCTION_ACCUMULATOR], IRC_TYPES(type));
}

// `[(%parameters : types)] [, %sizes]`
void irc_parse_omp_allocation(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  if (irc_accept(p, "(")) {
    op->operands[slots[0].index] = irc_parse_operands(p);
    irc_expect(p, ":");
    const char *at = p->at;
    irc_check_types(p, at, op->operands[slots[0].index], irc_parse_types(p));
    irc_expect(p, ")");
  }
  if (irc_accept(p, ",")) op->operands[slots[1].index] = irc_parse_operands(p);
  check_all_have_type(p, op->operands[slots[1].index], p->ctx->index);
  IRC_PUSH(&p->ctx->scratch, &op->result_types[0], irc_i64_type(p->ctx));
}

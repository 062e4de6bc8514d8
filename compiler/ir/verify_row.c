#include "compiler/ir/builder.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/verify.h"

IrcStatus irc_expect_types(IrcContext *ctx, const IrcOp *op, const char *what, IrcValues actual, IrcTypes expected) {
  IrcTypes types = irc_types_of(ctx, actual);
  if (irc_types_equal(types, expected)) return IRC_OK;
  return irc_op_error(ctx, op, "needs %s to be %s, but got %s", what, irc_types_text(ctx, expected),
                      irc_types_text(ctx, types));
}

IrcStatus irc_expect_count(IrcContext *ctx, const IrcOp *op, const char *what, size_t actual, size_t expected) {
  return actual == expected ? IRC_OK : irc_op_error(ctx, op, "needs %s: expected %zu, got %zu", what, expected, actual);
}

IrcStatus irc_verify_dims(IrcContext *ctx, const IrcOp *op, const char *what, IrcInts dims, size_t rank) {
  bool *is_seen = IRC_NEW_ARRAY(&ctx->scratch, bool, rank);
  for (size_t i = 0; i < dims.count; i++) {
    long long dim = dims.items[i];
    if (dim < 0 || (size_t)dim >= rank)
      return irc_op_error(ctx, op, "has %lld in '%s', which is out of range for rank %zu", dim, what, rank);
    if (is_seen[dim]) return irc_op_error(ctx, op, "has %lld twice in '%s'", dim, what);
    is_seen[dim] = true;
  }
  return IRC_OK;
}

IrcStatus irc_verify_permutation(IrcContext *ctx, const IrcOp *op, const char *what, IrcInts dims, size_t rank) {
  if (dims.count == rank) return irc_verify_dims(ctx, op, what, dims, rank);
  return irc_op_error(ctx, op, "needs an entry in '%s' for each dimension: expected %zu, got %zu", what, rank,
                      dims.count);
}

static IrcStatus verify_attrs(IrcContext *ctx, const IrcOp *op) {
  for (size_t i = 0; i < op->def->attr_count; i++) {
    const IrcAttrDef *def = &op->def->attrs[i];
    if (!op->attrs[i] && !def->is_optional) return irc_op_error(ctx, op, "needs the attribute '%s'", def->name);
    if (op->attrs[i] && !irc_attr_fits(def->rule, op->attrs[i]))
      return irc_op_error(ctx, op, "needs attribute '%s' to be %s, but got %s", def->name, def->rule->summary,
                          irc_attr_text(ctx, op->attrs[i]));
  }
  return IRC_OK;
}

static const IrcType *type_in_slot(const IrcOp *op, IrcSlot slot, const char **name) {
  if (slot.kind == IRC_SLOT_ATTR) {
    *name = op->def->attrs[slot.index].name;
    return op->attrs[slot.index] ? op->attrs[slot.index]->type : NULL;
  }
  bool is_operand = slot.kind == IRC_SLOT_OPERAND;
  IrcValues values = is_operand ? irc_segment(op, slot.index) : irc_result_group(op, slot.index);
  *name = (is_operand ? op->def->operands : op->def->results)[slot.index].name;
  return values.count ? values.items[0]->type : NULL;
}

static IrcStatus verify_group(IrcContext *ctx, const IrcOp *op, const char *role, const IrcGroupDef *group,
                              IrcValues values) {
  const IrcTypeRule *rule = group->rule;
  const char *source_name = "";
  bool count_fits = group->arity == IRC_MANY || values.count == 1 || (group->arity == IRC_OPTIONAL && !values.count);
  if (!count_fits)
    return irc_op_error(ctx, op, "needs %sone %s '%s', but got %zu", group->arity == IRC_ONE ? "" : "at most ", role,
                        group->name, values.count);

  const IrcType *source = rule->derive ? type_in_slot(op, group->source, &source_name) : NULL;
  const IrcType *implied = irc_implied_type(ctx, group, source);
  for (size_t i = 0; i < values.count; i++) {
    const IrcType *type = values.items[i]->type;
    if (rule->accepts ? rule->accepts(type) : type == implied) continue;

    const char *wanted = rule->summary;
    if (rule->derive)
      wanted = irc_format(&ctx->scratch, "of %s '%s' (%s)", wanted, source_name,
                          implied ? irc_type_text(ctx, implied) : "which has none");
    return irc_op_error(ctx, op, "needs %s '%s' to be %s, but got %s", role, group->name, wanted,
                        irc_type_text(ctx, type));
  }
  return IRC_OK;
}

// Constraints come first, so that a wrong source is reported and not what derives from it.
static IrcStatus verify_groups(IrcContext *ctx, const IrcOp *op) {
  const IrcOpDef *def = op->def;
  for (int relations = 0; relations < 2; relations++) {
    for (size_t i = 0; i < def->operand_count; i++)
      if ((def->operands[i].rule->derive != NULL) == relations)
        IRC_TRY(verify_group(ctx, op, "operand", &def->operands[i], irc_segment(op, i)));
    for (size_t i = 0; i < def->result_count; i++)
      if ((def->results[i].rule->derive != NULL) == relations)
        IRC_TRY(verify_group(ctx, op, "result", &def->results[i], irc_result_group(op, i)));
  }
  return IRC_OK;
}

static IrcStatus verify_elementwise(IrcContext *ctx, const IrcOp *op) {
  const IrcType *result = irc_result(op)->type;
  bool is_mapped = irc_scalar_of(result) != result, has_mapped_operand = false;
  for (size_t i = 0; i < op->operand_count; i++) {
    const IrcType *type = op->operands[i]->type;
    if (irc_scalar_of(type) == type) continue;
    has_mapped_operand = true;
    if (type->kind != result->kind || !irc_shapes_are_compatible(type, result))
      return irc_op_error(ctx, op, "needs operands and results of one shape, but got %s and %s",
                          irc_type_text(ctx, type), irc_type_text(ctx, result));
  }

  if (is_mapped == has_mapped_operand) return IRC_OK;
  return irc_op_error(ctx, op, "cannot make %s from scalar operands", irc_type_text(ctx, result));
}

IrcStatus irc_verify_terminator(IrcContext *ctx, const IrcBlock *block) {
  return irc_has_trait(block->last, IRC_TRAIT_TERMINATOR)
             ? IRC_OK
             : irc_op_error(ctx, block->last, "ends its block, but is not a terminator");
}

static IrcStatus verify_region(IrcContext *ctx, const IrcOp *op, const IrcRegionDef *def, const IrcRegion *region) {
  if (def->blocks != IRC_ANY_BLOCKS && !irc_has_one_block(region) && (region->first || def->blocks == IRC_ONE_BLOCK))
    return irc_op_error(ctx, op, "needs %s one block in region '%s'",
                        def->blocks == IRC_ONE_BLOCK ? "exactly" : "at most", def->name);
  if (irc_has_trait(op, IRC_TRAIT_GRAPH)) return IRC_OK;

  // verify.c checks the terminators of a function, after its ops.
  IRC_FOR_BLOCKS(block, region) {
    const IrcOp *last = block->last;
    if (!last) return irc_error(ctx, block->loc, "this block is empty, but needs a terminator");
    if (!irc_has_trait(op, IRC_TRAIT_FUNCTION)) IRC_TRY(irc_verify_terminator(ctx, block));
    if (!def->terminator || last->def == def->terminator) continue;
    irc_op_error(ctx, op, "needs region '%s' to end with '%s'", def->name, def->terminator->name);
    return irc_note(ctx, last->loc, "it ends with '%s'", last->def->name);
  }
  return IRC_OK;
}

static IrcStatus verify_position(IrcContext *ctx, const IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_TERMINATOR) && op->next)
    return irc_op_error(ctx, op, "must be the last op of its block");

  const IrcOpDef *const *parents = op->def->parents;
  if (!parents) return IRC_OK;
  for (size_t i = 0; parents[i]; i++)
    if (irc_parent(op)->def == parents[i]) return IRC_OK;

  const char *names = "";
  for (size_t i = 0; parents[i]; i++)
    names = irc_format(&ctx->scratch, "%s%s'%s'", names, !i ? "" : parents[i + 1] ? ", " : " or ", parents[i]->name);
  return irc_op_error(ctx, op, "must be directly inside %s", names);
}

static IrcStatus verify_successors(IrcContext *ctx, const IrcOp *op) {
  for (size_t i = 0; i < op->successor_count; i++) {
    const IrcBlock *block = op->successors[i];
    if (block->region != op->block->region) return irc_op_error(ctx, op, "branches to a block of another region");
    if (!block->previous) return irc_op_error(ctx, op, "branches to the entry block, which can have no predecessor");

    bool supplies_one = irc_has_trait(op, IRC_TRAIT_CATCHES) && i + 1 == op->successor_count && block->arguments.count;
    IRC_TRY(irc_expect_types(ctx, op, "the arguments of its successor", irc_successor_operands(op, i),
                             irc_types_of(ctx, irc_values_from(block->arguments, supplies_one))));
  }
  return IRC_OK;
}

static IrcStatus verify_flow(IrcContext *ctx, IrcOp *op, const IrcFlow *flow) {
  IrcChannel channel = irc_flow_channel(&ctx->scratch, op, flow);
  for (size_t i = 0; i < channel.targets.count; i++) {
    IrcTarget target = channel.targets.items[i];
    if (target.block && target.block->arguments.count < target.start)
      return irc_op_error(ctx, op, "needs its body to have an argument for the induction variable");
  }

  // The first target sets the types for all the others, and for the sources.
  IrcTypes types = irc_types_of(ctx, irc_target_values(channel.targets.items[0]));
  for (size_t i = 1; i < channel.targets.count; i++)
    IRC_TRY(irc_expect_types(ctx, op, "the values that its region receives",
                             irc_target_values(channel.targets.items[i]), types));

  for (size_t i = 0; i < channel.sources.count; i++) {
    IrcSource source = channel.sources.items[i];
    const char *what = source.op == op ? "its initial values" : "the values that it yields";
    if (irc_expect_types(ctx, source.op, what, irc_source_values(source), types) == IRC_OK) continue;
    return source.op == op ? IRC_FAILED : irc_note(ctx, op->loc, "they go to this '%s'", op->def->name);
  }
  return IRC_OK;
}

static IrcStatus verify_flows(IrcContext *ctx, IrcOp *op) {
  uint8_t receiving = 0;
  for (size_t i = 0; i < op->def->flow_count; i++) {
    IRC_TRY(verify_flow(ctx, op, &op->def->flows[i]));
    receiving |= op->def->flows[i].to_regions;
  }

  for (size_t i = 0; op->def->flow_count && i < op->region_count; i++)
    if (!irc_flow_has_region(op, receiving, i) && op->regions[i]->first && op->regions[i]->first->arguments.count)
      return irc_op_error(ctx, op, "needs region '%s' to have no arguments", irc_region_def(op->def, i)->name);
  return IRC_OK;
}

IrcStatus irc_verify_outside(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_position(ctx, op));
  IRC_TRY(verify_attrs(ctx, op));
  IRC_TRY(verify_groups(ctx, op));
  if (irc_has_trait(op, IRC_TRAIT_ELEMENTWISE)) IRC_TRY(verify_elementwise(ctx, op));
  return verify_successors(ctx, op);
}

IrcStatus irc_verify_row(IrcContext *ctx, IrcOp *op) {
  IRC_TRY(irc_verify_outside(ctx, op));
  for (size_t i = 0; i < op->region_count; i++)
    IRC_TRY(verify_region(ctx, op, irc_region_def(op->def, i), op->regions[i]));
  return verify_flows(ctx, op);
}

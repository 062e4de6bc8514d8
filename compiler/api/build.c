#include "compiler/api/build.h"

#include "compiler/api/attrs.h"
#include "compiler/ir/builder.h"
#include "compiler/ir/verify.h"

typedef struct {
  IrcContext *ctx;
  const irc_insertion_point *point;
  IrcOpSpec spec;
  IRC_LIST(IrcValues) segments;
  const IrcAttr *attrs[IRC_MAX_SLOTS];
  bool has_result_types;
} Draft;

static bool is_in_scope(const IrcBlock *block, const IrcValue *value) {
  for (const IrcRegion *home = irc_value_block(value)->region; block->region != home; block = block->region->op->block)
    if (!block->region || irc_has_trait(block->region->op, IRC_TRAIT_ISOLATED)) return false;
  return true;
}

static IrcValue *checked_value(const Draft *d, irc_value *handle, const char *group) {
  IrcValue *value = irc_inner_value(handle);
  if (value && is_in_scope(d->point->block, value)) return value;
  const char *what = irc_format(&d->ctx->scratch, "a value for '%s'", group);
  irc_api_need(value, what);
  irc_api_need_context(irc_value_context(value), what);
  bool is_near = irc_root_of(irc_value_block(value)) == irc_root_of(d->point->block);
  irc_api_refuse("got %s from %s", what, is_near ? "a region that it is not inside" : "another module");
}

static IrcValues checked_values(const Draft *d, size_t count, irc_value *const *handles, const char *group) {
  IrcValues values = {0};
  irc_api_need_items(count, handles, "the values of a list");
  for (size_t i = 0; i < count; i++) IRC_PUSH(&d->ctx->scratch, &values, checked_value(d, handles[i], group));
  return values;
}

static void add_operands(Draft *d, const IrcGiven *given) {
  const IrcGroupDef *group = &d->spec.def->operands[given->slot];
  irc_value *const *handles = given->items;
  if (group->arity != IRC_OPTIONAL || *handles)
    d->segments.items[given->slot] = checked_values(d, given->count, handles, group->name);
}

static void add_successor(Draft *d, size_t slot, irc_block *handle, size_t count, irc_value *const *operands) {
  IrcBlock *block = irc_inner_block(handle);
  irc_api_need(block, "a block to branch to");
  irc_api_need_context(irc_block_context(block), "a block");
  IRC_PUSH(&d->ctx->scratch, &d->spec.successors, block);
  IRC_PUSH(&d->ctx->scratch, &d->segments, checked_values(d, count, operands, d->spec.def->successors[slot].name));
}

static void add_cases(Draft *d, const IrcGiven *given) {
  irc_value *const *operands = given->items;
  irc_api_need_items(given->count, given->blocks, "blocks to branch to");
  for (size_t i = 0; i < given->count; i++) {
    size_t count = given->counts ? given->counts[i] : 0;
    add_successor(d, given->slot, given->blocks[i], count, operands);
    if (count) operands += count;
  }
}

static void add_regions(Draft *d, const IrcGiven *given) {
  if (given->count >= UINT32_MAX - given->slot) irc_api_refuse("cannot have %zu regions", given->count);
  while (d->spec.regions.count < given->slot + given->count)
    IRC_PUSH(&d->ctx->scratch, &d->spec.regions, irc_region_new(d->ctx));
}

static const IrcAttr *attr_from(const Draft *d, const IrcGiven *given) {
  IrcContext *ctx = d->ctx;
  const IrcAttrDef *def = &d->spec.def->attrs[given->slot];
  const IrcType *integer = given->width ? irc_integer_type(ctx, given->width) : ctx->index;
  const char *what = irc_format(&ctx->scratch, "attribute '%s'", def->name);
  switch (given->kind) {
    case IRC_GIVEN_BOOL: return irc_bool_attr(ctx, *(const bool *)given->items);
    case IRC_GIVEN_INT: return irc_api_integer(ctx, integer, *(const int64_t *)given->items);
    case IRC_GIVEN_INTS: return irc_api_integer_array(ctx, integer, irc_api_ints(given->count, given->items, what));
    case IRC_GIVEN_STRING: return irc_api_string(ctx, given->items, what);
    case IRC_GIVEN_SYMBOL: return irc_symbol_attr(ctx, irc_api_string(ctx, given->items, what));
    case IRC_GIVEN_ENUM: return irc_api_enum(ctx, def, irc_api_string(ctx, given->items, what)->bytes);
    case IRC_GIVEN_TYPE: return irc_type_attr(ctx, irc_api_type((irc_type *)given->items, what));
    default: return irc_api_attr((irc_attr *)given->items, what);
  }
}

static void add_result_types(Draft *d, const IrcGiven *given) {
  const IrcOpDef *def = d->spec.def;
  size_t fixed = 0;
  for (size_t i = 0; i < def->result_count; i++) fixed += def->results[i].arity == IRC_ONE;
  if (given->count < fixed || (given->count > fixed && fixed == def->result_count))
    irc_api_refuse("needs %s%zu result types, but got %zu", fixed < def->result_count ? "at least " : "", fixed,
                   given->count);
  d->spec.result_types = irc_api_types(given->count, given->items, "a result type");
  d->has_result_types = true;
}

static void add_given(Draft *d, const IrcGiven *given) {
  switch (given->kind) {
    case IRC_GIVEN_VALUES: add_operands(d, given); break;
    case IRC_GIVEN_SUCCESSOR: add_successor(d, given->slot, *given->blocks, given->count, given->items); break;
    case IRC_GIVEN_CASES: add_cases(d, given); break;
    case IRC_GIVEN_RESULTS: add_result_types(d, given); break;
    case IRC_GIVEN_REGIONS: add_regions(d, given); break;
    default: d->attrs[given->slot] = attr_from(d, given);
  }
}

// Where the source is of the wrong kind, a stand-in lets the verifier say so.
static const IrcType *implied_type(const Draft *d, const IrcGroupDef *group) {
  const IrcType *source = NULL;
  if (group->source.kind == IRC_SLOT_ATTR && d->attrs[group->source.index])
    source = d->attrs[group->source.index]->type;
  if (group->source.kind == IRC_SLOT_OPERAND && d->segments.items[group->source.index].count)
    source = d->segments.items[group->source.index].items[0]->type;
  const IrcType *type = irc_implied_type(d->ctx, group, source);
  return type ? type : irc_intern_type(d->ctx, &(IrcType){.kind = IRC_TYPE_NONE});
}

// A variable group of results stands for the operands that flow to it, or for the tensors that the op updates.
static void infer_variable_results(Draft *d) {
  const IrcOpDef *def = d->spec.def;
  for (size_t group = 0; group < def->operand_count; group++) {
    bool flows = false, is_updated = (def->traits & IRC_TRAIT_ON_TENSORS) && (def->effects.writes >> group & 1);
    for (size_t i = 0; i < def->flow_count; i++)
      flows = flows || (def->flows[i].to_results && def->flows[i].from_operands == (int)group);
    IrcTypes types = irc_types_of(d->ctx, d->segments.items[group]);
    for (size_t i = 0; i < types.count; i++)
      if (flows || (is_updated && irc_is_tensor(types.items[i])))
        IRC_PUSH(&d->ctx->scratch, &d->spec.result_types, types.items[i]);
  }
}

static void infer_results(Draft *d) {
  for (size_t i = 0; i < d->spec.def->result_count; i++) {
    const IrcGroupDef *group = &d->spec.def->results[i];
    if (group->arity == IRC_ONE) IRC_PUSH(&d->ctx->scratch, &d->spec.result_types, implied_type(d, group));
    else infer_variable_results(d);
  }
}

static void check_point(const irc_insertion_point *point, const IrcOpDef *def) {
  if (!point) irc_api_refuse("has no insertion point");
  irc_api_module_to_change(point->block);
  const IrcOp *previous = point->before ? point->before->previous : point->block->last;
  if (previous && irc_has_trait(previous, IRC_TRAIT_TERMINATOR))
    irc_api_refuse("cannot follow '%s', which ends its block", previous->def->name);
  IrcExtent nesting = {0};
  for (const IrcOp *op = point->block->region->op; def->region_count && op; op = irc_parent(op)) nesting.depth++;
  irc_api_limit(nesting);
}

static IrcOp *build(IrcContext *ctx, const irc_insertion_point *point, IrcLoc loc, const IrcOpDef *def,
                    const IrcGiven *given) {
  check_point(point, def);
  Draft d = {.ctx = ctx, .point = point, .spec = {.def = def, .loc = loc}};
  while (d.segments.count < def->operand_count) IRC_PUSH(&ctx->scratch, &d.segments, IRC_NO_VALUES);
  for (; given->kind != IRC_GIVEN_END; given++) add_given(&d, given);
  if (!d.has_result_types) infer_results(&d);
  d.spec.segments = d.segments.items;
  d.spec.attrs = d.attrs;
  IrcOp *op = irc_op_new(ctx, &d.spec);
  irc_op_move(op, point->block, point->before);
  if (irc_verify_outside(ctx, op) == IRC_OK) return op;
  irc_op_erase(op);
  irc_api_give_up();
}

// With no insertion point, an argument may still lead to a handler that can be told so.
static irc_context *context_for(const irc_insertion_point *point, const irc_location *location, const IrcGiven *given) {
  if (point) return point->module->context;
  if (location || irc_current_context()) return location ? location->context : irc_current_context();
  for (; given->kind != IRC_GIVEN_END; given++) {
    irc_value *const *values = given->kind == IRC_GIVEN_VALUES && given->count ? given->items : NULL;
    if (values && *values) return irc_value_context(irc_inner_value(*values));
  }
  return NULL;
}

irc_op *irc_api_build(irc_insertion_point *point, irc_location *location, const IrcOpDef *def, const IrcGiven *given) {
  if (!point) point = irc_current_insertion_point();
  irc_context *context = context_for(point, location, given);
  if (!context) {
    irc_api_set_last_error("'%s' op has no insertion point", def->name);
    return NULL;
  }
  if (!location && context == irc_current_context()) location = irc_current_location();
  if (!location) location = &context->unknown;
  IRC_API_BEGIN(context, NULL)
  irc_api_concern(def, location);
  irc_api_need_context(location->context, "a location");
  return irc_outer_op(build(ctx, point, location->loc, def, given));
}

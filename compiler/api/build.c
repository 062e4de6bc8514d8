// Making ops: by the generated builders, and by name. Both check their handles here, and leave the rest to
// ir/assemble.h.
#include "compiler/api/build.h"

#include "compiler/api/attrs.h"
#include "compiler/api/move.h"
#include "compiler/ir/assemble.h"
#include "compiler/ir/verify.h"

// One call that makes an op.
typedef struct {
  IrcContext *ctx;
  const irc_insertion_point *point;
  IrcAssembler *assembler;
  const IrcOp *previous;  // What came before the point when the call began.
  IrcOpDraft draft;
} Build;

static IrcOp *op_before(const irc_insertion_point *point) {
  return point->before ? point->before->previous : point->block->last;
}

// A call that fails leaves nothing behind, not even the ops that an upgrade put before its own.
static IRC_DOES_NOT_RETURN void abandon(void *build) {
  const Build *b = build;
  while (op_before(b->point) != b->previous) irc_op_erase(op_before(b->point));
  irc_api_give_up();
}

// Operands.

// Whether `op` comes before `place` in their block; a null `place` is the end. The search goes both ways from there,
// so it is short for a recent op, and for a place near the end.
static bool precedes(const IrcOp *op, const IrcOp *place) {
  const IrcOp *back = place ? place->previous : NULL;
  for (const IrcOp *ahead = place; ahead; ahead = ahead->next, back = back->previous) {
    if (back == op) return true;
    if (!back || ahead == op) return false;
  }
  return true;
}

// Where a detached op will go is not known yet, so it may use, and be used by, any op of its context.
static const char *objection_outside(const IrcBlock *user, const IrcBlock *home) {
  if (irc_root_of(home) == irc_root_of(user)) return "from a region that it is not inside";
  const irc_module *one = irc_root_of(user)->module, *other = irc_root_of(home)->module;
  if (other->role == IRC_HOLDS_ERASED_OP) return "that was erased";

  bool is_detached = one->role == IRC_HOLDS_DETACHED_OP || other->role == IRC_HOLDS_DETACHED_OP;
  return is_detached && one->context == other->context && irc_api_is_live(home) ? NULL : "from another module";
}

// Null if the value can be used at the point. Whether one block dominates another is known only once all their
// branches are built, and is left to the verifier.
static const char *objection_to(const irc_insertion_point *point, const IrcValue *value) {
  const IrcBlock *home = irc_value_block(value), *block = point->block;
  const IrcOp *place = point->before;
  while (block->region != home->region) {
    if (!block->region || irc_has_trait(block->region->op, IRC_TRAIT_ISOLATED)) return objection_outside(block, home);
    place = block->region->op;
    block = place->block;
  }

  if (block != home || value->is_argument || irc_has_trait(block->region->op, IRC_TRAIT_GRAPH)) return NULL;
  return precedes(irc_defining_op(value), place) ? NULL : "before its definition";
}

static IrcValue *checked_value(const Build *b, irc_value *handle, const char *group) {
  IrcValue *value = irc_inner_value(handle);
  const char *objection = value ? objection_to(b->point, value) : NULL;
  if (value && !objection) return value;

  const char *what = irc_format(&b->ctx->scratch, "a value for '%s'", group);
  irc_api_need(value, what);
  irc_api_need_context(irc_value_context(value), what);
  irc_api_refuse("got %s %s", what, objection);
}

static IrcValues checked_values(const Build *b, size_t count, irc_value *const *handles, const char *group) {
  IrcValues values = {0};
  irc_api_need_items(count, handles, "the values of a list");
  for (size_t i = 0; i < count; i++) IRC_PUSH(&b->ctx->scratch, &values, checked_value(b, handles[i], group));
  return values;
}

static IrcBlock *checked_successor(irc_block *handle) {
  IrcBlock *block = irc_inner_block(handle);
  irc_api_need(block, "a block to branch to");
  irc_api_need_context(irc_block_context(block), "a block");
  return block;
}

// `count` more than `fixed`.
static IrcRegions new_regions(IrcContext *ctx, size_t fixed, size_t count) {
  if (count >= UINT32_MAX - fixed) irc_api_refuse("cannot have %zu regions", count);
  IrcRegions regions = {0};
  while (regions.count < fixed + count) IRC_PUSH(&ctx->scratch, &regions, irc_region_new(ctx));
  return regions;
}

// What the two ways to make an op begin and end with.

// With no insertion point, an argument may still lead to a handler that can be told so.
static irc_context *context_for(const irc_insertion_point *point, const irc_location *location, irc_value *operand) {
  if (point) return point->module->context;
  if (location) return location->context;
  return irc_current_context() ? irc_current_context() : irc_value_context(irc_inner_value(operand));
}

static const irc_location *location_for(irc_context *context, const irc_location *given) {
  if (given) return given;
  return context == irc_current_context() && irc_current_location() ? irc_current_location() : &context->unknown;
}

static void begin(Build *b, IrcContext *ctx, const irc_insertion_point *point, const irc_location *location) {
  *b = (Build){.ctx = ctx, .point = point, .assembler = &irc_api_context()->assembler};
  b->assembler->give_up = abandon;
  b->assembler->reader = b;

  irc_api_need_context(location->context, "a location");
  if (!point) irc_api_refuse("has no insertion point");
  irc_api_point_to_use(point);
  b->previous = op_before(point);
  b->draft = (IrcOpDraft){.loc = location->loc, .block = point->block, .before = point->before};
}

static void check_point(const Build *b) {
  if (b->previous && irc_has_trait(b->previous, IRC_TRAIT_TERMINATOR))
    irc_api_refuse("cannot follow '%s', which ends its block", b->previous->def->name);

  IrcExtent nesting = {0};
  for (const IrcOp *op = b->point->block->region->op; b->draft.def->region_count && op; op = irc_parent(op))
    nesting.depth++;
  irc_api_limit(nesting);
}

static irc_op *verified(Build *b, const IrcOp *op) {
  if (irc_verify_outside(b->ctx, op) != IRC_OK) abandon(b);
  return irc_outer_op(op);
}

// The builders.

static void add_operands(Build *b, const IrcGiven *given) {
  const IrcGroupDef *group = &b->draft.def->operands[given->slot];
  irc_value *const *handles = given->items;
  if (group->arity != IRC_OPTIONAL || *handles)
    b->draft.operands[given->slot] = checked_values(b, given->count, handles, group->name);
}

static void add_successor(Build *b, size_t slot, irc_block *handle, size_t count, irc_value *const *operands) {
  IrcOpDraft *op = &b->draft;
  IRC_PUSH(&b->ctx->scratch, &op->successors, checked_successor(handle));
  IRC_PUSH(&b->ctx->scratch, &op->successor_operands,
           checked_values(b, count, operands, op->def->successors[slot].name));
}

static void add_cases(Build *b, const IrcGiven *given) {
  irc_value *const *operands = given->items;
  irc_api_need_items(given->count, given->blocks, "blocks to branch to");
  for (size_t i = 0; i < given->count; i++) {
    size_t count = given->counts ? given->counts[i] : 0;
    add_successor(b, given->slot, given->blocks[i], count, operands);
    if (count) operands += count;
  }
}

static const IrcAttr *attr_from(const Build *b, const IrcGiven *given) {
  IrcContext *ctx = b->ctx;
  const IrcAttrDef *def = &b->draft.def->attrs[given->slot];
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

static void add_result_types(Build *b, const IrcGiven *given) {
  const IrcOpDef *def = b->draft.def;
  size_t fixed = 0;
  for (size_t i = 0; i < def->result_count; i++) fixed += def->results[i].arity == IRC_ONE;
  if (given->count < fixed || (given->count > fixed && fixed == def->result_count))
    irc_api_refuse("needs %s%zu result types, but got %zu", fixed < def->result_count ? "at least " : "", fixed,
                   given->count);

  IrcTypes types = irc_api_types(given->count, given->items, "a result type");
  b->draft.all_result_types = irc_arena_copy(&b->ctx->scratch, &types, 1, sizeof types);
}

static void add_given(Build *b, const IrcGiven *given) {
  switch (given->kind) {
    case IRC_GIVEN_VALUES: add_operands(b, given); break;
    case IRC_GIVEN_SUCCESSOR: add_successor(b, given->slot, *given->blocks, given->count, given->items); break;
    case IRC_GIVEN_CASES: add_cases(b, given); break;
    case IRC_GIVEN_RESULTS: add_result_types(b, given); break;
    case IRC_GIVEN_REGIONS: b->draft.regions = new_regions(b->ctx, given->slot, given->count); break;
    default: b->draft.attrs[given->slot] = attr_from(b, given);
  }
}

static irc_value *first_operand(const IrcGiven *given) {
  for (; given->kind != IRC_GIVEN_END; given++) {
    irc_value *const *values = given->kind == IRC_GIVEN_VALUES && given->count ? given->items : NULL;
    if (values && *values) return *values;
  }
  return NULL;
}

irc_op *irc_api_build(irc_insertion_point *point, irc_location *location, const IrcOpDef *def, const IrcGiven *given) {
  if (!point) point = irc_current_insertion_point();
  irc_context *context = context_for(point, location, first_operand(given));
  if (!context) {
    irc_api_set_last_error("'%s' op has no insertion point", def->name);
    return NULL;
  }

  IRC_API_BEGIN(context, NULL)
  const irc_location *where = location_for(context, location);
  Build b;
  irc_api_concern(def, where);
  begin(&b, ctx, point, where);
  b.draft.def = def;
  check_point(&b);

  irc_draft_clear(b.assembler, &b.draft);
  for (; given->kind != IRC_GIVEN_END; given++) add_given(&b, given);
  b.draft.infers_all_results = !b.draft.all_result_types;
  return verified(&b, irc_draft_finish(b.assembler, &b.draft));
}

// By name.

// libirc shows an enum as a string of its cases, and the assembler takes its number.
static const IrcAttr *with_enums_read(const Build *b, irc_attr *handle) {
  const IrcOpDef *def = b->draft.def;
  const IrcAttr *dictionary = handle ? irc_api_attr(handle, "a dictionary of attributes") : NULL;
  if (dictionary && dictionary->kind != IRC_ATTR_DICTIONARY)
    irc_api_refuse("needs a dictionary of attributes, but got %s", irc_attr_text(b->ctx, dictionary));

  for (size_t slot = 0; slot < def->attr_count; slot++) {
    const IrcAttrDef *attr = &def->attrs[slot];
    const IrcAttr *cases = irc_dictionary_get(dictionary, attr->name);
    if (attr->rule->enumeration && irc_attr_is(cases, IRC_ATTR_STRING))
      dictionary = irc_dictionary_with(b->ctx, dictionary, attr->name, irc_api_enum(b->ctx, attr, cases->bytes));
  }
  return dictionary;
}

irc_op *irc_op_create_at(irc_insertion_point *point, irc_location *location, const char *name, size_t operand_count,
                         irc_value *const *operands, irc_attr *attrs, size_t successor_count,
                         irc_block *const *successors, size_t region_count, size_t result_count,
                         irc_type *const *result_types) {
  if (!point) point = irc_current_insertion_point();
  irc_context *context = context_for(point, location, operand_count && operands ? *operands : NULL);

  IRC_API_BEGIN_AS("irc_op_create", context, NULL)
  const irc_location *where = location_for(context, location);
  Build b;
  irc_api_concern(NULL, where);
  irc_api_need(name, "the name of an op");
  begin(&b, ctx, point, where);
  if (!irc_draft_find(b.assembler, &b.draft, irc_str(name))) irc_draft_unknown(b.assembler, &b.draft, irc_str(name));
  irc_api_concern(b.draft.def, where);
  check_point(&b);

  IrcOpParts parts = {.name = irc_str(name), .loc = where->loc, .infers_results = !result_count};
  parts.operands = checked_values(&b, operand_count, operands, "operands");
  parts.attrs = with_enums_read(&b, attrs);
  irc_api_need_items(successor_count, successors, "blocks to branch to");
  for (size_t i = 0; i < successor_count; i++)
    IRC_PUSH(&ctx->scratch, &parts.successors, checked_successor(successors[i]));
  parts.regions = new_regions(ctx, 0, region_count);
  parts.result_types = irc_api_types(result_count, result_types, "a result type");

  const IrcOp *op = irc_assemble(b.assembler, &parts, point->block, point->before);
  b.assembler->ambiguous_ops.count = 0;  // There is no file to date them by: they are of the newest release.
  return verified(&b, op);
}

irc_op *irc_op_create(const char *name, size_t operand_count, irc_value *const *operands, irc_attr *attrs,
                      size_t successor_count, irc_block *const *successors, size_t region_count, size_t result_count,
                      irc_type *const *result_types) {
  return irc_op_create_at(NULL, NULL, name, operand_count, operands, attrs, successor_count, successors, region_count,
                          result_count, result_types);
}

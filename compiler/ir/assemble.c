#include "compiler/ir/assemble.h"

#include "compiler/ir/builder.h"
#include "compiler/ir/upgrade.h"

void irc_draft_error(IrcAssembler *a, const IrcOpDraft *op, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const char *message = irc_vformat(&a->ctx->scratch, format, arguments);
  va_end(arguments);

  irc_error(a->ctx, op->loc, "%s", message);
  for (;;) a->give_up(a->reader);  // C cannot say of a pointer to a function that it does not return.
}

void irc_draft_require(IrcAssembler *a, const IrcOpDraft *op, const char *what, size_t actual, size_t least,
                       bool may_have_more) {
  if (actual == least || (actual > least && may_have_more)) return;
  irc_draft_error(a, op, "'%s' op needs %s%zu %s, but has %zu", op->def->name, may_have_more ? "at least " : "", least,
                  what, actual);
}

void irc_draft_clear(IrcAssembler *a, IrcOpDraft *op) {
  IrcArena *scratch = &a->ctx->scratch;
  *op = (IrcOpDraft){op->def, op->upgrade, op->loc, op->block, op->before, op->is_generic, .start = op->start};
  op->operands = IRC_NEW_ARRAY(scratch, IrcValues, op->def->operand_count);
  op->result_types = IRC_NEW_ARRAY(scratch, IrcTypes, op->def->result_count);
  op->attrs = IRC_NEW_ARRAY(scratch, const IrcAttr *, op->def->attr_count);
}

// Attributes.

const IrcAttr *irc_decode_enum(IrcAssembler *a, const IrcAttrDef *def, const IrcAttr *attr) {
  const IrcEnumDef *enumeration = def->rule->enumeration;
  if (!enumeration || !enumeration->attribute || attr->kind != IRC_ATTR_OPAQUE) return attr;

  // `#arith<fastmath<fast>>` is `#arith.fastmath<fast>`.
  IrcStr cases = attr->bytes;
  for (const char *c = enumeration->attribute; *c; c++, cases = irc_str_from(cases, 1))
    if (!cases.length || (cases.data[0] != *c && (*c != '.' || cases.data[0] != '<'))) return attr;

  int64_t value;
  bool is_known = irc_lookup_enum_cases(a, enumeration, irc_str_split(&cases, '>'), &value);
  return is_known ? irc_enum_attr(a->ctx, def, value) : attr;
}

// Where a flag is a property and no attribute, generic form spells its absence `false`.
static bool is_cleared_flag(IrcContext *ctx, const IrcAttrDef *def, const IrcAttr *attr) {
  return def->is_optional && attr->kind == IRC_ATTR_INTEGER && attr == irc_bool_attr(ctx, false) &&
         !irc_attr_fits(def->rule, attr) && irc_attr_fits(def->rule, irc_unit_attr(ctx));
}

void irc_draft_add_attrs(IrcAssembler *a, IrcOpDraft *op, const IrcAttr *dictionary) {
  const IrcOpDef *def = op->def;
  IrcAttrs discardable = op->discardable ? op->discardable->items : (IrcAttrs){0};

  for (size_t i = 0; i < dictionary->items.count; i += 2) {
    const IrcAttr *name = dictionary->items.items[i], *value = dictionary->items.items[i + 1];
    size_t slot = 0;
    while (slot < def->attr_count && !irc_str_is(name->bytes, def->attrs[slot].name)) slot++;

    bool is_declared = slot < def->attr_count;
    if (is_declared ? op->attrs[slot] : irc_dictionary_get(op->discardable, name->bytes.data))
      irc_draft_error(a, op, "attribute '%s' is given twice", name->bytes.data);

    if (is_declared) {
      if (!is_cleared_flag(a->ctx, &def->attrs[slot], value))
        op->attrs[slot] = irc_decode_enum(a, &def->attrs[slot], value);
    } else {
      IRC_PUSH(&a->ctx->scratch, &discardable, name);
      IRC_PUSH(&a->ctx->scratch, &discardable, value);
    }
  }
  op->discardable = discardable.count ? irc_dictionary_attr(a->ctx, discardable) : NULL;
}

// Dividing the operands of generic form.

static bool has_many_regions(const IrcOpDef *def) {
  return def->region_count && def->regions[def->region_count - 1].is_many;
}
static size_t fewest_regions(const IrcOpDef *def) { return (size_t)def->region_count - has_many_regions(def); }

static void check_counts(IrcAssembler *a, const IrcOpDraft *op) {
  const IrcOpDef *def = op->def;
  irc_draft_require(a, op, "regions", op->regions.count, fewest_regions(def), has_many_regions(def));

  bool has_many_successors = def->successor_count && def->successors[def->successor_count - 1].segments;
  irc_draft_require(a, op, "successors", op->successors.count, (size_t)def->successor_count - has_many_successors,
                    has_many_successors);
}

// Removes an array of operand counts from the attributes, and checks that it divides `total` operands in `count`.
static IrcInts take_sizes(IrcAssembler *a, IrcOpDraft *op, const char *name, size_t count, size_t total) {
  const IrcAttr *attr = irc_dictionary_get(op->discardable, name);
  bool is_array = irc_attr_is(attr, IRC_ATTR_DENSE_ARRAY) && attr->type == irc_i32_type(a->ctx);
  IrcInts sizes = is_array ? irc_attr_ints(attr) : (IrcInts){0};
  if (op->def->traits & IRC_TRAIT_BUNDLES && sizes.count == count + 1 && !IRC_LAST(sizes)) sizes.count--;

  int64_t sum = 0;
  for (size_t i = 0; i < sizes.count; i++) sum = irc_static_add(sum, sizes.items[i] < 0 ? IRC_DYNAMIC : sizes.items[i]);
  if (sizes.count != count || sum != (int64_t)total)
    irc_draft_error(a, op, "'%s' op needs '%s' to be an array<i32> of %zu sizes that add up to %zu", op->def->name,
                    name, count, total);

  op->discardable = irc_dictionary_with(a->ctx, op->discardable, name, NULL);
  return sizes;
}

static bool is_variable(const IrcOpDef *def, size_t segment) {
  return segment >= def->operand_count || def->operands[segment].arity != IRC_ONE;
}

// Without an attribute, the variable segments share equally what the fixed ones leave.
static IrcInts segment_sizes(IrcAssembler *a, IrcOpDraft *op, size_t total) {
  const IrcOpDef *def = op->def;
  size_t count = (size_t)def->operand_count + def->successor_count, fixed = 0;
  if (def->traits & IRC_TRAIT_SEGMENTS) return take_sizes(a, op, "operandSegmentSizes", count, total);

  for (size_t i = 0; i < count; i++) fixed += !is_variable(def, i);
  irc_draft_require(a, op, "operands", total, fixed, fixed < count);
  size_t sharers = irc_max(count - fixed, 1), spare = total - fixed;
  if (spare % sharers)
    irc_draft_error(a, op, "'%s' op cannot divide %zu operands into %zu equal groups", def->name, spare, sharers);

  IrcInts sizes = {0};
  for (size_t i = 0; i < count; i++)
    IRC_PUSH(&a->ctx->scratch, &sizes, is_variable(def, i) ? (int64_t)(spare / sharers) : 1);
  return sizes;
}

static IrcValues take_values(IrcValues *rest, int64_t count) {
  IrcValues taken = irc_values_slice(*rest, 0, (size_t)count);
  *rest = irc_values_from(*rest, taken.count);
  return taken;
}

void irc_draft_group(IrcAssembler *a, IrcOpDraft *op) {
  irc_adapt(a, op);
  check_counts(a, op);

  const IrcOpDef *def = op->def;
  IrcValues rest = op->ungrouped;
  IrcInts sizes = segment_sizes(a, op, rest.count);
  for (size_t i = 0; i < def->operand_count; i++) {
    if (!is_variable(def, i)) irc_draft_require(a, op, def->operands[i].name, (size_t)sizes.items[i], 1, false);
    op->operands[i] = take_values(&rest, sizes.items[i]);
  }

  // A list of successors is one segment, which an attribute of its own divides.
  for (size_t i = 0; i < def->successor_count; i++) {
    IrcInts each = {&sizes.items[def->operand_count + i], 1, 0};
    if (def->successors[i].segments)
      each = take_sizes(a, op, def->successors[i].segments, op->successors.count - i, rest.count);
    for (size_t j = 0; j < each.count; j++)
      IRC_PUSH(&a->ctx->scratch, &op->successor_operands, take_values(&rest, each.items[j]));
  }
}

// Result types.

static const IrcType *source_type(const IrcOpDraft *op, IrcSlot source) {
  if (source.kind == IRC_SLOT_ATTR) return op->attrs[source.index] ? op->attrs[source.index]->type : NULL;
  if (source.kind == IRC_SLOT_RESULT && op->result_types[source.index].count)
    return op->result_types[source.index].items[0];
  if (source.kind == IRC_SLOT_OPERAND && op->operands[source.index].count)
    return op->operands[source.index].items[0]->type;
  return NULL;
}

static const IrcType *implied_type(IrcAssembler *a, const IrcOpDraft *op, const IrcGroupDef *group) {
  IrcContext *ctx = a->ctx;
  const IrcType *source = source_type(op, group->source), *implied = irc_implied_type(ctx, group, source);
  if (implied) return implied;

  // The source is of the wrong kind. Its maker gave no result type, so a stand-in lets the verifier blame the source.
  if (op->infers_all_results && group->rule->derive && group->source.kind != IRC_SLOT_RESULT)
    return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_NONE});
  irc_draft_error(a, op, "'%s' op cannot work out the type of result '%s'%s%s", op->def->name, group->name,
                  source ? " from " : "", source ? irc_type_text(ctx, source) : "");
}

// A variable group of results stands for the operands that flow to it, or for the tensors that the op updates.
static void add_variable_results(IrcContext *ctx, const IrcOpDraft *op, IrcTypes *types) {
  const IrcOpDef *def = op->def;
  for (size_t group = 0; group < def->operand_count; group++) {
    bool flows = false, is_updated = (def->traits & IRC_TRAIT_ON_TENSORS) && (def->effects.writes >> group & 1);
    for (size_t i = 0; i < def->flow_count; i++)
      flows = flows || (def->flows[i].to_results && def->flows[i].from_operands == (int)group);

    for (size_t i = 0; i < op->operands[group].count; i++) {
      const IrcType *type = op->operands[group].items[i]->type;
      if (flows || (is_updated && irc_is_tensor(type))) IRC_PUSH(&ctx->scratch, types, type);
    }
  }
}

static IrcTypes result_types(IrcAssembler *a, const IrcOpDraft *op) {
  if (op->all_result_types && !op->infers_all_results) return *op->all_result_types;

  IrcTypes types = {0};
  for (size_t i = 0; i < op->def->result_count; i++) {
    const IrcGroupDef *group = &op->def->results[i];
    if (op->result_types[i].count) IRC_PUSH_ALL(&a->ctx->scratch, &types, op->result_types[i]);
    else if (group->arity == IRC_ONE) IRC_PUSH(&a->ctx->scratch, &types, implied_type(a, op, group));
    else if (op->infers_all_results) add_variable_results(a->ctx, op, &types);
  }
  return types;
}

IrcOp *irc_draft_finish(IrcAssembler *a, const IrcOpDraft *op) {
  const IrcOpDef *def = op->def;
  IrcTypes types = result_types(a, op);
  size_t fixed_results = 0;
  for (size_t i = 0; i < def->result_count; i++) fixed_results += def->results[i].arity == IRC_ONE;
  irc_draft_require(a, op, "results", types.count, fixed_results, fixed_results < def->result_count);

  IRC_LIST(IrcValues) segments = {op->operands, def->operand_count, 0};
  IRC_PUSH_ALL(&a->ctx->scratch, &segments, op->successor_operands);
  IrcOp *made =
      irc_op_new(a->ctx, &(IrcOpSpec){def, op->loc, segments.items, types, op->attrs, op->successors, op->regions});
  made->discardable = op->discardable;
  irc_op_move(made, op->block, op->before);

  if (op->ambiguity) IRC_PUSH(a->arena, &a->ambiguous_ops, (IrcAmbiguousOp){made, op->upgrade, op->ambiguity});
  return made;
}

IrcOp *irc_assemble(IrcAssembler *a, const IrcOpParts *parts, IrcBlock *block, IrcOp *before) {
  IrcOpDraft op = {.loc = parts->loc, .block = block, .before = before, .is_generic = true};
  if (!irc_draft_find(a, &op, parts->name)) irc_draft_unknown(a, &op, parts->name);
  irc_draft_clear(a, &op);

  op.ungrouped = irc_values_copy(a->ctx, parts->operands);
  op.successors = parts->successors;
  op.regions = parts->regions;
  op.all_result_types = &parts->result_types;
  op.infers_all_results = parts->infers_results;
  if (parts->attrs) irc_draft_add_attrs(a, &op, parts->attrs);
  while (!parts->regions.count && op.regions.count < fewest_regions(op.def))
    IRC_PUSH(&a->ctx->scratch, &op.regions, irc_region_new(a->ctx));

  irc_draft_group(a, &op);
  return irc_draft_finish(a, &op);
}

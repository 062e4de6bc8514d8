// The generic form of an op: "name"(operands)[successors] <{properties}> (regions) {attributes} : type
#include "compiler/text/upgrade.h"

static void check_counts(IrcParser *p, const IrcParsedOp *op) {
  const IrcOpDef *def = op->def;
  bool many_regions = def->region_count && def->regions[def->region_count - 1].is_many;
  irc_require_count(p, op, "regions", op->regions.count, (size_t)def->region_count - many_regions, many_regions);
  bool many_successors = def->successor_count && def->successors[def->successor_count - 1].segments;
  irc_require_count(p, op, "successors", op->successors.count, (size_t)def->successor_count - many_successors,
                    many_successors);
}

// Removes an array of operand counts from the attributes, and checks that it divides `total` operands in `count`.
static IrcInts take_sizes(IrcParser *p, IrcParsedOp *op, const char *name, size_t count, size_t total) {
  const IrcAttr *attr = irc_dictionary_get(op->discardable, name);
  IrcInts sizes = irc_attr_is(attr, IRC_ATTR_DENSE_ARRAY) && attr->type == irc_i32_type(p->ctx) ? irc_attr_ints(attr)
                                                                                                : (IrcInts){0};
  if (op->def->traits & IRC_TRAIT_BUNDLES && sizes.count == count + 1 && !IRC_LAST(sizes)) sizes.count--;
  int64_t sum = 0;
  for (size_t i = 0; i < sizes.count; i++) sum = irc_static_add(sum, sizes.items[i] < 0 ? IRC_DYNAMIC : sizes.items[i]);
  if (sizes.count != count || sum != (int64_t)total)
    irc_parse_error(p, op->start, "'%s' op needs '%s' to be an array<i32> of %zu sizes that add up to %zu",
                    op->def->name, name, count, total);
  op->discardable = irc_dictionary_with(p->ctx, op->discardable, name, NULL);
  return sizes;
}

static bool is_variable(const IrcOpDef *def, size_t segment) {
  return segment >= def->operand_count || def->operands[segment].arity != IRC_ONE;
}

// Without an attribute, the variable segments share equally what the fixed ones leave.
static IrcInts segment_sizes(IrcParser *p, IrcParsedOp *op, size_t total) {
  const IrcOpDef *def = op->def;
  size_t count = (size_t)def->operand_count + def->successor_count, fixed = 0;
  if (def->traits & IRC_TRAIT_SEGMENTS) return take_sizes(p, op, "operandSegmentSizes", count, total);
  for (size_t i = 0; i < count; i++) fixed += !is_variable(def, i);
  irc_require_count(p, op, "operands", total, fixed, fixed < count);
  IrcInts sizes = {0};
  size_t sharers = irc_max(count - fixed, 1), spare = total - fixed;
  if (spare % sharers)
    irc_parse_error(p, op->start, "'%s' op cannot divide %zu operands into %zu equal groups", def->name, spare,
                    sharers);
  for (size_t i = 0; i < count; i++)
    IRC_PUSH(&p->ctx->scratch, &sizes, is_variable(def, i) ? (int64_t)(spare / sharers) : 1);
  return sizes;
}

static IrcValues take_values(IrcValues *rest, int64_t count) {
  IrcValues taken = irc_values_slice(*rest, 0, (size_t)count);
  *rest = irc_values_from(*rest, taken.count);
  return taken;
}

static void distribute_operands(IrcParser *p, IrcParsedOp *op, IrcValues operands) {
  const IrcOpDef *def = op->def;
  IrcInts sizes = segment_sizes(p, op, operands.count);
  for (size_t i = 0; i < def->operand_count; i++) {
    if (!is_variable(def, i)) irc_require_count(p, op, def->operands[i].name, (size_t)sizes.items[i], 1, false);
    op->operands[i] = take_values(&operands, sizes.items[i]);
  }
  for (size_t i = 0; i < def->successor_count; i++) {
    IrcInts each = {&sizes.items[def->operand_count + i], 1, 0};
    if (def->successors[i].segments)
      each = take_sizes(p, op, def->successors[i].segments, op->successors.count - i, operands.count);
    for (size_t j = 0; j < each.count; j++)
      IRC_PUSH(&p->ctx->scratch, &op->successor_operands, take_values(&operands, each.items[j]));
  }
}

void irc_parse_generic(IrcParser *p, IrcParsedOp *op) {
  op->ungrouped = irc_parse_enclosed_operands(p, "(", ")");
  bool has_successors = irc_accept(p, "[");
  while (has_successors && irc_list_continues(p, op->successors.count, "]"))
    IRC_PUSH(&p->ctx->scratch, &op->successors, irc_parse_block_name(p));
  if (irc_accept(p, "<")) {
    irc_add_attrs(p, op, irc_parse_dictionary(p));
    irc_expect(p, ">");
  }
  bool has_regions = irc_accept(p, "(");
  while (has_regions && irc_list_continues(p, op->regions.count, ")")) irc_parse_region(p, op, false);
  irc_parse_optional_attrs(p, op);
  irc_expect(p, ":");
  const char *type_start = p->at;
  const IrcType *type = irc_parse_function_type(p);
  irc_check_types(p, type_start, op->ungrouped, type->members);
  op->all_result_types = &type->results;
  irc_adapt(p, op);
  check_counts(p, op);
  distribute_operands(p, op, op->ungrouped);
}

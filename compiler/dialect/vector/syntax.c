#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/vector/vector.h"

static IrcTypes parse_two_types(IrcParser *p) {
  const char *start = p->at;
  IrcTypes types = irc_parse_types(p);
  if (types.count != 2) irc_parse_error(p, start, "expected two types, but got %zu", types.count);
  return types;
}

static void check_type(IrcParser *p, const IrcOpDraft *op, size_t group, const IrcType *type) {
  irc_check_types(p, op->start, op->operands[group], IRC_TYPES(type));
}

static void add_result(IrcParser *p, IrcOpDraft *op, const IrcType *type) {
  IRC_PUSH(&p->ctx->scratch, &op->result_types[0], type);
}

// The type of the operand, which has an element for each result.
void irc_parse_vector_of_results(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  enum { MOST_RESULTS = 1 << 20 };
  const char *start = p->at;
  const IrcType *type = irc_parse_type(p);
  int64_t count = irc_is_vector(type) ? irc_element_count(type) : 0;
  if (count < 1 || count > MOST_RESULTS)
    irc_parse_error(p, start, "expected a vector of at most %d elements", MOST_RESULTS);
  check_type(p, op, slots[0].index, type);
  while (count--) add_result(p, op, type->element);
}

void irc_print_vector_of_results(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_types_of(p, irc_segment(op, slots[0].index));
}

// The types of the first two operands.
static IrcTypes parse_operand_pair_types(IrcParser *p, const IrcOpDraft *op) {
  IrcTypes types = parse_two_types(p);
  for (size_t i = 0; i < types.count; i++) check_type(p, op, i, types.items[i]);
  return types;
}

void irc_parse_shuffle_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcType *v1 = parse_operand_pair_types(p, op).items[0];
  const IrcType *result = irc_shuffle_type(p->ctx, v1, irc_attr_ints(op->attrs[slots[0].index]).count);
  if (!result) irc_parse_error(p, op->start, "'vector.shuffle' op needs vectors, and a mask that is not empty");
  add_result(p, op, result);
}

void irc_print_shuffle_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  irc_print_types_of(p, irc_values(op->operands, 2));
}

void irc_parse_outerproduct_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcTypes types = parse_operand_pair_types(p, op);
  const IrcType *result = irc_outerproduct_type(p->ctx, types.items[0], types.items[1]);
  (void)slots;
  if (!result)
    irc_parse_error(
        p, op->start,
        "'vector.outerproduct' op needs a vector of rank 1, and then another or a scalar, of one element type");
  add_result(p, op, result);
}

void irc_print_outerproduct_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_shuffle_types(p, op, slots);
}

// A dictionary, in which iterators are strings.
void irc_parse_contraction_traits(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *start = p->at;
  const IrcAttr *dictionary = irc_parse_attr(p);
  if (dictionary->kind != IRC_ATTR_DICTIONARY) irc_parse_error(p, start, "expected a dictionary of attributes");
  irc_add_attrs(p, op, dictionary);
  const IrcAttr **iterators = &op->attrs[slots[1].index];
  if (!irc_attr_is(*iterators, IRC_ATTR_ARRAY)) return;
  IrcAttrs items = {0};
  for (size_t i = 0; i < (*iterators)->items.count; i++) {
    const IrcAttr *item = (*iterators)->items.items[i];
    bool reduces = irc_str_is(item->bytes, "reduction");
    bool is_name = item->kind == IRC_ATTR_STRING && (reduces || irc_str_is(item->bytes, "parallel"));
    IRC_PUSH(&p->ctx->scratch, &items, is_name ? irc_vector_iterator_attr(p->ctx, reduces) : item);
  }
  *iterators = irc_array_attr(p->ctx, items);
}

void irc_print_contraction_traits(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcAttrs iterators = op->attrs[slots[1].index]->items;
  irc_put(p->text, " {indexing_maps = ");
  irc_put_attr(p->text, op->attrs[slots[0].index]);
  irc_put(p->text, ", iterator_types = [");
  for (size_t i = 0; i < iterators.count; i++)
    irc_putf(p->text, "%s\"%s\"", i ? ", " : "",
             irc_vector_iterator_reduces(iterators.items[i]) ? "reduction" : "parallel");
  irc_putf(p->text, "], kind = #vector.kind<%s>}", irc_combining_enum.cases[irc_vector_contract_kind(op)]);
}

// That of `acc` may follow those of `lhs` and `rhs`.
void irc_parse_contraction_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *start = p->at;
  IrcTypes types = irc_parse_types(p);
  (void)slots;
  if (types.count < 2 || types.count > 3) irc_parse_error(p, start, "expected two types, but got %zu", types.count);
  for (size_t i = 0; i < types.count; i++) check_type(p, op, i, types.items[i]);
}

void irc_print_contraction_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_shuffle_types(p, op, slots);
}

// `BASE, VECTOR` for a read, and `VECTOR, BASE` for a write. They imply what the attributes leave out.
void irc_parse_transfer_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  IrcContext *ctx = p->ctx;
  const char *start = p->at;
  bool writes = op->def == &irc_vector_transfer_write_def;
  IrcTypes types = parse_two_types(p);
  const IrcType *base = types.items[writes], *vector = types.items[!writes];
  if (!irc_is_vector_base(base) || !irc_is_vector(vector))
    irc_parse_error(p, start,
                    writes ? "expected a vector type, and then a ranked memref or tensor type"
                           : "expected a ranked memref or tensor type, and then a vector type");
  check_type(p, op, slots[0].index, base);
  if (writes) check_type(p, op, IRC_VECTOR_TRANSFER_WRITE_VALUE_TO_STORE, vector);
  if (!writes || irc_is_tensor(base)) add_result(p, op, writes ? base : vector);

  const IrcAttr **map = &op->attrs[IRC_VECTOR_TRANSFER_READ_PERMUTATION_MAP];
  if (!*map) *map = irc_minor_identity_map(ctx, base, vector);
  if (!*map) irc_parse_error(p, op->start, "'%s' op needs a permutation_map, as the ranks imply none", op->def->name);
  IrcAttrs unknown = {0};
  for (size_t i = 0; i < (*map)->exprs.count; i++) IRC_PUSH(&ctx->scratch, &unknown, irc_bool_attr(ctx, false));
  if (!op->attrs[IRC_VECTOR_TRANSFER_READ_IN_BOUNDS])
    op->attrs[IRC_VECTOR_TRANSFER_READ_IN_BOUNDS] = irc_array_attr(ctx, unknown);
}

void irc_print_transfer_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  irc_print_types_of(p, op->id == IRC_OP_VECTOR_TRANSFER_WRITE ? irc_values(op->operands, 2)
                                                               : IRC_VALUES(op->operands[0], irc_result(op)));
}

// A region whose implied terminator yields the results of the op before it.
void irc_parse_masked_op(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const IrcBlock *block = irc_parse_region(p, op, true)->last;
  IrcOp *yield = block->last;
  (void)slots;
  if (yield->id == IRC_OP_VECTOR_YIELD && yield->loc == block->loc && yield->previous)
    irc_set_segment(p->ctx, yield, IRC_VECTOR_YIELD_VALUES, irc_results(yield->previous));
}

void irc_print_masked_op(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_region(p, op, slots[0].index, false);
}

// The old spellings of linalg ops. Named ops that were removed still have their rows, in linalg.ops.
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/older/older.h"
#include "compiler/ir/affine.h"

// The body had no argument for the output.
void irc_upgrade_map(IrcAssembler *a, IrcOpDraft *op) {
  IrcValues inputs = op->operands[IRC_LINALG_MAP_INPUTS];
  size_t input_count = op->is_generic ? op->ungrouped.count - 1 : inputs.count;
  IrcValues outputs = op->is_generic ? op->ungrouped : op->operands[IRC_LINALG_MAP_INIT];
  IrcBlock *body = op->regions.count ? op->regions.items[0]->first : NULL;
  if (!body || !outputs.count) return;

  // Custom form may name a payload op in place of a body, in any release.
  a->is_newest = a->is_newest || (op->is_generic && body->arguments.count == input_count + 1);
  if (body->arguments.count != input_count) return;
  irc_add_argument(a->ctx, body, irc_linalg_element(IRC_LAST(outputs)->type));
  a->is_older = true;
}

// Iterator types were strings, as they still are in custom form.
void irc_upgrade_generic(IrcAssembler *a, IrcOpDraft *op) {
  if (op->is_generic) irc_read_iterator_types(a, op);
}

// The maps were printed last.
void irc_parse_old_matmul_maps(IrcParser *p, IrcOpDraft *op) {
  if (op->attrs[IRC_LINALG_MATMUL_INDEXING_MAPS] || !irc_accept(p, "indexing_maps")) return;
  irc_expect(p, "=");
  op->attrs[IRC_LINALG_MATMUL_INDEXING_MAPS] = irc_parse_attr(p);
  p->assembler.is_older = true;
}

static bool filter_fits(const IrcType *filter, int64_t first, int64_t second) {
  return irc_sizes_are_compatible(filter->shape.items[0], first) &&
         irc_sizes_are_compatible(filter->shape.items[1], second);
}

// Despite its name, its filter had the groups first. That shows in the recorded maps, or else in the shapes.
void irc_upgrade_grouped_convolution(IrcAssembler *a, IrcOpDraft *op) {
  IrcValues operands = op->ungrouped;
  for (size_t i = 0; !op->is_generic && i < op->def->operand_count; i++)
    IRC_PUSH_ALL(&a->ctx->scratch, &operands, op->operands[i]);
  if (operands.count != 3) return;
  const IrcType *filter = operands.items[1]->type, *output = operands.items[2]->type;
  if (irc_type_rank(filter) != 5 || irc_type_rank(output) != 5) return;
  int64_t groups = output->shape.items[1], features = output->shape.items[2];
  const IrcAttr *maps = irc_memoized_maps(op->discardable);
  IrcAffines subscripts = maps && maps->items.count == 3 ? maps->items.items[1]->exprs : (IrcAffines){0};
  if (subscripts.count ? subscripts.items[0] != irc_affine_dim(a->ctx, 1)
                       : filter_fits(filter, features, groups) || !filter_fits(filter, groups, features))
    return;
  op->def = &irc_linalg_conv_2d_ngchw_gfchw_def;
  a->is_older = true;
}

static void set_winograd_sizes(IrcAssembler *a, IrcOpDraft *op, int64_t m, int64_t r) {
  const char *name = irc_format(&a->ctx->scratch, "F_%lld_%lld", (long long)m, (long long)r);
  int64_t variant;
  if (!irc_enum_parse(&irc_winograd_enum, irc_str(name), &variant))
    irc_draft_error(a, op, "'%s' op needs m and r to be 2 and 3, 4 and 3, or 2 and 5", op->def->name);
  op->attrs[0] = irc_enum_attr(a->ctx, &op->def->attrs[0], variant);
}

static int64_t parse_size(IrcParser *p, const char *keyword) {
  irc_expect(p, keyword);
  irc_expect(p, "(");
  int64_t size = irc_parse_int(p);
  irc_expect(p, ")");
  return size;
}

// attr-dict m(4) r(3) ins(...) outs(...) -> type
void irc_parse_old_winograd(IrcParser *p, IrcOpDraft *op) {
  irc_parse_optional_attrs(p, op);
  int64_t m = parse_size(p, "m");
  set_winograd_sizes(&p->assembler, op, m, parse_size(p, "r"));
  irc_parse_ins_outs(p, op, (const IrcSlot[]){{IRC_SLOT_OPERAND, 0}, {IRC_SLOT_OPERAND, 1}});
  irc_expect(p, "->");
  irc_set_result_type(p, op, irc_parse_type(p));
}

void irc_upgrade_winograd(IrcAssembler *a, IrcOpDraft *op) {
  if (op->attrs[0]) return;
  const IrcAttr *m = irc_take_old_attr(a, op, "m"), *r = irc_take_old_attr(a, op, "r");
  if (irc_attr_is(m, IRC_ATTR_INTEGER) && irc_attr_is(r, IRC_ATTR_INTEGER))
    set_winograd_sizes(a, op, irc_attr_int(m), irc_attr_int(r));
}

static IrcValue *as_tensor(IrcBuilder *b, IrcValue *memref) {
  return irc_bufferization_to_tensor(b, memref, irc_tensor_type(b->ctx, memref->type->shape, memref->type->element));
}

// MLIR 23 packs and unpacks memrefs too. That is read as the op on their tensors, and a store of its result.
void irc_read_relayout_of_memrefs(IrcAssembler *a, IrcOpDraft *op) {
  IrcValue *source = irc_old_operand(a, op, IRC_LINALG_PACK_SOURCE),
           *dest = irc_old_operand(a, op, IRC_LINALG_PACK_DEST);
  if (!irc_is_ranked_memref(source->type) || !irc_is_ranked_memref(dest->type)) return;

  IrcBuilder b = irc_upgrade_builder(a, op);
  IrcValue *from = as_tensor(&b, source), *into = as_tensor(&b, dest);
  const IrcTypes *written_results = op->all_result_types;
  op->all_result_types = NULL;
  op->upgrade = NULL;
  if (op->is_generic) irc_draft_group(a, op);
  op->operands[IRC_LINALG_PACK_SOURCE] = irc_values_copy(a->ctx, IRC_VALUES(from));
  op->operands[IRC_LINALG_PACK_DEST] = irc_values_copy(a->ctx, IRC_VALUES(into));
  IrcValue *result = irc_result(irc_draft_finish(a, op));

  op->def = &irc_bufferization_materialize_in_destination_def;
  irc_draft_clear(a, op);
  op->all_result_types = written_results;
  op->attrs[IRC_BUFFERIZATION_MATERIALIZE_IN_DESTINATION_WRITABLE] = irc_unit_attr(a->ctx);
  op->ungrouped = irc_values_copy(a->ctx, IRC_VALUES(result, dest));
  for (size_t i = 0; !op->is_generic && i < op->ungrouped.count; i++)
    op->operands[i] = irc_values_slice(op->ungrouped, i, 1);
}

#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/memref_ops.h"

// memref<4xf32> [= uninitialized | = dense<...>]
void irc_parse_global_value(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  const char *start = p->at;
  const IrcType *type = irc_parse_type(p);
  if (!irc_is_memref(type) || !irc_has_static_shape(type))
    irc_parse_error(p, start, "a global needs a memref type with a static shape");
  op->attrs[slots[0].index] = irc_type_attr(p->ctx, type);
  if (!irc_accept(p, "=")) return;
  const IrcType *tensor = irc_tensor_type(p->ctx, type->shape, type->element);
  op->attrs[slots[1].index] =
      irc_accept(p, "uninitialized") ? irc_unit_attr(p->ctx) : irc_parse_attr_of_type(p, tensor);
}

void irc_print_global_value(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  const IrcAttr *value = op->attrs[slots[1].index];
  irc_print_attr(p, op->attrs[slots[0].index]);
  if (!value) return;
  irc_put(p->text, " = ");
  if (value->kind == IRC_ATTR_UNIT) irc_put(p->text, "uninitialized");
  else irc_put_bare_attr(p->text, value);
}

static const IrcAttr *parse_choice(IrcParser *p, const char *yes, const char *no) {
  irc_expect(p, ",");
  bool choice = irc_accept(p, yes);
  if (!choice && !irc_accept(p, no)) irc_expected(p, irc_format(&p->ctx->scratch, "'%s' or '%s'", yes, no));
  return irc_bool_attr(p->ctx, choice);
}

// , read, locality<3>, data
void irc_parse_prefetch_hints(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  op->attrs[slots[0].index] = parse_choice(p, "write", "read");
  irc_expect(p, ",");
  irc_expect(p, "locality");
  irc_expect(p, "<");
  op->attrs[slots[1].index] = irc_parse_attr_of_type(p, irc_i32_type(p->ctx));
  irc_expect(p, ">");
  op->attrs[slots[2].index] = parse_choice(p, "data", "instr");
}

void irc_print_prefetch_hints(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_putf(p->text, ", %s, locality<%d>, %s", irc_attr_int(op->attrs[slots[0].index]) ? "write" : "read",
           (int)irc_attr_int(op->attrs[slots[1].index]), irc_attr_int(op->attrs[slots[2].index]) ? "data" : "instr");
}

// The types of the operands, which the results have too.
void irc_parse_passed_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  op->result_types[0] = irc_parse_types(p);
  irc_check_types(p, op->start, op->operands[slots[0].index], op->result_types[0]);
}

void irc_print_passed_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_types_of(p, irc_segment(op, slots[0].index));
}

// (i, j) -> (j, i), with no `affine_map<>` around it.
void irc_parse_bare_map(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  op->attrs[slots[0].index] = irc_parse_map_or_set(p);
}

void irc_print_bare_map(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  IrcText whole = irc_text(p->ctx->heap);
  irc_put_attr(&whole, op->attrs[slots[0].index]);
  whole.length--;
  irc_print_space(p);
  irc_put_str(p->text, irc_str_from(irc_text_str(&whole), strlen("affine_map<")));
  irc_text_free(&whole);
}

// %source[%i], %target[%j], %count, %tag[%k] [, %stride, %count_per_stride]
void irc_parse_dma_operands(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  do {
    irc_add_operand(p, op, slots[0].index, irc_parse_operand(p));
    IrcValues indices = *p->at == '[' ? irc_parse_enclosed_operands(p, "[", "]") : IRC_NO_VALUES;
    IRC_PUSH_ALL(&p->ctx->scratch, &op->operands[slots[0].index], indices);
  } while (irc_accept(p, ","));
}

void irc_print_dma_operands(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  p->gave_up = op->discardable != NULL;  // MLIR reads no attributes in this form.
  for (IrcValues rest = irc_segment(op, slots[0].index); rest.count;) {
    const IrcType *type = rest.items[0]->type;
    irc_print_value(p, rest.items[0]);
    if (irc_is_memref(type)) irc_print_enclosed_values(p, "[", irc_values_slice(rest, 1, irc_type_rank(type)), "]");
    rest = irc_values_from(rest, 1 + irc_type_rank(type));
    if (rest.count) irc_put_char(p->text, ',');
  }
}

static IrcValues memrefs_among(IrcContext *ctx, IrcValues values) {
  IrcValues memrefs = {0};
  for (size_t i = 0; i < values.count; i++)
    if (!values.items[i]->type || irc_is_memref(values.items[i]->type))
      IRC_PUSH(&ctx->scratch, &memrefs, values.items[i]);
  return memrefs;
}

void irc_parse_dma_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  irc_check_types(p, op->start, memrefs_among(p->ctx, op->operands[slots[0].index]), irc_parse_types(p));
}

void irc_print_dma_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  irc_print_types_of(p, memrefs_among(p->ctx, irc_segment(op, slots[0].index)));
}

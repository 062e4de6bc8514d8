// The custom form of an op, written by following its row's format.
#include "compiler/text/printer.h"

static IrcValues values_in(const IrcOp *op, IrcSlot slot) {
  if (slot.kind == IRC_SLOT_OPERAND)
    return slot.index == IRC_ALL_GROUPS ? irc_operands(op) : irc_segment(op, slot.index);
  return slot.index == IRC_ALL_GROUPS ? irc_results(op) : irc_result_group(op, slot.index);
}

static bool is_present(const IrcOp *op, IrcSlot slot) {
  if (slot.kind == IRC_SLOT_ATTR) return op->attrs[slot.index] != NULL;
  if (slot.kind == IRC_SLOT_REGION) return slot.index < op->region_count && op->regions[slot.index]->first;
  return values_in(op, slot).count > 0;
}

static void print_slot(IrcPrinter *p, const IrcOp *op, IrcSlot slot, bool is_headless) {
  if (slot.kind == IRC_SLOT_OPERAND) {
    irc_print_values(p, values_in(op, slot));
  } else if (slot.kind == IRC_SLOT_ATTR) {
    irc_print_space(p);
    irc_put_declared_attr(p->text, &op->def->attrs[slot.index], op->attrs[slot.index]);
  } else if (slot.kind == IRC_SLOT_SUCCESSOR) {
    irc_print_successor(p, op, slot.index);
  } else {
    size_t end = op->def->regions[slot.index].is_many ? op->region_count : slot.index + 1u;
    for (size_t i = slot.index; i < end; i++) {
      if (i > slot.index) irc_put_char(p->text, ',');
      irc_print_region(p, op, i, is_headless);
    }
  }
}

static void print_attr_dict(IrcPrinter *p, const IrcOp *op, const char *keyword) {
  IrcAttrs entries = op->discardable ? op->discardable->items : (IrcAttrs){0};
  for (size_t i = 0; i < op->def->attr_count; i++)
    if (!op->def->attrs[i].is_in_format) irc_add_generic_attr(p->ctx, &entries, &op->def->attrs[i], op->attrs[i]);
  if (!entries.count) return;
  if (keyword) irc_print_literal(p, keyword);
  irc_print_attr(p, irc_dictionary_attr(p->ctx, entries));
}

// An opening bracket sticks to the op's name, a value or a symbol. `` makes anything stick, and ` ` nothing.
static void print_literal(IrcPrinter *p, const char *text, bool follows_literal) {
  if (!text[0] || ((text[0] == '(' || text[0] == '[') && !follows_literal)) p->glued_at = p->text->length;
  if (text[0] == '\n') irc_print_newline(p);
  else if (text[0] == ' ') irc_print_space(p);
  else if (text[0]) irc_print_literal(p, text);
}

void irc_print_format(IrcPrinter *p, const IrcOp *op) {
  IrcContext *ctx = p->ctx;
  irc_put(p->text, op->def == ctx->registry->module ? "module" : op->def->name);
  for (const IrcFormatItem *item = op->def->format;; item++) {
    switch (item->kind) {
      case IRC_FORMAT_END: return;
      case IRC_FORMAT_LITERAL:
        print_literal(p, item->text, item > op->def->format && item[-1].kind == IRC_FORMAT_LITERAL);
        break;
      case IRC_FORMAT_SLOT:
      case IRC_FORMAT_HEADLESS_REGION: print_slot(p, op, item->slot, item->kind == IRC_FORMAT_HEADLESS_REGION); break;
      case IRC_FORMAT_TYPE: irc_print_types_of(p, values_in(op, item->slot)); break;
      case IRC_FORMAT_FUNCTION_TYPE:
        irc_print_type(p, irc_function_type(ctx, irc_types_of(ctx, values_in(op, item->arguments[0])),
                                            irc_types_of(ctx, values_in(op, item->arguments[1]))));
        break;
      case IRC_FORMAT_ATTR_DICT: print_attr_dict(p, op, item->text); break;
      case IRC_FORMAT_OPTIONAL:
        if (!is_present(op, item->slot)) item += item->length;
        break;
      case IRC_FORMAT_CUSTOM:
        item->print(p, op, item->arguments);
        if (p->gave_up) return;
        break;
    }
  }
}

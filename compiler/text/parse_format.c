// The custom form of an op, read by following its row's format.
#include "compiler/text/parser.h"

// `` and ` ` only steer the printer.
static bool is_spacing(const IrcFormatItem *item) { return item->kind == IRC_FORMAT_LITERAL && item->text[0] <= ' '; }

static void parse_slot(IrcParser *p, IrcOpDraft *op, IrcSlot slot) {
  const IrcOpDef *def = op->def;
  if (slot.kind == IRC_SLOT_OPERAND) {
    IrcArity arity = def->operands[slot.index].arity;
    if (arity == IRC_MANY) op->operands[slot.index] = irc_parse_operands(p);
    else if (arity == IRC_ONE || *p->at == '%') irc_add_operand(p, op, slot.index, irc_parse_operand(p));
  } else if (slot.kind == IRC_SLOT_ATTR) {
    op->attrs[slot.index] = irc_parse_declared_attr(p, &def->attrs[slot.index]);
  } else if (slot.kind == IRC_SLOT_SUCCESSOR) {
    irc_parse_successor(p, op);
  } else if (!def->regions[slot.index].is_many) {
    irc_parse_region(p, op, true);
  } else if (*p->at == '{') {
    do irc_parse_region(p, op, true);
    while (irc_accept(p, ","));
  }
}

static void set_types(IrcParser *p, IrcOpDraft *op, IrcSlot slot, IrcTypes types) {
  if (slot.index == IRC_ALL_GROUPS && slot.kind == IRC_SLOT_OPERAND) {
    IrcValues all = {0};
    for (size_t i = 0; i < op->def->operand_count; i++) IRC_PUSH_ALL(&p->ctx->scratch, &all, op->operands[i]);
    irc_check_types(p, op->start, all, types);
  } else if (slot.kind == IRC_SLOT_OPERAND) {
    irc_check_types(p, op->start, op->operands[slot.index], types);
  } else if (slot.index == IRC_ALL_GROUPS) {
    op->all_result_types = irc_arena_copy(&p->ctx->scratch, &types, 1, sizeof types);
  } else {
    op->result_types[slot.index] = types;
  }
}

static void parse_types_of(IrcParser *p, IrcOpDraft *op, IrcSlot slot) {
  const IrcGroupDef *groups = slot.kind == IRC_SLOT_OPERAND ? op->def->operands : op->def->results;
  const IrcGroupDef *group = slot.index == IRC_ALL_GROUPS ? NULL : &groups[slot.index];
  IrcTypes types = {0};
  if (group && slot.kind == IRC_SLOT_OPERAND && !op->operands[slot.index].count) return;
  if (!group || group->arity == IRC_MANY) types = irc_parse_types(p);
  else
    IRC_PUSH(&p->ctx->scratch, &types,
             group->rule->def && *p->at == '<' ? irc_parse_type_members(p, group->rule->def) : irc_parse_type(p));
  set_types(p, op, slot, types);
}

static bool attr_comes_next(IrcParser *p, const IrcAttrRule *rule) {
  int64_t value;
  if (rule->enumeration)
    return irc_enum_is_bracketed(rule->enumeration) ? *p->at == '<'
                                                    : irc_enum_parse(rule->enumeration, irc_peek_identifier(p), &value);
  if (rule->def) return *p->at == '<' || *p->at == '#';
  const char *start = p->at;
  bool found = rule->parse && rule->parse(p);
  p->at = start;
  return found;
}

// An optional group is present if its first item is.
static bool comes_next(IrcParser *p, const IrcOpDraft *op, const IrcFormatItem *item) {
  while (is_spacing(item)) item++;
  if (item->kind == IRC_FORMAT_LITERAL) return irc_looking_at(p, item->text);
  if (item->slot.kind == IRC_SLOT_ATTR) return attr_comes_next(p, op->def->attrs[item->slot.index].rule);
  return *p->at == (item->slot.kind == IRC_SLOT_OPERAND ? '%' : item->slot.kind == IRC_SLOT_REGION ? '{' : '^');
}

static void parse_attr_dict(IrcParser *p, IrcOpDraft *op, const char *keyword) {
  if (keyword ? irc_accept(p, keyword) : irc_looking_at_brace(p)) irc_add_attrs(p, op, irc_parse_dictionary(p));
}

void irc_parse_format(IrcParser *p, IrcOpDraft *op) {
  if (!op->def->format) irc_parse_error(p, op->start, "'%s' has only a generic form", op->def->name);
  for (const IrcFormatItem *item = op->def->format;; item++) {
    switch (item->kind) {
      case IRC_FORMAT_END: return;
      case IRC_FORMAT_LITERAL:
        if (!is_spacing(item)) irc_expect(p, item->text);
        break;
      case IRC_FORMAT_SLOT:
      case IRC_FORMAT_HEADLESS_REGION: parse_slot(p, op, item->slot); break;
      case IRC_FORMAT_TYPE: parse_types_of(p, op, item->slot); break;
      case IRC_FORMAT_FUNCTION_TYPE: {
        const IrcType *type = irc_parse_function_type(p);
        set_types(p, op, item->arguments[0], type->members);
        set_types(p, op, item->arguments[1], type->results);
        break;
      }
      case IRC_FORMAT_ATTR_DICT: parse_attr_dict(p, op, item->text); break;
      case IRC_FORMAT_OPTIONAL:
        if (!comes_next(p, op, item + 1)) item += item->length;
        break;
      case IRC_FORMAT_CUSTOM: item->parse(p, op, item->arguments); break;
    }
  }
}

// The generic form of an op: "name"(operands)[successors] <{properties}> (regions) {attributes} : type
#include "compiler/text/parser.h"

void irc_parse_generic(IrcParser *p, IrcOpDraft *op) {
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
  irc_draft_group(&p->assembler, op);
}

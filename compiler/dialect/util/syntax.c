// The directives of util's ops.
#include "compiler/dialect/util/util.h"
#include "compiler/text/parser.h"
#include "compiler/text/printer.h"

// `-> T, U`. For an empty tuple, some releases of LingoDB print the arrow alone.
void irc_parse_unpacked_types(IrcParser *p, IrcOpDraft *op, const IrcSlot *slots) {
  bool has_members = op->operands[IRC_UTIL_UNPACK_TUPLE].items[0]->type->members.count > 0;
  if (irc_accept(p, "->") && has_members) op->result_types[slots[0].index] = irc_parse_types(p);
}

void irc_print_unpacked_types(IrcPrinter *p, const IrcOp *op, const IrcSlot *slots) {
  (void)slots;
  if (!op->result_count) return;
  irc_print_literal(p, "->");
  irc_print_types_of(p, irc_results(op));
}

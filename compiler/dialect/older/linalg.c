// The old spellings of linalg ops. Named ops that were removed still have their rows, in linalg.ops.
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/older/older.h"

// The body had no argument for the output.
void irc_upgrade_map(IrcParser *p, IrcParsedOp *op) {
  IrcValues inputs = op->operands[IRC_LINALG_MAP_INPUTS];
  size_t input_count = op->is_generic ? op->ungrouped.count - 1 : inputs.count;
  IrcValues outputs = op->is_generic ? op->ungrouped : op->operands[IRC_LINALG_MAP_INIT];
  IrcBlock *body = op->regions.count ? op->regions.items[0]->first : NULL;
  if (!body || !outputs.count || body->arguments.count != input_count) return;
  irc_add_argument(p->ctx, body, irc_linalg_element(IRC_LAST(outputs)->type));
  p->is_older = true;
}

// Iterator types were strings, as they still are in custom form.
void irc_upgrade_generic(IrcParser *p, IrcParsedOp *op) {
  if (op->is_generic) irc_read_iterator_types(p, op);
}

// The maps were printed last.
void irc_upgrade_matmul(IrcParser *p, IrcParsedOp *op) {
  if (op->is_generic || op->attrs[IRC_LINALG_MATMUL_INDEXING_MAPS] || !irc_accept(p, "indexing_maps")) return;
  irc_expect(p, "=");
  op->attrs[IRC_LINALG_MATMUL_INDEXING_MAPS] = irc_parse_attr(p);
  p->is_older = true;
}

static void set_winograd_sizes(IrcParser *p, IrcParsedOp *op, int64_t m, int64_t r) {
  const char *name = irc_format(&p->ctx->scratch, "F_%lld_%lld", (long long)m, (long long)r);
  int64_t variant;
  if (!irc_enum_parse(&irc_winograd_enum, irc_str(name), &variant))
    irc_parse_error(p, op->start, "'%s' op needs m and r to be 2 and 3, 4 and 3, or 2 and 5", op->def->name);
  op->attrs[0] = irc_enum_attr(p->ctx, &op->def->attrs[0], variant);
}

static int64_t parse_size(IrcParser *p, const char *keyword) {
  irc_expect(p, keyword);
  irc_expect(p, "(");
  int64_t size = irc_parse_int(p);
  irc_expect(p, ")");
  return size;
}

// attr-dict m(4) r(3) ins(...) outs(...) -> type
void irc_parse_old_winograd(IrcParser *p, IrcParsedOp *op) {
  if (*p->at == '{') irc_add_attrs(p, op, irc_parse_dictionary(p));
  int64_t m = parse_size(p, "m");
  set_winograd_sizes(p, op, m, parse_size(p, "r"));
  irc_parse_ins_outs(p, op, (const IrcSlot[]){{IRC_SLOT_OPERAND, 0}, {IRC_SLOT_OPERAND, 1}});
  irc_expect(p, "->");
  irc_set_result_type(p, op, irc_parse_type(p));
}

void irc_upgrade_winograd(IrcParser *p, IrcParsedOp *op) {
  if (op->attrs[0]) return;
  const IrcAttr *m = irc_take_old_attr(p, op, "m"), *r = irc_take_old_attr(p, op, "r");
  if (irc_attr_is(m, IRC_ATTR_INTEGER) && irc_attr_is(r, IRC_ATTR_INTEGER))
    set_winograd_sizes(p, op, irc_attr_int(m), irc_attr_int(r));
}

#include "compiler/lower/linalg/decompose.h"

#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/affine.h"

IrcValues irc_begin_update(IrcBuilder *b, IrcValues inputs, IrcValue *output, IrcAttrs maps, IrcBuilder *body) {
  irc_begin_generic(b, inputs, IRC_VALUES(output), maps, irc_loops_left_out(b->ctx, IRC_LAST(maps)), body);
  return body->block->arguments;
}

IrcValue *irc_end_update(IrcBuilder *body, IrcValue *element) {
  const IrcOp *generic = irc_parent(irc_linalg_yield(body, IRC_VALUES(element)));
  return generic->result_count ? irc_result(generic) : IRC_LAST(irc_operands(generic));
}

IrcValue *irc_gather_into(IrcBuilder *b, IrcValue *input, const IrcAttr *map, IrcValue *output) {
  IrcBuilder body;
  irc_begin_update(b, IRC_VALUES(input), output, IRC_ATTRS(map, irc_identity_map(b->ctx, map->dim_count)), &body);
  return irc_end_update(&body, body.block->arguments.items[0]);
}

IrcValue *irc_fill_with(IrcBuilder *b, IrcValue *scalar, IrcValue *output) {
  IrcValue *filled = irc_fill(b, scalar, output);
  return filled ? filled : output;
}

IrcStatus irc_require_float_elements(IrcContext *ctx, const IrcOp *op) {
  const IrcType *input = op->operands[0]->type->element, *output = op->operands[1]->type->element;
  if (input == output && irc_is_float(input)) return IRC_OK;
  return irc_op_error(ctx, op, "can be compiled only for floats of one type, but got %s and %s",
                      irc_type_text(ctx, input), irc_type_text(ctx, output));
}

#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/ir/verify.h"

bool irc_is_complex_float(const IrcType *type) { return irc_is_complex(type) && irc_is_float(type->element); }

IrcStatus irc_complex_constant_verify(IrcContext *ctx, const IrcOp *op) {
  IrcAttrs parts = irc_complex_constant_value(op)->items;
  const IrcType *element = irc_result(op)->type->element;
  IRC_TRY(irc_expect_count(ctx, op, "a real and an imaginary part", parts.count, 2));
  for (size_t i = 0; i < parts.count; i++)
    if (parts.items[i]->type != element ||
        (parts.items[i]->kind != IRC_ATTR_FLOAT && parts.items[i]->kind != IRC_ATTR_INTEGER))
      return irc_op_error(ctx, op, "needs parts of type %s, but got %s", irc_type_text(ctx, element),
                          irc_attr_text(ctx, parts.items[i]));
  return IRC_OK;
}

IrcStatus irc_complex_bitcast_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *from = op->operands[0]->type, *to = irc_result(op)->type;
  const IrcType *pair = irc_is_complex(from) ? from : to, *whole = irc_is_complex(from) ? to : from;
  if (from == to) return IRC_OK;
  if (irc_is_complex(pair) && (irc_is_integer(whole) || irc_is_float(whole)) &&
      whole->width == 2 * pair->element->width)
    return IRC_OK;
  return irc_op_error(ctx, op,
                      "needs a complex number on one side, and an integer or float of its total width on the other");
}

IrcFold irc_complex_part_fold(const IrcFolder *folder, const IrcOp *op) {
  size_t part = op->id == IRC_OP_COMPLEX_IM;
  const IrcOp *create = irc_defined_by(op->operands[0], IRC_OP_COMPLEX_CREATE);
  if (folder->operands[0]) return (IrcFold){.constant = folder->operands[0]->items.items[part]};
  return irc_fold_value(create ? create->operands[part] : NULL);
}

IrcFold irc_complex_create_fold(const IrcFolder *folder, const IrcOp *op) {
  const IrcOp *re = irc_defined_by(op->operands[0], IRC_OP_COMPLEX_RE),
              *im = irc_defined_by(op->operands[1], IRC_OP_COMPLEX_IM);
  if (folder->operands[0] && folder->operands[1])
    return (IrcFold){.constant = irc_array_attr(folder->ctx, IRC_ATTRS(folder->operands[0], folder->operands[1]))};
  return irc_fold_value(re && im && re->operands[0] == im->operands[0] ? re->operands[0] : NULL);
}

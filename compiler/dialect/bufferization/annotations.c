#include "compiler/dialect/bufferization/annotations.h"

#include "compiler/dialect/builtin_ops.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/symbol.h"

static bool is_access(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_STRING && (irc_str_is(attr->bytes, "none") || irc_str_is(attr->bytes, "read") ||
                                           irc_str_is(attr->bytes, "write") || irc_str_is(attr->bytes, "read-write"));
}

static IrcStatus verify_argument(IrcContext *ctx, const IrcOp *function, size_t argument) {
  const IrcAttr *writable = irc_argument_attr(function, argument, "bufferization.writable");
  const IrcAttr *access = irc_argument_attr(function, argument, "bufferization.access");
  const IrcAttr *layout = irc_argument_attr(function, argument, "bufferization.buffer_layout");
  if (layout && layout->kind != IRC_ATTR_AFFINE_MAP && layout->kind != IRC_ATTR_STRIDED &&
      layout->kind != IRC_ATTR_OPAQUE)
    return irc_op_error(ctx, function, "needs 'bufferization.buffer_layout' to be the layout of a memref");
  if (writable && !irc_is_bool_attr(writable))
    return irc_op_error(ctx, function, "needs 'bufferization.writable' to be true or false");
  if (writable && !irc_entry_block(function))
    return irc_op_error(ctx, function, "has no body, so its arguments cannot have 'bufferization.writable'");
  if (!access || is_access(access)) return IRC_OK;
  return irc_op_error(ctx, function, "needs 'bufferization.access' to be none, read, write or read-write, but got %s",
                      irc_attr_text(ctx, access));
}

IrcStatus irc_verify_bufferization_attrs(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *arguments = irc_has_trait(op, IRC_TRAIT_FUNCTION) ? op->attrs[IRC_ARG_ATTRS] : NULL;
  for (size_t i = 0; arguments && i < arguments->items.count; i++) IRC_TRY(verify_argument(ctx, op, i));
  if (irc_dictionary_get(op->discardable, "bufferization.writable"))
    return irc_op_error(ctx, op, "cannot have 'bufferization.writable', which is for the arguments of functions");
  if (irc_dictionary_get(op->discardable, "bufferization.manual_deallocation") && !op->def->effects.allocates &&
      !op->def->effects.frees)
    return irc_op_error(ctx, op, "neither allocates nor frees, so cannot have 'bufferization.manual_deallocation'");
  return IRC_OK;
}

// The hooks of tensor<...>, which bufferization removes before anything asks about C.
#include "compiler/dialect/sparse_tensor/encoding.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/foreign.h"

static const char *objection(IrcContext *ctx, const IrcType *type) {
  const IrcAttr *encoding = type->space;
  if (irc_has_sparse_encoding(type) && irc_sparse_objection(ctx, type)) return irc_sparse_objection(ctx, type);

  const char *advice =
      irc_attr_is(encoding, IRC_ATTR_OPAQUE) ? irc_foreign_advice(irc_str_from(encoding->bytes, strlen("#"))) : NULL;
  return advice ? advice : irc_element_objection(ctx, type->element);
}

const IrcTypeHooks irc_tensor_hooks = {.objection = objection};

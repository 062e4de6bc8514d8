#include "compiler/dialect/arith/fold.h"
#include "compiler/dialect/index_ops.h"

IrcFold irc_index_sizeof_fold(const IrcFolder *folder, const IrcOp *op) {
  return folder->ctx->index_bits ? irc_fold_int(folder, op, folder->ctx->index_bits) : irc_fold_none();
}

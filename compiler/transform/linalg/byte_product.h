// Sums of products of bytes as in a quantised network.
#ifndef IRC_TRANSFORM_LINALG_BYTE_PRODUCT_H
#define IRC_TRANSFORM_LINALG_BYTE_PRODUCT_H

#include "compiler/transform/linalg/nest.h"

// Whether the generic is one that irc_schedule_byte_product() takes, so that its factors need no widened copies.
bool irc_is_byte_product(IrcContext *ctx, IrcOp *generic);
// Builds the kernel, and outside it the pointers to its packed weights. False, with nothing built, for any other nest.
bool irc_schedule_byte_product(IrcBuilder *outside, IrcBuilder *kernel, const IrcNest *nest, IrcTable *packed);

#endif

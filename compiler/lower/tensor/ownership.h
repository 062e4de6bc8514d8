// The bufferization ops that deal only with memrefs, as ops of memref, arith and scf.
#ifndef IRC_LOWER_TENSOR_OWNERSHIP_H
#define IRC_LOWER_TENSOR_OWNERSHIP_H

#include "compiler/rewrite/pass.h"

IrcLowering irc_expand_clone, irc_expand_dealloc;

#endif

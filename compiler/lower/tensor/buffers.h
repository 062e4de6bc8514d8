// The bufferization ops that make and free memrefs, as simpler ops.
#ifndef IRC_LOWER_TENSOR_BUFFERS_H
#define IRC_LOWER_TENSOR_BUFFERS_H

#include "compiler/rewrite/pass.h"

IrcLowering irc_expand_clone, irc_expand_dealloc;
// Leaves only the bufferization.to_buffer whose type a dense buffer can be cast to.
IrcLowering irc_expand_to_buffer;

// A new buffer of the unranked `type`, with the shape of `model`.
IrcValue *irc_allocate_unranked(IrcBuilder *b, IrcValue *model, const IrcType *type);

#endif

// The thread's stack of frames.
#ifndef IRC_API_STACK_H
#define IRC_API_STACK_H

#include "compiler/api/handles.h"

// Takes them off this thread's stack, wherever they are.
void irc_drop_frames_of(const irc_context *context);

#endif

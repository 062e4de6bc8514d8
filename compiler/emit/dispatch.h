// --dispatch: each kernel is written once for each processor, and its own name goes to a function that picks one.
#ifndef IRC_EMIT_DISPATCH_H
#define IRC_EMIT_DISPATCH_H

#include "compiler/emit/emitter.h"

// A kernel whose plain version has been written.
typedef struct {
  const IrcOp *kernel;
  IrcStr text;  // Of that version, without its comment.
} IrcDispatched;

typedef IRC_LIST(IrcDispatched) IrcDispatchedList;

bool irc_is_dispatched(const IrcEmitter *e, const IrcOp *function);
// In place of irc_define_function().
void irc_define_plain_kernel(IrcEmitter *e, const IrcOp *kernel, IrcDispatchedList *list);
// The other versions of the kernels of one file, and the functions that pick among them.
void irc_define_dispatch(IrcEmitter *e, IrcDispatchedList list);

#endif

// --weights=FILE.bin: the file, and the C that takes it from a host. runtime/weights/ has the other side.
#ifndef IRC_EMIT_WEIGHTS_H
#define IRC_EMIT_WEIGHTS_H

#include "compiler/emit/emitter.h"

// Chooses the constants that go in the file, and writes it. Comes after irc_choose_packed().
IrcStatus irc_write_weights_file(IrcEmitter *e, const IrcBlock *symbols, IrcFile *file);
// Such a global is neither declared nor defined in the C.
bool irc_is_in_weights_file(const IrcEmitter *e, const IrcOp *symbol);

// What a host calls, and then what only the module's own files see.
void irc_declare_weights_functions(IrcEmitter *e);
void irc_declare_weights_address(IrcEmitter *e);
void irc_define_weights_functions(IrcEmitter *e);

// The function by which a host hands the file over. Null if there is no file.
const char *irc_weights_setter(const IrcEmitter *e);

// At the start of a function's body, for irc_put_weight_address(). It writes nothing if the function needs none.
void irc_fetch_weights(IrcEmitter *e, const IrcOp *function);
void irc_put_weight_address(IrcEmitter *e, const IrcOp *global);
// At the start of a program that has no host. It writes nothing if there is no file.
void irc_map_weights_at_start(IrcEmitter *e);

#endif

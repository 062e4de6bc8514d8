// What the files that write globals and linkage share.
#ifndef IRC_EMIT_STORAGE_H
#define IRC_EMIT_STORAGE_H

#include "compiler/dialect/low/requirements.h"
#include "compiler/emit/emitter.h"

static inline void irc_note_requirement(IrcEmitter *e, IrcRequirement need) {
  e->requirements |= irc_requirement_bit(need);
}

// requirements.c

// Comes after all else is written.
void irc_put_requirements(IrcEmitter *e, const IrcOp *module);

// linkage.c

// Declares a symbol again, with what the header must not say of it, such as that it is weak.
void irc_redeclare_symbol(IrcEmitter *e, const IrcOp *symbol);
// Has the function run before main, if it is a constructor. `has_main` says that the module starts the program.
void irc_register_constructor(IrcEmitter *e, const IrcOp *function, bool has_main);

// globals.c

void irc_redeclare_global(IrcEmitter *e, const IrcOp *global);

// alignment.c

// Goes before the type in the global's definition.
void irc_put_alignment(IrcEmitter *e, const IrcOp *global);
// Whether the program or its host could tell if a global lacked its alignment.
bool irc_alignment_may_show(IrcEmitter *e, const IrcOp *module);

// records.c: globals that hold structs or addresses.

static inline bool irc_holds_records(const IrcOp *global) { return irc_low_global_records(global) != NULL; }
// The C type of the array's elements, which it defines if need be.
const char *irc_record_c_type(IrcEmitter *e, const IrcOp *global);
size_t irc_record_count(const IrcOp *global);
void irc_put_records(IrcEmitter *e, const IrcOp *global);

#endif

// The files that users bring and that are not MLIR.
#ifndef IRC_TEXT_FOREIGN_H
#define IRC_TEXT_FOREIGN_H

#include "compiler/support/text.h"

// What the file is and what to do about it, by its contents. Null if it may be MLIR text.
const char *irc_foreign_file_advice(IrcStr file);

#endif

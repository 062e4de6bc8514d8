// Escape analysis over a whole py module. It keeps its findings in the `note` of each value.
#ifndef IRC_LOWER_PY_ESCAPE_H
#define IRC_LOWER_PY_ESCAPE_H

#include "compiler/lower/py/program.h"

typedef enum {
  // Whether a reference to the object may outlive the call in which the value is defined.
  IRC_PY_MAY_OUTLIVE,
  // Whether a dict may get a key, there or later, other than from a callee that was handed it as its keywords.
  IRC_PY_MAY_BE_FILLED,
} IrcPyEscapeQuestion;

void irc_py_find_escapes(IrcArena *arena, const IrcPyProgram *program, IrcPyEscapeQuestion question);

bool irc_py_escapes(const IrcValue *value);
// Whether the value is passed to a block argument or a select of its own function.
bool irc_py_is_merged(const IrcValue *value);

#endif

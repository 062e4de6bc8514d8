// The options of a compilation by their spelling, for the command line and the library alike.
#ifndef IRC_DRIVER_OPTIONS_H
#define IRC_DRIVER_OPTIONS_H

#include "compiler/driver/driver.h"

typedef struct IrcOptionDef IrcOptionDef;

// Gives null, or what is wrong, in `arena`, having changed nothing. `value` must outlive `field`.
typedef const char *IrcOptionReader(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field);

struct IrcOptionDef {
  const char *spelling;   // With its dashes.
  size_t field;           // Its offset in IrcOptions.
  IrcOptionReader *read;  // Null for a flag, which takes no value and sets a bool.
  const char *choices;    // For the readers that have them, separated by '|'.
};

extern const IrcOptionDef irc_option_defs[];  // Ends with a null spelling.

IrcOptions irc_default_options(void);
// These answer as an IrcOptionReader does.
const char *irc_apply_option(IrcArena *arena, IrcOptions *options, const IrcOptionDef *def, const char *value);
// `word` is one whole option: "-O0", "--single-file" or "--fp=fast".
const char *irc_apply_option_word(IrcArena *arena, IrcOptions *options, const char *word);

#endif

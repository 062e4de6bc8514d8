#include "compiler/opgen/write.h"

const char *shared_array(SharedArrays *arrays, const char *type, const char *items) {
  IrcArena *arena = arrays->names.arena;
  IrcNameEntry *entry = irc_names_entry(&arrays->names, irc_str(irc_format(arena, "%s %s", type, items)));
  if (!entry->number) {
    entry->number = arrays->names.count;
    irc_putf(arrays->out, "static const %s array%zu[] = {\n%s};\n", type, entry->number, items);
  }
  return irc_format(arena, "array%zu", entry->number);
}

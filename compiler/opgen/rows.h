// The syntax of .ops files. A row is a line `KIND NAME` or `KIND NAME : FAMILY`, then indented `KEY VALUE`
// fields. A line indented further continues its field. `#` starts a comment line.
#ifndef IRC_OPGEN_ROWS_H
#define IRC_OPGEN_ROWS_H

#include "compiler/support/text.h"

typedef struct Row Row;
typedef IRC_LIST(const char *) Words;

typedef struct {
  const char *key, *value;
  const Row *row;  // The row that wrote it, which may be a family.
} Field;

struct Row {
  const char *kind, *name;
  const char *family;      // Until its fields have been inherited.
  const char *dialect;     // The name of the first row of its file.
  IRC_LIST(Field) fields;  // Its family's come first.
  const char *path;
  size_t line;
};

typedef struct {
  IrcArena *arena;
  IRC_LIST(Row *) rows;
} Rows;

void read_rows(Rows *rows, const char *path);
// Once every file is read: puts the fields of each row's family before its own.
void inherit_families(Rows *rows);
// `kinds` is separated by spaces. Gives null if there is no such row.
const Row *find_row(const Rows *rows, const char *kinds, const char *name);
bool row_is(const Row *row, const char *kinds);
// The last field with that key, or null.
const char *field(const Row *row, const char *key);
// The values of all fields with that key, cut at `separator`, and trimmed.
Words field_items(IrcArena *arena, const Row *row, const char *key, char separator);
// The values of the fields with that key that the row has itself, or else that its nearest family has.
Words last_fields(IrcArena *arena, const Row *row, const char *key);
Words enum_cases(IrcArena *arena, const Row *enumeration);
Words split(IrcArena *arena, const char *text, char separator);
bool has_word(Words words, const char *word);
// `words.count` if it is not there.
size_t position_of(Words words, const char *word);

// A wrong row ends the build.
IRC_DOES_NOT_RETURN IRC_PRINTF(2) void reject(const Row *row, const char *format, ...);

// "scf.reduce.return" and "overflowFlags" as parts of C names.
const char *snake_case(IrcArena *arena, const char *name);
const char *upper_case(IrcArena *arena, const char *name);
// `(const TYPE[]){items...}`, or NULL if there are none.
const char *c_array(IrcArena *arena, const char *type, Words items);

#endif

#include "compiler/opgen/rows.h"

#include <stdlib.h>

#include "compiler/support/file.h"

void reject(const Row *row, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fprintf(stderr, "%s:%zu: error: ", row->path, row->line);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  exit(1);
}

Words split(IrcArena *arena, const char *text, char separator) {
  Words words = {0};
  for (IrcStr rest = irc_str(text); rest.length;) {
    IrcStr word = irc_str_trim(irc_str_split(&rest, separator));
    if (word.length) IRC_PUSH(arena, &words, irc_str_copy(arena, word).data);
  }
  return words;
}

size_t position_of(Words words, const char *word) {
  size_t at = 0;
  while (at < words.count && strcmp(words.items[at], word) != 0) at++;
  return at;
}

bool has_word(Words words, const char *word) { return position_of(words, word) < words.count; }

bool row_is(const Row *row, const char *kinds) { return irc_is_listed(kinds, irc_str(row->kind)); }

const Row *find_row(const Rows *rows, const char *kinds, const char *name) {
  for (size_t i = 0; i < rows->rows.count; i++)
    if (strcmp(rows->rows.items[i]->name, name) == 0 && row_is(rows->rows.items[i], kinds)) return rows->rows.items[i];
  return NULL;
}

const char *field(const Row *row, const char *key) {
  for (size_t i = row->fields.count; i--;)
    if (strcmp(row->fields.items[i].key, key) == 0) return row->fields.items[i].value;
  return NULL;
}

Words field_items(IrcArena *arena, const Row *row, const char *key, char separator) {
  Words all = {0};
  for (size_t i = 0; i < row->fields.count; i++) {
    if (strcmp(row->fields.items[i].key, key) != 0) continue;
    Words items = split(arena, row->fields.items[i].value, separator);
    IRC_PUSH_ALL(arena, &all, items);
  }
  return all;
}

Words last_fields(IrcArena *arena, const Row *row, const char *key) {
  Words values = {0};
  const Row *writer = NULL;
  for (const Field *f = row->fields.items; f && f < row->fields.items + row->fields.count; f++) {
    if (strcmp(f->key, key) != 0) continue;
    if (f->row != writer) values.count = 0;
    writer = f->row;
    IRC_PUSH(arena, &values, f->value);
  }
  return values;
}

Words enum_cases(IrcArena *arena, const Row *enumeration) {
  return field_items(arena, enumeration, field(enumeration, "bits") ? "bits" : "cases", ' ');
}

static void start_row(Rows *rows, Row *row, IrcStr line) {
  Words words = split(rows->arena, irc_str_copy(rows->arena, line).data, ' ');
  if (words.count != 2 && (words.count != 4 || strcmp(words.items[2], ":") != 0))
    reject(row, "expected KIND NAME [: FAMILY]");
  row->kind = words.items[0];
  row->name = words.items[1];
  if (!row_is(row, "dialect op family constraint type relation deftype defattr attribute enum function"))
    reject(row, "unknown kind of row '%s'", row->kind);
  if (find_row(rows, row->kind, row->name)) reject(row, "%s %s is declared twice", row->kind, row->name);
  if (row_is(row, "dialect")) row->dialect = row->name;
  if (!row->dialect) reject(row, "the first row must be the dialect's");
  if (words.count == 4) row->family = words.items[3];
  IRC_PUSH(rows->arena, &rows->rows, row);
}

// `depth` counts the rows that are waiting for this one.
static void inherit(Rows *rows, Row *row, size_t depth) {
  if (!row->family) return;
  Row *family = (Row *)find_row(rows, "family", row->family);
  if (!family) reject(row, "no family '%s' has been declared", row->family);
  if (depth > rows->rows.count) reject(row, "%s is its own family", row->name);
  inherit(rows, family, depth + 1);

  Row own = *row;
  row->family = NULL;
  memset(&row->fields, 0, sizeof row->fields);
  IRC_PUSH_ALL(rows->arena, &row->fields, family->fields);
  IRC_PUSH_ALL(rows->arena, &row->fields, own.fields);
}

void inherit_families(Rows *rows) {
  for (size_t i = 0; i < rows->rows.count; i++) inherit(rows, rows->rows.items[i], 0);
}

static void add_line(IrcArena *arena, Row *row, IrcStr line) {
  IrcStr rest = irc_str_trim(line);
  if (irc_str_starts_with(line, "   ") && row->fields.count) {
    Field *last = &IRC_LAST(row->fields);
    last->value = irc_format(arena, "%s %.*s", last->value, IRC_STR_ARGS(rest));
  } else {
    const char *key = irc_str_copy(arena, irc_str_split(&rest, ' ')).data;
    IRC_PUSH(arena, &row->fields, (Field){key, irc_str_copy(arena, irc_str_trim(rest)).data, row});
  }
}

// A dialect's later files, NAME_PART.ops, go on from NAME.ops. Null for any other file.
static const char *continued_dialect(const Rows *rows, const char *path) {
  const char *dialect = rows->rows.count ? IRC_LAST(rows->rows)->dialect : NULL;
  return dialect && strstr(path, irc_format(rows->arena, "%s/%s_", dialect, dialect)) ? dialect : NULL;
}

void read_rows(Rows *rows, const char *path) {
  IrcText text = irc_text(rows->arena->heap);
  Row *row = &(Row){.dialect = continued_dialect(rows, path), .path = path};
  if (!irc_read_file(path, &text)) reject(row, "cannot read the file");
  size_t number = 0;
  for (IrcStr rest = irc_text_str(&text); rest.length;) {
    IrcStr line = irc_str_split(&rest, '\n');
    number++;
    if (!irc_str_trim(line).length || irc_str_trim(line).data[0] == '#') continue;
    if (line.data[0] == ' ') {
      add_line(rows->arena, row, line);
    } else {
      row = irc_arena_copy(rows->arena, &(Row){.dialect = row->dialect, .path = path, .line = number}, 1, sizeof *row);
      start_row(rows, row, irc_str_trim(line));
    }
  }
}

const char *snake_case(IrcArena *arena, const char *name) {
  IrcText text = irc_text(arena->heap);
  bool is_camel_case = strpbrk(name, "abcdefghijklmnopqrstuvwxyz");  // A name such as LT is one word.
  for (; *name; name++) {
    bool is_capital = *name >= 'A' && *name <= 'Z';
    if ((is_capital && is_camel_case) || !irc_is_word_char(*name)) irc_put_char(&text, '_');
    if (irc_is_word_char(*name)) irc_put_char(&text, (char)(is_capital ? *name - 'A' + 'a' : *name));
  }
  return irc_text_finish(&text, arena).data;
}

const char *upper_case(IrcArena *arena, const char *name) {
  char *upper = (char *)snake_case(arena, name);
  for (char *c = upper; *c; c++)
    if (irc_is_letter(*c)) *c = (char)(*c - 'a' + 'A');
  return upper;
}

const char *c_array(IrcArena *arena, const char *type, Words items) {
  if (!items.count) return "NULL";
  IrcText text = irc_text(arena->heap);
  irc_putf(&text, "(const %s[]){", type);
  for (size_t i = 0; i < items.count; i++) irc_putf(&text, "%s%s", i ? ", " : "", items.items[i]);
  irc_put_char(&text, '}');
  return irc_text_finish(&text, arena).data;
}

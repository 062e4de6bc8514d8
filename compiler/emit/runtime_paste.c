#include <stdlib.h>

#include "compiler/emit/blobs.h"
#include "compiler/emit/runtime_text.h"

static const char LOCAL_INCLUDE[] = "#include \"runtime/";
static const char STACK_LINE[] = "\n * Stack: ";

typedef struct {
  IrcText *out;
  IrcArena arena;
  bool *is_pasted;  // By file.
  bool with_sources;
} Paster;

static size_t find_file(IrcStr name) {
  size_t file = 0;
  while (file < irc_runtime_file_count && !irc_str_is(name, irc_runtime_files[file].name)) file++;
  return file;
}

static bool is_header(size_t file) { return irc_str_ends_with(irc_str(irc_runtime_files[file].name), ".h"); }

// Few modules need these headers, so they are not in irc_rt.h. Each file of C holds those that it uses.
static bool is_optional(size_t file) {
  IrcStr name = irc_str(irc_runtime_files[file].name);
  return irc_str_starts_with(name, "numerics/") || irc_str_starts_with(name, "weights/") ||
         irc_str_starts_with(name, "omp/");
}

// A file comes after those that it includes, and a header's source straight after it.
static void paste(Paster *paster, size_t file) {
  if (file == irc_runtime_file_count || paster->is_pasted[file]) return;
  paster->is_pasted[file] = true;
  for (int is_writing = 0; is_writing < 2; is_writing++) {
    for (IrcStr rest = irc_runtime_files[file].text; rest.length;) {
      IrcStr line = irc_str_split(&rest, '\n');
      if (irc_str_starts_with(line, LOCAL_INCLUDE)) {
        line = irc_str_from(line, strlen(LOCAL_INCLUDE));
        paste(paster, find_file(irc_str_split(&line, '"')));
      } else if (is_writing) {
        irc_put_str(paster->out, line);
        irc_put_char(paster->out, '\n');
      }
    }
  }
  irc_put_char(paster->out, '\n');
  IrcStr name = irc_str(irc_runtime_files[file].name);
  if (paster->with_sources)
    paste(paster, find_file(irc_str(irc_format(&paster->arena, "%.*s.c", (int)name.length - 2, name.data))));
}

static Paster start(IrcText *out, bool with_sources) {
  Paster paster = {.out = out, .arena = irc_arena(out->heap), .with_sources = with_sources};
  paster.is_pasted = IRC_NEW_ARRAY(&paster.arena, bool, irc_runtime_file_count);
  return paster;
}

static void paste_all(IrcText *out, bool headers) {
  Paster paster = start(out, false);
  for (size_t file = 0; file < irc_runtime_file_count; file++)
    paster.is_pasted[file] = is_header(file) != headers || is_optional(file);
  for (size_t file = 0; file < irc_runtime_file_count; file++) paste(&paster, file);
  irc_arena_free(&paster.arena);
  irc_align_for_pcc(out, NULL);
}

void irc_put_runtime_header(IrcText *out) {
  irc_put(out, "/* The runtime of irc. Compile irc_rt.c with the C that irc wrote, and link with -lm. */\n\n");
  paste_all(out, true);
}

void irc_put_runtime_source(IrcText *out) {
  irc_put(out, "/* The runtime of irc. */\n#define IRC_RUNTIME\n#include \"irc_rt.h\"\n\n");
  paste_all(out, false);
}

typedef struct {
  IrcStr rest;  // What follows "irc_", in lower case.
  size_t file;
} Prefix;

typedef IRC_LIST(Prefix) Prefixes;

static Prefixes read_prefixes(IrcArena *arena) {
  Prefixes prefixes = {0};
  for (size_t file = 0; file < irc_runtime_file_count; file++) {
    const char *list = strstr(irc_runtime_files[file].text.data, "Provides: ");
    for (IrcStr rest = list ? (IrcStr){list, strcspn(list, "\n")} : irc_str(""); rest.length;) {
      IrcStr word = irc_str_split(&rest, ' ');
      if (irc_str_starts_with(word, "irc_")) IRC_PUSH(arena, &prefixes, (Prefix){irc_str_from(word, 4), file});
    }
  }
  return prefixes;
}

bool irc_starts_in_any_case(IrcStr text, IrcStr prefix) {
  if (text.length < prefix.length) return false;
  for (size_t i = 0; i < prefix.length; i++)
    if ((text.data[i] | 0x20) != (prefix.data[i] | 0x20)) return false;
  return true;
}

static bool matches_in_any_case(const char *at, const char *end, IrcStr word) {
  return irc_starts_in_any_case((IrcStr){at, (size_t)(end - at)}, word);
}

static void paste_what_is_used(Paster *paster, Prefixes prefixes, IrcStr user) {
  const char *end = user.data + user.length;
  for (const char *at = user.data; (at = memchr(at, '_', (size_t)(end - at))); at++) {
    if (at - user.data < 3 || !matches_in_any_case(at - 3, end, irc_str("irc"))) continue;
    for (size_t i = 0; i < prefixes.count; i++)
      if (!paster->is_pasted[prefixes.items[i].file] && matches_in_any_case(at + 1, end, prefixes.items[i].rest))
        paste(paster, prefixes.items[i].file);
  }
}

static void paste_for(Paster *paster, const IrcStr *users, size_t user_count) {
  Prefixes prefixes = read_prefixes(&paster->arena);
  for (size_t i = 0; i < user_count; i++)
    if (users[i].length) paste_what_is_used(paster, prefixes, users[i]);
  irc_arena_free(&paster->arena);
}

void irc_put_optional_runtime(IrcText *out, IrcStr user) {
  Paster paster = start(out, false);
  for (size_t file = 0; file < irc_runtime_file_count; file++) paster.is_pasted[file] = !is_optional(file);
  paste_for(&paster, &user, 1);
}

void irc_put_needed_runtime(IrcText *out, const IrcStr *users, size_t user_count, bool with_sources) {
  Paster paster = start(out, with_sources);
  paste(&paster, find_file(irc_str("base.h")));
  paste_for(&paster, users, user_count);
}

static bool is_for_kernels(size_t file) {
  return irc_str_starts_with(irc_str(irc_runtime_files[file].name), "kernels/");
}

void irc_put_kernel_headers(IrcText *out, const IrcStr *users, size_t user_count) {
  Paster paster = start(out, false);
  for (size_t file = 0; file < irc_runtime_file_count; file++) paster.is_pasted[file] = !is_for_kernels(file);
  paste_for(&paster, users, user_count);
}

IrcStrs irc_kernel_header_prefixes(IrcArena *arena) {
  Prefixes all = read_prefixes(arena);
  IrcStrs prefixes = {0};
  for (size_t i = 0; i < all.count; i++)
    if (is_for_kernels(all.items[i].file)) IRC_PUSH(arena, &prefixes, all.items[i].rest);
  return prefixes;
}

IrcRuntimeStack irc_runtime_stack(IrcArena *scratch, IrcStr function) {
  IrcRuntimeStack stack = {{0}};
  Prefixes prefixes = read_prefixes(scratch);
  if (!irc_str_starts_with(function, "irc_")) return stack;

  for (size_t i = 0; i < prefixes.count; i++) {
    if (!irc_starts_in_any_case(irc_str_from(function, strlen("irc_")), prefixes.items[i].rest)) continue;

    char *numbers = strstr(irc_runtime_files[prefixes.items[i].file].text.data, STACK_LINE);
    if (numbers) numbers += strlen(STACK_LINE);
    for (size_t target = 0; numbers && target < IRC_STACK_TARGETS; target++)
      stack.bytes[target] += strtol(numbers, &numbers, 10);
  }
  return stack;
}

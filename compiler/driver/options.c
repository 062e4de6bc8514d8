#include "compiler/driver/options.h"

#include <stdlib.h>

#include "compiler/driver/pipeline.h"
#include "compiler/ir/upgrade.h"

static const char *choose(IrcArena *arena, const IrcOptionDef *def, const char *value, uint32_t *position) {
  IrcStr rest = irc_str(def->choices);
  for (*position = 0; rest.length; ++*position)
    if (irc_str_is(irc_str_split(&rest, '|'), value)) return NULL;
  return irc_format(arena, "%s takes %s, not '%s'", def->spelling, def->choices, value);
}

// The first choice is false, and the others true.
static const char *read_switch(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  uint32_t position;
  const char *fault = choose(arena, def, value, &position);
  if (!fault) *(bool *)field = position > 0;
  return fault;
}

static const char *read_index_bits(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  uint32_t position;
  const char *fault = choose(arena, def, value, &position);
  if (!fault) *(uint32_t *)field = 32u << position;
  return fault;
}

static const char *read_mlir_version(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  uint32_t position;
  const char *fault = choose(arena, def, value, &position);
  if (!fault)
    *(uint32_t *)field = (uint32_t)irc_min(IRC_OLDEST_MLIR + position, IRC_NEWEST_MLIR);  // 23 means the same.
  return fault;
}

static const char *read_util_abi(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  uint32_t position;
  const char *fault = choose(arena, def, value, &position);
  if (!fault) *(IrcUtilAbi *)field = (IrcUtilAbi)position;
  return fault;
}

static const char *read_text(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  (void)arena;
  (void)def;
  *(const char **)field = value;
  return NULL;
}

// Its one choice, if it has one, may stand for the list.
static const char *read_passes(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  IrcStr unknown = irc_first_unknown_pass(value);
  if (unknown.data && !(def->choices && strcmp(value, def->choices) == 0))
    return irc_format(arena, "there is no pass '%.*s'", IRC_STR_ARGS(unknown));
  return read_text(arena, def, value, field);
}

static const char *read_prefix(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  const char *end = value;
  while (irc_is_word_char(*end)) end++;
  if (*end || irc_is_digit(*value))
    return irc_format(arena, "%s takes the start of a name in C, not '%s'", def->spelling, value);
  return read_text(arena, def, *value ? value : NULL, field);
}

static const char *read_name(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  if (!*value || read_prefix(arena, def, value, field))
    return irc_format(arena, "%s takes a name in C, not '%s'", def->spelling, value);
  return NULL;
}

static const char *read_part_count(IrcArena *arena, const IrcOptionDef *def, const char *value, void *field) {
  enum { MOST_PARTS = 1000 };
  char *end;
  long count = strtol(value, &end, 10);
  if (*end || count < 1 || count > MOST_PARTS)
    return irc_format(arena, "%s takes a number from 1 to %d, not '%s'", def->spelling, MOST_PARTS, value);
  *(uint32_t *)field = (uint32_t)count;
  return NULL;
}

#define FIELD(name) .field = offsetof(IrcOptions, name)

const IrcOptionDef irc_option_defs[] = {
    {"-O", FIELD(optimizes), read_switch, "0|1|2|3"},
    {"--single-file", FIELD(emit.is_single_file)},
    {"--no-main", FIELD(emit.omits_main)},
    {"--checks", FIELD(adds_checks)},
    {"--arena", FIELD(uses_arena)},
    {"--in-place", FIELD(updates_in_place)},
    {"--prefix", FIELD(emit.prefix), read_prefix},
    {"--name", FIELD(emit.name), read_name},
    {"--weights", FIELD(emit.weights), read_text},
    {"--split", FIELD(emit.part_count), read_part_count},
    {"--line-directives", FIELD(emit.has_line_directives)},
    {"--report", FIELD(reports)},
    {"--profile", FIELD(profiles)},
    {"--dispatch", FIELD(emit.dispatches)},
    {"--index-bits", FIELD(index_bits), read_index_bits, "32|64"},
    {"--fp", FIELD(has_fast_floats), read_switch, "exact|fast"},
    {"--mlir-version", FIELD(mlir_version), read_mlir_version, "16|17|18|19|20|21|22|23"},
    {"--util-abi", FIELD(util.abi), read_util_abi, "head|0.0.5|0.0.4"},
    {"--util-masks", FIELD(util.masks), read_text},
    {"--emit", FIELD(emits_mlir), read_switch, "c|mlir"},
    {"--generic", FIELD(is_generic)},
    {"--passes", FIELD(passes), read_passes},
    {"--print-after", FIELD(print_after), read_passes, "all"},
    {"--verify-each", FIELD(verifies_each_pass)},
    {"--time-passes", FIELD(times_passes)},
    {0},
};

IrcOptions irc_default_options(void) { return (IrcOptions){.optimizes = true}; }

const char *irc_apply_option(IrcArena *arena, IrcOptions *options, const IrcOptionDef *def, const char *value) {
  void *field = (char *)options + def->field;
  if (!def->read != !value) return irc_format(arena, "%s %s value", def->spelling, value ? "takes no" : "needs a");
  if (def->read) return def->read(arena, def, value, field);
  *(bool *)field = true;
  return NULL;
}

const char *irc_apply_option_word(IrcArena *arena, IrcOptions *options, const char *word) {
  bool is_long = irc_str_starts_with(irc_str(word), "--");
  IrcStr spelling = {word, is_long ? strcspn(word, "=") : irc_min(strlen(word), 2)};
  const char *value = word[spelling.length] ? word + spelling.length + is_long : NULL;
  for (const IrcOptionDef *def = irc_option_defs; def->spelling; def++)
    if (irc_str_is(spelling, def->spelling)) return irc_apply_option(arena, options, def, value);
  return irc_format(arena, "there is no option '%s'", word);
}

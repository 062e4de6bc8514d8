// Under --profile: the table of layers, the functions by which the module fills it, and those by which a host reads it.
#include "compiler/emit/emitter.h"

enum { TEXTS_PER_ROW = 3 };

static const char *prefix_of(const IrcEmitter *e) { return e->options.prefix ? e->options.prefix : ""; }

void irc_declare_profile(IrcEmitter *e, IrcText *external, IrcText *shared) {
  const char *prefix = prefix_of(e);
  irc_putf(external, "const irc_timing_row *%sirc_profile_rows(size_t *count);\n", prefix);
  irc_putf(external, "void %sirc_profile_print(void);\nvoid %sirc_profile_reset(void);\n", prefix, prefix);

  const char *table = irc_format(&e->ctx->scratch, "%sirc_profile_table", prefix);
  irc_putf(shared, "IRC_SHARED extern irc_timing_table %s;\n", table);
  irc_putf(shared, "IRC_INLINE void irc_profile_enter(void) { irc_timing_enter(&%s); }\n", table);
  irc_putf(shared, "IRC_INLINE void irc_profile_leave(void) { irc_timing_leave(&%s); }\n", table);
  irc_put(shared, "IRC_INLINE void irc_profile_add(irc_index row, uint64_t start, uint64_t operations) {\n");
  irc_putf(shared, "  irc_timing_add(&%s.rows[row], start, operations);\n}\n", table);
}

static void put_row(IrcEmitter *e, IrcAttrs texts) {
  irc_put(e->out, "  {");
  for (size_t i = 0; i < TEXTS_PER_ROW; i++) {
    irc_put_c_string(e->out, i < texts.count ? texts.items[i]->bytes : irc_str(""));
    irc_put(e->out, ", ");
  }
  irc_put(e->out, "0, 0, 0},\n");
}

void irc_define_profile(IrcEmitter *e) {
  IrcAttrs rows = e->profile->items;
  const char *prefix = prefix_of(e), *table = irc_format(&e->ctx->scratch, "%sirc_profile_table", prefix);

  // No array may be empty.
  irc_put(e->out, "\nstatic irc_timing_row irc_profile_layers[] = {\n");
  for (size_t i = 0; i < rows.count; i++) put_row(e, rows.items[i]->items);
  if (!rows.count) put_row(e, (IrcAttrs){0});
  irc_putf(e->out, "};\nirc_timing_table %s = {irc_profile_layers, %zu, 0, 0};\n", table, rows.count);

  irc_putf(e->out, "\nconst irc_timing_row *%sirc_profile_rows(size_t *count) {\n", prefix);
  irc_putf(e->out, "  *count = %s.count;\n  return %s.rows;\n}\n", table, table);
  irc_putf(e->out, "void %sirc_profile_print(void) { irc_timing_print(&%s); }\n", prefix, table);
  irc_putf(e->out, "void %sirc_profile_reset(void) { irc_timing_reset(&%s); }\n", prefix, table);
}

void irc_print_profile_at_exit(IrcEmitter *e) {
  if (e->profile) irc_putf(e->out, "  irc_timing_at_exit(%sirc_profile_print);\n", prefix_of(e));
}

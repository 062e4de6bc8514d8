// The `{-# ... #-}` sections of a file, which hold the blobs of resource constants.
#include "compiler/text/parser.h"

// A blob starts with its alignment, in four bytes.
static void parse_blob(IrcParser *p, IrcStr name) {
  const char *start = p->at;
  IrcStr bytes = irc_parse_hex(p);
  uint64_t alignment = bytes.length < 4 ? 0 : irc_int_from_bytes(NULL, 32, bytes.data).low;
  if (!alignment || alignment & (alignment - 1))
    irc_parse_error(p, start, "a resource must start with its alignment, a power of two, in four bytes");
  irc_add_resource(p->ctx, (IrcResource){name, irc_str_from(bytes, 4), (uint32_t)alignment});
}

// `name: { ... }` down to the entries, of which only the builtin dialect's blobs mean anything to irc.
static void parse_metadata_entry(IrcParser *p, size_t level, bool is_wanted) {
  const char *start = p->at;
  IrcStr name = irc_parse_name(p, "a key");
  irc_expect(p, ":");
  if (!level && !irc_str_is(name, "dialect_resources") && !irc_str_is(name, "external_resources"))
    irc_parse_error(p, start, "expected 'dialect_resources' or 'external_resources'");
  if (level == 2) {
    if (is_wanted) parse_blob(p, name);
    else if (!irc_accept(p, "true") && !irc_accept(p, "false")) irc_parse_string(p);
    return;
  }
  is_wanted = is_wanted && irc_str_is(name, level ? "builtin" : "dialect_resources");
  irc_expect(p, "{");
  for (size_t i = 0; irc_list_continues(p, i, "}"); i++) parse_metadata_entry(p, level + 1, is_wanted);
}

void irc_parse_file_metadata(IrcParser *p) {
  irc_expect(p, "{-#");
  for (size_t i = 0; irc_list_continues(p, i, "#-}"); i++) parse_metadata_entry(p, 0, true);
}

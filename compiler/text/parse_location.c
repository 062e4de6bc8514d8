#include "compiler/text/parser.h"

static void add_child(IrcParser *p, IrcAttr *location) {
  IRC_PUSH(&p->ctx->scratch, &location->items, irc_parse_location(p));
}

static int64_t parse_coordinate(IrcParser *p) {
  if (!irc_is_digit(*p->at)) irc_expected(p, "a line or a column");
  return (int64_t)irc_parse_number(p, irc_i32_type(p->ctx)).low;
}

// `:line`, `:line:column`, and then perhaps `to [line]:column`.
static IrcStr parse_range(IrcParser *p) {
  IrcInts range = {0};
  IRC_PUSH(&p->ctx->scratch, &range, parse_coordinate(p));
  if (irc_accept(p, ":")) IRC_PUSH(&p->ctx->scratch, &range, parse_coordinate(p));
  if (range.count == 2 && irc_accept(p, "to")) {
    IRC_PUSH(&p->ctx->scratch, &range, *p->at == ':' ? range.items[0] : parse_coordinate(p));
    irc_expect(p, ":");
    IRC_PUSH(&p->ctx->scratch, &range, parse_coordinate(p));
  }
  return (IrcStr){(const char *)range.items, range.count * sizeof *range.items};
}

static void parse_name_or_file(IrcParser *p, IrcAttr *location) {
  IRC_PUSH(&p->ctx->scratch, &location->items, irc_string_attr(p->ctx, irc_parse_string(p)));
  location->kind = irc_accept(p, ":") ? IRC_ATTR_LOC_FILE : IRC_ATTR_LOC_NAME;
  if (location->kind == IRC_ATTR_LOC_FILE) {
    location->bytes = parse_range(p);
  } else if (irc_accept(p, "(")) {
    add_child(p, location);
    irc_expect(p, ")");
  }
}

static void parse_callsite(IrcParser *p, IrcAttr *location) {
  location->kind = IRC_ATTR_LOC_CALLSITE;
  irc_expect(p, "(");
  add_child(p, location);
  irc_expect(p, "at");
  add_child(p, location);
  irc_expect(p, ")");
}

static void parse_fused(IrcParser *p, IrcAttr *location) {
  location->kind = IRC_ATTR_LOC_FUSED;
  location->number = irc_accept(p, "<");
  if (location->number) {
    IRC_PUSH(&p->ctx->scratch, &location->items, irc_parse_attr(p));
    irc_expect(p, ">");
  }
  irc_expect(p, "[");
  for (size_t i = 0; irc_list_continues(p, i, "]"); i++) add_child(p, location);
}

static const IrcAttr *require_location(IrcParser *p, const char *at, const IrcAttr *attr) {
  if (!irc_attr_is_location(attr))
    irc_parse_error(p, at, "expected a location, but found %s", irc_attr_text(p->ctx, attr));
  return attr;
}

const IrcAttr *irc_parse_location(IrcParser *p) {
  const char *start = p->at;
  if (*start == '#') return require_location(p, start, irc_parse_attr(p));
  IrcAttr location = {.kind = IRC_ATTR_LOC_UNKNOWN};
  irc_enter_nesting(p);
  if (*start == '"') parse_name_or_file(p, &location);
  else if (irc_accept(p, "callsite")) parse_callsite(p, &location);
  else if (irc_accept(p, "fused")) parse_fused(p, &location);
  else if (!irc_accept(p, "unknown")) irc_expected(p, "a location");
  const IrcAttr *attr = irc_intern_attr(p->ctx, &location);
  irc_leave_nesting(p, attr->extent);
  return attr;
}

static void give_location(IrcParser *p, IrcLateLocation to, const IrcAttr *location) {
  if (to.argument) irc_set_argument_debug_loc(p->ctx, to.owner, to.argument - 1, location);
  else if (to.owner != UINT32_MAX) irc_set_debug_loc(p->ctx, to.owner, location);
}

static void parse_trailing_location(IrcParser *p, const char *start, size_t argument) {
  if (!irc_accept(p, "loc")) return;
  IrcLateLocation late = {.owner = start ? irc_parser_loc(p, start) : UINT32_MAX, .argument = argument};
  irc_expect(p, "(");
  if (*p->at == '#') {
    late.at = p->at;
    late.alias = irc_parse_sigil_name(p, '#', "an alias");
    IRC_PUSH(&p->file_arena, &p->late_locations, late);
  } else {
    give_location(p, late, irc_parse_location(p));
  }
  irc_expect(p, ")");
}

void irc_parse_trailing_location(IrcParser *p, const char *start) { parse_trailing_location(p, start, 0); }

void irc_parse_argument_location(IrcParser *p, const char *start, size_t position) {
  parse_trailing_location(p, start, position + 1);
}

void irc_resolve_late_locations(IrcParser *p) {
  for (size_t i = 0; i < p->late_locations.count; i++) {
    IrcLateLocation late = p->late_locations.items[i];
    give_location(p, late, require_location(p, late.at, irc_resolve_alias(p, late.at, late.alias)));
  }
}

// Strings, attributes and types, by their numbers in the file's tables.
#include <inttypes.h>

#include "compiler/bytecode/encoding.h"

const IrcEncodedDialect *irc_encodings_of(IrcStr dialect) {
  static const IrcEncodedDialect *const known[] = {
      &irc_builtin_encodings,   &irc_quant_encodings, &irc_sdy_encodings,
      &irc_stablehlo_encodings, &irc_chlo_encodings,  &irc_vhlo_encodings,
  };
  for (size_t i = 0; i < IRC_COUNT(known); i++)
    if (irc_str_is(dialect, known[i]->name)) return known[i];
  return NULL;
}

// Text.

// A zero byte follows `text`.
static const void *parse_text(IrcReader *r, IrcLoc loc, IrcStr text, bool is_type) {
  IrcParser *p = &r->parser;
  r->text_loc = (IrcLoc)irc_max(loc, 1);
  r->ctx->source = text;
  p->end = text.data + text.length;
  p->aliases = (IrcTable){.arena = &p->file_arena};  // Each text numbers its distinct attributes afresh.

  irc_advance(p, text.data);
  const void *parsed = is_type ? (const void *)irc_parse_type(p) : irc_parse_attr(p);
  if (p->at != p->end) irc_expected(p, "the end of an attribute or a type");

  r->ctx->source = r->file;
  r->text_loc = 0;
  return parsed;
}

static const void *parse_spelling(IrcReader *r, IrcLoc loc, IrcText *spelling, bool is_type) {
  return parse_text(r, loc, irc_text_finish(spelling, &r->ctx->scratch), is_type);
}

const IrcAttr *irc_spelt_attr(IrcReader *r, IrcLoc loc, IrcText *spelling) {
  return parse_spelling(r, loc, spelling, false);
}

const IrcType *irc_spelt_type(IrcReader *r, IrcLoc loc, IrcText *spelling) {
  return parse_spelling(r, loc, spelling, true);
}

// Encodings.

enum { MOST_FIELDS = 10 };

static void spell_case(IrcStream *s, const char *cases, IrcText *text) {
  IrcStr rest = irc_str(cases);
  for (uint64_t earlier = irc_read_varint(s); earlier && rest.length; earlier--) irc_str_split(&rest, ' ');
  if (!rest.length) irc_damaged(s, "an enum has no such case");
  irc_put_str(text, irc_str_split(&rest, ' '));
}

static IrcText spell(IrcStream *s, const IrcEncoding *encoding) {
  IrcContext *ctx = s->reader->ctx;
  IrcStr fields[MOST_FIELDS] = {0};
  for (size_t i = 0; encoding->fields[i]; i++) {
    IrcText field = irc_text(ctx->heap);
    if (encoding->fields[i] == 'e') spell_case(s, encoding->cases, &field);
    else irc_spell_field(s, encoding->fields[i], &field);
    fields[i] = irc_text_finish(&field, &ctx->scratch);
  }

  IrcText text = irc_text(ctx->heap);
  bool is_optional = false;
  for (const char *c = encoding->spelling; *c; c++) {
    if (*c == '$') {
      irc_put_str(&text, fields[*++c - '0']);
    } else if (*c != '`') {
      irc_put_char(&text, *c);
    } else if (!is_optional && !fields[strchr(c, '$')[1] - '0'].length) {
      c = strchr(c + 1, '`');
    } else {
      is_optional = !is_optional;
    }
  }
  return text;
}

// It is kept as something of its own, as the text of a dialect that irc lacks would be.
static const void *stand_in(IrcReader *r, const IrcFileEntry *entry, bool is_type) {
  IrcLoc loc = irc_stream_loc(&entry->bytes);
  IrcStr text = irc_str(
      irc_format(&r->ctx->scratch, "%c%.*s.encoded<%u>", is_type ? '!' : '#', IRC_STR_ARGS(entry->dialect->name), loc));
  if (is_type) return irc_intern_type(r->ctx, &(IrcType){.kind = IRC_TYPE_OPAQUE, .text = text});
  return irc_intern_attr(r->ctx, &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = text});
}

static const void *decode_fields(IrcStream *s, const IrcEncoding *encoding, bool is_type) {
  IrcReader *r = s->reader;
  if (encoding->read_attr) return encoding->read_attr(s);
  if (encoding->read_type) return encoding->read_type(s);

  IrcLoc loc = irc_stream_loc(s);
  IrcText text = spell(s, encoding);
  if (is_type || *encoding->spelling == '#') return parse_spelling(r, loc, &text, is_type);
  return irc_intern_attr(r->ctx,
                         &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = irc_text_finish(&text, &r->ctx->scratch)});
}

static const void *decode(IrcReader *r, const IrcFileEntry *entry, bool is_type) {
  IrcStream s = entry->bytes;
  IrcLoc loc = irc_stream_loc(&s);
  if (entry->is_text) {
    if (s.at == s.end || s.end[-1]) irc_damaged(&s, "a text has no end");
    return parse_text(r, loc, (IrcStr){s.at, irc_stream_length(&s) - 1}, is_type);
  }

  const IrcEncodedDialect *dialect = entry->dialect->encodings;
  if (!dialect) return stand_in(r, entry, is_type);

  IrcEncodings known = is_type ? dialect->types : dialect->attrs;
  uint64_t code = irc_read_varint(&s);
  const IrcEncoding *encoding = code < known.count ? &known.items[code] : NULL;
  if (!encoding || !(encoding->spelling || encoding->read_attr || encoding->read_type)) {
    if (dialect->is_only_advice) return stand_in(r, entry, is_type);
    irc_reader_error(r, loc, "%s %s %" PRIu64 " is newer than irc, or damaged; write the module as text", dialect->name,
                     is_type ? "type" : "attribute", code);
  }

  const void *decoded = decode_fields(&s, encoding, is_type);
  irc_expect_end(&s, is_type ? "a type" : "an attribute");
  return decoded;
}

// An entry that refers to itself runs into the limit on nesting.
static const void *entry_numbered(const IrcStream *s, uint64_t number, bool is_type) {
  IrcReader *r = s->reader;
  IrcFileEntries entries = is_type ? r->types : r->attrs;
  IrcFileEntry *entry = &entries.items[irc_check_index(s, number, entries.count, is_type ? "type" : "attribute")];
  if (entry->decoded) return entry->decoded;

  IrcArenaMark mark = irc_arena_mark(&r->ctx->scratch);
  r->parser.at = entry->bytes.at;
  irc_enter_nesting(&r->parser);
  const void *decoded = decode(r, entry, is_type);
  r->parser.at = entry->bytes.at;
  irc_leave_nesting(&r->parser, is_type ? ((const IrcType *)decoded)->extent : ((const IrcAttr *)decoded)->extent);
  irc_arena_release(&r->ctx->scratch, mark);
  return entry->decoded = decoded;
}

// References.

IrcFileString *irc_read_string(IrcStream *s) {
  IrcReader *r = s->reader;
  return &r->strings.items[irc_check_index(s, irc_read_varint(s), r->strings.count, "string")];
}

const IrcAttr *irc_file_string_attr(IrcReader *r, IrcFileString *string) {
  if (!string->attr) string->attr = irc_string_attr(r->ctx, string->text);
  return string->attr;
}

const IrcAttr *irc_attr_numbered(const IrcStream *s, uint64_t number) { return entry_numbered(s, number, false); }
const IrcType *irc_type_numbered(const IrcStream *s, uint64_t number) { return entry_numbered(s, number, true); }
const IrcAttr *irc_read_attr(IrcStream *s) { return irc_attr_numbered(s, irc_read_varint(s)); }
const IrcType *irc_read_type(IrcStream *s) { return irc_type_numbered(s, irc_read_varint(s)); }

const IrcAttr *irc_read_attr_of_kind(IrcStream *s, IrcAttrKind kind, const char *what) {
  const IrcAttr *attr = irc_read_attr(s);
  if (attr->kind != kind) irc_damaged(s, "expected %s", what);
  return attr;
}

// A dialect may have locations of its own, which say nothing to irc.
const IrcAttr *irc_read_location(IrcStream *s) {
  const IrcAttr *attr = irc_read_attr(s);
  if (attr->kind == IRC_ATTR_OPAQUE) return irc_intern_attr(s->reader->ctx, &(IrcAttr){.kind = IRC_ATTR_LOC_UNKNOWN});
  if (!irc_attr_is_location(attr)) irc_damaged(s, "expected a location");
  return attr;
}

IrcAttrs irc_read_attrs(IrcStream *s) {
  IrcAttrs attrs = {0};
  for (size_t count = irc_read_count(s); attrs.count < count;)
    IRC_PUSH(&s->reader->ctx->scratch, &attrs, irc_read_attr(s));
  return attrs;
}

IrcTypes irc_read_types(IrcStream *s) {
  IrcTypes types = {0};
  for (size_t count = irc_read_count(s); types.count < count;)
    IRC_PUSH(&s->reader->ctx->scratch, &types, irc_read_type(s));
  return types;
}

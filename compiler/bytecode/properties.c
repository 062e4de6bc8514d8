// An op's properties, by the layout of the release that wrote them.
//
// Where the file leaves that open, each release that it allows is tried. A layout fits if it takes up exactly the bytes
// that are there, and those that fit must agree. So nothing here fails on the first wrong number.
#include "compiler/bytecode/layouts.h"
#include "compiler/ir/upgrade.h"

enum { MOST_SEGMENTS = 64, WIDEST_SEGMENT_INDEX = 8 };

typedef struct {
  const IrcOpDef *def;
  IrcProperties by_release[IRC_NEWEST_MLIR + 1];
} Layouts;

typedef struct {
  IrcStream stream;
  bool fits;
} Attempt;

static uint64_t take_number(Attempt *attempt) {
  attempt->fits = attempt->fits && attempt->stream.at < attempt->stream.end;
  return attempt->fits ? irc_read_varint(&attempt->stream) : 0;
}

static const IrcAttr *take_attr(Attempt *attempt, bool is_optional) {
  uint64_t number = take_number(attempt);
  if (is_optional && !number) return NULL;

  attempt->fits =
      attempt->fits && (!is_optional || number & 1) && number >> is_optional < attempt->stream.reader->attrs.count;
  return attempt->fits ? irc_attr_numbered(&attempt->stream, number >> is_optional) : NULL;
}

// The sizes in turn, or only those that are not zero, each with its position in its low bits.
static const IrcAttr *take_segments(Attempt *attempt, size_t expected) {
  IrcContext *ctx = attempt->stream.reader->ctx;
  IrcInts sizes = {IRC_NEW_ARRAY(&ctx->scratch, int64_t, MOST_SEGMENTS), irc_min(expected, MOST_SEGMENTS), 0};
  uint64_t header = take_number(attempt), count = header >> 1;
  bool is_sparse = header & 1;
  uint64_t position_bits = is_sparse && count ? take_number(attempt) : 0;
  attempt->fits = attempt->fits && position_bits <= WIDEST_SEGMENT_INDEX;

  for (uint64_t i = 0; i < count && attempt->fits; i++) {
    uint64_t number = take_number(attempt), size = number >> position_bits;
    uint64_t position = is_sparse ? number - (size << position_bits) : i;
    attempt->fits = attempt->fits && position < MOST_SEGMENTS && size <= INT32_MAX;
    if (!attempt->fits) break;

    sizes.items[position] = (int64_t)size;
    sizes.count = irc_max(sizes.count, (size_t)position + 1);
  }
  return irc_dense_array_attr(ctx, irc_i32_type(ctx), sizes);
}

static size_t segment_count(const IrcOpDef *def) {
  bool has_bundles = def->traits & IRC_TRAIT_BUNDLES || !(def->traits & IRC_TRAIT_SEGMENTS);
  return (size_t)def->operand_count + def->successor_count + has_bundles;
}

// Null if it is absent.
static const IrcAttr *take_value(Attempt *attempt, IrcPropertyKind kind, const IrcOpDef *def) {
  IrcContext *ctx = attempt->stream.reader->ctx;
  switch (kind) {
    case IRC_PROPERTY_REQUIRED: return take_attr(attempt, false);
    case IRC_PROPERTY_OPTIONAL: return take_attr(attempt, true);
    case IRC_PROPERTY_FLAGS: {
      uint64_t flags = take_number(attempt);
      return flags ? irc_integer_attr(ctx, irc_i32_type(ctx), (int64_t)(flags & INT32_MAX)) : NULL;
    }
    case IRC_PROPERTY_UNIT:
      attempt->fits = attempt->fits && attempt->stream.at < attempt->stream.end;
      return attempt->fits && irc_read_byte(&attempt->stream) ? irc_unit_attr(ctx) : NULL;
    default: return take_segments(attempt, segment_count(def));
  }
}

// Gives a dictionary, or null if the layout does not fit.
static const IrcAttr *try_layout(const IrcStream *properties, IrcProperties layout, const IrcOpDef *def) {
  IrcContext *ctx = properties->reader->ctx;
  Attempt attempt = {*properties, true};
  IrcAttrs entries = {0};
  for (size_t i = 0; i < layout.count; i++) {
    const IrcAttr *value = take_value(&attempt, layout.items[i].kind, def);
    if (!value) continue;
    IRC_PUSH(&ctx->scratch, &entries, layout.items[i].name);
    IRC_PUSH(&ctx->scratch, &entries, value);
  }
  return attempt.fits && attempt.stream.at == attempt.stream.end ? irc_dictionary_attr(ctx, entries) : NULL;
}

static const Layouts *layouts_of(IrcReader *r, const IrcFileOp *op) {
  if (op->name->layout) return op->name->layout;

  IrcOpDraft draft = {.loc = op->loc};
  if (!irc_draft_find(&r->parser.assembler, &draft, op->name->name))
    irc_draft_unknown(&r->parser.assembler, &draft, op->name->name);

  Layouts *layouts = IRC_NEW(r->arena, Layouts);
  layouts->def = draft.def;
  for (uint32_t release = r->oldest_release; release <= r->newest_release; release++)
    layouts->by_release[release] = irc_property_layout(r, op->name->name, draft.def, release);
  return op->name->layout = layouts;
}

static const IrcAttr *read_by_layout(IrcReader *r, const IrcFileOp *op) {
  const Layouts *layouts = layouts_of(r, op);
  const IrcAttr *found = NULL;
  bool is_ambiguous = false;
  for (uint32_t release = r->oldest_release; release <= r->newest_release; release++) {
    const IrcAttr *dictionary = try_layout(op->properties, layouts->by_release[release], layouts->def);
    is_ambiguous = is_ambiguous || (found && dictionary && dictionary != found);
    if (dictionary) found = dictionary;
  }

  if (!found || is_ambiguous)
    irc_reader_error(r, op->loc,
                     "'%s' op has properties that irc cannot tell apart: bytecode does not name them, and they change "
                     "between releases; write the module as text, or with --emit-bytecode-version=4",
                     op->name->name.data);
  return found;
}

void irc_read_properties(IrcReader *r, const IrcFileOp *op, IrcAttrs *entries) {
  IrcStream s = *op->properties;
  irc_spend(r, op->loc, irc_stream_length(&s));

  // A tool that did not know the op has kept them as one dictionary.
  const IrcAttr *dictionary =
      op->name->was_registered ? read_by_layout(r, op) : irc_read_attr_of_kind(&s, IRC_ATTR_DICTIONARY, "properties");
  irc_spend(r, op->loc, dictionary->items.count);
  IRC_PUSH_ALL(&r->ctx->scratch, entries, dictionary->items);
}

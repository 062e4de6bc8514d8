// The header of a file, and the sections that hold its tables.
#include <inttypes.h>

#include "compiler/bytecode/encoding.h"
#include "compiler/ir/upgrade.h"

enum { RESOURCE_BLOB = 0, LONGEST_NAME = 256 };

// The one release whose layouts are known only as those of the releases around it.
enum { UNTABULATED_RELEASE = 18 };

// MLIR signs a file as "MLIR19.1.7". "MLIR20.0.0git" is somewhere between 19 and 20.
static void date_by_producer(IrcReader *r, IrcStr producer) {
  uint32_t release = 0;
  if (irc_str_starts_with(producer, "MLIR"))
    for (size_t at = strlen("MLIR"); irc_is_digit(producer.data[at]) && release < 1000; at++)
      release = release * 10 + (uint32_t)(producer.data[at] - '0');

  bool is_known = release >= IRC_OLDEST_MLIR;
  uint32_t oldest = release - irc_str_ends_with(producer, "git");
  r->oldest_release = is_known ? (uint32_t)irc_min(oldest, IRC_NEWEST_MLIR) : IRC_OLDEST_MLIR;
  r->newest_release = is_known ? (uint32_t)irc_min(release, IRC_NEWEST_MLIR) : IRC_NEWEST_MLIR;
  r->oldest_release -= r->oldest_release == UNTABULATED_RELEASE;
  r->newest_release += r->newest_release == UNTABULATED_RELEASE;
}

static void read_header(IrcStream *s) {
  IrcReader *r = s->reader;
  irc_read_bytes(s, strlen(IRC_BYTECODE_MAGIC));
  r->version = irc_read_varint(s);
  if (r->version > IRC_NEWEST_BYTECODE)
    irc_reader_error(r, 0,
                     "this is version %" PRIu64
                     " of MLIR's bytecode, and irc reads up to %d; write it as text, or with "
                     "--emit-bytecode-version=%d",
                     r->version, IRC_NEWEST_BYTECODE, IRC_NEWEST_BYTECODE);

  // A zero byte follows the file.
  IrcStr producer = irc_read_bytes(s, strlen(s->at) + 1);
  producer.length--;
  date_by_producer(r, producer);
}

// The lengths come first, from the last string's. Each includes a zero byte.
static void read_strings(IrcStream *s) {
  IrcReader *r = s->reader;
  r->strings.count = irc_read_count(s);
  r->strings.items = IRC_NEW_ARRAY(r->arena, IrcFileString, r->strings.count);

  for (size_t i = r->strings.count; i--;) {
    size_t length = irc_read_count(s);
    if (!length) irc_damaged(s, "a string has no end");
    s->end -= length;
    r->strings.items[i].text = (IrcStr){s->end, length - 1};
  }
  irc_expect_end(s, "the lengths of the strings");
}

// A name in a table that has a flag for each from `flagged_since` on. It is safe to put in a message.
static IrcStr read_name(IrcStream *s, uint64_t flagged_since, bool *flag) {
  IrcReader *r = s->reader;
  uint64_t number = r->version >= flagged_since ? irc_read_flagged(s, flag) : irc_read_varint(s);
  IrcStr name = r->strings.items[irc_check_index(s, number, r->strings.count, "string")].text;

  bool is_name = name.length && name.length <= LONGEST_NAME;
  for (size_t i = 0; is_name && i < name.length; i++)
    is_name = irc_is_word_char(name.data[i]) || (name.data[i] && strchr(".$-", name.data[i]));
  if (!is_name) irc_damaged(s, "the name of a dialect or an op is not a name");
  return name;
}

static const IrcFileDialect *read_dialect(IrcStream *s) {
  IrcReader *r = s->reader;
  return &r->dialects.items[irc_check_index(s, irc_read_varint(s), r->dialects.count, "dialect")];
}

static void read_dialects(IrcStream *s) {
  IrcReader *r = s->reader;
  for (size_t count = irc_read_count(s); r->dialects.count < count;) {
    bool has_version = false;
    unsigned id;
    IrcStr name = read_name(s, IRC_WITH_DIALECT_VERSIONS, &has_version);
    if (has_version) irc_read_section(s, &id);
    IRC_PUSH(r->arena, &r->dialects, (IrcFileDialect){name, irc_encodings_of(name)});
    r->has_vhlo = r->has_vhlo || irc_str_is(name, "vhlo");
  }
}

static void read_op_names(IrcStream *s) {
  IrcReader *r = s->reader;
  if (r->version >= IRC_WITH_OPTIONAL_LOCATIONS) irc_read_varint(s);  // Their number.

  while (s->at < s->end) {
    IrcStr dialect = read_dialect(s)->name;
    for (size_t count = irc_read_count(s); count; count--) {
      IrcFileOpName op = {.was_registered = true};
      IrcStr name = read_name(s, IRC_WITH_PROPERTIES, &op.was_registered);
      op.name = irc_str(irc_format(r->arena, "%.*s.%.*s", IRC_STR_ARGS(dialect), IRC_STR_ARGS(name)));
      IRC_PUSH(r->arena, &r->op_names, op);
    }
  }
}

// The sizes come in runs of one dialect.
static void read_entries(IrcStream *sizes, IrcStream *bytes, size_t total, IrcFileEntries *entries) {
  while (entries->count < total) {
    const IrcFileDialect *dialect = read_dialect(sizes);
    for (size_t count = irc_read_count(sizes); count; count--) {
      bool is_encoded;
      uint64_t size = irc_read_flagged(sizes, &is_encoded);
      IRC_PUSH(sizes->reader->arena, entries, (IrcFileEntry){dialect, irc_read_part(bytes, size), !is_encoded, NULL});
    }
  }
  if (entries->count != total) irc_damaged(sizes, "it has more attributes or types than it says");
}

static void read_attrs_and_types(IrcStream *sizes, IrcStream *bytes) {
  size_t attr_count = irc_read_count(sizes);
  size_t type_count = irc_read_count(sizes);
  read_entries(sizes, bytes, attr_count, &sizes->reader->attrs);
  read_entries(sizes, bytes, type_count, &sizes->reader->types);
  irc_expect_end(sizes, "the sizes of the types");
}

static void read_property_table(IrcStream *s) {
  IrcReader *r = s->reader;
  for (size_t count = irc_read_count(s); r->properties.count < count;)
    IRC_PUSH(r->arena, &r->properties, irc_read_part(s, irc_read_varint(s)));
}

// Its bytes stay in the file.
static void add_blob(IrcStream *s, IrcFileString *name) {
  IrcReader *r = s->reader;
  uint64_t alignment = irc_read_varint(s);
  uint64_t length = irc_read_varint(s);
  irc_skip_padding(s, alignment);

  irc_spend(r, irc_stream_loc(s), name->text.length);
  irc_add_resource(r->ctx, (IrcResource){name->text, irc_read_bytes(s, length), (uint32_t)alignment});
}

// `dialect` is null for a group that belongs to a tool. Only the builtin dialect's blobs mean anything to irc.
static void read_resource_group(IrcStream *sizes, IrcStream *bytes, const IrcFileDialect *dialect) {
  IrcReader *r = sizes->reader;
  for (size_t count = irc_read_count(sizes); count; count--) {
    IrcFileString *name = irc_read_string(sizes);
    IrcStream value = irc_read_part(bytes, irc_read_varint(sizes));
    bool is_blob = irc_read_byte(sizes) == RESOURCE_BLOB;
    if (!dialect) continue;

    IRC_PUSH(r->arena, &r->resource_names, name);
    if (is_blob && irc_stream_length(&value) && irc_str_is(dialect->name, "builtin")) add_blob(&value, name);
  }
}

static void read_resources(IrcStream *sizes, IrcStream *bytes) {
  for (size_t count = irc_read_count(sizes); count; count--) {
    irc_read_string(sizes);
    read_resource_group(sizes, bytes, NULL);
  }
  while (sizes->at < sizes->end) read_resource_group(sizes, bytes, read_dialect(sizes));
}

IrcStream irc_read_container(IrcReader *r) {
  IrcStream file = {r, r->file.data, r->file.data + r->file.length}, sections[IRC_SECTION_COUNT] = {0};
  read_header(&file);
  while (file.at < file.end) {
    unsigned id;
    IrcStream section = irc_read_section(&file, &id);
    if (sections[id].at) irc_damaged(&section, "it has section %u twice", id);
    sections[id] = section;
  }

  bool has_resources = sections[IRC_SECTION_RESOURCES].at || sections[IRC_SECTION_RESOURCE_SIZES].at;
  unsigned last_needed = has_resources ? IRC_SECTION_RESOURCE_SIZES : IRC_SECTION_OPS;
  for (unsigned id = 0; id <= last_needed; id++)
    if (!sections[id].at) irc_damaged(&file, "section %u is missing; the file may be cut short", id);

  read_strings(&sections[IRC_SECTION_STRINGS]);
  read_dialects(&sections[IRC_SECTION_DIALECTS]);
  read_op_names(&sections[IRC_SECTION_DIALECTS]);
  read_attrs_and_types(&sections[IRC_SECTION_ENTRY_SIZES], &sections[IRC_SECTION_ENTRIES]);
  if (irc_stream_length(&sections[IRC_SECTION_PROPERTIES])) read_property_table(&sections[IRC_SECTION_PROPERTIES]);
  if (has_resources) read_resources(&sections[IRC_SECTION_RESOURCE_SIZES], &sections[IRC_SECTION_RESOURCES]);
  return sections[IRC_SECTION_OPS];
}

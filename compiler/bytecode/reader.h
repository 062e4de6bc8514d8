// What the files of the bytecode reader share.
//
// A file is tables of strings, op names, attributes, types, properties and resources, and a tree of ops that refers to
// their entries by number. container.c finds the tables, tree.c decodes the ops, and build.c assembles them. An
// attribute or type is decoded when it is first used. An error jumps out of the whole read, so no caller checks for
// one.
#ifndef IRC_BYTECODE_READER_H
#define IRC_BYTECODE_READER_H

#include "compiler/text/parser.h"

// The versions of the container, by what each added.
enum {
  IRC_WITH_DIALECT_VERSIONS = 1,
  IRC_WITH_REGION_SECTIONS = 2,
  IRC_WITH_USE_ORDERS = 3,
  IRC_WITH_OPTIONAL_LOCATIONS = 4,
  IRC_WITH_PROPERTIES = 5,
  IRC_WITH_NATIVE_SEGMENTS = 6,
  IRC_NEWEST_BYTECODE = 6,
};

enum {
  IRC_SECTION_STRINGS,
  IRC_SECTION_DIALECTS,
  IRC_SECTION_ENTRIES,
  IRC_SECTION_ENTRY_SIZES,
  IRC_SECTION_OPS,
  IRC_SECTION_RESOURCES,
  IRC_SECTION_RESOURCE_SIZES,
  IRC_SECTION_DIALECT_VERSION,
  IRC_SECTION_PROPERTIES,
  IRC_SECTION_COUNT,
};

typedef struct IrcReader IrcReader;
typedef struct IrcEncodedDialect IrcEncodedDialect;

// A part of the file, of which what precedes `at` has been read.
typedef struct {
  IrcReader *reader;
  const char *at, *end;
} IrcStream;

typedef struct {
  IrcStr text;
  const IrcAttr *attr;  // Null until it is needed.
} IrcFileString;

typedef struct {
  IrcStr name;
  const IrcEncodedDialect *encodings;  // Null if irc knows none.
} IrcFileDialect;

// An attribute or a type.
typedef struct {
  const IrcFileDialect *dialect;
  IrcStream bytes;
  bool is_text;
  const void *decoded;
} IrcFileEntry;

typedef IRC_LIST(IrcFileEntry) IrcFileEntries;

typedef struct {
  IrcStr name;  // With its dialect.
  bool was_registered;
  const void *layout;  // Of its properties or VHLO attributes, once an op has needed it.
} IrcFileOpName;

struct IrcReader {
  IrcParser parser;  // For the entries that are text. It also has the assembler, the nesting and the jump.
  IrcContext *ctx;
  IrcArena *arena;  // For what lasts the whole read.
  IrcStr file;
  IrcLoc text_loc;  // While the parser reads a text: where that came from. Otherwise 0.
  uint64_t work_left;

  uint64_t version;
  // The releases of MLIR that may have written the file.
  uint32_t oldest_release, newest_release;
  bool has_vhlo;

  IRC_LIST(IrcFileString) strings;
  IRC_LIST(IrcFileDialect) dialects;
  IRC_LIST(IrcFileOpName) op_names;
  IrcFileEntries attrs, types;
  IRC_LIST(IrcStream) properties;
  IRC_LIST(IrcFileString *) resource_names;
};

// Streams.

static inline IrcLoc irc_stream_loc(const IrcStream *s) { return (IrcLoc)(s->at - s->reader->file.data); }
static inline size_t irc_stream_length(const IrcStream *s) { return (size_t)(s->end - s->at); }
IRC_DOES_NOT_RETURN IRC_PRINTF(3) void irc_reader_error(IrcReader *r, IrcLoc loc, const char *format, ...);
// "this bytecode is damaged: WHAT", at the stream's position.
IRC_DOES_NOT_RETURN IRC_PRINTF(2) void irc_damaged(const IrcStream *s, const char *format, ...);
// A few bytes can refer to an entry of any size. Whoever does work for each such use says how much, so that the total
// stays in proportion to the file.
void irc_spend(IrcReader *r, IrcLoc loc, size_t work);

uint8_t irc_read_byte(IrcStream *s);
IrcStr irc_read_bytes(IrcStream *s, uint64_t length);
IrcStream irc_read_part(IrcStream *s, uint64_t length);
uint64_t irc_read_varint(IrcStream *s);
int64_t irc_read_signed(IrcStream *s);
// A number whose lowest bit is a flag.
uint64_t irc_read_flagged(IrcStream *s, bool *flag);
// Of things that follow in the stream, each of at least a byte.
size_t irc_read_count(IrcStream *s);
size_t irc_check_count(const IrcStream *s, uint64_t count);
size_t irc_check_index(const IrcStream *s, uint64_t index, size_t count, const char *what);
// A count, and that many signed numbers. In the scratch arena.
IrcInts irc_read_ints(IrcStream *s);
IrcInt irc_read_bits(IrcStream *s, uint32_t width);
double irc_read_double(IrcStream *s);
void irc_skip_padding(IrcStream *s, uint64_t alignment);
IrcStream irc_read_section(IrcStream *s, unsigned *id);
void irc_expect_end(const IrcStream *s, const char *what);

// Reads the header and the tables, and gives the section of the ops.
IrcStream irc_read_container(IrcReader *r);

// Entries, by their numbers. Lists are in the scratch arena.

IrcFileString *irc_read_string(IrcStream *s);
const IrcAttr *irc_file_string_attr(IrcReader *r, IrcFileString *string);
const IrcAttr *irc_attr_numbered(const IrcStream *s, uint64_t number);
const IrcType *irc_type_numbered(const IrcStream *s, uint64_t number);
const IrcAttr *irc_read_attr(IrcStream *s);
const IrcAttr *irc_read_attr_of_kind(IrcStream *s, IrcAttrKind kind, const char *what);
const IrcAttr *irc_read_location(IrcStream *s);
const IrcType *irc_read_type(IrcStream *s);
IrcAttrs irc_read_attrs(IrcStream *s);
IrcTypes irc_read_types(IrcStream *s);

// These parse a spelling that the reader has made, and free it. The text parser then does all the checking.
const IrcAttr *irc_spelt_attr(IrcReader *r, IrcLoc loc, IrcText *spelling);
const IrcType *irc_spelt_type(IrcReader *r, IrcLoc loc, IrcText *spelling);

// The ops.

// A value is known by its type from the start, so that an op can be assembled before its operands are.
typedef struct {
  const IrcType *type;
  IrcValue *value;  // A placeholder if it was used before its definition.
} IrcFileValue;

typedef struct IrcFileRegion IrcFileRegion;

typedef struct {
  IrcFileOpName *name;
  IrcLoc loc;
  const IrcAttr *attrs;         // A dictionary, or null.
  const IrcStream *properties;  // Null if it has none.
  IRC_LIST(IrcFileValue) results;
  IRC_LIST(IrcFileValue *) operands;
  IRC_LIST(IrcBlock *) successors;
  IRC_LIST(IrcFileRegion) regions;
} IrcFileOp;

typedef struct {
  IrcBlock *block;  // With its arguments, and no ops yet.
  IRC_LIST(IrcFileOp) ops;
} IrcFileBlock;

struct IrcFileRegion {
  IrcRegion *region;
  IRC_LIST(IrcFileBlock) blocks;
};

// Decodes the ops at the top of the file, which belong in `body`.
IrcFileBlock irc_read_tree(IrcStream *s, IrcBlock *body);
void irc_build_tree(IrcReader *r, const IrcFileBlock *top);

// Appends the name and the value of each of the op's properties to `entries`, in the scratch arena.
void irc_read_properties(IrcReader *r, const IrcFileOp *op, IrcAttrs *entries);

#endif

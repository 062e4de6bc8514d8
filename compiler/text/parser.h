// What the parser's files, and the custom syntax of dialects, parse with.
// There are no tokens: `at` always rests on the first byte of the next thing, and each function reads what it
// expects there. An error jumps out of the whole parse, so no caller checks for one.
// Lists that these functions return are in the scratch arena, and last until the current op is built.
#ifndef IRC_TEXT_PARSER_H
#define IRC_TEXT_PARSER_H

#include "compiler/ir/assemble.h"

typedef struct IrcValueScope IrcValueScope;
typedef struct IrcBlockScope IrcBlockScope;

typedef struct {
  IrcLoc owner;     // Of an op or a block.
  size_t argument;  // 0 for an op, otherwise one more than the position of the block's argument.
  const char *at;
  IrcStr alias;
} IrcLateLocation;

struct IrcParser {
  IrcContext *ctx;
  const char *at, *end;
  size_t depth;
  const char *default_dialect;
  IrcArena file_arena;   // For what lasts the whole parse.
  IrcArena scope_arena;  // For names; released at the end of each isolated region.
  IrcAssembler assembler;
  IrcTable aliases;
  IRC_LIST(IrcLateLocation) late_locations;  // Aliases of locations may be defined after their uses.
  IrcValueScope *values;
  IrcBlockScope *blocks;
  jmp_buf on_error;
};

// Starts at the first byte of the context's source. The caller sets `on_error`.
void irc_parser_open(IrcParser *p, IrcContext *ctx);
void irc_parser_close(IrcParser *p);

// Bytes.

IRC_DOES_NOT_RETURN IRC_PRINTF(3) void irc_parse_error(IrcParser *p, const char *at, const char *format, ...);
// "expected WHAT", at the current position.
IRC_DOES_NOT_RETURN void irc_expected(IrcParser *p, const char *what);
static inline IrcLoc irc_parser_loc(const IrcParser *p, const char *at) { return (IrcLoc)(at - p->ctx->source.data); }
// Moves to `to`, and on past spaces and comments.
void irc_advance(IrcParser *p, const char *to);
// `text` is punctuation or a whole keyword.
bool irc_looking_at(const IrcParser *p, const char *text);
// A dictionary or a region, and not the `{-#` of the file's metadata.
bool irc_looking_at_brace(const IrcParser *p);
bool irc_accept(IrcParser *p, const char *text);
void irc_expect(IrcParser *p, const char *text);
// Reads the commas and the `close` of a list whose opening has been read:
//   for (size_t i = 0; irc_list_continues(p, i, ")"); i++) ...
bool irc_list_continues(IrcParser *p, size_t items_read, const char *close);
// Empty if there is none.
IrcStr irc_peek_identifier(const IrcParser *p);
IrcStr irc_parse_identifier(IrcParser *p, const char *what);
// A name with its sigil, such as %x, ^bb0 or #map.
IrcStr irc_parse_sigil_name(IrcParser *p, char sigil, const char *what);
// With its escapes decoded.
IrcStr irc_parse_string(IrcParser *p);
// An identifier or a string.
IrcStr irc_parse_name(IrcParser *p, const char *what);
// Where the number at `at` ends. `is_float` says whether it has a point.
const char *irc_scan_number(const char *at, bool *is_float);
int64_t irc_parse_int(IrcParser *p);
// `1, 2, 3` and then `close`.
IrcInts irc_parse_ints(IrcParser *p, const char *close);
// Where the bracket at `at`, and all that it holds, ends.
const char *irc_scan_balanced(IrcParser *p, const char *at);
void irc_enter_nesting(IrcParser *p);
// Also refuses what was just parsed if it is too large.
void irc_leave_nesting(IrcParser *p, IrcExtent extent);

// Types and attributes.

const IrcType *irc_parse_type(IrcParser *p);
// Gives null, having read nothing, if no type starts here.
const IrcType *irc_parse_optional_type(IrcParser *p);
// One or more, separated by commas.
IrcTypes irc_parse_types(IrcParser *p);
// What follows an arrow: one type, or any number in parentheses.
IrcTypes irc_parse_result_types(IrcParser *p);
const IrcType *irc_parse_function_type(IrcParser *p);
// `4x`, or `?x` for IRC_DYNAMIC.
int64_t irc_parse_dimension(IrcParser *p);
// The `<...>`, if any, of a dialect's type.
const IrcType *irc_parse_type_members(IrcParser *p, const IrcTypeDef *def);
// The definition of an alias such as #map or !pair, which was read at `at`.
const void *irc_resolve_alias(IrcParser *p, const char *at, IrcStr name);

// The text of an unknown dialect's type or attribute, from `name` to the end of its body, with aliases written out.
IrcStr irc_parse_opaque(IrcParser *p, IrcStr name);

const IrcAttr *irc_parse_attr(IrcParser *p);
// A number or elements of a type that the text leaves out.
const IrcAttr *irc_parse_attr_of_type(IrcParser *p, const IrcType *type);
// As a format or a field writes it.
const IrcAttr *irc_parse_declared_attr(IrcParser *p, const IrcAttrDef *def);
// What follows its `#name`.
const IrcAttr *irc_parse_dialect_attr(IrcParser *p, const IrcDialectAttrDef *def);
// `field = value, ...` and the closing `>`.
const IrcAttr *irc_parse_fields(IrcParser *p, const IrcDialectAttrDef *def);
const IrcAttr *irc_parse_dictionary(IrcParser *p);
// @name, as a string attribute.
const IrcAttr *irc_parse_symbol_name(IrcParser *p);
// The bits of a literal of an integer, index or float type.
IrcInt irc_parse_number(IrcParser *p, const IrcType *type);
// These follow their keyword. `type` is null if it is written after them.
const IrcAttr *irc_parse_dense(IrcParser *p, const IrcType *type);
const IrcAttr *irc_parse_sparse(IrcParser *p, const IrcType *type);
const IrcAttr *irc_parse_resource(IrcParser *p, const IrcType *type);
// The bytes of a string of 0x and hexadecimal digits, in the context's arena.
IrcStr irc_parse_hex(IrcParser *p);
// `{-# ... #-}`
void irc_parse_file_metadata(IrcParser *p);
// What is inside `loc(...)`.
const IrcAttr *irc_parse_location(IrcParser *p);
// Reads `loc(...)` if it is there, and gives it to the op that starts at `start`, unless that is null.
void irc_parse_trailing_location(IrcParser *p, const char *start);
// The same for an argument of the block that starts at `start`.
void irc_parse_argument_location(IrcParser *p, const char *start, size_t position);
void irc_resolve_late_locations(IrcParser *p);

// Reads a dimension or a symbol.
typedef const IrcAffine *IrcParseLeaf(IrcParser *p, void *data);
const IrcAffine *irc_parse_affine(IrcParser *p, IrcParseLeaf *parse_leaf, void *data);
// `(d0)[s0] -> (...)` or `(d0)[s0] : (...)`
const IrcAttr *irc_parse_map_or_set(IrcParser *p);

// Values, blocks and regions.

// A value that is defined later is a placeholder, with no owner, and no type until one is written.
IrcValue *irc_parse_operand(IrcParser *p);
// Any number, separated by commas.
IrcValues irc_parse_operands(IrcParser *p);
IrcValues irc_parse_enclosed_operands(IrcParser *p, const char *open, const char *close);
// Checks that the values have the types that were written for them at `at`.
void irc_check_types(IrcParser *p, const char *at, IrcValues values, IrcTypes types);
void irc_add_operand(IrcParser *p, IrcOpDraft *op, size_t group, IrcValue *value);
// Reads the name of an argument of the op's next region. Its type may be set later.
void irc_parse_entry_argument(IrcParser *p, IrcOpDraft *op, const IrcType *type);
// `^name`
IrcBlock *irc_parse_block_name(IrcParser *p);
// Reads `^name` or `^name(%a, %b : A, B)` as the op's next successor.
void irc_parse_successor(IrcParser *p, IrcOpDraft *op);
// Reads the op's next region, with `entry_arguments`. In custom form, adds the block and terminator that it implies.
IrcRegion *irc_parse_region(IrcParser *p, IrcOpDraft *op, bool is_custom);
static inline void irc_add_attrs(IrcParser *p, IrcOpDraft *op, const IrcAttr *dictionary) {
  irc_draft_add_attrs(&p->assembler, op, dictionary);
}
// The same for the dictionary that comes next, if one does.
void irc_parse_optional_attrs(IrcParser *p, IrcOpDraft *op);
static inline void irc_require_count(IrcParser *p, const IrcOpDraft *op, const char *what, size_t actual, size_t least,
                                     bool may_have_more) {
  irc_draft_require(&p->assembler, op, what, actual, least, may_have_more);
}
// Reads the name of an op, and begins its draft.
void irc_parse_op_name(IrcParser *p, IrcOpDraft *op);
// Reads one case of an enum, as a keyword or a string.
int64_t irc_parse_enum_case(IrcParser *p, const IrcEnumDef *def);

// Between the parser's own files.

void irc_parse_op(IrcParser *p, IrcBlock *block);
void irc_parse_format(IrcParser *p, IrcOpDraft *op);
void irc_parse_generic(IrcParser *p, IrcOpDraft *op);
void irc_parse_custom(IrcParser *p, IrcOpDraft *op);
// To read some text again, take the count before it, and forget the uses since.
size_t irc_count_forward_uses(const IrcParser *p);
void irc_forget_forward_uses(IrcParser *p, size_t count);
void irc_open_value_scope(IrcParser *p, bool is_isolated);
void irc_close_value_scope(IrcParser *p);
// A hint that `name` is about to be defined.
void irc_expect_definition(const IrcParser *p, IrcStr name);
// `values` are one block argument, or adjacent results of one op. `name` has its sigil.
void irc_define_values(IrcParser *p, IrcStr name, IrcValues values);

#endif

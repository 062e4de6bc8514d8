// An `op` row, checked and taken apart.
#ifndef IRC_OPGEN_OP_H
#define IRC_OPGEN_OP_H

#include "compiler/opgen/rows.h"

typedef enum { OPERAND, RESULT, ATTR, REGION, SUCCESSOR, PART_KINDS } PartKind;

// One `name: words...` item of an `in`, `out`, `attr`, `region` or `successor` field.
typedef struct {
  PartKind kind;
  size_t index;
  const char *name;
  const char *text;  // All that follows the colon.
  Words words;
  const Row *rule;
  const char *source;        // The part that a relation derives from.
  const char *default_case;  // Of an enum.
  bool is_optional, is_many, is_in_format;
} Part;

typedef IRC_LIST(Part) Parts;

typedef struct {
  const Rows *rows;
  const Row *row;
  const char *c_name;
  Parts parts[PART_KINDS];
  Words traits;
  Words directives;    // The names in its format's custom<...> items.
  const char *format;  // C definitions of its format; null if it has none.
} Op;

typedef IRC_LIST(Op) Ops;

Ops read_ops(const Rows *rows);
// A `defattr` row, as an op whose attributes are its `fields`.
Op read_defattr(const Rows *rows, const Row *row);
static inline bool has_own_syntax(const Row *defattr) { return !field(defattr, "fields") || field(defattr, "syntax"); }
// The op's own, or else its dialect's.
const char *level_of(const Op *op);
Part *find_part(const Op *op, const char *name);
// The members of IrcOpDef and of IrcTypeHooks that a `hooks` field may name.
#define OP_HOOKS "verify support fold simplify loops"
#define TYPE_HOOKS \
  "objection held_as parts part_member part_suffix layout refers_to_memory c_name c_definition zero constant"

// The C function for that hook, or null. `known` is one of those lists.
const char *row_hook(IrcArena *arena, const Row *row, const char *known, const char *hook);
const char *hook_name(const Op *op, const char *hook);
// Whether the row alone gives the type of every result, and their number.
bool results_are_inferred(const Op *op);
bool has_one_result(const Op *op);
// `{IRC_SLOT_OPERAND, 1}`
const char *slot_of(const Op *op, const Part *part);
// Checks the row's format, and fills `format` and `directives`.
void compile_format(Op *op);

#endif

// The generator's outputs.
#ifndef IRC_OPGEN_WRITE_H
#define IRC_OPGEN_WRITE_H

#include "compiler/opgen/op.h"
#include "compiler/support/table.h"

#define GENERATED_NOTICE "Generated from the .ops files in compiler/dialect. Edit those."

// The arrays that the tables point to. Equal ones are written once, since each page of pointers costs irc a page fault
// when it starts.
typedef struct {
  IrcText *out;  // It must be between definitions.
  IrcTable names;
} SharedArrays;

// The name of a constant array of that type, whose initialiser holds `items`.
const char *shared_array(SharedArrays *arrays, const char *type, const char *items);

// op_ids.h: an id for every op of every dialect.
void write_ids(IrcText *out, const Rows *rows, Ops ops);
// NAME_ops.h: a dialect's enums, accessors and builders, and the hooks that it must define.
void write_header(IrcText *out, const Rows *rows, Ops ops, const char *dialect);
// op_tables.c: every IrcOpDef.
void write_tables(IrcText *out, const Rows *rows, Ops ops);
// The `indexing` of an IrcOpDef, if the row has one.
void write_indexing(IrcText *out, const Op *op);
// An IrcFormula for each function, and for each `computes` and `starts` of an op.
void write_formulas(SharedArrays *arrays, const Rows *rows, Ops ops);
// The public builders: their declarations, which end irc.h, and builders.c.
void write_api(IrcText *header, IrcText *source, Ops ops);
// NAME.md: a dialect's page of the op reference.
void write_reference(IrcText *out, const Rows *rows, Ops ops, const char *dialect);

#endif

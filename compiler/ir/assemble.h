// Makes ops from their parts, for whatever reads or builds IR from outside: the parser, and libirc.
//
// irc_assemble() takes the parts as generic form has them. A reader that has more to do in between, as the parser
// does, fills an IrcOpDraft and runs the same steps itself. The op is not verified.
// Lists are in the scratch arena. An error is reported and then given to `give_up`, so no caller checks for one.
#ifndef IRC_IR_ASSEMBLE_H
#define IRC_IR_ASSEMBLE_H

#include "compiler/ir/diagnostic.h"
#include "compiler/ir/op.h"

typedef struct IrcAssembler IrcAssembler;
typedef struct IrcOpUpgrade IrcOpUpgrade;

typedef struct {
  IrcOp *op;
  const IrcOpUpgrade *upgrade;
  const char *ambiguity;
} IrcAmbiguousOp;

// One serves a whole file. Its reader sets the first four fields, and leaves the rest zero.
struct IrcAssembler {
  IrcContext *ctx;
  IrcArena *arena;                // For what lasts as long as it does.
  void (*give_up)(void *reader);  // Does not return.
  void *reader;

  IrcTable op_names;  // Today's and the old ones. Filled by the first lookup.
  bool is_older;      // Whether anything so far was spelt as only older releases do.
  bool is_newest;     // Or as only the newest does.
  IRC_LIST(IrcAmbiguousOp) ambiguous_ops;
};

// An argument of a region, declared in its op's own syntax.
typedef struct {
  IrcStr name;
  const IrcType *type;
} IrcArgument;

typedef IRC_LIST(IrcArgument) IrcArguments;

// An op being made. The arrays are indexed as its row declares them. Result types that are not given are inferred.
struct IrcOpDraft {
  const IrcOpDef *def;
  const IrcOpUpgrade *upgrade;  // Null for most ops.
  IrcLoc loc;
  IrcBlock *block;  // Where it will go.
  IrcOp *before;    // Null for the end.
  bool is_generic;
  bool infers_all_results;  // Not only those of which there is always one.
  const char *start;        // In the text, if it comes from one.

  IrcValues ungrouped;  // The operands of generic form.
  IrcValues *operands;
  IrcTypes *result_types;
  const IrcTypes *all_result_types;  // If set, takes the place of `result_types`.
  const IrcAttr **attrs;
  const IrcAttr *discardable;
  IrcRegions regions;
  IrcBlocks successors;
  IRC_LIST(IrcValues) successor_operands;
  IrcArguments entry_arguments;  // For the next region of a custom form.
  const char *ambiguity;         // Set by an upgrade: how the op's meaning depends on the release that wrote it.
};

typedef struct {
  IrcStr name;  // Today's, or that of an older release.
  IrcLoc loc;
  IrcValues operands;    // Those for the successors come last.
  const IrcAttr *attrs;  // A dictionary of its properties and attributes, with any segment sizes; or null.
  IrcBlocks successors;
  IrcRegions regions;  // Left empty, the op gets an empty region for each that it must have.
  IrcTypes result_types;
  bool infers_results;  // In place of those.
} IrcOpParts;

// Inserts the op, at the end of `block` if `before` is null. An upgrade may insert others just before it.
IrcOp *irc_assemble(IrcAssembler *a, const IrcOpParts *parts, IrcBlock *block, IrcOp *before);

// The steps, in their order.

// Sets the draft's `def` and `upgrade`. False if no release has an op of that name.
bool irc_draft_find(IrcAssembler *a, IrcOpDraft *op, IrcStr name);
// Fails because there is no op of that name, and says what might have been meant.
IRC_DOES_NOT_RETURN void irc_draft_unknown(IrcAssembler *a, const IrcOpDraft *op, IrcStr name);
// Gives it no parts, and room for those of its row.
void irc_draft_clear(IrcAssembler *a, IrcOpDraft *op);
// Adds a dictionary's entries to its declared or discardable attributes.
void irc_draft_add_attrs(IrcAssembler *a, IrcOpDraft *op, const IrcAttr *dictionary);
// For generic form: upgrades it, counts its parts, and divides `ungrouped` among its groups and successors.
void irc_draft_group(IrcAssembler *a, IrcOpDraft *op);
// Makes the op and inserts it.
IrcOp *irc_draft_finish(IrcAssembler *a, const IrcOpDraft *op);

// At the draft's location.
IRC_DOES_NOT_RETURN IRC_PRINTF(3) void irc_draft_error(IrcAssembler *a, const IrcOpDraft *op, const char *format, ...);
// Fails with "'op' op needs [at least] LEAST WHAT, but has ACTUAL".
void irc_draft_require(IrcAssembler *a, const IrcOpDraft *op, const char *what, size_t actual, size_t least,
                       bool may_have_more);
// An enum's generic form becomes its integer, or null for the default. Anything else is left for the verifier.
const IrcAttr *irc_decode_enum(IrcAssembler *a, const IrcAttrDef *def, const IrcAttr *attr);

#endif

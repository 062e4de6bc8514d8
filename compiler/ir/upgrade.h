// How the spellings of older releases of MLIR are read. dialect/older/upgrades.c has the one table of them.
// An upgrade acts on the draft of its op, so no pass meets an old op.
#ifndef IRC_IR_UPGRADE_H
#define IRC_IR_UPGRADE_H

#include "compiler/ir/assemble.h"
#include "compiler/ir/builder.h"

enum { IRC_OLDEST_MLIR = 16, IRC_NEWEST_MLIR = 22 };

// On an op whose meaning depends on a release that its file does not show: its draft's `ambiguity`. Such an op is
// printed in generic form, as it was read, and is not compiled until irc_settle_release() has been told the release.
#define IRC_AMBIGUITY_ATTR "irc.ambiguity"

typedef void IrcOldSyntax(IrcParser *p, IrcOpDraft *op);
typedef void IrcUpgradeStep(IrcAssembler *a, IrcOpDraft *op);

// Any of the steps may be null. If `name` is still an op's, they must leave today's spelling alone.
struct IrcOpUpgrade {
  const char *name;
  const IrcOpDef *def;  // What it is read as.
  // Reads the old custom form. It is tried if the format of `def` fails before any region.
  IrcOldSyntax *parse;
  // Reads what the old custom form had after today's.
  IrcOldSyntax *parse_ending;
  // Runs when either form has been read. Generic form then still has its operands in `ungrouped`.
  IrcUpgradeStep *adapt;
  // For an op that `adapt` found ambiguous: gives it the meaning that it had before the newest release.
  void (*reinterpret)(IrcContext *ctx, IrcOp *op);
};

typedef struct {
  const IrcEnumDef *enumeration;
  const char *name, *today;
} IrcCaseUpgrade;

// Each list ends with a null name.
struct IrcUpgrades {
  const IrcOpUpgrade *ops;
  const IrcCaseUpgrade *cases;
};

// For the steps.

// Builds before the op, with its location.
IrcBuilder irc_upgrade_builder(const IrcAssembler *a, const IrcOpDraft *op);
// Removes and gives an attribute that the row does not declare; null if there is none.
const IrcAttr *irc_take_old_attr(IrcAssembler *a, IrcOpDraft *op, const char *name);
// Gives the declared attribute `slot` the value of the old one, if that is there.
void irc_rename_old_attr(IrcAssembler *a, IrcOpDraft *op, const char *name, size_t slot);
// Turns each attribute that is now an array<i64: 1, 2>, but was written as [1, 2].
IrcUpgradeStep irc_upgrade_int_arrays;
// Says how the operands of generic form divide, for an op with the `segments` trait.
void irc_set_segment_sizes(IrcAssembler *a, IrcOpDraft *op, IrcInts sizes);
// Operand `index` of an op in either form, which must have it. Its groups before `index` hold one operand each.
IrcValue *irc_old_operand(IrcAssembler *a, const IrcOpDraft *op, size_t index);
// The type of its only result.
const IrcType *irc_old_result_type(IrcAssembler *a, const IrcOpDraft *op);

// For readers.

// Runs the upgrades that apply to a draft that has all its parts. irc_draft_group() does this for generic form.
void irc_adapt(IrcAssembler *a, IrcOpDraft *op);
// As irc_enum_parse(), but knows the old names too.
bool irc_lookup_enum_cases(IrcAssembler *a, const IrcEnumDef *def, IrcStr names, int64_t *value);
// At the end of a file: reads each ambiguous op by the release that the file shows, or else marks it.
void irc_date_ambiguous_ops(IrcAssembler *a);

// Reads the ops that were marked as `release` wrote them. If that is 0, fails on the first.
IrcStatus irc_settle_release(IrcContext *ctx, IrcOp *module, uint32_t release);

#endif

// How the parser reads the spellings of older releases of MLIR. dialect/older/upgrades.c has the one table of them.
// An upgrade acts while its op is being read, so nothing after the parser meets an old op.
#ifndef IRC_TEXT_UPGRADE_H
#define IRC_TEXT_UPGRADE_H

#include "compiler/ir/builder.h"
#include "compiler/text/parser.h"

typedef void IrcUpgradeStep(IrcParser *p, IrcParsedOp *op);

// Any of the steps may be null. If `name` is still an op's, they must leave today's spelling alone.
struct IrcOpUpgrade {
  const char *name;
  const IrcOpDef *def;  // What it is read as.
  // Reads the old custom form. It is tried if the format of `def` fails before any region.
  IrcUpgradeStep *parse;
  // Runs when either form has been read. Generic form then still has its operands in `ungrouped`.
  IrcUpgradeStep *adapt;
  // Runs on an op in generic form at the end of the file, if anything in the file was old.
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
IrcBuilder irc_upgrade_builder(const IrcParser *p, const IrcParsedOp *op);
// Removes and gives an attribute that the row does not declare; null if there is none.
const IrcAttr *irc_take_old_attr(IrcParser *p, IrcParsedOp *op, const char *name);
// Gives the declared attribute `slot` the value of the old one, if that is there.
void irc_rename_old_attr(IrcParser *p, IrcParsedOp *op, const char *name, size_t slot);
// Turns each attribute that is now an array<i64: 1, 2>, but was written as [1, 2].
IrcUpgradeStep irc_upgrade_int_arrays;
// Says how the operands of generic form divide, for an op with the `segments` trait.
void irc_set_segment_sizes(IrcParser *p, IrcParsedOp *op, IrcInts sizes);
// Operand `index` of an op in either form, which must have it. Its groups before `index` hold one operand each.
IrcValue *irc_old_operand(IrcParser *p, const IrcParsedOp *op, size_t index);
// The type of its only result.
const IrcType *irc_old_result_type(IrcParser *p, const IrcParsedOp *op);

// For the parser.

void irc_add_old_names(IrcParser *p);
// Reads the custom form of an op that has an upgrade.
void irc_parse_either_format(IrcParser *p, IrcParsedOp *op);
// Runs the upgrades that apply to an op that has just been read.
void irc_adapt(IrcParser *p, IrcParsedOp *op);
void irc_reinterpret_old_ops(IrcParser *p);
// As irc_enum_parse(), but knows the old names too.
bool irc_lookup_enum_cases(IrcParser *p, const IrcEnumDef *def, IrcStr names, int64_t *value);

#endif

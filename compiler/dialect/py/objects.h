// What is known of constant Python objects. The fields of IrcAttr that each attribute uses are:
//   int          bytes: decimal digits, after a '-' if it is negative      bool   number, and bytes as an int
//   float        items: an f64                                             str    bytes
//   tuple, list  items                                                     dict   items: keys and values in turn
//   function     items: a dictionary of its keyed parameters, the code     type   items: such a dictionary
//   obj          items: a dictionary of its slots, the type
//   globalValue  bytes: the name; its definition has number: 1 if const; items: the initializer, if it has one
// Functions here take null for an object that is not known, and then give null.
#ifndef IRC_DIALECT_PY_OBJECTS_H
#define IRC_DIALECT_PY_OBJECTS_H

#include "compiler/dialect/pyMem_ops.h"
#include "compiler/dialect/py_ops.h"
#include "runtime/py/layout.h"

const IrcAttr *irc_py_attr(IrcContext *ctx, const IrcDialectAttrDef *def, IrcAttr fields);
const IrcAttr *irc_py_unbound_attr(IrcContext *ctx);
const IrcAttr *irc_py_bool_attr(IrcContext *ctx, bool value);
const IrcAttr *irc_py_int_attr(IrcContext *ctx, int64_t value);

// The global value builtins.NAME.
const IrcAttr *irc_py_builtin(IrcContext *ctx, const char *name);

const IrcAttr *irc_py_empty_dict(IrcContext *ctx);
// A second empty dict, for calls with no keywords, which py-own-keywords sees to it that nothing fills.
const IrcAttr *irc_py_no_keywords(IrcContext *ctx);

// An anonymous constant itself, or the initializer of a global value. Only what no op can change may be read from it.
const IrcAttr *irc_py_contents(const IrcAttr *object);
// The same, but null if the program may write to the object. That is so of every list and dict, whatever it is
// declared as: Pylir hands its one constant empty dict to any function that is called with no keywords.
const IrcAttr *irc_py_fixed_contents(const IrcAttr *object);
static inline bool irc_py_is_integer(const IrcAttr *contents) {
  return irc_attr_is_py_int(contents) || irc_attr_is_py_bool(contents);
}
uint64_t irc_py_low_bits(const IrcAttr *integer);
// Whether the integer fits a reference on every target.
bool irc_py_is_small_everywhere(const IrcAttr *integer);
// Keys that are equal give the same attribute: an int, if they equal one.
const IrcAttr *irc_py_normal_key(IrcContext *ctx, const IrcAttr *key);

const IrcAttr *irc_py_class_of(IrcContext *ctx, const IrcAttr *object);
// Each gives a tuple, or a global value that holds one.
const IrcAttr *irc_py_mro_of(IrcContext *ctx, const IrcAttr *type);
const IrcAttr *irc_py_slot_names_of(IrcContext *ctx, const IrcAttr *type);
// What the initializer of `object` puts in a slot, which may be #py.unbound.
const IrcAttr *irc_py_initial_slot(IrcContext *ctx, const IrcAttr *object, size_t slot);
// Returns false if `type` is imported, and its name does not tell.
bool irc_py_layout_of_instances(const IrcAttr *type, irc_py_layout *layout);
// How many slots an instance has: as many as `type` or any type in its MRO names, since the methods of a base use its
// slots by position. A type that is not known counts as naming none.
size_t irc_py_slots_of_instances(IrcContext *ctx, const IrcAttr *type);
// Whether `type` is builtins.NAME, and its instances have no slots.
bool irc_py_is_plain_builtin(IrcContext *ctx, const IrcAttr *type, const char *name);

// Whether an index is used only as the position of an item, or as the length of a list.
bool irc_py_is_position(const IrcValue *index);

// The pyMem.init op that gives `value`, or null.
const IrcOp *irc_py_init_of(const IrcValue *value);
// The allocation of the memory that an init op fills, or null.
IrcOp *irc_py_allocation_of(const IrcOp *init);

// A builtins.tuple of these elements.
IrcValue *irc_py_build_tuple(IrcBuilder *b, IrcValues elements);

// Whether the exception of a call stays in its function.
static inline bool irc_py_is_caught(const IrcOp *call) { return call->next && call->next->id == IRC_OP_PY_IRC_RAISED; }
// Folds the test for an exception that follows `op`, if there is one. `b` stands before the op.
void irc_py_never_raises(IrcBuilder *b, IrcOp *op);

#endif

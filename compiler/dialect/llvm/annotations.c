// The checks of attributes such as llvm.noalias, which the arguments and results of any function may have.
#include "compiler/dialect/llvm/llvm.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/symbol.h"

typedef enum { ON_ANY, ON_POINTER, ON_INTEGER } Subject;

typedef struct {
  const char *name;
  IrcAttrKind value;
  Subject subject;
  bool fits_results;
} Annotation;

static const Annotation ANNOTATIONS[] = {
    {"llvm.align", IRC_ATTR_INTEGER, ON_POINTER, true},
    {"llvm.alignstack", IRC_ATTR_INTEGER, ON_POINTER, false},
    {"llvm.allocalign", IRC_ATTR_UNIT, ON_ANY, false},
    {"llvm.allocptr", IRC_ATTR_UNIT, ON_ANY, false},
    {"llvm.byref", IRC_ATTR_TYPE, ON_POINTER, false},
    {"llvm.byval", IRC_ATTR_TYPE, ON_POINTER, false},
    {"llvm.dereferenceable", IRC_ATTR_INTEGER, ON_POINTER, true},
    {"llvm.dereferenceable_or_null", IRC_ATTR_INTEGER, ON_POINTER, true},
    {"llvm.elementtype", IRC_ATTR_TYPE, ON_POINTER, true},
    {"llvm.inalloca", IRC_ATTR_TYPE, ON_POINTER, false},
    {"llvm.inreg", IRC_ATTR_UNIT, ON_ANY, true},
    {"llvm.nest", IRC_ATTR_UNIT, ON_POINTER, false},
    {"llvm.noalias", IRC_ATTR_UNIT, ON_POINTER, true},
    {"llvm.nocapture", IRC_ATTR_UNIT, ON_POINTER, false},
    {"llvm.nofree", IRC_ATTR_UNIT, ON_POINTER, false},
    {"llvm.nonnull", IRC_ATTR_UNIT, ON_POINTER, true},
    {"llvm.noundef", IRC_ATTR_UNIT, ON_ANY, true},
    {"llvm.preallocated", IRC_ATTR_TYPE, ON_POINTER, false},
    {"llvm.readnone", IRC_ATTR_UNIT, ON_POINTER, false},
    {"llvm.readonly", IRC_ATTR_UNIT, ON_POINTER, false},
    {"llvm.returned", IRC_ATTR_UNIT, ON_ANY, false},
    {"llvm.signext", IRC_ATTR_UNIT, ON_INTEGER, true},
    {"llvm.sret", IRC_ATTR_TYPE, ON_POINTER, false},
    {"llvm.writeonly", IRC_ATTR_UNIT, ON_POINTER, false},
    {"llvm.zeroext", IRC_ATTR_UNIT, ON_INTEGER, true},
};

// A type that is not the dialect's, such as a memref, is yet to be converted, and may have any of them.
static bool applies_to(Subject subject, const IrcType *type) {
  if (subject == ON_ANY || !irc_is_llvm_value(type)) return true;
  return subject == ON_POINTER ? irc_is_llvm_ptr(type) : irc_is_integer(type);
}

static IrcStatus verify_parameter(IrcContext *ctx, const IrcOp *op, const IrcAttr *dictionary, const IrcType *type,
                                  bool is_result) {
  static const char *const values[] = {
      [IRC_ATTR_UNIT] = "no value", [IRC_ATTR_INTEGER] = "an integer", [IRC_ATTR_TYPE] = "a type"};
  for (const Annotation *known = ANNOTATIONS; known < ANNOTATIONS + IRC_COUNT(ANNOTATIONS); known++) {
    const IrcAttr *value = irc_dictionary_get(dictionary, known->name);
    if (!value) continue;
    if (is_result && !known->fits_results) return irc_op_error(ctx, op, "cannot have '%s' on a result", known->name);
    if (value->kind != known->value)
      return irc_op_error(ctx, op, "needs %s for '%s', but got %s", values[known->value], known->name,
                          irc_attr_text(ctx, value));
    if (!applies_to(known->subject, type))
      return irc_op_error(ctx, op, "cannot have '%s' on %s", known->name, irc_type_text(ctx, type));
  }
  return IRC_OK;
}

static IrcStatus verify_parameters(IrcContext *ctx, const IrcOp *function, bool are_results) {
  const IrcAttr *all = function->attrs[are_results ? IRC_RES_ATTRS : IRC_ARG_ATTRS];
  IrcTypes types = are_results ? irc_signature(function)->results : irc_signature(function)->members;
  for (size_t i = 0; all && i < types.count; i++)
    IRC_TRY(verify_parameter(ctx, function, all->items.items[i], types.items[i], are_results));
  return IRC_OK;
}

IrcStatus irc_verify_llvm_attrs(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *layout = irc_dictionary_get(op->discardable, "llvm.data_layout");
  if (layout && layout->kind != IRC_ATTR_STRING)
    return irc_op_error(ctx, op, "needs 'llvm.data_layout' to be a string");
  if (!irc_has_trait(op, IRC_TRAIT_FUNCTION)) return IRC_OK;
  IRC_TRY(verify_parameters(ctx, op, false));
  return verify_parameters(ctx, op, true);
}

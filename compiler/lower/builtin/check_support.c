// Refuses what irc cannot compile. It runs before any optimisation, so that every level accepts the same programs.
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/pyMem_ops.h"
#include "compiler/dialect/py_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/foreign.h"
#include "compiler/lower/passes.h"

static const char *objection_to(const IrcType *type);
static const char *objection_to_any(IrcTypes types);

static const char *objection_to_element(const IrcType *type) {
  return irc_is_tensor(type) ? "only a value, not an element or a member, can be a tensor" : objection_to(type);
}

static const char *objection_to_vector(const IrcType *type) {
  if (type->scalable) return "C99 has no scalable vectors";
  if (!irc_is_number(type->element)) return "the elements of a vector must be numbers";
  int64_t bytes = irc_static_mul(irc_element_count(type), irc_container_width(type->element->width) / 8);
  return bytes == IRC_DYNAMIC || bytes > IRC_MAX_VECTOR_BYTES ? "it is larger than the limit of 256 KiB for a vector"
                                                              : objection_to(type->element);
}

// For a type or an attribute of a dialect that irc does not have, whose text starts with its sigil. It may be null.
static const char *advice_on(IrcStr text) { return irc_foreign_advice(irc_str_from(text, 1)); }

static size_t count_members(const IrcType *type) {
  size_t count = type->kind != IRC_TYPE_TUPLE || !type->members.count;
  for (size_t i = 0; type->kind == IRC_TYPE_TUPLE && i < type->members.count && count <= IRC_MAX_MEMBERS; i++)
    count += count_members(type->members.items[i]);
  return count;
}

// Null if the type can be compiled.
static const char *objection_to(const IrcType *type) {
  switch (type->kind) {
    case IRC_TYPE_INDEX: return NULL;
    case IRC_TYPE_INTEGER:
      return type->width <= IRC_MAX_COMPUTED_WIDTH ? NULL : "it is wider than the limit of 65536 bits";
    case IRC_TYPE_FLOAT: return irc_float_fits_double(type->format) ? NULL : "C99 has no portable float that wide";
    case IRC_TYPE_COMPLEX: return objection_to(type->element);
    case IRC_TYPE_TUPLE:
      if (count_members(type) > IRC_MAX_MEMBERS) return "it has more than the limit of 65536 members";
      for (size_t i = 0; i < type->members.count; i++)
        if (irc_is_tensor(type->members.items[i])) return objection_to_element(type->members.items[i]);
      return objection_to_any(type->members);
    case IRC_TYPE_FUNCTION: {
      const char *objection = objection_to_any(type->members);
      return objection ? objection : objection_to_any(type->results);
    }
    case IRC_TYPE_MEMREF:
      return type->is_unranked || type->is_strided
                 ? objection_to(type->element)
                 : "its layout is not strided; mlir-opt --normalize-memrefs may remove it";
    case IRC_TYPE_DIALECT:
      if (irc_is_util_type(type)) return NULL;
      if (irc_is_low_simd(type)) return irc_is_valid_simd(type) ? NULL : "no SIMD register holds it";
      if (irc_is_py_dynamic(type) || irc_is_py_mem_memory(type)) return "only the ops of a py.func may use it";
      return irc_is_low_ptr(type) && irc_pointee(type)->kind == IRC_TYPE_NONE ? NULL : objection_to_any(type->members);
    case IRC_TYPE_TENSOR:
      if (irc_attr_is(type->space, IRC_ATTR_OPAQUE) && advice_on(type->space->bytes))
        return advice_on(type->space->bytes);
      return objection_to_element(type->element);
    case IRC_TYPE_VECTOR: return objection_to_vector(type);
    case IRC_TYPE_OPAQUE: return advice_on(type->text) ? advice_on(type->text) : "it has no meaning in C";
    default: return "it has no meaning in C";
  }
}

static const char *objection_to_any(IrcTypes types) {
  const char *objection = NULL;
  for (size_t i = 0; !objection && i < types.count; i++) objection = objection_to(types.items[i]);
  return objection;
}

static IrcStatus check_type(IrcContext *ctx, IrcLoc loc, const IrcType *type) {
  const char *objection = objection_to(type);
  return objection ? irc_error(ctx, loc, "cannot compile the type %s: %s", irc_type_text(ctx, type), objection)
                   : IRC_OK;
}

static IrcStatus check_values(IrcContext *ctx, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    IRC_TRY(check_type(ctx, irc_value_loc(values.items[i]), values.items[i]->type));
  return IRC_OK;
}

static IrcStatus check_op(IrcContext *ctx, const IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_NO_CPU_MEANING))
    return irc_op_error(ctx, op, "has no meaning on a CPU, so cannot be compiled");
  if (op->id == IRC_OP_VECTOR_VSCALE) return irc_op_error(ctx, op, "cannot be compiled: C99 has no scalable vectors");
  if (op->id == IRC_OP_SCF_PARALLEL && irc_has_spare_bounds(op))
    return irc_op_error(ctx, op, "has more bounds than steps, so cannot be compiled");
  if (op->id == IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST)
    return irc_op_error(ctx, op, "is not undone by another cast, so cannot be compiled");
  if (irc_has_trait(irc_parent(op), IRC_TRAIT_SYMBOL_TABLE) && !irc_has_trait(op, IRC_TRAIT_SYMBOL))
    return irc_op_error(ctx, op, "is outside any function, so cannot be compiled");
  const IrcType *measured = irc_util_measured_type(op);
  if (measured && !irc_util_layout(measured).alignment)
    return irc_op_error(ctx, op, "cannot be compiled: %s has no layout in memory", irc_type_text(ctx, measured));
  for (size_t i = 0; !measured && i < op->def->attr_count; i++)
    if (irc_attr_is(op->attrs[i], IRC_ATTR_TYPE)) IRC_TRY(check_type(ctx, op->loc, op->attrs[i]->type));
  IRC_FOR_INNER_BLOCKS(block, op) IRC_TRY(check_values(ctx, block->arguments));
  return check_values(ctx, irc_results(op));
}

IrcStatus irc_check_support(IrcContext *ctx, IrcOp *module) {
  if (irc_may_have_op(ctx, IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST)) irc_reconcile_casts(ctx, module);

  // What is unreachable need not compile.
  IRC_WALK(op, module) {
    if (op->region_count) irc_prune_regions(&ctx->scratch, op);
    IRC_TRY(check_op(ctx, op));
  }
  return IRC_OK;
}

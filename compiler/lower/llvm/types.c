// The types that stand for those of the llvm dialect.
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

static bool lower_all(IrcContext *ctx, IrcTypes *types) {
  IrcTypes lowered = {0};
  for (size_t i = 0; i < types->count; i++) {
    IRC_PUSH(&ctx->scratch, &lowered, irc_llvm_lowered_type(ctx, types->items[i]));
    if (!IRC_LAST(lowered)) return false;
  }
  *types = lowered;
  return true;
}

// With its arrays written out, and with aggregates that are empty counted too.
static int64_t node_count(const IrcType *type) {
  int64_t count = irc_is_vector(type) ? irc_element_count(type) : 1;
  for (size_t i = 0; irc_is_llvm_aggregate(type) && i < type->members.count; i++)
    count = irc_static_add(count, node_count(type->members.items[i]));
  return irc_is_llvm_array(type) ? irc_static_mul(count, type->shape.items[0]) : count;
}

static const IrcType *lowered_aggregate(IrcContext *ctx, const IrcType *type) {
  IrcTypes members = type->members;
  if ((uint64_t)node_count(type) > 4 * (uint64_t)IRC_MAX_MEMBERS || irc_llvm_scalar_count(type) > IRC_MAX_MEMBERS ||
      type->flags & (IRC_LLVM_OPAQUE | IRC_LLVM_MENTIONED) || !lower_all(ctx, &members))
    return NULL;
  while (members.count < irc_llvm_member_count(type)) {
    const IrcType *element = members.items[0];
    IRC_PUSH(&ctx->scratch, &members, element);
  }
  members.count = (size_t)irc_llvm_member_count(type);
  return irc_tuple_type(ctx, members);
}

const IrcType *irc_llvm_lowered_type(IrcContext *ctx, const IrcType *type) {
  if (irc_is_number(type)) return type;
  if (irc_is_llvm_ptr(type)) return irc_void_pointer_type(ctx);
  if (irc_is_llvm_aggregate(type)) return lowered_aggregate(ctx, type);
  if (irc_is_llvm_func(type) || irc_is_llvm_void(type)) return NULL;
  IrcType key = *type;
  if (irc_is_vector(type) && irc_is_llvm_ptr(type->element)) key.element = irc_i64_type(ctx);
  else if (type->element) key.element = irc_llvm_lowered_type(ctx, type->element);
  if (type->element && (!key.element || irc_is_tuple(key.element))) return NULL;
  return lower_all(ctx, &key.members) && lower_all(ctx, &key.results) ? irc_intern_type(ctx, &key) : NULL;
}

const IrcType *irc_llvm_stored_type(IrcContext *ctx, const IrcType *type) {
  if (irc_is_wide_float(type)) return irc_integer_type(ctx, type->width);
  if (!irc_is_llvm_aggregate(type) && !type->element) return type;

  IrcType key = *type;
  key.members = IRC_NO_TYPES;
  if (type->element) key.element = irc_llvm_stored_type(ctx, type->element);
  for (size_t i = 0; i < type->members.count; i++)
    IRC_PUSH(&ctx->scratch, &key.members, irc_llvm_stored_type(ctx, type->members.items[i]));
  return key.element == type->element && irc_types_equal(key.members, type->members) ? type
                                                                                     : irc_intern_type(ctx, &key);
}

const IrcAttr *irc_llvm_stored_attr(IrcContext *ctx, const IrcAttr *attr) {
  if (attr->kind == IRC_ATTR_ARRAY) {
    IrcAttrs items = {0};
    for (size_t i = 0; i < attr->items.count; i++)
      IRC_PUSH(&ctx->scratch, &items, irc_llvm_stored_attr(ctx, attr->items.items[i]));
    return irc_array_attr(ctx, items);
  }

  const IrcType *type = attr->type ? irc_llvm_stored_type(ctx, attr->type) : NULL;
  if (type == attr->type) return attr;
  if (attr->kind == IRC_ATTR_TYPE) return irc_type_attr(ctx, type);
  if (attr->kind == IRC_ATTR_DENSE) return irc_dense_attr(ctx, type, attr->bytes);
  return irc_bits_attr(ctx, type, irc_attr_bits(attr));
}

// `known` has the types that were lowered before, as an array takes time for each of its elements.
static IrcStatus lower_type(IrcContext *ctx, IrcTable *known, IrcLoc loc, const IrcType **type) {
  const IrcType *lowered = irc_map_get(known, *type);
  if (!lowered) lowered = irc_llvm_lowered_type(ctx, *type);
  if (!lowered)
    return irc_error(
        ctx, loc,
        "cannot compile the type %s: a struct or an array needs a body, within the limit of %d scalars, and "
        "cannot be the element of a builtin type",
        irc_type_text(ctx, *type), IRC_MAX_MEMBERS);
  irc_map_put(known, *type, lowered);
  *type = lowered;
  return IRC_OK;
}

static IrcStatus retype_values(IrcContext *ctx, IrcTable *known, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    IRC_TRY(lower_type(ctx, known, irc_value_loc(values.items[i]), &values.items[i]->type));
  return IRC_OK;
}

static IrcStatus retype_op(IrcContext *ctx, IrcTable *known, IrcOp *op) {
  for (size_t i = 0; irc_has_trait(op, IRC_TRAIT_SYMBOL) && i < op->def->attr_count; i++) {
    if (!irc_attr_is(op->attrs[i], IRC_ATTR_TYPE)) continue;
    const IrcType *type = op->attrs[i]->type;
    bool is_llvm_function = irc_is_llvm_func(type), is_variadic = irc_llvm_is_variadic(type);
    if (is_llvm_function) type = irc_function_type(ctx, type->members, type->results);
    IRC_TRY(lower_type(ctx, known, op->loc, &type));
    op->attrs[i] = irc_type_attr(
        ctx, is_llvm_function ? irc_llvm_signature(ctx, type->members, type->results, is_variadic) : type);
  }
  IRC_FOR_INNER_BLOCKS(block, op) IRC_TRY(retype_values(ctx, known, block->arguments));
  return retype_values(ctx, known, irc_results(op));
}

IrcStatus irc_llvm_retype(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcTable known = {.arena = &arena};
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  IRC_WALK(op, module) {
    IRC_TRY(retype_op(ctx, &known, op));
    irc_arena_release(&ctx->scratch, mark);
  }
  irc_arena_free(&arena);
  return IRC_OK;
}

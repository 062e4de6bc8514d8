// Evaluates the initial value of a global to what a C initialiser can say: numbers, and the addresses of symbols plus
// constants. Values take the form that dialect/low/records.h describes, and null stands for anything else.
#include "compiler/dialect/low/records.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

// An aggregate under a chain of insertions. Only those on the way to an insertion are taken apart.
typedef struct Draft Draft;
struct Draft {
  const IrcAttr *whole;  // Null once it is taken apart.
  IRC_LIST(Draft) members;
};

typedef struct {
  IrcContext *ctx;
  IrcTable known;  // From a value to its attribute.
  unsigned depth;
} Evaluator;

// A longer chain of casts and offsets is left to run-time code, so that evaluation does not recurse on its length.
enum { DEEPEST_EXPRESSION = 256 };

static const IrcAttr *evaluate(Evaluator *ev, const IrcValue *value);

static const IrcAttr *member_of(IrcContext *ctx, const IrcAttr *whole, size_t position) {
  if (whole->kind == IRC_ATTR_DENSE)
    return irc_bits_attr(ctx, whole->type->element, irc_dense_number(&ctx->scratch, whole, position));
  return position < whole->items.count ? whole->items.items[position] : irc_unit_attr(ctx);
}

static Draft *member_draft(IrcContext *ctx, Draft *draft, size_t position) {
  const IrcAttr *whole = draft->whole;
  size_t count = !whole                          ? 0
                 : whole->kind == IRC_ATTR_DENSE ? (size_t)irc_element_count(whole->type)
                                                 : whole->items.count;
  for (size_t i = 0; i < count; i++)
    IRC_PUSH(&ctx->scratch, &draft->members, (Draft){.whole = member_of(ctx, whole, i)});
  draft->whole = NULL;

  while (draft->members.count <= position)
    IRC_PUSH(&ctx->scratch, &draft->members, (Draft){.whole = irc_unit_attr(ctx)});
  return &draft->members.items[position];
}

static const IrcAttr *finish(IrcContext *ctx, const Draft *draft) {
  if (draft->whole) return draft->whole;
  IrcAttrs members = {0};
  for (size_t i = 0; i < draft->members.count; i++)
    IRC_PUSH(&ctx->scratch, &members, finish(ctx, &draft->members.items[i]));
  return irc_array_attr(ctx, members);
}

static bool evaluate_int(Evaluator *ev, const IrcValue *value, int64_t *result) {
  const IrcAttr *number = irc_is_integer(value->type) && value->type->width <= 64 ? evaluate(ev, value) : NULL;
  if (number) *result = number->kind == IRC_ATTR_UNIT ? 0 : irc_int_signed(irc_attr_bits(number));
  return number != NULL;
}

static const IrcOp *insertion_of(const IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  return op->id == IRC_OP_LLVM_INSERTVALUE || op->id == IRC_OP_LLVM_INSERTELEMENT ? op : NULL;
}

// Both ops take the container first, and then what they insert.
static bool insert(Evaluator *ev, Draft *draft, const IrcOp *op) {
  const IrcAttr *inserted = evaluate(ev, op->operands[1]);
  int64_t lane;
  if (op->id == IRC_OP_LLVM_INSERTVALUE) {
    IrcInts path = irc_llvm_insertvalue_position(op);
    for (size_t i = 0; i < path.count; i++) draft = member_draft(ev->ctx, draft, (size_t)path.items[i]);
  } else if (evaluate_int(ev, op->operands[2], &lane) && lane >= 0 && lane < irc_element_count(irc_result(op)->type)) {
    draft = member_draft(ev->ctx, draft, (size_t)lane);
  } else {
    return false;
  }
  *draft = (Draft){.whole = inserted};
  return inserted != NULL;
}

static const IrcAttr *evaluate_insertions(Evaluator *ev, const IrcValue *value) {
  IRC_LIST(const IrcOp *) chain = {0};
  for (const IrcOp *op; (op = insertion_of(value)); value = op->operands[0]) IRC_PUSH(&ev->ctx->scratch, &chain, op);

  Draft draft = {.whole = evaluate(ev, value)};
  if (!draft.whole) return NULL;
  while (chain.count)
    if (!insert(ev, &draft, IRC_POP(&chain))) return NULL;
  return finish(ev->ctx, &draft);
}

static const IrcAttr *evaluate_extraction(Evaluator *ev, const IrcOp *op) {
  const IrcAttr *value = evaluate(ev, irc_llvm_extractvalue_container(op));
  IrcInts path = irc_llvm_extractvalue_position(op);
  for (size_t i = 0; value && i < path.count; i++) value = member_of(ev->ctx, value, (size_t)path.items[i]);
  return value;
}

// In static data, tcc gives a weak function that nothing defines the address of a stub.
static const IrcAttr *evaluate_address(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *name = irc_llvm_mlir_addressof_global_name(op);
  const IrcOp *symbol = irc_lookup_symbol(ctx, op, name);
  if (symbol->id == IRC_OP_LLVM_FUNC && irc_llvm_func_linkage(symbol) == IRC_LLVM_LINKAGE_EXTERN_WEAK) return NULL;
  if (irc_find_attr(symbol, "thread_local_") || irc_find_attr(symbol, "thread_local")) return NULL;
  return irc_static_address_attr(ctx, (IrcStaticAddress){.symbol = name});
}

static void advance(IrcStaticAddress *address, int64_t index, IrcBytes stride) {
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++)
    address->offset.on[t] = (int64_t)((uint64_t)address->offset.on[t] + (uint64_t)index * (uint64_t)stride.on[t]);
}

// C has no offset from a function, and object files have none beyond 32 bits.
static bool is_expressible(IrcContext *ctx, const IrcOp *user, IrcStaticAddress address) {
  if (!address.symbol) return irc_is_same_everywhere(address.offset);
  int64_t limit = irc_has_trait(irc_lookup_symbol(ctx, user, address.symbol), IRC_TRAIT_FUNCTION) ? 0 : INT32_MAX;
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++)
    if (address.offset.on[t] > limit || address.offset.on[t] < -limit) return false;
  return true;
}

static const IrcAttr *evaluate_getelementptr(Evaluator *ev, const IrcOp *op) {
  const IrcType *type = irc_llvm_getelementptr_elem_type(op);
  const IrcAttr *base = irc_is_llvm_ptr(irc_result(op)->type) ? evaluate(ev, irc_llvm_getelementptr_base(op)) : NULL;
  if (!base || irc_llvm_layout(type).size.on[0] == IRC_DYNAMIC) return NULL;

  IrcStaticAddress address = irc_static_address_of(base);
  IrcInts indices = irc_llvm_getelementptr_raw_constant_indices(op);
  IrcValues dynamic = irc_llvm_getelementptr_dynamic_indices(op);
  for (size_t i = 0, next = 0; i < indices.count; i++) {
    int64_t index = indices.items[i];
    if (index == IRC_LLVM_DYNAMIC_INDEX && !evaluate_int(ev, dynamic.items[next++], &index)) return NULL;
    if (i && irc_is_llvm_struct(type)) {
      advance(&address, 1, irc_llvm_offsets(ev->ctx, type, (size_t)index)[index]);
      type = type->members.items[index];
    } else {
      if (i) type = irc_record_member(type, 0);
      advance(&address, index, irc_llvm_layout(type).size);
    }
  }
  return is_expressible(ev->ctx, op, address) ? irc_static_address_attr(ev->ctx, address) : NULL;
}

static const IrcAttr *evaluate_inttoptr(Evaluator *ev, const IrcValue *source) {
  const IrcAttr *number = irc_is_integer(source->type) ? evaluate(ev, source) : NULL;
  if (!number || number->kind == IRC_ATTR_UNIT) return number;
  const IrcType *i64 = irc_i64_type(ev->ctx);
  return irc_bits_attr(ev->ctx, i64, irc_int_resize(&ev->ctx->scratch, irc_attr_bits(number), i64->width, false));
}

static const IrcAttr *evaluate_op(Evaluator *ev, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  switch (op->id) {
    case IRC_OP_LLVM_MLIR_ZERO:
    case IRC_OP_LLVM_MLIR_UNDEF:
    case IRC_OP_LLVM_MLIR_POISON: return irc_unit_attr(ev->ctx);
    case IRC_OP_LLVM_MLIR_CONSTANT:
      return irc_llvm_record_value(ev->ctx, irc_llvm_mlir_constant_value(op), type, op->loc);
    case IRC_OP_LLVM_INSERTVALUE:
    case IRC_OP_LLVM_INSERTELEMENT: return evaluate_insertions(ev, irc_result(op));
    case IRC_OP_LLVM_EXTRACTVALUE: return evaluate_extraction(ev, op);
    case IRC_OP_LLVM_MLIR_ADDRESSOF: return evaluate_address(ev->ctx, op);
    case IRC_OP_LLVM_GETELEMENTPTR: return evaluate_getelementptr(ev, op);
    case IRC_OP_LLVM_INTTOPTR: return evaluate_inttoptr(ev, op->operands[0]);
    case IRC_OP_LLVM_ADDRSPACECAST: return evaluate(ev, op->operands[0]);
    case IRC_OP_LLVM_BITCAST: return op->operands[0]->type == type ? evaluate(ev, op->operands[0]) : NULL;
    default: return NULL;
  }
}

static const IrcAttr *evaluate(Evaluator *ev, const IrcValue *value) {
  const IrcAttr *result = irc_map_get(&ev->known, value);
  if (result || ev->depth == DEEPEST_EXPRESSION) return result;

  ev->depth++;
  result = evaluate_op(ev, irc_defining_op(value));
  ev->depth--;
  if (result && !irc_has_one_use(value)) irc_map_put(&ev->known, value, result);
  return result;
}

const IrcAttr *irc_llvm_evaluate(IrcContext *ctx, const IrcValue *value) {
  Evaluator ev = {.ctx = ctx, .known = {.arena = &ctx->scratch}};
  return evaluate(&ev, value);
}

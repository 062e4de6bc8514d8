// Ops with a twin in another dialect, aggregates, comparisons of addresses, casts, and hints.
#include "compiler/dialect/vector_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/llvm/lowering.h"

// Attributes that have one name in both ops have one meaning, but for the flags that only make poison.
static const IrcAttr *counterpart(const IrcOp *op, const char *name) {
  if (strcmp(name, "overflowFlags") == 0 || strcmp(name, "isExact") == 0) return NULL;
  if (strcmp(name, "fastmath") == 0) name = "fastmathFlags";
  for (size_t i = 0; i < op->def->attr_count; i++)
    if (strcmp(op->def->attrs[i].name, name) == 0) return op->attrs[i];
  return NULL;
}

IrcStatus irc_llvm_lower_alike(IrcBuilder *b, IrcOp *op) {
  const IrcOpDef *def = b->ctx->registry->ops[op->def->meaning];
  const IrcAttr *attrs[IRC_MAX_SLOTS];
  for (size_t i = 0; i < def->attr_count; i++) attrs[i] = counterpart(op, def->attrs[i].name);
  // A predicated op's mask and length come last, and the twin has no place for them.
  IrcOp *twin = irc_build(b, (IrcOpSpec){.def = def,
                                         .segments = irc_copy_segments(b->ctx, op),
                                         .result_types = irc_types_of(b->ctx, irc_results(op)),
                                         .attrs = attrs,
                                         .successors = {op->successors, op->successor_count, 0}});
  return irc_lowered_to(b, op, irc_results(twin));
}

IrcValue *irc_llvm_constant(IrcBuilder *b, const IrcType *type, IrcInt bits) {
  const IrcAttr *scalar = irc_bits_attr(b->ctx, irc_scalar_of(type), bits);
  return irc_arith_constant(b, irc_is_vector(type) ? irc_splat_attr(b->ctx, type, scalar) : scalar);
}

IrcValue *irc_llvm_int(IrcBuilder *b, const IrcType *type, int64_t value) {
  return irc_llvm_constant(b, type, irc_int(&b->ctx->scratch, irc_scalar_of(type)->width, value));
}

static IrcStatus lower_extractvalue(IrcBuilder *b, IrcOp *op) {
  IrcInts path = irc_llvm_extractvalue_position(op);
  IrcValue *value = irc_llvm_extractvalue_container(op);
  for (size_t i = 0; i < path.count; i++) value = irc_tuple_member(b, value, (size_t)path.items[i]);
  return irc_lowered_to(b, op, IRC_VALUES(value));
}

static IrcStatus lower_insertvalue(IrcBuilder *b, IrcOp *op) {
  IrcValue *container = irc_llvm_insertvalue_container(op), *value = irc_llvm_insertvalue_value(op);
  return irc_lowered_to(b, op, IRC_VALUES(irc_with_member(b, container, irc_llvm_insertvalue_position(op), value)));
}

IrcValue *irc_llvm_convert(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  const IrcType *i64 = irc_i64_type(b->ctx);
  if (value->type == type) return value;
  if (irc_is_low_ptr(type))
    return irc_apply_runtime(b, "irc_llvm_pointer", IRC_VALUES(irc_llvm_convert(b, value, i64)), type);
  if (irc_is_low_ptr(value->type))
    return irc_llvm_convert(b, irc_apply_runtime(b, "irc_llvm_address", IRC_VALUES(value), i64), type);
  return (irc_scalar_of(type)->width < irc_scalar_of(value->type)->width ? irc_arith_trunci : irc_arith_extui)(b, value,
                                                                                                               type);
}

static IrcStatus lower_conversion(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_llvm_convert(b, op->operands[0], irc_result(op)->type)));
}

IrcValue *irc_llvm_reinterpret(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  if (irc_scalar_of(value->type)->width == irc_scalar_of(type)->width &&
      irc_is_vector(value->type) == irc_is_vector(type))
    return irc_convert_bits(b, value, type);

  // LLVM puts the first lane highest on a big-endian target.
  if (irc_scalar_of(value->type)->width != irc_scalar_of(type)->width)
    irc_add_requirement(b->ctx, b->block->region->op, IRC_NEEDS_LOW_BITS_FIRST);
  if (!irc_is_vector(value->type))
    value = irc_vector_broadcast(b, value, irc_vector_type(b->ctx, IRC_INTS(1), value->type));
  if (irc_is_vector(type)) return irc_vector_bitcast(b, value, type);
  return irc_llvm_lane(b, irc_vector_bitcast(b, value, irc_vector_type(b->ctx, IRC_INTS(1), type)), 0);
}

static IrcStatus lower_bitcast(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, IRC_VALUES(irc_llvm_reinterpret(b, op->operands[0], irc_result(op)->type)));
}

static IrcValue *as_number(IrcBuilder *b, IrcValue *value) {
  return irc_is_low_ptr(value->type) ? irc_llvm_convert(b, value, irc_i64_type(b->ctx)) : value;
}

static IrcStatus lower_icmp(IrcBuilder *b, IrcOp *op) {
  IrcValue *lhs = as_number(b, op->operands[0]), *rhs = as_number(b, op->operands[1]);
  return irc_lowered_to(b, op, IRC_VALUES(irc_arith_cmpi(b, lhs, rhs, irc_llvm_icmp_predicate(op))));
}

static IrcStatus lower_ptrmask(IrcBuilder *b, IrcOp *op) {
  IrcValue *address = as_number(b, op->operands[0]), *mask = irc_convert_int(b, op->operands[1], address->type, true);
  return irc_lowered_to(b, op, IRC_VALUES(irc_llvm_convert(b, irc_arith_andi(b, address, mask), irc_result(op)->type)));
}

// Its result, if it has one, is its first operand.
static IrcStatus ignore(IrcBuilder *b, IrcOp *op) {
  return irc_lowered_to(b, op, irc_values_slice(irc_operands(op), 0, op->result_count));
}

IrcLowering *const irc_llvm_value_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_MLIR_CONSTANT] = irc_llvm_lower_constant,
    [IRC_OP_LLVM_MLIR_ZERO] = irc_llvm_lower_blank,
    [IRC_OP_LLVM_MLIR_UNDEF] = irc_llvm_lower_blank,
    [IRC_OP_LLVM_MLIR_POISON] = irc_llvm_lower_blank,
    [IRC_OP_LLVM_INTR_IS_CONSTANT] = irc_llvm_lower_blank,
    [IRC_OP_LLVM_EXTRACTVALUE] = lower_extractvalue,
    [IRC_OP_LLVM_INSERTVALUE] = lower_insertvalue,
    [IRC_OP_LLVM_PTRTOINT] = lower_conversion,
    [IRC_OP_LLVM_PTRTOADDR] = lower_conversion,
    [IRC_OP_LLVM_INTTOPTR] = lower_conversion,
    [IRC_OP_LLVM_INTR_VP_PTRTOINT] = lower_conversion,
    [IRC_OP_LLVM_INTR_VP_INTTOPTR] = lower_conversion,
    [IRC_OP_LLVM_BITCAST] = lower_bitcast,
    [IRC_OP_LLVM_ICMP] = lower_icmp,
    [IRC_OP_LLVM_INTR_PTRMASK] = lower_ptrmask,
    [IRC_OP_LLVM_ADDRSPACECAST] = ignore,
    [IRC_OP_LLVM_FREEZE] = ignore,
    [IRC_OP_LLVM_INTR_SSA_COPY] = ignore,
    [IRC_OP_LLVM_INTR_LAUNDER_INVARIANT_GROUP] = ignore,
    [IRC_OP_LLVM_INTR_STRIP_INVARIANT_GROUP] = ignore,
    [IRC_OP_LLVM_INTR_EXPECT] = ignore,
    [IRC_OP_LLVM_INTR_EXPECT_WITH_PROBABILITY] = ignore,
    [IRC_OP_LLVM_INTR_THREADLOCAL_ADDRESS] = ignore,
    [IRC_OP_LLVM_INTR_INVARIANT_START] = ignore,
    [IRC_OP_LLVM_INTR_INVARIANT_END] = ignore,
    [IRC_OP_LLVM_INTR_VAR_ANNOTATION] = ignore,
    [IRC_OP_LLVM_INTR_PTR_ANNOTATION] = ignore,
    [IRC_OP_LLVM_INTR_ANNOTATION] = ignore,
    [IRC_OP_LLVM_INTR_FAKE_USE] = ignore,
    [IRC_OP_LLVM_INTR_ASSUME] = ignore,
    [IRC_OP_LLVM_INTR_PREFETCH] = ignore,
    [IRC_OP_LLVM_INTR_LIFETIME_START] = ignore,
    [IRC_OP_LLVM_INTR_LIFETIME_END] = ignore,
    [IRC_OP_LLVM_INTR_EXPERIMENTAL_NOALIAS_SCOPE_DECL] = ignore,
    [IRC_OP_LLVM_INTR_DBG_DECLARE] = ignore,
    [IRC_OP_LLVM_INTR_DBG_VALUE] = ignore,
    [IRC_OP_LLVM_INTR_DBG_LABEL] = ignore,
};

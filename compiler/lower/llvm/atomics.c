// Atomic accesses become those of a memref with one element, which acquire and release. A fence on each side makes
// them sequentially consistent. A pointer has no width that a memref could have, and goes through the runtime.
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/llvm/lowering.h"

static void fence_for(IrcBuilder *b, int64_t ordering) {
  if (ordering == IRC_LLVM_ORDERING_SEQ_CST) irc_call_runtime(b, "irc_atomic_fence", IRC_NO_VALUES, NULL);
}

static IrcValue *cell_at(IrcBuilder *b, IrcValue *address, const IrcType *type) {
  return irc_llvm_view(b, address, irc_memref_type(b->ctx, (IrcInts){0}, type, NULL, NULL));
}

static IrcValue *combine(IrcBuilder *b, int64_t kind, IrcValue *address, IrcValue *value) {
  if (irc_is_low_ptr(value->type))
    return irc_call_runtime(b, "irc_atomic_exchange_pointer", IRC_VALUES(address, value), value->type);
  return irc_memref_atomic_rmw(b, value, cell_at(b, address, value->type), IRC_NO_VALUES, kind);
}

// Starts an update whose new value the caller yields through *body. Gives what was there.
static IrcValue *begin_update(IrcBuilder *b, IrcValue *address, const IrcType *type, IrcBuilder *body) {
  IrcValue *old = irc_memref_generic_atomic_rmw(b, cell_at(b, address, type), IRC_NO_VALUES);
  *body = irc_begin_block(b, old->owner.op->regions[0], IRC_TYPES(type));
  return old;
}

// This writes nothing, since the memory may be constant.
static IrcValue *load_under_lock(IrcBuilder *b, IrcValue *address, const IrcType *type) {
  irc_call_runtime(b, "irc_atomic_lock", IRC_VALUES(address), NULL);
  IrcValue *value = irc_low_load(b, irc_llvm_typed_address(b, address, type), IRC_NO_VALUES);
  irc_call_runtime(b, "irc_atomic_unlock", IRC_VALUES(address), NULL);
  return value;
}

static IrcValue *load_atomically(IrcBuilder *b, IrcValue *address, const IrcType *type) {
  if (irc_is_low_ptr(type)) return irc_call_runtime(b, "irc_atomic_load_pointer", IRC_VALUES(address), type);
  if (type->width > 64) return load_under_lock(b, address, type);

  const char *function = irc_format(&b->ctx->scratch, "irc_atomic_load_i%u", type->width);
  IrcValue *bits = irc_call_runtime(b, function, IRC_VALUES(address), irc_integer_type(b->ctx, type->width));
  return irc_convert_bits(b, bits, type);
}

IrcStatus irc_llvm_lower_atomic_transfer(IrcBuilder *b, IrcOp *op, const IrcType *type) {
  IrcValue *address = op->operands[op->operand_count - 1];
  fence_for(b, irc_llvm_load_ordering(op));
  IrcValue *old = op->result_count ? load_atomically(b, address, irc_llvm_lowered_type(b->ctx, type))
                                   : combine(b, IRC_ATOMIC_ASSIGN, address, op->operands[0]);
  fence_for(b, irc_llvm_load_ordering(op));
  return irc_lowered_to(b, op, irc_values(&old, op->result_count));
}

// For the updates that memref.atomic_rmw lacks.
static IrcValue *updated(IrcBuilder *b, int64_t update, IrcValue *old, IrcValue *value) {
  if (update == IRC_LLVM_UPDATE_FSUB) return irc_arith_subf(b, old, value);
  IrcValue *zero = irc_const_int(b, old->type, 0), *ones = irc_const_int(b, old->type, -1);
  if (update == IRC_LLVM_UPDATE_NAND) return irc_arith_xori(b, irc_arith_andi(b, old, value), ones);
  if (update == IRC_LLVM_UPDATE_UDEC_WRAP) {
    IrcValue *less = irc_arith_addi(b, old, ones);
    return irc_arith_minui(b, less, value);
  }
  IrcValue *reaches = irc_arith_cmpi(b, old, value, IRC_CMPI_UGE);
  if (update == IRC_LLVM_UPDATE_UINC_WRAP) return irc_arith_select(b, reaches, zero, irc_arith_subi(b, old, ones));
  return irc_arith_select(b, reaches, irc_arith_subi(b, old, value), update == IRC_LLVM_UPDATE_USUB_SAT ? zero : old);
}

// -1 for those.
static int64_t atomic_kind(int64_t update) {
  switch (update) {
    case IRC_LLVM_UPDATE_XCHG: return IRC_ATOMIC_ASSIGN;
    case IRC_LLVM_UPDATE_ADD:
    case IRC_LLVM_UPDATE_SUB: return IRC_ATOMIC_ADDI;
    case IRC_LLVM_UPDATE__AND: return IRC_ATOMIC_ANDI;
    case IRC_LLVM_UPDATE__OR: return IRC_ATOMIC_ORI;
    case IRC_LLVM_UPDATE__XOR: return IRC_ATOMIC_XORI;
    case IRC_LLVM_UPDATE_MAX: return IRC_ATOMIC_MAXS;
    case IRC_LLVM_UPDATE_MIN: return IRC_ATOMIC_MINS;
    case IRC_LLVM_UPDATE_UMAX: return IRC_ATOMIC_MAXU;
    case IRC_LLVM_UPDATE_UMIN: return IRC_ATOMIC_MINU;
    case IRC_LLVM_UPDATE_FADD: return IRC_ATOMIC_ADDF;
    case IRC_LLVM_UPDATE_FMAX: return IRC_ATOMIC_MAXNUMF;
    case IRC_LLVM_UPDATE_FMIN: return IRC_ATOMIC_MINNUMF;
    case IRC_LLVM_UPDATE_FMAXIMUM: return IRC_ATOMIC_MAXIMUMF;
    case IRC_LLVM_UPDATE_FMINIMUM: return IRC_ATOMIC_MINIMUMF;
    default: return -1;
  }
}

static IrcStatus lower_update(IrcBuilder *b, IrcOp *op) {
  IrcValue *address = irc_llvm_atomicrmw_ptr(op), *value = irc_llvm_atomicrmw_val(op), *old;
  int64_t update = irc_llvm_atomicrmw_bin_op(op);
  if (irc_is_vector(value->type)) return irc_op_error(b->ctx, op, "cannot be compiled on a vector");
  if (update == IRC_LLVM_UPDATE_SUB) value = irc_arith_subi(b, irc_const_int(b, value->type, 0), value);
  fence_for(b, irc_llvm_atomicrmw_ordering(op));
  if (atomic_kind(update) >= 0) {
    old = combine(b, atomic_kind(update), address, value);
  } else {
    IrcBuilder body;
    old = begin_update(b, address, value->type, &body);
    irc_memref_atomic_yield(&body, updated(&body, update, body.block->arguments.items[0], value));
  }
  fence_for(b, irc_llvm_atomicrmw_ordering(op));
  return irc_lowered_to(b, op, IRC_VALUES(old));
}

static IrcValue *are_equal(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  const IrcType *type = irc_is_low_ptr(x->type) ? irc_i64_type(b->ctx) : x->type;
  x = irc_llvm_convert(b, x, type);
  return irc_arith_cmpi(b, x, irc_llvm_convert(b, y, type), IRC_CMPI_EQ);
}

static IrcStatus lower_cmpxchg(IrcBuilder *b, IrcOp *op) {
  IrcValue *expected = irc_llvm_cmpxchg_cmp(op), *desired = irc_llvm_cmpxchg_val(op), *old;
  const IrcType *type = desired->type;
  int64_t ordering = irc_llvm_cmpxchg_failure_ordering(op) == IRC_LLVM_ORDERING_SEQ_CST
                         ? IRC_LLVM_ORDERING_SEQ_CST
                         : irc_llvm_cmpxchg_success_ordering(op);
  fence_for(b, ordering);
  if (type->width > 64) {
    IrcBuilder body;
    old = begin_update(b, irc_llvm_cmpxchg_ptr(op), type, &body);
    IrcValue *current = body.block->arguments.items[0];
    irc_memref_atomic_yield(&body, irc_arith_select(&body, are_equal(&body, current, expected), desired, current));
  } else {
    const char *function = irc_is_low_ptr(type)
                               ? "irc_atomic_compare_exchange_pointer"
                               : irc_format(&b->ctx->scratch, "irc_atomic_compare_exchange_i%u", type->width);
    old = irc_call_runtime(b, function, irc_operands(op), type);
  }
  fence_for(b, ordering);
  return irc_lowered_to(b, op, IRC_VALUES(irc_tuple_of(b, IRC_VALUES(old, are_equal(b, old, expected)))));
}

static IrcStatus lower_fence(IrcBuilder *b, IrcOp *op) {
  fence_for(b, IRC_LLVM_ORDERING_SEQ_CST);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

IrcLowering *const irc_llvm_atomic_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_ATOMICRMW] = lower_update,
    [IRC_OP_LLVM_CMPXCHG] = lower_cmpxchg,
    [IRC_OP_LLVM_FENCE] = lower_fence,
};

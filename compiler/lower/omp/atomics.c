// The atomic ops become those of the llvm dialect. A type that those cannot take is accessed under one lock.
#include "compiler/lower/omp/lowering.h"

// What an atomic op, or the two in an omp.atomic.capture, do to one variable.
typedef struct {
  IrcValue *variable;
  const IrcType *type;
  const IrcOp *read;  // Either may be null.
  IrcOp *change;
  int64_t ordering;
} Access;

typedef struct {
  IrcValue *before, *after;
} Values;

static void add_op(Access *access, IrcOp *op) {
  access->variable = op->operands[0];
  if (op->id == IRC_OP_OMP_ATOMIC_READ) access->read = op;
  else access->change = op;
}

static const IrcType *accessed_type(const IrcOp *op) {
  if (op->id == IRC_OP_OMP_ATOMIC_READ) return irc_omp_atomic_read_element_type(op);
  if (op->id == IRC_OP_OMP_ATOMIC_WRITE) return irc_omp_atomic_write_expr(op)->type;
  return irc_omp_atomic_update_region(op)->first->arguments.items[0]->type;
}

static IrcValue *changed(IrcBuilder *b, const Access *access, IrcValue *old) {
  if (access->change->id == IRC_OP_OMP_ATOMIC_WRITE) return irc_omp_atomic_write_expr(access->change);
  return irc_omp_inline(b, irc_omp_atomic_update_region(access->change), IRC_VALUES(old)).items[0];
}

static bool is_lock_free(const IrcType *type) {
  if (irc_is_llvm_ptr(type)) return true;
  if (irc_is_float(type)) return type->width == 32 || type->width == 64;
  return irc_is_signless(type) && type->width <= 64 && type->width == irc_container_width(type->width);
}

// Floats are compared as their bits.
static IrcValue *reinterpreted(IrcBuilder *b, IrcValue *value, const IrcType *type) {
  return value->type == type ? value : irc_convert_bits(b, value, type);
}

static IrcValue *load_bits(IrcBuilder *b, const Access *access, IrcValue *address) {
  const IrcType *type = irc_is_float(access->type) ? irc_integer_type(b->ctx, access->type->width) : access->type;
  IrcValue *bits = irc_llvm_load(b, address, type);
  irc_llvm_load_set_ordering(b->ctx, bits->owner.op, access->ordering);
  irc_llvm_load_set_alignment(b->ctx, bits->owner.op, irc_is_llvm_ptr(type) ? 8 : type->width / 8);
  return bits;
}

// The operand that an update only combines with the variable, by an operation that processors have; or null.
static IrcValue *simple_operand(const IrcOp *update, int64_t *operation) {
  const IrcBlock *body = irc_omp_atomic_update_region(update)->first;
  const IrcOp *op = body->first;
  if (op->next != body->last || op->result_count != 1 || body->last->operands[0] != irc_result(op)) return NULL;

  switch (op->def->meaning) {
    case IRC_OP_ARITH_ADDI: *operation = IRC_LLVM_UPDATE_ADD; break;
    case IRC_OP_ARITH_ANDI: *operation = IRC_LLVM_UPDATE__AND; break;
    case IRC_OP_ARITH_ORI: *operation = IRC_LLVM_UPDATE__OR; break;
    case IRC_OP_ARITH_XORI: *operation = IRC_LLVM_UPDATE__XOR; break;
    default: return NULL;
  }

  const IrcValue *old = body->arguments.items[0];
  return irc_has_one_use(old) ? op->operands[op->operands[0] == old] : NULL;
}

static Values retry_until_stored(IrcBuilder *b, const Access *access, IrcValue *address) {
  IrcValue *first = load_bits(b, access, address);
  IrcTypes carried = IRC_TYPES(first->type, access->type);
  IrcOp *loop = irc_scf_while(b, IRC_VALUES(first), carried);

  IrcBuilder attempt = irc_begin_block(b, irc_scf_while_before(loop), IRC_TYPES(first->type));
  IrcValue *expected = attempt.block->arguments.items[0];
  IrcValue *after = changed(&attempt, access, reinterpreted(&attempt, expected, access->type));
  IrcValue *outcome = irc_llvm_cmpxchg(&attempt, address, expected, reinterpreted(&attempt, after, first->type),
                                       access->ordering, access->ordering);
  IrcValue *found = irc_llvm_extractvalue(&attempt, outcome, IRC_INTS(0), first->type);
  irc_scf_condition(&attempt, irc_llvm_icmp(&attempt, found, expected, IRC_CMPI_NE), IRC_VALUES(found, after));

  IrcBuilder again = irc_begin_block(b, irc_scf_while_after(loop), carried);
  irc_scf_yield(&again, IRC_VALUES(again.block->arguments.items[0]));
  return (Values){reinterpreted(b, loop->results[0], access->type), loop->results[1]};
}

static Values access_lock_free(IrcBuilder *b, const Access *access) {
  IrcValue *address = irc_omp_address(b, access->variable);
  if (!access->change) return (Values){.before = reinterpreted(b, load_bits(b, access, address), access->type)};

  int64_t operation = IRC_LLVM_UPDATE_XCHG;
  IrcValue *operand = access->change->id == IRC_OP_OMP_ATOMIC_WRITE ? irc_omp_atomic_write_expr(access->change)
                                                                    : simple_operand(access->change, &operation);
  if (!operand) return retry_until_stored(b, access, address);

  IrcValue *before = irc_llvm_atomicrmw(b, address, operand, access->ordering, operation);
  return (Values){before, access->read ? changed(b, access, before) : NULL};
}

static Values access_plainly(IrcBuilder *b, const Access *access) {
  Values values = {.before = irc_omp_load(b, access->variable, access->type)};
  if (!access->change) return values;

  values.after = changed(b, access, values.before);
  irc_omp_store(b, values.after, access->variable);
  return values;
}

IrcStatus irc_omp_lower_atomic(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  bool is_capture = op->id == IRC_OP_OMP_ATOMIC_CAPTURE;
  IrcOp *first = is_capture ? irc_omp_atomic_capture_region(op)->first->first : op;

  // irc's atomics acquire and release in any case.
  bool is_sequential = irc_omp_is_case(irc_find_attr(op, "memory_order"), "seq_cst");
  Access access = {.type = accessed_type(first),
                   .ordering = is_sequential ? IRC_LLVM_ORDERING_SEQ_CST : IRC_LLVM_ORDERING_MONOTONIC};
  add_op(&access, first);
  if (is_capture) add_op(&access, first->next);

  if (is_capture && accessed_type(first->next) != access.type)
    return irc_op_error(ctx, op, "cannot be compiled: it accesses its variable as two different types");
  IRC_TRY(irc_omp_check_variable(ctx, op, access.variable, access.type));
  if (access.read) IRC_TRY(irc_omp_check_variable(ctx, op, irc_omp_atomic_read_v(access.read), access.type));

  IrcBuilder inside = *b;
  if (!is_lock_free(access.type)) inside = irc_omp_enter_directive(b, (IrcPragma){.text = "critical(irc_atomic)"});
  Values values = (is_lock_free(access.type) ? access_lock_free : access_plainly)(&inside, &access);
  if (access.read)
    irc_omp_store(&inside, access.read == first ? values.before : values.after, irc_omp_atomic_read_v(access.read));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// An atomic update is one call where the hardware has that operation, a loop around compare-and-exchange where
// it has only the width, and a locked section above 64 bits.
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/memref/descriptor.h"

static IrcValue *call_atomic(IrcBuilder *b, const char *operation, IrcValues arguments, const IrcType *container) {
  return irc_call_runtime(b, irc_format(&b->ctx->scratch, "irc_atomic_%s_i%u", operation, container->width), arguments,
                          container);
}

static IrcValue *from_container(IrcBuilder *b, IrcValue *bits, const IrcType *type) {
  return irc_convert_bits(b, irc_convert_int(b, bits, irc_integer_type(b->ctx, type->width), false), type);
}

static IrcValue *to_container(IrcBuilder *b, IrcValue *value, const IrcType *container) {
  return irc_convert_int(b, irc_convert_bits(b, value, irc_integer_type(b->ctx, value->type->width)), container, false);
}

static IrcValue *updated(IrcBuilder *b, const IrcOp *op, IrcValue *old) {
  if (op->region_count) return irc_inline_block(b, op->regions[0]->first, IRC_VALUES(old)).items[0];
  return irc_combine(b, irc_memref_atomic_rmw_kind(op), old, irc_memref_atomic_rmw_value(op));
}

static IrcValue *update_under_lock(IrcBuilder *b, const IrcOp *op, IrcValue *address) {
  irc_call_runtime(b, "irc_atomic_lock", IRC_VALUES(address), NULL);
  IrcValue *old = irc_low_load(b, address, IRC_NO_VALUES);
  irc_low_store(b, updated(b, op, old), address, IRC_NO_VALUES);
  irc_call_runtime(b, "irc_atomic_unlock", IRC_VALUES(address), NULL);
  return old;
}

static IrcValue *update_by_retrying(IrcBuilder *b, const IrcOp *op, IrcValue *address, const IrcType *container) {
  IrcOp *loop =
      irc_scf_while(b, IRC_VALUES(call_atomic(b, "load", IRC_VALUES(address), container)), IRC_TYPES(container));
  IrcBuilder attempt = irc_begin_block(b, irc_scf_while_before(loop), IRC_TYPES(container));
  IrcValue *expected = attempt.block->arguments.items[0];
  IrcValue *desired = to_container(
      &attempt, updated(&attempt, op, from_container(&attempt, expected, irc_result(op)->type)), container);
  IrcValue *found = call_atomic(&attempt, "compare_exchange", IRC_VALUES(address, expected, desired), container);
  irc_scf_condition(&attempt, irc_arith_cmpi(&attempt, found, expected, IRC_CMPI_NE), IRC_VALUES(found));
  IrcBuilder again = irc_begin_block(b, irc_scf_while_after(loop), IRC_TYPES(container));
  irc_scf_yield(&again, again.block->arguments);
  return irc_result(loop);
}

static const char *native_operation(const IrcOp *op, const IrcType *container) {
  static const char *const names[] = {[IRC_ATOMIC_ADDI] = "fetch_add",
                                      [IRC_ATOMIC_ANDI] = "fetch_and",
                                      [IRC_ATOMIC_ASSIGN] = "exchange",
                                      [IRC_ATOMIC_ORI] = "fetch_or",
                                      [IRC_ATOMIC_XORI] = "fetch_xor"};
  return !op->region_count && irc_result(op)->type->width == container->width ? names[irc_memref_atomic_rmw_kind(op)]
                                                                              : NULL;
}

static IrcStatus convert_atomic(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *type = irc_result(op)->type, *container = irc_integer_type(b->ctx, irc_container_width(type->width));
  IrcValue *address = irc_element_address(conversion, op);
  if (type->width > 64) return irc_converted_to(conversion, op, IRC_VALUES(update_under_lock(b, op, address)));
  const char *operation = native_operation(op, container);
  IrcValue *old =
      operation
          ? call_atomic(b, operation, IRC_VALUES(address, to_container(b, irc_memref_atomic_rmw_value(op), container)),
                        container)
          : update_by_retrying(b, op, address, container);
  return irc_converted_to(conversion, op, IRC_VALUES(from_container(b, old, type)));
}

IrcConverter *const irc_atomic_converters[IRC_OP_COUNT] = {
    [IRC_OP_MEMREF_ATOMIC_RMW] = convert_atomic,
    [IRC_OP_MEMREF_GENERIC_ATOMIC_RMW] = convert_atomic,
};

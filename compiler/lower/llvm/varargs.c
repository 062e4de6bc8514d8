// The extra arguments of a variadic function. A list is the bytes of C's own va_list, so the module may give it to
// vprintf, or read it as the target's ABI says, which is what clang's code does.
#include "compiler/dialect/func/func.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

// In words of 8 bytes: that of AArch64 and s390x.
enum { LARGEST_LIST = 4 };

// The front end may have had a target with a shorter list in mind.
static void make_room(IrcContext *ctx, const IrcValue *list) {
  IrcOp *alloca = irc_defined_by(list, IRC_OP_LLVM_ALLOCA);
  if (!alloca) return;

  const IrcType *room = irc_llvm_array_of(ctx, LARGEST_LIST, irc_i64_type(ctx));
  int64_t bytes = irc_llvm_layout(irc_llvm_alloca_elem_type(alloca)).size.on[IRC_POINTERS_64];
  if (bytes != IRC_DYNAMIC && bytes <= irc_llvm_layout(room).size.on[IRC_POINTERS_64])
    irc_llvm_alloca_set_elem_type(ctx, alloca, room);
}

static IrcStatus prepare_start(IrcContext *ctx, const IrcOp *start) {
  IrcOp *function = irc_enclosing(start, IRC_TRAIT_FUNCTION);
  if (!function || function->id != IRC_OP_LLVM_FUNC || !irc_llvm_is_variadic(irc_signature(function)))
    return irc_op_error(ctx, start, "must be in a variadic function");

  IrcTypes fixed = irc_signature(function)->members;
  if (!fixed.count || !irc_llvm_scalar_count(IRC_LAST(fixed)))
    return irc_op_error(ctx, start, "cannot be compiled: C99 needs an argument before the '...'");

  function->discardable = irc_dictionary_with(ctx, function->discardable, IRC_READS_VARARGS_ATTR, irc_unit_attr(ctx));
  irc_llvm_func_set_no_inline(ctx, function, true);
  make_room(ctx, irc_llvm_intr_vastart_ptr(start));
  return IRC_OK;
}

IrcStatus irc_llvm_prepare_varargs(IrcContext *ctx, IrcOp *module) {
  IrcOps starts = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_INTR_VASTART);
  for (size_t i = 0; i < starts.count; i++) IRC_TRY(prepare_start(ctx, starts.items[i]));

  IrcOps copies = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_INTR_VACOPY);
  for (size_t i = 0; i < copies.count; i++) make_room(ctx, irc_llvm_intr_vacopy_dest_list(copies.items[i]));
  return IRC_OK;
}

static IrcStatus lower_start(IrcBuilder *b, IrcOp *op) {
  irc_low_va_start(b, irc_llvm_intr_vastart_ptr(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcStatus lower_end(IrcBuilder *b, IrcOp *op) { return irc_lowered_to(b, op, IRC_NO_VALUES); }

static IrcStatus lower_copy(IrcBuilder *b, IrcOp *op) {
  irc_call_runtime(b, "irc_va_copy", irc_operands(op), NULL);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// The caller's C has promoted a short integer to an int, and a float to a double. Null if C has no such argument.
static IrcValue *next_argument(IrcBuilder *b, IrcValues list, const IrcType *type) {
  IrcContext *ctx = b->ctx;
  if (irc_is_low_ptr(type)) return irc_call_runtime(b, "irc_va_pointer", list, type);
  if (type == irc_f32_type(ctx) || type == irc_f64_type(ctx))
    return irc_convert_float(b, irc_call_runtime(b, "irc_va_f64", list, irc_f64_type(ctx)), type);
  if (!irc_is_integer(type) || type->width > 64) return NULL;

  bool is_long = type->width > 32;
  const char *function = is_long ? "irc_va_i64" : type->width > 16 ? "irc_va_i32" : "irc_va_int";
  return irc_llvm_convert(b, irc_call_runtime(b, function, list, is_long ? irc_i64_type(ctx) : irc_i32_type(ctx)),
                          type);
}

static IrcStatus lower_argument(IrcBuilder *b, IrcOp *op) {
  IrcValue *argument = next_argument(b, irc_operands(op), irc_result(op)->type);
  if (argument) return irc_lowered_to(b, op, IRC_VALUES(argument));
  return irc_op_error(b->ctx, op, "cannot be compiled: it reads only pointers, f32, f64, and integers up to i64");
}

IrcLowering *const irc_llvm_vararg_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_LLVM_INTR_VASTART] = lower_start,
    [IRC_OP_LLVM_INTR_VAEND] = lower_end,
    [IRC_OP_LLVM_INTR_VACOPY] = lower_copy,
    [IRC_OP_LLVM_VA_ARG] = lower_argument,
};

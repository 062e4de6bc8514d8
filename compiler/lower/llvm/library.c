// What a module declares as a plain symbol of C's library, but C reaches in another way: the standard streams and
// errno, which may be macros, and div and its kin, whose struct a front end spells differently for each target.
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

static const char *const VARIABLES[] = {"stdin", "stdout", "stderr", "errno"};
static const char *const DIVISIONS[] = {"div", "ldiv", "lldiv", "imaxdiv"};

static bool has_name_among(const IrcOp *symbol, const char *const *names, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (irc_str_is(irc_symbol_name(symbol)->bytes, names[i])) return true;
  return false;
}

static bool is_library_variable(const IrcOp *op) {
  return op->id == IRC_OP_LLVM_MLIR_GLOBAL && irc_llvm_is_declared_global(op) &&
         has_name_among(op, VARIABLES, IRC_COUNT(VARIABLES));
}

// Each thread has its own errno, so the call is not pure.
static void ask_runtime_for_addresses(IrcContext *ctx, IrcOp *module) {
  IrcOps addresses = irc_llvm_ops_of_kind(ctx, module, IRC_OP_LLVM_MLIR_ADDRESSOF);
  for (size_t i = 0; i < addresses.count; i++) {
    IrcOp *op = addresses.items[i];
    const IrcOp *symbol = irc_lookup_symbol(ctx, op, irc_llvm_mlir_addressof_global_name(op));
    if (!is_library_variable(symbol)) continue;

    IrcBuilder b = irc_builder_before(ctx, op);
    const char *function = irc_format(&ctx->scratch, "irc_libc_%s", irc_symbol_name(symbol)->bytes.data);
    irc_replace_op(&b, op, IRC_VALUES(irc_call_runtime(&b, function, IRC_NO_VALUES, irc_result(op)->type)));
  }
}

static bool is_pair_of(const IrcType *type, const IrcType *number) {
  return irc_is_llvm_aggregate(type) && irc_llvm_member_count(type) == 2 && irc_llvm_member(type, 0) == number &&
         irc_llvm_member(type, 1) == number;
}

// It gives a pair, or an integer with the bytes of one, or stores the pair through its first argument.
static bool is_division(const IrcOp *op) {
  if (!irc_has_trait(op, IRC_TRAIT_FUNCTION) || irc_entry_block(op) ||
      !has_name_among(op, DIVISIONS, IRC_COUNT(DIVISIONS)))
    return false;

  IrcTypes arguments = irc_signature(op)->members, results = irc_signature(op)->results;
  if (arguments.count + results.count != 3 || results.count > 1) return false;
  const IrcType *number = IRC_LAST(arguments);
  if (!irc_is_signless(number) || arguments.items[arguments.count - 2] != number) return false;
  if (!results.count) return irc_is_llvm_ptr(arguments.items[0]);

  const IrcType *result = results.items[0];
  return is_pair_of(result, number) || (irc_is_signless(result) && result->width == 2 * number->width);
}

static IrcValue *pair_of(IrcBuilder *b, const IrcType *type, IrcValue *first, IrcValue *second) {
  if (irc_is_llvm_aggregate(type)) {
    IrcValue *pair = irc_llvm_insertvalue(b, irc_llvm_mlir_undef(b, type), first, IRC_INTS(0));
    return irc_llvm_insertvalue(b, pair, second, IRC_INTS(1));
  }

  irc_add_requirement(b->ctx, b->block->region->op, IRC_NEEDS_LOW_BITS_FIRST);
  IrcValue *low = irc_arith_extui(b, first, type), *high = irc_arith_extui(b, second, type);
  return irc_arith_ori(b, low, irc_arith_shli(b, high, irc_const_int(b, type, first->type->width)));
}

static void define_division(IrcContext *ctx, IrcOp *function) {
  const IrcType *signature = irc_signature(function);
  IrcBuilder outside = irc_builder_before(ctx, function);
  IrcBuilder b = irc_begin_block(&outside, function->regions[0], signature->members);
  IrcValues arguments = b.block->arguments;
  IrcValue *dividend = arguments.items[arguments.count - 2], *divisor = IRC_LAST(arguments);
  IrcValue *quotient = irc_arith_divsi(&b, dividend, divisor), *remainder = irc_arith_remsi(&b, dividend, divisor);

  if (signature->results.count) {
    irc_llvm_return(&b, pair_of(&b, signature->results.items[0], quotient, remainder));
  } else {
    irc_llvm_store(&b, pair_of(&b, irc_llvm_array_of(ctx, 2, divisor->type), quotient, remainder), arguments.items[0]);
    irc_llvm_return(&b, NULL);
  }
  irc_symbol_make_private(ctx, function);
}

void irc_llvm_provide_library(IrcContext *ctx, IrcOp *module) {
  IrcOps variables = {0};
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (is_library_variable(op)) IRC_PUSH(&ctx->scratch, &variables, op);
    else if (is_division(op)) define_division(ctx, op);
  }

  if (variables.count) ask_runtime_for_addresses(ctx, module);
  for (size_t i = 0; i < variables.count; i++) irc_op_erase(variables.items[i]);
}

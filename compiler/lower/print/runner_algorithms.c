// The runner utilities that compute: random numbers, shuffling and sorting.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/print/runner.h"

// A letter stands for each type: `n` for i64 or index, `p` for a pointer, and `v` for no result. `I`, `F` and `D` are
// memrefs of rank 1, of i64 or index, f32 and f64. In a module that was lowered to llvm, those are pointers to their
// descriptors, and the function has the name of its C interface.
typedef struct {
  const char *name, *arguments;
  char result;
  const char *function;
  bool takes_generator;
} Algorithm;

static const Algorithm ALGORITHMS[] = {
    {"rtsrand", "n", 'p', .function = "irc_random_create"},
    {"rtrand", "pn", 'n', "irc_random_up_to", .takes_generator = true},
    {"rtdrand", "p", 'v', "irc_random_destroy", .takes_generator = true},
    {"shuffle", "Ip", 'v', "irc_random_shuffle", .takes_generator = true},
    {"stdSortI64", "nI", 'v', .function = "irc_sort_i64"},
    {"stdSortF32", "nF", 'v', .function = "irc_sort_f32"},
    {"stdSortF64", "nD", 'v', .function = "irc_sort_f64"},
};

static bool is_memref_letter(char letter) { return strchr("IFD", letter); }

static bool fits(IrcContext *ctx, const IrcType *type, char letter, bool is_lowered) {
  if (letter == 'n') return irc_is_index(type) || type == irc_i64_type(ctx);
  if (letter == 'p' || is_lowered) return type == irc_void_pointer_type(ctx);

  if (!irc_is_strided_memref(type) || irc_type_rank(type) != 1 || type->strides.items[0] != 1) return false;
  if (letter == 'I')
    return type->element == irc_i64_type(ctx) || (irc_is_index(type->element) && ctx->index_bits != 32);
  return type->element == (letter == 'F' ? irc_f32_type(ctx) : irc_f64_type(ctx));
}

static bool signature_fits(IrcContext *ctx, const IrcType *type, const Algorithm *algorithm, bool is_lowered) {
  if (type->members.count != strlen(algorithm->arguments) || type->results.count != (algorithm->result != 'v'))
    return false;
  for (size_t i = 0; i < type->members.count; i++)
    if (!fits(ctx, type->members.items[i], algorithm->arguments[i], is_lowered)) return false;
  return !type->results.count || fits(ctx, type->results.items[0], algorithm->result, is_lowered);
}

static void define(IrcBuilder *b, IrcOp *function, const Algorithm *algorithm) {
  IrcContext *ctx = b->ctx;
  IrcBuilder body = irc_begin_runner_body(b, function);

  // The runtime takes a number as an i64, and a memref as its rank and descriptor.
  IrcValues arguments = {0};
  for (size_t i = 0; algorithm->arguments[i]; i++) {
    IrcValue *argument = body.block->arguments.items[i];
    if (algorithm->arguments[i] == 'n') {
      argument = irc_convert_int(&body, argument, irc_i64_type(ctx), false);
    } else if (irc_is_memref(argument->type)) {
      if (irc_is_index(argument->type->element)) irc_pin_runner_index(ctx);
      argument = irc_as_unranked(&body, argument);
    } else if (is_memref_letter(algorithm->arguments[i])) {
      irc_pin_runner_index(ctx);
      IRC_PUSH(&ctx->scratch, &arguments, irc_const_index(&body, 1));
    }
    IRC_PUSH(&ctx->scratch, &arguments, argument);
  }

  const IrcType *wanted = algorithm->result == 'v' ? NULL : irc_signature(function)->results.items[0];
  const IrcType *given = algorithm->result == 'n' ? irc_i64_type(ctx) : wanted;
  IrcValue *result = irc_call_runtime(&body, algorithm->function, arguments, given);
  if (given != wanted) result = irc_convert_int(&body, result, wanted, false);
  irc_func_return(&body, wanted ? irc_values(&result, 1) : IRC_NO_VALUES);
}

// Without rtsrand, a generator is the host's own, and so is a function such as `shuffle` that takes one.
static bool has_own_generators(IrcContext *ctx, const IrcOp *function) {
  return irc_table_lookup(ctx, irc_parent(function), irc_string_attr(ctx, irc_str("rtsrand")));
}

void irc_define_runner_algorithm(IrcBuilder *b, IrcOp *function) {
  IrcStr name = irc_symbol_name(function)->bytes;
  bool is_lowered = irc_str_starts_with(name, "_mlir_ciface_");
  if (is_lowered) name = irc_str_from(name, strlen("_mlir_ciface_"));

  for (const Algorithm *algorithm = ALGORITHMS; algorithm < ALGORITHMS + IRC_COUNT(ALGORITHMS); algorithm++) {
    if (!irc_str_is(name, algorithm->name) || !signature_fits(b->ctx, irc_signature(function), algorithm, is_lowered))
      continue;
    if (!algorithm->takes_generator || has_own_generators(b->ctx, function)) define(b, function, algorithm);
  }
}

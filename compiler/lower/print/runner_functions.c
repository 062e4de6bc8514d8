// Programs written for mlir-runner declare functions of its utility libraries, such as printMemrefF32.
// Such a declaration gets a body here. One whose type does not fit is left for the host to define.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/print/runner.h"
#include "runtime/runner/runner.h"

// Types are spelled as irc_types_text() gives them. `text` is printed in place of an argument.
static const struct {
  const char *name, *arguments, *results, *function, *text;
} SCALAR_FUNCTIONS[] = {
    {"printI64", "(i64)", "()", "irc_print_i64", NULL},
    {"printI64", "(index)", "()", "irc_print_i64", NULL},
    {"printU64", "(i64)", "()", "irc_print_u64", NULL},
    {"printU64", "(index)", "()", "irc_print_u64", NULL},
    {"printF16", "(f16)", "()", "irc_print_f64", NULL},
    {"printBF16", "(bf16)", "()", "irc_print_f64", NULL},
    {"printF32", "(f32)", "()", "irc_print_f64", NULL},
    {"printF64", "(f64)", "()", "irc_print_f64", NULL},
    {"printFlops", "(f64)", "()", "irc_print_flops", NULL},
    {"printNewline", "()", "()", "irc_print_text", "\n"},
    {"printOpen", "()", "()", "irc_print_text", "( "},
    {"printClose", "()", "()", "irc_print_text", " )"},
    {"printComma", "()", "()", "irc_print_text", ", "},
    {"rtclock", "()", "(f64)", "irc_clock_seconds", NULL},
    {"nanoTime", "()", "(i64)", "irc_clock_nanoseconds", NULL},
    {"_mlir_ciface_nanoTime", "()", "(i64)", "irc_clock_nanoseconds", NULL},
    {"printString", "(!low.ptr<none>)", "()", "irc_print_text", NULL},
    {"printF16", "(i16)", "()", "irc_runner_print_f16", NULL},
    {"printBF16", "(i16)", "()", "irc_runner_print_bf16", NULL},
    {"getTensorFilename", "(index)", "(!low.ptr<none>)", "irc_sparse_read_test_path", NULL},
    {"memrefCopy", "(i64, !low.ptr<none>, !low.ptr<none>)", "()", "irc_copy_unranked", NULL},
};

enum { MOST_PRINTED_RANK = 4 };

static const char *const ELEMENT_SUFFIXES[] = {
    [IRC_RUNNER_I8] = "I8",           [IRC_RUNNER_I16] = "I16",         [IRC_RUNNER_I32] = "I32",
    [IRC_RUNNER_I64] = "I64",         [IRC_RUNNER_INDEX] = "Ind",       [IRC_RUNNER_F16] = "F16",
    [IRC_RUNNER_BF16] = "BF16",       [IRC_RUNNER_F32] = "F32",         [IRC_RUNNER_F64] = "F64",
    [IRC_RUNNER_COMPLEX_F32] = "C32", [IRC_RUNNER_COMPLEX_F64] = "C64",
};

IrcBuilder irc_begin_runner_body(IrcBuilder *b, IrcOp *function) {
  function->discardable = irc_dictionary_with(b->ctx, function->discardable, IRC_C_INTERFACE_ATTR, NULL);
  return irc_begin_block(b, function->regions[0], irc_signature(function)->members);
}

static void define_scalar_function(IrcBuilder *b, IrcOp *function, const char *callee, const char *text) {
  IrcBuilder body = irc_begin_runner_body(b, function);
  IrcValues arguments = irc_values_copy(b->ctx, body.block->arguments);
  if (text) IRC_PUSH(&b->ctx->scratch, &arguments, irc_c_string(&body, irc_str(text)));
  else if (arguments.count && irc_is_float(arguments.items[0]->type))
    arguments.items[0] = irc_convert_float(&body, arguments.items[0], irc_f64_type(b->ctx));
  else if (arguments.count && irc_is_index(arguments.items[0]->type))
    arguments.items[0] =
        irc_convert_int(&body, arguments.items[0], irc_i64_type(b->ctx), strcmp(callee, "irc_print_i64") == 0);
  irc_func_return(&body,
                  irc_results(irc_low_call(&body, arguments, irc_str(callee), irc_signature(function)->results)));
}

static const IrcType *unranked_type(IrcContext *ctx, const IrcType *element, const IrcAttr *space) {
  IrcType type = {.kind = IRC_TYPE_MEMREF, .is_unranked = true, .element = element, .space = space};
  return irc_intern_type(ctx, &type);
}

IrcValue *irc_as_unranked(IrcBuilder *b, IrcValue *memref) {
  const IrcType *type = memref->type;
  return type->is_unranked ? memref : irc_memref_cast(b, memref, unranked_type(b->ctx, type->element, type->space));
}

static void define_memref_function(IrcBuilder *b, IrcOp *function, const char *callee, int64_t element) {
  IrcBuilder body = irc_begin_runner_body(b, function);
  IrcValues memrefs = body.block->arguments, arguments = {0};
  for (size_t i = 0; i < memrefs.count; i++)
    IRC_PUSH(&b->ctx->scratch, &arguments, irc_as_unranked(&body, memrefs.items[i]));
  if (memrefs.count == 1)
    IRC_PUSH(&b->ctx->scratch, &arguments,
             irc_const_int(&body, irc_i1_type(b->ctx), memrefs.items[0]->type->is_unranked));
  if (element >= 0) IRC_PUSH(&b->ctx->scratch, &arguments, irc_const_int(&body, irc_i32_type(b->ctx), element));
  irc_func_return(&body,
                  irc_results(irc_low_call(&body, arguments, irc_str(callee), irc_signature(function)->results)));
}

static bool takes_memrefs(const IrcType *type, size_t count) {
  for (size_t i = 0; i < type->members.count; i++)
    if (!irc_is_memref(type->members.items[i])) return false;
  return type->members.count == count;
}

static void try_memref_functions(IrcBuilder *b, IrcOp *function, IrcStr name, int64_t element) {
  const IrcType *type = irc_signature(function);
  if (takes_memrefs(type, 1) && !type->results.count) {
    const IrcType *memref = type->members.items[0];
    const char *for_this_rank = irc_format(&b->ctx->scratch, "printMemref%zud", irc_type_rank(memref));
    if (irc_str_is(name, "printMemrefShape")) define_memref_function(b, function, "irc_runner_print_shape", -1);
    else if (irc_str_is(name, memref->is_unranked ? "printMemref" : for_this_rank))
      define_memref_function(b, function, "irc_runner_print_memref", element);
  } else if (takes_memrefs(type, 2) && irc_str_is(name, "verifyMemRef") &&
             irc_types_equal(type->results, IRC_TYPES(irc_i64_type(b->ctx)))) {
    define_memref_function(b, function, "irc_runner_count_differences", element);
  }
}

void irc_pin_runner_index(IrcContext *ctx) {
  if (!ctx->index_bits) ctx->index_bits = 64;
}

// The same functions after `mlir-opt --convert-to-llvm`. Each memref is a rank and the address of a descriptor. In
// the C interface it is the address of those two, or that of the descriptor if the function's name has the rank.
static void try_lowered_functions(IrcBuilder *b, IrcOp *function, IrcStr name, int64_t element) {
  IrcContext *ctx = b->ctx;
  const IrcType *type = irc_signature(function), *pointer = irc_void_pointer_type(ctx);
  bool is_interface = irc_str_starts_with(name, "_mlir_ciface_");
  if (is_interface) name = irc_str_from(name, strlen("_mlir_ciface_"));
  bool compares = irc_str_is(name, "verifyMemRef"), is_shape = irc_str_is(name, "printMemrefShape");
  int64_t rank = is_interface ? MOST_PRINTED_RANK : -1;
  while (rank >= 0 && !irc_str_is(name, irc_format(&ctx->scratch, "printMemref%dd", (int)rank))) rank--;
  if (!compares && !is_shape && rank < 0 && !irc_str_is(name, "printMemref")) return;
  if (type->members.count != (size_t)(compares ? 2 : 1) * (is_interface ? 1 : 2) ||
      !irc_types_equal(type->results, compares ? IRC_TYPES(irc_i64_type(ctx)) : IRC_NO_TYPES))
    return;
  for (size_t i = 0; i < type->members.count; i++)
    if (is_interface || i % 2 ? type->members.items[i] != pointer : !irc_is_signless(type->members.items[i])) return;

  irc_pin_runner_index(ctx);
  IrcBuilder body = irc_begin_runner_body(b, function);
  IrcValues arguments = {0};
  const IrcType *unranked = unranked_type(ctx, irc_i8_type(ctx), NULL);
  if (rank >= 0) IRC_PUSH(&ctx->scratch, &arguments, irc_const_index(&body, rank));
  for (size_t i = 0; i < type->members.count; i++) {
    IrcValue *argument = body.block->arguments.items[i];
    if (argument->type != pointer) argument = irc_convert_int(&body, argument, ctx->index, true);
    IrcValues parts = is_interface && rank < 0
                          ? irc_load_parts(&body, irc_cast_pointer(&body, argument, unranked), IRC_NO_VALUES)
                          : irc_values(&argument, 1);
    IRC_PUSH_ALL(&ctx->scratch, &arguments, parts);
  }
  if (!compares) IRC_PUSH(&ctx->scratch, &arguments, irc_const_int(&body, irc_i1_type(ctx), rank < 0));
  if (!is_shape) IRC_PUSH(&ctx->scratch, &arguments, irc_const_int(&body, irc_i32_type(ctx), element));
  const char *callee = compares   ? "irc_runner_count_differences"
                       : is_shape ? "irc_runner_print_shape"
                                  : "irc_runner_print_memref";
  irc_func_return(&body, irc_results(irc_low_call(&body, arguments, irc_str(callee), type->results)));
}

static void define_if_known(IrcBuilder *b, IrcOp *function) {
  IrcStr name = irc_symbol_name(function)->bytes;
  const IrcType *type = irc_signature(function);
  for (size_t i = 0; i < IRC_COUNT(SCALAR_FUNCTIONS); i++)
    if (irc_str_is(name, SCALAR_FUNCTIONS[i].name) &&
        strcmp(irc_types_text(b->ctx, type->members), SCALAR_FUNCTIONS[i].arguments) == 0 &&
        strcmp(irc_types_text(b->ctx, type->results), SCALAR_FUNCTIONS[i].results) == 0)
      define_scalar_function(b, function, SCALAR_FUNCTIONS[i].function, SCALAR_FUNCTIONS[i].text);
  if (irc_str_is(name, "printMemrefVector4x4xf32") && takes_memrefs(type, 1) && !type->results.count &&
      type->members.items[0]->element == irc_vector_type(b->ctx, IRC_INTS(4, 4), irc_f32_type(b->ctx)))
    define_memref_function(b, function, "irc_runner_print_memref", IRC_RUNNER_VECTOR_4X4_F32);
  for (size_t i = 0; i < IRC_COUNT(ELEMENT_SUFFIXES); i++)
    if (irc_str_ends_with(name, ELEMENT_SUFFIXES[i]))
      (irc_dictionary_get(function->discardable, IRC_NO_INTERFACE_ATTR) ? try_lowered_functions : try_memref_functions)(
          b, function, (IrcStr){name.data, name.length - strlen(ELEMENT_SUFFIXES[i])}, (int64_t)i);
  irc_define_runner_algorithm(b, function);
  if (irc_entry_block(function) && irc_str_is(name, "memrefCopy")) irc_pin_runner_index(b->ctx);
}

IrcStatus irc_lower_runner_functions(IrcContext *ctx, IrcOp *module) {
  IRC_FOR_OPS(op, module->regions[0]->first) {
    IrcBuilder b = irc_builder_before(ctx, op);
    if (op->id == IRC_OP_FUNC_FUNC && !irc_entry_block(op)) define_if_known(&b, op);
  }
  return IRC_OK;
}

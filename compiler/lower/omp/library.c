// The functions of OpenMP's library that runtime/omp/library.h has. Any other is left for the host to provide.
#include "compiler/lower/omp/lowering.h"

#define PREFIX "omp_"

// A letter stands for each type: `n` for an integer, `d` for f64, `p` for the address of a lock, and `v` for no result.
typedef struct {
  const char *shape;  // The result, and then the arguments.
  const char *names;  // Separated by spaces.
} Functions;

static const Functions LIBRARY[] = {
    {"n",
     "get_thread_num get_num_threads get_max_threads get_num_procs in_parallel get_dynamic get_nested get_level "
     "get_active_level get_max_active_levels get_thread_limit in_final get_team_num get_num_teams get_cancellation "
     "get_num_devices is_initial_device get_max_task_priority get_proc_bind"},
    {"nn", "get_ancestor_thread_num get_team_size"},
    {"vn", "set_num_threads set_dynamic set_nested set_max_active_levels"},
    {"vnn", "set_schedule"},
    {"d", "get_wtime get_wtick"},
    {"vp", "init_lock destroy_lock set_lock unset_lock init_nest_lock destroy_nest_lock set_nest_lock unset_nest_lock"},
    {"np", "test_lock test_nest_lock"},
};

// Null for a function that is not there.
static const char *shape_of(IrcStr name) {
  for (size_t i = 0; i < IRC_COUNT(LIBRARY); i++)
    if (irc_is_listed(LIBRARY[i].names, name)) return LIBRARY[i].shape;
  return NULL;
}

// Fortran passes numbers by reference.
static bool fits(IrcContext *ctx, const IrcType *type, char letter, bool is_by_reference) {
  if (letter == 'p' || is_by_reference) return irc_is_omp_variable(type);
  return letter == 'd' ? type == irc_f64_type(ctx) : irc_is_signless_or_index(type);
}

static bool call_fits(IrcContext *ctx, const IrcOp *call, const char *shape, bool is_fortran) {
  if (call->operand_count != strlen(shape) - 1 || call->result_count != (shape[0] != 'v')) return false;
  for (size_t i = 0; i < call->operand_count; i++)
    if (!fits(ctx, call->operands[i]->type, shape[i + 1], is_fortran)) return false;
  return !call->result_count || fits(ctx, irc_result(call)->type, shape[0], false);
}

static void lower_call(IrcContext *ctx, IrcOp *call, IrcStr name) {
  bool is_fortran = irc_str_ends_with(name, "_");
  name = irc_str_from(irc_str_n(name.data, name.length - is_fortran), strlen(PREFIX));
  const char *shape = shape_of(name);
  if (!shape || !call_fits(ctx, call, shape, is_fortran)) return;

  IrcBuilder b = irc_builder_before(ctx, call);
  const IrcType *i32 = irc_i32_type(ctx);
  IrcValues arguments = {0};
  for (size_t i = 0; i < call->operand_count; i++) {
    IrcValue *argument = call->operands[i];
    if (shape[i + 1] == 'p') argument = irc_omp_address(&b, argument);
    else if (is_fortran) argument = irc_omp_load(&b, irc_omp_address(&b, argument), i32);
    else argument = irc_convert_int(&b, argument, i32, !irc_is_i1(argument->type));
    IRC_PUSH(&ctx->scratch, &arguments, argument);
  }

  const char *function = irc_format(&ctx->scratch, "irc_omp_%.*s", IRC_STR_ARGS(name));
  const IrcType *type = shape[0] == 'v' ? NULL : shape[0] == 'd' ? irc_f64_type(ctx) : i32;
  IrcValue *result = irc_call_runtime(&b, function, arguments, type);
  if (shape[0] == 'n') result = irc_convert_int(&b, result, irc_result(call)->type, true);
  irc_replace_op(&b, call, irc_values(&result, call->result_count));
}

static bool is_declaration_of_library(const IrcOp *op) {
  return op && irc_has_trait(op, IRC_TRAIT_FUNCTION) && !irc_entry_block(op) &&
         irc_str_starts_with(irc_symbol_name(op)->bytes, PREFIX);
}

void irc_omp_lower_library_calls(IrcContext *ctx, IrcOp *module) {
  const IrcOp *symbol = module->regions[0]->first->first;
  while (symbol && !is_declaration_of_library(symbol)) symbol = symbol->next;
  if (!symbol) return;

  IrcOps calls = {0};
  IRC_WALK(op, module) {
    bool is_call = irc_has_trait(op, IRC_TRAIT_CALL) || (op->id == IRC_OP_LLVM_CALL && irc_llvm_call_callee(op));
    if (is_call && is_declaration_of_library(irc_callee(ctx, op))) IRC_PUSH(&ctx->scratch, &calls, op);
  }

  for (size_t i = 0; i < calls.count; i++)
    lower_call(ctx, calls.items[i], irc_symbol_name(irc_callee(ctx, calls.items[i]))->bytes);
}

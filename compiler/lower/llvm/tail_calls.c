// Guaranteed tail calls, which C lacks, run on a trampoline.
//
// The body of each function that makes one moves to a *step*, of type (ptr) -> ptr. A step reads its arguments from a
// *record*. It then either writes there the arguments of the next step, and returns that step's address, or writes
// its result, and returns null. The function itself makes the record, and calls steps until one returns null.
//
// A tail call of any other function stays a plain call: the chain ends there, so it costs one frame.
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

enum { RECORD_ALIGNMENT = 16 };

typedef struct {
  IrcContext *ctx;
  IrcOp *module;
  const IrcType *pointer;
  IrcOps functions;    // Those that make tail calls.
  IrcTable steps;      // From each of them to its step.
  IrcTable addressed;  // The functions that an indirect call may reach.
  IrcTable resolvers;  // From a signature to the function that gives the step of an address.
  int64_t record_bytes;
} Trampoline;

// Some conventions promise as much for `tail` as the others do for `musttail`.
static bool is_guaranteed(const IrcOp *op) {
  if (op->id != IRC_OP_LLVM_CALL) return false;
  int64_t kind = irc_llvm_call__tail_call_kind(op), convention = irc_llvm_call__c_conv(op);
  return kind == IRC_LLVM_TAIL_MUSTTAIL ||
         (kind == IRC_LLVM_TAIL_TAIL &&
          (convention == IRC_LLVM_CONVENTION_TAILCC || convention == IRC_LLVM_CONVENTION_SWIFTTAILCC ||
           convention == IRC_LLVM_CONVENTION_CC_10 || convention == IRC_LLVM_CONVENTION_CC_11));
}

static bool is_in_tail_position(const IrcOp *call) {
  const IrcOp *next = call->next;
  if (!irc_has_trait(next, IRC_TRAIT_RETURNS) || next->operand_count != call->result_count) return false;
  return !call->result_count || next->operands[0] == irc_result(call);
}

static bool is_tail_call(const IrcOp *op) { return is_guaranteed(op) && is_in_tail_position(op); }

static const IrcOp *callee_of(IrcContext *ctx, const IrcOp *call) {
  return irc_llvm_call_callee(call) ? irc_lookup_symbol(ctx, call, irc_llvm_call_callee(call)) : NULL;
}

static bool takes_byval(const IrcOp *function) {
  for (size_t i = 0; i < irc_signature(function)->members.count; i++)
    if (irc_argument_attr(function, i, "llvm.byval")) return true;
  return false;
}

// A cycle of tail calls between modules goes through one that has no main.
static IrcStatus check_call(Trampoline *t, const IrcOp *call) {
  IrcContext *ctx = t->ctx;
  const IrcOp *function = irc_parent(call), *callee = callee_of(ctx, call);
  const IrcOp *main = irc_table_lookup(ctx, t->module, irc_string_attr(ctx, irc_str("main")));
  const char *obstacle = NULL;
  if (irc_llvm_is_variadic(irc_signature(function))) obstacle = "in a variadic function";
  else if (takes_byval(function)) obstacle = "in a function with a byval argument";
  else if (irc_llvm_is_replaceable(function)) obstacle = "in a weak function";
  else if (callee && !irc_entry_block(callee) && !(main && irc_is_defined_function(main)))
    obstacle = "from a library to a function outside it";
  if (!obstacle) return IRC_OK;
  return irc_op_error(ctx, call, "cannot be compiled: C cannot guarantee a tail call %s; make it a plain call",
                      obstacle);
}

// The record.

// The layout for 64-bit pointers has room on every target.
static int64_t slot_bytes(const IrcType *type) {
  return irc_round_up(irc_llvm_layout(type).size.on[IRC_POINTERS_64], RECORD_ALIGNMENT);
}

static IrcStatus make_room(Trampoline *t, const IrcOp *function, IrcTypes types) {
  int64_t bytes = 0;
  for (size_t i = 0; i < types.count; i++) {
    IRC_TRY(irc_llvm_require_layout(t->ctx, function, types.items[i]));
    if (irc_llvm_layout(types.items[i]).size.on[IRC_POINTERS_64] > INT32_MAX - RECORD_ALIGNMENT - bytes)
      return irc_op_error(t->ctx, function, "cannot be compiled: its arguments are too large for a tail call");
    bytes += slot_bytes(types.items[i]);
  }
  if (bytes > t->record_bytes) t->record_bytes = bytes;
  return IRC_OK;
}

static IrcValue *slot_at(IrcBuilder *b, IrcValue *record, int64_t offset) {
  IrcValue *slot =
      irc_llvm_getelementptr(b, record, IRC_NO_VALUES, IRC_INTS(offset), irc_i8_type(b->ctx), record->type);
  irc_llvm_getelementptr_set_no_wrap_flags(b->ctx, irc_defining_op(slot), IRC_LLVM_WRAP_INBOUNDS_FLAG);
  return slot;
}

static void write_record(IrcBuilder *b, IrcValue *record, IrcValues values) {
  int64_t offset = 0;
  for (size_t i = 0; i < values.count; offset += slot_bytes(values.items[i++]->type))
    irc_llvm_store(b, values.items[i], slot_at(b, record, offset));
}

static IrcValues read_record(IrcBuilder *b, IrcValue *record, IrcTypes types) {
  IrcValues values = {0};
  int64_t offset = 0;
  for (size_t i = 0; i < types.count; offset += slot_bytes(types.items[i++]))
    IRC_PUSH(&b->ctx->scratch, &values, irc_llvm_load(b, slot_at(b, record, offset), types.items[i]));
  return values;
}

// Steps.

static IrcOp *add_pointer_function(Trampoline *t, IrcOp *neighbour, const char *name) {
  IrcContext *ctx = t->ctx;
  IrcBuilder b = irc_builder_before(ctx, neighbour);
  IrcTypes one_pointer = {&t->pointer, 1, 0};
  IrcOp *function = irc_llvm_func(&b, irc_fresh_symbol_name(ctx, t->module, irc_str(name)),
                                  irc_llvm_signature(ctx, one_pointer, one_pointer, false));
  irc_llvm_func_set_linkage(ctx, function, IRC_LLVM_LINKAGE_INTERNAL);
  return function;
}

static IrcValue *address_of(IrcBuilder *b, const IrcOp *function) {
  return irc_llvm_mlir_addressof(b, irc_symbol_attr(b->ctx, irc_symbol_name(function)), irc_llvm_ptr_type(b->ctx));
}

static IrcValue *is_null(IrcBuilder *b, IrcValue *address) {
  return irc_llvm_icmp(b, address, irc_llvm_mlir_zero(b, address->type), IRC_CMPI_EQ);
}

// Gives the step of the function at an address, or null if that has none.
static const IrcOp *resolver_for(Trampoline *t, IrcOp *neighbour, const IrcType *signature) {
  IrcOp *resolver = irc_map_get(&t->resolvers, signature);
  if (resolver) return resolver;
  resolver = add_pointer_function(t, neighbour, "step_of");
  irc_map_put(&t->resolvers, signature, resolver);

  IrcBuilder outside = irc_builder_before(t->ctx, resolver);
  IrcBuilder b = irc_begin_block(&outside, irc_llvm_func_body(resolver), IRC_TYPES(t->pointer));
  IrcValue *address = b.block->arguments.items[0];
  for (size_t i = 0; i < t->functions.count; i++) {
    const IrcOp *function = t->functions.items[i];
    if (irc_signature(function) != signature ||
        (irc_llvm_is_private(function) && !irc_map_get(&t->addressed, function)))
      continue;
    IrcValue *matches = irc_llvm_icmp(&b, address, address_of(&b, function), IRC_CMPI_EQ);
    IrcBuilder found = irc_begin_block(&b, irc_llvm_func_body(resolver), IRC_NO_TYPES);
    IrcBuilder next = irc_begin_block(&b, irc_llvm_func_body(resolver), IRC_NO_TYPES);
    irc_llvm_cond_br(&b, matches, found.block, IRC_NO_VALUES, next.block, IRC_NO_VALUES);
    irc_llvm_return(&found, address_of(&found, irc_map_get(&t->steps, function)));
    b = next;
  }
  irc_llvm_return(&b, irc_llvm_mlir_zero(&b, t->pointer));
  return resolver;
}

// Rewrites a return, which ends the chain.
static void finish_chain(Trampoline *t, IrcOp *terminator, IrcValue *record) {
  IrcBuilder b = irc_builder_before(t->ctx, terminator);
  write_record(&b, record, irc_operands(terminator));
  irc_llvm_return(&b, irc_llvm_mlir_zero(&b, t->pointer));
  irc_op_erase(terminator);
}

static void jump_directly(Trampoline *t, IrcOp *call, IrcValue *record, const IrcOp *step) {
  IrcBuilder b = irc_builder_before(t->ctx, call);
  write_record(&b, record, irc_llvm_call_arguments(call));
  irc_llvm_return(&b, address_of(&b, step));
  irc_op_erase(call->next);
  irc_op_erase(call);
}

static void jump_indirectly(Trampoline *t, IrcOp *call, IrcValue *record) {
  IrcContext *ctx = t->ctx;
  IrcOp *terminator = call->next;
  IrcValue *address = irc_llvm_call_arguments(call).items[0];
  IrcValues arguments = irc_values_from(irc_llvm_call_arguments(call), 1);
  const IrcType *signature =
      irc_llvm_signature(ctx, irc_types_of(ctx, arguments), irc_types_of(ctx, irc_results(call)), false);
  const IrcOp *resolver = resolver_for(t, irc_parent(call), signature);

  IrcBuilder b = irc_builder_before(ctx, call);
  IrcOp *lookup = irc_llvm_call(&b, IRC_VALUES(address), IRC_TYPES(t->pointer));
  irc_llvm_call_set_callee(ctx, lookup, irc_symbol_attr(ctx, irc_symbol_name(resolver)));
  IrcBuilder plain = irc_begin_block(&b, b.block->region, IRC_NO_TYPES);
  IrcBuilder jump = irc_begin_block(&b, b.block->region, IRC_NO_TYPES);
  irc_llvm_cond_br(&b, is_null(&b, irc_result(lookup)), plain.block, IRC_NO_VALUES, jump.block, IRC_NO_VALUES);

  write_record(&jump, record, arguments);
  irc_llvm_return(&jump, irc_result(lookup));

  irc_op_move(call, plain.block, NULL);
  irc_op_move(terminator, plain.block, NULL);
  finish_chain(t, terminator, record);
}

static void build_step(Trampoline *t, IrcOp *function, IrcOp *step) {
  IrcContext *ctx = t->ctx;
  IrcBlock *entry = irc_entry_block(function);
  IrcOps returns = {0};
  IRC_FOR_INNER_BLOCKS(block, function) {
    if (irc_has_trait(block->last, IRC_TRAIT_RETURNS)) IRC_PUSH(&ctx->scratch, &returns, block->last);
  }
  irc_region_take_blocks(irc_llvm_func_body(step), irc_llvm_func_body(function));

  IrcValues parameters = irc_values_copy(ctx, entry->arguments);
  IrcValue *record = irc_add_argument(ctx, entry, t->pointer);
  irc_set_name(record, irc_str("record"));
  IrcBuilder b = irc_builder_before(ctx, entry->first);
  IrcValues arguments = read_record(&b, record, irc_signature(function)->members);
  for (size_t i = 0; i < parameters.count; i++) {
    irc_inherit_name(arguments.items[i], parameters.items[i]);
    irc_replace_uses(parameters.items[i], arguments.items[i]);
  }
  irc_set_arguments(ctx, entry, IRC_VALUES(record));

  for (size_t i = 0; i < returns.count; i++) {
    IrcOp *call =
        returns.items[i]->previous && is_tail_call(returns.items[i]->previous) ? returns.items[i]->previous : NULL;
    const IrcOp *callee = call ? callee_of(ctx, call) : NULL, *next = callee ? irc_map_get(&t->steps, callee) : NULL;
    if (next) jump_directly(t, call, record, next);
    else if (call && !callee) jump_indirectly(t, call, record);
    else finish_chain(t, returns.items[i], record);
  }
}

static void build_driver(Trampoline *t, IrcOp *function, const IrcOp *step) {
  IrcContext *ctx = t->ctx;
  IrcRegion *body = irc_llvm_func_body(function);
  IrcBuilder outside = irc_builder_before(ctx, function);
  IrcBuilder entry = irc_begin_block(&outside, body, irc_signature(function)->members);
  IrcBuilder loop = irc_begin_block(&outside, body, IRC_TYPES(t->pointer));
  IrcBuilder done = irc_begin_block(&outside, body, IRC_NO_TYPES);

  const IrcType *i64 = irc_i64_type(ctx);
  IrcValue *words = irc_const_int(&entry, i64, t->record_bytes / irc_llvm_layout(i64).size.on[IRC_POINTERS_64]);
  IrcValue *record = irc_llvm_alloca(&entry, words, i64, t->pointer);
  irc_llvm_alloca_set_alignment(ctx, irc_defining_op(record), RECORD_ALIGNMENT);
  irc_set_name(record, irc_str("record"));
  write_record(&entry, record, entry.block->arguments);
  irc_llvm_br(&entry, loop.block, IRC_VALUES(address_of(&entry, step)));

  IrcValue *next =
      irc_result(irc_llvm_call(&loop, IRC_VALUES(loop.block->arguments.items[0], record), IRC_TYPES(t->pointer)));
  irc_llvm_cond_br(&loop, is_null(&loop, next), done.block, IRC_NO_VALUES, loop.block, IRC_VALUES(next));

  IrcValues results = read_record(&done, record, irc_signature(function)->results);
  irc_llvm_return(&done, results.count ? results.items[0] : NULL);
}

// No llvm.call names a func.func, so a direct call from one is on no cycle.
static IrcStatus find_functions(Trampoline *t) {
  IRC_WALK(op, t->module) {
    if (!is_guaranteed(op)) continue;
    IrcOp *function = irc_parent(op);
    if (!is_in_tail_position(op)) {
      if (irc_llvm_call__tail_call_kind(op) != IRC_LLVM_TAIL_MUSTTAIL) continue;
      return irc_op_error(t->ctx, op, "is musttail, so must be followed by a return of its result");
    }
    if (function->id != IRC_OP_LLVM_FUNC) {
      if (irc_llvm_call_callee(op)) continue;
      return irc_op_error(t->ctx, op, "cannot be compiled: an indirect tail call must be in an llvm.func");
    }

    IRC_TRY(check_call(t, op));
    if (!t->functions.count || IRC_LAST(t->functions) != function) IRC_PUSH(&t->ctx->scratch, &t->functions, function);
  }
  return IRC_OK;
}

IrcStatus irc_llvm_lower_tail_calls(IrcContext *ctx, IrcOp *module) {
  IrcTable empty = {.arena = &ctx->scratch};
  Trampoline t = {.ctx = ctx, .module = module, .steps = empty, .resolvers = empty};
  IRC_TRY(find_functions(&t));
  if (!t.functions.count) return IRC_OK;
  t.pointer = irc_llvm_ptr_type(ctx);
  t.addressed = irc_llvm_addressed_functions(ctx, module);

  for (size_t i = 0; i < t.functions.count; i++) {
    IrcOp *function = t.functions.items[i];
    IRC_TRY(make_room(&t, function, irc_signature(function)->members));
    IRC_TRY(make_room(&t, function, irc_signature(function)->results));
    const char *name = irc_format(&ctx->scratch, "%.*s_step", IRC_STR_ARGS(irc_symbol_name(function)->bytes));
    irc_map_put(&t.steps, function, add_pointer_function(&t, function, name));
  }

  for (size_t i = 0; i < t.functions.count; i++) {
    IrcOp *function = t.functions.items[i], *step = irc_map_get(&t.steps, function);
    build_step(&t, function, step);
    build_driver(&t, function, step);
  }
  return IRC_OK;
}

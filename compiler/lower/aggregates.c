#include "compiler/lower/aggregates.h"

#include "compiler/analysis/call_graph.h"
#include "compiler/lower/memref/stack.h"
#include "compiler/lower/passes.h"

static IrcStatus convert_select(IrcConversion *conversion, IrcOp *op) {
  IrcValues yes = irc_parts(conversion, &op->operands[1]), no = irc_parts(conversion, &op->operands[2]), chosen = {0};
  for (size_t i = 0; i < yes.count; i++)
    IRC_PUSH(&conversion->ctx->scratch, &chosen,
             irc_arith_select(&conversion->builder, op->operands[0], yes.items[i], no.items[i]));
  return irc_converted_to(conversion, op, chosen);
}

static IrcStatus convert_regroup(IrcConversion *conversion, IrcOp *op) {
  IrcTypes types = irc_split_types(conversion->ctx, irc_types_of(conversion->ctx, irc_results(op)));
  IrcValues parts = irc_all_parts(conversion, irc_operands(op));
  for (size_t i = 0; i < parts.count; i++)
    if (parts.items[i]->type != types.items[i])
      parts.items[i] = irc_low_cast(&conversion->builder, parts.items[i], types.items[i]);
  return irc_converted_to(conversion, op, parts);
}

static IrcStatus convert_routine(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcValues arguments = irc_values_copy(b->ctx, irc_operands(op));
  for (size_t i = 0; i < arguments.count; i++) {
    if (!irc_is_memref(arguments.items[i]->type)) continue;
    IrcValue *elements = irc_parts(conversion, &op->operands[i]).items[IRC_PART_ALIGNED];
    arguments.items[i] = irc_cast_pointer(b, elements, irc_pointee(irc_void_pointer_type(b->ctx)));
  }

  irc_low_call(b, arguments, irc_low_routine_function(op), IRC_NO_TYPES);
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

// The function takes the parts of a complex number, and returns them as a struct.
static IrcStatus convert_complex_apply(IrcConversion *conversion, IrcOp *op) {
  IrcContext *ctx = conversion->ctx;
  const IrcType *type = irc_result(op)->type;
  IrcOp *call = irc_low_apply(&conversion->builder, irc_all_parts(conversion, irc_operands(op)),
                              irc_low_apply_function(op), irc_part_types(ctx, type));
  irc_low_apply_set_returns(ctx, call, type);
  return irc_converted_to(conversion, op, irc_results(call));
}

IrcStatus irc_convert_to_operands(IrcConversion *conversion, IrcOp *op) {
  return irc_converted_to(conversion, op, irc_all_parts(conversion, irc_operands(op)));
}

IrcStatus irc_convert_to_zero(IrcConversion *conversion, IrcOp *op) {
  IrcTypes types = irc_part_types(conversion->ctx, irc_result(op)->type);
  IrcValues zeros = {0};
  for (size_t i = 0; i < types.count; i++)
    IRC_PUSH(&conversion->ctx->scratch, &zeros, irc_zero_of(&conversion->builder, types.items[i]));
  return irc_converted_to(conversion, op, zeros);
}

static IrcConverter *converter_for(const IrcOp *op) {
  static IrcConverter *const *const tables[] = {irc_memref_buffer_converters, irc_memref_view_converters,
                                                irc_atomic_converters,        irc_complex_converters,
                                                irc_func_converters,          irc_util_memory_converters,
                                                irc_util_value_converters,    irc_vector_buffer_converters};
  if (op->id == IRC_OP_ARITH_SELECT) return irc_is_split(irc_result(op)->type) ? convert_select : NULL;
  if (op->id == IRC_OP_LOW_REGROUP) return convert_regroup;
  if (op->id == IRC_OP_LOW_ROUTINE) return convert_routine;
  if (op->id == IRC_OP_LOW_APPLY && op->result_count && irc_is_complex(irc_result(op)->type))
    return convert_complex_apply;
  if (op->id == IRC_OP_LOW_LOCAL) return irc_convert_local;
  if (op->id == IRC_OP_LOW_STACK_MARK || op->id == IRC_OP_LOW_STACK_RELEASE) return irc_convert_stack_mark;
  if (op->id == IRC_OP_UB_POISON) return irc_convert_to_zero;
  for (size_t i = 0; i < IRC_COUNT(tables); i++)
    if (tables[i][op->id]) return tables[i][op->id];
  return NULL;
}

static IrcStatus convert_function(IrcContext *ctx, IrcArena *arena, const IrcCallNode *node, IrcRecursion recursion) {
  IrcArenaMark own = irc_arena_mark(arena), scratch = irc_arena_mark(&ctx->scratch);
  IrcStack stack = irc_stack(arena, node->function, recursion);
  IrcConversion conversion = {ctx,           arena,          irc_is_split, irc_part_types, irc_part_suffix,
                              converter_for, .state = &stack};
  IRC_TRY(irc_convert_body(&conversion, node->function));
  irc_finish_stack(ctx, &stack);
  irc_convert_signature(ctx, node->function, irc_is_internal(node));
  irc_arena_release(arena, own);
  irc_arena_release(&ctx->scratch, scratch);
  return IRC_OK;
}

IrcStatus irc_lower_aggregates(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcCallGraph graph = irc_call_graph(ctx, &arena, module);
  const IrcRecursion *recursion = irc_find_recursion(&graph, &arena);
  for (size_t i = 0; i < graph.nodes.count; i++)
    IRC_TRY(convert_function(ctx, &arena, graph.nodes.items[i], recursion[i]));
  irc_outline_vectors(&graph, recursion);
  irc_arena_free(&arena);
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (op->id == IRC_OP_MEMREF_GLOBAL) IRC_TRY(irc_convert_global(ctx, op));
  }
  return IRC_OK;
}

// The pass that turns vectors into pieces, and loops over arrays of lanes. Small vectors go through control flow as
// their pieces. Others do so as structs, which is also how any vector passes through a call.
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/vector/vectors.h"

static IrcTypes part_types(IrcContext *ctx, const IrcType *type) {
  IrcTypes types = {0};
  int64_t width = irc_piece_width(type->element, irc_row_length(type->shape));
  for (size_t i = irc_piece_count(type); i--;) IRC_PUSH(&ctx->scratch, &types, irc_simd_of(ctx, type->element, width));
  if (!types.count) IRC_PUSH(&ctx->scratch, &types, type);
  return types;
}

static const char *part_suffix(IrcContext *ctx, const IrcType *type, size_t part) {
  return irc_piece_count(type) > 1 ? irc_format(&ctx->scratch, "_%zu", part) : "";
}

static IrcValues parts_of(IrcConversion *conversion, IrcVector *vector) {
  IrcValues parts = {0};
  if (!irc_piece_count(vector->type))
    return irc_values_copy(conversion->ctx, IRC_VALUES(irc_whole_vector(conversion, vector)));
  IrcView view = irc_view(conversion, vector);
  for (IrcWalk w = irc_walk(conversion, vector->type->shape, vector->type->element); irc_step(&w);)
    IRC_PUSH(&conversion->ctx->scratch, &parts, irc_read(&w, view));
  return parts;
}

// The parts are made for each such op, as they may not be available at the next.
static IrcStatus convert_control_flow(IrcConversion *conversion, IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!irc_is_vector(op->operands[i]->type)) continue;
    IrcValues parts = parts_of(conversion, irc_vector_of(conversion, op->operands[i]));
    op->operands[i]->note = irc_arena_copy(&conversion->ctx->scratch, &parts, 1, sizeof parts);
  }
  return irc_split_in_place(conversion, op);
}

static void define_as_structs(IrcConversion *conversion, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    if (!irc_is_vector(values.items[i]->type)) continue;
    IrcVector *vector = irc_new_vector(conversion, values.items[i]->type);
    vector->whole = values.items[i];
    irc_map_put(&((IrcVectorState *)conversion->state)->vectors, values.items[i], vector);
  }
}

static IrcStatus convert_to_structs(IrcConversion *conversion, IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_vector(op->operands[i]->type))
      irc_set_operand(op, i, irc_whole_vector(conversion, irc_vector_of(conversion, op->operands[i])));
  define_as_structs(conversion, irc_results(op));
  return IRC_OK;
}

static bool has_vector(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_vector(values.items[i]->type)) return true;
  return false;
}

static IrcConverter *converter_for(const IrcOp *op) {
  static IrcConverter *const *const tables[] = {irc_vector_shape_converters, irc_vector_arithmetic_converters,
                                                irc_vector_memory_converters};
  if (!has_vector(irc_operands(op)) && !has_vector(irc_results(op))) return NULL;
  for (size_t i = 0; i < IRC_COUNT(tables); i++)
    if (tables[i][op->id]) return tables[i][op->id];
  if (irc_has_trait(op, IRC_TRAIT_ELEMENTWISE) || op->id == IRC_OP_ARITH_SELECT) return irc_convert_elementwise;
  return op->def->flow_count || op->successor_count || irc_has_trait(op, IRC_TRAIT_YIELDS) ? convert_control_flow
                                                                                           : convert_to_structs;
}

static IrcStatus convert_function(IrcContext *ctx, IrcArena *arena, IrcTable *constants, IrcOp *function) {
  IrcArenaMark own = irc_arena_mark(arena), scratch = irc_arena_mark(&ctx->scratch);
  IrcVectorState state = {.vectors = {.arena = arena}, .constants = constants};
  IrcConversion conversion = {ctx, arena, irc_is_vector, part_types, part_suffix, converter_for, .state = &state};
  IrcBlock *entry = irc_entry_block(function);
  IrcValues arguments = entry->arguments;
  define_as_structs(&conversion, arguments);
  entry->arguments = IRC_NO_VALUES;  // Hidden, so that they are not split.
  IrcStatus status = irc_convert_body(&conversion, function);
  entry->arguments = arguments;
  irc_arena_release(arena, own);
  irc_arena_release(&ctx->scratch, scratch);
  return status;
}

IrcStatus irc_lower_vectors(IrcContext *ctx, IrcOp *module) {
  if (!ctx->has_vectors) return IRC_OK;
  IrcArena module_arena = irc_arena(ctx->heap), function_arena = module_arena;
  IrcTable constants = {.arena = &module_arena};
  IrcOps functions = irc_defined_functions(&module_arena, module);
  for (size_t i = 0; i < functions.count; i++)
    IRC_TRY(convert_function(ctx, &function_arena, &constants, functions.items[i]));
  irc_arena_free(&function_arena);
  irc_arena_free(&module_arena);
  return irc_expand_arith(ctx, module);
}

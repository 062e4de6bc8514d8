// Variables become the mutable globals of ml_program.
#include "compiler/dialect/ml_program_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/tosa/lowering.h"

// `globals` goes from each variable's name to its global.
static IrcStatus lower_variable(IrcContext *ctx, IrcOp *module, IrcOp *op, IrcTable *globals) {
  const IrcAttr *name = irc_tosa_variable_sym_name(op), *initial = irc_tosa_variable_initial_value(op);
  const IrcOp *earlier = irc_map_get(globals, name);
  if (earlier) {
    irc_op_error(ctx, op, "declares '%s' again", name->bytes.data);
    return irc_note(ctx, earlier->loc, "the first declaration is here");
  }

  const IrcType *type = irc_tosa_type_of_variable(ctx, op);
  type = irc_with_element(ctx, type, irc_tosa_element(ctx, type));
  IrcBuilder end = {ctx, module->regions[0]->first, .loc = op->loc};
  IrcOp *global = irc_ml_program_global(&end, irc_fresh_symbol_name(ctx, module, name->bytes), type);
  irc_symbol_make_private(ctx, global);
  irc_ml_program_global_set_is_mutable(ctx, global, true);
  irc_ml_program_global_set_value(
      ctx, global, initial ? initial : irc_splat_attr(ctx, type, irc_integer_attr(ctx, type->element, 0)));

  irc_map_put(globals, name, global);
  irc_op_erase(op);
  return IRC_OK;
}

static IrcStatus lower_access(IrcContext *ctx, IrcOp *op, const IrcTable *globals) {
  bool writes = op->id == IRC_OP_TOSA_VARIABLE_WRITE;
  const IrcAttr *name = writes ? irc_tosa_variable_write_name(op) : irc_tosa_variable_read_name(op);
  const IrcOp *global = irc_map_get(globals, name);
  if (!global) return irc_op_error(ctx, op, "refers to '%s', which no tosa.variable declares", name->bytes.data);

  IrcValue *value = writes ? irc_tosa_variable_write_input1(op) : irc_result(op);
  const IrcType *type = irc_ml_program_global_type(global);
  if (value->type->element != type->element || !irc_shapes_are_compatible(value->type, type))
    return irc_op_error(ctx, op, "takes a variable of type %s for %s", irc_type_text(ctx, type),
                        irc_type_text(ctx, value->type));

  IrcBuilder b = irc_builder_before(ctx, op);
  const IrcAttr *symbol = irc_symbol_attr(ctx, irc_symbol_name(global));
  if (!writes) return irc_hlo_lowered_to(&b, op, IRC_VALUES(irc_ml_program_global_load(&b, symbol, type)));

  irc_ml_program_global_store(&b, irc_hlo_cast(&b, value, type), symbol);
  return irc_lowered_to(&b, op, IRC_NO_VALUES);
}

IrcStatus irc_tosa_lower_variables(IrcContext *ctx, IrcOp *module) {
  IrcOps variables = {0}, accesses = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_TOSA_VARIABLE) IRC_PUSH(&ctx->scratch, &variables, op);
    if (op->id == IRC_OP_TOSA_VARIABLE_READ || op->id == IRC_OP_TOSA_VARIABLE_WRITE)
      IRC_PUSH(&ctx->scratch, &accesses, op);
  }

  IrcTable globals = {.arena = &ctx->scratch};
  for (size_t i = 0; i < variables.count; i++) IRC_TRY(lower_variable(ctx, module, variables.items[i], &globals));
  for (size_t i = 0; i < accesses.count; i++) IRC_TRY(lower_access(ctx, accesses.items[i], &globals));
  return IRC_OK;
}

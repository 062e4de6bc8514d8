// The functions of ml_program become func.func, and its globals memref.global.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/ml_program_ops.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"

// An op's note, while a subgraph is put in order.
enum { UNSEEN, WAITING, PLACED };

// An op of the same block that `op`, or an op inside it, uses and that has not been placed; or null.
static IrcOp *first_unplaced_input(IrcOp *op) {
  for (const IrcOp *user = op; user; user = irc_walk_next(op, user)) {
    for (size_t i = 0; i < user->operand_count; i++) {
      IrcOp *input = irc_defining_op(user->operands[i]);
      if (input && input->block == op->block && input->note != PLACED) return input;
    }
  }
  return NULL;
}

// Moves each op to the end, after those that it uses. Ops that were in a valid order stay in it.
static IrcStatus order_by_uses(IrcContext *ctx, IrcBlock *block) {
  IrcOps pending = {0};
  for (IrcOp *op = block->last; op; op = op->previous) {
    op->note = UNSEEN;
    IRC_PUSH(&ctx->scratch, &pending, op);
  }
  while (pending.count) {
    IrcOp *op = IRC_LAST(pending), *input = op->note == PLACED ? NULL : first_unplaced_input(op);
    if (input && input->note == WAITING) return irc_op_error(ctx, op, "depends on itself, so cannot be compiled");
    if (!input && op->note != PLACED) irc_op_move(op, block, NULL);
    op->note = input ? WAITING : PLACED;
    if (input) IRC_PUSH(&ctx->scratch, &pending, input);
    else pending.count--;
  }
  return IRC_OK;
}

static IrcStatus lower_function(IrcBuilder *b, IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_GRAPH) && irc_entry_block(op)) IRC_TRY(order_by_uses(b->ctx, irc_entry_block(op)));
  IrcOp *function = irc_func_func(b, irc_symbol_name(op), irc_signature(op));
  for (size_t i = 0; i < op->def->attr_count; i++) function->attrs[i] = op->attrs[i];
  function->discardable = op->discardable;
  irc_region_take_blocks(irc_func_func_body(function), op->regions[0]);
  irc_erase_op(b, op);
  irc_symbol_was_inserted(function);
  return IRC_OK;
}

static IrcStatus lower_return(IrcBuilder *b, IrcOp *op) {
  irc_func_return(b, irc_operands(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static bool is_extern(const IrcAttr *value) {
  return irc_attr_is(value, IRC_ATTR_OPAQUE) && irc_str_starts_with(value->bytes, "#ml_program.extern");
}

// One that is not mutable may say less about its shape than its value does.
static const IrcType *stored_type(const IrcOp *global) {
  const IrcAttr *value = irc_ml_program_global_value(global);
  const IrcType *type = irc_ml_program_global_type(global);
  bool value_says_more = !irc_ml_program_global_is_mutable(global) && value->type && irc_is_tensor(value->type) &&
                         irc_is_tensor(type) && value->type->element == type->element &&
                         irc_shapes_are_compatible(value->type, type);
  return value_says_more ? value->type : type;
}

static const IrcType *buffer_type(IrcContext *ctx, const IrcOp *global) {
  const IrcType *type = stored_type(global);
  return irc_is_tensor(type) ? irc_memref_type(ctx, type->shape, type->element, NULL, NULL)
                             : irc_memref_type(ctx, (IrcInts){0}, type, NULL, NULL);
}

static IrcStatus check_global(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = stored_type(op);
  const IrcAttr *value = irc_ml_program_global_value(op);
  if (!irc_is_number(type) && (!irc_is_tensor(type) || !irc_has_static_shape(type)))
    return irc_op_error(b->ctx, op, "cannot be compiled: it needs to be a number or a tensor with a static shape");
  if (!value || is_extern(value) || (irc_is_typed_attr(value) && value->type == type)) return IRC_OK;
  return irc_op_error(b->ctx, op, "cannot be compiled: it needs an initial value of type %s",
                      irc_type_text(b->ctx, type));
}

static IrcStatus lower_global(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = buffer_type(b->ctx, op);
  const IrcAttr *value = irc_ml_program_global_value(op);
  if (!value) value = irc_unit_attr(b->ctx);
  else if (is_extern(value)) value = NULL;
  else if (!irc_attr_is_elements(value))
    value = irc_splat_attr(b->ctx, irc_tensor_type(b->ctx, type->shape, type->element), value);
  IrcOp *global = irc_memref_global(b, irc_symbol_name(op), type);
  global->attrs[IRC_SYM_VISIBILITY] = op->attrs[IRC_SYM_VISIBILITY];
  irc_memref_global_set_initial_value(b->ctx, global, value);
  irc_memref_global_set_constant(b->ctx, global, !irc_ml_program_global_is_mutable(op));
  irc_erase_op(b, op);
  irc_symbol_was_inserted(global);
  return IRC_OK;
}

static const IrcOp *global_of(IrcContext *ctx, const IrcOp *access) {
  return irc_lookup_symbol(ctx, access, irc_ml_program_global_load_global(access));
}

static IrcValue *buffer_of(IrcBuilder *b, const IrcOp *access) {
  return irc_memref_get_global(b, irc_ml_program_global_load_global(access),
                               buffer_type(b->ctx, global_of(b->ctx, access)));
}

// A token has done its work once the ops are in order.
static IrcValue *token(IrcBuilder *b) { return irc_const_int(b, irc_i1_type(b->ctx), 1); }

static IrcValue *load_tensor(IrcBuilder *b, const IrcOp *op) {
  const IrcOp *global = global_of(b->ctx, op);
  const IrcAttr *value = irc_ml_program_global_value(global);
  bool is_mutable = irc_ml_program_global_is_mutable(global);
  if (!is_mutable && !is_extern(value) && !irc_symbol_is_public(global)) return irc_arith_constant(b, value);
  IrcValue *tensor = irc_bufferization_to_tensor(b, buffer_of(b, op), stored_type(global));
  return is_mutable ? irc_bufferization_alloc_tensor(b, IRC_NO_VALUES, tensor, NULL, tensor->type) : tensor;
}

static IrcStatus lower_load(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IrcValue *value = irc_is_tensor(type) ? load_tensor(b, op) : irc_memref_load(b, buffer_of(b, op), IRC_NO_VALUES);
  if (value->type != type) value = irc_tensor_cast(b, value, type);
  return irc_lowered_to(b, op, IRC_VALUES(value, op->result_count > 1 ? token(b) : NULL));
}

static IrcStatus lower_store(IrcBuilder *b, IrcOp *op) {
  IrcValue *value = op->operands[0], *buffer = buffer_of(b, op);
  if (irc_is_tensor(value->type)) {
    IrcOp *copy = irc_bufferization_materialize_in_destination(b, value, buffer, IRC_NO_TYPES);
    irc_bufferization_materialize_in_destination_set_writable(b->ctx, copy, true);
  } else {
    irc_memref_store(b, value, buffer, IRC_NO_VALUES);
  }
  return irc_lowered_to(b, op, IRC_VALUES(op->result_count ? token(b) : NULL));
}

static IrcStatus lower_token(IrcBuilder *b, IrcOp *op) { return irc_lowered_to(b, op, IRC_VALUES(token(b))); }

static IrcTypes without_tokens(IrcContext *ctx, IrcTypes types) {
  IrcTypes plain = {0};
  for (size_t i = 0; i < types.count; i++)
    IRC_PUSH(&ctx->scratch, &plain, irc_is_ml_program_token(types.items[i]) ? irc_i1_type(ctx) : types.items[i]);
  return plain;
}

static void retype_tokens(IrcContext *ctx, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_is_ml_program_token(values.items[i]->type)) values.items[i]->type = irc_i1_type(ctx);
}

// Tokens that cross calls, blocks and regions do so as i1.
static void remove_token_types(IrcContext *ctx, IrcOp *module) {
  IRC_WALK(op, module) {
    retype_tokens(ctx, irc_results(op));
    IRC_FOR_INNER_BLOCKS(block, op) retype_tokens(ctx, block->arguments);
    if (op->id != IRC_OP_FUNC_FUNC) continue;
    IrcTypes inputs = without_tokens(ctx, irc_signature(op)->members);
    irc_func_func_set_function_type(ctx, op,
                                    irc_function_type(ctx, inputs, without_tokens(ctx, irc_signature(op)->results)));
  }
}

IrcStatus irc_lower_ml_program(IrcContext *ctx, IrcOp *module) {
  static IrcLowering *const steps[][IRC_OP_COUNT] = {
      {[IRC_OP_ML_PROGRAM_GLOBAL] = check_global},
      {
          [IRC_OP_ML_PROGRAM_FUNC] = lower_function,
          [IRC_OP_ML_PROGRAM_SUBGRAPH] = lower_function,
          [IRC_OP_ML_PROGRAM_RETURN] = lower_return,
          [IRC_OP_ML_PROGRAM_OUTPUT] = lower_return,
          [IRC_OP_ML_PROGRAM_GLOBAL_LOAD] = lower_load,
          [IRC_OP_ML_PROGRAM_GLOBAL_LOAD_CONST] = lower_load,
          [IRC_OP_ML_PROGRAM_GLOBAL_LOAD_GRAPH] = lower_load,
          [IRC_OP_ML_PROGRAM_GLOBAL_STORE] = lower_store,
          [IRC_OP_ML_PROGRAM_GLOBAL_STORE_GRAPH] = lower_store,
          [IRC_OP_ML_PROGRAM_TOKEN] = lower_token,
      },
      {[IRC_OP_ML_PROGRAM_GLOBAL] = lower_global},
  };
  for (size_t i = 0; i < IRC_COUNT(steps); i++) IRC_TRY(irc_lower_ops(ctx, module, steps[i]));
  if (irc_may_have_op(ctx, IRC_OP_ML_PROGRAM_TOKEN) || irc_may_have_op(ctx, IRC_OP_ML_PROGRAM_GLOBAL) ||
      irc_may_have_op(ctx, IRC_OP_ML_PROGRAM_SUBGRAPH))
    remove_token_types(ctx, module);
  return IRC_OK;
}

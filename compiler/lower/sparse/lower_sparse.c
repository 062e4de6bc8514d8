// The pass: what it refuses, how it splits types, and which lowering each op gets. lowering.h has the plan.
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/linalg_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/flow.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/sparse/lowering.h"
#include "compiler/lower/sparse/presence.h"

// Types.

static bool is_split(const IrcType *type) {
  return irc_has_sparse_encoding(type) || irc_is_sparse_tensor_storage_specifier(type) ||
         irc_is_sparse_tensor_iter_space(type) || irc_is_sparse_tensor_iterator(type);
}

// An iterator is the position and the end of its node, and a space is those of its parent.
static IrcTypes part_types(IrcContext *ctx, const IrcType *type) {
  if (irc_is_tensor(type)) return irc_storage_part_types(ctx, type);

  IrcTypes types = {0};
  size_t count = irc_is_sparse_tensor_storage_specifier(type) ? irc_specifier_length(ctx, type) : 2;
  while (types.count < count) IRC_PUSH(&ctx->scratch, &types, ctx->index);
  return types;
}

static const char *part_suffix(IrcContext *ctx, const IrcType *type, size_t part) {
  return irc_is_tensor(type) ? irc_storage_part_suffix(ctx, type, part) : irc_format(&ctx->scratch, "_%zu", part);
}

IrcTypes irc_sparse_split_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes all = {0};
  for (size_t i = 0; i < types.count; i++) {
    IrcTypes parts = is_split(types.items[i]) ? part_types(ctx, types.items[i]) : IRC_TYPES(types.items[i]);
    IRC_PUSH_ALL(&ctx->scratch, &all, parts);
  }
  return all;
}

static bool holds_split(const IrcType *type) {
  for (size_t i = 0; i < type->members.count + type->results.count; i++) {
    const IrcType *inner =
        i < type->members.count ? type->members.items[i] : type->results.items[i - type->members.count];
    if (is_split(inner) || holds_split(inner)) return true;
  }
  return type->element && (is_split(type->element) || holds_split(type->element));
}

static bool any_is_split(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (is_split(values.items[i]->type)) return true;
  return false;
}

// For lowerings.

const IrcSparseFormat *irc_format_of(IrcContext *ctx, const IrcType *tensor) {
  return irc_has_sparse_encoding(tensor) ? irc_sparse_format(ctx, tensor->space) : NULL;
}

IrcStorage *irc_unfinished_storage_of(const IrcSparseSite *site, IrcValue *tensor) {
  if (!irc_has_sparse_encoding(tensor->type)) return irc_dense_storage(site->c, tensor);
  return irc_storage_from_parts(site->c, tensor->type, irc_parts(site->conversion, &tensor));
}

IrcStorage *irc_storage_of(const IrcSparseSite *site, IrcValue *tensor) {
  IrcStorage *s = irc_unfinished_storage_of(site, tensor);
  return irc_map_get(&site->facts->open, tensor) ? irc_end_insertions(site->c, s) : s;
}

IrcValues irc_parts_as(IrcCode *c, const IrcStorage *s, const IrcType *tensor) {
  if (s->format) return irc_storage_parts(c, s, tensor);
  IrcValue *dense = s->values->type == tensor ? s->values : irc_tensor_cast(&c->b, s->values, tensor);
  return irc_values_copy(c->ctx, IRC_VALUES(dense));
}

IrcStatus irc_replace_with(const IrcSparseSite *site, IrcValues parts) {
  return irc_converted_to(site->conversion, site->op, parts);
}

IrcStatus irc_replace_with_storage(const IrcSparseSite *site, const IrcStorage *s) {
  return irc_replace_with(site, irc_parts_as(site->c, s, irc_result(site->op)->type));
}

// Ops.

static bool is_of_dialect(const IrcOpDef *def) { return irc_str_starts_with(irc_str(def->name), "sparse_tensor."); }

static bool only_passes_values_on(const IrcOp *op) {
  return irc_has_trait(op, IRC_TRAIT_TERMINATOR | IRC_TRAIT_CALL) || op->def->flow_count;
}

static IrcSparseLowering *lowering_of(const IrcOp *op) {
  static IrcSparseLowering *const *const tables[] = {
      irc_sparse_tensor_lowerings, irc_sparse_movement_lowerings,  irc_sparse_array_lowerings,
      irc_sparse_io_lowerings,     irc_sparse_iteration_lowerings, irc_sparse_buffer_lowerings,
  };
  if (op->id == IRC_OP_LINALG_GENERIC && irc_is_sparse_kernel(op)) return irc_lower_sparse_kernel;

  bool is_concerned = is_of_dialect(op->def) || any_is_split(irc_operands(op)) || any_is_split(irc_results(op));
  if (!is_concerned || only_passes_values_on(op) || irc_is_set_operation(op)) return NULL;
  for (size_t i = 0; i < IRC_COUNT(tables); i++)
    if (tables[i][op->id]) return tables[i][op->id];
  return irc_lower_on_dense_copies;
}

static IrcStatus convert(IrcConversion *conversion, IrcOp *op) {
  return lowering_of(op)(&(IrcSparseSite){op, irc_begin_code(&conversion->builder), conversion, conversion->state});
}

static IrcConverter *converter_for(const IrcOp *op) { return lowering_of(op) ? convert : NULL; }

// Refusals.

// Whether its result is stored in arrays that it was given.
static bool keeps_arrays(const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_SPARSE_TENSOR_ASSEMBLE:
    case IRC_OP_SPARSE_TENSOR_FOREACH:
    case IRC_OP_SPARSE_TENSOR_ITERATE:
    case IRC_OP_SPARSE_TENSOR_COITERATE:
    case IRC_OP_ARITH_SELECT: return true;
    case IRC_OP_SPARSE_TENSOR_LOAD: return !irc_sparse_tensor_load_has_inserts(op);
    case IRC_OP_SPARSE_TENSOR_CONVERT:
    case IRC_OP_TENSOR_CAST:
      return op->operands[0]->type->space == irc_result(op)->type->space &&
             op->operands[0]->type->element == irc_result(op)->type->element;
    default: return only_passes_values_on(op);
  }
}

static IrcStatus check_result(IrcContext *ctx, const IrcOp *op, const IrcType *type) {
  if (holds_split(type)) return irc_op_error(ctx, op, "cannot be compiled with a sparse tensor inside another type");
  const IrcSparseFormat *format = irc_format_of(ctx, type);
  if (!format) return IRC_OK;

  bool is_assembled = op->id == IRC_OP_SPARSE_TENSOR_ASSEMBLE;
  if (format->slices.count && op->id != IRC_OP_TENSOR_EXTRACT_SLICE && (is_assembled || !keeps_arrays(op)))
    return irc_op_error(ctx, op, "cannot make a slice of a sparse tensor: only tensor.extract_slice can");
  if (irc_batch_rank(format) && !keeps_arrays(op) && !format->slices.count)
    return irc_op_error(ctx, op, "cannot make a tensor with batch levels: only sparse_tensor.assemble can");
  return IRC_OK;
}

static IrcStatus check_op(IrcContext *ctx, const IrcOp *op) {
  const IrcOp *parent = irc_parent(op);
  if (irc_is_set_operation(op) && !(parent->id == IRC_OP_LINALG_GENERIC && irc_is_sparse_kernel(parent)))
    return irc_op_error(ctx, op,
                        "can be compiled only directly inside a linalg.generic on tensors that has one output");
  for (size_t i = 0; i < op->result_count; i++) IRC_TRY(check_result(ctx, op, op->results[i]->type));
  if (lowering_of(op) != irc_lower_on_dense_copies) return IRC_OK;

  bool has_copies = true;
  for (size_t i = 0; i < op->operand_count + op->result_count; i++) {
    const IrcType *type = (i < op->operand_count ? op->operands[i] : op->results[i - op->operand_count])->type;
    if (is_split(type) && !irc_is_tensor(type)) has_copies = false;
  }
  IRC_FOR_INNER_BLOCKS(block, op) has_copies = has_copies && !any_is_split(block->arguments);
  return has_copies ? IRC_OK : irc_op_error(ctx, op, "cannot be compiled with the types of sparse_tensor");
}

// Functions.

static void split_signature(IrcContext *ctx, IrcOp *function) {
  const IrcType *type = irc_signature(function);
  IrcAttrs own = irc_argument_attrs(ctx, function), spread = {0};
  for (size_t i = 0; i < own.count; i++) {
    const IrcType *argument = type->members.items[i];
    size_t count = irc_sparse_split_types(ctx, IRC_TYPES(argument)).count;
    while (count--) IRC_PUSH(&ctx->scratch, &spread, is_split(argument) ? NULL : own.items[i]);
  }

  IrcTypes inputs = irc_sparse_split_types(ctx, type->members), results = irc_sparse_split_types(ctx, type->results);
  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, inputs, results));
  if (results.count != type->results.count) function->attrs[IRC_RES_ATTRS] = NULL;
  irc_set_argument_attrs(ctx, function, spread);
}

static bool faces_host(const IrcOp *function) {
  return irc_symbol_is_public(function) || !irc_entry_block(function) ||
         irc_dictionary_get(function->discardable, IRC_C_INTERFACE_ATTR);
}

static void find_open_tensors(IrcArena *arena, IrcOp *function, IrcTable *open) {
  IrcValues pending = {0};
  IRC_WALK(op, function) {
    bool inserts = op->id == IRC_OP_TENSOR_INSERT || op->id == IRC_OP_SPARSE_TENSOR_COMPRESS;
    if (inserts && is_split(irc_result(op)->type)) IRC_PUSH(arena, &pending, irc_result(op));
  }

  while (pending.count) {
    const IrcValue *tensor = IRC_POP(&pending);
    if (irc_map_get(open, tensor)) continue;
    irc_map_put(open, tensor, tensor);
    IRC_FOR_USES(use, tensor) {
      size_t operand = irc_use_index(use);
      if (irc_segment_is_source(use->user, irc_segment_of(use->user, operand)))
        irc_collect_targets(arena, use->user, operand, &pending);
    }
  }
}

static IrcStatus convert_function(IrcContext *ctx, IrcOp *function) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcSparseFacts facts = {
      .empty.arena = &arena, .open.arena = &arena, .written.arena = &arena, .tensors.arena = &arena};
  find_open_tensors(&arena, function, &facts.open);

  IrcConversion conversion = {ctx, &arena, is_split, part_types, part_suffix, converter_for, .state = &facts};
  IrcStatus status = irc_convert_body(&conversion, function);
  irc_arena_free(&arena);
  return status;
}

static void convert_signatures(IrcContext *ctx, IrcOp *module) {
  IrcOps calls = {0}, functions = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_FUNC_CALL) IRC_PUSH(&ctx->scratch, &calls, op);
    if (op->id == IRC_OP_FUNC_FUNC && holds_split(irc_signature(op))) IRC_PUSH(&ctx->scratch, &functions, op);
  }

  IrcTable inner = {.arena = &ctx->scratch};
  for (size_t i = 0; i < functions.count; i++) {
    IrcOp *function = functions.items[i];
    const IrcType *original = irc_signature(function);
    split_signature(ctx, function);
    if (faces_host(function)) irc_map_put(&inner, function, irc_add_sparse_boundary(ctx, function, original));
  }

  for (size_t i = 0; i < calls.count; i++) {
    const IrcOp *callee = irc_map_get(&inner, irc_callee(ctx, calls.items[i]));
    if (callee) calls.items[i]->attrs[IRC_FUNC_CALL_CALLEE] = irc_symbol_attr(ctx, irc_symbol_name(callee));
  }
}

static bool has_work(const IrcContext *ctx) {
  for (size_t i = 0; i < ctx->kinds_made.count; i++)
    if (is_of_dialect(ctx->kinds_made.items[i])) return true;
  return ctx->has_sparse_encodings;
}

IrcStatus irc_lower_sparse(IrcContext *ctx, IrcOp *module) {
  if (!has_work(ctx)) return IRC_OK;
  IRC_WALK(op, module) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    IRC_TRY(check_op(ctx, op));
    irc_arena_release(&ctx->scratch, mark);
  }

  IrcOps functions = irc_defined_functions(&ctx->scratch, module);
  for (size_t i = 0; i < functions.count; i++) IRC_TRY(convert_function(ctx, functions.items[i]));
  convert_signatures(ctx, module);
  return IRC_OK;
}

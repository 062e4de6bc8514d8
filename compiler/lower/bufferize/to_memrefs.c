// Once every tensor has its view, each op on tensors becomes its equivalent on memrefs.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/flow.h"
#include "compiler/lower/bufferize/bufferize.h"
#include "compiler/lower/tensor/buffers.h"

// A cache line, and the widest vector. A smaller buffer is not worth padding.
enum { ALIGNMENT = 64, LEAST_ALIGNED_ELEMENTS = 64 };

static IrcValue *allocate(IrcBuilder *b, IrcValues dynamic_sizes, const IrcType *type) {
  IrcValue *buffer = irc_memref_alloc(b, dynamic_sizes, IRC_NO_VALUES, type);
  if (!irc_has_static_shape(type) || irc_element_count(type) >= LEAST_ALIGNED_ELEMENTS)
    irc_memref_alloc_set_alignment(b->ctx, buffer->owner.op, ALIGNMENT);
  return buffer;
}

// For a poison tensor, which still has an owner that will free it.
static IrcValue *smallest_buffer(IrcBuilder *b, const IrcType *type) {
  IrcValue *zero = irc_const_index(b, 0);
  IrcValues sizes = {0};
  while (sizes.count < irc_count_dynamic(type->shape)) IRC_PUSH(&b->ctx->scratch, &sizes, zero);
  if (!type->is_unranked) return allocate(b, sizes, type);

  const IrcType *rank_zero = irc_memref_type(b->ctx, (IrcInts){0}, type->element, NULL, NULL);
  return irc_cast_memref(b, allocate(b, sizes, rank_zero), type);
}

static IrcValue *copy_of(IrcBuilder *b, IrcValue *source, const IrcType *type) {
  IrcValue *copy = type->is_unranked ? irc_allocate_unranked(b, source, type)
                                     : allocate(b, irc_dynamic_sizes_of(b, source, type->shape), type);
  irc_memref_copy(b, source, copy);
  return copy;
}

// Gives the new global's name.
static const IrcAttr *define_global(IrcBufferizer *z, const IrcOp *constant) {
  IrcContext *ctx = z->ctx;
  const IrcType *type = irc_result(constant)->type;
  IrcBuilder b = irc_builder_before(ctx, irc_enclosing(constant, IRC_TRAIT_FUNCTION));
  b.loc = constant->loc;

  const char *base = irc_format(&ctx->scratch, "constant%zu", z->globals.count);
  IrcOp *global = irc_memref_global(&b, irc_fresh_symbol_name(ctx, z->module, irc_str(base)), type);
  irc_symbol_make_private(ctx, global);
  irc_memref_global_set_constant(ctx, global, true);
  irc_memref_global_set_initial_value(ctx, global, irc_arith_constant_value(constant));
  if (irc_element_count(type) >= LEAST_ALIGNED_ELEMENTS) irc_memref_global_set_alignment(ctx, global, ALIGNMENT);
  return irc_symbol_attr(ctx, irc_symbol_name(global));
}

// Equal constants share one global.
static IrcValue *global_for(IrcBufferizer *z, IrcBuilder *b, const IrcOp *constant) {
  const IrcAttr *value = irc_arith_constant_value(constant), *name = irc_map_get(&z->globals, value);
  if (!name) irc_map_put(&z->globals, value, name = define_global(z, constant));
  return irc_memref_get_global(b, name, irc_result(constant)->type);
}

// The memref op that computes the op's one result, or null if there is none.
static IrcValue *build_equivalent(IrcBufferizer *z, IrcBuilder *b, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  switch (op->id) {
    case IRC_OP_TENSOR_EMPTY: return allocate(b, irc_operands(op), type);
    case IRC_OP_TENSOR_DIM: return irc_memref_dim(b, irc_tensor_dim_source(op), irc_tensor_dim_index(op));
    case IRC_OP_TENSOR_RANK: return irc_memref_rank(b, irc_tensor_rank_tensor(op));
    case IRC_OP_TENSOR_EXTRACT:
      return irc_memref_load(b, irc_tensor_extract_tensor(op), irc_tensor_extract_indices(op));
    case IRC_OP_TENSOR_RESHAPE: return irc_memref_reshape(b, irc_viewed(op), irc_tensor_reshape_shape(op), type);
    case IRC_OP_TENSOR_CAST:
    case IRC_OP_TENSOR_COLLAPSE_SHAPE:
    case IRC_OP_TENSOR_EXPAND_SHAPE:
    case IRC_OP_TENSOR_EXTRACT_SLICE: return irc_build_view(b, op, irc_viewed(op), type);
    case IRC_OP_BUFFERIZATION_TO_BUFFER:
    case IRC_OP_BUFFERIZATION_TO_TENSOR: return irc_cast_memref(b, irc_viewed(op), type);
    case IRC_OP_BUFFERIZATION_ALLOC_TENSOR: return copy_of(b, irc_bufferization_alloc_tensor_copy(op), type);
    case IRC_OP_ARITH_CONSTANT: return global_for(z, b, op);
    case IRC_OP_UB_POISON: return smallest_buffer(b, type);
    default: return NULL;
  }
}

// The op's `note` says whether its source is in place already.
static void build_insertion(IrcBuilder *b, const IrcOp *op) {
  if (op->note) return;

  IrcValue *whole = irc_tensor_insert_slice_dest(op);
  IrcValue *slice = irc_build_view(b, op, whole, irc_view_type(b->ctx, op, &(IrcTensorView){.type = whole->type}));
  irc_memref_copy(b, irc_tensor_insert_slice_source(op), slice);
}

// Builds what an op with no result of its own does, and returns whether it is such an op.
static bool build_effect(IrcBuilder *b, const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION:
      irc_memref_copy(b, irc_bufferization_materialize_in_destination_source(op),
                      irc_bufferization_materialize_in_destination_dest(op));
      return true;
    case IRC_OP_TENSOR_INSERT:
      irc_memref_store(b, irc_tensor_insert_scalar(op), irc_tensor_insert_dest(op), irc_tensor_insert_indices(op));
      return true;
    case IRC_OP_TENSOR_INSERT_SLICE:
    case IRC_OP_TENSOR_PARALLEL_INSERT_SLICE: build_insertion(b, op); return true;
    default: return false;
  }
}

// Whether it was a tensor that another value's memref now stands for, and so has no uses left.
static bool is_replaced(const IrcValue *value) { return irc_view_of(value) && irc_view_of(value)->value != value; }

static void cast_operands(IrcContext *ctx, IrcOp *op, size_t first, IrcTypes types) {
  IrcBuilder b = irc_builder_before(ctx, op);
  for (size_t i = 0; i < types.count; i++)
    irc_set_operand(op, first + i, irc_cast_memref(&b, op->operands[first + i], types.items[i]));
}

// Drops the tensors that stay in one buffer from the op's channels, and casts the others to what their targets are.
static void convert_channels(IrcContext *ctx, IrcOp *op) {
  IrcChannels channels = {0};
  irc_collect_channels(&ctx->scratch, op, &channels);

  const bool **drops = IRC_NEW_ARRAY(&ctx->scratch, const bool *, channels.count);
  for (size_t c = 0; c < channels.count; c++) {
    IrcValues targets = irc_target_values(channels.items[c].targets.items[0]);
    bool *drop = IRC_NEW_ARRAY(&ctx->scratch, bool, targets.count);
    for (size_t i = 0; i < targets.count; i++) drop[i] = is_replaced(targets.items[i]);
    drops[c] = drop;
  }
  irc_channels_drop(ctx, channels, drops);

  for (size_t c = 0; c < channels.count; c++) {
    const IrcChannel *channel = &channels.items[c];
    IrcTypes types = irc_types_of(ctx, irc_target_values(channel->targets.items[0]));
    for (size_t i = 0; i < channel->sources.count; i++) {
      IrcSource source = channel->sources.items[i];
      cast_operands(ctx, source.op, irc_segment_start(source.op, source.segment), types);
    }
  }
}

static void convert_forall(IrcContext *ctx, IrcOp *loop) {
  IrcBlock *body = irc_scf_forall_body(loop)->first;
  irc_set_arguments(ctx, body, irc_values_slice(body->arguments, 0, body->arguments.count - loop->result_count));
  irc_set_segment(ctx, loop, IRC_SCF_FORALL_SHARED, IRC_NO_VALUES);
  irc_set_results(ctx, loop, IRC_NO_VALUES);
}

static void convert_call(IrcContext *ctx, IrcOp *call) {
  bool is_direct = irc_has_trait(call, IRC_TRAIT_CALL);
  const IrcType *signature =
      is_direct ? irc_signature(irc_callee(ctx, call)) : irc_func_call_indirect_callee(call)->type;
  cast_operands(ctx, call, call->operand_count - signature->members.count, signature->members);

  IrcValues kept = {0};
  for (size_t i = 0; i < call->result_count; i++)
    if (!is_replaced(call->results[i])) IRC_PUSH(&ctx->scratch, &kept, call->results[i]);
  if (kept.count == call->result_count) return;

  irc_set_results(ctx, call, kept);
  if (is_direct) call->attrs[IRC_FUNC_CALL_RES_ATTRS] = NULL;
}

static void convert_return(const IrcBufferizer *z, IrcOp *op) {
  const IrcConvention *convention = irc_map_get(&z->conventions, irc_parent(op));
  IrcValues kept = {0};
  for (size_t i = 0; i < op->operand_count; i++)
    if (irc_is_returned(convention, i)) IRC_PUSH(&z->ctx->scratch, &kept, op->operands[i]);

  irc_set_segment(z->ctx, op, 0, kept);
  cast_operands(z->ctx, op, 0, irc_signature(irc_parent(op))->results);
}

static void convert_free(const IrcBufferizer *z, IrcBuilder *b, IrcOp *op) {
  IrcOp *dealloc = irc_memref_dealloc(b, irc_bufferization_dealloc_tensor_tensor(op));
  IrcSharedFree *shared = irc_map_get(&z->shared_frees_by_op, op);
  if (shared) shared->op = dealloc;
  irc_op_erase(op);
}

// `had_tensors` is of its operands and results.
static IrcStatus convert_op(IrcBufferizer *z, IrcOp *op, bool had_tensors) {
  IrcContext *ctx = z->ctx;
  IrcBuilder b = irc_builder_before(ctx, op);
  if (op->id == IRC_OP_SCF_FORALL) convert_forall(ctx, op);
  else if (op->region_count) convert_channels(ctx, op);

  // An op that only passes tensors on is converted with the channels that it is part of.
  bool is_control_flow =
      op->def->flow_count || op->successor_count || irc_has_trait(op, IRC_TRAIT_YIELDS) || op->id == IRC_OP_SCF_FORALL;
  if (!had_tensors || is_control_flow) return IRC_OK;

  IrcValue *equivalent = op->result_count == 1 ? build_equivalent(z, &b, op) : NULL;
  if (equivalent) irc_replace_op(&b, op, IRC_VALUES(equivalent));
  else if (op->id == IRC_OP_BUFFERIZATION_DEALLOC_TENSOR) convert_free(z, &b, op);
  else if (build_effect(&b, op)) irc_op_erase(op);
  else if (irc_has_trait(op, IRC_TRAIT_RETURNS)) convert_return(z, op);
  else if (op->id == IRC_OP_FUNC_CALL || op->id == IRC_OP_FUNC_CALL_INDIRECT) convert_call(ctx, op);
  else if (op->id == IRC_OP_ARITH_SELECT)
    cast_operands(ctx, op, IRC_ARITH_SELECT_TRUE_VALUE, IRC_TYPES(irc_result(op)->type, irc_result(op)->type));
  else if (!irc_has_trait(op, IRC_TRAIT_ON_TENSORS)) return irc_op_error(ctx, op, "cannot be compiled with tensors");
  else if (op->def->effects.writes) irc_set_results(ctx, op, IRC_NO_VALUES);
  return IRC_OK;
}

static void retype(IrcContext *ctx, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    IrcValue *value = values.items[i];
    if (!irc_is_tensor(value->type)) {
      value->note = NULL;
      value->type = irc_bufferized_type(ctx, value->type);
      continue;
    }

    const IrcTensorView *view = irc_view_of(value);
    value->type = view->type;
    irc_inherit_name(view->value, value);
    if (view->value != value) irc_replace_uses(value, view->value);
  }
}

IrcStatus irc_convert_to_memrefs(IrcBufferizer *z, IrcOp *function) {
  typedef struct {
    IrcOp *op;
    bool had_tensors;
  } Work;

  // Whatever depends on which values are tensors is asked before any type changes.
  IRC_LIST(Work) work = {0};
  for (IrcOp *op = function; op; op = irc_walk_next(function, op)) {
    bool had_tensors = irc_any_is_tensor(irc_operands(op)) || irc_any_is_tensor(irc_results(op));
    op->note = irc_is_insertion(op) && irc_is_in_place(op);
    IRC_PUSH(z->arena, &work, (Work){op, had_tensors});
  }

  for (size_t i = 0; i < work.count; i++) {
    retype(z->ctx, irc_results(work.items[i].op));
    IRC_FOR_INNER_BLOCKS(block, work.items[i].op) retype(z->ctx, block->arguments);
  }

  for (size_t i = 0; i < work.count; i++) {
    IrcArenaMark mark = irc_arena_mark(&z->ctx->scratch);
    IRC_TRY(convert_op(z, work.items[i].op, work.items[i].had_tensors));
    irc_arena_release(&z->ctx->scratch, mark);
  }
  return IRC_OK;
}

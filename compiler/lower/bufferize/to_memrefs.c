// Once every tensor has its view, each op on tensors becomes its twin on memrefs.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf_ops.h"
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

static IrcValue *smallest_buffer(IrcBuilder *b, const IrcType *type) {
  IrcValue *zero = irc_const_index(b, 0);
  IrcValues sizes = {0};
  while (sizes.count < irc_count_dynamic(type->shape)) IRC_PUSH(&b->ctx->scratch, &sizes, zero);
  return type->is_unranked
             ? irc_cast_memref(b, allocate(b, sizes, irc_memref_type(b->ctx, (IrcInts){0}, type->element, NULL, NULL)),
                               type)
             : allocate(b, sizes, type);
}

static IrcValue *copy_of(IrcBuilder *b, IrcValue *source, const IrcType *type) {
  IrcValue *copy = type->is_unranked ? irc_allocate_unranked(b, source, type)
                                     : allocate(b, irc_dynamic_sizes_of(b, source, type->shape), type);
  irc_memref_copy(b, source, copy);
  return copy;
}

static IrcValue *global_for(IrcBufferizer *z, IrcBuilder *b, const IrcOp *constant) {
  const IrcValue *result = irc_result(constant);
  const IrcAttr *name = irc_map_get(&z->globals, constant->attrs[0]);
  if (!name) {
    IrcBuilder top = irc_builder_before(z->ctx, irc_enclosing(constant, IRC_TRAIT_FUNCTION));
    top.loc = constant->loc;
    const char *base = irc_format(&z->ctx->scratch, "constant%zu", z->globals.count);
    IrcOp *global = irc_memref_global(&top, irc_fresh_symbol_name(z->ctx, z->module, irc_str(base)), result->type);
    irc_symbol_make_private(z->ctx, global);
    irc_memref_global_set_constant(z->ctx, global, true);
    global->attrs[IRC_MEMREF_GLOBAL_INITIAL_VALUE] = constant->attrs[0];
    if (irc_element_count(result->type) >= LEAST_ALIGNED_ELEMENTS)
      irc_memref_global_set_alignment(z->ctx, global, ALIGNMENT);
    irc_map_put(&z->globals, constant->attrs[0], name = irc_symbol_attr(z->ctx, irc_symbol_name(global)));
  }
  return irc_memref_get_global(b, name, result->type);
}

// The memref op that computes the op's one result, or null if it has no such twin.
static IrcValue *twin_of(IrcBufferizer *z, IrcBuilder *b, const IrcOp *op) {
  const IrcType *type = irc_result(op)->type;
  IrcValue *source = op->operand_count ? op->operands[0] : NULL;
  switch (op->id) {
    case IRC_OP_TENSOR_EMPTY: return allocate(b, irc_operands(op), type);
    case IRC_OP_TENSOR_DIM: return irc_memref_dim(b, source, irc_tensor_dim_index(op));
    case IRC_OP_TENSOR_RANK: return irc_memref_rank(b, source);
    case IRC_OP_TENSOR_EXTRACT: return irc_memref_load(b, source, irc_tensor_extract_indices(op));
    case IRC_OP_TENSOR_RESHAPE: return irc_memref_reshape(b, source, irc_tensor_reshape_shape(op), type);
    case IRC_OP_TENSOR_CAST:
    case IRC_OP_TENSOR_COLLAPSE_SHAPE:
    case IRC_OP_TENSOR_EXPAND_SHAPE:
    case IRC_OP_TENSOR_EXTRACT_SLICE: return irc_build_view(b, op, source, type);
    case IRC_OP_BUFFERIZATION_TO_BUFFER:
    case IRC_OP_BUFFERIZATION_TO_TENSOR: return irc_cast_memref(b, source, type);
    case IRC_OP_BUFFERIZATION_ALLOC_TENSOR: return copy_of(b, irc_bufferization_alloc_tensor_copy(op), type);
    case IRC_OP_ARITH_CONSTANT: return global_for(z, b, op);
    case IRC_OP_UB_POISON: return smallest_buffer(b, type);
    default: return NULL;
  }
}

// Builds what an op with no result of its own does, and returns whether it is such an op.
static bool build_effect(IrcBuilder *b, const IrcOp *op) {
  switch (op->id) {
    case IRC_OP_BUFFERIZATION_DEALLOC_TENSOR: irc_memref_dealloc(b, op->operands[0]); return true;
    case IRC_OP_BUFFERIZATION_MATERIALIZE_IN_DESTINATION:
      irc_memref_copy(b, op->operands[0], op->operands[1]);
      return true;
    case IRC_OP_TENSOR_INSERT:
      irc_memref_store(b, irc_tensor_insert_scalar(op), irc_tensor_insert_dest(op), irc_tensor_insert_indices(op));
      return true;
    case IRC_OP_TENSOR_INSERT_SLICE:
    case IRC_OP_TENSOR_PARALLEL_INSERT_SLICE:
      if (op->note) return true;
      IrcTensorView destination = {.type = irc_tensor_insert_slice_dest(op)->type};
      irc_memref_copy(b, op->operands[0],
                      irc_build_view(b, op, irc_tensor_insert_slice_dest(op), irc_view_type(b->ctx, op, &destination)));
      return true;
    default: return false;
  }
}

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
    for (size_t i = 0; i < targets.count; i++)
      drop[i] = targets.items[i]->note && irc_view_of(targets.items[i])->value != targets.items[i];
    drops[c] = drop;
  }
  irc_channels_drop(ctx, channels, drops);
  for (size_t c = 0; c < channels.count; c++) {
    const IrcChannel *channel = &channels.items[c];
    IrcTypes types = irc_types_of(ctx, irc_target_values(channel->targets.items[0]));
    for (const IrcSource *source = channel->sources.items; source < channel->sources.items + channel->sources.count;
         source++)
      cast_operands(ctx, source->op, irc_segment_start(source->op, source->segment), types);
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
  const IrcType *signature = is_direct ? irc_signature(irc_callee(ctx, call)) : call->operands[0]->type;
  cast_operands(ctx, call, !is_direct, signature->members);
  IrcValues kept = {0};
  for (size_t i = 0; i < call->result_count; i++)
    if (!call->results[i]->note || irc_view_of(call->results[i])->value == call->results[i])
      IRC_PUSH(&ctx->scratch, &kept, call->results[i]);
  if (kept.count == call->result_count) return;
  irc_set_results(ctx, call, kept);
  if (is_direct) call->attrs[IRC_FUNC_CALL_RES_ATTRS] = NULL;
}

static void convert_return(const IrcBufferizer *z, IrcOp *op) {
  const IrcConvention *convention = irc_map_get(&z->conventions, irc_parent(op));
  IrcValues kept = {0};
  for (size_t i = 0; i < op->operand_count; i++)
    if (!convention || convention->updated_argument[i] == SIZE_MAX) IRC_PUSH(&z->ctx->scratch, &kept, op->operands[i]);
  irc_set_segment(z->ctx, op, 0, kept);
  cast_operands(z->ctx, op, 0, irc_signature(irc_parent(op))->results);
}

// `had_tensors` is of its operands and results.
static IrcStatus convert_op(IrcBufferizer *z, IrcOp *op, bool had_tensors) {
  IrcContext *ctx = z->ctx;
  IrcBuilder b = irc_builder_before(ctx, op);
  if (op->id == IRC_OP_SCF_FORALL) convert_forall(ctx, op);
  else if (op->region_count) convert_channels(ctx, op);
  if (!had_tensors || op->def->flow_count || op->successor_count || irc_has_trait(op, IRC_TRAIT_YIELDS) ||
      op->id == IRC_OP_SCF_FORALL)
    return IRC_OK;
  IrcValue *twin = op->result_count == 1 ? twin_of(z, &b, op) : NULL;
  if (twin) irc_replace_op(&b, op, IRC_VALUES(twin));
  else if (build_effect(&b, op)) irc_op_erase(op);
  else if (irc_has_trait(op, IRC_TRAIT_RETURNS)) convert_return(z, op);
  else if (op->id == IRC_OP_FUNC_CALL || op->id == IRC_OP_FUNC_CALL_INDIRECT) convert_call(ctx, op);
  else if (op->id == IRC_OP_ARITH_SELECT)
    cast_operands(ctx, op, 1, IRC_TYPES(irc_result(op)->type, irc_result(op)->type));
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
  IRC_LIST(Work) work = {0};
  for (IrcOp *op = function; op; op = irc_walk_next(function, op)) {
    bool had_tensors = irc_any_is_tensor(irc_operands(op)) || irc_any_is_tensor(irc_results(op));
    // An insertion's note says that it has nothing to do.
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

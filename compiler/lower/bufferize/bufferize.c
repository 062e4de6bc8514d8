// Tensors become memrefs. bufferize.h says how.
#include "compiler/lower/bufferize/bufferize.h"

#include "compiler/dialect/low/low.h"
#include "compiler/lower/passes.h"

static bool mentions_tensors(IrcContext *ctx, IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (irc_bufferized_type(ctx, values.items[i]->type) != values.items[i]->type) return true;
  return false;
}

static bool has_tensors(IrcContext *ctx, const IrcOp *function) {
  for (const IrcOp *op = function; op; op = irc_walk_next(function, op)) {
    if (mentions_tensors(ctx, irc_results(op))) return true;
    IRC_FOR_INNER_BLOCKS(block, op) {
      if (mentions_tensors(ctx, block->arguments)) return true;
    }
  }
  return false;
}

// A function that a host may call remembers which of its memrefs were tensors.
static void convert_signature(const IrcBufferizer *z, IrcOp *function) {
  IrcContext *ctx = z->ctx;
  const IrcConvention *convention = irc_map_get(&z->conventions, function);
  const IrcType *old = irc_signature(function), *dense = irc_bufferized_type(ctx, old);

  IrcTypes inputs = {0}, results = {0};
  for (size_t i = 0; i < old->members.count; i++) {
    bool is_strided = irc_parameter(convention, i).is_strided;
    IRC_PUSH(&ctx->scratch, &inputs,
             is_strided ? irc_strided_memref_type(ctx, old->members.items[i]) : dense->members.items[i]);
  }
  for (size_t i = 0; i < old->results.count; i++)
    if (irc_is_returned(convention, i)) IRC_PUSH(&ctx->scratch, &results, dense->results.items[i]);

  if ((!convention || convention->returns_updates) && dense != old)
    function->discardable =
        irc_dictionary_with(ctx, function->discardable, IRC_TENSOR_SIGNATURE_ATTR, irc_type_attr(ctx, old));
  if (results.count < old->results.count) function->attrs[IRC_RES_ATTRS] = NULL;
  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, inputs, results));
}

static IrcStatus bufferize_function(IrcBufferizer *z, IrcOp *function) {
  IrcArenaMark scratch = irc_arena_mark(&z->ctx->scratch), own = irc_arena_mark(z->arena);
  z->buffers.items = NULL;
  z->buffers.count = z->buffers.capacity = 0;
  z->cfgs = z->shared_frees_by_op = (IrcTable){.arena = z->arena};
  z->shared_frees = (IrcSharedFrees){0};

  irc_place_tensors(z, function);
  irc_free_buffers(z, function);
  IRC_TRY(irc_convert_to_memrefs(z, function));
  irc_share_frees(z->ctx, z->shared_frees);

  irc_arena_release(z->arena, own);
  irc_arena_release(&z->ctx->scratch, scratch);
  return IRC_OK;
}

IrcStatus irc_bufferize(IrcContext *ctx, IrcOp *module) {
  if (!ctx->has_tensors) return IRC_OK;
  IRC_TRY(irc_serialize_tensor_reductions(ctx, module));

  IrcArena lasting = irc_arena(ctx->heap), per_function = irc_arena(ctx->heap);
  IrcBufferizer z = {.ctx = ctx, .module = module, .arena = &per_function};
  z.conventions = z.globals = z.escapes = (IrcTable){.arena = &lasting};

  IrcOps functions = irc_defined_functions(&lasting, module);
  irc_snapshot_borrows(ctx, module);
  for (size_t i = 0; i < functions.count; i++)
    if (has_tensors(ctx, functions.items[i])) irc_prepare_tensors(ctx, functions.items[i]);

  // Every signature is settled before any body, so that a call can be converted by itself.
  IRC_TRY(irc_choose_conventions(&z, &lasting));
  irc_find_escapes(&z, &lasting);
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (irc_has_trait(op, IRC_TRAIT_FUNCTION)) convert_signature(&z, op);
  }

  // Choosing conventions may have added functions.
  functions = irc_defined_functions(&lasting, module);
  for (size_t i = 0; i < functions.count; i++)
    if (has_tensors(ctx, functions.items[i])) IRC_TRY(bufferize_function(&z, functions.items[i]));

  irc_arena_free(&per_function);
  irc_arena_free(&lasting);
  return IRC_OK;
}

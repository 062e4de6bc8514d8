// Accesses and copies of the variables that clauses name.
#include "compiler/dialect/llvm/layout.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/lower/omp/lowering.h"

// The llvm dialect has no index, and MLIR lowers one to i64.
static const IrcType *type_behind_pointer(IrcContext *ctx, const IrcType *type) {
  return irc_is_index(type) ? irc_i64_type(ctx) : type;
}

IrcStatus irc_omp_check_variable(IrcContext *ctx, const IrcOp *op, const IrcValue *variable, const IrcType *type) {
  bool is_memref = irc_is_memref(variable->type);
  if (is_memref ? variable->type->element != type : !irc_is_llvm_value(type_behind_pointer(ctx, type)))
    return irc_op_error(ctx, op, "cannot be compiled: a variable of type %s cannot hold %s",
                        irc_type_text(ctx, variable->type), irc_type_text(ctx, type));
  return is_memref ? IRC_OK : irc_llvm_require_layout(ctx, op, type_behind_pointer(ctx, type));
}

IrcStatus irc_omp_check_copyable(IrcContext *ctx, const IrcOp *op, const IrcValue *variable, const IrcType *type) {
  if (!irc_is_memref(variable->type)) return irc_omp_check_variable(ctx, op, variable, type);
  if (irc_has_static_shape(variable->type) && !variable->type->layout) return IRC_OK;
  return irc_op_error(ctx, op, "cannot be compiled: a private copy needs a static shape and no layout, unlike %s",
                      irc_type_text(ctx, variable->type));
}

static IrcValues zero_indices(IrcBuilder *b, const IrcValue *memref) {
  IrcValues indices = {0};
  while (indices.count < irc_type_rank(memref->type)) IRC_PUSH(&b->ctx->scratch, &indices, irc_const_index(b, 0));
  return indices;
}

IrcValue *irc_omp_load(IrcBuilder *b, IrcValue *variable, const IrcType *type) {
  if (irc_is_memref(variable->type)) return irc_memref_load(b, variable, zero_indices(b, variable));
  IrcValue *value = irc_llvm_load(b, variable, type_behind_pointer(b->ctx, type));
  return irc_is_index(type) ? irc_convert_int(b, value, type, true) : value;
}

void irc_omp_store(IrcBuilder *b, IrcValue *value, IrcValue *variable) {
  if (irc_is_memref(variable->type)) {
    irc_memref_store(b, value, variable, zero_indices(b, variable));
    return;
  }
  if (irc_is_index(value->type)) value = irc_convert_int(b, value, irc_i64_type(b->ctx), true);
  irc_llvm_store(b, value, variable);
}

IrcValue *irc_omp_address(IrcBuilder *b, IrcValue *variable) {
  IrcContext *ctx = b->ctx;
  if (!irc_is_memref(variable->type)) return variable;

  IrcValues parts = irc_results(irc_low_regroup(b, IRC_VALUES(variable), irc_part_types(ctx, variable->type)));
  IrcValue *one = irc_const_index(b, 1);
  IrcValue *first = irc_low_element(b, parts.items[IRC_PART_ALIGNED], IRC_VALUES(parts.items[IRC_PART_OFFSET], one));
  IrcValue *bits = irc_call_runtime(b, "irc_omp_address_bits", IRC_VALUES(first), irc_i64_type(ctx));
  return irc_llvm_inttoptr(b, bits, irc_llvm_default_pointer_type(ctx));
}

IrcBuilder irc_omp_frame_start(const IrcBuilder *b) {
  const IrcOp *scope = b->block->region->op;
  while (!irc_has_trait(scope, IRC_TRAIT_FUNCTION) &&
         !(irc_has_trait(scope, IRC_TRAIT_PARALLEL) && irc_has_trait(scope, IRC_TRAIT_ALLOCATION_SCOPE)))
    scope = irc_parent(scope);
  return irc_builder_at(b, scope->regions[0]->first, scope->regions[0]->first->first);
}

IrcValue *irc_omp_new_local(IrcBuilder *b, const IrcType *variable_type, const IrcType *type) {
  IrcBuilder start = irc_omp_frame_start(b);
  if (irc_is_memref(variable_type)) return irc_memref_alloca(&start, IRC_NO_VALUES, IRC_NO_VALUES, variable_type);
  IrcValue *one = irc_const_int(&start, irc_i64_type(b->ctx), 1);
  return irc_llvm_alloca(&start, one, type_behind_pointer(b->ctx, type), variable_type);
}

IrcValue *irc_omp_new_on_heap(IrcBuilder *b, const IrcType *variable_type, const IrcType *type) {
  if (irc_is_memref(variable_type)) return irc_memref_alloc(b, IRC_NO_VALUES, IRC_NO_VALUES, variable_type);

  // No target needs more than this one.
  IrcValue *size = irc_const_index(b, irc_llvm_layout(type_behind_pointer(b->ctx, type)).size.on[IRC_POINTERS_64]);
  IrcValue *count = irc_const_index(b, 1);
  IrcValue *padding = irc_const_index(b, 0);
  return irc_call_runtime(b, "irc_alloc", IRC_VALUES(count, size, padding), variable_type);
}

void irc_omp_free(IrcBuilder *b, IrcValue *variable) {
  if (irc_is_memref(variable->type)) irc_memref_dealloc(b, variable);
  else irc_call_runtime(b, "irc_free", IRC_VALUES(variable), NULL);
}

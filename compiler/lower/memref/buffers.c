// Allocating, accessing, copying and freeing buffers.
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/memref/descriptor.h"
#include "compiler/lower/memref/stack.h"

// The product is checked at run time where it may overflow.
static IrcValue *multiply_sizes(IrcBuilder *b, IrcValue *x, IrcValue *y) {
  int64_t left, right;
  bool is_safe = irc_is_int_constant(x, 1) || irc_is_int_constant(y, 1) ||
                 (irc_match_int(x, &left) && irc_match_int(y, &right) && left * right <= INT32_MAX);
  return is_safe ? irc_multiply_indices(b, x, y)
                 : irc_call_runtime(b, "irc_alloc_size", IRC_VALUES(x, y), b->ctx->index);
}

int64_t irc_static_span(const IrcType *type) {
  int64_t span = irc_static_add(type->offset, 1), lowest = type->offset;
  if (!irc_element_count(type)) return 0;
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    int64_t reach = irc_static_mul(irc_static_add(type->shape.items[dim], -1), type->strides.items[dim]);
    if (reach == IRC_DYNAMIC || reach > 0) span = irc_static_add(span, reach);
    else lowest = irc_static_add(lowest, reach);
  }
  return lowest < 0 ? IRC_DYNAMIC : span;
}

// Sets the offset, sizes and strides of a new buffer, and gives the number of elements to allocate.
static IrcStatus lay_out(IrcBuilder *b, const IrcOp *op, IrcValues dynamic_sizes, IrcDescriptor *descriptor,
                         IrcValue **count) {
  const IrcType *type = irc_result(op)->type;
  *descriptor = irc_dense_descriptor(b, NULL, NULL, irc_mixed_values(b, type->shape, dynamic_sizes));
  *count = irc_const_index(b, 1);
  if (!type->layout) {
    for (size_t dim = 0; dim < irc_type_rank(type); dim++)
      *count = multiply_sizes(b, *count, descriptor->sizes.items[dim]);
    return IRC_OK;
  }
  if (irc_static_span(type) == IRC_DYNAMIC || type->offset == IRC_DYNAMIC || irc_count_dynamic(type->strides))
    return irc_op_error(b->ctx, op,
                        "cannot be compiled: a new buffer needs the identity layout, or a static shape and layout that "
                        "stay above its start");
  descriptor->offset = irc_const_index(b, type->offset);
  descriptor->strides = irc_mixed_values(b, type->strides, IRC_NO_VALUES);
  *count = irc_const_index(b, irc_static_span(type));
  return IRC_OK;
}

static bool is_temporary(const IrcOp *op) { return irc_dictionary_get(op->discardable, IRC_TEMPORARY_ATTR) != NULL; }

static void allocate_on_heap(IrcBuilder *b, const IrcOp *op, IrcValue *count, IrcDescriptor *descriptor) {
  const IrcType *element = irc_result(op)->type->element, *pointer = irc_low_ptr_type(b->ctx, element);
  int64_t alignment = irc_memref_alloc_alignment(op);
  IrcValue *size = irc_low_size_of(b, element), *padding = irc_const_index(b, alignment);
  const char *function = is_temporary(op) ? "irc_temporary_alloc" : "irc_alloc";
  descriptor->allocated = irc_call_runtime(b, function, IRC_VALUES(count, size, padding), pointer);
  descriptor->aligned = alignment
                            ? irc_apply_runtime(b, "irc_align", IRC_VALUES(descriptor->allocated, padding), pointer)
                            : descriptor->allocated;
  irc_inherit_name(descriptor->aligned, irc_result(op));
}

static IrcStatus convert_allocation(IrcConversion *conversion, IrcOp *op) {
  IrcDescriptor descriptor;
  IrcValue *count, *result = irc_result(op);
  IRC_TRY(lay_out(&conversion->builder, op, irc_memref_alloc_dynamic_sizes(op), &descriptor, &count));
  if (irc_has_trait(op, IRC_TRAIT_STACK)) {
    descriptor.allocated = descriptor.aligned =
        irc_stack_allocate(conversion, result, result->type->element, count, irc_memref_alloca_alignment(op));
    irc_inherit_name(descriptor.aligned, result);
  } else {
    allocate_on_heap(&conversion->builder, op, count, &descriptor);
  }
  return irc_converted_to_descriptor(conversion, op, descriptor);
}

static void copy_elements(IrcBuilder *b, IrcValue *to, IrcValue *from, IrcValue *count) {
  irc_call_runtime(b, "irc_copy_elements", IRC_VALUES(to, from, count, irc_low_size_of(b, irc_pointee(to->type))),
                   NULL);
}

static IrcStatus convert_realloc(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcDescriptor old = irc_descriptor_of(conversion, irc_memref_realloc_source(op)), descriptor;
  IrcValue *count;
  IRC_TRY(lay_out(b, op, irc_segment(op, IRC_MEMREF_REALLOC_DYNAMIC_RESULT_SIZE), &descriptor, &count));
  allocate_on_heap(b, op, count, &descriptor);
  copy_elements(b, descriptor.aligned, old.aligned, irc_arith_minsi(b, count, old.sizes.items[0]));
  irc_call_runtime(b, "irc_free", IRC_VALUES(old.allocated), NULL);
  return irc_converted_to_descriptor(conversion, op, descriptor);
}

static IrcStatus convert_dealloc(IrcConversion *conversion, IrcOp *op) {
  IrcValue *block = irc_buffer_of(conversion, op->operands[0]).allocated;
  irc_call_runtime(&conversion->builder, is_temporary(op) ? "irc_temporary_free" : "irc_free", IRC_VALUES(block), NULL);
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

static IrcStatus convert_get_global(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  IrcDescriptor descriptor;
  IrcValue *count;
  IRC_TRY(lay_out(b, op, IRC_NO_VALUES, &descriptor, &count));
  descriptor.allocated = descriptor.aligned =
      irc_low_address_of(b, irc_memref_get_global_name(op), irc_low_ptr_type(b->ctx, irc_result(op)->type->element));
  return irc_converted_to_descriptor(conversion, op, descriptor);
}

static bool is_dense(const IrcType *type) {
  int64_t stride = 1;
  for (size_t dim = irc_type_rank(type); type->layout && dim--; stride = irc_static_mul(stride, type->shape.items[dim]))
    if (type->shape.items[dim] != 1 && (stride == IRC_DYNAMIC || type->strides.items[dim] != stride)) return false;
  return !type->is_unranked;
}

// MLIR documents a private global with no initial value as the host's to define, and yet gives it storage.
static void add_fallback(IrcContext *ctx, IrcOp *global) {
  IrcBuilder b = irc_builder_before(ctx, global);
  const char *base = irc_format(&ctx->scratch, "own_%.*s", IRC_STR_ARGS(irc_symbol_name(global)->bytes));
  const IrcAttr *name = irc_fresh_symbol_name(ctx, irc_parent(global), irc_str(base));

  IrcOp *own = irc_low_global(&b, name, irc_low_global_element(global), irc_low_global_count(global));
  irc_symbol_make_private(ctx, own);
  irc_low_global_set_initial_value(ctx, own, irc_unit_attr(ctx));
  own->attrs[IRC_LOW_GLOBAL_ALIGNMENT] = global->attrs[IRC_LOW_GLOBAL_ALIGNMENT];
  irc_low_global_set_fallback(ctx, global, irc_symbol_attr(ctx, name));
}

IrcStatus irc_convert_global(IrcContext *ctx, IrcOp *op) {
  IrcBuilder b = irc_builder_before(ctx, op);
  const IrcType *type = irc_memref_global_type(op);
  const IrcAttr *value = irc_memref_global_initial_value(op);
  bool has_elements = value && value->kind != IRC_ATTR_UNIT;
  int64_t count = irc_static_span(type);
  if (has_elements && (!is_dense(type) || type->offset))
    return irc_op_error(ctx, op, "cannot be compiled: an initial value needs a dense row-major layout");
  if (count == IRC_DYNAMIC || count > IRC_MAX_CONSTANT_BYTES / (int64_t)irc_element_bytes(type->element))
    return irc_op_error(ctx, op, "cannot be compiled: it needs a static layout, within the limit of %d bytes",
                        IRC_MAX_CONSTANT_BYTES);
  if (has_elements && !(value = irc_to_dense(ctx, value, op->loc))) return IRC_FAILED;
  IrcOp *global = irc_low_global(&b, irc_symbol_name(op), type->element, count);
  global->attrs[IRC_LOW_GLOBAL_SYM_VISIBILITY] = op->attrs[IRC_MEMREF_GLOBAL_SYM_VISIBILITY];
  global->attrs[IRC_LOW_GLOBAL_INITIAL_VALUE] = value;
  global->attrs[IRC_LOW_GLOBAL_CONSTANT] = op->attrs[IRC_MEMREF_GLOBAL_CONSTANT];
  global->attrs[IRC_LOW_GLOBAL_ALIGNMENT] = op->attrs[IRC_MEMREF_GLOBAL_ALIGNMENT];
  if (!value && !irc_symbol_is_public(op) && !irc_memref_global_constant(op)) add_fallback(ctx, global);
  irc_op_erase(op);
  irc_symbol_was_inserted(global);
  return IRC_OK;
}

static IrcStatus convert_load(IrcConversion *conversion, IrcOp *op) {
  IrcDescriptor descriptor = irc_descriptor_of(conversion, irc_memref_load_memref(op));
  IrcValues terms = irc_element_terms(&conversion->builder, descriptor, irc_memref_load_indices(op));
  return irc_converted_to(conversion, op, irc_load_parts(&conversion->builder, descriptor.aligned, terms));
}

static IrcStatus convert_store(IrcConversion *conversion, IrcOp *op) {
  IrcDescriptor descriptor = irc_descriptor_of(conversion, irc_memref_store_memref(op));
  IrcValues terms = irc_element_terms(&conversion->builder, descriptor, irc_memref_store_indices(op));
  irc_store_parts(&conversion->builder, irc_parts(conversion, &op->operands[IRC_MEMREF_STORE_VALUE]),
                  descriptor.aligned, terms);
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

// The element need not exist, so its address is computed as an integer.
static IrcStatus convert_prefetch(IrcConversion *conversion, IrcOp *op) {
  IrcBuilder *b = &conversion->builder;
  if (!irc_memref_prefetch_is_data_cache(op)) return irc_converted_to(conversion, op, IRC_NO_VALUES);
  IrcDescriptor descriptor = irc_descriptor_of(conversion, irc_memref_prefetch_memref(op));
  IrcValues indices = irc_memref_prefetch_indices(op);
  IrcValue *position = descriptor.offset;
  for (size_t dim = 0; dim < indices.count; dim++)
    position = irc_add_indices(b, position, irc_multiply_indices(b, indices.items[dim], descriptor.strides.items[dim]));
  IrcValue *bytes = irc_multiply_indices(b, position, irc_low_size_of(b, irc_pointee(descriptor.aligned->type)));
  IrcValue *address = irc_low_cast(b, irc_add_indices(b, irc_low_cast(b, descriptor.aligned, b->ctx->index), bytes),
                                   descriptor.aligned->type);
  IrcValue *is_write = irc_const_index(b, irc_memref_prefetch_is_write(op)),
           *locality = irc_const_index(b, irc_memref_prefetch_locality_hint(op));
  irc_call_runtime(b, "irc_prefetch", IRC_VALUES(address, is_write, locality), NULL);
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

static IrcValues as_unranked(IrcConversion *conversion, IrcValue *memref) {
  if (memref->type->is_unranked) return irc_parts(conversion, &memref);
  IrcBuilder *b = &conversion->builder;
  IrcValue *place = irc_low_local(b, 1, irc_low_ptr_type(b->ctx, memref->type));
  irc_store_parts(b, irc_descriptor_parts(b->ctx, irc_descriptor_of(conversion, memref)), place, IRC_NO_VALUES);
  return irc_values_copy(b->ctx, IRC_VALUES(irc_const_index(b, (int64_t)irc_type_rank(memref->type)), place));
}

static void copy_ranked(IrcConversion *conversion, IrcValue *source, IrcValue *target) {
  IrcBuilder b = conversion->builder;
  IrcDescriptor from = irc_descriptor_of(conversion, source), to = irc_descriptor_of(conversion, target);
  if (is_dense(source->type) && is_dense(target->type)) {
    IrcValue *count = irc_const_index(&b, 1);
    for (size_t dim = 0; dim < from.sizes.count; dim++) count = irc_multiply_indices(&b, count, from.sizes.items[dim]);
    IrcValue *first = irc_low_element(&b, from.aligned, irc_element_terms(&b, from, IRC_NO_VALUES));
    copy_elements(&b, irc_low_element(&b, to.aligned, irc_element_terms(&b, to, IRC_NO_VALUES)), first, count);
    return;
  }
  IrcValues indices = irc_enter_loop_nest(&b, from.sizes);
  IrcValues element = irc_load_parts(&b, from.aligned, irc_element_terms(&b, from, indices));
  irc_store_parts(&b, element, to.aligned, irc_element_terms(&b, to, indices));
}

static IrcStatus convert_copy(IrcConversion *conversion, IrcOp *op) {
  IrcValue *source = irc_memref_copy_source(op), *target = irc_memref_copy_target(op);
  if (source->type->is_unranked || target->type->is_unranked) {
    IrcValues from = as_unranked(conversion, source), to = as_unranked(conversion, target);
    IrcValue *size = irc_low_size_of(&conversion->builder, source->type->element);
    irc_call_runtime(
        &conversion->builder, "irc_copy_strided",
        IRC_VALUES(to.items[IRC_PART_DESCRIPTOR], from.items[IRC_PART_DESCRIPTOR], from.items[IRC_PART_RANK], size),
        NULL);
  } else {
    copy_ranked(conversion, source, target);
  }
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

IrcConverter *const irc_memref_buffer_converters[IRC_OP_COUNT] = {
    [IRC_OP_MEMREF_ALLOC] = convert_allocation,
    [IRC_OP_MEMREF_ALLOCA] = convert_allocation,
    [IRC_OP_MEMREF_ALLOCA_SCOPE] = irc_convert_alloca_scope,
    [IRC_OP_MEMREF_REALLOC] = convert_realloc,
    [IRC_OP_MEMREF_DEALLOC] = convert_dealloc,
    [IRC_OP_MEMREF_GET_GLOBAL] = convert_get_global,
    [IRC_OP_MEMREF_LOAD] = convert_load,
    [IRC_OP_MEMREF_STORE] = convert_store,
    [IRC_OP_MEMREF_PREFETCH] = convert_prefetch,
    [IRC_OP_MEMREF_COPY] = convert_copy,
};

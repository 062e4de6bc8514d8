#include "compiler/lower/memref/stack.h"

#include "compiler/ir/cfg.h"
#include "compiler/ir/effects.h"

// In bytes. An array this small is never worth a heap block.
enum { LARGEST_SCALAR = 64 };

IrcStack irc_stack(IrcArena *arena, IrcOp *function, IrcRecursion recursion) {
  return (IrcStack){.function = function, .recursion = recursion, .frames = {.arena = arena}, .cfgs = {.arena = arena}};
}

static bool is_on_cycle(IrcStack *stack, const IrcBlock *block) {
  if (!block->previous) return false;
  IrcArena *arena = stack->cfgs.arena;
  IrcCfg *cfg = irc_map_get(&stack->cfgs, block->region);
  if (!cfg) {
    cfg = IRC_NEW(arena, IrcCfg);
    *cfg = irc_cfg(arena, block->region);
    irc_cfg_find_cycles(arena, cfg);
    irc_map_put(&stack->cfgs, block->region, cfg);
  }
  return cfg->nodes[block->index].is_on_cycle;
}

// How often an op may run within its scope.
typedef enum { ONCE, IN_ALLOCATION_SCOPES, REPEATEDLY } Frequency;

// Only what memref.alloca made ends with a memref.alloca_scope. Descriptors may leave it, and the room
// behind an opaque reference outlasts every allocation scope but the function.
static IrcOp *find_scope(IrcStack *stack, const IrcOp *op, Frequency *frequency) {
  bool is_ref = irc_has_trait(op, IRC_TRAIT_STACK) && irc_is_opaque_reference(irc_result(op)->type);
  bool is_alloca = irc_has_trait(op, IRC_TRAIT_STACK) && !is_ref;
  for (*frequency = ONCE;; op = irc_parent(op)) {
    IrcOp *parent = irc_parent(op);
    if (*frequency == ONCE && is_on_cycle(stack, op->block)) *frequency = REPEATEDLY;
    if (irc_has_trait(parent, IRC_TRAIT_FUNCTION) || irc_dictionary_get(parent->discardable, IRC_PARALLEL_ATTR) ||
        (is_alloca && parent->id == IRC_OP_MEMREF_ALLOCA_SCOPE))
      return parent;
    if (*frequency == ONCE && irc_has_trait(parent, IRC_TRAIT_LOOP))
      *frequency = irc_has_trait(parent, IRC_TRAIT_ALLOCATION_SCOPE) && !is_ref ? IN_ALLOCATION_SCOPES : REPEATEDLY;
  }
}

static bool may_return_buffer(const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++) {
    const IrcType *type = op->results[i]->type;
    if (irc_is_tuple(type) || (irc_is_split(type) && irc_refers_to_memory(type))) return true;
  }
  return false;
}

// Whether the buffer may still be reached after its op has run again. A callee could keep it, but not rightly
// past the end of an allocation scope.
static bool may_outlive_trip(IrcArena *arena, IrcValue *buffer, Frequency frequency) {
  IrcValues pending = {0};
  IRC_PUSH(arena, &pending, buffer);
  while (pending.count) {
    const IrcValue *value = IRC_POP(&pending);
    IRC_FOR_USES(use, value) {
      const IrcOp *user = use->user;
      bool is_accessed = irc_accesses_operand(user, irc_use_index(use));
      bool is_lent =
          irc_own_effects(user) == IRC_ANYTHING && frequency == IN_ALLOCATION_SCOPES && !may_return_buffer(user);
      if (irc_has_trait(user, IRC_TRAIT_VIEW) && irc_use_index(use) == 0) IRC_PUSH(arena, &pending, irc_result(user));
      else if (!is_accessed && !is_lent && !irc_has_trait(user, IRC_TRAIT_INSPECTS)) return true;
    }
  }
  return false;
}

static IrcBuilder at_start_of(const IrcConversion *conversion, const IrcOp *scope) {
  IrcBlock *entry = scope->regions[0]->first;
  return irc_builder_at(&conversion->builder, entry, entry->first);
}

static IrcValue *open_frame(IrcConversion *conversion, IrcOp *scope) {
  IrcStack *stack = conversion->state;
  IrcBuilder b = at_start_of(conversion, scope);
  IrcValue *frame = irc_low_local(&b, 1, irc_low_ptr_type(b.ctx, irc_void_pointer_type(b.ctx)));
  irc_set_name(frame, irc_str("frame"));
  irc_call_runtime(&b, "irc_frame_open", IRC_VALUES(frame), NULL);
  IRC_PUSH(conversion->arena, &stack->heap_frames, (IrcHeapFrame){scope, frame});
  return frame;
}

static IrcValue *frame_of(IrcConversion *conversion, IrcOp *scope) {
  IrcStack *stack = conversion->state;
  IrcValue *frame = irc_map_get(&stack->frames, scope);
  if (!frame) irc_map_put(&stack->frames, scope, frame = open_frame(conversion, scope));
  return frame;
}

// Says whether there is room for one more C array, and if so counts it.
static bool take_room(IrcStack *stack, int64_t bytes, bool is_in_every_call) {
  if (stack->recursion == IRC_RECURSIVE && !is_in_every_call && bytes > LARGEST_SCALAR) {
    if (stack->extra_bytes + bytes > IRC_LARGEST_EXTRA) return false;
    stack->extra_bytes += bytes;
  }
  stack->array_bytes += bytes;
  return true;
}

// Like a C array at the start of `scope`, but takes its room when the builder's position is first reached.
static IrcValue *heap_array(IrcConversion *conversion, IrcOp *scope, const IrcType *element, int64_t count,
                            int64_t alignment) {
  IrcBuilder *b = &conversion->builder;
  IrcValue *frame = open_frame(conversion, scope);
  IrcValue *elements = irc_const_index(b, count);
  IrcValue *size = irc_low_size_of(b, element);
  IrcValue *boundary = irc_const_index(b, alignment);
  return irc_call_runtime(b, "irc_frame_alloc_once", IRC_VALUES(frame, elements, size, boundary),
                          irc_low_ptr_type(b->ctx, element));
}

int64_t irc_size_bound(IrcContext *ctx, const IrcType *element, bool least) {
  IrcTypes parts = irc_part_types(ctx, element);
  int64_t bytes = 0;
  for (size_t i = 0; i < parts.count; i++) {
    const IrcType *part = irc_scalar_of(parts.items[i]);
    int64_t size = irc_is_integer(part) || irc_is_float(part) ? irc_container_width(part->width) / 8 : least ? 4 : 8;
    bytes += irc_is_vector(parts.items[i]) ? size * irc_element_count(parts.items[i]) : size;
  }
  return bytes;
}

IrcValue *irc_stack_allocate(IrcConversion *conversion, IrcValue *owner, const IrcType *element, IrcValue *count,
                             int64_t alignment) {
  IrcBuilder *b = &conversion->builder;
  const IrcType *pointer = irc_low_ptr_type(b->ctx, element);
  Frequency frequency;
  IrcOp *scope = find_scope(conversion->state, owner->owner.op, &frequency);
  int64_t elements, least = irc_size_bound(b->ctx, element, true);
  bool fits = irc_match_int(count, &elements) && elements >= 0 && alignment <= IRC_LARGEST_LOCAL &&
              elements * irc_size_bound(b->ctx, element, false) <= IRC_LARGEST_LOCAL;
  if (!fits || (frequency != ONCE && may_outlive_trip(&b->ctx->scratch, owner, frequency))) {
    IrcValue *frame = frame_of(conversion, scope), *size = irc_low_size_of(b, element),
             *boundary = irc_const_index(b, alignment);
    return irc_call_runtime(b, "irc_frame_alloc", IRC_VALUES(frame, count, size, boundary), pointer);
  }

  IrcStack *stack = conversion->state;
  const IrcOp *op = irc_defining_op(owner);
  bool is_in_every_call = op->block == irc_entry_block(stack->function);
  if (!take_room(stack, elements * irc_size_bound(b->ctx, element, false) + alignment, is_in_every_call))
    return heap_array(conversion, scope, element, elements, alignment);

  IrcBuilder start = at_start_of(conversion, scope);
  IrcValue *array = irc_low_local(&start, elements + (alignment + least - 1) / least, pointer);
  return alignment ? irc_apply_runtime(b, "irc_align", IRC_VALUES(array, irc_const_index(b, alignment)), pointer)
                   : array;
}

// Words are the collector's roots and objects, which must be on the stack.
IrcStatus irc_convert_local(IrcConversion *conversion, IrcOp *op) {
  const IrcType *element = irc_pointee(irc_result(op)->type);
  int64_t count = irc_low_local_count(op),
          bytes = irc_static_mul(count, irc_size_bound(conversion->ctx, element, false));
  if (bytes == IRC_DYNAMIC || take_room(conversion->state, bytes, irc_is_low_word(element))) return IRC_OK;

  Frequency frequency;
  IrcOp *scope = find_scope(conversion->state, op, &frequency);
  return irc_converted_to(conversion, op, IRC_VALUES(heap_array(conversion, scope, element, count, 0)));
}

IrcStatus irc_convert_alloca_scope(IrcConversion *conversion, IrcOp *op) {
  IRC_PUSH(conversion->arena, &((IrcStack *)conversion->state)->alloca_scopes, op);
  return irc_split_in_place(conversion, op);
}

// A mark is the newest block of the frame.
IrcStatus irc_convert_stack_mark(IrcConversion *conversion, IrcOp *op) {
  Frequency frequency;
  IrcValue *frame = frame_of(conversion, find_scope(conversion->state, op, &frequency));
  if (op->result_count)
    return irc_converted_to(conversion, op, IRC_VALUES(irc_low_load(&conversion->builder, frame, IRC_NO_VALUES)));
  irc_call_runtime(&conversion->builder, "irc_frame_release", IRC_VALUES(frame, op->operands[0]), NULL);
  return irc_converted_to(conversion, op, IRC_NO_VALUES);
}

bool irc_is_large_vector(IrcContext *ctx, const IrcValue *value) {
  return irc_is_vector(value->type) && irc_size_bound(ctx, value->type, false) > IRC_LARGEST_EXTRA;
}

bool irc_defines_large_vector(IrcContext *ctx, const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_large_vector(ctx, op->results[i])) return true;
  return false;
}

// The runtime's matrix product, which the C compiler inlines, has a panel on the stack.
static bool has_large_frame(IrcContext *ctx, const IrcStack *stack) {
  if (stack->array_bytes > IRC_LARGEST_EXTRA) return true;
  IRC_WALK(op, stack->function) {
    if (op->id == IRC_OP_LOW_CALL && irc_str_starts_with(irc_low_call_function(op), "irc_contract_")) return true;
    if (irc_defines_large_vector(ctx, op)) return true;
  }
  return false;
}

void irc_finish_stack(IrcContext *ctx, const IrcStack *stack) {
  IrcOp *function = stack->function;
  if (stack->recursion != IRC_NOT_IN_RECURSION && has_large_frame(ctx, stack))
    function->discardable = irc_dictionary_with(ctx, function->discardable, IRC_OWN_FRAME_ATTR, irc_unit_attr(ctx));

  for (size_t i = 0; i < stack->heap_frames.count; i++) {
    IrcHeapFrame frame = stack->heap_frames.items[i];
    IRC_FOR_INNER_BLOCKS(block, frame.scope) {
      IrcBuilder b = irc_builder_before(ctx, block->last);
      if (irc_has_trait(block->last, IRC_TRAIT_RETURNS | IRC_TRAIT_YIELDS))
        irc_call_runtime(&b, "irc_frame_close", IRC_VALUES(frame.list), NULL);
    }
  }

  for (size_t i = 0; i < stack->alloca_scopes.count; i++) {
    IrcOp *scope = stack->alloca_scopes.items[i];
    IrcBuilder b = irc_builder_before(ctx, scope);
    irc_replace_op(&b, scope, irc_inline_block(&b, scope->regions[0]->first, IRC_NO_VALUES));
  }
}

#include "compiler/lower/memref/stack.h"

#include "compiler/ir/cfg.h"
#include "compiler/ir/effects.h"

IrcStack irc_stack(IrcArena *arena) { return (IrcStack){.frames = {.arena = arena}, .cfgs = {.arena = arena}}; }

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

// Only what memref.alloca made ends with a memref.alloca_scope. Descriptors may leave it, and what
// util.alloca made outlasts every allocation scope but the function.
static IrcOp *find_scope(IrcStack *stack, const IrcOp *op, Frequency *frequency) {
  bool is_ref = op->id == IRC_OP_UTIL_ALLOCA, is_alloca = irc_has_trait(op, IRC_TRAIT_STACK) && !is_ref;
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
  for (size_t i = 0; i < op->result_count; i++)
    if (irc_is_split(op->results[i]->type) && !irc_is_complex(op->results[i]->type)) return true;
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

static IrcValue *frame_of(IrcConversion *conversion, IrcOp *scope) {
  IrcStack *stack = conversion->state;
  IrcValue *frame = irc_map_get(&stack->frames, scope);
  if (frame) return frame;
  IrcBuilder b = at_start_of(conversion, scope);
  frame = irc_low_local(&b, 1, irc_low_ptr_type(b.ctx, irc_void_pointer_type(b.ctx)));
  irc_set_name(frame, irc_str("frame"));
  irc_call_runtime(&b, "irc_frame_open", IRC_VALUES(frame), NULL);
  irc_map_put(&stack->frames, scope, frame);
  IRC_PUSH(conversion->arena, &stack->scopes_with_frames, scope);
  return frame;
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
  IrcBuilder start = at_start_of(conversion, scope);
  IrcValue *array = irc_low_local(&start, elements + (alignment + least - 1) / least, pointer);
  return alignment ? irc_apply_runtime(b, "irc_align", IRC_VALUES(array, irc_const_index(b, alignment)), pointer)
                   : array;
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

void irc_finish_stack(IrcContext *ctx, const IrcStack *stack) {
  for (size_t i = 0; i < stack->scopes_with_frames.count; i++) {
    const IrcOp *scope = stack->scopes_with_frames.items[i];
    IRC_FOR_INNER_BLOCKS(block, scope) {
      IrcBuilder b = irc_builder_before(ctx, block->last);
      if (irc_has_trait(block->last, IRC_TRAIT_RETURNS | IRC_TRAIT_YIELDS))
        irc_call_runtime(&b, "irc_frame_close", IRC_VALUES(irc_map_get(&stack->frames, scope)), NULL);
    }
  }
  for (size_t i = 0; i < stack->alloca_scopes.count; i++) {
    IrcOp *scope = stack->alloca_scopes.items[i];
    IrcBuilder b = irc_builder_before(ctx, scope);
    irc_replace_op(&b, scope, irc_inline_block(&b, scope->regions[0]->first, IRC_NO_VALUES));
  }
}

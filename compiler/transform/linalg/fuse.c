// Fuses into each linalg.generic on tensors the elementwise ops that make its inputs, where nothing is then computed
// twice. Transposes, broadcasts and fills compute nothing, so they become part of their users' maps.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/reshapes.h"
#include "compiler/transform/passes.h"

// Past these, a loop runs out of registers, and the pass stops being linear.
enum { MOST_INPUTS = 24, MOST_FUSIONS = 128 };

// The operands of a generic while they are edited. Outputs stay last.
typedef struct {
  IrcValue *value;
  const IrcAttr *map;
  IrcValue *argument;
} Operand;
typedef IRC_LIST(Operand) Operands;

static size_t input_count(const IrcOp *generic) { return irc_linalg_generic_inputs(generic).count; }

static Operand operand_of(const IrcOp *generic, size_t i) {
  return (Operand){generic->operands[i], irc_linalg_maps(generic).items[i],
                   irc_generic_body(generic)->arguments.items[i]};
}

static Operands inputs_without(IrcContext *ctx, const IrcOp *generic, size_t left_out) {
  Operands inputs = {0};
  for (size_t i = 0; i < input_count(generic); i++)
    if (i != left_out) IRC_PUSH(&ctx->scratch, &inputs, operand_of(generic, i));
  return inputs;
}

static bool sizes_every_loop(const IrcOp *generic, Operands inputs) {
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++) {
    bool has_size = false;
    for (size_t i = 0; i < inputs.count; i++) has_size = has_size || irc_has_subscript(inputs.items[i].map, loop);
    for (size_t i = input_count(generic); i < generic->operand_count; i++)
      has_size = has_size || irc_has_subscript(irc_linalg_maps(generic).items[i], loop);
    if (!has_size) return false;
  }
  return true;
}

static void set_inputs(IrcContext *ctx, IrcOp *generic, Operands inputs) {
  IrcValues values = {0}, arguments = {0};
  IrcAttrs maps = {0};
  for (size_t i = 0; i < inputs.count; i++) IRC_PUSH(&ctx->scratch, &values, inputs.items[i].value);
  for (size_t i = input_count(generic); i < generic->operand_count; i++)
    IRC_PUSH(&ctx->scratch, &inputs, operand_of(generic, i));
  for (size_t i = 0; i < inputs.count; i++) {
    IRC_PUSH(&ctx->scratch, &maps, inputs.items[i].map);
    IRC_PUSH(&ctx->scratch, &arguments, inputs.items[i].argument);
  }
  irc_set_segment(ctx, generic, IRC_LINALG_GENERIC_INPUTS, values);
  irc_set_arguments(ctx, irc_generic_body(generic), arguments);
  generic->attrs[IRC_LINALG_GENERIC_INDEXING_MAPS] = irc_array_attr(ctx, maps);
}

// What the body can use in place of an input, without reading it.
static IrcValue *stand_in(IrcBuilder *b, const IrcOp *generic, size_t input) {
  Operand operand = operand_of(generic, input);
  const IrcType *type = operand.value->type;
  if (!irc_is_tensor(type)) return operand.value;
  for (size_t i = 0; i < input; i++)
    if (generic->operands[i] == operand.value && operand_of(generic, i).map == operand.map)
      return operand_of(generic, i).argument;
  const IrcAttr *constant = irc_constant_of(operand.value);
  bool is_splat = constant && irc_attr_is_splat(constant) &&
                  (irc_is_float(type->element) || irc_is_signless_or_index(type->element));
  return is_splat ? irc_splat_element(b, constant) : NULL;
}

static bool drop_input(IrcContext *ctx, IrcOp *generic, size_t input) {
  IrcBuilder b = irc_builder_before(ctx, generic);
  IrcValue *argument = operand_of(generic, input).argument;
  IrcValue *replacement = argument->first_use ? stand_in(&b, generic, input) : NULL;
  if (replacement) irc_replace_uses(argument, replacement);
  if (argument->first_use) return false;
  Operands others = inputs_without(ctx, generic, input);
  if (!sizes_every_loop(generic, others)) return false;
  set_inputs(ctx, generic, others);
  return true;
}

static void erase_unused_views(IrcValue *value) {
  while (irc_is_static_reshape(value) && !value->first_use) {
    IrcOp *view = value->owner.op;
    value = view->operands[0];
    irc_op_erase(view);
  }
}

// Whether it makes more bytes than it reads, all of them constants, as it does when it dequantises weights.
static bool widens_constants(const IrcOp *producer) {
  const IrcType *result = irc_result(producer)->type;
  if (producer->result_count != 1 || !irc_has_static_shape(result) || !irc_is_number(result->element)) return false;

  bool has_weights = false;
  for (size_t i = 0; i < input_count(producer); i++) {
    const IrcType *type = producer->operands[i]->type;
    if (!irc_constant_of(producer->operands[i]) || !irc_is_ranked_tensor(type)) return false;
    has_weights = has_weights || (irc_element_count(type) == irc_element_count(result) &&
                                  type->element->width < result->element->width);
  }
  return has_weights;
}

static bool look_through_reshapes(IrcContext *ctx, IrcOp *generic, size_t input) {
  Operand operand = operand_of(generic, input);
  IrcValue *view = operand.value;
  while (irc_is_static_reshape(operand.value)) operand.value = operand.value->owner.op->operands[0];
  if (operand.value == view || !irc_defined_by(operand.value, IRC_OP_LINALG_GENERIC)) return false;
  if (!(operand.map = irc_map_onto_reshaped(ctx, generic, input, operand.value->type))) {
    bool is_split =
        widens_constants(operand.value->owner.op) && irc_split_reductions(ctx, generic, input, operand.value);
    if (is_split) erase_unused_views(view);
    return is_split;
  }
  Operands inputs = inputs_without(ctx, generic, SIZE_MAX);
  inputs.items[input] = operand;
  if (!sizes_every_loop(generic, inputs)) return false;
  set_inputs(ctx, generic, inputs);
  erase_unused_views(view);
  return true;
}

static bool only_moves(const IrcOp *generic) {
  return irc_generic_body(generic)->first == irc_generic_body(generic)->last;
}

// Whether its input's dimensions are in the order of its output's, so that reading either is as quick.
static bool keeps_order(const IrcOp *generic) {
  IrcAffines output = IRC_LAST(irc_linalg_maps(generic))->exprs, input = irc_linalg_maps(generic).items[0]->exprs;
  for (size_t dim = 0, at = 0; dim < input.count; dim++) {
    if (!input.items[dim]->has_dims) continue;
    while (at < output.count && output.items[at] != input.items[dim]) at++;
    if (at == output.count) return false;
  }
  return true;
}

static bool is_only_use(const IrcValue *value, const IrcOp *generic, size_t input) {
  IRC_FOR_USES(use, value) {
    if (use->user != generic || (irc_use_index(use) != input && !irc_overwrites(generic, irc_use_index(use))))
      return false;
  }
  return true;
}

static bool reads_each_once(const IrcOp *generic, size_t input) {
  int64_t points = irc_static_point_count(generic);
  return points == IRC_DYNAMIC ? irc_visits_each_once(generic, input)
                               : points <= irc_element_count(generic->operands[input]->type);
}

static bool is_worth_fusing(const IrcOp *producer, const IrcOp *generic, size_t input) {
  bool is_alone = producer->block == generic->block && is_only_use(irc_result(producer), generic, input);
  if (only_moves(producer)) return is_alone || keeps_order(producer);

  // A product widens its weights a block at a time.
  bool makes_weights = irc_summed_product(generic) && widens_constants(producer) &&
                       irc_element_count(irc_result(producer)->type) >= IRC_MANY_WEIGHTS;
  return is_alone && (reads_each_once(generic, input) || makes_weights);
}

static bool is_elementwise(const IrcOp *op) {
  return op->result_count == 1 && irc_linalg_generic_outputs(op).count == 1 &&
         irc_visits_each_once(op, op->operand_count - 1) && !irc_effects(op);
}

// The point of the producer's loops that makes the element which `map` reads. Null if linalg.index cannot give it.
static const IrcAffines *producer_point(IrcContext *ctx, const IrcOp *producer, const IrcAttr *map) {
  IrcAffines *point = IRC_NEW(&ctx->scratch, IrcAffines), output = IRC_LAST(irc_linalg_maps(producer))->exprs;
  while (point->count < irc_linalg_loop_count(producer)) IRC_PUSH(&ctx->scratch, point, irc_affine_constant(ctx, 0));
  for (size_t dim = 0; dim < output.count; dim++)
    if (output.items[dim]->kind == IRC_AFFINE_DIM) point->items[output.items[dim]->value] = map->exprs.items[dim];
  IRC_FOR_OPS(op, irc_generic_body(producer)) {
    if (op->id == IRC_OP_LINALG_INDEX && point->items[irc_linalg_index_dim(op)]->lhs) return NULL;
  }
  return point;
}

static IrcValue *copy_body(IrcContext *ctx, const IrcOp *producer, IrcBlock *into, IrcValues elements,
                           IrcAffines point) {
  IrcBuilder b = irc_builder_before(ctx, into->first);
  IrcTable copies = {.arena = &ctx->scratch};
  const IrcBlock *body = irc_generic_body(producer);
  for (size_t i = 0; i < elements.count; i++) irc_map_put(&copies, body->arguments.items[i], elements.items[i]);
  for (const IrcOp *op = body->first; op != body->last; op = op->next) {
    const IrcAffine *at = op->id == IRC_OP_LINALG_INDEX ? point.items[irc_linalg_index_dim(op)] : NULL;
    if (!at) irc_clone_op(&b, op, &copies);
    else
      irc_map_put(&copies, irc_result(op),
                  at->has_dims ? irc_linalg_index(&b, at->value) : irc_const_index(&b, at->value));
  }
  IrcValue *copy = irc_map_get(&copies, body->last->operands[0]);
  return copy ? copy : body->last->operands[0];
}

static bool fuse_producer(IrcContext *ctx, IrcOp *generic, size_t input) {
  Operand fused = operand_of(generic, input);
  IrcOp *producer = irc_defined_by(fused.value, IRC_OP_LINALG_GENERIC);
  if (!producer || input_count(generic) + producer->operand_count > MOST_INPUTS || !is_elementwise(producer) ||
      !is_worth_fusing(producer, generic, input))
    return false;
  const IrcAffines *point = producer_point(ctx, producer, fused.map);
  if (!point) return false;
  Operands inputs = inputs_without(ctx, generic, input);
  IrcValues elements = {0};
  for (size_t i = 0; i < producer->operand_count; i++) {
    Operand inner = operand_of(producer, i);
    IrcAffines exprs = {0};
    for (size_t dim = 0; dim < inner.map->exprs.count; dim++)
      IRC_PUSH(&ctx->scratch, &exprs, irc_affine_substitute(ctx, inner.map->exprs.items[dim], *point, (IrcAffines){0}));
    IRC_PUSH(&ctx->scratch, &elements, irc_value_new(ctx, inner.argument->type));
    // An output that is not read is kept for now, since it may be all that gives a loop its size.
    IRC_PUSH(&ctx->scratch, &inputs,
             (Operand){inner.value, irc_map_attr(ctx, fused.map->dim_count, 0, exprs), IRC_LAST(elements)});
  }
  if (!sizes_every_loop(generic, inputs)) return false;

  set_inputs(ctx, generic, inputs);
  irc_replace_uses(fused.argument, copy_body(ctx, producer, irc_generic_body(generic), elements, *point));
  for (size_t i = input_count(generic); i < generic->operand_count; i++)
    if (generic->operands[i] == fused.value && irc_overwrites(generic, i))
      irc_set_operand(generic, i, irc_destination_of(fused.value));
  if (!fused.value->first_use) irc_op_erase(producer);
  return true;
}

// An elementwise op that reads its output reads it as an input instead, where a producer can be fused.
static void read_outputs_as_inputs(IrcContext *ctx, IrcOp *generic) {
  Operands inputs = inputs_without(ctx, generic, SIZE_MAX);
  for (size_t i = input_count(generic); i < generic->operand_count; i++) {
    Operand output = operand_of(generic, i);
    if (!output.argument->first_use || !irc_visits_each_once(generic, i)) continue;
    IRC_PUSH(&ctx->scratch, &inputs, (Operand){output.value, output.map, irc_value_new(ctx, output.argument->type)});
    irc_replace_uses(output.argument, IRC_LAST(inputs).argument);
  }
  if (inputs.count > input_count(generic)) set_inputs(ctx, generic, inputs);
}

// What is overwritten unread, as a fill often is, need not be made.
static void skip_overwritten(IrcOp *generic, size_t output) {
  IrcValue *old = generic->operands[output];
  IrcOp *producer = irc_defined_by(old, IRC_OP_LINALG_GENERIC);
  if (!producer || !irc_has_one_use(old) || !irc_overwrites(generic, output) || !is_elementwise(producer)) return;
  irc_set_operand(generic, output, irc_destination_of(old));
  irc_op_erase(producer);
}

static void fuse_into(IrcContext *ctx, IrcOp *generic) {
  if (input_count(generic) > MOST_INPUTS) return;
  read_outputs_as_inputs(ctx, generic);
  bool has_changed = true;
  for (size_t round = 0; has_changed; round++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    has_changed = false;
    for (size_t i = input_count(generic); i--;) drop_input(ctx, generic, i);
    for (size_t i = input_count(generic); round < MOST_FUSIONS && !has_changed && i--;)
      has_changed = operand_of(generic, i).argument->first_use &&
                    (look_through_reshapes(ctx, generic, i) || fuse_producer(ctx, generic, i));
    irc_arena_release(&ctx->scratch, mark);
  }
  for (size_t i = input_count(generic); i < generic->operand_count; i++) skip_overwritten(generic, i);
}

// A result has the shape of its output, which is known before it is computed.
static void ask_outputs_for_sizes(IrcOp *generic) {
  for (size_t i = 0; i < generic->result_count; i++) {
    for (IrcUse *use = generic->results[i]->first_use, *next; use; use = next) {
      next = use->next;
      if (irc_has_trait(use->user, IRC_TRAIT_INSPECTS))
        irc_set_operand(use->user, 0, irc_destination_of(generic->results[i]));
    }
  }
}

static void fuse_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  IrcOps generics = {0};
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_LINALG_GENERIC && op->result_count && !irc_has_memref_operand(op))
      IRC_PUSH(arena, &generics, op);
  }
  for (size_t i = generics.count; i--;) ask_outputs_for_sizes(generics.items[i]);
  // Last first, so that a value with several uses has only one once its users are fused.
  for (size_t i = generics.count; i--;)
    if (generics.items[i]->block) fuse_into(ctx, generics.items[i]);
  for (size_t i = 0; i < generics.count; i++)
    if (generics.items[i]->block) irc_take_shape_of_sums(ctx, generics.items[i]);
}

IrcStatus irc_fuse_elementwise(IrcContext *ctx, IrcOp *module) {
  return irc_run_on_functions(ctx, module, fuse_in_function);
}

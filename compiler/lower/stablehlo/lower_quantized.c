// Leaves no quantised type in a module. quant's casts become stablehlo's arithmetic. An op of stablehlo that computes
// is applied to the floats that its operands stand for, and its results are quantised. Then every quantised type
// becomes its storage, which is all that the ops that move data, and functions, need.
#include <float.h>

#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/stablehlo/quantized.h"

static const IrcType *element_of(const IrcType *type) { return irc_is_tensor(type) ? type->element : type; }
static bool holds_quantized(const IrcType *type) { return irc_is_quantized(element_of(type)); }

// Checks.

static IrcStatus check_type(IrcContext *ctx, IrcLoc loc, const IrcType *type) {
  IrcQuantization q = irc_quantization(element_of(type));
  const char *problem = NULL;
  if (q.storage->width < 2 || !irc_float_fits_double(q.expressed->format))
    problem = "it needs at least 2 bits of storage, and a float no wider than f64";

  for (size_t i = 0; !problem && i < q.scales.count; i++) {
    double scale = irc_attr_double(irc_float_attr(ctx, q.expressed, irc_attr_double(q.scales.items[i])));
    if (!(scale > 0 && scale <= DBL_MAX)) problem = "its float cannot hold a scale";
    if (q.zero_points.items[i] < irc_lowest_stored(q.storage) || q.zero_points.items[i] > irc_highest_stored(q.storage))
      problem = "its storage cannot hold a zero point";
  }

  if (q.axes.count && (q.axes.items[0] >= (int64_t)irc_type_rank(type) ||
                       !irc_sizes_are_compatible(type->shape.items[q.axes.items[0]], (int64_t)q.scales.count)))
    problem = "it needs a scale for each position along one of its dimensions";
  return problem ? irc_error(ctx, loc, "cannot compile the type %s: %s", irc_type_text(ctx, type), problem) : IRC_OK;
}

static IrcValues operands_and_results(IrcContext *ctx, const IrcOp *op) {
  IrcValues all = irc_values_copy(ctx, irc_operands(op));
  IRC_PUSH_ALL(&ctx->scratch, &all, irc_results(op));
  return all;
}

// What is done with each op.

// These hand on stored integers, whatever they stand for.
static const char PASSING_OPS[] =
    "bitcast_convert case composite custom_call get_dimension_size get_tuple_element if infeed optimization_barrier "
    "outfeed recv return send tuple while";

// These move or compare elements, and need no arithmetic if all their tensors have one scale and zero point.
static const char MOVING_OPS[] =
    "all_gather all_to_all broadcast broadcast_in_dim concatenate dynamic_broadcast_in_dim dynamic_gather dynamic_pad "
    "dynamic_reshape dynamic_slice dynamic_update_slice gather maximum minimum pad real_dynamic_slice reshape reverse "
    "select set_dimension_size slice torch_index_select transpose";

// With a scale for each position along an axis, the types of these say where the scales go.
static const char AXIS_MOVING_OPS[] = "broadcast_in_dim dynamic_broadcast_in_dim dynamic_reshape reshape transpose";

static bool is_among(const IrcOp *op, const char *names) {
  IrcStr name = irc_str(op->def->name);
  if (!irc_str_is(irc_str_split(&name, '.'), "stablehlo")) return false;
  return irc_is_listed(names, name);
}

static bool works_on_storage(const IrcOp *op, IrcValues values) {
  if (is_among(op, PASSING_OPS)) return true;

  const IrcType *common = NULL;
  for (size_t i = 0; i < values.count; i++) {
    if (!irc_is_quantized_tensor(values.items[i]->type)) continue;
    const IrcType *element = values.items[i]->type->element;
    if (irc_quantization(element).axes.count) return !common && is_among(op, AXIS_MOVING_OPS);
    if (common && element != common) return false;
    common = element;
  }
  return is_among(op, MOVING_OPS);
}

static const IrcType *float_element(const IrcType *tensor) {
  return irc_is_quantized(tensor->element) ? irc_quantization(tensor->element).expressed : tensor->element;
}

static void convert_operand(IrcBuilder *b, IrcOp *op, size_t operand, const IrcType *element) {
  if (irc_is_quantized_tensor(op->operands[operand]->type))
    irc_set_operand(op, operand, irc_requantized(b, op->operands[operand], element));
}

static IrcStatus compute_on_floats(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  for (size_t i = 0; i < op->operand_count; i++) convert_operand(b, op, i, float_element(op->operands[i]->type));

  IrcOp *copy = irc_clone_op(b, op, &(IrcTable){.arena = &ctx->scratch});
  IrcValues results = irc_values_copy(ctx, irc_results(copy));
  for (size_t i = 0; i < results.count; i++) {
    const IrcType *type = results.items[i]->type;
    if (!irc_is_quantized_tensor(type)) continue;
    results.items[i]->type = irc_with_element(ctx, type, float_element(type));
    results.items[i] = irc_requantized(b, results.items[i], type->element);
  }

  // Quantised types match each other even if their floats do not.
  if (copy->def->verify) IRC_TRY(copy->def->verify(ctx, copy));
  return irc_lowered_to(b, op, results);
}

// The region of a reduction or the like does the arithmetic, and may take its elements at another scale. Its arguments
// are one for each input, and then perhaps as many again. `first` to `first + count` are the operands that they stand
// for.
static void convert_for_region(IrcBuilder *b, IrcOp *op, size_t first, size_t count, const IrcRegion *region) {
  for (size_t i = 0; i < count; i++)
    convert_operand(b, op, first + i, region->first->arguments.items[i]->type->element);
}

static IrcStatus rewrite_with_region(IrcBuilder *b, IrcOp *op) {
  const IrcRegion *region = op->regions[op->region_count - 1];
  size_t count = op->result_count;
  switch (op->id) {
    case IRC_OP_STABLEHLO_REDUCE:
    case IRC_OP_STABLEHLO_REDUCE_WINDOW: convert_for_region(b, op, 0, 2 * count, region); break;
    case IRC_OP_STABLEHLO_MAP: convert_for_region(b, op, 0, op->operand_count, region); break;
    case IRC_OP_STABLEHLO_SCATTER:
      convert_for_region(b, op, 0, count, region);
      convert_for_region(b, op, count + 1, count, region);
      break;
    case IRC_OP_STABLEHLO_SELECT_AND_SCATTER:
      convert_for_region(b, op, IRC_STABLEHLO_SELECT_AND_SCATTER_OPERAND, 1, op->regions[0]);
      convert_for_region(b, op, IRC_STABLEHLO_SELECT_AND_SCATTER_SOURCE, 2, region);
      break;
    case IRC_OP_STABLEHLO_ALL_REDUCE:
    case IRC_OP_STABLEHLO_REDUCE_SCATTER:
      for (size_t i = 0; i < count; i++) convert_operand(b, op, i, op->results[i]->type->element);
      return IRC_OK;
    default: return IRC_OK;
  }

  // The op gives what its region returns.
  IrcBuilder after = irc_builder_after(b->ctx, op);
  for (size_t i = 0; i < count; i++) {
    IrcValue *result = op->results[i];
    const IrcType *declared = result->type, *returned = irc_hlo_returned(region).items[i]->type->element;
    if (!irc_is_quantized_tensor(declared) || declared->element == returned) continue;

    IrcOp *cast = irc_builtin_unrealized_conversion_cast(&after, IRC_NO_VALUES,
                                                         IRC_TYPES(irc_with_element(b->ctx, declared, returned)));
    irc_replace_uses(result, irc_requantized(&after, irc_result(cast), declared->element));
    result->type = irc_result(cast)->type;
    irc_replace_uses(irc_result(cast), result);
    irc_op_erase(cast);
  }
  return IRC_OK;
}

// Its value may be signless where its storage is unsigned.
static IrcStatus rewrite_constant(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *value = irc_stablehlo_constant_value(op);
  const IrcType *type = irc_result(op)->type;
  IrcValue *stored =
      irc_hlo_with_element(b, irc_stablehlo_constant(b, value, value->type), irc_quantization(type->element).storage);
  return irc_lowered_to(b, op,
                        irc_results(irc_builtin_unrealized_conversion_cast(b, IRC_VALUES(stored), IRC_TYPES(type))));
}

static IrcValue *cast_tensor(IrcBuilder *b, const IrcOp *cast, IrcValue *tensor) {
  const IrcType *element = element_of(irc_result(cast)->type);
  if (cast->id != IRC_OP_QUANT_SCAST) return irc_requantized(b, tensor, element);

  // The storage may be unsigned, where the integers are signless.
  return irc_stablehlo_bitcast_convert(b, tensor, irc_with_element(b->ctx, tensor->type, element));
}

// One of quant's casts. A scalar goes through a tensor of rank 0, which lower-stablehlo unwraps.
static IrcStatus rewrite_cast(IrcBuilder *b, IrcOp *op) {
  IrcValue *input = op->operands[IRC_QUANT_SCAST_INPUT];
  if (irc_is_tensor(input->type)) return irc_lowered_to(b, op, IRC_VALUES(cast_tensor(b, op, input)));

  IrcValue *box = irc_tensor_from_elements(b, IRC_VALUES(input), irc_hlo_scalar_type(b->ctx, input->type));
  return irc_lowered_to(b, op, IRC_VALUES(irc_tensor_extract(b, cast_tensor(b, op, box), IRC_NO_VALUES)));
}

static bool is_of_dialect(const IrcOp *op, const char *prefix) {
  return irc_str_starts_with(irc_str(op->def->name), prefix);
}

// The checks compare floats, unless they are given the stored integers.
static bool is_check_of_floats(const IrcOp *op) {
  if (is_of_dialect(op, "check.")) return op->operand_count > 1;
  return op->id == IRC_OP_STABLEHLO_CUSTOM_CALL &&
         irc_str_starts_with(irc_stablehlo_custom_call_call_target_name(op)->bytes, "check.");
}

static IrcStatus rewrite(IrcBuilder *b, IrcOp *op) {
  if (is_of_dialect(op, "tosa.")) return IRC_OK;  // Its ops compute on the stored integers, whatever the scales.

  bool is_cast = is_of_dialect(op, "quant.");
  if (is_cast && irc_result(op)->type->is_unranked)
    return irc_op_error(b->ctx, op, "cannot be compiled for a tensor of unknown rank");

  IrcValues values = operands_and_results(b->ctx, op);
  for (size_t i = 0; i < values.count; i++)
    if (holds_quantized(values.items[i]->type)) IRC_TRY(check_type(b->ctx, op->loc, values.items[i]->type));

  if (is_cast) return rewrite_cast(b, op);
  if (is_check_of_floats(op)) return compute_on_floats(b, op);
  if (!is_of_dialect(op, "stablehlo.") && !is_of_dialect(op, "chlo.")) return IRC_OK;
  if (op->id == IRC_OP_STABLEHLO_CONSTANT) return rewrite_constant(b, op);
  if (works_on_storage(op, values)) return IRC_OK;
  if (op->region_count) return rewrite_with_region(b, op);

  bool converts = op->id == IRC_OP_STABLEHLO_UNIFORM_QUANTIZE || op->id == IRC_OP_STABLEHLO_UNIFORM_DEQUANTIZE;
  IrcValue *number = converts ? op->operands[0] : irc_integer_product(b, op);
  if (!number) return compute_on_floats(b, op);

  const IrcType *type = irc_result(op)->type;
  number = irc_requantized(b, number, type->element);
  return irc_lowered_to(b, op, IRC_VALUES(number->type == type ? number : irc_stablehlo_convert(b, number, type)));
}

// Types.

static const IrcType *stored_type(IrcContext *ctx, const IrcType *type);

static IrcTypes stored_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes stored = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&ctx->scratch, &stored, stored_type(ctx, types.items[i]));
  return stored;
}

static const IrcType *stored_type(IrcContext *ctx, const IrcType *type) {
  if (holds_quantized(type)) return irc_with_element(ctx, type, irc_quantization(element_of(type)).storage);
  if (irc_is_tuple(type)) return irc_tuple_type(ctx, stored_types(ctx, type->members));
  if (irc_is_function(type))
    return irc_function_type(ctx, stored_types(ctx, type->members), stored_types(ctx, type->results));
  return type;
}

static IrcStatus remove_cast(IrcBuilder *b, IrcOp *op) {
  bool does_nothing = irc_types_equal(irc_types_of(b->ctx, irc_operands(op)), irc_types_of(b->ctx, irc_results(op)));
  return does_nothing ? irc_lowered_to(b, op, irc_values_copy(b->ctx, irc_operands(op))) : IRC_OK;
}

static bool any_is_quantized(IrcValues values) {
  for (size_t i = 0; i < values.count; i++)
    if (holds_quantized(values.items[i]->type)) return true;
  return false;
}

static bool has_quantized_value(const IrcOp *op) {
  return any_is_quantized(irc_operands(op)) || any_is_quantized(irc_results(op));
}

static bool mentions_quantized(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_type(ctx, &irc_quant_uniform_type_def)) return false;
  IRC_WALK(op, module) {
    if (any_is_quantized(irc_results(op))) return true;
    if (irc_has_trait(op, IRC_TRAIT_FUNCTION) && stored_type(ctx, irc_signature(op)) != irc_signature(op)) return true;
  }
  return false;
}

IrcStatus irc_lower_quantized(IrcContext *ctx, IrcOp *module) {
  static IrcHloLowerings removals = {[IRC_OP_BUILTIN_UNREALIZED_CONVERSION_CAST] = remove_cast};
  if (!mentions_quantized(ctx, module)) return IRC_OK;

  IRC_TRY(irc_lower_selected_ops(ctx, module, has_quantized_value, rewrite));
  irc_replace_types(ctx, module, stored_type);
  return irc_lower_ops(ctx, module, removals);
}

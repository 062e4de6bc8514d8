// TOSA before 1.0, where zero points, scales and shapes were attributes, and the releases whose enums were strings.
// Custom form is grouped as generic form is, so every step finds the operands in `ungrouped`.
#include "compiler/dialect/tosa/tosa.h"

#include "compiler/dialect/older/older.h"
#include "compiler/ir/dense.h"

static void add_operand(IrcAssembler *a, IrcOpDraft *op, IrcValue *value) {
  IRC_PUSH(&a->ctx->scratch, &op->ungrouped, value);
  a->is_older = true;
}

static const IrcType *element_of(IrcAssembler *a, const IrcOpDraft *op, const IrcType *type) {
  const IrcType *element = type && irc_is_tosa_tensor(type) ? irc_tosa_element(a->ctx, type) : NULL;
  if (element && irc_is_number(element)) return element;
  irc_draft_error(a, op, "'%s' op needs tensors of integers or floats", op->def->name);
}

static const IrcType *operand_element(IrcAssembler *a, const IrcOpDraft *op, size_t operand) {
  return element_of(a, op, irc_old_operand(a, op, operand)->type);
}

static const IrcType *result_element(IrcAssembler *a, const IrcOpDraft *op) {
  return element_of(a, op, irc_old_result_type(a, op));
}

// Old attributes.

static int64_t integer_in(IrcAssembler *a, const IrcOpDraft *op, const IrcAttr *attr, const char *name) {
  if (irc_attr_is(attr, IRC_ATTR_INTEGER)) return irc_attr_int(attr);
  irc_draft_error(a, op, "'%s' op needs '%s' to be an integer", op->def->name, name);
}

// From `array<i64: 1, 2>`, or the earlier `[1, 2]`.
static IrcInts take_integers(IrcAssembler *a, IrcOpDraft *op, const char *name) {
  const IrcAttr *attr = irc_take_old_attr(a, op, name);
  if (irc_attr_is(attr, IRC_ATTR_DENSE_ARRAY) && irc_is_integer(attr->type)) return irc_attr_ints(attr);
  if (!irc_attr_is(attr, IRC_ATTR_ARRAY))
    irc_draft_error(a, op, "'%s' op needs '%s' as an operand, or as an array of integers", op->def->name, name);

  IrcInts numbers = {0};
  for (size_t i = 0; i < attr->items.count; i++)
    IRC_PUSH(&a->ctx->scratch, &numbers, integer_in(a, op, attr->items.items[i], name));
  return numbers;
}

// From a `quantization_info`, which was at first a dictionary. 0 if there is none.
static int64_t zero_point_in(IrcAssembler *a, const IrcOpDraft *op, const IrcAttr *info, const char *name) {
  if (!info) return 0;

  const IrcAttr *found = info->kind == IRC_ATTR_DICTIONARY ? irc_dictionary_get(info, name) : NULL;
  for (size_t i = 0; info->def && i < info->def->field_count; i++)
    if (strcmp(info->def->fields[i].name, name) == 0) found = irc_attr_field(info, i);
  return integer_in(a, op, found, name);
}

// New operands.

typedef struct {
  int64_t least, most;
} Range;

static Range range_of(const IrcType *integer, bool is_unsigned) {
  int64_t most = INT64_MAX >> (64 - integer->width);
  if (!is_unsigned && integer->signedness != IRC_UNSIGNED) return (Range){-most - 1, most};
  return (Range){0, most == INT64_MAX ? most : 2 * most + 1};
}

static void add_constant(IrcAssembler *a, IrcOpDraft *op, IrcInts numbers, const IrcType *element, Range range) {
  for (size_t i = 0; i < numbers.count; i++)
    if (numbers.items[i] < range.least || numbers.items[i] > range.most)
      irc_draft_error(a, op, "'%s' op has the number %lld, which is out of range for %s", op->def->name,
                      (long long)numbers.items[i], irc_type_text(a->ctx, element));

  IrcBuilder b = irc_upgrade_builder(a, op);
  const IrcType *type = irc_tensor_type(a->ctx, IRC_INTS((int64_t)numbers.count), element);
  add_operand(a, op, irc_tosa_const(&b, irc_dense_ints_attr(a->ctx, type, numbers), type));
}

static void add_integers(IrcAssembler *a, IrcOpDraft *op, IrcInts numbers, uint32_t width) {
  const IrcType *element = irc_integer_type(a->ctx, width);
  add_constant(a, op, numbers, element, range_of(element, false));
}

// That of a float is 0, which has the same bits as the integer.
static void add_zero_point(IrcAssembler *a, IrcOpDraft *op, int64_t zero, const IrcType *element, bool is_unsigned) {
  add_constant(a, op, IRC_INTS(zero), element, irc_is_float(element) ? (Range){0, 0} : range_of(element, is_unsigned));
}

static void add_zero_points(IrcAssembler *a, IrcOpDraft *op, const char *first, const char *second,
                            const IrcType *second_element) {
  const IrcAttr *info = irc_take_old_attr(a, op, "quantization_info");
  add_zero_point(a, op, zero_point_in(a, op, info, first), operand_element(a, op, 0), false);
  add_zero_point(a, op, zero_point_in(a, op, info, second), second_element, false);
}

static IrcValue *shape_of(IrcAssembler *a, const IrcOpDraft *op, IrcInts numbers) {
  IrcBuilder b = irc_upgrade_builder(a, op);
  return irc_tosa_const_shape(&b, irc_tosa_numbers_attr(a->ctx, numbers),
                              irc_tosa_shape_of_length(a->ctx, numbers.count));
}

// Null unless it is a constant of integers, and no longer than a list of two for each dimension can be.
static const IrcAttr *short_constant(const IrcValue *value) {
  const IrcAttr *constant = irc_tosa_constant(value);
  bool fits = constant && irc_is_integer(constant->type->element) && irc_element_count(constant->type) >= 0 &&
              irc_element_count(constant->type) <= (int64_t)2 * IRC_MAX_RANK;
  return fits ? constant : NULL;
}

// The steps.

void irc_upgrade_tosa_attrs(IrcAssembler *a, IrcOpDraft *op) {
  irc_upgrade_int_arrays(a, op);
  for (size_t slot = 0; slot < op->def->attr_count; slot++) {
    const IrcAttrDef *def = &op->def->attrs[slot];
    const IrcAttr *attr = op->attrs[slot];
    int64_t value;
    if (def->rule->enumeration && irc_attr_is(attr, IRC_ATTR_STRING) &&
        irc_enum_parse(def->rule->enumeration, attr->bytes, &value))
      op->attrs[slot] = irc_enum_attr(a->ctx, def, value);

    bool is_wide_axis = strcmp(def->name, "axis") == 0 && irc_attr_is(attr, IRC_ATTR_INTEGER) &&
                        attr->type == irc_i64_type(a->ctx) && (uint64_t)irc_attr_int(attr) <= INT32_MAX;
    if (is_wide_axis) op->attrs[slot] = irc_integer_attr(a->ctx, irc_i32_type(a->ctx), irc_attr_int(attr));
  }
}

void irc_upgrade_tosa_const(IrcAssembler *a, IrcOpDraft *op) {
  irc_rename_old_attr(a, op, "value", IRC_TOSA_CONST_VALUES);
}

static void imply_accumulator(IrcAssembler *a, IrcOpDraft *op, size_t slot) {
  if (op->attrs[slot]) return;
  const IrcType *element = result_element(a, op);
  const IrcType *least = irc_is_float(element) ? irc_f32_type(a->ctx) : irc_i32_type(a->ctx);
  op->attrs[slot] = irc_type_attr(a->ctx, element->width > least->width ? element : least);
}

void irc_upgrade_tosa_convolution(IrcAssembler *a, IrcOpDraft *op) {
  irc_upgrade_tosa_attrs(a, op);
  bool is_transposed = op->def == &irc_tosa_transpose_conv2d_def;
  if (is_transposed) irc_take_old_attr(a, op, "out_shape");
  if (is_transposed && irc_dictionary_get(op->discardable, "dilation")) {
    IrcInts dilation = take_integers(a, op, "dilation");
    if (!irc_ints_equal(dilation, IRC_INTS(1, 1))) irc_draft_error(a, op, "'%s' op cannot be dilated", op->def->name);
  }

  if (op->ungrouped.count != IRC_TOSA_CONV2D_INPUT_ZP) return;
  add_zero_points(a, op, "input_zp", "weight_zp", operand_element(a, op, IRC_TOSA_CONV2D_WEIGHT));
  imply_accumulator(a, op, is_transposed ? (size_t)IRC_TOSA_TRANSPOSE_CONV2D_ACC_TYPE : IRC_TOSA_CONV2D_ACC_TYPE);
}

void irc_upgrade_tosa_fully_connected(IrcAssembler *a, IrcOpDraft *op) {
  IrcContext *ctx = a->ctx;
  const IrcAttr **info = &op->attrs[IRC_TOSA_FULLY_CONNECTED_QUANTIZATION_INFO];
  a->is_older = true;
  if (!irc_attr_is(*info, IRC_ATTR_DICTIONARY)) return;

  const IrcAttr *input = irc_integer_attr(ctx, irc_i64_type(ctx), zero_point_in(a, op, *info, "input_zp"));
  const IrcAttr *weight = irc_integer_attr(ctx, irc_i64_type(ctx), zero_point_in(a, op, *info, "weight_zp"));
  *info = irc_fields_attr(ctx, &irc_tosa_conv_quant_attr_def, IRC_ATTRS(input, weight).items);
}

void irc_upgrade_tosa_matmul(IrcAssembler *a, IrcOpDraft *op) {
  if (op->ungrouped.count == IRC_TOSA_MATMUL_A_ZP)
    add_zero_points(a, op, "a_zp", "b_zp", operand_element(a, op, IRC_TOSA_MATMUL_B));
}

void irc_upgrade_tosa_negate(IrcAssembler *a, IrcOpDraft *op) {
  if (op->ungrouped.count == 1) add_zero_points(a, op, "input_zp", "output_zp", result_element(a, op));
}

void irc_upgrade_tosa_avg_pool(IrcAssembler *a, IrcOpDraft *op) {
  irc_upgrade_tosa_attrs(a, op);
  if (op->ungrouped.count == 1) imply_accumulator(a, op, IRC_TOSA_AVG_POOL2D_ACC_TYPE);
  irc_upgrade_tosa_negate(a, op);
}

void irc_upgrade_tosa_mul(IrcAssembler *a, IrcOpDraft *op) {
  if (op->ungrouped.count != IRC_TOSA_MUL_SHIFT) return;
  const IrcAttr *shift = irc_take_old_attr(a, op, "shift");
  add_integers(a, op, IRC_INTS(shift ? integer_in(a, op, shift, "shift") : 0), 8);
}

// A bound was given both as an integer and as a float, and could be beyond what the elements hold.
static void upgrade_bound(IrcAssembler *a, IrcOpDraft *op, size_t slot, const char *as_integer, const char *as_float) {
  const IrcAttr *integer = irc_take_old_attr(a, op, as_integer), *real = irc_take_old_attr(a, op, as_float);
  if (op->attrs[slot] || (!integer && !real)) return;

  const IrcType *element = operand_element(a, op, 0);
  if (irc_is_float(element)) {
    if (!irc_attr_is(real, IRC_ATTR_FLOAT))
      irc_draft_error(a, op, "'tosa.clamp' op needs '%s' to be a float", as_float);
    op->attrs[slot] = irc_float_attr(a->ctx, element, irc_attr_double(real));
    return;
  }

  Range range = range_of(element, false);
  int64_t bound = integer_in(a, op, integer, as_integer);
  bound = bound < range.least ? range.least : bound > range.most ? range.most : bound;
  op->attrs[slot] = irc_integer_attr(a->ctx, element, bound);
}

void irc_upgrade_tosa_clamp(IrcAssembler *a, IrcOpDraft *op) {
  irc_upgrade_tosa_attrs(a, op);
  upgrade_bound(a, op, IRC_TOSA_CLAMP_MIN_VAL, "min_int", "min_fp");
  upgrade_bound(a, op, IRC_TOSA_CLAMP_MAX_VAL, "max_int", "max_fp");
}

static bool is_true(const IrcAttr *attr) { return irc_attr_is(attr, IRC_ATTR_INTEGER) && irc_attr_int(attr); }

static void upgrade_rounding(IrcAssembler *a, IrcOpDraft *op, size_t slot, bool can_round_twice) {
  irc_upgrade_tosa_attrs(a, op);
  const IrcAttr *twice = irc_take_old_attr(a, op, "double_round");
  int64_t mode =
      can_round_twice && is_true(twice) ? IRC_TOSA_ROUNDING_MODE_DOUBLE_ROUND : IRC_TOSA_ROUNDING_MODE_SINGLE_ROUND;
  if (twice && !op->attrs[slot]) op->attrs[slot] = irc_enum_attr(a->ctx, &op->def->attrs[slot], mode);
}

void irc_upgrade_tosa_apply_scale(IrcAssembler *a, IrcOpDraft *op) {
  upgrade_rounding(a, op, IRC_TOSA_APPLY_SCALE_ROUNDING_MODE, true);
}

// Before there was an attribute for it, only the type said that a side is unsigned.
static void upgrade_rescaled_side(IrcAssembler *a, IrcOpDraft *op, const char *zero, size_t slot,
                                  const IrcType *element) {
  bool is_unsigned = is_true(op->attrs[slot]) || element->signedness == IRC_UNSIGNED;
  op->attrs[slot] = irc_bool_attr(a->ctx, is_unsigned);
  add_zero_point(a, op, integer_in(a, op, irc_take_old_attr(a, op, zero), zero), element, is_unsigned);
}

void irc_upgrade_tosa_rescale(IrcAssembler *a, IrcOpDraft *op) {
  bool has_wide_scale = is_true(op->attrs[IRC_TOSA_RESCALE_SCALE32]);
  upgrade_rounding(a, op, IRC_TOSA_RESCALE_ROUNDING_MODE, has_wide_scale);

  if (op->ungrouped.count == IRC_TOSA_RESCALE_MULTIPLIER) {
    add_integers(a, op, take_integers(a, op, "multiplier"), has_wide_scale ? 32 : 16);
    add_integers(a, op, take_integers(a, op, "shift"), 8);
  }
  if (op->ungrouped.count == IRC_TOSA_RESCALE_INPUT_ZP) {
    upgrade_rescaled_side(a, op, "input_zp", IRC_TOSA_RESCALE_INPUT_UNSIGNED, operand_element(a, op, 0));
    upgrade_rescaled_side(a, op, "output_zp", IRC_TOSA_RESCALE_OUTPUT_UNSIGNED, result_element(a, op));
  }
}

// Each operand after the first was an attribute of the same name. MLIR 16 sometimes wrote a dynamic size for -1.
void irc_upgrade_tosa_shapes(IrcAssembler *a, IrcOpDraft *op) {
  irc_upgrade_tosa_attrs(a, op);
  if (op->ungrouped.count != 1) return;

  for (size_t i = 1; i < op->def->operand_count; i++) {
    IrcInts given = take_integers(a, op, op->def == &irc_tosa_reshape_def ? "new_shape" : op->def->operands[i].name);
    IrcInts numbers = {0};
    for (size_t j = 0; j < given.count; j++)
      IRC_PUSH(&a->ctx->scratch, &numbers, given.items[j] == IRC_DYNAMIC ? IRC_TOSA_INFERRED : given.items[j]);
    add_operand(a, op, shape_of(a, op, numbers));
  }
}

void irc_upgrade_tosa_pad(IrcAssembler *a, IrcOpDraft *op) {
  const IrcAttr *padding = short_constant(irc_old_operand(a, op, IRC_TOSA_PAD_PADDING));
  if (padding) op->ungrouped.items[IRC_TOSA_PAD_PADDING] = shape_of(a, op, irc_dense_ints(&a->ctx->scratch, padding));

  const IrcAttr *info = irc_take_old_attr(a, op, "quantization_info");
  if (op->ungrouped.count == IRC_TOSA_PAD_PAD_CONST)
    add_zero_point(a, op, zero_point_in(a, op, info, "input_zp"), operand_element(a, op, 0), false);
}

void irc_upgrade_tosa_transpose(IrcAssembler *a, IrcOpDraft *op) {
  if (op->ungrouped.count != 2) return;
  const IrcAttr *perms = short_constant(IRC_POP(&op->ungrouped));
  if (!perms) irc_draft_error(a, op, "'tosa.transpose' op needs its permutation to be a constant");

  IrcInts dims = irc_dense_ints(&a->ctx->scratch, perms);
  op->attrs[IRC_TOSA_TRANSPOSE_PERMS] = irc_dense_array_attr(a->ctx, irc_i32_type(a->ctx), dims);
  a->is_older = true;
}

void irc_upgrade_tosa_custom(IrcAssembler *a, IrcOpDraft *op) {
  if (!irc_dictionary_get(op->discardable, "identifier")) return;
  irc_rename_old_attr(a, op, "identifier", IRC_TOSA_CUSTOM_OPERATOR_NAME);
  irc_rename_old_attr(a, op, "config", IRC_TOSA_CUSTOM_DOMAIN_NAME);

  for (size_t slot = 0; slot < op->def->attr_count; slot++)
    if (!op->attrs[slot]) op->attrs[slot] = irc_string_attr(a->ctx, irc_str(""));
}

// Its `type` was that of the whole tensor.
void irc_upgrade_tosa_variable(IrcAssembler *a, IrcOpDraft *op) {
  irc_rename_old_attr(a, op, "name", IRC_TOSA_VARIABLE_SYM_NAME);

  const IrcAttr *whole = op->attrs[IRC_TOSA_VARIABLE_TYPE];
  if (!irc_attr_is(whole, IRC_ATTR_TYPE) || !irc_is_ranked_tensor(whole->type)) return;
  op->attrs[IRC_TOSA_VARIABLE_VAR_SHAPE] = irc_tosa_numbers_attr(a->ctx, whole->type->shape);
  op->attrs[IRC_TOSA_VARIABLE_TYPE] = irc_type_attr(a->ctx, whole->type->element);
}

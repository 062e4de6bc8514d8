// A VHLO op has every attribute, defaults too, and has the fields of StableHLO's structures as attributes of their own.
#include "compiler/bytecode/vhlo.h"

#include <stdlib.h>

#include "compiler/bytecode/encoding.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/spelling.h"

// The ops.

#define CONVOLUTION_FIELDS \
  "input_batch_dimension input_feature_dimension input_spatial_dimensions kernel_input_feature_dimension " \
  "kernel_output_feature_dimension kernel_spatial_dimensions output_batch_dimension output_feature_dimension " \
  "output_spatial_dimensions"
#define CONVOLUTION \
  CONVOLUTION_FIELDS \
  " window_strides lhs_dilation rhs_dilation window_reversal feature_group_count batch_group_count " \
  "precision_config"
#define DOT_FIELDS \
  "lhs_batching_dimensions rhs_batching_dimensions lhs_contracting_dimensions rhs_contracting_dimensions"
#define ALGORITHM_FIELDS \
  "lhs_precision_type rhs_precision_type accumulation_type lhs_component_count rhs_component_count " \
  "num_primitive_operations allow_imprecise_accumulation"
#define GATHER_FIELDS "offset_dims collapsed_slice_dims start_index_map index_vector_dim"
#define GATHER_BATCHING " operand_batching_dims start_indices_batching_dims"
#define SCATTER_FIELDS "update_window_dims inserted_window_dims scatter_dims_to_operand_dims index_vector_dim"
#define SCATTER_BATCHING " input_batching_dims scatter_indices_batching_dims"
#define CUSTOM_CALL \
  "call_target_name has_side_effect backend_config api_version called_computations operand_layouts result_layouts " \
  "output_operand_aliases"
#define GROUPS "replica_groups channel_id"

// Those that have attributes. Any other NAME_v1 is stablehlo.NAME too.
static const struct {
  const char *ops, *attrs;
} OPS[] = {
    {"all_gather_v1 all_gather_v2", GROUPS " all_gather_dim use_global_device_ids"},
    {"all_reduce_v1 all_reduce_v2", GROUPS " use_global_device_ids"},
    {"all_to_all_v1 all_to_all_v2", GROUPS " split_dimension concat_dimension split_count"},
    {"batch_norm_grad_v1 batch_norm_inference_v1 batch_norm_training_v1", "epsilon feature_index"},
    {"broadcast_in_dim_v1", "broadcast_dimensions"},
    {"broadcast_v1", "broadcast_sizes"},
    {"call_v1", "callee"},
    {"cbrt_v2 cosine_v2 exponential_v2 exponential_minus_one_v2 log_v2 log_plus_one_v2 logistic_v2 rsqrt_v2 sine_v2 "
     "sqrt_v2 tan_v2 tanh_v2",
     "result_accuracy"},
    {"cholesky_v1", "lower"},
    {"collective_broadcast_v1", GROUPS},
    {"collective_permute_v1", "source_target_pairs channel_id"},
    {"compare_v1", "comparison_direction compare_type"},
    {"composite_v1 composite_v2", "name composite_attributes decomposition version"},
    {"concatenate_v1 get_dimension_size_v1 set_dimension_size_v1", "dimension"},
    {"constant_v1", "value"},
    {"convolution_v1 dynamic_conv_v1", CONVOLUTION " padding"},
    {"cross-replica-sum_v1", "replica_groups"},
    {"custom_call_v1", CUSTOM_CALL},
    {"custom_call_v2", CUSTOM_CALL " result_tilings"},
    {"dot_general_v1", DOT_FIELDS " precision_config"},
    {"dot_general_v2", DOT_FIELDS " precision_config " ALGORITHM_FIELDS},
    {"dot_v1", "precision_config"},
    {"dynamic_broadcast_in_dim_v1", "broadcast_dimensions known_expanding_dimensions known_nonexpanding_dimensions"},
    {"dynamic_conv_v2", CONVOLUTION},
    {"dynamic_gather_v1", GATHER_FIELDS " indices_are_sorted"},
    {"dynamic_gather_v2", GATHER_FIELDS GATHER_BATCHING " indices_are_sorted"},
    {"dynamic_iota_v1 iota_v1", "iota_dimension"},
    {"dynamic_slice_v1", "slice_sizes"},
    {"einsum_v1 unary_einsum_v1", "einsum_config"},
    {"fft_v1", "fft_type fft_length"},
    {"func_v1", "sym_name function_type sym_visibility arg_attrs res_attrs"},
    {"gather_v1", GATHER_FIELDS " slice_sizes indices_are_sorted"},
    {"gather_v2", GATHER_FIELDS GATHER_BATCHING " slice_sizes indices_are_sorted"},
    {"get_tuple_element_v1", "index"},
    {"infeed_v1", "infeed_config layout"},
    {"map_v1 reduce_v1 reverse_v1", "dimensions"},
    {"outfeed_v1", "outfeed_config"},
    {"pad_v1", "edge_padding_low edge_padding_high interior_padding"},
    {"recv_v1 send_v1", "channel_id channel_type is_host_transfer"},
    {"recv_v2 send_v2", "channel_id channel_type is_host_transfer source_target_pairs"},
    {"reduce_precision_v1", "exponent_bits mantissa_bits"},
    {"reduce_scatter_v1", GROUPS " scatter_dimension use_global_device_ids"},
    {"reduce_window_v1", "window_dimensions window_strides base_dilations window_dilations padding"},
    {"rng_bit_generator_v1", "rng_algorithm"},
    {"rng_v1", "rng_distribution"},
    {"scatter_v1", SCATTER_FIELDS " indices_are_sorted unique_indices"},
    {"scatter_v2", SCATTER_FIELDS SCATTER_BATCHING " indices_are_sorted unique_indices"},
    {"select_and_scatter_v1", "window_dimensions window_strides padding"},
    {"slice_v1", "start_indices limit_indices strides"},
    {"sort_v1", "dimension is_stable"},
    {"torch_index_select_v1", "dim batch_dims"},
    {"transpose_v1", "permutation"},
    {"triangular_solve_v1", "left_side lower unit_diagonal transpose_a"},
};

// The structures. An op has one if it has the first of its fields.
static const struct {
  const char *attr, *spelling, *fields;
} STRUCTURES[] = {
    {"dot_dimension_numbers", "#stablehlo.dot", DOT_FIELDS},
    {"algorithm", "#stablehlo.dot_algorithm", ALGORITHM_FIELDS},
    {"dimension_numbers", "#stablehlo.gather", GATHER_FIELDS GATHER_BATCHING},
    {"scatter_dimension_numbers", "#stablehlo.scatter", SCATTER_FIELDS SCATTER_BATCHING},
};

// The attributes that StableHLO leaves out when they have these values.
static const struct {
  const char *attrs, *value;
} DEFAULTS[] = {
    {"sym_visibility backend_config infeed_config outfeed_config", "\"\""},
    {"arg_attrs res_attrs called_computations operand_layouts result_layouts result_tilings output_operand_aliases "
     "precision_config layout",
     "[]"},
    {"composite_attributes", "{}"},
    {"version", "0 : i64"},
    {"has_side_effect indices_are_sorted unique_indices use_global_device_ids is_host_transfer", "false"},
    {"known_expanding_dimensions known_nonexpanding_dimensions source_target_pairs", "dense<> : tensor<0xi64>"},
    {"compare_type", "#stablehlo<comparison_type NOTYPE>"},
    {"result_accuracy",
     "#stablehlo.result_accuracy<atol = 0.0, rtol = 0.0, ulps = 0, mode = #stablehlo.result_accuracy_mode<DEFAULT>>"},
    {ALGORITHM_FIELDS, "none"},
};

// The tensors that stay tensors. Any other is an array in StableHLO.
#define TENSORS "value padding replica_groups source_target_pairs"
#define SYMBOLS "callee decomposition called_computations"

// What the tables say of one op.

typedef struct {
  const IrcAttr *name;
  const IrcAttr *default_value;  // Or null.
  bool is_tensor, is_symbol;
} Attribute;

typedef struct {
  IrcStr name;                // Of the op that it stands for.
  IRC_LIST(Attribute) attrs;  // In the order of their names, as properties are.
} Layout;

static Attribute describe_attr(IrcReader *r, IrcLoc loc, IrcStr name) {
  Attribute attr = {irc_string_attr(r->ctx, name), NULL, irc_is_listed(TENSORS, name), irc_is_listed(SYMBOLS, name)};
  for (size_t i = 0; i < IRC_COUNT(DEFAULTS); i++) {
    if (!irc_is_listed(DEFAULTS[i].attrs, name)) continue;
    IrcText text = irc_text(r->ctx->heap);
    irc_put(&text, DEFAULTS[i].value);
    attr.default_value = irc_spelt_attr(r, loc, &text);
  }
  return attr;
}

static int compare_attrs(const void *a, const void *b) {
  return irc_str_compare(((const Attribute *)a)->name->bytes, ((const Attribute *)b)->name->bytes);
}

IRC_DOES_NOT_RETURN static void refuse_as_newer(IrcReader *r, const IrcFileOp *op) {
  irc_reader_error(r, op->loc, "'%s' is newer than irc; export the module as text, or for StableHLO 1.13",
                   op->name->name.data);
}

static const Layout *layout_of(IrcReader *r, const IrcFileOp *op) {
  if (op->name->layout) return op->name->layout;

  IrcStr versioned = irc_str_from(op->name->name, strlen("vhlo."));
  size_t row = 0;
  while (row < IRC_COUNT(OPS) && !irc_is_listed(OPS[row].ops, versioned)) row++;
  if (row == IRC_COUNT(OPS) && !irc_str_ends_with(versioned, "_v1")) refuse_as_newer(r, op);

  Layout *layout = IRC_NEW(r->arena, Layout);
  IrcStr name = {versioned.data, versioned.length - strlen("_v1")};
  const char *dialect = irc_is_listed("func call", name) ? "func" : "stablehlo";
  layout->name = irc_str(irc_format(r->arena, "%s.%.*s", dialect, IRC_STR_ARGS(name)));

  for (IrcStr rest = irc_str(row < IRC_COUNT(OPS) ? OPS[row].attrs : ""); rest.length;)
    IRC_PUSH(r->arena, &layout->attrs, describe_attr(r, op->loc, irc_str_split(&rest, ' ')));
  if (layout->attrs.count) qsort(layout->attrs.items, layout->attrs.count, sizeof(Attribute), compare_attrs);
  return op->name->layout = layout;
}

// Converting one op.

typedef struct {
  IrcReader *reader;
  const IrcFileOp *op;
  const Layout *layout;
  const IrcAttr **values;  // For each of the layout's attributes. Null if it is the default, or has been converted.
  IrcAttrs converted;      // Names and values.
} Conversion;

static void add_attr(Conversion *c, const IrcAttr *name, const IrcAttr *value) {
  IRC_PUSH(&c->reader->ctx->scratch, &c->converted, name);
  IRC_PUSH(&c->reader->ctx->scratch, &c->converted, value);
}

static void add_named_attr(Conversion *c, const char *name, const IrcAttr *value) {
  add_attr(c, irc_string_attr(c->reader->ctx, irc_str(name)), value);
}

// Null if the op has no such attribute.
static const IrcAttr **slot_of(const Conversion *c, IrcStr name) {
  for (size_t i = 0; i < c->layout->attrs.count; i++)
    if (irc_str_equals(c->layout->attrs.items[i].name->bytes, name)) return &c->values[i];
  return NULL;
}

static const IrcAttr *take(Conversion *c, IrcStr name) {
  const IrcAttr **slot = slot_of(c, name), *value = slot ? *slot : NULL;
  if (slot) *slot = NULL;
  return value;
}

static bool has_first_of(const Conversion *c, const char *fields) {
  IrcStr rest = irc_str(fields);
  const IrcAttr **slot = slot_of(c, irc_str_split(&rest, ' '));
  return slot && *slot;
}

// The attributes are properties or, in older files, among the `entries` of the dictionary.
static void collect_values(Conversion *c, IrcAttrs entries) {
  for (size_t i = 0; i < entries.count; i += 2) {
    const IrcAttr **slot = slot_of(c, entries.items[i]->bytes);
    if (slot) *slot = entries.items[i + 1];
    else add_attr(c, entries.items[i], entries.items[i + 1]);
  }

  if (c->op->properties) {
    IrcStream s = *c->op->properties;
    for (size_t i = 0; i < c->layout->attrs.count; i++) c->values[i] = irc_read_attr(&s);
    if (s.at != s.end) refuse_as_newer(c->reader, c->op);
  }

  for (size_t i = 0; i < c->layout->attrs.count; i++) {
    const Attribute *attr = &c->layout->attrs.items[i];
    if (!c->values[i])
      irc_reader_error(c->reader, c->op->loc, "'%s' op needs the attribute '%s'", c->op->name->name.data,
                       attr->name->bytes.data);
    if (c->values[i] == attr->default_value) c->values[i] = NULL;
  }
}

// An integer, or a tensor of them.
static IrcInts numbers_of(const Conversion *c, const IrcAttr *value) {
  IrcArena *scratch = &c->reader->ctx->scratch;
  IrcInts numbers = {0};
  if (irc_attr_is(value, IRC_ATTR_INTEGER)) {
    IRC_PUSH(scratch, &numbers, irc_attr_int(value));
    return numbers;
  }

  bool is_list = irc_attr_is(value, IRC_ATTR_DENSE) && irc_is_integer(value->type->element) &&
                 value->type->element->width <= 64 && irc_element_count(value->type) <= IRC_MAX_RANK;
  if (!is_list)
    irc_reader_error(c->reader, c->op->loc, "'%s' op needs its lists to have up to %d integers", c->op->name->name.data,
                     IRC_MAX_RANK);
  return irc_dense_ints(scratch, value);
}

static void spell_field(const Conversion *c, IrcText *text, const IrcAttr *value) {
  size_t start = text->length;
  if (value->kind == IRC_ATTR_DENSE) {
    irc_put_char(text, '[');
    irc_spell_ints(text, numbers_of(c, value));
    irc_put_char(text, ']');
  } else if (value->kind == IRC_ATTR_INTEGER && !irc_is_i1(value->type)) {
    irc_put_signed(text, irc_attr_int(value));
  } else {
    irc_put_attr(text, value);
  }
  irc_spend(c->reader, c->op->loc, text->length - start);
}

static const IrcAttr *take_structure(Conversion *c, const char *spelling, const char *fields) {
  IrcText text = irc_text(c->reader->ctx->heap);
  const char *separator = "<";
  irc_put(&text, spelling);

  for (IrcStr rest = irc_str(fields); rest.length;) {
    IrcStr name = irc_str_split(&rest, ' ');
    const IrcAttr *value = take(c, name);
    if (!value || (value->kind == IRC_ATTR_DENSE && !irc_element_count(value->type))) continue;
    irc_putf(&text, "%s%.*s = ", separator, IRC_STR_ARGS(name));
    spell_field(c, &text, value);
    separator = ", ";
  }
  irc_put(&text, *separator == '<' ? "<>" : ">");
  return irc_spelt_attr(c->reader, c->op->loc, &text);
}

static void convert_convolution(Conversion *c) {
  IrcInts fields[IRC_CONVOLUTION_FIELDS];
  IrcStr rest = irc_str(CONVOLUTION_FIELDS);
  for (size_t i = 0; i < IRC_CONVOLUTION_FIELDS; i++) fields[i] = numbers_of(c, take(c, irc_str_split(&rest, ' ')));
  add_named_attr(c, "dimension_numbers", irc_convolution_attr(c->reader, c->op->loc, fields));

  // Its padding is an operand, which overrides the attribute that the first version had too.
  if (irc_str_is(c->layout->name, "stablehlo.dynamic_conv")) take(c, irc_str("padding"));
}

// A collective with channel 0 has none.
static void convert_channel(Conversion *c) {
  const IrcAttr *id = take(c, irc_str("channel_id")), *type = take(c, irc_str("channel_type"));
  if (id->kind == IRC_ATTR_INTEGER && !irc_attr_int(id) && !type) return;

  IrcText text = irc_text(c->reader->ctx->heap);
  irc_put(&text, "#stablehlo.channel_handle<handle = ");
  spell_field(c, &text, id);
  irc_put(&text, ", type = ");
  if (type) spell_field(c, &text, type);
  irc_put(&text, type ? ">" : "0>");
  add_named_attr(c, "channel_handle", irc_spelt_attr(c->reader, c->op->loc, &text));
}

static const IrcAttr *as_symbols(const Conversion *c, const IrcAttr *value) {
  IrcContext *ctx = c->reader->ctx;
  if (value->kind == IRC_ATTR_STRING && !value->type) return irc_symbol_attr(ctx, value);
  if (value->kind != IRC_ATTR_ARRAY) return value;

  IrcAttrs symbols = {0};
  irc_spend(c->reader, c->op->loc, value->items.count);
  for (size_t i = 0; i < value->items.count; i++)
    IRC_PUSH(&ctx->scratch, &symbols, as_symbols(c, value->items.items[i]));
  return irc_array_attr(ctx, symbols);
}

static const IrcAttr *as_array(const Conversion *c, const IrcAttr *tensor) {
  IrcContext *ctx = c->reader->ctx;
  IrcInts numbers = numbers_of(c, tensor);
  if (!irc_is_i1(tensor->type->element)) return irc_dense_array_attr(ctx, irc_i64_type(ctx), numbers);

  for (size_t i = 0; i < numbers.count; i++) numbers.items[i] &= 1;
  return irc_dense_array_attr(ctx, irc_i1_type(ctx), numbers);
}

static const IrcAttr *convert_value(const Conversion *c, const Attribute *attr, const IrcAttr *value) {
  if (attr->is_symbol) return as_symbols(c, value);
  if (value->kind == IRC_ATTR_DENSE && !attr->is_tensor) return as_array(c, value);
  return irc_str_is(attr->name->bytes, "use_global_device_ids") ? irc_unit_attr(c->reader->ctx) : value;
}

IrcStr irc_convert_vhlo(IrcReader *r, const IrcFileOp *op, const IrcFileOp *parent, IrcAttrs *entries) {
  const Layout *layout = layout_of(r, op);
  Conversion c = {r, op, layout, .values = IRC_NEW_ARRAY(&r->ctx->scratch, const IrcAttr *, layout->attrs.count)};
  collect_values(&c, *entries);

  for (size_t i = 0; i < IRC_COUNT(STRUCTURES); i++)
    if (has_first_of(&c, STRUCTURES[i].fields))
      add_named_attr(&c, STRUCTURES[i].attr, take_structure(&c, STRUCTURES[i].spelling, STRUCTURES[i].fields));
  if (has_first_of(&c, CONVOLUTION_FIELDS)) convert_convolution(&c);
  if (has_first_of(&c, "channel_id")) convert_channel(&c);

  for (size_t i = 0; i < layout->attrs.count; i++) {
    const Attribute *attr = &layout->attrs.items[i];
    if (c.values[i]) add_attr(&c, attr->name, convert_value(&c, attr, c.values[i]));
  }
  *entries = c.converted;

  bool is_in_function = parent && irc_str_is(parent->name->name, "vhlo.func_v1");
  return is_in_function && irc_str_is(layout->name, "stablehlo.return") ? irc_str("func.return") : layout->name;
}

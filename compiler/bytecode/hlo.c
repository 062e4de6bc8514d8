// The attributes and types of StableHLO, CHLO, Shardy and VHLO. Those of VHLO are read as what they stand for.
#include "compiler/bytecode/encoding.h"

#define DIRECTIONS "EQ NE GE GT LE LT"
#define COMPARISONS "NOTYPE FLOAT TOTALORDER SIGNED UNSIGNED"
#define PRECISIONS "DEFAULT HIGH HIGHEST"

// StableHLO and VHLO have these under different codes.
#define COMPARISON_DIRECTION {"e", "#stablehlo<comparison_direction $0>", .cases = DIRECTIONS}
#define COMPARISON_TYPE {"e", "#stablehlo<comparison_type $0>", .cases = COMPARISONS}
#define FFT_TYPE {"e", "#stablehlo<fft_type $0>", .cases = "FFT IFFT RFFT IRFFT"}
#define PRECISION {"e", "#stablehlo<precision $0>", .cases = PRECISIONS}
#define RNG_ALGORITHM {"e", "#stablehlo<rng_algorithm $0>", .cases = "DEFAULT THREE_FRY PHILOX"}
#define RNG_DISTRIBUTION {"e", "#stablehlo<rng_distribution $0>", .cases = "INVALID UNIFORM NORMAL"}
#define TRANSPOSE {"e", "#stablehlo<transpose $0>", .cases = "TRANSPOSE_INVALID NO_TRANSPOSE TRANSPOSE ADJOINT"}
#define BOUNDS {"?", .spelling = "#stablehlo.bounds<$0>"}
#define OPERAND_ALIAS \
  {"IiI", .spelling = \
              "#stablehlo.output_operand_alias<output_tuple_indices = [$0], operand_index = $1, " \
              "operand_tuple_indices = [$2]>"}
#define ACCURACY_MODE {"e", "#stablehlo.result_accuracy_mode<$0>", .cases = "DEFAULT HIGHEST TOLERANCE"}
#define ACCURACY {"ddia", .spelling = "#stablehlo.result_accuracy<atol = $0, rtol = $1, ulps = $2, mode = $3>"}

// StableHLO.

// `[b, 0, 1, f]`, from a field for each of the two letters and one for the spatial dimensions.
static bool spell_dimensions(IrcText *text, const char *letters, const IrcInts *fields) {
  IrcInts spatial = fields[2];
  if (fields[0].count != 1 || fields[1].count != 1 || spatial.count > IRC_MAX_RANK) return false;

  for (int64_t dim = 0; dim < (int64_t)spatial.count + 2; dim++) {
    size_t position = 0;
    while (position < spatial.count && spatial.items[position] != dim) position++;

    irc_put(text, dim ? ", " : "[");
    if (dim == fields[0].items[0]) irc_put_char(text, letters[0]);
    else if (dim == fields[1].items[0]) irc_put_char(text, letters[1]);
    else if (position < spatial.count) irc_put_unsigned(text, position);
    else return false;
  }
  irc_put_char(text, ']');
  return true;
}

const IrcAttr *irc_convolution_attr(IrcReader *r, IrcLoc loc, const IrcInts fields[IRC_CONVOLUTION_FIELDS]) {
  static const struct {
    const char *before, *letters;
  } parts[] = {{"#stablehlo.conv<", "bf"}, {"x", "io"}, {"->", "bf"}};

  IrcText text = irc_text(r->ctx->heap);
  for (size_t i = 0; i < IRC_COUNT(parts); i++) {
    irc_put(&text, parts[i].before);
    if (!spell_dimensions(&text, parts[i].letters, fields + 3 * i))
      irc_reader_error(r, loc, "the dimension numbers of a convolution must name each dimension once");
  }
  irc_put_char(&text, '>');
  return irc_spelt_attr(r, loc, &text);
}

static const IrcAttr *read_convolution(IrcStream *s) {
  IrcInts fields[IRC_CONVOLUTION_FIELDS] = {0};
  for (size_t i = 0; i < IRC_CONVOLUTION_FIELDS; i++) {
    if (i % 3 == 2) fields[i] = irc_read_ints(s);
    else IRC_PUSH(&s->reader->ctx->scratch, &fields[i], irc_read_signed(s));
  }
  return irc_convolution_attr(s->reader, irc_stream_loc(s), fields);
}

static const IrcEncoding STABLEHLO_ATTRS[] = {
    [1] = {"ii", .spelling = "#stablehlo.channel_handle<handle = $0, type = $1>"},
    [2] = COMPARISON_DIRECTION,
    [3] = COMPARISON_TYPE,
    [4] = {.read_attr = read_convolution},
    [5] = {"IIII", .spelling = "#stablehlo.dot<lhs_batching_dimensions = [$0], rhs_batching_dimensions = [$1], "
                               "lhs_contracting_dimensions = [$2], rhs_contracting_dimensions = [$3]>"},
    [6] = FFT_TYPE,
    [7] = {"IIIIIi", .spelling = "#stablehlo.gather<offset_dims = [$0], collapsed_slice_dims = [$1], "
                                 "operand_batching_dims = [$2], start_indices_batching_dims = [$3], "
                                 "start_index_map = [$4], index_vector_dim = $5>"},
    [8] = PRECISION,
    [9] = RNG_ALGORITHM,
    [10] = RNG_DISTRIBUTION,
    [11] = {"IIIIIi", .spelling = "#stablehlo.scatter<update_window_dims = [$0], inserted_window_dims = [$1], "
                                  "input_batching_dims = [$2], scatter_indices_batching_dims = [$3], "
                                  "scatter_dims_to_operand_dims = [$4], index_vector_dim = $5>"},
    [12] = TRANSPOSE,
    [13] = BOUNDS,
    [14] = OPERAND_ALIAS,
    [15] = {"tttiiib", .spelling = "#stablehlo.dot_algorithm<lhs_precision_type = $0, rhs_precision_type = $1, "
                                   "accumulation_type = $2, lhs_component_count = $3, rhs_component_count = $4, "
                                   "num_primitive_operations = $5, allow_imprecise_accumulation = $6>"},
    [16] = ACCURACY_MODE,
    [17] = ACCURACY,
};

static const IrcEncoding STABLEHLO_TYPES[] = {
    [0] = {"", .spelling = "!stablehlo.token"},
};

const IrcEncodedDialect irc_stablehlo_encodings = {"stablehlo", IRC_ENCODINGS(STABLEHLO_ATTRS),
                                                   .types = IRC_ENCODINGS(STABLEHLO_TYPES)};

// CHLO.

static const IrcEncoding CHLO_ATTRS[] = {
    [0] = {"e", "#chlo<comparison_direction $0>", .cases = DIRECTIONS},
    [1] = {"e", "#chlo<comparison_type $0>", .cases = COMPARISONS},
    [2] = {"IIIIII", .spelling = "#chlo.ragged_dot<lhs_batching_dimensions = [$0], rhs_batching_dimensions = [$1], "
                                 "lhs_contracting_dimensions = [$2], rhs_contracting_dimensions = [$3], "
                                 "lhs_ragged_dimensions = [$4], rhs_group_dimensions = [$5]>"},
    [3] = {"e", "#chlo<precision $0>", .cases = PRECISIONS},
};

const IrcEncodedDialect irc_chlo_encodings = {"chlo", .attrs = IRC_ENCODINGS(CHLO_ATTRS)};

// Shardy. The meshes, and which of their axes split each dimension, are kept; the hints for its propagation are not.

static const IrcEncoding SDY_ATTRS[] = {
    [0] = {"A", .spelling = "#sdy<manual_axes{$0}>"},
    [1] = {"si", .spelling = "$0=$1"},
    [2] = {"AI", .spelling = "#sdy.mesh<[$0]`, device_ids=[$1]`>"},
    [3] = {"ii", .spelling = "($0)$1"},
    [4] = {"so", .spelling = "$0`:$1`"},
    [5] = {"A_", .spelling = "{$0}"},
    [6] = {"aAA", .spelling = "#sdy.sharding<$0, [$1]`, replicated={$2}`>"},
    [7] = {"N", .spelling = "#sdy.sharding_per_value<[$0]>"},
    [15] = {"aAAA", .spelling = "#sdy.sharding<$0, [$1]`, replicated={$2}``, unreduced={$3}`>"},
    [16] = {"N", .spelling = "#sdy.sharding_per_value<[$0]>"},
};

const IrcEncodedDialect irc_sdy_encodings = {"sdy", IRC_ENCODINGS(SDY_ATTRS), .is_only_advice = true};

// VHLO.

static const IrcAttr *read_bool(IrcStream *s) { return irc_bool_attr(s->reader->ctx, irc_read_varint(s)); }

static const IrcAttr *read_api_version(IrcStream *s) {
  IrcContext *ctx = s->reader->ctx;
  return irc_integer_attr(ctx, irc_i32_type(ctx), (int64_t)(irc_read_varint(s) & INT32_MAX));
}

static const IrcEncoding VHLO_ATTRS[] = {
    [1] = {.read_attr = irc_read_array_attr},
    [2] = {.read_attr = read_bool},
    [3] = COMPARISON_DIRECTION,
    [4] = COMPARISON_TYPE,
    [5] = {.read_attr = read_api_version},
    [6] = {.read_attr = irc_read_dictionary_attr},
    [7] = FFT_TYPE,
    [8] = {.read_attr = irc_read_number_attr},
    [9] = {.read_attr = irc_read_number_attr},
    [10] = OPERAND_ALIAS,
    [11] = PRECISION,
    [12] = RNG_ALGORITHM,
    [13] = RNG_DISTRIBUTION,
    [14] = {.read_attr = irc_read_string_attr},
    [15] = {.read_attr = irc_read_dense_attr},
    [16] = TRANSPOSE,
    [17] = {.read_attr = irc_read_type_attr},
    [18] = BOUNDS,
    [19] = ACCURACY_MODE,
    [20] = ACCURACY,
};

#define PLAIN(name) {"", .spelling = (name)}

static const IrcEncoding VHLO_TYPES[] = {
    [0] = PLAIN("i1"),
    [1] = {"t", .spelling = "complex<$0>"},
    [2] = PLAIN("bf16"),
    [3] = PLAIN("f16"),
    [4] = PLAIN("f32"),
    [5] = PLAIN("f64"),
    [6] = PLAIN("f8E4M3FN"),
    [7] = PLAIN("f8E5M2"),
    [8] = {.read_type = irc_read_function_type},
    [9] = PLAIN("index"),
    [10] = PLAIN("i4"),
    [11] = PLAIN("i8"),
    [12] = PLAIN("i16"),
    [13] = PLAIN("i32"),
    [14] = PLAIN("i64"),
    [15] = PLAIN("ui4"),
    [16] = PLAIN("ui8"),
    [17] = PLAIN("ui16"),
    [18] = PLAIN("ui32"),
    [19] = PLAIN("ui64"),
    [20] = {"xt", .spelling = "tensor<$0$1>"},
    [21] = {"axt", .spelling = "tensor<$1$2, $0>"},
    [22] = PLAIN("!stablehlo.token"),
    [23] = {.read_type = irc_read_tuple_type},
    [24] = {.read_type = irc_read_quantized_type},
    [25] = {"t", .spelling = "tensor<*x$0>"},
    [26] = PLAIN("!shape.witness"),
    [27] = PLAIN("f8E4M3FNUZ"),
    [28] = PLAIN("f8E5M2FNUZ"),
    [29] = PLAIN("f8E4M3B11FNUZ"),
    [30] = {.read_type = irc_read_per_axis_type},
    [31] = PLAIN("i2"),
    [32] = PLAIN("ui2"),
    [33] = PLAIN("none"),
    [34] = PLAIN("tf32"),
    [35] = PLAIN("f8E4M3"),
    [36] = PLAIN("f8E3M4"),
    [37] = PLAIN("f4E2M1FN"),
    [38] = PLAIN("f6E2M3FN"),
    [39] = PLAIN("f6E3M2FN"),
    [40] = PLAIN("f8E8M0FNU"),
    [41] = {"xt", .spelling = "memref<$0$1>"},
};

const IrcEncodedDialect irc_vhlo_encodings = {"vhlo", IRC_ENCODINGS(VHLO_ATTRS), .types = IRC_ENCODINGS(VHLO_TYPES)};

// The syntax and checks of the ops that multiply, reduce, index and sort.
#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string Replaced(std::string text, const std::string &old, const std::string &with) {
  size_t at = text.find(old);
  EXPECT_NE(at, std::string::npos) << old << " is not in " << text;
  return at == std::string::npos ? text : text.replace(at, old.size(), with);
}

std::string InFunction(const std::string &op) {
  return R"(!s = tensor<f32> !v = tensor<4xf32> !m = tensor<3x4xf32> !i = tensor<3x1xi32> !x = tensor<2x5x4xf32>
    !k = tensor<3x2x6xf32> func.func @f(%s: !s, %v: !v, %m: !m, %i: !i, %x: !x, %k: !k) {
    %r = )" +
         op + "\nreturn\n}";
}

const std::string kAdd = "{^bb0(%p: !s, %q: !s): %t = stablehlo.add %p, %q : !s stablehlo.return %t : !s}";
const std::string kLess =
    "{^bb0(%a: !s, %b: !s): %c = stablehlo.compare LT, %a, %b : (!s, !s) -> tensor<i1> stablehlo.return %c : "
    "tensor<i1>}";

const std::string kDot =
    "stablehlo.dot_general %m, %m, batching_dims = [0] x [0], contracting_dims = [1] x [1], precision = [DEFAULT, HIGH]"
    " : (!m, !m) -> tensor<3xf32>";
const std::string kEinsum = "stablehlo.einsum %m, %v, config = \"ab,b->a\" : (!m, !v) -> tensor<3xf32>";
const std::string kConvolution =
    "stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, f, 0], window = {stride = [2], "
    "pad = [[-1, 3]], lhs_dilate = [1], reverse = [true]} {batch_group_count = 1 : i64, feature_group_count = 2 : i64}"
    " : (!x, !k) -> tensor<2x6x3xf32>";
const std::string kReduce =
    "stablehlo.reduce(%m init: %s) applies stablehlo.add across dimensions = [0] : (!m, !s) -> !v";
const std::string kLongReduce =
    "stablehlo.reduce(%m init: %s) across dimensions = [0] : (!m, !s) -> !v "
    "reducer(%p: !s, %q: !s) { stablehlo.return %q : !s }";
const std::string kWindow = "\"stablehlo.reduce_window\"(%v, %s) <{window_dimensions = array<i64: 2>}> (" + kAdd +
                            ") : (!v, !s) -> tensor<3xf32>";
const std::string kSelect = "\"stablehlo.select_and_scatter\"(%v, %v, %s) <{window_dimensions = array<i64: 1>}> (" +
                            kLess + ", " + kAdd + ") : (!v, !v, !s) -> !v";
const std::string kMap = "\"stablehlo.map\"(%v, %v) <{dimensions = array<i64: 0>}> (" + kAdd + ") : (!v, !v) -> !v";
const std::string kSort = "\"stablehlo.sort\"(%v) <{dimension = 0}> (" + kLess + ") : (!v) -> !v";
const std::string kGather =
    "\"stablehlo.gather\"(%m, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = "
    "[0],"
    " start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 4>}> : (!m, !i) -> !m";
const std::string kSelectRows =
    "\"stablehlo.torch_index_select\"(%m, %i) {dim = 1, batch_dims = 1} : (!m, !i) -> tensor<3x1xf32>";
const std::string kScatter =
    "\"stablehlo.scatter\"(%m, %i, %m) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1], "
    "inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> (" +
    kAdd + ") : (!m, !i, !m) -> !m";
const std::string kNorm =
    "\"stablehlo.batch_norm_inference\"(%m, %v, %v, %v, %v) {epsilon = 0.5 : f32, feature_index = 1}"
    " : (!m, !v, !v, !v, !v) -> !m";

TEST(HloReductionsTest, BothFormsAreReadBackAsTheyWerePrinted) {
  IrcOptions generic = ToMlir();
  generic.is_generic = true;
  for (const std::string &op : {kDot, kEinsum, kConvolution, kReduce, kLongReduce, kWindow, kSelect, kMap, kSort,
                                kGather, kSelectRows, kScatter, kNorm}) {
    std::string printed = Output(InFunction(op), ToMlir());
    EXPECT_THAT(printed, HasSubstr(op.substr(0, op.find(op[0] == '"' ? "(" : " : "))));
    EXPECT_EQ(Output(printed, ToMlir()), printed);
    EXPECT_EQ(Output(Output(printed, generic), generic), Output(printed, generic));
  }
}

TEST(HloReductionsTest, LayoutsMayBeGivenByTheirFields) {
  EXPECT_THAT(
      Output("module attributes {x.y = #stablehlo.conv<raw input_batch_dimension = 1, "
             "input_feature_dimension = 0, kernel_input_feature_dimension = 0, "
             "kernel_output_feature_dimension = 1, output_batch_dimension = 0, output_feature_dimension = 1>} {}",
             ToMlir()),
      HasSubstr("#stablehlo.conv<[f, b]x[i, o]->[b, f]>"));
}

TEST(HloReductionsTest, WrongOpsAreRefusedForTheirReason) {
  // An op, a change to it, and the reason.
  const std::string cases[][4] = {
      {kDot, "[1] x [1]", "[1] x []", "as many contracting ones"},
      {kDot, "[1] x [1]", "[0] x [1]", "has 0 twice"},
      {kDot, "[1] x [1]", "[1] x [2]", "out of range for rank 2"},
      {kDot, "[0] x [0], contracting_dims = [1] x [1]", "[0] x [1], contracting_dims = [1] x [0]", "to be 4"},
      {kDot, "HIGH]", "HIGH, HIGH]", "at most two precisions"},
      {kDot, "3xf32", "4xf32", "needs its result to be tensor<3xf32>"},
      {kEinsum, "ab,b", "abc,b", "a letter for each dimension in 'abc'"},
      {kEinsum, "ab,b", "ab,b,b", "a term for each operand"},
      {kEinsum, "ab,b", "a1,b", "only letters"},
      {kEinsum, "->a", "->c", "a label of its own"},
      {kConvolution, "[b, 0, f]x", "[b, 1, f]x", "once each"},
      {kConvolution, "[b, 0, f]x", "[b, f]x", "an entry in 'dimension_numbers' for each dimension"},
      {kConvolution, "[0, i, o]", "[0, b, o]", "expected 'i', 'o' or"},
      {kConvolution, "stride = [2]", "stride = [0]", "has 0 in 'window_strides'"},
      {kConvolution, "stride = [2]", "stride = [2, 2]", "an entry in 'window_strides' for each"},
      {kConvolution, "lhs_dilate", "stride", "has 'stride' twice"},
      {kConvolution, "[[-1, 3]]", "[[1]]", "a low and a high padding"},
      {kConvolution, "[[-1, 3]]", "[]", "padding to be 1x2 integers"},
      {kConvolution, "[[-1, 3]]", "[[0, 9223372036854775807]]", "has a padding of"},
      {kConvolution, "[[-1, 3]]", "[[-1, 1]]", "needs its result to be tensor<2x6x2xf32>"},
      {kConvolution, "[true]", "[]", "an entry in 'window_reversal'"},
      {kConvolution, "batch_group_count = 1", "batch_group_count = 2", "one of its group counts to be 1"},
      {kConvolution, "feature_group_count = 2", "feature_group_count = 3", "its 4 input features into 3 groups"},
      {kConvolution, "feature_group_count = 2", "feature_group_count = 1", "but its kernel takes 2"},
      {kReduce, "[0]", "[2]", "out of range for rank 2"},
      {kReduce, "stablehlo.add", "stablehlo.abs", "with two operands"},
      {kReduce, "-> !v", "-> tensor<4xf16>", "or wider ones of that kind"},
      {kReduce, "-> !v", "-> tensor<4xi32>", "or wider ones of that kind"},
      {kLongReduce, "%p: !s", "%p: tensor<f64>", "the arguments of its body"},
      {kLongReduce, "%q : !s }", "%q, %q : !s, !s }", "the results of its body"},
      {kWindow, "i64: 2", "i64: 0", "has 0 in 'window_dimensions'"},
      {kWindow, "i64: 2", "i64: 5", "needs its result to be tensor<0xf32>"},
      {kSelect, "i64: 1", "i64: 2", "dimension 0 of operand 1"},
      {kSelect, kLess, kAdd, "the results of its select"},
      {kMap, "i64: 0", "i64", "list all 1 dimensions"},
      {kSort, "dimension = 0", "dimension = -2", "out of range for rank 1"},
      {kSort, kLess, kAdd, "the results of its comparator"},
      {kGather, "index_vector_dim = 1", "index_vector_dim = 3", "from 0 to 2"},
      {kGather, "start_index_map = [0]", "start_index_map = [0, 1]", "for each element of an index vector"},
      {kGather, "start_index_map = [0]", "start_index_map = [2]", "out of range for rank 2"},
      {kGather, "offset_dims = [1]", "offset_dims = [2]", "has 2 in 'offset_dims'"},
      {kGather, "offset_dims = [1],", "", "an entry for each dimension of"},
      {kGather, "offset_dims = [1]", "operand_batching_dims = [1]", "as many batching dimensions"},
      {kGather, "offset_dims = [1]", "operand_batching_dims = [1], start_indices_batching_dims = [0]", "as long as"},
      {kGather, "offset_dims = [1]", "operand_batching_dims = [0], start_indices_batching_dims = [0]", "has 0 in both"},
      {kGather, "1, 4>", "1, 5>", "do not fit in dimension 1"},
      {kGather, "1, 4>", "2, 4>", "a slice size of at most 1"},
      {kGather, "1, 4>", "-1, 4>", "a negative slice size"},
      {kGather, "1, 4>", "1>", "a slice size for each dimension"},
      {kSelectRows, "dim = 1", "dim = 2", "out of range"},
      {kSelectRows, "dim = 1", "dim = 0", "to come before 'dim'"},
      {kScatter, "inserted_window_dims = [0]", "inserted_window_dims = [1]", "do not fit in dimension 0"},
      {kScatter, "update_window_dims = [1]", "update_window_dims = [0]", "dimension 1 of operand 2"},
      {kNorm, "feature_index = 1", "feature_index = 0", "'scale'"},
      {kNorm, "feature_index = 1", "feature_index = 2", "out of range for rank 2"},
  };
  for (const auto &[op, old, with, reason] : cases) {
    std::string log = Refusal(InFunction(Replaced(op, old, with)));
    EXPECT_THAT(log, HasSubstr("in.mlir:3:")) << with;
    EXPECT_THAT(log, HasSubstr(reason)) << with;
  }
}

}  // namespace
}  // namespace irc_testing

// That products, reductions and scatters become what is quick. testdata/stablehlo has their results.
#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string Function(const std::string &arguments, const std::string &result, const std::string &body) {
  return "func.func @f(" + arguments + ") -> " + result + " {\n" + body + "\nreturn %r : " + result + "\n}";
}

const char kAdd[] = R"(({^bb0(%p: tensor<f32>, %q: tensor<f32>):
  %s = stablehlo.add %p, %q : tensor<f32>
  stablehlo.return %s : tensor<f32>}))";

TEST(HloContractionsTest, AProductOfNarrowFloatsUsesTheFusedKernelOfF32) {
  std::string c = Output(
      "!T = tensor<64x64xbf16>\n" + Function("%a: !T", "!T", "%r = stablehlo.dot %a, %a : (!T, !T) -> !T"), ToC());
  EXPECT_EQ(Count(c, "irc_contract_fused_f32("), 1u);
}

TEST(HloContractionsTest, ATransposedConvolutionIsAContractionForEachPhase) {
  std::string source = "!X = tensor<1x64x16xf32> !K = tensor<4x16x16xf32> !R = tensor<1x128x16xf32>\n" +
                       Function("%x: !X, %k: !K", "!R", R"(
    %r = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f],
        window = {pad = [[2, 2]], lhs_dilate = [2]} {batch_group_count = 1, feature_group_count = 1} : (!X, !K) -> !R)");
  std::string ir = After("lower-stablehlo", source);
  EXPECT_EQ(Count(ir, "arith.mulf"), 2u);
  EXPECT_THAT(ir, HasSubstr("tensor<1x66x16xf32>, tensor<2x16x16xf32>"));
  EXPECT_THAT(Output(source, ToC()), HasSubstr("irc_contract_fused_f32("));
}

TEST(HloContractionsTest, ADepthwiseConvolutionReshapesNothing) {
  std::string ir = After("lower-stablehlo",
                         "!X = tensor<1x64x16xf32> !K = tensor<3x1x16xf32>\n" + Function("%x: !X, %k: !K", "!X", R"(
    %r = stablehlo.convolution(%x, %k) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {pad = [[1, 1]]}
        {batch_group_count = 1, feature_group_count = 16} : (!X, !K) -> !X)"));
  EXPECT_THAT(ir, HasSubstr("tensor.pad"));
  EXPECT_THAT(ir, Not(HasSubstr("_shape")));
}

TEST(HloContractionsTest, ALongSumIsSplit) {
  std::string source = Function("%x: tensor<4096xf32>, %zero: tensor<f32>", "tensor<f32>", R"(
    %r = stablehlo.reduce(%x init: %zero) applies stablehlo.add across dimensions = [0]
        : (tensor<4096xf32>, tensor<f32>) -> tensor<f32>)");
  EXPECT_NE(After("lower-stablehlo,bufferize,tile-linalg,split-sums", source),
            After("lower-stablehlo,bufferize,tile-linalg", source));
}

TEST(HloContractionsTest, ACumulativeSumIsOneLoop) {
  std::string source = "!X = tensor<1000xf32>\n" + Function("%x: !X", "!X",
                                                            std::string(R"(
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %r = "stablehlo.reduce_window"(%x, %zero)
        <{window_dimensions = array<i64: 1000>, padding = dense<[[999, 0]]> : tensor<1x2xi64>}>)") +
                                                                kAdd + " : (!X, tensor<f32>) -> !X");
  std::string ir = After("lower-stablehlo,canonicalize", source);
  EXPECT_EQ(Count(ir, "scf.for"), 1u);
  EXPECT_THAT(ir, Not(HasSubstr("reduction")));
}

TEST(HloContractionsTest, ACumulativeSumOfSymbolicLengthHasAScan) {
  std::string source = R"(!X = tensor<?xf32> !S = tensor<f32> !I = tensor<1xi32> !P = tensor<1x2xi32>
    func.func private @add(%p: !S, %q: !S) -> !S {
      %s = stablehlo.add %p, %q : !S
      return %s : !S
    })" + Function("%x: !X, %length: tensor<i32>", "!X", R"(
    %zero = stablehlo.constant dense<0.0> : !S
    %one = stablehlo.constant dense<1> : !I
    %high = stablehlo.constant dense<0> : !I
    %size = stablehlo.reshape %length : (tensor<i32>) -> !I
    %low = stablehlo.subtract %size, %one : !I
    %ends = stablehlo.concatenate %low, %high, dim = 0 : (!I, !I) -> tensor<2xi32>
    %padding = stablehlo.reshape %ends : (tensor<2xi32>) -> !P
    %r = stablehlo.custom_call @stablehlo.dynamic_reduce_window(%x, %zero, %size, %one, %one, %one, %padding)
        {called_computations = [@add]} : (!X, !S, !I, !I, !I, !I, !P) -> !X)");
  EXPECT_EQ(Count(After("lower-stablehlo", source), "scf.for"), 1u);
}

TEST(HloContractionsTest, AScatterUpdatesInPlace) {
  std::string source =
      "!X = tensor<100x8xf32> !I = tensor<5xi32> !U = tensor<5x8xf32>\n" + Function("%x: !X, %i: !I, %u: !U", "!X",
                                                                                    std::string(R"(
    %y = stablehlo.negate %x : !X
    %r = "stablehlo.scatter"(%y, %i, %u) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}>)") +
                                                                                        kAdd + " : (!X, !I, !U) -> !X");
  std::string ir = After("lower-stablehlo,bufferize", source);
  EXPECT_EQ(Count(ir, "memref.alloc"), 1u);
  EXPECT_THAT(ir, Not(HasSubstr("memref.copy")));
}

}  // namespace
}  // namespace irc_testing

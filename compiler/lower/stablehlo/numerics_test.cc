// chlo, quantised types and custom calls: what is refused, and what the C holds.
#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// A function of `arguments` whose body is one op, which may name its results.
std::string Function(const std::string &arguments, const std::string &op) {
  return "func.func @f(" + arguments + ") {\n" + op + "\nreturn }";
}

std::string Returning(const std::string &arguments, const std::string &op, const std::string &type) {
  return "func.func @f(" + arguments + ") -> " + type + " {\n%r = " + op + " -> " + type + "\nreturn %r : " + type +
         "}";
}

TEST(NumericsTest, BadOpsAreRefusedWhereTheyStand) {
  const char *arguments =
      "%v: tensor<3xf32>, %w: tensor<2xf32>, %m: tensor<2x3xf32>, %s: tensor<4xui64>, %g: tensor<2xi32>";
  const char *cases[][2] = {
      {"%r = chlo.broadcast_add %v, %w : (tensor<3xf32>, tensor<2xf32>) -> tensor<3xf32>", "sizes 3 and 2"},
      {"%r = chlo.broadcast_add %m, %v : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<3xf32>", "rank 2"},
      {"%r = chlo.broadcast_add %m, %v {broadcast_dimensions = array<i64: 2>}"
       " : (tensor<2x3xf32>, tensor<3xf32>) -> tensor<2x3xf32>",
       "broadcast_dimensions"},
      {"%r:2 = chlo.top_k(%v, k = 4) : tensor<3xf32> -> (tensor<4xf32>, tensor<4xi32>)", "needs k"},
      {"%r = chlo._asin_acos_kernel %v : tensor<3xf32> -> tensor<3xf32>", "cannot apply"},
      {"%r = chlo.scan(%v) inits() dimension=1 { ^bb0(%x: tensor<f32>): stablehlo.return %x : tensor<f32> }"
       " : (tensor<3xf32>) -> tensor<3xf32>",
       "cannot scan dimension 1"},
      {"%r = \"chlo.ragged_dot\"(%m, %v, %g) {ragged_dot_dimension_numbers = #chlo.ragged_dot<lhs_ragged_dimensions = "
       "[0]>}"
       " : (tensor<2x3xf32>, tensor<3xf32>, tensor<2xi32>) -> tensor<2xf32>",
       "one group dimension"},
      {"%r = stablehlo.fft %v, type = RFFT, length = [4] : (tensor<3xf32>) -> tensor<3xcomplex<f32>>", "the signal"},
      {"%r = stablehlo.cholesky %m : tensor<2x3xf32>", "square"},
      {"%r:2 = stablehlo.rng_bit_generator %s, algorithm = PHILOX : (tensor<4xui64>) -> (tensor<4xui64>, "
       "tensor<2xui32>)",
       "a state of two"},
      {"%r = stablehlo.custom_call @lapack_sgetrf_ffi(%m) : (tensor<2x3xf32>) -> tensor<2x3xf32>", "3 results"},
      {"%r:2 = stablehlo.custom_call @lapack_sgeqrf_ffi(%v) : (tensor<3xf32>) -> (tensor<3xf32>, tensor<3xf32>)",
       "cannot give"},
      {"%r:2 = stablehlo.custom_call @lapack_sgeqrf_ffi(%m) : (tensor<2x3xf32>) -> (tensor<2x3xf32>, tensor<3xf32>)",
       "its results"},
      {"%r = stablehlo.custom_call @lapack_sorgqr_ffi(%m, %w) : (tensor<2x3xf32>, tensor<2xf32>) -> tensor<2x3xf32>",
       "no more columns than rows"},
      {"%r = stablehlo.custom_call @lapack_strsm_ffi(%m, %m) : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x3xf32>",
       "the option 'side'"},
      {"%r = stablehlo.custom_call @mhlo.erf(%g) : (tensor<2xi32>) -> tensor<2xi32>", "floats"},
      {"%r = stablehlo.custom_call @mhlo.unheard_of(%g) : (tensor<2xi32>) -> tensor<2xi32>",
       "cannot be compiled for @mhlo.unheard_of"},
      {"stablehlo.custom_call @shape_assertion(%g) : (tensor<2xi32>) -> ()", "error_message"},
      {"stablehlo.custom_call @host(%g) {called_computations = [@f]} : (tensor<2xi32>) -> ()", "called_computations"},
      {"%r = stablehlo.uniform_quantize %v : tensor<3xf32>", "needs a quantised type"},
      {"%r = stablehlo.uniform_quantize %v : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32:0, {1.0, 2.0}>>",
       "a scale for each position"},
      {"%r = stablehlo.uniform_quantize %v : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32, 1.0:300>>",
       "cannot hold a zero point"},
      {"%r = stablehlo.uniform_quantize %v : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8:f32, 0.0>>", "positive"},
      {"%r = stablehlo.uniform_quantize %v : (tensor<3xf32>) -> tensor<3x!quant.uniform<i8<0:200>:f32, 1.0>>",
       "the range"},
      {"%r = quant.qcast %v : tensor<3xf32> to tensor<?x!quant.uniform<i8:f32, 1.0>>", "the same shape"},
      {"%r = quant.qcast %v : tensor<3xf32> to tensor<3x!quant.uniform<i8:f16, 1.0>>", "needs f16"},
      {"%r = quant.qcast %v : tensor<3xf32> to tensor<3x!quant.uniform<i8:f32:1, {1.0}>>", "of rank 1"},
      {"%r = quant.qcast %v : tensor<3xf32> to tensor<3x!quant.uniform<i8:f32:0, {1.0, 2.0}>>", "has 2 scales"},
      {"%r = quant.scast %g : tensor<2xi32> to tensor<2x!quant.uniform<u8:f32, 1.0>>", "needs i8"},
      {"%r = quant.scast %g : tensor<2xi32> to tensor<2xi32>", "exactly one"},
  };
  for (auto [op, reason] : cases) {
    std::string log = Refusal(Function(arguments, op));
    EXPECT_THAT(log, HasSubstr("in.mlir:2:")) << op;
    EXPECT_THAT(log, HasSubstr(reason)) << op;
  }
}

TEST(NumericsTest, EverySpellingOfAQuantisedTypeIsReadAndPrinted) {
  const char *cases[][2] = {
      {"si8<-128:127>:f32, 0.5:0", "i8:f32, 0.5"},
      {"ui4<1:15>:bf16, 2.0:8", "u4<1:15>:bf16, 2.0:8"},
      {"u32:f64 : 1, {1.0 : 3, 0x4000000000000000}", "u32:f64:1, {1.0:3,2.0}"},
      {"i8:f32:{0:1,1:32}, {{1.0:-1}, {2.0}}", "i8:f32:{0:1, 1:32}, {{1.0:-1},{2.0}}"},
  };
  for (auto [written, printed] : cases) {
    std::string source = std::string("func.func private @f(!quant.uniform<") + written + ">)";
    EXPECT_THAT(Output(source, ToMlir()), HasSubstr(std::string("!quant.uniform<") + printed + ">"));
  }
}

TEST(NumericsTest, AQuantisedProductSumsIntegersUnlessTheyCouldOverflow) {
  auto lowered = [](const std::string &depth) {
    std::string type = "tensor<" + depth + "x!quant.uniform<i8:f32, 0.5>>";
    return After("lower-quantized",
                 Returning("%x: " + type,
                           "stablehlo.dot_general %x, %x, contracting_dims = [0] x [0] : (" + type + ", " + type + ")",
                           "tensor<!quant.uniform<i32:f32, 0.25>>"));
  };
  EXPECT_THAT(lowered("131071"), HasSubstr("(tensor<131071xi8>, tensor<131071xi8>) -> tensor<i32>"));
  EXPECT_THAT(lowered("131072"), HasSubstr("(tensor<131072xf32>, tensor<131072xf32>) -> tensor<f32>"));
  EXPECT_THAT(lowered("8"), Not(HasSubstr("quant")));
}

TEST(NumericsTest, TheCHoldsOnlyTheRoutinesThatItCalls) {
  std::string c =
      Output(Returning("%a: tensor<4x4xf32>", "stablehlo.cholesky %a : (tensor<4x4xf32>)", "tensor<4x4xf32>"), ToC());
  EXPECT_THAT(c, HasSubstr("void irc_triangular_cholesky("));
  EXPECT_THAT(c, Not(HasSubstr("irc_householder")));
  EXPECT_THAT(c, Not(HasSubstr("irc_fft")));
}

}  // namespace
}  // namespace irc_testing

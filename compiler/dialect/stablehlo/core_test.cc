#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// A function with arguments of the types that the tests below need.
std::string With(const std::string &op) {
  return "func.func @f(%m: tensor<2x3xf32>, %n: tensor<2x3xi32>, %x: tensor<f32>, %i: tensor<i32>, %p: tensor<i1>,"
         " %shape: tensor<2xi32>, %t: tuple<tensor<f32>>) {\n" +
         op + "\nreturn }";
}

struct Mistake {
  const char *op, *message;
};

TEST(Stablehlo, RefusesOpsThatBreakTheSpecification) {
  const Mistake mistakes[] = {
      {"stablehlo.add %m, %n : (tensor<2x3xf32>, tensor<2x3xi32>) -> tensor<2x3xf32>", "'rhs' to have elements of f32"},
      {"stablehlo.add %m, %x : (tensor<2x3xf32>, tensor<f32>) -> tensor<2x3xf32>", "'rhs' to be tensor<2x3xf32>"},
      {"stablehlo.sine %n : tensor<2x3xi32>", "floats or complex numbers"},
      {"stablehlo.compare LT, %x, %x : (tensor<f32>, tensor<f32>) -> tensor<f32>", "result to have elements of i1"},
      {"stablehlo.reduce_precision %x, format = e0m3 : tensor<f32>", "at least 1 bit of exponent"},
      {"stablehlo.reduce_precision %x, format = e8 : tensor<f32>", "such as e8m23"},
      {"stablehlo.transpose %m, dims = [0, 0] : (tensor<2x3xf32>) -> tensor<2x2xf32>", "0 twice in 'permutation'"},
      {"stablehlo.transpose %m, dims = [1, 0] : (tensor<2x3xf32>) -> tensor<2x3xf32>", "result to be tensor<3x2xf32>"},
      {"stablehlo.broadcast_in_dim %m, dims = [0, 1] : (tensor<2x3xf32>) -> tensor<2x6xf32>",
       "dimension 1 of operand 0"},
      {"stablehlo.broadcast_in_dim %m, dims = [0, 2] : (tensor<2x3xf32>) -> tensor<2x3xf32>",
       "out of range for rank 2"},
      {"stablehlo.reverse %m, dims = [2] : tensor<2x3xf32>", "out of range for rank 2"},
      {"stablehlo.reshape %m : (tensor<2x3xf32>) -> tensor<5xf32>", "numbers of elements differ"},
      {"stablehlo.dynamic_reshape %m, %shape : (tensor<2x3xf32>, tensor<2xi32>) -> tensor<?xf32>", "a size for each"},
      {"stablehlo.bitcast_convert %m : (tensor<2x3xf32>) -> tensor<2xf64>", "last dimension of its operand to be 2"},
      {"stablehlo.concatenate %m, %m, dim = 0 : (tensor<2x3xf32>, tensor<2x3xf32>) -> tensor<2x6xf32>",
       "tensor<4x3xf32>"},
      {"stablehlo.iota dim = 1 : tensor<4xi32>", "out of range for rank 1"},
      {"stablehlo.slice %m [0:2, 1:4] : (tensor<2x3xf32>) -> tensor<2x3xf32>", "cannot take 1:4 from dimension 1"},
      {"stablehlo.slice %m [0:2, 0:3:0] : (tensor<2x3xf32>) -> tensor<2x3xf32>", "positive stride"},
      {"stablehlo.dynamic_slice %m, %i, sizes = [1, 1] : (tensor<2x3xf32>, tensor<i32>) -> tensor<1x1xf32>",
       "a start index"},
      {"stablehlo.dynamic_slice %m, %i, %i, sizes = [3, 1] : (tensor<2x3xf32>, tensor<i32>, tensor<i32>) -> "
       "tensor<3x1xf32>",
       "cannot fit 3 elements"},
      {"stablehlo.pad %m, %x, low = [-3, 0], high = [0, 0], interior = [0, 0] : (tensor<2x3xf32>, tensor<f32>) -> "
       "tensor<0x3xf32>",
       "size that is out of range"},
      {"stablehlo.get_tuple_element %t[1] : (tuple<tensor<f32>>) -> tensor<f32>", "cannot take member 1"},
      {"stablehlo.while(%a = %x) : tensor<f32> cond { stablehlo.return %a : tensor<f32> }"
       " do { stablehlo.return %a : tensor<f32> }",
       "its values to be (tensor<i1>)"},
      {"\"stablehlo.if\"(%p) ({ stablehlo.return %x : tensor<f32> }, { stablehlo.return %i : tensor<i32> })"
       " : (tensor<i1>) -> tensor<f32>",
       "its values to be (tensor<f32>)"},
      {"\"stablehlo.case\"(%i) : (tensor<i32>) -> ()", "at least one branch"},
      {"stablehlo.composite \"a.b\" %x {decomposition = @g} : (tensor<f32>) -> tensor<f32>", "@g to be a function"},
      {"check.expect_eq_const %m, dense<0.0> : tensor<6xf32>", "'lhs' to be (tensor<6xf32>)"},
  };
  for (const Mistake &mistake : mistakes) {
    std::string log = Refusal(With(mistake.op), ToMlir());
    EXPECT_THAT(log, HasSubstr("in.mlir:2:")) << mistake.op;
    EXPECT_THAT(log, HasSubstr(mistake.message)) << mistake.op;
  }
}

TEST(Stablehlo, PrintsCustomFormsAsTheyAreWritten) {
  const char *const ops[] = {
      "stablehlo.select %p, %m, %m : tensor<i1>, tensor<2x3xf32>",
      "stablehlo.complex %x, %x : tensor<complex<f32>>",
      "stablehlo.compare GE, %i, %i, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>",
      "stablehlo.reduce_precision %x, format = e5m10 : tensor<f32>",
      "stablehlo.slice %m [0:1, 0:3:2] : (tensor<2x3xf32>) -> tensor<1x2xf32>",
      "stablehlo.get_tuple_element %t[0] : (tuple<tensor<f32>>) -> tensor<f32>",
      "stablehlo.optimization_barrier %x, %i : tensor<f32>, tensor<i32>",
      "stablehlo.custom_call @check.eq(%x, %x) : (tensor<f32>, tensor<f32>) -> tensor<i1>",
      "check.expect_close %x, %x, max_ulp_difference = 5, min_ulp_difference = 2 : tensor<f32>, tensor<f32>",
  };
  for (const char *op : ops) EXPECT_THAT(Output(With(op), ToMlir()), HasSubstr(op));
}

TEST(Stablehlo, ReadsListsThatAreDense) {
  std::string old =
      "\"stablehlo.transpose\"(%m) {permutation = dense<[1, 0]> : tensor<2xi64>}"
      " : (tensor<2x3xf32>) -> tensor<3x2xf32>";
  EXPECT_THAT(Output(With(old), ToMlir()), HasSubstr("stablehlo.transpose %m, dims = [1, 0]"));
}

}  // namespace
}  // namespace irc_testing

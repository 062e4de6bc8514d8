#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string InFunction(const std::string &body) {
  return "!image = tensor<1x4x4x2xi8>\n!zero = tensor<1xi8>\n!row = tensor<4xf32>\n"
         "func.func @f(%image: !image, %zero: !zero, %bias: tensor<1xi32>, %row: !row, %any: tensor<*xf32>) {\n" +
         body + "\nreturn\n}";
}

std::string Shape(const std::string &number) {
  return "%s = tosa.const_shape {values = dense<" + number + "> : tensor<1xindex>} : () -> !tosa.shape<1>\n";
}

std::string Convolution(const std::string &stride, const std::string &result) {
  return "%r = tosa.conv2d %image, %image, %bias, %zero, %zero {acc_type = i32, pad = array<i64: 0, 0, 0, 0>, "
         "dilation = array<i64: 1, 1>, stride = array<i64: " +
         stride + ">} : (!image, !image, tensor<1xi32>, !zero, !zero) -> " + result;
}

TEST(TosaTest, RefusesInvalidOpsWhereTheyStand) {
  const std::string cases[][2] = {
      {"%r = tosa.add %row, %zero : (!row, !zero) -> !row", "its operands to have one element type"},
      {"%r = tosa.abs %row : (!row) -> tensor<5xf32>", "needs its result to be tensor<4xf32>"},
      {"%r = tosa.exp %zero : (!zero) -> !zero", "a tensor of floats"},
      {"%r = tosa.reduce_sum %row {axis = 1 : i32} : (!row) -> tensor<1xf32>", "axis"},
      {"%r = tosa.clamp %row {min_val = 2.0 : f32, max_val = 1.0 : f32} : (!row) -> !row", "at most 'max_val'"},
      {"%r = tosa.maximum %row, %row {nan_mode = SKIP} : (!row, !row) -> !row", "expected one of: PROPAGATE, IGNORE"},
      {"%r = tosa.table %zero, %zero : (!zero, !zero) -> !zero", "a table of 256 entries"},
      {"%r = tosa.transpose %row {perms = array<i32: 1>} : (!row) -> !row", "perms"},
      {Convolution("0, 1", "tensor<1x1x1x1xi32>"), "each number in 'stride'"},
      {Convolution("1, 1", "tensor<1x2x1x1xi32>"), "needs its result to be tensor<1x1x1x1xi32>"},
      {Convolution("1, 1", "tensor<1x1x1x1xf32>"), "all integers or all floats"},
      {Shape("3") + "%r = tosa.reshape %row, %s : (!row, !tosa.shape<1>) -> tensor<3xf32>", "3 elements from 4"},
      {Shape("3") + "%r = tosa.slice %row, %s, %s : (!row, !tosa.shape<1>, !tosa.shape<1>) -> tensor<3xf32>",
       "reaches outside dimension 0"},
      {"%r = tosa.transpose %row, %bias : (!row, tensor<1xi32>) -> !row", "its permutation to be a constant"},
      {"%r = tosa.negate %zero {quantization_info = #tosa.unary_quant<input_zp = 128, output_zp = 0>} : (!zero) -> "
       "!zero",
       "128, which is out of range for i8"},
      {"%r = tosa.abs %any : (tensor<*xf32>) -> !row", "nothing tells the rank of operand 0"},
      {"%r = tosa.variable_read @missing : !row", "which no tosa.variable declares"},
  };
  for (const auto &bad : cases) {
    std::string log = Refusal(InFunction(bad[0]));
    EXPECT_THAT(log, HasSubstr(bad[1]));
    EXPECT_THAT(log, ::testing::ContainsRegex("^in.mlir:[56]:[0-9]+: error: "));
  }
}

TEST(TosaTest, ASizeThatIsComputedIsCheckedToo) {
  EXPECT_THAT(Refusal(InFunction(Shape("3") +
                                 "%t = tosa.add_shape %s, %s : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>\n"
                                 "%r = tosa.reshape %row, %t : (!row, !tosa.shape<1>) -> tensor<?xf32>")),
              HasSubstr("cannot make 6 elements from 4"));
}

TEST(TosaTest, OldSpellingsArePrintedAsTodays) {
  std::string printed =
      Output(InFunction(R"(%r = "tosa.mul"(%row, %row) {shift = 0 : i32} : (!row, !row) -> !row)"), ToMlir());
  EXPECT_THAT(printed, HasSubstr("(tensor<4xf32>, tensor<4xf32>, tensor<1xi8>) -> tensor<4xf32>"));
  EXPECT_EQ(Output(printed, ToMlir()), printed);
}

TEST(TosaTest, OnlyAZeroPointThatIsNotZeroIsSubtracted) {
  std::string lowered = After("lower-tosa", R"(
    func.func @f(%x: tensor<1x4x4xi8>) -> tensor<1x4x4xi32> {
      %r = tosa.matmul %x, %x {quantization_info = #tosa.matmul_quant<a_zp = 3, b_zp = 0>}
          : (tensor<1x4x4xi8>, tensor<1x4x4xi8>) -> tensor<1x4x4xi32>
      return %r : tensor<1x4x4xi32>
    })");
  EXPECT_EQ(Count(lowered, "arith.subi"), 1);
  EXPECT_THAT(lowered, HasSubstr("arith.constant 3 : i32"));
}

TEST(TosaTest, SizesFromOneSourceAreNotTestedForBroadcasting) {
  auto add = [](const std::string &other) {
    return After("lower-tosa", R"(
      func.func @f(%x: tensor<?x8xf32>, %y: tensor<?x8xf32>) -> tensor<?x8xf32> {
        %e = tosa.exp %x : (tensor<?x8xf32>) -> tensor<?x8xf32>
        %r = tosa.add %e, )" + other +
                                   R"( : (tensor<?x8xf32>, tensor<?x8xf32>) -> tensor<?x8xf32>
        return %r : tensor<?x8xf32>
      })");
  };
  EXPECT_EQ(Count(add("%x"), "tensor.extract"), 0);
  EXPECT_EQ(Count(add("%y"), "tensor.extract"), 2);
}

}  // namespace
}  // namespace irc_testing

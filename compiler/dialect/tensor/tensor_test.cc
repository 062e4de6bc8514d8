#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// A function that returns %r.
std::string Giving(const std::string &type, const std::string &body) {
  return "func.func @f(%t: tensor<4x6xf32>, %d: tensor<?x?xf32>, %m: memref<4x6xf32>, %x: f32, %n: index) -> " + type +
         " {\n%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n" + body + "\nreturn %r : " + type +
         "\n}";
}

std::string Folded(const std::string &type, const std::string &body) {
  return After("canonicalize", Giving(type, body));
}

TEST(TensorVerifyTest, WrongOpsAreRefusedForTheirReason) {
  const char *cases[][2] = {
      {"%0 = tensor.empty(%n) : tensor<?x?xf32>", "an operand for each dynamic size: expected 2, got 1"},
      {"%0 = tensor.cast %t : tensor<4x6xf32> to tensor<?x5xf32>", "the shapes differ"},
      {"%0 = tensor.bitcast %t : tensor<4x6xf32> to tensor<4x6xi16>", "of one width"},
      {"%0 = tensor.from_elements %x : tensor<2xf32>", "an operand for each element"},
      {"%0 = tensor.extract_slice %t[2, 0] [3, 1] [1, 1] : tensor<4x6xf32> to tensor<3xf32>", "outside dimension 0"},
      {"%0 = tensor.extract_slice %t[0, 0] [3, 2] [1, 1] : tensor<4x6xf32> to tensor<3xf32>", "to be tensor<3x2xf32>"},
      {"%0 = tensor.collapse_shape %t [[0, 1]] : tensor<4x6xf32> into tensor<20xf32>", "not the product"},
      {"%0 = tensor.concat dim(0) %t, %t : (tensor<4x6xf32>, tensor<4x6xf32>) -> tensor<4x12xf32>",
       "to be tensor<8x6xf32>"},
      {"%0 = tensor.pad %t low[1, 0] high[0, 0] {\n^bb0(%i: index, %j: index):\ntensor.yield %x : f32\n}"
       " : tensor<4x6xf32> to tensor<4x6xf32>",
       "to be tensor<5x6xf32>"},
      {"%0 = tensor.pad %t low[9223372036854775807, 0] high[0, 0] {\n^bb0(%i: index, %j: index):\n"
       "tensor.yield %x : f32\n} : tensor<4x6xf32> to tensor<4x6xf32>",
       "overflows in dimension 0"},
      {"%e = tensor.empty() : tensor<4611686018427387904xi8>\n%0 = tensor.concat dim(0) %e, %e : "
       "(tensor<4611686018427387904xi8>, tensor<4611686018427387904xi8>) -> tensor<9xi8>",
       "overflows in dimension 0"},
      {"%0 = bufferization.to_tensor %m : memref<4x6xf32> to tensor<6x4xf32>", "the shapes differ"},
      {"bufferization.materialize_in_destination %t in %m : (tensor<4x6xf32>, memref<4x6xf32>) -> ()", "'writable'"},
      {"%0 = ml_program.global_load @f : f32", "not an ml_program.global"},
  };
  for (const auto &wrong : cases)
    EXPECT_THAT(Refusal(Giving("f32", wrong[0] + std::string("\n%r = arith.negf %x : f32"))), HasSubstr(wrong[1]));
}

TEST(TensorFoldTest, ASizeComesFromTheOperandsThatMadeIt) {
  std::string printed = Folded("index", R"(
    %e = tensor.empty(%n) : tensor<3x?xf32>
    %s = tensor.extract_slice %e[0, 0] [1, %n] [1, 1] : tensor<3x?xf32> to tensor<?xf32>
    %u = tensor.insert %x into %s[%c0] : tensor<?xf32>
    %r = tensor.dim %u, %c0 : tensor<?xf32>)");
  EXPECT_THAT(printed, HasSubstr("return %n"));
  printed = Folded("index", R"(
    %c = tensor.cast %t : tensor<4x6xf32> to tensor<?x?xf32>
    %p = tensor.pad %c low[1, 0] high[2, 0] {
    ^bb0(%i: index, %j: index):
      tensor.yield %x : f32
    } : tensor<?x?xf32> to tensor<?x?xf32>
    %flat = tensor.collapse_shape %p [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>
    %r = tensor.dim %flat, %c0 : tensor<?xf32>)");
  EXPECT_THAT(printed, HasSubstr("%r = arith.constant 42 : index"));
}

TEST(TensorFoldTest, ReshapesCancelOnlyIfTheSizesMustComeBack) {
  std::string flat = "%flat = tensor.collapse_shape %d [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>\n";
  std::string expand =
      " = tensor.expand_shape %flat [[0, 1]] output_shape [%n, %n] : tensor<?xf32> into tensor<?x?xf32>";
  EXPECT_THAT(Folded("tensor<?x?xf32>", flat + "%r" + expand), HasSubstr("expand_shape"));
  EXPECT_THAT(
      Folded("tensor<?xf32>",
             flat + "%e" + expand + "\n%r = tensor.collapse_shape %e [[0, 1]] : tensor<?x?xf32> into tensor<?xf32>"),
      Not(HasSubstr("expand_shape")));
}

TEST(TensorFoldTest, OnlyASliceOfEverythingIsItsSource) {
  std::string sizes = "%a = tensor.dim %d, %c0 : tensor<?x?xf32>\n%b = tensor.dim %d, %c1 : tensor<?x?xf32>\n";
  std::string slice = sizes + "%r = tensor.extract_slice %d[0, %c0] ",
              rest = " [1, 1] : tensor<?x?xf32> to tensor<?x?xf32>";
  EXPECT_THAT(Folded("tensor<?x?xf32>", slice + "[%a, %b]" + rest), HasSubstr("return %d"));
  EXPECT_THAT(Folded("tensor<?x?xf32>", slice + "[%a, %a]" + rest), HasSubstr("extract_slice"));
}

TEST(TensorFoldTest, ElementsAreReadThroughReshapesAndUnrelatedInserts) {
  std::string inserted = R"(
    %k = arith.constant dense<[1.0, 2.0, 3.0, 4.0]> : tensor<4xf32>
    %e = tensor.expand_shape %k [[0, 1]] output_shape [2, 2] : tensor<4xf32> into tensor<2x2xf32>
    %u = tensor.insert %x into %e[%c0, %c1] : tensor<2x2xf32>
    %r = tensor.extract %u)";
  EXPECT_THAT(Folded("f32", inserted + "[%c1, %c0] : tensor<2x2xf32>"), HasSubstr("%r = arith.constant 3.0"));
  EXPECT_THAT(Folded("f32", inserted + "[%c0, %c1] : tensor<2x2xf32>"), HasSubstr("return %x"));
  EXPECT_THAT(Folded("f32", inserted + "[%n, %c1] : tensor<2x2xf32>"), HasSubstr("tensor.extract"));
}

TEST(MlProgramTest, WhatCannotBeCompiledIsRefused) {
  EXPECT_THAT(Refusal("ml_program.global public mutable @g : tensor<?xi32>"), HasSubstr("static shape"));
  EXPECT_THAT(Refusal("ml_program.subgraph @f() -> i32 {\n%0 = arith.addi %1, %1 : i32\n%1 = arith.addi %0, %0 : i32\n"
                      "ml_program.output %1 : i32\n}"),
              HasSubstr("depends on itself"));
}

TEST(MlProgramTest, AnUnusedGlobalIsNoObstacle) {
  EXPECT_THAT(Output("ml_program.global private mutable @seed : tensor<?xi64>\nfunc.func @f() { return }", ToC()),
              Not(HasSubstr("seed")));
}

TEST(MlProgramTest, TheHostDefinesAnExternGlobal) {
  EXPECT_THAT(Output("ml_program.global private @w(#ml_program.extern<tensor<4xf32>>) : tensor<4xf32>\n" +
                         Giving("tensor<4xf32>", "%r = ml_program.global_load_const @w : tensor<4xf32>"),
                     ToC()),
              HasSubstr("extern const float w[4];"));
}

}  // namespace
}  // namespace irc_testing

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string InFunction(const std::string &body) {
  return "func.func private @g(i32)\n"
         "func.func @f(%b: i1, %x: i32, %y: f32, %i: index, %m: memref<4x8xf32>, %u: memref<*xf32>) {\n" +
         body + "\nreturn\n}";
}

TEST(VerifyTest, AnErrorSaysWhatWasFoundAndWanted) {
  std::string log = Refusal(InFunction("%v = memref.load %m[%i] : memref<4x8xf32>"));
  EXPECT_THAT(log, HasSubstr("in.mlir:3:6: error: 'memref.load' op needs one index per dimension: expected 2, got 1"));
  EXPECT_THAT(log, HasSubstr("note: the memref has type memref<4x8xf32>"));
}

TEST(VerifyTest, WrongOpsAreRefusedForTheirReason) {
  const char *cases[][2] = {
      {"%0 = arith.addi %y, %y : f32", "signless integer"},
      {"%0 = arith.addi %x, %i : i32", "the type of 'lhs'"},
      {"%0 = arith.extsi %x : i32 to i8", "must be wider"},
      {"%0 = arith.bitcast %x : i32 to f64", "widths must be equal"},
      {"%0 = \"arith.cmpi\"(%x, %x) <{predicate = 10}> : (i32, i32) -> i1", "attribute 'predicate'"},
      {"%0 = arith.addi %1, %x : i32\n%1 = arith.addi %x, %x : i32", "does not dominate"},
      {"cf.cond_br %b, ^a, ^b\n^a:\n%0 = arith.addi %x, %x : i32\ncf.br ^b\n^b:\ncall @g(%0) : (i32) -> ()",
       "does not dominate"},
      {"cf.br ^a(%x : i32)\n^a(%0: f32):", "arguments of its successor"},
      {"return", "must be the last op"},
      {"call @g(%y) : (f32) -> ()", "its arguments to be (i32)"},
      {"call @missing() : () -> ()", "not a function"},
      {"%0 = scf.if %b -> i32 { scf.yield %x : i32 }", "needs an else"},
      {"%0 = scf.for %k = %i to %i step %i iter_args(%a = %x) -> i32 { scf.yield %y : f32 }", "values that it yields"},
      {"scf.index_switch %i case 1 {} case 1 {} default {}", "case 1 twice"},
      {"scf.yield\n^a:", "directly inside"},
      {"scf.for %k = %i to %i step %i { affine.for %j = 0 to %k {} }", "as a symbol"},
      {"%0 = memref.alloc() : memref<?xi8>", "each dynamic size"},
      {"%0 = memref.cast %m : memref<4x8xf32> to memref<8x4xf32>", "shapes differ"},
      {"%0 = memref.subview %m[1, 0] [2, 8] [1, 1] : memref<4x8xf32> to memref<2x8xf32>", "strided<[8, 1], offset: 8>"},
      {"%0 = memref.subview %m[0, 0] [5, 8] [1, 1] : memref<4x8xf32> to memref<5x8xf32>", "outside dimension 0"},
      {"%0 = memref.collapse_shape %m [[0, 1]] : memref<4x8xf32> into memref<33xf32>", "product of its group"},
      {"%0 = memref.atomic_rmw addi %y, %m[%i, %i] : (f32, memref<4x8xf32>) -> f32", "cannot apply 'addi'"},
      {"%0 = complex.constant [1.0, 2.0] : complex<f32>", "parts of type f32"},
  };
  for (auto [body, reason] : cases) EXPECT_THAT(Refusal(InFunction(body), ToMlir()), HasSubstr(reason));
}

TEST(VerifyTest, AViewKnowsJustWhatFollowsFromItsSource) {
  const std::string offset = "%v = memref.cast %m : memref<4x8xf32> to memref<4x8xf32, strided<[?, 1], offset: ?>>\n";
  const char *cases[][2] = {
      {"%0 = memref.subview %m[%i, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32>", "strided<[1], offset: ?>"},
      {"%0 = memref.subview %m[0, 0] [1, 8] [1, 1] : memref<4x8xf32> to memref<8xf32, strided<[1], offset: ?>>",
       "would be strided<[1]>"},
      {"%0 = memref.collapse_shape %m [[0, 1]] : memref<4x8xf32> into memref<32xf32, strided<[?]>>", "the identity"},
      {"%0 = memref.collapse_shape %v [[0, 1]] : memref<4x8xf32, strided<[?, 1], offset: ?>> into memref<32xf32>",
       "strided<[1], offset: ?>"},
      {"%0 = memref.transpose %v (i, j) -> (j, i) : memref<4x8xf32, strided<[?, 1], offset: ?>> to memref<8x4xf32, "
       "strided<[1, 8], offset: ?>>",
       "strided<[1, ?], offset: ?>"},
      {"%w = ub.poison : memref<?x4xf32, strided<[8, 1]>>\n"
       "%0 = memref.collapse_shape %w [[0, 1]] : memref<?x4xf32, strided<[8, 1]>> into memref<?xf32, strided<[1]>>",
       "not contiguous"},
  };
  for (auto [body, reason] : cases) EXPECT_THAT(Refusal(InFunction(offset + body), ToMlir()), HasSubstr(reason));
}

TEST(VerifyTest, AttributesThatMeanNothingAreRefused) {
  const char *cases[][2] = {
      {"cf.cond_br %b weights([0, 0]), ^a, ^a\n^a:", "a weight that is not zero"},
      {"scf.forall (%k) in (4) {} {mapping = [#gpu.thread<x>, #gpu.thread<y>]}", "expected 1, got 2"},
      {"%0 = ub.poison {a = distinct[0]<1>, b = distinct[0]<2>} : i32", "held 1 : i64 before"},
      {"%0 = ub.poison {a = array<i1: 1>} : i32", "true or false"},
      {"%0 = ub.poison : i32 loc(\"a\":-1:2)", "a line or a column"},
      {"%0 = arith.constant -0 : i32", "no negative zero"},
  };
  for (auto [body, reason] : cases) EXPECT_THAT(Refusal(InFunction(body), ToMlir()), HasSubstr(reason));
}

std::string BatchProduct(const std::string &lhs, const std::string &type, const std::string &result = "b, m, n") {
  auto map = [](const std::string &results) { return "affine_map<(b, m, n, k) -> (" + results + ")>"; };
  return "func.func @f(%a: " + type + ", %c: memref<2x2x2xf32>) {\nlinalg.batch_matmul indexing_maps = [" + map(lhs) +
         ", " + map("b, k, n") + ", " + map(result) + "] ins(%a, %c : " + type +
         ", memref<2x2x2xf32>) outs(%c : memref<2x2x2xf32>)\nreturn\n}";
}

TEST(VerifyTest, AProductMayTransposeItsMatricesOrRepeatThem) {
  EXPECT_THAT(Output(BatchProduct("b, k, m", "memref<2x2x2xf32>"), ToMlir()), HasSubstr("(d0, d3, d1)"));
  EXPECT_THAT(Output(BatchProduct("b, k", "memref<2x2xf32>"), ToMlir()), HasSubstr("(d0, d3)"));
  EXPECT_THAT(Refusal(BatchProduct("m, b, k", "memref<2x2x2xf32>")), HasSubstr("indexing map 0"));
  EXPECT_THAT(Refusal(BatchProduct("b, m", "memref<2x2xf32>")), HasSubstr("keeps the summed loop"));
  EXPECT_THAT(Refusal(BatchProduct("k", "memref<2xf32>", "b, n, m")), HasSubstr("indexing map 2"));
}

TEST(VerifyTest, AnEnumMayBeAnAliasOrHaveItsLongForm) {
  std::string printed = Output("#fast = #arith.fastmath<fast>\n" +
                                   InFunction("%0 = arith.addf %y, %y fastmath #fast : f32\n"
                                              "%1 = arith.mulf %y, %y {fastmath = #arith<fastmath<nnan>>} : f32"),
                               ToMlir());
  EXPECT_THAT(printed, HasSubstr("arith.addf %y, %y fastmath<fast>"));
  EXPECT_THAT(printed, HasSubstr("arith.mulf %y, %y fastmath<nnan>"));
}

TEST(VerifyTest, ABufferLayoutIsALayout) {
  EXPECT_THAT(Refusal("func.func private @f(tensor<2xf32> {bufferization.buffer_layout = 1})"),
              HasSubstr("the layout of a memref"));
}

TEST(VerifyTest, Symbols) {
  EXPECT_THAT(Refusal("func.func private @a()\nmemref.global @a : memref<i8>"), HasSubstr("redefinition of symbol @a"));
  EXPECT_THAT(Refusal("func.func @a()"), HasSubstr("must be declared private"));
}

}  // namespace
}  // namespace irc_testing

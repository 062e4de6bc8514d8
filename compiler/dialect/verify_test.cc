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

TEST(VerifyTest, Symbols) {
  EXPECT_THAT(Refusal("func.func private @a()\nmemref.global @a : memref<i8>"), HasSubstr("redefinition of symbol @a"));
  EXPECT_THAT(Refusal("func.func @a()"), HasSubstr("must be declared private"));
}

}  // namespace
}  // namespace irc_testing

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// What is left of `%r = OP %a, %b` on constants.
std::string Folded(const std::string &op, const std::string &a, const std::string &b, const std::string &type,
                   uint32_t index_bits = 0) {
  IrcOptions options = ToMlir("canonicalize");
  options.index_bits = index_bits;
  return Output("func.func @f() -> " + type + " {\n%a = arith.constant " + a + " : " + type + "\n%b = arith.constant " +
                    b + " : " + type + "\n%r = " + op + " %a, %b : " + type + "\nreturn %r : " + type + "\n}",
                options);
}

TEST(FoldTest, IntegersAreExactAtAnyWidth) {
  EXPECT_THAT(Folded("arith.muli", "100", "3", "i8"), HasSubstr("%r = arith.constant 44 : i8"));
  EXPECT_THAT(Folded("arith.floordivsi", "-7", "2", "i65"), HasSubstr("%r = arith.constant -4 : i65"));
  EXPECT_THAT(Folded("arith.shli", "1", "100", "i128"), HasSubstr("1267650600228229401496703205376"));
}

TEST(FoldTest, WhatIsUndefinedStays) {
  EXPECT_THAT(Folded("arith.divui", "1", "0", "i32"), HasSubstr("arith.divui"));
  EXPECT_THAT(Folded("arith.shli", "1", "32", "i32"), HasSubstr("arith.shli"));
}

TEST(FoldTest, AnIndexIsFoldedOnlyIfBothWidthsAgree) {
  EXPECT_THAT(Folded("arith.addi", "4000000000", "1", "index"), HasSubstr("%r = arith.constant 4000000001"));
  EXPECT_THAT(Folded("arith.divui", "-2", "3", "index"), HasSubstr("%r = arith.constant 6148914691236517204"));
  EXPECT_THAT(Folded("arith.shrui", "-1", "1", "index"), HasSubstr("arith.shrui"));
  EXPECT_THAT(Folded("arith.shrui", "-1", "1", "index", 32), HasSubstr("%r = arith.constant 2147483647"));
  EXPECT_THAT(Folded("arith.shrui", "-1", "1", "index", 64), HasSubstr("%r = arith.constant 9223372036854775807"));
}

TEST(FoldTest, FloatsRoundToTheirOwnFormat) {
  EXPECT_THAT(Folded("arith.addf", "2048.0", "1.0", "f16"), HasSubstr("%r = arith.constant 2048.0"));
  EXPECT_THAT(Folded("arith.minimumf", "0.0", "-0.0", "f32"), HasSubstr("arith.constant -0.0"));
  EXPECT_THAT(Folded("math.powf", "2.0", "0.3", "f64"), HasSubstr("math.powf"));
}

TEST(FoldTest, OnlyANeutralInfinityIsDropped) {
  auto with_negative_infinity = [](const std::string &op) {
    return After("canonicalize", "func.func @f(%x: f32) -> f32 {\n%c = arith.constant 0xFF800000 : f32\n%r = " + op +
                                     " %c, %x : f32\nreturn %r : f32\n}");
  };
  EXPECT_THAT(with_negative_infinity("arith.maximumf"), HasSubstr("return %x"));
  EXPECT_THAT(with_negative_infinity("arith.minimumf"), HasSubstr("arith.minimumf"));
  // Of NaN and -inf, this gives -inf.
  EXPECT_THAT(with_negative_infinity("arith.maxnumf"), HasSubstr("arith.maxnumf"));
}

TEST(FoldTest, AnUnreadBufferStaysIfWhatFreesItFreesAnother) {
  std::string printed = After("canonicalize", R"(
    func.func @f(%other: memref<2xf32>, %c: i1) {
      %unread = memref.alloc() : memref<2xf32>
      bufferization.dealloc (%unread, %other : memref<2xf32>, memref<2xf32>) if (%c, %c)
      return
    })");
  EXPECT_THAT(printed, HasSubstr("bufferization.dealloc (%unread, %other"));
}

TEST(FoldTest, Identities) {
  std::string printed = After("canonicalize", R"(
    func.func @f(%x: i32, %y: f32) -> (i32, f32, f32) {
      %c2 = arith.constant 2 : i32
      %zero = arith.constant 0.0 : f32
      %0 = arith.addi %c2, %x : i32
      %1 = arith.subi %0, %c2 : i32
      %kept = arith.addf %y, %zero : f32
      %2 = arith.subf %y, %zero : f32
      return %1, %kept, %2 : i32, f32, f32
    })");
  EXPECT_THAT(printed, HasSubstr("return %x, %kept, %y"));
}

}  // namespace
}  // namespace irc_testing

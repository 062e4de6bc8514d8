#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// Applies `op` to the argument and the last result, `times` times.
std::string Chain(const std::string &type, const std::string &op, int times) {
  std::string source = "func.func @f(%v0: " + type + ") -> " + type + " {\n";
  for (int i = 0; i < times; i++)
    source += "%v" + std::to_string(i + 1) + " = " + op + " %v" + std::to_string(i) + ", %v0 : " + type + "\n";
  return source + "return %v" + std::to_string(times) + " : " + type + "\n}";
}

TEST(LowerVectorsTest, ASmallVectorIsPiecesWithNoLoop) {
  std::string c = Output(Chain("vector<3x8xf32>", "arith.addf", 1), ToC());
  EXPECT_EQ(Count(c, "irc_f32x8_add("), 3u);
  EXPECT_THAT(c, Not(HasSubstr("for (")));
}

TEST(LowerVectorsTest, ALargeVectorIsALoop) {
  EXPECT_EQ(Count(Output(Chain("vector<64x64xf32>", "arith.addf", 1), ToC()), "irc_f32x16_add("), 1u);
}

TEST(LowerVectorsTest, AResultTakesTheArrayOfADeadOperand) {
  EXPECT_EQ(Count(Output(Chain("vector<1000xf64>", "math.atan2", 20), ToC()), "[1000];"), 2u);
}

TEST(LowerVectorsTest, WhatCannotBeCompiledIsRefusedWhereItIs) {
  EXPECT_THAT(Refusal(Chain("vector<[4]xf32>", "arith.addf", 1)), HasSubstr("in.mlir:1:1: error: cannot compile"));
  EXPECT_THAT(Refusal("func.func @f() -> index {\n%n = vector.vscale\nreturn %n : index }"),
              HasSubstr("in.mlir:2:6: error: 'vector.vscale' op cannot be compiled: C99 has no scalable vectors"));
  EXPECT_THAT(Refusal(Chain("vector<256x257xf32>", "arith.addf", 1)), HasSubstr("the limit of 256 KiB"));
}

TEST(LowerVectorsTest, AFunctionHasALimitOnItsStack) {
  std::string source = "func.func @f(%v: vector<256x256xf32>) {\n";
  for (int i = 0; i < 20; i++) {
    std::string name = "%r" + std::to_string(i);
    source += name + " = math.sin %v : vector<256x256xf32>\nvector.print " + name + " : vector<256x256xf32>\n";
  }
  IrcOptions options = {};
  EXPECT_THAT(Refusal(source + "return }", options), HasSubstr("more than 4194304 bytes of stack"));
}

}  // namespace
}  // namespace irc_testing

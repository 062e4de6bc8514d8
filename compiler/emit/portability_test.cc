// What the C avoids for compilers and systems that the tests cannot run.
#include <algorithm>
#include <string>

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string Unoptimized(const std::string &source) { return Output(source, IrcOptions{}); }

int DeepestBraces(const std::string &c) {
  int depth = 0, deepest = 0;
  for (char letter : c) {
    depth += (letter == '{') - (letter == '}');
    deepest = std::max(deepest, depth);
  }
  return deepest;
}

TEST(MsvcTest, NothingIsDividedByAConstantZero) {
  std::string c = Unoptimized(R"(
    func.func @f(%x: f32) -> (f32, f32, f32) {
      %one = arith.constant 1.0 : f32
      %zero = arith.constant 0.0 : f32
      %0 = arith.divf %one, %zero : f32
      %1 = arith.negf %zero : f32
      %2 = arith.divf %x, %1 : f32
      %3 = arith.divf %x, %one : f32
      return %0, %2, %3 : f32, f32, f32
    })");
  EXPECT_THAT(c, HasSubstr("irc_f32_divide(1.0f, 0.0f)"));
  EXPECT_THAT(c, HasSubstr("irc_f32_divide(x, -0.0f)"));
  EXPECT_THAT(c, HasSubstr("x / 1.0f"));
}

TEST(MsvcTest, AParallelLoopDeclaresNoVariableAndRestrictIsRespelt) {
  std::string c = Output(R"(
    func.func @f(%m: memref<?xindex> {llvm.noalias}, %n: index) {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      scf.parallel (%i) = (%c0) to (%n) step (%c1) {
        memref.store %i, %m[%i] : memref<?xindex>
      }
      return
    })",
                         ToC());
  EXPECT_THAT(c, HasSubstr("  irc_index i;\n#ifdef _OPENMP\n#pragma omp parallel for"));
  EXPECT_THAT(c, HasSubstr("#endif\n  for (i = 0; "));
  EXPECT_THAT(c, HasSubstr("defined(_MSC_VER)\n#define restrict __restrict\n"));
}

TEST(MsvcTest, ALongChainOfConditionalsDoesNotNest) {
  constexpr int kLinks = 300;
  std::string source = "func.func private @g()\nfunc.func @f(%c: i1) {\n";
  for (int i = 0; i < kLinks; i++) source += "scf.if %c { func.call @g() : () -> () } else {\n";
  source += std::string(kLinks, '}') + " return }";
  EXPECT_LT(DeepestBraces(Unoptimized(source)), 50);
}

TEST(ShortIntTest, ConstantsAreWidenedBeforeTheyAreCombined) {
  std::string c = Unoptimized(R"(
    func.func @f() -> i32 {
      %one = arith.constant 1 : i32
      %twenty = arith.constant 20 : i32
      %0 = arith.shli %one, %twenty : i32
      return %0 : i32
    })");
  EXPECT_THAT(c, HasSubstr("(uint32_t)1u << 20"));
}

TEST(ExcessPrecisionTest, OnlyAnInexactLiteralIsCast) {
  std::string c = Unoptimized(R"(
    func.func @f(%c: i1) -> f32 {
      %tenth = arith.constant 0.1 : f32
      %half = arith.constant 0.5 : f32
      %0 = arith.select %c, %tenth, %half : f32
      return %0 : f32
    })");
  EXPECT_THAT(c, HasSubstr("c ? (float)0.1f : 0.5f"));
}

TEST(NamesTest, OpsOfLibmNeedNoHeaderAndPrivateSymbolsHaveAPrefix) {
  std::string c = Unoptimized(R"(
    func.func private @mergesort(%x: f32) -> f32 {
      %0 = math.exp %x : f32
      return %0 : f32
    }
    func.func @wait(%x: f32) -> f32 {
      %0 = call @mergesort(%x) : (f32) -> f32
      return %0 : f32
    })");
  EXPECT_THAT(c, Not(HasSubstr("#include <")));
  EXPECT_THAT(c, HasSubstr("static float mlir_mergesort(float x) {"));
  EXPECT_THAT(c, HasSubstr("\nfloat wait(float x) {"));
}

TEST(NamesTest, AHeaderIsKeptFromPublicAndLocalNames) {
  std::string c = Unoptimized(R"(
    func.func private @exit(i32)
    func.func @wait(%sa_handler: i32) {
      call @exit(%sa_handler) : (i32) -> ()
      return
    })");
  EXPECT_THAT(c, HasSubstr("#define wait(...) irc_hidden_wait(__VA_ARGS__)\n#include <stdlib.h>\n"));
  EXPECT_THAT(c, HasSubstr("#undef wait\n"));
  EXPECT_THAT(c, HasSubstr("#undef sa_handler\n"));
}

}  // namespace
}  // namespace irc_testing

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// `nest` may use the matrices %a, %b and %c, of which only %a and %b may overlap.
std::string Optimized(const std::string &nest) {
  return After("lower-affine,canonicalize,licm,cse,optimize-loops", R"(
    !M = memref<?x?xf64>
    func.func @f(%n: index, %a: !M, %b: !M, %c: !M {llvm.noalias}) {
      )" + nest + "\nreturn\n}");
}

// `target` += `x` * `y`
std::string Update(const std::string &target, const std::string &x, const std::string &y) {
  return "%x = affine.load " + x + " : !M\n%y = affine.load " + y + " : !M\n%old = affine.load " + target +
         " : !M\n%p = arith.mulf %x, %y : f64\n%new = arith.addf %old, %p : f64\naffine.store %new, " + target +
         " : !M\n";
}

std::string Nest(const std::string &j_range, const std::string &k_range, const std::string &body) {
  return "affine.for %i = 0 to %n { affine.for %j = " + j_range + " { affine.for %k = " + k_range + " {\n" + body +
         "}}}";
}

const char kFromI[] = "affine_map<(i) -> (i)>(%i) to %n", kUpToI[] = "0 to affine_map<(i) -> (i)>(%i)";

TEST(LoopsTest, ARectangularProductIsRaised) {
  std::string printed = Optimized(Nest("0 to %n", "0 to %n", Update("%c[%i, %j]", "%a[%i, %k]", "%b[%k, %j]")));
  EXPECT_THAT(printed, HasSubstr("linalg.generic"));
  EXPECT_THAT(printed, Not(HasSubstr("scf.for")));
}

TEST(LoopsTest, MemrefsThatMayOverlapAreTestedFirst) {
  std::string printed = Optimized(Nest("0 to %n", "0 to %n", Update("%a[%i, %j]", "%c[%i, %k]", "%b[%k, %j]")));
  EXPECT_THAT(printed, ::testing::ContainsRegex("cmpi ule.*linalg.generic.*else.*scf.for"));
}

TEST(LoopsTest, BoundsShowThatTripsAreIndependent) {
  const std::string update = Update("%c[%i, %j]", "%c[%i, %k]", "%c[%k, %j]");
  EXPECT_THAT(Optimized(Nest(kFromI, kUpToI, update)), HasSubstr("%lane"));
  EXPECT_THAT(Optimized(Nest("0 to %n", kUpToI, update)), Not(HasSubstr("%lane")));
}

TEST(LoopsTest, OnlyIndependentTripsGetThreads) {
  auto rows = [](const std::string &source) {
    return Optimized("affine.for %i = 1 to %n { affine.for %j = 1 to %n {\n" +
                     Update("%c[%i * 2, %j]", source, "%a[%i, %j]") + "}}");
  };
  EXPECT_THAT(rows("%c[%i * 2, %j - 1]"), HasSubstr("low.parallel"));
  EXPECT_THAT(rows("%c[%i * 2 - 1, %j]"), HasSubstr("low.parallel"));
  EXPECT_THAT(rows("%c[%i * 2 - 2, %j]"), Not(HasSubstr("low.parallel")));
}

// A loop over %m in which `step` takes %sum and %x to %next.
bool IsSplit(const std::string &step, bool is_fast = false) {
  IrcOptions options = ToMlir("split-sums");
  options.has_fast_floats = is_fast;
  return Count(Output(R"(
    func.func @f(%m: memref<?x?xf32>, %lo: index, %hi: index, %first: f32) -> f32 {
      %one = arith.constant 1 : index
      %total = scf.for %i = %lo to %hi step %one iter_args(%sum = %first) -> f32 {
        %x = memref.load %m[%lo, %i] : memref<?x?xf32>
        )" + step + "\nscf.yield %next : f32\n}\nreturn %total : f32\n}",
                      options),
               "low.local");
}

TEST(LoopsTest, ASumIsSplitOnlyWithLeave) {
  EXPECT_FALSE(IsSplit("%next = arith.addf %sum, %x : f32"));
  EXPECT_TRUE(IsSplit("%next = arith.addf %sum, %x : f32", true));
  EXPECT_TRUE(IsSplit("%next = arith.subf %sum, %x fastmath<reassoc> : f32"));
  EXPECT_TRUE(IsSplit("%next = arith.maximumf %x, %sum : f32"));
}

TEST(LoopsTest, ARecurrenceIsNotASum) {
  EXPECT_FALSE(IsSplit("%next = arith.subf %x, %sum : f32", true));
  EXPECT_FALSE(IsSplit("%next = arith.addf %sum, %sum : f32", true));
  EXPECT_FALSE(IsSplit("%p = arith.mulf %sum, %x : f32\n%next = arith.addf %p, %x : f32", true));
  EXPECT_FALSE(IsSplit("%next = arith.addf %sum, %x : f32\nmemref.store %next, %m[%hi, %i] : memref<?x?xf32>", true));
}

}  // namespace
}  // namespace irc_testing

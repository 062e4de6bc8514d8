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

TEST(LoopsTest, ATiledLoopKeepsItsThreads) {
  auto tiles = [](const std::string &length) {
    return Optimized("affine.for %t = 0 to %n step 32 { affine.for %i = affine_map<(t) -> (t)>(%t) to min " +
                     ("affine_map<(t)[n] -> (t + " + length + ", n)>(%t)[%n] { affine.for %j = 0 to 4 {\n") +
                     Update("%c[%i, %j]", "%a[%i, %j]", "%a[%i, %j]") + "}}}");
  };
  EXPECT_THAT(tiles("32"), HasSubstr("low.parallel"));
  EXPECT_THAT(tiles("33"), Not(HasSubstr("low.parallel")));
}

// Whether a loop over %i that updates this element of %c gets threads.
bool IsParallel(const std::string &target, const std::string &source, const std::string &guard = "0 >= 0") {
  return Count(Optimized("affine.for %i = 0 to %n { affine.if affine_set<(i) : (" + guard + ")>(%i) {\n" +
                         Update("%c[" + target + "]", "%c[" + source + "]", "%a[0, 0]") + "}}"),
               "low.parallel");
}

TEST(LoopsTest, QuotientsAndRemaindersAreUnderstood) {
  EXPECT_TRUE(IsParallel("%i floordiv 3, %i mod 3", "%i floordiv 3, 3"));
  EXPECT_FALSE(IsParallel("%i floordiv 3, %i mod 3", "%i floordiv 3, 2"));
  EXPECT_FALSE(IsParallel("%i floordiv 4, %i mod 3", "%i floordiv 4, 3"));
  EXPECT_FALSE(IsParallel("%i ceildiv 2, 0", "0, 1"));
}

TEST(LoopsTest, ConditionsAreUnderstood) {
  EXPECT_TRUE(IsParallel("%i, 0", "4, 0", "i - 5 >= 0"));
  EXPECT_FALSE(IsParallel("%i, 0", "4, 0", "i - 4 >= 0"));
}

TEST(LoopsTest, RowsOfASubstitutionAreJammed) {
  auto solve = [](const std::string &known) {
    return Optimized(std::string("affine.for %i = 0 to %n { affine.for %j = ") + kUpToI + " {\n" +
                     Update("%c[0, %i]", "%a[%i, %j]", known) + "}}");
  };
  EXPECT_THAT(solve("%c[0, %j]"), HasSubstr("%strip"));
  EXPECT_THAT(solve("%c[0, %i - %j - 1]"), Not(HasSubstr("%strip")));
}

TEST(LoopsTest, ARecurrenceIsSkewedOnlyIfItsDistancesAreBounded) {
  auto sweep = [](const std::string &above) {
    return Optimized("affine.for %i = 1 to %n { affine.for %j = 1 to %n {\n" +
                     Update("%c[%i, %j]", "%c[%i, %j - 1]", above) + "}}");
  };
  EXPECT_THAT(sweep("%c[%i - 1, %j + 2]"), HasSubstr("%strip"));
  EXPECT_THAT(sweep("%c[%i - 1, %j * 2]"), Not(HasSubstr("%strip")));
}

TEST(LoopsTest, AStencilIsTiledInTimeOnlyIfItLeavesTheCache) {
  auto steps = [](const std::string &size, const std::string &below) {
    const std::string sweep = "affine.for %i = 1 to " + size + " { affine.for %j = 0 to " + size + " {\n";
    return Optimized("affine.for %t = 0 to %n {" + sweep + Update("%c[%i, %j]", "%a[%i - 1, %j]", below) + "}}" +
                     sweep + Update("%a[%i, %j]", "%c[%i - 1, %j]", "%c[%i + 1, %j]") + "}}}");
  };
  EXPECT_THAT(steps("1000", "%a[%i + 1, %j]"), HasSubstr("irc_has_threads"));
  EXPECT_THAT(steps("100", "%a[%i + 1, %j]"), Not(HasSubstr("irc_has_threads")));
  EXPECT_THAT(steps("1000", "%a[1000 - %i, %j]"), Not(HasSubstr("irc_has_threads")));
}

// An interval's entry is combined with its neighbour's by `first`, and then with all its parts by `second`.
bool IntervalsGetLanes(const std::string &first, const std::string &second) {
  return Count(After("lower-affine,canonicalize,licm,cse,optimize-loops", R"(
    !M = memref<?x?xi32>
    func.func @f(%n: index, %m: !M) {
      affine.for %j = 1 to %n {
        %old = affine.load %m[0, %j] : !M
        %left = affine.load %m[0, %j - 1] : !M
        %new = arith.)" + first + R"( %old, %left : i32
        affine.store %new, %m[0, %j] : !M
        affine.for %k = 0 to affine_map<(j) -> (j)>(%j) {
          %best = affine.load %m[0, %j] : !M
          %x = affine.load %m[0, %k] : !M
          %y = affine.load %m[%k + 1, %j] : !M
          %parts = arith.addi %x, %y : i32
          %next = arith.)" + second + R"( %best, %parts : i32
          affine.store %next, %m[0, %j] : !M
        }
      }
      return
    })"),
               "%lane");
}

TEST(LoopsTest, OnlyUpdatesByOneOperatorChangePlaces) {
  EXPECT_TRUE(IntervalsGetLanes("maxsi", "maxsi"));
  EXPECT_FALSE(IntervalsGetLanes("minsi", "maxsi"));
  EXPECT_FALSE(IntervalsGetLanes("divsi", "divsi"));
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

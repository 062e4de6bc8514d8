#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

TEST(TransformTest, CanonicalizeFollowsKnownBranches) {
  std::string printed = After("canonicalize", R"(
    func.func @f(%x: i32, %y: i32) -> i32 {
      %true = arith.constant true
      cf.cond_br %true, ^a(%x : i32), ^a(%y : i32)
    ^a(%z: i32):
      %r = scf.if %true -> i32 { scf.yield %z : i32 } else { scf.yield %y : i32 }
      return %r : i32
    })");
  EXPECT_THAT(printed, HasSubstr("-> i32 {\n    func.return %x : i32\n  }"));
}

TEST(TransformTest, ConstantsCrossLoopsAndPrivateCalls) {
  std::string printed = After("sccp,dce", R"(
    func.func private @square(%x: i32) -> i32 {
      %0 = arith.muli %x, %x : i32
      return %0 : i32
    }
    func.func @f(%n: index, %unknown: i32) -> (i32, i32, i32) {
      %one = arith.constant 1 : i32
      %same, %grows, %mixed = scf.for %i = %n to %n step %n iter_args(%a = %one, %b = %one, %c = %one) -> (i32, i32, i32) {
        %0 = func.call @square(%a) : (i32) -> i32
        %1 = arith.addi %b, %one : i32
        scf.yield %0, %1, %unknown : i32, i32, i32
      }
      return %same, %grows, %mixed : i32, i32, i32
    })");
  EXPECT_THAT(printed, HasSubstr("%same = arith.constant 1 : i32"));
  EXPECT_THAT(printed, HasSubstr("%grows, %mixed = scf.for"));
}

TEST(TransformTest, CseNeedsDominance) {
  std::string printed = After("cse", R"(
    func.func @f(%c: i1, %x: i32, %y: i32) {
      %0 = arith.addi %x, %y : i32
      scf.if %c {
        %1 = arith.addi %y, %x : i32
        %2 = arith.muli %x, %y : i32
      }
      %3 = arith.muli %x, %y : i32
      return
    })");
  EXPECT_EQ(Count(printed, "arith.addi"), 1u);
  EXPECT_EQ(Count(printed, "arith.muli"), 2u);
}

TEST(TransformTest, DceBreaksCyclesButKeepsEffects) {
  std::string printed = After("dce", R"(
    func.func @f(%c: i1, %x: i32) {
      cf.br ^loop(%x : i32)
    ^loop(%dead: i32):
      %0 = arith.addi %dead, %x : i32
      vector.print %x : i32
      cf.cond_br %c, ^loop(%0 : i32), ^end
    ^end:
      return
    })");
  EXPECT_THAT(printed, Not(HasSubstr("%dead")));
  EXPECT_THAT(printed, HasSubstr("vector.print"));
}

constexpr char kCalls[] = R"(
  func.func private @unused() { func.call @unused() : () -> () return }
  func.func private @first(%x: i32, %ignored: i32) -> (i32, i32) { return %x, %x : i32, i32 }
  func.func private @opaque(%x: i32) attributes {no_inline} { vector.print %x : i32 return }
  func.func @f(%x: i32) {
    %0:2 = call @first(%x, %x) : (i32, i32) -> (i32, i32)
    call @opaque(%0#1) : (i32) -> ()
    return
  })";

TEST(TransformTest, InliningAndDeadSymbols) {
  std::string printed = After("inline,symbol-dce", kCalls);
  EXPECT_THAT(printed, Not(HasSubstr("@first")));
  EXPECT_THAT(printed, Not(HasSubstr("@unused")));
  EXPECT_THAT(printed, HasSubstr("func.call @opaque(%x)"));
}

TEST(TransformTest, DeadArguments) {
  EXPECT_THAT(After("dead-arguments", kCalls), HasSubstr("@first(%x: i32) -> i32"));
}

TEST(TransformTest, DeadArgumentsAllowsAFunctionWithNoCallers) {
  std::string printed = After("dead-arguments", R"(
    func.func private @g()
    func.func private @f(%x: i32, %y: i32) -> i32 {
      func.call @g() : () -> ()
      return %x : i32
    })");
  EXPECT_THAT(printed, HasSubstr("@f(%x: i32) -> i32"));
}

TEST(TransformTest, LicmLeavesWhatMayTrap) {
  std::string printed = After("licm", R"(
    func.func @f(%n: index) {
      scf.for %i = %n to %n step %n {
        %product = arith.muli %n, %n : index
        %quotient = arith.divui %n, %product : index
      }
      return
    })");
  EXPECT_LT(printed.find("arith.muli"), printed.find("scf.for"));
  EXPECT_GT(printed.find("arith.divui"), printed.find("scf.for"));
}

TEST(TransformTest, StoresAreForwardedUnlessSomethingMayOverlap) {
  std::string printed = After("forward-stores", R"(
    func.func @f(%a: memref<i32>, %b: memref<i32>, %x: i32, %y: i32) -> (i32, i32) {
      %own = memref.alloc() : memref<i32>
      memref.store %x, %a[] : memref<i32>
      memref.store %y, %own[] : memref<i32>
      %0 = memref.load %a[] : memref<i32>
      memref.store %y, %b[] : memref<i32>
      %reloaded = memref.load %a[] : memref<i32>
      return %0, %reloaded : i32, i32
    })");
  EXPECT_THAT(printed, HasSubstr("return %x, %reloaded"));
}

TEST(TransformTest, Mem2regCarriesAVariableThroughLoopsAndBranches) {
  std::string printed = After("mem2reg", R"(
    func.func @f(%c: i1, %n: index, %x: i32) -> i32 {
      %v = memref.alloca() : memref<i32>
      memref.store %x, %v[] : memref<i32>
      scf.for %i = %n to %n step %n {
        scf.if %c {
          %0 = memref.load %v[] : memref<i32>
          %1 = arith.addi %0, %x : i32
          memref.store %1, %v[] : memref<i32>
        }
      }
      %r = memref.load %v[] : memref<i32>
      return %r : i32
    })");
  EXPECT_THAT(printed, Not(HasSubstr("memref.")));
  EXPECT_THAT(printed, HasSubstr("iter_args("));
}

std::string Reduction(const std::string &second_argument) {
  return R"(
    func.func private @total(%in: memref<64xf32>, %out: memref<64xf32>) {
      affine.for %i = 0 to 64 {
        %0 = affine.load %out[0] : memref<64xf32>
        %1 = affine.load %in[%i] : memref<64xf32>
        %2 = arith.addf %0, %1 : f32
        affine.store %2, %out[0] : memref<64xf32>
      }
      return
    }
    func.func @f() -> (memref<64xf32>, memref<64xf32>) {
      %a = memref.alloc() : memref<64xf32>
      %b = memref.alloc() : memref<64xf32>
      call @total(%a, )" +
         second_argument + R"() : (memref<64xf32>, memref<64xf32>) -> ()
      return %a, %b : memref<64xf32>, memref<64xf32>
    })";
}

TEST(TransformTest, DistinctBuffersAreRestrictAndReduceInAVariable) {
  std::string c = Output(Reduction("%b"), ToC());
  EXPECT_THAT(c, HasSubstr("total(float *restrict in, float *restrict out)"));
  EXPECT_THAT(c, HasSubstr("  }\n  irc_store_f32(out, 0,"));
}

TEST(TransformTest, OneBufferPassedTwiceIsNeither) {
  std::string c = Output(Reduction("%a"), ToC());
  EXPECT_THAT(c, Not(HasSubstr("restrict")));
  EXPECT_THAT(c, HasSubstr("    irc_store_f32(out, 0,"));
}

TEST(TransformTest, ASumIsStoredOnceIfTheBoundsKeepTheLoopFromReadingIt) {
  auto solver = [](const std::string &end) {
    return Output(R"(
      func.func @f(%x: memref<?xf32>, %i: index) {
        affine.for %j = 0 to affine_map<(i) -> ()" +
                      end + R"()>(%i) {
          %0 = affine.load %x[%i] : memref<?xf32>
          %1 = affine.load %x[%j] : memref<?xf32>
          %2 = arith.subf %0, %1 : f32
          affine.store %2, %x[%i] : memref<?xf32>
        }
        return
      })",
                  ToC());
  };
  EXPECT_THAT(solver("i"), HasSubstr("    }\n    irc_store_f32(x, i,"));
  EXPECT_THAT(solver("i + 1"), HasSubstr("      irc_store_f32(x, i,"));
}

}  // namespace
}  // namespace irc_testing

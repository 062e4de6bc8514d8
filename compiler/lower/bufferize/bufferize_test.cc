#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// A private function with an 8x8 tensor of its own in %t, which `body` updates into %r.
std::string Bufferized(const std::string &body, const std::string &others = "") {
  return After("generalize-linalg,expand-tensor,bufferize",
               "!T = tensor<8x8xf32>\n!S = tensor<4x8xf32>\n" + others + R"(
    func.func private @source() -> !T
    func.func private @read(!T)
    func.func @f(%i: index, %x: f32, %c: i1, %borrowed: !T) -> !T {
      %t = func.call @source() : () -> !T
      )" + body + R"(
      return %r : !T
    })");
}

size_t Copies(const std::string &printed) { return Count(printed, "memref.copy"); }
size_t Allocations(const std::string &printed) { return Count(printed, "memref.alloc"); }

TEST(BufferizeTest, CopiesOnlyWhatIsStillNeeded) {
  const std::string update = "%r = tensor.insert %x into %t[%i, %i] : !T\n",
                    read = "func.call @read(%t) : (!T) -> ()\n";
  EXPECT_EQ(Copies(Bufferized(read + update)), 0u);
  EXPECT_EQ(Copies(Bufferized(update + read)), 1u);
  EXPECT_EQ(Copies(Bufferized("%r = tensor.insert %x into %borrowed[%i, %i] : !T")), 1u);
}

TEST(BufferizeTest, AnOverwrittenArgumentIsNeitherWrittenNorCopied) {
  std::string printed = Bufferized("%r = linalg.fill ins(%x : f32) outs(%borrowed : !T) -> !T");
  EXPECT_EQ(Copies(printed), 0u);
  EXPECT_EQ(Allocations(printed), 1u);
}

TEST(BufferizeTest, UpdatesInPlaceThroughLoopsAndBranches) {
  std::string printed = Bufferized(R"(
    %u = scf.for %j = %i to %i step %i iter_args(%a = %t) -> !T {
      %b = scf.if %c -> !T {
        %0 = tensor.insert %x into %a[%i, %j] : !T
        scf.yield %0 : !T
      } else {
        scf.yield %a : !T
      }
      scf.yield %b : !T
    }
    %v = scf.while (%a = %u) : (!T) -> !T {
      scf.condition(%c) %a : !T
    } do {
    ^bb0(%a: !T):
      %0 = tensor.insert %x into %a[%i, %i] : !T
      scf.yield %0 : !T
    }
    cf.br ^loop(%v : !T)
  ^loop(%w: !T):
    %r = tensor.insert %x into %w[%i, %i] : !T
    cf.cond_br %c, ^loop(%r : !T), ^done
  ^done:)");
  EXPECT_EQ(Allocations(printed), 0u);
  EXPECT_THAT(printed, Not(HasSubstr("memref.dealloc")));
}

TEST(BufferizeTest, ATileIsUpdatedWhereItIsEvenByACall) {
  std::string printed = Bufferized(R"(
    %tile = tensor.extract_slice %t[%i, 0] [4, 8] [1, 1] : !T to !S
    %new = func.call @update(%tile, %i, %x) : (!S, index, f32) -> !S
    %r = tensor.insert_slice %new into %t[%i, 0] [4, 8] [1, 1] : !S into !T)",
                                   R"(
    func.func private @update(%s: !S, %i: index, %x: f32) -> !S {
      %0 = tensor.insert %x into %s[%i, %i] : !S
      return %0 : !S
    })");
  EXPECT_EQ(Allocations(printed), 0u);
  EXPECT_EQ(Copies(printed), 0u);
}

TEST(BufferizeTest, SwappingSlicesCopiesOnlyThem) {
  std::string printed = Bufferized(R"(
    %top = tensor.extract_slice %t[0, 0] [4, 8] [1, 1] : !T to !S
    %bottom = tensor.extract_slice %t[4, 0] [4, 8] [1, 1] : !T to !S
    %0 = tensor.insert_slice %top into %t[4, 0] [4, 8] [1, 1] : !S into !T
    %r = tensor.insert_slice %bottom into %0[0, 0] [4, 8] [1, 1] : !S into !T)");
  EXPECT_EQ(Count(printed, "memref.alloc() : memref<4x8xf32>"), 2u);
  EXPECT_EQ(Allocations(printed), 2u);
}

TEST(BufferizeTest, AChoiceThatIsOnlyReadIsNotCopied) {
  std::string printed = Bufferized(R"(
    %either = scf.if %c -> !T { scf.yield %t : !T } else { scf.yield %borrowed : !T }
    func.call @read(%either) : (!T) -> ()
    %r = tensor.insert %x into %t[%i, %i] : !T)");
  EXPECT_EQ(Copies(printed), 0u);
}

TEST(BufferizeTest, OneFillFeedsManyOutputsWithoutACopy) {
  std::string printed = Bufferized(R"(
    %empty = tensor.empty() : !T
    %filled = linalg.fill ins(%x : f32) outs(%empty : !T) -> !T
    %a = linalg.matmul ins(%t, %t : !T, !T) outs(%filled : !T) -> !T
    %r = linalg.matmul ins(%a, %a : !T, !T) outs(%filled : !T) -> !T)");
  EXPECT_EQ(Copies(printed), 0u);
  EXPECT_EQ(Count(printed, "memref.dealloc"), 2u);
  EXPECT_LT(printed.find("memref.dealloc %t"), printed.rfind("memref.alloc"));
}

TEST(BufferizeTest, WhatIsPaddedOrJoinedIsComputedInItsPlace) {
  std::string printed = Bufferized(R"(
    %top = tensor.extract_slice %t[0, 0] [4, 8] [1, 1] : !T to !S
    %squares = arith.mulf %top, %top : !S
    %sums = arith.addf %top, %top : !S
    %joined = tensor.concat dim(0) %squares, %sums : (!S, !S) -> !T
    func.call @read(%joined) : (!T) -> ()
    %negated = arith.negf %top : !S
    %r = tensor.pad %negated low[2, 0] high[2, 0] {
    ^bb0(%p: index, %q: index):
      tensor.yield %x : f32
    } : !S to !T)");
  EXPECT_EQ(Copies(printed), 0u);
  EXPECT_EQ(Allocations(printed), 2u);
}

TEST(BufferizeTest, AnInputThatDiesBecomesTheOutput) {
  EXPECT_EQ(Allocations(Bufferized("%r = arith.addf %borrowed, %t : !T")), 0u);
}

TEST(BufferizeTest, AWriteOfAnUnknownPartOfAMemrefIsRefused) {
  EXPECT_THAT(Refusal(R"(
    func.func @f(%m: memref<4xf32>, %x: tensor<4xf32>, %c: i1) {
      %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
      %d = arith.select %c, %t, %x : tensor<4xf32>
      %r = bufferization.materialize_in_destination %x in %d : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
      return
    })"),
              HasSubstr("in.mlir:5:12: error: 'bufferization.materialize_in_destination' op cannot be compiled"));
}

TEST(BufferizeTest, TheUsualKernelOnMemrefsTakesNoSnapshot) {
  std::string printed = After("bufferize", R"(
    func.func @f(%a: memref<4xf32>, %c: memref<4xf32>) {
      %x = bufferization.to_tensor %a restrict : memref<4xf32> to tensor<4xf32>
      %y = bufferization.to_tensor %c restrict writable : memref<4xf32> to tensor<4xf32>
      %r = linalg.add ins(%x, %y : tensor<4xf32>, tensor<4xf32>) outs(%y : tensor<4xf32>) -> tensor<4xf32>
      bufferization.materialize_in_destination %r in writable %c : (tensor<4xf32>, memref<4xf32>) -> ()
      memref.dealloc %a : memref<4xf32>
      return
    })");
  EXPECT_EQ(Allocations(printed), 0u);
}

}  // namespace
}  // namespace irc_testing

#include <random>
#include <vector>

#include "compiler/testing/compile.h"

extern "C" {
#include "compiler/lower/arena/arena.h"
}

namespace irc_testing {
namespace {

IrcOptions WithArena() {
  IrcOptions options = ToC();
  options.uses_arena = options.wants_header = true;
  return options;
}

std::string Header(const std::string &source) {
  Outcome outcome = Compile(source, WithArena());
  EXPECT_TRUE(outcome.ok) << outcome.log;
  return outcome.header;
}

constexpr char kUse[] = "func.func private @use(memref<1000xi8>)\n";

TEST(ArenaTest, CallsThatWouldGrowPastTheLimitAreRefused) {
  std::string source = kUse;
  for (int i = 0; i < 40; i++) {
    std::string call = "call @f" + std::to_string(i + 1) + "() : () -> ()\n";
    source += (i ? "func.func private @f" : "func.func @f") + std::to_string(i) + "() {\n";
    source += call + call + "return }\n";
  }
  source += R"(func.func private @f40() {
    %m = memref.alloc() : memref<1000xi8>
    call @use(%m) : (memref<1000xi8>) -> ()
    memref.dealloc %m : memref<1000xi8>
    return
  })";
  EXPECT_THAT(Refusal(source, WithArena()), HasSubstr("limit of 4194304 ops"));
}

TEST(ArenaTest, TheHeaderDescribesEachArgument) {
  std::string header = Header(R"(
    func.func @main(%x: tensor<2x3xf32>, %n: i32, %state: memref<4xi8>) -> (tensor<2x3xf32>, i32) {
      return %x, %n : tensor<2x3xf32>, i32
    })");
  EXPECT_THAT(header, HasSubstr("void main_(const float *x, int32_t n, int8_t *state, float *output0, "
                                "int32_t *output1, void *workspace);"));
  EXPECT_THAT(header, HasSubstr("#define MAIN_WORKSPACE_BYTES 16\n"));
  EXPECT_THAT(header, HasSubstr("#define MAIN_INPUT0_SHAPE {2, 3}\n"));
  EXPECT_THAT(header, HasSubstr("#define MAIN_INPUT2_ELEMENTS 4\n"));
  EXPECT_THAT(header, Not(HasSubstr("_mlir_ciface_")));
}

TEST(ArenaTest, AResultIsComputedInItsOutput) {
  std::string c = Output(R"(
    func.func @twice(%x: tensor<500xf32>) -> tensor<500xf32> {
      %y = arith.addf %x, %x : tensor<500xf32>
      return %y : tensor<500xf32>
    })",
                         WithArena());
  EXPECT_THAT(c, HasSubstr("#define TWICE_WORKSPACE_BYTES 16\n"));
  EXPECT_THAT(c, Not(HasSubstr("irc_copy")));
}

TEST(ArenaTest, ABufferThatALoopUsesOutlastsThoseOfItsBody) {
  EXPECT_THAT(Header(std::string(kUse) + R"(
    func.func @f() {
      %outer = memref.alloc() : memref<1000xi8>
      affine.for %i = 0 to 9 {
        func.call @use(%outer) : (memref<1000xi8>) -> ()
        %inner = memref.alloc() : memref<1000xi8>
        func.call @use(%inner) : (memref<1000xi8>) -> ()
      }
      return
    })"),
              HasSubstr("F_WORKSPACE_BYTES 2000\n"));
}

TEST(ArenaTest, TheHostMayKeepABufferUntilItIsFreed) {
  EXPECT_THAT(Header(std::string(kUse) + R"(
    func.func @f() {
      %a = memref.alloc() : memref<1000xi8>
      func.call @use(%a) : (memref<1000xi8>) -> ()
      %b = memref.alloc() : memref<1000xi8>
      func.call @use(%b) : (memref<1000xi8>) -> ()
      memref.dealloc %a : memref<1000xi8>
      return
    })"),
              HasSubstr("F_WORKSPACE_BYTES 2000\n"));
}

TEST(ArenaTest, OnlyALoopThatAllocatesLosesItsThreads) {
  std::string c = Output(R"(
    func.func @f(%x: memref<64x100xf32>, %y: memref<64xf32>, %j: index) {
      scf.forall (%i) in (64) {
        %0 = memref.load %x[%i, %j] : memref<64x100xf32>
        memref.store %0, %y[%i] : memref<64xf32>
      }
      scf.forall (%i) in (64) {
        %row = memref.alloc() : memref<100xf32>
        %0 = memref.load %y[%i] : memref<64xf32>
        memref.store %0, %row[%j] : memref<100xf32>
        %1 = memref.load %row[%i] : memref<100xf32>
        memref.store %1, %y[%i] : memref<64xf32>
        memref.dealloc %row : memref<100xf32>
      }
      return
    })",
                         WithArena());
  EXPECT_EQ(Count(c, "#pragma omp"), 1u);
}

TEST(ArenaTest, WhatCannotBeBoundedIsRefusedWhereItIs) {
  const std::pair<const char *, const char *> cases[] = {
      {"func.func @f(%x: tensor<?xf32>) { return }", "1:1: error: with --arena, a public function cannot take"},
      {R"(func.func private @g(memref<?xf32>)
          func.func @f(%n: index) {
            %0 = memref.alloc(%n) : memref<?xf32>
            func.call @g(%0) : (memref<?xf32>) -> ()
            return
          })",
       "3:18: error: with --arena, the size of this memref<?xf32> cannot be bounded"},
      {R"(func.func @f(%x: memref<999xf32>) {
            %0 = memref.alloc() : memref<999xf32>
            func.call @f(%0) : (memref<999xf32>) -> ()
            memref.copy %0, %x : memref<999xf32> to memref<999xf32>
            return
          })",
       "3:13: error: with --arena, the memory of a recursive call"},
      {R"(func.func @f(%x: memref<memref<99xf32>>) {
            %0 = memref.alloc() : memref<99xf32>
            memref.store %0, %x[] : memref<memref<99xf32>>
            return
          })",
       "2:18: error: with --arena, the lifetime of this buffer cannot be bounded"},
      {"func.func @f(%x: memref<f32>) { memref.dealloc %x : memref<f32> return }", "1:33: error: with --arena, only"},
      {"func.func @f(%x: i256) { vector.print %x : i256 return }", "1:26: error: with --arena, this needs memory"},
      {"func.func @f() { return }\nfunc.func @F() { return }", "2:1: error: another function's name is also F"},
  };
  for (auto [source, message] : cases) EXPECT_THAT(Refusal(source, WithArena()), HasSubstr(message));
}

// Lifetimes as in a network: mostly until the next layer, and sometimes across a few.
TEST(PackTest, RandomLifetimesNeverOverlapAndStayNearThePeak) {
  for (unsigned seed = 0; seed < 200; seed++) {
    std::mt19937 random(seed);
    std::vector<IrcPlacement> all;
    std::vector<int64_t> alive(80);
    for (uint32_t at = 0; at < 60; at++) {
      uint32_t last = at + 1 + static_cast<uint32_t>(random() % 4 ? 0 : random() % 12);
      all.push_back({{at, last}, static_cast<int64_t>(1000 + random() % 100000), 64, 0});
      for (uint32_t i = at; i <= last; i++) alive[i] += all.back().bytes;
    }
    IrcHeap heap = {};
    IrcArena arena = irc_arena(&heap);
    int64_t span = irc_pack(&arena, all.data(), all.size());
    irc_heap_free_all(&heap);
    EXPECT_LE(span, *std::max_element(alive.begin(), alive.end()) * 11 / 10) << seed;
    for (const IrcPlacement &a : all) {
      ASSERT_TRUE(a.offset % 64 == 0 && a.offset + a.bytes <= span) << seed;
      for (const IrcPlacement *b = &a + 1; b != all.data() + all.size() && b->lifetime.first <= a.lifetime.last; b++)
        ASSERT_TRUE(a.offset + a.bytes <= b->offset || b->offset + b->bytes <= a.offset) << seed;
    }
  }
}

}  // namespace
}  // namespace irc_testing

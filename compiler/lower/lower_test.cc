#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

TEST(LowerTest, WhatCannotBeCompiledParsesAndIsRefused) {
  const char *cases[][2] = {
      {"func.func @f(%t: memref<1xi32>, %i: index) { memref.dma_wait %t[%i], %i : memref<1xi32> return }",
       "no meaning on a CPU"},
      {"func.func @f(%x: vector<2xf80>) { return }", "can only be a scalar"},
      {"func.func @f(%x: f80) { vector.print %x : f80\nreturn }", "no float wider than f64"},
      {"func.func @f(%x: !other.type) { return }", "no meaning in C"},
      {"func.func @f(%m: memref<8xi8, affine_map<(i) -> (i mod 2)>>) { return }", "not strided"},
      {"func.func @f(%x: i8) -> f32 { %0 = unrealized_conversion_cast %x : i8 to f32 return %0 : f32 }", "not undone"},
      {"memref.global @g : memref<2xi8> = dense_resource<__elided__>", "were elided"},
      {"memref.global @g : memref<2xi8> = dense_resource<weights>", "not in this file"},
      {"memref.global @g : memref<99999999999xi8> = dense<1>", "limit of 1073741824 bytes"},
      {"memref.global @\"not C\" : memref<i8>", "cannot declare that name"},
      {"module { func.func @f() { return } }\nmodule { func.func @f() { return } }", "one namespace"},
      {"%0 = arith.constant 1 : i8", "outside any function"},
  };
  for (auto [source, reason] : cases) {
    EXPECT_TRUE(Compile(source, ToMlir()).ok) << source;
    EXPECT_THAT(Refusal(source), HasSubstr(reason));
  }
}

TEST(LowerTest, APassOnTensorsMayBeAskedForByItself) {
  const char *source = R"(
    func.func @f(%t: tensor<2xindex>) -> tensor<3xindex> {
      %r = tensor.pad %t low[1] high[0] { ^bb0(%i: index): tensor.yield %i : index } : tensor<2xindex> to tensor<3xindex>
      return %r : tensor<3xindex>
    })";
  EXPECT_THAT(Output(source, ToMlir("bufferize")), HasSubstr("-> memref<3xindex>"));
  EXPECT_THAT(Output(source, ToMlir("lower-linalg")), HasSubstr("memref.store"));
}

std::string ParallelLoop(const std::string &body) {
  return Output("func.func @f(%m: memref<?xi8>, %n: index, %x: i8) { scf.forall (%i) in (%n) { " + body + " } return }",
                ToC());
}

TEST(LowerTest, AParallelLoopGetsAPragmaUnlessItPrints) {
  EXPECT_THAT(ParallelLoop("memref.store %x, %m[%i] : memref<?xi8>"),
              HasSubstr("#ifdef _OPENMP\n#pragma omp parallel for\n#endif\n  for ("));
  EXPECT_THAT(ParallelLoop("vector.print %i : index"), Not(HasSubstr("#pragma")));
}

TEST(LowerTest, SmallStackBuffersAreArraysAndOthersComeFromAFrame) {
  std::string c = Output(R"(
    func.func private @use(memref<100xf32>, memref<?xf32>)
    func.func @f(%n: index) {
      %small = memref.alloca() : memref<100xf32>
      %sized = memref.alloca(%n) : memref<?xf32>
      call @use(%small, %sized) : (memref<100xf32>, memref<?xf32>) -> ()
      return
    })",
                         ToC());
  EXPECT_THAT(c, HasSubstr("float small[100];"));
  EXPECT_EQ(Count(c, "irc_frame_alloc("), 1u);
  EXPECT_EQ(Count(c, "irc_frame_close("), 1u);
}

}  // namespace
}  // namespace irc_testing

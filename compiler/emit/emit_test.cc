#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

constexpr char kAdjust[] = R"(
  !rows = memref<?x?xf32, strided<[?, 1], offset: ?>>
  func.func @adjust(%src: !rows, %dst: !rows, %gain: f32, %bias: f32) {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rows = memref.dim %src, %c0 : !rows
    %cols = memref.dim %src, %c1 : !rows
    scf.for %i = %c0 to %rows step %c1 {
      scf.for %j = %c0 to %cols step %c1 {
        %0 = memref.load %src[%i, %j] : !rows
        %scaled = arith.mulf %0, %gain : f32
        %1 = arith.addf %scaled, %bias : f32
        memref.store %1, %dst[%i, %j] : !rows
      }
    }
    return
  })";

TEST(EmitTest, LoopsStayLoopsAndNamesSurvive) {
  EXPECT_THAT(Output(kAdjust, ToC()), HasSubstr(R"(
  for (irc_index i = 0; i < src_size0; i++) {
    for (irc_index j = 0; j < src_size1; j++) {
      const float scaled = irc_rounded(irc_load_f32(src, src_offset + i * src_stride0 + j) * gain);
      irc_store_f32(dst, dst_offset + i * dst_stride0 + j, scaled + bias);
    }
  }
)"));
}

TEST(EmitTest, TheHeaderHasBothConventionsAndNoBodies) {
  IrcOptions options = ToC();
  options.wants_header = true;
  std::string header = Compile(kAdjust, options).header;
  EXPECT_THAT(
      header,
      HasSubstr("void _mlir_ciface_adjust(irc_memref2_f32 *src, irc_memref2_f32 *dst, float gain, float bias);"));
  EXPECT_THAT(header, HasSubstr("void adjust(float *src_allocated, float *src, irc_index src_offset,"));
  EXPECT_THAT(header, Not(HasSubstr("for (")));
}

TEST(EmitTest, ASingleFileHasOnlyTheRuntimeThatItNeeds) {
  IrcOptions options = ToC();
  options.emit.is_single_file = true;
  EXPECT_THAT(Output("func.func @f(%x: f32) -> f32 { return %x : f32 }", options), Not(HasSubstr("<stdio.h>")));
  EXPECT_THAT(Output("func.func @main() { vector.print str \"x\" return }", options), HasSubstr("<stdio.h>"));
}

TEST(EmitTest, MainCanBeLeftOut) {
  const char *source = "func.func private @main() { return }";
  IrcOptions options = ToC();
  EXPECT_THAT(Output(source, options), HasSubstr("int main(void)"));
  options.emit.omits_main = true;
  EXPECT_THAT(Output(source, options), Not(HasSubstr(" main(")));
}

TEST(EmitTest, WithoutOptimisationNothingIsFolded) {
  const char *source =
      "func.func @f() -> i32 { %a = arith.constant 2 : i32 %b = arith.addi %a, %a : i32 return %b : i32 }";
  EXPECT_THAT(Output(source, IrcOptions{}), HasSubstr("(uint32_t)2u + 2u"));
  EXPECT_THAT(Output(source, ToC()), HasSubstr("return 4;"));
}

TEST(EmitTest, AChoiceOfConstantsIsWidenedBeforeItIsScaled) {
  EXPECT_THAT(Output(R"(
    func.func @f(%m: memref<4x1000000000xi8>, %c: i1) -> i8 {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c3 = arith.constant 3 : index
      %0 = arith.select %c, %c1, %c3 : index
      %1 = memref.load %m[%0, %c0] : memref<4x1000000000xi8>
      return %1 : i8
    })",
                     ToC()),
              HasSubstr("(irc_index)(c ? 1 : 3) * 1000000000"));
}

TEST(EmitTest, AGlobalWithNoInitialValueIsAligned) {
  EXPECT_THAT(Output(R"(
    memref.global "private" @g : memref<4xi8> {alignment = 256}
    func.func @f() -> memref<4xi8> {
      %0 = memref.get_global @g : memref<4xi8>
      return %0 : memref<4xi8>
    })",
                     ToC()),
              HasSubstr("static IRC_ALIGNAS(256) int8_t mlir_own_g[4]"));
}

TEST(EmitTest, NoCallHasTwoArgumentsThatAreCallsReturningStructs) {
  std::string c = Output(R"(
    func.func @f(%a: i256, %b: i256) -> i256 {
      %0 = arith.muli %a, %a : i256
      %1 = arith.muli %b, %b : i256
      %2 = arith.subi %0, %1 : i256
      return %2 : i256
    })",
                         ToC());
  EXPECT_THAT(c, HasSubstr("return irc_i256_sub(v0, v1);"));
}

}  // namespace
}  // namespace irc_testing

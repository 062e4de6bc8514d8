#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

TEST(LowerUtil, ARowThatCrossesABranchLoadsOnlyTheMemberThatIsUsed) {
  std::string c = Output(R"(!row = tuple<i64, i8, i32, !util.varlen32>
  func.func @f(%c: i1, %row: !util.ref<!row>, %other: !row) -> i32 {
    %t = scf.if %c -> !row {
      %loaded = util.load %row[] : <!row> -> !row
      scf.yield %loaded : !row
    } else {
      scf.yield %other : !row
    }
    %x = util.get_tuple %t[2] : (!row) -> i32
    return %x : i32
  })",
                         ToC());
  EXPECT_THAT(c, HasSubstr("irc_ref_load_i32(row, 12)"));
  EXPECT_EQ(Count(c, "irc_ref_load_"), 1u);
}

TEST(LowerUtil, SizesAreLingoDbs) {
  const std::pair<std::string, int> sizes[] = {
      {"tuple<>", 0},
      {"tuple<i1, i1, i1>", 3},
      {"tuple<i1, i128>", 32},
      {"tuple<i32, !util.buffer<i8>, f32>", 48},
      {"tuple<i8, tuple<>, i8>", 2},
      {"tuple<i8, tuple<i64, i8>, i8>", 32},
      {"tuple<i8, i24, i8>", 12},
      {"tuple<i8, () -> ()>", 16},
      {"memref<?x?xf32>", 56},
  };
  for (const auto &[type, size] : sizes)
    EXPECT_THAT(Output("func.func @f() -> index {\n%n = util.sizeof " + type + "\nreturn %n : index\n}", ToC()),
                HasSubstr("return " + std::to_string(size) + ";"));
}

TEST(LowerUtil, AnElementNeedsALayoutOnlyWhereItIsMeasured) {
  const std::string head = "func.func @f(%r: !util.ref<!other.thing>, %i: index) {\n";
  EXPECT_THAT(Output(head + "return\n}", ToC()), HasSubstr("void f(irc_ref r"));
  EXPECT_THAT(
      Refusal(head + "util.arrayelementptr %r[%i] : <!other.thing> -> <i8>\nreturn\n}"),
      HasSubstr("in.mlir:2:1: error: 'util.arrayelementptr' op cannot be compiled: !other.thing has no layout"));
}

TEST(LowerUtil, TheNameOfTheMasksMustBeFreeAndFitC) {
  const char source[] = R"(func.func @f(%hash: index, %r: !util.ref<i8>) -> i1 {
    %matches = util.ptr_tag_matches %hash, %r : <i8>
    return %matches : i1
  })";
  IrcOptions options = ToC();
  options.util.masks = "masks";
  EXPECT_THAT(Output(source, options), HasSubstr("extern const uint16_t masks[2048];"));
  options.util.masks = "f";
  EXPECT_THAT(Refusal(source, options), HasSubstr("needs the name @f for its masks"));
  options.util.masks = "x[1]; int y";
  EXPECT_THAT(Refusal(source, options), HasSubstr("C cannot declare that name"));
}

}  // namespace
}  // namespace irc_testing

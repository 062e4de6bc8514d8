#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// The body starts on line 2.
std::string Function(const std::string &arguments, const std::string &body) {
  return "func.func @f(" + arguments + ") {\n" + body + "\nreturn\n}\n";
}

const char kValues[] =
    "%i: index, %n: i32, %t: tuple<i32, f32>, %r: !util.ref<i32>, %row: !util.ref<tuple<i32, f32>>, "
    "%b: !util.buffer<i32>, %flag: i1, %floats: memref<4xf32>, %unranked: memref<*xi8>";

TEST(UtilVerifier, RefusesOpsWithNoSoundLowering) {
  const char *const cases[][2] = {
      {"util.pack %n : i32 -> tuple<i32, f32>", "needs its operands to be (i32, f32)"},
      {"util.pack %n : i32 -> i32", "to be a tuple"},
      {"util.unpack %t : tuple<i32, f32> -> i32, i32", "needs its results to be (i32, f32)"},
      {"util.get_tuple %t[2] : (tuple<i32, f32>) -> i32", "names member 2"},
      {"util.get_tuple %t[-1] : (tuple<i32, f32>) -> i32", "names member -1"},
      {"util.get_tuple %t[1] : (tuple<i32, f32>) -> i32", "needs its result to be (f32)"},
      {"util.tupleelementptr %row[1] : <tuple<i32, f32>> -> <i32>", "needs its result to be (!util.ref<f32>)"},
      {"util.tupleelementptr %row[2] : <tuple<i32, f32>> -> <i32>", "names member 2"},
      {"util.tupleelementptr %r[0] : <i32> -> <i32>", "needs a ref to a tuple"},
      {"util.load %r[] : <i32> -> i64", "needs its result to be (i32)"},
      {"util.load %b[] : !util.buffer<i32> -> i32", "needs operand 'ref'"},
      {"util.loadelement %row[0] : <tuple<i32, f32>> -> f32", "needs its result to be (i32)"},
      {"util.loadelement %row[5] : <tuple<i32, f32>> -> f32", "names member 5"},
      {"util.loadelement %r[0] : <i32> -> i32", "needs a ref to a tuple"},
      {"util.storeelement %n : i32, %row[2] : <tuple<i32, f32>>", "names member 2"},
      {"util.storeelement %n : i32, %r[0] : <i32>", "needs a ref to a tuple"},
      {"util.buffer_getelementref %b[%i] : <i32> -> <i8>", "needs its result to be (!util.ref<i32>)"},
      {"util.buffer_get_memref %b : <i32> -> memref<?x?xi8>", "one dimension"},
      {"util.buffer_get_memref %b : <i32> -> memref<?xi32>", "a ranked memref of i8"},
      {"util.to_generic_memref %floats : memref<4xf32> -> <i8>", "a ranked memref of i8"},
      {"util.to_generic_memref %unranked : memref<*xi8> -> <i8>", "a ranked memref of i8"},
      {"util.to_memref %r : <i32> -> memref<*xi32>", "a ranked memref"},
      {"util.is_bit_set_const %n : i32, 32", "names bit 32"},
      {"util.set_bit_const %n : i32, %flag, -1 -> i32", "names bit -1"},
      {"util.set_bit_const %n : i32, %flag, 0 -> i64", "needs result 'res'"},
      {"util.hash_64 %n", "index"},
      {"util.varlen32_create %r, %i", "i32"},
      {"util.alloc : <i32>", "expected '('"},
      {"util.load %r : <i32> -> i32", "expected '['"},
      {"util.get_tuple %t[0 : i32] : (tuple<i32, f32>) -> i32", "expected ']'"},
  };
  for (const auto &[op, message] : cases) {
    std::string log = Refusal(Function(kValues, op), ToMlir());
    EXPECT_THAT(log, testing::StartsWith("in.mlir:2:")) << op;
    EXPECT_THAT(log, HasSubstr(message)) << op;
  }
}

TEST(UtilVerifier, AcceptsTheMismatchesThatLingoDbLowers) {
  EXPECT_THAT(Output(Function(kValues, R"(
    util.store %i : index, %r[%i] : <i32>
    util.store %t : tuple<i32, f32>, %r[%i] : <i32>
    util.arrayelementptr %r[%i] : <i32> -> <i8>
    util.untag_ptr %r : <i32> -> <i8>
    util.buffer_create %r : <i32>, %i -> <i8>
    util.buffer_getref %b : <i32> -> <i8>)"),
                     ToMlir()),
              HasSubstr("util.buffer_getref %b : !util.buffer<i32> -> !util.ref<i8>"));
}

TEST(UtilSyntax, TheGenericTagTestHasTheRefFirst) {
  std::string source = Function(kValues, R"("util.ptr_tag_matches"(%r, %i) : (!util.ref<i32>, index) -> i1)");
  EXPECT_THAT(Output(source, ToMlir()), HasSubstr("util.ptr_tag_matches %i, %r"));
}

TEST(UtilIndex, IsPinnedByAnOpOrAType) {
  IrcOptions narrow = ToC();
  narrow.index_bits = 32;
  for (const std::string &source : {Function("%i: index", "util.hash_64 %i"), Function("%s: !util.varlen32", "")}) {
    EXPECT_THAT(Output(source, ToC()), HasSubstr("#define IRC_INDEX_BITS 64"));
    EXPECT_THAT(Refusal(source, narrow), HasSubstr("needs a 64-bit index"));
  }
  EXPECT_THAT(Output(Function("%t: tuple<index>", ""), ToC()), Not(HasSubstr("IRC_INDEX_BITS")));
}

TEST(UtilSimplify, UnpackingAPackGivesItsOperands) {
  EXPECT_THAT(After("canonicalize", R"(func.func @f(%a: i32, %b: f32) -> (f32, i32) {
    %t = util.pack %a, %b : i32, f32 -> tuple<i32, f32>
    %x, %y = util.unpack %t : tuple<i32, f32> -> i32, f32
    return %y, %x : f32, i32
  })"),
              testing::AllOf(HasSubstr("return %b, %a"), Not(HasSubstr("util."))));
}

TEST(UtilSimplify, AMemberIsLoadedWhereItsRowWas) {
  std::string text = After("canonicalize", R"(func.func @f(%row: !util.ref<tuple<i32, f32>>, %new: f32) -> f32 {
    %t = util.load %row[] : <tuple<i32, f32>> -> tuple<i32, f32>
    util.storeelement %new : f32, %row[1] : <tuple<i32, f32>>
    %old = util.get_tuple %t[1] : (tuple<i32, f32>) -> f32
    return %old : f32
  })");
  EXPECT_LT(text.find("util.loadelement %row[1]"), text.find("util.storeelement"));
  EXPECT_EQ(Count(text, "util.load"), 1u);
}

TEST(UtilSimplify, SplitsSelectsStoresAndUndefs) {
  std::string text = After("canonicalize", R"(!row = tuple<i32, tuple<f32, i8>>
  func.func @f(%c: i1, %t: !row, %row: !util.ref<!row>) {
    %any = util.undef : !row
    %chosen = arith.select %c, %t, %any : !row
    util.store %chosen : !row, %row[] : <!row>
    return
  })");
  EXPECT_EQ(Count(text, "util.storeelement"), 3u);
  EXPECT_EQ(Count(text, "arith.select"), 3u);
  EXPECT_EQ(Count(text, "util.undef"), 3u);
  EXPECT_THAT(text, Not(HasSubstr("util.pack")));
}

}  // namespace
}  // namespace irc_testing

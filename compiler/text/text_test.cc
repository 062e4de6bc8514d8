#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string WithAttr(const std::string &attr) { return "module attributes {a.b = " + attr + "} {\n}\n"; }

TEST(TextTest, AttributesAndTypesPrintAsTheyWereWritten) {
  for (const char *attr : {
           "-4 : i3",
           "255 : ui8",
           "1.5e-20 : f32",
           "0x7FC00001 : f32",
           "0x3FFF8000000000000000 : f80",
           "true",
           R"("a\22\0A" : i8)",
           R"([1, [], {x, "y z" = @a::@"b c"}])",
           "array<f32: 1.0, -2.5>",
           "array<i1>",
           "dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>",
           "dense<(1.0,2.0)> : tensor<9xcomplex<f32>>",
           "dense<> : tensor<0xi1>",
           R"(dense<["a", "b"]> : tensor<2x!x.str>)",
           "sparse<[[0, 1], [1, 0]], [5, 6]> : tensor<2x2xi32>",
           "affine_map<(d0, d1)[s0] -> (d0 - (d1 + 2) * 3, -d0 mod s0, d1 floordiv 2 - 1)>",
           "affine_set<(d0) : (d0 - 1 >= 0, d0 == 0)>",
           "distinct[3]<1 : i64>",
           R"(#other.thing<"}", (a -> b)>)",
           R"(loc(fused<"m">[callsite("f"("a":1:2 to 3:4) at unknown)]))",
           "(i1) -> ((index) -> none)",
           "memref<?x0xf16, strided<[?, -1], offset: 4>, 2 : i64>",
           "tuple<vector<2x[4]xbf16>, tensor<*xsi7>>",
       })
    EXPECT_EQ(After(nullptr, WithAttr(attr)), WithAttr(attr));
}

TEST(TextTest, EquivalentSpellingsBecomeOne) {
  EXPECT_EQ(After(nullptr, WithAttr("dense<\"0x01000200\"> : tensor<2xi16>")),
            WithAttr("dense<[1, 2]> : tensor<2xi16>"));
  EXPECT_EQ(After(nullptr, WithAttr("dense<\"0x02\"> : vector<2xi1>")),
            WithAttr("dense<[false, true]> : vector<2xi1>"));
  EXPECT_EQ(After(nullptr, WithAttr("memref<2xi8, affine_map<(i) -> (i)>, 0>")), WithAttr("memref<2xi8>"));
  EXPECT_EQ(After(nullptr, "#n = 1 : i8\n" + WithAttr("#x.y<#n>")), WithAttr("#x.y<1 : i8>"));
}

TEST(TextTest, GenericFormReadsLikeCustomForm) {
  const char *generic = R"(
    "func.func"() <{sym_name = "f", function_type = (i32) -> i32}> ({
    ^entry(%x: i32):
      %y = "arith.addi"(%x, %x) {overflowFlags = #arith.overflow<nsw, nuw>, note} : (i32, i32) -> i32
      "cf.switch"(%x, %y, %x)[^a, ^a] <{case_values = dense<7> : vector<1xi32>, case_operand_segments = array<i32: 1>,
          operandSegmentSizes = array<i32: 1, 1, 1>}> : (i32, i32, i32) -> ()
    ^a(%r: i32):
      "func.return"(%r) : (i32) -> ()
    }) : () -> ())";
  std::string custom = After(nullptr, generic);
  EXPECT_THAT(custom, HasSubstr("%y = arith.addi %x, %x overflow<nsw,nuw> {note} : i32"));
  EXPECT_THAT(custom, HasSubstr("7: ^bb1(%x : i32)"));
}

TEST(TextTest, FilesAsPeopleSaveThemGiveOneProgram) {
  const std::string clean = "func.func @f() {\n  return\n}\n";
  for (const char *saved : {"func.func @f() {\r\n  return\r\n}\r\n",
                            "\xEF\xBB\xBF"
                            "func.func @f() {\n\treturn\n}",
                            "// \xE6\x97\xA5\xE6\x9C\xAC\rfunc.func @f() {\r  return loc(\"a\":1:1)\r}\r// -----"})
    EXPECT_EQ(Output(saved, ToC()), Output(clean, ToC()));
  EXPECT_THAT(Refusal(std::string("\xFF\xFE"
                                  "f\0u\0",
                                  6)),
              HasSubstr("UTF-16"));
}

TEST(TextTest, AnErrorShowsItsLineWithACaret) {
  EXPECT_EQ(Refusal("func.func @f(%x: i32) {\n  %y = arith.adi %x, %x : i32\n"),
            "in.mlir:2:8: error: unknown operation 'arith.adi'; did you mean 'arith.addi'?\n"
            "  %y = arith.adi %x, %x : i32\n"
            "       ^\n");
  EXPECT_THAT(Refusal("%0 = acc.data"), HasSubstr("mlir-opt --convert-openacc-to-scf"));
  EXPECT_THAT(Refusal("%0 = mhlo.add"), HasSubstr("mlir-hlo-opt --hlo-legalize-to-stablehlo"));
  EXPECT_THAT(Refusal("func.func @f(%x: !torch.int) { return }"), HasSubstr("torch-mlir-opt"));
  EXPECT_THAT(Refusal(R"(%0 = arith.constant opaque<"elided_large_const", "0xDEADBEEF"> : tensor<4xf32>)"),
              HasSubstr("without --mlir-elide-elementsattrs-if-larger"));
}

TEST(TextTest, WrongTextIsRefusedForItsReason) {
  const char *cases[][2] = {
      {"func.func @f() { return %x : i32 }", "undefined value '%x'"},
      {"func.func @f(%x: i8) { return %x : i32 }", "used as i32, but its type is i8"},
      {"func.func @f(%x: i8, %x: i8) { return }", "redefinition of value"},
      {"func.func @f() { cf.br ^nowhere }", "undefined block"},
      {"func.func @f() { %a, %b = arith.constant 1 : i8 }", "but 2 are named"},
      {"func.func @f() {", "the file ends here"},
      {"#a = 256 : i8", "out of range"},
      {"#a = 1 : f32", "decimal point"},
      {"#a = \"\\q\"", "unknown escape"},
      {"#a = {k, k}", "duplicate attribute"},
      {"#a = #b", "undefined alias"},
      {"#a = dense<[[1], 2]> : tensor<2x1xi8>", "nested equally"},
      {"#a = dense<[1, 2]> : tensor<3xi8>", "have the shape of"},
      {"#a = sparse<[[5]], [1]> : tensor<3xi8>", "outside"},
      {"#a = affine_map<(i, j) -> (i * j)>", "not affine"},
      {"!a = memref<2xi8, strided<[1, 1]>>", "layout has rank 2"},
      {"\"memref.alloc\"() : () -> memref<i8>", "operandSegmentSizes"},
  };
  for (auto [source, reason] : cases) EXPECT_THAT(Refusal(source), HasSubstr(reason));
}

TEST(TextTest, SmallFilesCannotCauseDeepRecursionOrHugeOutput) {
  EXPECT_THAT(Refusal("#a = " + std::string(100000, '[')), HasSubstr("nesting"));
  std::string doubling = "!t0 = i1\n";
  for (int i = 0; i < 40; i++) {
    doubling += "!t" + std::to_string(i + 1) + " = tuple<!t" + std::to_string(i) + ", !t" + std::to_string(i) + ">\n";
    if (i != 16) continue;
    EXPECT_THAT(Refusal(doubling + "func.func @f(%t: !t17) { return }"), HasSubstr("limit of 65536 members"));
  }
  EXPECT_THAT(Refusal("#a = dense<" + std::string(300, '[') + "1" + std::string(300, ']') + "> : tensor<1xi8>"),
              HasSubstr("rank is above the limit"));
  EXPECT_THAT(Refusal(doubling), HasSubstr("limit"));
}

TEST(TextTest, NoPrefixOfAValidFileCrashes) {
  const std::string source = R"(#m = affine_map<(i)[s] -> (i + s)>
    memref.global "private" @g : memref<2xf32> = dense<[1.0, 0x7FC00000]> loc("f":1:2)
    func.func @f(%n: index {a.b = #x.y<"z">}) { affine.for %i = 0 to #m(%n)[%n] { vector.print str "\0A" } return })";
  for (size_t length = 0; length < source.size(); length++) {
    Outcome outcome = Compile(source.substr(0, length), ToC());
    EXPECT_TRUE(outcome.ok || outcome.log.find(": error: ") != std::string::npos) << length;
  }
}

}  // namespace
}  // namespace irc_testing

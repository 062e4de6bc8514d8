#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string InFunction(const std::string &body) {
  return "func.func @f(%x: f32, %k: i32, %n: index, %v: vector<2x4xf32>, %m: memref<?xi32>) {\n" + body + "\nreturn\n}";
}

std::string Upgraded(const std::string &body) { return Output(InFunction(body), ToMlir()); }

TEST(OlderTest, GenericFormsAreUpgraded) {
  const char *cases[][2] = {
      {R"(%0 = "memref.alloc"(%n) {operand_segment_sizes = array<i32: 1, 0>} : (index) -> memref<?xf32>)",
       "memref.alloc(%n) : memref<?xf32>"},
      {R"("affine.for"(%n) ({ ^bb0(%i: index): "affine.yield"() : () -> () }) {step = 2 : index,
          lower_bound = affine_map<() -> (1)>, upper_bound = affine_map<()[s0] -> (s0)>} : (index) -> ())",
       "affine.for %i = 1 to %n step 2"},
      {R"(%0:2 = "affine.delinearize_index"(%n, %n, %n) : (index, index, index) -> (index, index))", "into (%n, %n)"},
      {R"("memref.assume_alignment"(%m) {alignment = 8 : i32} : (memref<?xi32>) -> ())", "= memref.assume_alignment"},
      {R"(%0 = "memref.expand_shape"(%m) {reassociation = [[0, 1]]} : (memref<?xi32>) -> memref<3x?xi32>)",
       "arith.divui"},
      {R"(%0 = "vector.transpose"(%v) {transp = [1, 0]} : (vector<2x4xf32>) -> vector<4x2xf32>)", "%v, [1, 0]"},
      {R"(%0 = "vector.extract"(%v) {position = [1]} : (vector<2x4xf32>) -> vector<4xf32>)",
       "%v[1] : vector<4xf32> from"},
      {R"(%0 = "llvm.add"(%k, %k) <{overflowFlags = #llvm.overflow<nsw>}> : (i32, i32) -> i32)", "overflow<nsw>"},
  };
  for (const auto &old : cases) EXPECT_THAT(Upgraded(old[0]), HasSubstr(old[1]));
}

std::string Update(const std::string &kind) {
  return R"("memref.atomic_rmw"(%k, %m, %n) <{kind = )" + kind + "}> : (i32, memref<?xi32>, index) -> i32\n";
}

TEST(OlderTest, AKindIsReadByTheReleaseThatTheFileShows) {
  EXPECT_THAT(Upgraded(Update("4")), HasSubstr("atomic_rmw maxs"));
  EXPECT_THAT(Upgraded(Update("2") + "%1 = arith.maxf %x, %x : f32"), HasSubstr("atomic_rmw assign"));
  EXPECT_THAT(Upgraded(Update("2") + Update("4")), HasSubstr("atomic_rmw assign"));
  EXPECT_THAT(Upgraded(Update("2") + Update("15")), HasSubstr("atomic_rmw andi"));
  EXPECT_THAT(Upgraded(Update("1")), HasSubstr("atomic_rmw addi"));
}

TEST(OlderTest, AnAmbiguousKindIsNotGuessed) {
  EXPECT_THAT(Refusal(InFunction(Update("2"))), HasSubstr("'assign' up to MLIR 21 and 'andi' in MLIR 22"));
  EXPECT_THAT(Refusal(InFunction(Update("2") + Update("4") + Update("15"))), HasSubstr("--mlir-version=N"));
  EXPECT_THAT(Refusal(InFunction(Update("2")), ToMlir("cse")), HasSubstr("--mlir-version=N"));
  EXPECT_THAT(Upgraded(Update("2")), HasSubstr("<{kind = 2 : i64}> : ("));

  IrcOptions options = ToMlir();
  options.mlir_version = 21;
  EXPECT_THAT(Output(InFunction(Update("2")), options), HasSubstr("atomic_rmw assign %k, %m[%n] :"));
  options.mlir_version = 22;
  EXPECT_THAT(Output(InFunction(Update("2")), options), HasSubstr("atomic_rmw andi %k, %m[%n] :"));
}

TEST(OlderTest, AnOldOpMayUseAValueFromLaterInTheText) {
  EXPECT_THAT(Upgraded("cf.br ^b\n^a:\n%0 = vector.extract %w[1] : vector<4xf32>\nreturn\n"
                       "^b:\n%w = vector.splat %x : vector<4xf32>\ncf.br ^a\n^c:"),
              HasSubstr("vector.extract %w[1] : f32 from vector<4xf32>"));
}

TEST(OlderTest, TheErrorIsThatOfTheFormThatFitsBest) {
  EXPECT_THAT(Refusal(InFunction("%0 = vector.extract %v[1] : f32")), HasSubstr("expected 'from'"));
  EXPECT_THAT(Refusal(InFunction("%0 = vector.splat %x : vector<4x>")), HasSubstr("expected a type"));
  EXPECT_THAT(Refusal(InFunction("%0 = memref.expand_shape %m [[0, 1]] : memref<?xi32> into memref<?x?xi32>")),
              HasSubstr("needs an output_shape"));
}

}  // namespace
}  // namespace irc_testing

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string Lowered(const std::string &source) { return After("lower-stablehlo", source); }

// Writes the running sum of a list into another, as jax.lax.scan does.
const char SCAN[] = R"(
  func.func private @step(%sum: tensor<f32>, %x: tensor<f32>) -> tensor<f32> attributes {no_inline} {
    %0 = stablehlo.add %sum, %x : tensor<f32>
    return %0 : tensor<f32>
  }
  func.func @scan(%xs: tensor<1000xf32>) -> tensor<1000xf32> {
    %first = stablehlo.constant dense<0> : tensor<i32>
    %zero = stablehlo.constant dense<0.0> : tensor<f32>
    %zeros = stablehlo.broadcast_in_dim %zero, dims = [] : (tensor<f32>) -> tensor<1000xf32>
    %0:4 = stablehlo.while(%in = %xs, %i = %first, %sum = %zero, %out = %zeros)
        : tensor<1000xf32>, tensor<i32>, tensor<f32>, tensor<1000xf32>
    cond {
      %n = stablehlo.constant dense<1000> : tensor<i32>
      %goes_on = stablehlo.compare LT, %i, %n : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %goes_on : tensor<i1>
    } do {
      %slice = stablehlo.dynamic_slice %in, %i, sizes = [1] : (tensor<1000xf32>, tensor<i32>) -> tensor<1xf32>
      %x = stablehlo.reshape %slice : (tensor<1xf32>) -> tensor<f32>
      %more = func.call @step(%sum, %x) : (tensor<f32>, tensor<f32>) -> tensor<f32>
      %entry = stablehlo.broadcast_in_dim %more, dims = [] : (tensor<f32>) -> tensor<1xf32>
      %updated = stablehlo.dynamic_update_slice %out, %entry, %i
          : (tensor<1000xf32>, tensor<1xf32>, tensor<i32>) -> tensor<1000xf32>
      %one = stablehlo.constant dense<1> : tensor<i32>
      %next = stablehlo.add %i, %one : tensor<i32>
      stablehlo.return %in, %next, %more, %updated : tensor<1000xf32>, tensor<i32>, tensor<f32>, tensor<1000xf32>
    }
    return %0#3 : tensor<1000xf32>
  })";

TEST(LowerStablehlo, AScanIsACountedLoopOfScalars) {
  std::string lowered = Lowered(SCAN);
  EXPECT_THAT(lowered, HasSubstr("scf.for"));
  EXPECT_THAT(lowered, Not(HasSubstr("tensor<f32>")));
  EXPECT_THAT(lowered, Not(HasSubstr("tensor<i32>")));
}

TEST(LowerStablehlo, AScanAllocatesOnlyItsResultEvenUnoptimised) {
  std::string buffers = After("bufferize", SCAN);
  EXPECT_EQ(Count(buffers, "memref.alloc"), 1u);
  EXPECT_EQ(Count(buffers, "memref.copy"), 0u);
}

// @flatten is called with each of `types`.
std::string Flattening(std::initializer_list<std::string> types) {
  std::string source = R"(
    func.func private @flatten(%m: tensor<?x3xf32>) -> tensor<?xf32> {
      %rows = stablehlo.get_dimension_size %m, dim = 0 : (tensor<?x3xf32>) -> tensor<i32>
      %three = stablehlo.constant dense<3> : tensor<i32>
      %count = stablehlo.multiply %rows, %three : tensor<i32>
      %shape = stablehlo.reshape %count : (tensor<i32>) -> tensor<1xi32>
      %0 = stablehlo.dynamic_reshape %m, %shape : (tensor<?x3xf32>, tensor<1xi32>) -> tensor<?xf32>
      return %0 : tensor<?xf32>
    })";
  int count = 0;
  for (const std::string &type : types)
    source += "func.func @f" + std::to_string(count++) + "(%m: " + type +
              ") -> tensor<?xf32> {"
              "  %0 = stablehlo.convert %m : (" +
              type +
              ") -> tensor<?x3xf32>"
              "  %1 = call @flatten(%0) : (tensor<?x3xf32>) -> tensor<?xf32>"
              "  %2 = stablehlo.negate %1 : tensor<?xf32>  return %2 : tensor<?xf32> }";
  return source;
}

TEST(LowerStablehlo, RecoversStaticShapesThroughCalls) {
  std::string lowered = Lowered(Flattening({"tensor<2x3xf32>", "tensor<5x3xf32>", "tensor<2x3xf32>"}));
  EXPECT_EQ(Count(lowered, "func.func private"), 2u);
  EXPECT_EQ(Count(lowered, "tensor.empty() : tensor<6xf32>"), 2u);
  EXPECT_EQ(Count(lowered, "tensor.empty() : tensor<15xf32>"), 1u);
  EXPECT_THAT(lowered, Not(HasSubstr("?x3")));
}

TEST(LowerStablehlo, KeepsTheDynamicFunctionForCallsThatKnowNoMore) {
  EXPECT_EQ(Count(Lowered(Flattening({"tensor<2x3xf32>", "tensor<?x3xf32>"})), "func.func private"), 2u);
}

TEST(LowerStablehlo, RefusesShapesThatTurnOutNotToFit) {
  EXPECT_THAT(Refusal(R"(func.func @f(%a: tensor<2xf32>, %b: tensor<3xf32>) -> tensor<?xf32> {
    %0 = stablehlo.convert %a : (tensor<2xf32>) -> tensor<?xf32>
    %1 = stablehlo.convert %b : (tensor<3xf32>) -> tensor<?xf32>
    %2 = stablehlo.add %0, %1 : tensor<?xf32>
    return %2 : tensor<?xf32> })"),
              HasSubstr("in.mlir:4:10: error: 'stablehlo.add' op needs dimension 0 of operand 1"));
}

TEST(LowerStablehlo, ABroadcastOfASizeToItselfIsAffine) {
  std::string lowered = Lowered(R"(func.func @f(%x: tensor<?xf32>) -> tensor<?x4xf32> {
    %y = stablehlo.negate %x : tensor<?xf32>
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?xf32>) -> tensor<i32>
    %rows = stablehlo.reshape %n : (tensor<i32>) -> tensor<1xi32>
    %four = stablehlo.constant dense<4> : tensor<1xi32>
    %shape = stablehlo.concatenate %rows, %four, dim = 0 : (tensor<1xi32>, tensor<1xi32>) -> tensor<2xi32>
    %0 = stablehlo.dynamic_broadcast_in_dim %y, %shape, dims = [0] : (tensor<?xf32>, tensor<2xi32>) -> tensor<?x4xf32>
    return %0 : tensor<?x4xf32> })");
  EXPECT_EQ(Count(lowered, "linalg.generic"), 2u);
  EXPECT_THAT(lowered, Not(HasSubstr("tensor.extract")));
}

TEST(LowerStablehlo, FlattensTuplesAndDropsTokensInSignatures) {
  EXPECT_THAT(Lowered(R"(func.func @f(%t: tuple<tensor<2xf32>, tuple<tensor<3xi8>>>, %k: !stablehlo.token)
      -> (!stablehlo.token, tensor<2xf32>) {
    %0 = stablehlo.get_tuple_element %t[0] : (tuple<tensor<2xf32>, tuple<tensor<3xi8>>>) -> tensor<2xf32>
    return %k, %0 : !stablehlo.token, tensor<2xf32> })"),
              HasSubstr("@f(%t_0: tensor<2xf32>, %t_1: tensor<3xi8>) -> tensor<2xf32>"));
}

TEST(LowerStablehlo, LeavesOutBranchesThatAreNeverTaken) {
  EXPECT_THAT(Output(R"(func.func @f(%x: tensor<2xf32>) -> tensor<2xf32> {
    %platform = stablehlo.constant dense<0> : tensor<i32>
    %0 = "stablehlo.case"(%platform) ({ stablehlo.return %x : tensor<2xf32> }, {
      %y = stablehlo.custom_call @cusolver(%x) : (tensor<2xf32>) -> tensor<2xf32>
      stablehlo.return %y : tensor<2xf32> }) : (tensor<i32>) -> tensor<2xf32>
    return %0 : tensor<2xf32> })",
                     ToC()),
              Not(HasSubstr("cusolver")));
}

TEST(LowerStablehlo, RefusesWhatNeedsAnotherProcess) {
  const char *const ops[] = {
      "\"stablehlo.all_gather\"(%x) {all_gather_dim = 0, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}"
      " : (tensor<2xf32>) -> tensor<4xf32>",
      "\"stablehlo.collective_permute\"(%x) {source_target_pairs = dense<[[0, 1]]> : tensor<1x2xi64>}"
      " : (tensor<2xf32>) -> tensor<2xf32>",
      "stablehlo.custom_call @SPMDFullToShardShape(%x) : (tensor<2xf32>) -> tensor<1xf32>",
      "\"stablehlo.infeed\"(%k) : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)",
      "\"stablehlo.outfeed\"(%x, %k) : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token",
      "\"stablehlo.send\"(%x, %k) : (tensor<2xf32>, !stablehlo.token) -> !stablehlo.token",
      "\"stablehlo.recv\"(%k) : (!stablehlo.token) -> (tensor<2xf32>, !stablehlo.token)",
  };
  for (const std::string op : ops)
    EXPECT_THAT(Refusal("func.func @f(%x: tensor<2xf32>, %k: !stablehlo.token) {\n" + op + "\nreturn }"),
                ::testing::ContainsRegex("in.mlir:2:1: error: .* process"));

  EXPECT_THAT(Refusal("module attributes {mhlo.num_replicas = 2 : i32} {"
                      "func.func @f() { %0 = stablehlo.replica_id : tensor<ui32> return } }"),
              HasSubstr("'stablehlo.replica_id' op needs several processes"));
}

TEST(LowerStablehlo, ACheckNamesItselfAndItsPlace) {
  std::string call = "func.func @f(%x: tensor<2xf32>) {\n  stablehlo.custom_call @check.";
  std::string operands = "(%x, %x) : (tensor<2xf32>, tensor<2xf32>) -> () return }";
  EXPECT_THAT(Output(call + "expect_close" + operands, ToC()),
              HasSubstr("in.mlir:2:3: error: check.expect_close failed"));
  EXPECT_THAT(Refusal(call + "expect_more" + operands), HasSubstr("names no check"));
}

TEST(LowerStablehlo, MainFreesTheTensorsThatItDrops) {
  EXPECT_THAT(Output(R"(func.func @main() -> (i32, tensor<4xi32>) {
    %status = arith.constant 1 : i32
    %0 = stablehlo.iota dim = 0 : tensor<4xi32>
    return %status, %0 : i32, tensor<4xi32> })",
                     ToC()),
              HasSubstr("irc_free(irc_dropped.r1.allocated);"));
}

}  // namespace
}  // namespace irc_testing

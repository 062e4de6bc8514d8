#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string InFunction(const std::string &body) {
  return "func.func @f(%x: f32, %i: index, %v: vector<4xf32>, %w: vector<2x4xf32>, %k: vector<4xi1>,\n"
         "             %m: memref<8x8xf32>, %t: tensor<8xf32>, %s: vector<[4]xf32>) {\n" +
         body + "\nreturn\n}";
}

std::string Contraction(const std::string &result_map, const std::string &rest) {
  return "%0 = vector.contract {indexing_maps = [affine_map<(m, k) -> (m, k)>, affine_map<(m, k) -> (k)>, " +
         result_map + "], iterator_types = [\"parallel\", \"reduction\"]} " + rest;
}

TEST(VectorTest, OpsPrintAsTheyAreRead) {
  for (const char *op : {
           "vector.extract %w[%i, 3] : f32 from vector<2x4xf32>",
           "vector.shuffle %v, %v [7, -1] : vector<4xf32>, vector<4xf32>",
           "vector.reduction <maximumf>, %v, %x fastmath<nnan> : vector<4xf32> into f32",
           "vector.multi_reduction <add>, %w, %v [0] : vector<2x4xf32> to vector<4xf32>",
           "vector.outerproduct %v, %x, %v {kind = #vector.kind<mul>} : vector<4xf32>, f32",
           "vector.interleave %s, %s : vector<[4]xf32> -> vector<[8]xf32>",
           "vector.scalable.extract %s[4] : vector<4xf32> from vector<[4]xf32>",
       })
    EXPECT_THAT(After(nullptr, InFunction(std::string("%r = ") + op)), HasSubstr(op));
}

TEST(VectorTest, ATransferImpliesItsMapAndBounds) {
  EXPECT_THAT(After(nullptr, InFunction("%r = vector.transfer_read %m[%i, %i], %x : memref<8x8xf32>, vector<4xf32>")),
              HasSubstr("{in_bounds = [false], permutation_map = affine_map<(d0, d1) -> (d1)>}"));
}

TEST(VectorTest, AMaskMovesOntoTheOpInside) {
  std::string printed = After("lower-vector-masks", InFunction(R"(
    %r = vector.mask %k { vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<8xf32> }
      : vector<4xi1> -> tensor<8xf32>)"));
  EXPECT_THAT(printed, HasSubstr("vector.transfer_write %v, %t[%i], %k"));
  EXPECT_THAT(printed, Not(HasSubstr("vector.mask")));
}

TEST(VectorTest, WrongOpsAreRefusedForTheirReason) {
  const std::string cases[][2] = {
      {"%0 = vector.broadcast %v : vector<4xf32> to vector<3xf32>", "only a dimension of size 1 can change"},
      {"%0 = vector.extract %w[2, 0] : f32 from vector<2x4xf32>", "index 2, which is outside dimension 0"},
      {"%0 = vector.insert %x, %w[1] : f32 into vector<2x4xf32>", "to be (vector<4xf32>), but got (f32)"},
      {"%0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>", "has index 8, but only 8 to pick from"},
      {"%0 = vector.transpose %w, [1, 1] : vector<2x4xf32> to vector<4x4xf32>", "names dimension 1 twice"},
      {"%0 = vector.shape_cast %w : vector<2x4xf32> to vector<9xf32>", "the numbers of elements differ"},
      {"%0 = vector.bitcast %v : vector<4xf32> to vector<4xi8>", "different numbers of bits"},
      {"%0 = vector.constant_mask [0, 2] : vector<2x4xi1>", "every size to be 0 if one is"},
      {"%0 = vector.reduction <xor>, %v : vector<4xf32> into f32", "cannot combine f32 by 'xor'"},
      {"%0 = vector.extract_strided_slice %v {offsets = [2], sizes = [3], strides = [1]} : vector<4xf32> to "
       "vector<3xf32>",
       "size 3 at offset 2, which does not fit"},
      {"%0 = vector.transfer_read %t[%i], %x : tensor<8xf32>, vector<2x4xf32>", "needs a permutation_map"},
      {"%0 = vector.transfer_read %t[%i], %x, %k : tensor<8xf32>, vector<2xf32>", "its mask to be (vector<2xi1>)"},
      {"vector.transfer_write %v, %m[%i, %i] {permutation_map = affine_map<(i, j) -> (0)>} : vector<4xf32>, "
       "memref<8x8xf32>",
       "cannot broadcast"},
      {"%0 = vector.load %m[%i] : memref<8x8xf32>, vector<4xf32>", "one index per dimension: expected 2, got 1"},
      {"%0 = vector.type_cast %m : memref<8x8xf32> to memref<vector<64xf32>>", "the same sizes"},
      {"%0 = vector.mask %k { arith.addf %v, %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>",
       "cannot mask 'arith.addf'"},
      {Contraction("affine_map<(m, k) -> (m)>", "%w, %v, %v : vector<2x4xf32>, vector<4xf32> into vector<4xf32>"),
       "'acc' to be (vector<2xf32>)"},
      {Contraction("affine_map<(m, k) -> (k)>", "%w, %v, %v : vector<2x4xf32>, vector<4xf32> into vector<4xf32>"),
       "the parallel iterators and no others"},
  };
  for (const auto &each : cases) EXPECT_THAT(Refusal(InFunction(each[0]), ToMlir()), HasSubstr(each[1])) << each[0];
}

}  // namespace
}  // namespace irc_testing

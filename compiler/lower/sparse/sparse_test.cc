#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string WithMap(const std::string &map) {
  return "func.func @f(%a: tensor<4x6xf32, #sparse_tensor.encoding<{map = " + map + "}>>) { return }";
}

std::string InFunction(const std::string &body) {
  return "#CSR = #sparse_tensor.encoding<{map = (i, j) -> (i : dense, j : compressed)}>\n"
         "#Batches = #sparse_tensor.encoding<{map = (i, j) -> (i : batch, j : compressed)}>\n"
         "!Matrix = tensor<4x4xf32, #CSR>\n"
         "func.func @f(%a: !Matrix, %dense: tensor<4x4xf32>, %row: tensor<4xf32>, %x: f32, %i: index) {\n" +
         body + "\nreturn\n}";
}

TEST(SparseTest, RefusesEncodings) {
  const std::string cases[][2] = {
      {"(i, j) -> (i : dense, k : compressed)", "'k' is not declared"},
      {"(i, j) -> (i : dense, j : packed)", "expected a level"},
      {"(i, j) -> (i : dense, j : singleton)", "must follow a compressed or singleton"},
      {"(i, j) -> (i : dense, j : batch)", "batch levels must come first"},
      {"(i, j) -> (i : dense, j : compressed(soa))", "only a singleton level can be soa"},
      {"(i, j) -> (i : dense, j : compressed), posWidth = 7", "a width must be"},
      {"(i, j) -> (i : dense, j : compressed), implicitVal = 1.0 : f32", "must be zero"},
      {"(i) -> (i : compressed)", "another rank"},
      {"(i, j) -> (i + j : dense, j : compressed)", "each dimension d must be one level"},
      {"(i, j) -> (i : dense, j floordiv 4 : compressed, j mod 4 : dense)", "its blocks must divide its sizes"},
  };
  for (const auto &each : cases) EXPECT_EQ(Count(Refusal(WithMap(each[0])), each[1]), 1u) << each[0];
}

TEST(SparseTest, RefusesOpsWhereTheyStand) {
  const std::string cases[][2] = {
      {"%r = sparse_tensor.convert %a : !Matrix to tensor<4x5xf32>", "needs dimension 1 to keep its size"},
      {"%r = sparse_tensor.convert %a : !Matrix to tensor<4x4xf32, #Batches>", "only sparse_tensor.assemble can"},
      {"%r = sparse_tensor.assemble (%row), %row : (tensor<4xf32>), tensor<4xf32> to !Matrix",
       "a tensor for each array"},
      {"%r = sparse_tensor.positions %a {level = 0 : index} : !Matrix to memref<?xindex>", "level 0 does not have"},
      {"%r = sparse_tensor.values %a : !Matrix to memref<?xf64>", "a strided memref of f32"},
      {"%r = sparse_tensor.slice.offset %a at 0 : !Matrix", "whose encoding is a slice"},
      {"%r = sparse_tensor.new %i : index to !Matrix", "the name of a file"},
      {"%r = sparse_tensor.unary %x : f32 to f32 present = {} absent = {}", "directly inside a linalg.generic"},
  };
  for (const auto &each : cases) {
    const std::string log = Refusal(InFunction(each[0]));
    EXPECT_EQ(log.rfind("in.mlir:5:", 0), 0u) << log;
    EXPECT_EQ(Count(log, each[1]), 1u) << log;
  }
}

TEST(SparseTest, WritesOneLoopForAUnionOfManyOperands) {
  const int operands = 12;
  std::string tensors = "%a", types = "!Matrix", maps = "#id, #id", elements = "%s0: f32", sums;
  for (int i = 1; i < operands; i++) {
    const std::string n = std::to_string(i);
    tensors += ", %a";
    types += ", !Matrix";
    maps += ", #id";
    elements += ", %e" + n + ": f32";
    sums += "%s" + n + " = arith.addf %s" + std::to_string(i - 1) + ", %e" + n + " : f32\n";
  }

  const std::string generic = "%r = linalg.generic {indexing_maps = [" + maps +
                              "], iterator_types = [\"parallel\", \"parallel\"]} ins(" + tensors + " : " + types +
                              ") outs(%dense : tensor<4x4xf32>) {\n^bb0(" + elements + ", %out: f32):\n" + sums +
                              "linalg.yield %s" + std::to_string(operands - 1) + " : f32\n} -> tensor<4x4xf32>";
  const std::string after = After("lower-sparse", "#id = affine_map<(i, j) -> (i, j)>\n" + InFunction(generic));
  EXPECT_EQ(Count(after, "scf.while"), 1u);
  EXPECT_EQ(Count(after, "arith.addf"), operands - 1u);
}

}  // namespace
}  // namespace irc_testing

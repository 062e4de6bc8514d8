#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// `$v` stands for `%v : memref<4xf32>`, and so on, and `#id` for the identity of one loop.
std::string InFunction(std::string body) {
  const char *operands[][2] = {
      {"v", "memref<4xf32>"},     {"w", "memref<5xf32>"},     {"n", "memref<4xi32>"},   {"s", "memref<f32>"},
      {"m", "memref<2x4xf32>"},   {"t", "tensor<4xf32>"},     {"p", "tensor<2x2xf32>"}, {"i", "memref<1x4x1xf32>"},
      {"k", "memref<2x1x1xf32>"}, {"o", "memref<1x3x1xf32>"}, {"u", "tensor<*xf32>"},   {"x", "f32"},
  };
  std::string arguments;
  for (auto [name, type] : operands) {
    std::string typed = std::string("%") + name + " : " + type, shorthand = std::string("$") + name;
    arguments += (arguments.empty() ? "" : ", ") + typed;
    for (size_t at; (at = body.find(shorthand)) != std::string::npos;) body.replace(at, shorthand.size(), typed);
  }
  return "#id = affine_map<(i) -> (i)>\nfunc.func @f(" + arguments + ") {\n" + body + "\nreturn\n}";
}

std::string Generic(const std::string &maps, const std::string &operands, const std::string &body) {
  return "linalg.generic {indexing_maps = [" + maps + "], iterator_types = [\"parallel\"]} " + operands +
         " {\n^bb0(%a: f32, %b: f32):\n" + body + "\n}";
}

const char kYield[] = "linalg.yield %a : f32";
const char kConvolution[] = " ins(%i, %k : memref<1x4x1xf32>, memref<2x1x1xf32>) outs($o)";

TEST(LinalgTest, AShapeErrorIsLocatedAndNamesBothDimensions) {
  EXPECT_THAT(Refusal(InFunction("linalg.copy ins($v) outs($w)")),
              HasSubstr("in.mlir:3:1: error: 'linalg.copy' op needs dimension 0 of operand 1 (memref<5xf32>) to be 4, "
                        "like dimension 0 of operand 0 (memref<4xf32>)"));
}

TEST(LinalgTest, WrongOpsAreRefusedForTheirReason) {
  const std::string convolution = "linalg.conv_1d_nwc_wcf ";
  const std::string cases[][2] = {
      {Generic("#id", "ins($v) outs($v)", kYield), "an indexing map for each operand"},
      {Generic("#id, #id", "ins($m) outs($v)", kYield), "operand 0 to have rank 1"},
      {Generic("affine_map<(i)[s] -> (i + s)>, #id", "ins($v) outs($v)", kYield), "cannot have symbols"},
      {Generic("affine_map<(i) -> (2 - i)>, #id", "ins($v) outs($v)", kYield), "reaches index -1"},
      {Generic("affine_map<(i) -> (0)>, affine_map<(i) -> ()>", "ins($v) outs($s)", kYield), "how long loop 0 is"},
      {Generic("#id, #id", "ins($t) outs($v)", kYield), "cannot mix tensors and memrefs"},
      {Generic("#id, #id", "ins($n) outs($v)", kYield), "the arguments of its body"},
      {Generic("#id, #id", "ins($v) outs($v)", "linalg.yield"), "one for each output"},
      {Generic("#id, #id", "ins($v) outs($v)", std::string("linalg.index 1 : index\n") + kYield), "asks for loop 1"},
      {"linalg.index 0 : index", "inside the body of a linalg op"},
      {"linalg.fill ins($x) outs($t)", "one for each tensor output"},
      {"linalg.fill ins($v) outs($v)", "a scalar to fill with"},
      {"linalg.add ins($v) outs($v)", "needs 2 inputs"},
      {"linalg.exp ins($n) outs($n)", "cannot apply exp to (i32)"},
      {convolution + "{strides = dense<2> : tensor<1xi64>}" + kConvolution, "reaches index 5"},
      {convolution + "{strides = dense<1> : tensor<2xi64>}" + kConvolution, "'strides' to be a tensor<1xi64>"},
      {convolution + "{linalg.memoized_indexing_maps = [#id, #id, #id]}" + kConvolution, "not the maps of this op"},
      {"linalg.matmul indexing_maps = [affine_map<(m, n, k) -> (n)>, affine_map<(m, n, k) -> (k)>, "
       "affine_map<(m, n, k) -> (m, n)>] ins(%v, %v : memref<4xf32>, memref<4xf32>) outs($m)",
       "indexing map 0 to be affine_map<(d0, d1, d2) -> (d0, d2)>, a transposition of it, or a part"},
      {"linalg.contract indexing_maps = [#id, #id, #id] ins(%v, %v : memref<4xf32>, memref<4xf32>) outs($v)",
       "both inputs and not the output"},
      {"linalg.map { arith.addf } ins($v) outs($v)", "'arith.addf' op needs 2 operands"},
      {"linalg.reduce { arith.addf } ins($m) outs($v) dimensions = [1]", "the shape of tensor<2xf32>"},
      {"linalg.transpose ins($m) outs($m) permutation = [1, 1]", "has 1 twice"},
      {"linalg.broadcast ins($v) outs($m) dimensions = [2]", "out of range for rank 2"},
      {"linalg.softmax dimension(0) ins($v) outs($w)", "of one shape"},
      {"linalg.softmax dimension(0) ins($n) outs($n)", "only for floats"},
      {"linalg.pack %t inner_dims_pos = [0] inner_tiles = [3] into %p : tensor<4xf32> -> tensor<2x2xf32>", "to be 3"},
      {"%e = tensor.empty() : tensor<2x3xf32>\n"
       "linalg.pack %t inner_dims_pos = [0] inner_tiles = [3] into %e : tensor<4xf32> -> tensor<2x3xf32>",
       "needs a padding_value"},
      {"linalg.winograd_filter_transform fmr(F_2_3) ins($p) outs($p) -> tensor<2x2xf32>", "rank of an image"},
      {"linalg.winograd_input_transform m(3) r(3) ins($p) outs($p) -> tensor<2x2xf32>", "needs m and r to be"},
      {"arith.negf $u", "tensor.cast it to a rank"},
  };
  for (const auto &[body, reason] : cases)
    EXPECT_THAT(Refusal(InFunction(body), ToMlir("generalize-linalg")), HasSubstr(reason)) << body;
}

TEST(LinalgTest, ANamedOpHasItsBodyInGenericFormOnly) {
  std::string source = InFunction("linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins($n) outs($v)");
  IrcOptions generic = ToMlir();
  generic.is_generic = true;
  EXPECT_THAT(Output(source, generic), HasSubstr("\"arith.uitofp\""));
  EXPECT_THAT(After(nullptr, Output(source, generic)),
              HasSubstr("linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%n : memref<4xi32>) "
                        "outs(%v : memref<4xf32>)\n"));
}

TEST(LinalgTest, AnElementwiseOpGetsItsMaps) {
  EXPECT_THAT(After(nullptr, InFunction("linalg.elementwise kind = #linalg.elementwise_kind<exp> ins($v) outs($v)")),
              HasSubstr("<exp> indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>] ins("));
}

TEST(LinalgTest, AConvolutionBecomesAGenericWithItsDilation) {
  std::string generic =
      After("generalize-linalg",
            InFunction("%d = memref.cast $o to memref<1x?x1xf32>\n"
                       "linalg.conv_1d_nwc_wcf {dilations = dense<3> : tensor<1xi64>} "
                       "ins(%i, %k : memref<1x4x1xf32>, memref<2x1x1xf32>) outs(%d : memref<1x?x1xf32>)"));
  EXPECT_THAT(generic, HasSubstr("(d0, d1, d2, d3, d4) -> (d0, d1 + d3 * 3, d4)"));
  EXPECT_THAT(generic, HasSubstr(R"(["parallel", "parallel", "parallel", "reduction", "reduction"])"));
}

TEST(LinalgTest, ASelectOfWholeTensorsStays) {
  std::string select = "%c = arith.cmpf olt, %x, %x : f32\narith.select %c, %t, $t";
  EXPECT_THAT(After("generalize-linalg", InFunction(select)), Not(HasSubstr("linalg.generic")));
}

TEST(LinalgTest, AnIndexStaysInItsOwnOp) {
  std::string numbering = Generic("#id, #id", "ins($v) outs($v)",
                                  "%0 = linalg.index 0 : index\n%1 = arith.index_cast %0 : index to i32\n"
                                  "%2 = arith.sitofp %1 : i32 to f32\nlinalg.yield %2 : f32");
  std::string source = InFunction("affine.for %trip = 0 to 9 {\n" + numbering + "\n" + numbering + "\n}");
  EXPECT_EQ(Count(After("licm,cse,canonicalize,dce", source), "linalg.index"), 2u);
}

TEST(LinalgTest, OlderSpellingsBecomeThoseOfToday) {
  const char *cases[][2] = {
      {"linalg.map ins($v) outs($v) (%a: f32) { linalg.yield %a : f32 }", "(%a: f32, %"},
      {"\"linalg.generic\"(%v) ({\n^bb0(%a: f32):\nlinalg.yield %a : f32\n}) {indexing_maps = [#id], iterator_types = "
       "[\"parallel\"], operand_segment_sizes = array<i32: 0, 1>} : (memref<4xf32>) -> ()",
       "iterator_types = [\"parallel\"]} outs("},
      {"linalg.matmul ins(%v, %v : memref<4xf32>, memref<4xf32>) outs($m) indexing_maps = [affine_map<(m, n, k) -> "
       "(k)>, "
       "affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (m, n)>]",
       "linalg.matmul indexing_maps = ["},
      {"tensor.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<2x2xf32> -> tensor<4xf32>",
       "linalg.unpack %p"},
      {"%a = tensor.empty() : tensor<1x3x3x1xf32>\n%b = tensor.empty() : tensor<6x6x1x1xf32>\n"
       "linalg.winograd_filter_transform m(4) r(3) ins(%a : tensor<1x3x3x1xf32>) outs(%b : tensor<6x6x1x1xf32>) "
       "-> tensor<6x6x1x1xf32>",
       "fmr(F_4_3)"},
      {"%a = memref.alloc() : memref<1x2x1x1x1xf32>\n%b = memref.alloc() : memref<2x3x1x1x1xf32>\n"
       "%c = memref.alloc() : memref<1x2x3x1x1xf32>\nlinalg.conv_2d_ngchw_fgchw "
       "ins(%a, %b : memref<1x2x1x1x1xf32>, memref<2x3x1x1x1xf32>) outs(%c : memref<1x2x3x1x1xf32>)",
       "linalg.conv_2d_ngchw_gfchw"},
  };
  for (auto [old, today] : cases) EXPECT_THAT(After(nullptr, InFunction(old)), HasSubstr(today)) << old;
}

}  // namespace
}  // namespace irc_testing

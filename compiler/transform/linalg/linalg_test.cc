#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

size_t GenericsAfterFusion(const std::string &body) {
  return Count(After("generalize-linalg,fuse-elementwise,canonicalize", R"(
    !T = tensor<32x32xf32>
    func.func @f(%a: !T, %b: !T) -> !T {
      %empty = tensor.empty() : !T
      )" + body + "\nreturn %r : !T\n}"),
               "linalg.generic");
}

TEST(FuseTest, AChainWithSharedValuesBecomesOneOp) {
  EXPECT_EQ(GenericsAfterFusion("%0 = arith.addf %a, %b : !T\n%1 = math.exp %0 : !T\n%r = arith.mulf %0, %1 : !T"), 1u);
}

TEST(FuseTest, OnlyWhatComputesNothingGoesIntoAProduct) {
  const std::string product = "\n%r = linalg.matmul ins(%a, %0 : !T, !T) outs(%a : !T) -> !T";
  EXPECT_EQ(GenericsAfterFusion("%0 = linalg.transpose ins(%b : !T) outs(%empty : !T) permutation = [1, 0]" + product),
            1u);
  EXPECT_EQ(GenericsAfterFusion("%0 = math.exp %b : !T" + product), 2u);
}

TEST(FuseTest, AFillThatIsOverwrittenGoes) {
  EXPECT_EQ(GenericsAfterFusion(R"(
    %zero = arith.constant 0.0 : f32
    %0 = linalg.fill ins(%zero : f32) outs(%empty : !T) -> !T
    %r = linalg.add ins(%a, %b : !T, !T) outs(%0 : !T) -> !T)"),
            1u);
}

TEST(TileTest, ACallOfLibmAmongMuchArithmeticHasItsOwnLoop) {
  std::string source = "!T = tensor<256xf32>\nfunc.func @f(%t0: !T) -> !T {\n";
  for (int i = 0; i < 8; i++)
    source += "%t" + std::to_string(i + 1) + (i == 4 ? " = math.tanh" : " = arith.mulf %t0,") + " %t" +
              std::to_string(i) + " : !T\n";
  EXPECT_THAT(Output(source + "return %t8 : !T\n}", ToC()), HasSubstr("tanhf(irc_load_f32(strip, "));
}

const char kLayer[] = R"(
  !T = tensor<64x64xf32>
  func.func @layer(%x: !T, %w: !T, %bias: !T) -> !T {
    %zeros = arith.constant dense<0.0> : !T
    %0 = linalg.matmul ins(%x, %w : !T, !T) outs(%zeros : !T) -> !T
    %1 = arith.addf %0, %bias : !T
    %2 = arith.maximumf %1, %zeros : !T
    %3 = linalg.matmul ins(%2, %w : !T, !T) outs(%zeros : !T) -> !T
    %4 = arith.addf %3, %bias : !T
    %5 = arith.maximumf %4, %zeros : !T
    return %5 : !T
  })";

TEST(TileTest, AFillAProductAndItsActivationAreOneKernelWhichEqualLayersShare) {
  std::string c = Output(kLayer, ToC());
  EXPECT_EQ(Count(c, "irc_contract_f32("), 1u);
  EXPECT_EQ(Count(c, "IRC_NOINLINE"), 2u);  // A prototype and a definition.
  EXPECT_EQ(Count(c, "  mlir_contraction1("), 2u);
}

TEST(TileTest, TemporariesShareOneAllocationByLifetime) {
  std::string source = "!T = tensor<64x64xf32>\nfunc.func @f(%t0: !T, %w: !T) -> !T {\n";
  for (int i = 0; i < 6; i++)
    source += "%t" + std::to_string(i + 1) + " = linalg.matmul ins(%t" + std::to_string(i) +
              ", %w : !T, !T) outs(%w : !T) -> !T\n";
  std::string c = Output(source + "return %t6 : !T\n}", ToC());
  EXPECT_EQ(Count(c, "irc_alloc("), 1u);  // The result.
  EXPECT_EQ(Count(c, "irc_temporary_alloc("), 1u);
  EXPECT_THAT(c, HasSubstr("irc_temporary_alloc(32768, "));
}

// Different bytes, for a constant of that many floats.
std::string Weights(size_t count) {
  std::string digits;
  for (size_t i = 0; i < count; i++) digits += i % 3 ? "0000803F" : "00000040";
  return "dense<\"0x" + digits + "\">";
}

TEST(TileTest, WeightsArePackedThoughTheyReachTheProductThroughCalls) {
  std::string c = Output(R"(
    !T = tensor<64x64xf32>
    func.func private @steps(%w: !T, %x: !T) -> !T {
      %r = affine.for %step = 0 to 10 iter_args(%state = %x) -> !T {
        %next = linalg.matmul ins(%state, %w : !T, !T) outs(%x : !T) -> !T
        affine.yield %next : !T
      }
      return %r : !T
    }
    func.func private @layer(%w: !T, %x: !T) -> !T {
      %r = func.call @steps(%w, %x) : (!T, !T) -> !T
      return %r : !T
    }
    func.func @f(%x: !T) -> !T {
      %w = arith.constant )" +
                             Weights(size_t{64} * 64) + R"( : !T
      %r = func.call @layer(%w, %x) : (!T, !T) -> !T
      return %r : !T
    })",
                         ToC());
  EXPECT_THAT(c, HasSubstr(".is_packed = true"));
}

TEST(TileTest, DepthwiseWeightsThatAreStoredByChannelAreTransposed) {
  std::string after = After("tile-linalg", R"(
    memref.global "private" constant @taps : memref<32x3xf32> = )" +
                                               Weights(size_t{32} * 3) + R"(
    func.func @f(%x: memref<12x32xf32> {llvm.noalias}, %y: memref<10x32xf32> {llvm.noalias}) {
      %w = memref.get_global @taps : memref<32x3xf32>
      linalg.generic {indexing_maps = [affine_map<(p, c, k) -> (p + k, c)>, affine_map<(p, c, k) -> (c, k)>,
                                       affine_map<(p, c, k) -> (p, c)>],
                      iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%x, %w : memref<12x32xf32>, memref<32x3xf32>) outs(%y : memref<10x32xf32>) {
      ^bb0(%a: f32, %b: f32, %sum: f32):
        %0 = arith.mulf %a, %b : f32
        %1 = arith.addf %sum, %0 : f32
        linalg.yield %1 : f32
      }
      return
    })");
  EXPECT_THAT(after, HasSubstr("memref.get_global @packed"));
  EXPECT_THAT(after, HasSubstr("jam = [0, 4]"));
}

TEST(TileTest, AFactorThatDependsOnTheRowIsNotComputedAheadForAllRows) {
  std::string globals = "memref.global constant @x : memref<8x64xf32> = " + Weights(size_t{8} * 64) +
                        "\nmemref.global constant @w : memref<64x64xf32> = " + Weights(size_t{64} * 64);
  std::string after = After("tile-linalg", globals + R"(
    func.func @f(%y: memref<8x64xf32> {llvm.noalias}) {
      %x = memref.get_global @x : memref<8x64xf32>
      %w = memref.get_global @w : memref<64x64xf32>
      linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                                       affine_map<(i, j, k) -> (i, j)>],
                      iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%x, %w : memref<8x64xf32>, memref<64x64xf32>) outs(%y : memref<8x64xf32>) {
      ^bb0(%a: f32, %b: f32, %sum: f32):
        %0 = arith.subf %b, %a : f32
        %1 = arith.mulf %a, %0 : f32
        %2 = arith.addf %sum, %1 : f32
        linalg.yield %2 : f32
      }
      return
    })");
  EXPECT_THAT(after, HasSubstr("@reduction"));
  EXPECT_THAT(after, Not(HasSubstr("irc_contract_")));
}

// The tiles would all pass their sums through the same memory, on different threads.
TEST(TileTest, EqualRowsInAGroupKeepTheirSumsInRegisters) {
  std::string after = After("generalize-linalg,tile-linalg", R"(
    !Wide = memref<8192x64xf64>
    func.func @f(%x: memref<64xf32>, %w: memref<64x64xf32>) -> !Wide {
      %zero = arith.constant 0.0 : f32
      %sums = memref.alloc() : memref<8192x64xf32>
      %wide = memref.alloc() : !Wide
      %y = memref.alloc() : !Wide
      linalg.fill ins(%zero : f32) outs(%sums : memref<8192x64xf32>)
      linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (k)>, affine_map<(i, j, k) -> (k, j)>,
                                       affine_map<(i, j, k) -> (i, j)>],
                      iterator_types = ["parallel", "parallel", "reduction"]}
          ins(%x, %w : memref<64xf32>, memref<64x64xf32>) outs(%sums : memref<8192x64xf32>) {
      ^bb0(%a: f32, %b: f32, %sum: f32):
        %0 = arith.mulf %a, %b : f32
        %1 = arith.addf %sum, %0 : f32
        linalg.yield %1 : f32
      }
      linalg.copy ins(%sums : memref<8192x64xf32>) outs(%wide : !Wide)
      linalg.add ins(%wide, %wide : !Wide, !Wide) outs(%y : !Wide)
      return %y : !Wide
    })");
  EXPECT_THAT(after, HasSubstr("@group"));
  EXPECT_THAT(after, Not(HasSubstr("irc_contract_")));
}

TEST(TileTest, AConvolutionIsRecognisedInAnyLoopOrder) {
  EXPECT_THAT(Output(R"(
    func.func @f(%x: tensor<8x81xf64>, %w: tensor<16x8x3xf64>, %y: tensor<16x40xf64>) -> tensor<16x40xf64> {
      %r = linalg.generic {indexing_maps = [affine_map<(k, p, c, f) -> (c, p * 2 + k)>,
                                            affine_map<(k, p, c, f) -> (f, c, k)>, affine_map<(k, p, c, f) -> (f, p)>],
                           iterator_types = ["reduction", "parallel", "reduction", "parallel"]}
          ins(%x, %w : tensor<8x81xf64>, tensor<16x8x3xf64>) outs(%y : tensor<16x40xf64>) {
      ^bb0(%a: f64, %b: f64, %sum: f64):
        %0 = arith.mulf %b, %a : f64
        %1 = arith.addf %0, %sum : f64
        linalg.yield %1 : f64
      } -> tensor<16x40xf64>
      return %r : tensor<16x40xf64>
    })",
                     ToC()),
              HasSubstr("irc_contract_f64("));
}

TEST(TileTest, ConstantWeightsAreTransposedAheadOfTime) {
  std::string rows;
  for (int i = 0; i < 16; i++) rows += std::string(i ? ", [" : "[") + std::to_string(i) + ", 100, 100, 100]";
  std::string c = Output(
      "func.func @f(%x: tensor<256x4xi32>, %y: tensor<256x16xi32>) -> tensor<256x16xi32> {\n"
      "%w = arith.constant dense<[" +
          rows + R"(]> : tensor<16x4xi32>
      %e = tensor.empty() : tensor<4x16xi32>
      %t = linalg.transpose ins(%w : tensor<16x4xi32>) outs(%e : tensor<4x16xi32>) permutation = [1, 0]
      %r = linalg.matmul ins(%x, %t : tensor<256x4xi32>, tensor<4x16xi32>) outs(%y : tensor<256x16xi32>) -> tensor<256x16xi32>
      return %r : tensor<256x16xi32>
    })",
      ToC());
  EXPECT_THAT(c, HasSubstr("0, 1, 2, 3, 4, 5"));
  EXPECT_THAT(c, Not(HasSubstr("1, 100")));
}

TEST(TileTest, AScaledProductOfAnySizeNeedsNoWorkspace) {
  IrcOptions options = ToC();
  options.uses_arena = true;
  Outcome outcome = Compile(R"(
    !M = memref<64x64xf32>
    func.func @f(%n: index, %alpha: f32, %A: !M, %B: !M, %C: !M) {
      affine.for %i = 0 to %n {
        affine.for %j = 0 to %n {
          affine.for %k = 0 to %n {
            %a = affine.load %A[%i, %k] : !M
            %b = affine.load %B[%k, %j] : !M
            %c = affine.load %C[%i, %j] : !M
            %scaled = arith.mulf %alpha, %a : f32
            %product = arith.mulf %scaled, %b : f32
            %sum = arith.addf %c, %product : f32
            affine.store %sum, %C[%i, %j] : !M
          }
        }
      }
      return
    })",
                            options);
  EXPECT_TRUE(outcome.ok) << outcome.log;
}

TEST(TileTest, OnlyFastFloatsReorderASumOrApproximate) {
  const char source[] = R"(
    func.func @f(%x: tensor<4096xf32>, %y: tensor<f32>) -> tensor<f32> {
      %e = math.exp %x : tensor<4096xf32>
      %r = linalg.reduce { arith.addf } ins(%e : tensor<4096xf32>) outs(%y : tensor<f32>) dimensions = [0]
      return %r : tensor<f32>
    })";
  IrcOptions fast = ToC();
  fast.has_fast_floats = true;
  EXPECT_THAT(Output(source, ToC()), Not(::testing::ContainsRegex("sums|irc_fast|FAST")));
  EXPECT_THAT(Output(source, fast), ::testing::AllOf(HasSubstr("sums[32]"), HasSubstr("irc_fast_expf")));
}

}  // namespace
}  // namespace irc_testing

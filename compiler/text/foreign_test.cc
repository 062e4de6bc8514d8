#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

using namespace std::string_literals;

TEST(ForeignFile, IsNamedByItsContents) {
  const std::pair<std::string, const char *> files[] = {
      {"\x08\x0A\x12\x07pytorch\x1A\x05"s, "ONNX model"},
      {"\x08\x01\x12\x90\x03"s, "SavedModel"},
      {"\x1C\0\0\0TFL3\x14\0"s, "TFLite model"},
      {"PK\3\4\0\0model/data.pkl"s, "PyTorch file"},
      {"\x80\x02\x8A\x0A"s, "pickle"},
      {"\x80\1\0\0\0\0\0\0{\"weight\":"s, "holds weights"},
      {"\x2C\0\0\0\x28\0\x4C\0ML\xEFR\rStableHLO"s, "exported.mlir_module_serialized"},
      {"f\0u\0n\0c\0"s, "UTF-16"},
      {"HloModule jit_f"s, "jax.export"},
      {"\177ELF\2\1\1\0"s, "neither MLIR text nor MLIR bytecode"},
  };
  for (const auto &[contents, kind] : files) {
    std::string log = Refusal(contents);
    EXPECT_THAT(log, HasSubstr(kind));
    EXPECT_EQ(log.find('\n'), log.size() - 1) << "it echoes the file: " << log;
  }
}

TEST(ForeignFile, IsNotSeenInAComment) { EXPECT_TRUE(Compile("//  TFL3 \1\nfunc.func @f() { return }", ToC()).ok); }

TEST(ForeignDialect, IreesUtilIsNotLingoDbs) {
  EXPECT_THAT(Refusal("util.global private @w = dense<1.0> : tensor<2xf32>"), HasSubstr("IREE's util dialect"));
  EXPECT_THAT(Refusal("util.lod"), HasSubstr("did you mean 'util.load'"));
}

TEST(EmptyModule, SaysSo) {
  EXPECT_THAT(Compile("func.func private @f() { return }", ToC()).log, HasSubstr("its C is empty"));
  EXPECT_EQ(Compile("func.func @f() { return }", ToC()).log, "");
  EXPECT_EQ(Compile("memref.global @g : memref<i32> = dense<1>", ToC()).log, "");
}

}  // namespace
}  // namespace irc_testing

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// 5,000 numbers of two bytes. The first are 0x01, '7', 0x01, '8', '?', '"'.
std::string WithWeights(const std::string &visibility) {
  return "memref.global \"" + visibility + "\" constant @w : memref<5000xi16> = dense<\"0x013701383F22" +
         std::string(size_t{4} * 4997, 'F') +
         "\">\nfunc.func @f(%i: index) -> i16 {\n%w = memref.get_global @w : memref<5000xi16>\n"
         "%x = memref.load %w[%i] : memref<5000xi16>\nreturn %x : i16\n}";
}

TEST(PackedTest, ALargePrivateArrayIsRowsOfShortEscapes) {
  std::string c = Output(WithWeights("private"), ToC());
  EXPECT_THAT(c, HasSubstr(R"("\0017\18\?\"\377)"));
  EXPECT_EQ(Count(c, "\\377"), 2u * 4997);
  EXPECT_EQ(Count(c, "\" IRC_PACKED_BREAK\n"), 10u);
}

TEST(PackedTest, APublicArrayStaysAnArrayOfNumbers) {
  EXPECT_THAT(Output(WithWeights("public"), ToC()), HasSubstr("const int16_t w[5000] = {\n  14081, 14337, 8767, -1,"));
}

}  // namespace
}  // namespace irc_testing

#include "runtime/arithmetic/narrow.h"

#include <gtest/gtest.h>

#include <random>

namespace {

constexpr uint32_t kF16 = IRC_NARROW_FORMAT(5, 10, 15, IRC_NARROW_IEEE);
constexpr uint32_t kBf16 = IRC_NARROW_FORMAT(8, 7, 127, IRC_NARROW_IEEE);
constexpr uint32_t kF32 = IRC_NARROW_FORMAT(8, 23, 127, IRC_NARROW_IEEE);

TEST(NarrowTest, TheFastConversionsAgreeWithTheGeneralOnes) {
  for (uint32_t high = 0; high < 1u << 20; high++) {
    for (uint32_t low : {0u, 1u, 0xFFFu}) {
      float x = irc_f32_from_bits(high << 12 | low);
      ASSERT_EQ(irc_f16_from_f32(x), irc_narrow_encode(x, kF16, 0)) << x;
      ASSERT_EQ(irc_bf16_from_f32(x), irc_narrow_encode(x, kBf16, 0)) << x;
    }
  }
  for (uint16_t bits = 0; bits <= 0x7C00; bits++) ASSERT_EQ(irc_f16_to_f32(bits), irc_narrow_decode(bits, kF16));
}

TEST(NarrowTest, EncodingAgreesWithTheHardware) {
  std::mt19937_64 random(3);
  for (int trial = 0; trial < 100000; trial++) {
    double x = ldexp(static_cast<double>(random() >> 11), static_cast<int>(random() % 300) - 210);
    ASSERT_EQ(irc_narrow_encode(-x, kF32, IRC_NARROW_NEAREST_EVEN), irc_f32_bits(static_cast<float>(-x)));
  }
}

TEST(NarrowTest, RoundingModes) {
  const double tie = 1 + 0x1p-11;
  EXPECT_EQ(irc_narrow_encode(tie, kF16, IRC_NARROW_NEAREST_EVEN), 0x3C00u);
  EXPECT_EQ(irc_narrow_encode(tie, kF16, IRC_NARROW_NEAREST_AWAY), 0x3C01u);
  EXPECT_EQ(irc_narrow_encode(-tie, kF16, IRC_NARROW_DOWN), 0xBC01u);
  EXPECT_EQ(irc_narrow_encode(-tie, kF16, IRC_NARROW_UP), 0xBC00u);
  EXPECT_EQ(irc_narrow_encode(1e9, kF16, IRC_NARROW_TOWARD_ZERO), 0x7BFFu);
  EXPECT_EQ(irc_narrow_encode(1e-300, kF16, IRC_NARROW_UP), 1u);
}

TEST(NarrowTest, AFusedProductRoundsOnce) {
  // The product is exactly halfway between two bf16 values, and the addend is too small for a double to see.
  const double sum = irc_f64_fma_to_odd(1.0625, 1.0625, 0x1p-100);
  EXPECT_EQ(irc_narrow_decode(irc_narrow_encode(sum, kBf16, 0), kBf16), 1.1328125);
}

}  // namespace

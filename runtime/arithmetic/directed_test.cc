#include "runtime/arithmetic/directed.h"

#include <gtest/gtest.h>

#include <cfenv>
#include <cmath>
#include <cstring>
#include <random>

namespace {

// Few digits and few exponents make ties, cancellation, overflow and subnormals common.
double Pick(std::mt19937_64 &random) {
  const double special[] = {0.0, -0.0, HUGE_VAL, -HUGE_VAL, 1, -1, 0x1.fffffffffffffp1023, 0x1p-1074};
  const int exponents[] = {-1126, -1080, -590, -106, -53, -52, 0, 459, 970};
  if (random() % 8 == 0) return special[random() % 8];
  uint64_t digits = (random() >> 11) & (~UINT64_C(0) << random() % 53);
  double magnitude = std::ldexp(static_cast<double>(digits), exponents[random() % 9] + static_cast<int>(random() % 2));
  return random() % 2 ? magnitude : -magnitude;
}

bool AreSame(double a, double b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

TEST(DirectedTest, AgreesWithTheProcessor) {
  const std::pair<uint32_t, int> modes[] = {
      {IRC_DIRECTED_DOWN, FE_DOWNWARD}, {IRC_DIRECTED_UP, FE_UPWARD}, {IRC_DIRECTED_TO_ZERO, FE_TOWARDZERO}};
  std::mt19937_64 random(1);
  for (int i = 0; i < 60000; i++) {
    auto [mode, own] = modes[i % 3];
    volatile double x = Pick(random), y = Pick(random), z = i % 5 ? Pick(random) : -(x * y);

    std::fesetround(own);
    volatile double sum = x + y, difference = x - y, product = x * y, quotient = x / y, fused = std::fma(x, y, z);
    std::fesetround(FE_TONEAREST);

    ASSERT_TRUE(AreSame(irc_directed_add(x, y, mode), sum)) << i;
    ASSERT_TRUE(AreSame(irc_directed_sub(x, y, mode), difference)) << i;
    ASSERT_TRUE(AreSame(irc_directed_mul(x, y, mode), product)) << i;
    ASSERT_TRUE(AreSame(irc_directed_div(x, y, mode), quotient)) << i;
    ASSERT_TRUE(AreSame(irc_directed_fma(x, y, z, mode), fused)) << i;
  }
}

TEST(DirectedTest, ATieGoesAwayFromZero) {
  EXPECT_EQ(irc_directed_add(1, 0x1p-53, IRC_DIRECTED_NEAREST_AWAY), 1 + 0x1p-52);
  EXPECT_EQ(irc_directed_add(-1, -0x1p-53, IRC_DIRECTED_NEAREST_AWAY), -1 - 0x1p-52);
  EXPECT_EQ(irc_directed_add(1, 0x1.fffffffffffffp-54, IRC_DIRECTED_NEAREST_AWAY), 1);
  EXPECT_EQ(irc_directed_div(0x1p-1074, 2, IRC_DIRECTED_NEAREST_AWAY), 0x1p-1074);
}

}  // namespace

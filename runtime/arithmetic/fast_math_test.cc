#include "runtime/arithmetic/fast_math.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "runtime/arithmetic/rounded_math.h"

namespace {

void ExpectWithin(double ulps, float (*fast)(float), double (*exact)(double)) {
  auto check = [&](float x) {
    const double wanted = exact(x);
    const float rounded = static_cast<float>(wanted), got = fast(x);
    if (std::isnan(wanted)) {
      ASSERT_TRUE(std::isnan(got)) << x;
    } else if (std::isinf(rounded) || wanted == 0) {
      ASSERT_EQ(irc_f32_bits(got), irc_f32_bits(rounded)) << x;
    } else {
      ASSERT_LE(std::fabs(got - wanted), std::ldexp(ulps, std::max(std::ilogb(wanted), -126) - 23)) << x;
    }
  };
  for (float x : {0.0f, -0.0f, 1.0f, HUGE_VALF, -HUGE_VALF, 1e-45f, 88.72f, 88.73f, -103.9f}) check(x);
  for (uint64_t bits = 0; bits >> 32 == 0 && !::testing::Test::HasFailure(); bits += 4099)
    check(irc_f32_from_bits(static_cast<uint32_t>(bits)));
}

TEST(FastMathTest, Exp) { ExpectWithin(IRC_FAST_EXP_ULPS, irc_fast_expf, exp); }
TEST(FastMathTest, Log) { ExpectWithin(IRC_FAST_LOG_ULPS, irc_fast_logf, log); }
TEST(FastMathTest, Tanh) { ExpectWithin(IRC_FAST_TANH_ULPS, irc_fast_tanhf, tanh); }
TEST(FastMathTest, Erf) { ExpectWithin(IRC_FAST_ERF_ULPS, irc_fast_erff, erf); }
TEST(FastMathTest, Erfc) { ExpectWithin(IRC_FAST_ERFC_ULPS, irc_fast_erfcf, erfc); }

#ifdef IRC_ROUNDED_ULPS
TEST(RoundedMathTest, Exp) { ExpectWithin(IRC_ROUNDED_ULPS, irc_rounded_expf, exp); }
TEST(RoundedMathTest, Tanh) { ExpectWithin(IRC_ROUNDED_ULPS, irc_rounded_tanhf, tanh); }
TEST(RoundedMathTest, Erf) { ExpectWithin(IRC_ROUNDED_ULPS, irc_rounded_erff, erf); }
TEST(RoundedMathTest, Erfc) { ExpectWithin(IRC_ROUNDED_ULPS, irc_rounded_erfcf, erfc); }
#endif

}  // namespace

#include "runtime/numerics/special.h"

#include <gtest/gtest.h>

#include <cmath>
#include <complex>
#include <vector>

#include "runtime/numerics/inverse.h"

namespace {

constexpr double kEuler = 0.57721566490153286061, kApery = 1.2020569031595942854;

testing::AssertionResult IsClose(double actual, double expected, double tolerance = 2e-15) {
  if (actual == expected || std::abs(actual / expected - 1) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << actual << " is off by " << actual - expected;
}

std::vector<double> Geometric(double first, double limit, double ratio) {
  std::vector<double> numbers = {first};
  while (numbers.back() * ratio < limit) numbers.push_back(numbers.back() * ratio);
  return numbers;
}

TEST(Special, Lgamma) {
  for (double x : Geometric(1e-9, 1e9, 1.07)) EXPECT_TRUE(IsClose(irc_special_lgamma(x), std::lgamma(x))) << x;
  for (double x : Geometric(0.01, 50, 1.02)) EXPECT_NEAR(irc_special_lgamma(-x), std::lgamma(-x), 1e-13) << x;
  for (double x : {0.0, -3.0, -HUGE_VAL, HUGE_VAL}) EXPECT_EQ(irc_special_lgamma(x), HUGE_VAL);
  for (double x : {1.0, 2.0}) EXPECT_EQ(irc_special_lgamma(x), 0);
  EXPECT_TRUE(std::isnan(irc_special_lgamma(NAN)));
}

TEST(Special, Digamma) {
  EXPECT_TRUE(IsClose(irc_special_digamma(1), -kEuler));
  EXPECT_TRUE(IsClose(irc_special_digamma(0.25), -kEuler - IRC_PI / 2 - 3 * IRC_LN2));
  EXPECT_TRUE(IsClose(irc_special_digamma(-0.75), -kEuler - IRC_PI / 2 - 3 * IRC_LN2 + 4.0 / 3));
  EXPECT_TRUE(IsClose(irc_special_digamma(1e20), std::log(1e20)));
  for (double x : {0.0, -2.0, double{NAN}}) EXPECT_TRUE(std::isnan(irc_special_digamma(x)));
}

TEST(Special, Zeta) {
  EXPECT_TRUE(IsClose(irc_special_zeta(2, 1), IRC_PI * IRC_PI / 6));
  EXPECT_TRUE(IsClose(irc_special_zeta(3, 0.5), 7 * kApery));
  EXPECT_TRUE(IsClose(irc_special_zeta(3, -1.5), 7 * kApery - 8 - 8.0 / 27, 2e-14));  // Two digits cancel.
  EXPECT_TRUE(IsClose(irc_special_zeta(1.5, 1), 2.6123753486854883433));
  EXPECT_TRUE(IsClose(irc_special_zeta(2, -1e15 - 0.5), IRC_PI * IRC_PI));
  EXPECT_TRUE(IsClose(irc_special_polygamma(2, 1), -2 * kApery));
  EXPECT_TRUE(IsClose(irc_special_polygamma(1, 0.5), IRC_PI * IRC_PI / 2));

  EXPECT_EQ(irc_special_zeta(1e300, 1), 1);
  EXPECT_EQ(irc_special_zeta(1, 2), HUGE_VAL);
  EXPECT_EQ(irc_special_zeta(2, -3), HUGE_VAL);
  EXPECT_TRUE(std::isnan(irc_special_zeta(3, -3)) && std::isnan(irc_special_zeta(2.5, -0.5)));
  EXPECT_TRUE(std::isnan(irc_special_zeta(0.5, 1)) && std::isnan(irc_special_polygamma(0.5, 1)));
}

TEST(Special, ErfInv) {
  for (double x : Geometric(1e-12, 1, 1.3)) EXPECT_TRUE(IsClose(irc_special_erf_inv(std::erf(-x)), -x)) << x;
  for (int bits = 1; bits <= 53; bits++) {
    double tail = std::ldexp(1, -bits);
    EXPECT_TRUE(IsClose(std::erfc(irc_special_erf_inv(1 - tail)), tail, 2e-14)) << bits;
  }
  EXPECT_EQ(irc_special_erf_inv(-1), -HUGE_VAL);
  EXPECT_TRUE(std::isnan(irc_special_erf_inv(1.5)));
}

// I1 is the mean of exp(x cos t) cos t over a period, for which the trapezoidal rule converges very fast.
TEST(Special, BesselI1e) {
  const int points = 256;
  for (double x : Geometric(0.1, 200, 1.2)) {
    double sum = 0;
    for (int i = 0; i < points; i++) {
      double cosine = std::cos(2 * IRC_PI * i / points);
      sum += std::exp(x * (cosine - 1)) * cosine;
    }
    EXPECT_TRUE(IsClose(irc_special_bessel_i1e(-x), -sum / points, 1e-13)) << x;
  }
  EXPECT_EQ(irc_special_bessel_i1e(0), 0);
  EXPECT_EQ(irc_special_bessel_i1e(HUGE_VAL), 0);
}

TEST(Special, ComplexInversesAgreeWithTheLibraryOnEachSideOfTheCuts) {
  using Complex = std::complex<double>;
  const double sizes[] = {0, 1e-300, 1e-20, 0.3, 1 - 0x1p-40, 1, 1 + 0x1p-40, 1.5, 1e20, 1e300, HUGE_VAL};
  for (double x : sizes) {
    for (double y : sizes) {
      for (Complex z : {Complex(x, y), Complex(-x, y), Complex(x, -y), Complex(-x, -y)}) {
        auto check = [&](irc_scalar (*function)(double, double), Complex expected) {
          irc_scalar w = function(z.real(), z.imag());
          EXPECT_TRUE(std::abs(w.re - expected.real()) < 1e-320 || IsClose(w.re, expected.real())) << z << expected;
          EXPECT_TRUE(std::abs(w.im - expected.imag()) < 1e-320 || IsClose(w.im, expected.imag())) << z << expected;
        };
        check(irc_inverse_sin, asin(z));
        check(irc_inverse_cos, acos(z));
        check(irc_inverse_tan, atan(z));
        check(irc_inverse_sinh, asinh(z));
        check(irc_inverse_cosh, acosh(z));
        check(irc_inverse_tanh, atanh(z));
      }
    }
  }
}

}  // namespace

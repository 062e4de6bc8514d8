#include "runtime/numerics/fft.h"

#include <gtest/gtest.h>

#include <complex>
#include <random>
#include <vector>

namespace {

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

// The sum of the definition has errors of its own.
constexpr double kTolerance = 1e-13;

Signal Noise(irc_index length) {
  std::mt19937 random(length);
  std::uniform_real_distribution<> uniform(-1, 1);
  Signal x(length);
  for (Complex &z : x) z = Complex{uniform(random), uniform(random)};
  return x;
}

Complex ByDefinition(const Complex *x, irc_index n, irc_index stride, irc_index k) {
  Complex sum = 0;
  for (irc_index j = 0; j < n; j++)
    sum += x[j * stride] * std::polar(1.0, -2 * IRC_PI * static_cast<double>(j * k % n) / static_cast<double>(n));
  return sum;
}

std::vector<irc_index> Lengths() {
  std::vector<irc_index> lengths = {127, 256, 257, 360, 222};
  for (irc_index n = 1; n <= 70; n++) lengths.push_back(n);
  return lengths;
}

TEST(Fft, TransformsAMiddleDimensionAndBack) {
  const irc_index outer = 2, inner = 3;
  for (irc_index n : Lengths()) {
    Signal x = Noise(outer * n * inner), y = x, work(irc_fft_work(n));
    ASSERT_LE(irc_fft_work(n), IRC_FFT_MOST_WORK * n);

    irc_fft_complex(outer, n, inner, false, y.data(), work.data());
    for (irc_index i = 0; i < outer * n * inner; i++) {
      const Complex *line = &x[i / (n * inner) * n * inner + i % inner];
      ASSERT_LT(abs(y[i] - ByDefinition(line, n, inner, i / inner % n)), kTolerance) << n;
    }

    irc_fft_complex(outer, n, inner, true, y.data(), work.data());
    for (size_t i = 0; i < x.size(); i++) ASSERT_LT(abs(y[i] - x[i]), 1e-14) << n;
  }
}

TEST(Fft, TransformsRealRowsAndBack) {
  const irc_index rows = 2;
  for (irc_index n : Lengths()) {
    irc_index half = n / 2 + 1;
    Signal x = Noise(rows * n), spectrum(rows * half), work(irc_fft_work(n));
    std::vector<double> signal, restored(rows * n);
    for (Complex &z : x) signal.push_back((z = z.real()).real());

    irc_fft_of_real(rows, n, signal.data(), spectrum.data(), work.data());
    for (irc_index i = 0; i < rows * half; i++)
      ASSERT_LT(abs(spectrum[i] - ByDefinition(&x[i / half * n], n, 1, i % half)), kTolerance) << n;

    irc_fft_to_real(rows, n, spectrum.data(), restored.data(), work.data());
    for (irc_index i = 0; i < rows * n; i++) ASSERT_NEAR(restored[i], signal[i], 1e-14) << n;
  }
}

}  // namespace

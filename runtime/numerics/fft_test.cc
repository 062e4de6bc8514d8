#include "runtime/numerics/fft.h"

#include <gtest/gtest.h>

#include <complex>
#include <random>
#include <vector>

namespace {

using Complex = std::complex<double>;
using Signal = std::vector<Complex>;

Signal Noise(int length) {
  std::mt19937 random(length);
  std::uniform_real_distribution<> uniform(-1, 1);
  Signal x(length);
  for (Complex &z : x) z = Complex{uniform(random), uniform(random)};
  return x;
}

Complex ByDefinition(const Complex *x, int n, int stride, int k) {
  Complex sum = 0;
  for (int j = 0; j < n; j++) sum += x[j * stride] * std::polar(1.0, -2 * IRC_PI * (j * k % n) / n);
  return sum;
}

std::vector<int> Lengths() {
  std::vector<int> lengths = {127, 256, 257, 360, 2 * 37 * 3};
  for (int n = 1; n <= 70; n++) lengths.push_back(n);
  return lengths;
}

TEST(Fft, TransformsAMiddleDimensionAndBack) {
  const int outer = 2, inner = 3;
  for (int n : Lengths()) {
    Signal x = Noise(outer * n * inner), y = x, work(irc_fft_work(n));
    ASSERT_LE(irc_fft_work(n), IRC_FFT_MOST_WORK * n);

    irc_fft_complex(outer, n, inner, false, y.data(), work.data());
    for (int i = 0; i < outer * n * inner; i++) {
      const Complex *line = &x[i / (n * inner) * n * inner + i % inner];
      ASSERT_LT(abs(y[i] - ByDefinition(line, n, inner, i / inner % n)), 1e-14 * n) << n;
    }

    irc_fft_complex(outer, n, inner, true, y.data(), work.data());
    for (size_t i = 0; i < x.size(); i++) ASSERT_LT(abs(y[i] - x[i]), 1e-14) << n;
  }
}

TEST(Fft, TransformsRealRowsAndBack) {
  const int rows = 2;
  for (int n : Lengths()) {
    int half = n / 2 + 1;
    Signal x = Noise(rows * n), spectrum(rows * half), work(irc_fft_work(n));
    std::vector<double> signal, restored(rows * n);
    for (Complex &z : x) signal.push_back((z = z.real()).real());

    irc_fft_of_real(rows, n, signal.data(), spectrum.data(), work.data());
    for (int i = 0; i < rows * half; i++)
      ASSERT_LT(abs(spectrum[i] - ByDefinition(&x[i / half * n], n, 1, i % half)), 1e-14 * n) << n;

    irc_fft_to_real(rows, n, spectrum.data(), restored.data(), work.data());
    for (int i = 0; i < rows * n; i++) ASSERT_NEAR(restored[i], signal[i], 1e-14) << n;
  }
}

}  // namespace

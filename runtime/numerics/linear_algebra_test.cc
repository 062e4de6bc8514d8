// Each factorisation is multiplied out again, on real and complex matrices of every small shape and of several kinds.
#include <gtest/gtest.h>

#include <algorithm>
#include <complex>
#include <functional>
#include <random>
#include <vector>

#include "runtime/numerics/eigen.h"
#include "runtime/numerics/svd.h"
#include "runtime/numerics/triangular.h"

namespace {

using Complex = std::complex<double>;
constexpr double kTolerance = 1e-13;

struct Matrix {
  irc_index rows, columns, parts;
  std::vector<double> numbers;

  Matrix(irc_index r, irc_index c, irc_index p) : rows(r), columns(c), parts(p), numbers(r * c * p + 1) {}

  Complex operator()(irc_index i, irc_index j) const {
    const double *at = &numbers[(j * rows + i) * parts];
    return {at[0], parts == 2 ? at[1] : 0};
  }
  double *data() { return numbers.data(); }
};

Matrix Generate(irc_index rows, irc_index columns, irc_index parts,
                const std::function<Complex(irc_index, irc_index)> &element) {
  Matrix a(rows, columns, parts);
  for (irc_index i = 0; i < rows * columns; i++) {
    Complex z = element(i % rows, i / rows);
    a.numbers[i * parts] = z.real();
    if (parts == 2) a.numbers[2 * i + 1] = z.imag();
  }
  return a;
}

Matrix operator*(const Matrix &a, const Matrix &b) {
  return Generate(a.rows, b.columns, a.parts, [&](irc_index i, irc_index j) {
    Complex sum = 0;
    for (irc_index k = 0; k < a.columns; k++) sum += a(i, k) * b(k, j);
    return sum;
  });
}

Matrix Adjoint(const Matrix &a) {
  return Generate(a.columns, a.rows, a.parts, [&](irc_index i, irc_index j) { return conj(a(j, i)); });
}

Matrix Diagonal(irc_index rows, irc_index columns, irc_index parts, const std::vector<double> &values) {
  return Generate(rows, columns, parts, [&](irc_index i, irc_index j) { return i == j ? values[i] : 0; });
}

void ExpectNear(const Matrix &actual, const Matrix &expected) {
  double largest = 0;
  for (double x : expected.numbers) largest = std::max(largest, std::abs(x));
  for (size_t i = 0; i < expected.numbers.size(); i++)
    ASSERT_LE(std::abs(actual.numbers[i] - expected.numbers[i]), kTolerance * largest) << "at " << i;
}

void ExpectOrthonormal(const Matrix &q) {
  ExpectNear(Adjoint(q) * q, Diagonal(q.columns, q.columns, q.parts, std::vector<double>(q.columns, 1)));
}

enum Kind { kDense, kZero, kOnes, kLowRank, kSparse, kGraded, kShift, kHuge, kTiny, kKinds };

Matrix Sample(irc_index rows, irc_index columns, irc_index parts, irc_index kind) {
  static std::mt19937 random(1);
  auto normal = [](irc_index, irc_index) {
    double re = std::normal_distribution<>()(random);
    return Complex(re, std::normal_distribution<>()(random));
  };
  if (kind == kLowRank) return Generate(rows, 2, parts, normal) * Generate(2, columns, parts, normal);

  return Generate(rows, columns, parts, [&](irc_index i, irc_index j) -> Complex {
    switch (kind) {
      case kZero: return 0;
      case kOnes: return 1;
      case kSparse: return random() % 4 ? 0 : normal(i, j);
      case kGraded: return normal(i, j) * std::pow(1e-6, static_cast<double>(i + j));
      case kShift: return j == i + 1;
      case kHuge: return normal(i, j) * 1e300;
      case kTiny: return normal(i, j) * 1e-300;
      default: return normal(i, j);
    }
  });
}

void ForEachSample(const std::function<void(const Matrix &)> &check) {
  for (irc_index parts : {1, 2})
    for (irc_index rows : {0, 1, 2, 3, 6, 19})
      for (irc_index columns : {0, 1, 2, 3, 6, 19})
        for (irc_index kind = 0; kind < kKinds; kind++) {
          SCOPED_TRACE(testing::Message() << rows << "x" << columns << ", parts " << parts << ", kind " << kind);
          check(Sample(rows, columns, parts, kind));
        }
}

TEST(LinearAlgebra, Lu) {
  ForEachSample([](const Matrix &a) {
    Matrix lu = a;
    irc_index count = std::min(a.rows, a.columns);
    std::vector<int32_t> swaps(count + 1);
    std::vector<irc_index> order(a.rows);
    int32_t info;
    irc_triangular_lu(1, a.parts, a.rows, a.columns, lu.data(), swaps.data(), &info);

    int32_t first_zero = 0;
    for (irc_index k = count; k--;) first_zero = lu(k, k) == 0.0 ? static_cast<int32_t>(k + 1) : first_zero;
    EXPECT_EQ(info, first_zero);

    for (irc_index i = 0; i < a.rows; i++) order[i] = i;
    for (irc_index k = 0; k < count; k++) std::swap(order[k], order[swaps[k] - 1]);
    Matrix l =
        Generate(a.rows, count, a.parts, [&](irc_index i, irc_index j) { return i > j ? lu(i, j) : Complex(i == j); });
    Matrix u = Generate(count, a.columns, a.parts, [&](irc_index i, irc_index j) { return i <= j ? lu(i, j) : 0; });
    ExpectNear(l * u, Generate(a.rows, a.columns, a.parts, [&](irc_index i, irc_index j) { return a(order[i], j); }));
  });
}

TEST(LinearAlgebra, Qr) {
  ForEachSample([](const Matrix &a) {
    irc_index count = std::min(a.rows, a.columns);
    Matrix packed = a, taus(count, 1, a.parts);
    irc_householder_qr(1, a.parts, a.rows, a.columns, packed.data(), taus.data());

    Matrix q =
        Generate(a.rows, a.rows, a.parts, [&](irc_index i, irc_index j) { return j < count ? packed(i, j) : NAN; });
    irc_householder_product(1, a.parts, a.rows, a.rows, count, taus.data(), q.data());
    ExpectOrthonormal(q);
    ExpectNear(
        q * Generate(a.rows, a.columns, a.parts, [&](irc_index i, irc_index j) { return i <= j ? packed(i, j) : 0; }),
        a);
  });
}

TEST(LinearAlgebra, Eigenvectors) {
  ForEachSample([](const Matrix &given) {
    irc_index n = given.rows, parts = given.parts;
    if (given.columns != n) return;

    for (bool is_lower : {false, true}) {
      Matrix a = Generate(n, n, parts, [&](irc_index i, irc_index j) {
        return i == j ? given(i, j).real() : (i > j) == is_lower ? given(i, j) : conj(given(j, i));
      });
      Matrix vectors = given, spoiled = given, work(n, IRC_EIGEN_WORK, parts);
      std::vector<double> values(n + 1), alone(n + 1);
      int32_t info;
      irc_eigen_hermitian(1, parts, n, is_lower, false, spoiled.data(), alone.data(), &info, work.data());
      irc_eigen_hermitian(1, parts, n, is_lower, true, vectors.data(), values.data(), &info, work.data());

      EXPECT_EQ(info, 0);
      EXPECT_EQ(values, alone);
      EXPECT_TRUE(std::is_sorted(values.begin(), values.end() - 1));
      ExpectOrthonormal(vectors);
      ExpectNear(vectors * Diagonal(n, n, parts, values) * Adjoint(vectors), a);
    }
  });
}

TEST(LinearAlgebra, SingularValues) {
  ForEachSample([](Matrix a) {
    irc_index m = a.rows, n = a.columns, count = std::min(m, n), parts = a.parts;
    std::vector<double> work((m * n + IRC_SVD_WORK * std::max(m, n)) * parts + 1), alone(count + 1), values = alone;
    int32_t info;
    irc_svd_factor(1, parts, m, n, 0, 0, a.data(), alone.data(), work.data(), work.data(), &info, work.data());

    for (bool is_full : {false, true}) {
      Matrix l(m, is_full ? m : count, parts), r(n, is_full ? n : count, parts);
      irc_svd_factor(1, parts, m, n, l.columns, r.columns, a.data(), values.data(), l.data(), r.data(), &info,
                     work.data());

      EXPECT_EQ(info, 0);
      EXPECT_EQ(values, alone);
      EXPECT_TRUE(std::is_sorted(values.rbegin(), values.rend()));
      ExpectOrthonormal(l);
      ExpectOrthonormal(r);
      Matrix transposed = Generate(r.columns, n, parts, [&](irc_index i, irc_index j) { return r(j, i); });
      ExpectNear(l * Diagonal(l.columns, r.columns, parts, values) * transposed, a);
    }
  });
}

TEST(LinearAlgebra, Cholesky) {
  for (irc_index parts : {1, 2}) {
    Matrix root = Sample(7, 20, parts, kDense), a = root * Adjoint(root), l = a;
    int32_t info;
    irc_triangular_cholesky(1, parts, 7, true, l.data(), &info);
    EXPECT_EQ(info, 0);
    EXPECT_EQ(l(0, 6), 0.0);
    ExpectNear(l * Adjoint(l), a);
  }
}

TEST(LinearAlgebra, Substitution) {
  enum { kLower = 1, kUnit = 2, kConjugate = 4, kComplex = 8, kAll = 16 };
  for (irc_index options = 0; options < kAll; options++) {
    irc_index parts = options & kComplex ? 2 : 1;
    Matrix a = Sample(4, 4, parts, kDense), b = Sample(4, 3, parts, kDense), x = b;
    for (irc_index i = 0; i < 4; i++) a.numbers[5 * i * parts] += 4;
    irc_triangular_solve(1, parts, 4, 3, options & kLower, options & kUnit, options & kConjugate, a.data(), x.data());

    Matrix meant = Generate(4, 4, parts, [&](irc_index i, irc_index j) -> Complex {
      if (i == j && options & kUnit) return 1;
      if (options & kLower ? i < j : i > j) return 0;
      return options & kConjugate ? conj(a(i, j)) : a(i, j);
    });
    ExpectNear(meant * x, b);
  }
}

TEST(LinearAlgebra, OneFailureLeavesTheRestOfABatch) {
  int32_t info[2];
  double work[4 + 2 * IRC_SVD_WORK], values[4];

  double indefinite[] = {1, 2, 2, 1, 4, 0, 0, 9};
  irc_triangular_cholesky(2, 1, 2, true, indefinite, info);
  EXPECT_TRUE(info[0] == 2 && std::isnan(indefinite[0]) && info[1] == 0 && indefinite[7] == 3);

  double a[] = {1, NAN, NAN, 1, 4, 0, 0, -9};
  irc_svd_factor(2, 1, 2, 2, 0, 0, a, values, work, work, info, work);
  EXPECT_TRUE(info[0] != 0 && std::isnan(values[0]) && info[1] == 0 && values[2] == 9 && values[3] == 4);
  irc_eigen_hermitian(2, 1, 2, true, true, a, values, info, work);
  EXPECT_TRUE(info[0] != 0 && std::isnan(values[0]) && info[1] == 0 && values[2] == -9 && values[3] == 4);
}

}  // namespace

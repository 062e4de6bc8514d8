// The same functions serve at 64 bits, where testdata/index runs them.
#define IRC_INDEX_BITS 32
#include <gtest/gtest.h>

#include <cmath>

#include "runtime/index.h"

namespace {

TEST(Index32Test, DivisionsRoundAsNamedAtTheLimits) {
  const int32_t edges[] = {INT32_MIN, INT32_MIN + 1, -7, -2, -1, 0, 1, 2, 7, INT32_MAX - 1, INT32_MAX};
  for (int32_t a : edges) {
    for (int32_t b : edges) {
      if (!b) continue;
      EXPECT_EQ(irc_index_rems(a, b), int64_t{a} % b);
      if (a == INT32_MIN && b == -1) continue;
      EXPECT_EQ(irc_index_ceildivs(a, b), std::ceil(static_cast<double>(a) / b));
      EXPECT_EQ(irc_index_floordivs(a, b), std::floor(static_cast<double>(a) / b));
      EXPECT_EQ(static_cast<uint32_t>(irc_index_ceildivu(a, b)),
                std::ceil(static_cast<double>(static_cast<uint32_t>(a)) / static_cast<uint32_t>(b)));
    }
  }
}

TEST(Index32Test, ArithmeticWraps) {
  EXPECT_EQ(irc_index_add(INT32_MAX, 1), INT32_MIN);
  EXPECT_EQ(irc_index_mul(65536, 65537), 65536);
  EXPECT_EQ(irc_index_shru(-1, 31), 1);
  EXPECT_EQ(irc_index_shrs(INT32_MIN, 31), -1);
  EXPECT_EQ(irc_index_maxu(-1, 5), -1);
}

}  // namespace

#include <gtest/gtest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <vector>

#include "runtime/numerics/assertion.h"
#include "runtime/numerics/counter_rng.h"
#include "runtime/numerics/top_k.h"

namespace {

// The answers that the generators' authors publish.
TEST(CounterRng, KnownAnswers) {
  EXPECT_EQ(irc_threefry_block(0, 0), 0x99ba4efe6b200159u);

  uint64_t halves[2] = {0, 0};
  irc_philox_block(0, halves);
  EXPECT_EQ(halves[0], 0xe169c58d6627e8d5u);
  EXPECT_EQ(halves[1], 0x9b00dbd8bc57ac4cu);
}

TEST(CounterRng, PhiloxCarriesIntoTheThirdWord) {
  uint64_t state[3] = {1, UINT64_MAX, 7};
  uint32_t bits[5];
  irc_philox_fill(5, false, 3, state, bits);
  EXPECT_TRUE(state[0] == 1 && state[1] == 1 && state[2] == 8);
}

TEST(TopK, IsTheStartOfAStableSort) {
  std::mt19937 random(1);
  for (int n = 1; n < 30; n++) {
    std::vector<int64_t> keys(n);
    for (int64_t &key : keys) key = static_cast<int64_t>(random() % 9) - 4;

    std::vector<irc_index> sorted(n);
    std::iota(sorted.begin(), sorted.end(), 0);
    std::stable_sort(sorted.begin(), sorted.end(), [&](irc_index i, irc_index j) { return keys[i] > keys[j]; });
    for (int k = 0; k <= n; k++) {
      std::vector<irc_index> best(k);
      irc_top_k(1, n, k, keys.data(), best.data());
      EXPECT_TRUE(std::equal(best.begin(), best.end(), sorted.begin())) << k << " of " << n;
    }
  }
}

TEST(AssertionDeathTest, NamesTheNumbersThatItHas) {
  const int64_t numbers[] = {0, INT64_MIN};
  EXPECT_DEATH(irc_assertion_fail("a {1} b {0} c {2} %s", 2, numbers), "a -9223372036854775808 b 0 c .2. %s");
}

}  // namespace

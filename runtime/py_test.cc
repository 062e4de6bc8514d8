#include <gtest/gtest.h>

#include <map>
#include <random>
#include <string>

#include "runtime/py_dict.h"
#include "runtime/py_int.h"
#include "runtime/py_str.h"

namespace {

class Python : public testing::Test {
 protected:
  void SetUp() override {
    static irc_word types[2] = {{irc_gc_header(IRC_GC_PERMANENT, 0)}, {irc_gc_header(IRC_GC_PERMANENT, 0)}};
    static irc_word module[IRC_PY_ROOTS + 1];
    module[IRC_PY_INT_TYPE].reference = types;
    module[IRC_PY_STR_TYPE].reference = types + 1;
    irc_py_start(module);
    irc_py_enter(frame_, 2);
  }
  void TearDown() override { irc_py_leave(frame_); }
  irc_word *Keep(size_t root, irc_word *object) { return irc_gc_root(frame_, root, object); }

  static std::string Decimal(irc_word *number) {
    irc_py_text text = irc_py_text_of(irc_py_int_to_str(number));
    return std::string(text.bytes, text.length);
  }

 private:
  irc_word frame_[IRC_GC_FRAME_WORDS + 2];
};

TEST_F(Python, SumsAndComparisonsAgreeWithMachineIntegers) {
  std::mt19937_64 random(1);
  for (int i = 0; i < 50000; i++) {
    int64_t a = static_cast<int64_t>(random()) >> (1 + random() % (i % 2 ? 4 : 63));
    int64_t b = static_cast<int64_t>(random()) >> (1 + random() % 4);
    irc_word *x = Keep(0, irc_py_int_from_signed(a)), *y = Keep(1, irc_py_int_from_signed(b));
    ASSERT_EQ(irc_py_int_compare_slowly(x, y), (a > b) - (a < b));
    irc_word *sum = Keep(0, irc_py_int_add_slowly(x, y));
    ASSERT_EQ(Decimal(sum), std::to_string(a + b));
    ASSERT_EQ(irc_py_int_low_bits(sum), static_cast<uint64_t>(a + b));
  }
}

TEST_F(Python, CarriesAndBorrowsCrossDigits) {
  irc_word *up = irc_py_small(1), *down = irc_py_small(-1);
  for (int i = 0; i < 128; i++) {
    up = Keep(0, irc_py_int_add(up, up));
    down = Keep(1, irc_py_int_add(down, down));
  }
  EXPECT_EQ(Decimal(down), "-340282366920938463463374607431768211456");
  up = Keep(0, irc_py_int_add(up, irc_py_small(-1)));
  EXPECT_EQ(irc_py_int_add(up, down), irc_py_small(-1));
  EXPECT_EQ(Decimal(irc_py_int_add(irc_py_int_from_magnitude(UINT64_MAX, false), irc_py_small(1))),
            "18446744073709551616");
  EXPECT_EQ(Decimal(irc_py_int_from_signed(INT64_MIN)), "-9223372036854775808");
  EXPECT_EQ(Decimal(irc_py_small(0)), "0");
}

TEST_F(Python, ADictAgreesWithAMapWhenHashesCollide) {
  std::mt19937 random(1);
  std::map<int64_t, int64_t> model;
  irc_word *dict = Keep(0, irc_py_new(nullptr, IRC_PY_DICT, 0));
  for (int64_t step = 0; step < 100000; step++) {
    int64_t number = static_cast<int64_t>(random() % 300), hash = number / 3 << 20;
    irc_word *key = Keep(1, irc_py_int_to_str(irc_py_small(number)));
    ASSERT_EQ(irc_py_dict_get(dict, key, hash), model.count(number) ? irc_py_small(model[number]) : nullptr);
    if (random() % 2) irc_py_dict_set(dict, key, hash, irc_py_small(model[number] = step));
    else ASSERT_EQ(irc_py_dict_delete(dict, key, hash), model.erase(number) == 1);
    ASSERT_EQ(static_cast<size_t>(irc_py_length(dict)), model.size());
  }
}

TEST_F(Python, AListKeepsItsItemsAsItGrowsAndForgetsThoseItDrops) {
  irc_word *list = Keep(0, irc_py_new(nullptr, IRC_PY_LIST, 0));
  for (int64_t i = 0; i < 50000; i++) {
    irc_py_list_resize(list, i + 1);
    irc_py_set_item(list, i, irc_py_int_to_str(irc_py_small(i)));
  }
  EXPECT_TRUE(irc_py_str_equal(irc_py_item(list, 7), irc_py_int_to_str(irc_py_small(7))));
  irc_py_list_resize(list, 1);
  irc_py_list_resize(list, 2);
  EXPECT_EQ(irc_py_item(list, 1), nullptr);
}

}  // namespace

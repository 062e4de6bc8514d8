#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>
#include <string>
#include <thread>

#include "runtime/py/dict.h"
#include "runtime/py/int.h"
#include "runtime/py/stack.h"
#include "runtime/py/str.h"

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

  // These have the type that stands for str, which has no name.
  static irc_word *New(irc_py_layout layout, int64_t slots = 0, int64_t count = 0) {
    return irc_py_new(irc_py_get(irc_py.known, IRC_PY_STR_TYPE), layout, slots, count);
  }
  static irc_word *Float(double value) {
    irc_word *number = New(IRC_PY_FLOAT);
    irc_py_init_float(number, value);
    return number;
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
    ASSERT_EQ(irc_py_int_test_slowly(x, y, IRC_PY_LESS), a < b);
    ASSERT_EQ(irc_py_int_test_slowly(x, y, IRC_PY_GREATER), a > b);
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
  irc_word *dict = Keep(0, irc_py_new(nullptr, IRC_PY_DICT, 0, 0));
  for (int64_t step = 0; step < 100000; step++) {
    int64_t number = static_cast<int64_t>(random() % 300), hash = number / 3 << 20;
    irc_word *key = Keep(1, irc_py_int_to_str(irc_py_small(number)));
    ASSERT_EQ(irc_py_dict_get(dict, key, hash), model.count(number) ? irc_py_small(model[number]) : nullptr);
    if (random() % 2) irc_py_dict_set(dict, key, hash, irc_py_small(model[number] = step));
    else ASSERT_EQ(irc_py_dict_delete(dict, key, hash), model.erase(number) == 1);
    ASSERT_EQ(static_cast<size_t>(irc_py_dict_length(dict)), model.size());
  }
}

TEST_F(Python, AListKeepsItsItemsAsItGrowsAndForgetsThoseItDrops) {
  irc_word *list = Keep(0, irc_py_new(nullptr, IRC_PY_LIST, 0, 0));
  for (int64_t i = 0; i < 50000; i++) {
    irc_py_list_resize(list, i + 1);
    irc_py_set_item(list, i, irc_py_int_to_str(irc_py_small(i)));
  }
  EXPECT_TRUE(irc_py_str_equal(irc_py_item(list, 7), irc_py_int_to_str(irc_py_small(7))));
  irc_py_list_resize(list, 1);
  irc_py_list_resize(list, 2);
  EXPECT_EQ(irc_py_item(list, 1), nullptr);
}

TEST_F(Python, AnIntegerIsComparedWithAFloatExactly) {
  auto order = [](irc_word *integer, double value) {
    for (int outcome : {IRC_PY_LESS, IRC_PY_EQUAL, IRC_PY_GREATER})
      if (irc_py_int_test(integer, Float(value), outcome)) return outcome;
    return static_cast<int>(IRC_PY_UNORDERED);
  };
  EXPECT_EQ(order(irc_py_small(0), -0.0), IRC_PY_EQUAL);
  EXPECT_EQ(order(irc_py_small(0), 5e-324), IRC_PY_LESS);
  EXPECT_EQ(order(irc_py_small(0), -0.5), IRC_PY_GREATER);
  EXPECT_EQ(order(irc_py_small(-2), -2.5), IRC_PY_GREATER);
  EXPECT_EQ(order(irc_py_small(-3), -2.5), IRC_PY_LESS);
  EXPECT_EQ(order(irc_py_small(1), NAN), IRC_PY_UNORDERED);

  irc_word *power = irc_py_small(1);
  for (int i = 0; i < 1030; i++, power = Keep(0, irc_py_int_add(power, power))) {
    double value = std::ldexp(1, i);
    ASSERT_EQ(order(power, value), std::isinf(value) ? IRC_PY_LESS : IRC_PY_EQUAL) << i;
    if (std::isinf(value)) continue;
    ASSERT_EQ(irc_py_int_hash_or_id(power), irc_py_int_hash_or_id(Float(value))) << i;
    ASSERT_EQ(order(Keep(1, irc_py_int_add(power, irc_py_small(1))), value), IRC_PY_GREATER) << i;
  }
}

#define EXPECT_STOP(statement, message) EXPECT_EXIT(statement, testing::ExitedWithCode(1), message)

TEST_F(Python, AnOperandOfTheWrongLayoutStopsTheProgram) {
  irc_word *object = Keep(0, New(IRC_PY_OBJECT)), *one = irc_py_small(1);
  EXPECT_STOP(irc_py_int_add(one, object), "TypeError: expected an int, not 'object'");
  EXPECT_STOP(irc_py_int_test(one, object, IRC_PY_LESS), "expected an int");
  EXPECT_STOP(irc_py_str_print(one), "expected a str");
  EXPECT_STOP(irc_py_tuple_length(object), "expected a tuple");
  EXPECT_STOP(irc_py_list_resize(object, 1), "expected a list");
  EXPECT_STOP(irc_py_dict_set(object, one, 1, one), "expected a dict");
  EXPECT_STOP(irc_py_allocate(one, 0), "expected a type");
  EXPECT_STOP(irc_py_allocate(New(IRC_PY_TYPE, 0, IRC_PY_TYPE_EXTRAS), 0), "a type was never initialised");
  EXPECT_STOP(irc_py_code(New(IRC_PY_FUNCTION)), "a function was never initialised");
  EXPECT_STOP(irc_py_adopt(object, one), "expected an int");
  EXPECT_STOP(irc_py_throw(nullptr), "the value is unbound");
}

TEST_F(Python, AnIndexOrASizeOutOfRangeStopsTheProgram) {
  irc_word *tuple = Keep(0, New(IRC_PY_TUPLE, 1, 2)), *list = Keep(1, New(IRC_PY_LIST));
  EXPECT_STOP(irc_py_tuple_item(tuple, 2), "IndexError: tuple");
  EXPECT_STOP(irc_py_tuple_item(tuple, -1), "IndexError: tuple");
  EXPECT_STOP(irc_py_set_item(list, 0, tuple), "IndexError: list");
  EXPECT_STOP(irc_py_set_slot(tuple, 1, tuple), "no such slot");
  EXPECT_STOP(irc_py_captured(New(IRC_PY_FUNCTION, 4, 1), 1), "closure");
  EXPECT_STOP(irc_py_init_prepend(New(IRC_PY_TUPLE, 0, 2), list, tuple), "room");
  EXPECT_STOP(irc_py_list_resize(list, -1), "MemoryError");
  EXPECT_STOP(irc_py_new_tuple(nullptr, 0, INT64_C(1) << 61), "MemoryError");

  irc_word constant[4] = {{irc_gc_header(IRC_GC_PERMANENT, irc_py_info(IRC_PY_OBJECT, 1, 0))}};
  EXPECT_STOP(irc_py_set_slot(constant, 0, tuple), "constant");

  irc_word *wraps_to_zero = irc_py_int_add(irc_py_int_from_magnitude(UINT64_MAX, false), irc_py_small(1));
  EXPECT_EQ(irc_py_int_to_position(wraps_to_zero), -1);
  EXPECT_EQ(irc_py_int_to_position(New(IRC_PY_INT)), 0);
}

int64_t Recurse(int64_t depth) {
  irc_py_stack_check();
  int64_t reached = depth ? Recurse(depth - 1) + 1 : 0;
  irc_py_stack_keep_frame();
  return reached;
}

TEST_F(Python, OnlyARecursionThatIsTooDeepIsStoppedOnAnyThread) {
  EXPECT_EQ(Recurse(1000), 1000);
  std::thread([] { EXPECT_EQ(Recurse(1000), 1000); }).join();
  EXPECT_EQ(Recurse(1000), 1000);

  EXPECT_STOP(Recurse(INT64_MAX), "RecursionError");
  EXPECT_STOP(std::thread(Recurse, INT64_MAX).join(), "RecursionError");
}

}  // namespace

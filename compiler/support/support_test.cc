#include <gtest/gtest.h>

#include <cmath>
#include <map>
#include <random>
#include <string>

extern "C" {
#include "compiler/support/floating.h"
#include "compiler/support/table.h"
}

namespace {

using Wide = unsigned __int128;

class SupportTest : public testing::Test {
 protected:
  ~SupportTest() override { irc_heap_free_all(&heap); }

  IrcInt Make(Wide value, uint32_t width) { return irc_int_from_bytes(&arena, width, LittleEndian(value).data()); }

  static std::string LittleEndian(Wide value) {
    std::string bytes;
    for (int i = 0; i < 16; i++) bytes += static_cast<char>(value >> 8 * i);
    return bytes;
  }

  std::string Decimal(IrcInt value, bool is_signed) {
    IrcText text = irc_text(&heap);
    irc_put_int(&text, value, is_signed);
    return {text.data, text.length};
  }

  IrcHeap heap = {};
  IrcArena arena = irc_arena(&heap);
};

TEST_F(SupportTest, AnArenaKeepsTheAlignmentOfAType) {
  struct alignas(64) Line {
    char bytes[64];
  };
  for (int trial = 0; trial < 8; trial++) {
    Line *lines = IRC_NEW_ARRAY(&arena, Line, 2);
    char *next = IRC_NEW(&arena, char);
    EXPECT_EQ(reinterpret_cast<uintptr_t>(lines) % alignof(Line), 0u);
    EXPECT_GE(next, reinterpret_cast<char *>(lines + 2));
  }
}

TEST_F(SupportTest, IntegersAgreeWithNativeArithmeticAtEveryWidth) {
  std::mt19937_64 random(1);
  for (uint32_t width = 1; width <= 128; width++) {
    auto sign_extend = [&](Wide x) { return static_cast<__int128>(x << (128 - width)) >> (128 - width); };
    auto pick = [&] { return (Wide{random()} << 64 | random()) >> (128 - width) >> random() % width; };
    for (int trial = 0; trial < 40; trial++) {
      Wide x = pick(), y = pick() | 1;
      if (trial % 2) x = ~x << (128 - width) >> (128 - width);
      size_t by = random() % width;
      IrcInt a = Make(x, width), b = Make(y, width), rest;
      auto expect = [&](IrcInt actual, Wide wanted) {
        EXPECT_EQ(Decimal(actual, false), Decimal(Make(wanted, width), false)) << width;
      };
      expect(irc_int_add(&arena, a, b), x + y);
      expect(irc_int_sub(&arena, a, b), x - y);
      expect(irc_int_mul(&arena, a, b), x * y);
      expect(irc_int_shift_left(&arena, a, by), x << by);
      expect(irc_int_shift_right(&arena, a, by, true), sign_extend(x) >> by);
      expect(irc_int_divide(&arena, a, b, false, &rest), x / y);
      expect(rest, x % y);
      expect(irc_int_divide(&arena, a, b, true, &rest), sign_extend(x) / sign_extend(y));
      expect(rest, sign_extend(x) % sign_extend(y));
      EXPECT_EQ(irc_int_compare(a, b, true) < 0, sign_extend(x) < sign_extend(y));
      EXPECT_EQ(irc_int_to_double(&arena, a, true, 53), static_cast<double>(sign_extend(x)));
    }
  }
}

TEST_F(SupportTest, IntegersAreReadAndPrinted) {
  IrcInt value;
  ASSERT_TRUE(irc_int_parse(&arena, irc_str("340282366920938463463374607431768211455"), 128, &value));
  EXPECT_EQ(Decimal(value, true), "-1");
  ASSERT_TRUE(irc_int_parse(&arena, irc_str("0x3B9ACA0000000000000000000"), 200, &value));
  EXPECT_EQ(Decimal(value, false), "295147905179352825856000000000");
  EXPECT_FALSE(irc_int_parse(&arena, irc_str("256"), 8, &value));
  EXPECT_FALSE(irc_int_parse(&arena, irc_str("18446744073709551616"), 64, &value));
}

TEST_F(SupportTest, EveryValueOfASmallFloatSurvivesDouble) {
  for (const IrcFloatFormat *format = irc_float_formats; format->name; format++) {
    for (uint64_t bits = 0; format->width <= 16 && bits < 1u << format->width; bits++) {
      double x = irc_float_to_double(format, bits);
      if (std::isnan(x)) continue;
      ASSERT_EQ(irc_float_from_double(&arena, format, x, 0).low, bits) << format->name;
    }
  }
}

TEST_F(SupportTest, TableAgreesWithAMapUnderRandomEdits) {
  std::mt19937 random(2);
  IrcTable table = {&arena, nullptr, 0, 0};
  std::map<const void *, const void *> model;
  char keys[300];
  for (int step = 0; step < 20000; step++) {
    const void *key = &keys[random() % sizeof keys], *probe = &keys[random() % sizeof keys];
    const void *value = random() % 3 ? probe : nullptr;
    irc_map_put(&table, key, value);
    model[key] = value;
    ASSERT_EQ(irc_map_get(&table, probe), model[probe]);
  }
}

TEST_F(SupportTest, RunningOutOfMemoryJumpsBack) {
  volatile bool jumped = false;
  if (setjmp(heap.on_exhaustion)) jumped = true;
  else irc_arena_alloc(&arena, SIZE_MAX / 2, 4);
  EXPECT_TRUE(jumped);
}

}  // namespace

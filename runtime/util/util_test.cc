#include "runtime/util/util.h"

#include <gtest/gtest.h>

#include <numeric>
#include <string>

namespace {

TEST(UtilTags, TheMasksStartAsLingoDbsDo) {
  uint16_t masks[IRC_TAG_MASK_COUNT];
  irc_tag_fill_masks(masks);
  EXPECT_EQ(masks[0], 15);
  EXPECT_EQ(masks[1024], 16457);
  EXPECT_EQ(masks[1819], 61440);
  EXPECT_EQ(std::accumulate(masks, masks + 1820, 0), 29818425);
  for (int k = 0; 1820 + k < IRC_TAG_MASK_COUNT; k++) EXPECT_EQ(masks[1820 + k], masks[ptrdiff_t{8} * k]);
}

TEST(UtilVarlen, EveryLengthKeepsItsBytesAndNoOthers) {
  std::string text = "\xFF\x80pqrstuvwxyz\x81\x82";
  for (int class_bits : {0, 2}) {
    for (uint32_t length = 0; length <= text.size(); length++) {
      unsigned char room[IRC_VARLEN_LONGEST_SHORT];
      irc_i128 string = irc_varlen_create(irc_ref_of(&text[0]), length, class_bits);
      const unsigned char *bytes = irc_varlen_bytes(string, room, class_bits);
      EXPECT_EQ(std::string(bytes, bytes + irc_varlen_length(string)), text.substr(0, length));
      for (size_t i = length; i < sizeof room; i++) EXPECT_EQ(room[i], 0);
    }
  }
}

}  // namespace

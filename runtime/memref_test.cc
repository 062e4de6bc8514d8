#include "runtime/memref.h"

#include <gtest/gtest.h>

#include "runtime/memory/alloc.h"
#include "runtime/memory/copy.h"

namespace {

IRC_MEMREF_TYPE(Matrix, float, 2);
IRC_MEMREF0_TYPE(Scalar, float);

TEST(MemrefTest, SettersWriteTheFieldsOfARankedDescriptor) {
  float data[8];
  Matrix matrix = {};
  irc_descriptor_set_allocated(&matrix, data);
  irc_descriptor_set_aligned(&matrix, data + 1);
  irc_descriptor_set_offset(&matrix, 2);
  irc_descriptor_set_size(&matrix, 1, 3);
  irc_descriptor_set_stride(&matrix, 2, 0, -4);
  EXPECT_EQ(matrix.allocated, data);
  EXPECT_EQ(matrix.aligned, data + 1);
  EXPECT_EQ(matrix.offset, 2);
  EXPECT_EQ(matrix.sizes[1], 3);
  EXPECT_EQ(matrix.strides[0], -4);
}

TEST(MemrefTest, GettersReadThem) {
  float data[8];
  Matrix matrix = {data, data + 1, 2, {3, 4}, {5, 6}};
  EXPECT_EQ(irc_descriptor_allocated(&matrix), data);
  EXPECT_EQ(irc_descriptor_aligned(&matrix), data + 1);
  EXPECT_EQ(irc_descriptor_offset(&matrix), 2);
  EXPECT_EQ(irc_descriptor_size(&matrix, 0), 3);
  EXPECT_EQ(irc_descriptor_stride(&matrix, 2, 1), 6);
  EXPECT_EQ(irc_descriptor_offset_base(&matrix), &matrix.offset);
  EXPECT_EQ(irc_descriptor_size_base(&matrix), matrix.sizes);
  EXPECT_EQ(irc_descriptor_stride_base(&matrix, 2), matrix.strides);
}

TEST(MemrefTest, AnUnrankedMemrefPacksAndKnowsItsSize) {
  Matrix matrix = {};
  irc_unranked_memref memref = irc_unranked_undef();
  irc_unranked_set_rank(&memref, 2);
  irc_unranked_set_descriptor(&memref, &matrix);
  irc_index rank = 0;
  void *descriptor = nullptr;
  irc_unranked_unpack(memref, &rank, &descriptor);
  memref = irc_unranked_pack(rank, descriptor);
  EXPECT_EQ(irc_unranked_rank(memref), 2);
  EXPECT_EQ(irc_unranked_descriptor(memref), &matrix);
  EXPECT_EQ(irc_unranked_descriptor_bytes(memref), irc_index{sizeof(Matrix)});
  EXPECT_EQ(irc_descriptor_bytes(0), irc_index{sizeof(Scalar)});
}

TEST(MemrefTest, AStridedCopyTransposes) {
  float from[] = {1, 2, 3, 4}, to[4] = {};
  Matrix source = {from, from, 0, {2, 2}, {1, 2}}, target = {to, to, 0, {2, 2}, {2, 1}};
  irc_copy_strided(&target, &source, 2, sizeof(float));
  EXPECT_EQ(to[1], 3);
  EXPECT_EQ(to[2], 2);
}

TEST(MemrefDeathTest, AnImpossibleSizeStopsTheProgram) {
  EXPECT_DEATH(irc_free(irc_alloc(INTPTR_MAX / 2, 4, 0)), "too large");
  EXPECT_DEATH(irc_free(irc_alloc(-1, 4, 0)), "negative");
}

}  // namespace

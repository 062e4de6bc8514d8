#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string WithAlignedTable(const std::string &use) {
  return R"(
    memref.global "private" @table : memref<4xi8> = dense<[1, 2, 3, 4]> {alignment = 256}
    func.func @f(%i: index) -> index {
      %table = memref.get_global @table : memref<4xi8>
      )" +
         use + "\nreturn %r : index }";
}

TEST(StorageTest, AlignmentIsRequiredOnlyWhereItCouldShow) {
  const char *test = "#if !(IRC_HAS_ALIGNAS)\n#error";
  std::string looks = "%r = memref.extract_aligned_pointer_as_index %table : memref<4xi8> -> index";
  std::string reads = "%x = memref.load %table[%i] : memref<4xi8>\n%r = arith.index_cast %x : i8 to index";
  EXPECT_EQ(Count(Output(WithAlignedTable(looks), ToC()), test), 1u);
  EXPECT_EQ(Count(Output(WithAlignedTable(reads), ToC()), test), 0u);
}

std::string InParallel(const std::string &body) {
  return R"(
    func.func private @multiply(%m: memref<i32>, %x: i32) attributes {no_inline} {
      %old = memref.atomic_rmw muli %x, %m[] : (i32, memref<i32>) -> i32
      return
    }
    func.func @f(%m: memref<i32>, %sum: memref<f32>, %all: memref<100xi32>, %x: i32, %y: f32) {
      scf.forall (%i) in (100) {
      )" +
         body + "\n}\nreturn }";
}

std::string Update(const std::string &kind) {
  return "%" + kind + " = memref.atomic_rmw " + kind + " %x, %m[] : (i32, memref<i32>) -> i32\n";
}

TEST(StorageTest, AtomicsAreRequiredOfTheCompiler) {
  EXPECT_THAT(Output(InParallel(Update("addi")), ToC()), HasSubstr("#if !(IRC_ATOMIC_IS_SAFE)\n#error"));
}

TEST(StorageTest, ALoopGetsThreadsOnlyIfTheOrderOfItsAtomicsCannotShow) {
  const std::string call = "func.call @multiply(%m, %x) : (memref<i32>, i32) -> ()\n";
  const std::pair<std::string, size_t> cases[] = {
      {Update("addi"), 1},
      {Update("maxs"), 1},
      {Update("muli") + call, 1},
      {Update("addi") + call, 0},
      {Update("addi") + Update("xori"), 0},
      {Update("assign"), 0},
      {Update("addi") + "memref.store %addi, %all[%i] : memref<100xi32>", 0},
      {"%old = memref.atomic_rmw addf %y, %sum[] : (f32, memref<f32>) -> f32", 0},
      {"%old = memref.generic_atomic_rmw %m[] : memref<i32> {\n^bb0(%now: i32):\nmemref.atomic_yield %x : i32 }", 0},
  };
  for (const auto &test : cases)
    EXPECT_EQ(Count(Output(InParallel(test.first), ToC()), "#pragma omp"), test.second) << test.first;
}

// The lengths move a run of escapes across the end of pcc's first block.
TEST(StorageTest, NoEscapeIsAtTheEndOfPccsBlock) {
  for (size_t shift = 0; shift < 4; shift++) {
    std::string name(shift + 1, 'w');
    std::string c = Output("memref.global \"private\" @" + name + " : memref<20000xi8> = dense<\"0x01" +
                               std::string(size_t{2} * 19999, 'F') +
                               "\">\nfunc.func @f() -> memref<20000xi8> {\n%w = memref.get_global @" + name +
                               " : memref<20000xi8>\nreturn %w : memref<20000xi8>\n}",
                           ToC());
    EXPECT_EQ(c.substr(IRC_PCC_BLOCK_BYTES - 2, 2).find('\\'), std::string::npos);
    EXPECT_EQ(Count(c, "\\377"), 19999u);
  }
}

}  // namespace
}  // namespace irc_testing

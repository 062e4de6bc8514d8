#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

size_t Prefetches(const std::string &body) {
  return Count(After("prefetch-columns", R"(
  func.func @scan(%n: index, %keep: i1, %wide: !util.ref<i128>, %narrow: !util.ref<i32>) {
    %c1 = arith.constant 1 : index
    scf.for %row = %c1 to %n step %c1 {)" + body +
                                             "}\nreturn\n}"),
               "irc_ref_prefetch");
}

const std::string kRead = "util.load %wide[%row] : <i128> -> i128\n";

TEST(PrefetchColumns, AsksOnceForAWideColumnBehindAFilter) {
  EXPECT_EQ(Prefetches("scf.if %keep {" + kRead + kRead + "}"), 1u);
}

TEST(PrefetchColumns, LeavesOtherReadsAlone) {
  EXPECT_EQ(Prefetches(kRead), 0u);
  EXPECT_EQ(Prefetches("scf.if %keep { util.load %narrow[%row] : <i32> -> i32 }"), 0u);
  EXPECT_EQ(Prefetches("scf.if %keep { util.load %wide[%n] : <i128> -> i128 }"), 0u);
  EXPECT_EQ(Prefetches("scf.for %i = %c1 to %n step %c1 {" + kRead + "}"), 0u);
  EXPECT_EQ(Prefetches("%own = util.alloc() : <i128>\nscf.if %keep { util.load %own[%row] : <i128> -> i128 }"), 0u);
}

}  // namespace
}  // namespace irc_testing

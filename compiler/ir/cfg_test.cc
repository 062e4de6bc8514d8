#include <random>
#include <vector>

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

using Graph = std::vector<std::vector<size_t>>;

bool Reaches(const Graph &graph, size_t goal, size_t avoided) {
  std::vector<bool> seen(graph.size());
  for (std::vector<size_t> pending = {0}; !pending.empty();) {
    size_t block = pending.back();
    pending.pop_back();
    if (block == avoided || seen[block]) continue;
    seen[block] = true;
    pending.insert(pending.end(), graph[block].begin(), graph[block].end());
  }
  return seen[goal];
}

std::string Function(const Graph &graph, size_t definer, size_t user) {
  std::string text = "func.func @f(%c: i1) {\n";
  for (size_t block = 0; block < graph.size(); block++) {
    if (block) text += "^b" + std::to_string(block) + ":\n";
    if (block == definer) text += "%v = arith.constant 1 : i8\n";
    if (block == user) text += "vector.print %v : i8\n";
    text += "cf.cond_br %c, ^b" + std::to_string(graph[block][0]) + ", ^b" + std::to_string(graph[block][1]) + "\n";
  }
  return text + "}";
}

TEST(CfgTest, ABlockDominatesThoseThatCannotBeReachedWithoutIt) {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): the same graphs on every run.
  for (int round = 0; round < 2000; round++) {
    Graph graph(3 + random() % 10);
    auto later_block = [&] { return 1 + random() % (graph.size() - 1); };
    for (auto &successors : graph) successors = {later_block(), later_block()};
    size_t definer = later_block(), user = later_block();
    if (!Reaches(graph, user, graph.size())) continue;
    std::string source = Function(graph, definer, user);
    EXPECT_EQ(Compile(source, ToMlir()).ok, !Reaches(graph, user, definer)) << source;
  }
}

TEST(CfgTest, TheTargetsOfOneSwitchLoseDifferentArguments) {
  EXPECT_THAT(After("dce", R"(
    func.func @f(%k: i8, %x: i8, %y: i8) -> i8 {
      cf.switch %k : i8, [default: ^a(%x, %y : i8, i8), 1: ^b(%x, %y : i8, i8), 2: ^a(%k, %x : i8, i8)]
    ^a(%p: i8, %q: i8):
      return %p : i8
    ^b(%r: i8, %s: i8):
      return %s : i8
    })"),
              testing::ContainsRegex(R"(default: \^\w+\(%x : i8\),\s+1: \^\w+\(%y : i8\),\s+2: \^\w+\(%k : i8\))"));
}

}  // namespace
}  // namespace irc_testing

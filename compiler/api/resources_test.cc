// Threads and memory.
#include <thread>

#include "compiler/api/testing.h"

namespace irc_api_testing {
namespace {

struct Memory {
  size_t requests = 0, live = 0;
  size_t failing = SIZE_MAX;  // Which request to refuse.
};

void *Allocate(void *user, void *block, size_t size) {
  auto *memory = static_cast<Memory *>(user);
  if (!size) {
    memory->live--;
    free(block);
    return nullptr;
  }
  if (memory->requests++ == memory->failing) return nullptr;
  memory->live += block == nullptr;
  return realloc(block, size);
}

const char kProduct[] = R"(func.func @square(%a: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %zeros = arith.constant dense<0.0> : tensor<8x8xf32>
  %p = linalg.matmul ins(%a, %a : tensor<8x8xf32>, tensor<8x8xf32>) outs(%zeros : tensor<8x8xf32>) -> tensor<8x8xf32>
  return %p : tensor<8x8xf32>
})";

// Parses, builds, runs passes and compiles, and checks nothing on the way.
irc_status Work(irc_context *context, const char *text, int64_t count, std::string *c) {
  irc_status status = IRC_STATUS_OUT_OF_MEMORY;
  irc_output *output = nullptr;
  IRC_WITH_CONTEXT(context) {
    irc_module *module = Parse(text);
    AddMain(module, [&] {
      IRC_WITH_LOCATION(irc_location_file("a.x", 1, 1)) SumSquares(count);
    });
    status = irc_module_run_passes(module, "cse", IRC_EMPTY_LIST);
    if (status == IRC_STATUS_OK) status = irc_module_compile(module, IRC_STRING_LIST("--header"), &output);
  }
  irc_context_destroy(context);
  *c = output ? irc_output_get_text(output, "source", nullptr) : "";
  irc_output_destroy(output);
  return status;
}

TEST(Threads, EightCompileAtOnce) {
  std::vector<std::string> expected(8);
  std::vector<std::thread> threads;
  threads.reserve(8);
  for (int i = 0; i < 8; i++) ASSERT_EQ(Work(irc_context_create(), kProduct, 100 + i, &expected[i]), IRC_STATUS_OK);
  for (int i = 0; i < 8; i++) {
    threads.emplace_back([&, i] {
      for (int round = 0; round < 10; round++) {
        std::string c;
        EXPECT_EQ(Work(irc_context_create(), kProduct, 100 + i, &c), IRC_STATUS_OK);
        EXPECT_EQ(c, expected[i]);
        EXPECT_EQ(irc_pop_context(), IRC_STATUS_ERROR);
        EXPECT_THAT(irc_last_error(), HasSubstr("the stack is empty"));
      }
    });
  }
  for (std::thread &thread : threads) thread.join();
}

TEST(Memory, TenThousandCyclesLeakNothing) {
  Memory memory;
  for (int cycle = 0; cycle < 10000; cycle++) {
    irc_context *context = irc_context_create_with_allocator(Allocate, &memory);
    IRC_WITH_CONTEXT(context) {
      irc_module *module = irc_module_create("cycle");
      AddMain(module, [&] { PrintIndex(Index(cycle)); });
      ASSERT_NE(Compile(module), "");
    }
    irc_context_destroy(context);
    ASSERT_EQ(memory.live, 0u);
  }
}

TEST(Memory, CompilingGivesAllItsMemoryBack) {
  Memory memory;
  irc_context *context = irc_context_create_with_allocator(Allocate, &memory);
  irc_push_context(context);
  irc_module *module = Parse(kProduct);
  size_t before = memory.live;
  std::string c = Compile(module);
  EXPECT_EQ(memory.live, before);
  memory.failing = memory.requests + 5;
  EXPECT_EQ(Compile(module), "");
  EXPECT_EQ(memory.live, before);
  EXPECT_EQ(Compile(module), c);
  irc_context_destroy(context);
}

// The second text has an error, whose report needs memory too.
TEST(Memory, EachAllocationMayFail) {
  for (const char *text : {kProduct, "func.func private @main()"}) {
    Memory whole;
    std::string c;
    ASSERT_EQ(Work(irc_context_create_with_allocator(Allocate, &whole), text, 10, &c),
              text == kProduct ? IRC_STATUS_OK : IRC_STATUS_ERROR);
    ASSERT_GT(whole.requests, 10u);
    for (size_t failing = 0; failing < whole.requests; failing++) {
      Memory memory = {0, 0, failing};
      ASSERT_EQ(Work(irc_context_create_with_allocator(Allocate, &memory), text, 10, &c), IRC_STATUS_OUT_OF_MEMORY)
          << "request " << failing;
      EXPECT_EQ(c, "");
      EXPECT_EQ(memory.live, 0u);
      EXPECT_EQ(irc_top_frame(), nullptr);
    }
  }
}

}  // namespace
}  // namespace irc_api_testing

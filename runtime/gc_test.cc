#include "runtime/gc.h"

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <thread>
#include <vector>

namespace {

// An object's info is the number of references after its header; one word of data follows them.
void Trace(irc_gc_heap *heap, irc_word *object) { irc_gc_visit(heap, object + 1, irc_gc_info(object)); }

struct Host {
  size_t bytes = 0, allowed = SIZE_MAX, exhaustions = 0;
};

struct Heap {
  static constexpr size_t kRoots = 64;
  Host host;
  irc_gc_heap gc;
  irc_word frame[IRC_GC_FRAME_WORDS + kRoots];

  explicit Heap(size_t limit = 0) {
    irc_gc_options options = {};
    options.trace = Trace;
    options.limit = limit;
    options.context = &host;
    options.on_exhaustion = [](irc_gc_heap *heap, size_t) {
      static_cast<Host *>(heap->options.context)->exhaustions++;
    };
    options.allocate = [](void *context, size_t bytes) -> void * {
      Host *owner = static_cast<Host *>(context);
      if (owner->bytes + bytes > owner->allowed) return nullptr;
      owner->bytes += bytes;
      return malloc(bytes);
    };
    options.release = [](void *context, void *memory, size_t bytes) {
      static_cast<Host *>(context)->bytes -= bytes;
      free(memory);
    };
    irc_gc_init(&gc, &options);
    irc_gc_enter(&gc, frame, kRoots);
  }
  ~Heap() {
    irc_gc_destroy(&gc);
    EXPECT_EQ(host.bytes, 0u);
  }

  irc_word *&Root(size_t root) { return frame[IRC_GC_FRAME_WORDS + root].reference; }
  irc_word *New(size_t references) { return irc_gc_allocate(&gc, references + 2, references); }
  size_t LiveBytes() {
    irc_gc_collect(&gc);
    return gc.statistics.live_bytes;
  }
  // Puts a node of three words on the list in root 0.
  bool Push(uint64_t data) {
    irc_word *node = New(1);
    if (!node) return false;
    node[1].reference = Root(0);
    node[2].bits = data;
    Root(0) = node;
    return true;
  }
  uint64_t Sum() {
    uint64_t sum = 0;
    for (const irc_word *node = Root(0); node; node = node[1].reference) sum += node[2].bits;
    return sum;
  }
};

TEST(Collector, KeepsALongChainAndGivesItsMemoryBack) {
  Heap heap;
  for (uint64_t i = 1; i <= 1000000; i++) heap.Push(i);
  EXPECT_EQ(heap.LiveBytes(), 24000000u);
  EXPECT_EQ(heap.Sum(), 500000500000u);
  EXPECT_LT(heap.gc.statistics.collections, 10u);
  heap.Root(0) = nullptr;
  EXPECT_EQ(heap.LiveBytes(), 0u);
  EXPECT_LT(heap.host.bytes, 3000000u);
}

TEST(Collector, FreesCyclesAndLargeObjects) {
  Heap heap;
  for (int i = 0; i < 2000; i++) {
    heap.Root(0) = heap.New(10000);
    heap.Root(0)[1].reference = heap.Root(0);
  }
  EXPECT_LT(heap.gc.statistics.peak_bytes, 2000000u);
  EXPECT_GT(heap.LiveBytes(), 80000u);
  heap.Root(0) = nullptr;
  EXPECT_EQ(heap.LiveBytes(), 0u);
}

TEST(Collector, TracesExternalObjectsEveryTimeAndPermanentOnesNever) {
  Heap heap;
  irc_word outside[4] = {{irc_gc_header(IRC_GC_EXTERNAL, 3)}};
  outside[1].reference = heap.Root(0) = outside;
  outside[2].reference = heap.New(0);
  outside[3].bits = 43;  // Odd, so not a reference.
  EXPECT_EQ(heap.LiveBytes(), 16u);
  EXPECT_EQ(heap.LiveBytes(), 16u);
  outside[0].bits = irc_gc_header(IRC_GC_PERMANENT, 3);
  EXPECT_EQ(heap.LiveBytes(), 0u);
}

TEST(Collector, NeverHandsOutWhatIsLiveOrWhatIsNotZero) {
  Heap heap;
  std::mt19937 random(1);
  std::vector<uint64_t> stamps(Heap::kRoots);
  for (uint64_t stamp = 1; stamp < 100000; stamp++) {
    size_t root = random() % Heap::kRoots, references = 1 + random() % (stamp % 16 ? 20 : 700);
    irc_word *object = heap.New(references), *old = heap.Root(root);
    for (size_t i = 1; i < references + 2; i++) ASSERT_EQ(object[i].bits, 0u);
    object[references + 1].bits = stamp;
    if (old) {
      ASSERT_EQ(old[irc_gc_info(old) + 1].bits, stamps[root]);
    }
    if (random() % 64) continue;
    heap.Root(root) = object;
    stamps[root] = stamp;
  }
  EXPECT_GT(heap.gc.statistics.collections, 10u);
}

TEST(Collector, CallsTheHandlerAtTheLimitAndRecovers) {
  Heap heap(1 << 20);
  uint64_t count = 0;
  while (heap.Push(1)) count++;
  EXPECT_EQ(heap.host.exhaustions, 1u);
  EXPECT_EQ(heap.Sum(), count);
  EXPECT_GT(count, 30000u);
  EXPECT_LE(heap.gc.statistics.peak_bytes, 1u << 20);
  EXPECT_EQ(irc_gc_allocate(&heap.gc, SIZE_MAX, 0), nullptr);
  heap.Root(0) = nullptr;
  EXPECT_NE(heap.New(100000), nullptr);
}

TEST(Collector, FreesNothingWhenItHasNoMemoryToMarkWith) {
  Heap heap;
  heap.Push(7);
  heap.host.allowed = heap.host.bytes;
  uint64_t sum = 7;
  while (heap.Push(1)) sum++;
  EXPECT_EQ(heap.Sum(), sum);
  heap.host.allowed = SIZE_MAX;
  EXPECT_EQ(heap.LiveBytes(), (sum - 6) * 24);
}

TEST(Collector, WithoutAHandlerExitsWithAMessage) {
  Heap heap(1 << 20);
  heap.gc.options.on_exhaustion = nullptr;
  EXPECT_EXIT(heap.New(1 << 20), testing::ExitedWithCode(1), "out of memory.*heap limit of 1048576");
}

TEST(Collector, HeapsOnDifferentThreadsAreIndependent) {
  auto work = [] {
    Heap heap;
    for (uint64_t i = 1; i <= 200000; i++) heap.Push(i);
    EXPECT_EQ(heap.Sum(), 20000100000u);
  };
  std::thread other(work);
  work();
  other.join();
}

}  // namespace

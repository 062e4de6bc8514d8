// Runs the compiler on a string, for tests. Every pass is followed by the verifier.
#ifndef IRC_TESTING_COMPILE_H
#define IRC_TESTING_COMPILE_H

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <string>

extern "C" {
#include "compiler/driver/driver.h"
}

namespace irc_testing {

using ::testing::HasSubstr;
using ::testing::Not;

struct Outcome {
  bool ok;
  std::string output, header, log;
};

inline std::string ToString(const IrcText &text) { return text.length ? std::string(text.data, text.length) : ""; }

inline Outcome Compile(const std::string &source, IrcOptions options) {
  IrcHeap heap = {};
  if (setjmp(heap.on_exhaustion)) abort();
  IrcResults results;
  options.verifies_each_pass = true;
  bool ok = irc_compile(&heap, &options, "in.mlir", irc_str_n(source.c_str(), source.size()), &results) == IRC_OK;
  Outcome outcome = {ok, ToString(results.output), ToString(results.header), ToString(results.log)};
  irc_heap_free_all(&heap);
  return outcome;
}

inline IrcOptions ToC() {
  IrcOptions options = {};
  options.optimizes = true;
  return options;
}

inline IrcOptions ToMlir(const char *passes = nullptr) {
  IrcOptions options = {};
  options.emits_mlir = true;
  options.passes = passes;
  return options;
}

inline std::string Output(const std::string &source, IrcOptions options) {
  Outcome outcome = Compile(source, options);
  EXPECT_TRUE(outcome.ok) << outcome.log;
  return outcome.output;
}

// The module, printed after `passes`.
inline std::string After(const char *passes, const std::string &source) { return Output(source, ToMlir(passes)); }

// The diagnostics of a source that must be refused.
inline std::string Refusal(const std::string &source, IrcOptions options = ToC()) {
  Outcome outcome = Compile(source, options);
  EXPECT_FALSE(outcome.ok) << source;
  return outcome.log;
}

inline size_t Count(const std::string &text, const std::string &part) {
  size_t count = 0;
  for (size_t at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) count++;
  return count;
}

}  // namespace irc_testing

#endif

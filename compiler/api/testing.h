// For the tests of libirc, which use only its public header.
#ifndef IRC_API_TESTING_H
#define IRC_API_TESTING_H

#include <gmock/gmock.h>
#include <gtest/gtest.h>
#include <irc/irc.h>

#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <string>
#include <utility>
#include <vector>

namespace irc_api_testing {

using ::testing::HasSubstr;
using ::testing::Not;

inline irc_type *F32() { return irc_type_float(32); }
inline irc_type *I64() { return irc_type_integer(64); }
inline irc_value *Index(int64_t value) { return irc_build_index_constant(value); }
inline irc_value *Float(double value) { return irc_build_arith_constant(irc_attr_float(F32(), value)); }
inline irc_value *Result(irc_op *op) { return irc_op_get_result(op, 0); }
inline void PrintIndex(irc_value *value) { irc_build_vector_print(irc_build_index_casts(value, I64())); }

inline irc_module *Parse(const std::string &text) { return irc_module_parse("in.mlir", text.size(), text.data()); }

inline irc_op *AddMain(irc_module *module, const std::function<void()> &body) {
  irc_op *function = nullptr;
  IRC_WITH_BLOCK(irc_module_get_body(module)) {
    function = irc_build_func_func("main", irc_type_function(IRC_EMPTY_LIST, IRC_EMPTY_LIST));
    IRC_WITH_REGION(function, 0) {
      body();
      irc_build_func_return(IRC_EMPTY_LIST);
    }
  }
  return function;
}

// Stores i * i in each element of a memref, and prints their sum.
inline void SumSquares(int64_t count) {
  irc_type *type = irc_type_memref(IRC_INT_LIST(IRC_DYNAMIC_SIZE), irc_type_index(), nullptr);
  irc_value *zero = Index(0), *one = Index(1), *size = Index(count);
  irc_value *buffer = irc_build_memref_alloc(IRC_VALUE_LIST(size), IRC_EMPTY_LIST, type);
  IRC_WITH_REGION(irc_build_scf_for(zero, size, one, IRC_EMPTY_LIST), 0) {
    irc_value *i = irc_current_argument(0);
    irc_build_memref_store(irc_build_index_mul(i, i), buffer, IRC_VALUE_LIST(i));
  }
  irc_op *sum = irc_build_scf_for(zero, size, one, IRC_VALUE_LIST(zero));
  IRC_WITH_REGION(sum, 0) {
    irc_value *element = irc_build_memref_load(buffer, IRC_VALUE_LIST(irc_current_argument(0)));
    irc_build_scf_yield(IRC_VALUE_LIST(irc_build_index_add(irc_current_argument(1), element)));
  }
  PrintIndex(Result(sum));
  irc_build_memref_dealloc(buffer);
}

// Empty on failure.
inline std::string Compile(irc_module *module, std::vector<const char *> options = {}, const char *part = "source") {
  irc_output *output = nullptr;
  irc_module_compile(module, options.size(), options.data(), &output);
  const char *text = irc_output_get_text(output, part, nullptr);
  std::string copy = text ? text : "";
  irc_output_destroy(output);
  return copy;
}

inline std::string Print(irc_module *module) { return Compile(module, {"--emit=mlir"}); }

// Saves `text` as $FILE, runs the command, and gives what it printed.
inline std::string Shell(const std::string &text, const std::string &command) {
  std::string path = ::testing::TempDir() + "irc_api_XXXXXX", printed;
  EXPECT_NE(mkdtemp(path.data()), nullptr);
  std::ofstream(path + "/input") << text;
  setenv("FOLDER", path.c_str(), 1);
  // NOLINTNEXTLINE(bugprone-command-processor): the commands are the tests' own.
  FILE *pipe = popen(("trap 'rm -r \"$FOLDER\"' EXIT; cd \"$FOLDER\"; FILE=input; " + command).c_str(), "r");
  for (int c; (c = fgetc(pipe)) != EOF;) printed += static_cast<char>(c);
  EXPECT_EQ(pclose(pipe), 0) << command << "\n" << text;
  return printed;
}

// Each test has a context on its stack, with an empty module.
class ApiTest : public ::testing::Test {
 protected:
  ApiTest() {
    Listen(context);
    irc_push_context(context);
    module = irc_module_create("built");
  }
  ~ApiTest() override {
    EXPECT_EQ(log, "");
    irc_context_destroy(context);
    irc_context_destroy(other);
    EXPECT_EQ(irc_top_frame(), nullptr);
  }

  void Listen(irc_context *to) {
    auto handler = [](void *user, const irc_diagnostic *diagnostic) {
      *static_cast<std::string *>(user) += irc_diagnostic_get_text(diagnostic);
    };
    irc_context_set_diagnostic_handler(to, handler, &log);
  }

  // What was reported since the last call, which is then forgiven.
  std::string Errors() {
    irc_context_clear_error(context);
    return std::exchange(log, "");
  }

  // What the module prints when it runs. Where mlir-opt is installed, it must accept the module in both forms.
  std::string Execute() {
    for (const std::string &text : {Print(module), Compile(module, {"--emit=mlir", "--generic"})})
      Shell(text, "! command -v mlir-opt-22 >/dev/null || mlir-opt-22 $FILE");
    return Shell(Compile(module, {"--single-file", "-O0"}), "cc -std=c99 -x c $FILE -o program -lm && ./program");
  }

  irc_context *context = irc_context_create(), *other = irc_context_create();
  irc_module *module;
  std::string log;
};

}  // namespace irc_api_testing

#endif

#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string InLlvmFunction(const std::string &body) {
  return "llvm.func @g()\n"
         "llvm.func @f(%p: !llvm.ptr, %x: i32, %v: vector<[2]xf32>) attributes {personality = @g} {\n" +
         body + "\nllvm.return\n}";
}

TEST(LlvmDialectTest, WrongOpsAreRefusedForTheirReason) {
  const char *cases[][2] = {
      {"%0 = llvm.load %p atomic acquire : !llvm.ptr -> i32", "needs an alignment"},
      {"%0 = llvm.load %p {tbaa = [1]} : !llvm.ptr -> i32", "array of #llvm.tbaa_tag"},
      {"%0 = llvm.getelementptr inbounds_flag %p[0] : (!llvm.ptr) -> !llvm.ptr, i32", "write 'inbounds'"},
      {"%0 = llvm.shufflevector %v, %v [0, 1] : vector<[2]xf32>", "only repeat element 0"},
      {"%0 = llvm.mlir.constant([1 : i32]) : !llvm.struct<(i64)>", "value 0 to have the type i64"},
      {"%0 = llvm.mlir.zero : !llvm.target<\"a\">", "has no zero"},
      {"%0 = llvm.mlir.undef : !llvm.array<2 x token>", "cannot be a member"},
      {"%0 = llvm.mlir.undef : !llvm.array<2 x pointer>", "no type 'pointer'"},
      {"llvm.invoke @g() to ^a unwind ^a : () -> ()\n^a:", "start with 'llvm.landingpad'"},
      {"llvm.invoke @g(%x) to ^a unwind ^a : (i32) -> ()\n^a:", "its arguments to be ()"},
      {"%0 = llvm.landingpad : i32", "a clause, or 'cleanup'"},
      {"%0 = llvm.landingpad (catch %p : !llvm.ptr) : i32", "clause 0"},
      {"%0 = llvm.landingpad cleanup : i64\nllvm.resume %x : i32\n^a:", "to be (i64)"},
      {"llvm.blocktag <id = 1>\nllvm.blocktag <id = 1>", "repeats a tag"},
      {"%0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr", "its function lacks"},
  };
  for (auto [body, reason] : cases) EXPECT_THAT(Refusal(InLlvmFunction(body), ToMlir()), HasSubstr(reason));
}

TEST(LlvmDialectTest, WrongSymbolsAreRefusedForTheirReason) {
  const char *cases[][2] = {
      {"llvm.func @f(i32 {llvm.noalias})", "'llvm.noalias' on i32"},
      {"llvm.func @f(!llvm.ptr {llvm.byval})", "a type for 'llvm.byval'"},
      {"llvm.func @f() -> (!llvm.ptr {llvm.readonly})", "on a result"},
      {"llvm.func @f() attributes {optimize_none} { llvm.return }", "must be 'no_inline'"},
      {"llvm.mlir.global appending @a(1 : i32) : i32", "must be an array"},
      {"llvm.comdat @c { llvm.comdat_selector @a any }\nllvm.func @f() comdat(@c::@b)", "not in an llvm.comdat"},
  };
  for (auto [source, reason] : cases) EXPECT_THAT(Refusal(source, ToMlir()), HasSubstr(reason));
}

TEST(LlvmDialectTest, ExceptionsAreReadAndPrintedButNotCompiled) {
  std::string source = InLlvmFunction(R"(
      %null = llvm.mlir.zero : !llvm.ptr
      llvm.invoke @g() to ^bb1 unwind ^bb2 : () -> ()
    ^bb1:
      llvm.blocktag <id = 1>
      %0 = llvm.blockaddress <function = @f, tag = <id = 1>> : !llvm.ptr
      llvm.indirectbr %0 : !llvm.ptr, [^bb1, ^bb3(%x : i32)]
    ^bb2:
      %1 = llvm.landingpad cleanup (catch %null : !llvm.ptr) : i32
      llvm.resume %1 : i32
    ^bb3(%y: i32):)");
  std::string printed = Output(source, ToMlir());
  EXPECT_THAT(printed, HasSubstr("llvm.indirectbr %0 : !llvm.ptr, [^bb1, ^bb3(%x : i32)]"));
  EXPECT_THAT(printed, HasSubstr("llvm.landingpad cleanup (catch %null : !llvm.ptr) : i32"));
  EXPECT_EQ(Output(printed, ToMlir()), printed);
  EXPECT_THAT(Refusal(source), HasSubstr("'llvm.invoke' op cannot be compiled"));
}

}  // namespace
}  // namespace irc_testing

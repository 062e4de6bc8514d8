#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string Function(const std::string &body) {
  return "func.func @f(%p: !llvm.ptr, %m: memref<?xi32>, %n: i32) {\n" + body + "\nreturn }";
}

TEST(OmpTest, ConstructsBecomePragmas) {
  std::string c = Output(Function(R"(
    %c1 = arith.constant 1 : i32
    omp.parallel num_threads(%n : i32) {
      omp.wsloop schedule(dynamic = %c1 : i32) nowait {
        omp.loop_nest (%i) : i32 = (%c1) to (%n) step (%c1) {
          omp.task depend(taskdependin -> %p : !llvm.ptr) { omp.terminator }
          omp.yield
        }
      }
      omp.terminator
    })"),
                         ToC());
  EXPECT_THAT(c, HasSubstr("#pragma omp parallel num_threads("));
  EXPECT_THAT(c, HasSubstr("#pragma omp for nowait schedule(dynamic, "));
  EXPECT_THAT(c, HasSubstr("#pragma omp task depend(in : *(char *)p)\n"));
}

TEST(OmpTest, ALocksNameStaysAnIdentifier) {
  std::string c =
      Output("omp.critical.declare @\"a)\\0A\"\n" + Function("omp.critical(@\"a)\\0A\") { omp.terminator }"), ToC());
  EXPECT_THAT(c, HasSubstr("#pragma omp critical(lock_aX29X0a)\n"));
}

TEST(OmpTest, WhatCannotBeCompiledParsesAndIsRefused) {
  const char *cases[][2] = {
      {"%map = omp.map.info var_ptr(%p : !llvm.ptr, i32) map_clauses(tofrom) capture(ByRef) -> !llvm.ptr\n"
       "omp.target map_entries(%map -> %q : !llvm.ptr) { omp.terminator }",
       "in.mlir:3:1: error: 'omp.target' op offloads to a device"},
      {"omp.task detach(%p : !llvm.ptr) { omp.terminator }", "with 'detach'"},
      {"%own = omp.threadprivate %p : !llvm.ptr -> !llvm.ptr", "address of an llvm.mlir.global"},
      {"omp.reduction %n, %p : i32, !llvm.ptr", "in this place"},
      {"%t = async.execute { async.yield }\nomp.parallel { async.await %t : !async.token\nomp.terminator }",
       "threads cannot share a value of type !async.token"},
  };
  for (auto [body, reason] : cases) {
    EXPECT_TRUE(Compile(Function(body), ToMlir()).ok) << body;
    EXPECT_THAT(Refusal(Function(body)), HasSubstr(reason));
  }
}

TEST(OmpTest, InvalidConstructsAreRefused) {
  const char *cases[][2] = {
      {"omp.parallel num_threads(%n : i32) num_threads(%n : i32) { omp.terminator }", "at most once"},
      {"omp.parallel proc_bind(near) { omp.terminator }", "expected one of: primary master close spread"},
      {"omp.parallel reduction(@f %p -> %q : !llvm.ptr) { omp.terminator }", "not an omp.declare_reduction"},
      {"omp.wsloop { omp.barrier }", "must hold only an omp.loop_nest"},
      {"omp.atomic.capture { omp.atomic.write %p = %n : !llvm.ptr, i32 }", "a read and an update"},
      {"low.directive \"barrier\\0Aint x;\"() : () -> ()", "no clause of OpenMP needs"},
  };
  for (auto [body, reason] : cases) EXPECT_THAT(Refusal(Function(body)), HasSubstr(reason));
}

}  // namespace
}  // namespace irc_testing

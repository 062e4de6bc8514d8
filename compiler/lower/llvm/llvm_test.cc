#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

std::string InFunction(const std::string &body) {
  return "llvm.func @f(%p: !llvm.ptr, %i: i32, %x: f32, %v: vector<4xi32>) {\n" + body + "\nllvm.return\n}";
}

TEST(LlvmTest, PrintsWhatItRead) {
  for (const char *line : {
           "%r = llvm.add %i, %i overflow<nsw,nuw> : i32",
           "%r = llvm.icmp \"ule\" %p, %p : !llvm.ptr",
           "%r = llvm.getelementptr inbounds|nuw %p[%i, 1] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8, i8)>",
           "llvm.store volatile %i, %p atomic syncscope(\"one\") release {alignment = 4 : i64} : i32, !llvm.ptr",
           "%r = llvm.call fastcc tail %p(%i) vararg(!llvm.func<i8 (...)>) : !llvm.ptr, (i32 {llvm.noundef}) -> i8",
           "%r = llvm.mlir.zero : !llvm.struct<\"s\", packed (ptr<3>, array<2 x struct<\"t\", opaque>>)>",
       })
    EXPECT_THAT(After(nullptr, InFunction(line)), HasSubstr(line));
}

TEST(LlvmTest, RefusesWhatIsWrong) {
  const std::pair<const char *, const char *> cases[] = {
      {"%r = llvm.zext %i : i32 to i32", "needs a wider result"},
      {"%r = llvm.bitcast %i : i32 to f64", "as many bits"},
      {"%r = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>", "to be a constant"},
      {"%r = llvm.shufflevector %v, %v [8] : vector<4xi32>", "no element for entry 0"},
      {"%r = llvm.load %p atomic release : !llvm.ptr -> i32", "cannot have the ordering release"},
      {"%r = llvm.atomicrmw add %p, %x monotonic : !llvm.ptr, f32", "needs an integer"},
      {"%r = llvm.mlir.constant(dense<1> : vector<3xi8>) : !llvm.array<2 x i8>", "cannot make"},
      {"%r = llvm.mlir.addressof @missing : !llvm.ptr", "no llvm.mlir.global or llvm.func"},
      {"llvm.call @f(%i) : (i32) -> ()", "the callee is declared here"},
      {"%r = llvm.intr.frexp(%x) : (f32) -> !llvm.struct<(f64, i32)>", "a struct of its operand's type"},
  };
  for (const auto &test : cases) {
    std::string log = Refusal(InFunction(test.first), ToMlir());
    EXPECT_THAT(log, HasSubstr("in.mlir:2:"));
    EXPECT_THAT(log, HasSubstr(test.second));
  }
}

TEST(LlvmTest, RefusesWhatCHasNoWayToSay) {
  EXPECT_THAT(Refusal(InFunction("llvm.inline_asm \"nop\", \"\" : () -> ()")), HasSubstr("has no assembly"));
  EXPECT_THAT(Refusal(InFunction("%r = llvm.inline_asm \"\", \"=r\" : () -> i32")), HasSubstr("a register holds"));
  EXPECT_THAT(Refusal(InFunction("%r = llvm.intr.coro.size : i64")), HasSubstr("cannot be compiled"));
  EXPECT_THAT(Refusal(InFunction("llvm.call_intrinsic \"llvm.x86.sse2.pause\"() : () -> ()")),
              HasSubstr("does not have the intrinsic"));
  EXPECT_THAT(Refusal(InFunction("%r = llvm.call_intrinsic \"llvm.sqrt.f32\"(%i) : (i32) -> f32")),
              HasSubstr("in.mlir:2:"));
  EXPECT_THAT(Refusal(InFunction("llvm.call %p() [\"ptrauth\"(%i : i32)] : !llvm.ptr, () -> ()")),
              HasSubstr("the bundle ptrauth"));
  EXPECT_THAT(Refusal(InFunction("llvm.intr.vastart %p : !llvm.ptr")), HasSubstr("in a variadic function"));
  EXPECT_THAT(Refusal("llvm.mlir.alias external @a : !llvm.func<void ()> {\n"
                      "%0 = llvm.mlir.addressof @a : !llvm.ptr\nllvm.return %0 : !llvm.ptr }"),
              HasSubstr("goes through itself"));
  EXPECT_THAT(Refusal("llvm.mlir.global @g(0 : i64) {section = \".init_array\"} : i64"), HasSubstr("global_ctors"));
  EXPECT_THAT(Refusal("llvm.func @g(!llvm.ptr {llvm.byval = !llvm.struct<()>})"), HasSubstr("no empty struct"));
  EXPECT_THAT(Refusal(InFunction("%r = llvm.load %p : !llvm.ptr -> !llvm.array<70000 x i8>")),
              HasSubstr("limit of 65536"));
  EXPECT_THAT(Refusal(InFunction("%r = llvm.mlir.zero : vector<[4]xi8>")), HasSubstr("scalable"));
  EXPECT_THAT(Refusal(InFunction("%r = llvm.alloca %i x !llvm.struct<\"s\", opaque> : (i32) -> !llvm.ptr")),
              HasSubstr("has no size"));
}

std::string WithAttributes(const std::string &attributes, const std::string &body = "") {
  return "module attributes {" + attributes + "} {\n" + InFunction(body) + "\n}";
}

TEST(LlvmTest, TheCTestsWhatTheModuleSaysOfItsTarget) {
  const std::pair<std::string, const char *> cases[] = {
      {WithAttributes("llvm.data_layout = \"E-m:e\""), "#if !(IRC_TARGET_BIG_ENDIAN)\n#error"},
      {WithAttributes("llvm.data_layout = \"e-p270:32:32\""), "IRC_TARGET_POINTER_BITS == 64"},
      {WithAttributes("llvm.data_layout = \"e-p:32:32\""), "IRC_TARGET_POINTER_BITS == 32"},
      {WithAttributes("llvm.data_layout = \"e-p:32:32-f64:32:64\""), "IRC_TARGET_ALIGNMENT_OF_64 == 4"},
      {WithAttributes("dlti.dl_spec = #dlti.dl_spec<\"dlti.endianness\" = \"big\">"), "IRC_TARGET_BIG_ENDIAN"},
      {WithAttributes("dlti.dl_spec = #dlti.dl_spec<!llvm.ptr = dense<32> : vector<4xi64>>"), "POINTER_BITS == 32"},
      {WithAttributes("dlti.dl_spec = #dlti.dl_spec<i64 = dense<[32, 64]> : vector<2xi64>>"), "ALIGNMENT_OF_64 == 4"},
      {WithAttributes("dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<f64, dense<64> : vector<2xi64>>>"), "OF_64 == 8"},
      {WithAttributes("dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<!llvm.ptr, dense<64> : vector<3xi64>>>"), "== 64"},
      {"module { " + WithAttributes("llvm.data_layout = \"E\"") + " }", "IRC_TARGET_BIG_ENDIAN"},
      {InFunction("%r = llvm.bitcast %i : i32 to vector<4xi8>"), "#if !(IRC_LITTLE_ENDIAN)\n#error"},
      {"llvm.mlir.global thread_local @g(1 : i32) : i32", "#if !(IRC_THREAD_LOCAL_IS_KNOWN)\n#error"},
      {"llvm.func win64cc @f() { llvm.return }", "#if !(defined(_WIN64))\n#error"},
  };
  for (const auto &test : cases) EXPECT_THAT(Output(test.first, ToC()), HasSubstr(test.second));

  for (const std::string &source : {
           WithAttributes("llvm.data_layout = \"\""),
           WithAttributes("dlti.dl_spec = #dlti.dl_spec<!llvm.ptr<270> = dense<32> : vector<4xi64>>"),
           InFunction("%r = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>"),
           std::string("llvm.func fastcc @f() { llvm.return }"),
       })
    EXPECT_EQ(Count(Output(source, ToC()), "#error"), 0u) << source;
}

TEST(LlvmTest, RefusesWhatNoTargetHas) {
  const std::string in_struct = "%r = llvm.load %p : !llvm.ptr -> !llvm.struct<(i8, i128)>";
  const std::string in_space = "%r = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<3>";
  const std::pair<std::string, const char *> cases[] = {
      {WithAttributes("llvm.data_layout = \"e-p:16:8\""), "pointers of 32 or 64 bits"},
      {WithAttributes("llvm.data_layout = \"e-i128:64\"", in_struct), "i128 is aligned otherwise"},
      {WithAttributes("llvm.data_layout = \"e-p3:32:32\"", in_space), "address space"},
      {InFunction("%r = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<257>"), "address space"},
      {"llvm.func x86_regcallcc @f() { llvm.return }", "calling convention"},
      {InFunction("llvm.call swiftcc %p() : !llvm.ptr, () -> ()"), "calling convention"},
      {"llvm.func @g(i32 {llvm.inreg})", "as llvm.inreg"},
  };
  for (const auto &test : cases) EXPECT_THAT(Refusal(test.first), HasSubstr(test.second));
}

TEST(LlvmTest, RefusesATailCallThatItCannotGuarantee) {
  const std::string call = " { llvm.call musttail @g() : () -> ()\nllvm.return }\n";
  EXPECT_THAT(Refusal("llvm.func @g()\nllvm.func @f()" + call), HasSubstr("to a function outside it"));
  EXPECT_THAT(Refusal("llvm.func weak @g()" + call), HasSubstr("in a weak function"));
  EXPECT_THAT(Refusal(InFunction("llvm.call musttail %p() : !llvm.ptr, () -> ()\nllvm.store %i, %p : i32, !llvm.ptr")),
              HasSubstr("must be followed by a return"));
}

TEST(LlvmTest, AStatedAlignmentHoldsWherePointersAreSmaller) {
  const std::string global =
      "llvm.mlir.global @g() {alignment = 8 : i64} : !llvm.struct<(ptr, ptr)> {\n"
      "%0 = llvm.mlir.zero : !llvm.struct<(ptr, ptr)>\nllvm.return %0 : !llvm.struct<(ptr, ptr)> }";
  EXPECT_THAT(Output(global, ToC()), HasSubstr("IRC_ALIGNAS(8) void *g[2]"));
}

TEST(LlvmTest, AnOffsetIsRightOnEachTarget) {
  auto offset_of_last = [](const std::string &members, int last) {
    return Output("llvm.func @f(%p: !llvm.ptr) -> !llvm.ptr { %r = llvm.getelementptr inbounds %p[0, " +
                      std::to_string(last) + "] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<" + members +
                      ">\nllvm.return %r : !llvm.ptr }",
                  ToC());
  };
  EXPECT_THAT(offset_of_last("(ptr, i8, ptr, f64)", 3), HasSubstr("irc_llvm_by_target(24, 16, 12)"));
  EXPECT_THAT(offset_of_last("packed (i8, f64, i16)", 2), HasSubstr("p + 9"));
}

TEST(LlvmTest, ALoweredModuleKeepsItsOwnInterface) {
  std::string c = Output("llvm.func @f() { llvm.return }\nllvm.func @_mlir_ciface_f() { llvm.return }", ToC());
  EXPECT_EQ(Count(c, "_mlir_ciface_f"), 2u);
  EXPECT_EQ(Count(c, "_mlir_ciface_f(void)"), 2u);
}

TEST(LlvmTest, ADeclarationOfTheCLibraryMustFit) {
  EXPECT_THAT(Refusal("func.func private @fabsf()\nfunc.func @f() { call @fabsf() : () -> ()\nreturn }"),
              HasSubstr("in.mlir:1:1: error: this is not the type of C's fabsf, which takes (a number)"));
  EXPECT_THAT(Refusal("func.func private @puts(f32)\nfunc.func @f(%x: f32) { call @puts(%x) : (f32) -> ()\nreturn }"),
              HasSubstr("takes (a pointer)"));
  EXPECT_THAT(Refusal("llvm.func @puts(...)\n" +
                      InFunction("llvm.call @puts(%x) vararg(!llvm.func<void (...)>) : (f32) -> ()")),
              HasSubstr("in.mlir:3:1: error: this is not the type of C's puts"));
}

}  // namespace
}  // namespace irc_testing

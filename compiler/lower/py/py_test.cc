#include "compiler/testing/compile.h"

namespace irc_testing {
namespace {

// `D` stands for !py.dynamic.
std::string Module(std::string body) {
  for (size_t at; (at = body.find(" D")) != std::string::npos;) body.replace(at, 2, " !py.dynamic");
  return R"(
#tuple = #py.globalValue<builtins.tuple, const, initializer = #py.type>
#int = #py.globalValue<builtins.int, const, initializer = #py.type>
#bool = #py.globalValue<builtins.bool, const, initializer = #py.type<mro_tuple = #py.tuple<(#int)>>>
)" + body;
}

// Makes a tuple %t in @__init__, and then runs `use`.
size_t StackObjects(const std::string &use, const std::string &others = "") {
  return Count(After("py-prepare,py-stack-objects", Module(others + R"(
py.func @__init__() {
  %type = constant(#tuple)
  %c0 = arith.constant 0 : index
  %m = pyMem.gcAllocObject %type[%c0]
  %t = pyMem.initTuple %m to ()
)" + use + "\nreturn\n}")),
               "stackAllocObject");
}

const char kReader[] = "py.func @f(%a: D) -> D {\n %t = typeOf %a\n return %t : D\n}\n";
const char kKeeper[] = "py.func @f(%a: D) -> D {\n return %a : D\n}\n";

TEST(PyEscape, FollowsDirectCalls) {
  const char call[] = "%r = call @f(%t) : ( D) -> D";
  EXPECT_EQ(StackObjects(call, kReader), 1u);
  EXPECT_EQ(StackObjects(call, kKeeper), 0u);
  EXPECT_EQ(StackObjects(call, "py.func private @f( D) -> D\n"), 0u);
}

TEST(PyEscape, FollowsCallsOfFunctionObjectsOnlyInAClosedProgram) {
  std::string call = "%f = constant(#py.function<@f>)\n %r = function_call %f(%t)\n";
  EXPECT_EQ(StackObjects(call, kReader), 1u);
  EXPECT_EQ(StackObjects(call, kKeeper), 0u);
  EXPECT_EQ(StackObjects(call + "%i = constant(#py.globalValue<imported>)", kReader), 0u);
}

TEST(PyEscape, ClosuresKeysAndBlockArgumentsStayOnTheHeap) {
  EXPECT_EQ(StackObjects("%n = pyMem.gcAllocFunction [ D]\n %f = pyMem.initFunc %n to @f[%t : D]", kReader), 0u);
  EXPECT_EQ(StackObjects("%d = constant(#py.dict<{}>)\n %v = dict_tryGetItem %d[%t hash(%c0)]"), 0u);
  EXPECT_EQ(StackObjects("cf.br ^next(%t : D)\n^next(%x: D):"), 0u);
}

TEST(PyFold, ABoxedBoolNeedsNoAllocation) {
  std::string folded = After("canonicalize", Module(R"(
py.func @f(%c: i1) -> i1 {
  %type = constant(#bool)
  %names = type_slots %type
  %count = tuple_len %names
  %m = pyMem.gcAllocObject %type[%count]
  %wide = arith.extui %c : i1 to i64
  %index = arith.index_cast %wide : i64 to index
  %b = pyMem.initIntUnsigned %m to %index
  %r = bool_toI1 %b
  return %r : i1
})"));
  EXPECT_THAT(folded, HasSubstr("return %c : i1"));
  EXPECT_THAT(folded, Not(HasSubstr("pyMem")));
}

TEST(PyFold, ReadsTheSlotsOfConstObjectsOnly) {
  auto fold = [](const std::string &qualifier) {
    return After("canonicalize", Module(R"(
#box = #py.globalValue<box, const, initializer = #py.type<instance_slots = <(#py.str<"a">)>>>
py.func @f() -> D {
  %o = constant(#py.globalValue<o, )" + qualifier +
                                        R"(initializer = #py.obj<#box, {a = #py.int<5>}>>)
  %c0 = arith.constant 0 : index
  %a = getSlot %o[%c0]
  return %a : D
})"));
  };
  EXPECT_THAT(fold("const, "), HasSubstr("constant(#py.int<5>)"));
  EXPECT_THAT(fold(""), HasSubstr("getSlot"));
}

TEST(PyFold, AnObjectThatOnlyHoldsSlotsBecomesItsValues) {
  auto fold = [](const std::string &later) {
    return After("canonicalize", Module(R"(
py.func @f(%type: D, %a: D, %b: D, %c: i1) -> D {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = pyMem.gcAllocObject %type[%c1]
  %o = pyMem.initObject %m
  setSlot %o[%c0] to %a
  %first = getSlot %o[%c0]
  setSlot %o[%c0] to %b
  cf.cond_br %c, ^print, ^done
^print:
  intr_print %first
)" + later + R"(
  cf.br ^done
^done:
  %last = getSlot %o[%c0]
  return %last : D
})"));
  };
  EXPECT_THAT(fold(""), testing::AllOf(HasSubstr("intr_print %a"), HasSubstr("return %b"), Not(HasSubstr("pyMem"))));
  EXPECT_THAT(fold("setSlot %o[%c0] to %a"), HasSubstr("return %last"));
}

TEST(PyAttributes, EqualKeysMergeAndCyclesPrintOnce) {
  std::string printed = After(nullptr, R"(
#t = #py.globalValue<T, const, initializer = #py.type<mro_tuple = #py.tuple<(#py.globalValue<T>)>>>
py.global @g : !py.dynamic = #py.dict<{#py.int<0x1> to #t, #py.float<1.0> to #t, #py.bool<True> to #py.int<-2>}>
)");
  EXPECT_THAT(printed, HasSubstr("#py.dict<{#py.int<1> to #py.int<-2>}>"));
  EXPECT_EQ(Count(printed, "mro_tuple"), 1u);
  EXPECT_EQ(After(nullptr, printed), printed);
}

TEST(PyLowering, TestsForExceptionsOnlyAfterCallsThatCanRaise) {
  auto tests = [](const std::string &end) {
    return Count(After("lower-py", Module("py.func @g(%a: D) {\n" + end + R"(
}
py.func @f(%a: D) {
  call @g(%a) : ( D) -> ()
  intr_print %a
  return
})")),
                 "irc_py_is_raising");
  };
  EXPECT_EQ(tests("return"), 0u);
  EXPECT_EQ(tests("raise %a"), 1u);
}

TEST(PyLowering, ValuesThatAreNotLiveTogetherShareARoot) {
  std::string c = Output(Module(R"(
py.func private @make() -> D
py.func @f() {
  %a = call @make() : () -> D
  %unrooted = call @make() : () -> D
  intr_print %unrooted
  intr_print %a
  %b = call @make() : () -> D
  %unused = call @make() : () -> D
  intr_print %b
  return
})"),
                         ToC());
  EXPECT_THAT(c, HasSubstr("irc_py_enter(roots, 1)"));
  EXPECT_EQ(Count(c, "irc_py_root(roots, 0, "), 2u);
}

TEST(PyLowering, ChecksTheStackOnlyWhereARecursionMayStart) {
  auto checks = [](const std::string &body) {
    return Count(After("lower-py", Module("py.func @leaf() { return }\npy.func @f(%a: D) {\n" + body + "\nreturn\n}")),
                 "irc_py_stack_check");
  };
  EXPECT_EQ(checks("call @leaf() : () -> ()"), 0u);
  EXPECT_EQ(checks("call @f(%a) : ( D) -> ()"), 1u);
  EXPECT_EQ(checks("%r = function_call %a(%a)"), 1u);
}

TEST(PyLowering, LooksThroughAnMroUncheckedOnlyIfAllHoldTypes) {
  auto lowered = [](const std::string &base) {
    return After("lower-py", Module(R"(
#type = #py.globalValue<builtins.type, const, initializer = #py.type<instance_slots = <(#py.str<"__name__">)>>>
py.global @class : D = #py.type<mro_tuple = #py.tuple<()" +
                                    base + R"()>>
py.func @__init__() {
  %c0 = arith.constant 0 : index
  %class = load @class : D
  %mro = type_mro %class
  %name = mroLookup %c0 in %mro
  intr_print %name
  return
})"));
  };
  EXPECT_THAT(lowered("#int"), testing::AllOf(HasSubstr("irc_py_expect_type"), HasSubstr("irc_py_type_lookup")));
  EXPECT_THAT(lowered("#py.int<5>"), Not(HasSubstr("irc_py_type_lookup")));
  EXPECT_THAT(lowered("#py.globalValue<imported>"), Not(HasSubstr("irc_py_type_lookup")));
}

TEST(PyLowering, ALargeIndexDoesNotWrapIntoRange) {
  EXPECT_THAT(Output(Module(R"(
py.func @f(%tuple: D) -> D {
  %huge = constant(#py.int<18446744073709551616>)
  %i = int_toIndex %huge
  %item = tuple_getItem %tuple[%i]
  return %item : D
})"),
                     ToC()),
              HasSubstr("irc_py_int_to_position("));
}

TEST(PyLowering, AProgramLosesWhatItCannotReach) {
  std::string c = Output(Module(R"(
#lost = #py.globalValue<lost_object, initializer = #py.function<@lost_code>>
#kept = #py.globalValue<kept, initializer = #py.str<"exported">>
py.external @kept, #kept
py.func @lost_code() { return }
py.func @__init__() { return })"),
                         ToC());
  EXPECT_THAT(c, Not(HasSubstr("lost_")));
  EXPECT_THAT(c, HasSubstr("\"exported\""));
}

TEST(PyLowering, CorePassesKeepTheArgumentsOfAHandler) {
  EXPECT_THAT(After("canonicalize,sccp,dce", Module(R"(
py.func @f(%a: D, %c: i1) -> D {
  %t = typeOf %a
  cf.cond_br %c, ^raise, ^handler(%a, %t : D, D)
^raise:
  raiseEx %a label ^never unwind ^handler(%t : D)
^never:
  unreachable
^handler(%unused: D, %extra: D):
  return %extra : D
})")),
              HasSubstr("typeOf"));
}

TEST(PyErrors, NameTheirCause) {
  const std::pair<const char *, const char *> cases[] = {
      {"py.global @g : D = #py.function<@missing>", "@missing, which is not a py.func"},
      {"py.global @g : D = #py.tuple<(1)>", "expected a Python constant"},
      {"py.global @g : D = #py.dict<{#int to #int}>", "anonymous number or string"},
      {"py.global @g : D = #py.obj<#py.globalValue<five, initializer = #py.int<5>>>", "type is not a #py.type"},
      {"pyHIR.init \"__main__\" {}", "pylir-opt prog.hir.mlir --pylir-optimize"},
      {"py.global @g : i32", "needs the type !py.dynamic, index or f64"},
      {"py.func @f(%a: D) {\n raiseEx %a label ^b unwind ^b\n^b:\n return\n}", "first argument is the exception"},
      {"py.func @f(%a: D) {\n %x = function_closureArg %a[0] : [i128]\n func.call @g(%x) : (i128) -> ()\n return\n}\n"
       "func.func private @g(i128)",
       "cannot hold i128 in a closure"},
      {"func.func @f(%a: D) { return }", "only the ops of a py.func may use it"},
  };
  for (const auto &[source, message] : cases) EXPECT_THAT(Refusal(Module(source)), HasSubstr(message));
}

}  // namespace
}  // namespace irc_testing

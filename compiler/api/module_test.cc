#include <clocale>

#include "compiler/api/testing.h"

namespace irc_api_testing {
namespace {

using Module = ApiTest;

const char kThree[] = R"(func.func @f(%x: i32) -> i32 {
  %a = arith.constant 1 : i32
  %b = arith.constant 2 : i32 loc("lang.x":7:8)
  %sum = arith.addi %a, %b : i32
  return %sum : i32
})";

TEST_F(Module, CanBeBytecode) {
  // func.func @f() { return } loc("lang.x":7:8)
  const char bytes[] =
      "ML\357R\015MLIR\062\062\056\061\056\070\000\001\027\005\001\005\007\001\003\013\003"
      "\005\007\017\003\035\017\003\001\017\023\013\013\013\023\013\007\001\003\017\002\051\027\003\001\001\005"
      "\011\015\001\005\013\027\013\017\021\005\015\037\005\001\001\004\061\005\001P\001\001\007\004\041\003"
      "\001\005\003P\011\003\007\004\015\003\001\005\005\000\015\006\003\001\005\001\000i\017\017\005\021"
      "\017\017\013\021builtin\000func\000module\000re"
      "turn\000\074stdin\076\000f\000lang\056x\000\010\027\005\005"
      "\001\001\015\001\005\001\001\007\001";
  module = irc_module_parse("f.mlirbc", sizeof bytes - 1, bytes);
  ASSERT_NE(module, nullptr);

  irc_op *function = irc_op_walk(irc_module_get_op(module), irc_module_get_op(module));
  EXPECT_STREQ(irc_op_get_name(function), "func.func");
  EXPECT_EQ(irc_location_get_line(irc_op_get_location(function)), 7u);
  EXPECT_EQ(irc_module_verify(module), IRC_STATUS_OK);
}

TEST_F(Module, CanBeWalkedAndInspected) {
  module = Parse(kThree);
  std::vector<irc_op *> ops;
  std::string names;
  for (irc_op *op = nullptr; (op = irc_op_walk(irc_module_get_op(module), op)); ops.push_back(op))
    names += std::string(irc_op_get_name(op)) + " ";
  ASSERT_EQ(names, "builtin.module func.func arith.constant arith.constant arith.addi func.return ");
  irc_block *body = irc_region_get_first_block(irc_op_get_region(ops[1], 0));
  EXPECT_EQ(irc_op_get_block(ops[0]), nullptr);
  EXPECT_EQ(irc_region_get_op(irc_block_get_region(irc_op_get_block(ops[4]))), ops[1]);
  EXPECT_EQ(irc_op_get_next(irc_block_get_first_op(body)), ops[3]);
  EXPECT_EQ(irc_block_get_argument_count(body), 1u);
  EXPECT_STREQ(irc_value_get_name(irc_block_get_argument(body, 0)), "x");
  EXPECT_EQ(irc_value_get_op(irc_block_get_argument(body, 0)), nullptr);
  EXPECT_EQ(irc_op_get_operand_count(ops[4]), 2u);
  EXPECT_EQ(irc_value_get_op(irc_op_get_operand(ops[4], 1)), ops[3]);
  EXPECT_EQ(irc_op_get_operand(ops[4], 2), nullptr);
  EXPECT_EQ(irc_value_get_type(Result(ops[4])), irc_type_integer(32));
  EXPECT_EQ(irc_attr_get_integer(irc_op_get_attr(ops[3], "value")), 2);
  EXPECT_EQ(irc_op_get_location(ops[2]), irc_location_file("in.mlir", 2, 8));
  EXPECT_EQ(irc_op_get_location(ops[3]), irc_location_file("lang.x", 7, 8));
  EXPECT_EQ(irc_op_walk(ops[2], ops[3]), nullptr);
}

TEST_F(Module, AWrongTextGoesToTheHandlerAndLeavesTheContextUsable) {
  EXPECT_EQ(Parse("\n  %a = arith.constnt 1"), nullptr);
  EXPECT_EQ(irc_context_get_status(context), IRC_STATUS_OK);
  EXPECT_THAT(Errors(), HasSubstr("in.mlir:2:8: error: unknown operation 'arith.constnt'"));
  irc_context_set_diagnostic_handler(
      context,
      [](void *user, const irc_diagnostic *diagnostic) {
        irc_location *location = irc_diagnostic_get_location(diagnostic);
        *static_cast<std::string *>(user) +=
            std::to_string(irc_diagnostic_get_severity(diagnostic)) + " " + irc_location_get_file(location) + " " +
            std::to_string(irc_location_get_line(location)) + " " + std::to_string(irc_location_get_column(location)) +
            " " + irc_diagnostic_get_message(diagnostic) + ";";
      },
      &log);
  EXPECT_EQ(Parse("func.func private @f()\nfunc.func private @f()"), nullptr);
  EXPECT_EQ(Errors(), "0 in.mlir 2 1 redefinition of symbol @f;1 in.mlir 1 1 the first definition is here;");
  EXPECT_NE(Parse(kThree), nullptr);
}

TEST_F(Module, PassesReplaceItsOps) {
  module = Parse(kThree);
  irc_block *old_body = irc_module_get_body(module);
  EXPECT_EQ(irc_module_run_passes(module, "fold", IRC_EMPTY_LIST), IRC_STATUS_ERROR);
  EXPECT_EQ(Errors(), "error: irc_module_run_passes: there is no pass 'fold'\n");
  EXPECT_EQ(irc_module_get_body(module), old_body);
  EXPECT_EQ(irc_module_run_passes(module, "canonicalize,dce", IRC_STRING_LIST("--print-after=dce")), IRC_STATUS_OK);
  EXPECT_THAT(Errors(), HasSubstr("// ----- after dce"));
  EXPECT_THAT(Print(module), HasSubstr("arith.constant 3 : i32"));
  EXPECT_STREQ(irc_op_get_name(irc_block_get_first_op(old_body)), "func.func");
  EXPECT_EQ(irc_insertion_point_at_end(old_body), nullptr);
  EXPECT_THAT(Errors(), HasSubstr("cannot change IR that passes have since replaced"));
  AddMain(module, [] {
    irc_type *i32 = irc_type_integer(32);
    irc_build_vector_print(
        Result(irc_build_func_call(IRC_VALUE_LIST(irc_build_ub_poison(i32)), "f", IRC_TYPE_LIST(i32))));
  });
  EXPECT_EQ(Execute(), "3\n");
}

TEST_F(Module, CompilingLeavesItAsItWas) {
  module = Parse(kThree);
  std::string text = Print(module), optimized = Compile(module);
  EXPECT_THAT(optimized, HasSubstr("return 3"));
  EXPECT_THAT(Compile(module, {"-O0", "--prefix=p_"}), HasSubstr("p_f("));
  EXPECT_EQ(Compile(module), optimized);
  irc_output *printed = nullptr;
  ASSERT_EQ(irc_module_print(module, &printed), IRC_STATUS_OK);
  irc_context_destroy(std::exchange(context, nullptr));
  EXPECT_EQ(irc_output_get_text(printed, "source", nullptr), text);
  irc_output_destroy(printed);
}

TEST_F(Module, OptionsAddParts) {
  module = Parse(kThree);
  irc_output *output = nullptr;
  ASSERT_EQ(irc_module_compile(module, IRC_STRING_LIST("--header", "--split=2", "--weights", "--runtime"), &output),
            IRC_STATUS_OK);
  std::string parts;
  for (size_t i = 0; irc_output_get_part(output, i); i++) parts += std::string(irc_output_get_part(output, i)) + " ";
  EXPECT_EQ(parts, "source source.1 weights header irc_rt.h irc_rt.c ");
  EXPECT_THAT(irc_output_get_text(output, "header", nullptr), HasSubstr("_mlir_ciface_f("));
  EXPECT_EQ(irc_output_get_text(output, "source.2", nullptr), nullptr);
  irc_output_destroy(output);
}

TEST_F(Module, ShipsWithNamesAndRawWeights) {
  module = Parse(R"(func.func @main(%0: tensor<64xi32> {jax.buffer_donor = true} loc("state")) -> tensor<64xi32> {
    %w = arith.constant dense<0x01020304> : tensor<64xi32>
    %sum = arith.addi %0, %w : tensor<64xi32>
    return %sum : tensor<64xi32>
  })");
  irc_output *output = nullptr;
  ASSERT_EQ(
      irc_module_compile(
          module, IRC_STRING_LIST("-O0", "--header", "--arena", "--name=f", "--in-place", "--weights=w.bin"), &output),
      IRC_STATUS_OK);
  EXPECT_THAT(irc_output_get_text(output, "header", nullptr), HasSubstr("void f(int32_t *state, void *workspace);"));

  size_t size = 0;
  const char *weights = irc_output_get_text(output, "weights", &size);
  ASSERT_EQ(size, 64u + 256u);
  EXPECT_EQ(std::string(weights + size - 4, 4), "\4\3\2\1");
  irc_output_destroy(output);
}

TEST_F(Module, WrongOptionsAreRefused) {
  const std::pair<const char *, const char *> cases[] = {{"--fp=slow", "--fp takes exact|fast, not 'slow'"},
                                                         {"--fp", "--fp needs a value"},
                                                         {"--checks=1", "--checks takes no value"},
                                                         {"-o", "there is no option '-o'"},
                                                         {nullptr, "an option is null"}};
  for (auto [option, message] : cases) {
    EXPECT_EQ(Compile(module, {option}), "");
    EXPECT_THAT(Errors(), HasSubstr(message));
  }
}

TEST_F(Module, GoesThroughAWriterThatMayStop) {
  module = Parse(kThree);
  std::string written;
  auto keep = [](void *user, const char *, size_t size, const char *text) {
    static_cast<std::string *>(user)->append(text, size);
    return true;
  };
  EXPECT_EQ(irc_module_emit(module, IRC_EMPTY_LIST, keep, &written), IRC_STATUS_OK);
  EXPECT_EQ(written, Compile(module));
  auto stop = [](void *, const char *, size_t, const char *) { return false; };
  EXPECT_EQ(irc_module_emit(module, IRC_EMPTY_LIST, stop, nullptr), IRC_STATUS_ERROR);
  EXPECT_EQ(Errors(), "error: irc_module_emit: the writer stopped\n");
}

TEST_F(Module, ChecksAndLineDirectivesPointAtTheLocationsGiven) {
  AddMain(module, [] {
    IRC_WITH_LOCATION(irc_location_file("lang.x", 41, 7)) SumSquares(3);
  });
  EXPECT_THAT(Compile(module, {"--line-directives"}), HasSubstr("#line 41 \"lang.x\""));
  EXPECT_THAT(Compile(module, {"--checks", "-O0"}), HasSubstr("lang.x:41:7"));
}

TEST_F(Module, SeesNothingOfItsNeighbours) {
  auto with = [](const std::string &byte) {
    return "memref.global constant @g : memref<1xi8> = dense_resource<blob>\n"
           "#v = #py.globalValue<v, initializer = #py.str<\"" +
           byte +
           "\">>\npy.external @v, #v\n"
           "{-# dialect_resources: {builtin: {blob: \"0x01000000" +
           byte + "\"}} #-}";
  };
  module = Parse(kThree);
  std::string alone = Compile(module);
  irc_module *first = Parse(with("AA")), *second = Parse(with("BB"));
  Parse("func.func private @r(!util.ref<i8>)");
  EXPECT_THAT(Print(first), ::testing::AllOf(HasSubstr("0x01000000AA"), HasSubstr("\"AA\""), Not(HasSubstr("BB"))));
  EXPECT_THAT(Print(second), ::testing::AllOf(HasSubstr("0x01000000BB"), HasSubstr("\"BB\""), Not(HasSubstr("AA"))));
  EXPECT_EQ(Compile(module), alone);
}

TEST_F(Module, IgnoresTheHostsLocale) {
  if (!setlocale(LC_NUMERIC, "de_DE.UTF-8")) GTEST_SKIP() << "there is no locale with a decimal comma";
  std::string c = Compile(Parse("func.func @f() -> f64 { %x = arith.constant 1.25e-1 : f64 return %x : f64 }"));
  setlocale(LC_NUMERIC, "C");
  EXPECT_THAT(c, HasSubstr("return 0.125;"));
}

}  // namespace
}  // namespace irc_api_testing

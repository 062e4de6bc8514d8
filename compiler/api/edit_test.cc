// Editing IR, printing one op, and thunks.
#include "compiler/api/testing.h"

namespace irc_api_testing {
namespace {

class EditTest : public ApiTest {
 protected:
  EditTest() {
    function = AddMain(module, [&] {
      one = Index(1);
      two = Index(2);
      sum = irc_build_index_add(one, one);
      PrintIndex(sum);
    });
  }

  static std::string Show(irc_op *op, unsigned flags = 0) {
    irc_output *output = nullptr;
    irc_op_print(op, flags, &output);
    std::string text = output ? irc_output_get_text(output, "source", nullptr) : "";
    irc_output_destroy(output);
    return text;
  }

  irc_op *function;
  irc_value *one = nullptr, *two = nullptr, *sum = nullptr;
};

TEST_F(EditTest, UsesAreReplacedAndTheirOldValueErased) {
  EXPECT_EQ(irc_op_delete(irc_value_get_op(one)), IRC_STATUS_ERROR);
  EXPECT_THAT(Errors(), HasSubstr("cannot be erased while 'index.add' uses its result"));

  size_t operand = 0;
  while (irc_op *user = irc_value_get_user(one, nullptr, &operand)) irc_op_set_operand(user, operand, two);
  irc_insertion_point *stale = irc_insertion_point_before(irc_value_get_op(one));
  EXPECT_EQ(irc_op_delete(irc_value_get_op(one)), IRC_STATUS_OK);
  EXPECT_EQ(Execute(), "4\n");

  EXPECT_FALSE(irc_op_is_live(irc_value_get_op(one)));
  EXPECT_EQ(irc_build_index_sizeof_at(stale, nullptr), nullptr);
  EXPECT_THAT(Errors(), HasSubstr("moved or erased"));
  IRC_WITH_INSERTION_POINT(irc_insertion_point_before(irc_value_get_op(sum))) irc_build_index_add(one, one);
  EXPECT_THAT(Errors(), HasSubstr("that was erased"));
}

TEST_F(EditTest, ADetachedOpMustBePlacedBeforeTheModuleIsValid) {
  irc_value *product = irc_build_index_mul_at(irc_insertion_point_detached(), nullptr, two, two);
  EXPECT_EQ(irc_op_get_block(irc_value_get_op(product)), nullptr);
  irc_op_set_operand(irc_value_get_op(sum), 1, product);
  EXPECT_EQ(irc_module_verify(module), IRC_STATUS_ERROR);
  EXPECT_THAT(Errors(), HasSubstr("not in a region around it"));
  EXPECT_THAT(Show(irc_value_get_op(sum)), HasSubstr("\"index.add\"(%0, <<UNKNOWN SSA VALUE>>)"));

  irc_op_move_to(irc_value_get_op(product), irc_insertion_point_before(irc_value_get_op(sum)));
  EXPECT_EQ(Show(irc_value_get_op(sum)), "%3 = index.add %0, %2");
  EXPECT_EQ(Execute(), "5\n");
}

TEST_F(EditTest, ACopyMovesToAnotherModule) {
  irc_module *original = std::exchange(module, irc_module_create("other"));
  irc_op_copy_to(function, irc_insertion_point_at_end(irc_module_get_body(module)));
  irc_op_delete(function);
  EXPECT_EQ(Execute(), "2\n");
  EXPECT_THAT(Print(original), Not(HasSubstr("main")));
}

TEST_F(EditTest, ThunksCallFunctionsOfAnySignature) {
  irc_module *parsed = Parse(R"(
    func.func @skipped(%v: vector<2xf32>) { return }
    func.func @swap(%a: i8, %b: f64) -> (f64, i8) { return %b, %a : f64, i8 })");
  std::vector<const char *> options = {"--thunks", "--single-file"};
  EXPECT_THAT(Compile(parsed, options, "signatures"),
              HasSubstr(R"({"kind": "scalar", "element": "i8", "shape": [], "name": "a"})"));

  std::string host = R"(
    #include <stdio.h>
    int main(void) {
      int8_t a = -3, second;
      double b = 0.5, first;
      irc_thunks[0]((void *[]){&a, &b}, (void *[]){&first, &second});
      printf("%g %d", first, second);
    })";
  EXPECT_EQ(Shell(Compile(parsed, options) + host, "cc -std=c99 -x c $FILE -o program -lm && ./program"), "0.5 -3");
}

}  // namespace
}  // namespace irc_api_testing

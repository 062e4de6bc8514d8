// Types and attributes.
#include "compiler/api/testing.h"

namespace irc_api_testing {
namespace {

using Types = ApiTest;

TEST_F(Types, AreThoseThatTheParserMakes) {
  irc_attr *layout = irc_attr_strided(IRC_INT_LIST(IRC_DYNAMIC_SIZE, 1), 4);
  const std::pair<irc_type *, const char *> cases[] = {
      {irc_type_index(), "index"},
      {irc_type_integer(65), "i65"},
      {irc_type_float(16), "f16"},
      {irc_type_complex(F32()), "complex<f32>"},
      {irc_type_tuple(IRC_TYPE_LIST(F32(), I64())), "tuple<f32, i64>"},
      {irc_type_function(IRC_TYPE_LIST(F32()), IRC_EMPTY_LIST), "(f32) -> ()"},
      {irc_type_vector(IRC_INT_LIST(4), F32()), "vector<4xf32>"},
      {irc_type_tensor(IRC_EMPTY_LIST, F32()), "tensor<f32>"},
      {irc_type_memref(IRC_INT_LIST(IRC_DYNAMIC_SIZE, 2), F32(), layout),
       "memref<?x2xf32, strided<[?, 1], offset: 4>>"},
  };
  for (auto [type, text] : cases) {
    EXPECT_EQ(type, irc_type_parse(text)) << text;
    EXPECT_STREQ(irc_type_get_text(type), text);
  }
}

TEST_F(Types, CanBeTakenApart) {
  irc_type *function = irc_type_parse("(memref<?x3xi64>, tensor<*xf32>, tensor<f32>) -> !llvm.array<2 x i8>");
  irc_type *memref = irc_type_get_member(function, 0);
  size_t rank = 0;
  const int64_t *shape = irc_type_get_shape(memref, &rank);
  EXPECT_THAT(std::vector<int64_t>(shape, shape + rank), ::testing::ElementsAre(IRC_DYNAMIC_SIZE, 3));
  EXPECT_EQ(irc_type_get_kind(memref), IRC_TYPE_KIND_MEMREF);
  EXPECT_EQ(irc_type_get_width(irc_type_get_element(memref)), 64u);
  EXPECT_EQ(irc_type_get_shape(irc_type_get_member(function, 1), &rank), nullptr);
  EXPECT_NE(irc_type_get_shape(irc_type_get_member(function, 2), &rank), nullptr);
  EXPECT_EQ(irc_type_get_member(function, 3), nullptr);
  EXPECT_EQ(irc_type_get_kind(irc_type_get_result(function, 0)), IRC_TYPE_KIND_OTHER);
  EXPECT_EQ(irc_type_get_member(irc_type_get_result(function, 0), 0), nullptr);
}

TEST_F(Types, ThatAreInvalidAreRefused) {
  EXPECT_EQ(irc_type_parse("vector<4xf32> x"), nullptr);
  EXPECT_EQ(Errors(), "<text>:1:15: error: expected the end of the text\nvector<4xf32> x\n              ^\n");
  irc_type_vector(IRC_INT_LIST(0), F32());
  EXPECT_EQ(Errors(), "error: irc_type_vector failed: a vector's sizes must be positive constants\n");
  irc_type_tensor(IRC_INT_LIST(-1), F32());
  EXPECT_THAT(Errors(), HasSubstr("IRC_DYNAMIC_SIZE or not negative, but got -1"));
  irc_type_memref(IRC_INT_LIST(2), F32(), irc_attr_parse("affine_map<(i, j) -> (i + j)>"));
  EXPECT_THAT(Errors(), HasSubstr("the layout has rank 2"));
  irc_type_float(24);
  EXPECT_THAT(Errors(), HasSubstr("but got 24"));
}

using Attrs = ApiTest;

TEST_F(Attrs, AreThoseThatTheParserMakes) {
  const unsigned char nibbles[] = {0xFF, 2};
  const std::pair<irc_attr *, const char *> cases[] = {
      {irc_attr_unit(), "unit"},
      {irc_attr_bool(true), "true"},
      {irc_attr_integer(irc_type_integer(8), 255), "-1 : i8"},
      {irc_attr_integer(irc_type_integer(100), -2), "-2 : i100"},
      {irc_attr_float(F32(), 0.1), "0.1 : f32"},
      {irc_attr_bytes(3, "a\0b"), "\"a\\00b\""},
      {irc_attr_symbol("f"), "@f"},
      {irc_attr_array(IRC_ATTR_LIST(irc_attr_type(I64()), irc_attr_string(""))), "[i64, \"\"]"},
      {irc_attr_dictionary(IRC_STRING_LIST("b", "a"), IRC_ATTR_LIST(irc_attr_unit(), irc_attr_bool(false))),
       "{a = false, b}"},
      {irc_attr_integer_array(irc_type_integer(1), IRC_INT_LIST(1, 0)), "array<i1: true, false>"},
      {irc_attr_dense(irc_type_parse("vector<2xi4>"), 2, nibbles), "dense<[-1, 2]> : vector<2xi4>"},
      {irc_attr_dense(irc_type_parse("vector<3xi8>"), 1, nibbles), "dense<-1> : vector<3xi8>"},
  };
  for (auto [attr, text] : cases) {
    EXPECT_EQ(attr, irc_attr_parse(text)) << text;
    EXPECT_STREQ(irc_attr_get_text(attr), text);
  }
}

TEST_F(Attrs, CanBeTakenApart) {
  irc_attr *all = irc_attr_parse("{a = [-3 : i8, 1.5], b = @m::@f, c = array<i32: 4, 5>}");
  irc_attr *array = irc_attr_get_item(all, 0);
  size_t count = 0;
  EXPECT_EQ(irc_attr_get_kind(array), IRC_ATTR_KIND_ARRAY);
  EXPECT_EQ(irc_attr_get_integer(irc_attr_get_item(array, 0)), -3);
  EXPECT_EQ(irc_attr_get_float(irc_attr_get_item(array, 1)), 1.5);
  EXPECT_EQ(irc_attr_get_type(irc_attr_get_item(array, 1)), irc_type_float(64));
  EXPECT_EQ(irc_attr_get_item(array, 2), nullptr);
  EXPECT_STREQ(irc_attr_get_item_name(all, 1), "b");
  EXPECT_STREQ(irc_attr_get_bytes(irc_attr_get_item(all, 1), nullptr), "f");
  EXPECT_EQ(irc_attr_get_integers(irc_attr_get_item(all, 2), &count)[1], 5);
  EXPECT_EQ(count, 2u);
  EXPECT_EQ(irc_attr_get_item_name(all, 3), nullptr);
}

TEST_F(Attrs, ThatAreInvalidAreRefused) {
  irc_attr_integer(irc_type_integer(8), 256);
  EXPECT_EQ(Errors(), "error: irc_attr_integer cannot fit 256 in i8\n");
  irc_attr_float(I64(), 1);
  EXPECT_THAT(Errors(), HasSubstr("needs a float type, but got i64"));
  irc_attr_dense(irc_type_parse("tensor<3xi16>"), 4, "abcd");
  EXPECT_THAT(Errors(), HasSubstr("needs 2 bytes for each element of tensor<3xi16>"));
  irc_attr_dictionary(IRC_STRING_LIST("a", "a"), IRC_ATTR_LIST(irc_attr_unit(), irc_attr_unit()));
  EXPECT_THAT(Errors(), HasSubstr("got the name 'a' twice"));
}

}  // namespace
}  // namespace irc_api_testing

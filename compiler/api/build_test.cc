#include <set>

#include "compiler/api/testing.h"

namespace irc_api_testing {
namespace {

using Build = ApiTest;

TEST_F(Build, RunsAllTheIndexOps) {
  using Binary = irc_value *(*)(irc_value *, irc_value *);
  const struct {
    Binary build;
    int64_t lhs, rhs, result;
  } cases[] = {
      {irc_build_index_add, -7, 2, -5},      {irc_build_index_sub, -7, 2, -9},
      {irc_build_index_mul, -7, 2, -14},     {irc_build_index_divs, -7, 2, -3},
      {irc_build_index_divu, -1, -2, 1},     {irc_build_index_ceildivs, 7, 2, 4},
      {irc_build_index_ceildivu, -1, -2, 2}, {irc_build_index_floordivs, -7, 2, -4},
      {irc_build_index_rems, -7, 2, -1},     {irc_build_index_remu, -7, 2, 1},
      {irc_build_index_maxs, -7, 2, 2},      {irc_build_index_maxu, -7, 2, -7},
      {irc_build_index_mins, -7, 2, -7},     {irc_build_index_minu, -7, 2, 2},
      {irc_build_index_shl, -7, 2, -28},     {irc_build_index_shrs, -7, 2, -2},
      {irc_build_index_and, 12, 10, 8},      {irc_build_index_or, 12, 10, 14},
      {irc_build_index_xor, 12, 10, 6},      {irc_build_index_shru, -1, 1, INTPTR_MAX},
  };
  std::string expected;
  irc_op *function = AddMain(module, [&] {
    for (const auto &c : cases) {
      irc_value *lhs = Index(c.lhs), *rhs = Index(c.rhs);
      PrintIndex(c.build(lhs, rhs));
      expected += std::to_string(c.result) + "\n";
    }
    irc_value *negative = Index(-1), *byte = irc_build_index_casts(negative, irc_type_integer(8));
    irc_build_vector_print(irc_build_index_cmp(negative, Index(0), "slt"));
    irc_build_vector_print(irc_build_index_cmp(negative, Index(0), "ult"));
    irc_build_vector_print(irc_build_index_bool_constant(true));
    PrintIndex(irc_build_index_castu(byte, irc_type_index()));
    PrintIndex(irc_build_index_sizeof());
  });
  EXPECT_EQ(Execute(), expected + "1\n0\n1\n255\n" + std::to_string(8 * sizeof(void *)) + "\n");
  std::set<std::string> names;
  for (irc_op *op = nullptr; (op = irc_op_walk(function, op));)
    if (std::string(irc_op_get_name(op)).rfind("index.", 0) == 0) names.insert(irc_op_get_name(op));
  EXPECT_EQ(names.size(), 26u);
}

TEST_F(Build, RunsLoopsOverAMemref) {
  AddMain(module, [] { SumSquares(10); });
  EXPECT_EQ(Execute(), "285\n");
}

TEST_F(Build, GivesStructuredRegionsTheirArguments) {
  AddMain(module, [] {
    irc_value *zero = Index(0), *one = Index(1), *five = Index(5);
    irc_op *doubling = irc_build_scf_while(IRC_VALUE_LIST(one), IRC_TYPE_LIST(irc_type_index()));
    IRC_WITH_REGION(doubling, 0) {
      irc_value *n = irc_current_argument(0);
      irc_build_scf_condition(irc_build_index_cmp(n, five, "slt"), IRC_VALUE_LIST(n));
    }
    IRC_WITH_REGION(doubling, 1) irc_build_scf_yield(IRC_VALUE_LIST(irc_build_index_shl(irc_current_argument(0), one)));
    PrintIndex(Result(doubling));

    irc_op *choice = irc_build_scf_index_switch(Result(doubling), IRC_INT_LIST(7, 8), 2, IRC_EMPTY_LIST);
    IRC_WITH_REGION(choice, 2) PrintIndex(five);
    IRC_WITH_REGION(irc_build_scf_if(irc_build_index_bool_constant(true), IRC_EMPTY_LIST), 0) PrintIndex(one);

    irc_op *sum = irc_build_scf_parallel(IRC_VALUE_LIST(zero), IRC_VALUE_LIST(five), IRC_VALUE_LIST(one),
                                         IRC_VALUE_LIST(zero), IRC_TYPE_LIST(irc_type_index()));
    IRC_WITH_REGION(sum, 0) {
      IRC_WITH_REGION(irc_build_scf_reduce(IRC_VALUE_LIST(irc_current_argument(0)), 1), 0)
        irc_build_scf_reduce_return(irc_build_index_add(irc_current_argument(0), irc_current_argument(1)));
    }
    PrintIndex(Result(sum));

    irc_op *loop =
        irc_build_affine_for(IRC_EMPTY_LIST, IRC_EMPTY_LIST, IRC_EMPTY_LIST, irc_attr_parse("affine_map<() -> (3)>"),
                             irc_attr_parse("affine_map<() -> (6)>"), 2);
    IRC_WITH_REGION(loop, 0) PrintIndex(irc_current_argument(0));
  });
  EXPECT_EQ(Execute(), "8\n5\n1\n10\n3\n5\n");
}

TEST_F(Build, BranchesAndCalls) {
  irc_type *i64 = I64();
  AddMain(module, [&] {
    for (int64_t n : {1, 2, 3}) {
      irc_value *argument = irc_build_arith_constant(irc_attr_integer(i64, n));
      irc_build_vector_print(Result(irc_build_func_call(IRC_VALUE_LIST(argument), "pick", IRC_TYPE_LIST(i64))));
    }
  });
  irc_op *pick = irc_build_func_func_at(irc_insertion_point_at_end(irc_module_get_body(module)), nullptr, "pick",
                                        irc_type_function(IRC_TYPE_LIST(i64), IRC_TYPE_LIST(i64)));
  irc_op_set_attr(pick, "sym_visibility", irc_attr_string("private"));
  IRC_WITH_REGION(pick, 0) {
    irc_value *n = irc_current_argument(0), *square = irc_build_arith_muli(n, n);
    irc_block *finish = irc_region_add_block(irc_op_get_region(pick, 0), IRC_TYPE_LIST(i64));
    irc_block *special = irc_region_add_block(irc_op_get_region(pick, 0), IRC_EMPTY_LIST);
    irc_block *targets[] = {special, finish};
    const size_t counts[] = {0, 1};
    const unsigned char cases[16] = {1, 0, 0, 0, 0, 0, 0, 0, 3};
    irc_op *jump = irc_build_cf_switch(n, finish, IRC_VALUE_LIST(n), 2, targets, counts, &square);
    irc_op_set_attr(jump, "case_values", irc_attr_dense(irc_type_vector(IRC_INT_LIST(2), i64), sizeof cases, cases));
    EXPECT_EQ(irc_op_get_successor_count(jump), 3u);
    EXPECT_EQ(irc_op_get_successor(jump, 1), special);
    IRC_WITH_BLOCK(special)
      irc_build_cf_br(finish, IRC_VALUE_LIST(irc_build_arith_constant(irc_attr_integer(i64, -1))));
    IRC_WITH_BLOCK(finish) irc_build_func_return(IRC_VALUE_LIST(irc_current_argument(0)));
  }
  EXPECT_EQ(Execute(), "-1\n2\n9\n");
}

TEST_F(Build, ImpliesTheResultsAndBodiesOfLinalgOps) {
  AddMain(module, [] {
    irc_type *matrix = irc_type_tensor(IRC_INT_LIST(2, 2), F32());
    irc_value *a = irc_build_arith_constant(irc_attr_parse("dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>"));
    irc_value *empty = irc_build_tensor_empty(IRC_EMPTY_LIST, matrix);
    irc_value *zeros = Result(irc_build_linalg_fill(IRC_VALUE_LIST(Float(0)), IRC_VALUE_LIST(empty)));
    irc_value *product = Result(irc_build_linalg_matmul(IRC_VALUE_LIST(a, a), IRC_VALUE_LIST(zeros)));
    irc_value *sum = Result(irc_build_linalg_elementwise(IRC_VALUE_LIST(product, a), IRC_VALUE_LIST(empty), "add"));
    irc_op *negated =
        irc_build_linalg_generic(IRC_VALUE_LIST(sum), IRC_VALUE_LIST(empty),
                                 irc_attr_parse("[affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>]"),
                                 irc_attr_parse("[#linalg.iterator_type<parallel>, #linalg.iterator_type<parallel>]"));
    IRC_WITH_REGION(negated, 0) irc_build_linalg_yield(IRC_VALUE_LIST(irc_build_arith_negf(irc_current_argument(0))));
    irc_value *zero = Index(0), *one = Index(1);
    irc_build_vector_print(irc_build_tensor_extract(Result(negated), IRC_VALUE_LIST(zero, one)));
  });
  EXPECT_EQ(Execute(), "-18\n");
}

TEST_F(Build, TakesAPlaceExplicitlyOrFromTheStack) {
  irc_location *first = irc_location_file("a.x", 1, 2), *second = irc_location_file("a.x", 3, 4);
  irc_value *last = nullptr;
  AddMain(module, [&] {
    IRC_WITH_LOCATION(first) last = Index(2);
  });
  irc_insertion_point *point = irc_insertion_point_before(irc_value_get_op(last));
  irc_pop_context();
  irc_value_set_name(irc_build_index_constant_at(point, second, 1), "1st value");
  EXPECT_THAT(Print(module), HasSubstr("%_1st_value = index.constant 1 loc(\"a.x\":3:4)\n"
                                       "    %0 = index.constant 2 loc(\"a.x\":1:2)\n"));
  EXPECT_EQ(irc_op_get_location(irc_value_get_op(last)), first);
}

TEST_F(Build, SetsOptionalAttributes) {
  irc_op *function = AddMain(module, [] {
    irc_value *x = Float(1);
    irc_op *sum = irc_value_get_op(irc_build_arith_addf(x, x));
    EXPECT_STREQ(irc_attr_get_bytes(irc_op_get_attr(sum, "fastmath"), nullptr), "none");
    irc_op_set_attr(sum, "fastmath", irc_attr_string("nnan,ninf"));
    irc_op_set_attr(sum, "my.mark", irc_attr_unit());
    EXPECT_STREQ(irc_attr_get_text(irc_op_get_attrs(sum)), "{fastmath = \"nnan,ninf\", my.mark}");
  });
  EXPECT_EQ(irc_op_set_attr(function, "sym_name", irc_attr_bool(true)), IRC_STATUS_ERROR);
  EXPECT_THAT(Errors(), HasSubstr("'func.func' op needs attribute 'sym_name' to be a symbol's name"));
  EXPECT_THAT(Print(module), HasSubstr("@main()"));
  EXPECT_THAT(Print(module), HasSubstr("fastmath<nnan,ninf> {my.mark}"));
}

using Misuse = ApiTest;

TEST_F(Misuse, NoInsertionPoint) {
  irc_value *x = nullptr;
  AddMain(module, [&] { x = Index(1); });
  EXPECT_EQ(irc_build_index_add(x, x), nullptr);
  EXPECT_EQ(Errors(), "error: 'index.add' op has no insertion point\n");
  irc_pop_context();
  EXPECT_EQ(irc_build_index_sub(x, x), nullptr);
  EXPECT_EQ(Errors(), "error: 'index.sub' op has no insertion point\n");
  EXPECT_EQ(irc_build_index_sizeof(), nullptr);
  EXPECT_STREQ(irc_last_error(), "'index.sizeof' op has no insertion point");
}

TEST_F(Misuse, WrongArgumentsBuildNothing) {
  AddMain(module, [&] {
    irc_value *x = Float(1), *i = Index(1);
    IRC_WITH_LOCATION(irc_location_file("a.x", 3, 4)) EXPECT_EQ(irc_build_index_add(i, x), nullptr);
    EXPECT_EQ(Errors(), "a.x:3:4: error: 'index.add' op needs operand 'rhs' to be index, but got f32\n");
    irc_build_memref_load(x, IRC_EMPTY_LIST);
    EXPECT_THAT(Errors(), HasSubstr("'memref.load' op needs operand 'memref' to be a ranked memref, but got f32"));
    irc_build_index_cmp(i, i, "less");
    EXPECT_THAT(Errors(), HasSubstr("'index.cmp' op needs attribute 'pred' to be one of eq, ne, slt,"));
    irc_build_index_add(i, nullptr);
    EXPECT_THAT(Errors(), HasSubstr("'index.add' op needs a value for 'rhs', but got null"));
    irc_build_scf_yield(IRC_EMPTY_LIST);
    EXPECT_THAT(Errors(), HasSubstr("'scf.yield' op must be directly inside"));
    irc_insertion_point_in_region(irc_value_get_op(i), 0);
    EXPECT_THAT(Errors(), HasSubstr("'index.constant' op has no region 0"));
    EXPECT_EQ(irc_block_get_last_op(irc_value_get_block(i)), irc_value_get_op(i));
  });
  EXPECT_EQ(irc_module_verify(module), IRC_STATUS_OK);
}

TEST_F(Misuse, ThingsFromElsewhere) {
  irc_value *foreign = nullptr, *neighbour = nullptr;
  irc_type *foreign_type = nullptr;
  irc_location *foreign_location = nullptr;
  IRC_WITH_CONTEXT(other) {
    AddMain(irc_module_create("other"), [&] { foreign = Index(1); });
    foreign_type = I64();
    foreign_location = irc_location_unknown();
  }
  AddMain(irc_module_create("neighbour"), [&] { neighbour = Index(1); });
  AddMain(module, [&] {
    irc_value *i = Index(1), *inner = nullptr;
    irc_build_index_add(i, foreign);
    EXPECT_EQ(Errors(), "error: 'index.add' op got a value for 'rhs' from another context\n");
    irc_build_index_casts(i, foreign_type);
    EXPECT_EQ(Errors(), "error: 'index.casts' op got a result type from another context\n");
    irc_build_index_sizeof_at(nullptr, foreign_location);
    EXPECT_EQ(Errors(), "error: 'index.sizeof' op got a location from another context\n");
    irc_build_index_add(neighbour, i);
    EXPECT_EQ(Errors(), "error: 'index.add' op got a value for 'lhs' from another module\n");
    IRC_WITH_REGION(irc_build_scf_for(i, i, i, IRC_EMPTY_LIST), 0) inner = Index(2);
    irc_build_index_add(inner, i);
    EXPECT_THAT(Errors(), HasSubstr("from a region that it is not inside"));
  });
}

TEST_F(Misuse, AnOpAfterATerminator) {
  IRC_WITH_REGION(AddMain(module, [] {}), 0) Index(1);
  EXPECT_EQ(Errors(), "error: 'index.constant' op cannot follow 'func.return', which ends its block\n");
}

TEST_F(Misuse, AFailureIsReportedOnceAndStopsTheCompilation) {
  AddMain(module, [] { PrintIndex(irc_build_index_add(Float(1), nullptr)); });
  EXPECT_EQ(std::exchange(log, ""), "error: 'index.add' op needs a value for 'rhs', but got null\n");
  EXPECT_EQ(irc_context_get_status(context), IRC_STATUS_ERROR);
  EXPECT_EQ(Compile(module), "");
  EXPECT_THAT(Errors(), HasSubstr("irc_module_compile: an earlier call failed: 'index.add' op needs a value"));
  EXPECT_NE(Compile(module), "");
}

TEST_F(Misuse, WhatNeedsTheWholeModuleIsFoundByTheVerifier) {
  AddMain(module, [] {
    IRC_WITH_LOCATION(irc_location_file("a.x", 5, 6)) irc_build_func_call(IRC_EMPTY_LIST, "absent", IRC_EMPTY_LIST);
  });
  EXPECT_EQ(irc_module_verify(module), IRC_STATUS_ERROR);
  EXPECT_THAT(Errors(), HasSubstr("a.x:5:6: error: 'func.call' op refers to @absent"));
}

TEST_F(Misuse, NestingIsLimited) {
  irc_insertion_point *point = irc_insertion_point_at_end(irc_module_get_body(module));
  for (irc_op *op; (op = irc_build_builtin_module_at(point, nullptr));) point = irc_insertion_point_in_region(op, 0);
  EXPECT_THAT(Errors(), HasSubstr("'builtin.module' op would pass the limit of 1000 levels"));
  EXPECT_NE(Parse(Print(module)), nullptr);
  for (irc_type *type = I64(); type;) type = irc_type_tuple(IRC_TYPE_LIST(type, type));
  EXPECT_THAT(Errors(), HasSubstr("irc_type_tuple would pass the limit"));
}

}  // namespace
}  // namespace irc_api_testing

// Making ops by name, the list of ops, and the order of definitions and uses.
#include "compiler/api/testing.h"

namespace irc_api_testing {
namespace {

class CreateTest : public ApiTest {};

irc_op *Create(const char *name, std::vector<irc_value *> operands, const char *attrs = nullptr,
               std::vector<irc_type *> types = {}) {
  irc_attr *dictionary = attrs ? irc_attr_parse(attrs) : nullptr;
  return irc_op_create(name, operands.size(), operands.data(), dictionary, IRC_EMPTY_LIST, 0, types.size(),
                       types.data());
}

irc_value *Constant(const char *attrs) { return Result(Create("arith.constant", {}, attrs)); }

TEST_F(CreateTest, SegmentsEnumsAndImpliedPartsAreFinished) {
  AddMain(module, [] {
    irc_value *zero = Constant("{value = 0 : index}"), *one = Constant("{value = 1 : index}");
    irc_value *three = Constant("{value = 3 : index}"), *half = Constant("{value = 0.5 : f32}");
    irc_value *buffer = Result(Create("memref.alloca", {three}, "{operandSegmentSizes = array<i32: 1, 0>}",
                                      {irc_type_parse("memref<?xf32>")}));
    Create("linalg.fill", {half, buffer}, "{operandSegmentSizes = array<i32: 1, 1>}");

    irc_op *sum = Create("scf.for", {zero, three, one, half});
    IRC_WITH_REGION(sum, 0) {
      irc_value *element = Result(Create("memref.load", {buffer, irc_current_argument(0)}));
      irc_op *next = Create("arith.addf", {irc_current_argument(1), element}, "{fastmath = #arith.fastmath<nnan>}");
      EXPECT_STREQ(irc_attr_get_bytes(irc_op_get_attr(next, "fastmath"), nullptr), "nnan");
      Create("scf.yield", {Result(next)});
    }

    irc_op *is_greater = Create("arith.cmpf", {Result(sum), half}, R"({predicate = "ogt"})");
    IRC_WITH_REGION(Create("scf.if", {Result(is_greater)}), 0) Create("vector.print", {Result(sum)});
  });
  EXPECT_EQ(Execute(), "2\n");
}

TEST_F(CreateTest, SuccessorsGetTheLastOperands) {
  IRC_WITH_BLOCK(irc_module_get_body(module)) {
    irc_op *main = Create("func.func", {}, R"({sym_name = "main", function_type = () -> ()})");
    IRC_WITH_REGION(main, 0) {
      irc_block *join = irc_region_add_block(irc_op_get_region(main, 0), IRC_TYPE_LIST(irc_type_index()));
      irc_value *no = Constant("{value = false}"), *four = Index(4), *five = Index(5);
      irc_op_create("cf.cond_br", IRC_VALUE_LIST(no, four, five),
                    irc_attr_parse("{operandSegmentSizes = array<i32: 1, 1, 1>}"), IRC_BLOCK_LIST(join, join), 0,
                    IRC_EMPTY_LIST);
      IRC_WITH_BLOCK(join) {
        PrintIndex(irc_current_argument(0));
        Create("func.return", {});
      }
    }
  }
  EXPECT_EQ(Execute(), "5\n");
}

TEST_F(CreateTest, OldSpellingsAreUpgradedAndAFailureLeavesNothing) {
  AddMain(module, [&] {
    irc_value *x = Float(1), *lanes = Constant("{value = dense<[1., 2.]> : vector<2xf32>}");
    irc_value *position = Constant("{value = 1 : i32}");
    EXPECT_STREQ(irc_op_get_name(Create("arith.maxf", {x, x})), "arith.maximumf");

    // The upgrade casts the position before the op is found to be wrong.
    irc_block *block = irc_value_get_block(x);
    irc_op *last = irc_block_get_last_op(block);
    EXPECT_EQ(Create("vector.extractelement", {x, position}, nullptr, {F32()}), nullptr);
    EXPECT_THAT(Errors(), HasSubstr("'vector.extract' op needs"));
    EXPECT_EQ(irc_block_get_last_op(block), last);

    Create("vector.print", {Result(Create("vector.extractelement", {lanes, position}, nullptr, {F32()}))});
  });
  EXPECT_EQ(Execute(), "2\n");
}

TEST_F(CreateTest, WrongPartsAreNamed) {
  AddMain(module, [&] {
    irc_value *x = Index(1);
    auto refusal = [&](irc_op *op) {
      EXPECT_EQ(op, nullptr);
      return Errors();
    };
    EXPECT_THAT(refusal(Create("index.addd", {x, x})), HasSubstr("did you mean 'index.add'?"));
    EXPECT_THAT(refusal(Create(nullptr, {})), HasSubstr("irc_op_create needs the name of an op"));
    EXPECT_THAT(refusal(Create("index.add", {x})), HasSubstr("needs 2 operands, but has 1"));
    EXPECT_THAT(refusal(Create("index.add", {x, x}, "[]")), HasSubstr("needs a dictionary"));
    EXPECT_THAT(refusal(Create("memref.alloc", {x})), HasSubstr("operandSegmentSizes"));
    EXPECT_THAT(refusal(Create("arith.index_cast", {x})), HasSubstr("cannot work out the type"));
    EXPECT_THAT(refusal(Create("index.cmp", {x, x}, R"({pred = "less"})")), HasSubstr("less"));
    EXPECT_THAT(refusal(Create("cf.br", {})), HasSubstr("needs 1 successors"));
  });
}

TEST_F(CreateTest, EveryListedOpIsMadeOrRefusedWithNoParts) {
  size_t count = 0;
  for (const irc_op_info *info; (info = irc_op_info_get(count)); count++) {
    const char *name = irc_op_info_get_name(info);
    EXPECT_EQ(irc_op_info_find(name), info);
    IRC_WITH_BLOCK(irc_module_get_body(irc_module_create("scrap"))) {
      bool is_made = Create(name, {});
      std::string errors = Errors();
      EXPECT_EQ(is_made, errors.empty()) << name;
      EXPECT_THAT(errors, Not(HasSubstr("unknown operation")));
    }
  }
  EXPECT_GT(count, 700u);
}

TEST_F(CreateTest, AnOpListsItsParts) {
  const irc_op_info *load = irc_op_info_find("memref.load"), *compare = irc_op_info_find("arith.cmpi");
  EXPECT_EQ(irc_op_info_get_part_count(load, IRC_PART_KIND_OPERAND), 2u);
  EXPECT_STREQ(irc_op_info_get_part_name(load, IRC_PART_KIND_OPERAND, 1), "indices");
  EXPECT_EQ(irc_op_info_get_part_arity(load, IRC_PART_KIND_OPERAND, 1), IRC_ARITY_MANY);
  EXPECT_STREQ(irc_op_info_get_part_summary(load, IRC_PART_KIND_OPERAND, 1), "index");
  EXPECT_EQ(irc_op_info_get_part_arity(load, IRC_PART_KIND_ATTR, 0), IRC_ARITY_OPTIONAL);
  EXPECT_EQ(irc_op_info_get_part_arity(load, IRC_PART_KIND_REGION, 0), IRC_ARITY_NONE);
  EXPECT_STREQ(irc_op_info_get_enum_case(compare, 0, 2), "slt");
  EXPECT_EQ(irc_op_info_get_enum_case(compare, 0, 10), nullptr);

  EXPECT_FALSE(irc_op_info_has_segment_sizes(load));
  EXPECT_TRUE(irc_op_info_has_segment_sizes(irc_op_info_find("memref.alloc")));
  EXPECT_STREQ(irc_op_info_get_successor_segments(irc_op_info_find("cf.switch"), 1), "case_operand_segments");
  EXPECT_EQ(irc_op_info_get_name(irc_op_info_find("no.such")), nullptr);
}

TEST_F(CreateTest, AUseBeforeItsDefinitionIsRefusedAtOnce) {
  AddMain(module, [&] {
    irc_value *early = Index(1), *middle = Index(2);
    irc_op *loop = irc_build_scf_for(early, middle, early, IRC_VALUE_LIST(early));
    irc_value *late = Index(3);

    auto expect_refusal = [&](irc_value *value) {
      EXPECT_EQ(irc_build_index_add(early, value), nullptr);
      EXPECT_THAT(Errors(), HasSubstr("a value for 'rhs' before its definition"));
    };
    IRC_WITH_INSERTION_POINT(irc_insertion_point_before(irc_value_get_op(middle))) {
      EXPECT_NE(irc_build_index_add(early, early), nullptr);
      expect_refusal(middle);
      expect_refusal(late);
    }
    IRC_WITH_REGION(loop, 0) {
      expect_refusal(Result(loop));
      expect_refusal(late);
      irc_build_scf_yield(IRC_VALUE_LIST(middle));
    }
  });
  EXPECT_EQ(irc_module_verify(module), IRC_STATUS_OK);
}

TEST_F(CreateTest, AValueWithNoNameIsToldByItsPosition) {
  irc_op *main = nullptr;
  IRC_WITH_BLOCK(irc_module_get_body(module))
    main = Create("func.func", {}, R"({sym_name = "f", function_type = () -> ()})");
  IRC_WITH_REGION(main, 0) {
    irc_block *later = irc_region_add_block(irc_op_get_region(main, 0), IRC_TYPE_LIST(irc_type_index()));
    irc_value *one = Index(1);
    irc_build_cf_br(later, IRC_VALUE_LIST(irc_build_index_add(one, irc_block_get_argument(later, 0))));
    IRC_WITH_BLOCK(later) irc_build_func_return(IRC_EMPTY_LIST);
  }
  EXPECT_EQ(irc_module_verify(module), IRC_STATUS_ERROR);
  EXPECT_THAT(Errors(), HasSubstr("uses its operand 1 where its definition does not dominate"));
}

TEST_F(CreateTest, TheReleaseOfAParsedModuleIsAnOption) {
  irc_module *old = Parse(R"(func.func @f(%k: i32, %m: memref<i32>) {
    %0 = "memref.atomic_rmw"(%k, %m) <{kind = 2 : i64}> : (i32, memref<i32>) -> i32
    return
  })");
  EXPECT_EQ(irc_module_verify(old), IRC_STATUS_OK);
  EXPECT_EQ(Compile(old), "");
  EXPECT_THAT(Errors(), HasSubstr("--mlir-version=N"));
  EXPECT_THAT(Compile(old, {"--emit=mlir", "--mlir-version=19"}), HasSubstr("atomic_rmw assign"));
}

#pragma GCC diagnostic error "-Wshadow"
TEST_F(CreateTest, TwoScopesMayShareALine) {
  IRC_WITH_CONTEXT(other)
    IRC_WITH_CONTEXT(context) EXPECT_EQ(irc_current_context(), context);
}

}  // namespace
}  // namespace irc_api_testing

// The defaults that a type gets for the hooks that it lacks.
#include "compiler/testing/compile.h"

extern "C" {
#include "compiler/dialect/registry.h"
}

namespace irc_testing {
namespace {

IrcTypes TagAndMember(IrcContext *ctx, const IrcType *type) {
  const IrcType *parts[] = {irc_i8_type(ctx), type->members.items[0]};
  return {static_cast<const IrcType **>(irc_arena_copy(&ctx->scratch, parts, 2, sizeof *parts)), 2, 0};
}
const char *TagOrValue(IrcContext *, const IrcType *, size_t part) { return part ? "value" : "tag"; }
const IrcType *ItsMember(IrcContext *, const IrcType *type) { return type->members.items[0]; }
const char *StoredType(IrcCScope *scope, const IrcType *type) { return irc_type_c_name(scope->ctx, type); }

class TypeHooks : public ::testing::Test {
 protected:
  ~TypeHooks() override { irc_heap_free_all(&heap); }

  const IrcType *Toy(const IrcType *member) { return irc_dialect_type(ctx, &def, {&member, 1, 0}); }

  IrcHeap heap = {};
  IrcContext *ctx = irc_context_new(&heap, &irc_registry);
  IrcTypeHooks hooks = {};
  IrcTypeDef def = {"toy.box", 1, nullptr, nullptr, &hooks};
};

TEST_F(TypeHooks, ATypeWithNoneIsRefused) {
  const IrcType *type = Toy(irc_f64_type(ctx));
  EXPECT_FALSE(irc_is_split(type));
  EXPECT_EQ(irc_type_layout(ctx, type).alignment, 0);
  EXPECT_STREQ(irc_type_objection(ctx, type), "it has no meaning in C");
}

TEST_F(TypeHooks, PartsMakeAStruct) {
  hooks.parts = TagAndMember;
  hooks.part_member = TagOrValue;
  const IrcType *type = Toy(irc_f64_type(ctx));

  EXPECT_TRUE(irc_is_aggregate(type));
  EXPECT_EQ(irc_type_layout(ctx, type).size, 16);
  EXPECT_EQ(irc_type_layout(ctx, type).alignment, 8);
  EXPECT_STREQ(irc_part_suffix(ctx, type, 0), "_tag");
  EXPECT_STREQ(irc_type_c_name(ctx, type), "toy_box_f64");
  IrcCScope scope = {ctx, StoredType};
  EXPECT_STREQ(irc_type_c_definition(&scope, type, "T"), "typedef struct T {\n  i8 tag;\n  f64 value;\n} T;");

  EXPECT_EQ(irc_type_objection(ctx, type), nullptr);
  EXPECT_THAT(irc_type_objection(ctx, Toy(irc_integer_type(ctx, 70000))), HasSubstr("wider than the limit"));
}

TEST_F(TypeHooks, WhatItIsHeldAsAnswersForIt) {
  hooks.held_as = ItsMember;
  const IrcType *type = Toy(irc_i32_type(ctx));

  EXPECT_TRUE(irc_is_split(type));
  EXPECT_FALSE(irc_is_aggregate(type));
  EXPECT_EQ(irc_part_types(ctx, type).items[0], irc_i32_type(ctx));
  EXPECT_EQ(irc_type_layout(ctx, type).size, 4);
  EXPECT_STREQ(irc_type_c_name(ctx, type), "i32");
  EXPECT_EQ(irc_type_objection(ctx, type), nullptr);
}

}  // namespace
}  // namespace irc_testing

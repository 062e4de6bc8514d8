#include "compiler/testing/compile.h"

extern "C" {
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/registry.h"
#include "compiler/text/parse.h"
}

namespace irc_testing {
namespace {

// The ops that `formula` builds for arguments of those types, or its problem. The last type is the result's.
std::string Ops(const IrcFormula &formula, const std::string &arguments) {
  IrcHeap heap = {};
  if (setjmp(heap.on_exhaustion)) abort();
  IrcContext *ctx = irc_context_new(&heap, &irc_registry);
  std::string source = "func.func @f(" + arguments + ") { return }";
  IrcOp *function = irc_parse(ctx, "in.mlir", irc_str_n(source.c_str(), source.size()))->regions[0]->first->first;

  IrcBlock *block = function->regions[0]->first;
  IrcBuilder b = irc_builder_before(ctx, block->last);
  IrcEvaluator evaluator = {};
  evaluator.b = &b;
  evaluator.result = IRC_LAST(block->arguments)->type;
  IrcValue *result = irc_evaluate(&evaluator, &formula, irc_values_slice(block->arguments, 0, formula.parameter_count));

  std::string names = result ? "" : evaluator.problem;
  for (IrcOp *op = block->first; result && op != block->last; op = op->next)
    names += (names.empty() ? "" : " ") + std::string(op->def->name);
  irc_heap_free_all(&heap);
  return names;
}

TEST(FormulaTest, TheKindOfNumberPicksTheOp) {
  EXPECT_EQ(Ops(irc_mul_computes, "%x: bf16, %y: bf16"), "arith.mulf");
  EXPECT_EQ(Ops(irc_mul_computes, "%x: i1, %y: i1"), "arith.andi");
  EXPECT_EQ(Ops(irc_mul_computes, "%x: complex<f32>, %y: complex<f32>"), "complex.mul");
  EXPECT_EQ(Ops(irc_div_computes, "%x: index, %y: index"), "arith.divsi");
}

TEST(FormulaTest, OpsWorkOnTheSignlessTwinOfAnUnsignedNumber) {
  EXPECT_EQ(Ops(irc_div_computes, "%x: ui8, %y: ui8"), "low.cast low.cast arith.divui low.cast");
  EXPECT_EQ(Ops(irc_abs_computes, "%x: ui8"), "");
  EXPECT_EQ(Ops(irc_cast_computes, "%x: ui8, %result: f32"), "low.cast arith.uitofp");
  EXPECT_EQ(Ops(irc_cast_computes, "%x: i1, %result: i32"), "arith.extui");
}

TEST(FormulaTest, ALiteralTakesTheTypeOfItsPeer) {
  EXPECT_EQ(Ops(irc_neg_computes, "%x: i16"), "arith.constant arith.subi");
  EXPECT_EQ(Ops(irc_not_computes, "%x: i1, %result: f32"), "arith.constant arith.xori");
}

TEST(FormulaTest, AFunctionThatDoesNotApplyIsNamed) {
  EXPECT_EQ(Ops(irc_rem_computes, "%x: i1, %y: i1"), "cannot apply rem to (i1, i1)");
  EXPECT_EQ(Ops(irc_add_computes, "%x: f32, %y: f64"), "cannot apply addf to (f32, f64)");
  EXPECT_EQ(Ops(irc_cast_computes, "%x: complex<f32>, %result: f32"), "cannot convert complex<f32> to f32");
}

}  // namespace
}  // namespace irc_testing

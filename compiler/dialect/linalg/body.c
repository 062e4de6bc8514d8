// Builds the body that a named op's formula stands for.
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/verify.h"

size_t irc_named_input_count(const IrcOpDef *def, const IrcAttr *const *attrs) {
  return def->indexing ? def->indexing->operand_count - 1u : irc_formula_input_count(def, attrs);
}

const char *irc_fill_named_body(IrcContext *ctx, const IrcOpDef *def, const IrcAttr *const *attrs, IrcBlock *body) {
  IrcBuilder b = {.ctx = ctx, .block = body, .loc = body->loc};
  IrcValues elements = body->arguments;
  IrcValue *out = IRC_LAST(elements);
  IrcEvaluator evaluator = {&b, def, attrs, out, out->type, NULL};
  IrcValue *element = irc_evaluate(&evaluator, def->computes, irc_values_slice(elements, 0, elements.count - 1));
  if (!element) return evaluator.problem;

  // The op's name or attributes say how integers are signed, so a type that also does can only be moved.
  for (size_t i = 0; body->first && i < elements.count; i++)
    if (elements.items[i]->type->signedness && (elements.items[i]->first_use || elements.items[i] == out))
      return irc_format(&ctx->scratch, "cannot compute with %s", irc_type_text(ctx, elements.items[i]->type));

  irc_linalg_yield(&b, IRC_VALUES(element));
  return NULL;
}

const IrcAttr *irc_implied_maps(IrcContext *ctx, IrcValues inputs, IrcValue *output) {
  size_t rank = irc_indexed_shape(output->type).count;
  const IrcAttr *identity = irc_identity_map(ctx, rank), *scalar = irc_map_attr(ctx, rank, 0, (IrcAffines){0});
  IrcAttrs maps = {0};
  for (size_t i = 0; i < inputs.count; i++)
    IRC_PUSH(&ctx->scratch, &maps, irc_indexed_shape(inputs.items[i]->type).count ? identity : scalar);
  IRC_PUSH(&ctx->scratch, &maps, identity);
  return irc_array_attr(ctx, maps);
}

IrcStatus irc_imply_body(IrcContext *ctx, IrcOp *op) {
  IrcValues inputs = irc_segment(op, IRC_STRUCTURED_INPUTS), outputs = irc_segment(op, IRC_STRUCTURED_OUTPUTS);
  IRC_TRY(irc_expect_count(ctx, op, "its inputs", inputs.count, irc_named_input_count(op->def, op->attrs)));
  IRC_TRY(irc_expect_count(ctx, op, "one output", outputs.count, 1));
  if (op->id == IRC_OP_LINALG_ELEMENTWISE && !irc_linalg_elementwise_indexing_maps(op))
    irc_linalg_elementwise_set_indexing_maps(ctx, op, irc_implied_maps(ctx, inputs, outputs.items[0]));

  IrcBlock *body = irc_new_linalg_body(ctx, op->regions[0], inputs, outputs, op->loc);
  const char *problem = irc_fill_named_body(ctx, op->def, op->attrs, body);
  return problem ? irc_op_error(ctx, op, "%s", problem) : IRC_OK;
}

// The `index` of formulas.
bool irc_index_builtin(IrcEvaluator *e, const IrcTerm *arguments, IrcTerm *result) {
  if (arguments[0].value || arguments[0].is_real) return false;
  *result = irc_term(irc_linalg_index(e->b, arguments[0].integer));
  return true;
}

// The custom syntax of stablehlo.reduce, in its two forms:
//
//   (%a init: %z) applies stablehlo.add across dimensions = [1] : (A, Z) -> R
//   (%a init: %y), (%b init: %z) across dimensions = [0] : (A, B, Y, Z) -> (R, S)
//     reducer(%a0: Y, %a1: Y) (%b0: Z, %b1: Z) { ... }
//
// The body of the second has the arguments %a0, %b0, %a1 and %b1, in that order.
#include "compiler/dialect/stablehlo/reductions.h"
#include "compiler/text/parser.h"
#include "compiler/text/printer.h"

static IrcValues parse_operands(IrcParser *p) {
  IrcValues inputs = {0}, initial = {0};
  do {
    irc_expect(p, "(");
    IRC_PUSH(&p->ctx->scratch, &inputs, irc_parse_operand(p));
    irc_expect(p, "init");
    irc_expect(p, ":");
    IRC_PUSH(&p->ctx->scratch, &initial, irc_parse_operand(p));
    irc_expect(p, ")");
  } while (irc_accept(p, ",") || *p->at == '(');

  IRC_PUSH_ALL(&p->ctx->scratch, &inputs, initial);
  return inputs;
}

static bool can_be_applied(const IrcOpDef *def) {
  return def->computes && def->operand_count == 2 && !def->attr_count &&
         irc_str_starts_with(irc_str(def->name), "stablehlo.");
}

static const IrcOpDef *parse_applied_op(IrcParser *p) {
  const char *start = p->at;
  IrcOpDraft applied = {.start = start, .loc = irc_parser_loc(p, start)};
  irc_parse_op_name(p, &applied);
  if (!can_be_applied(applied.def))
    irc_parse_error(p, start, "expected an elementwise op of stablehlo with two operands");
  return applied.def;
}

// Its values get their type once that has been read.
static void build_body(IrcParser *p, IrcOpDraft *op, const IrcOpDef *applied) {
  IrcContext *ctx = p->ctx;
  const IrcType *unknown = irc_hlo_scalar_type(ctx, irc_i1_type(ctx));
  IrcRegion *region = irc_region_new(ctx);
  IrcBuilder b = {ctx, irc_block_new(ctx, region, IRC_TYPES(unknown, unknown)), .loc = op->loc};
  b.block->loc = op->loc;
  irc_stablehlo_return(&b, IRC_VALUES(irc_build_simple(&b, applied, b.block->arguments, unknown)));
  IRC_PUSH(&ctx->scratch, &op->regions, region);
}

static void type_body(IrcParser *p, const IrcOpDraft *op) {
  IrcTypes results = *op->all_result_types;
  if (results.count != 1 || !irc_is_tensor(results.items[0]))
    irc_parse_error(p, op->start, "a reduce that applies an op gives one tensor");

  const IrcBlock *body = op->regions.items[0]->first;
  const IrcType *scalar = irc_hlo_scalar_type(p->ctx, results.items[0]->element);
  body->arguments.items[0]->type = body->arguments.items[1]->type = irc_result(body->first)->type = scalar;
}

static IrcArgument parse_argument(IrcParser *p, IrcOpDraft *op) {
  irc_parse_entry_argument(p, op, NULL);
  IrcArgument argument = IRC_POP(&op->entry_arguments);
  irc_expect(p, ":");
  argument.type = irc_parse_type(p);
  irc_parse_trailing_location(p, NULL);
  return argument;
}

static void parse_body(IrcParser *p, IrcOpDraft *op) {
  IrcArguments firsts = {0}, seconds = {0};
  irc_expect(p, "reducer");
  while (irc_accept(p, "(")) {
    IRC_PUSH(&p->ctx->scratch, &firsts, parse_argument(p, op));
    irc_expect(p, ",");
    IRC_PUSH(&p->ctx->scratch, &seconds, parse_argument(p, op));
    irc_expect(p, ")");
  }

  IRC_PUSH_ALL(&p->ctx->scratch, &firsts, seconds);
  op->entry_arguments = firsts;
  irc_parse_region(p, op, true);
}

void irc_parse_reduced_inputs(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  op->operands[arguments[0].index] = parse_operands(p);
  if (irc_accept(p, "applies")) build_body(p, op, parse_applied_op(p));
}

void irc_parse_reducer(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  (void)arguments;
  if (op->regions.count) type_body(p, op);
  else parse_body(p, op);
}

// The one op of a body that the first form can show, or null.
static const IrcOp *shown_op(const IrcOp *reduce) {
  const IrcOp *applied = irc_hlo_applied_op(irc_stablehlo_reduce_body(reduce));
  return applied && can_be_applied(applied->def) && !applied->discardable ? applied : NULL;
}

static void print_argument(IrcPrinter *p, const IrcValue *argument) {
  irc_print_value(p, argument);
  irc_put_char(p->text, ':');
  irc_print_type(p, argument->type);
}

void irc_print_reducer(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  if (shown_op(op)) return;

  IrcValues values = irc_stablehlo_reduce_body(op)->first->arguments;
  irc_print_literal(p, "reducer");
  for (size_t i = 0; i < op->result_count; i++) {
    irc_put(p->text, i ? " (" : "(");
    print_argument(p, values.items[i]);
    irc_print_literal(p, ",");
    print_argument(p, values.items[op->result_count + i]);
    irc_print_literal(p, ")");
  }
  irc_print_region(p, op, arguments[0].index, true);
}

void irc_print_reduced_inputs(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  (void)arguments;
  for (size_t i = 0; i < op->result_count; i++) {
    irc_put(p->text, i ? ", (" : "(");
    irc_print_value(p, irc_hlo_inputs(op).items[i]);
    irc_put(p->text, " init:");
    irc_print_value(p, irc_hlo_initial_values(op).items[i]);
    irc_print_literal(p, ")");
  }

  if (shown_op(op)) irc_putf(p->text, " applies %s", shown_op(op)->def->name);
}

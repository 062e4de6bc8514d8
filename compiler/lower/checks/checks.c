// --checks. It runs before any optimisation, so that each op that the user wrote is checked, at its own location.
#include "compiler/lower/checks/checks.h"

#include <inttypes.h>

#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/dialect/vector_ops.h"
#include "compiler/lower/passes.h"

static IrcValue *in_every_lane(IrcBuilder *b, IrcValue *condition) {
  const IrcType *type = condition->type;
  if (!irc_is_vector(type)) return condition;
  if (irc_type_rank(type) != 1)
    condition =
        irc_vector_shape_cast(b, condition, irc_vector_type(b->ctx, IRC_INTS(irc_element_count(type)), type->element));
  return irc_vector_reduction(b, condition, NULL, IRC_COMBINING_AND);
}

static void put_place(IrcText *text, IrcPlace place) {
  irc_putf(text, "%.*s:%" PRId64 ":%" PRId64, IRC_STR_ARGS(place.file), place.line, place.column);
}

void irc_require(IrcChecker *c, IrcValue *condition, const char *format, ...) {
  IrcContext *ctx = c->b.ctx;
  IrcPlace in_text = irc_place_in_text(&c->lines, c->b.loc), named = irc_named_place(ctx, c->b.loc);
  IrcText message = irc_text(ctx->heap);
  va_list arguments;
  if (in_text.line || named.line) put_place(&message, in_text.line ? in_text : named);
  irc_put(&message, message.length ? ": error: " : "error: ");
  va_start(arguments, format);
  irc_put_formatted(&message, format, arguments);
  va_end(arguments);
  if (in_text.line && named.line) {
    irc_put(&message, ", from ");
    put_place(&message, named);
  }
  irc_cf_assert(&c->b, in_every_lane(&c->b, condition), irc_text_finish(&message, &ctx->scratch));
}

static IrcCheck *check_for(const IrcOp *op) {
  IrcCheck *check = irc_bounds_check_for(op);
  if (!check) check = irc_shape_check_for(op);
  return check ? check : irc_arithmetic_check_for(op);
}

IrcStatus irc_add_checks(IrcContext *ctx, IrcOp *module) {
  IrcChecker c = {.lines = irc_source_map(ctx, &ctx->scratch)};
  IrcOps ops = {0};
  IRC_WALK(op, module) {
    if (check_for(op)) IRC_PUSH(&ctx->scratch, &ops, op);
  }
  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  for (size_t i = 0; i < ops.count; i++) {
    IrcOp *op = ops.items[i], *parent = irc_parent(op);
    c.b = irc_builder_before(ctx, parent->id == IRC_OP_SCF_FORALL_IN_PARALLEL ? parent : op);
    c.b.loc = op->loc;
    check_for(op)(&c, op);
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}

// The custom form of an op: today's format, or else that of an older release.
#include "compiler/ir/upgrade.h"
#include "compiler/text/parser.h"

// Returns false, with the error reported, if `parse` fails.
static bool attempt(IrcParser *p, IrcOpDraft *op, IrcOldSyntax *parse) {
  jmp_buf outer;
  volatile bool succeeded = false;
  memcpy(outer, p->on_error, sizeof outer);
  if (!setjmp(p->on_error)) {
    parse(p, op);
    succeeded = true;
  }
  memcpy(p->on_error, outer, sizeof outer);
  return succeeded;
}

// If both forms fail, the error that stands is that of the one that got further.
static void parse_either_format(IrcParser *p, IrcOpDraft *op) {
  IrcContext *ctx = p->ctx;
  const char *start = p->at;
  const IrcValueScope *scope = p->values;
  size_t depth = p->depth, awaited = irc_count_forward_uses(p);
  if (attempt(p, op, irc_parse_format)) return;
  if (op->regions.count || p->values != scope) longjmp(p->on_error, 1);

  IrcDiagnostic first_error = IRC_POP(&ctx->diagnostics);
  const char *first_stop = p->at;
  irc_forget_forward_uses(p, awaited);
  irc_draft_clear(&p->assembler, op);
  p->at = start;
  p->depth = depth;
  p->assembler.is_older = true;
  if (attempt(p, op, op->upgrade->parse)) return;
  if (p->at <= first_stop) IRC_LAST(ctx->diagnostics) = first_error;
  longjmp(p->on_error, 1);
}

void irc_parse_custom(IrcParser *p, IrcOpDraft *op) {
  const IrcOpUpgrade *upgrade = op->upgrade;
  (upgrade && upgrade->parse ? parse_either_format : irc_parse_format)(p, op);
  if (!upgrade) return;

  if (upgrade->parse_ending) upgrade->parse_ending(p, op);
  irc_adapt(&p->assembler, op);
}

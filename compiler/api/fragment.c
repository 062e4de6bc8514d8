#include "compiler/api/fragment.h"

#include "compiler/api/origin.h"

static bool try_reading(IrcParser *p, IrcFragmentReader *read, void *data, const void **result) {
  if (setjmp(p->on_error)) return false;
  irc_advance(p, p->at);
  *result = read(p, data);
  if (p->at != p->end) irc_expected(p, "the end of the text");
  return true;
}

const void *irc_api_read(IrcStr text, bool shows_text, IrcFragmentReader *read, void *data) {
  irc_context *context = irc_api_context();
  IrcContext *ctx = context->ir;
  irc_load_origin(ctx, &context->fragments);
  ctx->source_name = "<text>";
  ctx->source = text;
  IrcParser *p = IRC_NEW(&ctx->scratch, IrcParser);
  irc_parser_open(p, ctx);
  const void *result = NULL;
  bool succeeded = try_reading(p, read, data, &result);
  irc_parser_close(p);
  if (!succeeded && shows_text) irc_api_give_up();
  if (!succeeded) irc_api_refuse("failed: %s", IRC_POP(&ctx->diagnostics).message);
  if (2 * ctx->defined_attrs.count > context->fragments.definitions.count)
    context->fragments.definitions = irc_take_origin(ctx).definitions;
  irc_clear_origin(ctx);
  return result;
}

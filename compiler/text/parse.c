// The top level of a file: aliases, ops and resources.
#include "compiler/text/parse.h"

#include "compiler/ir/upgrade.h"
#include "compiler/text/foreign.h"
#include "compiler/text/parser.h"

static void parse_alias(IrcParser *p) {
  char sigil = *p->at;
  IrcStr name = irc_parse_sigil_name(p, sigil, "an alias");
  if (memchr(name.data, '.', name.length))
    irc_parse_error(p, name.data, "an alias cannot have a '.' in its name: such names belong to dialects");
  if (irc_names_find(&p->aliases, name))
    irc_parse_error(p, name.data, "redefinition of alias '%.*s'", IRC_STR_ARGS(name));
  irc_expect(p, "=");
  const void *definition = sigil == '#' ? (const void *)irc_parse_attr(p) : irc_parse_type(p);
  irc_names_entry(&p->aliases, name)->value = (void *)definition;
}

static void refuse_other_formats(IrcParser *p) {
  IrcStr source = p->ctx->source;
  const char *advice = irc_foreign_file_advice(source);
  if (advice) {
    p->ctx->source.length = 0;  // It has no line to show.
    irc_parse_error(p, p->at, "%s", advice);
  }
  if (source.length >= UINT32_MAX) irc_parse_error(p, p->at, "the file is larger than the limit of 4 GiB");
}

static IrcOp *parse_file(IrcParser *p) {
  IrcContext *ctx = p->ctx;
  IrcOp *module = irc_op_new(ctx, &(IrcOpSpec){.def = ctx->registry->module});
  IrcBlock *body = irc_block_new(ctx, module->regions[0], IRC_NO_TYPES);
  refuse_other_formats(p);
  irc_open_value_scope(p, true);
  for (irc_advance(p, p->at); p->at != p->end;) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    if (*p->at == '#' || *p->at == '!') parse_alias(p);
    else if (irc_looking_at(p, "{-#")) irc_parse_file_metadata(p);
    else irc_parse_op(p, body);
    irc_arena_release(&ctx->scratch, mark);
  }
  irc_close_value_scope(p);
  irc_resolve_late_locations(p);
  irc_date_ambiguous_ops(&p->assembler);
  IrcOp *only = body->first;
  if (!only || only->next || only->def != module->def) return module;
  only->block = NULL;
  return only;
}

static void give_up(void *parser) { longjmp(((IrcParser *)parser)->on_error, 1); }

void irc_parser_open(IrcParser *p, IrcContext *ctx) {
  *p = (IrcParser){.ctx = ctx, .at = ctx->source.data, .end = ctx->source.data + ctx->source.length};
  p->file_arena = p->scope_arena = irc_arena(ctx->heap);
  p->aliases.arena = &p->file_arena;
  p->assembler = (IrcAssembler){ctx, &p->file_arena, give_up, .reader = p};
}

void irc_parser_close(IrcParser *p) {
  irc_arena_free(&p->file_arena);
  irc_arena_free(&p->scope_arena);
}

IrcOp *irc_parse(IrcContext *ctx, const char *name, IrcStr source) {
  ctx->source_name = name;
  ctx->source = irc_str_from(source, irc_str_starts_with(source, "\xEF\xBB\xBF") ? 3 : 0);
  IrcParser *p = IRC_NEW(&ctx->arena, IrcParser);
  irc_parser_open(p, ctx);

  IrcOp *volatile module = NULL;
  if (!setjmp(p->on_error)) module = parse_file(p);
  irc_parser_close(p);
  return module;
}

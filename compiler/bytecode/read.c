#include "compiler/bytecode/read.h"

#include "compiler/bytecode/reader.h"
#include "compiler/ir/upgrade.h"
#include "compiler/text/parse.h"

// The file's signature outranks what its spellings suggest.
static void date_ambiguous_ops(IrcReader *r) {
  IrcAssembler *a = &r->parser.assembler;
  if (r->newest_release < IRC_NEWEST_MLIR || r->oldest_release == IRC_NEWEST_MLIR) {
    a->is_newest = r->oldest_release == IRC_NEWEST_MLIR;
    a->is_older = !a->is_newest;
  }
  irc_date_ambiguous_ops(a);
}

static IrcOp *read_file(IrcReader *r) {
  IrcContext *ctx = r->ctx;
  if (r->file.length >= UINT32_MAX) irc_reader_error(r, 0, "the file is larger than the limit of 4 GiB");

  IrcOp *module = irc_op_new(ctx, &(IrcOpSpec){.def = ctx->registry->module});
  IrcStream ops = irc_read_container(r);
  IrcFileBlock top = irc_read_tree(&ops, irc_block_new(ctx, module->regions[0], IRC_NO_TYPES));
  irc_build_tree(r, &top);
  date_ambiguous_ops(r);

  IrcOp *only = top.block->first;
  if (!only || only->next || only->def != module->def) return module;
  only->block = NULL;
  return only;
}

static IrcOp *read_bytecode(IrcContext *ctx) {
  IrcReader *r = IRC_NEW(&ctx->arena, IrcReader);
  irc_parser_open(&r->parser, ctx);
  r->ctx = ctx;
  r->arena = &r->parser.file_arena;
  r->file = ctx->source;
  r->work_left = IRC_MAX_EXPANSION + (uint64_t)IRC_MAX_BYTECODE_GROWTH * r->file.length;

  IrcOp *volatile module = NULL;
  if (!setjmp(r->parser.on_error)) module = read_file(r);

  // The parser places its errors in the text that it was given.
  if (r->text_loc) IRC_LAST(ctx->diagnostics).loc = r->text_loc;
  ctx->source = r->file;
  irc_parser_close(&r->parser);
  return module;
}

IrcOp *irc_read_module(IrcContext *ctx, const char *name, IrcStr source) {
  if (!irc_is_bytecode(source)) return irc_parse(ctx, name, source);

  ctx->source_name = name;
  ctx->source = source;
  return read_bytecode(ctx);
}

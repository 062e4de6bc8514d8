// The layout of the C file and of its header. What they need at the top is known only once the rest is written.
#include "compiler/emit/emit.h"

#include "compiler/emit/emitter.h"
#include "compiler/emit/runtime_text.h"

IrcOp *irc_entry_point(IrcContext *ctx, const IrcOp *module) {
  IrcOp *function = irc_table_lookup(ctx, module, irc_string_attr(ctx, irc_str("main")));
  return function && irc_is_defined_function(function) && !irc_signature(function)->members.count ? function : NULL;
}

static void declare_function(IrcEmitter *e, const IrcOp *function) {
  irc_start_function(e, function);
  irc_put_function_head(e, function, false);
  irc_put(e->out, ";\n");
}

// What the linker sees goes in `external`, and the prototypes of static functions in `internal`.
static void declare_symbol(IrcEmitter *e, const IrcOp *op, IrcText *external, IrcText *internal) {
  e->out = external;
  if (op->id == IRC_OP_LOW_GLOBAL) {
    if (!irc_symbol_is_public(op) && irc_low_global_initial_value(op)) e->out = internal;
    if (irc_holds_words(op)) irc_declare_words(e, op);
    else if (e->out == external) irc_declare_global(e, op);
    return;
  }
  e->libc_headers |= irc_libc_header_of(e, op);
  if (irc_has_interface(op)) irc_declare_interface(e, op);
  if (!irc_symbol_is_public(op) && (irc_entry_block(op) || irc_has_interface(op))) e->out = internal;
  if (!irc_libc_header_of(e, op)) declare_function(e, op);
}

static void define_function(IrcEmitter *e, const IrcOp *function) {
  if (irc_entry_block(function)) {
    irc_put_char(e->out, '\n');
    irc_define_function(e, function);
  }
  if (irc_has_interface(function)) {
    irc_put_char(e->out, '\n');
    irc_define_forwarder(e, function);
  }
}

static void define_main(IrcEmitter *e, const IrcOp *entry) {
  bool gives_status = irc_types_equal(irc_outer_signature(entry)->results, IRC_TYPES(irc_i32_type(e->ctx)));
  irc_putf(e->out, "\nint main(void) {\n  %s%s();\n%s}\n", gives_status ? "return (int)" : "",
           irc_symbol_c_name(e, entry), gives_status ? "" : "  return 0;\n");
}

// The address of a packed array is no constant expression, so words could not refer to it.
static void define_globals(IrcEmitter *e, const IrcBlock *symbols) {
  bool has_words = false;
  IRC_FOR_OPS(op, symbols) has_words = has_words || (op->id == IRC_OP_LOW_GLOBAL && irc_holds_words(op));
  IRC_FOR_OPS(op, symbols) {
    if (op->id == IRC_OP_LOW_GLOBAL && irc_low_global_fallback(op)) irc_define_fallback(e, op);
    if (op->id != IRC_OP_LOW_GLOBAL || !irc_low_global_initial_value(op)) continue;
    bool is_packed = !has_words && irc_should_pack(op);
    if (is_packed) irc_map_put(&e->packed, op, op);
    (is_packed ? irc_define_packed : irc_holds_words(op) ? irc_define_words : irc_define_global)(e, op);
  }
}

static void write_module(IrcEmitter *e, const IrcOp *module, IrcText *external, IrcText *body) {
  const IrcBlock *symbols = module->regions[0]->first;
  IrcArenaMark mark = irc_arena_mark(&e->ctx->scratch);
  IRC_FOR_OPS(op, symbols) {
    declare_symbol(e, op, external, body);
    irc_arena_release(&e->ctx->scratch, mark);
  }
  e->out = body;
  define_globals(e, symbols);
  IRC_FOR_OPS(op, symbols) {
    if (op->id != IRC_OP_LOW_GLOBAL) define_function(e, op);
    irc_arena_release(&e->ctx->scratch, mark);
  }
}

// Only the file's own name, so that the output does not depend on where it was.
static void put_banner(IrcText *out, const IrcContext *ctx, const char *advice) {
  const char *slash = strrchr(ctx->source_name, '/');
  irc_put(out, "/* Written by irc from ");
  irc_put_comment_text(out, irc_str(slash ? slash + 1 : ctx->source_name));
  irc_putf(out, ".\n * %s */\n", advice);
  if (!ctx->index_bits) return;
  irc_putf(out, "#ifndef IRC_INDEX_BITS\n#define IRC_INDEX_BITS %u\n#elif IRC_INDEX_BITS != %u\n", ctx->index_bits,
           ctx->index_bits);
  irc_putf(out, "#error \"this module was translated with --index-bits=%u\"\n#endif\n", ctx->index_bits);
}

static void put_declarations(IrcText *out, const IrcEmitter *e, const IrcText *external) {
  if (e->types.length) irc_putf(out, "\n%.*s", IRC_STR_ARGS(irc_text_str(&e->types)));
  if (!external->length) return;
  irc_put(out, "\n#ifdef __cplusplus\nextern \"C\" {\n#endif\n");
  irc_put_str(out, irc_text_str(external));
  irc_put(out, "#ifdef __cplusplus\n}\n#endif\n");
}

static bool append(void *text, IrcStr piece) {
  irc_put_str(text, piece);
  return true;
}

static void put_body(IrcText *out, IrcStr body, IrcBlobs blobs, IrcBlobs *postponed) {
  for (size_t i = 0; postponed && i < blobs.count; i++) blobs.items[i].offset += out->length;
  if (postponed) *postponed = blobs;
  irc_write_with_blobs(out->heap, body, postponed ? (IrcBlobs){0} : blobs, append, out);
}

static void put_source(IrcText *out, const IrcEmitter *e, IrcEmitOptions options, const IrcText *external,
                       const IrcText *body) {
  IrcStr parts[] = {irc_text_str(&e->types), irc_text_str(&e->constants), irc_text_str(external), irc_text_str(body)};
  const char *mode = e->ctx->has_fast_floats ? "#define IRC_MODULE\n#define IRC_FAST_MATH\n" : "#define IRC_MODULE\n";
  if (options.is_single_file) {
    put_banner(out, e->ctx, "Compile it with: cc -std=c99 -O2 THIS_FILE.c -lm");
    irc_put_hiding(out, e);
    irc_putf(out, "%s#define IRC_SINGLE_FILE\n\n", mode);
    irc_put_needed_runtime(out, parts, IRC_COUNT(parts), true);
    irc_put(out, "/* The module. */\n");
  } else {
    put_banner(out, e->ctx, "Compile it with: irc --runtime . && cc -std=c99 -O2 THIS_FILE.c irc_rt.c -lm");
    irc_put_hiding(out, e);
    irc_putf(out, "%s#include \"irc_rt.h\"\n", mode);
  }
  for (size_t i = 0; irc_libc_headers[i].header; i++)
    if (e->libc_headers >> i & 1) irc_putf(out, "#include <%s>\n", irc_libc_headers[i].header);
  irc_put_unhiding(out, e);
  if (e->uses_restrict) irc_put(out, "#ifdef __cplusplus\n#define restrict __restrict\n#endif\n");

  put_declarations(out, e, external);
  if (e->constants.length) irc_putf(out, "\n%.*s", IRC_STR_ARGS(parts[1]));
  if (body->length && body->data[0] != '\n') irc_put_char(out, '\n');
  put_body(out, irc_text_str(body), e->blobs, options.postponed);
}

// Every definition in it has its own guard, and prototypes may be repeated.
static void put_header(IrcText *out, const IrcEmitter *e, IrcEmitOptions options, const IrcText *external) {
  IrcStr parts[] = {irc_text_str(&e->types), irc_text_str(external)};
  put_banner(out, e->ctx, "What the module defines for a host, and what the host must define for it.");
  if (options.is_single_file) irc_put_needed_runtime(out, parts, IRC_COUNT(parts), false);
  else irc_put(out, "#include \"irc_rt.h\"\n");
  put_declarations(out, e, external);
}

IrcStatus irc_emit(IrcContext *ctx, IrcOp *module, IrcEmitOptions options, IrcText *source, IrcText *header) {
  IrcEmitter e = {.ctx = ctx};
  IrcText external = e.types = e.constants = irc_text(ctx->heap), body = external;
  e.module_arena = e.function_arena = irc_arena(ctx->heap);
  e.defined = e.packed = e.global_names = e.symbol_names = e.interface_names = e.constant_names =
      (IrcTable){.arena = &e.module_arena};
  IRC_TRY(irc_name_symbols(&e, module));
  write_module(&e, module, &external, &body);
  if (e.unsupported) return irc_op_error(ctx, e.unsupported, "cannot be compiled with these types");
  const IrcOp *entry = options.omits_main ? NULL : irc_entry_point(ctx, module);
  if (entry) define_main(&e, entry);
  irc_arena_free(&e.function_arena);
  put_source(source, &e, options, &external, &body);
  if (header) put_header(header, &e, options, &external);
  irc_text_free(&body);
  irc_arena_free(&e.module_arena);
  return IRC_OK;
}

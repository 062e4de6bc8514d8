// The layout of the C files and of their header. What they need at the top is known only once the rest is written.
#include "compiler/emit/emit.h"

#include "compiler/dialect/llvm_ops.h"
#include "compiler/emit/dispatch.h"
#include "compiler/emit/runtime_text.h"
#include "compiler/emit/storage.h"
#include "compiler/emit/thunk.h"
#include "compiler/emit/weights.h"

// The pieces that the files are put together from.
typedef struct {
  IrcText external;  // The declarations of what the host sees.
  IrcText shared;    // Those of what only the module's other files do.
  IrcFiles bodies;
} Pieces;

static bool is_pointer(const IrcType *type) { return irc_is_low_ptr(type) || irc_is_llvm_ptr(type); }

// Whether they are none, or argc, argv and perhaps the environment.
static bool are_main_parameters(IrcTypes types) {
  if (!types.count) return true;
  if (types.count != 2 && types.count != 3) return false;

  const IrcType *count = types.items[0];
  return irc_is_integer_or_index(count) && !irc_is_wide(count) && is_pointer(types.items[1]) &&
         is_pointer(IRC_LAST(types));
}

IrcOp *irc_entry_point(IrcContext *ctx, const IrcOp *module) {
  const IrcAttr *name = irc_string_attr(ctx, irc_str("main"));

  // Under --arena, the entry has another symbol than the function that it was made from.
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (irc_entry_of(op).name == name) return irc_entry_of(op).signature->members.count ? NULL : op;
  }

  IrcOp *function = irc_table_lookup(ctx, module, name);
  bool is_defined = function && irc_is_defined_function(function);
  return is_defined && are_main_parameters(irc_outer_signature(function)->members) ? function : NULL;
}

static void declare_function(IrcEmitter *e, const IrcOp *function) {
  size_t start = e->out->length;
  irc_start_function(e, function);
  irc_put_function_head(e, function, false);
  irc_put_prototype(e, function, false, irc_take_back(e, start));
}

// The piece that has the symbol's declaration.
static IrcText *piece_for(const IrcEmitter *e, const IrcOp *symbol, Pieces *pieces) {
  if (irc_is_static(e, symbol)) return &pieces->bodies.items->text;
  return irc_is_shared(e, symbol) ? &pieces->shared : &pieces->external;
}

static IrcStatus declare_symbol(IrcEmitter *e, const IrcOp *op, Pieces *pieces) {
  if (op->id == IRC_OP_LOW_GLOBAL) {
    e->out = piece_for(e, op, pieces);
    irc_put_global_symbol(e, op);
    irc_declare_global(e, op);
    return IRC_OK;
  }

  e->libc_headers |= irc_libc_header_of(e, op);
  e->out = &pieces->external;
  if (irc_entry_of(op).name) IRC_TRY(irc_define_entry_macros(e, op));
  irc_define_named_results(e, op);
  if (irc_symbol_is_public(op)) irc_describe_donations(e, op);
  if (irc_has_interface(op)) irc_declare_interface(e, op);

  // A function of C's library is declared by its own header.
  e->out = piece_for(e, op, pieces);
  bool has_separate_body = irc_has_separate_body(e->ctx, op);
  if (has_separate_body ? irc_is_on_boundary(op) : !irc_libc_header_of(e, op)) declare_function(e, op);

  e->out = e->options.part_count > 1 ? &pieces->shared : &pieces->bodies.items->text;
  if (has_separate_body) irc_declare_body(e, op);
  return IRC_OK;
}

static void define_function(IrcEmitter *e, const IrcOp *function, IrcDispatchedList *dispatched) {
  if (irc_entry_block(function)) {
    irc_put_char(e->out, '\n');
    if (irc_is_kernel(function)) irc_comment_on_kernel(e, function);
    if (irc_is_dispatched(e, function)) irc_define_plain_kernel(e, function, dispatched);
    else irc_define_function(e, function);
  }
  irc_define_entrances(e, function);
}

// Nobody reads the tensors that @main returns, but their buffers are the caller's to free.
static void call_and_drop_results(IrcEmitter *e, const IrcOp *entry, const char *arguments) {
  const IrcAttr *recorded = irc_dictionary_get(entry->discardable, IRC_TENSOR_SIGNATURE_ATTR);
  IrcTypes results = irc_outer_signature(entry)->results;
  IrcTypes written = irc_attr_is(recorded, IRC_ATTR_TYPE) ? recorded->type->results : IRC_NO_TYPES;
  const char *name = irc_symbol_c_name(e, entry), **members = irc_result_members(e->ctx, results);

  bool is_called = false;
  for (size_t i = 0; written.count == results.count && i < results.count; i++) {
    if (irc_is_ranked_tensor(written.items[i])) {
      if (!is_called) irc_put_line(e, "  %s irc_dropped = %s(%s);", irc_results_c_type(e, results), name, arguments);
      irc_put_line(e, "  irc_free(irc_dropped.%s);", members[IRC_PART_ALLOCATED]);
      is_called = true;
    }
    members += irc_is_aggregate(results.items[i]) ? irc_part_types(e->ctx, results.items[i]).count : 1;
  }
  if (!is_called) irc_put_line(e, "  %s(%s);", name, arguments);
  irc_put_line(e, "  return 0;");
}

static void define_main(IrcEmitter *e, const IrcOp *entry) {
  bool gives_status = irc_types_equal(irc_outer_signature(entry)->results, IRC_TYPES(irc_i32_type(e->ctx)));
  irc_start_function(e, entry);
  irc_put_char(e->out, '\n');

  IrcTypes types = irc_entry_of(entry).name ? IRC_NO_TYPES : irc_outer_signature(entry)->members;
  const char *parameters = "void", *arguments = "";
  if (types.count) {
    bool has_environment = types.count > 2;
    parameters = has_environment ? "int irc_argc, char **irc_argv, char **irc_envp" : "int irc_argc, char **irc_argv";
    arguments = irc_format(&e->ctx->scratch, "(%s)irc_argc, irc_argv%s", irc_boundary_c_type(e, types.items[0]),
                           has_environment ? ", irc_envp" : "");
  }

  irc_put_line(e, "int main(%s) {", parameters);
  irc_map_weights_at_start(e);
  irc_print_profile_at_exit(e);
  if (irc_entry_of(entry).name) irc_put_entry_call(e, entry);
  else if (gives_status) irc_put_line(e, "  return (int)%s(%s);", irc_symbol_c_name(e, entry), arguments);
  else call_and_drop_results(e, entry, arguments);
  irc_put(e->out, "}\n");
}

static void enter_file(IrcEmitter *e, IrcFile *body) {
  e->out = &body->text;
  e->blobs = &body->postponed;
}

static void define_globals(IrcEmitter *e, const IrcBlock *symbols, Pieces *pieces, bool of_records) {
  IrcArenaMark mark = irc_arena_mark(&e->ctx->scratch);
  IRC_FOR_OPS(op, symbols) {
    enter_file(e, &pieces->bodies.items[op->note]);
    if (op->id == IRC_OP_LOW_GLOBAL && irc_holds_records(op) == of_records) irc_define_global(e, op);
    irc_arena_release(&e->ctx->scratch, mark);
  }
}

static IrcStatus begin_weights_file(IrcEmitter *e, const IrcBlock *symbols, Pieces *pieces) {
  IRC_TRY(irc_write_weights_file(e, symbols, &IRC_LAST(pieces->bodies)));
  e->out = &pieces->external;
  irc_declare_weights_functions(e);
  e->out = &pieces->shared;
  irc_declare_weights_address(e);
  return IRC_OK;
}

static IrcStatus write_module(IrcEmitter *e, const IrcOp *module, Pieces *pieces) {
  const IrcBlock *symbols = module->regions[0]->first;
  const IrcOp *entry = e->options.omits_main || e->options.called ? NULL : irc_entry_point(e->ctx, module);
  IrcArenaMark mark = irc_arena_mark(&e->ctx->scratch);
  irc_choose_packed(e, symbols);
  if (irc_has_raw_weights(&e->options)) IRC_TRY(begin_weights_file(e, symbols, pieces));
  irc_assign_files(e, symbols);

  IRC_FOR_OPS(op, symbols) {
    IRC_TRY(declare_symbol(e, op, pieces));
    e->out = &pieces->shared;
    irc_redeclare_symbol(e, op);
    irc_arena_release(&e->ctx->scratch, mark);
  }

  if (e->profile) irc_declare_profile(e, &pieces->external, &pieces->shared);

  // Records come last, since they may hold the address of any other global.
  define_globals(e, symbols, pieces, false);
  define_globals(e, symbols, pieces, true);

  IrcDispatchedList *dispatched = IRC_NEW_ARRAY(&e->module_arena, IrcDispatchedList, pieces->bodies.count);
  IRC_FOR_OPS(op, symbols) {
    if (op->id == IRC_OP_LOW_GLOBAL) continue;
    enter_file(e, &pieces->bodies.items[op->note]);
    define_function(e, op, &dispatched[op->note]);
    irc_register_constructor(e, op, entry != NULL);
    irc_arena_release(&e->ctx->scratch, mark);
  }
  if (e->unsupported) return irc_op_error(e->ctx, e->unsupported, "cannot be compiled with these types");

  for (size_t file = 0; file < pieces->bodies.count; file++) {
    enter_file(e, &pieces->bodies.items[file]);
    if (dispatched[file].count) irc_define_dispatch(e, dispatched[file]);
  }

  enter_file(e, pieces->bodies.items);
  if (e->weights_file) irc_define_weights_functions(e);
  if (e->profile) irc_define_profile(e);
  if (entry) define_main(e, entry);
  if (e->options.called) irc_define_thunk(e, e->options.called);
  if (e->options.thunks.count) irc_define_thunk_table(e, e->options.thunks);

  e->out = &pieces->shared;
  irc_put_requirements(e, module);
  return IRC_OK;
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

// The body is nearly all of a file. So the rest is moved into its memory, which `out` then takes.
static void take_body(IrcText *out, IrcText *body) {
  irc_text_reserve(body, out->length);
  memmove(body->data + out->length, body->data, body->length);
  memcpy(body->data, out->data, out->length);
  body->length += out->length;

  irc_text_free(out);
  *out = *body;
  *body = irc_text(out->heap);
}

static void put_body(IrcText *out, IrcText *body, IrcBlobs blobs, IrcBlobs *postponed) {
  for (size_t i = 0; postponed && i < blobs.count; i++) blobs.items[i].offset += out->length;
  if (postponed) *postponed = blobs;

  if (postponed || !blobs.count) take_body(out, body);
  else irc_write_with_blobs(out->heap, irc_text_str(body), blobs, append, out);
}

// The part of the runtime that `users` need under --single-file; otherwise null.
static const char *pasted_runtime(IrcEmitter *e, const IrcStr *users, size_t count, bool with_sources) {
  if (!e->options.is_single_file) return NULL;

  IrcText text = irc_text(e->ctx->heap);
  irc_put_needed_runtime(&text, users, count, with_sources);
  return irc_text_finish(&text, &e->ctx->scratch).data;
}

static bool may_call_runtime(const IrcContext *ctx) {
  return irc_may_have_op(ctx, IRC_OP_LOW_CALL) || irc_may_have_op(ctx, IRC_OP_LOW_APPLY);
}

static void put_source(IrcText *out, IrcEmitter *e, const Pieces *pieces, IrcFile *file, IrcBlobs *postponed) {
  const IrcText *external = &pieces->external, *body = &file->text;
  IrcStr parts[] = {irc_text_str(&e->types), irc_text_str(&e->constants), irc_text_str(external),
                    irc_text_str(&pieces->shared), irc_text_str(body)};
  const char *files = pieces->bodies.count > 1 ? "THE_MODULE'S_FILES" : "THIS_FILE.c";
  put_banner(
      out, e->ctx,
      e->options.is_single_file
          ? irc_format(&e->ctx->scratch, "Compile it with: cc -std=c99 -O2 %s -lm", files)
          : irc_format(&e->ctx->scratch, "Compile it with: irc --runtime . && cc -std=c99 -O2 %s irc_rt.c -lm", files));
  irc_put_source_includes(out, e, pasted_runtime(e, parts, IRC_COUNT(parts), true));
  if (!e->options.is_single_file && (may_call_runtime(e->ctx) || e->weights_file))
    irc_put_optional_runtime(out, irc_text_str(body));
  if (e->uses_restrict)
    irc_put(out, "#if defined(__cplusplus) || defined(_MSC_VER)\n#define restrict __restrict\n#endif\n");

  put_declarations(out, e, external);
  if (pieces->shared.length) irc_putf(out, "\n%.*s", IRC_STR_ARGS(irc_text_str(&pieces->shared)));
  if (e->constants.length) irc_putf(out, "\n%.*s", IRC_STR_ARGS(irc_text_str(&e->constants)));
  if (body->length && body->data[0] != '\n') irc_put_char(out, '\n');
  put_body(out, &file->text, file->postponed, postponed);
  irc_align_for_pcc(out, postponed);
}

static void put_raw_file(IrcText *out, IrcFile *file, IrcBlobs *postponed) {
  if (!postponed) {
    irc_write_with_blobs(out->heap, irc_text_str(&file->text), file->postponed, append, out);
    return;
  }
  irc_put_str(out, irc_text_str(&file->text));
  *postponed = file->postponed;
}

// Every definition in it has its own guard, and prototypes may be repeated.
static void put_header(IrcText *out, IrcEmitter *e, const IrcText *external) {
  IrcStr parts[] = {irc_text_str(&e->types), irc_text_str(external)};
  put_banner(out, e->ctx, "What the module defines for a host, and what the host must define for it.");
  irc_put_header_includes(out, e, pasted_runtime(e, parts, IRC_COUNT(parts), false));
  put_declarations(out, e, external);
  irc_align_for_pcc(out, NULL);
}

IrcStatus irc_emit(IrcContext *ctx, IrcOp *module, IrcEmitOptions options, IrcText *source, IrcText *header,
                   IrcFiles *others) {
  IrcEmitter e = {.ctx = ctx, .options = options};
  IrcText empty = e.types = e.constants = e.macro_like_locals = irc_text(ctx->heap);
  Pieces pieces = {.external = empty, .shared = empty};
  e.module_arena = e.function_arena = irc_arena(ctx->heap);
  e.defined = e.packed = e.in_records = e.global_names = e.symbol_names = e.interface_names = e.constant_names =
      (IrcTable){.arena = &e.module_arena};
  e.profile = irc_dictionary_get(module->discardable, IRC_PROFILE_ATTR);
  if (options.has_line_directives) e.lines = irc_source_map(ctx, &e.module_arena);

  // A body for each part, and then one for the weights.
  while (pieces.bodies.count < irc_max(1, options.part_count) + (options.weights != NULL))
    IRC_PUSH(&e.module_arena, &pieces.bodies, (IrcFile){.text = empty});

  IRC_TRY(irc_name_symbols(&e, module));
  IRC_TRY(irc_check_libc_declarations(&e, module));
  IRC_TRY(write_module(&e, module, &pieces));
  irc_arena_free(&e.function_arena);

  put_source(source, &e, &pieces, pieces.bodies.items, options.postponed);
  irc_text_free(&pieces.bodies.items->text);
  for (size_t i = 1; i < pieces.bodies.count; i++) {
    IrcFile *body = &pieces.bodies.items[i], other = {.text = empty};
    IrcBlobs *postponed = options.postponed ? &other.postponed : NULL;
    if (e.weights_file && i + 1 == pieces.bodies.count) put_raw_file(&other.text, body, postponed);
    else put_source(&other.text, &e, &pieces, body, postponed);
    IRC_PUSH(&ctx->arena, others, other);
    irc_text_free(&body->text);
  }
  if (header) put_header(header, &e, &pieces.external);

  irc_text_free(&e.macro_like_locals);
  irc_arena_free(&e.module_arena);
  return IRC_OK;
}

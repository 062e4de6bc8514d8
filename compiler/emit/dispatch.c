// The versions of a kernel are copies of one text. So are those of the runtime's headers that it uses, by the rules in
// runtime/kernels/simd.h: a copy renames what the headers define, and answers their tests of the compiler's macros.
#include "compiler/emit/dispatch.h"

#include "compiler/emit/runtime_text.h"
#include "compiler/emit/targets.h"

static const char PLAIN[] = "irc_plain_";
static const char HEADER_GUARD[] = "IRC_RT_";

enum { STEM = sizeof "irc_" - 1 };

typedef struct {
  const IrcProcessor *processor;
  IrcStrs prefixes;  // Of the names that the kernels' headers define, after their STEM.
} Renaming;

// A kernel may have left all its work to its threads' parts.
static bool computes(const IrcOp *kernel) {
  IRC_WALK(op, kernel) {
    if (op->id == IRC_OP_LOW_STORE || op->id == IRC_OP_LOW_STORE_LANES || op->id == IRC_OP_LOW_CALL) return true;
  }
  return false;
}

bool irc_is_dispatched(const IrcEmitter *e, const IrcOp *function) {
  return e->options.dispatches && irc_is_kernel(function) && computes(function) &&
         !irc_signature(function)->results.count && !irc_is_on_boundary(function) &&
         !irc_has_separate_body(e->ctx, function);
}

void irc_define_plain_kernel(IrcEmitter *e, const IrcOp *kernel, IrcDispatchedList *list) {
  const char *name = irc_symbol_c_name(e, kernel);
  size_t start = e->out->length;
  irc_map_put(&e->symbol_names, kernel, irc_format(&e->module_arena, "%s%s", PLAIN, name));
  e->writes_version = true;
  irc_define_function(e, kernel);
  e->writes_version = false;
  irc_map_put(&e->symbol_names, kernel, name);

  IrcStr text = irc_str_copy(&e->module_arena, irc_str_from(irc_text_str(e->out), start));
  IRC_PUSH(&e->module_arena, list, (IrcDispatched){kernel, text});
}

// Copying.

// The length of the comment, literal, word or other character that `text` starts with.
static size_t token_length(IrcStr text) {
  const char *c = text.data;
  size_t length = 1;
  if (irc_str_starts_with(text, "/*")) {
    for (length = strlen("/**/"); length < text.length && !(c[length - 2] == '*' && c[length - 1] == '/');) length++;
  } else if (*c == '"' || *c == '\'') {
    while (length < text.length && c[length] != *c) length += c[length] == '\\' ? 2 : 1;
    length++;
  } else if (irc_is_word_char(*c)) {
    while (length < text.length && irc_is_word_char(c[length])) length++;
  }
  return irc_min(length, text.length);
}

static bool is_defined_by_headers(const Renaming *renaming, IrcStr word) {
  if (!irc_str_starts_with(word, "irc_") && !irc_str_starts_with(word, "IRC_")) return false;
  for (size_t i = 0; i < renaming->prefixes.count; i++)
    if (irc_starts_in_any_case(irc_str_from(word, STEM), renaming->prefixes.items[i])) return true;
  return irc_str_starts_with(word, HEADER_GUARD);
}

static void put_token(IrcText *out, const Renaming *renaming, IrcStr token) {
  const IrcProcessor *processor = renaming->processor;
  if (irc_str_starts_with(token, PLAIN))
    irc_putf(out, "irc_%s_%.*s", processor->name, IRC_STR_ARGS(irc_str_from(token, strlen(PLAIN))));
  else if (is_defined_by_headers(renaming, token))
    irc_putf(out, "%.*s%s_%.*s", STEM, token.data, processor->name, IRC_STR_ARGS(irc_str_from(token, STEM)));
  else if (irc_str_starts_with(token, "__") && irc_is_listed(processor->macros, token)) irc_put(out, "IRC_CPU_FEATURE");
  else irc_put_str(out, token);
}

static void put_copy(IrcText *out, const Renaming *renaming, IrcStr text) {
  while (text.length) {
    IrcStr token = {text.data, token_length(text)};
    put_token(out, renaming, token);
    text = irc_str_from(text, token.length);
  }
}

// Which processors get a version.

// A set of processors has a bit for each.
static unsigned processors_for(IrcEmitter *e, IrcStr kernel_text) {
  IrcText headers = irc_text(e->ctx->heap);
  irc_put_kernel_headers(&headers, &kernel_text, 1);
  const char *text = irc_text_finish(&headers, &e->ctx->scratch).data;

  unsigned processors = 0;
  for (unsigned i = 0; i < IRC_PROCESSOR_COUNT; i++)
    if (!irc_processors[i].extension || strstr(text, irc_processors[i].extension)) processors |= 1u << i;
  return processors;
}

static void define_versions(IrcEmitter *e, const IrcProcessor *processor, IrcStrs kernels) {
  Renaming renaming = {processor, irc_kernel_header_prefixes(&e->ctx->scratch)};
  IrcText headers = irc_text(e->ctx->heap);
  irc_put_kernel_headers(&headers, kernels.items, kernels.count);

  irc_putf(e->out, "\n/* The kernels again, for %s. */\n#if %s\n", processor->name, processor->is_available);
  irc_putf(e->out, "IRC_CPU_BEGIN(\"%s\",\n              \"%s\")\n", processor->gcc_target, processor->clang_target);
  put_copy(e->out, &renaming, irc_text_str(&headers));
  for (size_t i = 0; i < kernels.count; i++) {
    irc_put_char(e->out, '\n');
    put_copy(e->out, &renaming, kernels.items[i]);
  }
  irc_put(e->out, "IRC_CPU_END\n#endif\n");
  irc_text_free(&headers);
}

static void put_call(IrcEmitter *e, const char *version, const IrcOp *kernel, const char **arguments) {
  irc_putf(e->out, "irc_%s_%s(", version, irc_symbol_c_name(e, kernel));
  for (size_t i = 0; i < irc_signature(kernel)->members.count; i++)
    irc_putf(e->out, "%s%s", i ? ", " : "", arguments[i]);
  irc_put(e->out, ");\n");
}

static void define_chooser(IrcEmitter *e, const IrcOp *kernel, unsigned processors) {
  irc_start_function(e, kernel);
  irc_put_char(e->out, '\n');
  const char **arguments = irc_put_function_head(e, kernel, true);
  irc_put(e->out, " {\n");

  for (unsigned i = 0; i < IRC_PROCESSOR_COUNT; i++) {
    if (!(processors >> i & 1)) continue;
    irc_putf(e->out, "#if %s\n  if (irc_cpu_has(%s)) {\n    ", irc_processors[i].is_available, irc_processors[i].needs);
    put_call(e, irc_processors[i].name, kernel, arguments);
    irc_put(e->out, "    return;\n  }\n#endif\n");
  }
  irc_put(e->out, "  ");
  put_call(e, "plain", kernel, arguments);
  irc_put(e->out, "}\n");
}

void irc_define_dispatch(IrcEmitter *e, IrcDispatchedList list) {
  IrcArena *scratch = &e->ctx->scratch;
  unsigned *processors = IRC_NEW_ARRAY(scratch, unsigned, list.count);
  IrcArenaMark mark = irc_arena_mark(scratch);
  for (size_t i = 0; i < list.count; i++) {
    processors[i] = processors_for(e, list.items[i].text);
    irc_arena_release(scratch, mark);
  }

  for (unsigned processor = 0; processor < IRC_PROCESSOR_COUNT; processor++) {
    IrcStrs kernels = {0};
    for (size_t i = 0; i < list.count; i++)
      if (processors[i] >> processor & 1) IRC_PUSH(scratch, &kernels, list.items[i].text);
    if (kernels.count) define_versions(e, &irc_processors[processor], kernels);
  }
  for (size_t i = 0; i < list.count; i++) define_chooser(e, list.items[i].kernel, processors[i]);
}

// The system's headers, which may declare or define any name at all, and how the module's names are kept from them.
//
// A module includes none where it can: the runtime declares the few functions that it uses. Otherwise each name that
// the linker must see is a macro while the headers are read, so that they declare another one, and afterwards no name
// of the module is left a macro. Private symbols need neither, since they have a prefix.
#include "compiler/emit/emitter.h"

static const char IF_HOSTED[] = "#if !defined(__STDC_HOSTED__) || __STDC_HOSTED__\n";

static bool has_lower_case(const char *name) { return strpbrk(name, "abcdefghijklmnopqrstuvwxyz") != NULL; }

// Such as `fadd` and `dmull`. glibc declares them with a macro between the name and its parenthesis.
static bool may_be_narrowing_function(const char *name) {
  static const char *const operations[] = {"add", "sub", "mul", "div", "fma", "sqrt"};
  for (size_t i = 0; i < IRC_COUNT(operations) && (*name == 'f' || *name == 'd'); i++)
    if (strstr(name + 1, operations[i])) return true;
  return false;
}

// Headers use plain words in other ways too: glibc pastes `f` and `sinpi` onto other words, and MinGW has `push` in
// pragmas. So such a word is hidden only before a parenthesis.
static bool is_plain_word(const char *name) {
  return !strchr(name, '_') && has_lower_case(name) && !may_be_narrowing_function(name);
}

static void put_hiding(IrcText *out, const IrcEmitter *e) {
  for (size_t i = 0; i < e->linked_names.count; i++) {
    const char *name = e->linked_names.items[i];
    if (!irc_can_hide(irc_str(name))) continue;

    if (!has_lower_case(name)) irc_putf(out, "#undef %s\n", name);  // It may be a macro already, as WIN32 is.
    if (is_plain_word(name)) irc_putf(out, "#define %s(...) irc_hidden_%s(__VA_ARGS__)\n", name, name);
    else irc_putf(out, "#define %s irc_hidden_%s\n", name, name);
  }
}

static void undefine_linked_names(IrcText *out, const IrcEmitter *e, bool those_hidden) {
  for (size_t i = 0; i < e->linked_names.count; i++) {
    const char *name = e->linked_names.items[i];
    if (irc_can_hide(irc_str(name)) == those_hidden) irc_putf(out, "#undef %s\n", name);
  }
}

// Many functions may have used one name.
static void undefine_local_names(IrcText *out, const IrcEmitter *e) {
  IrcTable seen = {.arena = &e->ctx->scratch};
  for (IrcStr rest = irc_text_str(&e->macro_like_locals); rest.length;) {
    IrcStr name = irc_str_split(&rest, ' ');
    if (!irc_names_entry(&seen, name)->number++) irc_putf(out, "#undef %.*s\n", IRC_STR_ARGS(name));
  }
}

// For where only the compiler, <stddef.h> and <stdint.h> have defined macros.
static void undefine_capitals(IrcText *out, const IrcEmitter *e) {
  for (size_t i = 0; i < e->linked_names.count; i++)
    if (!has_lower_case(e->linked_names.items[i])) irc_putf(out, "#undef %s\n", e->linked_names.items[i]);
}

static void put_includes(IrcText *out, uint32_t headers) {
  for (size_t i = 0; irc_libc_headers[i].header; i++)
    if (headers >> i & 1) irc_putf(out, "#include <%s>\n", irc_libc_headers[i].header);
}

static bool includes(IrcEmitter *e, const char *text, const char *header) {
  return strstr(text, irc_format(&e->ctx->scratch, "#include <%s>", header)) != NULL;
}

// Reads the headers that the runtime is about to include, whose guards then make its own lines harmless.
// `pasted` is its text, or null for irc_rt.h.
static void put_runtime_includes(IrcText *out, IrcEmitter *e, const char *pasted, uint32_t already_included) {
  uint32_t headers = pasted ? 0 : IRC_RUNTIME_HEADERS;
  for (size_t i = 0; pasted && irc_libc_headers[i].header; i++)
    if (includes(e, pasted, irc_libc_headers[i].header)) headers |= UINT32_C(1) << i;

  irc_put(out, "#include <stddef.h>\n#include <stdint.h>\n");
  irc_put(out, IF_HOSTED);
  put_includes(out, headers & ~already_included);
  if (pasted && includes(e, pasted, "sys/time.h"))
    irc_put(out, "#if defined(__unix__) || defined(__APPLE__)\n#include <sys/time.h>\n#endif\n");
  irc_put(out, "#endif\n");
}

// The same for runtime/weights/map.h.
static void put_mapping_includes(IrcText *out) {
  irc_put(out, IF_HOSTED);
  irc_put(out, "#include <stdio.h>\n#include <stdlib.h>\n#include <string.h>\n");
  irc_put(out, "#if defined(__unix__) || defined(__APPLE__)\n#include <sys/mman.h>\n#endif\n#endif\n");
}

static void put_runtime(IrcText *out, const char *pasted) { irc_put(out, pasted ? pasted : "#include \"irc_rt.h\"\n"); }

void irc_put_source_includes(IrcText *out, IrcEmitter *e, const char *pasted) {
  irc_put(out, "#define IRC_MODULE\n");
  if (e->ctx->has_fast_floats) irc_put(out, "#define IRC_FAST_MATH\n");
  if (e->options.dispatches) irc_put(out, "#define IRC_DISPATCH\n");
  if (e->float_bits) irc_putf(out, "#define IRC_FLOAT_BITS %u\n", e->float_bits);
  if (pasted) irc_put(out, "#define IRC_SINGLE_FILE\n");
  if (!pasted && !e->libc_headers && !e->weights_file) {
    put_runtime(out, NULL);
    undefine_capitals(out, e);
    return;
  }

  uint32_t headers = e->libc_headers | (e->calls_libm && pasted ? IRC_MATH_HEADER : 0);
  irc_put(out, "#define IRC_INCLUDES_LIBC\n");
  put_hiding(out, e);
  put_includes(out, headers);
  put_runtime_includes(out, e, pasted, headers);
  if (e->weights_file) put_mapping_includes(out);
  undefine_linked_names(out, e, true);

  put_runtime(out, pasted);
  irc_put(out, "/* The system's headers may have made macros of the module's names. */\n");
  undefine_linked_names(out, e, false);
  undefine_local_names(out, e);
  if (pasted) irc_put(out, "\n/* The module. */\n");
}

// In C++ the headers declare templates too, which the host's later includes must find under their own names.
void irc_put_header_includes(IrcText *out, IrcEmitter *e, const char *pasted) {
  irc_put(out, "#ifndef __cplusplus\n");
  put_hiding(out, e);
  irc_put(out, "#endif\n");
  put_runtime_includes(out, e, pasted, 0);
  undefine_linked_names(out, e, true);

  put_runtime(out, pasted);
  undefine_linked_names(out, e, false);
}

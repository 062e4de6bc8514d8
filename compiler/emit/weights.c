#include "compiler/emit/weights.h"

#include <inttypes.h>

#include "compiler/emit/storage.h"
#include "runtime/weights/format.h"

struct IrcWeightsFile {
  IrcTable offsets;  // From a global to its uint64_t.
  uint64_t size, fingerprint;
  const char *macro_stem, *set, *map, *address;  // Names in C.
};

// Whether the bytes that irc holds are those of the C array on any little-endian target.
static bool has_portable_bytes(const IrcContext *ctx, const IrcType *number) {
  if (irc_is_index(number)) return ctx->index_bits == number->width;
  return irc_is_number(number) && !irc_is_wide(number) &&
         irc_number_bytes(number) * 8 == irc_container_width(number->width);
}

// The linker must know the address of a public global, and of one that other data points to.
static bool can_move(const IrcEmitter *e, const IrcOp *symbol) {
  return irc_is_large_constant(symbol) && !irc_symbol_is_public(symbol) && !irc_map_get(&e->in_records, symbol) &&
         !irc_low_global_thread_local(symbol) && irc_low_global_alignment(symbol) <= IRC_WEIGHTS_ALIGNMENT &&
         has_portable_bytes(e->ctx, irc_global_number_type(symbol));
}

// A constructor runs before anyone could hand it weights, and words may point to any global.
static bool needs_all_at_start(const IrcBlock *symbols) {
  IRC_FOR_OPS(op, symbols) {
    if (irc_dictionary_get(op->discardable, IRC_CONSTRUCTOR_ATTR)) return true;
    if (op->id == IRC_OP_LOW_GLOBAL && irc_holds_words(op)) return true;
  }
  return false;
}

static IrcStr bytes_of(IrcContext *ctx, const IrcOp *global) {
  IrcStr stored = irc_low_global_initial_value(global)->bytes;
  size_t length = irc_global_number_count(global) * irc_number_bytes(irc_global_number_type(global));
  if (stored.length == length) return stored;

  // A splat.
  char *bytes = IRC_NEW_ARRAY(&ctx->arena, char, length);
  for (size_t i = 0; i < length; i++) bytes[i] = stored.data[i % stored.length];
  return (IrcStr){bytes, length};
}

// Each word is mixed by itself first. Otherwise the sign bits of neighbouring floats could cancel.
static uint64_t add_to_fingerprint(uint64_t fingerprint, IrcStr bytes) {
  size_t whole = bytes.length - bytes.length % sizeof(uint64_t);
  for (size_t at = 0; at < whole; at += sizeof(uint64_t)) {
    uint64_t word;
    memcpy(&word, bytes.data + at, sizeof word);
    fingerprint = irc_hash_mix(fingerprint, irc_hash_mix(0, word));
  }
  return irc_hash_bytes(irc_hash_mix(fingerprint, bytes.length), bytes.data + whole, bytes.length - whole);
}

static void add_global(IrcEmitter *e, const IrcOp *global, IrcFile *file) {
  IrcWeightsFile *weights = e->weights_file;
  IrcStr bytes = bytes_of(e->ctx, global);
  size_t padding = (0 - bytes.length) % IRC_WEIGHTS_ALIGNMENT;
  IRC_PUSH(&e->ctx->arena, &file->postponed, (IrcBlob){file->text.length, bytes, .is_raw = true});
  irc_put_repeated(&file->text, '\0', padding);

  irc_map_put(&weights->offsets, global, irc_arena_copy(&e->module_arena, &weights->size, 1, sizeof weights->size));
  weights->size += bytes.length + padding;
  weights->fingerprint = add_to_fingerprint(weights->fingerprint, bytes);
}

// The functions are named after the first public one, which no other module of the program can also define.
static IrcStatus choose_names(IrcEmitter *e, const IrcBlock *symbols) {
  IrcWeightsFile *weights = e->weights_file;
  IrcArena *arena = &e->module_arena;
  const char *stem = NULL;
  IRC_FOR_OPS(op, symbols) {
    IrcStr name = irc_str(irc_symbol_c_name(e, op));
    if (irc_str_is(name, "mmap") || irc_str_is(name, "munmap") || irc_str_is(name, "fileno"))
      return irc_error(e->ctx, op->loc, "the C that maps a file of weights needs the name '%s'; use --weights=FILE.c",
                       name.data);
    if (!stem && irc_is_public_function(op)) stem = irc_name_stem(e, op);
  }
  if (!stem) stem = irc_format(arena, "%smodule", e->options.prefix ? e->options.prefix : "");

  weights->macro_stem = irc_in_upper_case(arena, stem);
  weights->set = irc_global_name(e, irc_format(arena, "%s_set_weights", stem));
  weights->map = irc_global_name(e, irc_format(arena, "%s_map_weights", stem));
  weights->address = irc_global_name(e, irc_format(arena, "%s_mlir_weights", stem));
  return IRC_OK;
}

IrcStatus irc_write_weights_file(IrcEmitter *e, const IrcBlock *symbols, IrcFile *file) {
  IrcWeightsFile *weights = e->weights_file = IRC_NEW(&e->module_arena, IrcWeightsFile);
  *weights = (IrcWeightsFile){{.arena = &e->module_arena}, .size = IRC_WEIGHTS_ALIGNMENT};
  irc_put_repeated(&file->text, '\0', IRC_WEIGHTS_ALIGNMENT);

  bool may_move = !needs_all_at_start(symbols);
  IRC_FOR_OPS(op, symbols) {
    if (may_move && can_move(e, op)) add_global(e, op, file);
  }

  char *header = file->text.data;
  memcpy(header, IRC_WEIGHTS_MAGIC, IRC_WEIGHTS_FIELD_BYTES);
  irc_int_to_bytes(irc_int(NULL, 64, (int64_t)weights->size), header + IRC_WEIGHTS_SIZE_AT);
  irc_int_to_bytes(irc_int(NULL, 64, (int64_t)weights->fingerprint), header + IRC_WEIGHTS_FINGERPRINT_AT);
  return choose_names(e, symbols);
}

bool irc_is_in_weights_file(const IrcEmitter *e, const IrcOp *symbol) {
  return e->weights_file && irc_map_get(&e->weights_file->offsets, symbol);
}

const char *irc_weights_setter(const IrcEmitter *e) { return e->weights_file ? e->weights_file->set : NULL; }

void irc_declare_weights_functions(IrcEmitter *e) {
  const IrcWeightsFile *weights = e->weights_file;
  irc_put(e->out, "/* Call one of these two before any other function. Each gives null, or why it refuses. */\n");
  irc_putf(e->out, "const char *%s(const void *bytes, size_t size);\n", weights->set);
  irc_putf(e->out, "const char *%s(const char *path);\n", weights->map);
  irc_putf(e->out, "#define %s_WEIGHTS_BYTES %" PRIu64 "\n", weights->macro_stem, weights->size);
  irc_putf(e->out, "#define %s_WEIGHTS_ALIGNMENT %d\n", weights->macro_stem, IRC_WEIGHTS_ALIGNMENT);
}

void irc_declare_weights_address(IrcEmitter *e) {
  irc_putf(e->out, "%s const unsigned char *%s;\n", e->options.part_count > 1 ? "extern IRC_SHARED" : "static",
           e->weights_file->address);
}

void irc_define_weights_functions(IrcEmitter *e) {
  const IrcWeightsFile *weights = e->weights_file;
  irc_put_char(e->out, '\n');
  if (e->options.part_count > 1) irc_putf(e->out, "const unsigned char *%s;\n", weights->address);
  irc_putf(e->out,
           "static const irc_weights_identity irc_weights_wanted = {UINT64_C(%" PRIu64 "), UINT64_C(0x%" PRIX64 ")};\n",
           weights->size, weights->fingerprint);

  irc_putf(e->out, "\nconst char *%s(const void *bytes, size_t size) {\n", weights->set);
  irc_putf(e->out, "  return irc_weights_set(&%s, irc_weights_wanted, bytes, size);\n}\n", weights->address);

  irc_putf(e->out, "\n#if !IRC_FREESTANDING\nconst char *%s(const char *path) {\n", weights->map);
  irc_put(e->out, "  static irc_mapping kept;\n");
  irc_putf(e->out, "  return irc_mapping_set(&%s, irc_weights_wanted, &kept, path);\n}\n#endif\n", weights->address);
}

static bool reads_weights(const IrcEmitter *e, const IrcOp *function) {
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_LOW_ADDRESS_OF &&
        irc_is_in_weights_file(e, irc_lookup_symbol(e->ctx, op, irc_low_address_of_name(op))))
      return true;
  }
  return false;
}

// The C compiler would have to load the global again after every store, which it need not do for a local.
void irc_fetch_weights(IrcEmitter *e, const IrcOp *function) {
  const IrcWeightsFile *weights = e->weights_file;
  if (!weights || !reads_weights(e, function)) return;

  irc_put_line(e, "const unsigned char *const irc_weights =");
  irc_put_line(e, "    irc_weights_require(%s, \"irc: the module has no weights yet; call %s first\");",
               weights->address, weights->set);
}

void irc_put_weight_address(IrcEmitter *e, const IrcOp *global) {
  const uint64_t *offset = irc_map_get(&e->weights_file->offsets, global);
  irc_putf(e->out, "(const void *)(irc_weights + %" PRIu64 ")", *offset);
}

void irc_map_weights_at_start(IrcEmitter *e) {
  if (!e->weights_file) return;

  irc_putf(e->out, "  irc_mapping_start(%s, ", e->weights_file->map);
  irc_put_string_literal(e, irc_string_attr(e->ctx, irc_str(e->options.weights)));
  irc_put(e->out, ");\n");
}

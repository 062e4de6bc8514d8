// Finds the functions whose C declaration does not mean what MLIR's LLVM lowering means, and gives them another
// symbol. runtime/host/abi.h says why.
#include "compiler/emit/emitter.h"
#include "compiler/ir/dense.h"

enum {
  WIDEST_NATIVE_INTEGER = 128,
  // Over all the targets of runtime/host/abi.h.
  MOST_RESULT_REGISTERS = 8,
  FEWEST_RESULT_REGISTERS = 3,
};

// Conditions for the preprocessor. Null is never.
static const char ALWAYS[] = "1";

// LLVM packs lanes that are not whole C types, and pads each row to a power of two.
static bool vector_differs_in_memory(const IrcType *vector) {
  int64_t row = irc_type_rank(vector) ? IRC_LAST(vector->shape) : 1;
  uint32_t width = vector->element->width;
  return width != irc_container_width(width) || (row & (row - 1));
}

static bool signature_differs(IrcContext *ctx, const IrcType *signature);

// Whether what a value of this type refers to differs.
static bool referent_differs(IrcContext *ctx, const IrcType *type) {
  if (irc_is_function(type)) return signature_differs(ctx, irc_flat_signature(ctx, type));
  if (!irc_is_memref(type)) return false;
  return irc_is_vector(type->element) ? vector_differs_in_memory(type->element) : referent_differs(ctx, type->element);
}

// LLVM has f16 and bf16 in float registers, vectors in SIMD registers, and a very wide integer in many registers.
static bool differs_by_value(IrcContext *ctx, const IrcType *type) {
  const IrcType *scalar = irc_number_type(type);
  if (irc_is_narrow_float(scalar)) return irc_container_width(scalar->width) == 16;
  if (irc_is_integer(scalar)) return scalar->width > WIDEST_NATIVE_INTEGER;
  return irc_is_vector(type) || referent_differs(ctx, type);
}

// As a member of a struct. LLVM aligns vectors and very wide integers more than irc does.
static bool differs_in_struct(IrcContext *ctx, const IrcType *type) {
  return !irc_is_float(irc_number_type(type)) && differs_by_value(ctx, type);
}

static bool any_of(IrcContext *ctx, IrcTypes types, bool differs(IrcContext *ctx, const IrcType *type)) {
  for (size_t i = 0; i < types.count; i++)
    if (differs(ctx, types.items[i])) return true;
  return false;
}

static bool signature_differs(IrcContext *ctx, const IrcType *signature) {
  return any_of(ctx, signature->members, differs_by_value) || any_of(ctx, signature->results, differs_by_value);
}

// Whether it takes a whole register on a 64-bit target.
static bool fills_register(const IrcType *part) { return !irc_is_number(part) || part->width == 64; }

// The targets on which NAME returns these results, as a struct, in other places than LLVM does.
static const char *where_struct_differs(IrcContext *ctx, IrcTypes results) {
  IrcTypes parts = irc_split_types(ctx, results);
  size_t words = 0, floats = 0, widest = 0;
  for (size_t i = 0; i < parts.count; i++) {
    floats += irc_is_float(parts.items[i]);
    words += !irc_is_float(parts.items[i]) && fills_register(parts.items[i]);
    widest = irc_max(widest, parts.items[i]->width);
  }

  // With more words than registers, both use memory.
  if (words > MOST_RESULT_REGISTERS) return NULL;
  if (words > FEWEST_RESULT_REGISTERS) return irc_format(&ctx->scratch, "IRC_ABI_RESULT_REGISTERS >= %zu", words);

  // C packs two small parts into one register.
  if (parts.count != 2 || widest > 64) return ALWAYS;
  bool first_fills = fills_register(parts.items[0]), second_fills = fills_register(parts.items[1]);
  if (!first_fills && !second_fills) return ALWAYS;
  return !floats || (floats == 2 && first_fills && second_fills) ? "!IRC_ABI_RETURNS_PAIRS" : "!IRC_ABI_MIXES_PAIRS";
}

// A C front end has already fitted the types of an llvm.func to C's convention. That is how it passes two floats.
static bool differs_from_front_end(IrcContext *ctx, const IrcType *type) {
  return type != irc_vector_type(ctx, IRC_INTS(2), irc_f32_type(ctx)) && differs_by_value(ctx, type);
}

static const char *where_function_differs(IrcContext *ctx, const IrcOp *function, bool is_interface) {
  const IrcType *signature = irc_outer_signature(function);
  if (irc_dictionary_get(function->discardable, IRC_NO_INTERFACE_ATTR)) {
    bool differs = any_of(ctx, signature->members, differs_from_front_end) ||
                   any_of(ctx, signature->results, differs_from_front_end);
    return differs ? ALWAYS : NULL;
  }

  if (is_interface && irc_returns_struct(signature)) {
    bool differs =
        any_of(ctx, signature->members, differs_by_value) || any_of(ctx, signature->results, differs_in_struct);
    return differs ? ALWAYS : NULL;
  }

  if (signature_differs(ctx, signature)) return ALWAYS;
  return irc_returns_struct(signature) ? where_struct_differs(ctx, signature->results) : NULL;
}

void irc_put_prototype(IrcEmitter *e, const IrcOp *function, bool is_interface, const char *head) {
  // MLIR has no counterpart of the convention of --arena.
  bool is_linked = is_interface || irc_symbol_is_public(function) || irc_is_defined_by_host(function);
  bool follows_mlir = is_linked && irc_is_on_boundary(function) && !irc_entry_of(function).name;
  const char *condition = follows_mlir ? where_function_differs(e->ctx, function, is_interface) : NULL;

  if (condition) {
    const char *name = is_interface ? irc_interface_name(e, function) : irc_symbol_c_name(e, function);
    if (condition != ALWAYS) irc_putf(e->out, "#if %s\n", condition);
    irc_putf(e->out, "#if !IRC_ABI_HAS_LABELS\n#define %s irc_abi_%s\n#endif\n", name, name);
    irc_putf(e->out, "%s IRC_ABI_SYMBOL(irc_abi_%s);\n", head, name);
    if (condition != ALWAYS) irc_putf(e->out, "#else\n%s;\n#endif\n", head);
  } else {
    irc_putf(e->out, "%s;\n", head);
  }
}

void irc_put_global_symbol(IrcEmitter *e, const IrcOp *global) {
  const IrcType *element = irc_low_global_element(global);
  bool is_linked = irc_symbol_is_public(global) || irc_is_defined_by_host(global);
  bool differs = irc_is_vector(element) ? vector_differs_in_memory(element) : referent_differs(e->ctx, element);
  if (is_linked && differs)
    irc_putf(e->out, "#define %s irc_abi_%s\n", irc_symbol_c_name(e, global), irc_symbol_c_name(e, global));
}

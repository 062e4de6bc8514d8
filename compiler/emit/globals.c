// Globals. Each is an array of numbers, unless it is packed, or holds words or records.
#include <inttypes.h>
#include <math.h>

#include "compiler/emit/storage.h"
#include "compiler/emit/weights.h"
#include "compiler/ir/dense.h"

enum {
  MOST_DECIMAL_FLOATS = 4096,  // A larger array is written as bits, which is faster to write and to compile.
  LINE_LENGTH = 100,
};

size_t irc_numbers_to_write(const IrcAttr *dense) {
  if (!irc_attr_is(dense, IRC_ATTR_DENSE)) return 0;

  size_t length = dense->bytes.length, size = irc_number_bytes(dense->type->element);
  while (length && !dense->bytes.data[length - 1]) length--;
  if (length && irc_attr_is_splat(dense))
    return (size_t)irc_element_count(dense->type) * irc_numbers_per_element(dense->type->element);
  return (length + size - 1) / size;
}

// C has no constant expression for a NaN's payload.
static bool is_written_as_bits(const IrcOp *global) {
  const IrcType *number = irc_global_number_type(global);
  const IrcAttr *dense = irc_low_global_initial_value(global);
  size_t count = irc_is_float(number) && !irc_is_narrow_float(number) ? irc_numbers_to_write(dense) : 0;
  if (count > MOST_DECIMAL_FLOATS && !irc_symbol_is_public(global)) return true;

  for (size_t i = 0; i < count; i++)
    if (!isfinite(irc_float_to_double(number->format, irc_dense_number(NULL, dense, i).low))) return true;
  return false;
}

static const char *unqualified_element_type(IrcEmitter *e, const IrcOp *global) {
  const IrcType *number = irc_global_number_type(global);
  if (irc_holds_records(global)) return irc_record_c_type(e, global);
  if (is_written_as_bits(global)) return number->width == 32 ? "uint32_t" : "uint64_t";
  return irc_memory_c_type(e, number);
}

static const char *element_type(IrcEmitter *e, const IrcOp *global) {
  const char *type = unqualified_element_type(e, global);
  if (!irc_low_global_constant(global)) return type;
  return irc_format(&e->ctx->scratch, irc_str_ends_with(irc_str(type), "*") ? "%sconst" : "const %s", type);
}

// Never 0, which no array's length may be.
static size_t element_count(const IrcOp *global) {
  if (irc_holds_records(global)) return irc_record_count(global);
  return irc_max(1, irc_global_number_count(global));
}

static void put_head(IrcEmitter *e, const IrcOp *global) {
  if (irc_low_global_thread_local(global)) irc_put(e->out, "IRC_THREAD_LOCAL ");
  irc_put_declarator(e->out, element_type(e, global), irc_symbol_c_name(e, global));
  irc_putf(e->out, "[%zu]", element_count(global));
}

// pcc takes the alignment from the first declaration.
static void declare_array(IrcEmitter *e, const IrcOp *global, const char *linkage) {
  irc_putf(e->out, "extern %s", linkage);
  if (irc_low_global_initial_value(global) || irc_low_global_fallback(global)) irc_put_alignment(e, global);
  put_head(e, global);
  irc_put(e->out, ";\n");
}

static const char *fallback_name(IrcEmitter *e, const IrcOp *global) {
  return irc_symbol_c_name(e, irc_lookup_symbol(e->ctx, global, irc_low_global_fallback(global)));
}

static void define_fallback(IrcEmitter *e, const IrcOp *global) {
  irc_put(e->out, "IRC_HOST_OR_OWN_DEFINE(");
  irc_put_alignment(e, global);
  irc_putf(e->out, ", %s, %s, %zu, %s)\n", element_type(e, global), irc_symbol_c_name(e, global), element_count(global),
           fallback_name(e, global));
}

// Records come after all other globals, so only they need declaring for the sake of those that refer to them.
static bool is_declared_ahead(const IrcEmitter *e, const IrcOp *global) {
  return irc_holds_records(global) && irc_is_static(e, global) && irc_map_get(&e->in_records, global);
}

static void put_static_head(IrcEmitter *e, const IrcOp *global, const char *macro) {
  irc_putf(e->out, "%s(", macro);
  irc_put_alignment(e, global);
  irc_putf(e->out, "%s, %s[%zu])", element_type(e, global), irc_symbol_c_name(e, global), element_count(global));
}

static void define_records(IrcEmitter *e, const IrcOp *global) {
  if (is_declared_ahead(e, global)) {
    put_static_head(e, global, "IRC_STATIC_DEFINE");
  } else {
    irc_put_alignment(e, global);
    put_head(e, global);
  }
  irc_put(e->out, " = ");
  irc_put_records(e, global);
  irc_put(e->out, ";\n");
}

static void define_numbers(IrcEmitter *e, const IrcOp *global) {
  const IrcAttr *dense = irc_low_global_initial_value(global);
  const IrcType *number = irc_global_number_type(global);
  size_t count = irc_numbers_to_write(dense), line_start = 0;
  bool as_bits = is_written_as_bits(global);

  irc_put_alignment(e, global);
  put_head(e, global);
  if (!count && irc_is_number(number)) {
    irc_put(e->out, " = {");
    irc_put_datum(e->out, number, irc_int(&e->ctx->scratch, number->width, 0));
    irc_put_char(e->out, '}');
  }

  for (size_t i = 0; i < count; i++) {
    bool breaks_line = !i || e->out->length - line_start > LINE_LENGTH;
    irc_put(e->out, !i ? " = {\n  " : breaks_line ? ",\n  " : ", ");
    if (breaks_line) line_start = e->out->length;

    IrcInt bits = irc_dense_number(&e->ctx->scratch, dense, i);
    if (as_bits) irc_putf(e->out, "0x%" PRIX64, bits.low);
    else irc_put_datum(e->out, number, bits);
  }
  irc_put(e->out, count ? "\n};\n" : ";\n");
}

// The address of a packed array is no constant expression, so neither words nor records could refer to it.
void irc_choose_packed(IrcEmitter *e, const IrcBlock *symbols) {
  IrcOps named = {0};
  bool has_words = false;
  IRC_FOR_OPS(op, symbols) {
    if (op->id != IRC_OP_LOW_GLOBAL) continue;
    has_words = has_words || irc_holds_words(op);
    if (irc_holds_records(op)) irc_referenced_symbols(e->ctx, op, &e->ctx->scratch, &named);
  }
  for (size_t i = 0; i < named.count; i++) irc_map_put(&e->in_records, named.items[i], named.items[i]);

  IRC_FOR_OPS(op, symbols) {
    if (op->id == IRC_OP_LOW_GLOBAL && !has_words && !irc_map_get(&e->in_records, op) && irc_should_pack(op))
      irc_map_put(&e->packed, op, op);
  }
}

void irc_put_global_address(IrcEmitter *e, const IrcOp *global) {
  const char *name = irc_symbol_c_name(e, global);
  if (irc_is_in_weights_file(e, global)) irc_put_weight_address(e, global);
  else if (irc_is_packed(e, global)) irc_put_packed_address(e, global);
  else if (irc_low_global_fallback(global)) irc_putf(e->out, "IRC_HOST_OR_OWN(%s, %s)", name, fallback_name(e, global));
  else irc_put(e->out, name);
}

void irc_declare_global(IrcEmitter *e, const IrcOp *global) {
  if (irc_is_in_weights_file(e, global)) return;

  if (irc_holds_words(global)) {
    irc_declare_words(e, global);
  } else if (is_declared_ahead(e, global)) {
    put_static_head(e, global, "IRC_STATIC_DECLARE");
    irc_put(e->out, ";\n");
  } else if (!irc_is_static(e, global)) {
    if (irc_is_packed(e, global)) irc_declare_packed(e, global);
    else declare_array(e, global, irc_linkage(e, global));
  }
}

void irc_redeclare_global(IrcEmitter *e, const IrcOp *global) {
  if (irc_dictionary_get(global->discardable, IRC_WEAK_ATTR)) declare_array(e, global, "IRC_WEAK ");
  if (irc_low_global_fallback(global))
    irc_putf(e->out, "IRC_HOST_OR_OWN_DECLARE(%s, %s, %zu)\n", element_type(e, global), irc_symbol_c_name(e, global),
             element_count(global));
}

// Only its declaration says IRC_SHARED, which g++ would warn of on a constant's definition.
void irc_define_global(IrcEmitter *e, const IrcOp *global) {
  if (irc_low_global_fallback(global)) define_fallback(e, global);
  if (!irc_low_global_initial_value(global) || irc_is_in_weights_file(e, global)) return;

  if (irc_is_weight(e, global)) irc_put(e->out, "IRC_WEIGHTS ");
  if (irc_holds_words(global)) {
    irc_define_words(e, global);
    return;
  }

  if (irc_is_static(e, global) && !is_declared_ahead(e, global)) irc_put(e->out, "static ");
  if (irc_holds_records(global)) define_records(e, global);
  else if (irc_is_packed(e, global)) irc_define_packed(e, global);
  else define_numbers(e, global);
}

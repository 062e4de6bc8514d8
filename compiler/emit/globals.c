// Globals. Each is an array of numbers, unless it is packed or holds words.
#include <inttypes.h>
#include <math.h>

#include "compiler/emit/emitter.h"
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

void irc_put_alignment(IrcEmitter *e, const IrcOp *global) {
  if (irc_low_global_alignment(global)) irc_putf(e->out, " IRC_ALIGNED(%" PRId64 ")", irc_low_global_alignment(global));
}

// C has no constant expression for a NaN's payload.
static bool is_written_as_bits(const IrcOp *global) {
  const IrcType *number = irc_number_type(irc_low_global_element(global));
  const IrcAttr *dense = irc_low_global_initial_value(global);
  size_t count = irc_is_float(number) && !irc_is_narrow_float(number) ? irc_numbers_to_write(dense) : 0;
  if (count > MOST_DECIMAL_FLOATS && !irc_symbol_is_public(global)) return true;
  for (size_t i = 0; i < count; i++)
    if (!isfinite(irc_float_to_double(number->format, irc_dense_number(NULL, dense, i).low))) return true;
  return false;
}

// An array of complex numbers is one of their parts, twice as long.
static void put_head(IrcEmitter *e, const IrcOp *global) {
  const IrcType *element = irc_low_global_element(global), *number = irc_number_type(element);
  irc_put(e->out, irc_low_global_constant(global) ? "const " : "");
  irc_put_declarator(
      e->out,
      is_written_as_bits(global) ? (number->width == 32 ? "uint32_t" : "uint64_t") : irc_memory_c_type(e, number),
      irc_symbol_c_name(e, global));
  irc_putf(e->out, "[%zu]", irc_max(1, (size_t)irc_low_global_count(global) * irc_numbers_per_element(element)));
}

static void declare_numbers(IrcEmitter *e, const IrcOp *global) {
  irc_putf(e->out, "extern %s", irc_linkage(e, global));
  put_head(e, global);
  irc_put(e->out, ";\n");
}

// Storage for a global with no initial value, unless the host defines it.
static void define_fallback(IrcEmitter *e, const IrcOp *global) {
  irc_put(e->out, "IRC_FALLBACK ");
  put_head(e, global);
  irc_put_alignment(e, global);
  irc_put(e->out, ";\n");
}

static void define_numbers(IrcEmitter *e, const IrcOp *global) {
  const IrcAttr *dense = irc_low_global_initial_value(global);
  const IrcType *number = irc_number_type(irc_low_global_element(global));
  size_t count = irc_numbers_to_write(dense), line_start = 0;
  bool as_bits = is_written_as_bits(global);
  put_head(e, global);
  irc_put_alignment(e, global);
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

// The address of a packed array is no constant expression, so words could not refer to it.
void irc_choose_packed(IrcEmitter *e, const IrcBlock *symbols) {
  IRC_FOR_OPS(op, symbols) {
    if (op->id == IRC_OP_LOW_GLOBAL && irc_holds_words(op)) return;
  }
  IRC_FOR_OPS(op, symbols) {
    if (op->id == IRC_OP_LOW_GLOBAL && irc_should_pack(op)) irc_map_put(&e->packed, op, op);
  }
}

void irc_declare_global(IrcEmitter *e, const IrcOp *global) {
  if (irc_holds_words(global)) irc_declare_words(e, global);
  else if (!irc_is_static(e, global)) (irc_is_packed(e, global) ? irc_declare_packed : declare_numbers)(e, global);
}

// Only its declaration says IRC_SHARED, which g++ would warn of on a constant's definition.
void irc_define_global(IrcEmitter *e, const IrcOp *global) {
  if (irc_low_global_fallback(global)) define_fallback(e, global);
  if (!irc_low_global_initial_value(global)) return;
  if (irc_is_weight(e, global)) irc_put(e->out, "IRC_WEIGHTS ");
  if (irc_holds_words(global)) {
    irc_define_words(e, global);
    return;
  }
  if (irc_is_static(e, global)) irc_put(e->out, "static ");
  (irc_is_packed(e, global) ? irc_define_packed : define_numbers)(e, global);
}

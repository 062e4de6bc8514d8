// Globals that hold structs or addresses, as C structs with initialisers. The C compiler lays those out as the llvm
// dialect's accesses expect, once it is told what is packed and what is aligned beyond C's own rules.
#include "compiler/dialect/low/records.h"

#include <inttypes.h>
#include <math.h>

#include "compiler/emit/storage.h"
#include "compiler/ir/dense.h"

enum { LINE_LENGTH = 100 };

typedef struct {
  IrcEmitter *e;
  const IrcOp *global;
  bool has_float_bits;  // C has no constant expression for a NaN's payload, so every float is then an integer.
  size_t line_start;
} Writer;

static bool is_c_float(const IrcType *type) { return irc_is_float(type) && !irc_is_narrow_float(type); }

static bool is_finite(const IrcType *type, IrcInt bits) {
  return isfinite(irc_float_to_double(type->format, bits.low));
}

static bool has_special_float(const IrcAttr *value) {
  if (value->kind == IRC_ATTR_FLOAT) return is_c_float(value->type) && !is_finite(value->type, irc_attr_bits(value));

  size_t floats = value->kind == IRC_ATTR_DENSE && is_c_float(value->type->element) ? irc_numbers_to_write(value) : 0;
  for (size_t i = 0; i < floats; i++)
    if (!is_finite(value->type->element, irc_dense_number(NULL, value, i))) return true;

  for (size_t i = 0; value->kind == IRC_ATTR_ARRAY && i < value->items.count; i++)
    if (has_special_float(value->items.items[i])) return true;
  return false;
}

static Writer writer_for(IrcEmitter *e, const IrcOp *global) {
  return (Writer){e, global, has_special_float(irc_records_of(global).value), e->out->length};
}

// C has no such member.
static bool is_empty(const IrcType *type) { return !irc_llvm_layout(type).size.on[0]; }

static const char *bytes_text(IrcEmitter *e, IrcBytes bytes) {
  IrcArena *arena = &e->ctx->scratch;
  if (irc_is_same_everywhere(bytes)) return irc_format(arena, "%" PRId64, bytes.on[0]);
  return irc_format(arena, "irc_llvm_by_target(%" PRId64 ", %" PRId64 ", %" PRId64 ")", bytes.on[IRC_POINTERS_64],
                    bytes.on[IRC_POINTERS_32], bytes.on[IRC_ALIGNED_TO_32]);
}

// Types.

static const char *c_type(Writer *w, const IrcType *type);

// A vector's padding is more lanes.
static int64_t c_length(const IrcType *type) {
  if (irc_is_llvm_array(type)) return type->shape.items[0];
  return irc_llvm_layout(type).size.on[0] / irc_llvm_layout(type->element).size.on[0];
}

static bool is_overaligned(const IrcType *type) {
  while (irc_is_llvm_array(type)) type = irc_llvm_member(type, 0);
  return irc_is_vector(type) || (irc_is_integer(type) && irc_is_wide(type));
}

static void raise_alignment(IrcBytes *alignment, const IrcType *type) {
  IrcBytes own = irc_llvm_layout(type).alignment;
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++)
    if (own.on[t] > alignment->on[t]) alignment->on[t] = own.on[t];
}

// An empty member passes its alignment on to the next, and those at the end pass it to the first.
static void put_members(Writer *w, IrcText *out, const IrcType *type) {
  const IrcBytes none = {{0}};
  IrcBytes alignment = none;
  for (size_t i = type->members.count; is_empty(type->members.items[i - 1]); i--)
    raise_alignment(&alignment, type->members.items[i - 1]);

  for (size_t i = 0; i < type->members.count; i++) {
    const IrcType *member = type->members.items[i];
    if (alignment.on[0] || is_empty(member) || is_overaligned(member)) raise_alignment(&alignment, member);
    if (is_empty(member)) continue;

    irc_put(out, "  ");
    if (alignment.on[0] > 1 && !(type->flags & IRC_LLVM_PACKED)) {
      irc_putf(out, "IRC_ALIGNAS(%s) ", bytes_text(w->e, alignment));
      irc_note_requirement(w->e, IRC_NEEDS_ALIGNED_GLOBALS);
    }
    irc_put_declarator(out, c_type(w, member), irc_format(&w->e->ctx->scratch, "member%zu;\n", i));
    alignment = none;
  }
}

// The name is a hash of the rest of the typedef, so the headers of two modules agree.
static const char *define_type(Writer *w, const IrcType *type, const char *before_name, const char *after_name) {
  IrcEmitter *e = w->e;
  uint64_t hash = 0;
  for (const char *c = before_name; *c; c++) hash = irc_hash_mix(hash + 1, (unsigned char)*c);
  for (const char *c = after_name; *c; c++) hash = irc_hash_mix(hash + 1, (unsigned char)*c);
  const char *name = irc_format(&e->module_arena, "irc_record_%016" PRIx64, hash);
  if (!irc_is_first_use(e, name)) return name;

  irc_putf(&e->types, "#ifndef IRC_TYPE_%s\n#define IRC_TYPE_%s\n", name, name);
  irc_put_declarator(&e->types, before_name, name);
  irc_put(&e->types, after_name);
  if (irc_is_llvm_struct(type))
    irc_putf(&e->types, "IRC_LLVM_CHECK_SIZE(%s, %s);\n", name, bytes_text(e, irc_llvm_layout(type).size));
  irc_put(&e->types, "#endif\n");
  return name;
}

static const char *struct_type(Writer *w, const IrcType *type) {
  bool is_packed = type->flags & IRC_LLVM_PACKED;
  IrcText head = irc_text(w->e->ctx->heap);
  irc_putf(&head, "%stypedef struct {\n", is_packed ? "#pragma pack(push, 1)\n" : "");
  put_members(w, &head, type);
  irc_put_char(&head, '}');
  return define_type(w, type, irc_text_finish(&head, &w->e->ctx->scratch).data,
                     is_packed ? ";\n#pragma pack(pop)\n" : ";\n");
}

static const char *c_type(Writer *w, const IrcType *type) {
  IrcArena *arena = &w->e->ctx->scratch;
  if (irc_is_llvm_ptr(type)) return "void *";
  if (irc_is_llvm_struct(type)) return struct_type(w, type);
  if (irc_has_record_members(type))
    return define_type(w, type, irc_format(arena, "typedef %s", c_type(w, irc_record_member(type, 0))),
                       irc_format(arena, "[%" PRId64 "];\n", c_length(type)));
  if (w->has_float_bits && is_c_float(type)) return type->width == 32 ? "uint32_t" : "uint64_t";
  return irc_memory_c_type(w->e, type);
}

const char *irc_record_c_type(IrcEmitter *e, const IrcOp *global) {
  Writer w = writer_for(e, global);
  return c_type(&w, irc_llvm_member(irc_records_of(global).type, 0));
}

const char *irc_struct_c_type(IrcEmitter *e, const IrcType *type) { return c_type(&(Writer){.e = e}, type); }

size_t irc_record_count(const IrcOp *global) { return irc_record_member_count(irc_records_of(global).type); }

// Values.

static void put_number(Writer *w, const IrcType *type, IrcInt bits) {
  if (w->has_float_bits && is_c_float(type)) irc_putf(w->e->out, "0x%" PRIX64, bits.low);
  else irc_put_datum(w->e->out, type, bits);
}

static void put_address(Writer *w, IrcStaticAddress address) {
  IrcEmitter *e = w->e;
  if (!address.symbol) {
    if (address.offset.on[0]) irc_putf(e->out, "(void *)(uintptr_t)0x%" PRIX64 "u", (uint64_t)address.offset.on[0]);
    else irc_put(e->out, "NULL");
    return;
  }

  const IrcOp *symbol = irc_lookup_symbol(e->ctx, w->global, address.symbol);
  irc_put(e->out, symbol->id == IRC_OP_LOW_GLOBAL ? "(char *)&" : "(void *)(uintptr_t)");
  irc_put(e->out, irc_symbol_c_name(e, symbol));
  if (address.offset.on[0] || !irc_is_same_everywhere(address.offset))
    irc_putf(e->out, " + %s", bytes_text(e, address.offset));
}

static void put_separator(Writer *w) {
  IrcText *out = w->e->out;
  bool breaks_line = out->length - w->line_start > LINE_LENGTH;
  irc_put(out, breaks_line ? ",\n  " : ", ");
  if (breaks_line) w->line_start = out->length;
}

static void put_dense(Writer *w, const IrcAttr *dense) {
  IrcArena *arena = &w->e->ctx->scratch;
  size_t count = irc_max(1, irc_numbers_to_write(dense));
  for (size_t i = 0; i < count; i++) {
    if (i) put_separator(w);
    put_number(w, dense->type->element, irc_dense_number(arena, dense, i));
  }
}

static void put_value(Writer *w, const IrcType *type, const IrcAttr *value);

// C fills in the zeros at the end of an array, but compilers warn of a struct's.
static void put_items(Writer *w, const IrcType *type, IrcAttrs items) {
  size_t count = irc_is_llvm_struct(type) ? type->members.count : irc_max(1, items.count), written = 0;
  for (size_t i = 0; i < count; i++) {
    const IrcType *member = irc_record_member(type, i);
    if (irc_is_llvm_struct(type) && is_empty(member)) continue;
    if (written++) put_separator(w);
    put_value(w, member, i < items.count ? items.items[i] : irc_unit_attr(w->e->ctx));
  }
}

static void put_value(Writer *w, const IrcType *type, const IrcAttr *value) {
  if (irc_is_llvm_ptr(type)) {
    put_address(w, irc_static_address_of(value));
  } else if (!irc_has_record_members(type)) {
    bool is_zero = value->kind == IRC_ATTR_UNIT;
    put_number(w, type, is_zero ? irc_int(&w->e->ctx->scratch, type->width, 0) : irc_attr_bits(value));
  } else {
    irc_put_char(w->e->out, '{');
    if (value->kind == IRC_ATTR_DENSE) put_dense(w, value);
    else put_items(w, type, value->items);
    irc_put_char(w->e->out, '}');
  }
}

void irc_put_records(IrcEmitter *e, const IrcOp *global) {
  IrcRecords records = irc_records_of(global);
  Writer w = writer_for(e, global);
  put_value(&w, records.type, records.value);
}

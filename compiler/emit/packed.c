// Large private arrays of numbers, as a union of those numbers and rows of bytes. runtime/memory/packed.h keeps them
// right on big-endian targets.
#include "compiler/emit/storage.h"
#include "compiler/ir/dense.h"

enum {
  FEWEST_PACKED_NUMBERS = 4097,  // A smaller array stays readable.
  ROWS_PER_LINE = 7,
};

bool irc_should_pack(const IrcOp *global) {
  const IrcType *number = irc_global_number_type(global);
  bool fills_its_bytes = irc_is_number(number) && !irc_is_index(number) && !irc_is_wide(number) &&
                         number->width == irc_container_width(number->width) && number->width >= 8;
  return fills_its_bytes && !irc_low_global_thread_local(global) && !irc_symbol_is_public(global) &&
         irc_numbers_to_write(irc_low_global_initial_value(global)) >= FEWEST_PACKED_NUMBERS;
}

static bool has_byte_order(const IrcOp *global) { return irc_global_number_type(global)->width > 8; }

void irc_put_packed_address(IrcEmitter *e, const IrcOp *global) {
  irc_putf(e->out, has_byte_order(global) ? "IRC_PACKED_NUMBERS(%s)" : "%s.numbers", irc_symbol_c_name(e, global));
}

// Every full row of a splat is the same.
static void put_repeated_rows(IrcEmitter *e, IrcStr element, size_t size) {
  char row[IRC_ROW_BYTES];
  for (size_t i = 0; i < sizeof row; i++) row[i] = element.data[i % element.length];

  irc_put(e->out, "#define IRC_PACKED_ROW ");
  irc_put_row(e->out, (IrcStr){row, sizeof row});
  irc_put(e->out, " IRC_PACKED_BREAK");
  for (size_t i = 0; i < size / sizeof row; i++)
    irc_put(e->out, i % ROWS_PER_LINE ? " IRC_PACKED_ROW" : "\n  IRC_PACKED_ROW");
  irc_put(e->out, "\n#undef IRC_PACKED_ROW\n");
  if (size % sizeof row) irc_put_row(e->out, (IrcStr){row, size % sizeof row});
}

// The first rows of a file are not postponed, so that irc_align_for_pcc() sees them.
static void put_rows(IrcEmitter *e, IrcStr bytes) {
  while (bytes.length && e->out->length < IRC_PCC_BLOCK_BYTES) {
    IrcStr row = {bytes.data, irc_min(bytes.length, IRC_ROW_BYTES)};
    irc_put_row(e->out, row);
    irc_put(e->out, " IRC_PACKED_BREAK\n");
    bytes = irc_str_from(bytes, row.length);
  }
  if (bytes.length) IRC_PUSH(&e->ctx->arena, e->blobs, (IrcBlob){e->out->length, .bytes = bytes});
}

static const char *qualifier_of(const IrcOp *global) {
  return !irc_low_global_constant(global) ? "" : has_byte_order(global) ? "IRC_PACKED_CONST " : "const ";
}

static void put_members(IrcEmitter *e, const IrcOp *global) {
  size_t count = irc_global_number_count(global);
  irc_putf(e->out, " {\n  unsigned char IRC_PACKED_ROWS(%zu, %d);\n  %s numbers[%zu];\n}",
           (count * irc_number_bytes(irc_global_number_type(global)) + IRC_ROW_BYTES - 1) / IRC_ROW_BYTES,
           IRC_ROW_BYTES, irc_memory_c_type(e, irc_global_number_type(global)), count);
}

void irc_declare_packed(IrcEmitter *e, const IrcOp *global) {
  const char *name = irc_symbol_c_name(e, global);
  irc_putf(e->out, "union irc_rows_%s", name);
  put_members(e, global);
  irc_putf(e->out, ";\nextern %s", irc_linkage(e, global));
  irc_put_alignment(e, global);
  irc_putf(e->out, "%sunion irc_rows_%s %s;\n", qualifier_of(global), name, name);
  if (has_byte_order(global)) irc_putf(e->out, "IRC_PACKED_IMPORT(%s)\n", name);
}

void irc_define_packed(IrcEmitter *e, const IrcOp *global) {
  const IrcAttr *dense = irc_low_global_initial_value(global);
  const char *name = irc_symbol_c_name(e, global);
  size_t written = irc_numbers_to_write(dense) * irc_number_bytes(irc_global_number_type(global));
  bool is_shared = irc_is_shared(e, global);

  // A shared union's members are in its declaration, which every file has.
  irc_put_alignment(e, global);
  irc_putf(e->out, "%sunion", qualifier_of(global));
  if (is_shared) irc_putf(e->out, " irc_rows_%s", name);
  else put_members(e, global);

  irc_putf(e->out, " %s = {{\n", name);
  if (irc_attr_is_splat(dense)) put_repeated_rows(e, dense->bytes, written);
  else put_rows(e, (IrcStr){dense->bytes.data, written});
  irc_put(e->out, "}};\n");
  if (has_byte_order(global)) irc_putf(e->out, "IRC_PACKED_%s(%s)\n", is_shared ? "EXPORT" : "READY", name);
}

// Printing a sparse tensor, and reading and writing its files.
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/vector_ops.h"
#include "compiler/lower/sparse/lowering.h"
#include "runtime/sparse/read.h"

// Printing, as MLIR does it.

static void print_text(IrcCode *c, const char *text) {
  irc_call_runtime(&c->b, "irc_print_text", IRC_VALUES(irc_c_string(&c->b, irc_str(text))), NULL);
}

static void print_number(IrcCode *c, IrcValue *number) {
  if (!irc_is_complex(number->type)) {
    irc_vector_print_set_punctuation(c->ctx, irc_vector_print(&c->b, number), IRC_PUNCTUATION_NO_PUNCTUATION);
    return;
  }

  print_text(c, "( ");
  print_number(c, irc_complex_re(&c->b, number));
  print_text(c, ", ");
  print_number(c, irc_complex_im(&c->b, number));
  print_text(c, " )");
}

static void print_sizes(IrcCode *c, const char *opening, IrcValues sizes) {
  for (size_t i = 0; i < sizes.count; i++) {
    print_text(c, i ? ", " : opening);
    print_number(c, sizes.items[i]);
  }
  print_text(c, " )\n");
}

// The spare position of a loose level is shown too, if it has one.
static IrcValue *printed_length(IrcCode *c, const IrcStorage *s, const IrcSparseArray *array, IrcValue *items) {
  IrcValue *used = irc_used_length(c, s, array);
  if (array->kind != IRC_POSITIONS || s->format->levels.items[array->level].kind != IRC_LOOSE_LEVEL) return used;

  IrcValue *length = irc_array_length(c, items);
  return irc_arith_minui(&c->b, irc_successor(c, used), length);
}

// The rows under `batch`, which counts in the batch levels before `level`.
static void print_rows(IrcCode *c, const IrcStorage *s, const IrcSparseArray *array, size_t level, IrcValue *batch) {
  print_text(c, "( ");
  if (level < irc_batch_rank(s->format)) {
    IrcRange rows = irc_children(c, s, level, irc_node_at(c, batch));
    print_rows(c, s, array, level + 1, irc_open_for(c, rows.begin, rows.end));
  } else {
    IrcValue *items = *irc_array_of(irc_batch_of(c, s, batch), array);
    IrcValue *at = irc_open_for(c, c->zero, printed_length(c, s, array, items));
    irc_open_if(c, irc_below(c, c->zero, at));
    print_text(c, ", ");
    irc_close_scope(c);
    print_number(c, irc_item(c, items, at));
  }
  irc_close_scope(c);
  print_text(c, " )");
}

static IrcStatus lower_print(IrcSparseSite *site) {
  IrcCode *c = site->c;
  const IrcStorage *s = irc_storage_of(site, site->op->operands[0]);
  IrcValues level_sizes = {0};
  for (size_t l = 0; l < s->format->levels.count; l++)
    IRC_PUSH(&c->ctx->scratch, &level_sizes, irc_level_size(c, s, l));

  print_text(c, "---- Sparse Tensor ----\nnse = ");
  print_number(c, irc_parent_count(c, s, level_sizes.count));
  print_sizes(c, "\ndim = ( ", s->sizes);
  print_sizes(c, "lvl = ( ", level_sizes);

  IrcSparseArrays arrays = irc_sparse_arrays(c->ctx, s->format, s->element);
  for (const IrcSparseArray *array = arrays.items; array < arrays.items + arrays.count; array++) {
    const char *name = array->kind == IRC_POSITIONS ? "pos" : "crd";
    print_text(c, array->kind == IRC_VALUES_ARRAY ? "values : "
                                                  : irc_format(&c->ctx->scratch, "%s[%zu] : ", name, array->level));
    print_rows(c, s, array, 0, c->zero);
    print_text(c, "\n");
  }
  print_text(c, "----\n");
  return irc_replace_with(site, IRC_NO_VALUES);
}

// Files. The runtime takes and gives indices as i64.

static IrcValue *wide_constant(IrcCode *c, int64_t number) {
  return irc_const_int(&c->b, irc_i64_type(c->ctx), number);
}

static IrcValue *read_index(IrcCode *c, const char *function, IrcValues arguments) {
  return irc_convert_int(&c->b, irc_call_runtime(&c->b, function, arguments, irc_i64_type(c->ctx)), c->ctx->index,
                         false);
}

static IrcValue *read_real(IrcCode *c, IrcValue *file, IrcValue *entry, int64_t part, const IrcType *type) {
  IrcValues arguments = IRC_VALUES(file, entry, wide_constant(c, part));
  return irc_convert_float(&c->b, irc_call_runtime(&c->b, "irc_sparse_read_real", arguments, irc_f64_type(c->ctx)),
                           type);
}

static IrcValue *read_value(IrcCode *c, IrcValue *file, IrcValue *entry, const IrcType *type) {
  if (irc_is_float(type)) return read_real(c, file, entry, 0, type);
  if (irc_is_complex(type)) {
    IrcValue *real = read_real(c, file, entry, 0, type->element);
    return irc_complex_create(&c->b, real, read_real(c, file, entry, 1, type->element), type);
  }

  IrcValue *bits = irc_call_runtime(&c->b, "irc_sparse_read_integer", IRC_VALUES(file, entry), irc_i64_type(c->ctx));
  return irc_convert_element(c, bits, type);
}

static IrcStatus check_file(IrcContext *ctx, const IrcOp *op, const IrcValue *path, const IrcType *element) {
  if (path->type != irc_void_pointer_type(ctx))
    return irc_op_error(ctx, op, "can be compiled only for the name of a file, as an !llvm.ptr");
  if (irc_is_complex(element) && !irc_is_float(element->element))
    return irc_op_error(ctx, op, "cannot be compiled for complex integers");
  return IRC_OK;
}

static IrcStatus lower_new(IrcSparseSite *site) {
  IrcCode *c = site->c;
  const IrcType *type = irc_result(site->op)->type, *element = type->element;
  IrcValue *path = irc_sparse_tensor_new_source(site->op);
  IRC_TRY(check_file(c->ctx, site->op, path, element));

  uint32_t kind = irc_is_complex(element) ? IRC_SPARSE_READ_COMPLEX
                  : irc_is_float(element) ? IRC_SPARSE_READ_REAL
                                          : element->width;
  IrcValue *rank = wide_constant(c, (int64_t)irc_type_rank(type)),
           *elements = irc_const_int(&c->b, irc_i32_type(c->ctx), kind);
  IrcValue *file = irc_call_runtime(&c->b, "irc_sparse_read_open", IRC_VALUES(path, rank, elements), path->type);

  IrcValues dims = {0}, sizes = {0}, coordinates = {0};
  for (size_t dim = 0; dim < irc_type_rank(type); dim++) {
    int64_t known = type->shape.items[dim];
    IRC_PUSH(&c->ctx->scratch, &dims, wide_constant(c, (int64_t)dim));
    IrcValue *wanted = wide_constant(c, known == IRC_DYNAMIC ? (int64_t)IRC_SPARSE_READ_ANY_SIZE : known);
    IrcValue *size = read_index(c, "irc_sparse_read_size", IRC_VALUES(file, IRC_LAST(dims), wanted));
    IRC_PUSH(&c->ctx->scratch, &sizes, known == IRC_DYNAMIC ? size : irc_const_index(&c->b, known));
  }

  IrcSink sink = irc_open_sink(c, irc_format_of(c->ctx, type), element, sizes, IRC_REPEATS_ADD);
  IrcValue *entry = irc_open_for(c, c->zero, read_index(c, "irc_sparse_read_count", IRC_VALUES(file)));
  entry = irc_convert_int(&c->b, entry, irc_i64_type(c->ctx), false);
  for (size_t dim = 0; dim < dims.count; dim++)
    IRC_PUSH(&c->ctx->scratch, &coordinates,
             read_index(c, "irc_sparse_read_coordinate", IRC_VALUES(file, entry, dims.items[dim])));
  irc_sink_entry(c, &sink, (IrcEntry){coordinates, read_value(c, file, entry, element)});
  irc_close_scope(c);

  irc_call_runtime(&c->b, "irc_sparse_read_close", IRC_VALUES(file), NULL);
  return irc_replace_with_storage(site, irc_close_sink(c, &sink));
}

static void write_number(IrcCode *c, IrcValue *file, IrcValue *number, char after) {
  const IrcType *type = number->type;
  if (irc_is_complex(type)) {
    write_number(c, file, irc_complex_re(&c->b, number), ' ');
    write_number(c, file, irc_complex_im(&c->b, number), after);
    return;
  }

  IrcValue *separator = irc_const_int(&c->b, irc_i8_type(c->ctx), after);
  if (irc_is_float(type)) {
    number = irc_convert_float(&c->b, number, irc_f64_type(c->ctx));
    irc_call_runtime(&c->b, "irc_sparse_write_real",
                     IRC_VALUES(file, number, type->width < 64 ? c->yes : c->no, separator), NULL);
    return;
  }

  bool is_signed = type->signedness != IRC_UNSIGNED && !irc_is_i1(type);
  number = irc_convert_element(c, number, irc_i64_type(c->ctx));
  irc_call_runtime(&c->b, "irc_sparse_write_integer", IRC_VALUES(file, number, is_signed ? c->yes : c->no, separator),
                   NULL);
}

static void write_line(IrcCode *c, IrcValue *file, IrcValues numbers) {
  for (size_t i = 0; i < numbers.count; i++)
    write_number(c, file, numbers.items[i], i + 1 < numbers.count ? ' ' : '\n');
}

static IrcStatus lower_out(IrcSparseSite *site) {
  IrcCode *c = site->c;
  const IrcStorage *s = irc_storage_of(site, irc_sparse_tensor_out_tensor(site->op));
  IrcValue *path = irc_sparse_tensor_out_dest(site->op);
  IRC_TRY(check_file(c->ctx, site->op, path, s->element));
  if (s->element->width > 64) return irc_op_error(c->ctx, site->op, "cannot write integers of more than 64 bits");

  // The arrays of a slice, or of a loose level, hold more than the entries.
  IrcValue **count = irc_new_variable(c, c->zero);
  irc_open_walk(c, s, NULL);
  *count = irc_successor(c, *count);
  irc_close_scopes(c, 0);

  IrcValue *file = irc_call_runtime(&c->b, "irc_sparse_write_open", IRC_VALUES(path), path->type);
  write_line(c, file, IRC_VALUES(irc_const_index(&c->b, (int64_t)s->sizes.count), *count));
  write_line(c, file, s->sizes);

  IrcEntry entry = irc_open_walk(c, s, NULL);
  for (size_t dim = 0; dim < s->sizes.count; dim++)
    write_number(c, file, irc_successor(c, entry.coordinates.items[dim]), ' ');
  write_number(c, file, entry.value, '\n');
  irc_close_scopes(c, 0);

  irc_call_runtime(&c->b, "irc_sparse_write_close", IRC_VALUES(file), NULL);
  return irc_replace_with(site, IRC_NO_VALUES);
}

IrcSparseLowering *const irc_sparse_io_lowerings[IRC_OP_COUNT] = {
    [IRC_OP_SPARSE_TENSOR_PRINT] = lower_print,
    [IRC_OP_SPARSE_TENSOR_NEW] = lower_new,
    [IRC_OP_SPARSE_TENSOR_OUT] = lower_out,
};

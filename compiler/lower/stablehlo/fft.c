// A Fourier transform is a call of the runtime for each of its dimensions.
#include "runtime/numerics/fft.h"

#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/routines.h"

static const IrcType *complex_f64(IrcContext *ctx) { return irc_complex_type(ctx, irc_f64_type(ctx)); }

static IrcValue *new_work(IrcBuilder *b, IrcValue *length) {
  int64_t known;
  IrcValue *size = irc_match_int(length, &known) && known <= INT32_MAX
                       ? irc_const_index(b, irc_fft_work(known))
                       : irc_multiply_indices(b, length, irc_const_index(b, IRC_FFT_MOST_WORK));
  return irc_hlo_empty(b, IRC_VALUES(size), complex_f64(b->ctx));
}

// Along each dimension from `first` up to `end`.
static IrcValue *transform(IrcBuilder *b, IrcValue *data, size_t first, size_t end, bool is_inverse) {
  IrcValues sizes = irc_sizes_of(b, data);
  for (size_t dim = first; dim < end; dim++) {
    IrcValue *outer = irc_size_product(b, irc_values_slice(sizes, 0, dim));
    IrcValue *inner = irc_size_product(b, irc_values_from(sizes, dim + 1));
    IrcValue *direction = irc_flag(b, is_inverse);
    IrcValue *work = new_work(b, sizes.items[dim]);
    data = irc_run_routine(b, "irc_fft_complex", IRC_VALUES(outer, sizes.items[dim], inner, direction),
                           IRC_VALUES(data, work))
               .items[0];
  }
  return data;
}

// Between real rows of `length` and their spectra. The new rows have `size` elements.
static IrcValue *transform_rows(IrcBuilder *b, IrcValue *from, IrcValue *length, IrcValue *size) {
  bool is_inverse = irc_is_complex(from->type->element);
  IrcValues sizes = irc_sizes_of(b, from);
  IrcValue *rows = irc_size_product(b, irc_values_slice(sizes, 0, sizes.count - 1));

  IRC_LAST(sizes) = size;
  IrcValue *to = irc_hlo_empty(b, sizes, is_inverse ? irc_f64_type(b->ctx) : complex_f64(b->ctx));
  IrcValue *work = new_work(b, length);
  const char *routine = is_inverse ? "irc_fft_to_real" : "irc_fft_of_real";
  return irc_run_routine(b, routine, IRC_VALUES(rows, length, from), IRC_VALUES(to, work)).items[0];
}

static IrcStatus lower_fft(IrcBuilder *b, IrcOp *op) {
  IrcValue *operand = irc_stablehlo_fft_operand(op);
  IrcValue *data = irc_hlo_with_element(b, operand, irc_working_element(b->ctx, operand->type->element));
  IrcInts lengths = irc_stablehlo_fft_fft_length(op);
  size_t rank = irc_type_rank(operand->type), first = rank - lengths.count;
  int64_t type = irc_stablehlo_fft_fft_type(op);

  if (type == IRC_FFT_TYPE_FFT || type == IRC_FFT_TYPE_IFFT) {
    data = transform(b, data, first, rank, type == IRC_FFT_TYPE_IFFT);
  } else {
    IrcValue *length = irc_const_index(b, IRC_LAST(lengths));
    IrcValue *half = irc_const_index(b, IRC_LAST(lengths) ? IRC_LAST(lengths) / 2 + 1 : 0);
    IrcValue *given = irc_size_of_dim(b, operand, rank - 1), *wanted = type == IRC_FFT_TYPE_RFFT ? length : half;
    IRC_TRY(irc_require_equal(b, op, "rows that fit its length", IRC_VALUES(given), IRC_VALUES(wanted)));

    if (type == IRC_FFT_TYPE_RFFT) data = transform(b, transform_rows(b, data, length, half), first, rank - 1, false);
    else data = transform_rows(b, transform(b, data, first, rank - 1, true), length, length);
  }
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_with_element(b, data, irc_result(op)->type->element)));
}

IrcHloLowerings irc_hlo_fft_lowerings = {[IRC_OP_STABLEHLO_FFT] = lower_fft};

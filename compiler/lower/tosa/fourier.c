// fft2d and rfft2d: a discrete transform of the rows, and then of the columns, each from a table of its roots of unity.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/tosa/lowering.h"

typedef struct {
  IrcValue *real, *imaginary;
} Complex;

typedef struct {
  const IrcFormula *function;
  IrcValue *count;
  const IrcType *element;
} Roots;

static IrcValue *root_part(IrcBuilder *b, IrcValues indices, const void *data) {
  const Roots *roots = data;
  const IrcType *i64 = irc_i64_type(b->ctx);
  IrcValue *position = irc_convert_int(b, indices.items[0], i64, true);
  IrcValue *count = irc_convert_int(b, roots->count, i64, true);
  return irc_tosa_call(b, roots->function, IRC_VALUES(position, count), roots->element);
}

static IrcValue *table_of(IrcBuilder *b, Roots roots, IrcValue *input) {
  return irc_hlo_generate(b, IRC_VALUES(roots.count), roots.element, IRC_VALUES(input), root_part, &roots);
}

// The forward transform along `dim`, of which the first `kept` outputs are made.
static Complex transform(IrcBuilder *b, Complex input, size_t dim, IrcValue *kept) {
  enum { REAL, IMAGINARY, REAL_SUM, IMAGINARY_SUM };
  enum { TERM = IRC_TOSA_BATCHED_RANK, LOOP_COUNT };
  IrcContext *ctx = b->ctx;
  const IrcType *element = input.real->type->element;
  IrcValues sizes = irc_sizes_of(b, input.real);
  IrcValue *count = sizes.items[dim];
  IrcValue *cosines = table_of(b, (Roots){&irc_tosa_root_cosine_computes, count, element}, input.real);
  IrcValue *sines = table_of(b, (Roots){&irc_tosa_root_sine_computes, count, element}, input.real);

  sizes.items[dim] = kept;
  IrcValue *real_sums = irc_hlo_zeros(b, sizes, element), *imaginary_sums = irc_hlo_zeros(b, sizes, element);
  IrcAffines terms = irc_tosa_loops(ctx, 0, IRC_TOSA_BATCHED_RANK);
  const IrcAttr *output_map = irc_map_attr(ctx, LOOP_COUNT, 0, terms);
  terms.items[dim] = irc_affine_dim(ctx, TERM);
  const IrcAttr *input_map = irc_map_attr(ctx, LOOP_COUNT, 0, terms);

  IrcBuilder body;
  const bool is_reduction[LOOP_COUNT] = {[TERM] = true};
  IrcOp *generic = irc_begin_generic(b, IRC_VALUES(input.real, input.imaginary), IRC_VALUES(real_sums, imaginary_sums),
                                     IRC_ATTRS(input_map, input_map, output_map, output_map), is_reduction, &body);
  IrcValue *frequency = irc_linalg_index(&body, (int64_t)dim), *term = irc_linalg_index(&body, TERM);
  IrcValue *root = irc_arith_remui(&body, irc_arith_muli(&body, frequency, term), count);
  IrcValue *cosine = irc_tensor_extract(&body, cosines, IRC_VALUES(root));
  IrcValue *sine = irc_tensor_extract(&body, sines, IRC_VALUES(root));

  IrcValue **part = body.block->arguments.items, *minus_real = irc_arith_negf(&body, part[REAL]);
  IrcValue *real = irc_tosa_call(&body, &irc_tosa_add_rotated_computes,
                                 IRC_VALUES(part[REAL_SUM], part[REAL], cosine, part[IMAGINARY], sine), element);
  IrcValue *imaginary =
      irc_tosa_call(&body, &irc_tosa_add_rotated_computes,
                    IRC_VALUES(part[IMAGINARY_SUM], part[IMAGINARY], cosine, minus_real, sine), element);
  irc_linalg_yield(&body, IRC_VALUES(real, imaginary));
  return (Complex){generic->results[REAL], generic->results[IMAGINARY]};
}

// The inverse is the forward transform with the two parts swapped, before it and after.
static Complex swapped_if(bool condition, Complex z) { return condition ? (Complex){z.imaginary, z.real} : z; }

static IrcStatus lower_transform(IrcBuilder *b, IrcOp *op) {
  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  IrcValues sizes = irc_tosa_result_sizes(b, &space);
  const IrcType *element = irc_result(op)->type->element, *type = irc_tosa_sum_type(b->ctx, element);
  bool is_complex = op->id == IRC_OP_TOSA_FFT2D, is_inverse = is_complex && irc_tosa_fft2d_inverse(op);

  Complex z = {.real = irc_tosa_convert(b, irc_tosa_fft2d_input_real(op), type)};
  z.imaginary = is_complex ? irc_tosa_convert(b, irc_tosa_fft2d_input_imag(op), type)
                           : irc_hlo_zeros(b, irc_sizes_of(b, z.real), type);

  z = transform(b, swapped_if(is_inverse, z), IRC_TOSA_WIDTH, sizes.items[IRC_TOSA_WIDTH]);
  z = swapped_if(is_inverse, transform(b, z, IRC_TOSA_HEIGHT, sizes.items[IRC_TOSA_HEIGHT]));

  IrcValue *real = irc_tosa_convert(b, z.real, element);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(real, irc_tosa_convert(b, z.imaginary, element)));
}

IrcHloLowerings irc_tosa_fourier_lowerings = {
    [IRC_OP_TOSA_FFT2D] = lower_transform,
    [IRC_OP_TOSA_RFFT2D] = lower_transform,
};

/* Matrices of doubles, real or complex, stored by columns.
 *
 * Only the loops over a vector tell the two kinds apart, so each factorisation is written once, on complex scalars.
 * The compiler converts narrower types. A routine takes a batch of matrices that lie one after another, and `parts`,
 * the doubles in an element: 1 or 2.
 *
 * pcc miscompiles `f(g(a), h(b))` if `g` and `h` return structs, so the routines name one of the two first. */
#ifndef IRC_RT_NUMERICS_MATRIX_H
#define IRC_RT_NUMERICS_MATRIX_H

#include "runtime/numerics/scalar.h"

/* Adjacent elements. */
typedef struct irc_span {
  double *at;
  irc_index count, parts;
} irc_span;

typedef struct irc_matrix {
  double *at;
  irc_index rows, columns, parts;
  irc_index step; /* In doubles, from one column to the next. */
} irc_matrix;

IRC_INLINE irc_index irc_matrix_min(irc_index x, irc_index y) { return x < y ? x : y; }

/* Matrix `position` of a batch. */
IRC_INLINE irc_matrix irc_matrix_in(void *batch, irc_index position, irc_index rows, irc_index columns,
                                    irc_index parts) {
  irc_matrix a;
  a.rows = rows;
  a.columns = columns;
  a.parts = parts;
  a.step = rows * parts;
  a.at = (double *)batch + position * columns * a.step;
  return a;
}

/* What lies from that row and column on. */
IRC_INLINE irc_matrix irc_matrix_from(irc_matrix a, irc_index row, irc_index column) {
  a.rows -= row;
  a.columns -= column;
  if (a.columns) a.at += column * a.step + row * a.parts;
  return a;
}

/* A column, from `row` down. */
IRC_INLINE irc_span irc_matrix_below(irc_matrix a, irc_index row, irc_index column) {
  irc_span x;
  x.at = a.at + column * a.step + row * a.parts;
  x.count = a.rows - row;
  x.parts = a.parts;
  return x;
}

IRC_INLINE irc_span irc_span_first(irc_span x, irc_index count) {
  x.count = count;
  return x;
}

/* Elements. */

IRC_INLINE irc_scalar irc_span_get(irc_span x, irc_index i) {
  return irc_scalar_make(x.at[i * x.parts], x.parts == 2 ? x.at[2 * i + 1] : 0);
}

IRC_INLINE void irc_span_set(irc_span x, irc_index i, irc_scalar z) {
  x.at[i * x.parts] = z.re;
  if (x.parts == 2) x.at[2 * i + 1] = z.im;
}

IRC_INLINE irc_scalar irc_matrix_get(irc_matrix a, irc_index row, irc_index column) {
  return irc_span_get(irc_matrix_below(a, 0, column), row);
}

IRC_INLINE void irc_matrix_set(irc_matrix a, irc_index row, irc_index column, irc_scalar z) {
  irc_span_set(irc_matrix_below(a, 0, column), row, z);
}

/* Loops over a vector. The first span says how long they are. */

IRC_INLINE void irc_span_fill(irc_span x, double number) {
  for (irc_index i = 0; i < x.count * x.parts; i++) x.at[i] = number;
}

IRC_INLINE void irc_span_conjugate(irc_span x) {
  for (irc_index i = 0; x.parts == 2 && i < x.count; i++) x.at[2 * i + 1] = -x.at[2 * i + 1];
}

IRC_INLINE void irc_span_scale(irc_span x, irc_scalar factor) {
  for (irc_index i = 0; i < x.count; i++) irc_span_set(x, i, irc_scalar_mul(irc_span_get(x, i), factor));
}

IRC_INLINE void irc_span_divide(irc_span x, irc_scalar divisor) {
  for (irc_index i = 0; i < x.count; i++) irc_span_set(x, i, irc_scalar_div(irc_span_get(x, i), divisor));
}

/* Exchanges two columns, from `row` down. */
IRC_INLINE void irc_matrix_swap_columns(irc_matrix a, irc_index row, irc_index i, irc_index j) {
  const irc_span x = irc_matrix_below(a, row, i), y = irc_matrix_below(a, row, j);
  for (irc_index k = 0; k < x.count * x.parts; k++) {
    const double old = x.at[k];
    x.at[k] = y.at[k];
    y.at[k] = old;
  }
}

IRC_INLINE void irc_matrix_swap_rows(irc_matrix a, irc_index i, irc_index j) {
  for (irc_index k = 0; k < a.columns; k++) {
    const irc_scalar old = irc_matrix_get(a, i, k);
    irc_matrix_set(a, i, k, irc_matrix_get(a, j, k));
    irc_matrix_set(a, j, k, old);
  }
}

/* y -= factor * x. Nearly all the time goes here and in the dot product. */
IRC_INLINE void irc_span_subtract(irc_span y, irc_scalar factor, irc_span x) {
  if (y.parts == 1) {
    for (irc_index i = 0; i < y.count; i++) y.at[i] -= factor.re * x.at[i];
    return;
  }

  for (irc_index i = 0; i < 2 * y.count; i += 2) {
    const irc_scalar product = irc_scalar_mul(factor, irc_scalar_make(x.at[i], x.at[i + 1]));
    y.at[i] -= product.re;
    y.at[i + 1] -= product.im;
  }
}

/* The sum of conj(x) * y. The real part has four partial sums, so that no addition waits for the last. */
IRC_INLINE irc_scalar irc_span_dot(irc_span x, irc_span y) {
  const irc_index length = x.count * x.parts;
  double sums[4] = {0, 0, 0, 0}, imaginary = 0;
  irc_index i = 0;
  for (; i + 4 <= length; i += 4)
    for (int lane = 0; lane < 4; lane++) sums[lane] += x.at[i + lane] * y.at[i + lane];
  for (; i < length; i++) sums[0] += x.at[i] * y.at[i];

  for (i = 0; x.parts == 2 && i < length; i += 2) imaginary += x.at[i] * y.at[i + 1] - x.at[i + 1] * y.at[i];
  return irc_scalar_make((sums[0] + sums[1]) + (sums[2] + sums[3]), imaginary);
}

/* Of its doubles, by magnitude. NaN if any is. */
IRC_INLINE double irc_span_largest(irc_span x) {
  double largest = 0;
  for (irc_index i = 0; i < x.count * x.parts; i++) largest = irc_f64_maximum(largest, fabs(x.at[i]));
  return largest;
}

/* Divides by a power of two, so that the largest double comes near 1, and gives its exponent. */
IRC_INLINE int irc_span_normalize(irc_span x, double largest) {
  int exponent = 0;
  if (irc_libm_is_finite(largest)) (void)frexp(largest, &exponent);

  /* The whole factor may not be a double. */
  const double first = ldexp(1, -exponent / 2), second = ldexp(1, exponent / 2 - exponent);
  for (irc_index i = 0; i < x.count * x.parts; i++) x.at[i] = x.at[i] * first * second;
  return exponent;
}

/* Every element of a matrix that is not a part of a larger one. */
IRC_INLINE irc_span irc_matrix_elements(irc_matrix a) {
  return irc_span_first(irc_matrix_below(a, 0, 0), a.rows * a.columns);
}

#endif

/* The factorisations into triangular matrices, and solving with one. The results are laid out as LAPACK's.
 * Stack: 32 32
 * Provides: irc_triangular_ */
#ifndef IRC_RT_NUMERICS_TRIANGULAR_H
#define IRC_RT_NUMERICS_TRIANGULAR_H

#include "runtime/numerics/matrix.h"

/* The first of the largest elements, measured by |re| + |im|. */
IRC_INLINE irc_index irc_triangular_pivot(irc_span x) {
  irc_index best = 0;
  double largest = 0;
  for (irc_index i = 0; i < x.count; i++) {
    const irc_scalar z = irc_span_get(x, i);
    if (i && !(fabs(z.re) + fabs(z.im) > largest)) continue;
    best = i;
    largest = fabs(z.re) + fabs(z.im);
  }
  return best;
}

IRC_INLINE int32_t irc_triangular_lu_one(irc_matrix a, int32_t *swaps) {
  int32_t info = 0;
  for (irc_index k = 0; k < irc_matrix_min(a.rows, a.columns); k++) {
    const irc_index row = k + irc_triangular_pivot(irc_matrix_below(a, k, k));
    swaps[k] = (int32_t)(row + 1);
    irc_matrix_swap_rows(a, k, row);

    const irc_scalar pivot = irc_matrix_get(a, k, k);
    const irc_span multipliers = irc_matrix_below(a, k + 1, k);
    if (pivot.re != 0 || pivot.im != 0) irc_span_divide(multipliers, pivot);
    else if (!info) info = (int32_t)(k + 1);

    for (irc_index j = k + 1; j < a.columns; j++) {
      const irc_span column = irc_matrix_below(a, k + 1, j);
      irc_span_subtract(column, irc_matrix_get(a, k, j), multipliers);
    }
  }
  return info;
}

/* P A = L U, with partial pivoting. Step k swaps row k with the row in `swaps`. Those rows count from 1, as does
 * `info`, which is the first step with a zero pivot, or 0. */
IRC_INLINE void irc_triangular_lu(irc_index batch, irc_index parts, irc_index rows, irc_index columns, void *a,
                                  void *swaps, void *info) {
  for (irc_index i = 0; i < batch; i++)
    ((int32_t *)info)[i] = irc_triangular_lu_one(irc_matrix_in(a, i, rows, columns, parts),
                                                 (int32_t *)swaps + i * irc_matrix_min(rows, columns));
}

IRC_INLINE int32_t irc_triangular_cholesky_one(irc_matrix a) {
  for (irc_index j = 0; j < a.rows; j++) {
    const irc_span column = irc_matrix_below(a, j, j);
    for (irc_index k = 0; k < j; k++) {
      const irc_span earlier = irc_matrix_below(a, j, k);
      irc_span_subtract(column, irc_scalar_conj(irc_span_get(earlier, 0)), earlier);
    }

    const double square = irc_matrix_get(a, j, j).re;
    if (!(square > 0)) return (int32_t)(j + 1);

    const irc_scalar root = irc_scalar_make(sqrt(square), 0);
    irc_matrix_set(a, j, j, root);
    irc_span_divide(irc_matrix_below(a, j + 1, j), root);
  }
  return 0;
}

/* A = L L^H, in the lower triangle. `info` is the size of the first leading block that is not positive definite, or 0.
 * If `clears`, the other triangle becomes zero, and a factor that does not exist is NaN. */
IRC_INLINE void irc_triangular_cholesky(irc_index batch, irc_index parts, irc_index size, bool clears, void *a,
                                        void *info) {
  for (irc_index i = 0; i < batch; i++) {
    const irc_matrix factor = irc_matrix_in(a, i, size, size, parts);
    const int32_t failure = irc_triangular_cholesky_one(factor);
    ((int32_t *)info)[i] = failure;

    for (irc_index j = 0; clears && j < size; j++) {
      irc_span_fill(irc_span_first(irc_matrix_below(factor, 0, j), j), 0);
      if (failure) irc_span_fill(irc_matrix_below(factor, j, j), IRC_NAN);
    }
  }
}

IRC_INLINE void irc_triangular_substitute(irc_matrix a, bool is_lower, bool is_unit, irc_matrix x) {
  for (irc_index step = 0; step < a.rows; step++) {
    const irc_index k = is_lower ? step : a.rows - 1 - step;
    irc_scalar solved = irc_matrix_get(x, k, 0);
    if (!is_unit) solved = irc_scalar_div(solved, irc_matrix_get(a, k, k));
    irc_matrix_set(x, k, 0, solved);

    const irc_index first = is_lower ? k + 1 : 0;
    const irc_span unsolved = irc_span_first(irc_matrix_below(x, first, 0), a.rows - 1 - step);
    irc_span_subtract(unsolved, solved, irc_matrix_below(a, first, k));
  }
}

/* Replaces B by the X of A X = B, or of conj(A) X = B. Only one triangle of A is read, and not its diagonal if that
 * `is_unit`. */
IRC_INLINE void irc_triangular_solve(irc_index batch, irc_index parts, irc_index size, irc_index columns, bool is_lower,
                                     bool is_unit, bool conjugates, void *a, void *b) {
  for (irc_index i = 0; i < batch * columns; i++) {
    const irc_matrix x = irc_matrix_in(b, i, size, 1, parts);
    if (conjugates) irc_span_conjugate(irc_matrix_elements(x));
    irc_triangular_substitute(irc_matrix_in(a, i / columns, size, size, parts), is_lower, is_unit, x);
    if (conjugates) irc_span_conjugate(irc_matrix_elements(x));
  }
}

#endif

/* The eigenvalues and eigenvectors of a Hermitian matrix: reflectors make it real and tridiagonal, and the implicit
 * QR iteration makes that diagonal.
 * Stack: 32 32
 * Provides: irc_eigen_ */
#ifndef IRC_RT_NUMERICS_EIGEN_H
#define IRC_RT_NUMERICS_EIGEN_H

#include "runtime/numerics/band.h"

/* The elements of `work`, for each row of the matrix. */
enum { IRC_EIGEN_TAUS, IRC_EIGEN_BESIDE, IRC_EIGEN_COLUMN, IRC_EIGEN_WORK };

/* Fills the other triangle. */
IRC_INLINE void irc_eigen_mirror(irc_matrix a, bool is_lower) {
  for (irc_index j = 0; j < a.columns; j++) {
    irc_matrix_set(a, j, j, irc_scalar_make(irc_matrix_get(a, j, j).re, 0));
    for (irc_index i = 0; i < j; i++) {
      if (is_lower) irc_matrix_set(a, i, j, irc_scalar_conj(irc_matrix_get(a, j, i)));
      else irc_matrix_set(a, j, i, irc_scalar_conj(irc_matrix_get(a, i, j)));
    }
  }
}

/* A = Q T Q^H. Q replaces A, if the band wants vectors. */
IRC_INLINE void irc_eigen_tridiagonalize(irc_matrix a, const irc_band *band, irc_matrix work) {
  const irc_span taus = irc_span_first(irc_matrix_below(work, 0, IRC_EIGEN_TAUS), a.rows - 1);
  for (irc_index k = 0; k < taus.count; k++) {
    const irc_scalar tau = irc_householder_make(a, k + 1, k);
    const irc_span tail = irc_matrix_below(a, k + 2, k);
    const irc_matrix rest = irc_matrix_from(a, k + 1, k + 1);
    irc_householder_left(rest, irc_scalar_conj(tau), tail);
    irc_householder_right(rest, tau, tail, irc_matrix_below(work, 0, IRC_EIGEN_COLUMN));

    irc_span_set(taus, k, tau);
    band->beside[k] = irc_matrix_get(a, k + 1, k).re;
  }
  for (irc_index k = 0; k < a.rows; k++) band->diagonal[k] = irc_matrix_get(a, k, k).re;
  if (!band->left.rows) return;

  /* Each tail moves one column on, to lie just below the diagonal. */
  for (irc_index k = taus.count; k--;) irc_matrix_swap_columns(a, k + 2, k, k + 1);
  irc_householder_expand_inner(a, taus);
}

/* The first rotation is that of the shifted matrix. It makes a bulge outside the band, which the others chase off. */
IRC_INLINE void irc_eigen_sweep(const irc_band *band, irc_index first, irc_index last) {
  double *const d = band->diagonal, *const e = band->beside;
  double start = d[first] - irc_wilkinson_shift(d[last - 1], e[last - 1], d[last]), bulge = e[first];

  for (irc_index k = first; k < last; k++) {
    const irc_rotation r = irc_rotation_onto(k == first ? &start : e + k - 1, bulge);
    double below = e[k];
    irc_rotate(r, d + k, &below);
    irc_rotate(r, e + k, d + k + 1);
    irc_rotate(r, d + k, e + k);
    irc_rotate(r, &below, d + k + 1);
    irc_rotate_columns(r, band->left, k, k + 1);

    bulge = 0;
    if (k + 1 < last) irc_rotate(r, &bulge, e + k + 1);
  }
}

IRC_INLINE int32_t irc_eigen_solve(irc_matrix a, const irc_band *band, irc_matrix work) {
  const double largest = irc_span_largest(irc_matrix_elements(a));
  if (!irc_libm_is_finite(largest)) return irc_band_fail(band);

  const int exponent = irc_span_normalize(irc_matrix_elements(a), largest);
  irc_eigen_tridiagonalize(a, band, work);

  irc_index sweeps_left = IRC_BAND_SWEEPS_PER_VALUE * a.rows;
  for (irc_index last = a.rows - 1; last > 0;) {
    const irc_index first = irc_band_block_start(band, last);
    if (first == last) last--;
    else if (sweeps_left--) irc_eigen_sweep(band, first, last);
    else return irc_band_fail(band);
  }

  irc_band_finish(band, 1, exponent);
  return 0;
}

/* Reads one triangle of A. The real `values` ascend, and their vectors replace the columns of A if they are wanted.
 * `info` is 0 unless an element is not finite. */
IRC_INLINE void irc_eigen_hermitian(irc_index batch, irc_index parts, irc_index size, bool is_lower, bool wants_vectors,
                                    void *a, void *values, void *info, void *work) {
  const irc_matrix columns = irc_matrix_in(work, 0, size, IRC_EIGEN_WORK, parts);
  for (irc_index i = 0; i < batch; i++) {
    const irc_matrix matrix = irc_matrix_in(a, i, size, size, parts);
    irc_eigen_mirror(matrix, is_lower);

    irc_band band;
    band.diagonal = (double *)values + i * size;
    band.beside = irc_matrix_below(columns, 0, IRC_EIGEN_BESIDE).at;
    band.size = size;
    band.right = irc_matrix_in(work, 0, 0, size, parts);
    band.left = wants_vectors ? matrix : band.right;
    ((int32_t *)info)[i] = size ? irc_eigen_solve(matrix, &band, columns) : 0;
  }
}

#endif

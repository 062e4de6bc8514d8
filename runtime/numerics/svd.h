/* The singular value decomposition, after Golub and Kahan: reflectors make the matrix real and bidiagonal, and the
 * implicit QR iteration makes that diagonal.
 * Stack: 32 32
 * Provides: irc_svd_ */
#ifndef IRC_RT_NUMERICS_SVD_H
#define IRC_RT_NUMERICS_SVD_H

#include "runtime/numerics/band.h"

/* `work` has a copy of the matrix, and then these elements for each row or column of its longer side. */
enum { IRC_SVD_LEFT_TAUS, IRC_SVD_RIGHT_TAUS, IRC_SVD_BESIDE, IRC_SVD_ROW, IRC_SVD_COLUMN, IRC_SVD_WORK };

IRC_INLINE void irc_svd_copy(irc_span to, irc_span from) {
  for (irc_index i = 0; i < to.count * to.parts; i++) to.at[i] = from.at[i];
}

/* Clears row k beyond the element beside the diagonal. Its reflector is kept in the band's right vectors. */
IRC_INLINE void irc_svd_eliminate_row(irc_matrix a, irc_index k, const irc_band *band, irc_matrix work) {
  irc_matrix row = irc_matrix_from(work, 0, IRC_SVD_ROW);
  row.rows = a.columns;
  for (irc_index j = k + 1; j < a.columns; j++) irc_matrix_set(row, j, 0, irc_scalar_conj(irc_matrix_get(a, k, j)));

  const irc_scalar tau = irc_householder_make(row, k + 1, 0);
  const irc_span tail = irc_matrix_below(row, k + 2, 0), column = irc_matrix_below(work, 0, IRC_SVD_COLUMN);
  irc_householder_right(irc_matrix_from(a, k + 1, k + 1), tau, tail, column);

  band->beside[k] = irc_matrix_get(row, k + 1, 0).re;
  irc_matrix_set(work, k, IRC_SVD_RIGHT_TAUS, tau);
  if (band->right.rows) irc_svd_copy(irc_matrix_below(band->right, k + 2, k + 1), tail);
}

/* A = U B V^H, for a matrix that is not wider than it is tall. The band gets U and conj(V). */
IRC_INLINE void irc_svd_bidiagonalize(irc_matrix a, const irc_band *band, irc_matrix work) {
  for (irc_index k = 0; k < a.columns; k++) {
    irc_matrix_set(work, k, IRC_SVD_LEFT_TAUS, irc_householder_eliminate(a, k));
    band->diagonal[k] = irc_matrix_get(a, k, k).re;
    if (k + 1 < a.columns) irc_svd_eliminate_row(a, k, band, work);
  }
  if (!band->left.rows) return;

  const irc_span reflectors = irc_matrix_elements(a);
  irc_svd_copy(irc_span_first(irc_matrix_elements(band->left), reflectors.count), reflectors);
  irc_householder_expand(band->left, irc_span_first(irc_matrix_below(work, 0, IRC_SVD_LEFT_TAUS), a.columns));
  if (!a.columns) return;

  irc_householder_expand_inner(band->right,
                               irc_span_first(irc_matrix_below(work, 0, IRC_SVD_RIGHT_TAUS), a.columns - 1));
  irc_span_conjugate(irc_matrix_elements(band->right));
}

/* One step of the QR iteration on B^T B, which is never formed. */
IRC_INLINE void irc_svd_sweep(const irc_band *band, irc_index first, irc_index last) {
  double *const d = band->diagonal, *const e = band->beside;
  const double above = last - 1 > first ? e[last - 2] : 0;
  const double shift = irc_wilkinson_shift(d[last - 1] * d[last - 1] + above * above, d[last - 1] * e[last - 1],
                                           d[last] * d[last] + e[last - 1] * e[last - 1]);
  double start = d[first] * d[first] - shift, bulge = d[first] * e[first];

  for (irc_index k = first; k < last; k++) {
    const irc_rotation right = irc_rotation_onto(k == first ? &start : e + k - 1, bulge);
    bulge = 0;
    irc_rotate(right, d + k, e + k);
    irc_rotate(right, &bulge, d + k + 1);
    irc_rotate_columns(right, band->right, k, k + 1);

    const irc_rotation left = irc_rotation_onto(d + k, bulge);
    bulge = 0;
    irc_rotate(left, e + k, d + k + 1);
    if (k + 1 < last) irc_rotate(left, &bulge, e + k + 1);
    irc_rotate_columns(left, band->left, k, k + 1);
  }
}

/* A zero on the diagonal would stall the sweeps. If the block has one before its end, this clears the rest of that
 * row, which splits the block. */
IRC_INLINE bool irc_svd_split_at_zero(const irc_band *band, irc_index first, irc_index last) {
  irc_index row = first;
  while (row < last && fabs(band->diagonal[row]) > IRC_EPSILON / 2) row++;
  if (row == last) return false;

  double bulge = band->beside[row];
  band->diagonal[row] = band->beside[row] = 0;
  for (irc_index k = row + 1; k <= last; k++) {
    const irc_rotation r = irc_rotation_onto(band->diagonal + k, bulge);
    bulge = 0;
    if (k < last) irc_rotate(r, band->beside + k, &bulge);
    irc_rotate_columns(r, band->left, k, row);
  }
  return true;
}

IRC_INLINE int32_t irc_svd_of_tall(irc_matrix a, const irc_band *band, irc_matrix work) {
  const double largest = irc_span_largest(irc_matrix_elements(a));
  if (!irc_libm_is_finite(largest)) return irc_band_fail(band);

  const int exponent = irc_span_normalize(irc_matrix_elements(a), largest);
  irc_svd_bidiagonalize(a, band, work);

  irc_index sweeps_left = IRC_BAND_SWEEPS_PER_VALUE * a.columns;
  for (irc_index last = a.columns - 1; last > 0;) {
    const irc_index first = irc_band_block_start(band, last);
    if (first == last) last--;
    else if (!sweeps_left--) return irc_band_fail(band);
    else if (!irc_svd_split_at_zero(band, first, last)) irc_svd_sweep(band, first, last);
  }

  for (irc_index k = 0; k < a.columns; k++) {
    const irc_span vector = irc_matrix_below(band->right, 0, k);
    if (band->diagonal[k] < 0) irc_span_scale(vector, irc_scalar_make(-1, 0));
    band->diagonal[k] = fabs(band->diagonal[k]);
  }
  irc_band_finish(band, -1, exponent);
  return 0;
}

/* A = L diag(values) R^T, where the real `values` descend. L and R are U and conj(V), so the transpose of a wide matrix
 * only exchanges them. Each has a column for every value, or is square, or has no columns if neither is wanted.
 * `info` is 0 unless an element is not finite. */
IRC_INLINE void irc_svd_factor(irc_index batch, irc_index parts, irc_index rows, irc_index columns,
                               irc_index left_columns, irc_index right_columns, void *a, void *values, void *left,
                               void *right, void *info, void *work) {
  const bool is_wide = rows < columns, wants_vectors = left_columns || right_columns;
  const irc_matrix tall = irc_matrix_in(work, 0, is_wide ? columns : rows, is_wide ? rows : columns, parts);
  const irc_matrix vectors = irc_matrix_in(tall.at + rows * columns * parts, 0, tall.rows, IRC_SVD_WORK, parts);

  for (irc_index i = 0; i < batch; i++) {
    const irc_matrix given = irc_matrix_in(a, i, rows, columns, parts);
    for (irc_index j = 0; j < columns; j++)
      for (irc_index k = 0; k < rows; k++)
        irc_matrix_set(tall, is_wide ? j : k, is_wide ? k : j, irc_matrix_get(given, k, j));

    const irc_matrix l = irc_matrix_in(left, i, wants_vectors ? rows : 0, left_columns, parts);
    const irc_matrix r = irc_matrix_in(right, i, wants_vectors ? columns : 0, right_columns, parts);
    irc_band band;
    band.diagonal = (double *)values + i * tall.columns;
    band.beside = irc_matrix_below(vectors, 0, IRC_SVD_BESIDE).at;
    band.size = tall.columns;
    band.left = is_wide ? r : l;
    band.right = is_wide ? l : r;
    ((int32_t *)info)[i] = irc_svd_of_tall(tall, &band, vectors);
  }
}

#endif

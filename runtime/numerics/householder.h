/* Householder reflectors, and the QR factorisation. The results are laid out as LAPACK's.
 *
 * A reflector is H = I - tau v v^H. The first element of v is 1 and is not stored; the others are its `tail`.
 * Stack: 32 32
 * Provides: irc_householder_ */
#ifndef IRC_RT_NUMERICS_HOUSEHOLDER_H
#define IRC_RT_NUMERICS_HOUSEHOLDER_H

#include "runtime/numerics/matrix.h"

/* Finds the H for which H^H takes the column, from `row` down, to a real number above zeros. Stores that number, and
 * the tail in place of the zeros. Gives tau. */
IRC_INLINE irc_scalar irc_householder_make(irc_matrix a, irc_index row, irc_index column) {
  const irc_span x = irc_matrix_below(a, row, column), tail = irc_matrix_below(a, row + 1, column);
  if (irc_span_get(x, 0).im == 0 && irc_span_largest(tail) == 0) return irc_scalar_make(0, 0);

  const int exponent = irc_span_normalize(x, irc_span_largest(x));
  const irc_scalar head = irc_span_get(x, 0);
  const double image = -copysign(sqrt(irc_span_dot(x, x).re), head.re);

  irc_span_divide(tail, irc_scalar_make(head.re - image, head.im));
  irc_span_set(x, 0, irc_scalar_make(ldexp(image, exponent), 0));
  return irc_scalar_make((image - head.re) / image, -head.im / image);
}

/* A = H A. For H^H, conjugate tau. */
IRC_INLINE void irc_householder_left(irc_matrix a, irc_scalar tau, irc_span tail) {
  for (irc_index j = 0; (tau.re != 0 || tau.im != 0) && j < a.columns; j++) {
    const irc_scalar head = irc_matrix_get(a, 0, j);
    const irc_span rest = irc_matrix_below(a, 1, j);
    const irc_scalar factor = irc_scalar_mul(tau, irc_scalar_add(head, irc_span_dot(tail, rest)));
    irc_matrix_set(a, 0, j, irc_scalar_sub(head, factor));
    irc_span_subtract(rest, factor, tail);
  }
}

/* Of v. */
IRC_INLINE irc_scalar irc_householder_element(irc_span tail, irc_index i) {
  if (!i) return irc_scalar_make(1, 0);
  return irc_span_get(tail, i - 1);
}

/* A = A H. `work` has room for a column. */
IRC_INLINE void irc_householder_right(irc_matrix a, irc_scalar tau, irc_span tail, irc_span work) {
  const irc_span image = irc_span_first(work, a.rows);
  irc_span_fill(image, 0);
  for (irc_index j = 0; j < a.columns; j++) {
    const irc_scalar minus_v = irc_scalar_neg(irc_householder_element(tail, j));
    irc_span_subtract(image, minus_v, irc_matrix_below(a, 0, j));
  }

  for (irc_index j = 0; j < a.columns; j++) {
    const irc_scalar factor = irc_scalar_mul(tau, irc_scalar_conj(irc_householder_element(tail, j)));
    irc_span_subtract(irc_matrix_below(a, 0, j), factor, image);
  }
}

/* Clears column k below the diagonal, and reflects the columns after it. Gives tau. */
IRC_INLINE irc_scalar irc_householder_eliminate(irc_matrix a, irc_index k) {
  const irc_scalar tau = irc_householder_make(a, k, k);
  const irc_span tail = irc_matrix_below(a, k + 1, k);
  const irc_matrix rest = irc_matrix_from(a, k, k + 1);
  irc_householder_left(rest, irc_scalar_conj(tau), tail);
  return tau;
}

/* Replaces the tails below the diagonal by the first columns of their reflectors' product. It goes from the last
 * column to the first, so each tail is used before its column is overwritten. */
IRC_INLINE void irc_householder_expand(irc_matrix a, irc_span taus) {
  for (irc_index k = a.columns; k--;) {
    const irc_scalar tau = k < taus.count ? irc_span_get(taus, k) : irc_scalar_make(0, 0);
    const irc_span tail = irc_matrix_below(a, k + 1, k);
    irc_householder_left(irc_matrix_from(a, k, k + 1), tau, tail);

    irc_span_fill(irc_span_first(irc_matrix_below(a, 0, k), k), 0);
    irc_matrix_set(a, k, k, irc_scalar_make(1 - tau.re, -tau.im));
    if (k < taus.count) irc_span_scale(tail, irc_scalar_neg(tau));
    else irc_span_fill(tail, 0);
  }
}

/* The same for a square matrix whose first row and column no reflector touches. */
IRC_INLINE void irc_householder_expand_inner(irc_matrix a, irc_span taus) {
  irc_householder_expand(irc_matrix_from(a, 1, 1), taus);
  irc_span_fill(irc_matrix_below(a, 0, 0), 0);
  for (irc_index j = 0; j < a.columns; j++) irc_matrix_set(a, 0, j, irc_scalar_make(j == 0, 0));
}

/* A = Q R. R replaces the upper triangle, and the tails of Q's reflectors the rest. */
IRC_INLINE void irc_householder_qr(irc_index batch, irc_index parts, irc_index rows, irc_index columns, void *a,
                                   void *taus) {
  const irc_index count = irc_matrix_min(rows, columns);
  const irc_matrix all_taus = irc_matrix_in(taus, 0, count, batch, parts);
  for (irc_index i = 0; i < batch; i++)
    for (irc_index k = 0; k < count; k++)
      irc_matrix_set(all_taus, k, i, irc_householder_eliminate(irc_matrix_in(a, i, rows, columns, parts), k));
}

/* Replaces `count` reflectors by Q. It needs count <= columns <= rows. */
IRC_INLINE void irc_householder_product(irc_index batch, irc_index parts, irc_index rows, irc_index columns,
                                        irc_index count, void *taus, void *a) {
  for (irc_index i = 0; i < batch; i++) {
    const irc_span own_taus = irc_matrix_elements(irc_matrix_in(taus, i, count, 1, parts));
    irc_householder_expand(irc_matrix_in(a, i, rows, columns, parts), own_taus);
  }
}

#endif

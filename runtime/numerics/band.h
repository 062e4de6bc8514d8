/* What eigenvalues and singular values share: a real matrix of two diagonals, which plane rotations make diagonal.
 * Its elements are at most about 1, so their squares do not overflow. */
#ifndef IRC_RT_NUMERICS_BAND_H
#define IRC_RT_NUMERICS_BAND_H

#include "runtime/numerics/householder.h"

/* A value usually takes two or three. */
enum { IRC_BAND_SWEEPS_PER_VALUE = 60 };

typedef struct irc_band {
  double *diagonal, *beside; /* beside[k] couples k and k + 1. */
  irc_index size;
  irc_matrix left, right; /* Their columns follow the rotations. One that is not wanted has no rows. */
} irc_band;

typedef struct irc_rotation {
  double cosine, sine;
} irc_rotation;

/* The rotation that takes (*x, y) to (its length, 0). That length replaces *x. */
IRC_INLINE irc_rotation irc_rotation_onto(double *x, double y) {
  /* Subnormal numbers have too few digits to give a cosine and a sine whose squares add up to 1. */
  const double scale = fabs(*x) + fabs(y) < 0x1p-900 ? 0x1p200 : 1, length = hypot(*x * scale, y * scale);
  irc_rotation r;
  r.cosine = length == 0 ? 1 : *x * scale / length;
  r.sine = length == 0 ? 0 : y * scale / length;
  *x = length / scale;
  return r;
}

IRC_INLINE void irc_rotate(irc_rotation r, double *x, double *y) {
  const double old_x = *x, old_y = *y;
  *x = irc_rounded(r.cosine * old_x) + irc_rounded(r.sine * old_y);
  *y = irc_rounded(r.cosine * old_y) - irc_rounded(r.sine * old_x);
}

IRC_INLINE void irc_rotate_columns(irc_rotation r, irc_matrix a, irc_index i, irc_index j) {
  double *const x = irc_matrix_below(a, 0, i).at, *const y = irc_matrix_below(a, 0, j).at;
  for (irc_index k = 0; k < a.rows * a.parts; k++) irc_rotate(r, x + k, y + k);
}

/* The eigenvalue of [a b; b c] that is nearer to c. */
IRC_INLINE double irc_wilkinson_shift(double a, double b, double c) {
  const double half_gap = (a - c) / 2;
  return b == 0 ? c : c - b / (half_gap + copysign(hypot(half_gap, b), half_gap)) * b;
}

/* Where the block that ends at `last` starts: after the nearest coupling that is negligible, which becomes zero. */
IRC_INLINE irc_index irc_band_block_start(const irc_band *band, irc_index last) {
  irc_index k = last;
  for (; k; k--) {
    const double scale = fabs(band->diagonal[k - 1]) + fabs(band->diagonal[k]);
    if (fabs(band->beside[k - 1]) <= IRC_EPSILON * (scale / 2 + IRC_EPSILON)) break;
  }
  if (k) band->beside[k - 1] = 0;
  return k;
}

/* Sorts the diagonal, with its vectors: up if `direction` is 1, and down if it is -1. Then undoes the scaling. */
IRC_INLINE void irc_band_finish(const irc_band *band, double direction, int exponent) {
  double *const values = band->diagonal;
  for (irc_index k = 0; k < band->size; k++) {
    irc_index best = k;
    for (irc_index i = k + 1; i < band->size; i++)
      if (direction * values[i] < direction * values[best]) best = i;

    const double value = values[best];
    values[best] = values[k];
    values[k] = ldexp(value, exponent);
    irc_matrix_swap_columns(band->left, 0, k, best);
    irc_matrix_swap_columns(band->right, 0, k, best);
  }
}

/* Makes every result NaN, and gives the `info` of a failure. */
IRC_INLINE int32_t irc_band_fail(const irc_band *band) {
  for (irc_index k = 0; k < band->size; k++) band->diagonal[k] = IRC_NAN;
  irc_span_fill(irc_matrix_elements(band->left), IRC_NAN);
  irc_span_fill(irc_matrix_elements(band->right), IRC_NAN);
  return 1;
}

#endif

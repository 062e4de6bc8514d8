/* The discrete Fourier transform, in O(n log n) at every length. A length whose prime factors are small takes
 * Stockham's algorithm. Any other becomes a convolution of a power of two, by Bluestein's.
 * Stack: 512 512
 * Provides: irc_fft_ */
#ifndef IRC_RT_NUMERICS_FFT_H
#define IRC_RT_NUMERICS_FFT_H

#include "runtime/numerics/scalar.h"

enum {
  IRC_FFT_LARGEST_RADIX = 31,
  IRC_FFT_MOST_WORK = 17 /* irc_fft_work(n) is at most this many times n. */
};

/* The arrays are parts of the caller's `work`. */
typedef struct irc_fft_plan {
  irc_index length, padded;
  irc_scalar *roots, *line, *spare; /* Each of the padded length. */
  irc_scalar *filter, *chirp;       /* Only Bluestein's algorithm has these. */
} irc_fft_plan;

/* The factor that the next pass takes out of `n`, or 0 if none is small enough. */
IRC_INLINE int irc_fft_radix(int64_t n) {
  if (n % 4 == 0) return 4;
  for (int radix = 2; radix <= IRC_FFT_LARGEST_RADIX; radix++)
    if (n % radix == 0) return radix;
  return 0;
}

IRC_INLINE int64_t irc_fft_padded_length(int64_t n) {
  int64_t rest = n, padded = 1;
  while (rest > 1 && irc_fft_radix(rest)) rest /= irc_fft_radix(rest);
  if (rest <= 1) return n;

  while (padded < 2 * n - 1) padded *= 2;
  return padded;
}

/* In complex numbers. */
IRC_INLINE int64_t irc_fft_work(int64_t n) {
  const int64_t padded = irc_fft_padded_length(n);
  return padded == n ? 3 * n : 4 * padded + n;
}

/* exp(-2 pi i k / n). The angle is taken from the nearest axis, so the roots on the axes are exact. */
IRC_INLINE irc_scalar irc_fft_root(int64_t k, int64_t n) {
  const int64_t quarters = (4 * k + n / 2) / n;
  const double angle = IRC_PI / 2 * ((double)(4 * k - quarters * n) / (double)n);
  const irc_scalar near = irc_scalar_make(cos(angle), -sin(angle));
  const irc_scalar turned = quarters & 1 ? irc_scalar_make(near.im, -near.re) : near;
  return quarters & 2 ? irc_scalar_neg(turned) : turned;
}

/* A transform of `radix` elements of x, which are `gap` apart. The roots of that order are `gap` apart too. */
IRC_INLINE void irc_fft_butterfly(int radix, const irc_scalar *x, irc_index gap, const irc_scalar *roots,
                                  irc_scalar *y) {
  if (radix == 2) {
    y[0] = irc_scalar_add(x[0], x[gap]);
    y[1] = irc_scalar_sub(x[0], x[gap]);
  } else if (radix == 4) {
    const irc_scalar even_sum = irc_scalar_add(x[0], x[2 * gap]), even_gap = irc_scalar_sub(x[0], x[2 * gap]);
    const irc_scalar odd_sum = irc_scalar_add(x[gap], x[3 * gap]), odd_gap = irc_scalar_sub(x[gap], x[3 * gap]);
    const irc_scalar turned = irc_scalar_make(odd_gap.im, -odd_gap.re);
    y[0] = irc_scalar_add(even_sum, odd_sum);
    y[1] = irc_scalar_add(even_gap, turned);
    y[2] = irc_scalar_sub(even_sum, odd_sum);
    y[3] = irc_scalar_sub(even_gap, turned);
  } else {
    for (int k = 0; k < radix; k++) {
      y[k] = x[0];
      for (int j = 1, power = 0; j < radix; j++) {
        power += power + k < radix ? k : k - radix;
        y[k] = irc_scalar_add(y[k], irc_scalar_mul(x[j * gap], roots[power * gap]));
      }
    }
  }
}

/* Transforms the whole padded line. Before each pass, it holds `stride` interleaved transforms that are yet to do. */
IRC_INLINE void irc_fft_stockham(irc_fft_plan *plan) {
  for (irc_index stride = 1; stride < plan->padded;) {
    const int radix = irc_fft_radix(plan->padded / stride);
    const irc_index gap = plan->padded / radix;
    irc_scalar *const from = plan->line, *const to = plan->spare;

    for (irc_index start = 0; start < gap; start += stride) {
      for (irc_index i = 0; i < stride; i++) {
        irc_scalar y[IRC_FFT_LARGEST_RADIX];
        irc_fft_butterfly(radix, from + start + i, gap, plan->roots, y);
        for (int k = 0; k < radix; k++)
          to[start * radix + k * stride + i] = start && k ? irc_scalar_mul(y[k], plan->roots[start * k]) : y[k];
      }
    }

    plan->line = to;
    plan->spare = from;
    stride *= radix;
  }
}

IRC_INLINE void irc_fft_prepare(irc_fft_plan *plan, irc_index n, irc_scalar *work) {
  const irc_index padded = (irc_index)irc_fft_padded_length(n);
  plan->length = n;
  plan->padded = padded;
  plan->roots = work;
  plan->line = work + padded;
  plan->spare = work + 2 * padded;
  plan->filter = plan->chirp = work + 3 * padded;
  for (irc_index k = 0; k < padded; k++) plan->roots[k] = irc_fft_root(k, padded);
  if (padded == n) return;

  /* The chirp is exp(-pi i k^2 / n), and the filter is the transform of its conjugate, laid out as a cycle. */
  plan->chirp += padded;
  for (irc_index k = 0; k < padded; k++) plan->line[k] = irc_scalar_make(0, 0);
  for (int64_t k = 0, square = 0; k < n; k++) {
    plan->chirp[k] = irc_fft_root(square, 2 * (int64_t)n);
    plan->line[k] = plan->line[(padded - k) % padded] = irc_scalar_conj(plan->chirp[k]);
    square = (square + 2 * k + 1) % (2 * (int64_t)n);
  }

  irc_fft_stockham(plan);
  for (irc_index k = 0; k < padded; k++)
    plan->filter[k] = irc_scalar_div(plan->line[k], irc_scalar_make((double)padded, 0));
}

/* The forward transform of the line. An inverse one is the same between two conjugations. */
IRC_INLINE void irc_fft_line(irc_fft_plan *plan) {
  if (plan->padded == plan->length) {
    irc_fft_stockham(plan);
    return;
  }

  for (irc_index k = 0; k < plan->padded; k++)
    plan->line[k] = k < plan->length ? irc_scalar_mul(plan->line[k], plan->chirp[k]) : irc_scalar_make(0, 0);
  irc_fft_stockham(plan);

  for (irc_index k = 0; k < plan->padded; k++)
    plan->line[k] = irc_scalar_conj(irc_scalar_mul(plan->line[k], plan->filter[k]));
  irc_fft_stockham(plan);

  for (irc_index k = 0; k < plan->length; k++)
    plan->line[k] = irc_scalar_mul(irc_scalar_conj(plan->line[k]), plan->chirp[k]);
}

/* Transforms the middle dimension of complex `data`, whose shape is [outer, n, inner]. */
IRC_INLINE void irc_fft_complex(irc_index outer, irc_index n, irc_index inner, bool is_inverse, void *data,
                                void *work) {
  irc_fft_plan plan;
  irc_fft_prepare(&plan, n, (irc_scalar *)work);
  const double sign = is_inverse ? -1 : 1, divisor = is_inverse ? (double)n : 1;

  for (irc_index i = 0; n && i < outer * inner; i++) {
    irc_scalar *const x = (irc_scalar *)data + (i / inner * n * inner + i % inner);
    for (irc_index k = 0; k < n; k++) plan.line[k] = irc_scalar_make(x[k * inner].re, sign * x[k * inner].im);
    irc_fft_line(&plan);
    for (irc_index k = 0; k < n; k++)
      x[k * inner] = irc_scalar_make(plan.line[k].re / divisor, sign * plan.line[k].im / divisor);
  }
}

/* From rows of n real numbers to the first n / 2 + 1 elements of their transforms. */
IRC_INLINE void irc_fft_of_real(irc_index rows, irc_index n, const void *signal, void *spectrum, void *work) {
  irc_fft_plan plan;
  irc_fft_prepare(&plan, n, (irc_scalar *)work);

  for (irc_index i = 0; n && i < rows; i++) {
    for (irc_index k = 0; k < n; k++) plan.line[k] = irc_scalar_make(((const double *)signal)[i * n + k], 0);
    irc_fft_line(&plan);
    for (irc_index k = 0; k <= n / 2; k++) ((irc_scalar *)spectrum)[i * (n / 2 + 1) + k] = plan.line[k];
  }
}

/* The inverse of that. */
IRC_INLINE void irc_fft_to_real(irc_index rows, irc_index n, const void *spectrum, void *signal, void *work) {
  irc_fft_plan plan;
  irc_fft_prepare(&plan, n, (irc_scalar *)work);

  for (irc_index i = 0; n && i < rows; i++) {
    const irc_scalar *const half = (const irc_scalar *)spectrum + i * (n / 2 + 1);
    for (irc_index k = 0; k < n; k++) plan.line[k] = k <= n / 2 ? irc_scalar_conj(half[k]) : half[n - k];
    irc_fft_line(&plan);
    for (irc_index k = 0; k < n; k++) ((double *)signal)[i * n + k] = plan.line[k].re / (double)n;
  }
}

#endif

/* One block of a matrix product or a convolution: c[row, column] += a[row, k] * b[k, column], in the order of k.
 * A row is two indices and k is three, each with its own step in each operand, which covers any layout, stride and
 * dilation. A panel of b is packed on the stack. a is read where it is, a few rows at a time.
 * The `fused` kernels are for ops whose flags let a product and its sum be rounded once.
 * Stack: 1408 75776
 * Provides: irc_contract_ */
#ifndef IRC_RT_CONTRACT_H
#define IRC_RT_CONTRACT_H

#include "runtime/kernels/transpose.h"

/* A tile of c is held in registers: a few rows of a panel's width. A whole panel stays in the second-level cache. */
#if !IRC_SIMD_BYTES
#define IRC_CONTRACT_WIDEST(T) (16 / sizeof(T))
#define IRC_CONTRACT_ROWS 4
#elif IRC_GNU || IRC_SIMD_BYTES == 16
#define IRC_CONTRACT_WIDEST(T) (IRC_SIMD_BYTES * IRC_SIMD_REGISTERS / 8 / sizeof(T))
#define IRC_CONTRACT_ROWS (IRC_GNU ? 6 : 4)
#else
/* gcc unrolls a loop of 16 trips or fewer too early to vectorise it. */
#define IRC_CONTRACT_WIDEST(T) 32
#define IRC_CONTRACT_ROWS (IRC_SIMD_BYTES == 64 ? 6 : 3)
#endif
#define IRC_CONTRACT_DEPTH (IRC_SIMD_BYTES ? 256 : 32)
/* Narrower tiles are for the last columns. */
#define IRC_CONTRACT_NARROWEST (IRC_SIMD_BYTES ? IRC_SIMD_REGISTERS / 8 : 1)

/* Each row has its own array, since compilers leave an array of arrays in memory. */
#define IRC_CONTRACT_START_ROW(name, r) \
  const irc_contract_stored_##name *const a##r = a[r]; \
  irc_contract_vector_##name sums##r[VECTORS]; \
  IRC_CONTRACT_COPY(sums##r, from[r]);
#define IRC_CONTRACT_FINISH_ROW(name, r) IRC_CONTRACT_COPY(to[r], sums##r);
#define IRC_CONTRACT_READ_FACTOR(name, r) \
  irc_contract_number_##name factor##r; \
  memcpy(&factor##r, a##r + at, sizeof factor##r);
/* The cast rounds the product where floats are computed as doubles. */
#define IRC_CONTRACT_UPDATE_ONE(name, r) \
  { \
    irc_contract_vector_##name across; \
    memcpy(&across, b + k * b_step + j * LANES, sizeof across); \
    sums##r[j] += (irc_contract_vector_##name)(factor##r * across); \
  }
#define IRC_CONTRACT_UPDATE_ROW(name, r) \
  IRC_SIMD_UNROLL for (irc_index j = 0; j < VECTORS; j++) IRC_CONTRACT_UPDATE_ONE(name, r)

#if IRC_CONTRACT_ROWS == 6
#define IRC_CONTRACT_EACH_ROW(X, name) X(name, 0) X(name, 1) X(name, 2) X(name, 3) X(name, 4) X(name, 5)
#elif IRC_CONTRACT_ROWS == 4
#define IRC_CONTRACT_EACH_ROW(X, name) X(name, 0) X(name, 1) X(name, 2) X(name, 3)
#else
#define IRC_CONTRACT_EACH_ROW(X, name) X(name, 0) X(name, 1) X(name, 2)
#endif

#if IRC_GNU && IRC_SIMD_BYTES
#define IRC_CONTRACT_COPY(to, from) \
  IRC_SIMD_UNROLL for (size_t at = 0; at < sizeof sums0; at += sizeof *sums0) \
      memcpy((char *)(to) + at, (const char *)(from) + at, sizeof *sums0)
#else
#define IRC_CONTRACT_COPY(to, from) memcpy(to, from, sizeof sums0)
#endif

/* From plain C, clang keeps the sums in registers only with the rows innermost, and gcc only with them outermost. */
#if defined(__clang__) && !IRC_GNU
#define IRC_CONTRACT_UPDATE(name) \
  for (irc_index j = 0; j < VECTORS; j++) { \
    IRC_CONTRACT_EACH_ROW(IRC_CONTRACT_UPDATE_ONE, name) \
  }
#else
#define IRC_CONTRACT_UPDATE(name) IRC_CONTRACT_EACH_ROW(IRC_CONTRACT_UPDATE_ROW, name)
#endif

/* What lets one function fuse where the target can: an attribute before it, or a pragma at the start of its body.
 * gcc inlines nothing into a function with that attribute, so a tile calls none. Before gcc 12 it drops other flags. */
#define IRC_CONTRACT_EXACT_FUNCTION
#define IRC_CONTRACT_EXACT_BODY
#if IRC_GNU && IRC_GCC >= 12 && defined(__FP_FAST_FMAF)
#define IRC_CONTRACT_FUSED_FUNCTION __attribute__((optimize("fp-contract=fast")))
#else
#define IRC_CONTRACT_FUSED_FUNCTION
#endif
#if IRC_GNU && defined(__clang__)
#define IRC_CONTRACT_FUSED_BODY _Pragma("clang fp contract(fast)")
#else
#define IRC_CONTRACT_FUSED_BODY
#endif

/* A tile that is 1/PART of a panel wide. */
#define IRC_CONTRACT_DEFINE_TILE(name, Stored, ROUNDING, PART) \
  IRC_CONTRACT_##ROUNDING##_FUNCTION IRC_SIMD_FUNCTION IRC_INLINE void irc_contract_tile##PART##_##name( \
      Stored *const *to, const Stored *const *from, const Stored *const *a, const irc_index *a_offsets, \
      const Stored *b, irc_index b_step, irc_index depth) { \
    IRC_CONTRACT_##ROUNDING##_BODY enum { LANES = sizeof(irc_contract_vector_##name) / sizeof(Stored) }; \
    enum { VECTORS = (IRC_CONTRACT_WIDEST(Stored) / LANES + (PART) - 1) / (PART) }; \
    IRC_CONTRACT_EACH_ROW(IRC_CONTRACT_START_ROW, name) \
    for (irc_index k = 0; k < depth; k++) { \
      const irc_index at = a_offsets[k]; \
      IRC_CONTRACT_EACH_ROW(IRC_CONTRACT_READ_FACTOR, name) \
      IRC_CONTRACT_UPDATE(name) \
    } \
    IRC_CONTRACT_EACH_ROW(IRC_CONTRACT_FINISH_ROW, name) \
  }

#define IRC_CONTRACT_COPY_RUNS(to, from, count, RUN) \
  for (irc_index j = 0; j < (count); j += (RUN)) { \
    const irc_index at = j + (RUN) <= (count) ? j : (count) - (RUN); \
    memcpy((to) + at, (from) + at, (RUN) * sizeof *(to)); \
  }

/* A position among the three indices of k, innermost last. */
typedef struct {
  irc_index sizes[3], a_steps[3], b_steps[3], at[3];
} irc_contract_depth;

/* Gives the offsets of the next values of k, and returns how many there are. */
IRC_INLINE irc_index irc_contract_advance(irc_contract_depth *k, irc_index *a_offsets, irc_index *b_offsets) {
  irc_index count = 0;
  while (count < IRC_CONTRACT_DEPTH && k->at[0] < k->sizes[0]) {
    const irc_index a = k->at[0] * k->a_steps[0] + k->at[1] * k->a_steps[1];
    const irc_index b = k->at[0] * k->b_steps[0] + k->at[1] * k->b_steps[1];
    irc_index inner = k->at[2];
    for (; count < IRC_CONTRACT_DEPTH && inner < k->sizes[2]; count++, inner++) {
      a_offsets[count] = a + inner * k->a_steps[2];
      b_offsets[count] = b + inner * k->b_steps[2];
    }
    k->at[2] = inner < k->sizes[2] ? inner : 0;
    if (!k->at[2] && ++k->at[1] == k->sizes[1]) k->at[1] = 0, k->at[0]++;
  }
  return count;
}

/* The step in b from each k to the next, or 0 if it is not always the same. */
IRC_INLINE irc_index irc_contract_even_step(const irc_contract_depth *k) {
  const irc_index step = k->b_steps[2], run = step * k->sizes[2];
  return (k->sizes[1] == 1 || k->b_steps[1] == run) && (k->sizes[0] == 1 || k->b_steps[0] == run * k->sizes[1]) ? step
                                                                                                                : 0;
}

/* Unless `accumulates`, c is taken to hold `start`, and is not read. */
#define IRC_CONTRACT_DEFINE(name, bits, Stored, Number, VECTOR, ROUNDING) \
  typedef Stored irc_contract_stored_##name; \
  typedef Number irc_contract_number_##name; \
  typedef Number irc_contract_vector_##name VECTOR; \
  IRC_CONTRACT_DEFINE_TILE(name, Stored, ROUNDING, 1) \
  IRC_CONTRACT_DEFINE_TILE(name, Stored, ROUNDING, 2) \
  IRC_CONTRACT_DEFINE_TILE(name, Stored, ROUNDING, 4) \
\
  /* Adjacent numbers go in runs of a fixed length, of which the last overlaps the one before it. */ \
  IRC_SIMD_FUNCTION IRC_INLINE void irc_contract_copy_##name(Stored *to, irc_index to_step, const Stored *from, \
                                                             irc_index from_step, irc_index count) { \
    enum { LANES = IRC_CONTRACT_WIDEST(Stored) / IRC_CONTRACT_NARROWEST, FEW = 16 / sizeof(Stored) }; \
    if (IRC_SIMD_BYTES && to_step == 1 && from_step == 1 && count >= FEW) { \
      if (count >= LANES) IRC_CONTRACT_COPY_RUNS(to, from, count, LANES) \
      else IRC_CONTRACT_COPY_RUNS(to, from, count, FEW) \
    } else { \
      for (irc_index j = 0; j < count; j++) memcpy(to + j * to_step, from + j * from_step, sizeof *to); \
    } \
  } \
\
  /* Rows of `width`, of which the first `used` are b's, and the rest zeros. */ \
  IRC_SIMD_FUNCTION IRC_INLINE void irc_contract_pack_##name(Stored *panel, irc_index width, irc_index used, \
                                                             const Stored *b, irc_index column_step, \
                                                             const irc_index *offsets, irc_index depth, bool is_run) { \
    enum { LANES = IRC_CONTRACT_WIDEST(Stored) / IRC_CONTRACT_NARROWEST, AHEAD = 8 }; \
    if (used < width) memset(panel, 0, (size_t)(depth * width) * sizeof *panel); \
    if (IRC_SIMD_BYTES && is_run && column_step != 1) { \
      irc_transpose_##bits(panel, width, b + offsets[0], column_step, used, depth); \
      return; \
    } \
    for (irc_index k = 0; k < depth; k++) { \
      for (irc_index j = 0; IRC_SIMD_BYTES && column_step == 1 && k + AHEAD < depth && j < used; j += LANES) \
        irc_prefetch(b + offsets[k + AHEAD] + j, 0, 3); \
      irc_contract_copy_##name(panel + k * width, 1, b + offsets[k], column_step, used); \
    } \
  } \
\
  IRC_SIMD_FUNCTION IRC_INLINE void irc_contract_##name( \
      Stored *c, const Stored *a, const Stored *b, irc_index columns, irc_index b_column, irc_index c_column, \
      irc_index bands, irc_index a_band, irc_index c_band, irc_index rows, irc_index a_row, irc_index c_row, \
      irc_index k0, irc_index a_k0, irc_index b_k0, irc_index k1, irc_index a_k1, irc_index b_k1, irc_index k2, \
      irc_index a_k2, irc_index b_k2, bool accumulates, Number start) { \
    enum { WIDEST = IRC_CONTRACT_WIDEST(Stored), ROWS = IRC_CONTRACT_ROWS }; \
    Stored panel[IRC_CONTRACT_DEPTH * WIDEST] IRC_ALIGNED(64), spare[ROWS][WIDEST] IRC_ALIGNED(64), starts[WIDEST]; \
    irc_index a_offsets[IRC_CONTRACT_DEPTH], b_offsets[IRC_CONTRACT_DEPTH]; \
    memset(spare, 0, sizeof spare); \
    for (irc_index j = 0; j < WIDEST; j++) memcpy(&starts[j], &start, sizeof start); \
    for (irc_index left = 0, width; left < columns; left += width) { \
      width = \
          IRC_CONTRACT_NARROWEST == 4 && columns - left <= WIDEST / 4 ? WIDEST / 4 \
          : IRC_CONTRACT_NARROWEST >= 2 && columns - left <= WIDEST / 2 + (IRC_CONTRACT_NARROWEST == 4) * WIDEST / 4 \
              ? WIDEST / 2 \
              : WIDEST; \
      const irc_index used = columns - left < width ? columns - left : width; \
      const bool is_direct = c_column == 1 && used == width; \
      irc_contract_depth k = {{k1 > 0 && k2 > 0 ? k0 : 0, k1, k2}, {a_k0, a_k1, a_k2}, {b_k0, b_k1, b_k2}, {0, 0, 0}}; \
      const irc_index even_step = irc_contract_even_step(&k); \
      const bool is_packed = b_column == 1 && used == width && even_step > 0 && even_step <= WIDEST; \
      bool reads_c = accumulates; \
      do { \
        const irc_index depth = irc_contract_advance(&k, a_offsets, b_offsets); \
        const Stored *across = is_packed && depth ? b + left + b_offsets[0] : panel; \
        const irc_index step = is_packed ? even_step : width; \
        if (!is_packed && depth) \
          irc_contract_pack_##name(panel, width, used, b + left * b_column, b_column, b_offsets, depth, \
                                   even_step == 1); \
        for (irc_index band = 0, row = 0; band < bands && rows > 0;) { \
          const Stored *a_rows[ROWS], *from[ROWS]; \
          Stored *c_rows[ROWS], *to[ROWS]; \
          /* Rows past the last repeat it. */ \
          for (irc_index r = 0; r < ROWS; r++) { \
            a_rows[r] = band < bands ? a + (depth ? band * a_band + row * a_row : 0) : a_rows[r - 1]; \
            c_rows[r] = band < bands ? c + (band * c_band + row * c_row + left * c_column) : c_rows[r - 1]; \
            to[r] = is_direct ? c_rows[r] : spare[r]; \
            from[r] = reads_c ? to[r] : starts; \
            if (++row == rows) row = 0, band++; \
          } \
          for (irc_index r = 0; !is_direct && reads_c && r < ROWS; r++) \
            irc_contract_copy_##name(spare[r], 1, c_rows[r], c_column, used); \
          if (width == WIDEST) irc_contract_tile1_##name(to, from, a_rows, a_offsets, across, step, depth); \
          else if (width == WIDEST / 2) irc_contract_tile2_##name(to, from, a_rows, a_offsets, across, step, depth); \
          else irc_contract_tile4_##name(to, from, a_rows, a_offsets, across, step, depth); \
          for (irc_index r = 0; !is_direct && r < ROWS; r++) \
            irc_contract_copy_##name(c_rows[r], c_column, spare[r], 1, used); \
        } \
        reads_c = true; \
      } while (k.at[0] < k.sizes[0]); \
    } \
  }

IRC_CONTRACT_DEFINE(f32, 32, float, float, IRC_SIMD_FLOAT_VECTOR, EXACT)
IRC_CONTRACT_DEFINE(f64, 64, double, double, IRC_SIMD_FLOAT_VECTOR, EXACT)
IRC_CONTRACT_DEFINE(i32, 32, int32_t, uint32_t, IRC_SIMD_VECTOR, EXACT)
IRC_CONTRACT_DEFINE(fused_f32, 32, float, float, IRC_SIMD_FLOAT_VECTOR, FUSED)
IRC_CONTRACT_DEFINE(fused_f64, 64, double, double, IRC_SIMD_FLOAT_VECTOR, FUSED)

#endif

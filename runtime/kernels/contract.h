/* One block of a matrix product or a convolution: c[row, column] += a[row, k] * b[k, column], in the order of k.
 * A row is two indices and k is three, each with its own step in each operand, which covers any layout, stride and
 * dilation. A panel of b is packed on the stack. a is read where it is, a few rows at a time.
 * The `fused` kernels are for ops whose flags let a product and its sum be rounded once, and the `fma` kernels for
 * those that demand it.
 * Stack: 1536 82432
 * Provides: irc_contract_ */
#ifndef IRC_RT_CONTRACT_H
#define IRC_RT_CONTRACT_H

#include "runtime/arithmetic/libm.h"
#include "runtime/kernels/transpose.h"

/* The trips of each loop, outermost first, and the steps that it takes in the operands, in elements. */
typedef struct {
  irc_index columns, b_column, c_column;
  irc_index rows[2], a_rows[2], c_rows[2];
  irc_index depth[3], a_depth[3], b_depth[3];
  bool accumulates;
  bool is_packed; /* b is weights in the order of their use, with each row padded to the start of the next. */
} irc_contract_shape;

/* The part of b that all the tiles of a column share. */
typedef struct {
  const irc_index *a_offsets; /* By k. */
  irc_index depth, width, used, step;
  uintptr_t ahead, ahead_step; /* What the next k prefetches, and how far that moves. It may be past the end of b. */
} irc_contract_panel;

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
/* A panel that is read in place needs no room on the stack, and a deeper one loads and stores c less often. */
#define IRC_CONTRACT_DEEPEST (IRC_SIMD_BYTES == 64 ? 1024 : IRC_SIMD_BYTES == 32 ? 512 : IRC_CONTRACT_DEPTH)
#define IRC_CONTRACT_LINE 64 /* Bytes. */
/* Narrower tiles are for the last columns. */
#define IRC_CONTRACT_NARROWEST (IRC_SIMD_BYTES ? IRC_SIMD_REGISTERS / 8 : 1)

/* Each row has its own array, since compilers leave an array of arrays in memory. */
#define IRC_CONTRACT_START_ROW(name, ADD, r) \
  const irc_contract_stored_##name *const a##r = a[r]; \
  irc_contract_vector_##name sums##r[VECTORS]; \
  IRC_CONTRACT_COPY(sums##r, from[r]);
#define IRC_CONTRACT_FINISH_ROW(name, ADD, r) IRC_CONTRACT_COPY(to[r], sums##r);
#define IRC_CONTRACT_READ_FACTOR(name, ADD, r) \
  irc_contract_number_##name factor##r; \
  memcpy(&factor##r, a##r + at, sizeof factor##r);
/* The cast rounds the product where floats are computed as doubles. */
#define IRC_CONTRACT_EXACT_ADD(name, sum, factor, across) sum += (irc_contract_vector_##name)(factor * across);
#define IRC_CONTRACT_FUSED_ADD IRC_CONTRACT_EXACT_ADD
#if IRC_GNU && IRC_GCC && IRC_SIMD_BYTES == 64
/* gcc would split the lanes up. The last two arguments choose them all, and the current rounding mode. */
#define IRC_CONTRACT_FMA_ADD(name, sum, factor, across) \
  sum = irc_contract_all_##name(factor - (irc_contract_vector_##name){0}, across, sum);
#define irc_contract_all_fma_f32(x, y, z) __builtin_ia32_vfmaddps512_mask(x, y, z, -1, 4)
#define irc_contract_all_fma_f64(x, y, z) __builtin_ia32_vfmaddpd512_mask(x, y, z, 0xFF, 4)
#elif IRC_GNU && IRC_SIMD_BYTES && (!defined(__arm__) || defined(IRC_FAST_MATH))
#define IRC_CONTRACT_FMA_ADD(name, sum, factor, across) \
  irc_contract_vector_##name before = sum, after; \
  for (int lane = 0; lane < LANES; lane++) after[lane] = irc_contract_one_##name(factor, across[lane], before[lane]); \
  sum = after;
#else
#define IRC_CONTRACT_FMA_ADD(name, sum, factor, across) sum = irc_contract_one_##name(factor, across, sum);
#endif
#define irc_contract_one_fma_f32 fmaf
#define irc_contract_one_fma_f64 fma

#define IRC_CONTRACT_UPDATE_ONE(name, ADD, r) \
  { \
    irc_contract_vector_##name across; \
    memcpy(&across, b + k * b_step + j * LANES, sizeof across); \
    ADD(name, sums##r[j], factor##r, across) \
  }
#define IRC_CONTRACT_UPDATE_ROW(name, ADD, r) \
  IRC_SIMD_UNROLL for (irc_index j = 0; j < VECTORS; j++) IRC_CONTRACT_UPDATE_ONE(name, ADD, r)

/* The last rows take a tile of half the height, if that is enough for them. */
#define IRC_CONTRACT_HAS_LOW_TILE (IRC_GNU && IRC_CONTRACT_ROWS == 6)
#define IRC_CONTRACT_THREE_ROWS(X, name, ADD) X(name, ADD, 0) X(name, ADD, 1) X(name, ADD, 2)

#if IRC_CONTRACT_ROWS == 6
#define IRC_CONTRACT_EACH_ROW(X, name, ADD) \
  X(name, ADD, 0) X(name, ADD, 1) X(name, ADD, 2) X(name, ADD, 3) X(name, ADD, 4) X(name, ADD, 5)
#elif IRC_CONTRACT_ROWS == 4
#define IRC_CONTRACT_EACH_ROW(X, name, ADD) X(name, ADD, 0) X(name, ADD, 1) X(name, ADD, 2) X(name, ADD, 3)
#else
#define IRC_CONTRACT_EACH_ROW IRC_CONTRACT_THREE_ROWS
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
#define IRC_CONTRACT_UPDATE(EACH, name, ADD) \
  EACH(IRC_CONTRACT_READ_FACTOR, name, ADD) \
  for (irc_index j = 0; j < VECTORS; j++) { \
    EACH(IRC_CONTRACT_UPDATE_ONE, name, ADD) \
  }
#elif IRC_GNU && IRC_SIMD_REGISTERS == 16
/* The sums and a row of b leave room for one factor at a time. */
#define IRC_CONTRACT_UPDATE(EACH, name, ADD) \
  irc_contract_vector_##name across[VECTORS]; \
  IRC_SIMD_UNROLL for (irc_index j = 0; j < VECTORS; j++) \
      memcpy(&across[j], b + k * b_step + j * LANES, sizeof *across); \
  EACH(IRC_CONTRACT_SETTLE_ROW, name, ADD)
#define IRC_CONTRACT_SETTLE_ROW(name, ADD, r) \
  IRC_CONTRACT_READ_FACTOR(name, ADD, r) \
  IRC_SIMD_UNROLL for (irc_index j = 0; j < VECTORS; j++) { \
    ADD(name, sums##r[j], factor##r, across[j]) \
    IRC_SIMD_SETTLE(sums##r[j]); \
  }
#else
#define IRC_CONTRACT_UPDATE(EACH, name, ADD) \
  EACH(IRC_CONTRACT_READ_FACTOR, name, ADD) EACH(IRC_CONTRACT_UPDATE_ROW, name, ADD)
#endif

/* What lets one function fuse where the target can: an attribute before it, or a pragma at the start of its body.
 * gcc inlines nothing into a function with that attribute, so a tile calls none. Before gcc 12 it drops other flags. */
#define IRC_CONTRACT_EXACT_FUNCTION
#define IRC_CONTRACT_EXACT_BODY
#define IRC_CONTRACT_FMA_FUNCTION
#define IRC_CONTRACT_FMA_BODY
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

/* A tile that is 1/PART of a panel wide. EACH goes through its rows. */
#define IRC_CONTRACT_DEFINE_TILE(tile, name, Stored, ROUNDING, PART, EACH) \
  IRC_CONTRACT_##ROUNDING##_FUNCTION IRC_SIMD_FUNCTION IRC_INLINE void irc_contract_##tile##_##name( \
      Stored *const *to, const Stored *const *from, const Stored *const *a, const Stored *b, \
      irc_contract_panel *panel) { \
    IRC_CONTRACT_##ROUNDING##_BODY enum { LANES = sizeof(irc_contract_vector_##name) / sizeof(Stored) }; \
    enum { VECTORS = (IRC_CONTRACT_WIDEST(Stored) / LANES + (PART) - 1) / (PART) }; \
    const irc_index *const a_offsets = panel->a_offsets, depth = panel->depth, b_step = panel->step; \
    const uintptr_t ahead_step = panel->ahead_step; \
    uintptr_t ahead = panel->ahead; \
    EACH(IRC_CONTRACT_START_ROW, name, IRC_CONTRACT_##ROUNDING##_ADD) \
    for (irc_index k = 0; k < depth; k++) { \
      const irc_index at = a_offsets[k]; \
      if (IRC_SIMD_BYTES) irc_prefetch((const void *)ahead, 0, 2); \
      ahead += ahead_step; \
      IRC_CONTRACT_UPDATE(EACH, name, IRC_CONTRACT_##ROUNDING##_ADD) \
    } \
    EACH(IRC_CONTRACT_FINISH_ROW, name, IRC_CONTRACT_##ROUNDING##_ADD) \
    panel->ahead = ahead; \
  }

#define IRC_CONTRACT_COPY_RUNS(to, from, count, RUN) \
  for (irc_index j = 0; j < (count); j += (RUN)) { \
    const irc_index at = j + (RUN) <= (count) ? j : (count) - (RUN); \
    memcpy((to) + at, (from) + at, (RUN) * sizeof *(to)); \
  }

/* Moves k on by one panel, and gives that panel's depth and its offsets. It is deeper where b needs no offsets. */
IRC_INLINE irc_index irc_contract_advance(const irc_contract_shape *shape, irc_index k[3], irc_index *a_offsets,
                                          irc_index *b_offsets) {
  const irc_index most = b_offsets ? IRC_CONTRACT_DEPTH : IRC_CONTRACT_DEEPEST;
  const irc_index a_step = shape->a_depth[2], b_step = shape->b_depth[2];
  if (shape->depth[1] <= 0 || shape->depth[2] <= 0) return 0;

  irc_index count = 0;
  while (count < most && k[0] < shape->depth[0]) {
    const irc_index a = k[0] * shape->a_depth[0] + k[1] * shape->a_depth[1] + k[2] * a_step;
    const irc_index b = k[0] * shape->b_depth[0] + k[1] * shape->b_depth[1] + k[2] * b_step;
    const irc_index run = shape->depth[2] - k[2] < most - count ? shape->depth[2] - k[2] : most - count;
    for (irc_index i = 0; i < run; i++) a_offsets[count + i] = a + i * a_step;
    for (irc_index i = 0; b_offsets && i < run; i++) b_offsets[count + i] = b + i * b_step;

    count += run;
    k[2] += run;
    if (k[2] == shape->depth[2]) k[2] = 0, k[1]++;
    if (k[1] == shape->depth[1]) k[1] = 0, k[0]++;
  }
  return count;
}

/* The step in b from each k to the next, or 0 if it is not always the same. */
IRC_INLINE irc_index irc_contract_even_step(const irc_contract_shape *shape) {
  const irc_index step = shape->b_depth[2], run = step * shape->depth[2];
  const bool middle_runs_on = shape->depth[1] == 1 || shape->b_depth[1] == run;
  const bool outer_runs_on = shape->depth[0] == 1 || shape->b_depth[0] == run * shape->depth[1];
  return middle_runs_on && outer_runs_on ? step : 0;
}

/* The width of the next tile, when `rest` columns are left. */
IRC_INLINE irc_index irc_contract_width(irc_index rest, irc_index widest) {
  if (IRC_CONTRACT_NARROWEST == 4 && rest <= widest / 4) return widest / 4;
  if (IRC_CONTRACT_NARROWEST == 4 && rest <= widest / 4 * 3) return widest / 2;
  return IRC_CONTRACT_NARROWEST == 2 && rest <= widest / 2 ? widest / 2 : widest;
}

/* Spreads the fetching of the next panel, which has `bytes` for each k, over all the tiles of this one. */
IRC_INLINE void irc_contract_look_ahead(irc_contract_panel *panel, const irc_contract_shape *shape, const void *next,
                                        irc_index bytes) {
  const irc_index tiles = (shape->rows[0] * shape->rows[1] + IRC_CONTRACT_ROWS - 1) / IRC_CONTRACT_ROWS;
  const irc_index share = tiles > 0 ? (bytes + tiles - 1) / tiles : 0;
  panel->ahead = (uintptr_t)next;
  panel->ahead_step = (uintptr_t)(share < IRC_CONTRACT_LINE ? share : IRC_CONTRACT_LINE);
}

/* Unless the shape accumulates, c is taken to hold `start`, and is not read. */
#define IRC_CONTRACT_DEFINE(name, bits, Stored, Number, VECTOR, ROUNDING) \
  typedef Stored irc_contract_stored_##name; \
  typedef Number irc_contract_number_##name; \
  typedef Number irc_contract_vector_##name VECTOR; \
  IRC_CONTRACT_DEFINE_TILE(whole, name, Stored, ROUNDING, 1, IRC_CONTRACT_EACH_ROW) \
  IRC_CONTRACT_DEFINE_TILE(low, name, Stored, ROUNDING, 1, IRC_CONTRACT_THREE_ROWS) \
  IRC_CONTRACT_DEFINE_TILE(half, name, Stored, ROUNDING, 2, IRC_CONTRACT_EACH_ROW) \
  IRC_CONTRACT_DEFINE_TILE(quarter, name, Stored, ROUNDING, 4, IRC_CONTRACT_EACH_ROW) \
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
  /* Every row of c, along one panel. `b` is that panel, and `starts` is null to add to what c holds. */ \
  IRC_SIMD_FUNCTION IRC_INLINE void irc_contract_rows_##name(Stored *c, const Stored *a, const Stored *b, \
                                                             const Stored *starts, const irc_contract_shape *shape, \
                                                             irc_contract_panel *panel) { \
    enum { WIDEST = IRC_CONTRACT_WIDEST(Stored), ROWS = IRC_CONTRACT_ROWS, LINE = IRC_CONTRACT_LINE / sizeof *c }; \
    const irc_index bands = shape->rows[0], rows = shape->rows[1], width = panel->width, used = panel->used; \
    const irc_index a_band = panel->depth ? shape->a_rows[0] : 0, a_row = panel->depth ? shape->a_rows[1] : 0; \
    const irc_index c_band = shape->c_rows[0], c_row = shape->c_rows[1], c_column = shape->c_column; \
    const bool is_direct = c_column == 1 && used == width; \
    Stored spare[ROWS][WIDEST] IRC_ALIGNED(64); \
    if (!is_direct && !starts) memset(spare, 0, sizeof spare); \
\
    for (irc_index band = 0, row = 0, first = 0; band < bands && rows > 0; first += ROWS) { \
      const Stored *a_rows[ROWS], *from[ROWS]; \
      Stored *c_rows[ROWS], *to[ROWS]; \
      /* Rows past the last repeat it. */ \
      for (irc_index r = 0; r < ROWS; r++) { \
        a_rows[r] = band < bands ? a + (band * a_band + row * a_row) : a_rows[r - 1]; \
        c_rows[r] = band < bands ? c + (band * c_band + row * c_row) : c_rows[r - 1]; \
        to[r] = is_direct ? c_rows[r] : spare[r]; \
        from[r] = starts ? starts : to[r]; \
        if (++row == rows) row = 0, band++; \
      } \
\
      for (irc_index r = 0; IRC_SIMD_BYTES && is_direct && starts && r < ROWS; r++) \
        for (irc_index j = 0; j < WIDEST; j += LINE) irc_prefetch(to[r] + (j < width ? j : 0), 1, 3); \
      for (irc_index r = 0; !is_direct && !starts && r < ROWS; r++) \
        irc_contract_copy_##name(spare[r], 1, c_rows[r], c_column, used); \
\
      const bool is_low = IRC_CONTRACT_HAS_LOW_TILE && is_direct && bands * rows - first <= ROWS / 2; \
      if (width == WIDEST && is_low) irc_contract_low_##name(to, from, a_rows, b, panel); \
      else if (width == WIDEST) irc_contract_whole_##name(to, from, a_rows, b, panel); \
      else if (width == WIDEST / 2) irc_contract_half_##name(to, from, a_rows, b, panel); \
      else irc_contract_quarter_##name(to, from, a_rows, b, panel); \
\
      for (irc_index r = 0; !is_direct && r < ROWS; r++) \
        irc_contract_copy_##name(c_rows[r], c_column, spare[r], 1, used); \
    } \
  } \
\
  IRC_SIMD_FUNCTION IRC_INLINE void irc_contract_##name(Stored *c, const Stored *a, const Stored *b, Number start, \
                                                        const irc_contract_shape *shape) { \
    enum { WIDEST = IRC_CONTRACT_WIDEST(Stored) }; \
    Stored copy[IRC_CONTRACT_DEPTH * WIDEST] IRC_ALIGNED(64), starts[WIDEST] IRC_ALIGNED(64); \
    irc_index a_offsets[IRC_CONTRACT_DEEPEST], b_offsets[IRC_CONTRACT_DEPTH]; \
    const irc_index even_step = irc_contract_even_step(shape); \
    for (irc_index j = 0; j < WIDEST; j++) memcpy(&starts[j], &start, sizeof start); \
    /* Packed weights may be wider than a tile. With AVX a tile takes whole lines of them, and a copy does not pay. */ \
    const bool is_dense = even_step <= WIDEST || (shape->is_packed && IRC_SIMD_BYTES >= 32); \
\
    for (irc_index left = 0, width; left < shape->columns; left += width) { \
      const irc_index rest = shape->columns - left; \
      width = irc_contract_width(rest, WIDEST); \
      const bool is_in_place = shape->b_column == 1 && even_step > 0 && is_dense && \
                               (shape->is_packed ? left + width <= even_step : width <= rest); \
      irc_contract_panel panel = {a_offsets, 0, width, rest < width ? rest : width, is_in_place ? even_step : width, \
                                  0,         0}; \
\
      irc_index k[3] = {0, 0, 0}, done = 0; \
      do { \
        panel.depth = irc_contract_advance(shape, k, a_offsets, is_in_place ? NULL : b_offsets); \
        const Stored *across = is_in_place && panel.depth ? b + (left + done * even_step) : copy; \
        if (!is_in_place && panel.depth) \
          irc_contract_pack_##name(copy, width, panel.used, b + left * shape->b_column, shape->b_column, b_offsets, \
                                   panel.depth, even_step == 1); \
\
        const bool is_first = !done; \
        done += panel.depth; \
        if (shape->is_packed && !left) \
          irc_contract_look_ahead(&panel, shape, b + done * even_step, even_step * (irc_index)sizeof *b); \
        else irc_contract_look_ahead(&panel, shape, across, 0); \
        irc_contract_rows_##name(c + left * shape->c_column, a, across, \
                                 is_first && !shape->accumulates ? starts : NULL, shape, &panel); \
      } while (panel.depth && k[0] < shape->depth[0]); \
    } \
  }

IRC_CONTRACT_DEFINE(f32, 32, float, float, IRC_SIMD_FLOAT_VECTOR, EXACT)
IRC_CONTRACT_DEFINE(f64, 64, double, double, IRC_SIMD_FLOAT_VECTOR, EXACT)
IRC_CONTRACT_DEFINE(i32, 32, int32_t, uint32_t, IRC_SIMD_VECTOR, EXACT)
IRC_CONTRACT_DEFINE(fma_f32, 32, float, float, IRC_SIMD_FLOAT_VECTOR, FMA)
IRC_CONTRACT_DEFINE(fma_f64, 64, double, double, IRC_SIMD_FLOAT_VECTOR, FMA)

/* Plain C cannot ask for fusion, so it needs no second copy, which would be more than pcc's preprocessor can take. */
#if IRC_GNU
IRC_CONTRACT_DEFINE(fused_f32, 32, float, float, IRC_SIMD_FLOAT_VECTOR, FUSED)
IRC_CONTRACT_DEFINE(fused_f64, 64, double, double, IRC_SIMD_FLOAT_VECTOR, FUSED)
#else
#define irc_contract_fused_f32 irc_contract_f32
#define irc_contract_fused_f64 irc_contract_f64
#endif

#endif

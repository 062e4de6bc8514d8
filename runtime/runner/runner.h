/* What stands behind printMemrefF32 and the other memref functions of MLIR's runner utilities.
 * Provides: irc_runner_ */
#ifndef IRC_RT_RUNNER_H
#define IRC_RT_RUNNER_H

#include "runtime/arithmetic/libm.h"
#include "runtime/arithmetic/narrow.h"
#include "runtime/memref.h"
#include "runtime/runner/print.h"

enum {
  IRC_RUNNER_I8, /* printed as characters */
  IRC_RUNNER_I16,
  IRC_RUNNER_I32,
  IRC_RUNNER_I64,
  IRC_RUNNER_INDEX,
  IRC_RUNNER_F16,
  IRC_RUNNER_BF16,
  IRC_RUNNER_F32,
  IRC_RUNNER_F64,
  IRC_RUNNER_COMPLEX_F32,
  IRC_RUNNER_COMPLEX_F64,
  IRC_RUNNER_VECTOR_4X4_F32
};

typedef struct {
  int64_t integer;
  double re, im;
} irc_runner_number;

IRC_INLINE irc_runner_number irc_runner_load(void *descriptor, irc_index at, uint32_t element) {
  const void *data = irc_descriptor_aligned(descriptor);
  irc_runner_number number = {0, 0, 0};
  switch (element) {
    case IRC_RUNNER_I8: number.integer = irc_load_i8((const int8_t *)data, at); break;
    case IRC_RUNNER_I16: number.integer = (int16_t)irc_load_i16((const int16_t *)data, at); break;
    case IRC_RUNNER_I32: number.integer = (int32_t)irc_load_i32((const int32_t *)data, at); break;
    case IRC_RUNNER_I64: number.integer = (int64_t)irc_load_i64((const int64_t *)data, at); break;
    case IRC_RUNNER_INDEX: number.integer = irc_load_index((const irc_index *)data, at); break;
    case IRC_RUNNER_F16: number.re = irc_f16_to_f32(irc_load_u16((const uint16_t *)data, at)); break;
    case IRC_RUNNER_BF16: number.re = irc_bf16_to_f32(irc_load_u16((const uint16_t *)data, at)); break;
    case IRC_RUNNER_F32: number.re = irc_load_f32((const float *)data, at); break;
    case IRC_RUNNER_F64: number.re = irc_load_f64((const double *)data, at); break;
    case IRC_RUNNER_COMPLEX_F32:
      number.re = irc_load_f32((const float *)data, 2 * at);
      number.im = irc_load_f32((const float *)data, 2 * at + 1);
      break;
    default:
      number.re = irc_load_f64((const double *)data, 2 * at);
      number.im = irc_load_f64((const double *)data, 2 * at + 1);
  }
  return number;
}

IRC_INLINE void irc_runner_print_number(irc_runner_number number, uint32_t element) {
  if (element == IRC_RUNNER_I8) {
    irc_print_char((uint8_t)number.integer);
  } else if (element == IRC_RUNNER_INDEX) {
    irc_print_u64((irc_uindex)number.integer);
  } else if (element < IRC_RUNNER_INDEX) {
    irc_print_i64((uint64_t)number.integer);
  } else if (element < IRC_RUNNER_COMPLEX_F32) {
    irc_print_f64(number.re);
  } else {
    irc_print_text("(");
    irc_print_f64(number.re);
    irc_print_text(",");
    irc_print_f64(number.im);
    irc_print_text(")");
  }
}

/* The spaces are as uneven as MLIR's. */
IRC_INLINE void irc_runner_print_4x4(void *descriptor, irc_index at) {
  static const char *const before_row[] = {"((", "),   (", "),   (", "),  ("};
  for (irc_index lane = 0; lane < 16; lane++) {
    irc_print_text(lane % 4 ? ", " : before_row[lane / 4]);
    irc_print_f64(irc_load_f32((const float *)irc_descriptor_aligned(descriptor), 16 * at + lane));
  }
  irc_print_text("))");
}

IRC_INLINE void irc_runner_print_f16(uint16_t bits) { irc_print_f64(irc_f16_to_f32(bits)); }
IRC_INLINE void irc_runner_print_bf16(uint16_t bits) { irc_print_f64(irc_bf16_to_f32(bits)); }

IRC_INLINE void irc_runner_print_list(const char *label, const irc_index *items, irc_index count) {
  irc_print_text(label);
  for (irc_index i = 0; i < count; i++) {
    if (i) irc_print_text(", ");
    irc_print_i64((uint64_t)(int64_t)irc_load_index(items, i));
  }
  irc_print_text("]");
}

IRC_INLINE void irc_runner_print_heading(irc_index rank, void *descriptor, bool is_unranked) {
  irc_print_text(is_unranked ? "Unranked Memref base@ = " : "Memref base@ = ");
  irc_print_address(irc_descriptor_aligned(descriptor));
  irc_print_text(" rank = ");
  irc_print_u64((uint64_t)rank);
  irc_print_text(" offset = ");
  irc_print_i64((uint64_t)(int64_t)irc_descriptor_offset(descriptor));
  irc_runner_print_list(" sizes = [", irc_descriptor_size_base(descriptor), rank);
  irc_runner_print_list(" strides = [", irc_descriptor_stride_base(descriptor, rank), rank);
}

/* One line: the address, rank, offset, sizes and strides. It starts "Unranked Memref" or "Memref". */
IRC_INLINE void irc_runner_print_shape(irc_index rank, void *descriptor, bool is_unranked) {
  irc_runner_print_heading(rank, descriptor, is_unranked);
  irc_print_text("\n");
}

IRC_INLINE void irc_runner_print_dimension(irc_index rank, void *descriptor, irc_index dim, irc_index at,
                                           uint32_t element) {
  if (dim == rank) {
    if (element == IRC_RUNNER_VECTOR_4X4_F32) irc_runner_print_4x4(descriptor, at);
    else irc_runner_print_number(irc_runner_load(descriptor, at, element), element);
    return;
  }
  irc_print_text("[");
  for (irc_index i = 0; i < irc_descriptor_size(descriptor, dim); i++) {
    if (i) irc_print_text(dim + 1 < rank ? ", \n" : ", ");
    for (irc_index indent = 0; i && indent <= dim; indent++) irc_print_char(' ');
    irc_runner_print_dimension(rank, descriptor, dim + 1, at + i * irc_descriptor_stride(descriptor, rank, dim),
                               element);
  }
  irc_print_text("]");
}

/* That line, then the elements. `element` is one of the kinds above. */
IRC_INLINE void irc_runner_print_memref(irc_index rank, void *descriptor, bool is_unranked, uint32_t element) {
  irc_runner_print_heading(rank, descriptor, is_unranked);
  irc_print_text(rank ? " data = \n" : " data = \n[");
  irc_runner_print_dimension(rank, descriptor, 0, irc_descriptor_offset(descriptor), element);
  irc_print_text(rank ? "\n" : "]\n");
}

IRC_INLINE bool irc_runner_are_close(double actual, double expected, uint32_t element) {
  const double tolerance = element == IRC_RUNNER_F64 ? 1e-12 : element == IRC_RUNNER_F32 ? 1e-6 : 0;
  return irc_libm_is_finite(actual) && irc_libm_is_finite(expected) &&
         fabs(actual - expected) <= tolerance * fabs(expected);
}

IRC_INLINE void irc_runner_remark_number(irc_runner_number number, uint32_t element) {
  if (element == IRC_RUNNER_I8) irc_print_remark("%c", (int)number.integer);
  else if (element <= IRC_RUNNER_INDEX) irc_print_remark("%lld", (long long)number.integer);
  else if (element < IRC_RUNNER_COMPLEX_F32) irc_print_remark("%g", number.re);
  else irc_print_remark("(%g,%g)", number.re, number.im);
}

IRC_INLINE void irc_runner_remark_layout(irc_index rank, void *descriptor) {
  irc_print_remark("base@ = %p rank = %lld offset = %lld sizes = [", irc_descriptor_aligned(descriptor),
                   (long long)rank, (long long)irc_descriptor_offset(descriptor));
  for (irc_index dim = 0; dim < rank; dim++)
    irc_print_remark(dim ? ", %lld" : "%lld", (long long)irc_descriptor_size(descriptor, dim));
  irc_print_remark("] strides = [");
  for (irc_index dim = 0; dim < rank; dim++)
    irc_print_remark(dim ? ", %lld" : "%lld", (long long)irc_descriptor_stride(descriptor, rank, dim));
  irc_print_remark("]\n");
}

enum { IRC_RUNNER_LISTED_DIFFERENCES = 10 };

/* Gives `count`, the number of differences so far, with those of this part added. */
IRC_INLINE uint64_t irc_runner_compare_dimension(irc_index rank, void *actual, void *expected, irc_index dim,
                                                 irc_index at, uint32_t element, uint64_t count) {
  if (dim < rank) {
    for (irc_index i = 0; i < irc_descriptor_size(actual, dim); i++)
      count = irc_runner_compare_dimension(rank, actual, expected, dim + 1,
                                           at + i * irc_descriptor_stride(actual, rank, dim), element, count);
    return count;
  }

  const irc_runner_number a = irc_runner_load(actual, at, element), b = irc_runner_load(expected, at, element);
  if (a.integer == b.integer && irc_runner_are_close(a.re, b.re, element) && irc_runner_are_close(a.im, b.im, element))
    return count;

  if (count < IRC_RUNNER_LISTED_DIFFERENCES) {
    irc_runner_remark_number(a, element);
    irc_print_remark(" != ");
    irc_runner_remark_number(b, element);
    irc_print_remark(" offset = %lld\n", (long long)at);
  }
  return count + 1;
}

/* The number of elements that differ, f32 by over a relative 1e-6 and f64 by 1e-12; all ones if the layouts differ.
 * The first few differences, or the two layouts, are listed on standard error. */
IRC_INLINE uint64_t irc_runner_count_differences(irc_index rank, void *actual, irc_index expected_rank, void *expected,
                                                 uint32_t element) {
  const size_t layout_bytes = (1 + 2 * (size_t)rank) * sizeof(irc_index);
  if (rank != expected_rank ||
      memcmp(irc_descriptor_offset_base(actual), irc_descriptor_offset_base(expected), layout_bytes) != 0) {
    irc_runner_remark_layout(rank, actual);
    irc_runner_remark_layout(expected_rank, expected);
    return ~UINT64_C(0);
  }
  return irc_runner_compare_dimension(rank, actual, expected, 0, irc_descriptor_offset(actual), element, 0);
}

#endif

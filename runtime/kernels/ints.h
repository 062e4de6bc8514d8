/* Vectors of 32-bit integers, and their conversions from and to bytes, for depthwise convolutions and requantising.
 * Provides: irc_ints */
#ifndef IRC_RT_INTS_H
#define IRC_RT_INTS_H

#include "runtime/kernels/dot_block.h"

#if IRC_GNU && defined(__AVX512BW__)
#define IRC_INTS_LANES 16
#define IRC_INTS_X86 "v" /* The constraint for a register. */
#elif IRC_GNU && defined(__AVX2__)
#define IRC_INTS_LANES 8
#define IRC_INTS_X86 "x"
#elif IRC_DOT_HELIUM || (IRC_GNU && (defined(__SSE2__) || (defined(__AARCH64EL__) && defined(__ARM_NEON))))
#define IRC_INTS_LANES 4
#else
#define IRC_INTS_LANES 0
#endif

/* Whether each lane can be shifted by its own count, which x86 has from AVX2 on. */
#if defined(IRC_INTS_X86) || (IRC_INTS_LANES && !defined(__SSE2__))
#define IRC_INTS_SHIFT 1
#else
#define IRC_INTS_SHIFT 0
#endif

#if IRC_INTS_LANES
typedef int32_t irc_ints __attribute__((vector_size(IRC_INTS_LANES * 4)));
typedef uint32_t irc_ints_unsigned __attribute__((vector_size(IRC_INTS_LANES * 4)));
typedef int8_t irc_ints_bytes[IRC_INTS_LANES];

#if defined(IRC_INTS_X86)
#define IRC_INTS_BINARY(name, result, x, y) \
  __asm__(name " {%2, %1, %0|%0, %1, %2}" : "=" IRC_INTS_X86(result) : IRC_INTS_X86(x), IRC_INTS_X86(y))
#elif IRC_DOT_HELIUM
#define IRC_INTS_BINARY(name, result, x, y) __asm__(name ".s32 %q0, %q1, %q2" : "=w"(result) : "w"(x), "w"(y))
#else
#define IRC_INTS_BINARY(name, result, x, y) __asm__(name " %0.4s, %1.4s, %2.4s" : "=w"(result) : "w"(x), "w"(y))
#endif

IRC_DOT_PART irc_ints irc_ints_load(const int32_t *words) {
  irc_ints lanes;
  memcpy(&lanes, words, sizeof lanes);
  return lanes;
}

IRC_DOT_PART irc_ints irc_ints_widen(const int8_t *bytes) {
  irc_ints lanes;
#if defined(__AVX__)
  __asm__("vpmovsxbd {%1, %0|%0, %1}" : "=x"(lanes) : "m"(*(const irc_ints_bytes *)bytes));
#elif IRC_DOT_HELIUM
  __asm__("vldrb.s32 %q0, [%1]" : "=w"(lanes) : "l"(bytes), "m"(*(const irc_ints_bytes *)bytes));
#else
  const irc_ints quad = {(int32_t)irc_dot_load_quad(bytes), 0, 0, 0};
#if defined(__SSE2__)
  __asm__("punpcklbw %0, %0\n\tpunpcklwd %0, %0" : "=x"(lanes) : "0"(quad));
  lanes >>= 24;
#else
  __asm__("sxtl %0.8h, %1.8b\n\tsxtl %0.4s, %0.4h" : "=w"(lanes) : "w"(quad));
#endif
#endif
  return lanes;
}

/* `sums + x * y`, where the factors fit in 16 bits. x86 is quicker at multiplying those. */
IRC_DOT_PART irc_ints_unsigned irc_ints_add_products(irc_ints_unsigned sums, irc_ints x, irc_ints y) {
#if IRC_INTS_LANES == 16 && defined(__AVX512VNNI__)
  __asm__("vpdpwssd {%2, %1, %0|%0, %1, %2}" : "+v"(sums) : "v"(x), "v"(y & UINT16_MAX));
  return sums;
#elif defined(IRC_INTS_X86)
  IRC_INTS_BINARY("vpmaddwd", x, x, y & UINT16_MAX);
  return sums + (irc_ints_unsigned)x;
#elif defined(__SSE2__)
  typedef short halves __attribute__((vector_size(sizeof x)));
  return sums + (irc_ints_unsigned)__builtin_ia32_pmaddwd128((halves)x, (halves)(y & UINT16_MAX));
#else
  return sums + (irc_ints_unsigned)(x * y);
#endif
}
#endif

#if IRC_INTS_SHIFT
/* The upper 32 bits of each product. */
IRC_DOT_PART irc_ints irc_ints_multiply_high(irc_ints x, irc_ints y) {
#if defined(IRC_INTS_X86)
  typedef uint64_t pairs __attribute__((vector_size(sizeof x)));
  pairs even, odd;
  IRC_INTS_BINARY("vpmuldq", even, x, y);
  IRC_INTS_BINARY("vpmuldq", odd, (pairs)x >> 32, (pairs)y >> 32);
  return (irc_ints)(even >> 32 | (odd & ~(uint64_t)UINT32_MAX));
#elif IRC_DOT_HELIUM
  IRC_INTS_BINARY("vmulh", x, x, y);
  return x;
#else
  IRC_INTS_BINARY("sqdmulh", x, x, y); /* It saturates only if both are the least number. */
  return x >> 1;
#endif
}

IRC_DOT_PART irc_ints irc_ints_clamp(irc_ints x, irc_ints least, irc_ints most) {
#if defined(IRC_INTS_X86)
  IRC_INTS_BINARY("vpmaxsd", x, x, least);
  IRC_INTS_BINARY("vpminsd", x, x, most);
#elif IRC_DOT_HELIUM
  IRC_INTS_BINARY("vmax", x, x, least);
  IRC_INTS_BINARY("vmin", x, x, most);
#else
  IRC_INTS_BINARY("smax", x, x, least);
  IRC_INTS_BINARY("smin", x, x, most);
#endif
  return x;
}

/* Stores numbers that fit in signed bytes. */
IRC_DOT_PART void irc_ints_narrow(int8_t *bytes, irc_ints lanes) {
#if IRC_INTS_LANES == 16
  __asm__("vpmovdb {%1, %0|%0, %1}" : "=m"(*(irc_ints_bytes *)bytes) : "v"(lanes));
#elif IRC_DOT_HELIUM
  __asm__("vstrb.32 %q2, [%1]" : "=m"(*(irc_ints_bytes *)bytes) : "l"(bytes), "w"(lanes));
#else
#if defined(IRC_INTS_X86)
  /* Each half of the vector is packed by itself. */
  IRC_INTS_BINARY("vpackssdw", lanes, lanes, lanes);
  IRC_INTS_BINARY("vpacksswb", lanes, lanes, lanes);
  const int32_t quads[] = {lanes[0], lanes[IRC_INTS_LANES / 2]};
#else
  __asm__("xtn %0.4h, %0.4s\n\txtn %0.8b, %0.8h" : "+w"(lanes));
  const int32_t quads[] = {lanes[0]};
#endif
  memcpy(bytes, quads, sizeof quads);
#endif
}
#endif

#endif

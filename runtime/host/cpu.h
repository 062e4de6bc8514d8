/* Which instructions the processor and the operating system have, for --dispatch. Where neither IRC_CPU_X86 nor
 * IRC_CPU_ARM is set, a module has only its plain kernels.
 * Provides: irc_cpu_ */
#ifndef IRC_RT_CPU_H
#define IRC_RT_CPU_H

#include "runtime/base.h"

/* Each stands for all that compiler/emit/targets.c lets the kernels of that name use. */
enum {
  IRC_CPU_AVX2 = 1 << 0,
  IRC_CPU_AVX_VNNI = 1 << 1,
  IRC_CPU_AVX512 = 1 << 2,
  IRC_CPU_AVX512_VNNI = 1 << 3,
  IRC_CPU_AVX512_BF16 = 1 << 4,
  IRC_CPU_DOTPROD = 1 << 5,
  IRC_CPU_KNOWN = 1 << 14
};

/* Those that are not to be used, even where the processor has them. */
#ifndef IRC_CPU_EXCLUDED
#define IRC_CPU_EXCLUDED 0
#endif

/* Whether the C compiler is as new as one release of gcc or of clang. Apple numbers its own differently. */
#if IRC_GNU && !IRC_FREESTANDING && defined(__apple_build_version__)
#define IRC_CPU_COMPILER(gcc, clang) (__clang_major__ > (clang))
#elif IRC_GNU && !IRC_FREESTANDING && defined(__clang__)
#define IRC_CPU_COMPILER(gcc, clang) (__clang_major__ >= (clang))
#elif IRC_GNU && !IRC_FREESTANDING
#define IRC_CPU_COMPILER(gcc, clang) (IRC_GCC >= (gcc))
#else
#define IRC_CPU_COMPILER(gcc, clang) 0
#endif

/* On Windows, gcc cannot align its stack for the wider registers. */
#if IRC_CPU_COMPILER(9, 9) && defined(__x86_64__) && defined(__SSE2__) && \
    !(IRC_GCC && (defined(_WIN32) || defined(__CYGWIN__)))
#define IRC_CPU_X86 1
#else
#define IRC_CPU_X86 0
#endif

#if IRC_CPU_COMPILER(9, 16) && defined(__AARCH64EL__) && defined(__ARM_NEON) && defined(__linux__) && \
    !defined(__ARM_FEATURE_DOTPROD)
#define IRC_CPU_ARM 1
#else
#define IRC_CPU_ARM 0
#endif

/* The functions between these two may use more instructions. Each compiler has its own names for them. */
#define IRC_CPU_PRAGMA(text) _Pragma(#text)
#if defined(__clang__)
#define IRC_CPU_BEGIN(for_gcc, for_clang) \
  IRC_CPU_PRAGMA(clang attribute push(__attribute__((target(for_clang))), apply_to = function))
#define IRC_CPU_END IRC_CPU_PRAGMA(clang attribute pop)
#else
#define IRC_CPU_BEGIN(for_gcc, for_clang) IRC_CPU_PRAGMA(GCC push_options) IRC_CPU_PRAGMA(GCC target(for_gcc))
#define IRC_CPU_END IRC_CPU_PRAGMA(GCC pop_options)
#endif

/* In a copy of a header, this takes the place of each of the compiler's macros that its processor would have. */
#define IRC_CPU_FEATURE 1

#if IRC_CPU_X86
typedef struct {
  uint32_t eax, ebx, ecx, edx;
} irc_cpu_leaf;

IRC_INLINE irc_cpu_leaf irc_cpu_identify(uint32_t leaf, uint32_t subleaf) {
  irc_cpu_leaf answer;
  __asm__ __volatile__("cpuid"
                       : "=a"(answer.eax), "=b"(answer.ebx), "=c"(answer.ecx), "=d"(answer.edx)
                       : "a"(leaf), "c"(subleaf));
  return answer;
}

IRC_INLINE bool irc_cpu_has_bits(uint32_t word, uint32_t bits) { return (word & bits) == bits; }

IRC_INLINE unsigned irc_cpu_detect(void) {
  const uint32_t fma = 1u << 12, osxsave = 1u << 27, avx = 1u << 28, f16c = 1u << 29;    /* Leaf 1, ecx. */
  const uint32_t avx2 = 1u << 5, f_dq_bw_vl = 1u << 16 | 1u << 17 | 1u << 30 | 1u << 31; /* Leaf 7, ebx. */
  const uint32_t avx512_vnni = 1u << 11;                                                 /* Leaf 7, ecx. */
  const uint32_t avx_vnni = 1u << 4, avx512_bf16 = 1u << 5;                              /* Leaf 7.1, eax. */
  const uint32_t ymm_state = 0x06, zmm_state = 0xE6; /* What the operating system saves. */
  if (irc_cpu_identify(0, 0).eax < 7 || !irc_cpu_has_bits(irc_cpu_identify(1, 0).ecx, fma | osxsave | avx | f16c))
    return 0;

  uint32_t saved, upper_half;
  __asm__ __volatile__("xgetbv" : "=a"(saved), "=d"(upper_half) : "c"(0));
  const irc_cpu_leaf extended = irc_cpu_identify(7, 0);
  const uint32_t newer = extended.eax >= 1 ? irc_cpu_identify(7, 1).eax : 0;
  if (!irc_cpu_has_bits(saved, ymm_state) || !(extended.ebx & avx2)) return 0;

  unsigned found = IRC_CPU_AVX2;
  if (newer & avx_vnni) found |= IRC_CPU_AVX_VNNI;
  if (!irc_cpu_has_bits(saved, zmm_state) || !irc_cpu_has_bits(extended.ebx, f_dq_bw_vl)) return found;

  found |= IRC_CPU_AVX512;
  if (extended.ecx & avx512_vnni) found |= IRC_CPU_AVX512_VNNI;
  if (newer & avx512_bf16) found |= IRC_CPU_AVX512_BF16;
  return found;
}

#elif IRC_CPU_ARM
/* Under another name, since the module or the host may have declared it too. */
IRC_HOST unsigned long irc_cpu_auxiliary_value(unsigned long type) __asm__("getauxval");

IRC_INLINE unsigned irc_cpu_detect(void) {
  enum { HARDWARE_CAPABILITIES = 16, DOT_PRODUCTS = 1 << 20 };
  return irc_cpu_auxiliary_value(HARDWARE_CAPABILITIES) & DOT_PRODUCTS ? IRC_CPU_DOTPROD : 0;
}
#endif

#if IRC_CPU_X86 || IRC_CPU_ARM
/* Threads that come first at the same time each find the same answer. */
IRC_INLINE bool irc_cpu_has(unsigned wanted) {
  static unsigned known;
  unsigned found = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (!found) {
    found = (irc_cpu_detect() & ~(unsigned)(IRC_CPU_EXCLUDED)) | IRC_CPU_KNOWN;
    __atomic_store_n(&known, found, __ATOMIC_RELAXED);
  }
  return (found & wanted) == wanted;
}
#endif

#endif

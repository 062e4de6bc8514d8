/* Makes the C compiler round every float op to its type, whatever its flags, or stops the build where it cannot.
 *
 * A generated file defines IRC_MODULE; IRC_FLOAT_BITS if it has floats, as the width of the widest C type that they
 * need; IRC_FAST_MATH under --fp=fast; and IRC_DISPATCH under --dispatch. irc_rt.c defines IRC_RUNTIME. A host's own
 * code is left as it is. */
#ifndef IRC_RT_ROUNDING_H
#define IRC_RT_ROUNDING_H

/* gcc's major version, or 0 under any other compiler, even one that imitates it. */
#if defined(__GNUC__) && !defined(__clang__) && !defined(__TINYC__) && !defined(__PCC__)
#define IRC_GCC __GNUC__
#else
#define IRC_GCC 0
#endif

/* Flags that let the compiler reorder ops, or assume that there are no NaNs, infinities or signed zeros. */
#if defined(__FAST_MATH__) || (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__) || \
    defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#define IRC_UNSAFE_FLAGS 1
#else
#define IRC_UNSAFE_FLAGS 0
#endif

/* Whether doubles are computed in a wider type, as on the x87, and so rounded twice. Floats that are computed as
 * doubles, as by gcc for s390x, come out right: a double has more than twice their digits. */
#if defined(__FLT_EVAL_METHOD__) && (__FLT_EVAL_METHOD__ == 2 || (__FLT_EVAL_METHOD__ < 0 && !IRC_UNSAFE_FLAGS))
#define IRC_EXCESS_PRECISION 1
#elif (defined(__i386__) && !defined(__SSE2_MATH__) && !defined(_SOFT_FLOAT)) || (defined(_M_IX86_FP) && _M_IX86_FP < 2)
#define IRC_EXCESS_PRECISION 1
#else
#define IRC_EXCESS_PRECISION 0
#endif

/* gcc can be told to use SSE2 instead. It is, unless the flags name a processor that lacks it, or there may be no
 * operating system to have turned it on. `__i686__` stands for the default of `gcc -m32`. */
#if IRC_EXCESS_PRECISION && IRC_GCC >= 5 && !defined(IRC_INEXACT_FLOATS) && \
    (defined(__SSE2__) || (defined(__i686__) && !defined(__SSE__) && __STDC_HOSTED__))
#define IRC_SWITCHES_TO_SSE2 1
#else
#define IRC_SWITCHES_TO_SSE2 0
#endif

/* Whether gcc may have an instruction that fuses a product with a sum, in some function of the module. */
#if defined(__FP_FAST_FMAF) || defined(__FP_FAST_FMA) || (defined(IRC_DISPATCH) && defined(__x86_64__))
#define IRC_MAY_FUSE 1
#else
#define IRC_MAY_FUSE 0
#endif

/* Goes around a product, to keep it apart from a sum that uses it. Even with contraction off, gcc's vectoriser fuses
 * products into alternating sums and differences (x86's vfmaddsub) and into complex products (Arm's fcmla).
 * Neither barrier stops a loop from being vectorised. */
#if IRC_GCC >= 12 && IRC_MAY_FUSE && !defined(IRC_FAST_MATH)
#define irc_rounded(product) __builtin_assoc_barrier(product)
#elif IRC_GCC == 11 && !defined(IRC_FAST_MATH) && \
    (defined(__ARM_FEATURE_COMPLEX) || defined(__ARM_FEATURE_SVE) || defined(__ARM_FEATURE_MVE))
/* gcc 11 lacks that builtin. It cannot see that this is 1, and fusing a multiplication by 1 is harmless. */
__attribute__((const, noipa, unused)) static float irc_opaque_one(void) { return 1; }
#define irc_rounded(product) ((product) * irc_opaque_one())
#else
#define irc_rounded(product) (product)
#endif

#endif

/* The rest is outside the guard, for a module that is included in a file that has already read the runtime. */
#if defined(IRC_FLOAT_BITS) && IRC_SWITCHES_TO_SSE2
#pragma GCC target("sse2,fpmath=sse")
#endif

#if defined(IRC_FLOAT_BITS) && !defined(IRC_INEXACT_FLOATS)
#if IRC_EXCESS_PRECISION && !IRC_SWITCHES_TO_SSE2
#error "this target rounds floats twice (FLT_EVAL_METHOD): use -msse2 -mfpmath=sse, /arch:SSE2 or -msoft-float"
#error "or, to accept results that differ from the IR's, define IRC_INEXACT_FLOATS"
#endif
/* A pragma would not be enough: linking with these flags makes the processor flush small numbers to zero. */
#if IRC_UNSAFE_FLAGS && !defined(IRC_FAST_MATH)
#error "-ffast-math, -Ofast and their parts change float results: add -fno-fast-math, or translate with --fp=fast"
#endif
#endif

#if defined(IRC_FLOAT_BITS) && defined(__DBL_MANT_DIG__)
#if IRC_FLOAT_BITS == 64 && __DBL_MANT_DIG__ != 53
#error "this module needs a 64-bit double, and the target's is not: use a flag such as -mdouble=64"
#endif
/* No macro shows that flag of gcc's, which would cut every literal short. */
#if IRC_FLOAT_BITS == 64 && IRC_GCC && !defined(IRC_CHECKED_LITERALS)
#define IRC_CHECKED_LITERALS
typedef char irc_needs_fno_single_precision_constant[sizeof 0.1 == sizeof(double) ? 1 : -1];
#endif
#endif

/* Contraction: whether a multiplication and an addition may be fused, and so rounded once.
 * gcc is also told that floats don't trap, as clang assumes. It moves the ops that follow a select into a branch, and
 * could otherwise vectorise them only with masks. */
#if defined(IRC_FAST_MATH)
#if defined(__clang__)
#pragma clang fp contract(fast)
#elif IRC_GCC
#pragma GCC optimize("fp-contract=fast", "no-trapping-math")
#endif

#elif defined(IRC_FLOAT_BITS) || defined(IRC_RUNTIME)
#if defined(__clang__)
/* irc_rt.c serves modules with no floats too, so it undoes such flags rather than refusing them. */
#if defined(IRC_RUNTIME) && IRC_UNSAFE_FLAGS && __clang_major__ >= 13
#pragma clang diagnostic ignored "-Wignored-pragmas"
#pragma float_control(precise, on)
#endif
#pragma STDC FP_CONTRACT OFF
/* No macro shows clang's flags for these two. */
#if __clang_major__ >= 13
#pragma clang fp reassociate(off)
#endif
#if __clang_major__ >= 18
#pragma clang fp reciprocal(off)
#endif

#elif IRC_GCC
#if defined(IRC_RUNTIME) && IRC_UNSAFE_FLAGS
#pragma GCC optimize("no-fast-math")
#endif
/* Before version 12 the pragma drops other flags that gcc was given, so it is used only where gcc could fuse. */
#if IRC_GCC >= 12 || (IRC_MAY_FUSE && (!defined(__STRICT_ANSI__) || defined(__cplusplus) || !__GCC_IEC_559))
#pragma GCC optimize("fp-contract=off", "no-trapping-math")
#endif

#elif defined(_MSC_VER)
#pragma float_control(precise, on)
#pragma fp_contract(off)

#elif !defined(__TINYC__) && !defined(__PCC__)
#pragma STDC FP_CONTRACT OFF
#endif
#endif

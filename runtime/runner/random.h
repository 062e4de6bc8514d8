/* What stands behind rtsrand, rtrand, rtdrand and shuffle of MLIR's runner utilities. The numbers are those that
 * MLIR's library gives when it is built with GNU's C++ library: MT19937, drawn from and shuffled with in the same way.
 * Provides: irc_random_ */
#ifndef IRC_RT_RANDOM_H
#define IRC_RT_RANDOM_H

#include "runtime/memory/alloc.h"
#include "runtime/memref.h"

enum { IRC_RANDOM_WORDS = 624, IRC_RANDOM_MIDDLE = 397 };

/* The last words of the sequence, in a ring. The oldest is replaced next. */
typedef struct {
  uint32_t words[IRC_RANDOM_WORDS];
  unsigned oldest;
} irc_random_state;

IRC_INLINE void *irc_random_create(uint64_t seed) {
  irc_random_state *state = (irc_random_state *)irc_alloc(1, (irc_index)sizeof *state, 0);
  uint32_t word = (uint32_t)seed;
  for (uint32_t i = 0; i < IRC_RANDOM_WORDS; i++) {
    state->words[i] = word;
    word = UINT32_C(1812433253) * (word ^ word >> 30) + i + 1;
  }
  state->oldest = 0;
  return state;
}

IRC_INLINE void irc_random_destroy(void *generator) { irc_free(generator); }

IRC_INLINE uint64_t irc_random_word(void *generator) {
  irc_random_state *state = (irc_random_state *)generator;
  const unsigned at = state->oldest, next = (at + 1) % IRC_RANDOM_WORDS;

  /* The twist. */
  const uint32_t joined = (state->words[at] & UINT32_C(0x80000000)) | (state->words[next] & UINT32_C(0x7FFFFFFF));
  uint32_t word = state->words[(at + IRC_RANDOM_MIDDLE) % IRC_RANDOM_WORDS] ^ joined >> 1;
  if (joined & 1) word ^= UINT32_C(0x9908B0DF);
  state->words[at] = word;
  state->oldest = next;

  /* The tempering. */
  word ^= word >> 11;
  word ^= word << 7 & UINT32_C(0x9D2C5680);
  word ^= word << 15 & UINT32_C(0xEFC60000);
  return word ^ word >> 18;
}

/* Lemire's method: the high half of a product, drawn again while the low half is one of the few that would bias it. */
IRC_INLINE uint64_t irc_random_word_up_to(void *generator, uint64_t most) {
  const uint64_t choices = most + 1, biased = (UINT64_C(1) << 32) % choices;
  for (;;) {
    const uint64_t product = irc_random_word(generator) * choices;
    if ((product & UINT32_MAX) >= biased) return product >> 32;
  }
}

/* From 0 to `most`, inclusive. */
IRC_INLINE uint64_t irc_random_up_to(void *generator, uint64_t most) {
  if (most <= UINT32_MAX) return irc_random_word_up_to(generator, most);
  for (;;) {
    const uint64_t high = irc_random_word_up_to(generator, most >> 32) << 32;
    const uint64_t number = high | irc_random_word(generator);
    if (number <= most) return number;
  }
}

/* One step of the inside-out Fisher-Yates shuffle: the number `last` goes to `place`, and what was there to the end. */
IRC_INLINE void irc_random_insert(void *descriptor, uint64_t last, uint64_t place) {
  int64_t *const items = (int64_t *)irc_descriptor_aligned(descriptor) + irc_descriptor_offset(descriptor);
  const irc_index stride = irc_descriptor_stride(descriptor, 1, 0);
  if (place != last) irc_store_i64(items, (irc_index)last * stride, irc_load_i64(items, (irc_index)place * stride));
  irc_store_i64(items, (irc_index)place * stride, last);
}

/* Fills a memref of i64 with a permutation of its indices. */
IRC_INLINE void irc_random_shuffle(irc_index rank, void *descriptor, void *generator) {
  const uint64_t count = (uint64_t)irc_descriptor_size(descriptor, rank - 1);
  uint64_t last = 1;
  if (!count) return;
  irc_random_insert(descriptor, 0, 0);

  /* While a word has room for two places, one draw gives both. A step that is left over comes first. */
  const bool draws_pairs = count <= UINT32_MAX / count;
  const uint64_t singles_end = !draws_pairs ? count : count % 2 ? 1 : 2;
  for (; last < singles_end; last++) irc_random_insert(descriptor, last, irc_random_up_to(generator, last));
  for (; last < count; last += 2) {
    const uint64_t both = irc_random_up_to(generator, (last + 1) * (last + 2) - 1);
    irc_random_insert(descriptor, last, both / (last + 2));
    irc_random_insert(descriptor, last + 1, both % (last + 2));
  }
}

#endif

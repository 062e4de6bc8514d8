/* Threefry-2x32-20 and Philox-4x32-10, the generators of Salmon, Moraes, Dror and Shaw, with their words in the order
 * that XLA gives them. A state is a key and then a counter, which is advanced. `bits` has words of 64 bits if they
 * `are_wide`, and otherwise of 32.
 * Stack: 96 96
 * Provides: irc_threefry_ irc_philox_ */
#ifndef IRC_RT_NUMERICS_COUNTER_RNG_H
#define IRC_RT_NUMERICS_COUNTER_RNG_H

#include "runtime/base.h"

IRC_INLINE uint64_t irc_threefry_block(uint64_t key, uint64_t counter) {
  enum { GROUPS = 5, ROUNDS_IN_GROUP = 4 };
  static const unsigned char rotations[2][ROUNDS_IN_GROUP] = {{13, 15, 26, 6}, {17, 29, 16, 24}};
  const uint32_t parity = 0x1BD11BDA;
  const uint32_t keys[3] = {(uint32_t)key, (uint32_t)(key >> 32), (uint32_t)(key ^ key >> 32) ^ parity};

  uint32_t low = (uint32_t)counter + keys[0], high = (uint32_t)(counter >> 32) + keys[1];
  for (uint32_t group = 1; group <= GROUPS; group++) {
    for (int i = 0; i < ROUNDS_IN_GROUP; i++) {
      const int by = rotations[(group - 1) % 2][i];
      low += high;
      high = (high << by | high >> (32 - by)) ^ low;
    }
    low += keys[group % 3];
    high += keys[(group + 1) % 3] + group;
  }
  return (uint64_t)high << 32 | low;
}

/* The dimension along which the two halves of a block are neighbours: the first even one, or else the longest. */
IRC_INLINE irc_index irc_threefry_paired_dim(const irc_index *shape, irc_index rank) {
  irc_index longest = 0;
  for (irc_index dim = 0; dim < rank; dim++) {
    if (shape[dim] % 2 == 0) return dim;
    if (shape[dim] > shape[longest]) longest = dim;
  }
  return longest;
}

/* `shape` is that of `bits`, with a rank of at least 1. */
IRC_INLINE void irc_threefry_fill(irc_index rank, bool are_wide, const void *shape, void *state, void *bits) {
  const irc_index *const sizes = (const irc_index *)shape, paired = irc_threefry_paired_dim(sizes, rank);
  uint64_t *const key = (uint64_t *)state, *const counter = key + 1;
  irc_index outer = 1, inner = 1;
  for (irc_index dim = 0; dim < paired; dim++) outer *= sizes[dim];
  for (irc_index dim = paired + 1; dim < rank; dim++) inner *= sizes[dim];

  if (are_wide) {
    for (irc_index i = 0; i < outer * sizes[paired] * inner; i++)
      ((uint64_t *)bits)[i] = irc_threefry_block(*key, (*counter)++);
    return;
  }

  for (irc_index i = 0; i < outer; i++) {
    for (irc_index j = 0; j < sizes[paired]; j += 2) {
      uint32_t *const row = (uint32_t *)bits + (i * sizes[paired] + j) * inner;
      for (irc_index k = 0; k < inner; k++) {
        const uint64_t block = irc_threefry_block(*key, (*counter)++);
        row[k] = (uint32_t)block;
        if (j + 1 < sizes[paired]) row[inner + k] = (uint32_t)(block >> 32);
      }
    }
  }
}

/* Replaces the two halves of a counter by those of its block. */
IRC_INLINE void irc_philox_block(uint64_t key, uint64_t halves[2]) {
  enum { ROUNDS = 10 };
  const uint64_t multipliers[2] = {0xD2511F53, 0xCD9E8D57};
  const uint32_t key_steps[2] = {0x9E3779B9, 0xBB67AE85};
  uint32_t keys[2] = {(uint32_t)key, (uint32_t)(key >> 32)};

  for (int i = 0; i < ROUNDS; i++) {
    const uint64_t products[2] = {(uint32_t)halves[0] * multipliers[0], (uint32_t)halves[1] * multipliers[1]};
    for (int half = 0; half < 2; half++) {
      const uint64_t product = products[1 - half];
      halves[half] = product << 32 | ((product ^ halves[half]) >> 32 ^ keys[half]);
      keys[half] += key_steps[half];
    }
  }
}

/* In a state of two words, the key is also the upper half of the counter. */
IRC_INLINE void irc_philox_fill(irc_index count, bool are_wide, irc_index state_words, void *state, void *bits) {
  uint64_t *const words = (uint64_t *)state;
  uint64_t upper = words[state_words > 2 ? 2 : 0];

  for (irc_index i = 0; i < count;) {
    uint64_t halves[2] = {words[1], upper};
    irc_philox_block(words[0], halves);
    upper += ++words[1] == 0;

    for (int j = 0; j < (are_wide ? 2 : 4) && i < count; j++, i++) {
      if (are_wide) ((uint64_t *)bits)[i] = halves[j];
      else ((uint32_t *)bits)[i] = (uint32_t)(halves[j / 2] >> j % 2 * 32);
    }
  }
  if (state_words > 2) words[2] = upper;
}

#endif

/* Copies between buffers.
 * Provides: irc_copy_ */
#ifndef IRC_RT_COPY_H
#define IRC_RT_COPY_H

#include "runtime/memref.h"

/* `count` adjacent elements of `size` bytes. The ranges may overlap; with no elements, the pointers may be null. */
IRC_INLINE void irc_copy_elements(void *to, const void *from, irc_index count, irc_index size) {
  if (count > 0) irc_move_bytes(to, from, (size_t)count * (size_t)size);
}

IRC_INLINE void irc_copy_dimension(void *to, irc_index to_at, void *from, irc_index from_at, irc_index rank,
                                   irc_index dim, irc_index size) {
  if (dim == rank) {
    irc_copy_elements((char *)irc_descriptor_aligned(to) + to_at * size,
                      (char *)irc_descriptor_aligned(from) + from_at * size, 1, size);
    return;
  }
  const irc_index to_stride = irc_descriptor_stride(to, rank, dim);
  const irc_index from_stride = irc_descriptor_stride(from, rank, dim);
  for (irc_index i = 0; i < irc_descriptor_size(from, dim); i++)
    irc_copy_dimension(to, to_at + i * to_stride, from, from_at + i * from_stride, rank, dim + 1, size);
}

/* Copies the elements of one descriptor to another of the same shape. */
IRC_INLINE void irc_copy_strided(void *to_descriptor, void *from_descriptor, irc_index rank, irc_index size) {
  irc_copy_dimension(to_descriptor, irc_descriptor_offset(to_descriptor), from_descriptor,
                     irc_descriptor_offset(from_descriptor), rank, 0, size);
}

/* The same, from the addresses of two unranked memrefs, as MLIR's memrefCopy takes them. */
IRC_INLINE void irc_copy_unranked(uint64_t size, const void *from, const void *to) {
  irc_unranked_memref source, target;
  memcpy(&source, from, sizeof source);
  memcpy(&target, to, sizeof target);
  irc_copy_strided(target.descriptor, source.descriptor, source.rank, (irc_index)size);
}

#endif

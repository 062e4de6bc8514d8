/* Memref descriptors, laid out as MLIR's LLVM lowering lays them out.
 * Provides: irc_memref irc_unranked_ irc_descriptor_ */
#ifndef IRC_RT_MEMREF_H
#define IRC_RT_MEMREF_H

#include "runtime/base.h"

/* Element (i, j, ...) is aligned[offset + i * strides[0] + j * strides[1] + ...].
 * `allocated` is what to free. Offsets and strides count elements. */
#define IRC_MEMREF_TYPE(name, element, rank) \
  typedef struct name { \
    element *allocated; \
    element *aligned; \
    irc_index offset; \
    irc_index sizes[rank]; \
    irc_index strides[rank]; \
  } name
#define IRC_MEMREF0_TYPE(name, element) \
  typedef struct name { \
    element *allocated; \
    element *aligned; \
    irc_index offset; \
  } name

/* A memref<*xT>. `descriptor` points at a ranked descriptor of that rank.
 * When a function returns one, the descriptor is on the heap, and the caller frees it. */
typedef struct irc_unranked_memref {
  irc_index rank;
  void *descriptor;
} irc_unranked_memref;

/* The number of arguments that an unranked memref is unpacked into. */
#define IRC_UNRANKED_VALUE_COUNT 2

IRC_INLINE irc_unranked_memref irc_unranked_pack(irc_index rank, void *descriptor) {
  irc_unranked_memref memref;
  memref.rank = rank;
  memref.descriptor = descriptor;
  return memref;
}
IRC_INLINE void irc_unranked_unpack(irc_unranked_memref memref, irc_index *rank, void **descriptor) {
  *rank = memref.rank;
  *descriptor = memref.descriptor;
}
/* A memref whose fields are yet to be set. */
IRC_INLINE irc_unranked_memref irc_unranked_undef(void) { return irc_unranked_pack(0, NULL); }
IRC_INLINE irc_index irc_unranked_rank(irc_unranked_memref memref) { return memref.rank; }
IRC_INLINE void irc_unranked_set_rank(irc_unranked_memref *memref, irc_index rank) { memref->rank = rank; }
IRC_INLINE void *irc_unranked_descriptor(irc_unranked_memref memref) { return memref.descriptor; }
IRC_INLINE void irc_unranked_set_descriptor(irc_unranked_memref *memref, void *descriptor) {
  memref->descriptor = descriptor;
}

/* The functions below reach into a ranked descriptor of any rank and element type. */
IRC_MEMREF0_TYPE(irc_descriptor_head, void);

IRC_INLINE irc_index irc_descriptor_bytes(irc_index rank) {
  const size_t bytes = offsetof(irc_descriptor_head, offset) + (1 + 2 * (size_t)rank) * sizeof(irc_index);
  return (irc_index)((bytes + sizeof(void *) - 1) / sizeof(void *) * sizeof(void *));
}
IRC_INLINE void *irc_descriptor_allocated(const void *descriptor) {
  void *pointer;
  memcpy(&pointer, descriptor, sizeof pointer);
  return pointer;
}
IRC_INLINE void irc_descriptor_set_allocated(void *descriptor, void *pointer) {
  memcpy(descriptor, &pointer, sizeof pointer);
}
IRC_INLINE void *irc_descriptor_aligned(const void *descriptor) {
  return irc_descriptor_allocated((const char *)descriptor + offsetof(irc_descriptor_head, aligned));
}
IRC_INLINE void irc_descriptor_set_aligned(void *descriptor, void *pointer) {
  irc_descriptor_set_allocated((char *)descriptor + offsetof(irc_descriptor_head, aligned), pointer);
}
IRC_INLINE irc_index *irc_descriptor_offset_base(void *descriptor) {
  return (irc_index *)(void *)((char *)descriptor + offsetof(irc_descriptor_head, offset));
}
IRC_INLINE irc_index *irc_descriptor_size_base(void *descriptor) { return irc_descriptor_offset_base(descriptor) + 1; }
IRC_INLINE irc_index *irc_descriptor_stride_base(void *descriptor, irc_index rank) {
  return irc_descriptor_size_base(descriptor) + rank;
}
IRC_INLINE irc_index irc_descriptor_offset(void *descriptor) {
  return irc_load_index(irc_descriptor_offset_base(descriptor), 0);
}
IRC_INLINE void irc_descriptor_set_offset(void *descriptor, irc_index offset) {
  irc_store_index(irc_descriptor_offset_base(descriptor), 0, offset);
}
IRC_INLINE irc_index irc_descriptor_size(void *descriptor, irc_index dim) {
  return irc_load_index(irc_descriptor_size_base(descriptor), dim);
}
IRC_INLINE void irc_descriptor_set_size(void *descriptor, irc_index dim, irc_index size) {
  irc_store_index(irc_descriptor_size_base(descriptor), dim, size);
}
IRC_INLINE irc_index irc_descriptor_stride(void *descriptor, irc_index rank, irc_index dim) {
  return irc_load_index(irc_descriptor_stride_base(descriptor, rank), dim);
}
IRC_INLINE void irc_descriptor_set_stride(void *descriptor, irc_index rank, irc_index dim, irc_index stride) {
  irc_store_index(irc_descriptor_stride_base(descriptor, rank), dim, stride);
}

/* Gives a descriptor whose sizes are set the offset and strides of a dense row-major buffer. */
IRC_INLINE void irc_descriptor_set_row_major(void *descriptor, irc_index rank) {
  irc_uindex stride = 1;
  irc_descriptor_set_offset(descriptor, 0);
  for (irc_index dim = rank; dim--;) {
    irc_descriptor_set_stride(descriptor, rank, dim, (irc_index)stride);
    stride *= (irc_uindex)irc_descriptor_size(descriptor, dim);
  }
}

/* The size in bytes of the descriptor that `memref` points at. */
IRC_INLINE irc_index irc_unranked_descriptor_bytes(irc_unranked_memref memref) {
  return irc_descriptor_bytes(memref.rank);
}

#endif

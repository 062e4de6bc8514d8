/* The module computes on dense row-major tensors. A host's tensor that has another layout is copied into that one.
 * Provides: irc_dense_ */
#ifndef IRC_RT_DENSE_H
#define IRC_RT_DENSE_H

#include "runtime/host/boundary.h"
#include "runtime/memory/alloc.h"
#include "runtime/memory/copy.h"

/* Checks a tensor's descriptor, and gives it with its rank. */
IRC_INLINE irc_unranked_memref irc_dense_open(const irc_boundary_form *form, void *given) {
  irc_unranked_memref tensor = irc_unranked_pack(form->rank, given);
  if (given && form->rank == IRC_BOUNDARY_UNRANKED) memcpy(&tensor, given, sizeof tensor);
  if (tensor.rank < 0 && given) irc_boundary_refuse(form, "has rank #", tensor.rank, 0, 0);
  if (!tensor.descriptor) irc_boundary_refuse(form, "is null", 0, 0, 0);
  return tensor;
}

/* Whether the elements are in row-major order from the offset on. Refuses sizes that are not the type's. */
IRC_INLINE bool irc_dense_is_contiguous(const irc_boundary_form *form, irc_unranked_memref tensor) {
  void *const descriptor = tensor.descriptor;
  irc_index needed = 0;
  if (!irc_boundary_check_sizes(form, descriptor, tensor.rank)) return true;
  if (irc_boundary_omits_sizes(form, descriptor, tensor.rank)) {
    irc_boundary_check_strides(form, descriptor, tensor.rank);
    return true;
  }

  const irc_index dim = irc_boundary_find_wrong_stride(form, descriptor, tensor.rank, false, &needed);
  if (dim < 0) return true;
  if (irc_boundary_omits_strides(form, descriptor, tensor.rank) &&
      irc_boundary_find_wrong_stride(form, descriptor, tensor.rank, true, &needed) < 0)
    irc_boundary_refuse(form, "has stride 0 in dimension #, which may be a broadcast or a field left unset", dim, 0, 0);
  return false;
}

IRC_INLINE irc_index irc_dense_element_count(irc_unranked_memref tensor) {
  irc_index count = 1;
  for (irc_index dim = 0; dim < tensor.rank; dim++)
    count = irc_alloc_size(count, irc_descriptor_size(tensor.descriptor, dim));
  return count;
}

/* Makes `to`, which starts as a copy of the tensor's descriptor, describe its elements in row-major order at offset 0.
 * They are copied to `buffer`, or stay where they are if that is null. */
IRC_INLINE void irc_dense_describe(void *to, irc_unranked_memref tensor, void *buffer, irc_index element_bytes) {
  const irc_index offset = irc_descriptor_offset(tensor.descriptor);
  if (buffer) {
    irc_descriptor_set_allocated(to, buffer);
    irc_descriptor_set_aligned(to, buffer);
    irc_descriptor_set_row_major(to, tensor.rank);
    irc_copy_strided(to, tensor.descriptor, tensor.rank, element_bytes);
  } else if (irc_descriptor_aligned(to)) {
    irc_descriptor_set_aligned(to, (char *)irc_descriptor_aligned(to) + offset * element_bytes);
  }
  irc_descriptor_set_offset(to, 0);
}

/* Gives what the module can read in place of the argument `given`: itself, or a copy in `frame`. */
IRC_BOUNDARY_RARE void *irc_dense_argument(const irc_boundary_form *form, void *given, void *frame) {
  const irc_unranked_memref tensor = irc_dense_open(form, given);
  const bool is_contiguous = irc_dense_is_contiguous(form, tensor);
  if (is_contiguous && !irc_descriptor_offset(tensor.descriptor)) return given;

#ifdef IRC_MAY_LACK_MALLOC
  (void)frame;
  irc_boundary_refuse(form, "is not dense at offset 0, and there is no IRC_MALLOC for a copy", 0, 0, 0);
  return given;
#else
  const irc_index descriptor_bytes = irc_descriptor_bytes(tensor.rank), element_bytes = form->tensor_element_bytes;
  irc_unranked_memref dense = irc_unranked_pack(tensor.rank, irc_frame_alloc(frame, 1, descriptor_bytes, 0));
  void *buffer = is_contiguous ? NULL : irc_frame_alloc(frame, irc_dense_element_count(tensor), element_bytes, 0);
  irc_copy_elements(dense.descriptor, tensor.descriptor, 1, descriptor_bytes);
  irc_dense_describe(dense.descriptor, tensor, buffer, element_bytes);

  if (form->rank != IRC_BOUNDARY_UNRANKED) return dense.descriptor;
  return memcpy(irc_frame_alloc(frame, 1, (irc_index)sizeof dense, 0), &dense, sizeof dense);
#endif
}

/* Checks the arguments of a call, and replaces each tensor that is not dense. Gives the copies, to release later. */
IRC_INLINE void *irc_dense_borrow(const irc_boundary_form *forms, void **descriptors, size_t count) {
  void *copies = NULL;
  for (size_t i = 0; i < count; i++) {
    if (irc_boundary_is_exact(&forms[i], descriptors[i])) continue;
    if (forms[i].tensor_element_bytes) descriptors[i] = irc_dense_argument(&forms[i], descriptors[i], &copies);
    else irc_boundary_check_memref(&forms[i], descriptors[i]);
  }
  return copies;
}

IRC_INLINE void irc_dense_release(void *copies) {
#ifdef IRC_MAY_LACK_MALLOC
  (void)copies;
#else
  irc_frame_close(&copies);
#endif
}

/* A result belongs to the module, so its descriptor is changed in place, and a buffer that was copied is freed. */
IRC_BOUNDARY_RARE void irc_dense_result(const irc_boundary_form *form, void *given) {
  const irc_unranked_memref tensor = irc_dense_open(form, given);
  const irc_index descriptor_bytes = irc_descriptor_bytes(tensor.rank), element_bytes = form->tensor_element_bytes;
  if (irc_dense_is_contiguous(form, tensor)) {
    irc_dense_describe(tensor.descriptor, tensor, NULL, element_bytes);
    return;
  }

  const irc_unranked_memref strided = irc_unranked_pack(tensor.rank, irc_alloc(1, descriptor_bytes, 0));
  irc_copy_elements(strided.descriptor, tensor.descriptor, 1, descriptor_bytes);
  irc_dense_describe(tensor.descriptor, strided, irc_alloc(irc_dense_element_count(tensor), element_bytes, 0),
                     element_bytes);
  irc_free(irc_descriptor_allocated(strided.descriptor));
  irc_free(strided.descriptor);
}

/* Checks the results of a function that the host defines, and makes each tensor dense. */
IRC_INLINE void irc_dense_adopt(const irc_boundary_form *forms, void *const *descriptors, size_t count) {
  for (size_t i = 0; i < count; i++) {
    if (irc_boundary_is_exact(&forms[i], descriptors[i])) continue;
    if (forms[i].tensor_element_bytes) irc_dense_result(&forms[i], descriptors[i]);
    else irc_boundary_check_memref(&forms[i], descriptors[i]);
  }
}

#endif

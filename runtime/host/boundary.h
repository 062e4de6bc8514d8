/* Checks a descriptor that comes from a host against the type that the module gives it.
 * Provides: irc_boundary_ */
#ifndef IRC_RT_BOUNDARY_H
#define IRC_RT_BOUNDARY_H

#include "runtime/fail.h"
#include "runtime/memref.h"

/* In a layout: a field that the type leaves open, and a stride that must be the product of the sizes after it. */
#define IRC_BOUNDARY_ANY INT64_MIN
#define IRC_BOUNDARY_DENSE (INT64_MIN + 1)

/* IRC_BOUNDARY_RARE starts the functions that only an unusual descriptor reaches, and keeps them small.
 * IRC_BOUNDARY_WIDE starts one that passes on very many descriptors, which gcc would take seconds to optimise. */
#if IRC_GNU && defined(__OPTIMIZE__) /* Otherwise gcc keeps an unused function that is not inline. */
#define IRC_BOUNDARY_RARE static IRC_MAYBE_UNUSED __attribute__((cold, noinline))
#else
#define IRC_BOUNDARY_RARE IRC_INLINE
#endif
#if IRC_GNU && defined(__clang__)
#define IRC_BOUNDARY_WIDE __attribute__((optnone, noinline))
#elif IRC_GNU
#define IRC_BOUNDARY_WIDE __attribute__((optimize("O0")))
#else
#define IRC_BOUNDARY_WIDE
#endif

enum { IRC_BOUNDARY_UNRANKED = -1, IRC_BOUNDARY_MESSAGE_BYTES = 256 };

/* What the module expects of one argument or result. */
typedef struct irc_boundary_form {
  const char *name, *type; /* for messages */
  const int64_t *layout;   /* the offset, the sizes and the strides; null for an unranked tensor */
  int rank;
  irc_index tensor_element_bytes; /* 0 for a memref */
} irc_boundary_form;

IRC_INLINE bool irc_boundary_is_static(int64_t field) { return field > IRC_BOUNDARY_DENSE; }

IRC_INLINE int64_t irc_boundary_size(const irc_boundary_form *form, irc_index dim) {
  return form->layout ? form->layout[1 + dim] : IRC_BOUNDARY_ANY;
}
IRC_INLINE int64_t irc_boundary_stride(const irc_boundary_form *form, irc_index dim) {
  return form->layout ? form->layout[1 + form->rank + dim] : IRC_BOUNDARY_DENSE;
}

/* The usual case, in which every field is just what the type says. */
IRC_INLINE bool irc_boundary_is_exact(const irc_boundary_form *form, void *descriptor) {
  const int64_t *layout = form->layout;
  const irc_index rank = form->rank;
  irc_uindex dense_stride = 1;
  if (!descriptor || !layout) return false;

  for (irc_index dim = rank; dim--;) {
    const int64_t size = irc_descriptor_size(descriptor, dim), stride = irc_descriptor_stride(descriptor, rank, dim);
    const int64_t wanted_size = layout[1 + dim], wanted_stride = layout[1 + rank + dim];
    if (size != wanted_size && (wanted_size != IRC_BOUNDARY_ANY || size < 0)) return false;
    if (stride != wanted_stride && wanted_stride != IRC_BOUNDARY_ANY &&
        (wanted_stride != IRC_BOUNDARY_DENSE || stride != (irc_index)dense_stride))
      return false;
    dense_stride *= (irc_uindex)size;
  }
  return irc_descriptor_offset(descriptor) == layout[0] || layout[0] == IRC_BOUNDARY_ANY;
}

/* A freestanding target has no snprintf. Each of these writes before `end`, and gives where it stopped. */
IRC_INLINE char *irc_boundary_put_text(char *at, const char *end, const char *text) {
  while (*text && at < end) *at++ = *text++;
  return at;
}
IRC_INLINE char *irc_boundary_put_number(char *at, const char *end, irc_index number) {
  char digits[sizeof "-9223372036854775808"], *first = digits + sizeof digits;
  irc_uindex rest = number < 0 ? 0 - (irc_uindex)number : (irc_uindex)number;
  *--first = '\0';
  do *--first = (char)('0' + rest % 10);
  while (rest /= 10);
  if (number < 0) *--first = '-';
  return irc_boundary_put_text(at, end, first);
}

/* Each # of `cause` stands for the next of the numbers. */
IRC_BOUNDARY_RARE IRC_NORETURN void irc_boundary_refuse(const irc_boundary_form *form, const char *cause,
                                                        irc_index first, irc_index second, irc_index third) {
  char message[IRC_BOUNDARY_MESSAGE_BYTES], *at = message;
  const char *const end = message + sizeof message - 1;
  const irc_index numbers[] = {first, second, third}, *next = numbers;

  at = irc_boundary_put_text(at, end, "irc: ");
  at = irc_boundary_put_text(at, end, form->name);
  at = irc_boundary_put_text(at, end, " is a ");
  at = irc_boundary_put_text(at, end, form->type);
  at = irc_boundary_put_text(at, end, ", but its descriptor ");
  for (; *cause && at < end; cause++) {
    if (*cause == '#') at = irc_boundary_put_number(at, end, *next++);
    else *at++ = *cause;
  }
  *at = '\0';
  irc_fail(message);
}

/* A host may leave the static strides zero, and with them the static sizes. Gives whether it left the strides. */
IRC_BOUNDARY_RARE bool irc_boundary_omits_strides(const irc_boundary_form *form, void *descriptor, irc_index rank) {
  for (irc_index dim = 0; dim < rank; dim++)
    if (irc_boundary_is_static(irc_boundary_stride(form, dim)) && irc_descriptor_stride(descriptor, rank, dim))
      return false;
  return true;
}
IRC_INLINE bool irc_boundary_omits_sizes(const irc_boundary_form *form, void *descriptor, irc_index rank) {
  bool has_static_size = false;
  for (irc_index dim = 0; dim < rank; dim++) {
    if (!irc_boundary_is_static(irc_boundary_size(form, dim))) continue;
    if (irc_descriptor_size(descriptor, dim)) return false;
    has_static_size = true;
  }
  return has_static_size && irc_boundary_omits_strides(form, descriptor, rank);
}

/* Refuses a size that the type does not allow. Gives whether there are any elements. */
IRC_BOUNDARY_RARE bool irc_boundary_check_sizes(const irc_boundary_form *form, void *descriptor, irc_index rank) {
  const bool omits_sizes = irc_boundary_omits_sizes(form, descriptor, rank);
  bool has_elements = true;

  for (irc_index dim = 0; dim < rank; dim++) {
    const irc_index size = irc_descriptor_size(descriptor, dim);
    const int64_t wanted = irc_boundary_size(form, dim);
    const bool is_static = irc_boundary_is_static(wanted);
    if (size < 0 || (is_static && size != wanted && !omits_sizes))
      irc_boundary_refuse(form, "has size # in dimension #", size, dim, 0);
    has_elements = has_elements && (is_static ? wanted : size) != 0;
  }
  return has_elements;
}

IRC_INLINE int64_t irc_boundary_true_size(const irc_boundary_form *form, void *descriptor, irc_index dim) {
  const int64_t stated = irc_boundary_size(form, dim);
  return irc_boundary_is_static(stated) ? stated : irc_descriptor_size(descriptor, dim);
}

/* The innermost dimension whose stride is not the one that the type needs, or -1. `*needed` gets that stride.
 * A dimension with one element may have any stride, unless the module reads it and could take it for that of a group
 * of dimensions, which it can where a larger one comes before. */
IRC_BOUNDARY_RARE irc_index irc_boundary_find_wrong_stride(const irc_boundary_form *form, void *descriptor,
                                                           irc_index rank, bool skips_static, irc_index *needed) {
  irc_index first_large = 0;
  while (first_large < rank && irc_boundary_true_size(form, descriptor, first_large) <= 1) first_large++;

  irc_uindex dense_stride = 1;
  for (irc_index dim = rank; dim-- > first_large;) {
    const int64_t size = irc_boundary_true_size(form, descriptor, dim), stated = irc_boundary_stride(form, dim);
    const bool matters = irc_boundary_is_static(stated) ? size > 1 && !skips_static : stated == IRC_BOUNDARY_DENSE;

    *needed = stated == IRC_BOUNDARY_DENSE ? (irc_index)dense_stride : (irc_index)stated;
    if (matters && irc_descriptor_stride(descriptor, rank, dim) != *needed) return dim;
    dense_stride *= (irc_uindex)size;
  }
  return -1;
}

IRC_INLINE void irc_boundary_check_strides(const irc_boundary_form *form, void *descriptor, irc_index rank) {
  irc_index needed = 0;
  const bool omits_strides = irc_boundary_omits_strides(form, descriptor, rank);
  const irc_index dim = irc_boundary_find_wrong_stride(form, descriptor, rank, omits_strides, &needed);
  if (dim >= 0)
    irc_boundary_refuse(form, "has stride # in dimension #, where that type has #",
                        irc_descriptor_stride(descriptor, rank, dim), dim, needed);
}

/* A memref is the host's own buffer, so no copy can stand for it: it fits its type, or is refused. */
IRC_BOUNDARY_RARE void irc_boundary_check_memref(const irc_boundary_form *form, void *descriptor) {
  if (!descriptor) irc_boundary_refuse(form, "is null", 0, 0, 0);
  if (!irc_boundary_check_sizes(form, descriptor, form->rank)) return;
  irc_boundary_check_strides(form, descriptor, form->rank);

  const irc_index offset = irc_descriptor_offset(descriptor);
  const bool omits_offset = !offset && irc_boundary_omits_strides(form, descriptor, form->rank);
  if (irc_boundary_is_static(form->layout[0]) && offset != form->layout[0] && !omits_offset)
    irc_boundary_refuse(form, "has offset #, where that type has #", offset, (irc_index)form->layout[0], 0);
}

IRC_INLINE void irc_boundary_check(const irc_boundary_form *forms, void *const *descriptors, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!irc_boundary_is_exact(&forms[i], descriptors[i])) irc_boundary_check_memref(&forms[i], descriptors[i]);
}

#endif

/* Brings a file of weights into memory. Where there is no mmap, it is read.
 * Provides: irc_mapping_ */
#ifndef IRC_RT_WEIGHTS_MAP_H
#define IRC_RT_WEIGHTS_MAP_H

#include "runtime/weights/file.h"

#if !IRC_FREESTANDING
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct irc_mapping {
  void *memory; /* null if that failed */
  const unsigned char *bytes;
  size_t size;
} irc_mapping;

#if (defined(__unix__) || defined(__APPLE__)) && !defined(IRC_PORTABLE)
#include <sys/mman.h>
#ifndef __cplusplus
int(fileno)(FILE *); /* Strict C hides it. */
#endif

IRC_INLINE irc_mapping irc_mapping_open(FILE *file, size_t size) {
  void *const memory = mmap(NULL, size, PROT_READ, MAP_PRIVATE, (fileno)(file), 0);
  const irc_mapping mapping = {memory == MAP_FAILED ? NULL : memory, (const unsigned char *)memory, size};
  return mapping;
}
IRC_INLINE void irc_mapping_close(irc_mapping mapping) { munmap(mapping.memory, mapping.size); }
#else
IRC_INLINE irc_mapping irc_mapping_open(FILE *file, size_t size) {
  irc_mapping mapping = {malloc(size + IRC_WEIGHTS_ALIGNMENT), NULL, 0};
  if (!mapping.memory) return mapping;

  void *const start = irc_align(mapping.memory, IRC_WEIGHTS_ALIGNMENT);
  rewind(file);
  mapping.bytes = (const unsigned char *)start;
  mapping.size = fread(start, 1, size, file);
  return mapping;
}
IRC_INLINE void irc_mapping_close(irc_mapping mapping) { free(mapping.memory); }
#endif

/* `kept` is the module's one mapping. Any file that it accepts has the same bytes, so a second one is only checked. */
IRC_INLINE const char *irc_mapping_set(const unsigned char **current, irc_weights_identity wanted, irc_mapping *kept,
                                       const char *path) {
  FILE *const file = path ? fopen(path, "rb") : NULL;
  if (!file) return "the file of weights cannot be opened";

  irc_mapping mapping = {NULL, NULL, 0};
  const long size = fseek(file, 0, SEEK_END) == 0 ? ftell(file) : -1;
  if (size > 0) mapping = irc_mapping_open(file, (size_t)((uint64_t)size < wanted.size ? (uint64_t)size : wanted.size));
  fclose(file);
  if (!mapping.memory) return size ? "the file of weights cannot be mapped" : "the weights are cut short";

  const char *const objection = irc_weights_objection(wanted, mapping.bytes, mapping.size);
  if (objection || kept->memory) irc_mapping_close(mapping);
  else *kept = mapping;
  if (!objection) *current = kept->bytes;
  return objection;
}

/* A program seldom runs where it was translated, so leading folders are dropped until `path` names a file. */
IRC_INLINE const char *irc_mapping_find(const char *path) {
  for (const char *tail = path; tail; tail = strchr(tail, '/') ? strchr(tail, '/') + 1 : NULL) {
    FILE *const file = fopen(tail, "rb");
    if (!file) continue;
    fclose(file);
    return tail;
  }
  return path;
}

/* For a program that has no host to hand it its weights. */
IRC_INLINE void irc_mapping_start(const char *(*map_weights)(const char *), const char *path) {
  const char *const chosen = getenv("IRC_WEIGHTS_FILE");
  path = chosen && *chosen ? chosen : irc_mapping_find(path);

  const char *const objection = map_weights(path);
  if (!objection) return;
  fprintf(stderr, "irc: '%s': %s; IRC_WEIGHTS_FILE can name another file\n", path, objection);
  exit(1);
}

#endif
#endif

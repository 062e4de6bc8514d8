/* What MLIR's side of scripts/bench needs of MLIR's runner library, which takes tens of milliseconds to load. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

void printI64(int64_t number) { printf("%" PRId64, number); }
void printF32(float number) { printf("%g", (double)number); }
void printF64(double number) { printf("%g", number); }
void printNewline(void) { putchar('\n'); }

typedef struct {
  char *allocated, *aligned;
  int64_t offset, sizes_then_strides[];
} Descriptor;

typedef struct {
  int64_t rank;
  const Descriptor *descriptor;
} Unranked;

static void copy_from(int64_t dim, int64_t bytes, const Unranked *source, const char *from, const Unranked *target,
                      char *to) {
  if (dim == source->rank) {
    memcpy(to, from, (size_t)bytes);
    return;
  }

  const int64_t from_step = source->descriptor->sizes_then_strides[source->rank + dim] * bytes;
  const int64_t to_step = target->descriptor->sizes_then_strides[target->rank + dim] * bytes;
  for (int64_t i = 0; i < source->descriptor->sizes_then_strides[dim]; i++)
    copy_from(dim + 1, bytes, source, from + i * from_step, target, to + i * to_step);
}

void memrefCopy(int64_t bytes, const Unranked *source, const Unranked *target) {
  copy_from(0, bytes, source, source->descriptor->aligned + source->descriptor->offset * bytes, target,
            target->descriptor->aligned + target->descriptor->offset * bytes);
}

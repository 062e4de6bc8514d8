/* A host that knows only MLIR's convention, and includes nothing of irc. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int32_t *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Table;

typedef struct {
  intptr_t rank;
  void *descriptor;
} Unranked;

int32_t _mlir_ciface_corner(Table *table);
int32_t _mlir_ciface_element(Table *table, intptr_t i, intptr_t j);
int32_t _mlir_ciface_of_any_rank(Unranked *any, intptr_t i, intptr_t j);
int32_t _mlir_ciface_consume(int32_t which);
int32_t corner(int32_t *, int32_t *, intptr_t, intptr_t, intptr_t, intptr_t, intptr_t);

enum { ELEMENTS = 12 };

/* Dense, dense at an offset, transposed, with padded rows, and reversed. */
static const Table LAYOUTS[] = {
    {NULL, NULL, 0, {2, 3}, {3, 1}}, {NULL, NULL, 4, {2, 3}, {3, 1}},    {NULL, NULL, 0, {2, 3}, {1, 4}},
    {NULL, NULL, 1, {2, 3}, {6, 1}}, {NULL, NULL, 11, {2, 3}, {-3, -1}},
};

void _mlir_ciface_produce(Table *table, int32_t which) {
  *table = LAYOUTS[which];
  table->allocated = table->aligned = malloc(ELEMENTS * sizeof(int32_t));
  for (int32_t i = 0; i < ELEMENTS; i++) table->aligned[i] = i;
}

int main(void) {
  for (int32_t which = 0; which < (int32_t)(sizeof LAYOUTS / sizeof *LAYOUTS); which++) {
    Table t;
    _mlir_ciface_produce(&t, which);
    Unranked any = {2, &t};

    printf("%d", (int)_mlir_ciface_corner(&t));
    printf(" %d", (int)corner(t.allocated, t.aligned, t.offset, 2, 3, t.strides[0], t.strides[1]));
    printf(" %d", (int)_mlir_ciface_element(&t, 1, 1));
    printf(" %d", (int)_mlir_ciface_of_any_rank(&any, 0, 2));
    printf(" %d\n", (int)_mlir_ciface_consume(which));
    free(t.allocated);
  }

  int32_t row[] = {7, 8, 9};
  Table broadcast = {row, row, 0, {2, 3}, {0, 1}};
  printf("%d\n", (int)_mlir_ciface_corner(&broadcast));
  return 0;
}

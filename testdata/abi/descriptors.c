/* A host that knows only MLIR's convention, and includes nothing of irc. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int64_t *allocated, *aligned;
  intptr_t offset;
} Cell;

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, size, stride;
} Row;

typedef struct {
  float *allocated, *aligned;
  intptr_t offset, sizes[2], strides[2];
} Table;

typedef struct {
  intptr_t rank;
  void *descriptor;
} Unranked;

typedef struct {
  intptr_t rank;
  float corner;
} RankAndCorner;

void _mlir_ciface_row_sums(Row *sums, Table *table);
void _mlir_ciface_odd_columns(Table *view, Table *table);
void _mlir_ciface_rank_and_corner(RankAndCorner *results, Unranked *any);
void _mlir_ciface_forget_rank(Unranked *any, Table *table);
int64_t _mlir_ciface_bump(Cell *cell, int8_t by);

static void print_table(const char *title, const Table *table) {
  printf("%s:", title);
  for (intptr_t i = 0; i < table->sizes[0]; i++)
    for (intptr_t j = 0; j < table->sizes[1]; j++)
      printf("%s %g", i && !j ? ";" : "",
             table->aligned[table->offset + i * table->strides[0] + j * table->strides[1]]);
  printf("\n");
}

void _mlir_ciface_observe(Table *table, int32_t tag) { print_table(tag == -7 ? "observed" : "wrong tag", table); }
void _mlir_ciface_observe_any(Unranked *any) {
  print_table(any->rank == 2 ? "unranked" : "wrong rank", any->descriptor);
}

int main(void) {
  float data[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  Table dense = {data, data, 0, {3, 4}, {4, 1}}, transposed = {data, data, 1, {3, 2}, {1, 4}}, view;

  Row sums;
  _mlir_ciface_row_sums(&sums, &transposed);
  for (intptr_t i = 0; i < sums.size; i++) printf("sum %g\n", sums.aligned[sums.offset + i * sums.stride]);
  free(sums.allocated);

  _mlir_ciface_odd_columns(&view, &dense);
  print_table("view", &view);

  Unranked any = {2, &view}, returned;
  RankAndCorner results;
  _mlir_ciface_rank_and_corner(&results, &any);
  printf("rank %d, corner %g\n", (int)results.rank, results.corner);

  _mlir_ciface_forget_rank(&returned, &transposed);
  _mlir_ciface_observe_any(&returned);
  free(returned.descriptor);

  int64_t number = 40;
  Cell cell = {&number, &number, 0};
  const int64_t old = _mlir_ciface_bump(&cell, -2);
  printf("%d, then %d\n", (int)old, (int)number);
  return 0;
}

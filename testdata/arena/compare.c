/* The host of scripts/test-arena, which writes the three headers. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "arena.h"
#include "heap.h"
#include "model.h"

enum { MOST_EVENTS = 1 << 16, PADDING = 64, GUARD_BYTES = 4096, DIRT = 0x7F };

static struct {
  void *memory;
  long bytes; /* Negative for a free. */
} events[MOST_EVENTS];
static size_t event_count;

static void record(void *memory, long bytes) {
  if (event_count == MOST_EVENTS) abort();
  events[event_count].memory = memory;
  events[event_count++].bytes = bytes;
}

static long *last_size_of(const void *memory) {
  size_t i = event_count - 1;
  while (events[i].memory != memory) i--;
  return &events[i].bytes;
}

/* What irc adds to align a buffer is not counted. */
void *take(size_t bytes) {
  void *memory = malloc(bytes);
  record(memory, (long)bytes - (bytes >= 2 * (size_t)PADDING ? PADDING : 0));
  return memory;
}

void give_back(void *memory) {
  record(memory, -*last_size_of(memory));
  free(memory);
}

static long peak_without(const void *output) {
  long alive = 0, peak = 0;
  *last_size_of(output) = 0;
  for (size_t i = 0; i < event_count; i++) {
    alive += events[i].bytes;
    if (alive > peak) peak = alive;
  }
  return peak;
}

/* A vector may hold variances, and an integer may index a table. Weights are small enough to keep sums finite. */
static double random_element(bool is_integer, int rank, long terms) {
  static uint32_t state = 1;
  state = state * 1664525u + 1013904223u;
  const double unit = (state >> 8) / 16777216.0;
  if (is_integer) return 100 * unit;
  return rank == 1 ? 0.5 + unit / 2 : (2 * unit - 1) / sqrt((double)terms);
}

#define DECLARE(name, Element, rank) \
  struct { \
    Element *allocated, *aligned; \
    irc_index offset, sizes[rank], strides[rank]; \
  } name

#define MAKE_INPUT(number, Element, rank, shape, count) \
  DECLARE(input##number, Element, rank) = {NULL, malloc((count) * sizeof(Element)), 0, shape, {0}}; \
  irc_descriptor_set_row_major(&input##number, rank); \
  for (long i = 0; i < (count); i++) \
    input##number.aligned[i] = \
        (Element)random_element((Element)0.5 == 0, rank, (count) / input##number.sizes[(rank) - 1]);

#define COMPARE(number, Element, rank, shape, count) \
  static Element output[count]; \
  DECLARE(expected, Element, rank); \
  CALL_WITH_HEAP((void *)&expected); \
  CALL_WITH_ARENA(output, workspace); \
  for (long i = 0; i < (count); i++) \
    if (!isfinite((double)output[i]) || output[i] != expected.aligned[i]) fault = ", but the outputs differ";

int main(void) {
  const char *fault = "";
  unsigned char *workspace =
      irc_align(malloc(WORKSPACE_ALIGNMENT + WORKSPACE_BYTES + GUARD_BYTES), WORKSPACE_ALIGNMENT);
  memset(workspace, DIRT, WORKSPACE_BYTES + GUARD_BYTES);
  FOR_INPUTS(MAKE_INPUT)
  FOR_OUTPUT(COMPARE)
  const long peak = peak_without(expected.allocated);
  for (long i = 0; i < GUARD_BYTES; i++)
    if (workspace[WORKSPACE_BYTES + i] != DIRT) fault = ", but it was overrun";
  if (WORKSPACE_BYTES > peak + peak / 10 + WORKSPACE_ALIGNMENT) fault = ", which is too much";
  printf("workspace %9ld bytes, %.3f of the peak%s\n", (long)WORKSPACE_BYTES, (double)WORKSPACE_BYTES / (double)peak,
         fault);
  return *fault != 0;
}

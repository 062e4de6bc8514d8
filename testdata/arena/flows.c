#include <stdio.h>
#include <stdlib.h>

#include "module.h"

enum { LENGTH = ONCE_INPUT0_ELEMENTS, ROW_BYTES = LENGTH * sizeof(float), MOST_SHIFTS = 6, GUARD_BYTES = 512 };

static float shifted[MOST_SHIFTS][LENGTH], first[LENGTH], second[LENGTH];
static unsigned char memory[4096], *workspace;
static size_t workspace_bytes;

static void *dirty_workspace(size_t bytes, irc_index alignment) {
  memset(memory, 0xFF, sizeof memory);
  workspace_bytes = bytes;
  return workspace = irc_align(memory, alignment);
}
#define WORKSPACE(NAME) dirty_workspace(NAME##_WORKSPACE_BYTES, NAME##_WORKSPACE_ALIGNMENT)

static void expect(float *row, int shifts) {
  for (int i = 0; i < LENGTH; i++)
    if (row[i] != shifted[shifts][i]) exit(1);
  for (size_t i = 0; i < GUARD_BYTES; i++)
    if (workspace[workspace_bytes + i] != 0xFF) exit(2);
  memset(row, 0, ROW_BYTES);
}

static void report(const char *name) { printf("%s: %d rows\n", name, (int)(workspace_bytes / ROW_BYTES)); }

int main(void) {
  for (int i = 0; i < LENGTH; i++) shifted[0][i] = (float)(i * i % 17);
  for (int n = 1; n < MOST_SHIFTS; n++)
    for (int i = 0; i < LENGTH; i++) shifted[n][i] = shifted[n - 1][i] + shifted[n - 1][(i + 1) % LENGTH];
  float x[LENGTH], corner;
  memcpy(x, shifted[0], sizeof x);

  once(x, first, WORKSPACE(ONCE));
  expect(first, 1);
  report("once");
  chain(x, first, WORKSPACE(CHAIN));
  expect(first, 5);
  report("chain");
  for (int n = 0; n < MOST_SHIFTS; n++) {
    repeat(x, n, first, WORKSPACE(REPEAT));
    expect(first, n);
  }
  report("repeat");
  for (int n = 1; n < MOST_SHIFTS; n++) {
    history(x, n, first, second, WORKSPACE(HISTORY));
    expect(first, n - 1);
    expect(second, n);
  }
  report("history");
  for (int twice = 0; twice < 2; twice++) {
    choose(x, twice, first, &corner, WORKSPACE(CHOOSE));
    expect(first, 1 + twice);
    if (corner != shifted[1][0]) return 3;
  }
  report("choose");
  tiles(x, first, WORKSPACE(TILES));
  expect(first, 0);
  printf("tiles: %d bytes\n", TILES_WORKSPACE_BYTES);
  expect(x, 0);
  return 0;
}

#include <stdint.h>
#include <stdio.h>

typedef struct {
  int32_t count;
  double sides[3];
} Box;

double weigh(Box box, void *other);

double host_weigh(int32_t first, int32_t last, Box box) { return box.count++ * box.sides[first] + box.sides[last]; }

int main(void) {
  Box box = {1, {0.5, 2, 0.25}};
  double weight = weigh(box, (void *)(uintptr_t)host_weigh);
  printf("%g %d\n", weight, (int)box.count);
  return 0;
}

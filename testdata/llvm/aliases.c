#include <stdio.h>

#include "module.h"

int main(void) {
  printf("%d %d\n", (int)doubled(4), (int)picked(5));
  printf("%d\n", (int)run());
  printf("%d\n", (int)run());
  return 0;
}

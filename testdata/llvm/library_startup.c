#include <stdio.h>

#include "module.h"

int main(void) {
  printf("%d %d\n", (int)digits[0], (int)distance[0]);
  append(3);
  printf("%d\n", (int)digits[0]);
  return 0;
}

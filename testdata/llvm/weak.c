#include <stdio.h>

#include "module.h"

const int32_t replaced_number[1] = {5};
int32_t present_number[1];

int32_t replaced_function(void) { return 300; }

int main(void) {
  printf("%d %d\n", (int)sum(), both_are_null());
  printf("%d %d\n", hooks[0] == NULL, hooks[1] == present_number);
  return 0;
}

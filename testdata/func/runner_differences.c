#include <stdio.h>

#include "module.h"

void write_out(const char *text, size_t length) { fwrite(text, 1, length, stdout); }

int main(void) {
  compare();
  return 0;
}

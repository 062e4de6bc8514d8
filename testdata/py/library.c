#include <stdio.h>

#include "module.h"

int main(void) {
  py_start();
  irc_word *number = box(1);
  for (int i = 0; i < 99; i++) number = doubled(number);
  py_show_2Edoubled(number);
  putchar('\n');
  py_show_2Edoubled(box(-1));
  putchar('\n');
  return 0;
}

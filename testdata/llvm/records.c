#include <stdio.h>

#include "module.h"

typedef struct node {
  int8_t tag;
  const struct node *next;
  double weight;
} node;

int main(void) {
  node first;
  uint64_t nan;
  memcpy(&first, head, sizeof first);
  memcpy(&nan, &first.next[1].weight, sizeof nan);
  printf("%d %g %d\n", first.tag, first.weight, first.next->next->tag);
  printf("%d %x\n", (int)((uintptr_t)first.next % 512), (unsigned)(nan & 0xFFFF));
  printf("%d %s", names[0] == NULL, (const char *)names[1]);

  show_all();
  return 0;
}

/* A host for scripts/test-firmware. It classifies one image, and prints the bits of each score. */
#include "module.h"

int puts(const char *line);

static unsigned char workspace[CLASSIFY_WORKSPACE_BYTES] IRC_ALIGNED(CLASSIFY_WORKSPACE_ALIGNMENT);
static float image[CLASSIFY_INPUT0_ELEMENTS], scores[CLASSIFY_OUTPUT0_ELEMENTS];

int main(void) {
  for (int i = 0; i < CLASSIFY_INPUT0_ELEMENTS; i++) image[i] = (float)(i * 37 % 101) / 101;
  classify(image, scores, workspace);
  for (int i = 0; i < CLASSIFY_OUTPUT0_ELEMENTS; i++) {
    char line[9] = {0};
    uint32_t bits;
    memcpy(&bits, &scores[i], sizeof bits);
    for (int digit = 8; digit--; bits >>= 4) line[digit] = "0123456789abcdef"[bits & 15];
    puts(line);
  }
  return 0;
}

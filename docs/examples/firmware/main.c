/* Classifies one image, and prints each score in hexadecimal. It builds for the board and for a PC. */
#include "network.h"

int puts(const char *line);

static unsigned char workspace[CLASSIFY_WORKSPACE_BYTES] IRC_ALIGNED(CLASSIFY_WORKSPACE_ALIGNMENT);
static int8_t image[CLASSIFY_INPUT0_ELEMENTS], scores[CLASSIFY_OUTPUT0_ELEMENTS];

int main(void) {
  for (int i = 0; i < CLASSIFY_INPUT0_ELEMENTS; i++) image[i] = (int8_t)(i * 37 % 251 - 125);
  classify(image, scores, workspace);

  for (int i = 0; i < CLASSIFY_OUTPUT0_ELEMENTS; i++) {
    static const char digits[] = "0123456789abcdef";
    const char line[] = {digits[(uint8_t)scores[i] / 16], digits[(uint8_t)scores[i] % 16], '\0'};
    puts(line);
  }
  return 0;
}

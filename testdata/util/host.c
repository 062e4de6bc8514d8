#include <stdio.h>

#include "module.h"

const uint16_t _ZN7lingodb7runtime10bloomMasksE[2048] = {[0] = 0x000F, [2047] = 0x1111};

irc_i128 _ZN4host4showEbxxxxnn(bool flag, int64_t a, int64_t b, int64_t c, int64_t d, irc_i128 name, irc_i128 buffer) {
  const char *text = (const char *)(uintptr_t)(irc_i128_high_word(name) >> 2);
  const int32_t *numbers = irc_ref_pointer(irc_buffer_ref(buffer));
  printf("%d %d %d '%s' %d %d\n", flag, (int)(a + b + c + d), (int)(irc_i128_to_u64(name) & 0xFFFF), text + 2,
         (int)irc_buffer_bytes(buffer), (int)numbers[2]);
  return irc_i128_from_words(2 | (uint64_t)'o' << 32 | (uint64_t)'k' << 40, 0);
}

void show_alignment(irc_ref byte, irc_ref row) { printf("%d %d\n", byte != row, (int)(irc_ref_bits(row) % 16)); }

int main(void) {
  int32_t numbers[] = {10, 20, 30};
  printf("%d\n", (int)show(irc_ref_of(numbers), 3));
  printf("%d %d\n", matches(-1, irc_ref_from_bits(0x1111)), matches(-1, irc_ref_from_bits(0xFFFE)));
  printf("%d %d\n", matches(0, irc_ref_from_bits(0x1111)), matches(0, irc_ref_from_bits(0x000F)));
  lend_local();
  return 0;
}

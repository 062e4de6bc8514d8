/* What a random program needs in order to run under QEMU with no C library: on a Cortex-M board, where it prints
 * through semihosting, or elsewhere as a Linux process. */
#include <stddef.h>
#include <stdint.h>

enum { HEAP_BYTES = 1 << 23, STACK_BYTES = 1 << 20, ALIGNMENT = 16 };

int main(void);

#if defined(__arm__)
enum { WRITE_CHARACTER = 0x03, EXIT = 0x18, EXIT_NORMALLY = 0x20026, FULL_FPU_ACCESS = 0xF << 20 };

static void ask_debugger(uintptr_t request, uintptr_t argument) {
  __asm__ volatile("mov r0, %0\n\tmov r1, %1\n\tbkpt 0xAB" : : "r"(request), "r"(argument) : "r0", "r1", "memory");
}

void print(const char *text, size_t length) {
  while (length--) ask_debugger(WRITE_CHARACTER, (uintptr_t)text++);
}

static void fault(void) { ask_debugger(EXIT, 0); }

void _start(void) {
#if defined(__ARM_FP)
  *(volatile uint32_t *)0xE000ED88 |= FULL_FPU_ACCESS;
  __asm__ volatile("dsb\n\tisb");
#endif
  ask_debugger(EXIT, main() ? 0 : EXIT_NORMALLY);
}

static char stack[STACK_BYTES] __attribute__((aligned(ALIGNMENT)));
__attribute__((section(".vectors"))) const struct {
  char *stack;
  void (*handlers[3])(void);
} vectors = {stack + STACK_BYTES, {_start, fault, fault}};

/* clang calls the names of Arm's ABI. */
void *memset(void *to, int byte, size_t count);
void __aeabi_memset(void *to, size_t count, int byte) { memset(to, byte, count); }
void __aeabi_memclr(void *to, size_t count) { memset(to, 0, count); }
void __aeabi_memclr4(void *to, size_t count) __attribute__((alias("__aeabi_memclr")));
void __aeabi_memclr8(void *to, size_t count) __attribute__((alias("__aeabi_memclr")));
void *__aeabi_memcpy(void *to, const void *from, size_t count) __attribute__((alias("memcpy")));
void *__aeabi_memcpy4(void *to, const void *from, size_t count) __attribute__((alias("memcpy")));
void *__aeabi_memcpy8(void *to, const void *from, size_t count) __attribute__((alias("memcpy")));

#else
enum { WRITE = 64, EXIT = 93 };

static void system_call(long number, long first, const void *second, size_t third) {
#if defined(__aarch64__)
  register long a __asm__("x0") = first, b __asm__("x1") = (long)second, c __asm__("x2") = (long)third;
  register long n __asm__("x8") = number;
  __asm__ volatile("svc 0" : "+r"(a) : "r"(b), "r"(c), "r"(n) : "memory");
#else
  register long a __asm__("a0") = first, b __asm__("a1") = (long)second, c __asm__("a2") = (long)third;
  register long n __asm__("a7") = number;
  __asm__ volatile("ecall" : "+r"(a) : "r"(b), "r"(c), "r"(n) : "memory");
#endif
}

void print(const char *text, size_t length) { system_call(WRITE, 1, text, length); }

void _start(void) { system_call(EXIT, main(), NULL, 0); }
#endif

/* Nothing is ever reused. */
void *allocate(size_t bytes) {
  static char heap[HEAP_BYTES] __attribute__((aligned(ALIGNMENT)));
  static size_t used;
  if (bytes > sizeof heap - used) return NULL;

  void *memory = heap + used;
  used += (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
  return memory;
}

void release(void *memory) { (void)memory; }

/* Without `volatile`, a compiler could turn these loops into calls of themselves. */
void *memcpy(void *to, const void *from, size_t count) {
  for (size_t i = 0; i < count; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
  return to;
}

void *memset(void *to, int byte, size_t count) {
  for (size_t i = 0; i < count; i++) ((volatile char *)to)[i] = (char)byte;
  return to;
}

size_t strlen(const char *text) {
  size_t length = 0;
  while (((const volatile char *)text)[length]) length++;
  return length;
}

#if defined(__riscv)
/* Debian has no libgcc for 32-bit RISC-V that is small enough to install for this. Printing divides. */
uint64_t __udivdi3(uint64_t dividend, uint64_t divisor) {
  uint64_t rest = 0;
  for (int bit = 0; bit < 64; bit++) {
    rest = rest << 1 | dividend >> 63;
    dividend <<= 1;
    if (rest < divisor) continue;
    rest -= divisor;
    dividend |= 1;
  }
  return dividend;
}

uint64_t __umoddi3(uint64_t dividend, uint64_t divisor) { return dividend - __udivdi3(dividend, divisor) * divisor; }
#endif

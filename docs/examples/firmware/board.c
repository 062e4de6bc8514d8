/* Start-up for the Cortex-M4 of QEMU's mps2-an386, which prints and stops through semihosting. */
#include <stdint.h>

enum { WRITE_STRING = 0x04, EXIT = 0x18, EXIT_NORMALLY = 0x20026, FULL_FPU_ACCESS = 0xF << 20 };

extern char stack_top[], bss_start[], bss_end[];
extern volatile uint32_t coprocessor_access;
int main(void);

static void ask_debugger(uintptr_t request, uintptr_t argument) {
  __asm__ volatile("mov r0, %0\nmov r1, %1\nbkpt 0xAB" : : "r"(request), "r"(argument) : "r0", "r1", "memory");
}

int puts(const char *line) {
  ask_debugger(WRITE_STRING, (uintptr_t)line);
  ask_debugger(WRITE_STRING, (uintptr_t)"\n");
  return 0;
}

static void fault(void) { ask_debugger(EXIT, 0); }

static void reset(void) {
  coprocessor_access |= FULL_FPU_ACCESS;
  __asm__ volatile("dsb\nisb");
  for (char *byte = bss_start; byte != bss_end; byte++) *byte = 0;
  ask_debugger(EXIT, main() ? 0 : EXIT_NORMALLY);
}

__attribute__((used, section(".vectors"))) static const struct {
  char *stack;
  void (*handlers[3])(void);
} vectors = {stack_top, {reset, fault, fault}};

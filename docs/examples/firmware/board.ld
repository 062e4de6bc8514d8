MEMORY {
  flash (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  ram (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text*) *(.rodata*) } > flash
  .weights : { *(.weights) } > flash
  .data : { *(.data*) } > ram
  .bss : { bss_start = .; *(.bss*) bss_end = .; } > ram
}

ASSERT(SIZEOF(.data) == 0, "board.c does not initialise data")
stack_top = ORIGIN(ram) + LENGTH(ram);
coprocessor_access = 0xE000ED88;

// The processor that schedules are chosen for: one core of a recent server, with 512-bit vectors. The C is right on any
// target whatever these numbers are, and the runtime's kernels take their own sizes from the C compiler.
#ifndef IRC_TRANSFORM_LINALG_MACHINE_H
#define IRC_TRANSFORM_LINALG_MACHINE_H

enum {
  IRC_LANES = 16,  // Of f32.
  IRC_LINE_BYTES = 64,
  IRC_L1_BYTES = 32 << 10,
  IRC_L2_BYTES = 1 << 20,

  // What the core does in one cycle.
  IRC_PRODUCTS_PER_CYCLE = 2 * IRC_LANES,
  IRC_L2_BYTES_PER_CYCLE = 32,
  IRC_FAR_BYTES_PER_CYCLE = 4,  // From beyond the second-level cache.

  // The runtime's register tile, on the target where it is largest.
  IRC_TILE_ROWS = 6,
  IRC_TILE_BYTES = 256,

  IRC_FORK_CYCLES = 1 << 12,  // To start threads that are waiting, and join them again.
  IRC_MOST_SHARES = 16,       // The threads of a kernel that needs scratch space for each.

  IRC_SQUARE = 16,  // The side of a block of a transpose.
};

#endif

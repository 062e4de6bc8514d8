// How far a module has been lowered. An op's row names the last level at which the op may still be there.
#ifndef IRC_IR_LEVEL_H
#define IRC_IR_LEVEL_H

typedef enum {
  IRC_LEVEL_FRONT_ENDS,  // Anything that parses.
  IRC_LEVEL_NAMED_OPS,   // One module of the core dialects, all of which can be compiled.
  IRC_LEVEL_TENSORS,     // Only linalg.generic computes on whole tensors, and loops are scf's.
  IRC_LEVEL_BUFFERS,     // No tensors.
  IRC_LEVEL_LOOPS,       // No linalg.
  IRC_LEVEL_AGGREGATES,  // No parallel loops, and no ops on vectors. Memrefs and complex numbers are still values.
  IRC_LEVEL_SCALARS,     // What the emitter takes.
} IrcLevel;

#endif

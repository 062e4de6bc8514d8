// A linalg.generic on sparse tensors, on its way to loops. It has one output, which is its last operand.
//
// schedule.c cuts loops into blocks and orders them so that every sparse operand is walked down its levels, converting
// those for which no order will do. loops.c then writes the nest, and output.c stores what it computes.
#ifndef IRC_LOWER_SPARSE_KERNEL_H
#define IRC_LOWER_SPARSE_KERNEL_H

#include "compiler/lower/sparse/presence.h"

// Each may be cut in two, and sets of the halves are the bits of a uint64_t.
enum { IRC_MAX_SPARSE_LOOPS = 32 };

typedef struct {
  const IrcStorage *storage;  // Null if it is not a tensor, or is an output that is not read as one.
  IrcElement fixed;           // What the body gets in that case.
  IrcAffines subscripts;      // Of its levels, or of its dimensions if it is dense; in terms of the loops.
} IrcKernelOperand;

typedef enum {
  IRC_UPDATES_TENSOR,   // The output is dense.
  IRC_UPDATES_VALUES,   // It keeps the entries that it has.
  IRC_INSERTS_ENTRIES,  // It is made anew.
} IrcOutputKind;

// One row of an output's last level, for a kernel that reaches its elements out of order.
typedef struct {
  IrcValue **values, **is_filled;  // By coordinate.
  IrcValue **added, **count;       // The coordinates that are filled.
  IrcValue **marks;                // For sorting those.
} IrcWorkspace;

typedef struct {
  IrcOutputKind kind;
  IrcStorage *storage;    // What is written.
  const IrcStorage *old;  // If new entries are inserted: those that sums start from, or null.
  IrcAffines subscripts;
  bool drops_zeros;

  size_t element_depth;  // How many loops are around all the work on one element.
  bool has_workspace;
  IrcWorkspace workspace;
  IrcValue **element, **is_present;  // Inside that many loops.

  // If the innermost loop runs along a short row of a dense output, and sums are around it: a local copy of that row,
  // which the C compiler can keep in registers.
  bool has_row;
  size_t row_depth;
  IrcValue **row;
} IrcKernelOutput;

typedef struct {
  IrcValue *size;
  bool is_reduction;
  IrcValue *coordinate;  // Null outside the loop.
} IrcKernelLoop;

typedef struct {
  IrcCode *c;
  const IrcOp *op;
  IrcExpression expression;  // Its body has an argument for each operand, and then one for each of the op's loops.
  IRC_LIST(IrcKernelOperand) operands;
  IrcKernelOutput output;

  IRC_LIST(IrcKernelLoop) loops;  // The op's own, and then the inner halves of those that are cut.
  IrcAffines indices;             // The op's loops, in terms of those.
  IrcInts order;                  // From the outermost.
} IrcKernel;

// schedule.c

// Needs the op's own loops, and sets all else that is about loops.
void irc_schedule_kernel(IrcKernel *k);
// The loops that an expression depends on.
uint64_t irc_loops_in(const IrcAffine *expr);

// loops.c

void irc_write_loops(IrcKernel *k);
// Inside the loops that they depend on.
IrcValues irc_subscript_values(IrcKernel *k, IrcAffines subscripts);

// output.c. `position` is that of the element, for an output that keeps its entries.

void irc_begin_output(IrcKernel *k);
void irc_begin_row(IrcKernel *k);
void irc_end_row(IrcKernel *k);
void irc_begin_element(IrcKernel *k, IrcValue *position);
void irc_end_element(IrcKernel *k, IrcValue *position);
void irc_flush_workspace(IrcKernel *k);
IrcStorage *irc_end_output(IrcKernel *k);

#endif

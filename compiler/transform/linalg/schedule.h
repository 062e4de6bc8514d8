// A schedule says in which order a nest visits its points. It is plain data: choose.c picks one, or a test gives one as
// an attribute, and generate.c writes the loops. Every schedule keeps each output's terms in their order.
#ifndef IRC_TRANSFORM_LINALG_SCHEDULE_H
#define IRC_TRANSFORM_LINALG_SCHEDULE_H

#include "compiler/transform/linalg/machine.h"
#include "compiler/transform/linalg/nest.h"

// On a linalg.generic, the schedule to use in place of the chosen one. On a kernel's loop, the one that was used.
#define IRC_SCHEDULE_ATTR "low.schedule"

// What a strip does to the inputs that are not contiguous along it.
typedef enum {
  IRC_READ_IN_PLACE,
  IRC_TRANSPOSE_ROWS,  // Piece by piece, into a local array.
  IRC_PACK_CONSTANTS,  // At translation time, in the order in which they are read.
} IrcStaging;

typedef struct {
  IrcLoops order;  // The parallel loops, outermost first. The first gets threads, and the last is vectorised.
  int64_t *tiles;  // By loop: how far one trip steps, if the rest of the loop runs inside all the others. Otherwise 0.

  // Unroll-and-jam: this many neighbouring points of one loop go through the reductions together.
  // The loop is not tiled, unless its tiles are packed strips.
  size_t jammed_loop;
  int64_t jammed;

  bool unrolls;   // The reductions are straight code.
  bool is_strip;  // A tile of the last loop is inside the reductions, with its sums in a local array.
  IrcStaging staging;
} IrcSchedule;

// For any nest; a contraction does better with irc_schedule_contraction().
IrcSchedule irc_choose_schedule(IrcContext *ctx, const IrcNest *nest);
// Whether the last loop of `order` can be staged in that way.
bool irc_can_stage(IrcContext *ctx, const IrcNest *nest, size_t loop, IrcStaging staging);

// `outside` is where the kernel will be called, and `packed` is as for irc_find_packed(). Gives a word for its name.
const char *irc_generate_loops(IrcBuilder *outside, IrcBuilder kernel, const IrcNest *nest, IrcSchedule schedule,
                               IrcTable *packed);

// As `{order = [1, 0], tiles = [0, 64], jam = [1, 3], strip, staging = "pack"}`, or with `unroll`. Loops have the
// numbers that they have in the generic, and `tiles` follows `order`.
const IrcAttr *irc_schedule_attr(IrcContext *ctx, const IrcNest *nest, IrcSchedule schedule);
// Reports an error at the nest's main op if the attribute is not a schedule for it.
IrcStatus irc_read_schedule(IrcContext *ctx, const IrcNest *nest, const IrcAttr *attr, IrcSchedule *schedule);

// The loop of `variable` counts up from 0 by 1, and its trips are independent.
void irc_isolate_calls(IrcContext *ctx, IrcValue *variable);

// These move `b` into parallel loops. The first loop of a kernel is the one that gets threads.
IrcValue *irc_enter_parallel(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t step);
IrcValue *irc_enter_parallel_to(IrcBuilder *b, const IrcNest *nest, size_t loop, IrcValue *end, int64_t step);
IrcPoint irc_enter_loops(IrcBuilder *b, const IrcNest *nest, IrcLoops loops);

// Whether the stream is contiguous or fixed along the loop.
bool irc_fits_lanes(const IrcStream *stream, size_t loop);
// The width of the elements, if the runtime can transpose them. Otherwise 0.
unsigned irc_word_width(const IrcStream *stream);

#endif

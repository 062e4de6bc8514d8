// A linalg.generic on memrefs as loops over strided streams, in which form it is scheduled.
//
// Its parallel loops may be reordered, tiled and merged at will. Its reductions keep their order for each output,
// unless the arithmetic allows otherwise. The elementwise ops just before and after a reduction run in the same nest.
#ifndef IRC_TRANSFORM_LINALG_NEST_H
#define IRC_TRANSFORM_LINALG_NEST_H

#include "compiler/dialect/linalg/structured.h"

typedef struct {
  IrcValue *memref;             // Null for a scalar operand.
  IrcValue *pointer;            // The element at the origin of the loops.
  IrcValue **steps;             // By loop, in elements.
  IrcValue *offset;             // Of `pointer` from the memref's first element.
  int64_t paired_width;         // If it is packed in blocks of this width, two to a byte. Otherwise 0.
  const IrcAttr *shifting_map;  // Its map, if that does not start at the first element.
  bool may_be_empty;            // The element at the origin need not exist if some loop makes no trips.
} IrcStream;

typedef struct {
  IrcOp *generic;  // Null if there is no such stage.
  IrcStream *streams;
  size_t *loops;  // The nest's loop for each of the generic's, or SIZE_MAX for one that makes one trip.
} IrcNestStage;

typedef IRC_LIST(size_t) IrcLoops;

// The value of each loop's variable; null for zero.
typedef IrcValue **IrcPoint;

// By loop: the points from `first` up to `end`.
typedef struct {
  IrcInts first, end;
} IrcPointBox;

// Loops have the numbers that they have in the main generic. The last few are spare: no stream moves in them.
typedef enum { IRC_ALONG_ROWS, IRC_ACROSS_LANES, IRC_SPARE_LOOPS } IrcSpareLoop;
typedef struct {
  IrcNestStage start, main, finish;
  IrcValue *sums;   // The memref that the stages pass values through, if there are several stages.
  bool keeps_sums;  // Whether the main stage's results are stored.
  size_t loop_count;
  IrcValue **sizes;
  IrcLoops parallel, reductions;  // Outermost first. Loops that make one trip, or were merged, are in neither.
  IrcPoint corner;                // If this is one tile of a larger nest: where in that it starts.
  IrcPointBox hole;               // For a fill: a part that it may skip, if it has one.
} IrcNest;

// Whether the generic's maps, types and body allow a nest.
bool irc_has_nest_form(IrcContext *ctx, const IrcOp *generic);
// The same, if it is also large enough to gain from a kernel of its own.
bool irc_can_be_nest(IrcContext *ctx, const IrcOp *generic);
bool irc_has_reductions(const IrcOp *generic);
// Builds the pointers, sizes and steps at `b`. `start` and `finish` may be null. `needs_sums` says whether
// anything but `finish` reads what `main` computes.
IrcNest irc_nest(IrcBuilder *b, IrcOp *start, IrcOp *main, IrcOp *finish, bool needs_sums);
// Sorts the parallel loops by their steps in the output, and merges loops that run on from each other.
void irc_merge_loops(IrcBuilder *b, IrcNest *nest);

static inline IrcStream *irc_output_stream(const IrcNestStage *stage) {
  return &stage->streams[irc_linalg_generic_inputs(stage->generic).count];
}
static inline size_t irc_spare_loop(const IrcNest *nest, IrcSpareLoop which) {
  return nest->loop_count - IRC_SPARE_LOOPS + which;
}
bool irc_moves_in(const IrcStream *stream, size_t loop);
// Gives a copy of a nest its own streams and steps for that stage, to change.
void irc_own_streams(IrcContext *ctx, const IrcNest *nest, IrcNestStage *stage);
// Whether it must leave results in the memref of its sums: the main stage's, or the finish stage's.
bool irc_writes_sums(const IrcNest *nest);
// Makes the nest keep its sums in its last output, if only the finish stage reads them and that output is free.
void irc_sum_in_final_output(IrcContext *ctx, IrcNest *nest);

// A number that is not static is taken to be its bound, or to be large if it has none.
int64_t irc_estimate(const IrcValue *size);
// Gives `size` back, with a bound. It must have just been computed, unless it is a constant.
IrcValue *irc_bounded(IrcContext *ctx, IrcValue *size, int64_t most);
bool irc_is_bounded(const IrcValue *size);
int64_t irc_estimate_trips(const IrcNest *nest, IrcLoops loops);
IrcLoops irc_loops_without(IrcContext *ctx, IrcLoops loops, size_t left_out);

IrcPoint irc_origin_point(IrcContext *ctx, const IrcNest *nest);
IrcValue *irc_stream_address(IrcBuilder *b, const IrcNest *nest, const IrcStream *stream, IrcPoint point);
// What the main stage's outputs hold before it runs, and after one more point, and what is then done with them.
IrcValues irc_first_sums(IrcBuilder *b, const IrcNest *nest, IrcPoint point);
IrcValues irc_next_sums(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcValues sums);
void irc_store_results(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcValues sums);
// A value of the main stage's body at that point. It also builds the rest of the body, which is left unused.
IrcValue *irc_value_at(IrcBuilder *b, const IrcNest *nest, IrcPoint point, IrcValue *value);

#endif

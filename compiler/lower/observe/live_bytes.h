// How many bytes of buffers are allocated as a function runs, at most. Buffers on C's stack are not counted.
//
// A loop is taken to free on each trip what the trip before it left, and a branch to take its costliest side.
#ifndef IRC_LOWER_OBSERVE_LIVE_BYTES_H
#define IRC_LOWER_OBSERVE_LIVE_BYTES_H

#include "compiler/lower/observe/layers.h"

// Of a function or an op, with all that it calls. Bytes count from what was allocated when it began.
typedef struct {
  int64_t peak;
  int64_t left;            // When it ends. Negative if it frees more than it allocates.
  const IrcRow *peak_row;  // The row that runs with the most bytes live, or null...
  int64_t row_peak;        // ...and how many those are.
  bool is_open;            // There is more: a buffer of unknown size, or one in a recursion.
} IrcUsage;

typedef struct {
  const IrcCallGraph *graph;
  IrcTable functions;  // To an IrcUsage.
  IrcTable rows;       // From an op to its row.
  IrcTable sites;      // From a row's op or a call, to the bytes that are live then in its function.
  IrcTable bases;      // From a function to the most bytes that are live when it is called.
  IrcTable results;    // The allocations that public functions return, which are counted apart.
} IrcLiveBytes;

// It is all in the scratch arena.
IrcLiveBytes irc_live_bytes(const IrcCallGraph *graph, IrcRows rows);
IrcUsage irc_usage_of(const IrcLiveBytes *live, const IrcOp *function);
// With those of its callers, up to a public function.
int64_t irc_bytes_live_in(const IrcLiveBytes *live, const IrcRow *row);
// Of the buffers that a public function allocates and returns; IRC_DYNAMIC if that is not known.
int64_t irc_result_bytes(const IrcLiveBytes *live, const IrcOp *function);

#endif

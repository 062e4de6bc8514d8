// The loops that schedules are made of.
#ifndef IRC_TRANSFORM_LOOP_BUILDING_H
#define IRC_TRANSFORM_LOOP_BUILDING_H

#include "compiler/ir/builder.h"

// Builds a complete loop whose variable cannot overflow, moves `b` inside, and gives the variable. A null `lower` is 0.
IrcValue *irc_enter_loop(IrcBuilder *b, IrcValue *lower, IrcValue *upper, int64_t step);
// The same from 0 to `count`, for the lanes of a strip.
IrcValue *irc_enter_lanes(IrcBuilder *b, IrcValue *count);
// Lets the loop whose variable this is run on several threads, if it has enough work. `work` is the number of
// simple ops for each step of one in the variable.
void irc_offer_threads(IrcContext *ctx, const IrcValue *variable, int64_t work);
// Takes that back, if `op` is such a loop.
void irc_withdraw_threads(IrcContext *ctx, IrcOp *op);
// Moves `b` into a loop over `count` tasks, and gives its variable. Each of up to `most` threads takes one run of them,
// and *share is that thread's number, by which it can find scratch space of its own.
IrcValue *irc_enter_shared_loop(IrcBuilder *b, IrcValue *count, int64_t most, IrcValue **share);
// The number of threads that such a loop gets: from 1 to `most`.
#define IRC_COUNT_SHARES "irc_threads_up_to"
IrcValue *irc_count_shares(IrcBuilder *b, int64_t most);
// Whether it is a function of libm that processors have no instruction for.
bool irc_is_slow_call(const IrcOp *op);
// The ops inside `op`, each counted once. A slow call counts for many.
int64_t irc_estimate_work(const IrcOp *op);

// An element of a local array.
IrcValue *irc_load_lane(IrcBuilder *b, IrcValue *array, IrcValue *lane);
void irc_store_lane(IrcBuilder *b, IrcValue *value, IrcValue *array, IrcValue *lane);

// For indices that are not negative. These fold constants as they build.
IrcValue *irc_smaller_index(IrcBuilder *b, IrcValue *x, IrcValue *y);
IrcValue *irc_larger_index(IrcBuilder *b, IrcValue *x, IrcValue *y);
IrcValue *irc_divide_up(IrcBuilder *b, IrcValue *x, IrcValue *divisor);
IrcValue *irc_round_down(IrcBuilder *b, IrcValue *x, int64_t multiple);
// The length of the tile at `start`, of a range of `size` that is cut into tiles of `tile`.
IrcValue *irc_tile_length(IrcBuilder *b, IrcValue *start, IrcValue *tile, IrcValue *size);

#endif

// The loops of a nest, in an order that suits the cache and lets a C compiler vectorise them.
#ifndef IRC_TRANSFORM_LINALG_SCHEDULE_H
#define IRC_TRANSFORM_LINALG_SCHEDULE_H

#include "compiler/transform/linalg/nest.h"

enum { IRC_SQUARE = 16 };  // The side of a block of a transpose.

// For any nest; a contraction does better with irc_schedule_contraction(). Gives a word for the kernel's name.
const char *irc_schedule_nest(IrcBuilder *b, const IrcNest *nest);
void irc_schedule_reduction(IrcBuilder b, const IrcNest *nest);
// The loop of `variable` counts up from 0 by 1, and its trips are independent.
void irc_isolate_calls(IrcContext *ctx, IrcValue *variable);

// These move `b` into parallel loops. The first loop of a kernel is the one that gets threads.
IrcValue *irc_enter_parallel(IrcBuilder *b, const IrcNest *nest, size_t loop, int64_t step);
IrcValue *irc_enter_parallel_to(IrcBuilder *b, const IrcNest *nest, size_t loop, IrcValue *end, int64_t step);
IrcPoint irc_enter_loops(IrcBuilder *b, const IrcNest *nest, IrcLoops loops);

// The width of the elements, if the runtime can transpose them. Otherwise 0.
unsigned irc_word_width(const IrcStream *stream);
// `to[j * to_step + i] = from[i * from_step + j]`
void irc_transpose_words(IrcBuilder *b, IrcValue *to, IrcValue *to_step, IrcValue *from, IrcValue *from_step,
                         IrcValue *rows, IrcValue *columns);

#endif

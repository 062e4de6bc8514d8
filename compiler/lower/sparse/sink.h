// Makes a tensor of any format from entries that come in any order.
#ifndef IRC_LOWER_SPARSE_SINK_H
#define IRC_LOWER_SPARSE_SINK_H

#include "compiler/lower/sparse/storage.h"

// What is known of the entries that will come. Those that add up stay apart if the format lets entries repeat.
typedef enum { IRC_IN_ORDER, IRC_IN_ANY_ORDER, IRC_REPEATS_ADD, IRC_FIRST_WINS } IrcArrival;

typedef struct {
  IrcStorage *result;
  IrcArrival arrival;
  // If they must be sorted first: a row of level coordinates for each entry so far, their values, and their number.
  IrcValue **keys, **values, **count;
} IrcSink;

// A null format makes a dense tensor.
IrcSink irc_open_sink(IrcCode *c, const IrcSparseFormat *format, const IrcType *element, IrcValues sizes,
                      IrcArrival arrival);
void irc_sink_entry(IrcCode *c, const IrcSink *sink, IrcEntry entry);
void irc_sink_all(IrcCode *c, const IrcSink *sink, const IrcStorage *source);
IrcStorage *irc_close_sink(IrcCode *c, const IrcSink *sink);

// For entries that are taken from `source` in another order than that of the result's levels.
IrcArrival irc_shuffled_arrival(const IrcStorage *source);
// Of a dense source, only the elements that are not zero are kept.
IrcStorage *irc_convert_storage(IrcCode *c, const IrcStorage *source, const IrcSparseFormat *format);
IrcStorage *irc_convert_with_element(IrcCode *c, const IrcStorage *source, const IrcSparseFormat *format,
                                     const IrcType *element);

// An array of the numbers below `count`, in the stable order of those rows of `keys`, which is an array of i64.
IrcValue *irc_sorted_order(IrcCode *c, IrcValue *keys, IrcValue *count, size_t width);

#endif

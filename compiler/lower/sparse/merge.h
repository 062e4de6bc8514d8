// One loop over the children of several nodes at once, in the order of their coordinates.
#ifndef IRC_LOWER_SPARSE_MERGE_H
#define IRC_LOWER_SPARSE_MERGE_H

#include "compiler/lower/sparse/storage.h"

typedef struct {
  const IrcStorage *storage;
  size_t level;  // An ordered one, which is not dense.
  IrcRange range;
  IrcValue *offset;  // What its coordinates are above the loop's.
  IrcNode node;      // Set in the loop: the child at the loop's coordinate.
} IrcCursor;

typedef struct IrcMerge IrcMerge;

// Builds the test of whether a coordinate is of use, given whether each cursor has it. More must never hurt.
typedef IrcValue *IrcWants(IrcCode *c, const IrcMerge *merge, IrcValue *const *has);

struct IrcMerge {
  IRC_LIST(IrcCursor) cursors;
  IrcValue *size;  // The coordinates are below it.
  IrcWants *wants;
  const void *data;
};

// Opens a loop over at least the wanted coordinates, and gives the coordinate. Unless a coordinate that no cursor has
// is wanted, it makes no more trips than the cursors have children.
IrcValue *irc_open_merge(IrcCode *c, IrcMerge *merge);

#endif

// A fusion group is consecutive nests that run tile by tile, so that what one writes is still in the cache when the
// next reads it. A buffer that nothing else uses then only needs room for one tile.
//
// The tiles cut up the last nest's loops, which are the group's axes. A tile is one step along each axis but the last,
// and some rows along that. Going backwards, each earlier nest computes just the rows that the later ones read. Where
// those overlap from tile to tile, as under a convolution's window, they are computed again.
#ifndef IRC_TRANSFORM_LINALG_GROUPS_H
#define IRC_TRANSFORM_LINALG_GROUPS_H

#include "compiler/transform/linalg/footprint.h"

enum { IRC_MOST_AXES = 3, IRC_MOST_MEMBERS = 16 };

// What a tile covers, relative to its own start and end: [start + before, end + after).
typedef struct {
  int64_t before, after;
} IrcMargins;

typedef struct {
  const IrcFootprint *footprint;
  size_t loops[IRC_MOST_AXES];    // The loop that follows each axis...
  int64_t scales[IRC_MOST_AXES];  // ...and its trips for one step of the axis.
  int64_t *sizes;                 // By loop: its trips in one step of all the axes but the last.
  IrcMargins rows;                // In trips of the loop that follows the last axis.
} IrcGroupMember;

typedef struct {
  IrcValue *memref;
  int64_t steps[IRC_MOST_AXES];  // In elements, for one step of each axis.
  IrcMargins elements;
  size_t members;   // How many use it.
  bool is_regular;  // They agree on its steps, and each stays within one step of the outer axes.
  bool is_written;
  bool is_recomputed;  // Some member does not write each of its elements exactly once.
} IrcGroupBuffer;

// The nests that use a buffer, by their numbers, if it is an allocation that nothing else uses.
typedef struct {
  size_t first, last;
} IrcBufferUsers;

typedef struct {
  size_t axis_count;
  int64_t counts[IRC_MOST_AXES];  // The steps along each axis.
  int64_t height;                 // The rows of a tile.

  size_t last;                       // The number of the last nest.
  IRC_LIST(IrcGroupMember) members;  // From that one backwards.
  IRC_LIST(IrcGroupBuffer) buffers;
  const IrcTable *users;  // From memrefs to their IrcBufferUsers.
} IrcGroup;

// A group of the one nest `last`, whose axes are its first loops through what `previous` wrote. Fails if it has too
// few.
bool irc_begin_group(IrcContext *ctx, IrcGroup *group, const IrcFootprint *last, const IrcFootprint *previous);
// Adds the nest before the first. If it cannot join, the group is left unusable.
bool irc_extend_group(IrcContext *ctx, IrcGroup *group, const IrcFootprint *nest);
// Whether running it tile by tile gives the same results. A group that is not legal may become so as it grows.
bool irc_is_legal_group(const IrcGroup *group);

IrcGroupBuffer *irc_group_buffer(const IrcGroup *group, const IrcValue *memref);
// Whether each tile can have a copy of its own of the buffer.
bool irc_is_local_buffer(const IrcGroup *group, const IrcGroupBuffer *buffer);
// The elements that a tile of that height spans.
int64_t irc_tile_span(const IrcGroup *group, const IrcGroupBuffer *buffer, int64_t height);
int64_t irc_count_tiles(const IrcGroup *group);

// partition.c

// Cuts `count` consecutive nests, of which the first has that number, into the groups that save the most time. Gives
// for each nest the group that it is the last of, or null.
IrcGroup **irc_choose_groups(IrcContext *ctx, const IrcFootprint *nests, size_t count, size_t first,
                             const IrcTable *users);

// group_loops.c

// Builds the loop over the tiles, and in it the members' loops. The arguments are as for irc_build_nest().
void irc_build_group(IrcBuilder *outside, IrcBuilder *kernel, const IrcGroup *group, IrcTable *packed);

#endif

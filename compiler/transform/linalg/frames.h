// Padding is a fill, and then a write of the middle. The fill then need only write the frame around that.
#ifndef IRC_TRANSFORM_LINALG_FRAMES_H
#define IRC_TRANSFORM_LINALG_FRAMES_H

#include "compiler/transform/linalg/nest.h"

// If the generic is a fill: the points that are overwritten before anything reads them. The box may have no loops.
IrcPointBox irc_find_hole(IrcContext *ctx, IrcArena *arena, const IrcOp *generic);
// Takes a nest with a hole, before its loops are merged.
void irc_fill_frame(IrcBuilder b, const IrcNest *nest);

#endif

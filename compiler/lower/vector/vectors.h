// What the files of lower-vectors share.
//
// A vector is held in whichever forms its users need, and each is made when it is first asked for. Ops do not deal
// with those forms. They *walk* over an index space, and read and write through *views*, which map it to lanes.
// A walk takes a piece of lanes at each step where it can, and one lane elsewhere. A few steps of pieces are
// written out, so that small vectors stay in registers; any other walk is a nest of loops.
#ifndef IRC_LOWER_VECTOR_VECTORS_H
#define IRC_LOWER_VECTOR_VECTORS_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/vector/vector.h"
#include "compiler/rewrite/conversion.h"

// A vector of at most this many pieces is small.
enum { IRC_MOST_PIECES = 32 };

// The `state` of the conversion.
typedef struct {
  IrcTable vectors;     // From a value of the function to its IrcVector.
  IrcTable *constants;  // From a dense attribute to the module's global.
  int64_t stack_bytes;
} IrcVectorState;

// Lanes are in row-major order. A scalar is a splat of rank 0.
typedef struct {
  const IrcType *type;
  IrcValue *splat;   // The value of every lane.
  IrcValues limits;  // Of a mask that is true where every index is below its limit.
  IrcValues pieces;  // Of a small vector.
  IrcValue *whole;   // As a struct, which is how it passes through calls.
  IrcValue *array;   // A pointer, with the lanes from `start` on.
  IrcValues start;   // Terms, as of a low.load.
  bool is_local;     // The array was filled from another form, so serves only in the block where that happened.
  bool is_shared;    // The array must not be written again.
} IrcVector;

// The lane at each position of an index space, in a vector or in memory.
typedef struct {
  IrcVector *vector;
  IrcValue *pointer;
  IrcValues start;  // Terms.
  IrcValues strides;
} IrcView;

//   for (IrcWalk w = irc_walk(...); irc_step(&w);) irc_write(&w, to, irc_read(&w, from));
typedef struct {
  IrcConversion *conversion;
  IrcBuilder b, before_loops;
  IrcInts shape;
  IrcValues position;
  int64_t width;  // The lanes of one step.
  bool has_loops;
  int64_t steps_taken;
} IrcWalk;

// forms.c

// The lanes in each piece of a row of `length` elements; 1 if there are no such pieces.
int64_t irc_piece_width(const IrcType *element, int64_t length);
// For a small vector, the number of its pieces; otherwise 0.
size_t irc_piece_count(const IrcType *vector);
static inline int64_t irc_row_length(IrcInts shape) { return shape.count ? IRC_LAST(shape) : 1; }

IrcVector *irc_vector_of(IrcConversion *conversion, IrcValue *value);
// `type` may be a scalar's. A new vector has no form until it is written.
IrcVector *irc_new_vector(IrcConversion *conversion, const IrcType *type);
IrcVector *irc_splat_vector(IrcConversion *conversion, const IrcType *type, IrcValue *lane);
IrcVector *irc_constant_vector(IrcConversion *conversion, const IrcAttr *dense);
// A vector of `type` with the lanes of `source` that begin at the terms `start`. It shares them where it can.
IrcVector *irc_part_of_vector(IrcConversion *conversion, IrcVector *source, const IrcType *type, IrcValues start);
// The vector of an operand of the current op, if nothing else needs its array; otherwise null.
IrcVector *irc_take_array(IrcConversion *conversion, IrcValue *operand);
// A copy of an operand that may be written.
IrcVector *irc_editable_vector(IrcConversion *conversion, IrcValue *operand);
// These make a form, if need be.
void irc_need_array(IrcConversion *conversion, const IrcBuilder *b, IrcVector *vector);
IrcValue *irc_whole_vector(IrcConversion *conversion, IrcVector *vector);
// Erases `op`. A result that is a scalar has a vector of rank 0.
IrcStatus irc_converted_to_vectors(IrcConversion *conversion, IrcOp *op, IrcVector *const *vectors);
static inline IrcStatus irc_converted_to_vector(IrcConversion *conversion, IrcOp *op, IrcVector *vector) {
  return irc_converted_to_vectors(conversion, op, &vector);
}

// walks.c

// Over the vector's own dimensions.
IrcView irc_view(IrcConversion *conversion, IrcVector *vector);
// Over one dimension that has every lane.
IrcView irc_flat_view(IrcConversion *conversion, IrcVector *vector);
// Dimension i of `view` runs along `dims[i]` of a space of `rank` dimensions, or along none if that is negative.
IrcView irc_mapped_view(IrcConversion *conversion, IrcView view, IrcInts dims, size_t rank);
// Aligned at the last dimension: leading ones are dropped, or added so that they repeat the others.
IrcView irc_view_of_rank(IrcConversion *conversion, IrcView view, size_t rank);
IrcView irc_shifted_view(IrcConversion *conversion, IrcView view, size_t dim, IrcValue *index);
// Whether a step can take a piece of lanes from it.
bool irc_has_adjacent_lanes(IrcView view);
bool irc_can_read_pieces(IrcView view);
// The terms for the lane at the walk's position.
IrcValues irc_lane_terms(const IrcWalk *w, IrcView view);

// Over single lanes, or pieces of `element` if that is not null.
IrcWalk irc_walk(IrcConversion *conversion, IrcInts shape, const IrcType *element);
// The same, with as many as `most_steps` written out.
IrcWalk irc_long_walk(IrcConversion *conversion, IrcInts shape, const IrcType *element, int64_t most_steps);
bool irc_step(IrcWalk *w);
IrcValue *irc_read(IrcWalk *w, IrcView view);
void irc_write(IrcWalk *w, IrcView view, IrcValue *value);
// Reads a vector that the walk also writes.
IrcValue *irc_read_back(IrcWalk *w, IrcView view);
IrcValue *irc_read_lane(IrcConversion *conversion, IrcVector *vector, int64_t lane);
void irc_copy_lanes(IrcConversion *conversion, IrcInts shape, IrcView to, IrcView from);
// `irc_OPERATION_f32x8(arguments)`, where `piece` is the type that it is named after.
IrcValue *irc_piece_call(IrcBuilder *b, const char *operation, const IrcType *piece, IrcValues arguments,
                         const IrcType *result);
// Whether the walk's position is below each limit that is not null; null if they all are.
IrcValue *irc_is_within(IrcBuilder *b, IrcValues position, IrcValues limits);

// Each is indexed by op id.
extern IrcConverter *const irc_vector_shape_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_vector_arithmetic_converters[IRC_OP_COUNT];
extern IrcConverter *const irc_vector_memory_converters[IRC_OP_COUNT];
IrcConverter irc_convert_elementwise, irc_convert_vector_bitcast, irc_convert_vector_print;

#endif

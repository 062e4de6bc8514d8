// What a #sparse_tensor.encoding says. A tensor is stored as a tree with one level for each entry of the encoding's
// map. A node is known by its position in its level, and the values are in the order of the last level's positions.
#ifndef IRC_DIALECT_SPARSE_TENSOR_ENCODING_H
#define IRC_DIALECT_SPARSE_TENSOR_ENCODING_H

#include "compiler/dialect/sparse_tensor_ops.h"

// Sets of levels are the bits of an i64.
enum { IRC_MAX_LEVELS = 64 };

// Where the children of the node at position p are.
typedef enum {
  IRC_DENSE_LEVEL,       // At p * size and on: one for every coordinate.
  IRC_BATCH_LEVEL,       // As dense, but each child has a row of its own in all the later arrays.
  IRC_COMPRESSED_LEVEL,  // From positions[p] up to positions[p + 1].
  IRC_LOOSE_LEVEL,       // From positions[2p] up to positions[2p + 1].
  IRC_SINGLETON_LEVEL,   // At p.
  IRC_STRUCTURED_LEVEL,  // At p * n and on: n out of m coordinates.
} IrcLevelKind;

enum { IRC_NONUNIQUE = 1, IRC_NONORDERED = 2, IRC_SOA = 4 };

typedef struct {
  IrcLevelKind kind;
  unsigned properties;
  int64_t n, m;  // Of a structured level.

  // Its coordinate is that of `dim`, divided by `block` or modulo it; or all of it, if `block` is 0.
  size_t dim;
  int64_t block;
  bool is_within_block;
} IrcSparseLevel;

// A slice has these for each dimension. Any may be IRC_DYNAMIC.
enum { IRC_SLICE_OFFSET, IRC_SLICE_SIZE, IRC_SLICE_STRIDE, IRC_SLICE_FIELDS };

typedef struct {
  size_t rank;
  IRC_LIST(IrcSparseLevel) levels;
  int64_t position_width, coordinate_width;  // 0 for index.
  IrcInts slices;                            // Empty unless it is a slice.
  const IrcAttr *map;                        // From dimensions to levels.
  const IrcAttr *explicit_value, *implicit_value;
  bool is_supported;  // Whether the levels' `dim` and `block` say all that the map does.
} IrcSparseFormat;

// In the scratch arena.
IrcSparseFormat *irc_sparse_format(IrcContext *ctx, const IrcAttr *encoding);
const IrcAttr *irc_sparse_encoding(IrcContext *ctx, const IrcSparseFormat *format);
// One level's kind and properties, for those who have no context.
IrcSparseLevel irc_encoded_level(const IrcAttr *encoding, size_t level);

// The parts of the attribute: its `items`, and the int64_t numbers in its `bytes`, which end with the slices.
enum { IRC_ENCODING_MAP, IRC_ENCODING_EXPLICIT_VALUE, IRC_ENCODING_IMPLICIT_VALUE };
enum { IRC_ENCODING_POSITION_WIDTH, IRC_ENCODING_COORDINATE_WIDTH, IRC_ENCODING_LEVELS };
IrcInts irc_encoded_slices(const IrcAttr *encoding);

static inline bool irc_has_sparse_encoding(const IrcType *type) {
  return irc_is_tensor(type) && irc_attr_is_sparse_tensor_encoding(type->space);
}
// Why a tensor with such an encoding cannot be compiled, or null.
const char *irc_sparse_objection(IrcContext *ctx, const IrcType *tensor);

static inline bool irc_level_is_dense(const IrcSparseLevel *level) { return level->kind <= IRC_BATCH_LEVEL; }
static inline bool irc_level_has_positions(const IrcSparseLevel *level) {
  return level->kind == IRC_COMPRESSED_LEVEL || level->kind == IRC_LOOSE_LEVEL;
}
size_t irc_batch_rank(const IrcSparseFormat *format);
// The level from which on all the coordinates are interleaved in one array, or the count of levels if there is none.
size_t irc_interleaved_start(const IrcSparseFormat *format);
const IrcType *irc_position_type(IrcContext *ctx, const IrcSparseFormat *format);
const IrcType *irc_coordinate_type(IrcContext *ctx, const IrcSparseFormat *format);

typedef enum { IRC_POSITIONS, IRC_COORDINATES, IRC_VALUES_ARRAY } IrcArrayKind;

typedef struct {
  IrcArrayKind kind;
  size_t level;  // The last one, for the values.
  size_t width;  // How many levels' coordinates it holds.
  const IrcType *element;
} IrcSparseArray;

typedef IRC_LIST(IrcSparseArray) IrcSparseArrays;

// The arrays that store a tensor, in the order in which sparse_tensor.assemble takes them.
IrcSparseArrays irc_sparse_arrays(IrcContext *ctx, const IrcSparseFormat *format, const IrcType *element);

// The encoding of a specifier, a space or an iterator is its `space`. The latter two cover these levels.
static inline size_t irc_first_level(const IrcType *space) { return (size_t)space->shape.items[0]; }
static inline size_t irc_end_level(const IrcType *space) { return (size_t)space->shape.items[1]; }
const IrcType *irc_iterator_of(IrcContext *ctx, const IrcType *space);

#endif

// A sparse tensor as the dense tensors and indices that store it. Those are ordinary values, so bufferization decides
// when an array is updated in place, copied or freed.
#ifndef IRC_LOWER_SPARSE_STORAGE_H
#define IRC_LOWER_SPARSE_STORAGE_H

#include "compiler/dialect/sparse_tensor/encoding.h"
#include "compiler/lower/sparse/code.h"

// An array may be longer than the part of it that is used. With batch levels, it is cut into equal rows.
typedef struct {
  const IrcSparseFormat *format;  // Null for a dense tensor, which is then `values`.
  const IrcType *element;
  IrcValues sizes;                      // Of its dimensions.
  IrcValue **positions, **coordinates;  // By level; null where a level has no such array.
  IrcValue **counts;                    // Of the nodes of each level that has positions.
  IrcValue *values;
  IrcValues offsets, strides, whole_sizes;  // Of a slice: where it lies in the tensor that the arrays store.
  const IrcSparseFormat *final_format;      // While a structured level is being filled, as a dense one.
} IrcStorage;

// storage.c

// With no arrays yet.
IrcStorage *irc_new_storage(IrcContext *ctx, const IrcSparseFormat *format, const IrcType *element, IrcValues sizes);
IrcStorage *irc_dense_storage(IrcCode *c, IrcValue *tensor);
IrcStorage *irc_copy_storage(IrcContext *ctx, const IrcStorage *s);
IrcValue **irc_array_of(IrcStorage *s, const IrcSparseArray *array);

// A value is split into its arrays, its dynamic sizes, what a slice needs, and last the counts, which hosts don't see.
IrcTypes irc_storage_part_types(IrcContext *ctx, const IrcType *tensor);
const char *irc_storage_part_suffix(IrcContext *ctx, const IrcType *tensor, size_t part);
size_t irc_count_of_counts(const IrcSparseFormat *format);
IrcValues irc_storage_parts(IrcCode *c, const IrcStorage *s, const IrcType *tensor);
// `parts` may end before the counts.
IrcStorage *irc_storage_from_parts(IrcCode *c, const IrcType *tensor, IrcValues parts);

IrcValue *irc_level_size(IrcCode *c, const IrcStorage *s, size_t level);
// How many nodes the level before `level` has, in one batch. The root is one.
IrcValue *irc_parent_count(IrcCode *c, const IrcStorage *s, size_t level);
// How much of the array is used, in one batch.
IrcValue *irc_used_length(IrcCode *c, const IrcStorage *s, const IrcSparseArray *array);
IrcValue *irc_batch_count(IrcCode *c, const IrcStorage *s);
// The rows of the arrays that belong to one batch.
IrcStorage *irc_batch_of(IrcCode *c, const IrcStorage *s, IrcValue *batch);

IrcValues irc_to_levels(IrcCode *c, const IrcSparseFormat *format, IrcValues coordinates);
IrcValues irc_to_dimensions(IrcCode *c, const IrcSparseFormat *format, IrcValues coordinates);

// Formats.

// With no levels yet.
IrcSparseFormat *irc_new_format(IrcContext *ctx, size_t rank);
IrcSparseFormat *irc_copy_format(IrcContext *ctx, const IrcSparseFormat *format);
// Every level is compressed, and they are the dimensions in the order that the map gives, or in their own if it is
// null.
const IrcSparseFormat *irc_compressed_format(IrcContext *ctx, size_t rank, const IrcAttr *order);
bool irc_is_all_dense(const IrcSparseFormat *format);
// Whether its entries are stored in the lexicographic order of their levels.
bool irc_is_ordered(const IrcSparseFormat *format);
bool irc_may_repeat_entries(const IrcSparseFormat *format);
// Whether its levels can be searched and merged as they are.
bool irc_is_searchable(const IrcSparseFormat *format);

// levels.c: moving down the tree.

typedef struct {
  IrcValue *position;
  IrcValue *end;         // In a nonunique level, where the run with its coordinate ends. Otherwise null.
  IrcValue *is_present;  // If not, the others mean nothing.
} IrcNode;

typedef struct {
  IrcValue *begin, *end;
} IrcRange;

typedef struct {
  IrcValue *value;  // Zero if it is not present.
  IrcValue *is_present;
} IrcElement;

static inline IrcNode irc_node_at(const IrcCode *c, IrcValue *position) { return (IrcNode){position, NULL, c->yes}; }
// Where a level's positions say that the children of `parent` begin. The next item says where they end.
IrcValue *irc_position_slot(IrcCode *c, const IrcSparseLevel *level, IrcValue *parent);
// Empty if the parent is absent, unless the level is dense.
IrcRange irc_children(IrcCode *c, const IrcStorage *s, size_t level, IrcNode parent);
// The array that holds a level's coordinates, with the slot in it of the one at `position`.
IrcValue **irc_coordinate_slot(IrcCode *c, const IrcStorage *s, size_t level, IrcValue *position, IrcValue **slot);
IrcValue *irc_coordinate_at(IrcCode *c, const IrcStorage *s, size_t level, IrcValue *position);
// The first position of the range whose coordinate is not below the given one.
IrcValue *irc_lower_bound(IrcCode *c, const IrcStorage *s, size_t level, IrcRange range, IrcValue *coordinate);
IrcNode irc_find_child(IrcCode *c, const IrcStorage *s, size_t level, IrcNode parent, IrcValue *coordinate);
IrcElement irc_element_at(IrcCode *c, const IrcStorage *s, IrcNode leaf);
// By the coordinates of its dimensions, in any format.
IrcElement irc_find_element(IrcCode *c, const IrcStorage *s, IrcValues coordinates);

typedef struct {
  IrcValues coordinates;  // Of the dimensions.
  IrcValue *value;
} IrcEntry;

// Opens loops over the stored entries, in the order in which they are stored. A dense tensor is visited in the order
// of the levels of `order`, or in its own if that is null.
IrcEntry irc_open_walk(IrcCode *c, const IrcStorage *s, const IrcSparseFormat *order);

// insertion.c

// An empty tensor, whose arrays and counts are variables. It takes entries in the lexicographic order of its levels.
IrcStorage *irc_begin_storage(IrcCode *c, const IrcSparseFormat *format, const IrcType *element, IrcValues sizes);
// The same for a tensor that may have entries.
IrcStorage *irc_resume_storage(IrcCode *c, const IrcStorage *s);
// Gives the position of the child with that coordinate. It is added, unless it is the last one and may not repeat.
IrcValue *irc_insert_child(IrcCode *c, IrcStorage *s, size_t level, IrcValue *parent, IrcValue *coordinate);
// The same for a child that is known to be new.
IrcValue *irc_append_child(IrcCode *c, IrcStorage *s, size_t level, IrcValue *parent, IrcValue *coordinate);
// By the coordinates of its levels. Gives the entry's position.
IrcValue *irc_insert_entry(IrcCode *c, IrcStorage *s, IrcValues coordinates, IrcValue *value);
// Nothing may be read before this.
IrcStorage *irc_finish_storage(IrcCode *c, IrcStorage *s);

// validation.c

// Stops the program unless the arrays are those of a tensor of the format, and sets the counts from them.
void irc_validate_storage(IrcCode *c, IrcStorage *s);
// Finishes and checks a tensor that the program has inserted entries into.
IrcStorage *irc_end_insertions(IrcCode *c, const IrcStorage *s);

#endif

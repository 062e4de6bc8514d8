// What the lowerings of lower-sparse share. The pass is a 1:N type conversion, in which a sparse tensor becomes the
// parts that storage.h describes. An op on sparse tensors that has no lowering here works on dense copies.
#ifndef IRC_LOWER_SPARSE_LOWERING_H
#define IRC_LOWER_SPARSE_LOWERING_H

#include "compiler/lower/sparse/sink.h"
#include "compiler/rewrite/conversion.h"

// What is known of the function's values as they were before the conversion.
typedef struct {
  IrcTable empty;    // The tensors that have no entries.
  IrcTable open;     // Those that may have had insertions since their last sparse_tensor.load.
  IrcTable written;  // From a tensor to the memref through which the program writes its values.
  IrcTable tensors;  // From an iteration space to the tensor that it is in.
} IrcSparseFacts;

// One op that is being lowered.
typedef struct {
  IrcOp *op;
  IrcCode *c;  // Stands before it.
  IrcConversion *conversion;
  IrcSparseFacts *facts;
} IrcSparseSite;

typedef IrcStatus IrcSparseLowering(IrcSparseSite *site);

// lower_sparse.c

// Of a sparse or a dense tensor.
IrcStorage *irc_storage_of(const IrcSparseSite *site, IrcValue *tensor);
// The same, for an op that reads no entry, or that goes on with the insertions.
IrcStorage *irc_unfinished_storage_of(const IrcSparseSite *site, IrcValue *tensor);
// Null for a dense tensor.
const IrcSparseFormat *irc_format_of(IrcContext *ctx, const IrcType *tensor);
// What stands for a value of that type.
IrcValues irc_parts_as(IrcCode *c, const IrcStorage *s, const IrcType *tensor);
IrcStatus irc_replace_with(const IrcSparseSite *site, IrcValues parts);
IrcStatus irc_replace_with_storage(const IrcSparseSite *site, const IrcStorage *s);
IrcTypes irc_sparse_split_types(IrcContext *ctx, IrcTypes types);

// Each table has the lowerings of one file, by op id.
extern IrcSparseLowering *const irc_sparse_tensor_lowerings[IRC_OP_COUNT];
extern IrcSparseLowering *const irc_sparse_movement_lowerings[IRC_OP_COUNT];
extern IrcSparseLowering *const irc_sparse_array_lowerings[IRC_OP_COUNT];
extern IrcSparseLowering *const irc_sparse_io_lowerings[IRC_OP_COUNT];
extern IrcSparseLowering *const irc_sparse_iteration_lowerings[IRC_OP_COUNT];
extern IrcSparseLowering *const irc_sparse_buffer_lowerings[IRC_OP_COUNT];

// generic.c

// Whether the linalg.generic can be written as loops over what is stored.
bool irc_is_sparse_kernel(const IrcOp *generic);
IrcSparseLowering irc_lower_sparse_kernel;

// movement.c

IrcSparseLowering irc_lower_on_dense_copies;

// lists.c

// Stores the entries that a `sparse<...>` constant lists, zeros too. Null for any other value.
IrcStorage *irc_convert_list(IrcCode *c, const IrcValue *tensor, const IrcSparseFormat *format);
// Replaces the op, and erases such a constant if it was the last user: as a dense tensor, that may be too large.
IrcStatus irc_replace_reader_of_list(const IrcSparseSite *site, IrcValues parts);

// buffers.c

size_t irc_specifier_length(IrcContext *ctx, const IrcType *specifier);

// boundary.c

// For a converted function that had the type `original`, and that a host calls or defines. Gives the function that the
// module's own calls must now use.
IrcOp *irc_add_sparse_boundary(IrcContext *ctx, IrcOp *function, const IrcType *original);

#endif

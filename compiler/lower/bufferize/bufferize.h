// What the steps of bufferization share.
//
// Every tensor gets a view of a buffer. An op that updates a tensor does so in that buffer, unless the buffer is
// read-only or its old contents are needed later; then the op first gets a copy. Each buffer that irc allocates has
// one owner at any time, known statically: handing a tensor to a branch, a return or some calls moves the ownership.
// Copies and frees are inserted while the IR still has tensors, so that the change to memrefs is mechanical.
#ifndef IRC_LOWER_BUFFERIZE_BUFFERIZE_H
#define IRC_LOWER_BUFFERIZE_BUFFERIZE_H

#include "compiler/analysis/call_graph.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/dialect/tensor/tensor.h"

// A position or a block index that is past all others.
#define IRC_NEVER UINT32_MAX

// How long the contents of one tensor are needed. Positions are those of irc_number_ops().
typedef struct {
  IrcValue *value;
  uint32_t dead_from;   // The position of the first op that no use of it can follow, or IRC_NEVER.
  uint32_t last_block;  // If it is live across a function's blocks, the index of the last of them; or IRC_NEVER.
  IrcOp *last_reader;   // With `last_operand`, the use that is likeliest to need it, and so is tried first.
  size_t last_operand;
} IrcLiveRange;

typedef struct IrcBuffer IrcBuffer;
struct IrcBuffer {
  IrcValue *root;  // The first tensor in it, which is the one to free.
  bool is_writable;
  bool is_owned;                       // This function frees it, or hands it on.
  IrcValues values;                    // Every tensor that it has held, and the memrefs that borrow them.
  IRC_LIST(IrcLiveRange) live_ranges;  // Of the tensors that may still be read. Dead ones drop out as they are met.
  IrcOps consumers;                    // The ops that ownership moves to, in the order in which they were placed.
  IRC_LIST(IrcBuffer *) borrowed;      // The buffers that it may be, if it comes from a choice or a to_tensor.
};

// The `note` of every tensor, and of each memref that borrows one. Tensors that share a view are the same memref.
typedef struct IrcTensorView IrcTensorView;
struct IrcTensorView {
  IrcValue *value;      // The tensor that becomes that memref.
  const IrcType *type;  // Of the memref.
  bool is_dense;        // It is all of its buffer, in row-major order.
  IrcBuffer *buffer;
  const IrcTensorView *uncast;  // The view that it is only a cast of, or itself. Equal ones are the same elements.
  const IrcTensorView *source;  // What it is a slice or a reshaping of.
  const IrcOp *slice;           // The tensor.extract_slice, if it is one.
};

static inline IrcTensorView *irc_view_of(const IrcValue *tensor) { return tensor->note; }

static inline IrcTensorView *irc_operand_view(const IrcOp *op, size_t operand) {
  return irc_view_of(op->operands[operand]);
}

// Whether its result is a cast, a slice or a reshaping of its first operand, and so can share that buffer.
static inline bool irc_is_tensor_view(const IrcOp *op) {
  return op->id == IRC_OP_TENSOR_CAST || op->id == IRC_OP_TENSOR_COLLAPSE_SHAPE ||
         op->id == IRC_OP_TENSOR_EXPAND_SHAPE || op->id == IRC_OP_TENSOR_EXTRACT_SLICE ||
         op->id == IRC_OP_TENSOR_RESHAPE;
}
enum { IRC_VIEWED_OPERAND = 0 };
static inline IrcValue *irc_viewed(const IrcOp *view) { return view->operands[IRC_VIEWED_OPERAND]; }

// The two values that an arith.select chooses between.
static inline IrcValues irc_select_choices(const IrcOp *select) {
  return irc_values_from(irc_operands(select), IRC_ARITH_SELECT_TRUE_VALUE);
}

// The arguments of an scf.forall's body that stand for its shared tensors.
static inline IrcValues irc_shared_arguments(const IrcOp *forall) {
  IrcValues arguments = irc_scf_forall_body(forall)->first->arguments;
  return irc_values_from(arguments, arguments.count - forall->result_count);
}

// The two have the same operands and attributes, so the accessors of tensor.insert_slice serve for both.
static inline bool irc_is_insertion(const IrcOp *op) {
  return op->id == IRC_OP_TENSOR_INSERT_SLICE || op->id == IRC_OP_TENSOR_PARALLEL_INSERT_SLICE;
}

typedef enum {
  IRC_BORROWED,  // The function only reads it.
  IRC_UPDATED,   // It writes it in place, and the buffer is one of the results.
  IRC_OWNED,     // It becomes the owner.
} IrcPassing;

typedef struct {
  IrcPassing passing;
  bool is_strided;      // Its layout is dynamic, since some caller passes a slice.
  bool is_overwritten;  // An updated argument whose old contents are never read.
} IrcParameter;

// How a function takes its tensors. The caller owns each result that is not an updated argument.
typedef struct {
  IrcParameter *parameters;
  size_t *updated_argument;  // For each result: the argument that it is, or IRC_NO_ARGUMENT.
  bool returns_updates;      // Such a result stays in the signature, which a host depends on.
} IrcConvention;

#define IRC_NO_ARGUMENT SIZE_MAX

// These take null for a function that has no convention of its own, and so borrows every argument.
static inline IrcParameter irc_parameter(const IrcConvention *convention, size_t position) {
  return convention ? convention->parameters[position] : (IrcParameter){.passing = IRC_BORROWED};
}
static inline bool irc_is_in_argument(const IrcConvention *convention, size_t result) {
  return convention && convention->updated_argument[result] != IRC_NO_ARGUMENT;
}
// An updated argument need not be returned, since the caller has its buffer already.
static inline bool irc_is_returned(const IrcConvention *convention, size_t result) {
  return !irc_is_in_argument(convention, result) || convention->returns_updates;
}

// A buffer that dies on many edges. Until the tensors are memrefs, one op stands for all its frees there.
typedef struct {
  IrcOp *op;
  IrcBlocks edges;
  size_t position;  // Among the function's.
} IrcSharedFree;

typedef IRC_LIST(IrcSharedFree *) IrcSharedFrees;

typedef struct {
  IrcContext *ctx;
  IrcOp *module;
  IrcTable conventions;  // By function.
  IrcTable globals;      // From a constant to the name of its global.
  IrcTable escapes;      // What the module's functions may do with the memrefs that they are given; see escape.c.

  // For the function being converted.
  IrcArena *arena;
  IRC_LIST(IrcBuffer *) buffers;
  IrcTable cfgs;  // By region.
  IrcSharedFrees shared_frees;
  IrcTable shared_frees_by_op;
} IrcBufferizer;

// prepare.c: removes unreachable blocks, and makes the rewrites that spare copies later.
void irc_prepare_tensors(IrcContext *ctx, IrcOp *function);

// borrows.c: copies each bufferization.to_tensor whose memref may change while the tensor is still needed.
void irc_snapshot_borrows(IrcContext *ctx, IrcOp *module);

// conventions.c
IrcStatus irc_choose_conventions(IrcBufferizer *z, IrcArena *arena);
// One that borrows every argument.
IrcConvention *irc_new_convention(IrcArena *arena, const IrcOp *function);
// Null for an indirect call too.
const IrcConvention *irc_convention_of_call(const IrcBufferizer *z, const IrcOp *call);
// Whether `value` is `origin` after one or more updates, which could all be in place.
bool irc_is_update_of(const IrcBufferizer *z, const IrcValue *value, const IrcValue *origin);
// For a result of an scf.while: the argument of the first region that each trip updates to make it, or null.
IrcValue *irc_updated_by_while(const IrcBufferizer *z, const IrcValue *result);
// The tensor that a result is a later version of, or is itself. Null unless the entry block returns a ranked tensor.
const IrcValue *irc_origin_of_result(const IrcBufferizer *z, const IrcOp *function, size_t result);

// donations.c
bool irc_takes_donations(const IrcContext *ctx, const IrcOp *function);
// Gives such a function its convention, which no call in the module may use.
IrcStatus irc_accept_donations(IrcBufferizer *z, IrcArena *arena, IrcOp *function);

// liveness.c
// Records that `value` is in the buffer, and so in each that the buffer borrows.
void irc_add_to_buffer(IrcBufferizer *z, IrcBuffer *buffer, IrcValue *value);

// A write to the buffer of an operand, which an op would make if it were given that buffer.
typedef struct {
  const IrcOp *op;
  size_t operand;
  bool may_free;  // If so, even a read of undefined contents conflicts with it.
} IrcWrite;

// The tensors, up to `most`, that the write would change, and that are read by its op or after it.
IrcValues irc_needed_later(IrcBufferizer *z, IrcWrite write, size_t most);
// Whether the op takes scalars or a vector out of a tensor, and does nothing else.
bool irc_only_reads_elements(const IrcOp *op);
// Whether what an insert_slice inserts is already there.
bool irc_is_in_place(const IrcOp *insertion);
bool irc_may_share_memory(const IrcBuffer *a, const IrcBuffer *b);
static inline bool irc_needs_contents(const IrcOp *user) { return !irc_has_trait(user, IRC_TRAIT_INSPECTS); }

// escape.c
void irc_find_escapes(IrcBufferizer *z, IrcArena *arena);

// The values through which the program may reach the memref of a bufferization.to_buffer.
typedef struct {
  IrcValues all;
  IrcValues views;  // Those of them that are sure to be views of it.
} IrcBorrowers;

// Fails if the program may free the memref, or keep it where it cannot be followed.
bool irc_collect_borrowers(const IrcBufferizer *z, const IrcOp *to_buffer, IrcBorrowers *borrowers);

// frees.c: inserts bufferization.dealloc_tensor.
void irc_free_buffers(IrcBufferizer *z, IrcOp *function);

// shared_frees.c
void irc_share_frees(IrcContext *ctx, IrcSharedFrees frees);

// layouts.c: memref types and views. The identity layout is dense, and any other is not.
const IrcType *irc_dense_memref_type(IrcContext *ctx, const IrcType *tensor);
const IrcType *irc_strided_memref_type(IrcContext *ctx, const IrcType *tensor);
// A function type with dense memrefs for its tensors. Any other type is unchanged.
const IrcType *irc_bufferized_type(IrcContext *ctx, const IrcType *type);
// What a cast, slice or reshaping of `source` has. Null if only a dense source will do.
const IrcType *irc_view_type(IrcContext *ctx, const IrcOp *op, const IrcTensorView *source);

// The memref op that takes the same view of `source` as `op` does of its tensor. `type` is what irc_view_type() gives.
IrcValue *irc_build_view(IrcBuilder *b, const IrcOp *op, IrcValue *source, const IrcType *type);
// Gives `memref` itself if `type` is not a memref, or is already its type.
IrcValue *irc_cast_memref(IrcBuilder *b, IrcValue *memref, const IrcType *type);
// What a bufferization.to_tensor is a view of.
IrcTensorView irc_borrowed_view(IrcContext *ctx, const IrcOp *to_tensor);

// place.c: gives each tensor its view, and inserts the copies.
void irc_place_tensors(IrcBufferizer *z, IrcOp *function);

// to_memrefs.c
IrcStatus irc_convert_to_memrefs(IrcBufferizer *z, IrcOp *function);

#endif

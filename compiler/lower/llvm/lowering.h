// What the files of lower-llvm share.
// The pass first gives every value its new type: a pointer becomes an untyped low.ptr, a vector of pointers one of
// i64 addresses, and a struct or an array a tuple. The lowerings then see only those, except in attributes.
#ifndef IRC_LOWER_LLVM_LOWERING_H
#define IRC_LOWER_LLVM_LOWERING_H

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/llvm/layout.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/low/requirements.h"
#include "compiler/lower/util/tuples.h"
#include "compiler/rewrite/pass.h"

// On a func.func that was an llvm.func, for irc_llvm_is_replaceable().
#define IRC_REPLACEABLE_ATTR "low.replaceable"
// On a variadic function that reads its extra arguments.
#define IRC_READS_VARARGS_ATTR "low.reads_varargs"

// Each is indexed by op id.
extern IrcLowering *const irc_llvm_function_lowerings[IRC_OP_COUNT];
extern IrcLowering *const irc_llvm_value_lowerings[IRC_OP_COUNT];
extern IrcLowering *const irc_llvm_number_lowerings[IRC_OP_COUNT];
extern IrcLowering *const irc_llvm_vector_lowerings[IRC_OP_COUNT];
extern IrcLowering *const irc_llvm_memory_lowerings[IRC_OP_COUNT];
extern IrcLowering *const irc_llvm_atomic_lowerings[IRC_OP_COUNT];
extern IrcLowering *const irc_llvm_constrained_lowerings[IRC_OP_COUNT];
extern IrcLowering *const irc_llvm_vararg_lowerings[IRC_OP_COUNT];

// In the scratch arena.
IrcOps irc_llvm_ops_of_kind(IrcContext *ctx, const IrcOp *module, unsigned id);

// types.c

// Null if values of that type cannot be compiled.
const IrcType *irc_llvm_lowered_type(IrcContext *ctx, const IrcType *type);
// In memory, an f80 or an f128 is the integer that has its bits. These replace them at any depth.
const IrcType *irc_llvm_stored_type(IrcContext *ctx, const IrcType *type);
const IrcAttr *irc_llvm_stored_attr(IrcContext *ctx, const IrcAttr *attr);
// Changes the type of every value and symbol.
IrcStatus irc_llvm_retype(IrcContext *ctx, IrcOp *module);

// These come before types change, and build ops of the llvm dialect. lower_llvm.c has their order.

IrcStatus irc_llvm_drop_bundles(IrcContext *ctx, IrcOp *module);
IrcStatus irc_llvm_resolve_intrinsics(IrcContext *ctx, IrcOp *module);
IrcStatus irc_llvm_lower_aliases(IrcContext *ctx, IrcOp *module);
void irc_llvm_provide_library(IrcContext *ctx, IrcOp *module);
void irc_llvm_lower_computed_jumps(IrcContext *ctx, IrcOp *module);
IrcStatus irc_llvm_prepare_varargs(IrcContext *ctx, IrcOp *module);
void irc_llvm_keep_large_values_in_memory(IrcContext *ctx, IrcOp *module);
// Refuses the data layouts, address spaces and calling conventions that no C has, and requires the rest of the target.
IrcStatus irc_llvm_check_target(IrcContext *ctx, IrcOp *module);
IrcStatus irc_llvm_lower_tail_calls(IrcContext *ctx, IrcOp *module);
IrcStatus irc_llvm_prepare_byval_arguments(IrcContext *ctx, IrcOp *module);
IrcStatus irc_llvm_lower_globals(IrcContext *ctx, IrcOp *module);

// globals.c

// Whether an llvm.mlir.global is defined outside the module.
bool irc_llvm_is_declared_global(const IrcOp *global);

// byval.c

// Tells the emitter which arguments of `lowered`, which stands for `call`, C passes as structs.
void irc_llvm_list_byval_arguments(IrcContext *ctx, const IrcOp *call, IrcOp *lowered);

// assembly.c

IrcLowering irc_llvm_lower_inline_asm;

// linkage.c. Each takes any symbol.

// Whether it is the module's own.
bool irc_llvm_is_private(const IrcOp *symbol);
// Whether it is a weak definition or a weak reference.
bool irc_llvm_is_weak(const IrcOp *symbol);
// Whether the linker may put a definition that behaves otherwise in the place of this one.
bool irc_llvm_is_replaceable(const IrcOp *symbol);
// From each function whose address the module takes to itself. In the scratch arena.
IrcTable irc_llvm_addressed_functions(IrcContext *ctx, const IrcOp *module);
// Gives weak linkage to each linkonce_odr function whose address the module may compare with another's.
void irc_llvm_share_addressed_functions(IrcContext *ctx, IrcOp *module);

// initializers.c

// A value inside a global's region, in the form of dialect/low/records.h. Null if it has none.
const IrcAttr *irc_llvm_evaluate(IrcContext *ctx, const IrcValue *value);

// constants.c

IrcLowering irc_llvm_lower_constant, irc_llvm_lower_blank;
// The scalars of a constant, as dense elements of `scalar`. Gives null after an error.
const IrcAttr *irc_llvm_dense_scalars(IrcContext *ctx, const IrcAttr *value, const IrcType *type, const IrcType *scalar,
                                      IrcLoc loc);
// A constant in the form of dialect/low/records.h. Gives null after an error.
const IrcAttr *irc_llvm_record_value(IrcContext *ctx, const IrcAttr *value, const IrcType *type, IrcLoc loc);

// values.c

// For an op that is `like` another.
IrcLowering irc_llvm_lower_alike;
// A constant integer, or a vector of them.
IrcValue *irc_llvm_constant(IrcBuilder *b, const IrcType *type, IrcInt bits);
IrcValue *irc_llvm_int(IrcBuilder *b, const IrcType *type, int64_t value);
// Between pointers and integers, or vectors of them. Integers are filled with zeros.
IrcValue *irc_llvm_convert(IrcBuilder *b, IrcValue *value, const IrcType *type);
// The same bits as another number or vector.
IrcValue *irc_llvm_reinterpret(IrcBuilder *b, IrcValue *value, const IrcType *type);

// vectors.c

IrcValue *irc_llvm_lane(IrcBuilder *b, IrcValue *vector, int64_t position);
// `mask`, cleared after its first `length` elements.
IrcValue *irc_llvm_active_lanes(IrcBuilder *b, IrcValue *mask, IrcValue *length);
// For an op of the vector dialect on vectors of pointers, whose elements have become i64.
IrcLowering irc_llvm_convert_pointer_lanes;

// accesses.c. Each `type` is one of the llvm dialect.

typedef struct {
  IrcValue *address;
  int64_t alignment;  // 0 for that of the type.
  bool is_volatile;
} IrcLlvmPlace;

IrcValue *irc_llvm_load_from(IrcBuilder *b, IrcLlvmPlace place, const IrcType *type);
void irc_llvm_store_to(IrcBuilder *b, IrcLlvmPlace place, const IrcType *type, IrcValue *value);
// For the ops that read or write a value, whose old type they need.
typedef IrcStatus IrcAccessLowering(IrcBuilder *b, IrcOp *op, const IrcType *type);
IrcAccessLowering irc_llvm_lower_transfer, irc_llvm_lower_atomic_transfer;

// lane_accesses.c

IrcAccessLowering irc_llvm_lower_masked, irc_llvm_lower_predicated, irc_llvm_lower_matrix_access;

// memory.c

// As an integer or index of `type`.
IrcValue *irc_llvm_bytes(IrcBuilder *b, IrcBytes bytes, const IrcType *type);

// A C array with room for a value, on any target.
typedef struct {
  const IrcType *element;
  int64_t count;
  int64_t alignment;  // 0 if that of the element is enough.
} IrcStorage;

// For an alloca or a global. `alignment` is 0 for the type's own.
IrcStorage irc_llvm_storage(IrcContext *ctx, const IrcOp *op, const IrcType *type, int64_t alignment);

// `element` is a lowered type. The first gives a pointer to it, and the second an untyped one into an array of it.
IrcValue *irc_llvm_typed_address(IrcBuilder *b, IrcValue *address, const IrcType *element);
IrcValue *irc_llvm_element_address(IrcBuilder *b, IrcValue *base, const IrcType *element, IrcValue *index);
// A dense memref with a static shape, at an address.
IrcValue *irc_llvm_view(IrcBuilder *b, IrcValue *address, const IrcType *memref);

// casts.c

// Leaves a builtin.unrealized_conversion_cast as it is, unless it is between a type and its form in the llvm dialect.
IrcLowering irc_llvm_lower_unrealized_cast;

#endif

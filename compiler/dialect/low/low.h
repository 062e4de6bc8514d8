// The attributes that passes leave for the emitter, and shorthands for building the low dialect.
#ifndef IRC_DIALECT_LOW_LOW_H
#define IRC_DIALECT_LOW_LOW_H

#include "compiler/dialect/low_ops.h"

// On a function that code outside the module may call or define: its type before aggregates were split.
#define IRC_SIGNATURE_ATTR "low.signature"
// On such a function that had tensors: its type before bufferization.
#define IRC_TENSOR_SIGNATURE_ATTR "low.tensor_signature"
// On an scf.for whose variable does not overflow when it steps past the bound.
#define IRC_NO_WRAP_ATTR "low.no_wrap"
// On an scf.for whose iterations may run at the same time. Its value is the C operator that combines each
// carried value.
#define IRC_PARALLEL_ATTR "low.parallel"
// Beside that: the least upper bound at which it is worth threads.
#define IRC_LEAST_BOUND_ATTR "low.least_bound"
// On a memref.alloc whose buffer never leaves the module, and on every memref.dealloc of it.
#define IRC_TEMPORARY_ATTR "low.temporary"
// On an innermost scf.for whose trips are independent.
#define IRC_VECTOR_LOOP_ATTR "low.vector_loop"
// On an scf.for that the C compiler should not vectorise, since the loops inside it are the ones that suit vectors.
#define IRC_OUTER_LOOP_ATTR "low.outer_loop"
// On a call that every thread of a new team makes, and on the parallel loop that they then share. If the call has
// IRC_LEAST_BOUND_ATTR too, this may be the position of the argument that is the loop's bound.
#define IRC_TEAM_ATTR "low.team"
// On a short scf.for that the C compiler should vectorise before it unrolls it.
#define IRC_SHORT_LOOP_ATTR "low.short_loop"
// On a declaration that the host defines as _mlir_ciface_NAME, or a private function that the host may call so.
#define IRC_C_INTERFACE_ATTR "llvm.emit_c_interface"
// On a public function that gets no _mlir_ciface_NAME.
#define IRC_NO_INTERFACE_ATTR "low.no_interface"
// On a function or a global that is a weak definition, or a declaration whose address may be null.
#define IRC_WEAK_ATTR "low.weak"
// On a private function that runs before main. Its value is the priority.
#define IRC_CONSTRUCTOR_ATTR "low.constructor"
// On the declaration of a function like setjmp.
#define IRC_RETURNS_TWICE_ATTR "low.returns_twice"
// On a function that the C compiler must not inline, since a recursion would then have its arrays in every frame.
#define IRC_OWN_FRAME_ATTR "low.own_frame"
// On a pointer argument: the struct of the llvm dialect that C passes in its place. On a call, for each argument that
// or a unit.
#define IRC_BY_VALUE_ATTR "low.by_value"
// On an argument through which alone its buffer is reached while the function runs.
#define IRC_NOALIAS_ATTR "llvm.noalias"

// The parts of a ranked memref start with these; its sizes and then its strides follow.
enum { IRC_PART_ALLOCATED, IRC_PART_ALIGNED, IRC_PART_OFFSET, IRC_PART_SIZES };
// The parts of an unranked one.
enum { IRC_PART_RANK, IRC_PART_DESCRIPTOR };

// Whether it is a dialect's own kind of reference. Unlike with a memref or a pointer, no analysis follows where it
// points.
static inline bool irc_is_opaque_reference(const IrcType *type) {
  return type->def && !irc_is_low_ptr(type) && irc_refers_to_memory(type);
}

static inline bool irc_is_buffer(const IrcValue *value) {
  return irc_is_memref(value->type) || irc_is_low_ptr(value->type);
}

// Whether several threads may make this call at once, or one may make it after the caller has gone on.
static inline bool irc_may_fork(const IrcOp *call) { return irc_parent(call)->id == IRC_OP_LOW_DIRECTIVE; }

// A float that C has no type for, and that is held as its bits.
static inline bool irc_is_narrow_float(const IrcType *type) { return irc_is_float(type) && type->width < 32; }

// f80 or f128.
static inline bool irc_is_wide_float(const IrcType *type) { return irc_is_float(type) && type->width > 64; }

// An integer as one with no signedness. Any other type itself.
const IrcType *irc_signless_type(IrcContext *ctx, const IrcType *type);
// `type` differs from that of `value` at most in its signedness.
IrcValue *irc_with_signedness(IrcBuilder *b, IrcValue *value, const IrcType *type);

// `kind` is a case of arith's `atomic` enum.
IrcValue *irc_combine(IrcBuilder *b, int64_t kind, IrcValue *old, IrcValue *value);
// What combining leaves any value unchanged with.
IrcValue *irc_neutral_value(IrcBuilder *b, int64_t kind, const IrcType *type);

// In bits: from the narrowest of common SIMD registers to the widest.
enum { IRC_NARROWEST_SIMD = 128, IRC_WIDEST_SIMD = 512 };
// Whether a !low.simd may have such lanes.
bool irc_is_lane_type(const IrcType *type);
bool irc_is_valid_simd(const IrcType *simd);
const IrcType *irc_simd_of(IrcContext *ctx, const IrcType *lane, int64_t count);
static inline const IrcType *irc_simd_vector(const IrcType *simd) { return simd->members.items[0]; }
static inline bool irc_has_lanes(const IrcType *type) { return irc_is_vector(type) || irc_is_low_simd(type); }

static inline const IrcType *irc_pointee(const IrcType *pointer) { return pointer->members.items[0]; }
const IrcType *irc_void_pointer_type(IrcContext *ctx);

// A value of a scalar type that has all its bits zero.
IrcValue *irc_zero_of(IrcBuilder *b, const IrcType *type);
IrcValue *irc_cast_pointer(IrcBuilder *b, IrcValue *pointer, const IrcType *pointee);
// `type` is null for no result.
IrcValue *irc_call_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type);
// A member of a struct of the runtime's. One value is a scalar, and several are an array. Those left out are zero.
typedef struct {
  const char *name;
  IrcValues values;
} IrcMember;
typedef IRC_LIST(IrcMember) IrcMembers;
// The function takes `arguments`, and then the address of a `record` with those members.
void irc_call_with_record(IrcBuilder *b, const char *function, IrcValues arguments, const char *record,
                          IrcMembers members);
IrcValue *irc_apply_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type);
IrcValue *irc_read_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type);
IrcValue *irc_c_string(IrcBuilder *b, IrcStr text);
// These take an element of any type, as its parts. `terms` are indices and strides in turn.
IrcValues irc_load_parts(IrcBuilder *b, IrcValue *base, IrcValues terms);
void irc_store_parts(IrcBuilder *b, IrcValues parts, IrcValue *base, IrcValues terms);

#endif

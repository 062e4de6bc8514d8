// How aggregates are made of scalars, and shorthands for building the low dialect.
#ifndef IRC_DIALECT_LOW_LOW_H
#define IRC_DIALECT_LOW_LOW_H

#include "compiler/dialect/low_ops.h"
#include "compiler/dialect/util/util.h"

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
// On an argument through which alone its buffer is reached while the function runs.
#define IRC_NOALIAS_ATTR "llvm.noalias"

// The parts of a ranked memref start with these; its sizes and then its strides follow.
enum { IRC_PART_ALLOCATED, IRC_PART_ALIGNED, IRC_PART_OFFSET, IRC_PART_SIZES };
// The parts of an unranked one.
enum { IRC_PART_RANK, IRC_PART_DESCRIPTOR };

// An aggregate is a struct in C's memory, and its parts everywhere else, in the order of MLIR's ABI.
static inline bool irc_is_aggregate(const IrcType *type) { return irc_is_memref(type) || irc_is_complex(type); }
// What every ref becomes: !util.ref<none>.
const IrcType *irc_untyped_ref_type(IrcContext *ctx);
// Whether lower-aggregates replaces values of this type. Beside aggregates, a tuple becomes the parts of its
// members, a ref an untyped ref, and a string or a buffer an i128.
bool irc_is_split(const IrcType *type);
// A function type with only those last three replaced, which is how C sees it.
const IrcType *irc_flat_signature(IrcContext *ctx, const IrcType *signature);
IrcTypes irc_flat_types(IrcContext *ctx, IrcTypes types);
// A scalar is its own one part. These lists are in the scratch arena.
IrcTypes irc_part_types(IrcContext *ctx, const IrcType *type);
IrcTypes irc_split_types(IrcContext *ctx, IrcTypes types);
// The member of the C struct that holds a part of an aggregate, such as "sizes[1]".
const char *irc_part_member(IrcContext *ctx, const IrcType *type, size_t part);

// The width of the C type that holds an integer or a narrow float.
static inline uint32_t irc_container_width(uint32_t width) {
  return width <= 8 ? 8 : width <= 16 ? 16 : width <= 32 ? 32 : width <= 64 ? 64 : (width + 127) / 128 * 128;
}
// A float that C has no type for, and that is held as its bits.
static inline bool irc_is_narrow_float(const IrcType *type) { return irc_is_float(type) && type->width < 32; }

// An integer as one with no signedness. Any other type itself.
const IrcType *irc_signless_type(IrcContext *ctx, const IrcType *type);
// `type` differs from that of `value` at most in its signedness.
IrcValue *irc_with_signedness(IrcBuilder *b, IrcValue *value, const IrcType *type);

// In bits: from the narrowest of common SIMD registers to the widest.
enum { IRC_NARROWEST_SIMD = 128, IRC_WIDEST_SIMD = 512 };
// Whether a !low.simd may have such lanes.
bool irc_is_lane_type(const IrcType *type);
bool irc_is_valid_simd(const IrcType *simd);
const IrcType *irc_simd_of(IrcContext *ctx, const IrcType *lane, int64_t count);
static inline const IrcType *irc_simd_vector(const IrcType *simd) { return simd->members.items[0]; }
static inline bool irc_has_lanes(const IrcType *type) { return irc_is_vector(type) || irc_is_low_simd(type); }
// "vector4x8_f32", in the scratch arena.
const char *irc_vector_name(IrcContext *ctx, const IrcType *vector);
// "f32x8", in the scratch arena.
const char *irc_simd_name(IrcContext *ctx, const IrcType *simd);

static inline const IrcType *irc_pointee(const IrcType *pointer) { return pointer->members.items[0]; }
const IrcType *irc_void_pointer_type(IrcContext *ctx);

// A value of a scalar type that has all its bits zero.
IrcValue *irc_zero_of(IrcBuilder *b, const IrcType *type);
IrcValue *irc_cast_pointer(IrcBuilder *b, IrcValue *pointer, const IrcType *pointee);
// `type` is null for no result.
IrcValue *irc_call_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type);
IrcValue *irc_apply_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type);
IrcValue *irc_read_runtime(IrcBuilder *b, const char *function, IrcValues arguments, const IrcType *type);
IrcValue *irc_c_string(IrcBuilder *b, IrcStr text);
// These take an element of any type, as its parts. `terms` are indices and strides in turn.
IrcValues irc_load_parts(IrcBuilder *b, IrcValue *base, IrcValues terms);
void irc_store_parts(IrcBuilder *b, IrcValues parts, IrcValue *base, IrcValues terms);

#endif

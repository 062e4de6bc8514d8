// What a type tells the passes and the emitter about itself. A `deftype` row names its hooks; those of the builtin
// types come from the registry. Every hook may be absent, and the functions below then give a default.
//
// A type reaches C in one of three ways:
//   - with `held_as`, lower-aggregates replaces it by one other type;
//   - with `parts`, lower-aggregates splits it into scalars, and it is a struct in memory and at the ABI boundary;
//   - with only `c_name`, it is a C type of its own, which can be initialised with 0.
#ifndef IRC_IR_TYPE_HOOKS_H
#define IRC_IR_TYPE_HOOKS_H

#include "compiler/ir/type.h"

// In bytes, on a target with 64-bit pointers. The alignment is 0 for a type that has no layout.
typedef struct {
  int64_t size, alignment;
} IrcLayout;

// What a hook may ask of the emitter.
typedef struct IrcCScope {
  IrcContext *ctx;
  // The C type that holds `type` in memory. It is defined ahead of the type that asks.
  const char *(*stored_type)(struct IrcCScope *scope, const IrcType *type);
} IrcCScope;

// The lists and names that hooks give may be in the scratch arena.

// Why the type cannot be compiled, to follow "cannot compile the type T: "; or null if it can.
typedef const char *IrcTypeObjectionHook(IrcContext *ctx, const IrcType *type);
// The type that stands for it in C, which must stand for itself. It is asked once, when the type is interned.
typedef const IrcType *IrcTypeHeldAsHook(IrcContext *ctx, const IrcType *type);
// In the order of MLIR's ABI. They are scalars, but for those of a tuple, which are split in turn.
typedef IrcTypes IrcTypePartsHook(IrcContext *ctx, const IrcType *type);
// The member of the C struct that holds a part, such as "sizes[1]".
typedef const char *IrcTypePartMemberHook(IrcContext *ctx, const IrcType *type, size_t part);
// What the name of a part's variable adds to that of the whole, such as "_size1".
typedef const char *IrcTypePartSuffixHook(IrcContext *ctx, const IrcType *type, size_t part);
typedef IrcLayout IrcTypeLayoutHook(IrcContext *ctx, const IrcType *type);
// Whether a value of the type may hold an address.
typedef bool IrcTypeRefersToMemoryHook(const IrcType *type);
// Its C type is this after "irc_". Types with one name must have one definition, in every module.
typedef const char *IrcTypeCNameHook(IrcContext *ctx, const IrcType *type);
// What must precede the first use of the C type `name`; or null if the runtime has it all.
typedef const char *IrcTypeCDefinitionHook(IrcCScope *scope, const IrcType *type, const char *name);
// For a scalar: a value that has all its bits zero.
typedef IrcValue *IrcTypeZeroHook(IrcBuilder *b, const IrcType *type);
// Builds an op whose result is `value`, which a fold gave.
typedef IrcValue *IrcTypeConstantHook(IrcBuilder *b, const IrcAttr *value, const IrcType *type);

struct IrcTypeHooks {
  IrcTypeObjectionHook *objection;              // Default: that of what it is held as, or of its parts.
  IrcTypeHeldAsHook *held_as;                   // Default: itself.
  IrcTypePartsHook *parts;                      // Default: it is a scalar.
  IrcTypePartMemberHook *part_member;           // Goes with `parts`. Only a tuple lacks it, and is never a struct.
  IrcTypePartSuffixHook *part_suffix;           // Default: an underscore and the member.
  IrcTypeLayoutHook *layout;                    // Default: that of what it is held as, or a struct of its parts.
  IrcTypeRefersToMemoryHook *refers_to_memory;  // Default: it does not.
  IrcTypeCNameHook *c_name;                     // Default: that of what it is held as, or from its name and members.
  IrcTypeCDefinitionHook *c_definition;         // Default: a struct of its parts, if it has any.
  IrcTypeZeroHook *zero;                        // Default: a cast of an integer zero.
  IrcTypeConstantHook *constant;                // Default: arith.constant.
};

// Never null.
static inline const IrcTypeHooks *irc_type_hooks(const IrcType *type) { return type->hooks; }

// An aggregate is a struct in C's memory, and its parts everywhere else.
static inline bool irc_is_aggregate(const IrcType *type) { return irc_type_hooks(type)->part_member != NULL; }
// Whether lower-aggregates replaces values of this type.
static inline bool irc_is_split(const IrcType *type) { return irc_type_hooks(type)->parts || type->held_as != type; }

// The scalars that lower-aggregates makes of a value. A scalar is its own one part.
IrcTypes irc_part_types(IrcContext *ctx, const IrcType *type);
IrcTypes irc_split_types(IrcContext *ctx, IrcTypes types);
// The same with aggregates left whole, which is how C sees a signature.
IrcTypes irc_flat_types(IrcContext *ctx, IrcTypes types);
const IrcType *irc_flat_signature(IrcContext *ctx, const IrcType *signature);
const char *irc_part_member(IrcContext *ctx, const IrcType *aggregate, size_t part);
const char *irc_part_suffix(IrcContext *ctx, const IrcType *type, size_t part);

IrcLayout irc_type_layout(IrcContext *ctx, const IrcType *type);
// The hook of a type that is one address.
IrcTypeLayoutHook irc_address_layout;
#define IRC_EMPTY_STRUCT ((IrcLayout){0, 1})
// Adds a member to the end of a struct that is being laid out, and gives its offset.
int64_t irc_place_member(IrcContext *ctx, IrcLayout *whole, const IrcType *member);

static inline bool irc_refers_to_memory(const IrcType *type) {
  return irc_type_hooks(type)->refers_to_memory && irc_type_hooks(type)->refers_to_memory(type);
}
// The hook of a type that always does.
IrcTypeRefersToMemoryHook irc_always_refers_to_memory;

// "f32", "complex_f32" or "memref2_i8": the type as a part of a C identifier.
const char *irc_type_c_name(IrcContext *ctx, const IrcType *type);
// Null if there is nothing to define.
const char *irc_type_c_definition(IrcCScope *scope, const IrcType *type, const char *name);

// Null if the type, or each of them, can be compiled.
const char *irc_type_objection(IrcContext *ctx, const IrcType *type);
const char *irc_types_objection(IrcContext *ctx, IrcTypes types);
// The same for an element of a tensor or a member of a tuple.
const char *irc_element_objection(IrcContext *ctx, const IrcType *type);

#endif

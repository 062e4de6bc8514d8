// Types. They are interned, so equal types are equal pointers.
#ifndef IRC_IR_TYPE_H
#define IRC_IR_TYPE_H

#include "compiler/ir/context.h"
#include "compiler/ir/limits.h"
#include "compiler/support/floating.h"

// A size, stride or offset that is known only at run time.
#define IRC_DYNAMIC INT64_MIN

typedef enum {
  IRC_TYPE_INTEGER,
  IRC_TYPE_INDEX,
  IRC_TYPE_FLOAT,
  IRC_TYPE_NONE,
  IRC_TYPE_COMPLEX,
  IRC_TYPE_TUPLE,
  IRC_TYPE_FUNCTION,
  IRC_TYPE_VECTOR,
  IRC_TYPE_TENSOR,
  IRC_TYPE_MEMREF,
  IRC_TYPE_DIALECT,  // Declared by a `deftype` row: `!name<members...>`.
  IRC_TYPE_OPAQUE,   // Of a dialect that irc does not know, kept as written.
} IrcTypeKind;

enum { IRC_TYPE_KIND_COUNT = IRC_TYPE_OPAQUE + 1 };

typedef enum { IRC_SIGNLESS, IRC_SIGNED, IRC_UNSIGNED } IrcSignedness;

typedef struct IrcParser IrcParser;
typedef struct IrcTypeHooks IrcTypeHooks;

// A type with a syntax of its own has both functions, which deal with what follows `!name`.
typedef struct IrcTypeDef {
  const char *name;
  size_t member_count;
  const IrcType *(*parse)(IrcParser *parser);
  void (*print)(IrcText *text, const IrcType *type);
  const IrcTypeHooks *hooks;
} IrcTypeDef;

// The fields that a kind does not use are zero.
struct IrcType {
  IrcTypeKind kind;
  uint32_t width;  // Of an integer or float; 64 for index, which is how its constants are held.
  IrcSignedness signedness;
  bool is_unranked;
  const IrcFloatFormat *format;
  const IrcType *element;
  IrcInts shape;
  uint64_t scalable;      // A bit for each dimension of a vector.
  const IrcAttr *layout;  // Null for the identity.
  const IrcAttr *space;   // A memref's memory space or a tensor's encoding; null for the default.
  IrcTypes members;       // Of a tuple or a dialect's type; a function's inputs.
  IrcTypes results;
  const IrcTypeDef *def;
  uint32_t flags;  // Of a dialect's type, which may also use any field above.
  IrcStr text;

  // Derived when the type is interned.
  const IrcTypeHooks *hooks;
  const IrcType *held_as;  // What its hook of that name gave, or the type itself.
  IrcExtent extent;
  bool is_strided;  // A ranked memref whose layout is `offset` and `strides`.
  int64_t offset;
  IrcInts strides;
};

const IrcType *irc_intern_type(IrcContext *ctx, const IrcType *key);
// Whether the context has ever held a type of that `deftype` row. A pass that needs one can then skip its walk.
bool irc_may_have_type(const IrcContext *ctx, const IrcTypeDef *def);

const IrcType *irc_integer_type(IrcContext *ctx, uint32_t width);
static inline const IrcType *irc_index_type(IrcContext *ctx) { return ctx->index; }
static inline const IrcType *irc_i1_type(IrcContext *ctx) { return irc_integer_type(ctx, 1); }
static inline const IrcType *irc_i8_type(IrcContext *ctx) { return irc_integer_type(ctx, 8); }
static inline const IrcType *irc_i32_type(IrcContext *ctx) { return irc_integer_type(ctx, 32); }
static inline const IrcType *irc_i64_type(IrcContext *ctx) { return irc_integer_type(ctx, 64); }
const IrcType *irc_float_type(IrcContext *ctx, const IrcFloatFormat *format);
static inline const IrcType *irc_f32_type(IrcContext *ctx) { return irc_float_type(ctx, &irc_float_formats[IRC_F32]); }
static inline const IrcType *irc_f64_type(IrcContext *ctx) { return irc_float_type(ctx, &irc_float_formats[IRC_F64]); }
const IrcType *irc_complex_type(IrcContext *ctx, const IrcType *element);
const IrcType *irc_tuple_type(IrcContext *ctx, IrcTypes members);
const IrcType *irc_function_type(IrcContext *ctx, IrcTypes inputs, IrcTypes results);
const IrcType *irc_vector_type(IrcContext *ctx, IrcInts shape, const IrcType *element);
const IrcType *irc_tensor_type(IrcContext *ctx, IrcInts shape, const IrcType *element);
const IrcType *irc_memref_type(IrcContext *ctx, IrcInts shape, const IrcType *element, const IrcAttr *layout,
                               const IrcAttr *space);
const IrcType *irc_dialect_type(IrcContext *ctx, const IrcTypeDef *def, IrcTypes members);
// A vector, tensor or memref like `shaped` but for its element. For any other type, `element` itself.
const IrcType *irc_with_element(IrcContext *ctx, const IrcType *shaped, const IrcType *element);

static inline bool irc_is_integer(const IrcType *type) { return type->kind == IRC_TYPE_INTEGER; }
static inline bool irc_is_signless(const IrcType *type) { return irc_is_integer(type) && !type->signedness; }
static inline bool irc_is_index(const IrcType *type) { return type->kind == IRC_TYPE_INDEX; }
static inline bool irc_is_i1(const IrcType *type) { return irc_is_signless(type) && type->width == 1; }
static inline bool irc_is_integer_or_index(const IrcType *type) { return irc_is_integer(type) || irc_is_index(type); }
static inline bool irc_is_signless_or_index(const IrcType *type) { return irc_is_signless(type) || irc_is_index(type); }
static inline bool irc_is_float(const IrcType *type) { return type->kind == IRC_TYPE_FLOAT; }
static inline bool irc_is_number(const IrcType *type) { return irc_is_integer_or_index(type) || irc_is_float(type); }
static inline bool irc_is_complex(const IrcType *type) { return type->kind == IRC_TYPE_COMPLEX; }
static inline bool irc_is_tuple(const IrcType *type) { return type->kind == IRC_TYPE_TUPLE; }
static inline bool irc_is_function(const IrcType *type) { return type->kind == IRC_TYPE_FUNCTION; }
static inline bool irc_is_vector(const IrcType *type) { return type->kind == IRC_TYPE_VECTOR; }
static inline bool irc_is_tensor(const IrcType *type) { return type->kind == IRC_TYPE_TENSOR; }
static inline bool irc_is_ranked_tensor(const IrcType *type) { return irc_is_tensor(type) && !type->is_unranked; }
static inline bool irc_is_memref(const IrcType *type) { return type->kind == IRC_TYPE_MEMREF; }
static inline bool irc_is_ranked_memref(const IrcType *type) { return irc_is_memref(type) && !type->is_unranked; }
static inline bool irc_is_strided_memref(const IrcType *type) { return type->is_strided; }
static inline bool irc_is_shaped(const IrcType *type) {
  return irc_is_vector(type) || irc_is_tensor(type) || irc_is_memref(type);
}

// The width of the C type that holds an integer or a narrow float.
static inline uint32_t irc_container_width(uint32_t width) {
  return width <= 8 ? 8 : width <= 16 ? 16 : width <= 32 ? 32 : width <= 64 ? 64 : (width + 127) / 128 * 128;
}

static inline size_t irc_type_rank(const IrcType *type) { return type->shape.count; }
// The element of a vector or tensor, which elementwise ops look through; any other type itself.
static inline const IrcType *irc_scalar_of(const IrcType *type) {
  return irc_is_vector(type) || irc_is_tensor(type) ? type->element : type;
}
// The same, but it looks through a memref too.
static inline const IrcType *irc_element_or_self(const IrcType *type) {
  return irc_is_shaped(type) ? type->element : type;
}

size_t irc_count_dynamic(IrcInts entries);
static inline bool irc_has_static_shape(const IrcType *type) {
  return irc_is_shaped(type) && !type->is_unranked && !irc_count_dynamic(type->shape);
}
// IRC_DYNAMIC if the shape is, or if the product overflows.
int64_t irc_element_count(const IrcType *type);
// Whether the two could have one shape at run time.
bool irc_shapes_are_compatible(const IrcType *a, const IrcType *b);
static inline bool irc_sizes_are_compatible(int64_t a, int64_t b) {
  return a == b || a == IRC_DYNAMIC || b == IRC_DYNAMIC;
}
// These give IRC_DYNAMIC if an operand is, or on overflow; but zero times anything is zero.
int64_t irc_static_add(int64_t a, int64_t b);
int64_t irc_static_mul(int64_t a, int64_t b);

bool irc_ints_equal(IrcInts a, IrcInts b);
bool irc_types_equal(IrcTypes a, IrcTypes b);

#endif

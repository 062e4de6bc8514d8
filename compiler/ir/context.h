// Everything that one compilation owns: memory, interned types and attributes, the source, and diagnostics.
// Contexts share nothing, so each may be used by a different thread.
#ifndef IRC_IR_CONTEXT_H
#define IRC_IR_CONTEXT_H

#include "compiler/support/table.h"

typedef struct IrcAffine IrcAffine;
typedef struct IrcAttr IrcAttr;
typedef struct IrcBlock IrcBlock;
typedef struct IrcBuilder IrcBuilder;
typedef struct IrcOp IrcOp;
typedef struct IrcOpDef IrcOpDef;
typedef struct IrcRegion IrcRegion;
typedef struct IrcRegistry IrcRegistry;
typedef struct IrcType IrcType;
typedef struct IrcValue IrcValue;

typedef IRC_LIST(const IrcAffine *) IrcAffines;
typedef IRC_LIST(const IrcAttr *) IrcAttrs;
typedef IRC_LIST(const IrcType *) IrcTypes;
typedef IRC_LIST(IrcBlock *) IrcBlocks;
typedef IRC_LIST(IrcOp *) IrcOps;
typedef IRC_LIST(IrcRegion *) IrcRegions;
typedef IRC_LIST(IrcValue *) IrcValues;

#define IRC_AFFINES(...) IRC_LIST_OF(IrcAffines, const IrcAffine *, __VA_ARGS__)
#define IRC_ATTRS(...) IRC_LIST_OF(IrcAttrs, const IrcAttr *, __VA_ARGS__)
#define IRC_INTS(...) IRC_LIST_OF(IrcInts, int64_t, __VA_ARGS__)
#define IRC_TYPES(...) IRC_LIST_OF(IrcTypes, const IrcType *, __VA_ARGS__)
#define IRC_VALUES(...) IRC_LIST_OF(IrcValues, IrcValue *, __VA_ARGS__)
#define IRC_NO_TYPES ((IrcTypes){0})
#define IRC_NO_VALUES ((IrcValues){0})

// A byte offset into the source.
typedef uint32_t IrcLoc;

// A source that starts so is not text, and has no lines.
#define IRC_BYTECODE_MAGIC "ML\xEFR"
static inline bool irc_is_bytecode(IrcStr source) { return irc_str_starts_with(source, IRC_BYTECODE_MAGIC); }

typedef struct {
  bool is_note;
  IrcLoc loc;
  const char *message;
} IrcDiagnostic;

// A blob that `dense_resource<name>` refers to.
typedef struct {
  IrcStr name, bytes;
  uint32_t alignment;
} IrcResource;

typedef struct IrcContext {
  IrcHeap *heap;
  IrcArena arena;    // The IR. Nothing in it is freed before the context is, so erased ops can still be looked at.
  IrcArena scratch;  // Temporaries. Whoever calls a hook or a pass releases what it left here.
  const IrcRegistry *registry;
  uint32_t index_bits;       // 32 or 64 if pinned, otherwise 0.
  bool has_fast_floats;      // Whether results may differ in their rounding: --fp=fast.
  bool uses_arena;           // Whether every buffer needs a bound: --arena.
  bool profiles;             // Whether each layer is timed: --profile.
  IrcText *report;           // Where the passes of --report write, or null.
  bool updates_in_place;     // Whether public functions may write to donated tensors: --in-place.
  IrcTable dialect_options;  // A map, in which a dialect keeps its own under an address that only it knows.

  // What the context has ever held. Passes ask these to skip a walk that would find nothing.
  size_t *ops_made;                       // By op id.
  IRC_LIST(const IrcOpDef *) kinds_made;  // Those with a count above zero.
  IRC_LIST(const struct IrcTypeDef *) type_kinds_made;
  uint32_t traits_seen;
  bool has_narrow_floats, has_tensors, has_vectors;
  bool has_sparse_encodings;
  bool has_indirect_elements;  // Sparse or resource ones.

  IrcTable types, attrs, affines;
  IrcAttrs defined_attrs;  // By irc_define_attr().
  const IrcType *index, *small_integers[65];

  const char *source_name;
  IrcStr source;        // Followed by a zero byte.
  IrcTable debug_locs;  // What `loc(...)` said of each IrcLoc. Ops that inherit a location inherit that too.
  IRC_LIST(IrcResource *) resources;
  IrcTable resources_by_name;
  IRC_LIST(IrcDiagnostic) diagnostics;
} IrcContext;

// The context lives on `heap`, and is freed with it.
IrcContext *irc_context_new(IrcHeap *heap, const IrcRegistry *registry);
// For a context that ends before its heap does.
void irc_context_free(IrcContext *ctx);

const IrcAttr *irc_debug_loc(const IrcContext *ctx, IrcLoc loc);
void irc_set_debug_loc(IrcContext *ctx, IrcLoc loc, const IrcAttr *location);
// The same for an argument, by the location of its block and its position as it was read.
const IrcAttr *irc_argument_debug_loc(const IrcContext *ctx, IrcLoc block, size_t position);
void irc_set_argument_debug_loc(IrcContext *ctx, IrcLoc block, size_t position, const IrcAttr *location);
const IrcResource *irc_find_resource(const IrcContext *ctx, IrcStr name);
void irc_add_resource(IrcContext *ctx, IrcResource resource);

#endif

// What a row of an .ops file declares about an op. The generator writes these tables; the parser, printer,
// verifier and passes read them.
#ifndef IRC_IR_OP_DEF_H
#define IRC_IR_OP_DEF_H

#include "compiler/ir/attr.h"
#include "compiler/ir/level.h"
#include "compiler/ir/type_hooks.h"

typedef struct IrcFormula IrcFormula;
typedef struct IrcLoopSpace IrcLoopSpace;
typedef struct IrcOpDraft IrcOpDraft;
typedef struct IrcPrinter IrcPrinter;
typedef struct IrcUpgrades IrcUpgrades;

// The most operand groups, result groups or attributes that one op may declare.
enum { IRC_MAX_SLOTS = 24 };

// A row's `traits` line names these in lower case.
enum {
  IRC_TRAIT_PURE = 1 << 0,       // No effects: it may be merged, moved or removed.
  IRC_TRAIT_MAY_TRAP = 1 << 1,   // Pure, but undefined for some operands, so never run where it would not have.
  IRC_TRAIT_RECURSIVE = 1 << 2,  // Has the effects of the ops in its regions, beside those it declares.
  IRC_TRAIT_COMMUTATIVE = 1 << 3,
  IRC_TRAIT_CONSTANT = 1 << 4,     // Its result is its first attribute.
  IRC_TRAIT_ELEMENTWISE = 1 << 5,  // Applies to each element of vectors or tensors of one shape.
  IRC_TRAIT_TERMINATOR = 1 << 6,
  IRC_TRAIT_YIELDS = 1 << 7,    // Hands its last operand group to a flow of its parent.
  IRC_TRAIT_RETURNS = 1 << 8,   // Its operands are the results of the function around it.
  IRC_TRAIT_ISOLATED = 1 << 9,  // Its regions use no value from outside.
  IRC_TRAIT_GRAPH = 1 << 10,    // Its regions need no terminator and no order.
  IRC_TRAIT_SYMBOL = 1 << 11,   // Its first attributes are sym_name and sym_visibility.
  IRC_TRAIT_SYMBOL_TABLE = 1 << 12,
  IRC_TRAIT_FUNCTION = 1 << 13,  // A symbol with function_type, arg_attrs and res_attrs next, and one region.
  IRC_TRAIT_CALL = 1 << 14,      // Calls the symbol in its first attribute with its first operand group.
  IRC_TRAIT_LOOP = 1 << 15,      // May run its regions many times.
  IRC_TRAIT_PARALLEL = 1 << 16,  // May run them at the same time.
  IRC_TRAIT_ALLOCATION_SCOPE = 1 << 17,
  IRC_TRAIT_AFFINE_SCOPE = 1 << 18,
  IRC_TRAIT_VIEW = 1 << 19,            // Its first result refers to the buffer of its first operand.
  IRC_TRAIT_ACCESS = 1 << 20,          // Loads or stores one element, chosen by the operands after the buffer.
  IRC_TRAIT_STACK = 1 << 21,           // What it allocates lasts until the end of the allocation scope.
  IRC_TRAIT_SEGMENTS = 1 << 22,        // Its generic form has operandSegmentSizes.
  IRC_TRAIT_INSPECTS = 1 << 23,        // Looks at the shape of its first operand, and not at its buffer.
  IRC_TRAIT_NO_CPU_MEANING = 1 << 24,  // It parses, and is refused when compiled.
  IRC_TRAIT_CATCHES = 1 << 25,    // It supplies the first argument of its last successor, before that edge's operands.
  IRC_TRAIT_MAY_RAISE = 1 << 26,  // It may leave its function with an exception.
  // The buffers that its effects name may be tensors. It then has no effects, and for each tensor that it would
  // write it has a result: that tensor, updated.
  IRC_TRAIT_ON_TENSORS = 1 << 27,
  IRC_TRAIT_BUNDLES = 1 << 28,  // Its operandSegmentSizes end with a 0, for the operand bundles that irc lacks.
};

// Names one part of an op: an operand group, a result group, an attribute, a region or a successor.
typedef enum {
  IRC_SLOT_NONE,
  IRC_SLOT_OPERAND,
  IRC_SLOT_RESULT,
  IRC_SLOT_ATTR,
  IRC_SLOT_REGION,
  IRC_SLOT_SUCCESSOR
} IrcSlotKind;

typedef struct {
  uint8_t kind, index;
} IrcSlot;

typedef enum { IRC_ONE, IRC_OPTIONAL, IRC_MANY } IrcArity;

// A `constraint`, `type` or `relation` row: just one of the functions is set.
typedef struct {
  const char *summary;
  bool (*accepts)(const IrcType *type);
  const IrcType *(*build)(IrcContext *ctx);
  const IrcType *(*derive)(IrcContext *ctx, const IrcType *source);  // Null if `source` has no such type.
  const IrcTypeDef *def;  // Of a `deftype` row, whose name may then be left out in a format.
} IrcTypeRule;

typedef struct {
  const char *name;
  IrcArity arity;
  const IrcTypeRule *rule;
  IrcSlot source;  // What a relation derives from.
} IrcGroupDef;

// In memory an enum is an integer attribute: the position of its case, or a bit for each case.
typedef struct {
  const char *const *cases;  // Ends with null.
  bool is_bits;
  const char *all;        // The name of all the bits together.
  uint32_t width;         // Of the integer.
  const char *attribute;  // How its generic form starts ("#arith.fastmath<"); null if that is the integer.
} IrcEnumDef;

// An `attribute`, `enum` or `defattr` row.
typedef struct {
  const char *name, *summary;
  bool (*accepts)(const IrcAttr *attr);
  const IrcEnumDef *enumeration;
  const IrcType *(*implied_type)(IrcContext *ctx);  // A format leaves this type out.
  // A format's own syntax for it. `parse` gives null, having read nothing, if it is absent.
  const IrcAttr *(*parse)(IrcParser *parser);
  void (*print)(IrcText *text, const IrcAttr *attr);
  const IrcDialectAttrDef *def;  // Of a `defattr` row, whose name a format then leaves out.
} IrcAttrRule;

// An attribute of an op, or a field of a dialect's attribute.
struct IrcAttrDef {
  const char *name;
  const IrcAttrRule *rule;
  bool is_optional;
  bool has_default;  // An enum that is stored as null when it is `default_value`.
  int64_t default_value;
  bool is_in_format;
  bool is_discardable;  // Its generic form has it among the discardable attributes.
};

typedef enum { IRC_ANY_BLOCKS, IRC_ONE_BLOCK, IRC_AT_MOST_ONE_BLOCK } IrcBlockCount;

typedef struct {
  const char *name;
  IrcBlockCount blocks;
  bool is_many;
  const IrcOpDef *terminator;  // If set, the op that must end its block.
  bool terminator_is_implied;  // Custom form may leave it out.
} IrcRegionDef;

// Each successor has its own operands, which follow the op's operand groups.
typedef struct {
  const char *name;
  const char *segments;  // For a list of successors: the attribute that has their operand counts in generic form.
} IrcSuccessorDef;

// Values that move, position by position, from every source to every target. Regions are bit masks.
typedef struct {
  int8_t from_operands;  // An operand group, or -1.
  uint8_t from_regions;  // What their terminators yield.
  uint8_t to_regions;    // The arguments of their entry blocks, after `leading_arguments`.
  uint8_t leading_arguments;
  bool to_results;
} IrcFlow;

// Operand groups are bit masks. An op that declares none, and is neither pure nor recursive, may do anything.
typedef struct {
  uint32_t reads, writes, frees;
  bool allocates;  // Its result is a new buffer.
  bool has_io;     // Touches the outside world, or stops the program, and no other memory.
} IrcEffects;

typedef enum {
  IRC_FORMAT_END,
  IRC_FORMAT_LITERAL,
  IRC_FORMAT_SLOT,
  IRC_FORMAT_TYPE,
  IRC_FORMAT_HEADLESS_REGION,  // Its entry arguments were declared earlier in the op.
  IRC_FORMAT_FUNCTION_TYPE,
  IRC_FORMAT_ATTR_DICT,  // After the keyword `text`, if there is one.
  IRC_FORMAT_OPTIONAL,   // The next `length` items are present if `slot` is.
  IRC_FORMAT_CUSTOM,
} IrcFormatKind;

typedef void IrcDirectiveParser(IrcParser *parser, IrcOpDraft *op, const IrcSlot *arguments);
typedef void IrcDirectivePrinter(IrcPrinter *printer, const IrcOp *op, const IrcSlot *arguments);

typedef struct {
  IrcFormatKind kind;
  IrcSlot slot;  // For types, an index of IRC_ALL_GROUPS means all operands or all results.
  uint8_t length;
  const char *text;
  const IrcSlot *arguments;
  IrcDirectiveParser *parse;
  IrcDirectivePrinter *print;
} IrcFormatItem;

enum { IRC_ALL_GROUPS = 255 };

// The `indexing` field of a named linalg op, such as `n w f kw c: n w+kw c, kw c f -> n w f`. It names the loops,
// outermost first, and then gives the subscripts of each input and of the output. A scalar has none. The k-th sum in
// an operand is scaled by the k-th of the op's `strides` and `dilations`.
typedef struct {
  uint8_t loop;
  bool has_window;
  uint8_t window;  // The loop that is added.
} IrcSubscript;

typedef struct {
  uint8_t rank;
  const IrcSubscript *subscripts;
} IrcSubscripts;

typedef struct {
  uint8_t loop_count, operand_count;
  const IrcSubscripts *operands;
} IrcIndexing;

// A fold's answer: an existing value, a constant, or neither.
typedef struct {
  IrcValue *value;
  const IrcAttr *constant;
} IrcFold;

typedef struct {
  IrcContext *ctx;
  const IrcAttr *const *operands;  // Each operand's constant value, or null.
} IrcFolder;

// Checks what the row cannot say. Every op of the module has already passed the checks of its row.
typedef IrcStatus IrcVerifyHook(IrcContext *ctx, const IrcOp *op);
// Refuses a valid op that cannot be compiled. It also answers for the types among the op's attributes.
typedef IrcStatus IrcSupportHook(IrcContext *ctx, const IrcOp *op);
// For an op with one result. It never changes the IR.
typedef IrcFold IrcFoldHook(const IrcFolder *folder, const IrcOp *op);
// A canonicalisation that edits through `b`, which stands before `op`. Returns whether it changed anything.
typedef bool IrcSimplifyHook(IrcBuilder *b, IrcOp *op);
// Describes the op's loops; see ir/loop_space.h. The op has passed its `verify` hook.
typedef void IrcLoopsHook(IrcLoopSpace *space, const IrcOp *op);

struct IrcOpDef {
  const char *name;
  uint16_t id;
  uint16_t meaning;  // The id of the op that it is `like`, or its own.
  uint32_t traits;
  IrcLevel level;
  IrcEffects effects;
  uint32_t borrows;  // A bit for each operand group whose objects it keeps no reference to.
  uint8_t operand_count, result_count, attr_count, region_count, successor_count, flow_count;
  bool has_variable_operands;
  const IrcGroupDef *operands, *results;
  const IrcAttrDef *attrs;
  const IrcRegionDef *regions;
  const IrcSuccessorDef *successors;
  const IrcFlow *flows;
  const IrcOpDef *const *parents;  // If set, the ops that it may be directly inside. Ends with null.
  const IrcFormatItem *format;     // Null if it has only the generic form.
  const char *default_dialect;     // Whose prefix ops in its regions may leave out.
  const char *libm;                // The double function of C's library that computes it.
  const IrcFormula *computes;      // An element of its result.
  const IrcFormula *starts;        // What each is before a reduction.
  const IrcIndexing *indexing;
  IrcVerifyHook *verify;
  IrcSupportHook *support;
  IrcFoldHook *fold;
  IrcSimplifyHook *simplify;
  IrcLoopsHook *loops;
};

// Every op, type and dialect attribute that a context knows.
struct IrcRegistry {
  const IrcOpDef *const *ops;          // By id. Ends with null.
  const IrcOpDef *const *ops_by_name;  // In the order of strcmp().
  size_t op_count;
  const IrcTypeDef *const *types;         // Ends with null.
  const IrcDialectAttrDef *const *attrs;  // Ends with null.
  const IrcOpDef *module;
  const IrcTypeHooks *builtin_types[IRC_TYPE_KIND_COUNT];  // Null for a kind that has only the defaults.
  IrcTypeConstantHook *default_constant;
  const IrcUpgrades *upgrades;        // The spellings of older releases.
  IrcVerifyHook *verify_annotations;  // Of the attributes that a dialect puts on any op, or on a function's arguments.
  // For ir/implied.h: the arguments of a region that no flow accounts for, and the body of an op that has a formula.
  IrcTypes (*leading_arguments)(IrcContext *ctx, const IrcOp *op, size_t region);
  IrcStatus (*imply_body)(IrcContext *ctx, IrcOp *op);
};

// Reads one case, or cases joined by commas for an enum of bits. Returns false for an unknown name.
bool irc_enum_parse(const IrcEnumDef *def, IrcStr names, int64_t *value);
// Whether a format writes its cases in angle brackets.
bool irc_enum_is_bracketed(const IrcEnumDef *def);
bool irc_enum_is_valid(const IrcEnumDef *def, int64_t value);
void irc_put_enum(IrcText *text, const IrcEnumDef *def, int64_t value);
// The attribute to store for `value`: null if it is the default.
const IrcAttr *irc_enum_attr(IrcContext *ctx, const IrcAttrDef *def, int64_t value);
bool irc_attr_fits(const IrcAttrRule *rule, const IrcAttr *attr);

// An attribute with `fields`, from a value for each, which is null if it is absent. Its `items` hold them in order.
const IrcAttr *irc_fields_attr(IrcContext *ctx, const IrcDialectAttrDef *def, const IrcAttr *const *values);
// Null if it is absent. Prefer the generated accessors.
static inline const IrcAttr *irc_attr_field(const IrcAttr *attr, size_t field) {
  return attr->items.items[field]->kind == IRC_ATTR_UNIT ? NULL : attr->items.items[field];
}

#endif

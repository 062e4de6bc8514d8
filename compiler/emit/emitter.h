// What the emitter's files share.
#ifndef IRC_EMIT_EMITTER_H
#define IRC_EMIT_EMITTER_H

#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/low/entry.h"
#include "compiler/dialect/low/layer.h"
#include "compiler/dialect/low/low.h"
#include "compiler/emit/emit.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/source_map.h"
#include "compiler/ir/symbol.h"

// The `note` of every value of the function being written. Values may share one.
typedef struct {
  const char *text;         // How it is read. Null until it is declared, and for an inlined value.
  const char *signed_text;  // Set if its variable has a signed type.
  uint32_t epoch;           // The number of writes to memory before it, in its block.
  uint8_t depth;            // Of its expression.
  bool is_inlined;          // Written out where it is used.
  bool reads_memory;
  bool calls_for_struct;  // Its expression has a call that may return one.
  bool points_to_const;
  bool was_assigned;  // During a parallel assignment.
} IrcVariable;

typedef struct IrcWeightsFile IrcWeightsFile;

typedef struct {
  IrcContext *ctx;
  IrcEmitOptions options;
  IrcText *out;
  size_t indent;
  IrcArena module_arena, function_arena;
  IrcText types;                 // Definitions that the header needs too.
  IrcText constants;             // Those that it does not.
  IrcTable packed;               // The globals that are written as rows of bytes.
  IrcTable in_records;           // The symbols whose addresses are in records.
  IrcBlobs *blobs;               // Their data, by offsets in `out`.
  IrcTable defined;              // The names of the types, and other things that are defined at most once.
  IrcWeightsFile *weights_file;  // Under --weights=FILE.bin; otherwise null.
  IrcTable global_names, local_names;
  IrcTable symbol_names, interface_names;  // From a symbol's op to its names in C.
  IrcTable constant_names;                 // From an attribute to its name in `constants`.
  size_t constant_count, temporary_count;
  uint32_t libc_headers;  // A bit for each of irc_libc_headers that has a function that the module declares.
  IRC_LIST(const char *) linked_names;  // Those that a system's header may have too, but that cannot be changed.
  IrcText macro_like_locals;            // The local names that a header may have made macros, each ended by a space.
  bool calls_libm;
  bool uses_restrict;
  bool writes_version;    // Of a kernel, for --dispatch. It is static, even if the kernel is not.
  uint32_t requirements;  // Of the C compiler, beyond those that the module lists.
  uint32_t float_bits;    // The width of the widest C float type that the module needs, or 0.
  IrcSourceMap lines;     // For line directives, with the place of the op being written, and the last file named.
  IrcLoc loc;
  IrcStr named_file;
  const IrcAttr *profile;  // The module's IRC_PROFILE_ATTR, or null.
  const IrcOp *function;
  const char *last_parameter;  // Its name in C, or null.
  const IrcOp *unsupported;    // The first op that could not be written.
} IrcEmitter;

static inline IrcVariable *irc_variable(const IrcValue *value) { return value->note; }
// The op whose expression is written in the value's place, or null if the value has a variable.
static inline const IrcOp *irc_inlined_op(const IrcValue *value) {
  return irc_variable(value)->is_inlined ? value->owner.op : NULL;
}

// An integer that C99 has no type for. It is a struct of the runtime, and every operation on it is a call.
static inline bool irc_is_wide(const IrcType *type) { return type->width > 64; }
// Whether its C type has bits above its own, which are kept clear.
static inline bool irc_has_spare_bits(const IrcType *type) {
  return irc_is_integer(type) && type->width != irc_container_width(type->width);
}
// C promises an int only 16 bits. Arithmetic on a type that is no wider is done in int, and so may overflow.
enum { IRC_LEAST_INT_BITS = 16 };

// The operands of the unary and binary ops of arith and math, whose writers each serve many ops.
static inline IrcValue *irc_lhs(const IrcOp *op) { return op->operands[0]; }
static inline IrcValue *irc_rhs(const IrcOp *op) { return op->operands[1]; }
static inline IrcValue *irc_only_operand(const IrcOp *op) { return op->operands[0]; }

// names.c and reserved_names.c

// A shape, such as `p(pn)`, has a letter for the result and for each parameter: `n` is a number, `p` a pointer, `v`
// nothing that MLIR could receive, `h` and `c` the handler of atexit and the comparison of qsort, and `.` is C's `...`.
// Other letters are pointers to particular types, which libc.c lists.
typedef struct {
  const char *header;
  const char *functions;  // Separated by spaces. Each has the last shape before it.
} IrcLibcHeader;

extern const IrcLibcHeader irc_libc_headers[];  // Ends with null.
// The bits of some of them. irc_rt.h includes the last group for a host.
enum {
  IRC_MATH_HEADER = 1 << 0,
  IRC_STDLIB_HEADER = 1 << 1,
  IRC_STRING_HEADER = 1 << 3,
  IRC_RUNTIME_HEADERS = IRC_MATH_HEADER | IRC_STDLIB_HEADER | IRC_STRING_HEADER,
};

// Marks keywords and the names of C's library as taken. The entry of a function of the standard library has its
// shape and the bit of its header; the value of any other is one of these two.
extern const char irc_reserved_keyword[], irc_reserved_function[];
void irc_reserve_names(IrcTable *names);
// Whether the name can be a macro while the system's headers are read, and none once they have been.
bool irc_can_hide(IrcStr name);
IrcStatus irc_name_symbols(IrcEmitter *e, const IrcOp *module);
bool irc_is_defined_by_host(const IrcOp *symbol);
const char *irc_symbol_c_name(const IrcEmitter *e, const IrcOp *symbol);
// For a declaration that a standard header has, that header's bit; otherwise 0.
uint32_t irc_libc_header_of(const IrcEmitter *e, const IrcOp *function);
// The same for its shape, or null.
const char *irc_libc_shape_of(const IrcEmitter *e, const IrcOp *function);
// _mlir_ciface_NAME
const char *irc_interface_name(const IrcEmitter *e, const IrcOp *function);
// What the things that belong to a public function are named after: its C name, without the underscore of `main_`.
const char *irc_name_stem(IrcEmitter *e, const IrcOp *function);
const char *irc_in_upper_case(IrcArena *arena, const char *name);
// For something that the emitter adds, once the symbols have their names: `wanted`, or that with a number.
const char *irc_global_name(IrcEmitter *e, const char *wanted);
// A name that is free in this function: `wanted` if it can be, made safe.
const char *irc_local_name(IrcEmitter *e, IrcStr wanted);

// files.c

// Sets the `note` of each symbol to the number of its file: a part, or after those the weights.
void irc_assign_files(IrcEmitter *e, const IrcBlock *symbols);
bool irc_is_large_constant(const IrcOp *symbol);
// Whether it goes in the file of --weights=FILE.c.
bool irc_is_weight(const IrcEmitter *e, const IrcOp *symbol);
// Whether it is private, but other files of the module may use it.
bool irc_is_shared(const IrcEmitter *e, const IrcOp *symbol);
bool irc_is_static(const IrcEmitter *e, const IrcOp *symbol);
// What its definition starts with, such as "static ".
const char *irc_linkage(const IrcEmitter *e, const IrcOp *symbol);

// entries.c

IrcStatus irc_define_entry_macros(IrcEmitter *e, const IrcOp *function);
// For each parameter, whether it points to a tensor that is an input.
const bool *irc_read_only_parameters(IrcEmitter *e, const IrcOp *function);
// The body of C's main.
void irc_put_entry_call(IrcEmitter *e, const IrcOp *function);

// types.c: each returns a C type, and defines it if need be.

const char *irc_value_c_type(IrcEmitter *e, const IrcType *type);
// In memory, where integers are signed, and aggregates are structs.
const char *irc_memory_c_type(IrcEmitter *e, const IrcType *type);
// Where a host sees it: as in memory, but for bool.
const char *irc_boundary_c_type(IrcEmitter *e, const IrcType *type);
// The struct that holds several results, or one aggregate.
const char *irc_results_c_type(IrcEmitter *e, IrcTypes results);
// The member of that struct for each part of the results, in the scratch arena.
const char **irc_result_members(IrcContext *ctx, IrcTypes results);
// "i32" or "index": what the runtime's functions on an integer are named after.
const char *irc_integer_family(IrcEmitter *e, const IrcType *type);
// True the first time that it is asked about `name`.
bool irc_is_first_use(IrcEmitter *e, const char *name);
void irc_put_declarator(IrcText *out, const char *type, const char *name);

// literals.c: those that return a bool say whether what they wrote needs parentheses as an operand.

bool irc_put_constant(IrcEmitter *e, const IrcAttr *constant);
bool irc_put_signed_constant(IrcText *out, int64_t value);
void irc_put_c_string(IrcText *out, IrcStr text);
// For a #line.
void irc_put_file_name(IrcText *out, IrcStr name);
void irc_put_string_literal(IrcEmitter *e, const IrcAttr *string);
// An initialiser for a variable of that type.
void irc_put_zero(IrcEmitter *e, const IrcType *type);
// An element of an array's initialiser. A float must be finite.
void irc_put_datum(IrcText *out, const IrcType *type, IrcInt bits);

// globals.c

// An array of complex numbers is written as one of their parts, twice as long.
static inline const IrcType *irc_global_number_type(const IrcOp *global) {
  return irc_number_type(irc_low_global_element(global));
}
static inline size_t irc_global_number_count(const IrcOp *global) {
  return (size_t)irc_low_global_count(global) * irc_numbers_per_element(irc_low_global_element(global));
}
void irc_choose_packed(IrcEmitter *e, const IrcBlock *symbols);
void irc_declare_global(IrcEmitter *e, const IrcOp *global);
void irc_define_global(IrcEmitter *e, const IrcOp *global);
void irc_put_global_address(IrcEmitter *e, const IrcOp *global);
// The numbers up to the last that is not zero. C fills in the rest.
size_t irc_numbers_to_write(const IrcAttr *dense);

// packed.c: large arrays.

static inline bool irc_is_packed(const IrcEmitter *e, const IrcOp *global) { return irc_map_get(&e->packed, global); }
bool irc_should_pack(const IrcOp *global);
void irc_declare_packed(IrcEmitter *e, const IrcOp *global);
void irc_define_packed(IrcEmitter *e, const IrcOp *global);
void irc_put_packed_address(IrcEmitter *e, const IrcOp *global);

// words.c: globals of words, which may refer to each other, and so are all declared first.

static inline bool irc_holds_words(const IrcOp *global) { return irc_is_low_word(irc_low_global_element(global)); }
void irc_declare_words(IrcEmitter *e, const IrcOp *global);
void irc_define_words(IrcEmitter *e, const IrcOp *global);

// expressions.c, addresses.c, integers.c, integer_casts.c and floats.c

// Writes the value of an op with one result. Returns whether that needs parentheses as an operand.
typedef bool IrcPutExpression(IrcEmitter *e, const IrcOp *op);
// Null for an op that is not an expression.
IrcPutExpression *irc_expression_writer(const IrcOp *op);
IrcPutExpression *irc_integer_writer(const IrcOp *op);
IrcPutExpression irc_put_resize, irc_put_to_float, irc_put_from_float;
IrcPutExpression irc_put_load, irc_put_lanes_access, irc_put_element, irc_put_member;
IrcPutExpression *irc_float_writer(const IrcOp *op);
// Whether the op is float arithmetic, which C may fuse with its user, or compute too precisely, within one expression.
bool irc_must_round(const IrcOp *op);
// Raises `e->float_bits` for a value of this type.
void irc_note_floats(IrcEmitter *e, const IrcType *type);
// Whether C gives the value's expression the type `int` or `unsigned`, whatever its type in the IR.
bool irc_is_c_int(const IrcValue *value);

bool irc_put_c_value(IrcEmitter *e, const IrcValue *value);
// In parentheses if it needs them.
void irc_put_operand(IrcEmitter *e, const IrcValue *value);
// Puts parentheses around what was written from `start` on, if `is_needed`.
void irc_enclose(IrcEmitter *e, size_t start, bool is_needed);
// Removes what was written from `start` on, and gives it, in the function's arena.
const char *irc_take_back(IrcEmitter *e, size_t start);
// `(a, b, c)`
void irc_put_arguments(IrcEmitter *e, IrcValues values);
// `(base, at` of an accessor, after its name: irc_load_f32 or irc_store_f32.
void irc_put_access(IrcEmitter *e, const char *verb, const IrcValue *base, IrcValues terms);
// `(T)`
void irc_put_cast_to(IrcEmitter *e, const IrcType *type);
void irc_put_runtime_call(IrcEmitter *e, const IrcOp *op);
// Whether an op adds a constant to a block argument for subscripts alone, which then each repeat it.
bool irc_is_subscript_offset(const IrcOp *op);

// An integer as a signed C type, as an operand.
void irc_put_signed_operand(IrcEmitter *e, const IrcValue *value);
// An integer as an operand that C takes for signed, or for unsigned.
void irc_put_integer_operand(IrcEmitter *e, const IrcValue *value, bool is_signed);
// As an argument, in its own C type, with its sign copied through the spare bits if `is_signed`.
void irc_put_extended(IrcEmitter *e, const IrcValue *value, bool is_signed);
// `irc_i32_OPERATION(`
void irc_open_integer_call(IrcEmitter *e, const IrcType *type, const char *operation);
bool irc_put_comparison(IrcEmitter *e, int64_t predicate, const IrcValue *lhs, const IrcValue *rhs);
// `id` is that of an arith op.
bool irc_put_integer_arithmetic(IrcEmitter *e, unsigned id, IrcValues operands);
// Around an expression whose bits above the type's width may be set.
void irc_open_mask(IrcEmitter *e, const IrcType *type);
void irc_close_mask(IrcEmitter *e, const IrcType *type);

// plan.c, statements.c, assignments.c, regions.c and control_flow.c

enum { IRC_INDENT_WIDTH = 2 };

// Gives every value inside `op` its variable, and decides which are inlined.
void irc_plan_values(IrcEmitter *e, const IrcOp *op);
// Under --line-directives, also says that the line is that of `e->loc`.
void irc_start_line(IrcEmitter *e);
IRC_PRINTF(2) void irc_put_line(IrcEmitter *e, const char *format, ...);
// Starts a line with `before`, the value, and `after`.
void irc_put_value_line(IrcEmitter *e, const char *before, const IrcValue *value, const char *after);
// Writes `T name = `, or `name = ` if it is already declared.
void irc_start_definition(IrcEmitter *e, const IrcValue *value, bool is_const);
void irc_declare_variable(IrcEmitter *e, const IrcValue *value);
// Keeps C compilers quiet about the declared ones that nothing reads.
void irc_mention_unused(IrcEmitter *e, IrcValues values);
// The ops from `first` up to `end`, a later one of the same block.
void irc_emit_run(IrcEmitter *e, const IrcOp *first, const IrcOp *end);
// All but the block's terminator.
void irc_emit_statements(IrcEmitter *e, const IrcBlock *block);
// Assigns all at once: a source may read any of the targets.
void irc_assign(IrcEmitter *e, IrcValues targets, IrcValues sources);
// A `yield` assigns to `targets`.
void irc_emit_region(IrcEmitter *e, const IrcRegion *region, IrcValues targets);
// The pragma before a call that has IRC_TEAM_ATTR; nothing for any other.
void irc_start_team(IrcEmitter *e, const IrcOp *call);
typedef void IrcEmitStatement(IrcEmitter *e, const IrcOp *op);
extern IrcEmitStatement *const irc_control_flow_writers[IRC_OP_COUNT];

// directives.c

IrcEmitStatement irc_emit_directive, irc_emit_shared_loop;

// flat_if.c

IrcEmitStatement irc_emit_flat_if;

// includes.c: the top of a C file and of its header. `pasted` is the runtime's text, or null to include irc_rt.h.

void irc_put_source_includes(IrcText *out, IrcEmitter *e, const char *pasted);
void irc_put_header_includes(IrcText *out, IrcEmitter *e, const char *pasted);

// libc.c

// Fails if a declaration of the module cannot be a way to call a function of C's library.
IrcStatus irc_check_libc_declarations(IrcEmitter *e, const IrcOp *module);
bool irc_libc_is_variadic(const char *shape);
// Each writes a cast, if one is needed.
void irc_cast_to_libc(IrcEmitter *e, const char *shape, size_t position, const IrcType *type);
void irc_cast_from_libc(IrcEmitter *e, const char *shape, const IrcType *type);

// descriptors.c

// An argument or a result whose descriptor is checked when it comes from a host.
typedef struct {
  size_t position, first_part;  // In the signature, and once its aggregates are split.
  const IrcType *memref;
  const IrcType *tensor;  // What the memref stands for; null if the source has the memref itself.
} IrcCheck;

typedef IRC_LIST(IrcCheck) IrcChecks;

// `function` is null for the callee of an indirect call. The list is in the scratch arena.
IrcChecks irc_checks_of(IrcContext *ctx, const IrcOp *function, const IrcType *signature, bool of_results);
bool irc_has_tensor(IrcChecks checks);
// Defines a static array with an irc_boundary_form for each check.
void irc_define_forms(IrcEmitter *e, const IrcOp *function, IrcChecks checks, bool of_results);
// The name of that array for its arguments.
const char *irc_argument_forms(IrcEmitter *e, const IrcOp *function);
// Defines an array of these addresses, and gives its name.
const char *irc_list_descriptors(IrcEmitter *e, const char **addresses, size_t count);
// Checks the struct `variable`, which `callee` has returned.
void irc_check_results(IrcEmitter *e, const IrcOp *callee, IrcChecks checks, IrcTypes results, const char *variable);

// bodies.c

IrcChecks irc_argument_checks(IrcContext *ctx, const IrcOp *function);
bool irc_has_separate_body(IrcContext *ctx, const IrcOp *function);
bool irc_body_reads(const IrcOp *function, size_t position);
void irc_declare_body(IrcEmitter *e, const IrcOp *function);
// Starts its definition. Gives the variables of the parameters, in their boundary types; null for one that is unused.
const char **irc_open_body(IrcEmitter *e, const IrcOp *function);
// Gives the call of the body with those of these expressions that it reads, having defined their bundle if need be.
const char *irc_prepare_body_call(IrcEmitter *e, const IrcOp *function, const char **arguments);

// abi.c

// Declares NAME or _mlir_ciface_NAME, with another symbol where its convention is not MLIR's.
void irc_put_prototype(IrcEmitter *e, const IrcOp *function, bool is_interface, const char *head);
// Goes before the declaration of a global, and gives it another symbol if its layout is not MLIR's.
void irc_put_global_symbol(IrcEmitter *e, const IrcOp *global);

// boundary.c

// The type of a function as its callers see it, before aggregates were split if it is not internal.
const IrcType *irc_outer_signature(const IrcOp *function);
bool irc_is_on_boundary(const IrcOp *function);
bool irc_returns_struct(const IrcType *signature);
const char *irc_return_c_type(IrcEmitter *e, const IrcType *signature, bool is_on_boundary);
void irc_put_to_boundary(IrcEmitter *e, const IrcValue *value);
// Around an expression of a boundary type.
void irc_open_from_boundary(IrcEmitter *e, const IrcType *type);
void irc_close_from_boundary(IrcEmitter *e, const IrcType *type);
// Gives `value` the variable `name`, which has its boundary type.
void irc_bind_boundary_variable(IrcEmitter *e, const IrcValue *value, const char *name);

// records.c

// For a struct of the llvm dialect.
const char *irc_struct_c_type(IrcEmitter *e, const IrcType *type);

// calls.c

IrcEmitStatement irc_emit_call;
// Closes a list of `count` parameters, of a function or of the pointer that an op calls through.
void irc_end_parameters(IrcEmitter *e, const IrcOp *op, size_t count);
// Defines the results of `op` from the members of the struct that `call` gives.
void irc_define_from_struct(IrcEmitter *e, const IrcOp *op, IrcTypes results, const char *call);

// functions.c

IrcEmitStatement irc_emit_return;
// The names of its unpacked parameters, and the head of its definition or prototype.
const char **irc_put_function_head(IrcEmitter *e, const IrcOp *function, bool is_definition);
void irc_start_function(IrcEmitter *e, const IrcOp *function);
// With a comma before all but the first, and on a new line if this one is full.
void irc_put_parameter(IrcEmitter *e, size_t position, const char *type, const char *name);
// `type`, with `restrict` if that parameter may have it.
const char *irc_with_restrict(IrcEmitter *e, const IrcOp *function, size_t position, const char *type);
void irc_define_function(IrcEmitter *e, const IrcOp *function);

// kernels.c

void irc_put_comment_text(IrcText *out, IrcStr text);
void irc_comment_on_kernel(IrcEmitter *e, const IrcOp *kernel);
// Names the layer of a call, if the kernel is named after another.
void irc_comment_on_layer(IrcEmitter *e, const IrcOp *call, const IrcOp *kernel);
// Whether that parameter is a kernel's pointer to `const`.
bool irc_is_const_input(IrcContext *ctx, const IrcOp *function, size_t position);
// Sets `points_to_const` for such a parameter, and for the addresses that are computed from it.
void irc_mark_const(const IrcValue *pointer);

// profile.c: the first two are only for a module that has `e->profile`.

void irc_declare_profile(IrcEmitter *e, IrcText *external, IrcText *shared);
void irc_define_profile(IrcEmitter *e);
// A statement for the start of a program.
void irc_print_profile_at_exit(IrcEmitter *e);

// notes.c: each writes nothing if there is nothing to say.

void irc_describe_donations(IrcEmitter *e, const IrcOp *function);
// NAME_results, through which a host reads several results by their names.
void irc_define_named_results(IrcEmitter *e, const IrcOp *function);

// interface.c

// Whether _mlir_ciface_NAME exists: defined here for a function with a body, and by the host for one without.
bool irc_has_interface(const IrcOp *function);
void irc_declare_interface(IrcEmitter *e, const IrcOp *function);
// Defines those of NAME and _mlir_ciface_NAME that only pass a call on, to the body or to the host.
void irc_define_entrances(IrcEmitter *e, const IrcOp *function);

#endif

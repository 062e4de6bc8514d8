// libirc: build, read and compile MLIR from C99 or C++. docs/api.md is its guide.
//
// - A context owns all that is made in it. Handles are never freed one by one, and arguments are copied.
// - A call that fails gives null or a status, and a diagnostic. Null handles are refused, never followed, so a
//   program may check once, when it compiles.
// - A getter that is asked for what is not there gives null or zero, and no diagnostic.
// - A list is two parameters: its length and its items.
// - Each context is for one thread at a time. Different contexts share nothing.
#ifndef IRC_IRC_H
#define IRC_IRC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Names that begin with IRC_DETAIL_ or irc_detail_ are not part of the API.
#ifdef __GNUC__
#define IRC_DETAIL_PRAGMA(text) _Pragma(text)
#define IRC_DETAIL_CLEANUP __attribute__((cleanup(irc_scope_end)))
#else
#define IRC_DETAIL_PRAGMA(text)
#define IRC_DETAIL_CLEANUP
#endif
#ifdef __cplusplus
#define IRC_DETAIL_BEGIN_EXPORTS IRC_DETAIL_PRAGMA("GCC visibility push(default)") extern "C" {
#define IRC_DETAIL_END_EXPORTS \
  } \
  IRC_DETAIL_PRAGMA("GCC visibility pop")
#else
#define IRC_DETAIL_BEGIN_EXPORTS IRC_DETAIL_PRAGMA("GCC visibility push(default)")
#define IRC_DETAIL_END_EXPORTS IRC_DETAIL_PRAGMA("GCC visibility pop")
#endif

IRC_DETAIL_BEGIN_EXPORTS

typedef struct irc_attr irc_attr;
typedef struct irc_block irc_block;
typedef struct irc_context irc_context;
typedef struct irc_diagnostic irc_diagnostic;
typedef struct irc_frame irc_frame;
typedef struct irc_insertion_point irc_insertion_point;
typedef struct irc_location irc_location;
typedef struct irc_module irc_module;
typedef struct irc_op irc_op;
typedef struct irc_op_info irc_op_info;
typedef struct irc_output irc_output;
typedef struct irc_region irc_region;
typedef struct irc_type irc_type;
typedef struct irc_value irc_value;

// Later releases may add to any enum.
typedef enum { IRC_STATUS_OK = 0, IRC_STATUS_ERROR = 1, IRC_STATUS_OUT_OF_MEMORY = 2 } irc_status;

// Of the library that is running, as "0.1.0".
const char *irc_version(void);

// Contexts.

// As realloc, but a size of zero frees. It gives null when it has no memory.
typedef void *irc_allocator(void *user, void *memory, size_t size);

// These give null if there is no memory.
irc_context *irc_context_create(void);
irc_context *irc_context_create_with_allocator(irc_allocator *allocator, void *user);
// Also takes its frames off this thread's stack. It must not be on another thread's.
void irc_context_destroy(irc_context *context);

// A call that fails to make or change something leaves a hole in the IR. So the context remembers it, and refuses
// to verify or compile its modules until the error is cleared.
irc_status irc_context_get_status(irc_context *context);
// A context that ran out of memory stays so, and can only be destroyed.
irc_status irc_context_clear_error(irc_context *context);

// Diagnostics.

typedef enum {
  IRC_SEVERITY_ERROR = 0,
  IRC_SEVERITY_NOTE = 1,    // More about the error before it.
  IRC_SEVERITY_REMARK = 2,  // What --print-after and --time-passes ask for.
} irc_severity;

// The diagnostic and its location last until the handler returns. Of this library, the handler may call only the
// getters of those two.
typedef void irc_diagnostic_handler(void *user, const irc_diagnostic *diagnostic);

void irc_context_set_diagnostic_handler(irc_context *context, irc_diagnostic_handler *handler, void *user);
irc_severity irc_diagnostic_get_severity(const irc_diagnostic *diagnostic);
const char *irc_diagnostic_get_message(const irc_diagnostic *diagnostic);
// Null if it has none.
irc_location *irc_diagnostic_get_location(const irc_diagnostic *diagnostic);
// All of it, in whole lines, as the irc command would print it.
const char *irc_diagnostic_get_text(const irc_diagnostic *diagnostic);
// The message of this thread's latest error, even of one that had no context to go to. Empty if there was none.
const char *irc_last_error(void);

// Locations and insertion points.

// These two are made in the current context.
irc_location *irc_location_unknown(void);
irc_location *irc_location_file(const char *file, uint32_t line, uint32_t column);
// From any `loc(...)` that irc_attr_parse() reads, such as a name or a call site. Its file is the first in it.
irc_location *irc_location_from_attr(irc_attr *attr);
// These two give null for the unknown location.
irc_attr *irc_location_get_attr(irc_location *location);
const char *irc_location_get_file(irc_location *location);
uint32_t irc_location_get_line(irc_location *location);
uint32_t irc_location_get_column(irc_location *location);

irc_insertion_point *irc_insertion_point_at_end(irc_block *block);
irc_insertion_point *irc_insertion_point_before(irc_op *op);
// At the end of the region's first block. If there is none it is made, with the arguments that the op gives it.
irc_insertion_point *irc_insertion_point_in_region(irc_op *op, size_t region);
// Outside every module, in the current context. An op that is made or moved there is detached, and has no block.
irc_insertion_point *irc_insertion_point_detached(void);
irc_block *irc_insertion_point_get_block(irc_insertion_point *point);

// This thread's stack. A frame holds a context, and perhaps an insertion point and a location of that context.
// A new frame inherits those two from the frame below if it has the same context.

typedef enum {
  IRC_FRAME_KIND_NONE = 0,  // Of a null frame.
  IRC_FRAME_KIND_CONTEXT = 1,
  IRC_FRAME_KIND_INSERTION_POINT = 2,
  IRC_FRAME_KIND_LOCATION = 3,
} irc_frame_kind;

irc_status irc_push_context(irc_context *context);
irc_status irc_push_insertion_point(irc_insertion_point *point);
irc_status irc_push_location(irc_location *location);
// If the top frame is of another kind, these fail and pop nothing.
irc_status irc_pop_context(void);
irc_status irc_pop_insertion_point(void);
irc_status irc_pop_location(void);

// It lasts until it is popped.
irc_frame *irc_top_frame(void);
irc_frame_kind irc_frame_get_kind(irc_frame *frame);
irc_context *irc_current_context(void);
irc_insertion_point *irc_current_insertion_point(void);
irc_location *irc_current_location(void);
// An argument of the current insertion point's block.
irc_value *irc_current_argument(size_t index);

// Each pushes a frame for the statement that follows, which is skipped if the push fails. `break` leaves it.
// So do `return`, `goto` and exceptions under gcc and clang; elsewhere they leave the frame on the stack.
#define IRC_WITH_CONTEXT(context) IRC_DETAIL_WITH(irc_push_context(context), IRC_DETAIL_UNIQUE)
#define IRC_WITH_INSERTION_POINT(point) IRC_DETAIL_WITH(irc_push_insertion_point(point), IRC_DETAIL_UNIQUE)
#define IRC_WITH_LOCATION(location) IRC_DETAIL_WITH(irc_push_location(location), IRC_DETAIL_UNIQUE)
#define IRC_WITH_BLOCK(block) IRC_WITH_INSERTION_POINT(irc_insertion_point_at_end(block))
#define IRC_WITH_REGION(op, region) IRC_WITH_INSERTION_POINT(irc_insertion_point_in_region(op, region))

// What those call. The first gives zero if the push failed. The second pops, at most once.
size_t irc_scope_begin(irc_status pushed);
void irc_scope_end(size_t *scope);

// Lists, written in place: irc_type_function(IRC_TYPE_LIST(i32, i32), IRC_EMPTY_LIST).
// C leaves open the order in which items and arguments are evaluated, so build one op in each statement.

#define IRC_EMPTY_LIST 0, NULL
#define IRC_ATTR_LIST(...) IRC_DETAIL_LIST(irc_attr *, __VA_ARGS__)
#define IRC_BLOCK_LIST(...) IRC_DETAIL_LIST(irc_block *, __VA_ARGS__)
#define IRC_INT_LIST(...) IRC_DETAIL_LIST(int64_t, __VA_ARGS__)
#define IRC_STRING_LIST(...) IRC_DETAIL_LIST(const char *, __VA_ARGS__)
#define IRC_TYPE_LIST(...) IRC_DETAIL_LIST(irc_type *, __VA_ARGS__)
#define IRC_VALUE_LIST(...) IRC_DETAIL_LIST(irc_value *, __VA_ARGS__)

// Types. They are made in the current context, in which equal types are equal handles.

// A size, stride or offset that is known only at run time.
#define IRC_DYNAMIC_SIZE INT64_MIN

// Any type, as MLIR spells it: "ui8", "bf16", "memref<*xf32>", "!llvm.ptr".
irc_type *irc_type_parse(const char *text);
irc_type *irc_type_index(void);
// Signless.
irc_type *irc_type_integer(uint32_t width);
// f16, f32, f64, f80 or f128.
irc_type *irc_type_float(uint32_t width);
irc_type *irc_type_complex(irc_type *element);
irc_type *irc_type_tuple(size_t count, irc_type *const *members);
irc_type *irc_type_function(size_t input_count, irc_type *const *inputs, size_t result_count, irc_type *const *results);
irc_type *irc_type_vector(size_t rank, const int64_t *shape, irc_type *element);
irc_type *irc_type_tensor(size_t rank, const int64_t *shape, irc_type *element);
// A null layout is the identity.
irc_type *irc_type_memref(size_t rank, const int64_t *shape, irc_type *element, irc_attr *layout);

typedef enum {
  IRC_TYPE_KIND_OTHER = 0,  // Tell these apart by their text. A later release may give some a kind of their own.
  IRC_TYPE_KIND_INDEX = 1,
  IRC_TYPE_KIND_INTEGER = 2,
  IRC_TYPE_KIND_FLOAT = 3,
  IRC_TYPE_KIND_COMPLEX = 4,
  IRC_TYPE_KIND_TUPLE = 5,
  IRC_TYPE_KIND_FUNCTION = 6,
  IRC_TYPE_KIND_VECTOR = 7,
  IRC_TYPE_KIND_TENSOR = 8,
  IRC_TYPE_KIND_MEMREF = 9,
} irc_type_kind;

irc_type_kind irc_type_get_kind(irc_type *type);
// Of an integer or a float.
uint32_t irc_type_get_width(irc_type *type);
// Of a complex number, vector, tensor or memref.
irc_type *irc_type_get_element(irc_type *type);
// Of a vector, tensor or memref. It is null only if the type has no rank.
const int64_t *irc_type_get_shape(irc_type *type, size_t *rank);
// Of a memref. Null for the identity.
irc_attr *irc_type_get_layout(irc_type *type);
// A memref's memory space, or a tensor's encoding. Null for the default.
irc_attr *irc_type_get_space(irc_type *type);
// A tuple's members, or a function's inputs.
irc_type *irc_type_get_member(irc_type *type, size_t index);
irc_type *irc_type_get_result(irc_type *type, size_t index);
// As MLIR spells it. The type must be of the current context.
const char *irc_type_get_text(irc_type *type);

// Attributes. They are made as types are.

// Any attribute, as MLIR spells it: "affine_map<(i, j) -> (j, i)>", "[1, 2]".
irc_attr *irc_attr_parse(const char *text);
irc_attr *irc_attr_unit(void);
irc_attr *irc_attr_bool(bool value);
// Of an integer or index type, which must hold `value` as a signed or an unsigned number.
irc_attr *irc_attr_integer(irc_type *type, int64_t value);
// Rounded to the nearest.
irc_attr *irc_attr_float(irc_type *type, double value);
irc_attr *irc_attr_string(const char *text);
// A string that may hold zero bytes.
irc_attr *irc_attr_bytes(size_t size, const void *bytes);
// @name
irc_attr *irc_attr_symbol(const char *name);
irc_attr *irc_attr_type(irc_type *type);
irc_attr *irc_attr_array(size_t count, irc_attr *const *items);
// The two lists have one length.
irc_attr *irc_attr_dictionary(size_t name_count, const char *const *names, size_t count, irc_attr *const *items);
// array<i64: ...>, of integers of at most 64 bits.
irc_attr *irc_attr_integer_array(irc_type *element, size_t count, const int64_t *items);
// The elements of a vector or tensor in row-major order, or one for them all. Each number is little-endian and
// takes whole bytes; an index takes eight.
irc_attr *irc_attr_dense(irc_type *type, size_t size, const void *bytes);
// A memref's layout.
irc_attr *irc_attr_strided(size_t rank, const int64_t *strides, int64_t offset);

typedef enum {
  IRC_ATTR_KIND_OTHER = 0,  // As IRC_TYPE_KIND_OTHER.
  IRC_ATTR_KIND_UNIT = 1,
  IRC_ATTR_KIND_INTEGER = 2,  // Or a bool, whose type is i1.
  IRC_ATTR_KIND_FLOAT = 3,
  IRC_ATTR_KIND_STRING = 4,
  IRC_ATTR_KIND_SYMBOL = 5,
  IRC_ATTR_KIND_TYPE = 6,
  IRC_ATTR_KIND_ARRAY = 7,
  IRC_ATTR_KIND_DICTIONARY = 8,
  IRC_ATTR_KIND_INTEGER_ARRAY = 9,
  IRC_ATTR_KIND_DENSE = 10,
} irc_attr_kind;

irc_attr_kind irc_attr_get_kind(irc_attr *attr);
// Of a number or dense elements; the element of an integer array; what a type attribute holds.
irc_type *irc_attr_get_type(irc_attr *attr);
// The low 64 bits, sign-extended unless the type is unsigned or i1.
int64_t irc_attr_get_integer(irc_attr *attr);
// Of at most 64 bits.
double irc_attr_get_float(irc_attr *attr);
// Of a string, the innermost name of a symbol, or dense elements. A zero byte follows a string or a name.
// `size` may be null.
const char *irc_attr_get_bytes(irc_attr *attr, size_t *size);
const int64_t *irc_attr_get_integers(irc_attr *attr, size_t *count);
// Of an array or a dictionary, which is sorted by name.
irc_attr *irc_attr_get_item(irc_attr *attr, size_t index);
const char *irc_attr_get_item_name(irc_attr *dictionary, size_t index);
// As MLIR spells it. The attribute must be of the current context.
const char *irc_attr_get_text(irc_attr *attr);

// Ops, regions, blocks and values.

// Makes any op from the parts of its generic form, at the current insertion point and location.
// - The operands for its successors come last.
// - `attrs` is a dictionary of its properties and attributes, or null. It has `operandSegmentSizes` where generic form
//   does. An enum is a string of its cases, or what the generic form of MLIR 22 has.
// - A `region_count` of zero gives it the regions that it must have. They are empty.
// - With no result types, it gets those that its operands and attributes determine.
irc_op *irc_op_create(const char *name, size_t operand_count, irc_value *const *operands, irc_attr *attrs,
                      size_t successor_count, irc_block *const *successors, size_t region_count, size_t result_count,
                      irc_type *const *result_types);
// A null point or location is the current one.
irc_op *irc_op_create_at(irc_insertion_point *point, irc_location *location, const char *name, size_t operand_count,
                         irc_value *const *operands, irc_attr *attrs, size_t successor_count,
                         irc_block *const *successors, size_t region_count, size_t result_count,
                         irc_type *const *result_types);

// As "index.add".
const char *irc_op_get_name(irc_op *op);
irc_location *irc_op_get_location(irc_op *op);
irc_block *irc_op_get_block(irc_op *op);
// Null if it is detached or erased.
irc_module *irc_op_get_module(irc_op *op);
irc_op *irc_op_get_next(irc_op *op);
irc_op *irc_op_get_previous(irc_op *op);
// The op after `previous` among `root` and all that is inside it, parents first. After null comes `root`.
irc_op *irc_op_walk(irc_op *root, irc_op *previous);
// Operands are counted as in generic form: those for the op's successors come last.
size_t irc_op_get_operand_count(irc_op *op);
irc_value *irc_op_get_operand(irc_op *op, size_t index);
size_t irc_op_get_result_count(irc_op *op);
irc_value *irc_op_get_result(irc_op *op, size_t index);
size_t irc_op_get_region_count(irc_op *op);
irc_region *irc_op_get_region(irc_op *op, size_t index);
size_t irc_op_get_successor_count(irc_op *op);
irc_block *irc_op_get_successor(irc_op *op, size_t index);

// An enum is read and written as a string attribute of its cases: "slt", "nnan,ninf".
irc_attr *irc_op_get_attr(irc_op *op, const char *name);
// A dictionary of them all.
irc_attr *irc_op_get_attrs(irc_op *op);
// The same, with each enum as generic form has it.
irc_attr *irc_op_get_generic_attrs(irc_op *op);
// Gives an op an optional attribute, or one that its dialect does not declare, or replaces one.
irc_status irc_op_set_attr(irc_op *op, const char *name, irc_attr *attr);
irc_status irc_op_remove_attr(irc_op *op, const char *name);

irc_op *irc_region_get_op(irc_region *region);
irc_block *irc_region_get_first_block(irc_region *region);
// Appends a block with arguments of these types.
irc_block *irc_region_add_block(irc_region *region, size_t count, irc_type *const *types);

irc_region *irc_block_get_region(irc_block *block);
irc_block *irc_block_get_next(irc_block *block);
irc_op *irc_block_get_first_op(irc_block *block);
irc_op *irc_block_get_last_op(irc_block *block);
size_t irc_block_get_argument_count(irc_block *block);
irc_value *irc_block_get_argument(irc_block *block, size_t index);

irc_type *irc_value_get_type(irc_value *value);
// Null for an argument of a block.
irc_op *irc_value_get_op(irc_value *value);
// The block that has it as an argument, or that holds its op.
irc_block *irc_value_get_block(irc_value *value);
// Among its op's results or its block's arguments.
size_t irc_value_get_index(irc_value *value);
// The use after operand `*operand` of `previous`, or the first if that is null. It sets `*operand`.
irc_op *irc_value_get_user(irc_value *value, irc_op *previous, size_t *operand);
// Without the %.
const char *irc_value_get_name(irc_value *value);
// The name that it has in MLIR and in the C, once that is made a valid one.
irc_status irc_value_set_name(irc_value *value, const char *name);

// Editing. These do not check types or scopes: a module may be invalid in between, until it is verified.

// The point may be in another module of the context.
irc_status irc_op_move_to(irc_op *op, irc_insertion_point *point);
// The copy has copies of all that is inside the op.
irc_op *irc_op_copy_to(irc_op *op, irc_insertion_point *point);
// Erases an op whose results are unused. Handles to it, and to what is inside it, can then only be read.
irc_status irc_op_delete(irc_op *op);
// False if it, or an op around it, was erased, or if passes have replaced it.
bool irc_op_is_live(irc_op *op);
irc_status irc_op_set_operand(irc_op *op, size_t index, irc_value *value);
irc_status irc_value_set_type(irc_value *value, irc_type *type);
irc_value *irc_block_add_argument(irc_block *block, irc_type *type);
// Adds a block with arguments of these types.
irc_block *irc_block_add_before(irc_block *block, size_t count, irc_type *const *types);

// The ops that the library knows, and their parts. These need no context, and what they give lasts for ever.

typedef enum {
  IRC_PART_KIND_OPERAND = 0,  // A group of operands.
  IRC_PART_KIND_RESULT = 1,   // A group of results.
  IRC_PART_KIND_ATTR = 2,
  IRC_PART_KIND_REGION = 3,
  IRC_PART_KIND_SUCCESSOR = 4,
} irc_part_kind;

typedef enum {
  IRC_ARITY_NONE = 0,  // Of a part that is not there.
  IRC_ARITY_ONE = 1,
  IRC_ARITY_OPTIONAL = 2,
  IRC_ARITY_MANY = 3,
} irc_arity;

// Null after the last. An op's index may change between releases.
const irc_op_info *irc_op_info_get(size_t index);
const irc_op_info *irc_op_info_find(const char *name);
const char *irc_op_info_get_name(const irc_op_info *info);
size_t irc_op_info_get_part_count(const irc_op_info *info, irc_part_kind kind);
const char *irc_op_info_get_part_name(const irc_op_info *info, irc_part_kind kind, size_t index);
irc_arity irc_op_info_get_part_arity(const irc_op_info *info, irc_part_kind kind, size_t index);
// What an operand, a result or an attribute must be, in words.
const char *irc_op_info_get_part_summary(const irc_op_info *info, irc_part_kind kind, size_t index);
// The name of the rule that an attribute follows in the reference, such as "i64", "i64_array" or "symbol".
const char *irc_op_info_get_attr_rule(const irc_op_info *info, size_t attr);
// Whether its operands and attributes always determine the types of its results.
bool irc_op_info_implies_results(const irc_op_info *info);
bool irc_op_info_is_terminator(const irc_op_info *info);
// The cases of an attribute that is an enum. Null after the last.
const char *irc_op_info_get_enum_case(const irc_op_info *info, size_t attr, size_t index);
// Whether it needs `operandSegmentSizes`: an array<i32> with a size for each group of operands and each successor.
bool irc_op_info_has_segment_sizes(const irc_op_info *info);
// For a list of successors, the name of the array<i32> that says how many operands each gets.
const char *irc_op_info_get_successor_segments(const irc_op_info *info, size_t successor);
// How many values an op has in a group of operands or results. The operands of each successor are a further group.
size_t irc_op_get_group_size(irc_op *op, irc_part_kind kind, size_t group);

// Modules. `name` stands for the file in diagnostics and in the C's first comment.

// These two make a module in the current context. What is parsed may be text or bytecode, and is also verified.
irc_module *irc_module_create(const char *name);
irc_module *irc_module_parse(const char *name, size_t size, const char *text);
irc_op *irc_module_get_op(irc_module *module);
irc_block *irc_module_get_body(irc_module *module);
irc_status irc_module_verify(irc_module *module);

// Options are spelt as on the command line, each as one string: "-O0", "--single-file", "--fp=fast".

// Runs passes, which are named as in --passes. If they succeed the module has new ops, and the old ones can only
// be read. If they fail it is as it was.
irc_status irc_module_run_passes(irc_module *module, const char *passes, size_t option_count,
                                 const char *const *options);

// Gets each part of an output in turn, in one piece or more, and gives false to stop with an error.
// The first part is "source": the C, or under --emit=mlir the MLIR. Options add others: "source.1" and on
// for --split=N, "weights" for --weights, "header" for --header, "report" for --report, "signatures" for
// --thunks, and "irc_rt.h" and "irc_rt.c" for --runtime.
// With --weights=NAME.bin, the part "weights" is raw bytes, and a module's C main looks for them in that file.
typedef bool irc_writer(void *user, const char *part, size_t size, const char *text);

// These compile a copy, and leave the module as it is. Running out of memory for that does the context no harm.
irc_status irc_module_emit(irc_module *module, size_t option_count, const char *const *options, irc_writer *writer,
                           void *user);
// *output is null on failure. Otherwise it lasts until it is destroyed, even after its context.
irc_status irc_module_compile(irc_module *module, size_t option_count, const char *const *options, irc_output **output);
// The same as irc_module_compile() with --emit=mlir.
irc_status irc_module_print(irc_module *module, irc_output **output);

typedef enum { IRC_PRINT_GENERIC = 1, IRC_PRINT_LOCATIONS = 2 } irc_print_flag;

// Prints one live op as the part "source". If its module is not valid, it is printed in generic form, with no error.
irc_status irc_op_print(irc_op *op, unsigned flags, irc_output **output);

const char *irc_output_get_part(irc_output *output, size_t index);
// A zero byte follows it. `size` may be null.
const char *irc_output_get_text(irc_output *output, const char *part, size_t *size);
void irc_output_destroy(irc_output *output);

IRC_DETAIL_END_EXPORTS

// Two scopes may be on one line. clang calls __COUNTER__ an extension, so there they share a name, and it is told not
// to mind.
#ifdef __clang__
#define IRC_DETAIL_UNIQUE __LINE__
#define IRC_DETAIL_ALLOW_SHADOWS _Pragma("clang diagnostic push") _Pragma("clang diagnostic ignored \"-Wshadow\"")
#define IRC_DETAIL_MAY_SHADOW(code) IRC_DETAIL_ALLOW_SHADOWS code _Pragma("clang diagnostic pop")
#elif defined(__COUNTER__)
#define IRC_DETAIL_UNIQUE __COUNTER__
#define IRC_DETAIL_MAY_SHADOW(code) code
#else
#define IRC_DETAIL_UNIQUE __LINE__
#define IRC_DETAIL_MAY_SHADOW(code) code
#endif

#define IRC_DETAIL_WITH(push, number) IRC_DETAIL_WITH_NAMES(push, number)
// The inner loop is the one that `break` leaves.
#define IRC_DETAIL_WITH_NAMES(push, number) \
  for (size_t IRC_DETAIL_MAY_SHADOW(irc_detail_scope##number) IRC_DETAIL_CLEANUP = irc_scope_begin(push); \
       irc_detail_scope##number; irc_scope_end(&irc_detail_scope##number)) \
    for (bool IRC_DETAIL_MAY_SHADOW(irc_detail_once##number) = true; irc_detail_once##number; \
         irc_detail_once##number = false)

#ifdef __cplusplus
extern "C++" {
template <typename Item, size_t N>
char (&irc_detail_count(Item const (&)[N]))[N];
template <typename Item, size_t N>
Item const *irc_detail_items(Item const (&items)[N]) {
  return items;
}
}
#define IRC_DETAIL_LIST(Item, ...) sizeof(irc_detail_count<Item>({__VA_ARGS__})), irc_detail_items<Item>({__VA_ARGS__})
#else
#define IRC_DETAIL_LIST(Item, ...) sizeof((Item[]){__VA_ARGS__}) / sizeof(Item), ((Item[]){__VA_ARGS__})
#endif

#endif

// The old spellings of vector ops.
#include "compiler/dialect/vector/vector.h"

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/builtin/directives.h"
#include "compiler/dialect/older/older.h"
#include "compiler/ir/dense.h"

// %x : V
void irc_parse_splat(IrcParser *p, IrcOpDraft *op) {
  irc_parse_old_operand(p, op, IRC_VECTOR_BROADCAST_SOURCE);
  irc_set_result_type(p, op, irc_parse_old_ending(p, op));
}

// The dynamic positions are the last group of both vector.extract and vector.insert.
static size_t positions_group(const IrcOpDraft *op) { return op->def->operand_count - 1u; }

// [1, %i], where each may have a type.
static size_t parse_position(IrcParser *p, IrcOpDraft *op) {
  IrcMixedList list = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, list.numbers.count, "]")) {
    IrcValue *value = *p->at == '%' ? irc_parse_operand(p) : NULL;
    IRC_PUSH(&p->ctx->scratch, &list.numbers, value ? IRC_DYNAMIC : irc_parse_int(p));
    const IrcType *type = irc_accept(p, ":") ? irc_parse_type(p) : p->ctx->index;
    if (value) irc_check_types(p, op->start, IRC_VALUES(value), IRC_TYPES(type));
    if (value) IRC_PUSH(&p->ctx->scratch, &list.values, value);
  }
  irc_set_mixed(p, op, positions_group(op), IRC_VECTOR_EXTRACT_STATIC_POSITION, list);
  return list.numbers.count;
}

// %v[1] : V, with no type for the result.
void irc_parse_old_extract(IrcParser *p, IrcOpDraft *op) {
  irc_parse_old_operand(p, op, IRC_VECTOR_EXTRACT_SOURCE);
  size_t depth = parse_position(p, op);
  const IrcType *type = irc_parse_old_ending(p, op), *result = type;
  if (irc_accept(p, "from")) type = irc_parse_type(p);
  else if (!irc_is_vector(type)) irc_expected(p, "'from'");
  else if (depth >= irc_type_rank(type)) result = type->element;
  else result = irc_vector_of_shape(p->ctx, irc_trailing_shape(p->ctx, type, depth), type->element);
  irc_set_operand_type(p, op, IRC_VECTOR_EXTRACT_SOURCE, type);
  irc_set_result_type(p, op, result);
}

// %x, %v[1 : i32] : T into V; vector.insertelement has only V.
void irc_parse_old_insert(IrcParser *p, IrcOpDraft *op) {
  irc_parse_old_operand(p, op, IRC_VECTOR_INSERT_VALUE_TO_STORE);
  irc_expect(p, ",");
  irc_parse_old_operand(p, op, IRC_VECTOR_INSERT_DEST);
  parse_position(p, op);
  const IrcType *type = irc_parse_old_ending(p, op);
  if (irc_accept(p, "into")) {
    irc_set_operand_type(p, op, IRC_VECTOR_INSERT_VALUE_TO_STORE, type);
    type = irc_parse_type(p);
  }
  irc_set_operand_type(p, op, IRC_VECTOR_INSERT_DEST, type);
}

void irc_upgrade_position(IrcAssembler *a, IrcOpDraft *op) {
  irc_rename_old_attr(a, op, "position", IRC_VECTOR_EXTRACT_STATIC_POSITION);
  irc_upgrade_int_arrays(a, op);
}

// The position of extractelement and insertelement is an integer of any type, and a 0-D vector has none.
void irc_upgrade_element_position(IrcAssembler *a, IrcOpDraft *op) {
  IrcValues positions = op->operands[positions_group(op)];
  if (op->is_generic) {
    irc_draft_require(a, op, "operands", op->ungrouped.count, positions_group(op), true);
    positions = irc_values_from(op->ungrouped, positions_group(op));
    op->attrs[IRC_VECTOR_EXTRACT_STATIC_POSITION] = irc_repeated_array(a, IRC_DYNAMIC, positions.count);
  }
  IrcBuilder b = irc_upgrade_builder(a, op);
  if (positions.count && positions.items[0]->type && irc_is_signless(positions.items[0]->type))
    positions.items[0] = irc_arith_index_castui(&b, positions.items[0], a->ctx->index);
}

void irc_upgrade_transpose(IrcAssembler *a, IrcOpDraft *op) {
  irc_rename_old_attr(a, op, "transp", IRC_VECTOR_TRANSPOSE_PERMUTATION);
  irc_upgrade_int_arrays(a, op);
}

// `%a {...} : A -> R` or `%a, %b {...} : (A, B) -> R`. The operands stay ungrouped, as those of generic form are.
void irc_parse_flat_matrices(IrcParser *p, IrcOpDraft *op) {
  op->ungrouped = irc_parse_operands(p);
  irc_add_attrs(p, op, irc_parse_dictionary(p));
  irc_expect(p, ":");
  irc_check_types(p, op->start, op->ungrouped, irc_parse_result_types(p));
  irc_expect(p, "->");
  irc_set_result_type(p, op, irc_parse_type(p));
}

static int64_t take_size(IrcAssembler *a, IrcOpDraft *op, const char *name) {
  const IrcAttr *size = irc_take_old_attr(a, op, name);
  if (!irc_attr_is(size, IRC_ATTR_INTEGER) || irc_attr_int(size) < 1 || irc_attr_int(size) > INT32_MAX)
    irc_draft_error(a, op, "'%s' op needs '%s' to be a positive integer", op->upgrade->name, name);
  return irc_attr_int(size);
}

// The matrices are in column-major order, so each row of the result is one of their columns.
static IrcValue *columns_of(IrcAssembler *a, IrcOpDraft *op, size_t operand, int64_t rows, int64_t columns) {
  IrcValue *flat = op->ungrouped.items[operand];
  IrcBuilder b = irc_upgrade_builder(a, op);
  if (!irc_is_vector(flat->type) || irc_element_count(flat->type) != rows * columns)
    irc_draft_error(a, op, "'%s' op needs operand %zu to be a vector of %lld elements", op->upgrade->name, operand,
                    (long long)rows * columns);
  return irc_vector_shape_cast(&b, flat, irc_vector_type(a->ctx, IRC_INTS(columns, rows), flat->type->element));
}

// The op itself becomes the vector.shape_cast that flattens `matrix`.
static void flatten(IrcAssembler *a, IrcOpDraft *op, IrcValue *matrix) {
  IRC_PUSH(&a->ctx->scratch, &op->operands[IRC_VECTOR_SHAPE_CAST_SOURCE], matrix);
  op->ungrouped = op->operands[IRC_VECTOR_SHAPE_CAST_SOURCE];
}

void irc_upgrade_flat_transpose(IrcAssembler *a, IrcOpDraft *op) {
  irc_draft_require(a, op, "operands", op->ungrouped.count, 1, false);
  int64_t rows = take_size(a, op, "rows"), columns = take_size(a, op, "columns");
  IrcValue *matrix = columns_of(a, op, 0, rows, columns);
  IrcBuilder b = irc_upgrade_builder(a, op);
  const IrcType *type = irc_vector_type(a->ctx, IRC_INTS(rows, columns), matrix->type->element);
  flatten(a, op, irc_vector_transpose(&b, matrix, IRC_INTS(1, 0), type));
}

void irc_upgrade_matrix_multiply(IrcAssembler *a, IrcOpDraft *op) {
  IrcContext *ctx = a->ctx;
  irc_draft_require(a, op, "operands", op->ungrouped.count, 2, false);
  int64_t rows = take_size(a, op, "lhs_rows"), depth = take_size(a, op, "lhs_columns");
  int64_t columns = take_size(a, op, "rhs_columns");
  IrcValue *lhs = columns_of(a, op, 0, rows, depth), *rhs = columns_of(a, op, 1, depth, columns);
  const IrcType *element = lhs->type->element, *type = irc_vector_type(ctx, IRC_INTS(columns, rows), element);
  if (!irc_is_number(element)) irc_draft_error(a, op, "'%s' op needs vectors of numbers", op->upgrade->name);
  const IrcAffine *j = irc_affine_dim(ctx, 0), *i = irc_affine_dim(ctx, 1), *k = irc_affine_dim(ctx, 2);
  IrcAttrs maps = IRC_ATTRS(irc_map_attr(ctx, 3, 0, IRC_AFFINES(k, i)), irc_map_attr(ctx, 3, 0, IRC_AFFINES(j, k)),
                            irc_map_attr(ctx, 3, 0, IRC_AFFINES(j, i)));
  const IrcAttr *parallel = irc_vector_iterator_attr(ctx, false), *reduction = irc_vector_iterator_attr(ctx, true);
  const IrcAttr *zero = irc_is_float(element) ? irc_float_attr(ctx, element, -0.0) : irc_integer_attr(ctx, element, 0);
  IrcBuilder b = irc_upgrade_builder(a, op);
  IrcValue *start = irc_arith_constant(&b, irc_splat_attr(ctx, type, zero));
  flatten(a, op,
          irc_vector_contract(&b, lhs, rhs, start, NULL, irc_array_attr(ctx, maps),
                              irc_array_attr(ctx, IRC_ATTRS(parallel, parallel, reduction)), type));
}

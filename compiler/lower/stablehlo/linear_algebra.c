// Factorisations and triangular solves: stablehlo's own ops, and the calls of LAPACK that JAX makes.
// The runtime stores matrices by columns, so most are transposed on the way in and on the way out.
#include "compiler/dialect/chlo_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/stablehlo/custom_calls.h"
#include "runtime/numerics/eigen.h"
#include "runtime/numerics/svd.h"

// A batch of matrices, and what every routine asks about it.
typedef struct {
  IrcValue *tensor;
  const IrcType *element, *working;
  IrcValues batch_sizes;
  IrcValue *batch, *parts, *rows, *columns;
} Matrices;

static Matrices matrices_of(IrcBuilder *b, IrcValue *tensor) {
  IrcValues sizes = irc_sizes_of(b, tensor);
  Matrices a = {tensor,
                tensor->type->element,
                irc_working_element(b->ctx, tensor->type->element),
                .batch_sizes = irc_values_slice(sizes, 0, sizes.count - 2),
                .rows = sizes.items[sizes.count - 2],
                .columns = IRC_LAST(sizes)};
  a.batch = irc_size_product(b, a.batch_sizes);
  a.parts = irc_const_index(b, (int64_t)irc_numbers_per_element(a.element));
  return a;
}

// Between the op's tensors and the runtime's. What is not transposed here is seen transposed there.
static IrcValue *copied(IrcBuilder *b, IrcValue *tensor, const IrcType *element, bool transposes) {
  return (transposes ? irc_transposed_tensor : irc_hlo_with_element)(b, tensor, element);
}

static IrcValue *by_columns(IrcBuilder *b, const Matrices *a) {
  return irc_transposed_tensor(b, a->tensor, a->working);
}

// A tensor with an array of `sizes` for each matrix.
static IrcValue *new_for_each(IrcBuilder *b, const Matrices *a, IrcValues sizes, const IrcType *element) {
  return irc_hlo_empty(b, irc_joined_values(b->ctx, a->batch_sizes, sizes), element);
}

static IrcValue *new_info(IrcBuilder *b, const Matrices *a) {
  return new_for_each(b, a, IRC_NO_VALUES, irc_i32_type(b->ctx));
}

static IrcValue *shorter_side(IrcBuilder *b, const Matrices *a) {
  int64_t rows, columns;
  if (irc_match_int(a->rows, &rows) && irc_match_int(a->columns, &columns))
    return rows < columns ? a->rows : a->columns;
  return irc_arith_minsi(b, a->rows, a->columns);
}

static IrcStatus require_square(IrcBuilder *b, const IrcOp *op, const Matrices *a) {
  return irc_require_equal(b, op, "as many rows as columns", IRC_VALUES(a->rows), IRC_VALUES(a->columns));
}

// Cholesky's factorisation.

// Gives the factor and `info`. The upper factor is the transpose of the lower factor of the transpose.
static IrcValues factor_by_cholesky(IrcBuilder *b, const Matrices *a, bool is_lower, bool clears) {
  IrcValue *factor = copied(b, a->tensor, a->working, is_lower);
  IrcValue *info = new_info(b, a);
  IrcValues results =
      irc_run_routine(b, "irc_triangular_cholesky", IRC_VALUES(a->batch, a->parts, a->rows, irc_flag(b, clears)),
                      IRC_VALUES(factor, info));

  results = irc_values_copy(b->ctx, results);
  results.items[0] = copied(b, results.items[0], a->element, is_lower);
  return results;
}

static IrcStatus lower_cholesky(IrcBuilder *b, IrcOp *op) {
  Matrices a = matrices_of(b, irc_stablehlo_cholesky_a(op));
  IRC_TRY(require_square(b, op, &a));
  return irc_hlo_lowered_to(b, op,
                            IRC_VALUES(factor_by_cholesky(b, &a, irc_stablehlo_cholesky_lower(op), true).items[0]));
}

// Triangular solves.

typedef struct {
  bool is_left, is_lower, is_unit, transposes, conjugates;
} Solve;

// Gives null on failure. X op(A) = B is solved as its transpose.
static IrcValue *solve(IrcBuilder *b, const IrcOp *op, IrcValue *triangle, IrcValue *known, Solve how) {
  Matrices a = matrices_of(b, triangle), x = matrices_of(b, known);
  IrcValue *size = how.is_left ? x.rows : x.columns, *count = how.is_left ? x.columns : x.rows;
  if (require_square(b, op, &a) != IRC_OK ||
      irc_require_equal(b, op, "one batch for both operands", a.batch_sizes, x.batch_sizes) != IRC_OK ||
      irc_require_equal(b, op, "operands whose sides fit", IRC_VALUES(a.rows), IRC_VALUES(size)) != IRC_OK)
    return NULL;

  bool is_as_given = how.transposes != how.is_left;
  IrcValue *is_lower = irc_flag(b, how.is_lower == is_as_given);
  IrcValue *is_unit = irc_flag(b, how.is_unit);
  IrcValue *conjugates = irc_flag(b, how.conjugates);
  triangle = copied(b, triangle, a.working, is_as_given);
  known = copied(b, known, a.working, how.is_left);

  IrcValues arguments = IRC_VALUES(a.batch, a.parts, size, count, is_lower, is_unit, conjugates, triangle);
  return copied(b, irc_run_routine(b, "irc_triangular_solve", arguments, IRC_VALUES(known)).items[0], a.element,
                how.is_left);
}

static IrcStatus lower_triangular_solve(IrcBuilder *b, IrcOp *op) {
  int64_t transpose = irc_stablehlo_triangular_solve_transpose_a(op);
  Solve how = {irc_stablehlo_triangular_solve_left_side(op), irc_stablehlo_triangular_solve_lower(op),
               irc_stablehlo_triangular_solve_unit_diagonal(op), transpose != IRC_TRANSPOSE_NO_TRANSPOSE,
               transpose == IRC_TRANSPOSE_ADJOINT};
  IrcValue *x = solve(b, op, irc_stablehlo_triangular_solve_a(op), irc_stablehlo_triangular_solve_b(op), how);
  return x ? irc_hlo_lowered_to(b, op, IRC_VALUES(x)) : IRC_FAILED;
}

IrcHloLowerings irc_hlo_linear_algebra_lowerings = {
    [IRC_OP_STABLEHLO_CHOLESKY] = lower_cholesky,
    [IRC_OP_STABLEHLO_TRIANGULAR_SOLVE] = lower_triangular_solve,
};

// LAPACK.

static IrcStatus expect_matrices(IrcContext *ctx, const IrcCustomCall *call, const IrcType *type, size_t least_rank) {
  if (irc_is_hlo_inexact(type) && irc_type_rank(type) >= least_rank &&
      type->element == call->inputs.items[0]->type->element)
    return IRC_OK;
  return irc_op_error(ctx, call->op, "cannot give %s to @%s", irc_type_text(ctx, type), call->target.data);
}

// Checks the call, whose first operand is a batch of matrices.
static IrcStatus begin_call(IrcBuilder *b, const IrcCustomCall *call, size_t inputs, size_t results, Matrices *a) {
  IRC_TRY(irc_expect_call_tensors(b->ctx, call, inputs, results));
  IRC_TRY(expect_matrices(b->ctx, call, call->inputs.items[0]->type, 2));
  *a = matrices_of(b, call->inputs.items[0]);
  return IRC_OK;
}

// An option is the code of a letter.
static IrcStatus read_letter(IrcContext *ctx, const IrcCustomCall *call, const char *name, const char *choices,
                             char *letter) {
  const IrcAttr *option = irc_call_option(call, name);
  int64_t code = irc_attr_is(option, IRC_ATTR_INTEGER) ? irc_attr_int(option) : 0;
  *letter = code >= 'A' && code <= 'Z' ? (char)code : '?';
  if (strchr(choices, *letter)) return IRC_OK;
  return irc_op_error(ctx, call->op, "needs the option '%s' of @%s to be the code of a letter of \"%s\"", name,
                      call->target.data, choices);
}

static IrcStatus lower_getrf(IrcBuilder *b, const IrcCustomCall *call) {
  enum { FACTORS, SWAPS, INFO, RESULTS };
  Matrices a;
  IRC_TRY(begin_call(b, call, 1, RESULTS, &a));

  IrcValue *results[RESULTS];
  results[FACTORS] = by_columns(b, &a);
  results[SWAPS] = new_for_each(b, &a, IRC_VALUES(shorter_side(b, &a)), irc_i32_type(b->ctx));
  results[INFO] = new_info(b, &a);
  IrcValue **done = irc_run_routine(b, "irc_triangular_lu", IRC_VALUES(a.batch, a.parts, a.rows, a.columns),
                                    irc_values(results, RESULTS))
                        .items;

  IrcValue *factors = irc_transposed_tensor(b, done[FACTORS], a.element);
  return irc_call_lowered_to(b, call, IRC_VALUES(factors, done[SWAPS], done[INFO]));
}

static IrcStatus lower_potrf(IrcBuilder *b, const IrcCustomCall *call) {
  Matrices a;
  char triangle;
  IRC_TRY(begin_call(b, call, 1, 2, &a));
  IRC_TRY(require_square(b, call->op, &a));
  IRC_TRY(read_letter(b->ctx, call, "uplo", "LU", &triangle));
  return irc_call_lowered_to(b, call, factor_by_cholesky(b, &a, triangle == 'L', false));
}

// Older releases of JAX pass a factor for the result too.
static IrcStatus lower_trsm(IrcBuilder *b, const IrcCustomCall *call) {
  enum { TRIANGLE, KNOWN, FACTOR };
  IrcValue **inputs = call->inputs.items;
  bool has_factor = call->inputs.count > FACTOR;
  Matrices a;
  IRC_TRY(begin_call(b, call, FACTOR + (size_t)has_factor, 1, &a));
  IRC_TRY(expect_matrices(b->ctx, call, inputs[KNOWN]->type, 2));
  if (has_factor)
    IRC_TRY(irc_expect_types(b->ctx, call->op, "its factor", IRC_VALUES(inputs[FACTOR]),
                             IRC_TYPES(irc_hlo_scalar_type(b->ctx, a.element))));

  char side, triangle, transpose, diagonal;
  IRC_TRY(read_letter(b->ctx, call, "side", "LR", &side));
  IRC_TRY(read_letter(b->ctx, call, "uplo", "LU", &triangle));
  IRC_TRY(read_letter(b->ctx, call, "trans_x", "NTC", &transpose));
  IRC_TRY(read_letter(b->ctx, call, "diag", "NU", &diagonal));

  Solve how = {side == 'L', triangle == 'L', diagonal == 'U', transpose != 'N', transpose == 'C'};
  IrcValue *x = solve(b, call->op, inputs[TRIANGLE], inputs[KNOWN], how);
  if (x && has_factor) x = irc_chlo_broadcast_multiply(b, x, inputs[FACTOR], x->type);
  return x ? irc_call_lowered_to(b, call, IRC_VALUES(x)) : IRC_FAILED;
}

static IrcStatus lower_geqrf(IrcBuilder *b, const IrcCustomCall *call) {
  enum { PACKED, TAUS, RESULTS };
  Matrices a;
  IRC_TRY(begin_call(b, call, 1, RESULTS, &a));

  IrcValue *packed = by_columns(b, &a);
  IrcValue *taus = new_for_each(b, &a, IRC_VALUES(shorter_side(b, &a)), a.working);
  IrcValue **done = irc_run_routine(b, "irc_householder_qr", IRC_VALUES(a.batch, a.parts, a.rows, a.columns),
                                    IRC_VALUES(packed, taus))
                        .items;

  packed = irc_transposed_tensor(b, done[PACKED], a.element);
  return irc_call_lowered_to(b, call, IRC_VALUES(packed, irc_hlo_with_element(b, done[TAUS], a.element)));
}

static IrcStatus lower_orgqr(IrcBuilder *b, const IrcCustomCall *call) {
  Matrices a;
  IRC_TRY(begin_call(b, call, 2, 1, &a));
  IrcValue *taus = IRC_LAST(call->inputs);
  IRC_TRY(expect_matrices(b->ctx, call, taus->type, 1));

  IrcValues batch_sizes = irc_sizes_of(b, taus);
  IrcValue *count = IRC_POP(&batch_sizes);
  IRC_TRY(irc_require_equal(b, call->op, "one batch for both operands", a.batch_sizes, batch_sizes));
  IRC_TRY(irc_require_at_most(b, call->op, "no more reflectors than columns", count, a.columns));
  IRC_TRY(irc_require_at_most(b, call->op, "no more columns than rows", a.columns, a.rows));

  taus = irc_hlo_with_element(b, taus, a.working);
  IrcValues arguments = IRC_VALUES(a.batch, a.parts, a.rows, a.columns, count, taus);
  IrcValue *q = irc_run_routine(b, "irc_householder_product", arguments, IRC_VALUES(by_columns(b, &a))).items[0];
  return irc_call_lowered_to(b, call, IRC_VALUES(irc_transposed_tensor(b, q, a.element)));
}

static IrcStatus lower_syevd(IrcBuilder *b, const IrcCustomCall *call) {
  enum { VECTORS, VALUES, INFO, WORK, OUTPUTS };
  Matrices a;
  char mode, triangle;
  IRC_TRY(begin_call(b, call, 1, WORK, &a));
  IRC_TRY(require_square(b, call->op, &a));
  IRC_TRY(read_letter(b->ctx, call, "mode", "VN", &mode));
  IRC_TRY(read_letter(b->ctx, call, "uplo", "LU", &triangle));

  IrcValue *outputs[OUTPUTS];
  outputs[VECTORS] = by_columns(b, &a);
  outputs[VALUES] = new_for_each(b, &a, IRC_VALUES(a.rows), irc_f64_type(b->ctx));
  outputs[INFO] = new_info(b, &a);
  outputs[WORK] = irc_hlo_empty(b, IRC_VALUES(irc_const_index(b, IRC_EIGEN_WORK), a.rows), a.working);
  IrcValue *is_lower = irc_flag(b, triangle == 'L');
  IrcValues arguments = IRC_VALUES(a.batch, a.parts, a.rows, is_lower, irc_flag(b, mode == 'V'));
  IrcValue **done = irc_run_routine(b, "irc_eigen_hermitian", arguments, irc_values(outputs, OUTPUTS)).items;

  IrcValue *vectors = irc_transposed_tensor(b, done[VECTORS], a.element);
  IrcValue *values = irc_hlo_with_element(b, done[VALUES], irc_number_type(a.element));
  return irc_call_lowered_to(b, call, IRC_VALUES(vectors, values, done[INFO]));
}

static IrcValue *new_svd_work(IrcBuilder *b, const Matrices *a) {
  IrcValue *sides = irc_add_indices(b, a->rows, a->columns);
  IrcValue *vectors = irc_multiply_indices(b, sides, irc_const_index(b, IRC_SVD_WORK));
  IrcValue *copy = irc_multiply_indices(b, a->rows, a->columns);
  return irc_hlo_empty(b, IRC_VALUES(irc_add_indices(b, copy, vectors)), a->working);
}

// For vectors that are not computed, whose shape the caller may choose.
static IrcValue *unused_result(IrcBuilder *b, const IrcType *type) {
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < type->shape.count; dim++)
    IRC_PUSH(&b->ctx->scratch, &sizes,
             irc_const_index(b, type->shape.items[dim] == IRC_DYNAMIC ? 0 : type->shape.items[dim]));
  return irc_hlo_zeros(b, sizes, type->element);
}

static IrcStatus lower_gesdd(IrcBuilder *b, const IrcCustomCall *call) {
  enum { VALUES, LEFT, RIGHT, INFO, WORK, OUTPUTS };
  enum { RESULT_U = 2, RESULT_VT, RESULTS = 5 };
  Matrices a;
  char mode;
  IRC_TRY(begin_call(b, call, 1, RESULTS, &a));
  IRC_TRY(read_letter(b->ctx, call, "mode", "ASN", &mode));

  IrcValue *count = shorter_side(b, &a), *kept = mode == 'N' ? irc_const_index(b, 0) : count;
  IrcValue *left_columns = mode == 'A' ? a.rows : kept, *right_columns = mode == 'A' ? a.columns : kept;
  IrcValue *outputs[OUTPUTS];
  outputs[VALUES] = new_for_each(b, &a, IRC_VALUES(count), irc_f64_type(b->ctx));
  outputs[LEFT] = new_for_each(b, &a, IRC_VALUES(left_columns, a.rows), a.working);
  outputs[RIGHT] = new_for_each(b, &a, IRC_VALUES(right_columns, a.columns), a.working);
  outputs[INFO] = new_info(b, &a);
  outputs[WORK] = new_svd_work(b, &a);
  IrcValues arguments = IRC_VALUES(a.batch, a.parts, a.rows, a.columns, left_columns, right_columns, by_columns(b, &a));
  IrcValue **done = irc_run_routine(b, "irc_svd_factor", arguments, irc_values(outputs, OUTPUTS)).items;

  IrcValue **declared = call->op->results;
  IrcValue *values = irc_hlo_with_element(b, done[VALUES], irc_number_type(a.element));
  IrcValue *u =
      mode == 'N' ? unused_result(b, declared[RESULT_U]->type) : irc_transposed_tensor(b, done[LEFT], a.element);
  IrcValue *vt =
      mode == 'N' ? unused_result(b, declared[RESULT_VT]->type) : irc_hlo_with_element(b, done[RIGHT], a.element);
  return irc_call_lowered_to(b, call, IRC_VALUES(a.tensor, values, u, vt, done[INFO]));
}

// A target is "lapack_", a letter for the type, and one of these. The operands say what the type is.
static const struct {
  const char *name;
  IrcCallLowering *lowering;
} ROUTINES[] = {
    {"getrf_ffi", lower_getrf}, {"potrf_ffi", lower_potrf}, {"trsm_ffi", lower_trsm},   {"geqrf_ffi", lower_geqrf},
    {"orgqr_ffi", lower_orgqr}, {"ungqr_ffi", lower_orgqr}, {"syevd_ffi", lower_syevd}, {"heevd_ffi", lower_syevd},
    {"gesdd_ffi", lower_gesdd}, {"gesvd_ffi", lower_gesdd},
};

IrcCallLowering *irc_find_lapack_lowering(IrcStr target) {
  static const char prefix[] = "lapack_";
  size_t letter = strlen(prefix);
  if (!irc_str_starts_with(target, prefix) || target.length == letter || !strchr("sdcz", target.data[letter]))
    return NULL;

  for (size_t i = 0; i < IRC_COUNT(ROUTINES); i++)
    if (irc_str_is(irc_str_from(target, letter + 1), ROUTINES[i].name)) return ROUTINES[i].lowering;
  return NULL;
}

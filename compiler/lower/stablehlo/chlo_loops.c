// scan and ragged_dot, which become loops over slices.
#include "compiler/dialect/chlo/chlo.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/routines.h"

// A box within a tensor.
typedef struct {
  IrcValues offsets, sizes;
} Slice;

// What the ops on slices take: the static numbers, and the values of the others.
typedef struct {
  IrcInts offsets, sizes, strides;
  IrcValues dynamic_offsets, dynamic_sizes;
} Mixed;

static IrcInts known_numbers(IrcContext *ctx, IrcValues indices) {
  return irc_hlo_sized_type(ctx, indices, ctx->index)->shape;
}

static Mixed mix(IrcContext *ctx, Slice slice) {
  Mixed mixed = {.offsets = known_numbers(ctx, slice.offsets), .sizes = known_numbers(ctx, slice.sizes)};
  for (size_t dim = 0; dim < slice.sizes.count; dim++) {
    if (mixed.offsets.items[dim] == IRC_DYNAMIC)
      IRC_PUSH(&ctx->scratch, &mixed.dynamic_offsets, slice.offsets.items[dim]);
    if (mixed.sizes.items[dim] == IRC_DYNAMIC) IRC_PUSH(&ctx->scratch, &mixed.dynamic_sizes, slice.sizes.items[dim]);
    IRC_PUSH(&ctx->scratch, &mixed.strides, 1);
  }
  return mixed;
}

// The slice has the shape of `kept`, which are its sizes, perhaps without some that are 1.
static IrcValue *extract(IrcBuilder *b, IrcValue *tensor, Slice slice, IrcValues kept) {
  Mixed m = mix(b->ctx, slice);
  const IrcType *type = irc_hlo_sized_type(b->ctx, kept, tensor->type->element);
  return irc_tensor_extract_slice(b, tensor, m.dynamic_offsets, m.dynamic_sizes, IRC_NO_VALUES, m.offsets, m.sizes,
                                  m.strides, type);
}

static IrcValue *insert(IrcBuilder *b, IrcValue *part, IrcValue *tensor, Slice slice) {
  Mixed m = mix(b->ctx, slice);
  return irc_tensor_insert_slice(b, part, tensor, m.dynamic_offsets, m.dynamic_sizes, IRC_NO_VALUES, m.offsets, m.sizes,
                                 m.strides);
}

static IrcOp *begin_counting(IrcBuilder *b, IrcValue *count, IrcValues initial, IrcBuilder *body) {
  IrcValue *zero = irc_const_index(b, 0);
  return irc_begin_for(b, zero, count, irc_const_index(b, 1), initial, body);
}

// Scans.

static IrcValues with_inserted(IrcContext *ctx, IrcValues values, size_t position, IrcValue *value) {
  IrcValues front = irc_joined_values(ctx, irc_values_slice(values, 0, position), IRC_VALUES(value));
  return irc_joined_values(ctx, front, irc_values_from(values, position));
}

static IrcValues without(IrcContext *ctx, IrcValues values, size_t position) {
  return irc_joined_values(ctx, irc_values_slice(values, 0, position), irc_values_from(values, position + 1));
}

// Step `position` along `dim`, where the other dimensions have `sizes`.
static Slice step_slice(IrcBuilder *b, IrcValues sizes, size_t dim, IrcValue *position) {
  IrcValues zeros = {0};
  while (zeros.count < sizes.count) IRC_PUSH(&b->ctx->scratch, &zeros, irc_const_index(b, 0));
  return (Slice){with_inserted(b->ctx, zeros, dim, position), with_inserted(b->ctx, sizes, dim, irc_const_index(b, 1))};
}

static IrcValue *step_count(IrcBuilder *b, const IrcOp *op) {
  size_t dim = (size_t)irc_chlo_scan_dimension(op);
  if (irc_chlo_scan_inputs(op).count) return irc_size_of_dim(b, irc_chlo_scan_inputs(op).items[0], dim);
  if (op->attrs[IRC_CHLO_SCAN_SCAN_DIM_SIZE]) return irc_const_index(b, irc_chlo_scan_scan_dim_size(op));

  size_t output = 0;
  while (op->results[output]->type->shape.items[dim] == IRC_DYNAMIC) output++;
  return irc_const_index(b, op->results[output]->type->shape.items[dim]);
}

// Only the body knows the other dynamic sizes of an output, so they are 0 until its first step.
static IrcValue *start_output(IrcBuilder *b, const IrcType *type, size_t scanned, IrcValue *steps) {
  IrcValues sizes = {0};
  for (size_t dim = 0; dim < type->shape.count; dim++)
    IRC_PUSH(&b->ctx->scratch, &sizes, dim == scanned ? steps : irc_const_index(b, 0));
  return irc_empty_tensor(b, sizes, type);
}

static IrcValue *sized_output(IrcBuilder *b, IrcValue *output, IrcValue *step, IrcValues sizes) {
  IrcBuilder first;
  IrcValue *is_first = irc_arith_cmpi(b, step, irc_const_index(b, 0), IRC_CMPI_EQ);
  IrcOp *choice = irc_begin_if(b, is_first, IRC_TYPES(output->type), &first);
  irc_scf_yield(&first, IRC_VALUES(irc_empty_tensor(&first, sizes, output->type)));

  IrcBuilder later = irc_begin_block(b, irc_scf_if_else_region(choice), IRC_NO_TYPES);
  irc_scf_yield(&later, IRC_VALUES(output));
  return irc_result(choice);
}

typedef struct {
  const IrcOp *op;
  size_t dim;
  IrcValue *steps, *step, *position;
} Scan;

// Gives null on failure.
static IrcValue *store_step(IrcBuilder *b, const Scan *scan, IrcValue *part, IrcValue *output) {
  IrcContext *ctx = b->ctx;
  IrcInts shape = output->type->shape;
  if (irc_count_dynamic(shape) > (shape.items[scan->dim] == IRC_DYNAMIC))
    output = sized_output(b, output, scan->step, with_inserted(ctx, irc_sizes_of(b, part), scan->dim, scan->steps));

  IrcValues sizes = without(ctx, irc_sizes_of(b, output), scan->dim);
  if (irc_require_equal(b, scan->op, "slices of one shape", irc_sizes_of(b, part), sizes) != IRC_OK) return NULL;
  part = irc_hlo_cast(b, part, irc_hlo_sized_type(ctx, sizes, part->type->element));
  return insert(b, part, output, step_slice(b, sizes, scan->dim, scan->position));
}

// Runs the op's body once, and gives what it returns.
static IrcValues run_step(IrcBuilder *b, const Scan *scan, IrcValues carried) {
  IrcContext *ctx = b->ctx;
  IrcValues arguments = irc_values_copy(ctx, irc_chlo_scan_inputs(scan->op));
  for (size_t i = 0; i < arguments.count; i++) {
    IrcValues sizes = without(ctx, irc_sizes_of(b, arguments.items[i]), scan->dim);
    arguments.items[i] = extract(b, arguments.items[i], step_slice(b, sizes, scan->dim, scan->position), sizes);
  }

  IrcBlock *block = irc_chlo_scan_body(scan->op)->first;
  arguments = irc_joined_values(ctx, arguments, carried);
  for (size_t i = 0; i < arguments.count; i++)
    arguments.items[i] = irc_hlo_cast(b, arguments.items[i], block->arguments.items[i]->type);
  return irc_inline_block(b, block, arguments);
}

static IrcStatus lower_scan(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  Scan scan = {op, (size_t)irc_chlo_scan_dimension(op), .steps = step_count(b, op)};
  IrcValues inputs = irc_chlo_scan_inputs(op), inits = irc_chlo_scan_inits(op), initial = {0};
  for (size_t i = 1; i < inputs.count; i++) {
    IrcValue *length = irc_size_of_dim(b, inputs.items[i], scan.dim);
    IRC_TRY(irc_require_equal(b, op, "inputs of one length", IRC_VALUES(length), IRC_VALUES(scan.steps)));
  }

  size_t output_count = irc_chlo_scan_output_count(op);
  for (size_t i = 0; i < op->result_count; i++) {
    const IrcType *type = op->results[i]->type;
    IRC_PUSH(&ctx->scratch, &initial,
             i < output_count ? start_output(b, type, scan.dim, scan.steps)
                              : irc_hlo_cast(b, inits.items[i - output_count], type));
  }

  IrcBuilder body;
  IrcOp *loop = begin_counting(b, scan.steps, initial, &body);
  IrcValues current = irc_values_from(body.block->arguments, 1);
  scan.position = scan.step = body.block->arguments.items[0];
  if (irc_chlo_scan_is_reverse(op)) {
    IrcValue *last = irc_subtract_indices(&body, scan.steps, irc_const_index(&body, 1));
    scan.position = irc_subtract_indices(&body, last, scan.step);
  }

  IrcValues next = run_step(&body, &scan, irc_values_from(current, output_count));
  for (size_t i = 0; i < next.count; i++) {
    next.items[i] = i < output_count ? store_step(&body, &scan, next.items[i], current.items[i])
                                     : irc_hlo_cast(&body, next.items[i], current.items[i]->type);
    if (!next.items[i]) return IRC_FAILED;
  }
  irc_scf_yield(&body, next);
  return irc_hlo_lowered_to(b, op, irc_results(loop));
}

// Ragged products. Each group is a dense product of slices, so the work does not grow with the number of groups.

typedef struct {
  IrcLoopSpace space;
  Slice part;  // Of the loops: what the next product goes through.
} Ragged;

static IrcAffines subscripts_of(const Ragged *r, size_t operand) { return irc_operand_map(&r->space, operand)->exprs; }

static Slice slice_at(const Ragged *r, IrcAffines subscripts) {
  Slice slice = {0};
  for (size_t dim = 0; dim < subscripts.count; dim++) {
    IRC_PUSH(&r->space.ctx->scratch, &slice.offsets, r->part.offsets.items[subscripts.items[dim]->value]);
    IRC_PUSH(&r->space.ctx->scratch, &slice.sizes, r->part.sizes.items[subscripts.items[dim]->value]);
  }
  return slice;
}

// A map for a generic that has only the loops that are not fixed, and the sizes of the dimensions that it keeps.
static const IrcAttr *kept_map(const Ragged *r, IrcAffines subscripts, const bool *is_fixed, IrcValues *sizes) {
  IrcContext *ctx = r->space.ctx;
  IrcAffines renumbered = {0}, kept = {0};
  size_t count = 0;
  for (size_t loop = 0; loop < r->part.sizes.count; loop++)
    IRC_PUSH(&ctx->scratch, &renumbered, is_fixed[loop] ? NULL : irc_affine_dim(ctx, count++));

  for (size_t dim = 0; dim < subscripts.count; dim++) {
    int64_t loop = subscripts.items[dim]->value;
    if (is_fixed[loop]) continue;
    IRC_PUSH(&ctx->scratch, &kept, renumbered.items[loop]);
    IRC_PUSH(&ctx->scratch, sizes, r->part.sizes.items[loop]);
  }
  return irc_map_attr(ctx, count, 0, kept);
}

// Adds the product over the current part. The loops that are fixed at one point are left out of it.
static IrcValue *add_product(IrcBuilder *b, const Ragged *r, const bool *is_fixed, IrcValue *sums) {
  enum { LHS, RHS, SUMS, COUNT };
  IrcValue *tensors[COUNT] = {irc_chlo_ragged_dot_lhs(r->space.op), irc_chlo_ragged_dot_rhs(r->space.op), sums};
  const IrcAttr *maps[COUNT];
  for (size_t i = 0; i < COUNT; i++) {
    IrcAffines subscripts = i == SUMS ? r->space.result : subscripts_of(r, i);
    IrcValues sizes = {0};
    maps[i] = kept_map(r, subscripts, is_fixed, &sizes);
    tensors[i] = extract(b, tensors[i], slice_at(r, subscripts), sizes);
  }

  IrcBuilder body;
  IrcValue **elements =
      irc_begin_update(b, irc_values(tensors, SUMS), tensors[SUMS], (IrcAttrs){maps, COUNT, 0}, &body).items;
  const IrcType *element = sums->type->element;
  IrcValue *x = irc_hlo_convert(&body, elements[LHS], element);
  IrcValue *y = irc_hlo_convert(&body, elements[RHS], element);
  IrcValue *product = irc_hlo_compute(&body, &irc_stablehlo_multiply_def, IRC_VALUES(x, y), element);
  IrcValue *sum = irc_hlo_compute(&body, &irc_stablehlo_add_def, IRC_VALUES(elements[SUMS], product), element);
  return insert(b, irc_end_update(&body, sum), sums, slice_at(r, r->space.result));
}

// Builds a loop for each dimension of the group sizes from `dim` on. The last carries where the next group starts.
static IrcValue *add_groups(IrcBuilder *b, Ragged *r, size_t dim, bool *is_fixed, IrcValue *sums) {
  const IrcOp *op = r->space.op;
  IrcAffines subscripts = subscripts_of(r, IRC_CHLO_RAGGED_DOT_GROUP_SIZES);
  int64_t loop = subscripts.items[dim]->value;
  bool is_last = dim + 1 == subscripts.count;

  IrcBuilder body;
  IrcOp *groups = begin_counting(b, r->part.sizes.items[loop], IRC_VALUES(sums, irc_const_index(b, 0)), &body);
  IrcValue *start = IRC_LAST(body.block->arguments), *end = start;
  sums = body.block->arguments.items[1];
  r->part.offsets.items[loop] = body.block->arguments.items[0];
  r->part.sizes.items[loop] = irc_const_index(&body, 1);
  is_fixed[loop] = true;

  if (is_last) {
    int64_t ragged = subscripts_of(r, IRC_CHLO_RAGGED_DOT_LHS).items[irc_chlo_ragged_dim(op)]->value;
    IrcValue *stated = irc_tensor_extract(&body, irc_chlo_ragged_dot_group_sizes(op), slice_at(r, subscripts).offsets);
    IrcValue *size =
        irc_hlo_clamped_index(&body, stated, irc_subtract_indices(&body, r->part.sizes.items[ragged], start));
    r->part.offsets.items[ragged] = start;
    r->part.sizes.items[ragged] = size;
    end = irc_add_indices(&body, start, size);
  }

  sums = is_last ? add_product(&body, r, is_fixed, sums) : add_groups(&body, r, dim + 1, is_fixed, sums);
  irc_scf_yield(&body, IRC_VALUES(sums, end));
  return irc_result(groups);
}

static IrcStatus lower_ragged_dot(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  Ragged r = {.space = irc_loop_space(ctx, op)};
  IRC_TRY(r.space.status);
  for (size_t loop = 0; loop < r.space.sizes.count; loop++) {
    IRC_PUSH(&ctx->scratch, &r.part.offsets, irc_const_index(b, 0));
    IRC_PUSH(&ctx->scratch, &r.part.sizes, irc_build_size(b, r.space.sizes.items[loop]));
  }
  for (size_t i = 0; i < op->operand_count; i++)
    IRC_TRY(irc_require_equal(b, op, "sizes that agree", irc_sizes_of(b, op->operands[i]),
                              slice_at(&r, subscripts_of(&r, i)).sizes));

  const IrcType *element = irc_result(op)->type->element;
  bool is_narrow = irc_kind_of(element) == IRC_KIND_NARROW;
  IrcValue *sums = irc_hlo_zeros(b, slice_at(&r, r.space.result).sizes, is_narrow ? irc_f32_type(ctx) : element);

  bool *is_fixed = IRC_NEW_ARRAY(&ctx->scratch, bool, r.space.sizes.count);
  is_fixed[IRC_LAST(subscripts_of(&r, IRC_CHLO_RAGGED_DOT_GROUP_SIZES))->value] = true;
  sums = irc_chlo_is_ragged_batch(op) ? add_product(b, &r, is_fixed, sums) : add_groups(b, &r, 0, is_fixed, sums);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_hlo_with_element(b, sums, element)));
}

IrcHloLowerings irc_hlo_chlo_loop_lowerings = {
    [IRC_OP_CHLO_SCAN] = lower_scan,
    [IRC_OP_CHLO_RAGGED_DOT] = lower_ragged_dot,
};

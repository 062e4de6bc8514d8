// Runs at translation time the generics whose inputs are all constants. Each op of the body is computed by its own
// fold, so the result has the bits that the C would give; a generic is left alone if any fold declines.
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/passes.h"

enum {
  // Translation stays linear: a generic may take this many folds for each element of its inputs, or the least.
  FOLDS_PER_ELEMENT = 16,
  LEAST_FOLDS = 1 << 12,
  MOST_FOLDS = 1 << 25,
  FREE_BYTES = 256,  // A result may be this large, however small its inputs are.
  FOLDS_PER_SANDBOX = 1 << 10,
};

typedef struct {
  const IrcOp *generic;
  // Folds intern their results. They do so in this context, which is renewed every so often.
  IrcContext *sandbox;
  int64_t *point;
  const IrcAttr **arguments;  // Room for those of any op.
  char *bytes;                // Of the result.
} Evaluation;

static bool is_plain_number(const IrcType *type) { return irc_is_number(type) && type->width <= 64; }

// Null unless it is a number, or dense numbers.
static const IrcAttr *numbers_of(const IrcValue *value) {
  const IrcAttr *constant = irc_constant_of(value);
  bool has_numbers = constant && is_plain_number(irc_linalg_element(value->type)) &&
                     (constant->kind == IRC_ATTR_DENSE) == irc_is_tensor(value->type);
  return has_numbers ? constant : NULL;
}

static const IrcAttr *starting_value(const IrcValue *output) {
  const IrcValue *filler = output->is_argument ? NULL : irc_filled_value(output->owner.op);
  return numbers_of(filler ? filler : output);
}

// False if it is undefined.
static bool evaluate_subscript(const IrcAffine *expr, const int64_t *point, int64_t *result) {
  int64_t lhs, rhs;
  if (expr->lhs)
    return evaluate_subscript(expr->lhs, point, &lhs) && evaluate_subscript(expr->rhs, point, &rhs) &&
           irc_affine_apply_operator(expr->kind, lhs, rhs, result);
  *result = expr->kind == IRC_AFFINE_DIM ? point[expr->value] : expr->value;
  return true;
}

// In row-major order. False if it is out of bounds.
static bool find_element(const Evaluation *e, size_t operand, size_t *position) {
  IrcAffines subscripts = irc_linalg_maps(e->generic).items[operand]->exprs;
  *position = 0;
  for (size_t dim = 0; dim < subscripts.count; dim++) {
    int64_t index, size = e->generic->operands[operand]->type->shape.items[dim];
    if (!evaluate_subscript(subscripts.items[dim], e->point, &index) || index < 0 || index >= size) return false;
    *position = *position * (size_t)size + (size_t)index;
  }
  return true;
}

static const IrcAttr *element_at(const Evaluation *e, const IrcAttr *numbers, size_t position) {
  if (numbers->kind != IRC_ATTR_DENSE) return numbers;
  return irc_bits_attr(e->sandbox, numbers->type->element, irc_dense_number(NULL, numbers, position));
}

// The `note` of each value of the body is its constant at the current point.
static const IrcAttr *value_of(const Evaluation *e, const IrcValue *value) {
  return irc_value_block(value) == irc_generic_body(e->generic) ? value->note : irc_constant_of(value);
}

static const IrcAttr *evaluate_op(const Evaluation *e, const IrcOp *op) {
  if (irc_has_trait(op, IRC_TRAIT_CONSTANT)) return irc_constant_of(irc_result(op));
  if (op->id == IRC_OP_LINALG_INDEX)
    return irc_integer_attr(e->sandbox, irc_result(op)->type, e->point[irc_linalg_index_dim(op)]);

  for (size_t i = 0; i < op->operand_count; i++) e->arguments[i] = value_of(e, op->operands[i]);
  IrcFold fold = op->def->fold(&(IrcFolder){e->sandbox, e->arguments}, op);
  return fold.value ? value_of(e, fold.value) : fold.constant;
}

static bool evaluate_point(const Evaluation *e) {
  const IrcOp *generic = e->generic;
  const IrcBlock *body = irc_generic_body(generic);
  size_t output = generic->operand_count - 1, position;
  for (size_t i = 0; i < output; i++) {
    if (!body->arguments.items[i]->first_use) continue;
    if (!find_element(e, i, &position)) return false;
    body->arguments.items[i]->note = (void *)element_at(e, irc_constant_of(generic->operands[i]), position);
  }

  IrcValue *sum = body->arguments.items[output];
  if (!find_element(e, output, &position)) return false;
  char *bytes = e->bytes + position * irc_element_bytes(sum->type);
  if (sum->first_use)
    sum->note = (void *)irc_bits_attr(e->sandbox, sum->type, irc_int_from_bytes(NULL, sum->type->width, bytes));

  for (const IrcOp *op = body->first; op != body->last; op = op->next)
    if (!(irc_result(op)->note = (void *)evaluate_op(e, op))) return false;

  const IrcAttr *result = value_of(e, irc_linalg_yield_values(body->last).items[0]);
  if (result) irc_int_to_bytes(irc_attr_bits(result), bytes);
  return result;
}

static void advance(const Evaluation *e, const int64_t *sizes) {
  for (size_t loop = irc_linalg_loop_count(e->generic); loop-- && ++e->point[loop] == sizes[loop];) e->point[loop] = 0;
}

static bool evaluate_points(IrcContext *ctx, Evaluation *e, int64_t folds_per_point) {
  size_t loop_count = irc_linalg_loop_count(e->generic);
  int64_t *sizes = IRC_NEW_ARRAY(&ctx->scratch, int64_t, loop_count);
  for (size_t loop = 0; loop < loop_count; loop++) sizes[loop] = irc_static_loop_size(e->generic, loop);
  e->point = IRC_NEW_ARRAY(&ctx->scratch, int64_t, loop_count);

  bool is_known = true;
  for (int64_t left = irc_static_point_count(e->generic); left && is_known;) {
    e->sandbox = irc_context_new(ctx->heap, ctx->registry);
    e->sandbox->index_bits = ctx->index_bits;
    for (int64_t folds = 0; folds < FOLDS_PER_SANDBOX && left && is_known; folds += folds_per_point, left--) {
      is_known = evaluate_point(e);
      advance(e, sizes);
    }
    irc_context_free(e->sandbox);
  }
  return is_known;
}

// Counting one for the reads and the write. 0 if some op has no fold.
static int64_t folds_per_point(const IrcBlock *body, size_t *most_operands) {
  int64_t folds = 1;
  for (const IrcOp *op = body->first; op != body->last; op = op->next, folds++) {
    bool is_known = op->def->fold || irc_has_trait(op, IRC_TRAIT_CONSTANT) || op->id == IRC_OP_LINALG_INDEX;
    if (!is_known || op->region_count || op->result_count != 1 || !is_plain_number(irc_result(op)->type)) return 0;
    *most_operands = irc_max(*most_operands, op->operand_count);
  }
  return folds;
}

// The program must not grow, so widening or repeating large constants is left to run time.
static bool is_worth_evaluating(const IrcOp *generic, int64_t folds_per_point) {
  int64_t elements = 0, bytes = 0;
  for (size_t i = 0; i + 1 < generic->operand_count; i++) {
    if (!irc_generic_body(generic)->arguments.items[i]->first_use) continue;
    const IrcAttr *numbers = numbers_of(generic->operands[i]);
    if (!numbers) return false;
    if (numbers->kind != IRC_ATTR_DENSE || irc_attr_is_splat(numbers)) continue;
    elements += irc_element_count(numbers->type);
    bytes += (int64_t)numbers->bytes.length;
  }

  const IrcType *type = irc_result(generic)->type;
  int64_t size = irc_static_mul(irc_element_count(type), (int64_t)irc_element_bytes(type->element));
  int64_t folds = irc_static_mul(irc_static_point_count(generic), folds_per_point);
  return size > 0 && (size <= FREE_BYTES || size <= bytes) && folds > 0 && folds <= MOST_FOLDS &&
         folds <= LEAST_FOLDS + FOLDS_PER_ELEMENT * elements;
}

static void start_output(const Evaluation *e, const IrcAttr *start) {
  const IrcType *type = irc_result(e->generic)->type;
  for (size_t i = 0; i < (size_t)irc_element_count(type); i++) {
    IrcInt bits = start->kind == IRC_ATTR_DENSE ? irc_dense_number(NULL, start, i) : irc_attr_bits(start);
    irc_int_to_bytes(bits, e->bytes + i * irc_element_bytes(type->element));
  }
}

static void evaluate_generic(IrcContext *ctx, IrcOp *generic) {
  // A fill stays one, since it costs no more than reading its result would.
  if (generic->id != IRC_OP_LINALG_GENERIC || generic->result_count != 1 || irc_filled_value(generic)) return;
  const IrcType *type = irc_result(generic)->type;
  size_t most_operands = 0, output = generic->operand_count - 1;
  int64_t folds = folds_per_point(irc_generic_body(generic), &most_operands);
  if (!folds || !is_plain_number(type->element) || type->space || !is_worth_evaluating(generic, folds)) return;

  const IrcAttr *start = starting_value(generic->operands[output]);
  if (!start && !irc_overwrites(generic, output)) return;

  size_t size = (size_t)irc_element_count(type) * irc_element_bytes(type->element);
  Evaluation e = {generic, .arguments = IRC_NEW_ARRAY(&ctx->scratch, const IrcAttr *, most_operands)};
  e.bytes = IRC_NEW_ARRAY(&ctx->scratch, char, size);
  if (start) start_output(&e, start);
  if (!evaluate_points(ctx, &e, folds)) return;

  IrcBuilder b = irc_builder_before(ctx, generic);
  const IrcAttr *elements = irc_dense_attr(ctx, type, irc_str_copy(&ctx->arena, irc_str_n(e.bytes, size)));
  irc_replace_op(&b, generic, IRC_VALUES(irc_constant(&b, elements, type)));
}

// A reshape of a constant is one too, and what follows it can then be evaluated in the same sweep.
static void fold_view(IrcContext *ctx, IrcOp *op) {
  if (!op->def->fold || op->result_count != 1 || op->operand_count != 1 || !irc_is_tensor(irc_result(op)->type)) return;
  const IrcAttr *source = irc_constant_of(op->operands[0]);
  const IrcAttr *folded = source ? op->def->fold(&(IrcFolder){ctx, &source}, op).constant : NULL;
  if (!folded) return;

  IrcBuilder b = irc_builder_before(ctx, op);
  irc_replace_op(&b, op, IRC_VALUES(irc_constant(&b, folded, irc_result(op)->type)));
}

static void evaluate_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  IrcOps ops = {0};
  IRC_WALK(op, function) {
    if (irc_any_is_tensor(irc_results(op))) IRC_PUSH(arena, &ops, op);
  }

  for (size_t i = 0; i < ops.count; i++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    if (ops.items[i]->block) (ops.items[i]->region_count ? evaluate_generic : fold_view)(ctx, ops.items[i]);
    irc_arena_release(&ctx->scratch, mark);
  }
}

IrcStatus irc_evaluate_constants(IrcContext *ctx, IrcOp *module) {
  return irc_run_on_functions(ctx, module, evaluate_in_function);
}

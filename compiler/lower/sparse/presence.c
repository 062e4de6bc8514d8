#include "compiler/lower/sparse/presence.h"

#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/ir/effects.h"

// Where an op's result is present.
typedef enum {
  EVERYWHERE,
  WITH_FIRST,   // It maps a zero in its first operand to zero.
  WITH_BOTH,    // One zero makes it zero.
  WITH_EITHER,  // Two zeros do.
  AS_SUM,       // So, and it gives one operand where the other is zero.
  AS_DIFFERENCE,
  AS_QUOTIENT,  // With the first, if the second is known not to be zero.
  AS_COMPARISON,
  AS_CHOICE,
} Rule;

static const uint8_t RULES[IRC_OP_COUNT] = {
    [IRC_OP_ARITH_ADDF] = AS_SUM,
    [IRC_OP_ARITH_ADDI] = AS_SUM,
    [IRC_OP_ARITH_ORI] = AS_SUM,
    [IRC_OP_ARITH_XORI] = AS_SUM,
    [IRC_OP_COMPLEX_ADD] = AS_SUM,
    [IRC_OP_ARITH_SUBF] = AS_DIFFERENCE,
    [IRC_OP_ARITH_SUBI] = AS_DIFFERENCE,
    [IRC_OP_COMPLEX_SUB] = AS_DIFFERENCE,
    [IRC_OP_ARITH_MULF] = WITH_BOTH,
    [IRC_OP_ARITH_MULI] = WITH_BOTH,
    [IRC_OP_ARITH_ANDI] = WITH_BOTH,
    [IRC_OP_COMPLEX_MUL] = WITH_BOTH,
    [IRC_OP_ARITH_DIVF] = AS_QUOTIENT,
    [IRC_OP_COMPLEX_DIV] = AS_QUOTIENT,
    [IRC_OP_ARITH_CMPF] = AS_COMPARISON,
    [IRC_OP_ARITH_CMPI] = AS_COMPARISON,
    [IRC_OP_ARITH_SELECT] = AS_CHOICE,

    [IRC_OP_ARITH_MAXIMUMF] = WITH_EITHER,
    [IRC_OP_ARITH_MINIMUMF] = WITH_EITHER,
    [IRC_OP_ARITH_MAXNUMF] = WITH_EITHER,
    [IRC_OP_ARITH_MINNUMF] = WITH_EITHER,
    [IRC_OP_ARITH_MAXSI] = WITH_EITHER,
    [IRC_OP_ARITH_MINSI] = WITH_EITHER,
    [IRC_OP_ARITH_MAXUI] = WITH_EITHER,
    [IRC_OP_ARITH_MINUI] = WITH_EITHER,
    [IRC_OP_COMPLEX_CREATE] = WITH_EITHER,
    [IRC_OP_COMPLEX_NEQ] = WITH_EITHER,

    [IRC_OP_ARITH_DIVSI] = WITH_FIRST,
    [IRC_OP_ARITH_DIVUI] = WITH_FIRST,
    [IRC_OP_ARITH_REMSI] = WITH_FIRST,
    [IRC_OP_ARITH_REMUI] = WITH_FIRST,
    [IRC_OP_ARITH_SHLI] = WITH_FIRST,
    [IRC_OP_ARITH_SHRSI] = WITH_FIRST,
    [IRC_OP_ARITH_SHRUI] = WITH_FIRST,
    [IRC_OP_ARITH_NEGF] = WITH_FIRST,
    [IRC_OP_ARITH_EXTF] = WITH_FIRST,
    [IRC_OP_ARITH_TRUNCF] = WITH_FIRST,
    [IRC_OP_ARITH_EXTSI] = WITH_FIRST,
    [IRC_OP_ARITH_EXTUI] = WITH_FIRST,
    [IRC_OP_ARITH_TRUNCI] = WITH_FIRST,
    [IRC_OP_ARITH_SITOFP] = WITH_FIRST,
    [IRC_OP_ARITH_UITOFP] = WITH_FIRST,
    [IRC_OP_ARITH_FPTOSI] = WITH_FIRST,
    [IRC_OP_ARITH_FPTOUI] = WITH_FIRST,
    [IRC_OP_ARITH_BITCAST] = WITH_FIRST,
    [IRC_OP_ARITH_INDEX_CAST] = WITH_FIRST,
    [IRC_OP_ARITH_INDEX_CASTUI] = WITH_FIRST,
    [IRC_OP_MATH_ABSF] = WITH_FIRST,
    [IRC_OP_MATH_ABSI] = WITH_FIRST,
    [IRC_OP_MATH_CEIL] = WITH_FIRST,
    [IRC_OP_MATH_FLOOR] = WITH_FIRST,
    [IRC_OP_MATH_ROUND] = WITH_FIRST,
    [IRC_OP_MATH_ROUNDEVEN] = WITH_FIRST,
    [IRC_OP_MATH_TRUNC] = WITH_FIRST,
    [IRC_OP_MATH_SQRT] = WITH_FIRST,
    [IRC_OP_MATH_CBRT] = WITH_FIRST,
    [IRC_OP_MATH_EXPM1] = WITH_FIRST,
    [IRC_OP_MATH_LOG1P] = WITH_FIRST,
    [IRC_OP_MATH_SIN] = WITH_FIRST,
    [IRC_OP_MATH_TAN] = WITH_FIRST,
    [IRC_OP_MATH_SINH] = WITH_FIRST,
    [IRC_OP_MATH_TANH] = WITH_FIRST,
    [IRC_OP_MATH_ASIN] = WITH_FIRST,
    [IRC_OP_MATH_ATAN] = WITH_FIRST,
    [IRC_OP_MATH_ASINH] = WITH_FIRST,
    [IRC_OP_MATH_ATANH] = WITH_FIRST,
    [IRC_OP_MATH_ERF] = WITH_FIRST,
    [IRC_OP_MATH_CTPOP] = WITH_FIRST,
    [IRC_OP_COMPLEX_ABS] = WITH_FIRST,
    [IRC_OP_COMPLEX_NEG] = WITH_FIRST,
    [IRC_OP_COMPLEX_CONJ] = WITH_FIRST,
    [IRC_OP_COMPLEX_RE] = WITH_FIRST,
    [IRC_OP_COMPLEX_IM] = WITH_FIRST,
    [IRC_OP_COMPLEX_SQRT] = WITH_FIRST,
    [IRC_OP_COMPLEX_EXPM1] = WITH_FIRST,
    [IRC_OP_COMPLEX_LOG1P] = WITH_FIRST,
    [IRC_OP_COMPLEX_SIN] = WITH_FIRST,
    [IRC_OP_COMPLEX_TAN] = WITH_FIRST,
    [IRC_OP_COMPLEX_TANH] = WITH_FIRST,
    [IRC_OP_COMPLEX_SIGN] = WITH_FIRST,
};

bool irc_is_set_operation(const IrcOp *op) {
  return op->id == IRC_OP_SPARSE_TENSOR_UNARY || op->id == IRC_OP_SPARSE_TENSOR_BINARY ||
         op->id == IRC_OP_SPARSE_TENSOR_SELECT || op->id == IRC_OP_SPARSE_TENSOR_REDUCE;
}

static bool chooses_presence(const IrcValue *value) {
  return !value->is_argument && irc_is_set_operation(value->owner.op);
}

// Constants.

// Gives the largest magnitude among the parts of a constant number, which may be a NaN; or -1 for any other value.
static double magnitude_of(const IrcValue *value) {
  const IrcAttr *constant = irc_constant_of(value);
  if (!constant) return -1;

  double largest = 0;
  IrcAttrs parts = irc_is_complex(value->type) ? constant->items : IRC_ATTRS(constant);
  for (size_t i = 0; i < parts.count; i++) {
    const IrcAttr *part = parts.items[i];
    if (part->kind != IRC_ATTR_FLOAT && part->kind != IRC_ATTR_INTEGER) return -1;
    double number = part->kind == IRC_ATTR_FLOAT ? irc_attr_double(part) : !irc_int_is_zero(irc_attr_bits(part));
    if (number != number) return number;
    if (number > largest || -number > largest) largest = number < 0 ? -number : number;
  }
  return largest;
}

static bool is_false_for_zeros(const IrcOp *comparison) {
  static const unsigned integers =
      1u << IRC_CMPI_NE | 1u << IRC_CMPI_SLT | 1u << IRC_CMPI_SGT | 1u << IRC_CMPI_ULT | 1u << IRC_CMPI_UGT;
  static const unsigned floats = 1u << IRC_CMPF_ONE | 1u << IRC_CMPF_OLT | 1u << IRC_CMPF_OGT | 1u << IRC_CMPF_UNE |
                                 1u << IRC_CMPF_ULT | 1u << IRC_CMPF_UGT | 1u << IRC_CMPF_UNO;
  return comparison->id == IRC_OP_ARITH_CMPI ? integers >> irc_arith_cmpi_predicate(comparison) & 1
                                             : floats >> irc_arith_cmpf_predicate(comparison) & 1;
}

// Updates of the output.

static bool is_update(const IrcExpression *e, const IrcValue *value) { return irc_map_get(&e->updates, value); }

// Whether the op's result is an update because that operand is one.
static bool passes_update(const IrcExpression *e, const IrcOp *op, size_t operand) {
  if (!is_update(e, op->operands[operand])) return false;

  Rule rule = RULES[op->id];
  if (rule == AS_CHOICE) return operand && is_update(e, op->operands[3 - operand]);
  if (rule == AS_DIFFERENCE) return !operand;
  if (rule != AS_SUM && op->id != IRC_OP_SPARSE_TENSOR_REDUCE) return false;
  return !operand || (operand == 1 && !is_update(e, op->operands[0]));
}

static bool uses_any(const IrcOp *root, const IrcTable *values) {
  for (const IrcOp *op = root; op; op = irc_walk_next(root, op))
    for (size_t i = 0; i < op->operand_count; i++)
      if (irc_map_get(values, op->operands[i])) return true;
  return false;
}

IrcExpression irc_analyze_body(IrcContext *ctx, IrcBlock *body, IrcValue *output, bool is_an_update) {
  IrcExpression e = {body, output, .updates = {.arena = &ctx->scratch}};
  IrcTable dependent = {.arena = &ctx->scratch};
  irc_map_put(&dependent, output, body);
  if (is_an_update) irc_map_put(&e.updates, output, body);

  for (const IrcOp *op = body->first; op != body->last; op = op->next) {
    if (!irc_is_set_operation(op) && irc_effects(op) & ~(unsigned)IRC_READS) e.is_everywhere = true;
    if (!uses_any(op, &dependent)) continue;
    for (size_t i = 0; i < op->result_count; i++) irc_map_put(&dependent, op->results[i], body);
    for (size_t i = 0; i < op->operand_count; i++)
      if (passes_update(&e, op, i)) irc_map_put(&e.updates, irc_result(op), body);
  }

  const IrcValue *result = body->last->operands[0];
  const IrcOp *reduce = irc_defined_by(result, IRC_OP_SPARSE_TENSOR_REDUCE);
  e.reads_output = irc_map_get(&dependent, result);
  if (is_an_update && e.reads_output && !is_update(&e, result) && !chooses_presence(result)) e.is_everywhere = true;
  if (reduce && is_update(&e, result)) e.identity = irc_sparse_tensor_reduce_identity(reduce);
  return e;
}

// Presence.

typedef struct {
  IrcCode *c;
  const IrcExpression *e;
  IrcTable flags;   // Whether each value of the body is present.
  IrcTable copies;  // When the body is being built.
} Evaluation;

static Evaluation begin_evaluation(IrcCode *c, const IrcExpression *e) {
  return (Evaluation){c, e, {.arena = &c->ctx->scratch}, {.arena = &c->ctx->scratch}};
}

// Whether the value may differ from zero.
static IrcValue *presence_of(const Evaluation *v, const IrcValue *value) {
  if (magnitude_of(value) == 0) return v->c->no;
  IrcValue *flag = irc_map_get(&v->flags, value);
  return flag && (value == v->e->output || !is_update(v->e, value)) ? flag : v->c->yes;
}

// Whether an update may differ from the output's element.
static IrcValue *change_of(const Evaluation *v, const IrcValue *update) {
  return update == v->e->output ? v->c->no : irc_map_get(&v->flags, update);
}

static IrcValue *operand_flag(const Evaluation *v, const IrcOp *op, size_t operand) {
  const IrcValue *value = op->operands[operand];
  if (passes_update(v->e, op, operand)) return change_of(v, value);
  return irc_is_set_operation(op) && irc_constant_of(value) ? v->c->yes : presence_of(v, value);
}

static IrcValue *own_flag(const Evaluation *v, const IrcValue *value) {
  return is_update(v->e, value) ? change_of(v, value) : presence_of(v, value);
}

static IrcValue *result_flag(const Evaluation *v) {
  return v->e->is_everywhere ? v->c->yes : own_flag(v, v->e->body->last->operands[0]);
}

static IrcValue *flag_by_rule(const Evaluation *v, const IrcOp *op) {
  IrcCode *c = v->c;
  switch (RULES[op->id]) {
    case EVERYWHERE: return c->yes;
    case WITH_FIRST: return operand_flag(v, op, 0);
    case WITH_BOTH: return irc_both(c, operand_flag(v, op, 0), operand_flag(v, op, 1));
    case AS_QUOTIENT: return magnitude_of(op->operands[1]) > 0 ? operand_flag(v, op, 0) : c->yes;
    case AS_CHOICE: return irc_either(c, operand_flag(v, op, 1), operand_flag(v, op, 2));
    case AS_COMPARISON:
      if (!is_false_for_zeros(op)) return c->yes;
      break;
    default: break;
  }
  return irc_either(c, operand_flag(v, op, 0), operand_flag(v, op, 1));
}

// The regions of a sparse_tensor.binary, and those of a sparse_tensor.unary.
enum { OVERLAP, LEFT, RIGHT };
enum { PRESENT, ABSENT };

static bool is_identity(const IrcOp *binary, size_t region) {
  return region == LEFT ? irc_sparse_tensor_binary_left_identity(binary)
                        : region == RIGHT && irc_sparse_tensor_binary_right_identity(binary);
}

static IrcValue *has_case(const IrcCode *c, const IrcOp *op, size_t region) {
  return op->regions[region]->first || (op->id == IRC_OP_SPARSE_TENSOR_BINARY && is_identity(op, region)) ? c->yes
                                                                                                          : c->no;
}

// What it gives where an operand is absent is counted wherever that operand may be present too.
static IrcValue *bound_of_set_operation(const Evaluation *v, const IrcOp *op) {
  IrcCode *c = v->c;
  IrcValue *x = operand_flag(v, op, 0);
  if (op->id == IRC_OP_SPARSE_TENSOR_SELECT) return x;
  if (op->id == IRC_OP_SPARSE_TENSOR_UNARY)
    return irc_either(c, irc_both(c, x, has_case(c, op, PRESENT)), has_case(c, op, ABSENT));

  IrcValue *y = operand_flag(v, op, 1);
  if (op->id == IRC_OP_SPARSE_TENSOR_REDUCE) return (is_update(v->e, irc_result(op)) ? irc_either : irc_both)(c, x, y);

  IrcValue *left = irc_both(c, x, has_case(c, op, LEFT)), *right = irc_both(c, y, has_case(c, op, RIGHT));
  IrcValue *overlap = irc_both(c, irc_both(c, has_case(c, op, OVERLAP), x), y);
  return irc_either(c, overlap, irc_either(c, left, right));
}

IrcValue *irc_may_be_present(IrcCode *c, const IrcExpression *e, IrcValue *const *flags) {
  Evaluation v = begin_evaluation(c, e);
  for (size_t i = 0; i < e->body->arguments.count; i++) irc_map_put(&v.flags, e->body->arguments.items[i], flags[i]);

  for (const IrcOp *op = e->body->first; op != e->body->last; op = op->next)
    if (op->result_count == 1)
      irc_map_put(&v.flags, irc_result(op), (irc_is_set_operation(op) ? bound_of_set_operation : flag_by_rule)(&v, op));
  return result_flag(&v);
}

// Values.

static IrcValue *copy_of(const Evaluation *v, IrcValue *value) {
  IrcValue *copy = irc_map_get(&v->copies, value);
  return copy ? copy : value;
}

// Gives what the region yields.
static IrcValue *run_region(Evaluation *v, const IrcRegion *region, IrcValues operands) {
  const IrcBlock *block = region->first;
  for (size_t i = 0; i < block->arguments.count; i++)
    irc_map_put(&v->copies, block->arguments.items[i], copy_of(v, operands.items[i]));
  for (const IrcOp *op = block->first; op != block->last; op = op->next) irc_clone_op(&v->c->b, op, &v->copies);
  return copy_of(v, block->last->operands[0]);
}

// Where `condition` holds and the op has that case, sets *value to what it gives. Returns where that is.
static IrcValue *run_case(Evaluation *v, const IrcOp *op, size_t region, IrcValue *condition, IrcValue **value) {
  IrcCode *c = v->c;
  condition = irc_both(c, condition, has_case(c, op, region));
  if (condition == c->no) return condition;

  IrcValues operands = irc_values_from(irc_operands(op), region == RIGHT);
  irc_open_if(c, condition);
  *value = op->regions[region]->first ? run_region(v, op->regions[region], operands) : copy_of(v, operands.items[0]);
  irc_close_scope(c);
  return condition;
}

static IrcValue *run_binary(Evaluation *v, const IrcOp *op, IrcValue **value) {
  IrcCode *c = v->c;
  IrcValue *x = operand_flag(v, op, 0), *y = operand_flag(v, op, 1);
  IrcValue *overlap = run_case(v, op, OVERLAP, irc_both(c, x, y), value);
  IrcValue *left = run_case(v, op, LEFT, irc_both(c, x, irc_negation(c, y)), value);
  IrcValue *right = run_case(v, op, RIGHT, irc_both(c, y, irc_negation(c, x)), value);
  return irc_either(c, overlap, irc_either(c, left, right));
}

static IrcValue *run_reduce(Evaluation *v, const IrcOp *op, IrcValue **value) {
  if (!is_update(v->e, irc_result(op))) return run_case(v, op, 0, bound_of_set_operation(v, op), value);

  size_t updated = passes_update(v->e, op, 0) ? 0 : 1;
  *value = copy_of(v, op->operands[updated]);
  IrcValue *combines = run_case(v, op, 0, operand_flag(v, op, 1 - updated), value);
  return irc_either(v->c, combines, operand_flag(v, op, updated));
}

static IrcValue *run_select(Evaluation *v, const IrcOp *op, IrcValue **value) {
  IrcValue **keeps = irc_new_variable(v->c, v->c->no);
  run_case(v, op, 0, operand_flag(v, op, 0), keeps);
  *value = irc_choose(v->c, *keeps, copy_of(v, op->operands[0]), *value);
  return *keeps;
}

static IrcValue *run_unary(Evaluation *v, const IrcOp *op, IrcValue **value) {
  IrcValue *x = operand_flag(v, op, 0), *present = run_case(v, op, PRESENT, x, value);
  IrcValue *absent = run_case(v, op, ABSENT, irc_negation(v->c, x), value);
  return op->regions[PRESENT]->first && op->regions[ABSENT]->first ? v->c->yes : irc_either(v->c, present, absent);
}

static IrcElement run_set_operation(Evaluation *v, const IrcOp *op) {
  IrcValue **value = irc_new_variable(v->c, irc_zero_element(v->c, irc_result(op)->type));
  IrcValue *is_present = op->id == IRC_OP_SPARSE_TENSOR_BINARY   ? run_binary(v, op, value)
                         : op->id == IRC_OP_SPARSE_TENSOR_REDUCE ? run_reduce(v, op, value)
                         : op->id == IRC_OP_SPARSE_TENSOR_SELECT ? run_select(v, op, value)
                                                                 : run_unary(v, op, value);
  return (IrcElement){*value, is_present};
}

static IrcElement run_by_rule(Evaluation *v, const IrcOp *op) {
  IrcElement element = {irc_result(irc_clone_op(&v->c->b, op, &v->copies)), flag_by_rule(v, op)};

  // An element that is not stored makes a product zero even if the other factor is not finite.
  if (RULES[op->id] == WITH_BOTH && element.is_present != v->c->yes && !irc_is_vector(element.value->type))
    element.value = irc_choose(v->c, element.is_present, element.value, irc_zero_element(v->c, element.value->type));
  return element;
}

IrcElement irc_evaluate_body(IrcCode *c, const IrcExpression *e, const IrcElement *arguments) {
  Evaluation v = begin_evaluation(c, e);
  for (size_t i = 0; i < e->body->arguments.count; i++) {
    irc_map_put(&v.copies, e->body->arguments.items[i], arguments[i].value);
    irc_map_put(&v.flags, e->body->arguments.items[i], arguments[i].is_present);
  }

  for (const IrcOp *op = e->body->first; op != e->body->last; op = op->next) {
    if (op->result_count != 1) {
      irc_clone_op(&c->b, op, &v.copies);
      continue;
    }
    IrcElement element = (irc_is_set_operation(op) ? run_set_operation : run_by_rule)(&v, op);
    irc_map_put(&v.copies, irc_result(op), element.value);
    irc_map_put(&v.flags, irc_result(op), element.is_present);
  }

  // A body may run everywhere for its effects, and still choose where it gives an element.
  IrcValue *result = e->body->last->operands[0];
  return (IrcElement){copy_of(&v, result), chooses_presence(result) ? own_flag(&v, result) : result_flag(&v)};
}

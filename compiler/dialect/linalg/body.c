// Builds the body that a named op's formula stands for, with the ops that its element types call for.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/linalg/named.h"
#include "compiler/dialect/math_ops.h"
#include "compiler/ir/verify.h"

// The op for each kind of element; null where the function does not apply.
typedef struct {
  size_t arity;
  const IrcOpDef *on_floats, *on_integers, *on_bools, *on_complex;
} Function;

static const Function FUNCTIONS[] = {
    [IRC_ELEMENTWISE_KIND_EXP] = {1, .on_floats = &irc_math_exp_def},
    [IRC_ELEMENTWISE_KIND_LOG] = {1, .on_floats = &irc_math_log_def},
    [IRC_ELEMENTWISE_KIND_ABS] = {1, .on_floats = &irc_math_absf_def},
    [IRC_ELEMENTWISE_KIND_CEIL] = {1, .on_floats = &irc_math_ceil_def},
    [IRC_ELEMENTWISE_KIND_FLOOR] = {1, .on_floats = &irc_math_floor_def},
    [IRC_ELEMENTWISE_KIND_NEGF] = {1, .on_floats = &irc_arith_negf_def},
    [IRC_ELEMENTWISE_KIND_RECIPROCAL] = {1, .on_floats = &irc_arith_divf_def},
    [IRC_ELEMENTWISE_KIND_ROUND] = {1, .on_floats = &irc_math_round_def},
    [IRC_ELEMENTWISE_KIND_SQRT] = {1, .on_floats = &irc_math_sqrt_def},
    [IRC_ELEMENTWISE_KIND_RSQRT] = {1, .on_floats = &irc_math_rsqrt_def},
    [IRC_ELEMENTWISE_KIND_SQUARE] = {1, .on_floats = &irc_arith_mulf_def},
    [IRC_ELEMENTWISE_KIND_TANH] = {1, .on_floats = &irc_math_tanh_def},
    [IRC_ELEMENTWISE_KIND_ERF] = {1, .on_floats = &irc_math_erf_def},
    [IRC_ELEMENTWISE_KIND_ADD] = {2, &irc_arith_addf_def, &irc_arith_addi_def, &irc_arith_ori_def,
                                  &irc_complex_add_def},
    [IRC_ELEMENTWISE_KIND_SUB] = {2, &irc_arith_subf_def, &irc_arith_subi_def, NULL, &irc_complex_sub_def},
    [IRC_ELEMENTWISE_KIND_MUL] = {2, &irc_arith_mulf_def, &irc_arith_muli_def, &irc_arith_andi_def,
                                  &irc_complex_mul_def},
    [IRC_ELEMENTWISE_KIND_DIV] = {2, &irc_arith_divf_def, &irc_arith_divsi_def, NULL, &irc_complex_div_def},
    [IRC_ELEMENTWISE_KIND_DIV_UNSIGNED] = {2, .on_integers = &irc_arith_divui_def},
    [IRC_ELEMENTWISE_KIND_MAX_SIGNED] = {2, &irc_arith_maximumf_def, &irc_arith_maxsi_def, &irc_arith_maxsi_def, NULL},
    [IRC_ELEMENTWISE_KIND_MIN_SIGNED] = {2, &irc_arith_minimumf_def, &irc_arith_minsi_def, &irc_arith_minsi_def, NULL},
    [IRC_ELEMENTWISE_KIND_MAX_UNSIGNED] = {2, &irc_arith_maximumf_def, &irc_arith_maxui_def, &irc_arith_maxui_def,
                                           NULL},
    [IRC_ELEMENTWISE_KIND_MIN_UNSIGNED] = {2, &irc_arith_minimumf_def, &irc_arith_minui_def, &irc_arith_minui_def,
                                           NULL},
    [IRC_ELEMENTWISE_KIND_POWF] = {2, .on_floats = &irc_math_powf_def},
    [IRC_ELEMENTWISE_KIND_SELECT] = {.arity = 3},
};

// The enums of older ops have some of the same cases, at other positions.
static size_t chosen_function(const IrcOpDef *def, const IrcAttr *const *attrs) {
  const IrcEnumDef *choices = def->attrs[0].rule->enumeration;
  int64_t choice = irc_attr_is(attrs[0], IRC_ATTR_INTEGER) ? irc_attr_int(attrs[0]) : 0, function = 0;
  if (irc_enum_is_valid(choices, choice))
    irc_enum_parse(&irc_elementwise_kind_enum, irc_str(choices->cases[choice]), &function);
  return (size_t)function;
}

size_t irc_formula_input_count(const IrcOpDef *def, const IrcAttr *const *attrs) {
  const IrcFormula *formula = def->formula;
  if (formula->operands) return formula->operand_count - 1u;
  size_t count = 0;
  for (size_t i = 0; i < formula->step_count; i++) {
    IrcFormulaStep step = formula->steps[i];
    if (step.kind == IRC_STEP_INPUTS) return FUNCTIONS[chosen_function(def, attrs)].arity;
    if (step.kind == IRC_STEP_IN) count = irc_max(count, (size_t)step.number + 1);
  }
  return count;
}

typedef struct {
  IrcParser *parser;
  const IrcParsedOp *op;
  IrcBuilder b;
  IrcValues stack;
} Machine;

static const IrcOpDef *op_for(const Function *function, const IrcType *type) {
  if (irc_is_float(type)) return function->on_floats;
  if (irc_is_complex(type)) return function->on_complex;
  return irc_is_i1(type) ? function->on_bools : irc_is_signless_or_index(type) ? function->on_integers : NULL;
}

static IrcValue *call(Machine *m, size_t kind) {
  IrcBuilder *b = &m->b;
  const Function *function = &FUNCTIONS[kind];
  IrcValues arguments = irc_values_from(m->stack, m->stack.count - function->arity);
  m->stack.count -= function->arity;
  IrcValue *first = arguments.items[0], *last = IRC_LAST(arguments);
  if (kind == IRC_ELEMENTWISE_KIND_SELECT) return irc_arith_select(b, first, arguments.items[1], last);
  const IrcOpDef *def = op_for(function, first->type);
  if (!def || first->type != last->type)
    irc_parse_error(m->parser, m->op->start, "'%s' op cannot apply %s to %s", m->op->def->name,
                    irc_elementwise_kind_enum.cases[kind], irc_types_text(b->ctx, irc_types_of(b->ctx, arguments)));
  if (kind == IRC_ELEMENTWISE_KIND_RECIPROCAL) first = irc_const_float(b, first->type, 1);
  return irc_build_simple(b, def, irc_values_slice(IRC_VALUES(first, last), 0, def->operand_count), NULL);
}

// Null if there is no such conversion.
static IrcValue *convert_number(IrcBuilder *b, IrcValue *value, const IrcType *to, bool is_signed) {
  const IrcType *from = value->type;
  if (irc_is_float(from) && irc_is_float(to)) return irc_convert_float(b, value, to);
  if (irc_is_signless_or_index(from) && irc_is_signless_or_index(to))
    return irc_convert_int(b, value, to, is_signed || irc_is_index(from));
  if (irc_is_float(from) && irc_is_signless(to)) return (is_signed ? irc_arith_fptosi : irc_arith_fptoui)(b, value, to);
  if (irc_is_signless(from) && irc_is_float(to)) return (is_signed ? irc_arith_sitofp : irc_arith_uitofp)(b, value, to);
  return NULL;
}

static IrcValue *convert_to_complex(IrcBuilder *b, IrcValue *value, const IrcType *to, bool is_signed) {
  bool has_parts = irc_is_complex_float(value->type);
  IrcValue *real = convert_number(b, has_parts ? irc_complex_re(b, value) : value, to->element, is_signed);
  if (!real) return NULL;
  IrcValue *imaginary = has_parts ? irc_complex_im(b, value) : irc_const_float(b, to->element, 0);
  return irc_complex_create(b, real, irc_convert_float(b, imaginary, to->element), to);
}

static IrcValue *cast(Machine *m, const IrcType *to, bool is_signed) {
  IrcContext *ctx = m->b.ctx;
  IrcValue *value = IRC_POP(&m->stack);
  if (value->type == to) return value;
  IrcValue *converted = (irc_is_complex_float(to) ? convert_to_complex : convert_number)(&m->b, value, to, is_signed);
  if (!converted)
    irc_parse_error(m->parser, m->op->start, "'%s' op cannot convert %s to %s", m->op->def->name,
                    irc_type_text(ctx, value->type), irc_type_text(ctx, to));
  return converted;
}

static bool casts_signed(const IrcParsedOp *op) {
  const IrcAttr *kind = irc_declared_attr(op->def, op->attrs, "cast");
  return !irc_attr_is(kind, IRC_ATTR_INTEGER) || irc_attr_int(kind) == IRC_TYPE_FN_CAST_SIGNED;
}

// The value that the step leaves on top of the stack.
static IrcValue *run(Machine *m, IrcFormulaStep step) {
  IrcBuilder *b = &m->b;
  IrcValues elements = b->block->arguments;
  IrcValue *out = IRC_LAST(elements);
  switch (step.kind) {
    case IRC_STEP_IN: return elements.items[(size_t)step.number];
    case IRC_STEP_INPUTS:
      for (size_t i = 0; i + 1 < elements.count; i++) IRC_PUSH(&b->ctx->scratch, &m->stack, elements.items[i]);
      return IRC_POP(&m->stack);
    case IRC_STEP_OUT: return out;
    case IRC_STEP_INDEX: return irc_linalg_index(b, (int64_t)step.number);
    case IRC_STEP_I32: return irc_const_int(b, irc_i32_type(b->ctx), (int64_t)step.number);
    case IRC_STEP_F64: return irc_const_float(b, irc_f64_type(b->ctx), step.number);
    case IRC_STEP_CAST: return cast(m, out->type, casts_signed(m->op));
    case IRC_STEP_CAST_UNSIGNED: return cast(m, out->type, false);
    case IRC_STEP_TO_I32: return cast(m, irc_i32_type(b->ctx), true);
    case IRC_STEP_TO_F64: return cast(m, irc_f64_type(b->ctx), true);
    case IRC_STEP_CALL: return call(m, (size_t)step.number);
    default: return call(m, chosen_function(m->op->def, m->op->attrs));
  }
}

void irc_build_formula(IrcParser *p, const IrcParsedOp *op, IrcBlock *body) {
  const IrcFormula *formula = op->def->formula;
  Machine m = {.parser = p, .op = op, .b = {.ctx = p->ctx, .block = body, .loc = body->loc}};
  for (size_t i = 0; i < formula->step_count; i++) {
    IrcValue *value = run(&m, formula->steps[i]);
    IRC_PUSH(&p->ctx->scratch, &m.stack, value);
  }
  irc_linalg_yield(&m.b, m.stack);
}

const IrcAttr *irc_implied_maps(IrcContext *ctx, IrcValues inputs, IrcValue *output) {
  IrcValues operands = irc_values_copy(ctx, inputs);
  IRC_PUSH(&ctx->scratch, &operands, output);
  return irc_array_attr(ctx, irc_pointwise_maps(ctx, operands));
}

static bool try_formula(IrcParser *p, const IrcOp *op, IrcBlock *body) {
  if (setjmp(p->on_error)) return false;
  irc_build_formula(p, &(IrcParsedOp){.def = op->def, .start = p->at, .attrs = (const IrcAttr **)op->attrs}, body);
  return true;
}

IrcStatus irc_imply_body(IrcContext *ctx, IrcOp *op) {
  IrcValues inputs = irc_segment(op, IRC_STRUCTURED_INPUTS), outputs = irc_segment(op, IRC_STRUCTURED_OUTPUTS);
  IRC_TRY(irc_expect_count(ctx, op, "its inputs", inputs.count, irc_formula_input_count(op->def, op->attrs)));
  IRC_TRY(irc_expect_count(ctx, op, "one output", outputs.count, 1));
  if (op->id == IRC_OP_LINALG_ELEMENTWISE && !irc_linalg_elementwise_indexing_maps(op))
    irc_linalg_elementwise_set_indexing_maps(ctx, op, irc_implied_maps(ctx, inputs, outputs.items[0]));
  IrcParser p = {.ctx = ctx, .at = ctx->source.data};
  if (try_formula(&p, op, irc_new_linalg_body(ctx, op->regions[0], inputs, outputs, op->loc))) return IRC_OK;
  IRC_LAST(ctx->diagnostics).loc = op->loc;
  return IRC_FAILED;
}

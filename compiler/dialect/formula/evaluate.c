// Runs the stack machine of ir/formula.h. Nothing is computed: each op that it comes to is built.
#include <math.h>

#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/diagnostic.h"

typedef IRC_LIST(IrcTerm) Terms;

unsigned irc_kind_of(const IrcType *type) {
  if (irc_is_complex(type)) return IRC_KIND_COMPLEX;
  if (irc_is_float(type)) return type->width < 32 ? IRC_KIND_NARROW : type->width == 32 ? IRC_KIND_F32 : IRC_KIND_F64;
  if (irc_is_i1(type)) return IRC_KIND_BOOL;
  if (!irc_is_integer_or_index(type)) return 0;
  return type->signedness == IRC_UNSIGNED ? IRC_KIND_UNSIGNED : IRC_KIND_SIGNED;
}

IrcValue *irc_term_value(IrcEvaluator *e, IrcTerm term) {
  IrcContext *ctx = e->b->ctx;
  const IrcType *type = irc_signless_type(ctx, term.type);
  if (term.value) return irc_with_signedness(e->b, term.value, type);

  double real = term.is_real ? term.real : (double)term.integer;
  if (irc_is_float(type)) return irc_const_float(e->b, type, real);
  if (irc_is_complex_float(type)) {
    IrcAttrs parts = IRC_ATTRS(irc_float_attr(ctx, type->element, real), irc_float_attr(ctx, type->element, 0));
    return irc_complex_constant(e->b, irc_array_attr(ctx, parts), type);
  }
  return irc_is_signless_or_index(type) && !term.is_real ? irc_const_int(e->b, type, term.integer) : NULL;
}

// The innermost function that fails names the problem.
static bool refuse(IrcEvaluator *e, const char *name, Terms arguments) {
  IrcContext *ctx = e->b->ctx;
  IrcTypes types = {0};
  for (size_t i = 0; i < arguments.count; i++)
    if (arguments.items[i].type) IRC_PUSH(&ctx->scratch, &types, arguments.items[i].type);

  const char *dot = strchr(name, '.');
  if (!e->problem)
    e->problem = irc_format(&ctx->scratch, "cannot apply %s to %s", dot ? dot + 1 : name, irc_types_text(ctx, types));
  return false;
}

// The type that a literal among `terms` takes. A bool among them is likelier to be a condition than its peer.
static const IrcType *type_for_literals(Terms terms, const IrcType *otherwise) {
  for (size_t i = 0; i < terms.count; i++)
    if (terms.items[i].type && !irc_is_i1(terms.items[i].type)) return terms.items[i].type;
  return otherwise;
}

static void type_literals(Terms terms, const IrcType *otherwise) {
  // Beside one bool alone, as in `x ^ 1`, a literal is a bool too.
  const IrcType *peer = terms.count == 2 ? terms.items[!terms.items[0].type].type : NULL;
  const IrcType *type = type_for_literals(terms, peer ? peer : otherwise);
  for (size_t i = 0; i < terms.count; i++)
    if (!terms.items[i].type) terms.items[i].type = type;
}

static int64_t enum_value(const IrcOpDef *def, const IrcAttr *const *attrs, size_t position) {
  // An op that is being parsed has not been verified.
  const IrcAttr *attr = attrs[position];
  bool is_valid = irc_attr_is(attr, IRC_ATTR_INTEGER) &&
                  irc_enum_is_valid(def->attrs[position].rule->enumeration, irc_attr_int(attr));
  return is_valid ? irc_attr_int(attr) : def->attrs[position].default_value;
}

static bool guard_holds(const IrcEvaluator *e, const IrcGuard *guard, Terms parameters) {
  if (guard->subject == IRC_PUSH_ATTR) return guard->mask >> enum_value(e->def, e->attrs, guard->position) & 1;
  const IrcType *type = guard->subject == IRC_PUSH_RESULT ? e->result : parameters.items[guard->position].type;
  return type && guard->mask & irc_kind_of(type);
}

static const IrcClause *choose_clause(const IrcEvaluator *e, const IrcFormula *formula, Terms parameters) {
  for (const IrcClause *clause = formula->clauses; clause < formula->clauses + formula->clause_count; clause++) {
    size_t held = 0;
    while (held < clause->guard_count && guard_holds(e, &clause->guards[held], parameters)) held++;
    if (held == clause->guard_count) return clause;
  }
  return NULL;
}

static const IrcType *named_type(IrcContext *ctx, unsigned kind, uint32_t width) {
  if (kind & IRC_KIND_FLOAT) return width == 32 ? irc_f32_type(ctx) : irc_f64_type(ctx);
  if (kind != IRC_KIND_UNSIGNED) return irc_integer_type(ctx, width);
  return irc_intern_type(ctx, &(IrcType){.kind = IRC_TYPE_INTEGER, .width = width, .signedness = IRC_UNSIGNED});
}

// A number that is absent is 0. One whose type the row fixes, such as a count, is a literal.
static IrcTerm attr_term(IrcEvaluator *e, size_t position) {
  IrcContext *ctx = e->b->ctx;
  const IrcAttr *attr = e->attrs[position];
  if (!attr) return (IrcTerm){0};
  if (attr->kind == IRC_ATTR_UNIT) return (IrcTerm){.type = irc_i1_type(ctx), .integer = 1};
  if (e->def->attrs[position].rule->implied_type) return (IrcTerm){.integer = irc_attr_int(attr)};
  if (attr->kind == IRC_ATTR_FLOAT)
    return (IrcTerm){.type = attr->type, .is_real = true, .real = irc_attr_double(attr)};

  const IrcAttr *signless = irc_bits_attr(ctx, irc_signless_type(ctx, attr->type), irc_attr_bits(attr));
  return (IrcTerm){.value = irc_arith_constant(e->b, signless), .type = attr->type};
}

// Null if a constant does not fit its type.
static IrcValue **values_of(IrcEvaluator *e, Terms terms) {
  IrcValue **values = IRC_NEW_ARRAY(&e->b->ctx->scratch, IrcValue *, terms.count + 1);
  for (size_t i = 0; i < terms.count; i++)
    if (!(values[i] = irc_term_value(e, terms.items[i]))) return NULL;
  return values;
}

static bool op_accepts(IrcContext *ctx, const IrcOpDef *def, IrcValue *const *operands) {
  for (size_t i = 0; i < def->operand_count; i++) {
    const IrcGroupDef *group = &def->operands[i];
    const IrcType *source = group->source.kind == IRC_SLOT_OPERAND ? operands[group->source.index]->type : NULL;
    const IrcType *type = operands[i]->type;
    if (group->rule->accepts ? !group->rule->accepts(type) : type != irc_implied_type(ctx, group, source)) return false;
  }
  return true;
}

// A signless result is as signed as the last argument of its type.
static IrcTerm result_term(IrcContext *ctx, IrcValue *value, Terms arguments) {
  IrcTerm term = irc_term(value);
  for (size_t i = 0; !irc_is_i1(value->type) && i < arguments.count; i++)
    if (irc_signless_type(ctx, arguments.items[i].type) == value->type) term.type = arguments.items[i].type;
  return term;
}

static bool build_op(IrcEvaluator *e, const IrcInstruction *call, Terms arguments, IrcTerm *result) {
  IrcContext *ctx = e->b->ctx;
  IrcValue **operands = values_of(e, arguments);
  if (!operands || !op_accepts(ctx, call->op, operands)) return refuse(e, call->op->name, arguments);

  IrcValue *value = irc_build_simple(e->b, call->op, irc_values(operands, arguments.count), NULL);
  for (const IrcSetting *setting = call->settings; setting && setting < call->settings + call->setting_count; setting++)
    value->owner.op->attrs[setting->attr] = irc_enum_attr(ctx, &call->op->attrs[setting->attr], setting->value);
  *result = result_term(ctx, value, arguments);
  return true;
}

static bool call_runtime(IrcEvaluator *e, const char *name, Terms arguments, IrcTerm *result) {
  IrcValue **values = values_of(e, arguments);
  if (!values) return refuse(e, name, arguments);
  *result = irc_term(irc_apply_runtime(e->b, name, irc_values(values, arguments.count), values[0]->type));
  result->type = arguments.items[0].type;
  return true;
}

static bool call_formula(IrcEvaluator *e, const IrcFormula *formula, Terms arguments, IrcTerm *result);

static bool execute(IrcEvaluator *e, const IrcInstruction *in, Terms parameters, Terms *stack, IrcTerm *result) {
  switch (in->opcode) {
    case IRC_PUSH_INTEGER: *result = (IrcTerm){.integer = in->number}; return true;
    case IRC_PUSH_REAL:
      *result = (IrcTerm){.is_real = true, .real = isnan(in->real) ? irc_positive_nan() : in->real};
      return true;
    case IRC_PUSH_ZERO:
      *result = (IrcTerm){.type = named_type(e->b->ctx, in->count, (uint32_t)in->number)};
      return true;
    case IRC_PUSH_PARAMETER: *result = parameters.items[in->number]; return true;
    case IRC_PUSH_LOCAL: *result = stack->items[in->number]; return true;
    case IRC_PUSH_ATTR: *result = attr_term(e, (size_t)in->number); return true;
    case IRC_PUSH_OUT: *result = irc_term(e->out); return true;
    case IRC_PUSH_RESULT: *result = (IrcTerm){.type = e->result}; return true;
    default: break;
  }

  // A chosen function with no arguments written takes the op's inputs.
  bool takes_inputs = in->opcode == IRC_CALL_CHOSEN && !in->count;
  stack->count -= in->count;
  Terms arguments = takes_inputs ? parameters : (Terms){stack->items + stack->count, in->count, 0};
  type_literals(arguments, type_for_literals(parameters, e->result));

  if (in->opcode == IRC_CALL_OP) return build_op(e, in, arguments, result);
  if (in->opcode == IRC_CALL_RUNTIME) return call_runtime(e, in->name, arguments, result);
  if (in->opcode == IRC_CALL_FORMULA) return call_formula(e, in->formula, arguments, result);
  return call_formula(e, in->choices[enum_value(e->def, e->attrs, (size_t)in->number)], arguments, result);
}

static bool call_formula(IrcEvaluator *e, const IrcFormula *formula, Terms arguments, IrcTerm *result) {
  if (formula->builtin) return formula->builtin(e, arguments.items, result) || refuse(e, formula->name, arguments);
  const IrcClause *clause = choose_clause(e, formula, arguments);
  if (!clause) return refuse(e, formula->name, arguments);

  // No instruction leaves the stack more than one higher.
  Terms stack = {IRC_NEW_ARRAY(&e->b->ctx->scratch, IrcTerm, clause->length), 0, clause->length};
  for (const IrcInstruction *in = clause->code; in < clause->code + clause->length; in++) {
    if (!execute(e, in, arguments, &stack, result)) return false;
    stack.items[stack.count++] = *result;
  }
  return true;
}

IrcValue *irc_evaluate(IrcEvaluator *e, const IrcFormula *formula, IrcValues inputs) {
  IrcContext *ctx = e->b->ctx;
  Terms arguments = {0};
  for (size_t i = 0; i < inputs.count; i++) IRC_PUSH(&ctx->scratch, &arguments, irc_term(inputs.items[i]));

  IrcTerm term;
  if (!call_formula(e, formula, arguments, &term)) return NULL;
  if (!term.type) term.type = e->result;

  IrcValue *value = term.value ? term.value : irc_term_value(e, term);
  if (!value) refuse(e, formula->name, arguments);
  bool only_signedness_differs = value && irc_signless_type(ctx, value->type) == irc_signless_type(ctx, e->result);
  return only_signedness_differs ? irc_with_signedness(e->b, value, e->result) : value;
}

IrcValue *irc_compute(IrcBuilder *b, const IrcOp *op, IrcValues inputs, IrcValue *out) {
  IrcContext *ctx = b->ctx;
  IrcEvaluator e = {b, op->def, op->attrs, out, out ? out->type : irc_scalar_of(irc_result(op)->type), NULL};
  IrcValue *value = irc_evaluate(&e, op->def->computes, inputs);
  if (value && value->type == e.result) return value;

  if (!value) irc_op_error(ctx, op, "%s", e.problem);
  else irc_op_error(ctx, op, "gives %s, not %s", irc_type_text(ctx, value->type), irc_type_text(ctx, e.result));
  return NULL;
}

size_t irc_formula_input_count(const IrcOpDef *def, const IrcAttr *const *attrs) {
  const IrcInstruction *first = def->computes->clauses->code;
  if (first->opcode != IRC_CALL_CHOSEN) return def->computes->parameter_count;
  return first->choices[enum_value(def, attrs, (size_t)first->number)]->parameter_count;
}

// The types and constants of tosa, and the checks that most of its ops share.
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/quant/quant.h"
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/dense.h"
#include "compiler/text/parser.h"

enum { WIDEST_INTEGER = 64 };

// !tosa.shape keeps its length in `flags`.

const IrcType *irc_tosa_shape_of_length(IrcContext *ctx, size_t length) {
  return irc_intern_type(
      ctx, &(IrcType){.kind = IRC_TYPE_DIALECT, .def = &irc_tosa_shape_type_def, .flags = (uint32_t)length});
}

size_t irc_tosa_length(const IrcType *shape) {
  return irc_is_tensor(shape) ? (size_t)irc_element_count(shape) : shape->flags;
}

const IrcType *irc_parse_tosa_shape_body(IrcParser *p) {
  irc_expect(p, "<");
  const char *start = p->at;
  int64_t length = irc_parse_int(p);
  if (length < 0 || length > UINT16_MAX) irc_parse_error(p, start, "a shape has from 0 to %d numbers", UINT16_MAX);

  irc_expect(p, ">");
  return irc_tosa_shape_of_length(p->ctx, (size_t)length);
}

void irc_put_tosa_shape_body(IrcText *text, const IrcType *type) { irc_putf(text, "<%zu>", irc_tosa_length(type)); }

// Rules.

const IrcType *irc_tosa_element(IrcContext *ctx, const IrcType *tensor) {
  if (irc_is_tosa_mxint8(tensor->element)) return irc_i8_type(ctx);
  return irc_is_quant_uniform(tensor->element) ? irc_quantization(tensor->element).storage : tensor->element;
}

bool irc_is_tosa_integers(const IrcType *type) {
  if (!irc_is_tensor(type)) return false;
  if (irc_is_quant_uniform(type->element)) return true;
  return irc_is_integer(type->element) && type->element->width && type->element->width <= WIDEST_INTEGER;
}

bool irc_is_tosa_bools(const IrcType *type) { return irc_is_tensor(type) && irc_is_i1(type->element); }
bool irc_is_tosa_floats(const IrcType *type) { return irc_is_tensor(type) && irc_is_float(type->element); }

bool irc_is_tosa_tensor(const IrcType *type) {
  return irc_is_tosa_integers(type) || irc_is_tosa_floats(type) ||
         (irc_is_tensor(type) && irc_is_tosa_mxint8(type->element));
}

bool irc_is_tosa_scalar(const IrcType *type) {
  return irc_is_tosa_tensor(type) && irc_sizes_are_compatible(irc_element_count(type), 1);
}

bool irc_is_tosa_extents(const IrcType *type) { return irc_is_tosa_shape(type); }

bool irc_is_tosa_padding(const IrcType *type) {
  return irc_is_tosa_shape(type) || (irc_is_tosa_integers(type) && irc_element_count(type) != IRC_DYNAMIC);
}

bool irc_is_tosa_number_attr(const IrcAttr *attr) {
  return attr->kind == IRC_ATTR_INTEGER || attr->kind == IRC_ATTR_FLOAT;
}

bool irc_is_tosa_elements_attr(const IrcAttr *attr) { return irc_attr_is_elements(attr) && irc_is_tensor(attr->type); }

// Constants.

const IrcAttr *irc_tosa_constant(const IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  bool is_own = op && (op->id == IRC_OP_TOSA_CONST || op->id == IRC_OP_TOSA_CONST_SHAPE);
  const IrcAttr *elements = is_own ? op->attrs[IRC_TOSA_CONST_VALUES] : irc_constant_of(value);
  return irc_attr_is(elements, IRC_ATTR_DENSE) && irc_is_number(elements->type->element) ? elements : NULL;
}

const IrcAttr *irc_tosa_numbers_attr(IrcContext *ctx, IrcInts numbers) {
  return irc_dense_ints_attr(ctx, irc_tensor_type(ctx, IRC_INTS((int64_t)numbers.count), ctx->index), numbers);
}

static bool have_one_element(IrcContext *ctx, const IrcType *x, const IrcType *y) {
  return irc_signless_type(ctx, irc_tosa_element(ctx, x)) == irc_signless_type(ctx, irc_tosa_element(ctx, y));
}

IrcStatus irc_tosa_const_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcType *given = irc_tosa_const_values(op)->type, *type = irc_result(op)->type;
  if (irc_shapes_are_compatible(given, type) && have_one_element(ctx, given, type)) return IRC_OK;
  return irc_op_error(ctx, op, "has values of type %s, but gives %s", irc_type_text(ctx, given),
                      irc_type_text(ctx, type));
}

// Checks.

IrcStatus irc_tosa_verify_elements(IrcContext *ctx, const IrcOp *op, const char *what, const IrcValue *x,
                                   const IrcValue *y) {
  if (have_one_element(ctx, x->type, y->type)) return IRC_OK;
  return irc_op_error(ctx, op, "needs %s to have one element type, but got %s and %s", what,
                      irc_type_text(ctx, x->type->element), irc_type_text(ctx, y->type->element));
}

IrcStatus irc_tosa_verify_zero_point(IrcContext *ctx, const IrcOp *op, const IrcValue *zero, const IrcValue *tensor) {
  IRC_TRY(irc_tosa_verify_elements(ctx, op, "a tensor and its zero point", tensor, zero));

  const IrcAttr *constant = irc_tosa_constant(zero);
  if (!constant || !irc_is_float(constant->type->element) || irc_element_count(constant->type) != 1) return IRC_OK;
  const IrcAttr *number = irc_bits_attr(ctx, constant->type->element, irc_dense_number(&ctx->scratch, constant, 0));
  return irc_attr_double(number) == 0 ? IRC_OK : irc_op_error(ctx, op, "needs the zero point of a float to be 0");
}

IrcStatus irc_tosa_alike_verify(IrcContext *ctx, const IrcOp *op) {
  if (!op->operand_count) return irc_op_error(ctx, op, "needs at least one operand");

  for (size_t i = 1; i < op->operand_count; i++) {
    bool is_padding = op->id == IRC_OP_TOSA_PAD && i == IRC_TOSA_PAD_PADDING;
    if (!is_padding) IRC_TRY(irc_tosa_verify_elements(ctx, op, "its operands", op->operands[0], op->operands[i]));
  }
  return IRC_OK;
}

IrcStatus irc_tosa_movement_verify(IrcContext *ctx, const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++)
    IRC_TRY(irc_tosa_verify_elements(ctx, op, "its operand and its result", op->operands[0], op->results[i]));
  return IRC_OK;
}

IrcStatus irc_tosa_same_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(irc_tosa_alike_verify(ctx, op));
  return irc_tosa_movement_verify(ctx, op);
}

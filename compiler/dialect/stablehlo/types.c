// The types that stablehlo's ops take, and how loosely they are compared.
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/quant/quant.h"
#include "compiler/dialect/stablehlo/stablehlo.h"

enum {
  WIDEST = 64,
  INEXACT = IRC_KIND_FLOAT | IRC_KIND_COMPLEX,
  NUMBERS = IRC_KIND_INTEGER | INEXACT,
};

bool irc_is_quantized(const IrcType *element) {
  return irc_is_quant_uniform(element) && !irc_quantization(element).block_sizes.count;
}

static bool is_tensor_of(const IrcType *type, unsigned kinds) {
  if (!irc_is_ranked_tensor(type)) return false;
  const IrcType *element = type->element;
  if (irc_is_quantized(element)) return kinds & IRC_KIND_FLOAT;
  if (irc_is_complex(element) && !irc_is_float(element->element)) return false;
  if (irc_is_integer(element) && !irc_is_i1(element) && element->width < 2) return false;
  return irc_kind_of(element) & kinds && (irc_is_complex(element) ? element->element : element)->width <= WIDEST;
}

bool irc_is_hlo_tensor(const IrcType *type) { return is_tensor_of(type, IRC_KIND_BOOL | NUMBERS); }
bool irc_is_hlo_numbers(const IrcType *type) { return is_tensor_of(type, NUMBERS); }
bool irc_is_hlo_signed_numbers(const IrcType *type) { return is_tensor_of(type, IRC_KIND_SIGNED | INEXACT); }
bool irc_is_hlo_bools(const IrcType *type) { return is_tensor_of(type, IRC_KIND_BOOL); }
bool irc_is_hlo_integers(const IrcType *type) {
  return is_tensor_of(type, IRC_KIND_INTEGER) && !irc_is_index(type->element);
}
bool irc_is_hlo_bits(const IrcType *type) { return irc_is_hlo_bools(type) || irc_is_hlo_integers(type); }
bool irc_is_hlo_floats(const IrcType *type) { return is_tensor_of(type, IRC_KIND_FLOAT); }
bool irc_is_hlo_inexact(const IrcType *type) { return is_tensor_of(type, INEXACT); }
bool irc_is_hlo_scalar(const IrcType *type) { return irc_is_hlo_tensor(type) && !irc_type_rank(type); }
bool irc_is_hlo_index(const IrcType *type) { return is_tensor_of(type, IRC_KIND_INTEGER) && !irc_type_rank(type); }
bool irc_is_hlo_shape(const IrcType *type) {
  return is_tensor_of(type, IRC_KIND_INTEGER) && irc_type_rank(type) == 1 && irc_has_static_shape(type);
}

bool irc_is_hlo_value(const IrcType *type) {
  if (!irc_is_tuple(type)) return irc_is_hlo_tensor(type) || irc_is_stablehlo_token(type);
  for (size_t i = 0; i < type->members.count; i++)
    if (!irc_is_hlo_value(type->members.items[i])) return false;
  return true;
}

bool irc_is_elements_attr(const IrcAttr *attr) { return irc_attr_is_elements(attr); }

const IrcType *irc_hlo_scalar_type(IrcContext *ctx, const IrcType *element) {
  return irc_tensor_type(ctx, (IrcInts){0}, element);
}

// Comparing types.

bool irc_hlo_elements_match(const IrcType *x, const IrcType *y) {
  return x == y || (irc_is_quantized(x) && irc_is_quantized(y));
}

static bool all_match(IrcTypes x, IrcTypes y) {
  for (size_t i = 0; x.count == y.count && i < x.count; i++)
    if (!irc_hlo_types_match(x.items[i], y.items[i])) return false;
  return x.count == y.count;
}

bool irc_hlo_types_match(const IrcType *x, const IrcType *y) {
  if (x == y) return true;
  if (irc_is_tuple(x) && irc_is_tuple(y)) return all_match(x->members, y->members);
  return irc_is_tensor(x) && irc_is_tensor(y) && irc_hlo_elements_match(x->element, y->element) &&
         irc_shapes_are_compatible(x, y);
}

IrcStatus irc_hlo_expect_types(IrcContext *ctx, const IrcOp *op, const char *what, IrcValues actual,
                               IrcTypes expected) {
  return all_match(irc_types_of(ctx, actual), expected) ? IRC_OK : irc_expect_types(ctx, op, what, actual, expected);
}

IrcStatus irc_hlo_expect_element(IrcContext *ctx, const IrcOp *op, const char *what, const IrcValue *tensor,
                                 const IrcType *element) {
  if (irc_hlo_elements_match(tensor->type->element, element)) return IRC_OK;
  return irc_op_error(ctx, op, "needs %s to have elements of %s, but got %s", what, irc_type_text(ctx, element),
                      irc_type_text(ctx, tensor->type));
}

IrcStatus irc_hlo_expect_shape(IrcContext *ctx, const IrcOp *op, const char *what, const IrcValue *tensor,
                               IrcInts shape) {
  const IrcType *expected = irc_tensor_type(ctx, shape, tensor->type->element);
  if (irc_shapes_are_compatible(tensor->type, expected)) return IRC_OK;
  return irc_op_error(ctx, op, "needs %s to be %s, but got %s", what, irc_type_text(ctx, expected),
                      irc_type_text(ctx, tensor->type));
}

// The indices, elements and arrays that an IrcCode computes with.
#include "compiler/dialect/complex_ops.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/sparse/code.h"

// Indices.

IrcValue *irc_scale_index(IrcCode *c, IrcValue *x, size_t factor, size_t addend) {
  if (factor != 1) x = irc_multiply_indices(&c->b, x, irc_const_index(&c->b, (int64_t)factor));
  return addend ? irc_add_indices(&c->b, x, irc_const_index(&c->b, (int64_t)addend)) : x;
}

IrcValue *irc_quotient(IrcCode *c, IrcValue *x, int64_t divisor) {
  int64_t known;
  if (irc_match_int(x, &known)) return irc_const_index(&c->b, known / divisor);
  return divisor == 1 ? x : irc_arith_divui(&c->b, x, irc_const_index(&c->b, divisor));
}

IrcValue *irc_remainder(IrcCode *c, IrcValue *x, int64_t divisor) {
  return irc_arith_remui(&c->b, x, irc_const_index(&c->b, divisor));
}

// Elements.

static IrcValue *signless(IrcCode *c, IrcValue *x) {
  return irc_with_signedness(&c->b, x, irc_signless_type(c->ctx, x->type));
}

IrcValue *irc_zero_element(IrcCode *c, const IrcType *type) {
  if (!irc_is_complex(type)) return irc_zero_of(&c->b, type);
  IrcValue *zero = irc_zero_of(&c->b, type->element);
  return irc_complex_create(&c->b, zero, zero, type);
}

IrcValue *irc_is_nonzero(IrcCode *c, IrcValue *element) {
  element = signless(c, element);
  IrcValue *zero = irc_zero_element(c, element->type);
  if (irc_is_complex(element->type)) return irc_complex_neq(&c->b, element, zero);
  return irc_is_float(element->type) ? irc_arith_cmpf(&c->b, element, zero, IRC_CMPF_UNE)
                                     : irc_arith_cmpi(&c->b, element, zero, IRC_CMPI_NE);
}

IrcValue *irc_sum_of_elements(IrcCode *c, IrcValue *x, IrcValue *y) {
  const IrcType *type = x->type;
  if (irc_is_complex(type)) return irc_complex_add(&c->b, x, y);
  if (irc_is_float(type)) return irc_arith_addf(&c->b, x, y);
  if (irc_is_i1(type)) return irc_arith_ori(&c->b, x, y);

  x = signless(c, x);
  y = signless(c, y);
  return irc_with_signedness(&c->b, irc_arith_addi(&c->b, x, y), type);
}

static bool is_signed(const IrcType *type) { return type->signedness != IRC_UNSIGNED && !irc_is_i1(type); }

static IrcValue *convert_number(IrcCode *c, IrcValue *number, const IrcType *type) {
  const IrcType *from = number->type, *to = irc_signless_type(c->ctx, type), *i64 = irc_i64_type(c->ctx);
  if (irc_is_float(from) && irc_is_float(to)) return irc_convert_float(&c->b, number, to);

  number = signless(c, number);
  if (irc_is_float(to)) {
    if (irc_is_index(from)) number = irc_convert_int(&c->b, number, i64, true);
    return (is_signed(from) ? irc_arith_sitofp : irc_arith_uitofp)(&c->b, number, to);
  }
  if (irc_is_float(from))
    number = (is_signed(type) ? irc_arith_fptosi : irc_arith_fptoui)(&c->b, number, irc_is_index(to) ? i64 : to);
  return irc_with_signedness(&c->b, irc_convert_int(&c->b, number, to, is_signed(from)), type);
}

IrcValue *irc_convert_element(IrcCode *c, IrcValue *element, const IrcType *type) {
  if (element->type == type) return element;

  bool was_complex = irc_is_complex(element->type);
  IrcValue *real = was_complex ? irc_complex_re(&c->b, element) : element;
  if (!irc_is_complex(type)) return convert_number(c, real, type);

  real = convert_number(c, real, type->element);
  IrcValue *imaginary = was_complex ? convert_number(c, irc_complex_im(&c->b, element), type->element)
                                    : irc_zero_element(c, type->element);
  return irc_complex_create(&c->b, real, imaginary, type);
}

// Arrays.

const IrcType *irc_array_type(IrcContext *ctx, const IrcType *element) {
  return irc_tensor_type(ctx, IRC_INTS(IRC_DYNAMIC), element);
}

IrcValue *irc_new_array(IrcCode *c, const IrcType *element, IrcValue *length) {
  return irc_tensor_empty(&c->b, IRC_VALUES(length), irc_array_type(c->ctx, element));
}

IrcValue *irc_zeroed_array(IrcCode *c, const IrcType *element, IrcValue *length) {
  IrcValue *zero = irc_zero_element(c, element);
  return irc_fill(&c->b, zero, irc_new_array(c, element, length));
}

IrcValue *irc_array_length(IrcCode *c, IrcValue *array) { return irc_tensor_dim(&c->b, array, c->zero); }

IrcValue *irc_subarray(IrcCode *c, IrcValue *array, IrcValue *start, IrcValue *length) {
  return irc_tensor_extract_slice(&c->b, array, IRC_VALUES(start), IRC_VALUES(length), IRC_NO_VALUES,
                                  IRC_INTS(IRC_DYNAMIC), IRC_INTS(IRC_DYNAMIC), IRC_INTS(1), array->type);
}

IrcValue *irc_item(IrcCode *c, IrcValue *array, IrcValue *at) {
  return irc_tensor_extract(&c->b, array, IRC_VALUES(at));
}

IrcValue *irc_index_item(IrcCode *c, IrcValue *array, IrcValue *at) {
  return irc_convert_int(&c->b, irc_item(c, array, at), c->ctx->index, false);
}

void irc_set_item(IrcCode *c, IrcValue **array, IrcValue *at, IrcValue *item) {
  if (irc_is_index(item->type)) item = irc_convert_int(&c->b, item, (*array)->type->element, false);
  *array = irc_tensor_insert(&c->b, item, *array, IRC_VALUES(at));
}

static void set_first_items(IrcCode *c, IrcValue **array, IrcValue *items) {
  IrcValue *length = irc_array_length(c, items);
  *array = irc_tensor_insert_slice(&c->b, items, *array, IRC_NO_VALUES, IRC_VALUES(length), IRC_NO_VALUES, IRC_INTS(0),
                                   IRC_INTS(IRC_DYNAMIC), IRC_INTS(1));
}

void irc_reserve(IrcCode *c, IrcValue **array, IrcValue *length) {
  IrcValue *old = *array, *capacity = irc_array_length(c, old);
  irc_open_if(c, irc_below(c, capacity, length));
  *array = irc_new_array(c, old->type->element, irc_arith_maxui(&c->b, length, irc_scale_index(c, capacity, 2, 0)));
  set_first_items(c, array, old);
  irc_close_scope(c);
}

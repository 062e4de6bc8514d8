// A function that a host may call or define is on the boundary: there, integers have C's signed types.
// Several results travel in a struct.
#include "compiler/emit/emitter.h"

static const IrcAttr *signature_attr(const IrcOp *function) {
  const IrcAttr *attr = irc_dictionary_get(function->discardable, IRC_SIGNATURE_ATTR);
  return irc_attr_is(attr, IRC_ATTR_TYPE) ? attr : NULL;
}

bool irc_is_on_boundary(const IrcOp *function) { return signature_attr(function) != NULL; }
const IrcType *irc_outer_signature(const IrcOp *function) {
  return irc_is_on_boundary(function) ? signature_attr(function)->type : irc_signature(function);
}

bool irc_returns_struct(const IrcType *signature) {
  return signature->results.count > 1 || (signature->results.count && irc_is_aggregate(signature->results.items[0]));
}

const char *irc_return_c_type(IrcEmitter *e, const IrcType *signature, bool is_on_boundary) {
  if (irc_returns_struct(signature)) return irc_results_c_type(e, signature->results);
  return !signature->results.count
             ? "void"
             : (is_on_boundary ? irc_boundary_c_type : irc_value_c_type)(e, signature->results.items[0]);
}

static bool is_signed_on_boundary(const IrcType *type) {
  return irc_is_integer(type) && type->width != 1 && !irc_is_wide(type) && type->signedness != IRC_UNSIGNED;
}

void irc_put_to_boundary(IrcEmitter *e, const IrcValue *value) {
  if (is_signed_on_boundary(value->type)) irc_put_signed_operand(e, value);
  else irc_put_c_value(e, value);
}

void irc_open_from_boundary(IrcEmitter *e, const IrcType *type) {
  if (type->width != 1) irc_open_mask(e, type);
  if (is_signed_on_boundary(type)) irc_put_cast_to(e, type);
}

void irc_close_from_boundary(IrcEmitter *e, const IrcType *type) {
  if (type->width != 1) irc_close_mask(e, type);
}

void irc_bind_boundary_variable(IrcEmitter *e, const IrcValue *value, const char *name) {
  size_t start = e->out->length;
  irc_open_from_boundary(e, value->type);
  irc_put(e->out, name);
  irc_close_from_boundary(e, value->type);
  irc_variable(value)->text = irc_take_back(e, start);
  if (is_signed_on_boundary(value->type) && value->type->width == irc_container_width(value->type->width))
    irc_variable(value)->signed_text = name;
}

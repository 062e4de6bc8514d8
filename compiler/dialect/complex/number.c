// The syntax of #complex.number.
#include "compiler/dialect/complex_ops.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"

const IrcAttr *irc_parse_complex_number_body(IrcParser *p) {
  irc_expect(p, "<");
  irc_expect(p, ":");
  const char *start = p->at;
  const IrcType *part = irc_parse_type(p), *type = irc_complex_type(p->ctx, part);
  if (!irc_is_float(part)) irc_parse_error(p, start, "expected a float type");

  const IrcAttr *real = irc_parse_attr_of_type(p, part);
  irc_expect(p, ",");
  const IrcAttr *imaginary = irc_parse_attr_of_type(p, part);
  if (real->kind != IRC_ATTR_FLOAT || imaginary->kind != IRC_ATTR_FLOAT)
    irc_parse_error(p, start, "expected two floats");
  irc_expect(p, ">");

  start = p->at;
  if (irc_accept(p, ":") && irc_parse_type(p) != type) irc_parse_error(p, start, "the parts are of another type");
  IrcAttr key = {IRC_ATTR_DIALECT, &irc_complex_number_attr_def, type, .items = IRC_ATTRS(real, imaginary)};
  return irc_intern_attr(p->ctx, &key);
}

void irc_put_complex_number_body(IrcText *text, const IrcAttr *attr) {
  irc_put(text, "<:");
  irc_put_type(text, attr->type->element);
  for (size_t i = 0; i < attr->items.count; i++) {
    irc_put(text, i ? ", " : " ");
    irc_put_bare_attr(text, attr->items.items[i]);
  }
  irc_put(text, ">");
}

#include "compiler/ir/spelling.h"

void irc_put_types(IrcText *text, IrcTypes types) {
  for (size_t i = 0; i < types.count; i++) {
    if (i) irc_put(text, ", ");
    irc_put_type(text, types.items[i]);
  }
}

static void put_enclosed(IrcText *text, const char *open, IrcTypes types, const char *close) {
  irc_put(text, open);
  irc_put_types(text, types);
  irc_put(text, close);
}

void irc_put_result_types(IrcText *text, IrcTypes types) {
  if (types.count == 1 && !irc_is_function(types.items[0])) irc_put_types(text, types);
  else put_enclosed(text, "(", types, ")");
}

static void put_size(IrcText *text, int64_t size) {
  if (size == IRC_DYNAMIC) irc_put_char(text, '?');
  else irc_put_signed(text, size);
}

void irc_put_sizes(IrcText *text, IrcInts sizes) {
  for (size_t i = 0; i < sizes.count; i++) {
    if (i) irc_put(text, ", ");
    put_size(text, sizes.items[i]);
  }
}

static void put_shaped(IrcText *text, const char *open, const IrcType *type) {
  irc_put(text, open);
  if (type->is_unranked) irc_put(text, "*x");
  for (size_t dim = 0; dim < type->shape.count; dim++) {
    bool is_scalable = dim < 64 && (type->scalable >> dim & 1);
    if (is_scalable) irc_put_char(text, '[');
    put_size(text, type->shape.items[dim]);
    irc_put(text, is_scalable ? "]x" : "x");
  }
  irc_put_type(text, type->element);

  const IrcAttr *parameters[] = {type->layout, type->space};
  for (size_t i = 0; i < IRC_COUNT(parameters); i++) {
    if (!parameters[i]) continue;
    irc_put(text, ", ");
    irc_put_attr(text, parameters[i]);
  }
  irc_put_char(text, '>');
}

void irc_put_type(IrcText *text, const IrcType *type) {
  switch (type->kind) {
    case IRC_TYPE_INTEGER:
      irc_put(text, type->signedness == IRC_SIGNED ? "si" : type->signedness == IRC_UNSIGNED ? "ui" : "i");
      irc_put_unsigned(text, type->width);
      break;
    case IRC_TYPE_INDEX: irc_put(text, "index"); break;
    case IRC_TYPE_FLOAT: irc_put(text, type->format->name); break;
    case IRC_TYPE_NONE: irc_put(text, "none"); break;
    case IRC_TYPE_COMPLEX: put_enclosed(text, "complex<", IRC_TYPES(type->element), ">"); break;
    case IRC_TYPE_TUPLE: put_enclosed(text, "tuple<", type->members, ">"); break;
    case IRC_TYPE_FUNCTION:
      put_enclosed(text, "(", type->members, ") -> ");
      irc_put_result_types(text, type->results);
      break;
    case IRC_TYPE_VECTOR: put_shaped(text, "vector<", type); break;
    case IRC_TYPE_TENSOR: put_shaped(text, "tensor<", type); break;
    case IRC_TYPE_MEMREF: put_shaped(text, "memref<", type); break;
    case IRC_TYPE_DIALECT:
      irc_putf(text, "!%s", type->def->name);
      if (type->def->print) type->def->print(text, type);
      else if (type->members.count) put_enclosed(text, "<", type->members, ">");
      break;
    case IRC_TYPE_OPAQUE: irc_put_str(text, type->text); break;
  }
}

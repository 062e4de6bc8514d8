// The syntax of the py dialect's attributes.
#include "compiler/dialect/py/objects.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"

bool irc_is_py_value_attr(const IrcAttr *attr) {
  return attr->def && irc_str_starts_with(irc_str(attr->def->name), "py.");
}
bool irc_is_py_global_value_attr(const IrcAttr *attr) { return irc_attr_is_py_global_value(attr); }

static const IrcAttr *parse_value(IrcParser *p) {
  const char *start = p->at;
  const IrcAttr *attr = irc_parse_attr(p);
  if (!irc_is_py_value_attr(attr)) irc_parse_error(p, start, "expected a Python constant, such as #py.int<1>");
  return attr;
}

static const IrcAttr *parse_object(IrcParser *p) {
  const char *start = p->at;
  const IrcAttr *attr = parse_value(p);
  if (irc_attr_is_py_unbound(attr)) irc_parse_error(p, start, "expected an object, and not #py.unbound");
  return attr;
}

static const IrcAttr *finish(IrcParser *p, const IrcDialectAttrDef *def, IrcAttr fields) {
  irc_expect(p, ">");
  return irc_py_attr(p->ctx, def, fields);
}

const IrcAttr *irc_parse_py_unbound_body(IrcParser *p) { return irc_py_unbound_attr(p->ctx); }
void irc_put_py_unbound_body(IrcText *text, const IrcAttr *attr) { (void)text, (void)attr; }

const IrcAttr *irc_parse_py_int_body(IrcParser *p) {
  bool has_point;
  irc_expect(p, "<");
  const char *digits = p->at + (*p->at == '-');
  size_t width = 4 * (size_t)(irc_scan_number(digits, &has_point) - digits) + 8;
  if (has_point) irc_expected(p, "an integer");
  IrcInt value = irc_parse_number(p, irc_integer_type(p->ctx, (uint32_t)irc_min(width, IRC_MAX_INTEGER_WIDTH)));
  IrcText decimal = irc_text(p->ctx->heap);
  irc_put_int(&decimal, value, true);
  return finish(p, &irc_py_int_attr_def, (IrcAttr){.bytes = irc_text_finish(&decimal, &p->ctx->scratch)});
}
void irc_put_py_int_body(IrcText *text, const IrcAttr *attr) { irc_putf(text, "<%s>", attr->bytes.data); }

const IrcAttr *irc_parse_py_bool_body(IrcParser *p) {
  irc_expect(p, "<");
  bool value = irc_accept(p, "True");
  if (!value && !irc_accept(p, "False")) irc_expected(p, "True or False");
  irc_expect(p, ">");
  return irc_py_bool_attr(p->ctx, value);
}
void irc_put_py_bool_body(IrcText *text, const IrcAttr *attr) { irc_put(text, attr->number ? "<True>" : "<False>"); }

const IrcAttr *irc_parse_py_float_body(IrcParser *p) {
  irc_expect(p, "<");
  const IrcAttr *value = irc_bits_attr(p->ctx, irc_f64_type(p->ctx), irc_parse_number(p, irc_f64_type(p->ctx)));
  return finish(p, &irc_py_float_attr_def, (IrcAttr){.items = IRC_ATTRS(value)});
}
void irc_put_py_float_body(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '<');
  irc_put_bare_attr(text, attr->items.items[0]);
  irc_put_char(text, '>');
}

const IrcAttr *irc_parse_py_str_body(IrcParser *p) {
  irc_expect(p, "<");
  return finish(p, &irc_py_str_attr_def, (IrcAttr){.bytes = irc_parse_string(p)});
}
void irc_put_py_str_body(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '<');
  irc_put_quoted(text, attr->bytes);
  irc_put_char(text, '>');
}

static const IrcAttr *parse_sequence(IrcParser *p, const IrcDialectAttrDef *def, const char *open, const char *close) {
  IrcAttrs items = {0};
  irc_expect(p, "<");
  irc_expect(p, open);
  while (irc_list_continues(p, items.count, close)) IRC_PUSH(&p->ctx->scratch, &items, parse_value(p));
  return finish(p, def, (IrcAttr){.items = items});
}

static void put_items(IrcText *text, const IrcAttr *attr, const char *open, const char *close) {
  irc_put(text, open);
  for (size_t i = 0; i < attr->items.count; i++) {
    if (i) irc_put(text, irc_attr_is_py_dict(attr) && i % 2 ? " to " : ", ");
    irc_put_attr(text, attr->items.items[i]);
  }
  irc_put(text, close);
}

const IrcAttr *irc_parse_py_tuple_body(IrcParser *p) { return parse_sequence(p, &irc_py_tuple_attr_def, "(", ")"); }
void irc_put_py_tuple_body(IrcText *text, const IrcAttr *attr) { put_items(text, attr, "<(", ")>"); }
const IrcAttr *irc_parse_py_list_body(IrcParser *p) { return parse_sequence(p, &irc_py_list_attr_def, "[", "]"); }
void irc_put_py_list_body(IrcText *text, const IrcAttr *attr) { put_items(text, attr, "<[", "]>"); }

// Of equal keys, the first stays, with the last value.
const IrcAttr *irc_parse_py_dict_body(IrcParser *p) {
  IrcArena *arena = &p->ctx->scratch;
  IrcAttrs items = {0};
  IrcTable positions = {.arena = arena};
  irc_expect(p, "<");
  irc_expect(p, "{");
  while (irc_list_continues(p, items.count, "}")) {
    const char *start = p->at;
    const IrcAttr *key = parse_value(p);
    if (!irc_py_is_integer(key) && !irc_attr_is_py_float(key) && !irc_attr_is_py_str(key))
      irc_parse_error(p, start, "the key of a constant dict must be an anonymous number or string");
    irc_expect(p, "to");
    const IrcAttr *value = parse_value(p), *normal = irc_py_normal_key(p->ctx, key);
    const size_t *earlier = irc_map_get(&positions, normal);
    if (earlier) {
      items.items[*earlier] = value;
      continue;
    }
    IRC_PUSH(arena, &items, key);
    irc_map_put(&positions, normal, irc_arena_copy(arena, &items.count, 1, sizeof items.count));
    IRC_PUSH(arena, &items, value);
  }
  return finish(p, &irc_py_dict_attr_def, (IrcAttr){.items = items});
}
void irc_put_py_dict_body(IrcText *text, const IrcAttr *attr) { put_items(text, attr, "<{", "}>"); }

static const IrcAttr *parse_slots(IrcParser *p) {
  const char *start = p->at;
  const IrcAttr *slots = irc_parse_attr(p);
  bool fits = slots->kind == IRC_ATTR_DICTIONARY;
  for (size_t i = 1; fits && i < slots->items.count; i += 2) fits = irc_is_py_value_attr(slots->items.items[i]);
  if (!fits) irc_parse_error(p, start, "expected a dictionary of Python constants");
  return slots;
}

static const IrcAttr *parse_slot_names(IrcParser *p) {
  const char *start = p->at;
  const IrcAttr *names = *start == '<' ? irc_parse_py_tuple_body(p) : parse_value(p);
  bool fits = irc_attr_is_py_tuple(names);
  for (size_t i = 0; fits && i < names->items.count; i++) fits = irc_attr_is_py_str(names->items.items[i]);
  if (!fits) irc_parse_error(p, start, "expected a #py.tuple of #py.str");
  return names;
}

typedef struct {
  const char *key;
  const IrcAttr *(*parse)(IrcParser *p);
} Parameter;

// `key = value, ...`, as a dictionary. The table ends with a null key.
static const IrcAttr *parse_parameters(IrcParser *p, const Parameter *parameters, const char *what) {
  const IrcAttr *given = NULL;
  do {
    const char *start = p->at;
    const Parameter *parameter = parameters;
    while (parameter->key && !irc_accept(p, parameter->key)) parameter++;
    if (!parameter->key) irc_expected(p, what);
    if (irc_dictionary_get(given, parameter->key)) irc_parse_error(p, start, "'%s' is given twice", parameter->key);
    irc_expect(p, "=");
    given = irc_dictionary_with(p->ctx, given, parameter->key, parameter->parse(p));
  } while (irc_accept(p, ","));
  return given;
}

static void put_parameters(IrcText *text, const IrcAttr *attr, const char *first_separator) {
  IrcAttrs entries = attr->items.items[0]->items;
  for (size_t i = 0; i < entries.count; i += 2) {
    irc_put(text, i ? ", " : first_separator);
    irc_put_entry(text, entries.items[i]->bytes, entries.items[i + 1]);
  }
}

static const IrcAttr *no_entries(IrcParser *p) { return irc_dictionary_attr(p->ctx, (IrcAttrs){0}); }

const IrcAttr *irc_parse_py_function_body(IrcParser *p) {
  static const Parameter parameters[] = {
      {"qual_name", parse_value}, {"defaults", parse_value}, {"kw_defaults", parse_value}, {"dict", parse_value}, {0}};
  irc_expect(p, "<");
  const IrcAttr *code = irc_symbol_attr(p->ctx, irc_parse_symbol_name(p));
  const IrcAttr *given =
      irc_accept(p, ",") ? parse_parameters(p, parameters, "qual_name, defaults, kw_defaults or dict") : no_entries(p);
  return finish(p, &irc_py_function_attr_def, (IrcAttr){.items = IRC_ATTRS(given, code)});
}
void irc_put_py_function_body(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '<');
  irc_put_attr(text, attr->items.items[1]);
  put_parameters(text, attr, ", ");
  irc_put_char(text, '>');
}

const IrcAttr *irc_parse_py_type_body(IrcParser *p) {
  static const Parameter parameters[] = {
      {"mro_tuple", parse_object}, {"instance_slots", parse_slot_names}, {"slots", parse_slots}, {0}};
  if (!irc_accept(p, "<") || irc_accept(p, ">"))
    return irc_py_attr(p->ctx, &irc_py_type_attr_def, (IrcAttr){.items = IRC_ATTRS(no_entries(p))});
  const IrcAttr *given = parse_parameters(p, parameters, "mro_tuple, instance_slots or slots");
  return finish(p, &irc_py_type_attr_def, (IrcAttr){.items = IRC_ATTRS(given)});
}
void irc_put_py_type_body(IrcText *text, const IrcAttr *attr) {
  put_parameters(text, attr, "<");
  if (attr->items.items[0]->items.count) irc_put_char(text, '>');
}

const IrcAttr *irc_parse_py_obj_body(IrcParser *p) {
  irc_expect(p, "<");
  const IrcAttr *type = parse_object(p), *slots = irc_accept(p, ",") ? parse_slots(p) : no_entries(p);
  return finish(p, &irc_py_obj_attr_def, (IrcAttr){.items = IRC_ATTRS(slots, type)});
}
void irc_put_py_obj_body(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '<');
  irc_put_attr(text, attr->items.items[1]);
  if (attr->items.items[0]->items.count) {
    irc_put(text, ", ");
    irc_put_attr(text, attr->items.items[0]);
  }
  irc_put_char(text, '>');
}

static const IrcAttr *parse_initializer(IrcParser *p) {
  irc_expect(p, "=");
  const char *start = p->at;
  const IrcAttr *initializer = parse_object(p);
  if (irc_attr_is_py_global_value(initializer)) irc_parse_error(p, start, "an initializer cannot be a global value");
  return initializer;
}

// Pylir repeats a definition wherever another mentions it. The repeats are read, since a value that is inside one
// may be defined nowhere else, but change nothing.
const IrcAttr *irc_parse_py_global_value_body(IrcParser *p) {
  const IrcAttr *initializer = NULL;
  bool is_const = false;
  irc_expect(p, "<");
  IrcStr name = irc_parse_name(p, "the name of a global value");
  const IrcAttr *value = irc_py_attr(p->ctx, &irc_py_global_value_attr_def, (IrcAttr){.bytes = name});
  while (irc_accept(p, ",")) {
    if (!is_const && irc_accept(p, "const")) is_const = true;
    else if (!initializer && irc_accept(p, "initializer")) initializer = parse_initializer(p);
    else irc_expected(p, "'const' or 'initializer', each at most once");
  }
  irc_expect(p, ">");
  if ((is_const || initializer) && !irc_py_contents(value)) {
    IrcAttr definition = {.kind = IRC_ATTR_ARRAY, .number = is_const, .items = {&initializer, initializer != NULL, 0}};
    irc_define_attr(p->ctx, value, irc_intern_attr(p->ctx, &definition));
  }
  return value;
}
void irc_put_py_global_value_body(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '<');
  irc_put_name(text, attr->bytes);
  if (attr->definition && attr->definition->number) irc_put(text, ", const");
  if (irc_py_contents(attr)) {
    irc_put(text, ", initializer = ");
    irc_put_attr(text, irc_py_contents(attr));
  }
  irc_put_char(text, '>');
}

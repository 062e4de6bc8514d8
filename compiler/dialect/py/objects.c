#include "compiler/dialect/py/objects.h"

#include <math.h>

const IrcAttr *irc_py_attr(IrcContext *ctx, const IrcDialectAttrDef *def, IrcAttr fields) {
  fields.kind = IRC_ATTR_DIALECT;
  fields.def = def;
  return irc_intern_attr(ctx, &fields);
}

const IrcAttr *irc_py_unbound_attr(IrcContext *ctx) { return irc_py_attr(ctx, &irc_py_unbound_attr_def, (IrcAttr){0}); }
static const IrcAttr *empty_tuple(IrcContext *ctx) { return irc_py_attr(ctx, &irc_py_tuple_attr_def, (IrcAttr){0}); }

const IrcAttr *irc_py_bool_attr(IrcContext *ctx, bool value) {
  return irc_py_attr(ctx, &irc_py_bool_attr_def, (IrcAttr){.number = value, .bytes = irc_str(value ? "1" : "0")});
}

const IrcAttr *irc_py_int_attr(IrcContext *ctx, int64_t value) {
  IrcStr decimals = irc_str(irc_format(&ctx->scratch, "%lld", (long long)value));
  return irc_py_attr(ctx, &irc_py_int_attr_def, (IrcAttr){.bytes = decimals});
}

const IrcAttr *irc_py_builtin(IrcContext *ctx, const char *name) {
  IrcStr full = irc_str(irc_format(&ctx->scratch, "builtins.%s", name));
  return irc_py_attr(ctx, &irc_py_global_value_attr_def, (IrcAttr){.bytes = full});
}

const IrcAttr *irc_py_empty_dict(IrcContext *ctx) { return irc_py_attr(ctx, &irc_py_dict_attr_def, (IrcAttr){0}); }

const IrcAttr *irc_py_no_keywords(IrcContext *ctx) {
  const IrcAttr *value =
      irc_py_attr(ctx, &irc_py_global_value_attr_def, (IrcAttr){.bytes = irc_str("irc.no_keywords")});
  if (!value->definition) irc_define_attr(ctx, value, irc_array_attr(ctx, IRC_ATTRS(irc_py_empty_dict(ctx))));
  return value;
}

const IrcAttr *irc_py_contents(const IrcAttr *object) {
  if (!irc_attr_is_py_global_value(object)) return irc_attr_is_py_unbound(object) ? NULL : object;
  return object->definition && object->definition->items.count ? object->definition->items.items[0] : NULL;
}

static bool is_list_or_dict(const IrcAttr *contents) {
  if (!irc_attr_is_py_obj(contents)) return irc_attr_is_py_list(contents) || irc_attr_is_py_dict(contents);

  irc_py_layout layout;
  irc_py_layout_of_instances(contents->items.items[1], &layout);
  return layout == IRC_PY_LIST || layout == IRC_PY_DICT;
}

const IrcAttr *irc_py_fixed_contents(const IrcAttr *object) {
  const IrcAttr *contents = irc_py_contents(object);
  bool is_variable = object && object->definition && !object->definition->number;
  return is_variable || is_list_or_dict(contents) ? NULL : contents;
}

uint64_t irc_py_low_bits(const IrcAttr *integer) {
  bool is_negative = integer->bytes.data[0] == '-';
  uint64_t bits = 0;
  for (size_t i = is_negative; i < integer->bytes.length; i++)
    bits = bits * 10 + (uint64_t)(integer->bytes.data[i] - '0');
  return is_negative ? 0 - bits : bits;
}

bool irc_py_is_small_everywhere(const IrcAttr *integer) {
  enum { MOST_DECIMALS = 9 };
  return integer->bytes.length - (integer->bytes.data[0] == '-') <= MOST_DECIMALS;
}

const IrcAttr *irc_py_normal_key(IrcContext *ctx, const IrcAttr *key) {
  IrcStr digits = key->bytes;
  if (irc_attr_is_py_float(key)) {
    double value = irc_attr_double(key->items.items[0]);
    if (!isfinite(value) || value != floor(value)) return key;
    digits = irc_str(value == 0 ? "0" : irc_format(&ctx->scratch, "%.0f", value));
  }
  return irc_attr_is_py_str(key) ? key : irc_py_attr(ctx, &irc_py_int_attr_def, (IrcAttr){.bytes = digits});
}

// Every other attribute is named after its type.
const IrcAttr *irc_py_class_of(IrcContext *ctx, const IrcAttr *object) {
  const IrcAttr *contents = irc_py_contents(object);
  if (irc_attr_is_py_obj(contents)) return contents->items.items[1];
  return contents ? irc_py_builtin(ctx, contents->def->name + strlen("py.")) : NULL;
}

static const IrcAttr *parameter(const IrcAttr *contents, const char *key) {
  return irc_dictionary_get(contents->items.items[0], key);
}

static const IrcAttr *tuple_of_type(IrcContext *ctx, const IrcAttr *type, const char *key) {
  const IrcAttr *contents = irc_py_contents(type);
  if (!irc_attr_is_py_type(contents)) return NULL;
  return parameter(contents, key) ? parameter(contents, key) : empty_tuple(ctx);
}

const IrcAttr *irc_py_mro_of(IrcContext *ctx, const IrcAttr *type) { return tuple_of_type(ctx, type, "mro_tuple"); }
const IrcAttr *irc_py_slot_names_of(IrcContext *ctx, const IrcAttr *type) {
  return tuple_of_type(ctx, type, "instance_slots");
}

static const IrcAttr *function_slot(IrcContext *ctx, const IrcAttr *function, IrcStr name) {
  const IrcAttr *given;
  if (irc_str_is(name, "__qualname__"))
    return (given = parameter(function, "qual_name")) ? given : irc_py_attr(ctx, &irc_py_str_attr_def, (IrcAttr){0});
  if (irc_str_is(name, "__dict__")) return parameter(function, "dict");
  if (!irc_str_is(name, "__defaults__") && !irc_str_is(name, "__kwdefaults__")) return NULL;
  given = parameter(function, irc_str_is(name, "__defaults__") ? "defaults" : "kw_defaults");
  return given ? given : irc_py_builtin(ctx, "None");
}

const IrcAttr *irc_py_initial_slot(IrcContext *ctx, const IrcAttr *object, size_t slot) {
  const IrcAttr *contents = irc_py_contents(object), *value = NULL;
  const IrcAttr *names = irc_py_slot_names_of(ctx, irc_py_class_of(ctx, object));
  if (!names || slot >= names->items.count) return NULL;
  IrcStr name = names->items.items[slot]->bytes;
  if (irc_attr_is_py_function(contents)) value = function_slot(ctx, contents, name);
  if (irc_attr_is_py_type(contents)) value = irc_dictionary_get(parameter(contents, "slots"), name.data);
  if (irc_attr_is_py_obj(contents)) value = parameter(contents, name.data);
  return value ? value : irc_py_unbound_attr(ctx);
}

static bool layout_by_name(const IrcAttr *type, irc_py_layout *layout) {
  static const struct {
    const char *name;
    irc_py_layout layout;
  } builtins[] = {
      {"builtins.type", IRC_PY_TYPE},   {"builtins.float", IRC_PY_FLOAT}, {"builtins.function", IRC_PY_FUNCTION},
      {"builtins.tuple", IRC_PY_TUPLE}, {"builtins.list", IRC_PY_LIST},   {"builtins.str", IRC_PY_STRING},
      {"builtins.dict", IRC_PY_DICT},   {"builtins.int", IRC_PY_INT},     {"builtins.bool", IRC_PY_INT},
  };
  for (size_t i = 0; irc_attr_is_py_global_value(type) && i < IRC_COUNT(builtins); i++) {
    if (!irc_str_is(type->bytes, builtins[i].name)) continue;
    *layout = builtins[i].layout;
    return true;
  }
  return false;
}

bool irc_py_layout_of_instances(const IrcAttr *type, irc_py_layout *layout) {
  const IrcAttr *contents = irc_py_contents(type);
  *layout = IRC_PY_OBJECT;
  if (layout_by_name(type, layout)) return true;
  if (!irc_attr_is_py_type(contents)) return false;
  const IrcAttr *mro = irc_py_contents(parameter(contents, "mro_tuple"));
  for (size_t i = 0; irc_attr_is_py_tuple(mro) && i < mro->items.count; i++)
    if (layout_by_name(mro->items.items[i], layout)) break;
  return true;
}

static size_t named_slots(IrcContext *ctx, const IrcAttr *type) {
  const IrcAttr *names = irc_py_contents(irc_py_slot_names_of(ctx, type));
  return names ? names->items.count : 0;
}

size_t irc_py_slots_of_instances(IrcContext *ctx, const IrcAttr *type) {
  irc_py_layout layout;
  irc_py_layout_of_instances(type, &layout);
  size_t slots = irc_max(named_slots(ctx, type), layout == IRC_PY_FUNCTION ? IRC_PY_FUNCTION_SLOTS : 0);

  const IrcAttr *mro = irc_py_contents(irc_py_mro_of(ctx, type));
  for (size_t i = 0; irc_attr_is_py_tuple(mro) && i < mro->items.count; i++)
    slots = irc_max(slots, named_slots(ctx, mro->items.items[i]));
  return slots;
}

bool irc_py_is_plain_builtin(IrcContext *ctx, const IrcAttr *type, const char *name) {
  return type == irc_py_builtin(ctx, name) && !irc_py_slots_of_instances(ctx, type);
}

bool irc_py_is_position(const IrcValue *index) {
  IRC_FOR_USES(use, index) {
    switch (use->user->id) {
      case IRC_OP_PY_TUPLE_GET_ITEM:
      case IRC_OP_PY_LIST_GET_ITEM:
      case IRC_OP_PY_LIST_SET_ITEM:
      case IRC_OP_PY_LIST_RESIZE: break;
      default: return false;
    }
  }
  return true;
}

const IrcOp *irc_py_init_of(const IrcValue *value) {
  const IrcOp *op = irc_defining_op(value);
  return op && op->def->effects.allocates && op->def->operand_count &&
                 op->def->operands[0].rule->def == &irc_py_mem_memory_type_def
             ? op
             : NULL;
}

IrcOp *irc_py_allocation_of(const IrcOp *init) {
  IrcOp *op = irc_defining_op(init->operands[0]);
  return op && op->def->effects.allocates && op->def->results[0].rule->def == &irc_py_mem_memory_type_def ? op : NULL;
}

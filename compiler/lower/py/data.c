// Constants as static data, laid out as runtime/py/layout.h says. Only those that are asked for are defined.
#include "compiler/dialect/func_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/py/lowering.h"

IrcStr irc_py_link_name(IrcContext *ctx, IrcStr name) {
  IrcText text = irc_text(ctx->heap);
  irc_put(&text, "py_");
  for (size_t i = 0; i < name.length; i++) {
    char c = name.data[i];
    if (irc_is_letter(c) || irc_is_digit(c)) irc_put_char(&text, c);
    else irc_putf(&text, "_%02X", (unsigned char)c);
  }
  return irc_text_finish(&text, &ctx->scratch);
}

static IrcOp *new_global(IrcPyLowering *l, IrcStr name, const IrcType *element, bool is_public) {
  IrcOp *global = irc_low_global(&l->top, irc_fresh_symbol_name(l->ctx, l->program.module, name), element, 1);
  if (!is_public) irc_symbol_make_private(l->ctx, global);
  return global;
}

static const IrcAttr *symbol_of(IrcPyLowering *l, const IrcOp *op) {
  return irc_symbol_attr(l->ctx, irc_symbol_name(op));
}

static const IrcAttr *set_words(IrcPyLowering *l, IrcOp *global, IrcAttrs words) {
  irc_low_global_set_count(l->ctx, global, (int64_t)words.count);
  irc_low_global_set_initial_value(l->ctx, global, irc_array_attr(l->ctx, words));
  return symbol_of(l, global);
}

static const IrcAttr *define_words(IrcPyLowering *l, const char *name, IrcAttrs words) {
  return set_words(l, new_global(l, irc_str(name), irc_low_word_type(l->ctx), false), words);
}

static const IrcAttr *bits(IrcPyLowering *l, uint64_t value) {
  return irc_integer_attr(l->ctx, irc_i64_type(l->ctx), (int64_t)value);
}
static const IrcAttr *small_integer(IrcPyLowering *l, int64_t value) {
  return irc_integer_attr(l->ctx, l->ctx->index, 2 * value + 1);
}
static const IrcAttr *header(IrcPyLowering *l, bool is_writable, uint64_t info) {
  return bits(l, irc_gc_header(is_writable ? IRC_GC_EXTERNAL : IRC_GC_PERMANENT, info));
}
// Of the storage of a list, a dict or a variable, which the program may always write to.
static const IrcAttr *storage_header(IrcPyLowering *l, irc_py_layout layout, size_t capacity) {
  return header(l, true, irc_py_info(layout, 0, capacity));
}
static void add(IrcPyLowering *l, IrcAttrs *words, const IrcAttr *word) { IRC_PUSH(&l->ctx->scratch, words, word); }

static IrcStr magnitude_of(const IrcAttr *integer) {
  return irc_str_from(integer->bytes, integer->bytes.data[0] == '-');
}

// The C name of an anonymous constant shows its kind, and the start of a string.
static IrcStr private_name(IrcPyLowering *l, const IrcAttr *constant) {
  enum { SHOWN = 24 };
  if (irc_attr_is_py_global_value(constant))
    return irc_str(irc_format(&l->ctx->scratch, "py.%s", constant->bytes.data));
  return irc_str(irc_format(&l->ctx->scratch, "%s%s%.*s", constant->def->name, constant->bytes.length ? "." : "", SHOWN,
                            constant->bytes.data));
}

// A builtin with no initializer is made up, unless a library imports it by name.
static bool is_imported(const IrcPyLowering *l, const IrcAttr *constant) {
  const IrcAttr *link_name = irc_map_get(&l->link_names, constant);
  if (irc_py_contents(constant) || irc_str_is((link_name ? link_name : constant)->bytes, "sys.__excepthook__"))
    return false;
  return !irc_str_starts_with(constant->bytes, "builtins.") || (link_name && !l->program.init);
}

const IrcAttr *irc_py_word_for(IrcPyLowering *l, const IrcAttr *constant) {
  IrcContext *ctx = l->ctx;
  if (!constant || irc_attr_is_py_unbound(constant)) return irc_integer_attr(ctx, ctx->index, 0);
  if (irc_attr_is_py_int(constant) && irc_py_is_small_everywhere(constant) &&
      irc_py_is_plain_builtin(ctx, irc_py_builtin(ctx, "int"), "int"))
    return small_integer(l, (int64_t)irc_py_low_bits(constant));

  const IrcAttr *symbol = irc_map_get(&l->objects, constant), *link_name = irc_map_get(&l->link_names, constant);
  if (symbol) return symbol;

  bool is_linked = is_imported(l, constant) || (link_name && irc_py_contents(constant));
  IrcStr name =
      is_linked ? irc_py_link_name(ctx, (link_name ? link_name : constant)->bytes) : private_name(l, constant);
  symbol = symbol_of(l, new_global(l, name, irc_low_word_type(ctx), is_linked));
  irc_map_put(&l->objects, constant, symbol);
  if (!is_imported(l, constant)) IRC_PUSH(l->arena, &l->undefined, constant);
  return symbol;
}

static void add_references(IrcPyLowering *l, IrcAttrs *words, IrcAttrs constants) {
  for (size_t i = 0; i < constants.count; i++) add(l, words, irc_py_word_for(l, constants.items[i]));
}

static void add_digits(IrcPyLowering *l, IrcAttrs *words, const IrcAttr *integer) {
  IrcStr decimals = magnitude_of(integer);
  add(l, words, bits(l, (decimals.length + IRC_PY_DIGIT_DECIMALS - 1) / IRC_PY_DIGIT_DECIMALS));
  add(l, words, bits(l, decimals.length != integer->bytes.length));
  while (decimals.length) {
    IrcAttr digit = {.bytes =
                         irc_str_from(decimals, decimals.length - irc_min(decimals.length, IRC_PY_DIGIT_DECIMALS))};
    add(l, words, bits(l, irc_py_low_bits(&digit)));
    decimals.length -= digit.bytes.length;
  }
}

static const IrcAttr *define_items(IrcPyLowering *l, IrcAttrs items) {
  IrcAttrs words = IRC_ATTRS(storage_header(l, IRC_PY_ITEMS, items.count), bits(l, items.count));
  add_references(l, &words, items);
  return define_words(l, "py.items", words);
}

// What py.str_hash gives for a string, and py.object_hash for a number.
static uint64_t hash_of_key(IrcContext *ctx, const IrcAttr *key) {
  if (irc_attr_is_py_str(key)) return irc_py_hash_bytes(key->bytes.data, key->bytes.length);
  key = irc_py_normal_key(ctx, key);
  return irc_py_is_integer(key) ? irc_py_low_bits(key) : irc_attr_bits(key->items.items[0]).low;
}

static const IrcAttr *define_table(IrcPyLowering *l, IrcAttrs entries) {
  size_t count = entries.count / 2, capacity = 1;
  while (capacity < count) capacity *= 2;
  size_t index_words = irc_py_index_words(capacity), *index = IRC_NEW_ARRAY(&l->ctx->scratch, size_t, index_words);
  IrcAttrs words = IRC_ATTRS(storage_header(l, IRC_PY_TABLE, capacity), bits(l, count), bits(l, count));

  for (size_t i = 0; i < count; i++) {
    uint64_t hash = hash_of_key(l->ctx, entries.items[2 * i]);
    l->has_wide_hashes |= hash > INT32_MAX;
    add(l, &words, bits(l, hash));
    add_references(l, &words, (IrcAttrs){entries.items + 2 * i, 2, 0});
    if (!index_words) continue;
    size_t probe = irc_py_first_probe(hash, index_words);
    while (index[probe]) probe = (probe + 1) % index_words;
    index[probe] = i + 1;
  }

  while (words.count < IRC_PY_ENTRIES_AT + capacity * IRC_PY_ENTRY_WORDS) add(l, &words, bits(l, 0));
  for (size_t i = 0; i < index_words; i++) add(l, &words, bits(l, index[i]));
  return define_words(l, "py.table", words);
}

// The code of sys.__excepthook__(type, exception, traceback).
static const IrcAttr *define_excepthook(IrcPyLowering *l) {
  IrcContext *ctx = l->ctx;
  const IrcType *type =
      irc_function_type(ctx, IRC_TYPES(l->reference, l->reference, l->reference), IRC_TYPES(l->reference));
  IrcOp *function =
      irc_func_func(&l->top, irc_fresh_symbol_name(ctx, l->program.module, irc_str("py.excepthook")), type);
  irc_symbol_make_private(ctx, function);
  l->b = irc_builder_at(&l->top, irc_block_new(ctx, function->regions[0], type->members), NULL);
  IrcValue *arguments = l->b.block->arguments.items[1], *second = irc_const_index(&l->b, 1);
  IrcValue *exception = irc_call_runtime(&l->b, "irc_py_tuple_item", IRC_VALUES(arguments, second), l->reference);
  irc_call_runtime(&l->b, "irc_py_report", IRC_VALUES(exception), NULL);
  irc_func_return(&l->b, IRC_VALUES(irc_py_static_object(l, irc_py_builtin(ctx, "None"))));
  return symbol_of(l, function);
}

// For a global value that has no initializer, and is not imported.
static const IrcAttr *stand_in(IrcPyLowering *l, const IrcAttr *value) {
  IrcContext *ctx = l->ctx;
  const IrcAttr *nothing = irc_dictionary_attr(ctx, (IrcAttrs){0});
  if (!irc_str_starts_with(value->bytes, "builtins."))
    return irc_py_attr(ctx, &irc_py_function_attr_def, (IrcAttr){.items = IRC_ATTRS(nothing, define_excepthook(l))});
  if (value == irc_py_builtin(ctx, "None") || value == irc_py_builtin(ctx, "NotImplemented"))
    return irc_py_attr(ctx, &irc_py_obj_attr_def,
                       (IrcAttr){.items = IRC_ATTRS(nothing, irc_py_builtin(ctx, "object"))});
  return irc_py_attr(ctx, &irc_py_type_attr_def, (IrcAttr){.items = IRC_ATTRS(nothing)});
}

typedef struct {
  const IrcAttr *constant, *contents;
  irc_py_layout layout;
  bool is_writable;
} Object;

static const IrcAttr *payload(IrcPyLowering *l, const Object *object) {
  const IrcAttr *contents = object->contents;
  if (irc_attr_is_py_type(contents)) return irc_py_word_for(l, irc_py_mro_of(l->ctx, contents));
  if (irc_attr_is_py_float(contents)) return bits(l, irc_attr_bits(contents->items.items[0]).low);
  if (irc_py_is_integer(contents) && irc_py_is_small_everywhere(contents))
    return small_integer(l, (int64_t)irc_py_low_bits(contents));
  if (irc_py_is_integer(contents) || irc_attr_is_py_str(contents)) return irc_py_word_for(l, object->constant);
  if (irc_attr_is_py_function(contents)) {
    const IrcPyFunction *function = irc_py_function(&l->program, contents->items.items[1]);
    return function ? function->lowered_symbol : contents->items.items[1];
  }
  if (irc_attr_is_py_obj(contents) || !contents->items.count) return bits(l, 0);
  return (irc_attr_is_py_list(contents) ? define_items : define_table)(l, contents->items);
}

// What a type, a string or a large integer has after its slots.
static void add_extras(IrcPyLowering *l, IrcAttrs *words, const Object *object) {
  IrcContext *ctx = l->ctx;
  const IrcAttr *contents = object->contents;

  if (object->layout == IRC_PY_TYPE) {
    irc_py_layout layout;
    irc_py_layout_of_instances(object->constant, &layout);
    uint64_t shape = irc_py_info(layout, irc_py_slots_of_instances(ctx, object->constant), 0);
    add(l, words, irc_py_word_for(l, irc_py_slot_names_of(ctx, contents)));
    add(l, words, small_integer(l, (int64_t)shape));
  } else if (irc_attr_is_py_str(contents)) {
    add(l, words, bits(l, contents->bytes.length));
    add(l, words, bits(l, hash_of_key(ctx, contents)));
    add(l, words, irc_string_attr(ctx, contents->bytes));
  } else if (irc_py_is_integer(contents) && !irc_py_is_small_everywhere(contents)) {
    add_digits(l, words, contents);
  }
}

static void define_object(IrcPyLowering *l, const IrcAttr *constant) {
  IrcContext *ctx = l->ctx;
  Object object = {constant, irc_py_contents(constant), .is_writable = !irc_py_fixed_contents(constant)};
  if (!object.contents) object.contents = stand_in(l, constant);

  const IrcAttr *type = irc_py_class_of(ctx, object.contents);
  irc_py_layout_of_instances(type, &object.layout);
  IrcAttrs elements = irc_attr_is_py_tuple(object.contents) ? object.contents->items : (IrcAttrs){0};
  size_t slots = irc_py_slots_of_instances(ctx, type);
  size_t count = object.layout == IRC_PY_TYPE ? IRC_PY_TYPE_EXTRAS : elements.count;

  IrcAttrs words = IRC_ATTRS(header(l, object.is_writable, irc_py_info(object.layout, slots, count)));
  add(l, &words, irc_py_word_for(l, type));
  if (object.layout == IRC_PY_TUPLE) add_references(l, &words, elements);
  else add(l, &words, payload(l, &object));
  for (size_t i = 0; i < slots; i++) add(l, &words, irc_py_word_for(l, irc_py_initial_slot(ctx, object.contents, i)));
  add_extras(l, &words, &object);

  const IrcAttr *symbol = irc_py_word_for(l, constant);
  set_words(l, irc_table_lookup(ctx, l->program.module, symbol->items.items[0]), words);
  if (object.is_writable) IRC_PUSH(l->arena, &l->roots, symbol);
}

// One that holds an object is storage for one item.
const IrcAttr *irc_py_define_variable(IrcPyLowering *l, const IrcOp *global, IrcStr name, bool is_public) {
  IrcContext *ctx = l->ctx;
  const IrcType *type = irc_py_global_type(global);
  const IrcAttr *value = irc_py_global_initializer(global);
  IrcOp *lowered = new_global(l, name, irc_is_py_dynamic(type) ? irc_low_word_type(ctx) : type, is_public);
  if (irc_is_py_dynamic(type)) {
    IRC_PUSH(l->arena, &l->roots, symbol_of(l, lowered));
    return set_words(l, lowered, IRC_ATTRS(storage_header(l, IRC_PY_ITEMS, 1), bits(l, 1), irc_py_word_for(l, value)));
  }
  value = irc_is_index(type) ? irc_integer_attr(ctx, type, value ? irc_attr_int(value) : 0)
                             : irc_float_attr(ctx, type, value ? irc_attr_double(value) : 0);
  irc_low_global_set_initial_value(ctx, lowered, irc_splat_attr(ctx, irc_tensor_type(ctx, IRC_INTS(1), type), value));
  return symbol_of(l, lowered);
}

const IrcAttr *irc_py_define_module(IrcPyLowering *l) {
  IrcContext *ctx = l->ctx;
  const IrcAttr *null = irc_py_word_for(l, NULL), *known[IRC_PY_ROOTS] = {[IRC_PY_NEXT_MODULE] = null};
  known[IRC_PY_INT_TYPE] = irc_py_word_for(l, irc_py_builtin(ctx, "int"));
  known[IRC_PY_STR_TYPE] = irc_py_word_for(l, irc_py_builtin(ctx, "str"));
  known[IRC_PY_BOOL_TYPE] = irc_py_word_for(l, irc_py_builtin(ctx, "bool"));
  known[IRC_PY_TUPLE_TYPE] = irc_py_word_for(l, irc_py_builtin(ctx, "tuple"));
  known[IRC_PY_EMPTY_DICT] = irc_py_word_for(l, irc_py_no_keywords(ctx));
  known[IRC_PY_EQ_FUNCTION] = l->program.eq ? l->program.eq->lowered_symbol : null;
  known[IRC_PY_CALL_FUNCTION] = l->program.call ? l->program.call->lowered_symbol : null;

  IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
  while (l->undefined.count) {
    define_object(l, IRC_POP(&l->undefined));
    irc_arena_release(&ctx->scratch, mark);
  }

  IrcAttrs words = {known, IRC_COUNT(known), 0};
  IRC_PUSH_ALL(&ctx->scratch, &words, l->roots);
  add(l, &words, null);
  return define_words(l, "py.module", words);
}

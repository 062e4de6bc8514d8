// The ops on objects, as calls of the runtime. Whatever reads an object is a low.call, and never a low.apply:
// later passes then leave it where it is, and so cannot move it to where the object no longer has a root.
#include "compiler/lower/py/lowering.h"

// A row for an op that is one call with its own operands. An init op then gives its memory.
typedef struct {
  const char *function;
  bool reads_nothing;
} PlainCall;

static const PlainCall PLAIN_CALLS[IRC_OP_COUNT] = {
    [IRC_OP_PY_IS] = {"irc_py_is", true},
    [IRC_OP_PY_IS_UNBOUND_VALUE] = {"irc_py_is_unbound", true},
    [IRC_OP_PY_OBJECT_ID] = {"irc_py_id", true},
    [IRC_OP_PY_OBJECT_HASH] = {"irc_py_int_hash_or_id", false},
    [IRC_OP_PY_GET_SLOT] = {"irc_py_slot", false},
    [IRC_OP_PY_SET_SLOT] = {"irc_py_set_slot", false},
    [IRC_OP_PY_TYPE_MRO] = {"irc_py_mro", false},
    [IRC_OP_PY_TYPE_SLOTS] = {"irc_py_slot_names", false},
    [IRC_OP_PY_TUPLE_LEN] = {"irc_py_tuple_length", false},
    [IRC_OP_PY_TUPLE_GET_ITEM] = {"irc_py_tuple_item", false},
    [IRC_OP_PY_TUPLE_CONTAINS] = {"irc_py_tuple_contains", false},
    [IRC_OP_PY_LIST_LEN] = {"irc_py_list_length", false},
    [IRC_OP_PY_LIST_GET_ITEM] = {"irc_py_item", false},
    [IRC_OP_PY_LIST_SET_ITEM] = {"irc_py_set_item", false},
    [IRC_OP_PY_LIST_RESIZE] = {"irc_py_list_resize", false},
    [IRC_OP_PY_DICT_LEN] = {"irc_py_dict_length", false},
    [IRC_OP_PY_DICT_TRY_GET_ITEM] = {"irc_py_dict_get", false},
    [IRC_OP_PY_DICT_SET_ITEM] = {"irc_py_dict_set", false},
    [IRC_OP_PY_DICT_DEL_ITEM] = {"irc_py_dict_delete", false},
    [IRC_OP_PY_STR_EQUAL] = {"irc_py_str_equal", false},
    [IRC_OP_PY_STR_HASH] = {"irc_py_str_hash", false},
    [IRC_OP_PY_INTR_PRINT] = {"irc_py_str_print", false},
    [IRC_OP_PY_BOOL_TO_I1] = {"irc_py_int_is_true", false},
    [IRC_OP_PY_FLOAT_TO_F64] = {"irc_py_float", false},
    [IRC_OP_PY_IRC_RAISED] = {"irc_py_is_raising", false},
    [IRC_OP_PY_IRC_CATCH] = {"irc_py_catch", false},
    [IRC_OP_PY_MEM_INIT_FLOAT] = {"irc_py_init_float", false},
    [IRC_OP_PY_MEM_INIT_TUPLE_PREPEND] = {"irc_py_init_prepend", false},
    [IRC_OP_PY_MEM_INIT_TUPLE_DROP_FRONT] = {"irc_py_init_drop_front", false},
    [IRC_OP_PY_MEM_INIT_TUPLE_COPY] = {"irc_py_init_copy", false},
    [IRC_OP_PY_MEM_INIT_TUPLE_FROM_LIST] = {"irc_py_init_from_list", false},
    [IRC_OP_PY_MEM_INIT_TYPE] = {"irc_py_init_type", false},
};

// The init ops whose value the runtime makes as a new object of a builtin type.
static const struct {
  const char *function, *type;
} MAKERS[IRC_OP_COUNT] = {
    [IRC_OP_PY_MEM_INIT_INT_SIGNED] = {"irc_py_int_from_signed", "int"},
    [IRC_OP_PY_MEM_INIT_INT_UNSIGNED] = {"irc_py_int_from_unsigned", "int"},
    [IRC_OP_PY_MEM_INIT_INT_ADD] = {"irc_py_int_add", "int"},
    [IRC_OP_PY_MEM_INIT_STR] = {"irc_py_str_join", "str"},
    [IRC_OP_PY_MEM_INIT_STR_FROM_INT] = {"irc_py_int_to_str", "str"},
};

static IrcValue *number(IrcPyLowering *l, size_t value) { return irc_const_index(&l->b, (int64_t)value); }

const char *irc_py_runtime_name(const IrcPyLowering *l, const char *function) {
  static const char *const has_cold_form[] = {
      "type_of",        "type_lookup", "slot", "set_slot", "new",      "new_tuple",   "tuple_length", "tuple_item",
      "tuple_contains", "code",        "mro",  "dict_get", "str_hash", "int_is_true", "int_add",      "int_test"};
  const char *name = function + strlen("irc_py_");

  for (size_t i = 0; l->is_cold && i < IRC_COUNT(has_cold_form); i++)
    if (!strcmp(name, has_cold_form[i])) return irc_format(&l->ctx->scratch, "irc_py_cold_%s", name);
  return function;
}

static IrcValue *call(IrcPyLowering *l, const char *function, IrcValues arguments, const IrcType *result) {
  return irc_call_runtime(&l->b, irc_py_runtime_name(l, function), arguments, result);
}

static void run(IrcPyLowering *l, const char *function, IrcValues arguments) { call(l, function, arguments, NULL); }

// Marks the op that was just built.
static void may_collect(IrcPyLowering *l) { l->b.before->previous->note = irc_py_collects(l); }

static IrcValue *allocate(IrcPyLowering *l, const char *function, IrcValues arguments) {
  IrcValue *object = call(l, function, arguments, l->reference);
  may_collect(l);
  return object;
}

static IrcStatus gives(IrcPyLowering *l, IrcOp *op, IrcValue *result) {
  return irc_lowered_to(&l->b, op, irc_values(&result, result != NULL));
}

IrcValue *irc_py_static_object(IrcPyLowering *l, const IrcAttr *constant) {
  const IrcAttr *word = irc_py_word_for(l, constant);
  if (word->kind == IRC_ATTR_SYMBOL) return irc_low_address_of(&l->b, word, l->reference);
  if (!irc_attr_int(word)) return irc_apply_runtime(&l->b, "irc_py_unbound", IRC_NO_VALUES, l->reference);
  IrcValue *value = irc_const_index(&l->b, (irc_attr_int(word) - 1) / 2);
  return irc_apply_runtime(&l->b, "irc_py_small", IRC_VALUES(value), l->reference);
}

static IrcStatus lower_constant(IrcPyLowering *l, IrcOp *op) {
  return gives(l, op, irc_py_static_object(l, op->attrs[0]));
}

static IrcStatus lower_plain_call(IrcPyLowering *l, IrcOp *op) {
  PlainCall plain = PLAIN_CALLS[op->id];
  if (op->id == IRC_OP_PY_SET_SLOT && op->note & IRC_PY_NEEDS_NO_CHECK) plain.function = "irc_py_fill_slot";

  bool is_init = op->result_count && irc_py_init_of(irc_result(op));
  const IrcType *type = op->result_count && !is_init ? irc_result(op)->type : NULL;
  IrcValue *result = plain.reads_nothing ? irc_apply_runtime(&l->b, plain.function, irc_operands(op), type)
                                         : call(l, plain.function, irc_operands(op), type);
  if (!is_init && (op->def->effects.allocates || irc_has_trait(op, IRC_TRAIT_MAY_RAISE))) may_collect(l);
  return gives(l, op, is_init ? op->operands[0] : result);
}

static IrcStatus lower_type_of(IrcPyLowering *l, IrcOp *op) {
  IrcValue *int_type = irc_py_static_object(l, irc_py_builtin(l->ctx, "int"));
  return gives(l, op, call(l, "irc_py_type_of", IRC_VALUES(op->operands[0], int_type), l->reference));
}

static IrcStatus lower_has_type(IrcPyLowering *l, IrcOp *op) {
  IrcValue *type = irc_py_static_object(l, irc_py_irc_has_type_type_object(op));
  IrcValue *int_type = irc_py_static_object(l, irc_py_builtin(l->ctx, "int"));
  IrcValues arguments = IRC_VALUES(irc_py_irc_has_type_object(op), type, int_type);
  return gives(l, op, call(l, "irc_py_has_type", arguments, irc_result(op)->type));
}

static IrcStatus lower_typed(IrcPyLowering *l, IrcOp *op) { return gives(l, op, irc_py_irc_typed_object(op)); }

static IrcStatus lower_mro_lookup(IrcPyLowering *l, IrcOp *op) {
  const IrcOp *mro = irc_defined_by(irc_py_mro_lookup_object(op), IRC_OP_PY_TYPE_MRO);
  if (!mro || !l->program.common_slots)
    return gives(l, op, call(l, "irc_py_mro_lookup", irc_operands(op), l->reference));

  IrcValue *type = irc_py_type_mro_object(mro);
  if (!irc_defined_by(type, IRC_OP_PY_TYPE_OF)) run(l, "irc_py_expect_type", IRC_VALUES(type));
  IrcValues arguments = IRC_VALUES(type, irc_py_mro_lookup_position(op), number(l, l->program.common_slots));
  return gives(l, op, call(l, "irc_py_type_lookup", arguments, l->reference));
}

static IrcStatus lower_int_to_index(IrcPyLowering *l, IrcOp *op) {
  const char *function = irc_py_is_position(irc_result(op)) ? "irc_py_int_to_position" : "irc_py_int_to_index";
  return gives(l, op, call(l, function, irc_operands(op), l->ctx->index));
}

static IrcStatus lower_int_cmp(IrcPyLowering *l, IrcOp *op) {
  static const size_t outcomes[] = {
      [IRC_PY_COMPARISON_EQ] = IRC_PY_EQUAL,   [IRC_PY_COMPARISON_NE] = IRC_PY_LESS | IRC_PY_GREATER | IRC_PY_UNORDERED,
      [IRC_PY_COMPARISON_LT] = IRC_PY_LESS,    [IRC_PY_COMPARISON_LE] = IRC_PY_LESS | IRC_PY_EQUAL,
      [IRC_PY_COMPARISON_GT] = IRC_PY_GREATER, [IRC_PY_COMPARISON_GE] = IRC_PY_GREATER | IRC_PY_EQUAL,
  };
  IrcValue *wanted = number(l, outcomes[irc_py_int_cmp_pred(op)]);
  IrcValues arguments = IRC_VALUES(irc_py_int_cmp_lhs(op), irc_py_int_cmp_rhs(op), wanted);
  return gives(l, op, call(l, "irc_py_int_test", arguments, irc_result(op)->type));
}

static IrcStatus lower_variable_access(IrcPyLowering *l, IrcOp *op) {
  IrcBuilder *b = &l->b;
  IrcValue *stored = op->operand_count ? op->operands[0] : NULL;
  const IrcType *type = stored ? stored->type : irc_result(op)->type;
  IrcValue *address = irc_low_address_of(b, irc_map_get(&l->variables, op->attrs[0]),
                                         type == l->reference ? type : irc_low_ptr_type(l->ctx, type));
  if (type != l->reference) {
    if (stored) irc_low_store(b, stored, address, IRC_NO_VALUES);
    return gives(l, op, stored ? NULL : irc_low_load(b, address, IRC_NO_VALUES));
  }
  IrcValue *first = number(l, 0);
  if (stored) run(l, "irc_py_set_element", IRC_VALUES(address, first, stored));
  return gives(l, op, stored ? NULL : irc_call_runtime(b, "irc_py_element", IRC_VALUES(address, first), type));
}

// Closures. An object takes one word, and a scalar two, of which the first tells the collector to skip the second.

static bool is_object(const IrcPyLowering *l, const IrcType *type) {
  return type == l->reference || irc_is_py_dynamic(type) || irc_is_py_mem_memory(type);
}

// Moves *at past an argument of that type.
static IrcStatus skip_argument(IrcPyLowering *l, const IrcOp *op, const IrcType *type, size_t *at) {
  *at += is_object(l, type) ? 1 : 2;
  if (is_object(l, type) || (irc_is_number(type) && type->width <= 64)) return IRC_OK;
  return irc_op_error(l->ctx, op, "cannot hold %s in a closure, which takes objects and numbers of up to 64 bits",
                      irc_type_text(l->ctx, type));
}

static IrcStatus lower_closure_arg(IrcPyLowering *l, IrcOp *op) {
  IrcAttrs types = irc_py_function_closure_arg_closure_types(op)->items;
  const IrcType *type = irc_result(op)->type;
  size_t at = 0, end = 0;
  for (size_t i = 0; i <= (size_t)irc_py_function_closure_arg_index(op); i++) {
    at = end;
    IRC_TRY(skip_argument(l, op, types.items[i]->type, &end));
  }

  IrcValues place = IRC_VALUES(op->operands[0], number(l, at));
  if (type == l->reference) return gives(l, op, call(l, "irc_py_captured", place, type));
  IrcValue *address = call(l, "irc_py_scalar", place, irc_low_ptr_type(l->ctx, type));
  return gives(l, op, irc_low_load(&l->b, address, IRC_NO_VALUES));
}

static IrcStatus lower_init_func(IrcPyLowering *l, IrcOp *op) {
  IrcValue *memory = op->operands[0];
  IrcValues closure = irc_py_mem_init_func_closure_args(op);
  const IrcPyFunction *code = irc_py_function(&l->program, op->attrs[0]);
  run(l, "irc_py_init_function",
      IRC_VALUES(memory, irc_low_address_of(&l->b, code->lowered_symbol, irc_signature(code->op))));

  for (size_t i = 0, at = 0; i < closure.count; i++) {
    IrcValue *value = closure.items[i], *position = number(l, at);
    IRC_TRY(skip_argument(l, op, value->type, &at));
    if (value->type == l->reference) {
      run(l, "irc_py_capture", IRC_VALUES(memory, position, value));
      continue;
    }
    const IrcType *pointer = irc_low_ptr_type(l->ctx, value->type);
    IrcValue *address = call(l, "irc_py_add_scalar", IRC_VALUES(memory, position), pointer);
    irc_low_store(&l->b, value, address, IRC_NO_VALUES);
  }
  return gives(l, op, memory);
}

// Allocation.

// What an object's header says of it; see irc_py_info().
typedef struct {
  irc_py_layout layout;
  size_t slots, count;
} Shape;

static IrcValues shape_arguments(IrcPyLowering *l, IrcValues before, Shape shape) {
  IrcValues arguments = irc_values_copy(l->ctx, before);
  IRC_PUSH(&l->ctx->scratch, &arguments, number(l, shape.layout));
  IRC_PUSH(&l->ctx->scratch, &arguments, number(l, shape.slots));
  IRC_PUSH(&l->ctx->scratch, &arguments, number(l, shape.count));
  return arguments;
}

static IrcValue *new_object(IrcPyLowering *l, IrcValue *type, Shape shape) {
  return allocate(l, "irc_py_new", shape_arguments(l, IRC_VALUES(type), shape));
}

static IrcValue *stack_object(IrcPyLowering *l, IrcValue *type, Shape shape) {
  IrcValue *object = irc_low_local(&l->b, (int64_t)irc_py_words(shape.layout, shape.slots, shape.count), l->reference);
  run(l, "irc_py_place", shape_arguments(l, IRC_VALUES(object, type), shape));
  return object;
}

// Of an instance of a constant type. As in irc_py_allocate(), `items` are a tuple's elements, or else a least number
// of slots.
static Shape instance_shape(IrcContext *ctx, const IrcAttr *type, size_t items) {
  Shape shape = {.slots = irc_py_slots_of_instances(ctx, type)};
  irc_py_layout_of_instances(type, &shape.layout);

  if (shape.layout == IRC_PY_TUPLE) shape.count = items;
  else shape.slots = irc_max(shape.slots, items);
  if (shape.layout == IRC_PY_TYPE) shape.count = IRC_PY_TYPE_EXTRAS;
  return shape;
}

static IrcStatus lower_alloc_function(IrcPyLowering *l, IrcOp *op) {
  const IrcAttr *type = irc_py_builtin(l->ctx, "function");
  IrcAttrs closure = irc_py_mem_gc_alloc_function_closure_args_types(op)->items;

  Shape shape = instance_shape(l->ctx, type, 0);
  for (size_t i = 0; i < closure.count; i++) IRC_TRY(skip_argument(l, op, closure.items[i]->type, &shape.count));
  return gives(l, op, new_object(l, irc_py_static_object(l, type), shape));
}

// Whether the one init op of this allocation makes the object by itself.
static bool is_fused(IrcPyLowering *l, const IrcOp *allocation) {
  const IrcValue *memory = irc_result(allocation);
  const char *type = irc_has_one_use(memory) ? MAKERS[memory->first_use->user->id].type : NULL;
  return type && irc_py_is_plain_builtin(l->ctx, irc_constant_of(allocation->operands[0]), type);
}

static IrcStatus lower_alloc_object(IrcPyLowering *l, IrcOp *op) {
  if (is_fused(l, op)) return IRC_OK;

  IrcValue *type = irc_py_mem_gc_alloc_object_type_object(op), *items = irc_py_mem_gc_alloc_object_trailing_items(op);
  int64_t asked;
  if (!irc_match_int(items, &asked) || asked < 0) asked = 0;
  Shape shape = instance_shape(l->ctx, irc_constant_of(type), (size_t)asked);

  // The runtime reads the shape from a type that is not known here, and refuses a size that no header can hold.
  bool is_known = irc_attr_is_py_type(irc_py_contents(irc_constant_of(type)));
  if (!is_known || shape.slots > IRC_PY_MOST_SLOTS)
    return gives(l, op, allocate(l, "irc_py_allocate", irc_operands(op)));

  if (shape.layout != IRC_PY_TUPLE) return gives(l, op, new_object(l, type, shape));
  return gives(l, op, allocate(l, "irc_py_new_tuple", IRC_VALUES(type, number(l, shape.slots), items)));
}

static IrcStatus lower_stack_alloc(IrcPyLowering *l, IrcOp *op) {
  IrcValue *type = irc_py_mem_stack_alloc_object_type_object(op);
  size_t items = (size_t)irc_py_mem_stack_alloc_object_trailing_items(op);
  return gives(l, op, stack_object(l, type, instance_shape(l->ctx, irc_constant_of(type), items)));
}

// Initialisation.

// Returns false unless the memory is allocated here, with a constant type and size.
static bool find_shape(IrcContext *ctx, const IrcValue *memory, Shape *shape) {
  const IrcOp *stack = irc_defined_by(memory, IRC_OP_PY_MEM_STACK_ALLOC_OBJECT);
  const IrcOp *allocation = stack ? stack : irc_defined_by(memory, IRC_OP_PY_MEM_GC_ALLOC_OBJECT);
  const IrcAttr *type = allocation ? irc_constant_of(allocation->operands[0]) : NULL;
  if (!irc_attr_is_py_type(irc_py_contents(type)) || !irc_has_one_use(memory)) return false;

  int64_t items = stack ? irc_py_mem_stack_alloc_object_trailing_items(stack) : -1;
  if (!stack && !irc_match_int(irc_py_mem_gc_alloc_object_trailing_items(allocation), &items)) return false;

  *shape = instance_shape(ctx, type, (size_t)items);
  return items >= 0;
}

bool irc_py_needs_no_check(IrcContext *ctx, const IrcOp *op) {
  Shape shape;
  int64_t slot;

  switch (op->id) {
    case IRC_OP_PY_MEM_INIT_OBJECT:
    case IRC_OP_PY_MEM_INIT_DICT: return find_shape(ctx, op->operands[0], &shape) && shape.layout != IRC_PY_TUPLE;
    case IRC_OP_PY_MEM_INIT_TUPLE:
      return find_shape(ctx, op->operands[0], &shape) && shape.layout == IRC_PY_TUPLE &&
             shape.count == irc_py_mem_init_tuple_initializer(op).count;
    case IRC_OP_PY_MEM_INIT_INT_UNSIGNED:
      return irc_defined_by(irc_py_mem_init_int_unsigned_initializer(op), IRC_OP_PY_TUPLE_LEN) ||
             irc_defined_by(irc_py_mem_init_int_unsigned_initializer(op), IRC_OP_PY_LIST_LEN);
    case IRC_OP_PY_SET_SLOT: {
      const IrcOp *init = irc_defined_by(irc_py_set_slot_object(op), IRC_OP_PY_MEM_INIT_OBJECT);
      return init && find_shape(ctx, init->operands[0], &shape) && shape.layout != IRC_PY_TUPLE &&
             irc_match_int(irc_py_set_slot_position(op), &slot) && (uint64_t)slot < shape.slots;
    }
    default: return false;
  }
}

static void set_each(IrcPyLowering *l, const char *function, IrcValue *object, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) run(l, function, IRC_VALUES(object, number(l, i), values.items[i]));
}

static IrcStatus lower_made_value(IrcPyLowering *l, IrcOp *op) {
  IrcValue *memory = op->operands[0];
  IrcOp *fused = irc_defined_by(memory, IRC_OP_PY_MEM_GC_ALLOC_OBJECT);
  IrcValues arguments = irc_values_from(irc_operands(op), 1);

  IrcValue *parts;
  if (op->id == IRC_OP_PY_MEM_INIT_STR) {
    parts = stack_object(l, irc_py_static_object(l, NULL), (Shape){IRC_PY_TUPLE, .count = arguments.count});
    set_each(l, "irc_py_set_element", parts, arguments);
    arguments = irc_values(&parts, 1);
  }

  // A length always fits a reference, since each item takes more bytes than that has bits to spare.
  IrcValue *value = op->note & IRC_PY_NEEDS_NO_CHECK ? irc_apply_runtime(&l->b, "irc_py_small", arguments, l->reference)
                                                     : allocate(l, MAKERS[op->id].function, arguments);
  if (!fused) run(l, "irc_py_adopt", IRC_VALUES(memory, value));
  gives(l, op, fused ? value : memory);
  if (fused) irc_op_erase(fused);
  return IRC_OK;
}

static IrcStatus lower_init_object(IrcPyLowering *l, IrcOp *op) {
  if (!(op->note & IRC_PY_NEEDS_NO_CHECK)) run(l, "irc_py_init_object", IRC_VALUES(op->operands[0]));
  return gives(l, op, op->operands[0]);
}

static IrcStatus lower_init_tuple(IrcPyLowering *l, IrcOp *op) {
  IrcValues elements = irc_py_mem_init_tuple_initializer(op);
  if (!(op->note & IRC_PY_NEEDS_NO_CHECK))
    run(l, "irc_py_size_tuple", IRC_VALUES(op->operands[0], number(l, elements.count)));
  set_each(l, "irc_py_set_element", op->operands[0], elements);
  return gives(l, op, op->operands[0]);
}

static IrcStatus lower_init_list(IrcPyLowering *l, IrcOp *op) {
  IrcValues items = irc_py_mem_init_list_initializer(op);
  if (items.count) {
    run(l, "irc_py_list_resize", IRC_VALUES(op->operands[0], number(l, items.count)));
    may_collect(l);
  }
  set_each(l, "irc_py_set_item", op->operands[0], items);
  return gives(l, op, op->operands[0]);
}

IrcStatus irc_py_lower_op(IrcPyLowering *l, IrcOp *op) {
  static IrcStatus (*const lowerings[IRC_OP_COUNT])(IrcPyLowering *, IrcOp *) = {
      [IRC_OP_PY_CONSTANT] = lower_constant,
      [IRC_OP_PY_TYPE_OF] = lower_type_of,
      [IRC_OP_PY_IRC_HAS_TYPE] = lower_has_type,
      [IRC_OP_PY_IRC_TYPED] = lower_typed,
      [IRC_OP_PY_MRO_LOOKUP] = lower_mro_lookup,
      [IRC_OP_PY_INT_TO_INDEX] = lower_int_to_index,
      [IRC_OP_PY_INT_CMP] = lower_int_cmp,
      [IRC_OP_PY_LOAD] = lower_variable_access,
      [IRC_OP_PY_STORE] = lower_variable_access,
      [IRC_OP_PY_FUNCTION_CLOSURE_ARG] = lower_closure_arg,
      [IRC_OP_PY_MEM_GC_ALLOC_OBJECT] = lower_alloc_object,
      [IRC_OP_PY_MEM_GC_ALLOC_FUNCTION] = lower_alloc_function,
      [IRC_OP_PY_MEM_STACK_ALLOC_OBJECT] = lower_stack_alloc,
      [IRC_OP_PY_MEM_INIT_OBJECT] = lower_init_object,
      [IRC_OP_PY_MEM_INIT_DICT] = lower_init_object,
      [IRC_OP_PY_MEM_INIT_SET] = lower_init_object,
      [IRC_OP_PY_MEM_INIT_TUPLE] = lower_init_tuple,
      [IRC_OP_PY_MEM_INIT_LIST] = lower_init_list,
      [IRC_OP_PY_MEM_INIT_FUNC] = lower_init_func,
  };
  if (PLAIN_CALLS[op->id].function) return lower_plain_call(l, op);
  if (MAKERS[op->id].function) return lower_made_value(l, op);
  return lowerings[op->id] ? lowerings[op->id](l, op) : IRC_OK;
}

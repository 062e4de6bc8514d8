// Simplifications of the tuples and dicts that carry the arguments of calls.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/py/objects.h"

// A longer constant stays where it is, rather than become an op for each element.
enum { LONGEST_SPELLED_OUT = 16 };

static const IrcAttr *empty_tuple(IrcContext *ctx) { return irc_py_attr(ctx, &irc_py_tuple_attr_def, (IrcAttr){0}); }

IrcValue *irc_py_build_tuple(IrcBuilder *b, IrcValues elements) {
  if (!elements.count) return irc_py_constant(b, empty_tuple(b->ctx));

  IrcValue *type = irc_py_constant(b, irc_py_builtin(b->ctx, "tuple"));
  IrcValue *memory = irc_py_mem_gc_alloc_object(b, type, irc_const_index(b, (int64_t)elements.count));
  return irc_py_mem_init_tuple(b, memory, elements);
}

// Appends the elements of `tuple` from `start` on. Returns false, and builds nothing, if they are not known.
static bool append_elements(IrcBuilder *b, const IrcValue *tuple, size_t start, IrcValues *elements) {
  const IrcOp *init = irc_defined_by(tuple, IRC_OP_PY_MEM_INIT_TUPLE);
  const IrcAttr *constant = irc_py_contents(irc_constant_of(tuple));
  if (!init && !irc_attr_is_py_tuple(constant)) return false;

  size_t length = init ? irc_py_mem_init_tuple_initializer(init).count : constant->items.count;
  if (length > LONGEST_SPELLED_OUT) return false;

  for (size_t i = start; i < length; i++) {
    IrcValue *element =
        init ? irc_py_mem_init_tuple_initializer(init).items[i] : irc_py_constant(b, constant->items.items[i]);
    IRC_PUSH(&b->ctx->scratch, elements, element);
  }
  return true;
}

static bool replace_by_elements(IrcBuilder *b, IrcOp *init, IrcValues elements) {
  const IrcOp *allocation = irc_defined_by(init->operands[0], IRC_OP_PY_MEM_GC_ALLOC_OBJECT);
  const IrcAttr *type = allocation ? irc_constant_of(irc_py_mem_gc_alloc_object_type_object(allocation)) : NULL;
  bool is_empty = !elements.count && irc_py_is_plain_builtin(b->ctx, type, "tuple");

  IrcValue *tuple = is_empty ? irc_py_build_tuple(b, elements) : irc_py_mem_init_tuple(b, init->operands[0], elements);
  irc_replace_op(b, init, IRC_VALUES(tuple));
  return true;
}

bool irc_py_mem_init_tuple_prepend_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValues elements = IRC_VALUES(irc_py_mem_init_tuple_prepend_element(op));
  return append_elements(b, irc_py_mem_init_tuple_prepend_tuple(op), 0, &elements) &&
         replace_by_elements(b, op, elements);
}

bool irc_py_mem_init_tuple_drop_front_simplify(IrcBuilder *b, IrcOp *op) {
  IrcValues elements = {0};
  int64_t count;
  return irc_match_int(irc_py_mem_init_tuple_drop_front_count(op), &count) && count >= 0 &&
         append_elements(b, irc_py_mem_init_tuple_drop_front_tuple(op), (size_t)count, &elements) &&
         replace_by_elements(b, op, elements);
}

void irc_py_never_raises(IrcBuilder *b, IrcOp *op) {
  if (!irc_py_is_caught(op)) return;
  irc_replace_op(b, op->next, IRC_VALUES(irc_arith_constant(b, irc_bool_attr(b->ctx, false))));
}

// For the ops that count, find or delete keys.
bool irc_py_no_keywords_simplify(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  const IrcAttr *dict = irc_constant_of(op->operands[0]);
  if (!irc_attr_is_py_global_value(dict) || dict != irc_py_no_keywords(ctx)) return false;

  IrcValue *nothing = op->id == IRC_OP_PY_DICT_LEN        ? irc_const_index(b, 0)
                      : op->id == IRC_OP_PY_DICT_DEL_ITEM ? irc_arith_constant(b, irc_bool_attr(ctx, false))
                                                          : irc_py_constant(b, irc_py_unbound_attr(ctx));
  irc_py_never_raises(b, op);
  irc_replace_op(b, op, IRC_VALUES(nothing));
  return true;
}

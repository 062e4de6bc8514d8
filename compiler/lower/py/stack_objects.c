// The pass py-stack-objects. An object goes to the stack if it does not escape, and never becomes a block argument or
// a select of its own function. It is then dead whenever its one value is, so a loop cannot carry it round to meet its
// own storage.
#include "compiler/lower/py/escape.h"
#include "compiler/lower/py/passes.h"

enum { MOST_STACK_ITEMS = 32 };

// Integers and strings are made whole by the runtime, and a type is in its own MRO.
static void try_stack(IrcContext *ctx, const IrcOp *init) {
  static const int64_t keywords[IRC_PY_INT + 1] = {
      [IRC_PY_OBJECT] = IRC_PY_MEM_LAYOUT_OBJECT, [IRC_PY_FLOAT] = IRC_PY_MEM_LAYOUT_FLOAT,
      [IRC_PY_TUPLE] = IRC_PY_MEM_LAYOUT_TUPLE,   [IRC_PY_FUNCTION] = IRC_PY_MEM_LAYOUT_FUNCTION,
      [IRC_PY_LIST] = IRC_PY_MEM_LAYOUT_LIST,     [IRC_PY_DICT] = IRC_PY_MEM_LAYOUT_DICT};

  const IrcValue *object = irc_result(init);
  IrcOp *allocation = irc_defined_by(init->operands[0], IRC_OP_PY_MEM_GC_ALLOC_OBJECT);
  if (irc_py_escapes(object) || irc_py_is_merged(object) || !allocation || !irc_has_one_use(irc_result(allocation)))
    return;

  const IrcAttr *type = irc_constant_of(irc_py_mem_gc_alloc_object_type_object(allocation));
  irc_py_layout layout;
  if (!irc_py_layout_of_instances(type, &layout)) return;
  if (layout == IRC_PY_INT || layout == IRC_PY_STRING || layout == IRC_PY_TYPE) return;

  int64_t count;
  if (!irc_match_int(irc_py_mem_gc_alloc_object_trailing_items(allocation), &count)) return;
  if (count < 0 || count > MOST_STACK_ITEMS || irc_py_slots_of_instances(ctx, type) > MOST_STACK_ITEMS) return;

  IrcBuilder b = irc_builder_before(ctx, allocation);
  IrcValue *memory = irc_py_mem_stack_alloc_object(&b, allocation->operands[0], keywords[layout], count);
  irc_replace_op(&b, allocation, IRC_VALUES(memory));
}

IrcStatus irc_py_stack_objects(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcPyProgram program;
  IRC_TRY(irc_py_program(ctx, &arena, module, &program));
  irc_py_find_escapes(&arena, &program, IRC_PY_MAY_OUTLIVE);

  IrcOps inits = {0};
  for (size_t i = 0; i < program.functions.count; i++) {
    IRC_WALK(op, program.functions.items[i]->op) {
      if (op->result_count && irc_py_init_of(irc_result(op))) IRC_PUSH(&arena, &inits, op);
    }
  }
  for (size_t i = 0; i < inits.count; i++) try_stack(ctx, inits.items[i]);

  irc_arena_free(&arena);
  return IRC_OK;
}

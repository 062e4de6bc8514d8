// Escape analysis over the whole module. A value escapes if an op keeps a reference to it, or if it flows to a block
// argument, a select or a parameter that escapes. In a closed program, a call through a function object flows to
// the parameters of every function whose address is taken.
// An object goes to the stack only if it also never becomes a block argument or a select of its own function. It is
// then dead whenever its one value is, so a loop cannot carry it round to meet its own storage.
#include "compiler/dialect/arith_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/py/passes.h"
#include "compiler/lower/py/program.h"

enum { MOST_STACK_ITEMS = 32 };

// The `note` of each value.
typedef struct Node Node;
struct Node {
  IRC_LIST(Node *) sources;
  bool escapes, is_merged;
};

typedef struct {
  IrcArena *arena;
  IrcPyProgram program;
  IRC_LIST(Node *) indirect;  // By the position of an argument.
  IRC_LIST(Node *) pending;
} Analysis;

static void give_nodes(Analysis *analysis, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->note = IRC_NEW(analysis->arena, Node);
}

static void escape(Analysis *analysis, Node *node) {
  if (!node->escapes) IRC_PUSH(analysis->arena, &analysis->pending, node);
  node->escapes = true;
}

static Node *indirect_parameter(Analysis *analysis, size_t position) {
  while (analysis->indirect.count <= position) {
    IRC_PUSH(analysis->arena, &analysis->indirect, IRC_NEW(analysis->arena, Node));
    if (!analysis->program.is_closed) escape(analysis, IRC_LAST(analysis->indirect));
  }
  return analysis->indirect.items[position];
}

// Where a value of an operand segment flows, or null if the op itself uses it.
static Node *destination(Analysis *analysis, const IrcOp *op, size_t segment, size_t position) {
  if (segment >= op->def->operand_count) {
    IrcValues arguments = op->successors[segment - op->def->operand_count]->arguments;
    return arguments.items[arguments.count - irc_segment(op, segment).count + position]->note;
  }
  if (op->id == IRC_OP_ARITH_SELECT) return irc_result(op)->note;
  if (op->id == IRC_OP_PY_FUNCTION_CALL && segment == IRC_PY_FUNCTION_CALL_ARGUMENTS)
    return indirect_parameter(analysis, position);
  const IrcBlock *entry =
      op->id == IRC_OP_PY_CALL ? irc_entry_block(irc_py_function(&analysis->program, op->attrs[0])->op) : NULL;
  return entry ? entry->arguments.items[position]->note : NULL;
}

static void connect_op(Analysis *analysis, const IrcOp *op) {
  for (size_t segment = 0; segment < irc_segment_count(op); segment++) {
    IrcValues values = irc_segment(op, segment);
    for (size_t i = 0; i < values.count; i++) {
      Node *node = values.items[i]->note, *target = destination(analysis, op, segment, i);
      if (target) IRC_PUSH(analysis->arena, &target->sources, node);
      else if (!(op->def->borrows >> segment & 1)) escape(analysis, node);
      node->is_merged |= segment >= op->def->operand_count || op->id == IRC_OP_ARITH_SELECT;
    }
  }
}

static void connect_function(Analysis *analysis, const IrcPyFunction *function) {
  const IrcBlock *entry = irc_entry_block(function->op);
  for (size_t i = 0; entry && function->is_address_taken && i < entry->arguments.count; i++) {
    Node *parameter = entry->arguments.items[i]->note, *argument = indirect_parameter(analysis, i);
    IRC_PUSH(analysis->arena, &parameter->sources, argument);
  }
  IRC_WALK(op, function->op) connect_op(analysis, op);
}

// Integers and strings are made whole by the runtime, and a type is in its own MRO.
static void try_stack(IrcContext *ctx, const IrcOp *init) {
  static const int64_t keywords[IRC_PY_INT + 1] = {
      [IRC_PY_OBJECT] = IRC_PY_MEM_LAYOUT_OBJECT, [IRC_PY_FLOAT] = IRC_PY_MEM_LAYOUT_FLOAT,
      [IRC_PY_TUPLE] = IRC_PY_MEM_LAYOUT_TUPLE,   [IRC_PY_FUNCTION] = IRC_PY_MEM_LAYOUT_FUNCTION,
      [IRC_PY_LIST] = IRC_PY_MEM_LAYOUT_LIST,     [IRC_PY_DICT] = IRC_PY_MEM_LAYOUT_DICT};
  const Node *node = irc_result(init)->note;
  IrcOp *allocation = irc_defined_by(init->operands[0], IRC_OP_PY_MEM_GC_ALLOC_OBJECT);
  irc_py_layout layout;
  int64_t count;
  if (node->escapes || node->is_merged || !allocation || !irc_has_one_use(init->operands[0]) ||
      !irc_match_int(allocation->operands[1], &count) || count < 0 || count > MOST_STACK_ITEMS ||
      !irc_py_layout_of_instances(irc_constant_of(allocation->operands[0]), &layout) || layout == IRC_PY_INT ||
      layout == IRC_PY_STRING || layout == IRC_PY_TYPE)
    return;
  IrcBuilder b = irc_builder_before(ctx, allocation);
  IrcValue *memory = irc_py_mem_stack_alloc_object(&b, allocation->operands[0], keywords[layout], count);
  irc_replace_op(&b, allocation, IRC_VALUES(memory));
}

IrcStatus irc_py_stack_objects(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  Analysis analysis = {.arena = &arena};
  IrcOps inits = {0};
  IRC_TRY(irc_py_program(ctx, &arena, module, &analysis.program));
  for (size_t i = 0; i < analysis.program.functions.count; i++) {
    IRC_FOR_INNER_BLOCKS(block, analysis.program.functions.items[i]->op) give_nodes(&analysis, block->arguments);
    IRC_WALK(op, analysis.program.functions.items[i]->op) {
      IRC_FOR_INNER_BLOCKS(block, op) give_nodes(&analysis, block->arguments);
      give_nodes(&analysis, irc_results(op));
      if (op->result_count && irc_py_init_of(irc_result(op))) IRC_PUSH(&arena, &inits, op);
    }
  }
  for (size_t i = 0; i < analysis.program.functions.count; i++)
    connect_function(&analysis, analysis.program.functions.items[i]);
  while (analysis.pending.count) {
    const Node *node = IRC_POP(&analysis.pending);
    for (size_t i = 0; i < node->sources.count; i++) escape(&analysis, node->sources.items[i]);
  }
  for (size_t i = 0; i < inits.count; i++) try_stack(ctx, inits.items[i]);
  irc_arena_free(&arena);
  return IRC_OK;
}

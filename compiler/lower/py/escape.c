// A value escapes if an op keeps a reference to it, or if it flows to a block argument, a select or a parameter that
// escapes. In a closed program, a call through a function object flows to the parameters of every function whose
// address is taken.
#include "compiler/lower/py/escape.h"

#include "compiler/dialect/arith_ops.h"
#include "compiler/ir/symbol.h"

// The `note` of each value.
typedef struct Node Node;
struct Node {
  IRC_LIST(Node *) sources;
  bool escapes, is_merged;
};

typedef struct {
  IrcArena *arena;
  const IrcPyProgram *program;
  IrcPyEscapeQuestion question;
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
    if (!analysis->program->is_closed) escape(analysis, IRC_LAST(analysis->indirect));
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

  if (op->id == IRC_OP_PY_FUNCTION_CALL && segment == IRC_PY_FUNCTION_CALL_ARGUMENTS) {
    bool ends_here = analysis->question == IRC_PY_MAY_BE_FILLED && position == IRC_PY_KEYWORDS_POSITION;
    return ends_here ? IRC_NEW(analysis->arena, Node) : indirect_parameter(analysis, position);
  }

  const IrcBlock *entry =
      op->id == IRC_OP_PY_CALL ? irc_entry_block(irc_py_function(analysis->program, op->attrs[0])->op) : NULL;
  return entry ? entry->arguments.items[position]->note : NULL;
}

static bool borrows(const Analysis *analysis, const IrcOp *op, size_t segment) {
  if (analysis->question == IRC_PY_MAY_BE_FILLED && op->id == IRC_OP_PY_DICT_SET_ITEM) return false;
  return op->def->borrows >> segment & 1;
}

static void connect_op(Analysis *analysis, const IrcOp *op) {
  for (size_t segment = 0; segment < irc_segment_count(op); segment++) {
    IrcValues values = irc_segment(op, segment);
    for (size_t i = 0; i < values.count; i++) {
      Node *node = values.items[i]->note, *target = destination(analysis, op, segment, i);
      if (target) IRC_PUSH(analysis->arena, &target->sources, node);
      else if (!borrows(analysis, op, segment)) escape(analysis, node);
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

void irc_py_find_escapes(IrcArena *arena, const IrcPyProgram *program, IrcPyEscapeQuestion question) {
  Analysis analysis = {.arena = arena, .program = program, .question = question};

  for (size_t i = 0; i < program->functions.count; i++) {
    IrcOp *function = program->functions.items[i]->op;
    IRC_FOR_INNER_BLOCKS(block, function) give_nodes(&analysis, block->arguments);
    IRC_WALK(op, function) {
      IRC_FOR_INNER_BLOCKS(block, op) give_nodes(&analysis, block->arguments);
      give_nodes(&analysis, irc_results(op));
    }
  }

  for (size_t i = 0; i < program->functions.count; i++) connect_function(&analysis, program->functions.items[i]);

  while (analysis.pending.count) {
    const Node *node = IRC_POP(&analysis.pending);
    for (size_t i = 0; i < node->sources.count; i++) escape(&analysis, node->sources.items[i]);
  }
}

bool irc_py_escapes(const IrcValue *value) { return ((const Node *)value->note)->escapes; }
bool irc_py_is_merged(const IrcValue *value) { return ((const Node *)value->note)->is_merged; }

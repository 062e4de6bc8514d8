// The pass py-own-keywords. In Python each call has its own **kwargs. Pylir passes its one constant empty dict to
// every call with no keywords, so a key that one function put there would become a keyword of all later calls.
//
// A function that may fill or keep its keywords therefore swaps the shared dict for a new one. Where Pylir has inlined
// such a function, its code fills the constant itself; so calls pass a second empty dict, which that cannot reach.
#include "compiler/dialect/arith/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/py/escape.h"
#include "compiler/lower/py/passes.h"

static bool takes_keywords(const IrcPyProgram *program, const IrcPyFunction *function) {
  const IrcBlock *entry = irc_entry_block(function->op);
  return entry && (function->is_address_taken || function == program->call) &&
         entry->arguments.count == IRC_PY_CODE_PARAMETERS &&
         irc_is_py_dynamic(entry->arguments.items[IRC_PY_KEYWORDS_POSITION]->type);
}

// The code of a function object binds the arguments, and then calls the function's body with itself first. Pylir
// often inlines the binding, so the body gets the shared dict from other callers too.
static void find_keyword_parameters(const IrcPyProgram *program, IrcPyFunction *code) {
  IrcValues parameters = irc_entry_block(code->op)->arguments;
  code->keywords = parameters.items[IRC_PY_KEYWORDS_POSITION];

  IRC_FOR_USES(use, code->keywords) {
    const IrcOp *call = use->user;
    if (call->id != IRC_OP_PY_CALL || irc_py_call_arguments(call).items[0] != parameters.items[IRC_PY_SELF_POSITION])
      continue;

    IrcPyFunction *body = irc_py_function(program, irc_py_call_callee(call));
    const IrcBlock *entry = irc_entry_block(body->op);
    if (entry && !body->keywords) body->keywords = entry->arguments.items[irc_use_index(use)];
  }
}

static bool passes_keywords(const IrcPyProgram *program, const IrcOp *op, size_t operand) {
  if (op->id == IRC_OP_PY_FUNCTION_CALL)
    return operand == irc_segment_start(op, IRC_PY_FUNCTION_CALL_ARGUMENTS) + IRC_PY_KEYWORDS_POSITION;
  if (op->id != IRC_OP_PY_CALL) return false;

  const IrcPyFunction *callee = irc_py_function(program, irc_py_call_callee(op));
  return callee->keywords && callee->keywords == irc_entry_block(callee->op)->arguments.items[operand];
}

// Whether it is the constant, or a new dict that is used for nothing but the keywords of calls.
static bool is_empty(const IrcPyProgram *program, const IrcValue *dict) {
  const IrcOp *init = irc_defined_by(dict, IRC_OP_PY_MEM_INIT_DICT);
  const IrcOp *allocation = init ? irc_defined_by(init->operands[0], IRC_OP_PY_MEM_GC_ALLOC_OBJECT) : NULL;
  if (!allocation) return irc_constant_of(dict) == irc_py_empty_dict(program->ctx);

  IRC_FOR_USES(use, dict) {
    if (!passes_keywords(program, use->user, irc_use_index(use))) return false;
  }
  const IrcAttr *type = irc_constant_of(irc_py_mem_gc_alloc_object_type_object(allocation));
  return irc_py_is_plain_builtin(program->ctx, type, "dict");
}

static void pass_no_keywords(const IrcPyProgram *program, IrcOp *function) {
  IrcContext *ctx = program->ctx;
  IrcBuilder entry = irc_builder_before(ctx, irc_entry_block(function)->first);
  IrcValue *no_keywords = NULL;

  IRC_WALK(op, function) {
    for (size_t i = 0; i < op->operand_count; i++) {
      if (!passes_keywords(program, op, i) || !is_empty(program, op->operands[i])) continue;
      if (!no_keywords) no_keywords = irc_py_constant(&entry, irc_py_no_keywords(ctx));
      irc_set_operand(op, i, no_keywords);
    }
  }
}

// The constant itself can still arrive, through a block argument or another function's parameter.
static void own_keywords(IrcContext *ctx, IrcValue *keywords) {
  IrcBuilder b = irc_builder_before(ctx, irc_value_block(keywords)->first);
  IRC_LIST(IrcUse *) uses = {0};
  IRC_FOR_USES(use, keywords) IRC_PUSH(&ctx->scratch, &uses, use);

  IrcValue *is_second = irc_py_is(&b, keywords, irc_py_constant(&b, irc_py_no_keywords(ctx)));
  IrcValue *is_constant = irc_py_is(&b, keywords, irc_py_constant(&b, irc_py_empty_dict(ctx)));
  IrcValue *is_shared = irc_arith_ori(&b, is_second, is_constant);

  IrcValue *type = irc_py_constant(&b, irc_py_builtin(ctx, "dict"));
  IrcValue *memory = irc_py_mem_gc_alloc_object(&b, type, irc_const_index(&b, 0));
  IrcValue *owned = irc_arith_select(&b, is_shared, irc_py_mem_init_dict(&b, memory), keywords);
  for (size_t i = 0; i < uses.count; i++) irc_set_operand(uses.items[i]->user, irc_use_index(uses.items[i]), owned);
}

IrcStatus irc_py_own_keywords(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcPyProgram program;
  IRC_TRY(irc_py_program(ctx, &arena, module, &program));
  irc_py_find_escapes(&arena, &program, IRC_PY_MAY_BE_FILLED);

  for (size_t i = 0; i < program.functions.count; i++)
    if (takes_keywords(&program, program.functions.items[i]))
      find_keyword_parameters(&program, program.functions.items[i]);

  for (size_t i = 0; i < program.functions.count; i++) {
    const IrcPyFunction *function = program.functions.items[i];
    if (irc_entry_block(function->op)) pass_no_keywords(&program, function->op);
    if (function->keywords && irc_py_escapes(function->keywords)) own_keywords(ctx, function->keywords);
  }

  irc_arena_free(&arena);
  return IRC_OK;
}

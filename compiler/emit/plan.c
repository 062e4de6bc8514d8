// Decides which values get a variable. One that the source named keeps its name; an unnamed one that is used once
// is written out at its use, unless memory may change in between.
#include "compiler/dialect/cf_ops.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/emit/emitter.h"
#include "compiler/ir/effects.h"

// Past this, a name reads better.
enum { DEEPEST_EXPRESSION = 3 };

static void give_variables(IrcEmitter *e, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    values.items[i]->note = IRC_NEW(&e->function_arena, IrcVariable);
    irc_note_floats(e, values.items[i]->type);
  }
}

// Loops, switches and pragmas look at some operands more than once.
static bool evaluates_once(const IrcOp *op, size_t operand) {
  if (op->id == IRC_OP_LOW_DIRECTIVE || op->id == IRC_OP_LOW_SHARED_LOOP) return false;
  if (op->id == IRC_OP_SCF_FOR) return operand != IRC_SCF_FOR_UPPER_BOUND && operand != IRC_SCF_FOR_STEP;
  return op->id != IRC_OP_CF_SWITCH || operand != IRC_CF_SWITCH_FLAG;
}

// Under `!` or `||`, pcc turns a comparison of floats round, as if there were no NaNs.
static bool is_logic(const IrcOp *op) {
  return op->result_count == 1 && irc_result(op)->type->width == 1 && irc_expression_writer(op);
}

static bool can_inline_into(const IrcOp *user, size_t operand, uint32_t epoch) {
  const IrcValue *value = user->operands[operand];
  const IrcOp *op = irc_defining_op(value);
  if (!op || op->block != user->block || irc_has_source_name(value) || !irc_has_one_use(value) ||
      !irc_expression_writer(op))
    return false;

  // C may fuse float arithmetic within one expression. A store or an assignment rounds it.
  if (irc_must_round(op) && user->id != IRC_OP_LOW_STORE && !irc_has_trait(user, IRC_TRAIT_TERMINATOR)) return false;
  if (op->id == IRC_OP_ARITH_CMPF && is_logic(user)) return false;

  // A load may move down to its use only if nothing is written in between.
  const IrcVariable *variable = irc_variable(value);
  return variable->depth < DEEPEST_EXPRESSION && (!variable->reads_memory || variable->epoch == epoch) &&
         evaluates_once(user, operand);
}

// pcc keeps the struct that any call returns in one place, so that f(g(a), g(b)) gets g(b) twice.
static bool has_several_struct_calls(const IrcOp *op, uint32_t epoch) {
  size_t count = 0;
  for (size_t i = 0; i < op->operand_count; i++)
    count += can_inline_into(op, i, epoch) && irc_variable(op->operands[i])->calls_for_struct;
  return count > 1 && !op->region_count && !irc_has_trait(op, IRC_TRAIT_TERMINATOR);
}

static bool gives_struct(const IrcOp *op) {
  return op->result_count == 1 && !irc_constant_of(irc_result(op)) &&
         (irc_has_lanes(irc_result(op)->type) || irc_is_wide(irc_result(op)->type));
}

static void inline_operands(const IrcEmitter *e, const IrcOp *op, IrcVariable *own) {
  bool must_name_structs = has_several_struct_calls(op, own->epoch);
  for (size_t i = 0; i < op->operand_count; i++) {
    if (!can_inline_into(op, i, own->epoch)) continue;
    IrcVariable *operand = irc_variable(op->operands[i]);
    if (operand->is_inlined || (must_name_structs && operand->calls_for_struct)) continue;
    if (e->options.has_line_directives && irc_value_loc(op->operands[i]) != op->loc) continue;

    operand->is_inlined = true;
    own->reads_memory = own->reads_memory || operand->reads_memory;
    own->calls_for_struct = own->calls_for_struct || operand->calls_for_struct;
    own->depth = (uint8_t)irc_max(own->depth, operand->depth + 1u);
  }
}

static void plan_block(IrcEmitter *e, const IrcBlock *block) {
  uint32_t epoch = 0;
  give_variables(e, block->arguments);
  IRC_FOR_OPS(op, block) {
    IrcVariable own = {
        .epoch = epoch, .reads_memory = irc_own_effects(op) & IRC_READS, .calls_for_struct = gives_struct(op)};
    inline_operands(e, op, &own);
    give_variables(e, irc_results(op));

    // Constants and addresses of symbols are written at every use. Any other value is inlined by its user.
    own.is_inlined =
        irc_expression_writer(op) && ((!op->operand_count && !own.calls_for_struct) || irc_is_subscript_offset(op));
    if (op->result_count == 1) *irc_variable(irc_result(op)) = own;

    if (op->region_count || irc_own_effects(op) & IRC_WRITES) epoch++;
    irc_plan_values(e, op);
  }
}

void irc_plan_values(IrcEmitter *e, const IrcOp *op) {
  IRC_FOR_INNER_BLOCKS(block, op) plan_block(e, block);
}

// The checks of control flow and variables.
#include "compiler/dialect/tosa/tosa.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/verify.h"

static IrcValues arguments_of(const IrcRegion *region) { return region->first->arguments; }
static IrcValues yielded_by(const IrcRegion *region) { return irc_operands(region->first->last); }

static IrcStatus verify_passed(IrcContext *ctx, const IrcOp *op, const char *what, IrcValues from, IrcValues to) {
  bool fits = from.count == to.count;
  for (size_t i = 0; fits && i < from.count; i++) {
    const IrcType *x = from.items[i]->type, *y = to.items[i]->type;
    fits = irc_is_tensor(x) && irc_is_tensor(y) && x->element == y->element && irc_shapes_are_compatible(x, y);
  }
  return fits ? IRC_OK : irc_expect_types(ctx, op, what, from, irc_types_of(ctx, to));
}

static IrcStatus verify_condition(IrcContext *ctx, const IrcOp *op, IrcValues condition) {
  if (condition.count == 1 && irc_is_tosa_bools(condition.items[0]->type) &&
      irc_is_tosa_scalar(condition.items[0]->type))
    return IRC_OK;
  return irc_op_error(ctx, op, "needs its condition to be a tensor of one i1, but got %s",
                      irc_types_text(ctx, irc_types_of(ctx, condition)));
}

IrcStatus irc_tosa_cond_if_verify(IrcContext *ctx, const IrcOp *op) {
  IRC_TRY(verify_condition(ctx, op, IRC_VALUES(irc_tosa_cond_if_condition(op))));
  for (size_t i = 0; i < op->region_count; i++) {
    const IrcRegion *region = op->regions[i];
    IRC_TRY(
        verify_passed(ctx, op, "the arguments of each region", arguments_of(region), irc_tosa_cond_if_input_list(op)));
    IRC_TRY(verify_passed(ctx, op, "what each region yields", yielded_by(region), irc_results(op)));
  }
  return IRC_OK;
}

// All that is carried must fit the arguments of the condition, whose types the loop is given when it is lowered.
IrcStatus irc_tosa_while_loop_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcRegion *condition = irc_tosa_while_loop_cond_graph(op), *body = irc_tosa_while_loop_body_graph(op);
  IrcValues carried = arguments_of(condition);
  IRC_TRY(verify_passed(ctx, op, "its operands", irc_operands(op), carried));
  IRC_TRY(verify_passed(ctx, op, "the arguments of its body", arguments_of(body), carried));
  IRC_TRY(verify_passed(ctx, op, "what its body yields", yielded_by(body), carried));
  IRC_TRY(verify_passed(ctx, op, "its results", irc_results(op), carried));
  return verify_condition(ctx, op, yielded_by(condition));
}

const IrcType *irc_tosa_type_of_variable(IrcContext *ctx, const IrcOp *variable) {
  IrcInts shape = irc_dense_ints(&ctx->scratch, irc_tosa_variable_var_shape(variable));
  return irc_tensor_type(ctx, shape, irc_tosa_variable_type(variable));
}

IrcStatus irc_tosa_variable_verify(IrcContext *ctx, const IrcOp *op) {
  const IrcAttr *sizes = irc_tosa_variable_var_shape(op), *initial = irc_tosa_variable_initial_value(op);
  if (irc_element_count(sizes->type) > IRC_MAX_RANK) return irc_op_error(ctx, op, "has too many dimensions");

  IrcInts shape = irc_dense_ints(&ctx->scratch, sizes);
  for (size_t dim = 0; dim < shape.count; dim++)
    if (shape.items[dim] < 0) return irc_op_error(ctx, op, "needs a static shape");

  const IrcType *type = irc_tosa_type_of_variable(ctx, op);
  if (!irc_is_tosa_tensor(type)) return irc_op_error(ctx, op, "needs elements that are integers or floats");
  if (!initial || initial->type == irc_with_element(ctx, type, irc_tosa_element(ctx, type))) return IRC_OK;
  return irc_op_error(ctx, op, "needs an initial value of type %s", irc_type_text(ctx, type));
}

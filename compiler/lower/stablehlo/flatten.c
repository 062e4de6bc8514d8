// Leaves plain tensors as the only values: a tuple becomes its tensors, a token nothing, and bounds are forgotten.
#include "compiler/dialect/func_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/stablehlo/steps.h"
#include "compiler/rewrite/conversion.h"

static bool is_split(const IrcType *type) { return !irc_is_tensor(type) && irc_is_hlo_value(type); }

static void add_parts(IrcContext *ctx, const IrcType *type, IrcTypes *parts) {
  if (!is_split(type)) IRC_PUSH(&ctx->scratch, parts, type);
  for (size_t i = 0; is_split(type) && i < type->members.count; i++) add_parts(ctx, type->members.items[i], parts);
}

static IrcTypes flat_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes parts = {0};
  for (size_t i = 0; i < types.count; i++) add_parts(ctx, types.items[i], &parts);
  return parts;
}

static IrcTypes part_types(IrcContext *ctx, const IrcType *type) { return flat_types(ctx, IRC_TYPES(type)); }

static const char *part_suffix(IrcContext *ctx, const IrcType *type, size_t part) {
  (void)type;
  return irc_format(&ctx->scratch, "_%zu", part);
}

// Ops.

static IrcStatus converted_to(IrcConversion *conversion, IrcOp *op, IrcValues parts) {
  parts = irc_values_copy(conversion->ctx, parts);
  IrcTypes types = part_types(conversion->ctx, irc_result(op)->type);
  for (size_t i = 0; i < parts.count; i++)
    parts.items[i] = irc_hlo_cast(&conversion->builder, parts.items[i], types.items[i]);
  return irc_converted_to(conversion, op, parts);
}

// For an op whose result is made of its operands, even if they are all tokens.
static IrcStatus convert_grouping(IrcConversion *conversion, IrcOp *op) {
  return converted_to(conversion, op, irc_all_parts(conversion, irc_operands(op)));
}

static IrcStatus convert_get_tuple_element(IrcConversion *conversion, IrcOp *op) {
  IrcTypes earlier = irc_stablehlo_get_tuple_element_operand(op)->type->members;
  earlier.count = (size_t)irc_stablehlo_get_tuple_element_index(op);
  size_t start = flat_types(conversion->ctx, earlier).count,
         count = part_types(conversion->ctx, irc_result(op)->type).count;
  return converted_to(conversion, op, irc_values_slice(irc_parts(conversion, op->operands), start, count));
}

static IrcStatus refuse_transfer(IrcConversion *conversion, IrcOp *op) {
  return irc_op_error(
      conversion->ctx, op,
      "cannot be compiled, since there is no other process or feed: pass the data as arguments and results");
}

// The attributes of its arguments would be out of step.
static IrcStatus convert_call(IrcConversion *conversion, IrcOp *op) {
  op->attrs[IRC_FUNC_CALL_ARG_ATTRS] = op->attrs[IRC_FUNC_CALL_RES_ATTRS] = NULL;
  return irc_split_in_place(conversion, op);
}

static IrcConverter *converter_for(const IrcOp *op) {
  static IrcConverter *const converters[IRC_OP_COUNT] = {
      [IRC_OP_STABLEHLO_TUPLE] = convert_grouping,
      [IRC_OP_STABLEHLO_AFTER_ALL] = convert_grouping,
      [IRC_OP_STABLEHLO_CREATE_TOKEN] = convert_grouping,
      [IRC_OP_STABLEHLO_GET_TUPLE_ELEMENT] = convert_get_tuple_element,
      [IRC_OP_STABLEHLO_INFEED] = refuse_transfer,
      [IRC_OP_STABLEHLO_OUTFEED] = refuse_transfer,
      [IRC_OP_STABLEHLO_SEND] = refuse_transfer,
      [IRC_OP_STABLEHLO_RECV] = refuse_transfer,
      [IRC_OP_FUNC_CALL] = convert_call,
  };
  return converters[op->id];
}

// Signatures.

// Each part gets the attributes of the whole.
static const IrcAttr *flat_attrs(IrcContext *ctx, const IrcAttr *dictionaries, IrcTypes types) {
  IrcAttrs flat = {0};
  for (size_t i = 0; dictionaries && i < types.count; i++)
    for (size_t parts = part_types(ctx, types.items[i]).count; parts--;)
      IRC_PUSH(&ctx->scratch, &flat, dictionaries->items.items[i]);
  return flat.count ? irc_array_attr(ctx, flat) : NULL;
}

static const IrcType *without_bounds(IrcContext *ctx, const IrcType *type) {
  bool is_bounded = irc_is_ranked_tensor(type) && irc_attr_is(type->space, IRC_ATTR_OPAQUE) &&
                    irc_str_starts_with(type->space->bytes, "#stablehlo");
  return is_bounded ? irc_tensor_type(ctx, type->shape, type->element) : type;
}

static IrcTypes plain_types(IrcContext *ctx, IrcTypes types) {
  types = flat_types(ctx, types);
  for (size_t i = 0; i < types.count; i++) types.items[i] = without_bounds(ctx, types.items[i]);
  return types;
}

// A donated argument names its result by position, which moves when a token before it goes.
static void renumber_aliases(IrcContext *ctx, IrcOp *function) {
  static const char ALIASING_ATTR[] = "tf.aliasing_output";
  IrcTypes results = irc_signature(function)->results;
  IrcInts starts = {0};
  for (size_t i = 0, start = 0; i < results.count; start += part_types(ctx, results.items[i++]).count)
    IRC_PUSH(&ctx->scratch, &starts, (int64_t)start);

  IrcAttrs attrs = irc_argument_attrs(ctx, function);
  for (size_t i = 0; i < attrs.count; i++) {
    const IrcAttr *alias = irc_dictionary_get(attrs.items[i], ALIASING_ATTR);
    if (!irc_attr_is(alias, IRC_ATTR_INTEGER) || (uint64_t)irc_attr_int(alias) >= starts.count) continue;
    alias = irc_integer_attr(ctx, irc_i64_type(ctx), starts.items[irc_attr_int(alias)]);
    attrs.items[i] = irc_dictionary_with(ctx, attrs.items[i], ALIASING_ATTR, alias);
  }
  irc_set_argument_attrs(ctx, function, attrs);
}

static void flatten_signature(IrcContext *ctx, IrcOp *function) {
  const IrcType *signature = irc_signature(function);
  if (ctx->updates_in_place) renumber_aliases(ctx, function);
  function->attrs[IRC_ARG_ATTRS] = flat_attrs(ctx, function->attrs[IRC_ARG_ATTRS], signature->members);
  function->attrs[IRC_RES_ATTRS] = flat_attrs(ctx, function->attrs[IRC_RES_ATTRS], signature->results);

  IrcTypes inputs = plain_types(ctx, signature->members);
  function->attrs[IRC_FUNCTION_TYPE] =
      irc_type_attr(ctx, irc_function_type(ctx, inputs, plain_types(ctx, signature->results)));
}

static void forget_bounds(IrcContext *ctx, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) values.items[i]->type = without_bounds(ctx, values.items[i]->type);
}

static IrcStatus flatten_function(IrcConversion *conversion, IrcOp *function) {
  IrcContext *ctx = conversion->ctx;
  flatten_signature(ctx, function);
  if (irc_entry_block(function)) IRC_TRY(irc_convert_body(conversion, function));

  for (IrcOp *op = function; op; op = irc_walk_next(function, op)) {
    forget_bounds(ctx, irc_results(op));
    IRC_FOR_INNER_BLOCKS(block, op) forget_bounds(ctx, block->arguments);
  }
  return IRC_OK;
}

IrcStatus irc_hlo_flatten_types(IrcContext *ctx, IrcOp *module) {
  IrcArena arena = irc_arena(ctx->heap);
  IrcConversion conversion = {ctx, &arena, is_split, part_types, part_suffix, .converter_for = converter_for};
  IrcStatus status = IRC_OK;
  for (IrcOp *op = module; op && status == IRC_OK; op = irc_walk_next(module, op))
    if (op->id == IRC_OP_FUNC_FUNC) status = flatten_function(&conversion, op);
  irc_arena_free(&arena);
  return status;
}

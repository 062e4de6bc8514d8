// Random bits, and the distributions that are drawn from them.
#include "compiler/dialect/formula/formula.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/linalg/decompose.h"
#include "compiler/lower/stablehlo/custom_calls.h"

enum { NEXT_STATE, WORDS };

// On the global that counts what stablehlo.rng has drawn.
static const char COUNTER_ATTR[] = "stablehlo.rng_counter";

// Gives the next state and the words, which have 32 or 64 bits.
static IrcValues generate(IrcBuilder *b, int64_t algorithm, IrcValue *state, IrcValues sizes, bool are_wide) {
  IrcContext *ctx = b->ctx;
  IrcValue *words = irc_hlo_empty(b, sizes, are_wide ? irc_i64_type(ctx) : irc_i32_type(ctx));
  IrcValue *width = irc_flag(b, are_wide);
  if (algorithm != IRC_RNG_ALGORITHM_THREE_FRY) {
    IrcValue *count = irc_size_product(b, sizes);
    IrcValues arguments = IRC_VALUES(count, width, irc_size_of_dim(b, state, 0));
    return irc_run_routine(b, "irc_philox_fill", arguments, IRC_VALUES(state, words));
  }

  // A last dimension of 1 changes no word, and gives a scalar a rank.
  sizes = irc_joined_values(ctx, sizes, IRC_VALUES(irc_const_index(b, 1)));
  int64_t rank = (int64_t)sizes.count;
  IrcValue *shape = irc_tensor_from_elements(b, sizes, irc_tensor_type(ctx, (IrcInts){&rank, 1, 0}, ctx->index));
  return irc_run_routine(b, "irc_threefry_fill", IRC_VALUES(irc_const_index(b, rank), width, shape),
                         IRC_VALUES(state, words));
}

// Begins a generic that makes a tensor like `words`, and gives the word that its body sees.
static IrcValue *begin_mapping(IrcBuilder *b, IrcValue *words, const IrcType *element, IrcBuilder *body) {
  const IrcAttr *identity = irc_identity_map(b->ctx, irc_type_rank(words->type));
  IrcValue *output = irc_hlo_empty(b, irc_sizes_of(b, words), element);
  return irc_begin_update(b, IRC_VALUES(words), output, IRC_ATTRS(identity, identity), body).items[0];
}

// An element that is narrower than a word has its low bits.
static IrcStatus lower_to_bits(IrcBuilder *b, IrcOp *op, int64_t algorithm, IrcValues sizes) {
  IrcContext *ctx = b->ctx;
  const IrcType *element = op->results[WORDS]->type->element;
  IrcValues drawn = generate(b, algorithm, op->operands[0], sizes, element->width > 32);

  IrcBuilder body;
  IrcValue *word = begin_mapping(b, drawn.items[WORDS], element, &body);
  IrcValue *bits = irc_convert_int(&body, word, irc_integer_type(ctx, element->width), false);
  bits = irc_convert_bits(&body, bits, irc_signless_type(ctx, element));
  IrcValue *output = irc_end_update(&body, irc_with_signedness(&body, bits, element));

  IRC_TRY(irc_hlo_expect_shape(ctx, op, "its output", op->results[WORDS], output->type->shape));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(drawn.items[NEXT_STATE], output));
}

static IrcStatus lower_bit_generator(IrcBuilder *b, IrcOp *op) {
  const IrcType *type = irc_stablehlo_rng_bit_generator_output(op)->type;
  if (!irc_has_static_shape(type)) return irc_op_error(b->ctx, op, "needs an output with a static shape");
  IrcValues sizes = irc_mixed_values(b, type->shape, IRC_NO_VALUES);
  return lower_to_bits(b, op, irc_stablehlo_rng_bit_generator_rng_algorithm(op), sizes);
}

// The algorithm is not a declared attribute of a custom call, so it is still text.
IrcStatus irc_lower_dynamic_bits(IrcBuilder *b, const IrcCustomCall *call) {
  IRC_TRY(irc_expect_call_tensors(b->ctx, call, 2, 2));
  const IrcAttr *named = irc_find_attr(call->op, "rng_algorithm");
  IrcValue *shape = IRC_LAST(call->inputs);
  if (!irc_attr_is(named, IRC_ATTR_OPAQUE) || !irc_is_hlo_shape(shape->type))
    return irc_op_error(b->ctx, call->op, "needs an 'rng_algorithm', and a shape as its second operand");

  int64_t algorithm = strstr(named->bytes.data, "THREE_FRY") ? IRC_RNG_ALGORITHM_THREE_FRY : IRC_RNG_ALGORITHM_PHILOX;
  IRC_TRY(irc_hlo_verify_generator(b->ctx, call->op, algorithm));
  return lower_to_bits(b, call->op, algorithm, irc_hlo_indices(b, shape));
}

// The global is first in its module, where the next op finds it.
static IrcValue *counter_buffer(IrcBuilder *b, const IrcOp *op) {
  IrcContext *ctx = b->ctx;
  const IrcType *i64 = irc_i64_type(ctx), *type = irc_memref_type(ctx, (IrcInts){0}, i64, NULL, NULL);
  IrcOp *module = irc_enclosing(op, IRC_TRAIT_SYMBOL_TABLE), *global = module->regions[0]->first->first;

  if (global->id != IRC_OP_MEMREF_GLOBAL || !irc_find_attr(global, COUNTER_ATTR) ||
      irc_memref_global_type(global) != type) {
    IrcBuilder top = irc_builder_before(ctx, global);
    global = irc_memref_global(&top, irc_fresh_symbol_name(ctx, module, irc_str("rng_counter")), type);
    irc_symbol_make_private(ctx, global);
    global->attrs[IRC_MEMREF_GLOBAL_INITIAL_VALUE] =
        irc_splat_attr(ctx, irc_hlo_scalar_type(ctx, i64), irc_integer_attr(ctx, i64, 0));
    global->discardable = irc_dictionary_with(ctx, NULL, COUNTER_ATTR, irc_unit_attr(ctx));
  }
  return irc_memref_get_global(b, irc_symbol_attr(ctx, irc_symbol_name(global)), type);
}

// Each run of any such op takes the next key of Philox.
static IrcStatus lower_rng(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  const IrcType *i64 = irc_i64_type(ctx), *element = irc_result(op)->type->element;
  IrcValue *counter = counter_buffer(b, op);
  IrcValue *key = irc_memref_load(b, counter, IRC_NO_VALUES);
  irc_memref_store(b, irc_arith_addi(b, key, irc_const_int(b, i64, 1)), counter, IRC_NO_VALUES);

  IrcValues words = IRC_VALUES(key, irc_const_int(b, i64, 0));
  int64_t length = (int64_t)words.count;
  IrcValue *state = irc_tensor_from_elements(b, words, irc_tensor_type(ctx, (IrcInts){&length, 1, 0}, i64));
  IrcValues drawn = generate(b, IRC_RNG_ALGORITHM_PHILOX, state, irc_hlo_indices(b, irc_stablehlo_rng_shape(op)), true);
  IRC_TRY(irc_hlo_expect_shape(ctx, op, "its result", irc_result(op), drawn.items[WORDS]->type->shape));

  IrcValue *first = irc_hlo_unbox(b, irc_stablehlo_rng_a(op));
  IrcValue *second = irc_hlo_unbox(b, irc_stablehlo_rng_b(op));
  bool is_normal = irc_stablehlo_rng_rng_distribution(op) == IRC_RNG_DISTRIBUTION_NORMAL;
  const IrcFormula *sample = is_normal ? &irc_stablehlo_normal_sample_computes : &irc_stablehlo_uniform_sample_computes;

  IrcBuilder body;
  IrcValue *word = begin_mapping(b, drawn.items[WORDS], element, &body);
  IrcValue *number =
      irc_evaluate(&(IrcEvaluator){&body, op->def, .result = element}, sample, IRC_VALUES(first, second, word));
  return irc_hlo_lowered_to(b, op, IRC_VALUES(irc_end_update(&body, number)));
}

IrcHloLowerings irc_hlo_random_lowerings = {
    [IRC_OP_STABLEHLO_RNG] = lower_rng,
    [IRC_OP_STABLEHLO_RNG_BIT_GENERATOR] = lower_bit_generator,
};

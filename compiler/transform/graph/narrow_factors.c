// A product of integers is often written on words: bytes are widened, lose their zero point, and are padded first. This
// moves the widening into the product, which then reads bytes, and is recognised as a product of bytes.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/ir/dense.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/passes.h"

enum { BYTE_BITS = 8, FEWEST_PRODUCTS = 1 << 12 };

// A tensor of words, each of which is a byte less the zero point.
typedef struct {
  IrcValue *element;  // In the product's body. Null if the product widens this factor already.
  bool is_unsigned;
  int64_t zero_point;

  // It is either constant, or made by a generic and perhaps padded.
  const IrcAttr *constant;
  IrcOp *producer, *pad;
  IrcValue *byte;  // In the producer's body.
  int64_t padding;
} Factor;

static bool is_byte(const Factor *factor, int64_t number) {
  return factor->is_unsigned ? number >= 0 && number <= UINT8_MAX : number >= INT8_MIN && number <= INT8_MAX;
}

static int64_t word_at(const IrcAttr *dense, size_t at) {
  const unsigned char *bytes = (const unsigned char *)dense->bytes.data + at * sizeof(int32_t);
  int64_t top = bytes[3] > INT8_MAX ? bytes[3] - (UINT8_MAX + 1) : bytes[3];
  return top * (1 << 24) + (bytes[2] << 16 | bytes[1] << 8 | bytes[0]);
}

static bool holds_bytes(const Factor *factor) {
  for (size_t i = 0; i < factor->constant->bytes.length / sizeof(int32_t); i++)
    if (!is_byte(factor, word_at(factor->constant, i))) return false;
  return true;
}

// The byte that `word` is widened from, or null.
static IrcValue *match_widening(IrcValue *word, Factor *factor) {
  const IrcOp *difference = irc_defined_by(word, IRC_OP_ARITH_SUBI);
  if (difference && irc_match_int(irc_arith_subi_rhs(difference), &factor->zero_point))
    word = irc_arith_subi_lhs(difference);

  factor->is_unsigned = irc_defined_by(word, IRC_OP_ARITH_EXTUI);
  if (!factor->is_unsigned && !irc_defined_by(word, IRC_OP_ARITH_EXTSI)) return NULL;
  IrcValue *byte = word->owner.op->operands[0];
  return byte->type->width == BYTE_BITS ? byte : NULL;
}

static bool match_producer(IrcValue *tensor, Factor *factor) {
  factor->pad = irc_defined_by(tensor, IRC_OP_TENSOR_PAD);
  if (factor->pad) {
    IrcValue *padding = irc_uniform_padding(factor->pad);
    if (!padding || !irc_match_int(padding, &factor->padding) || !irc_has_one_use(tensor)) return false;
    tensor = irc_tensor_pad_source(factor->pad);
  }

  IrcOp *producer = factor->producer = irc_defined_by(tensor, IRC_OP_LINALG_GENERIC);
  if (!producer || producer->result_count != 1 || irc_linalg_generic_outputs(producer).count != 1 ||
      !irc_has_one_use(tensor) || !irc_has_static_shape(tensor->type) ||
      !irc_overwrites(producer, producer->operand_count - 1))
    return false;

  factor->byte = match_widening(irc_generic_body(producer)->last->operands[0], factor);
  return factor->byte && (!factor->pad || is_byte(factor, factor->padding + factor->zero_point));
}

static bool match_factor(const IrcOp *product, IrcValue *value, Factor *factor) {
  if (!value->is_argument) return match_widening(value, factor);
  if (value->owner.block != irc_generic_body(product)) return false;

  factor->element = value;
  IrcValue *tensor = product->operands[value->index];
  if (!irc_is_ranked_tensor(tensor->type) || tensor->type->space) return false;
  if (!irc_attr_is(irc_constant_of(tensor), IRC_ATTR_DENSE)) return match_producer(tensor, factor);

  factor->constant = irc_constant_of(tensor);
  factor->is_unsigned = !holds_bytes(factor);
  return !factor->is_unsigned || holds_bytes(factor);
}

static const IrcType *of_bytes(IrcContext *ctx, const IrcType *tensor) {
  return irc_tensor_type(ctx, tensor->shape, irc_i8_type(ctx));
}

static IrcValue *narrow_constant(IrcBuilder *b, const IrcAttr *words) {
  size_t count = words->bytes.length / sizeof(int32_t);
  char *bytes = IRC_NEW_ARRAY(&b->ctx->arena, char, count);
  for (size_t i = 0; i < count; i++) bytes[i] = words->bytes.data[i * sizeof(int32_t)];

  const IrcType *type = of_bytes(b->ctx, words->type);
  return irc_constant(b, irc_dense_attr(b->ctx, type, irc_str_n(bytes, count)), type);
}

// What widened the byte is left for the canonicaliser to remove.
static void narrow_producer(IrcContext *ctx, const Factor *factor) {
  IrcOp *producer = factor->producer;
  IrcBlock *body = irc_generic_body(producer);
  IrcBuilder b = irc_builder_before(ctx, producer);
  irc_result(producer)->type = of_bytes(ctx, irc_result(producer)->type);
  irc_set_operand(producer, producer->operand_count - 1,
                  irc_tensor_empty(&b, IRC_NO_VALUES, irc_result(producer)->type));
  IRC_LAST(body->arguments)->type = irc_i8_type(ctx);
  irc_set_operand(body->last, 0, factor->byte);
  if (!factor->pad) return;

  b = irc_builder_before(ctx, factor->pad);
  irc_result(factor->pad)->type = of_bytes(ctx, irc_result(factor->pad)->type);
  irc_set_operand(factor->pad->regions[0]->first->last, 0,
                  irc_const_int(&b, irc_i8_type(ctx), factor->padding + factor->zero_point));
}

static void narrow(IrcContext *ctx, IrcOp *product, const Factor *factor) {
  IrcBuilder b = irc_builder_before(ctx, product);
  if (factor->constant) irc_set_operand(product, factor->element->index, narrow_constant(&b, factor->constant));
  else narrow_producer(ctx, factor);

  const IrcType *word = factor->element->type;
  IrcValue *zero_point = irc_const_int(&b, word, factor->zero_point), *byte = irc_value_new(ctx, irc_i8_type(ctx));
  IrcBlock *body = irc_generic_body(product);
  IrcValues arguments = irc_values_copy(ctx, body->arguments);
  arguments.items[factor->element->index] = byte;

  b = irc_builder_before(ctx, body->first);
  IrcValue *wide = irc_convert_int(&b, byte, word, !factor->is_unsigned);
  irc_replace_uses(factor->element, factor->zero_point ? irc_arith_subi(&b, wide, zero_point) : wide);
  irc_set_arguments(ctx, body, arguments);
}

static void narrow_product(IrcContext *ctx, IrcOp *product) {
  if (product->id != IRC_OP_LINALG_GENERIC || !product->result_count ||
      irc_static_point_count(product) < FEWEST_PRODUCTS)
    return;
  const IrcOp *multiplication = irc_summed_product(product);
  if (!multiplication || multiplication->id != IRC_OP_ARITH_MULI ||
      multiplication->operands[0] == multiplication->operands[1])
    return;

  Factor factors[2] = {{0}};
  for (size_t side = 0; side < 2; side++)
    if (!match_factor(product, multiplication->operands[side], &factors[side])) return;
  for (size_t side = 0; side < 2; side++)
    if (factors[side].element) narrow(ctx, product, &factors[side]);
}

static void narrow_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  (void)arena;
  irc_visit_inside_out(ctx, function, narrow_product);
}

IrcStatus irc_narrow_factors(IrcContext *ctx, IrcOp *module) {
  return irc_may_have_op(ctx, IRC_OP_ARITH_MULI) ? irc_run_on_functions(ctx, module, narrow_in_function) : IRC_OK;
}

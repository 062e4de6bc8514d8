// A `sparse<...>` constant lists its entries, and is read without ever being a dense tensor.
#include "compiler/dialect/tensor_ops.h"
#include "compiler/ir/dense.h"
#include "compiler/lower/sparse/lowering.h"

static IrcValue *constant_array(IrcCode *c, const IrcAttr *elements) {
  const IrcType *element = elements->type->element;
  const IrcType *flat = irc_tensor_type(c->ctx, IRC_INTS(irc_element_count(elements->type)), element);
  IrcValue *constant = irc_arith_constant(&c->b, irc_reshaped(c->ctx, elements, flat));
  return irc_tensor_cast(&c->b, constant, irc_array_type(c->ctx, element));
}

// The list as it is written, in coordinate format.
static IrcStorage *listed_entries(IrcCode *c, const IrcValue *tensor) {
  enum { INDICES, VALUES };
  const IrcAttr *list = irc_constant_of(tensor);
  size_t rank = irc_type_rank(tensor->type);

  IrcSparseFormat *format = irc_new_format(c->ctx, rank);
  format->coordinate_width = 64;
  for (size_t dim = 0; dim < rank; dim++) {
    IrcSparseLevel level = {dim ? IRC_SINGLETON_LEVEL : IRC_COMPRESSED_LEVEL,
                            IRC_NONORDERED | (dim + 1 < rank ? IRC_NONUNIQUE : 0), .dim = dim};
    IRC_PUSH(&c->ctx->scratch, &format->levels, level);
  }

  IrcValues sizes = irc_mixed_values(&c->b, tensor->type->shape, IRC_NO_VALUES);
  IrcStorage *s = irc_new_storage(c->ctx, format, tensor->type->element, sizes);
  int64_t count = irc_element_count(list->items.items[VALUES]->type);
  const IrcType *pair = irc_tensor_type(c->ctx, IRC_INTS(2), c->ctx->index);
  s->positions[0] = constant_array(c, irc_dense_ints_attr(c->ctx, pair, IRC_INTS(0, count)));
  s->coordinates[0] = constant_array(c, list->items.items[INDICES]);
  s->values = constant_array(c, list->items.items[VALUES]);
  s->counts[0] = irc_const_index(&c->b, count);
  return s;
}

IrcStorage *irc_convert_list(IrcCode *c, const IrcValue *tensor, const IrcSparseFormat *format) {
  if (!irc_attr_is(irc_constant_of(tensor), IRC_ATTR_SPARSE) || !irc_type_rank(tensor->type)) return NULL;

  const IrcStorage *list = listed_entries(c, tensor);
  IrcSink sink = irc_open_sink(c, format, list->element, list->sizes, IRC_FIRST_WINS);
  irc_sink_all(c, &sink, list);
  return irc_close_sink(c, &sink);
}

IrcStatus irc_replace_reader_of_list(const IrcSparseSite *site, IrcValues parts) {
  IrcValue *source = site->op->operands[0];
  bool is_list = !irc_has_sparse_encoding(source->type) && irc_attr_is(irc_constant_of(source), IRC_ATTR_SPARSE);
  IRC_TRY(irc_replace_with(site, parts));
  if (is_list && !source->first_use) irc_op_erase(irc_defining_op(source));
  return IRC_OK;
}

#include "compiler/dialect/linalg/linalg.h"

#include "compiler/dialect/builtin_ops.h"
#include "compiler/text/parser.h"

// An iterator type's `number` is its position here.
static const IrcEnumDef ITERATORS = {.cases = (const char *const[]){"parallel", "reduction", NULL}};

static const IrcAttr *iterator_type(IrcContext *ctx, int64_t kind) {
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_DIALECT,
                                         .def = &irc_linalg_iterator_type_attr_def,
                                         .number = kind,
                                         .bytes = irc_str(ITERATORS.cases[kind])});
}

const IrcAttr *irc_parse_linalg_iterator_type_body(IrcParser *p) {
  irc_expect(p, "<");
  int64_t kind = irc_parse_enum_case(p, &ITERATORS);
  irc_expect(p, ">");
  return iterator_type(p->ctx, kind);
}

void irc_put_linalg_iterator_type_body(IrcText *text, const IrcAttr *attr) { irc_putf(text, "<%s>", attr->bytes.data); }

bool irc_is_linalg_buffer(const IrcType *type) { return irc_is_ranked_tensor(type) || irc_is_ranked_memref(type); }

bool irc_is_indexing_maps_attr(const IrcAttr *attr) { return irc_attr_is_array_of(attr, irc_is_map_attr); }
bool irc_is_iterator_types_attr(const IrcAttr *attr) {
  return irc_attr_is_array_of(attr, irc_attr_is_linalg_iterator_type);
}

const IrcAttr *irc_iterator_types_attr(IrcContext *ctx, size_t loop_count, const bool *is_reduction) {
  const IrcAttr *kinds[] = {iterator_type(ctx, 0), iterator_type(ctx, 1)};
  IrcAttrs loops = {0};
  for (size_t i = 0; i < loop_count; i++) IRC_PUSH(&ctx->scratch, &loops, kinds[is_reduction && is_reduction[i]]);
  return irc_array_attr(ctx, loops);
}

IrcTypes irc_linalg_result_types(IrcContext *ctx, IrcValues outputs) {
  IrcTypes types = {0};
  for (size_t i = 0; i < outputs.count; i++)
    if (irc_is_tensor(outputs.items[i]->type)) IRC_PUSH(&ctx->scratch, &types, outputs.items[i]->type);
  return types;
}

IrcBlock *irc_new_linalg_body(IrcContext *ctx, IrcRegion *region, IrcValues inputs, IrcValues outputs, IrcLoc loc) {
  IrcTypes types = {0};
  for (size_t i = 0; i < inputs.count; i++) IRC_PUSH(&ctx->scratch, &types, irc_linalg_element(inputs.items[i]->type));
  for (size_t i = 0; i < outputs.count; i++)
    IRC_PUSH(&ctx->scratch, &types, irc_linalg_element(outputs.items[i]->type));
  IrcBlock *block = irc_block_new(ctx, region, types);
  block->loc = loc;
  return block;
}

IrcOp *irc_bodiless_generic(IrcBuilder *b, IrcValues inputs, IrcValues outputs, IrcAttrs maps,
                            const bool *is_reduction) {
  IrcContext *ctx = b->ctx;
  const IrcAttr *loops = irc_iterator_types_attr(ctx, maps.count ? maps.items[0]->dim_count : 0, is_reduction);
  return irc_linalg_generic(b, inputs, outputs, irc_array_attr(ctx, maps), loops,
                            irc_linalg_result_types(ctx, outputs));
}

IrcOp *irc_begin_generic(IrcBuilder *b, IrcValues inputs, IrcValues outputs, IrcAttrs maps, const bool *is_reduction,
                         IrcBuilder *body) {
  IrcOp *generic = irc_bodiless_generic(b, inputs, outputs, maps, is_reduction);
  IrcBlock *block = irc_new_linalg_body(b->ctx, irc_linalg_generic_body(generic), inputs, outputs, b->loc);
  *body = irc_builder_at(b, block, NULL);
  return generic;
}

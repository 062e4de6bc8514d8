#include "compiler/api/import.h"

#include "compiler/dialect/sparse_tensor_ops.h"
#include "compiler/ir/affine.h"

typedef struct {
  IrcContext *to;
  const IrcContext *from;
  bool borrows;
  IrcTable copies;
} Import;

static const IrcAttr *import_attr(Import *im, const IrcAttr *attr);
static const IrcType *import_type(Import *im, const IrcType *type);

static IrcStr import_bytes(const Import *im, IrcStr bytes) {
  return im->borrows ? bytes : irc_str_copy(&im->to->arena, bytes);
}

static IrcTypes import_types(Import *im, IrcTypes types) {
  IrcTypes copies = {0};
  for (size_t i = 0; i < types.count; i++) IRC_PUSH(&im->to->scratch, &copies, import_type(im, types.items[i]));
  return copies;
}

static const IrcType *import_type(Import *im, const IrcType *type) {
  const IrcType *copy = type ? irc_map_get(&im->copies, type) : NULL;
  if (copy || !type) return copy;
  IrcType key = *type;
  key.element = import_type(im, type->element);
  key.layout = import_attr(im, type->layout);
  key.space = import_attr(im, type->space);
  key.members = import_types(im, type->members);
  key.results = import_types(im, type->results);
  copy = irc_is_float(type) ? irc_float_type(im->to, type->format) : irc_intern_type(im->to, &key);
  irc_map_put(&im->copies, type, copy);
  return copy;
}

static const IrcAffine *import_affine(Import *im, const IrcAffine *expr) {
  if (expr->kind == IRC_AFFINE_CONSTANT) return irc_affine_constant(im->to, expr->value);
  if (expr->kind == IRC_AFFINE_DIM) return irc_affine_dim(im->to, (size_t)expr->value);
  if (expr->kind == IRC_AFFINE_SYMBOL) return irc_affine_symbol(im->to, (size_t)expr->value);
  const IrcAffine *lhs = import_affine(im, expr->lhs);
  return irc_affine_binary(im->to, expr->kind, lhs, import_affine(im, expr->rhs));
}

static const IrcAttr *import_attr(Import *im, const IrcAttr *attr) {
  const IrcAttr *copy = attr ? irc_map_get(&im->copies, attr) : NULL;
  if (copy || !attr) return copy;
  IrcArena *scratch = &im->to->scratch;
  IrcAttr key = *attr;
  key.definition = NULL;
  key.type = import_type(im, attr->type);
  key.items = (IrcAttrs){0};
  key.exprs = (IrcAffines){0};
  for (size_t i = 0; i < attr->items.count; i++) IRC_PUSH(scratch, &key.items, import_attr(im, attr->items.items[i]));
  for (size_t i = 0; i < attr->exprs.count; i++) IRC_PUSH(scratch, &key.exprs, import_affine(im, attr->exprs.items[i]));
  if (attr->kind == IRC_ATTR_SPARSE || attr->kind == IRC_ATTR_RESOURCE) im->to->has_indirect_elements = true;
  if (irc_attr_is_sparse_tensor_encoding(attr)) im->to->has_sparse_encodings = true;
  copy = (im->borrows ? irc_intern_attr_in_place : irc_intern_attr)(im->to, &key);
  irc_map_put(&im->copies, attr, copy);
  return copy;
}

// A value or a block may be used before it is defined, so its copy is made at its first mention.
static IrcValues import_values(Import *im, IrcValues values) {
  IrcValues copies = irc_values_copy(im->to, values);
  for (size_t i = 0; i < values.count; i++) {
    const IrcValue *value = values.items[i];
    if ((copies.items[i] = irc_map_get(&im->copies, value))) continue;
    copies.items[i] = irc_value_new(im->to, import_type(im, value->type));
    if (value->name_length) irc_set_name(copies.items[i], import_bytes(im, irc_value_name(value)));
    irc_map_put(&im->copies, value, copies.items[i]);
  }
  return copies;
}

static IrcBlock *block_for(Import *im, const IrcBlock *block) {
  IrcBlock *copy = irc_map_get(&im->copies, block);
  if (!copy) irc_map_put(&im->copies, block, copy = irc_block_new(im->to, NULL, IRC_NO_TYPES));
  return copy;
}

static IrcOp *import_op(Import *im, const IrcOp *op);

static void import_argument_locations(Import *im, const IrcBlock *block) {
  for (size_t i = 0; i < block->arguments.count; i++) {
    const IrcAttr *written = irc_argument_debug_loc(im->from, block->loc, i);
    if (written && !irc_argument_debug_loc(im->to, block->loc, i))
      irc_set_argument_debug_loc(im->to, block->loc, i, import_attr(im, written));
  }
}

static IrcRegion *import_region(Import *im, const IrcRegion *region) {
  IrcRegion *copy = irc_region_new(im->to);
  IRC_FOR_BLOCKS(block, region) {
    IrcBlock *new_block = block_for(im, block);
    new_block->loc = block->loc;
    irc_block_move(new_block, copy, NULL);
    irc_set_arguments(im->to, new_block, import_values(im, block->arguments));
    import_argument_locations(im, block);
    IRC_FOR_OPS(op, block) irc_op_move(import_op(im, op), new_block, NULL);
  }
  return copy;
}

static IrcOp *import_op(Import *im, const IrcOp *op) {
  IrcContext *to = im->to;
  IrcArenaMark mark = irc_arena_mark(&to->scratch);
  IrcValues *segments = irc_copy_segments(to, op);
  IrcOpSpec spec = {.def = op->def, .loc = op->loc, .segments = segments};
  for (size_t i = 0; i < irc_segment_count(op); i++) segments[i] = import_values(im, segments[i]);
  for (size_t i = 0; i < op->successor_count; i++)
    IRC_PUSH(&to->scratch, &spec.successors, block_for(im, op->successors[i]));
  for (size_t i = 0; i < op->region_count; i++)
    IRC_PUSH(&to->scratch, &spec.regions, import_region(im, op->regions[i]));
  IrcOp *copy = irc_op_new(to, &spec);
  irc_set_results(to, copy, import_values(im, irc_results(op)));
  for (size_t i = 0; i < op->def->attr_count; i++) copy->attrs[i] = import_attr(im, op->attrs[i]);
  copy->discardable = import_attr(im, op->discardable);
  const IrcAttr *written = irc_debug_loc(im->from, op->loc);
  if (written && !irc_debug_loc(to, op->loc)) irc_set_debug_loc(to, op->loc, import_attr(im, written));
  irc_arena_release(&to->scratch, mark);
  return copy;
}

const IrcAttr *irc_import_attr(IrcContext *to, const IrcAttr *attr) {
  return import_attr(&(Import){to, NULL, true, {.arena = &to->scratch}}, attr);
}

IrcOp *irc_import_module(IrcContext *to, const IrcContext *from, const IrcOp *module, bool borrows) {
  IrcArena arena = irc_arena(to->heap);
  Import im = {to, from, borrows, {.arena = &arena}};
  for (size_t i = 0; i < from->resources.count; i++) {
    IrcResource resource = *from->resources.items[i];
    resource.bytes = import_bytes(&im, resource.bytes);
    irc_add_resource(to, resource);
  }
  for (size_t i = 0; i < from->defined_attrs.count; i++) {
    const IrcAttr *named = import_attr(&im, from->defined_attrs.items[i]);
    irc_define_attr(to, named, import_attr(&im, from->defined_attrs.items[i]->definition));
  }
  IrcOp *copy = import_op(&im, module);
  irc_arena_free(&arena);
  return copy;
}

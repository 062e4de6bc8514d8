#include "compiler/ir/affine.h"

#include "compiler/ir/attr.h"

static bool same_expr(const void *value, const void *wanted) {
  const IrcAffine *a = value, *b = wanted;
  return a->kind == b->kind && a->value == b->value && a->lhs == b->lhs && a->rhs == b->rhs;
}

static const IrcAffine *intern(IrcContext *ctx, IrcAffine key) {
  uint64_t hash = irc_hash_pointer(irc_hash_pointer(irc_hash_mix(key.kind, (uint64_t)key.value), key.lhs), key.rhs);
  const IrcTableSlot *found = irc_table_find(&ctx->affines, hash, same_expr, &key);
  if (found) return found->value;

  IrcAffine *expr = irc_arena_copy(&ctx->arena, &key, 1, sizeof key);
  irc_table_add(&ctx->affines, hash, expr);
  return expr;
}

const IrcAffine *irc_affine_constant(IrcContext *ctx, int64_t value) {
  return intern(ctx, (IrcAffine){.kind = IRC_AFFINE_CONSTANT, .value = value});
}

const IrcAffine *irc_affine_dim(IrcContext *ctx, size_t position) {
  return intern(ctx, (IrcAffine){.kind = IRC_AFFINE_DIM, .value = (int64_t)position, .has_dims = true});
}

const IrcAffine *irc_affine_symbol(IrcContext *ctx, size_t position) {
  return intern(ctx, (IrcAffine){.kind = IRC_AFFINE_SYMBOL, .value = (int64_t)position});
}

bool irc_affine_apply_operator(IrcAffineKind kind, int64_t lhs, int64_t rhs, int64_t *result) {
  if (kind == IRC_AFFINE_ADD) return irc_checked_add(lhs, rhs, result);
  if (kind == IRC_AFFINE_MUL) return irc_checked_mul(lhs, rhs, result);

  // C's division truncates, so the sign of the remainder says which way to correct it.
  if (rhs <= 0) return false;
  int64_t rest = lhs % rhs;
  if (kind == IRC_AFFINE_MOD) *result = rest < 0 ? rest + rhs : rest;
  else *result = lhs / rhs + (kind == IRC_AFFINE_CEILDIV ? rest > 0 : -(rest < 0));
  return true;
}

const IrcAffine *irc_affine_binary(IrcContext *ctx, IrcAffineKind kind, const IrcAffine *lhs, const IrcAffine *rhs) {
  int64_t folded;
  if (lhs->kind == IRC_AFFINE_CONSTANT && rhs->kind == IRC_AFFINE_CONSTANT &&
      irc_affine_apply_operator(kind, lhs->value, rhs->value, &folded) && folded != INT64_MIN)
    return irc_affine_constant(ctx, folded);

  IrcAffine key = {.kind = kind, .lhs = lhs, .rhs = rhs, .has_dims = lhs->has_dims || rhs->has_dims};
  irc_extent_include(&key.extent, lhs->extent);
  irc_extent_include(&key.extent, rhs->extent);
  return intern(ctx, key);
}

const IrcAffine *irc_affine_negate(IrcContext *ctx, const IrcAffine *expr) {
  return irc_affine_binary(ctx, IRC_AFFINE_MUL, expr, irc_affine_constant(ctx, -1));
}

const IrcAffine *irc_affine_add_multiple(IrcContext *ctx, const IrcAffine *sum, const IrcAffine *term, int64_t factor) {
  if (factor != 1) term = irc_affine_binary(ctx, IRC_AFFINE_MUL, term, irc_affine_constant(ctx, factor));
  return !sum || sum == irc_affine_constant(ctx, 0) ? term : irc_affine_binary(ctx, IRC_AFFINE_ADD, sum, term);
}

const IrcAffine *irc_affine_substitute(IrcContext *ctx, const IrcAffine *expr, IrcAffines dims, IrcAffines symbols) {
  if (expr->kind == IRC_AFFINE_CONSTANT) return expr;
  if (!expr->lhs) return (expr->kind == IRC_AFFINE_DIM ? dims : symbols).items[expr->value];
  const IrcAffine *lhs = irc_affine_substitute(ctx, expr->lhs, dims, symbols);
  return irc_affine_binary(ctx, expr->kind, lhs, irc_affine_substitute(ctx, expr->rhs, dims, symbols));
}

static int64_t static_value(const IrcAffine *expr) {
  return expr->kind == IRC_AFFINE_CONSTANT ? expr->value : IRC_DYNAMIC;
}

// Adds `factor` times the expression to the strides and the offset. Fails if it is not linear in the dimensions.
static bool add_terms(const IrcAffine *expr, int64_t factor, int64_t *strides, int64_t *offset) {
  if (expr->kind == IRC_AFFINE_ADD)
    return add_terms(expr->lhs, factor, strides, offset) && add_terms(expr->rhs, factor, strides, offset);
  if (!expr->has_dims) {
    *offset = irc_static_add(*offset, irc_static_mul(factor, static_value(expr)));
  } else if (expr->kind == IRC_AFFINE_DIM) {
    strides[expr->value] = irc_static_add(strides[expr->value], factor);
  } else if (expr->kind == IRC_AFFINE_MUL) {
    const IrcAffine *varying = expr->lhs->has_dims ? expr->lhs : expr->rhs;
    const IrcAffine *fixed = expr->lhs->has_dims ? expr->rhs : expr->lhs;
    return add_terms(varying, irc_static_mul(factor, static_value(fixed)), strides, offset);
  } else {
    return false;
  }
  return true;
}

bool irc_affine_strides(const IrcAffine *expr, int64_t *strides, int64_t *offset) {
  return add_terms(expr, 1, strides, offset);
}

const IrcAttr *irc_map_attr(IrcContext *ctx, size_t dim_count, size_t symbol_count, IrcAffines results) {
  IrcAttr key = {.kind = IRC_ATTR_AFFINE_MAP, .dim_count = dim_count, .symbol_count = symbol_count, .exprs = results};
  return irc_intern_attr(ctx, &key);
}

const IrcAttr *irc_set_attr(IrcContext *ctx, size_t dim_count, size_t symbol_count, IrcAffines exprs,
                            const char *is_equality) {
  IrcAttr key = {.kind = IRC_ATTR_AFFINE_SET, .dim_count = dim_count, .symbol_count = symbol_count, .exprs = exprs};
  key.bytes = (IrcStr){is_equality, exprs.count};
  return irc_intern_attr(ctx, &key);
}

const IrcAttr *irc_identity_map(IrcContext *ctx, size_t rank) {
  IrcAffines dims = {0};
  for (size_t i = 0; i < rank; i++) IRC_PUSH(&ctx->scratch, &dims, irc_affine_dim(ctx, i));
  return irc_map_attr(ctx, rank, 0, dims);
}

bool irc_map_is_identity(const IrcAttr *map) {
  for (size_t i = 0; i < map->exprs.count; i++)
    if (map->exprs.items[i]->kind != IRC_AFFINE_DIM || map->exprs.items[i]->value != (int64_t)i) return false;
  return map->exprs.count == map->dim_count;
}

bool irc_map_is_projected_permutation(const IrcAttr *map) {
  for (size_t i = 0; i < map->exprs.count; i++) {
    if (map->exprs.items[i]->kind != IRC_AFFINE_DIM) return false;
    for (size_t j = 0; j < i; j++)
      if (map->exprs.items[j] == map->exprs.items[i]) return false;
  }
  return !map->symbol_count;
}

bool irc_map_is_permutation(const IrcAttr *map) {
  return map->exprs.count == map->dim_count && irc_map_is_projected_permutation(map);
}

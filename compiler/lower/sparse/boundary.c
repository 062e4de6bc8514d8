// A host passes and receives a sparse tensor as its parts, without the counts. What comes from it is checked, which
// gives the counts; what goes to it is cut to the lengths that are used. The module's own calls pay for neither.
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/sparse/lowering.h"

static size_t hidden_parts(IrcContext *ctx, const IrcType *type) {
  return irc_has_sparse_encoding(type) ? irc_count_of_counts(irc_format_of(ctx, type)) : 0;
}

static IrcTypes host_types(IrcContext *ctx, IrcTypes types) {
  IrcTypes all = {0};
  for (size_t i = 0; i < types.count; i++) {
    IrcTypes parts = irc_sparse_split_types(ctx, IRC_TYPES(types.items[i]));
    parts.count -= hidden_parts(ctx, types.items[i]);
    IRC_PUSH_ALL(&ctx->scratch, &all, parts);
  }
  return all;
}

static IrcValues from_host(IrcCode *c, const IrcType *tensor, IrcValues parts) {
  IrcStorage *s = irc_storage_from_parts(c, tensor, parts);
  irc_validate_storage(c, s);
  return irc_storage_parts(c, s, tensor);
}

static IrcValues to_host(IrcCode *c, const IrcType *tensor, IrcValues parts) {
  IrcStorage *s = irc_storage_from_parts(c, tensor, parts);
  IrcSparseArrays arrays = irc_sparse_arrays(c->ctx, s->format, s->element);
  for (size_t i = 0; i < arrays.count && !irc_batch_rank(s->format); i++) {
    IrcValue **array = irc_array_of(s, &arrays.items[i]);
    *array = irc_subarray(c, *array, c->zero, irc_used_length(c, s, &arrays.items[i]));
  }

  parts = irc_storage_parts(c, s, tensor);
  parts.count -= hidden_parts(c->ctx, tensor);
  return parts;
}

// `values` are all the parts of values of the `original` types, as the host sees them if `are_hosts`.
static IrcValues cross(IrcCode *c, IrcTypes original, IrcValues values, bool are_hosts) {
  IrcValues crossed = {0};
  for (size_t i = 0; i < original.count; i++) {
    const IrcType *type = original.items[i];
    size_t count = (are_hosts ? host_types : irc_sparse_split_types)(c->ctx, IRC_TYPES(type)).count;
    IrcValues parts = irc_values_slice(values, 0, count);
    values = irc_values_from(values, count);

    if (irc_has_sparse_encoding(type)) parts = (are_hosts ? from_host : to_host)(c, type, parts);
    IRC_PUSH_ALL(&c->ctx->scratch, &crossed, parts);
  }
  return crossed;
}

// Gives `caller` a body that calls `callee`, which is on the other side.
static void write_adaptor(IrcContext *ctx, IrcOp *caller, const IrcOp *callee, const IrcType *original, bool for_host) {
  IrcBuilder b = irc_builder_before(ctx, caller);
  b = irc_begin_block(&b, caller->regions[0], irc_signature(caller)->members);
  IrcCode *c = irc_begin_code(&b);

  IrcValues arguments = cross(c, original->members, b.block->arguments, for_host);
  IrcOp *call =
      irc_func_call(&c->b, arguments, irc_symbol_attr(ctx, irc_symbol_name(callee)), irc_signature(callee)->results);
  irc_func_return(&c->b, cross(c, original->results, irc_results(call), !for_host));
}

// The positions among the split arguments of those that the host sees.
static IrcInts host_positions(IrcContext *ctx, IrcTypes original) {
  IrcInts positions = {0};
  for (size_t i = 0, start = 0; i < original.count; i++) {
    size_t seen = host_types(ctx, IRC_TYPES(original.items[i])).count;
    for (size_t part = 0; part < seen; part++) IRC_PUSH(&ctx->scratch, &positions, (int64_t)(start + part));
    start += seen + hidden_parts(ctx, original.items[i]);
  }
  return positions;
}

IrcOp *irc_add_sparse_boundary(IrcContext *ctx, IrcOp *function, const IrcType *original) {
  IrcBuilder b = irc_builder_before(ctx, function);
  const char *name = irc_format(&ctx->scratch, "%s_unchecked", irc_symbol_name(function)->bytes.data);
  IrcOp *inner =
      irc_func_func(&b, irc_fresh_symbol_name(ctx, irc_parent(function), irc_str(name)), irc_signature(function));
  irc_symbol_make_private(ctx, inner);

  IrcInts positions = host_positions(ctx, original->members);
  IrcAttrs split = irc_argument_attrs(ctx, function), seen = {0};
  for (size_t i = 0; i < positions.count; i++) IRC_PUSH(&ctx->scratch, &seen, split.items[positions.items[i]]);
  IrcTypes inputs = host_types(ctx, original->members), results = host_types(ctx, original->results);
  function->attrs[IRC_FUNCTION_TYPE] = irc_type_attr(ctx, irc_function_type(ctx, inputs, results));
  irc_set_argument_attrs(ctx, function, seen);

  if (!irc_entry_block(function)) {
    write_adaptor(ctx, inner, function, original, false);
    return inner;
  }

  irc_region_take_blocks(inner->regions[0], function->regions[0]);
  write_adaptor(ctx, function, inner, original, true);
  for (size_t i = 0; i < positions.count; i++)
    irc_inherit_name(irc_entry_block(function)->arguments.items[i],
                     irc_entry_block(inner)->arguments.items[positions.items[i]]);
  return inner;
}

#include "compiler/transform/outline.h"

#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/low/low.h"
#include "compiler/ir/symbol.h"

IrcBuilder irc_begin_kernel(const IrcBuilder *at) {
  return irc_builder_at(at, irc_block_new(at->ctx, irc_region_new(at->ctx), IRC_NO_TYPES), NULL);
}

typedef struct {
  IrcBuilder top;
  IrcTable inner;    // From each value that the kernel uses to what it uses instead.
  IrcTable numbers;  // From its values to their positions, counting from 1.
  IrcValues arguments;
  IRC_LIST(uintptr_t) fingerprint;  // Equal for kernels that differ only in names.
} Capture;

static void describe(Capture *c, const void *interned) {
  IRC_PUSH(c->inner.arena, &c->fingerprint, (uintptr_t)interned);
}

static void define(Capture *c, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    irc_map_put(&c->inner, values.items[i], values.items[i]);
    irc_map_put(&c->numbers, values.items[i], (void *)(c->numbers.count + 1));
    describe(c, values.items[i]->type);
  }
}

static IrcValue *import(Capture *c, IrcValue *outer) {
  const IrcAttr *constant = irc_constant_of(outer);
  IrcValue *inner =
      constant ? irc_constant(&c->top, constant, outer->type) : irc_add_argument(c->top.ctx, c->top.block, outer->type);
  if (!constant) IRC_PUSH(c->inner.arena, &c->arguments, outer);
  if (!constant) irc_inherit_name(inner, outer);
  describe(c, constant);
  define(c, IRC_VALUES(inner));
  irc_map_put(&c->inner, outer, inner);
  return inner;
}

static void capture_block(Capture *c, IrcBlock *block) {
  define(c, block->arguments);
  IRC_FOR_OPS(op, block) {
    describe(c, op->def);
    describe(c, op->discardable);
    for (size_t i = 0; i < op->def->attr_count; i++) describe(c, op->attrs[i]);
    for (size_t i = 0; i < op->operand_count; i++) {
      IrcValue *inner = irc_map_get(&c->inner, op->operands[i]);
      if (inner != op->operands[i]) irc_set_operand(op, i, inner ? inner : import(c, op->operands[i]));
      describe(c, irc_map_get(&c->numbers, op->operands[i]));
    }
    for (size_t i = 0; i < op->region_count; i++) {
      if (op->regions[i]->first) capture_block(c, op->regions[i]->first);
      describe(c, NULL);
    }
    define(c, irc_results(op));
  }
}

static const IrcAttr *define_function(const IrcBuilder *at, IrcBlock *body, const char *name) {
  IrcContext *ctx = at->ctx;
  IrcOp *caller = at->block->region->op;
  if (!irc_has_trait(caller, IRC_TRAIT_FUNCTION)) caller = irc_enclosing(caller, IRC_TRAIT_FUNCTION);
  IrcBuilder b = irc_builder_at(at, caller->block, caller);
  IrcOp *function = irc_func_func(&b, irc_fresh_symbol_name(ctx, irc_parent(caller), irc_str(name)),
                                  irc_function_type(ctx, irc_types_of(ctx, body->arguments), IRC_NO_TYPES));
  irc_region_take_blocks(function->regions[0], body->region);
  irc_symbol_make_private(ctx, function);
  irc_func_func_set_no_inline(ctx, function, true);
  const IrcAttr *noalias = irc_dictionary_with(ctx, NULL, IRC_NOALIAS_ATTR, irc_unit_attr(ctx));
  IrcAttrs attrs = {0};
  for (size_t i = 0; i < body->arguments.count; i++)
    IRC_PUSH(&ctx->scratch, &attrs, irc_is_low_ptr(body->arguments.items[i]->type) ? noalias : NULL);
  irc_set_argument_attrs(ctx, function, attrs);
  return irc_symbol_attr(ctx, irc_symbol_name(function));
}

void irc_call_kernel(IrcBuilder *at, const IrcBuilder *kernel, IrcKernelSource source, IrcTable *kernels) {
  IrcArena *scratch = &at->ctx->scratch;
  IrcBuilder end = *kernel;
  irc_func_return(&end, IRC_NO_VALUES);
  Capture c = {irc_builder_at(at, end.block, end.block->first), {.arena = scratch}, .numbers = {.arena = scratch}};
  capture_block(&c, end.block);
  IrcStr key = {(const char *)c.fingerprint.items, c.fingerprint.count * sizeof *c.fingerprint.items};
  IrcNameEntry *entry = irc_names_find(kernels, key);
  if (!entry) {
    entry = irc_names_entry(kernels, irc_str_copy(kernels->arena, key));
    entry->value = (void *)define_function(at, end.block, irc_format(scratch, "%s%zu", source.kind, kernels->count));
  }
  irc_func_call(at, c.arguments, entry->value, IRC_NO_TYPES);
}

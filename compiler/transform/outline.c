#include "compiler/transform/outline.h"

#include "compiler/analysis/alias.h"
#include "compiler/dialect/func_ops.h"
#include "compiler/dialect/linalg/linalg.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/ir/symbol.h"
#include "compiler/transform/describe.h"

enum { LONGEST_NAME = 48 };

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

static Capture end_kernel(IrcBuilder end) {
  IrcArena *scratch = &end.ctx->scratch;
  irc_func_return(&end, IRC_NO_VALUES);
  Capture c = {irc_builder_at(&end, end.block, end.block->first), {.arena = scratch}, .numbers = {.arena = scratch}};
  capture_block(&c, end.block);
  return c;
}

// The layer's name as a word of C, or null if it has no letters. Its end says the most.
static const char *name_after_layer(IrcContext *ctx, IrcLoc loc) {
  IrcStr layer = irc_str(irc_layer_name(ctx, loc));
  while (layer.length > LONGEST_NAME && memchr(layer.data, '/', layer.length - 1)) irc_str_split(&layer, '/');

  char *name = IRC_NEW_ARRAY(&ctx->scratch, char, LONGEST_NAME + 1);
  size_t length = 0;
  for (size_t i = 0; i < layer.length && length < LONGEST_NAME; i++) {
    char c = layer.data[i];
    if (irc_is_letter(c) || (length && irc_is_digit(c))) name[length++] = c;
    else if (length && name[length - 1] != '_') name[length++] = '_';
  }
  if (length && name[length - 1] == '_') name[--length] = '\0';
  return length ? name : NULL;
}

static bool is_only_read(IrcContext *ctx, const IrcValue *pointer, IrcOps generics) {
  const IrcValue *buffer = irc_origin(pointer).value;
  const IrcOp *global = irc_defined_by(buffer, IRC_OP_MEMREF_GET_GLOBAL);
  bool is_input =
      global && irc_memref_global_constant(irc_lookup_symbol(ctx, global, irc_memref_get_global_name(global)));

  for (size_t i = 0; i < generics.count; i++) {
    const IrcOp *generic = generics.items[i];
    for (size_t j = 0; j < generic->operand_count; j++) {
      if (irc_origin(generic->operands[j]).value != buffer) continue;
      if (j >= irc_linalg_generic_inputs(generic).count) return false;
      is_input = true;
    }
  }
  return is_input;
}

static IrcAttrs parameter_attrs(IrcContext *ctx, IrcValues arguments, IrcOps generics) {
  const IrcAttr *written = irc_dictionary_with(ctx, NULL, IRC_NOALIAS_ATTR, irc_unit_attr(ctx));
  const IrcAttr *read = irc_dictionary_with(ctx, written, IRC_READ_ONLY_ATTR, irc_unit_attr(ctx));
  IrcAttrs attrs = {0};
  for (size_t i = 0; i < arguments.count; i++) {
    const IrcValue *argument = arguments.items[i];
    IRC_PUSH(&ctx->scratch, &attrs,
             !irc_is_low_ptr(argument->type)         ? NULL
             : is_only_read(ctx, argument, generics) ? read
                                                     : written);
  }
  return attrs;
}

static IrcOp *define_function(const IrcBuilder *at, IrcBlock *body, const char *name, const char *summary) {
  IrcContext *ctx = at->ctx;
  IrcOp *caller = at->block->region->op;
  if (!irc_has_trait(caller, IRC_TRAIT_FUNCTION)) caller = irc_enclosing(caller, IRC_TRAIT_FUNCTION);
  IrcBuilder b = irc_builder_at(at, caller->block, caller);
  IrcOp *function = irc_func_func(&b, irc_fresh_symbol_name(ctx, irc_parent(caller), irc_str(name)),
                                  irc_function_type(ctx, irc_types_of(ctx, body->arguments), IRC_NO_TYPES));
  irc_region_take_blocks(function->regions[0], body->region);
  irc_symbol_make_private(ctx, function);
  irc_func_func_set_no_inline(ctx, function, true);

  function->discardable = irc_dictionary_with(ctx, NULL, IRC_KERNEL_ATTR, irc_string_attr(ctx, irc_str(summary)));
  return function;
}

void irc_call_kernel(IrcBuilder *at, const IrcBuilder *kernel, IrcKernelSource source, IrcTable *kernels) {
  IrcContext *ctx = at->ctx;
  IrcArena *scratch = &ctx->scratch;
  IrcBuilder b = *at;
  Capture c = end_kernel(*kernel);

  IrcLayer layer = source.generics.count ? irc_describe_generics(ctx, source.generics) : source.summary;
  if (source.generics.count) b.loc = irc_location_of_generics(ctx, source.generics);
  IrcStr key = {(const char *)c.fingerprint.items, c.fingerprint.count * sizeof *c.fingerprint.items};
  IrcNameEntry *entry = irc_names_find(kernels, key);
  if (!entry) {
    entry = irc_names_entry(kernels, irc_str_copy(kernels->arena, key));
    const char *name = name_after_layer(ctx, b.loc);
    if (!name) name = irc_format(scratch, "%s%zu", source.kind, kernels->count);
    entry->value = define_function(&b, kernel->block, name, irc_layer_summary(ctx, layer));
    irc_set_argument_attrs(ctx, entry->value, parameter_attrs(ctx, c.arguments, source.generics));
  }

  if (ctx->profiles && layer.work == IRC_DYNAMIC && source.generics.count)
    irc_call_runtime(&b, IRC_DYNAMIC_WORK, IRC_VALUES(irc_build_work(&b, source.generics)), NULL);
  IrcOp *call = irc_func_call(&b, c.arguments, irc_symbol_attr(ctx, irc_symbol_name(entry->value)), IRC_NO_TYPES);
  if (ctx->profiles || ctx->report) irc_set_layer(ctx, call, layer);
}

IrcOp *irc_call_part_of_kernel(IrcBuilder *at, const IrcBuilder *part, const char *name, const char *summary) {
  Capture c = end_kernel(*part);
  const IrcOp *function = define_function(at, part->block, name, summary);
  return irc_func_call(at, c.arguments, irc_symbol_attr(at->ctx, irc_symbol_name(function)), IRC_NO_TYPES);
}

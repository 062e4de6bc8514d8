#include "compiler/driver/signatures.h"

#include "compiler/dialect/low/interface.h"
#include "compiler/dialect/low_ops.h"
#include "compiler/emit/emitter.h"
#include "compiler/ir/spelling.h"

static void put_string(IrcText *json, IrcStr text) {
  irc_put_char(json, '"');
  for (size_t i = 0; i < text.length; i++) {
    unsigned char c = (unsigned char)text.data[i];
    if (c < ' ' || c == '"' || c == '\\') irc_putf(json, "\\u%04x", c);
    else irc_put_char(json, (char)c);
  }
  irc_put_char(json, '"');
}

static const char *truth(bool value) { return value ? "true" : "false"; }

static void put_size(IrcText *json, int64_t size) {
  if (size == IRC_DYNAMIC) irc_put(json, "null");
  else irc_put_signed(json, size);
}

static void put_sizes(IrcText *json, const char *key, IrcInts sizes) {
  irc_putf(json, ", \"%s\": [", key);
  for (size_t i = 0; i < sizes.count; i++) {
    if (i) irc_put(json, ", ");
    put_size(json, sizes.items[i]);
  }
  irc_put_char(json, ']');
}

static void put_type(IrcText *json, const IrcType *type) {
  const char *kind = irc_is_tensor(type) ? "tensor" : irc_is_memref(type) ? "memref" : "scalar";
  irc_putf(json, "\"kind\": \"%s\", \"element\": \"", kind);
  irc_put_type(json, irc_element_or_self(type));
  irc_put_char(json, '"');
  if (!type->is_unranked) put_sizes(json, "shape", type->shape);
  if (!type->layout) return;

  put_sizes(json, "strides", type->strides);
  irc_put(json, ", \"offset\": ");
  put_size(json, type->offset);
}

static void put_callee(IrcText *json, const IrcCallee *callee, const IrcOp *function) {
  irc_put(json, "\n  {\"name\": ");
  put_string(json, irc_str(callee->name));
  irc_putf(json, ", \"has_signed_integers\": %s, \"arguments\": [", truth(callee->has_signed_integers));
  for (size_t i = 0; i < callee->arguments.count; i++) {
    irc_put(json, i ? ",\n    {" : "\n    {");
    put_type(json, callee->arguments.items[i]);
    if (callee->argument_names.count == callee->arguments.count) {
      irc_put(json, ", \"name\": ");
      put_string(json, callee->argument_names.items[i]->bytes);
    }
    if (irc_is_donated(function, i)) irc_put(json, ", \"is_donated\": true");
    irc_put_char(json, '}');
  }

  irc_put(json, "], \"results\": [");
  for (size_t i = 0; i < callee->results.count; i++) {
    irc_put(json, i ? ",\n    {" : "\n    {");
    put_type(json, callee->results.items[i]);
    irc_put_char(json, '}');
  }
  irc_put(json, "]}");
}

static bool is_variable(const IrcOp *op) { return op->id == IRC_OP_LOW_GLOBAL && !irc_low_global_constant(op); }

static bool may_be_address(const IrcType *type) {
  return !irc_is_integer(type) && !irc_is_float(type) && !irc_is_complex(type) && !irc_is_vector(type);
}

// A variable may hold a buffer for a later call, and a function of the host may keep one, or free it.
static bool may_keep_buffers(const IrcOp *op) {
  if (is_variable(op)) return irc_low_global_records(op) || may_be_address(irc_low_global_element(op));
  if (!irc_has_trait(op, IRC_TRAIT_FUNCTION) || irc_entry_block(op)) return false;

  IrcTypes parameters = irc_signature(op)->members;
  for (size_t i = 0; i < parameters.count; i++)
    if (may_be_address(parameters.items[i])) return true;
  return false;
}

static bool has_had_async(const IrcContext *ctx) {
  for (size_t i = 0; i < ctx->kinds_made.count; i++)
    if (irc_str_starts_with(irc_str(ctx->kinds_made.items[i]->name), "async.")) return true;
  return false;
}

void irc_put_signatures(const IrcContext *ctx, IrcText *json, const IrcOp *module, IrcCallees callees,
                        IrcOps functions) {
  bool has_directives = irc_may_have_op(ctx, IRC_OP_LOW_DIRECTIVE) || irc_may_have_op(ctx, IRC_OP_LOW_SHARED_LOOP);
  bool has_tasks = has_had_async(ctx);

  // The runtime's queue of tasks outlasts a call.
  bool has_state = false, keeps_buffers = has_tasks;
  IRC_FOR_OPS(op, module->regions[0]->first) {
    has_state |= is_variable(op);
    keeps_buffers |= may_keep_buffers(op);
  }

  irc_putf(json, "{\"has_state\": %s, \"keeps_buffers\": %s, ", truth(has_state), truth(keeps_buffers));
  irc_putf(json, "\"has_tasks\": %s, \"has_directives\": %s, \"functions\": [", truth(has_tasks),
           truth(has_directives));
  for (size_t i = 0; i < callees.count; i++) {
    if (i) irc_put_char(json, ',');
    put_callee(json, &callees.items[i], functions.items[i]);
  }
  irc_put(json, "]}\n");
}

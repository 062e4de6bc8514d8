// The checks of descriptors that come from a host. They are tables for runtime/host/boundary.h and runtime/host/dense.h
// to read, so that a function with hundreds of arguments gets no more code for them than a function with one.
#include <inttypes.h>

#include "compiler/dialect/low/interface.h"
#include "compiler/emit/emitter.h"

// Longer names and types are cut, so that the cause always fits in the runtime's message.
enum { LONGEST_NAME = 28, LONGEST_TYPE = 64 };

static const char RESULT_FORMS[] = "irc_result_forms";

// Whether the type says anything that a descriptor could contradict.
static bool is_constrained(const IrcType *type, bool is_tensor) {
  if (!irc_is_memref(type)) return false;
  if (type->is_unranked) return is_tensor;
  size_t rank = irc_type_rank(type);
  return type->is_strided && (type->offset != IRC_DYNAMIC || irc_count_dynamic(type->shape) < rank ||
                              irc_count_dynamic(type->strides) < rank);
}

IrcChecks irc_checks_of(IrcContext *ctx, const IrcOp *function, const IrcType *signature, bool of_results) {
  const IrcAttr *recorded = function ? irc_dictionary_get(function->discardable, IRC_TENSOR_SIGNATURE_ATTR) : NULL;
  const IrcType *source = irc_attr_is(recorded, IRC_ATTR_TYPE) ? irc_flat_signature(ctx, recorded->type) : signature;
  IrcTypes types = of_results ? signature->results : signature->members;
  IrcTypes source_types = of_results ? source->results : source->members;

  IrcChecks checks = {0};
  for (size_t i = 0, part = 0; i < types.count; part += irc_part_types(ctx, types.items[i++]).count) {
    const IrcType *type = types.items[i];
    bool is_tensor = source_types.count == types.count && irc_is_tensor(source_types.items[i]);
    if (is_constrained(type, is_tensor))
      IRC_PUSH(&ctx->scratch, &checks, (IrcCheck){i, part, type, is_tensor ? source_types.items[i] : NULL});
  }
  return checks;
}

bool irc_has_tensor(IrcChecks checks) {
  for (size_t i = 0; i < checks.count; i++)
    if (checks.items[i].tensor) return true;
  return false;
}

static void put_field(IrcText *out, int64_t field, const char *if_dynamic) {
  if (field == IRC_DYNAMIC) irc_putf(out, "%s, ", if_dynamic);
  else irc_putf(out, "%" PRId64 ", ", field);
}

static void put_layout(IrcText *out, const IrcType *memref) {
  size_t rank = irc_type_rank(memref);
  put_field(out, memref->offset, "IRC_BOUNDARY_ANY");
  for (size_t dim = 0; dim < rank; dim++) put_field(out, memref->shape.items[dim], "IRC_BOUNDARY_ANY");
  for (size_t dim = 0; dim < rank; dim++)
    put_field(out, memref->strides.items[dim], memref->layout ? "IRC_BOUNDARY_ANY" : "IRC_BOUNDARY_DENSE");
}

// Writes the layout of each type once, all in one array. Gives where that of each check starts.
static const size_t *define_layouts(IrcEmitter *e, IrcChecks checks, const char *name) {
  size_t *starts = IRC_NEW_ARRAY(&e->ctx->scratch, size_t, checks.count), length = 0;
  IrcTable start_by_type = {.arena = &e->ctx->scratch};

  for (size_t i = 0; i < checks.count; i++) {
    const IrcType *memref = checks.items[i].memref;
    const size_t *known = irc_map_get(&start_by_type, memref);
    starts[i] = known ? *known : length;
    if (known || memref->is_unranked) continue;

    if (!length) irc_put_line(e, "static const int64_t %s[] = {", name);
    irc_map_put(&start_by_type, memref, &starts[i]);
    length += 1 + 2 * irc_type_rank(memref);
    irc_start_line(e);
    irc_put(e->out, "    ");
    put_layout(e->out, memref);
    e->out->data[e->out->length - 1] = '\n';
  }

  if (length) irc_put_line(e, "};");
  return starts;
}

static const char *shortened(IrcContext *ctx, IrcStr text, size_t longest) {
  bool is_cut = text.length > longest;
  return irc_format(&ctx->scratch, "%.*s%s", (int)(is_cut ? longest : text.length), text.data, is_cut ? "..." : "");
}

// "argument 1 (%image) of @classify"
static const char *describe(IrcContext *ctx, const IrcOp *function, IrcCheck check, bool is_result) {
  const char *owner = "an indirect call", *name = "";
  if (function)
    owner = irc_format(&ctx->scratch, "@%s", shortened(ctx, irc_symbol_name(function)->bytes, LONGEST_NAME));

  if (!is_result && !check.memref->is_unranked) {
    const IrcValue *pointer = irc_entry_block(function)->arguments.items[check.first_part + IRC_PART_ALIGNED];
    if (irc_has_source_name(pointer))
      name = irc_format(&ctx->scratch, " (%%%s)", shortened(ctx, irc_value_name(pointer), LONGEST_NAME));
  }
  return irc_format(&ctx->scratch, "%s %zu%s of %s", is_result ? "result" : "argument", check.position, name, owner);
}

static void put_string(IrcEmitter *e, const char *text) {
  irc_put_string_literal(e, irc_string_attr(e->ctx, irc_str(text)));
}

const char *irc_argument_forms(IrcEmitter *e, const IrcOp *function) {
  return irc_format(&e->ctx->scratch, "irc_forms_%s", irc_symbol_c_name(e, function));
}

void irc_define_forms(IrcEmitter *e, const IrcOp *function, IrcChecks checks, bool of_results) {
  IrcContext *ctx = e->ctx;
  const char *name = of_results ? RESULT_FORMS : irc_argument_forms(e, function);
  const char *layouts =
      of_results ? "irc_result_layouts" : irc_format(&ctx->scratch, "irc_layouts_%s", irc_symbol_c_name(e, function));
  const size_t *starts = define_layouts(e, checks, layouts);

  irc_put_line(e, "static const irc_boundary_form %s[] = {", name);
  for (size_t i = 0; i < checks.count; i++) {
    IrcCheck check = checks.items[i];
    irc_start_line(e);
    irc_put(e->out, "    {");
    put_string(e, describe(ctx, function, check, of_results));
    irc_put(e->out, ", ");

    // No copy can stand for a donated tensor, so it is checked as a memref is.
    bool is_donated = !of_results && irc_is_donated(function, check.position);
    const char *type = irc_type_text(ctx, check.tensor ? check.tensor : check.memref);
    if (is_donated) type = irc_format(&ctx->scratch, "donated %s", type);
    put_string(e, shortened(ctx, irc_str(type), LONGEST_TYPE));

    if (check.memref->is_unranked) irc_put(e->out, ", NULL, IRC_BOUNDARY_UNRANKED");
    else irc_putf(e->out, ", %s + %zu, %zu", layouts, starts[i], irc_type_rank(check.memref));
    if (check.tensor && !is_donated) irc_putf(e->out, ", sizeof(%s)},\n", irc_memory_c_type(e, check.memref->element));
    else irc_put(e->out, ", 0},\n");
  }
  irc_put_line(e, "};");
}

const char *irc_list_descriptors(IrcEmitter *e, const char **addresses, size_t count) {
  const char *name = irc_local_name(e, irc_str("descriptors"));
  irc_start_line(e);
  irc_putf(e->out, "void *%s[] = {", name);
  for (size_t i = 0; i < count; i++) irc_put_parameter(e, i, addresses[i], "");
  irc_put(e->out, "};\n");
  return name;
}

void irc_check_results(IrcEmitter *e, const IrcOp *callee, IrcChecks checks, IrcTypes results, const char *variable) {
  IrcArena *scratch = &e->ctx->scratch;
  const char **addresses = IRC_NEW_ARRAY(scratch, const char *, checks.count);
  for (size_t i = 0; i < checks.count; i++)
    addresses[i] = results.count > 1 ? irc_format(scratch, "&%s.r%zu", variable, checks.items[i].position)
                                     : irc_format(scratch, "&%s", variable);

  // In a block of its own, so that no jump crosses the declarations.
  irc_put_line(e, "{");
  e->indent++;
  irc_define_forms(e, callee, checks, true);
  const char *descriptors = irc_list_descriptors(e, addresses, checks.count);
  irc_put_line(e, "%s(%s, %s, %zu);", irc_has_tensor(checks) ? "irc_dense_adopt" : "irc_boundary_check", RESULT_FORMS,
               descriptors, checks.count);
  e->indent--;
  irc_put_line(e, "}");
}

// The functions of --arena, as a host sees them.
#include <inttypes.h>

#include "compiler/dialect/low/interface.h"
#include "compiler/emit/emitter.h"

// Never 0, which no array's length may be.
static int64_t element_count(const IrcType *type) {
  int64_t count = irc_is_passed_by_address(type) ? irc_element_count(type) : 1;
  return count ? count : 1;
}

static void define_shapes(IrcEmitter *e, const char *name, const char *role, IrcTypes types) {
  for (size_t i = 0; i < types.count; i++) {
    if (!irc_is_passed_by_address(types.items[i])) continue;

    IrcInts shape = types.items[i]->shape;
    const char *start = irc_format(&e->ctx->scratch, "#define %s_%s%zu", name, role, i);
    irc_putf(e->out, "%s_ELEMENTS %" PRId64 "\n%s_RANK %zu\n", start, irc_element_count(types.items[i]), start,
             shape.count);

    if (shape.count) irc_putf(e->out, "%s_SHAPE {", start);
    for (size_t dim = 0; dim < shape.count; dim++)
      irc_putf(e->out, "%" PRId64 "%s", shape.items[dim], dim + 1 < shape.count ? ", " : "}\n");
  }
}

IrcStatus irc_define_entry_macros(IrcEmitter *e, const IrcOp *function) {
  IrcEntry entry = irc_entry_of(function);
  const char *name = irc_in_upper_case(&e->ctx->scratch, irc_name_stem(e, function));
  if (!irc_is_first_use(e, name))
    return irc_error(e->ctx, function->loc, "another function's name is also %s in upper case, which macros need",
                     name);

  irc_putf(e->out, "#define %s_WORKSPACE_BYTES %" PRId64 "\n#define %s_WORKSPACE_ALIGNMENT %" PRId64 "\n", name,
           entry.workspace_bytes, name, entry.workspace_alignment);
  define_shapes(e, name, "INPUT", entry.signature->members);
  define_shapes(e, name, "OUTPUT", entry.signature->results);
  return IRC_OK;
}

const bool *irc_read_only_parameters(IrcEmitter *e, const IrcOp *function) {
  IrcEntry entry = irc_entry_of(function);
  size_t count = irc_signature(function)->members.count;
  bool *is_read_only = IRC_NEW_ARRAY(&e->function_arena, bool, count);
  for (size_t i = 0, at = 0; entry.name && i < entry.signature->members.count && at < count; i++) {
    const IrcType *input = entry.signature->members.items[i];
    is_read_only[at] = irc_is_tensor(input) && !irc_is_donated(function, i);
    at += irc_is_passed_by_address(input) ? 1 : irc_part_types(e->ctx, input).count;
  }
  return is_read_only;
}

void irc_put_entry_call(IrcEmitter *e, const IrcOp *function) {
  IrcEntry entry = irc_entry_of(function);
  IrcTypes results = entry.signature->results;

  // C99 cannot align an array, so the workspace has room to be aligned at run time.
  irc_putf(e->out, "  static unsigned char workspace[%" PRId64 " + %" PRId64 "];\n", entry.workspace_bytes,
           entry.workspace_alignment);
  for (size_t i = 0; i < results.count; i++)
    irc_putf(e->out, "  static %s output%zu[%" PRId64 "];\n",
             irc_memory_c_type(e, irc_pointee(irc_signature(function)->members.items[i])), i,
             element_count(results.items[i]));

  irc_putf(e->out, "  %s(", irc_symbol_c_name(e, function));
  for (size_t i = 0; i < results.count; i++) irc_putf(e->out, "output%zu, ", i);
  irc_putf(e->out, "irc_align(workspace, %" PRId64 "));\n", entry.workspace_alignment);
  irc_putf(e->out, "  return %s;\n", irc_types_equal(results, IRC_TYPES(irc_i32_type(e->ctx))) ? "(int)*output0" : "0");
}

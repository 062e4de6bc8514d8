// The host of irc_run_entry() is in tools/host.c, and docs/api.md has the convention of irc_thunks.
#include "compiler/emit/thunk.h"

#include "compiler/emit/weights.h"

static const char HOST_PROTOTYPES[] =
    "\n"
    "int irc_run_rank(int argument);\n"
    "void *irc_run_descriptor(int argument);\n"
    "void *irc_run_scalar(int argument);\n"
    "void irc_run_give_memref(int rank, const void *descriptor, size_t element_size);\n"
    "void irc_run_give_scalar(const void *scalar, size_t size);\n"
    "void irc_run_entry(void);\n";

static void put_argument(IrcEmitter *e, size_t position, const IrcType *type) {
  if (irc_is_complex(type)) {
    const char *part = irc_boundary_c_type(e, type->element);
    irc_putf(e->out, "((%s *)irc_run_scalar(%zu))[0], ((%s *)irc_run_scalar(%zu))[1]", part, position, part, position);
  } else if (!irc_is_memref(type)) {
    irc_putf(e->out, "*(%s *)irc_run_scalar(%zu)", irc_boundary_c_type(e, type), position);
  } else if (type->is_unranked) {
    irc_putf(e->out, "&(irc_unranked_memref){irc_run_rank(%zu), irc_run_descriptor(%zu)}", position, position);
  } else {
    irc_putf(e->out, "irc_run_descriptor(%zu)", position);
  }
}

static void give_result(IrcEmitter *e, const char *result, const IrcType *type) {
  if (!irc_is_memref(type)) {
    irc_putf(e->out, "  irc_run_give_scalar(&%s, sizeof %s);\n", result, result);
    return;
  }

  if (type->is_unranked) irc_putf(e->out, "  irc_run_give_memref((int)%s.rank, %s.descriptor", result, result);
  else irc_putf(e->out, "  irc_run_give_memref(%zu, &%s", irc_type_rank(type), result);
  irc_putf(e->out, ", sizeof(%s));\n", irc_memory_c_type(e, type->element));
}

void irc_define_thunk(IrcEmitter *e, const IrcOp *function) {
  const IrcType *signature = irc_outer_signature(function);
  IrcTypes results = signature->results;
  bool returns_struct = irc_returns_struct(signature);
  irc_start_function(e, function);
  irc_put(e->out, HOST_PROTOTYPES);

  // It is static so that a leak checker finds the buffers that it holds.
  if (results.count) irc_putf(e->out, "static %s irc_run_result;\n", irc_return_c_type(e, signature, true));

  irc_put(e->out, "\nvoid irc_run_entry(void) {\n");
  irc_map_weights_at_start(e);
  irc_print_profile_at_exit(e);
  irc_putf(e->out, "  %s%s(%s", results.count && !returns_struct ? "irc_run_result = " : "",
           irc_has_interface(function) ? irc_interface_name(e, function) : irc_symbol_c_name(e, function),
           returns_struct ? "&irc_run_result" : "");
  for (size_t i = 0; i < signature->members.count; i++) {
    if (i || returns_struct) irc_put(e->out, ",\n      ");
    put_argument(e, i, signature->members.items[i]);
  }
  irc_put(e->out, ");\n");

  for (size_t i = 0; i < results.count; i++) {
    const char *member = results.count > 1 ? irc_format(&e->ctx->scratch, ".r%zu", i) : "";
    give_result(e, irc_format(&e->ctx->scratch, "irc_run_result%s", member), results.items[i]);
  }
  irc_put(e->out, "}\n");
}

static void put_argument_at(IrcEmitter *e, size_t position, const IrcType *type) {
  if (irc_is_memref(type)) {
    irc_putf(e->out, "irc_arguments[%zu]", position);
  } else if (irc_is_complex(type)) {
    const char *part = irc_boundary_c_type(e, type->element);
    irc_putf(e->out, "((%s *)irc_arguments[%zu])[0], ((%s *)irc_arguments[%zu])[1]", part, position, part, position);
  } else {
    irc_putf(e->out, "*(%s *)irc_arguments[%zu]", irc_boundary_c_type(e, type), position);
  }
}

static void define_table_entry(IrcEmitter *e, const IrcOp *function, size_t number) {
  const IrcType *signature = irc_outer_signature(function);
  size_t result_count = signature->results.count;
  bool returns_struct = irc_returns_struct(signature);
  irc_start_function(e, function);
  irc_putf(e->out, "\nstatic void irc_thunk%zu(void *const *irc_arguments, void *const *irc_results) {\n", number);
  if (!signature->members.count) irc_put(e->out, "  (void)irc_arguments;\n");
  if (result_count) irc_putf(e->out, "  %s irc_result;\n", irc_return_c_type(e, signature, true));
  else irc_put(e->out, "  (void)irc_results;\n");

  irc_putf(e->out, "  %s%s(%s", result_count && !returns_struct ? "irc_result = " : "",
           irc_has_interface(function) ? irc_interface_name(e, function) : irc_symbol_c_name(e, function),
           returns_struct ? "&irc_result" : "");
  for (size_t i = 0; i < signature->members.count; i++) {
    if (i || returns_struct) irc_put(e->out, ",\n      ");
    put_argument_at(e, i, signature->members.items[i]);
  }
  irc_put(e->out, ");\n");

  for (size_t i = 0; i < result_count; i++) {
    const char *member = result_count > 1 ? irc_format(&e->ctx->scratch, ".r%zu", i) : "";
    irc_putf(e->out, "  memcpy(irc_results[%zu], &irc_result%s, sizeof irc_result%s);\n", i, member, member);
  }
  irc_put(e->out, "}\n");
}

void irc_define_thunk_table(IrcEmitter *e, IrcOps functions) {
  for (size_t i = 0; i < functions.count; i++) define_table_entry(e, functions.items[i], i);

  irc_put(e->out, "\nvoid (*const irc_thunks[])(void *const *, void *const *) = {\n");
  for (size_t i = 0; i < functions.count; i++) irc_putf(e->out, "    irc_thunk%zu,\n", i);
  irc_put(e->out, "};\n");

  const char *setter = irc_weights_setter(e);
  if (setter) irc_putf(e->out, "const char *(*const irc_thunks_set_weights)(const void *, size_t) = %s;\n", setter);
}

// The two ways into a function on the boundary. NAME takes each field of a memref's descriptor in turn.
// _mlir_ciface_NAME takes a pointer to the descriptor, and gives a memref or several results through a first pointer.
#include "compiler/dialect/low/interface.h"

#include "compiler/emit/emitter.h"

// With more, an entrance is not worth the time that a C compiler takes to optimise it, which grows faster than they do.
enum { MOST_OPTIMIZED_CHECKS = 16 };

bool irc_has_interface(const IrcOp *function) {
  return irc_is_on_boundary(function) && !irc_dictionary_get(function->discardable, IRC_NO_INTERFACE_ATTR) &&
         (irc_symbol_is_public(function) || irc_dictionary_get(function->discardable, IRC_C_INTERFACE_ATTR));
}

// Where one of NAME's parameters is found among the interface's.
typedef struct {
  const char *name;
  const IrcType *memref;  // Null for a scalar.
  size_t part;
} Place;

typedef IRC_LIST(Place) Places;

static IrcStr parameter_name(const IrcOp *function, size_t position) {
  return irc_entry_block(function) ? irc_value_name(irc_entry_block(function)->arguments.items[position]) : irc_str("");
}

// Names the interface's parameters, and gives the place of each of NAME's.
static Places lay_out(IrcEmitter *e, const IrcOp *function) {
  IrcTypes types = irc_outer_signature(function)->members;
  Places places = {0};
  for (size_t i = 0; i < types.count; i++) {
    const IrcType *memref = irc_is_memref(types.items[i]) ? types.items[i] : NULL;
    const char *name = NULL;
    for (size_t part = 0, count = irc_part_types(e->ctx, types.items[i]).count; part < count; part++) {
      if (!memref || !part)
        name = irc_local_name(e, parameter_name(function, places.count + (memref ? IRC_PART_ALIGNED : 0)));
      IRC_PUSH(&e->ctx->scratch, &places, (Place){name, memref, part});
    }
  }
  return places;
}

static void put_interface_head(IrcEmitter *e, const IrcOp *function, Places places, const char *result) {
  const char *returned = irc_return_c_type(e, irc_outer_signature(function), true);
  size_t position = 0;
  irc_put_declarator(e->out, result ? "void" : returned, irc_interface_name(e, function));
  irc_put(e->out, places.count || result ? "(" : "(void");

  if (result) irc_put_parameter(e, position++, irc_format(&e->ctx->scratch, "%s *", returned), result);
  for (size_t i = 0; i < places.count; i++) {
    Place place = places.items[i];
    if (!place.memref)
      irc_put_parameter(e, position++, irc_boundary_c_type(e, irc_signature(function)->members.items[i]), place.name);
    else if (!place.part)
      irc_put_parameter(e, position++, irc_value_c_type(e, irc_low_ptr_type(e->ctx, place.memref)), place.name);
  }
  irc_put_char(e->out, ')');
}

static const char *name_result(IrcEmitter *e, const IrcOp *function) {
  const IrcType *signature = irc_outer_signature(function);
  if (!irc_returns_struct(signature)) return NULL;

  IrcStr name = irc_result_name(function, 0);
  return irc_local_name(e, signature->results.count == 1 && name.length ? name : irc_str("result"));
}

void irc_declare_interface(IrcEmitter *e, const IrcOp *function) {
  size_t start = e->out->length;
  irc_start_function(e, function);
  Places places = lay_out(e, function);
  put_interface_head(e, function, places, name_result(e, function));
  irc_put_prototype(e, function, true, irc_take_back(e, start));
}

// Defines a descriptor from its fields, in the order of its parts.
static void define_descriptor(IrcEmitter *e, const IrcType *memref, const char *name, const char **fields) {
  size_t rank = irc_type_rank(memref), count = irc_part_types(e->ctx, memref).count;
  irc_start_line(e);
  irc_putf(e->out, "%s %s = {", irc_value_c_type(e, memref), name);

  for (size_t part = 0; part < count; part++) {
    bool is_in_array = part >= IRC_PART_SIZES;
    bool opens = is_in_array && (part - IRC_PART_SIZES) % rank == 0;
    bool closes = is_in_array && (part - IRC_PART_SIZES) % rank == rank - 1;
    irc_put_parameter(e, part,
                      irc_format(&e->ctx->scratch, "%s%s%s", opens ? "{" : "", fields[part], closes ? "}" : ""), "");
  }
  irc_put(e->out, "};\n");
}

// A way into a function that the module defines, while its C is being written.
typedef struct {
  const IrcOp *function;
  IrcChecks checks;
  const char **arguments;  // An expression for each of NAME's parameters.
  const char **addresses;  // For each check, that of its descriptor.
  const char *result;      // The pointer to store the result through, or null to return it.
} Entrance;

static Entrance begin_entrance(IrcEmitter *e, const IrcOp *function) {
  Entrance entrance = {.function = function, .checks = irc_argument_checks(e->ctx, function)};
  entrance.addresses = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, entrance.checks.count);
  irc_start_function(e, function);
  irc_put_char(e->out, '\n');
  irc_start_line(e);
  if (entrance.checks.count > MOST_OPTIMIZED_CHECKS) irc_put(e->out, "IRC_BOUNDARY_WIDE ");
  return entrance;
}

// A tensor's arguments then come from its descriptor in the list, which may have been replaced by that of a copy.
// Gives the variable that holds the copies, or null if there can be none.
static const char *check_arguments(IrcEmitter *e, const Entrance *entrance) {
  IrcChecks checks = entrance->checks;
  const char *forms = irc_argument_forms(e, entrance->function);
  const char *descriptors = irc_list_descriptors(e, entrance->addresses, checks.count);
  if (!irc_has_tensor(checks)) {
    irc_put_line(e, "irc_boundary_check(%s, %s, %zu);", forms, descriptors, checks.count);
    return NULL;
  }

  const char *copies = irc_local_name(e, irc_str("copies"));
  irc_put_line(e, "void *const %s = irc_dense_borrow(%s, %s, %zu);", copies, forms, descriptors, checks.count);
  for (size_t i = 0; i < checks.count; i++) {
    IrcCheck check = checks.items[i];
    size_t count = check.tensor ? irc_part_types(e->ctx, check.memref).count : 0;
    for (size_t part = 0; part < count; part++)
      entrance->arguments[check.first_part + part] =
          irc_format(&e->ctx->scratch, "((%s *)%s[%zu])->%s", irc_value_c_type(e, check.memref), descriptors, i,
                     irc_part_member(e->ctx, check.memref, part));
  }
  return copies;
}

static const char *prepare_call(IrcEmitter *e, const Entrance *entrance) {
  const IrcOp *function = entrance->function;
  if (irc_has_separate_body(e->ctx, function)) return irc_prepare_body_call(e, function, entrance->arguments);

  size_t start = e->out->length;
  irc_putf(e->out, "%s(", irc_symbol_c_name(e, function));
  for (size_t i = 0; i < irc_signature(function)->members.count; i++)
    irc_put_parameter(e, i, entrance->arguments[i], "");
  irc_put_char(e->out, ')');
  return irc_take_back(e, start);
}

// Checks the arguments, calls the function's body, and ends the definition.
static void finish_entrance(IrcEmitter *e, const Entrance *entrance) {
  const IrcType *signature = irc_outer_signature(entrance->function);
  const char *copies = entrance->checks.count ? check_arguments(e, entrance) : NULL;
  const char *call = prepare_call(e, entrance), *kept = NULL;

  irc_start_line(e);
  if (entrance->result) {
    irc_putf(e->out, "*%s = ", entrance->result);
  } else if (signature->results.count && copies) {
    kept = irc_local_name(e, irc_str("result"));
    irc_put_declarator(e->out, irc_return_c_type(e, signature, true), kept);
    irc_put(e->out, " = ");
  } else if (signature->results.count) {
    irc_put(e->out, "return ");
  }
  irc_putf(e->out, "%s;\n", call);

  if (copies) irc_put_line(e, "irc_dense_release(%s);", copies);
  if (kept) irc_put_line(e, "return %s;", kept);
  e->indent--;
  irc_put(e->out, "}\n");
}

// Keeps C compilers quiet about the parameters that are neither checked nor passed to the body.
static void mention_unread(IrcEmitter *e, const Entrance *entrance, const char **names) {
  const IrcOp *function = entrance->function;
  size_t count = irc_signature(function)->members.count;
  if (!irc_has_separate_body(e->ctx, function)) return;

  bool *is_checked = IRC_NEW_ARRAY(&e->ctx->scratch, bool, count);
  for (size_t i = 0; i < entrance->checks.count; i++) {
    IrcCheck check = entrance->checks.items[i];
    memset(is_checked + check.first_part, true, irc_part_types(e->ctx, check.memref).count);
  }
  for (size_t i = 0; i < count; i++)
    if (names[i] && !is_checked[i] && !irc_body_reads(function, i)) irc_put_line(e, "(void)%s;", names[i]);
}

static void define_expanded_entrance(IrcEmitter *e, const IrcOp *function) {
  Entrance entrance = begin_entrance(e, function);
  if (irc_is_static(e, function)) irc_put(e->out, "IRC_MAYBE_UNUSED ");
  entrance.arguments = irc_put_function_head(e, function, false);
  irc_put(e->out, " {\n");
  e->indent++;

  mention_unread(e, &entrance, entrance.arguments);
  for (size_t i = 0; i < entrance.checks.count; i++) {
    IrcCheck check = entrance.checks.items[i];
    const char **fields = entrance.arguments + check.first_part;
    const char *name = irc_local_name(e, irc_str(irc_format(&e->ctx->scratch, "argument%zu", check.position)));
    define_descriptor(e, check.memref, name, fields);
    entrance.addresses[i] = irc_format(&e->ctx->scratch, "&%s", name);
  }
  finish_entrance(e, &entrance);
}

static void define_interface_entrance(IrcEmitter *e, const IrcOp *function) {
  Entrance entrance = begin_entrance(e, function);
  Places places = lay_out(e, function);
  entrance.result = name_result(e, function);
  put_interface_head(e, function, places, entrance.result);
  irc_put(e->out, " {\n");
  e->indent++;

  const char **names = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, places.count);
  entrance.arguments = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, places.count);
  for (size_t i = 0; i < places.count; i++) {
    Place place = places.items[i];
    const char *member = place.memref ? irc_part_member(e->ctx, place.memref, place.part) : NULL;
    entrance.arguments[i] = member ? irc_format(&e->ctx->scratch, "%s->%s", place.name, member) : place.name;
    if (!member || !place.part) names[i] = place.name;
  }
  for (size_t i = 0; i < entrance.checks.count; i++) entrance.addresses[i] = names[entrance.checks.items[i].first_part];

  mention_unread(e, &entrance, names);
  finish_entrance(e, &entrance);
}

// NAME, for a function that the host defines as _mlir_ciface_NAME.
static void define_call_of_host(IrcEmitter *e, const IrcOp *function) {
  irc_start_function(e, function);
  irc_put_char(e->out, '\n');
  irc_start_line(e);
  const char **parameters = irc_put_function_head(e, function, true), *result = name_result(e, function);
  Places places = lay_out(e, function);
  irc_put(e->out, " {\n");

  e->indent++;
  for (size_t i = 0; i < places.count; i++) {
    Place place = places.items[i];
    if (place.memref && !place.part) define_descriptor(e, place.memref, place.name, parameters + i);
  }
  e->indent--;

  // The host need not set the fields that are static.
  if (result) {
    irc_putf(e->out, "  %s %s;\n", irc_return_c_type(e, irc_outer_signature(function), true), result);
    irc_putf(e->out, "  memset(&%s, 0, sizeof %s);\n", result, result);
  }

  size_t position = 0;
  bool returns_scalar = !result && irc_signature(function)->results.count;
  irc_putf(e->out, "  %s%s(", returns_scalar ? "return " : "", irc_interface_name(e, function));
  if (result) irc_put_parameter(e, position++, irc_format(&e->ctx->scratch, "&%s", result), "");
  for (size_t i = 0; i < places.count; i++) {
    Place place = places.items[i];
    if (!place.memref) irc_put_parameter(e, position++, parameters[i], "");
    else if (!place.part) irc_put_parameter(e, position++, irc_format(&e->ctx->scratch, "&%s", place.name), "");
  }
  irc_put(e->out, ");\n");

  if (result) irc_putf(e->out, "  return %s;\n", result);
  irc_put(e->out, "}\n");
}

void irc_define_entrances(IrcEmitter *e, const IrcOp *function) {
  if (!irc_entry_block(function)) {
    if (irc_has_interface(function)) define_call_of_host(e, function);
    return;
  }

  IrcChecks checks = irc_argument_checks(e->ctx, function);
  if (checks.count) {
    irc_put_char(e->out, '\n');
    irc_define_forms(e, function, checks, false);
  }
  if (irc_is_on_boundary(function) && irc_has_separate_body(e->ctx, function)) define_expanded_entrance(e, function);
  if (irc_has_interface(function)) define_interface_entrance(e, function);
}

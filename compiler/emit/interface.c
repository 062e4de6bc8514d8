// MLIR's C interface: _mlir_ciface_NAME takes each memref as a pointer to its descriptor, and gives a memref or
// several results through a first pointer argument.
#include "compiler/emit/emitter.h"

bool irc_has_interface(const IrcOp *function) {
  return irc_is_on_boundary(function) && !irc_dictionary_get(function->discardable, IRC_NO_INTERFACE_ATTR) &&
         (irc_symbol_is_public(function) || irc_dictionary_get(function->discardable, IRC_C_INTERFACE_ATTR));
}

// Where one of the unpacked parameters is found in the interface's.
typedef struct {
  const char *name;
  const IrcType *memref;  // Null for a scalar.
  size_t part;
} Place;

typedef IRC_LIST(Place) Places;

static IrcStr parameter_name(const IrcOp *function, size_t position) {
  return irc_entry_block(function) ? irc_value_name(irc_entry_block(function)->arguments.items[position]) : irc_str("");
}

// Names the interface's parameters, and gives the place of each unpacked one.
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

static void put_head(IrcEmitter *e, const IrcOp *function, Places places, const char *result) {
  const IrcType *signature = irc_outer_signature(function);
  const char *returned = irc_return_c_type(e, signature, true);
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
  return irc_returns_struct(irc_outer_signature(function)) ? irc_local_name(e, irc_str("result")) : NULL;
}

void irc_declare_interface(IrcEmitter *e, const IrcOp *function) {
  irc_start_function(e, function);
  Places places = lay_out(e, function);
  put_head(e, function, places, name_result(e, function));
  irc_put(e->out, ";\n");
}

static void define_unpacker(IrcEmitter *e, const IrcOp *function) {
  Places places = lay_out(e, function);
  const char *result = name_result(e, function);
  const char **arguments = IRC_NEW_ARRAY(&e->ctx->scratch, const char *, places.count);
  for (size_t i = 0; i < places.count; i++) {
    Place place = places.items[i];
    const char *member = place.memref ? irc_part_member(e->ctx, place.memref, place.part) : NULL;
    arguments[i] = member ? irc_format(&e->ctx->scratch, "%s->%s", place.name, member) : place.name;
  }
  put_head(e, function, places, result);
  irc_emit_forwarding(e, function, arguments, result);
}

static void define_packer(IrcEmitter *e, const IrcOp *function) {
  const char **parameters = irc_put_function_head(e, function, true), *result = name_result(e, function);
  Places places = lay_out(e, function);
  size_t position = 0;
  irc_put(e->out, " {\n");
  for (size_t i = 0; i < places.count; i++) {
    Place place = places.items[i];
    if (place.memref && !place.part) irc_putf(e->out, "  %s %s;\n", irc_value_c_type(e, place.memref), place.name);
    if (place.memref)
      irc_putf(e->out, "  %s.%s = %s;\n", place.name, irc_part_member(e->ctx, place.memref, place.part), parameters[i]);
  }
  if (result) irc_putf(e->out, "  %s %s;\n", irc_return_c_type(e, irc_outer_signature(function), true), result);
  irc_putf(e->out, "  %s%s(", !result && irc_signature(function)->results.count ? "return " : "",
           irc_interface_name(e, function));
  if (result) irc_put_parameter(e, position++, irc_format(&e->ctx->scratch, "&%s", result), "");
  for (size_t i = 0; i < places.count; i++) {
    Place place = places.items[i];
    if (!place.memref || !place.part)
      irc_put_parameter(e, position++, place.memref ? irc_format(&e->ctx->scratch, "&%s", place.name) : parameters[i],
                        "");
  }
  irc_put(e->out, ");\n");
  if (result) irc_putf(e->out, "  return %s;\n", result);
  irc_put(e->out, "}\n");
}

void irc_define_forwarder(IrcEmitter *e, const IrcOp *function) {
  irc_start_function(e, function);
  irc_start_line(e);
  (irc_entry_block(function) ? define_unpacker : define_packer)(e, function);
}

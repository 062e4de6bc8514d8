#include "compiler/api/location.h"

#include "compiler/api/call.h"
#include "compiler/api/origin.h"

irc_location *irc_numbered_location(irc_context *context, IrcLoc loc) {
  size_t number = context->unknown.loc - loc;
  return context->locations.items[number < context->locations.count ? number : 0];
}

// Equal locations are one handle.
static irc_location *file_location(irc_context *context, const IrcAttr *attr) {
  irc_location *location = irc_map_get(&context->locations_by_attr, attr);
  if (location) return location;
  IrcInts range = irc_attr_ints(attr);
  location = IRC_NEW(&context->ir->arena, irc_location);
  *location = (irc_location){.context = context,
                             .file = attr->items.items[0]->bytes.data,
                             .line = (uint32_t)range.items[0],
                             .column = range.count > 1 ? (uint32_t)range.items[1] : 0,
                             .loc = context->unknown.loc - (IrcLoc)context->locations.count,
                             .attr = attr};
  IRC_PUSH(&context->ir->arena, &context->locations, location);
  irc_map_put(&context->locations_by_attr, attr, location);
  return location;
}

static irc_location *position_location(irc_context *context, const char *file, IrcPosition position) {
  const int64_t range[] = {(int64_t)position.line, (int64_t)position.column};
  const IrcAttr *name = irc_string_attr(context->ir, irc_str(file));
  IrcAttr key = {.kind = IRC_ATTR_LOC_FILE, .items = IRC_ATTRS(name), .bytes = {(const char *)range, sizeof range}};
  return file_location(context, irc_intern_attr(context->ir, &key));
}

irc_location *irc_location_unknown(void) {
  IRC_API_BEGIN(NULL, NULL)
  return &irc_api_context()->unknown;
}

irc_location *irc_location_file(const char *file, uint32_t line, uint32_t column) {
  IRC_API_BEGIN(NULL, NULL)
  irc_api_need(file, "a file's name");
  return position_location(irc_api_context(), file, (IrcPosition){line, column});
}

// A parsed op is where its `loc(...)` says, if that is a file, and otherwise where it was read.
irc_location *irc_op_get_location(irc_op *op) {
  if (!op) return NULL;
  const irc_module *module = irc_root_of(irc_inner_op(op)->block)->module;
  IrcLoc loc = irc_inner_op(op)->loc;
  if (!irc_is_in_source(module->origin.source, loc)) return irc_numbered_location(module->context, loc);
  IRC_API_BEGIN(module->context, NULL)
  const IrcContext origin = {.source = module->origin.source, .debug_locs = module->origin.debug_locs};
  const IrcAttr *written = irc_debug_loc(&origin, loc);
  if (irc_attr_is(written, IRC_ATTR_LOC_FILE)) return file_location(module->context, written);
  return position_location(module->context, module->origin.name, irc_position(&origin, loc));
}

const char *irc_location_get_file(irc_location *location) { return location ? location->file : NULL; }
uint32_t irc_location_get_line(irc_location *location) { return location ? location->line : 0; }
uint32_t irc_location_get_column(irc_location *location) { return location ? location->column : 0; }

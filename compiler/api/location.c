#include "compiler/api/location.h"

#include "compiler/api/call.h"
#include "compiler/api/origin.h"

irc_location *irc_numbered_location(irc_context *context, IrcLoc loc) {
  size_t number = context->unknown.loc - loc;
  return context->locations.items[number < context->locations.count ? number : 0];
}

static const IrcAttr *first_file_in(const IrcAttr *attr) {
  const IrcAttr *file = attr->kind == IRC_ATTR_LOC_FILE ? attr : NULL;
  for (size_t i = 0; !file && i < attr->items.count; i++) file = first_file_in(attr->items.items[i]);
  return file;
}

// Equal locations are one handle.
static irc_location *location_of(irc_context *context, const IrcAttr *attr) {
  irc_location *location = irc_map_get(&context->locations_by_attr, attr);
  if (location) return location;
  location = IRC_NEW(&context->ir->arena, irc_location);
  *location = (irc_location){context, .loc = context->unknown.loc - (IrcLoc)context->locations.count, .attr = attr};

  const IrcAttr *file = first_file_in(attr);
  if (file) {
    IrcInts range = irc_attr_ints(file);
    location->file = file->items.items[0]->bytes.data;
    location->line = (uint32_t)range.items[0];
    location->column = range.count > 1 ? (uint32_t)range.items[1] : 0;
  }

  IRC_PUSH(&context->ir->arena, &context->locations, location);
  irc_map_put(&context->locations_by_attr, attr, location);
  return location;
}

static irc_location *position_location(irc_context *context, const char *file, IrcPosition position) {
  const int64_t range[] = {(int64_t)position.line, (int64_t)position.column};
  const IrcAttr *name = irc_string_attr(context->ir, irc_str(file));
  IrcAttr key = {.kind = IRC_ATTR_LOC_FILE, .items = IRC_ATTRS(name), .bytes = {(const char *)range, sizeof range}};
  return location_of(context, irc_intern_attr(context->ir, &key));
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

irc_location *irc_location_from_attr(irc_attr *attr) {
  IRC_API_BEGIN(NULL, NULL)
  const IrcAttr *inner = irc_api_attr(attr, "a location");
  if (!irc_attr_is_location(inner)) irc_api_refuse("needs a location, but got %s", irc_attr_text(ctx, inner));
  return inner->kind == IRC_ATTR_LOC_UNKNOWN ? &irc_api_context()->unknown : location_of(irc_api_context(), inner);
}

irc_attr *irc_location_get_attr(irc_location *location) { return location ? irc_outer_attr(location->attr) : NULL; }

irc_location *irc_whole_location(const irc_module *module, IrcLoc loc) {
  if (!irc_is_in_source(module->origin.source, loc)) return irc_numbered_location(module->context, loc);
  const IrcContext origin = {.source = module->origin.source, .debug_locs = module->origin.debug_locs};
  const IrcAttr *written = irc_debug_loc(&origin, loc);
  if (written && written->kind != IRC_ATTR_LOC_UNKNOWN) return location_of(module->context, written);
  return position_location(module->context, module->origin.name, irc_position(&origin, loc));
}

// A parsed op is where its `loc(...)` says, if that names a file, and otherwise where it was read.
irc_location *irc_op_get_location(irc_op *op) {
  if (!op) return NULL;
  const irc_module *module = irc_root_of(irc_inner_op(op)->block)->module;
  IrcLoc loc = irc_inner_op(op)->loc;
  if (!irc_is_in_source(module->origin.source, loc)) return irc_numbered_location(module->context, loc);

  IRC_API_BEGIN(module->context, NULL)
  irc_location *whole = irc_whole_location(module, loc);
  if (whole->file) return whole;
  IrcPosition position = irc_position(&(IrcContext){.source = module->origin.source}, loc);
  return position_location(module->context, module->origin.name, position);
}

const char *irc_location_get_file(irc_location *location) { return location ? location->file : NULL; }
uint32_t irc_location_get_line(irc_location *location) { return location ? location->line : 0; }
uint32_t irc_location_get_column(irc_location *location) { return location ? location->column : 0; }

#include "compiler/api/call.h"
#include "compiler/api/origin.h"
#include "compiler/api/stack.h"
#include "compiler/dialect/registry.h"
#include "compiler/driver/driver.h"

const char *irc_version(void) { return IRC_VERSION; }

static bool fill(irc_context *context) {
  if (setjmp(context->heap.on_exhaustion)) return false;
  context->ir = irc_context_new(&context->heap, &irc_registry);
  context->fragments = irc_take_origin(context->ir);
  context->assembler = (IrcAssembler){.ctx = context->ir, .arena = &context->ir->arena};
  context->locations_by_attr.arena = &context->ir->arena;
  context->unknown = (irc_location){.context = context, .loc = UINT32_MAX - 1};
  IRC_PUSH(&context->ir->arena, &context->locations, &context->unknown);
  return true;
}

irc_context *irc_context_create_with_allocator(irc_allocator *allocator, void *user) {
  irc_context *context = (irc_context *)irc_heap_new(allocator, user, sizeof *context);
  if (context && fill(context)) return context;
  irc_context_destroy(context);
  irc_api_set_last_error("out of memory");
  return NULL;
}

irc_context *irc_context_create(void) { return irc_context_create_with_allocator(NULL, NULL); }

void irc_context_destroy(irc_context *context) {
  if (!context) return;
  irc_drop_frames_of(context);
  irc_heap_delete(&context->heap);
}

void irc_context_set_diagnostic_handler(irc_context *context, irc_diagnostic_handler *handler, void *user) {
  if (!context) return;
  context->handler = handler;
  context->user = user;
}

// Only a lack of memory makes a null context.
irc_status irc_context_get_status(irc_context *context) { return context ? context->status : IRC_STATUS_OUT_OF_MEMORY; }

irc_status irc_context_clear_error(irc_context *context) {
  if (irc_context_get_status(context) == IRC_STATUS_ERROR) context->status = IRC_STATUS_OK;
  return irc_context_get_status(context);
}

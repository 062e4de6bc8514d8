#include "compiler/api/call.h"

#include <stdio.h>

#include "compiler/api/location.h"
#include "compiler/api/origin.h"
#include "compiler/ir/source_map.h"

typedef struct {
  irc_context *context;
  const char *function;
  const IrcOpDef *def;
  const irc_location *location;
  bool is_refused;  // Tells that jump from the heap's.
  irc_status failure;
} Call;

static _Thread_local Call call;
static _Thread_local char last_error[1024];

const char *irc_last_error(void) { return last_error; }
irc_status irc_api_failure(void) { return call.failure; }
irc_context *irc_api_context(void) { return call.context; }

void irc_api_set_last_error(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(last_error, sizeof last_error, format, arguments);
  va_end(arguments);
}

IrcContext *irc_api_begin(irc_context *context, const char *function) {
  call = (Call){.context = context ? context : irc_current_context(), .function = function};
  call.failure = call.context ? IRC_STATUS_OUT_OF_MEMORY : IRC_STATUS_ERROR;
  if (!call.context) irc_api_set_last_error("%s needs a context, but this thread's stack is empty", function);
  if (!call.context || call.context->status == IRC_STATUS_OUT_OF_MEMORY) return NULL;
  irc_arena_release(&call.context->ir->scratch, (IrcArenaMark){0});
  return call.context->ir;
}

void irc_api_concern(const IrcOpDef *def, const irc_location *location) {
  call.def = def;
  call.location = location;
}

void irc_api_give_up(void) {
  call.is_refused = true;
  longjmp(call.context->heap.on_exhaustion, 1);
}

void irc_api_refuse(const char *format, ...) {
  IrcContext *ctx = call.context->ir;
  va_list arguments;
  va_start(arguments, format);
  const char *message = irc_vformat(&ctx->scratch, format, arguments);
  va_end(arguments);
  const irc_location *location = call.location ? call.location : irc_current_location();
  IrcLoc loc = location && location->context == call.context ? location->loc : call.context->unknown.loc;
  if (call.def) irc_error(ctx, loc, "'%s' op %s", call.def->name, message);
  else irc_error(ctx, loc, "%s %s", call.function, message);
  irc_api_give_up();
}

void irc_api_abandon(void) {
  irc_context *context = call.context;
  IrcContext *ctx = context->ir;
  if (call.is_refused) {
    if (!setjmp(context->heap.on_exhaustion)) {
      if (!context->status) context->first_error = ctx->diagnostics.items[0].message;
      context->status = IRC_STATUS_ERROR;
      irc_api_deliver(context, ctx);
      irc_clear_origin(ctx);
      call.failure = IRC_STATUS_ERROR;
      return;
    }
  }
  call.context->status = IRC_STATUS_OUT_OF_MEMORY;
  irc_api_tell_exhaustion(call.context);
}

void irc_api_tell(irc_context *context, irc_diagnostic diagnostic) {
  if (diagnostic.severity == IRC_SEVERITY_ERROR) irc_api_set_last_error("%s", diagnostic.message);
  if (context->handler) context->handler(context->user, &diagnostic);
}

void irc_api_tell_exhaustion(irc_context *context) {
  irc_api_tell(context, (irc_diagnostic){IRC_SEVERITY_ERROR, "out of memory", "error: out of memory\n", NULL});
}

// Text that was parsed has a line to show. Any other op has at most a location, which bytecode records.
static void deliver_one(irc_context *context, const IrcContext *from, IrcDiagnostic found) {
  irc_location location = {.context = context};
  IrcText text = irc_text(from->heap);
  if (irc_is_in_source(from->source, found.loc)) {
    IrcPosition position = irc_position(from, found.loc);
    IrcPlace place = {irc_str(from->source_name), (int64_t)position.line, (int64_t)position.column};
    if (irc_is_bytecode(from->source) && irc_named_place(from, found.loc).line)
      place = irc_named_place(from, found.loc);
    location = (irc_location){
        context, place.file.data, (uint32_t)place.line, (uint32_t)place.column, context->unknown.loc, NULL};
    irc_put_diagnostic(&text, from, &found);
  } else {
    location = *irc_numbered_location(context, found.loc);
    irc_put_headline(&text, location.file, (IrcPosition){location.line, location.column}, &found);
  }
  irc_put_char(&text, '\0');
  irc_api_tell(context, (irc_diagnostic){found.is_note ? IRC_SEVERITY_NOTE : IRC_SEVERITY_ERROR, found.message,
                                         text.data, location.file ? &location : NULL});
  irc_text_free(&text);
}

void irc_api_deliver(irc_context *context, IrcContext *from) {
  for (size_t i = 0; i < from->diagnostics.count; i++) deliver_one(context, from, from->diagnostics.items[i]);
  from->diagnostics.count = 0;
}

irc_severity irc_diagnostic_get_severity(const irc_diagnostic *diagnostic) {
  return diagnostic ? diagnostic->severity : IRC_SEVERITY_ERROR;
}
const char *irc_diagnostic_get_message(const irc_diagnostic *diagnostic) {
  return diagnostic ? diagnostic->message : NULL;
}
const char *irc_diagnostic_get_text(const irc_diagnostic *diagnostic) { return diagnostic ? diagnostic->text : NULL; }
irc_location *irc_diagnostic_get_location(const irc_diagnostic *diagnostic) {
  return diagnostic ? diagnostic->location : NULL;
}

void irc_api_need(const void *pointer, const char *what) {
  if (pointer) return;
  // After an error, a null is most likely its result, and has been explained.
  if (call.context->status) irc_api_give_up();
  irc_api_refuse("needs %s, but got null", what);
}

void irc_api_need_items(size_t count, const void *items, const char *what) {
  if (count) irc_api_need(items, what);
}

void irc_api_need_context(const irc_context *context, const char *what) {
  if (context != call.context) irc_api_refuse("got %s from another context", what);
}

static const void *interned(const void *handle, const char *what) {
  irc_api_need(handle, what);
  irc_api_need_context(irc_arena_holds(&call.context->ir->arena, handle) ? call.context : NULL, what);
  return handle;
}

const IrcType *irc_api_type(irc_type *type, const char *what) { return interned(type, what); }
const IrcAttr *irc_api_attr(irc_attr *attr, const char *what) { return interned(attr, what); }

IrcTypes irc_api_types(size_t count, irc_type *const *types, const char *what) {
  IrcTypes checked = {0};
  irc_api_need_items(count, types, what);
  for (size_t i = 0; i < count; i++) IRC_PUSH(&call.context->ir->scratch, &checked, irc_api_type(types[i], what));
  return checked;
}

IrcInts irc_api_ints(size_t count, const int64_t *items, const char *what) {
  irc_api_need_items(count, items, what);
  return (IrcInts){(int64_t *)items, count, 0};
}

irc_module *irc_api_module_to_change(const IrcBlock *block) {
  const IrcRoot *root = irc_root_of(block);
  if (root->holder.first != root->module->op) irc_api_refuse("cannot change IR that passes have since replaced");
  if (root->module->role == IRC_HOLDS_ERASED_OP) irc_api_refuse("cannot change IR that was erased");
  return root->module;
}

void irc_api_point_to_use(const irc_insertion_point *point) {
  irc_api_module_to_change(point->block);
  if (point->before && point->before->block != point->block)
    irc_api_refuse("cannot insert before an op that has since been moved or erased");
}

void irc_api_limit(IrcExtent extent) {
  if (extent.depth >= IRC_MAX_NESTING) irc_api_refuse("would pass the limit of %d levels of nesting", IRC_MAX_NESTING);
  if (extent.nodes > IRC_MAX_EXPANSION) irc_api_refuse("would pass the limit of %d parts", IRC_MAX_EXPANSION);
}

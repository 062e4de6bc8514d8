// Each frame lives in its own context, so a thread owns no memory and needs no clean-up when it ends.
#include "compiler/api/stack.h"

#include "compiler/api/call.h"

struct irc_frame {
  irc_frame *below;
  size_t depth;  // From 1.
  irc_frame_kind kind;
  irc_context *context;
  irc_insertion_point *point;
  irc_location *location;
};

static const char *const KIND_NAMES[] = {
    [IRC_FRAME_KIND_CONTEXT] = "a context",
    [IRC_FRAME_KIND_INSERTION_POINT] = "an insertion point",
    [IRC_FRAME_KIND_LOCATION] = "a location",
};

static _Thread_local irc_frame *top;

irc_frame *irc_top_frame(void) { return top; }
irc_frame_kind irc_frame_get_kind(irc_frame *frame) { return frame ? frame->kind : IRC_FRAME_KIND_NONE; }
irc_context *irc_current_context(void) { return top ? top->context : NULL; }
irc_insertion_point *irc_current_insertion_point(void) { return top ? top->point : NULL; }
irc_location *irc_current_location(void) { return top ? top->location : NULL; }

irc_value *irc_current_argument(size_t index) {
  return irc_block_get_argument(irc_insertion_point_get_block(irc_current_insertion_point()), index);
}

static irc_frame *push(irc_context *context, irc_frame_kind kind) {
  irc_frame *frame = context->spare_frames;
  if (frame) context->spare_frames = frame->below;
  else frame = IRC_NEW(&context->ir->arena, irc_frame);
  *frame = top && top->context == context ? *top : (irc_frame){.context = context};
  frame->below = top;
  frame->depth = top ? top->depth + 1 : 1;
  frame->kind = kind;
  return top = frame;
}

irc_status irc_push_context(irc_context *context) {
  IRC_API_BEGIN(context, irc_api_failure())
  irc_api_need(context, "a context");
  push(context, IRC_FRAME_KIND_CONTEXT);
  return IRC_STATUS_OK;
}

irc_status irc_push_insertion_point(irc_insertion_point *point) {
  IRC_API_BEGIN(point ? point->module->context : NULL, irc_api_failure())
  irc_api_need(point, "an insertion point");
  push(irc_api_context(), IRC_FRAME_KIND_INSERTION_POINT)->point = point;
  return IRC_STATUS_OK;
}

irc_status irc_push_location(irc_location *location) {
  IRC_API_BEGIN(location ? location->context : NULL, irc_api_failure())
  irc_api_need(location, "a location");
  push(irc_api_context(), IRC_FRAME_KIND_LOCATION)->location = location;
  return IRC_STATUS_OK;
}

static void pop_top(void) {
  irc_frame *frame = top;
  top = frame->below;
  frame->below = frame->context->spare_frames;
  frame->context->spare_frames = frame;
}

static irc_status refuse_pop(const char *function, irc_frame_kind kind) {
  if (!top) {
    irc_api_set_last_error("%s is unbalanced: it pops %s, but the stack is empty", function, KIND_NAMES[kind]);
    return IRC_STATUS_ERROR;
  }
  IRC_API_BEGIN_AS(function, top->context, irc_api_failure())
  irc_api_refuse("is unbalanced: it pops %s, but the top frame is %s", KIND_NAMES[kind], KIND_NAMES[top->kind]);
}

static irc_status pop(const char *function, irc_frame_kind kind) {
  if (irc_frame_get_kind(top) != kind) return refuse_pop(function, kind);
  pop_top();
  return IRC_STATUS_OK;
}

irc_status irc_pop_context(void) { return pop(__func__, IRC_FRAME_KIND_CONTEXT); }
irc_status irc_pop_insertion_point(void) { return pop(__func__, IRC_FRAME_KIND_INSERTION_POINT); }
irc_status irc_pop_location(void) { return pop(__func__, IRC_FRAME_KIND_LOCATION); }

size_t irc_scope_begin(irc_status pushed) { return pushed == IRC_STATUS_OK && top ? top->depth : 0; }

// Its own frame is gone if its context was destroyed. Frames that were left above it are an error, and go too.
void irc_scope_end(size_t *scope) {
  if (!scope || !*scope) return;
  const irc_frame *own = top;
  while (own && own->depth > *scope) own = own->below;
  if (own && own != top && own->depth == *scope) refuse_pop("the end of a scope", own->kind);
  while (top && top->depth >= *scope) pop_top();
  *scope = 0;
}

void irc_drop_frames_of(const irc_context *context) {
  for (irc_frame **link = &top; *link;) {
    if ((*link)->context == context) *link = (*link)->below;
    else link = &(*link)->below;
  }
}

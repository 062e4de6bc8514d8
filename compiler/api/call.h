// How a public function runs. It begins with IRC_API_BEGIN. A misuse, or running out of memory, jumps back there
// and returns the failure, so the code in between checks nothing twice.
#ifndef IRC_API_CALL_H
#define IRC_API_CALL_H

#include "compiler/api/handles.h"
#include "compiler/ir/diagnostic.h"

// No local variable is read after a jump.
#if defined(__GNUC__) && !defined(__clang__)
#pragma GCC diagnostic ignored "-Wclobbered"
#endif

// Declares `ctx`. A null `context` means the current one. `failure` is evaluated after the error is reported.
#define IRC_API_BEGIN(context, failure) IRC_API_BEGIN_AS(__func__, context, failure)
#define IRC_API_BEGIN_AS(function, context, failure) \
  IrcContext *ctx = irc_api_begin(context, function); \
  if (!ctx) return failure; \
  if (setjmp(ctx->heap->on_exhaustion)) { \
    irc_api_abandon(); \
    return failure; \
  }

IrcContext *irc_api_begin(irc_context *context, const char *function);
void irc_api_abandon(void);
// Why this thread's latest call failed.
irc_status irc_api_failure(void);
irc_context *irc_api_context(void);

// From here on the call's messages name this op and lie at this location, which may be null for the current one.
void irc_api_concern(const IrcOpDef *def, const irc_location *location);
IRC_DOES_NOT_RETURN IRC_PRINTF(1) void irc_api_refuse(const char *format, ...);
// The same, when the errors are already in the context.
IRC_DOES_NOT_RETURN void irc_api_give_up(void);
// For an error that there is no context to tell of.
IRC_PRINTF(1) void irc_api_set_last_error(const char *format, ...);
// Sends the diagnostics that `from` has collected to the handler.
void irc_api_deliver(irc_context *context, IrcContext *from);
void irc_api_tell(irc_context *context, irc_diagnostic diagnostic);
void irc_api_tell_exhaustion(irc_context *context);

// These refuse an argument that is null, or of another context. `what` names it.
void irc_api_need(const void *pointer, const char *what);
void irc_api_need_items(size_t count, const void *items, const char *what);
void irc_api_need_context(const irc_context *context, const char *what);
const IrcType *irc_api_type(irc_type *type, const char *what);
IrcTypes irc_api_types(size_t count, irc_type *const *types, const char *what);
const IrcAttr *irc_api_attr(irc_attr *attr, const char *what);
IrcInts irc_api_ints(size_t count, const int64_t *items, const char *what);
// Refuses a block that was erased, or that passes have replaced.
irc_module *irc_api_module_to_change(const IrcBlock *block);
// The same, and refuses a point whose op has moved away.
void irc_api_point_to_use(const irc_insertion_point *point);
// Refuses what the parser would find too large.
void irc_api_limit(IrcExtent extent);

#endif

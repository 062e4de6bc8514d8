// What makes a kernel easy to read: its comment, those of its calls, and `const` on what it only reads.
#include "compiler/emit/emitter.h"

enum { COMMENT_COLUMNS = 117 };

// No `*` gets through, and no `?` before another, so neither a comment's end nor a trigraph can form.
void irc_put_comment_text(IrcText *out, IrcStr text) {
  for (size_t i = 0; i < text.length; i++) {
    char c = text.data[i];
    bool starts_trigraph = c == '?' && i + 1 < text.length && text.data[i + 1] == '?';
    irc_put_char(out, (char)(c >= ' ' && c <= '~' && c != '*' && c != '\\' && !starts_trigraph ? c : '_'));
  }
}

static void put_comment(IrcEmitter *e, const char *text) {
  size_t line = e->out->length;
  irc_put_repeated(e->out, ' ', IRC_INDENT_WIDTH * e->indent);
  size_t first_word = e->out->length + strlen("/*");
  irc_put(e->out, "/*");

  for (IrcStr rest = irc_str(text); rest.length;) {
    IrcStr word = irc_str_split(&rest, ' ');
    if (e->out->length > first_word && e->out->length - line + word.length >= COMMENT_COLUMNS) {
      line = e->out->length + 1;
      irc_put(e->out, "\n *");
    }
    irc_put_char(e->out, ' ');
    irc_put_comment_text(e->out, word);
  }
  irc_put(e->out, " */\n");
}

// Such as "encoder/conv2, model.py:41".
static const char *name_and_source(IrcEmitter *e, IrcLoc loc) {
  if (!e->lines.ctx) e->lines = irc_source_map(e->ctx, &e->module_arena);
  const char *name = irc_layer_name(e->ctx, loc), *source = irc_layer_source(e->ctx, &e->lines, loc);
  return irc_format(&e->ctx->scratch, "%s%s%s", name, *name && *source ? ", " : "", source);
}

void irc_comment_on_kernel(IrcEmitter *e, const IrcOp *kernel) {
  const char *origin = name_and_source(e, kernel->loc);
  char *summary =
      (char *)irc_str_copy(&e->ctx->scratch, irc_dictionary_get(kernel->discardable, IRC_KERNEL_ATTR)->bytes).data;
  if (irc_is_letter(*summary)) *summary &= ~('a' - 'A');
  put_comment(e, irc_format(&e->ctx->scratch, "%s%s%s.", origin, *origin ? ". " : "", summary));
}

void irc_comment_on_layer(IrcEmitter *e, const IrcOp *call, const IrcOp *kernel) {
  if (call->loc != kernel->loc && *irc_layer_name(e->ctx, call->loc)) put_comment(e, name_and_source(e, call->loc));
}

// Whether the op gives an address that is `const` if the one that it uses is.
static bool derives_address(const IrcOp *op) {
  return (op->id == IRC_OP_LOW_ELEMENT || op->id == IRC_OP_LOW_CAST) && irc_is_low_ptr(irc_result(op)->type);
}

static bool is_passed_to_const(IrcContext *ctx, const IrcUse *use) {
  const IrcOp *call = use->user;
  return call->id == IRC_OP_FUNC_CALL && irc_dictionary_get(call->discardable, IRC_TEAM_ATTR) &&
         irc_is_const_input(ctx, irc_callee(ctx, call), irc_use_index(use));
}

// Whether C allows each of its uses if it points to `const`. The runtime's kernels declare their inputs so.
static bool can_be_const(IrcContext *ctx, const IrcValue *pointer) {
  if (irc_is_low_ptr(irc_pointee(pointer->type))) return false;

  IRC_FOR_USES(use, pointer) {
    const IrcOp *user = use->user;
    bool reads = user->id == IRC_OP_LOW_LOAD || user->id == IRC_OP_LOW_LOAD_LANES || user->id == IRC_OP_LOW_READ ||
                 (user->id == IRC_OP_LOW_CALL && !user->result_count) || is_passed_to_const(ctx, use);
    if (derives_address(user) ? !can_be_const(ctx, irc_result(user)) : !reads) return false;
  }
  return true;
}

bool irc_is_const_input(IrcContext *ctx, const IrcOp *function, size_t position) {
  if (!irc_is_kernel(function) || !irc_entry_block(function)) return false;

  const IrcValue *parameter = irc_entry_block(function)->arguments.items[position];
  return irc_argument_attr(function, position, IRC_READ_ONLY_ATTR) && irc_is_low_ptr(parameter->type) &&
         can_be_const(ctx, parameter);
}

void irc_mark_const(const IrcValue *pointer) {
  irc_variable(pointer)->points_to_const = true;
  IRC_FOR_USES(use, pointer) {
    if (derives_address(use->user)) irc_mark_const(irc_result(use->user));
  }
}

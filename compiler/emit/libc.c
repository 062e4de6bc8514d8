// A module declares a function of C's library with MLIR's types, but the C includes the function's own header.
// Numbers then convert by themselves, whatever the width of size_t or long, and pointers need at most a cast.
#include "compiler/dialect/func/func.h"
#include "compiler/emit/emitter.h"

// The letters of a shape, such as `p(pn)`, that are not just a kind of pointer. emitter.h has the notation.
enum { NUMBER = 'n', POINTER = 'p', NOTHING = 'v' };

static char result_of(const char *shape) { return shape[0]; }

static IrcStr parameters_of(const char *shape) {
  const char *first = shape + strlen("p(");
  return irc_str_n(first, strcspn(first, ".)"));
}

bool irc_libc_is_variadic(const char *shape) {
  IrcStr parameters = parameters_of(shape);
  return parameters.data[parameters.length] == '.';
}

static bool is_address(const IrcType *type) {
  return irc_is_function(type) || (irc_refers_to_memory(type) && !irc_is_aggregate(type));
}

static bool can_be(char letter, const IrcType *type) {
  if (irc_is_float(type) || irc_is_low_f80(type) || irc_is_low_f128(type)) return letter == NUMBER;
  return letter != NOTHING && (is_address(type) || (irc_is_integer_or_index(type) && !irc_is_wide(type)));
}

static bool is_callback(char letter) { return letter == 'h' || letter == 'c'; }

// C++ does not convert a void * by itself.
static const char *cast_for(char letter) {
  switch (letter) {
    case 'c': return "(int (*)(const void *, const void *))";
    case 'e': return "(char **)";
    case 'f': return "(FILE *)";
    case 'h': return "(void (*)(void))";
    case 'i': return "(int *)";
    case 'm': return "(struct tm *)";
    case NUMBER: return "";
    case 'o': return "(fpos_t *)";
    case 's': return "(char *)";
    case 't': return "(time_t *)";
    case 'w': return "(wchar_t *)";
    default: return "(void *)";
  }
}

static const char *described(char letter) {
  return letter == NUMBER      ? "a number"
         : letter == NOTHING   ? "nothing"
         : is_callback(letter) ? "a function"
                               : "a pointer";
}

static IrcStatus check_types(IrcEmitter *e, const IrcOp *function, IrcLoc loc, IrcTypes arguments, IrcTypes results) {
  const char *shape = irc_libc_shape_of(e, function), *list = "";
  IrcStr letters = parameters_of(shape);
  bool is_variadic = irc_libc_is_variadic(shape);
  bool fits = (arguments.count == letters.length || (is_variadic && arguments.count > letters.length)) &&
              (!results.count || (results.count == 1 && can_be(result_of(shape), results.items[0])));
  for (size_t i = 0; i < letters.length; i++) {
    fits = fits && can_be(letters.data[i], arguments.items[i]);
    list = irc_format(&e->ctx->scratch, "%s%s%s", list, i ? ", " : "", described(letters.data[i]));
  }
  if (fits) return IRC_OK;

  return irc_error(
      e->ctx, loc,
      "this is not the type of C's %s, which takes (%s%s) and returns %s; rename it if it is another function",
      irc_symbol_name(function)->bytes.data, list, is_variadic ? ", ..." : "", described(result_of(shape)));
}

// Such as `printf(...)`, from a front end that has no prototypes. Only its calls say what it takes.
static bool is_loose(const IrcEmitter *e, const IrcOp *function) {
  const char *shape = irc_libc_shape_of(e, function);
  if (!shape || !irc_dictionary_get(function->discardable, IRC_VARIADIC_ATTR)) return false;
  return !irc_libc_is_variadic(shape) || irc_signature(function)->members.count < parameters_of(shape).length;
}

static IrcStatus check_loose_calls(IrcEmitter *e, const IrcOp *module) {
  IrcContext *ctx = e->ctx;
  IRC_WALK(op, module) {
    if (!irc_has_trait(op, IRC_TRAIT_CALL) || !is_loose(e, irc_callee(ctx, op))) continue;
    IrcTypes results = irc_results_are_unused(op) ? IRC_NO_TYPES : irc_types_of(ctx, irc_results(op));
    IRC_TRY(check_types(e, irc_callee(ctx, op), op->loc, irc_types_of(ctx, irc_operands(op)), results));
  }
  return IRC_OK;
}

IrcStatus irc_check_libc_declarations(IrcEmitter *e, const IrcOp *module) {
  bool has_loose = false;
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (!irc_has_trait(op, IRC_TRAIT_FUNCTION) || !irc_libc_shape_of(e, op)) continue;
    if (is_loose(e, op)) has_loose = true;
    else IRC_TRY(check_types(e, op, op->loc, irc_signature(op)->members, irc_signature(op)->results));
  }
  return has_loose ? check_loose_calls(e, module) : IRC_OK;
}

void irc_cast_to_libc(IrcEmitter *e, const char *shape, size_t position, const IrcType *type) {
  IrcStr letters = parameters_of(shape);
  if (position >= letters.length) return;

  char letter = letters.data[position];
  if (letter == NUMBER ? !is_address(type) : letter == POINTER && type == irc_void_pointer_type(e->ctx)) return;

  irc_put(e->out, cast_for(letter));
  if (letter == NUMBER || is_callback(letter) || !irc_is_low_ptr(type)) irc_put(e->out, "(uintptr_t)");
}

void irc_cast_from_libc(IrcEmitter *e, const char *shape, const IrcType *type) {
  if (is_address(type) && (result_of(shape) != POINTER || type != irc_void_pointer_type(e->ctx)))
    irc_put_cast_to(e, type);
  if (result_of(shape) == POINTER ? !irc_is_low_ptr(type) : is_address(type)) irc_put(e->out, "(uintptr_t)");
}

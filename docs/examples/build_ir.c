// A compiler for a tiny language, with libirc as its back end. It writes a C program that prints a value.
//   cc build_ir.c $(pkg-config --cflags --libs irc) -o calc
//   ./calc 'sum i < 10: i * i' >out.c && cc out.c -lm && ./a.out
//
//   expression := 'sum' LETTER '<' expression ':' expression
//               | 'if' expression 'then' expression 'else' expression | terms
//   terms      := factors (('+' | '-') factors)*
//   factors    := atom (('*' | '/' | '%') atom)*
//   atom       := NUMBER | LETTER | '(' expression ')'
#include <ctype.h>
#include <irc/irc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *source = "sum i < 1000: if (i % 3) * (i % 5) then 0 else i", *at;
static irc_value *variables['z' - 'a' + 1];

static void fail(const char *wanted) {
  fprintf(stderr, "<input>:1:%d: error: expected %s\n", (int)(at - source) + 1, wanted);
  exit(1);
}

static bool accept(const char *word) {
  at += strspn(at, " ");
  if (strncmp(at, word, strlen(word)) != 0) return false;
  at += strlen(word);
  at += strspn(at, " ");
  return true;
}

static void expect(const char *word) {
  if (!accept(word)) fail(word);
}

static irc_value **variable(void) {
  if (*at < 'a' || *at > 'z') fail("a variable");
  return &variables[*at++ - 'a'];
}

static irc_value *expression(void);

static irc_value *atom(void) {
  if (accept("(")) {
    irc_value *inner = expression();
    expect(")");
    return inner;
  }
  if (isdigit((unsigned char)*at)) return irc_build_index_constant(strtoll(at, (char **)&at, 10));
  irc_value *value = *variable();
  if (!value) fail("a variable that a sum has bound");
  return value;
}

static irc_value *factors(void) {
  for (irc_value *value = atom();;) {
    if (accept("*")) value = irc_build_index_mul(value, atom());
    else if (accept("/")) value = irc_build_index_divs(value, atom());
    else if (accept("%")) value = irc_build_index_rems(value, atom());
    else return value;
  }
}

static irc_value *terms(void) {
  for (irc_value *value = factors();;) {
    if (accept("+")) value = irc_build_index_add(value, factors());
    else if (accept("-")) value = irc_build_index_sub(value, factors());
    else return value;
  }
}

static irc_value *sum(void) {
  const char name[] = {*at, '\0'};
  irc_value **counter = variable(), *outer = *counter;
  expect("<");
  irc_value *limit = expression();
  expect(":");
  irc_value *zero = irc_build_index_constant(0);
  irc_value *one = irc_build_index_constant(1);
  irc_op *loop = irc_build_scf_for(zero, limit, one, IRC_VALUE_LIST(zero));
  IRC_WITH_REGION(loop, 0) {
    *counter = irc_current_argument(0);
    irc_value_set_name(*counter, name);
    irc_value *total = irc_build_index_add(irc_current_argument(1), expression());
    irc_build_scf_yield(IRC_VALUE_LIST(total));
  }
  *counter = outer;
  return irc_op_get_result(loop, 0);
}

static irc_value *choice(void) {
  irc_value *tested = expression();
  irc_value *is_true = irc_build_index_cmp(tested, irc_build_index_constant(0), "ne");
  irc_op *branch = irc_build_scf_if(is_true, IRC_TYPE_LIST(irc_type_index()));
  for (size_t side = 0; side < 2; side++) {
    expect(side ? "else" : "then");
    IRC_WITH_REGION(branch, side) irc_build_scf_yield(IRC_VALUE_LIST(expression()));
  }
  return irc_op_get_result(branch, 0);
}

static irc_value *expression(void) {
  irc_value *value = NULL;
  IRC_WITH_LOCATION(irc_location_file("<input>", 1, (uint32_t)(at - source) + 1)) {
    value = accept("sum") ? sum() : accept("if") ? choice() : terms();
  }
  return value;
}

static irc_module *program(void) {
  irc_module *module = irc_module_create("<input>");
  IRC_WITH_BLOCK(irc_module_get_body(module)) {
    irc_op *function = irc_build_func_func("main", irc_type_function(IRC_EMPTY_LIST, IRC_EMPTY_LIST));
    IRC_WITH_REGION(function, 0) {
      irc_build_vector_print(irc_build_index_casts(expression(), irc_type_integer(64)));
      irc_build_func_return(IRC_EMPTY_LIST);
      if (*at) fail("the end");
    }
  }
  return module;
}

static void show(void *stream, const irc_diagnostic *diagnostic) { fputs(irc_diagnostic_get_text(diagnostic), stream); }

static bool save(void *stream, const char *part, size_t size, const char *text) {
  (void)part;  // These options ask only for the source.
  return fwrite(text, 1, size, stream) == size && fflush(stream) == 0;
}

int main(int argc, char **argv) {
  if (argc > 1) source = argv[1];
  at = source;
  irc_status status = IRC_STATUS_OUT_OF_MEMORY;
  irc_context *context = irc_context_create();
  irc_context_set_diagnostic_handler(context, show, stderr);
  // Nothing above checks for errors: the context remembers them, and then refuses to compile.
  IRC_WITH_CONTEXT(context) status = irc_module_emit(program(), IRC_STRING_LIST("--single-file"), save, stdout);
  irc_context_destroy(context);
  return status != IRC_STATUS_OK;
}

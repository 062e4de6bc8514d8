// Prints the median milliseconds that libirc takes to make a context, build a function of 100 ops, compile it to C in
// memory, and free it all. The arguments are the options to compile with.
#include <irc/irc.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { OPS = 100, STAGES = 9, RUNS = 1001 };

// Ten ops, of which none can be dropped.
static irc_value *stage(irc_block *entry, irc_value *step, irc_value *value, int64_t factor) {
  irc_value *buffer = irc_block_get_argument(entry, 0), *count = irc_block_get_argument(entry, 1);
  irc_value *constant = irc_build_arith_constant(irc_attr_integer(irc_value_get_type(value), factor));
  irc_value *product = irc_build_arith_muli(value, constant);
  irc_value *mixed = irc_build_arith_xori(product, irc_block_get_argument(entry, 2));
  irc_value *start = irc_build_arith_subi(irc_build_arith_maxsi(mixed, value), product);
  irc_op *loop = irc_build_scf_for(step, count, step, IRC_VALUE_LIST(start));
  IRC_WITH_REGION(loop, 0) {
    irc_value *i = irc_current_argument(0);
    irc_value *sum = irc_build_arith_addi(irc_current_argument(1), irc_build_memref_load(buffer, IRC_VALUE_LIST(i)));
    irc_build_memref_store(sum, buffer, IRC_VALUE_LIST(i));
    irc_build_scf_yield(IRC_VALUE_LIST(sum));
  }
  return irc_op_get_result(loop, 0);
}

static irc_module *build(void) {
  irc_module *module = irc_module_create("bench");
  irc_type *i64 = irc_type_integer(64), *memref = irc_type_memref(IRC_INT_LIST(IRC_DYNAMIC_SIZE), i64, NULL);
  irc_type *type = irc_type_function(IRC_TYPE_LIST(memref, irc_type_index(), i64), IRC_TYPE_LIST(i64));
  IRC_WITH_BLOCK(irc_module_get_body(module)) {
    IRC_WITH_REGION(irc_build_func_func("f", type), 0) {
      irc_block *entry = irc_insertion_point_get_block(irc_current_insertion_point());
      irc_value *step = irc_build_index_constant(1), *value = irc_current_argument(2), *earlier = value;
      for (int64_t i = 0; i < STAGES; i++) value = stage(entry, step, earlier = value, 7919 * i + 3);
      for (int ops = 2 + 10 * STAGES; ops < OPS; ops++) value = irc_build_arith_muli(value, earlier);
      irc_build_func_return(IRC_VALUE_LIST(value));
    }
  }
  return module;
}

static double milliseconds(void) { return (double)clock() * 1000 / CLOCKS_PER_SEC; }
static int compare(const void *a, const void *b) {
  return (*(double *)a > *(double *)b) - (*(double *)a < *(double *)b);
}

int main(int argc, char **argv) {
  static double times[RUNS];
  for (size_t run = 0; run < RUNS; run++) {
    double start = milliseconds();
    irc_output *output = NULL;
    irc_context *context = irc_context_create();
    IRC_WITH_CONTEXT(context) irc_module_compile(build(), (size_t)argc - 1, (const char *const *)argv + 1, &output);
    irc_context_destroy(context);
    if (!output) return fprintf(stderr, "%s\n", irc_last_error()), 1;
    irc_output_destroy(output);
    times[run] = milliseconds() - start;
  }
  qsort(times, RUNS, sizeof *times, compare);
  printf("%.3f\n", times[RUNS / 2]);
  return 0;
}

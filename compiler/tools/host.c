// The program that `irc run` links with a module to call one of its functions; emit/thunk.c writes the other side.
//
// It reads the arguments from one file and writes the results to another. Each array there is its rank, its sizes and
// its length in bytes, all as int64_t, and then its elements, row-major. Everything is in the machine's byte order.
#include "compiler/tools/data.h"

static const char *const HOST[] = {
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "\n"
    "typedef struct {\n"
    "  char *allocated, *aligned;\n"
    "  Index offset, sizes_and_strides[2 * MAX_RANK];\n"
    "} Descriptor;\n"
    "\n"
    "int irc_run_rank(int argument);\n"
    "void *irc_run_descriptor(int argument);\n"
    "void *irc_run_scalar(int argument);\n"
    "void irc_run_give_memref(int rank, const void *descriptor, size_t element_size);\n"
    "void irc_run_give_scalar(const void *scalar, size_t size);\n"
    "void irc_run_entry(void);\n"
    "\n"
    "static Descriptor descriptors[ARGUMENT_COUNT + 1];\n"
    "static int ranks[ARGUMENT_COUNT + 1];\n"
    "static FILE *file;\n"
    "\n"
    "static void require(int succeeded) {\n"
    "  if (succeeded) return;\n"
    "  perror(\"irc: error: cannot pass the arrays\");\n"
    "  exit(1);\n"
    "}\n"
    "\n"
    "static int64_t read_number(void) {\n"
    "  int64_t number;\n"
    "  require(fread(&number, sizeof number, 1, file) == 1);\n"
    "  return number;\n"
    "}\n"
    "\n"
    "static void read_argument(int argument) {\n"
    "  Descriptor *array = &descriptors[argument];\n"
    "  int rank = ranks[argument] = (int)read_number();\n"
    "  Index *sizes = array->sizes_and_strides, *strides = sizes + rank;\n"
    "  for (int dim = 0; dim < rank; dim++) sizes[dim] = (Index)read_number();\n"
    "  for (int dim = rank; dim--;) strides[dim] = dim + 1 < rank ? strides[dim + 1] * sizes[dim + 1] : 1;\n"
    "\n"
    "  size_t length = (size_t)read_number();\n"
    "  array->allocated = array->aligned = malloc(length ? length : 1);\n"
    "  require(array->aligned && fread(array->aligned, 1, length, file) == length);\n"
    "}\n"
    "\n"
    "int irc_run_rank(int argument) { return ranks[argument]; }\n"
    "void *irc_run_descriptor(int argument) { return &descriptors[argument]; }\n"
    "void *irc_run_scalar(int argument) { return descriptors[argument].aligned; }\n"
    "\n",

    "static void write_bytes(const void *bytes, size_t length) { require(fwrite(bytes, 1, length, file) == length); }\n"
    "static void write_number(int64_t number) { write_bytes(&number, sizeof number); }\n"
    "\n"
    "static void write_elements(const char *at, int rank, const Index *sizes, const Index *strides, Index size) {\n"
    "  if (!rank) write_bytes(at, (size_t)size);\n"
    "  else if (rank == 1 && *strides == 1) write_bytes(at, (size_t)(size * *sizes));\n"
    "  else\n"
    "    for (Index i = 0; i < *sizes; i++)\n"
    "      write_elements(at + i * *strides * size, rank - 1, sizes + 1, strides + 1, size);\n"
    "}\n"
    "\n"
    "void irc_run_give_memref(int rank, const void *descriptor, size_t element_size) {\n"
    "  const Descriptor *array = descriptor;\n"
    "  const Index *sizes = array->sizes_and_strides, size = (Index)element_size;\n"
    "  int64_t length = size;\n"
    "  write_number(rank);\n"
    "  for (int dim = 0; dim < rank; dim++) {\n"
    "    write_number(sizes[dim]);\n"
    "    length *= sizes[dim];\n"
    "  }\n"
    "  write_number(length);\n"
    "  if (length) write_elements(array->aligned + array->offset * size, rank, sizes, sizes + rank, size);\n"
    "}\n"
    "\n"
    "void irc_run_give_scalar(const void *scalar, size_t size) {\n"
    "  write_number(0);\n"
    "  write_number((int64_t)size);\n"
    "  write_bytes(scalar, size);\n"
    "}\n"
    "\n"
    "int main(int argc, char **argv) {\n"
    "  require(argc == 3 && (file = fopen(argv[1], \"rb\")));\n"
    "  for (int argument = 0; argument != ARGUMENT_COUNT; argument++) read_argument(argument);\n"
    "  require(fclose(file) == 0 && (file = fopen(argv[2], \"wb\")));\n"
    "  irc_run_entry();\n"
    "  require(fclose(file) == 0);\n"
    "  return 0;\n"
    "}\n",
};

void put_host(IrcText *text, size_t argument_count, uint32_t index_bits) {
  irc_put(text, "#include <stdint.h>\n\n");
  if (index_bits) irc_putf(text, "typedef int%u_t Index;\n", index_bits);
  else irc_put(text, "typedef intptr_t Index;\n");
  irc_putf(text, "enum { ARGUMENT_COUNT = %zu, MAX_RANK = %d };\n\n", argument_count, IRC_MAX_RANK);
  for (size_t i = 0; i < IRC_COUNT(HOST); i++) irc_put(text, HOST[i]);
}

static void put_number(IrcText *text, int64_t number) {
  irc_put_str(text, (IrcStr){(const char *)&number, sizeof number});
}

void put_host_argument(IrcText *text, const NpyArray *array) {
  put_number(text, (int64_t)array->shape.count);
  for (size_t dim = 0; dim < array->shape.count; dim++) put_number(text, array->shape.items[dim]);
  put_number(text, (int64_t)array->length);
  irc_put_str(text, (IrcStr){array->data, array->length});
}

// Negative if there is none.
static int64_t take_number(IrcStr *rest) {
  int64_t number = -1;
  if (rest->length < sizeof number) return number;
  memcpy(&number, rest->data, sizeof number);
  *rest = irc_str_from(*rest, sizeof number);
  return number;
}

bool take_host_result(IrcArena *arena, IrcStr *rest, NpyArray *array) {
  int64_t rank = take_number(rest), needed = (int64_t)array->element.size;
  if (rank < 0 || rank > IRC_MAX_RANK) return false;
  for (int64_t dim = 0; dim < rank; dim++) {
    IRC_PUSH(arena, &array->shape, take_number(rest));
    needed = irc_static_mul(needed, IRC_LAST(array->shape));
  }

  int64_t length = take_number(rest);
  if (length < 0 || length != needed || (uint64_t)length > rest->length) return false;
  array->data = (char *)rest->data;
  array->length = (size_t)length;
  *rest = irc_str_from(*rest, array->length);
  return true;
}

// embed OUTPUT.c runtime/FILE...
// Writes the text of the runtime's files as C data, so that irc can paste them into its output.
#include "compiler/support/file.h"

// Byte by byte, since C limits the length of a string literal.
static void put_bytes(IrcText *out, int number, IrcStr bytes) {
  irc_putf(out, "static const unsigned char text%d[] = {", number);
  for (size_t i = 0; i < bytes.length; i++) irc_putf(out, "%s%d,", i % 32 ? "" : "\n", (unsigned char)bytes.data[i]);
  irc_put(out, "0};\n");
}

// A build system may put more folders in front of the runtime's.
static const char *name_in_runtime(const char *path) {
  static const char folder[] = "runtime/";
  for (const char *found; (found = strstr(path, folder));) path = found + strlen(folder);
  return path;
}

int main(int argc, char **argv) {
  static IrcHeap heap;
  if (argc < 3) {
    fputs("usage: embed OUTPUT.c FILE...\n", stderr);
    return 2;
  }
  if (setjmp(heap.on_exhaustion)) return 1;
  IrcText out = irc_text(&heap), table = irc_text(&heap);
  irc_put(&out, "// Generated from the files in runtime/.\n#include \"compiler/emit/runtime_text.h\"\n");
  for (int i = 2; i < argc; i++) {
    IrcText contents = irc_text(&heap);
    if (!irc_read_file(argv[i], &contents)) {
      perror(argv[i]);
      return 1;
    }
    put_bytes(&out, i, irc_text_str(&contents));
    irc_putf(&table, "  {\"%s\", {(const char *)text%d, %zu}},\n", name_in_runtime(argv[i]), i, contents.length);
  }
  irc_putf(&out, "const IrcRuntimeFile irc_runtime_files[] = {\n%.*s};\n", IRC_STR_ARGS(irc_text_str(&table)));
  irc_putf(&out, "const size_t irc_runtime_file_count = %d;\n", argc - 2);
  if (irc_write_file(argv[1], irc_text_str(&out))) return 0;
  perror(argv[1]);
  return 1;
}

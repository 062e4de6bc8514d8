#include "compiler/tools/data.h"

#include <stdio.h>

#include "compiler/ir/dense.h"
#include "compiler/ir/spelling.h"

IRC_PRINTF(1) static bool report(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  fputs("irc: error: ", stderr);
  vfprintf(stderr, format, arguments);
  fputc('\n', stderr);
  va_end(arguments);
  return false;
}

static const char *type_text(IrcArena *arena, const IrcType *type) {
  IrcText text = irc_text(arena->heap);
  irc_put_type(&text, type);
  return irc_text_finish(&text, arena).data;
}

static bool is_numpy_float(const IrcType *type) {
  const IrcFloatFormat *format = type->format;
  return format == &irc_float_formats[IRC_F16] || format == &irc_float_formats[IRC_F32] ||
         format == &irc_float_formats[IRC_F64];
}

// How an element is saved. Its size is 0 if neither NumPy nor ml_dtypes has such a type.
static NpyElement saved_as(const Command *command, const IrcType *type) {
  uint32_t index_bits = command->options.index_bits;
  size_t size = irc_element_bytes(type);
  if (irc_is_index(type)) return (NpyElement){NPY_SIGNED, index_bits ? index_bits / 8 : sizeof(void *)};
  if (irc_is_complex(type)) return (NpyElement){NPY_COMPLEX, is_numpy_float(type->element) && size >= 8 ? size : 0};
  if (irc_is_float(type))
    return is_numpy_float(type) ? (NpyElement){NPY_FLOAT, size} : (NpyElement){NPY_RAW, size <= 2 ? size : 0};

  if (type->width == 1) return (NpyElement){NPY_BOOL, 1};
  if (type->width < 8) return (NpyElement){NPY_RAW, 1};
  bool is_whole = type->width <= 64 && !(type->width & (type->width - 1));
  return (NpyElement){type->signedness == IRC_UNSIGNED ? NPY_UNSIGNED : NPY_SIGNED, is_whole ? size : 0};
}

static bool element_fits(const IrcCallee *entry, const IrcType *type, NpyElement wanted, NpyElement given) {
  if (given.size != wanted.size) return false;
  if (given.kind == wanted.kind) return true;

  // float8_e5m2 is the one type of ml_dtypes that is not saved as raw bytes.
  if (given.kind == NPY_FLOAT) return irc_is_float(type) && strcmp(type->format->name, "f8E5M2") == 0;
  return given.kind == NPY_UNSIGNED && wanted.kind == NPY_SIGNED && irc_is_signless(type) &&
         !entry->has_signed_integers;
}

static bool shape_fits(const IrcType *type, IrcInts shape) {
  if (type->is_unranked) return true;
  for (size_t dim = 0; dim < irc_min(shape.count, irc_type_rank(type)); dim++)
    if (!irc_sizes_are_compatible(type->shape.items[dim], shape.items[dim])) return false;
  return shape.count == irc_type_rank(type);
}

// The generated C counts on the spare bits of a byte being clear.
static void clear_spare_bits(const IrcType *element, NpyArray *array) {
  if (irc_is_complex(element) || element->width >= 8) return;
  for (size_t i = 0; i < array->length; i++)
    array->data[i] = (char)(element->width == 1 ? array->data[i] != 0 : array->data[i] & ((1 << element->width) - 1));
}

static bool load_argument(IrcArena *arena, const Command *command, const IrcCallee *entry, size_t position,
                          IrcText *arguments) {
  const char *path = command->inputs.items[position];
  IrcText file = irc_text(arena->heap);
  NpyArray array;
  if (!read_input(arena, path, &file)) return false;
  const char *fault = npy_parse(arena, &file, &array);
  if (fault) return report("cannot read '%s' as argument %zu: %s", path, position, fault);

  const IrcType *type = entry->arguments.items[position], *element = irc_element_or_self(type);
  NpyElement wanted = saved_as(command, element);
  if (!element_fits(entry, element, wanted, array.element) || !shape_fits(type, array.shape))
    return report("argument %zu of @%s is a %s, which needs %s, but '%s' holds %s", position, entry->name,
                  type_text(arena, type), npy_describe(arena, wanted, type->is_unranked ? array.shape : type->shape),
                  path, npy_describe(arena, array.element, array.shape));

  clear_spare_bits(element, &array);
  put_host_argument(arguments, &array);
  irc_text_free(&file);
  return true;
}

static bool check_types(IrcArena *arena, const Command *command, const IrcCallee *entry, const char *what,
                        IrcTypes types) {
  for (size_t i = 0; i < types.count; i++)
    if (!saved_as(command, irc_element_or_self(types.items[i])).size)
      return report("%s %zu of @%s is a %s, and NumPy has no such element; call it from a C host", what, i, entry->name,
                    type_text(arena, types.items[i]));
  return true;
}

static bool check_count(IrcArena *arena, const IrcCallee *entry, const char *what, IrcTypes types, const char *option,
                        Paths paths) {
  if (paths.count == types.count) return true;

  const char *detail = paths.count < types.count ? irc_format(arena, "none is for %s %zu, a %s", what, paths.count,
                                                              type_text(arena, types.items[paths.count]))
                                                 : irc_format(arena, "'%s' is left over", paths.items[types.count]);
  return report("@%s has %zu %s%s, but %zu %s %s given: %s", entry->name, types.count, what,
                types.count == 1 ? "" : "s", paths.count, option, paths.count == 1 ? "file is" : "files are", detail);
}

bool load_arguments(IrcArena *arena, const Command *command, const IrcCallee *entry, IrcText *arguments) {
  bool is_right =
      check_types(arena, command, entry, "argument", entry->arguments) &&
      check_types(arena, command, entry, "result", entry->results) &&
      check_count(arena, entry, "argument", entry->arguments, "--input", command->inputs) &&
      (!command->outputs.count || check_count(arena, entry, "result", entry->results, "--output", command->outputs));
  for (size_t i = 0; is_right && i < entry->arguments.count; i++)
    is_right = load_argument(arena, command, entry, i, arguments);
  return is_right;
}

bool deliver_results(IrcArena *arena, const Command *command, const IrcCallee *entry, IrcStr results) {
  Outputs outputs = {0};
  for (size_t i = 0; i < entry->results.count; i++) {
    const IrcType *type = entry->results.items[i];
    NpyArray array = {.element = saved_as(command, irc_element_or_self(type))};
    if (!take_host_result(arena, &results, &array))
      return report("@%s ended without giving result %zu, a %s", entry->name, i, type_text(arena, type));
    clear_spare_bits(irc_element_or_self(type), &array);

    IrcText text = irc_text(arena->heap);
    if (command->outputs.count) {
      npy_put(&text, &array);
    } else {
      irc_putf(&text, "result %zu: ", i);
      put_summary(&text, irc_element_or_self(type), &array);
    }
    const char *path = command->outputs.count ? command->outputs.items[i] : NULL;
    IRC_PUSH(arena, &outputs, (Output){path, .contents = irc_text_str(&text)});
  }
  return write_outputs(arena, outputs);
}

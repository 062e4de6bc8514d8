// A file is a magic string, a version, the length of its header, a Python dict as that header, and the elements.
#include "compiler/tools/npy.h"

#include "compiler/ir/type.h"

#define MAGIC "\x93NUMPY"
#define BAD_HEADER "its header is not one that NumPy writes"

enum { VERSION_AT = 6, LENGTH_AT = 8, NEWEST_VERSION = 3, HEADER_ALIGNMENT = 64, LARGEST_ELEMENT = 32 };

static bool is_little_endian(void) { return *(const char *)&(uint16_t){1}; }

uint64_t npy_load_bits(const char *number, size_t size) {
  uint64_t bits = 0;
  memcpy((char *)&bits + (is_little_endian() ? 0 : sizeof bits - size), number, size);
  return bits;
}

// The header.

typedef struct {
  IrcStr rest;
  IrcStr descr;
  bool has_order, has_shape, is_fortran;
  IrcInts shape;
} Header;

static bool accept(Header *header, const char *text) {
  header->rest = irc_str_trim(header->rest);
  if (!irc_str_starts_with(header->rest, text)) return false;
  header->rest = irc_str_from(header->rest, strlen(text));
  return true;
}

// Empty if there is none.
static IrcStr parse_string(Header *header) {
  if (accept(header, "'")) return irc_str_split(&header->rest, '\'');
  return accept(header, "\"") ? irc_str_split(&header->rest, '"') : irc_str("");
}

static bool parse_number(IrcStr *rest, int64_t *number) {
  size_t length = 0;
  for (*number = 0; length < rest->length && irc_is_digit(rest->data[length]); length++)
    if (!irc_checked_mul(*number, 10, number) || !irc_checked_add(*number, rest->data[length] - '0', number))
      return false;
  *rest = irc_str_from(*rest, length);
  return length > 0;
}

static bool parse_shape(IrcArena *arena, Header *header) {
  if (!accept(header, "(")) return false;
  while (!accept(header, ")")) {
    int64_t size;
    if (header->shape.count == IRC_MAX_RANK || !parse_number(&header->rest, &size)) return false;
    IRC_PUSH(arena, &header->shape, size);
    accept(header, "L");  // Python 2's long.
    accept(header, ",");
  }
  return true;
}

static const char *parse_header(IrcArena *arena, Header *header) {
  if (!accept(header, "{")) return BAD_HEADER;
  while (!accept(header, "}")) {
    IrcStr key = parse_string(header);
    if (!accept(header, ":")) return BAD_HEADER;

    if (irc_str_is(key, "descr")) {
      if (accept(header, "[")) return "it holds records; save each field as an array of its own";
      header->descr = parse_string(header);
    } else if (irc_str_is(key, "fortran_order")) {
      header->is_fortran = accept(header, "True");
      header->has_order = header->is_fortran || accept(header, "False");
    } else {
      header->has_shape = irc_str_is(key, "shape") && parse_shape(arena, header);
      if (!header->has_shape) return BAD_HEADER;
    }
    accept(header, ",");
  }
  return header->descr.length > 1 && header->has_order && header->has_shape ? NULL : BAD_HEADER;
}

// Such as <f4.
static const char *parse_element(IrcStr descr, NpyElement *element, bool *is_swapped) {
  *is_swapped = descr.data[0] == (is_little_endian() ? '>' : '<');
  if (!irc_is_letter(descr.data[0])) descr = irc_str_from(descr, 1);

  char kind = descr.data[0];
  IrcStr digits = irc_str_from(descr, 1);
  int64_t size;
  if (kind == 'O') return "it holds Python objects; save an array of numbers";
  if (!kind || !strchr("biufcV", kind) || !parse_number(&digits, &size) || !size || size > LARGEST_ELEMENT)
    return "its elements are not numbers";
  *element = (NpyElement){(NpyKind)kind, (size_t)size};
  return NULL;
}

// The elements.

static void swap_bytes(NpyArray *array) {
  size_t size = array->element.kind == NPY_COMPLEX ? irc_max(array->element.size / 2, 1) : array->element.size;
  for (size_t start = 0; start + size <= array->length; start += size) {
    for (char *low = array->data + start, *high = low + size - 1; low < high; low++, high--) {
      char byte = *low;
      *low = *high;
      *high = byte;
    }
  }
}

static void make_row_major(IrcArena *arena, NpyArray *array) {
  IrcInts shape = array->shape;
  size_t size = array->element.size;
  size_t *strides = IRC_NEW_ARRAY(arena, size_t, shape.count), *index = IRC_NEW_ARRAY(arena, size_t, shape.count);
  for (size_t dim = 0; dim < shape.count; dim++)
    strides[dim] = dim ? strides[dim - 1] * (size_t)shape.items[dim - 1] : size;

  char *rows = irc_arena_take(arena, array->length);
  for (size_t to = 0, from = 0; to < array->length; to += size) {
    memcpy(rows + to, array->data + from, size);
    for (size_t dim = shape.count; dim--;) {
      from += strides[dim];
      if (++index[dim] < (size_t)shape.items[dim]) break;
      from -= strides[dim] * index[dim];
      index[dim] = 0;
    }
  }
  array->data = rows;
}

static const char *explain_other_format(IrcStr file) {
  if (irc_str_starts_with(file, "PK"))
    return "it is a zip archive, such as .npz; unzip it, or save each array with numpy.save";
  return "it is not a .npy file; save the array with numpy.save";
}

const char *npy_parse(IrcArena *arena, IrcText *file, NpyArray *array) {
  IrcStr bytes = irc_text_str(file);
  if (!irc_str_starts_with(bytes, MAGIC) || bytes.length < LENGTH_AT + 4) return explain_other_format(bytes);
  unsigned version = (unsigned char)bytes.data[VERSION_AT];
  if (version < 1 || version > NEWEST_VERSION)
    return irc_format(arena, "it has version %u of the .npy format", version);

  uint32_t length_bytes = version == 1 ? 2 : 4;
  size_t header_length = (size_t)irc_int_from_bytes(NULL, 8 * length_bytes, bytes.data + LENGTH_AT).low;
  size_t start = LENGTH_AT + length_bytes;
  if (header_length > bytes.length - start) return "it is cut short in its header";

  Header header = {.rest = {bytes.data + start, header_length}};
  bool is_swapped;
  const char *fault = parse_header(arena, &header);
  if (!fault) fault = parse_element(header.descr, &array->element, &is_swapped);
  if (fault) return fault;

  array->shape = header.shape;
  array->data = file->data + start + header_length;
  array->length = bytes.length - start - header_length;
  int64_t needed = (int64_t)array->element.size;
  for (size_t dim = 0; dim < header.shape.count; dim++) needed = irc_static_mul(needed, header.shape.items[dim]);
  if (needed != (int64_t)array->length)
    return irc_format(arena, "its %zu bytes of data are not those of one %s", array->length,
                      npy_describe(arena, array->element, array->shape));

  if (is_swapped) swap_bytes(array);
  if (header.is_fortran) make_row_major(arena, array);
  return NULL;
}

// Writing.

static void put_sizes(IrcText *text, IrcInts shape) {
  for (size_t dim = 0; dim < shape.count; dim++) {
    if (dim) irc_put(text, ", ");
    if (shape.items[dim] == IRC_DYNAMIC) irc_put_char(text, '?');
    else irc_put_signed(text, shape.items[dim]);
  }
}

// Version 1 has room for the header of any rank.
void npy_put(IrcText *file, const NpyArray *array) {
  NpyElement element = array->element;
  const char *order = element.size == 1 ? "|" : is_little_endian() ? "<" : ">";
  IrcText header = irc_text(file->heap);
  irc_putf(&header, "{'descr': '%s%c%zu', 'fortran_order': False, 'shape': (", order, element.kind, element.size);
  put_sizes(&header, array->shape);
  irc_put(&header, array->shape.count == 1 ? ",), }" : "), }");
  while ((LENGTH_AT + 2 + header.length + 1) % HEADER_ALIGNMENT) irc_put_char(&header, ' ');
  irc_put_char(&header, '\n');

  const char version_and_length[] = {1, 0, (char)(header.length & 0xFF), (char)(header.length >> 8)};
  irc_put(file, MAGIC);
  irc_put_str(file, (IrcStr){version_and_length, sizeof version_and_length});
  irc_put_str(file, irc_text_str(&header));
  irc_put_str(file, (IrcStr){array->data, array->length});
  irc_text_free(&header);
}

static const char *kind_name(NpyKind kind) {
  switch (kind) {
    case NPY_BOOL: return "bool";
    case NPY_SIGNED: return "int";
    case NPY_UNSIGNED: return "uint";
    case NPY_FLOAT: return "float";
    case NPY_COMPLEX: return "complex";
    default: return "void";
  }
}

const char *npy_describe(IrcArena *arena, NpyElement element, IrcInts shape) {
  IrcText text = irc_text(arena->heap);
  irc_put(&text, kind_name(element.kind));
  if (element.kind != NPY_BOOL) irc_put_unsigned(&text, 8 * element.size);
  irc_put_char(&text, '[');
  put_sizes(&text, shape);
  irc_put_char(&text, ']');
  return irc_text_finish(&text, arena).data;
}

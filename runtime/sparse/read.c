#include "runtime/sparse/read.h"

#if !IRC_FREESTANDING
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
  const char *path;
  size_t rank;
  uint32_t elements;

  char *text, *at; /* Only while it is being read. */
  unsigned long line;

  /* What its header says. */
  bool has_sizes, is_array, is_pattern, is_triangle, lacks_diagonal;
  size_t parts; /* The numbers in a value. */

  uint64_t *sizes;
  uint64_t *entries; /* A row for each: its coordinates, and the bits of one integer or of two doubles. */
  size_t count;
} irc_sparse_file;

static size_t irc_sparse_row_length(const irc_sparse_file *f) { return f->rank + 2; }

static uint64_t *irc_sparse_row(void *file, uint64_t entry) {
  const irc_sparse_file *const f = (const irc_sparse_file *)file;
  return f->entries + (size_t)entry * irc_sparse_row_length(f);
}

IRC_API void irc_sparse_read_close(void *file) {
  irc_sparse_file *const f = (irc_sparse_file *)file;
  if (f->text) irc_free(f->text);
  if (f->entries) irc_free(f->entries);
  irc_free(f->sizes);
  irc_free(f);
}

static IRC_NORETURN void irc_sparse_refuse(irc_sparse_file *f, const char *fault) {
  char message[512];
  if (f->line) snprintf(message, sizeof message, "irc: %.300s:%lu: %s", f->path, f->line, fault);
  else snprintf(message, sizeof message, "irc: %.300s: %s", f->path, fault);
  irc_sparse_read_close(f);
  irc_fail(message);
}

/* Text. */

static void irc_sparse_load_text(irc_sparse_file *f) {
  FILE *const stream = fopen(f->path, "rb");
  if (!stream) irc_sparse_refuse(f, strerror(errno));

  size_t length = 0;
  for (size_t capacity = 4096; !f->text || !(feof(stream) || ferror(stream)); capacity *= 2) {
    char *const larger = (char *)irc_alloc((irc_index)capacity, 1, 1);
    if (f->text) {
      memcpy(larger, f->text, length);
      irc_free(f->text);
    }
    f->text = larger;
    length += fread(larger + length, 1, capacity - length, stream);
  }

  const int error = ferror(stream) ? errno : 0;
  fclose(stream);
  if (error) irc_sparse_refuse(f, strerror(error));
  f->text[length] = 0;
  if (strlen(f->text) != length) irc_sparse_refuse(f, "it is compressed, or is in UTF-16; save it as plain text");

  f->at = f->text + (strncmp(f->text, "\xEF\xBB\xBF", 3) ? 0 : 3);
  f->line = 1;
}

/* Moves to the next word of the line, and gives its length: 0 at the line's end or at a comment. */
static size_t irc_sparse_word(irc_sparse_file *f) {
  f->at += strspn(f->at, " \t");
  return strcspn(f->at, " \t\r\n%#");
}

static void irc_sparse_skip_line(irc_sparse_file *f) {
  f->at += strcspn(f->at, "\r\n");
  if (!*f->at) return;
  f->at += f->at[0] == '\r' && f->at[1] == '\n' ? 2 : 1;
  f->line++;
}

/* Moves on to the first word of a line that has any. Gives false at the end of the file. */
static bool irc_sparse_find_line(irc_sparse_file *f) {
  while (!irc_sparse_word(f) && *f->at) irc_sparse_skip_line(f);
  return *f->at;
}

static void irc_sparse_end_line(irc_sparse_file *f) {
  if (irc_sparse_word(f)) irc_sparse_refuse(f, "the line has too many numbers");
}

/* How many words the line has that is `later` lines of words from here. */
static size_t irc_sparse_count_words(irc_sparse_file ahead, size_t later) {
  size_t count = 0;
  for (irc_sparse_find_line(&ahead); later; later--) {
    irc_sparse_skip_line(&ahead);
    irc_sparse_find_line(&ahead);
  }
  for (size_t length; (length = irc_sparse_word(&ahead)); ahead.at += length) count++;
  return count;
}

/* Reads the next word if it is `keyword`, which is in lower case, in any case. */
static bool irc_sparse_accept(irc_sparse_file *f, const char *keyword) {
  const size_t length = irc_sparse_word(f);
  if (length != strlen(keyword)) return false;
  for (size_t i = 0; i < length; i++)
    if ((f->at[i] | 0x20) != keyword[i]) return false;
  f->at += length;
  return true;
}

/* Numbers. */

static double irc_sparse_real(irc_sparse_file *f) {
  const size_t length = irc_sparse_word(f);
  char *end = f->at;
  const double number = length ? strtod(f->at, &end) : 0;
  if (!length) irc_sparse_refuse(f, "the line has too few numbers");
  if (end != f->at + length) irc_sparse_refuse(f, "expected a number");
  f->at = end;
  return number;
}

/* The bits of an integer that fits `width` bits, with or without a sign. It may be written as a float. */
static uint64_t irc_sparse_integer(irc_sparse_file *f, uint32_t width, bool *is_negative) {
  const double exact_limit = 9007199254740992.0;
  const size_t length = irc_sparse_word(f);
  char *end = f->at;
  *is_negative = *f->at == '-';
  errno = 0;
  uint64_t magnitude = length ? strtoull(f->at, &end, 10) : 0;
  if (*is_negative) magnitude = 0 - magnitude;

  if (length && end == f->at + length && !errno) {
    f->at = end;
  } else {
    const double real = irc_sparse_real(f) * (*is_negative ? -1 : 1);
    if (real > exact_limit) irc_sparse_refuse(f, "the number is too large");
    if (real != real || real != (double)(uint64_t)real) irc_sparse_refuse(f, "expected a whole number");
    magnitude = (uint64_t)real;
  }

  /* A wider integer gets its sign from the top bit of 64. */
  const uint64_t half = (uint64_t)1 << (width < 64 ? width - 1 : 63);
  if (magnitude > (*is_negative ? half : width > 64 ? half - 1 : 2 * half - 1))
    irc_sparse_refuse(f, "the number does not fit the tensor's elements");
  return *is_negative ? 0 - magnitude : magnitude;
}

static uint64_t irc_sparse_natural(irc_sparse_file *f) {
  bool is_negative;
  const uint64_t number = irc_sparse_integer(f, 64, &is_negative);
  if (number > IRC_ALLOC_LIMIT)
    irc_sparse_refuse(f, is_negative ? "the number is negative" : "the number is too large");
  return number;
}

/* Headers. Each gives the number of entries. */

static void irc_sparse_read_sizes(irc_sparse_file *f) {
  if (!irc_sparse_find_line(f)) irc_sparse_refuse(f, "the file ends before the tensor's sizes");
  for (size_t dim = 0; dim < f->rank; dim++) f->sizes[dim] = irc_sparse_natural(f);
  f->has_sizes = true;
}

/* The banner of Matrix Market looks like a comment, and may follow others. Without it, that format's line of sizes
 * would pass for an entry of FROSTT, so any other sign of the format is a fault. */
static bool irc_sparse_find_banner(irc_sparse_file *f) {
  const char *const extension = strrchr(f->path, '.');
  bool needs_banner = extension && !strcmp(extension, ".mtx");
  for (; !irc_sparse_word(f) && *f->at; irc_sparse_skip_line(f)) {
    if (*f->at != '%') continue;
    f->at += strspn(f->at, "%");
    if (*f->at != ' ' && irc_sparse_accept(f, "matrixmarket")) return true;
    needs_banner = true;
  }

  if (needs_banner) {
    f->line = 1;
    irc_sparse_refuse(f, "expected '%%MatrixMarket matrix', with plain spaces");
  }
  return false;
}

/* `matrix FORMAT FIELD SYMMETRY` */
static void irc_sparse_read_banner(irc_sparse_file *f) {
  if (!irc_sparse_accept(f, "matrix")) irc_sparse_refuse(f, "expected 'matrix'");
  f->is_array = irc_sparse_accept(f, "array");
  if (!f->is_array && !irc_sparse_accept(f, "coordinate")) irc_sparse_refuse(f, "expected 'coordinate' or 'array'");

  if (!f->is_array && irc_sparse_accept(f, "pattern")) f->is_pattern = true;
  else if (irc_sparse_accept(f, "complex")) f->parts = 2;
  else if (!irc_sparse_accept(f, "real") && !irc_sparse_accept(f, "double") && !irc_sparse_accept(f, "integer"))
    irc_sparse_refuse(f, "expected 'real', 'integer', 'complex' or 'pattern'");

  f->lacks_diagonal = irc_sparse_accept(f, "skew-symmetric");
  f->is_triangle = f->lacks_diagonal || irc_sparse_accept(f, "symmetric") || irc_sparse_accept(f, "hermitian");
  if (!f->is_triangle && !irc_sparse_accept(f, "general"))
    irc_sparse_refuse(f, "expected 'general', 'symmetric', 'skew-symmetric' or 'hermitian'");

  if (f->rank != 2) irc_sparse_refuse(f, "it holds a matrix, but the tensor has another rank");
  if (f->parts == 2 && f->elements != IRC_SPARSE_READ_COMPLEX)
    irc_sparse_refuse(f, "its values are complex, but the tensor's elements are not");
  irc_sparse_skip_line(f);
}

static uint64_t irc_sparse_matrix_market_header(irc_sparse_file *f) {
  irc_sparse_read_banner(f);
  irc_sparse_read_sizes(f);
  const uint64_t rows = f->sizes[0], columns = f->sizes[1];
  if (f->is_triangle && rows != columns) irc_sparse_refuse(f, "a symmetric matrix must be square");
  if (!f->is_array) return irc_sparse_natural(f);

  if (rows && columns > IRC_ALLOC_LIMIT / rows) irc_sparse_refuse(f, "the matrix is too large");
  if (!f->is_triangle) return rows * columns;
  return (rows * rows + rows) / 2 - (f->lacks_diagonal ? rows : 0);
}

/* The extended format starts with `RANK COUNT` and a line of sizes. The plain one is only entries. */
static uint64_t irc_sparse_frostt_header(irc_sparse_file *f) {
  const size_t first = irc_sparse_count_words(*f, 0);
  const bool is_extended = first == 2 && (f->rank > 1 || irc_sparse_count_words(*f, 1) == 1);
  if (!first) irc_sparse_refuse(f, "the file has no header and no entries");
  if (f->elements == IRC_SPARSE_READ_COMPLEX && irc_sparse_count_words(*f, is_extended ? 2 : 0) == f->rank + 2)
    f->parts = 2;
  if (!is_extended) return UINT64_MAX;

  irc_sparse_find_line(f);
  if (irc_sparse_natural(f) != f->rank) irc_sparse_refuse(f, "its rank is not the tensor's");
  const uint64_t count = irc_sparse_natural(f);
  irc_sparse_read_sizes(f);
  return count;
}

/* Entries. */

static void irc_sparse_read_coordinates(irc_sparse_file *f, uint64_t *row) {
  for (size_t dim = 0; dim < f->rank; dim++) {
    const uint64_t from_one = irc_sparse_natural(f);
    if (!from_one) irc_sparse_refuse(f, "a coordinate is 0, but they count from 1");
    if (from_one > f->sizes[dim] && f->has_sizes)
      irc_sparse_refuse(f, "a coordinate is past the size of its dimension");
    if (from_one > f->sizes[dim]) f->sizes[dim] = from_one;
    row[dim] = from_one - 1;
  }
}

/* An array lists its columns one after another, or the part of each that is on or below the diagonal. */
static void irc_sparse_next_in_array(const irc_sparse_file *f, uint64_t *row) {
  const uint64_t *const previous = f->count ? row - irc_sparse_row_length(f) : NULL;
  const bool goes_down = previous && previous[0] + 1 < f->sizes[0];
  row[1] = !previous ? 0 : goes_down ? previous[1] : previous[1] + 1;
  row[0] = goes_down ? previous[0] + 1 : f->is_triangle ? row[1] + f->lacks_diagonal : 0;
}

static void irc_sparse_read_value(irc_sparse_file *f, uint64_t *value) {
  if (f->elements != IRC_SPARSE_READ_REAL && f->elements != IRC_SPARSE_READ_COMPLEX) {
    bool is_negative;
    *value = f->is_pattern ? 1 : irc_sparse_integer(f, f->elements, &is_negative);
    return;
  }

  double parts[2] = {1, 0};
  for (size_t i = 0; !f->is_pattern && i < f->parts; i++) parts[i] = irc_sparse_real(f);
  memcpy(value, parts, sizeof parts);
}

static void irc_sparse_read_entries(irc_sparse_file *f, uint64_t declared) {
  /* The room follows from the lines that there are, so that a wrong header cannot ask for more. */
  irc_index lines = 0;
  for (irc_sparse_file ahead = *f; irc_sparse_find_line(&ahead); irc_sparse_skip_line(&ahead)) lines++;
  f->entries = (uint64_t *)irc_alloc(lines, (irc_index)(irc_sparse_row_length(f) * sizeof *f->entries), 0);

  for (; irc_sparse_find_line(f); f->count++) {
    uint64_t *const row = irc_sparse_row(f, f->count);
    if (f->count == declared) irc_sparse_refuse(f, "there are more entries than the header says");
    if (f->is_array) irc_sparse_next_in_array(f, row);
    else irc_sparse_read_coordinates(f, row);
    irc_sparse_read_value(f, row + f->rank);
    irc_sparse_end_line(f);
  }
  if (f->has_sizes && f->count != declared) irc_sparse_refuse(f, "there are fewer entries than the header says");
}

IRC_API void *irc_sparse_read_open(const void *path, uint64_t rank, uint32_t elements) {
  if (!path) irc_fail("irc: the name of a sparse tensor's file is a null pointer");
  irc_sparse_file *const f = (irc_sparse_file *)memset(irc_alloc(1, sizeof *f, 0), 0, sizeof *f);
  f->path = (const char *)path;
  f->rank = (size_t)rank;
  f->elements = elements;
  f->parts = 1;
  f->sizes = (uint64_t *)memset(irc_alloc((irc_index)rank, sizeof *f->sizes, 0), 0, f->rank * sizeof *f->sizes);
  irc_sparse_load_text(f);

  const bool is_matrix_market = irc_sparse_find_banner(f);
  const uint64_t declared = is_matrix_market ? irc_sparse_matrix_market_header(f) : irc_sparse_frostt_header(f);
  if (f->has_sizes) irc_sparse_end_line(f);
  irc_sparse_read_entries(f, declared);

  irc_free(f->text);
  f->text = f->at = NULL;
  f->line = 0;
  return f;
}

IRC_API uint64_t irc_sparse_read_size(void *file, uint64_t dim, uint64_t wanted) {
  irc_sparse_file *const f = (irc_sparse_file *)file;
  const uint64_t size = f->sizes[dim];
  if (wanted == IRC_SPARSE_READ_ANY_SIZE) return size;
  if (f->has_sizes ? size != wanted : size > wanted)
    irc_sparse_refuse(f, "its sizes are not those of the tensor's type");
  return wanted;
}

IRC_API uint64_t irc_sparse_read_count(void *file) { return ((const irc_sparse_file *)file)->count; }

IRC_API uint64_t irc_sparse_read_coordinate(void *file, uint64_t entry, uint64_t dim) {
  return irc_sparse_row(file, entry)[dim];
}

IRC_API uint64_t irc_sparse_read_integer(void *file, uint64_t entry) {
  return irc_sparse_row(file, entry)[((const irc_sparse_file *)file)->rank];
}

IRC_API double irc_sparse_read_real(void *file, uint64_t entry, uint64_t part) {
  double number;
  memcpy(&number, irc_sparse_row(file, entry) + ((const irc_sparse_file *)file)->rank + part, sizeof number);
  return number;
}

IRC_API void *irc_sparse_read_test_path(uint64_t number) {
  char name[32], message[96];
  snprintf(name, sizeof name, "TENSOR%lu", (unsigned long)number);
  char *const path = getenv(name);
  snprintf(message, sizeof message, "irc: the environment variable %s is not set", name);
  if (!path) irc_fail(message);
  return path;
}
#endif

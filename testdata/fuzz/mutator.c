// Changing bytes seldom gets past the verifier, so most mutations here change whole words and lines instead.
#include <stdlib.h>

#include "compiler/dialect/registry.h"
#include "compiler/ir/op_def.h"

size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t capacity);

typedef struct {
  char *data;
  size_t length, capacity;
  unsigned seed;
} Input;

typedef struct {
  size_t start, length;
} Span;

// clang-format off
static const char *const NUMBERS[] = {
    "0", "1", "2", "3", "7", "-1", "?", "64", "257", "65536", "2147483648", "4294967296", "4611686018427387904",
    "9223372036854775807", "-9223372036854775808"};
static const char *const TYPES[] = {
    "i0", "i1", "i7", "i8", "i32", "i64", "i65", "i200", "ui8", "si32", "index", "f16", "bf16", "f32", "f64", "f80",
    "f8E5M2", "f4E2M1FN", "none", "complex<f32>", "complex<i8>", "tuple<>", "tuple<i8, f64>", "vector<f32>",
    "vector<3xi1>", "vector<2x3xf32>", "vector<[4]xi32>", "tensor<f32>", "tensor<?xi32>", "tensor<*xf32>",
    "memref<?xf32>", "memref<*xi8>", "!llvm.ptr", "!llvm.struct<(i8, f32)>", "!util.ref<i8>", "!py.dynamic"};
static const char *const CONTAINERS[] = {"tensor", "memref", "vector"};
// clang-format on

static size_t below(Input *input, size_t limit) { return (size_t)rand_r(&input->seed) % limit; }

#define ONE_OF(input, words) irc_str((words)[below(input, IRC_COUNT(words))])

static bool is_in_word(char c) { return irc_is_word_char(c) || (c && strchr("%^@#!.?", c)); }
static bool is_in_line(char c) { return c != '\n'; }
static bool is_in_size(char c) { return is_in_word(c) && c != 'x'; }

static IrcStr text_of(const Input *input, Span span) { return irc_str_n(input->data + span.start, span.length); }

static Span span_around(const Input *input, size_t at, bool (*belongs)(char)) {
  size_t start = at, end = at;
  while (start && belongs(input->data[start - 1])) start--;
  while (end < input->length && belongs(input->data[end])) end++;
  return (Span){start, end - start};
}

// The parts of a shape, such as 4x?xf32, are words of their own.
static Span word_at(const Input *input, size_t at) {
  Span word = span_around(input, at, is_in_word);
  bool is_shape = word.length && (irc_is_digit(input->data[word.start]) || input->data[word.start] == '?');
  return is_shape ? span_around(input, at, is_in_size) : word;
}

static void replace(Input *input, Span span, IrcStr text) {
  char copy[1024];
  size_t end = span.start + span.length, length = input->length - span.length + text.length;
  if (text.length > sizeof copy || length > input->capacity) return;
  memcpy(copy, text.data, text.length);
  memmove(input->data + span.start + text.length, input->data + end, input->length - end);
  memcpy(input->data + span.start, copy, text.length);
  input->length = length;
}

static IrcStr op_of_same_dialect(Input *input, IrcStr name) {
  IrcStr dialect = irc_str_split(&name, '.'), chosen = dialect;
  size_t seen = 0;
  for (const IrcOpDef *const *op = irc_registry.ops; *op; op++) {
    IrcStr rest = irc_str((*op)->name);
    if (irc_str_equals(irc_str_split(&rest, '.'), dialect) && !below(input, ++seen)) chosen = irc_str((*op)->name);
  }
  return chosen;
}

// A word that may well be valid in the same place.
static IrcStr word_like(Input *input, Span span) {
  IrcStr word = text_of(input, span);
  char first = word.data[0];
  if (irc_is_digit(first) || first == '?') return ONE_OF(input, NUMBERS);
  if (irc_is_letter(first) && memchr(word.data, '.', word.length)) return op_of_same_dialect(input, word);
  for (size_t i = 0; i < IRC_COUNT(TYPES); i++)
    if (irc_str_is(word, TYPES[i])) return ONE_OF(input, TYPES);
  for (size_t i = 0; i < IRC_COUNT(CONTAINERS); i++)
    if (irc_str_is(word, CONTAINERS[i])) return ONE_OF(input, CONTAINERS);
  for (size_t at = span.start; at--;)
    if (input->data[at] == first && !below(input, 6)) return text_of(input, word_at(input, at));
  return word;
}

// Changing every occurrence keeps types and shapes in agreement.
static void replace_word(Input *input, bool everywhere) {
  char old_copy[64], new_copy[64];
  Span span = word_at(input, below(input, input->length));
  if (!span.length || span.length > sizeof old_copy) return;
  IrcStr new = word_like(input, span);
  if (new.length > sizeof new_copy) return;
  new.data = memcpy(new_copy, new.data, new.length);
  IrcStr old = irc_str_n(memcpy(old_copy, input->data + span.start, span.length), span.length);
  replace(input, span, new);
  for (size_t at = input->length; everywhere && at--;) {
    if (input->data[at] != old.data[0]) continue;
    span = word_at(input, at);
    if (span.start == at && irc_str_equals(text_of(input, span), old)) replace(input, span, new);
  }
}

static Span any_line(Input *input) { return span_around(input, below(input, input->length), is_in_line); }

static void copy_line(Input *input) {
  Span place = {any_line(input).start, 0};
  replace(input, place, irc_str("\n"));
  replace(input, place, text_of(input, any_line(input)));
}

// Bytecode is refused at once if a section changes its length, so most mutations only change one small number.
static size_t mutate_bytecode(Input *input) {
  enum { VARINT_STEP = 2 };
  size_t header = strlen(IRC_BYTECODE_MAGIC), at = header + below(input, input->length - header);
  uint8_t *byte = (uint8_t *)input->data + at;
  switch (below(input, 8)) {
    case 0:
      return header +
             LLVMFuzzerMutate((uint8_t *)input->data + header, input->length - header, input->capacity - header);
    case 1: *byte = (uint8_t)below(input, 256); break;
    case 2: *byte ^= (uint8_t)(1 << below(input, 8)); break;
    case 3: *byte = (uint8_t)input->data[below(input, input->length)]; break;
    case 4: *byte += VARINT_STEP; break;
    case 5: *byte -= VARINT_STEP; break;
    default: *byte = (uint8_t)(VARINT_STEP * below(input, 24) + 1);
  }
  return input->length;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t capacity, unsigned seed) {
  Input input = {(char *)data, size, capacity, seed};
  if (size > strlen(IRC_BYTECODE_MAGIC) && irc_is_bytecode(irc_str_n(input.data, size))) return mutate_bytecode(&input);

  switch (size ? below(&input, 10) : 0) {
    case 0: return LLVMFuzzerMutate(data, size, capacity);
    case 1: replace(&input, any_line(&input), irc_str("")); break;
    case 2: copy_line(&input); break;
    case 3: replace(&input, word_at(&input, below(&input, size)), irc_str("")); break;
    default: replace_word(&input, below(&input, 3) > 0);
  }
  return input.length;
}

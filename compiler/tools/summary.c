// What `irc run` prints of a result that is not saved.
#include <math.h>

#include "compiler/ir/dense.h"
#include "compiler/ir/spelling.h"
#include "compiler/tools/data.h"

// Of more than twice this many elements, only this many at each end are shown.
enum { EDGE_ELEMENTS = 4 };

typedef struct {
  const IrcType *type;
  const char *data;
  size_t size;
} Numbers;

static IrcInt bits_at(Numbers numbers, size_t at) {
  uint32_t width = (uint32_t)irc_min(numbers.type->width, 8 * numbers.size);
  return (IrcInt){.width = width, .low = npy_load_bits(numbers.data + at * numbers.size, numbers.size)};
}

static bool is_signed(const IrcType *type) { return type->signedness != IRC_UNSIGNED && type->width > 1; }

static double value_at(Numbers numbers, size_t at) {
  IrcInt bits = bits_at(numbers, at);
  if (irc_is_float(numbers.type)) return irc_float_to_double(numbers.type->format, bits.low);
  return is_signed(numbers.type) ? (double)irc_int_signed(bits) : (double)bits.low;
}

static void put_number(IrcText *text, Numbers numbers, size_t at) {
  if (irc_is_float(numbers.type))
    irc_putf(text, "%g", isnan(value_at(numbers, at)) ? irc_positive_nan() : value_at(numbers, at));
  else if (numbers.type->width == 1) irc_put(text, bits_at(numbers, at).low ? "true" : "false");
  else irc_put_int(text, bits_at(numbers, at), is_signed(numbers.type));
}

static void put_element(IrcText *text, Numbers numbers, bool is_complex, size_t at) {
  if (!is_complex) {
    put_number(text, numbers, at);
    return;
  }
  irc_putf(text, "%g%+gj", value_at(numbers, 2 * at), value_at(numbers, 2 * at + 1));
}

static bool is_less(Numbers numbers, size_t a, size_t b) {
  if (irc_is_float(numbers.type)) return value_at(numbers, a) < value_at(numbers, b);
  return irc_int_compare(bits_at(numbers, a), bits_at(numbers, b), is_signed(numbers.type)) < 0;
}

// NaNs are counted, and left out of the rest.
static void put_statistics(IrcText *text, Numbers numbers, size_t count) {
  size_t least = 0, greatest = 0, counted = 0;
  double sum = 0;
  for (size_t at = 0; at < count; at++) {
    if (isnan(value_at(numbers, at))) continue;
    if (!counted || is_less(numbers, at, least)) least = at;
    if (!counted || is_less(numbers, greatest, at)) greatest = at;
    sum += value_at(numbers, at);
    counted++;
  }

  if (counted) {
    irc_put(text, ", min ");
    put_number(text, numbers, least);
    irc_put(text, ", max ");
    put_number(text, numbers, greatest);
    irc_putf(text, ", mean %g", sum / (double)counted);
  }
  if (counted < count) irc_putf(text, ", %zu NaN", count - counted);
}

void put_summary(IrcText *text, const IrcType *type, const NpyArray *array) {
  Numbers numbers = {irc_number_type(type), array->data, array->element.size / irc_numbers_per_element(type)};
  size_t count = array->length / array->element.size, most_shown = 2 * (size_t)EDGE_ELEMENTS;

  for (size_t dim = 0; dim < array->shape.count; dim++) irc_putf(text, "%lldx", (long long)array->shape.items[dim]);
  irc_put_type(text, type);
  irc_put(text, array->shape.count ? " = [" : " = ");

  for (size_t at = 0; at < count; at++) {
    if (at) irc_put(text, ", ");
    if (at == EDGE_ELEMENTS && count > most_shown) {
      irc_put(text, "..., ");
      at = count - EDGE_ELEMENTS;
    }
    put_element(text, numbers, irc_is_complex(type), at);
  }
  if (array->shape.count) irc_put_char(text, ']');

  if (count > most_shown && !irc_is_complex(type)) put_statistics(text, numbers, count);
  irc_put_char(text, '\n');
}

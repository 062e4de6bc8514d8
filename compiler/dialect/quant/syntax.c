// The syntax of !quant.uniform.
#include <float.h>
#include <stdlib.h>

#include "compiler/dialect/quant/quant.h"
#include "compiler/ir/spelling.h"
#include "compiler/text/parser.h"

enum { WIDEST_STORAGE = 32 };

// Reading.

// `i8`, `si8`, `u8` or `ui8`, and perhaps `<lowest:highest>`.
static void parse_storage(IrcParser *p, IrcQuantization *q) {
  static const char what[] = "a storage type of 1 to 32 bits, such as i8 or u8";
  const char *start = p->at;
  IrcStr word = irc_parse_identifier(p, what);
  size_t letters = irc_str_starts_with(word, "si") || irc_str_starts_with(word, "ui") ? 2
                   : strchr("iu", *start)                                             ? 1
                                                                                      : 0;

  char *end = NULL;
  long width = letters && irc_is_digit(start[letters]) ? strtol(start + letters, &end, 10) : 0;
  if (width < 1 || width > WIDEST_STORAGE || end != start + word.length) irc_parse_error(p, start, "expected %s", what);

  IrcSignedness signedness = *start == 'u' ? IRC_UNSIGNED : IRC_SIGNLESS;
  q->storage =
      irc_intern_type(p->ctx, &(IrcType){IRC_TYPE_INTEGER, .width = (uint32_t)width, .signedness = signedness});
  q->lowest = irc_lowest_stored(q->storage);
  q->highest = irc_highest_stored(q->storage);
  if (!irc_accept(p, "<")) return;

  int64_t lowest = irc_parse_int(p);
  irc_expect(p, ":");
  int64_t highest = irc_parse_int(p);
  irc_expect(p, ">");
  if (lowest < q->lowest || highest > q->highest || lowest >= highest)
    irc_parse_error(p, start, "the range must be a part of that from %lld to %lld", (long long)q->lowest,
                    (long long)q->highest);
  q->lowest = lowest;
  q->highest = highest;
}

static void parse_axis(IrcParser *p, IrcQuantization *q) {
  const char *start = p->at;
  IRC_PUSH(&p->ctx->scratch, &q->axes, irc_parse_int(p));
  if (IRC_LAST(q->axes) < 0) irc_parse_error(p, start, "a dimension cannot be negative");
}

// `AXIS:SIZE, ...}`
static void parse_blocks(IrcParser *p, IrcQuantization *q) {
  for (size_t i = 0; irc_list_continues(p, i, "}"); i++) {
    parse_axis(p, q);
    irc_expect(p, ":");
    const char *start = p->at;
    IRC_PUSH(&p->ctx->scratch, &q->block_sizes, irc_parse_int(p));
    if (IRC_LAST(q->block_sizes) <= 0) irc_parse_error(p, start, "the size of a block must be positive");
  }
}

// `SCALE` or `SCALE:ZERO_POINT`
static void parse_pair(IrcParser *p, IrcQuantization *q) {
  IrcContext *ctx = p->ctx;
  const char *start = p->at;
  const IrcAttr *scale = irc_bits_attr(ctx, irc_f64_type(ctx), irc_parse_number(p, irc_f64_type(ctx)));
  double value = irc_attr_double(scale);
  if (!(value > 0 && value <= DBL_MAX)) irc_parse_error(p, start, "a scale must be positive and finite");

  IRC_PUSH(&ctx->scratch, &q->scales, scale);
  IRC_PUSH(&ctx->scratch, &q->zero_points, irc_accept(p, ":") ? irc_parse_int(p) : 0);
}

// Lists in braces, nested as deep as `grid` is long. Its sizes are 0 until the first list at their depth ends.
static void parse_pairs(IrcParser *p, IrcQuantization *q, IrcInts grid) {
  if (!grid.count) {
    parse_pair(p, q);
    return;
  }

  const char *start = p->at;
  size_t count = 0;
  irc_enter_nesting(p);
  irc_expect(p, "{");
  for (; irc_list_continues(p, count, "}"); count++) parse_pairs(p, q, (IrcInts){grid.items + 1, grid.count - 1, 0});
  irc_leave_nesting(p, q->storage->extent);

  if (!count || (grid.items[0] && grid.items[0] != (int64_t)count))
    irc_parse_error(p, start, "the lists of scales must be of one length, and not empty");
  grid.items[0] = (int64_t)count;
}

// As deep as the braces that open here.
static IrcInts empty_grid(IrcParser *p) {
  IrcInts grid = {0};
  const char *start = p->at;
  while (irc_accept(p, "{")) IRC_PUSH(&p->ctx->scratch, &grid, 0);
  irc_advance(p, start);
  return grid;
}

const IrcType *irc_parse_quant_uniform_body(IrcParser *p) {
  IrcQuantization q = {0};
  irc_expect(p, "<");
  parse_storage(p, &q);

  irc_expect(p, ":");
  const char *start = p->at;
  q.expressed = irc_parse_type(p);
  if (!irc_is_float(q.expressed)) irc_parse_error(p, start, "expected a float type");

  if (irc_accept(p, ":")) (irc_accept(p, "{") ? parse_blocks : parse_axis)(p, &q);
  irc_expect(p, ",");

  int64_t length = 0;
  if (q.block_sizes.count) q.grid = empty_grid(p);
  parse_pairs(p, &q, q.block_sizes.count ? q.grid : (IrcInts){&length, q.axes.count, 0});
  irc_expect(p, ">");
  return irc_quantized_type(p->ctx, &q);
}

// Writing.

static void put_pairs(IrcText *text, const IrcQuantization *q, IrcInts grid, size_t *next) {
  if (!grid.count) {
    irc_put_bare_attr(text, q->scales.items[*next]);
    if (q->zero_points.items[*next]) irc_putf(text, ":%lld", (long long)q->zero_points.items[*next]);
    ++*next;
    return;
  }

  for (int64_t i = 0; i < grid.items[0]; i++) {
    irc_put(text, i ? "," : "{");
    put_pairs(text, q, (IrcInts){grid.items + 1, grid.count - 1, 0}, next);
  }
  irc_put(text, "}");
}

void irc_put_quant_uniform_body(IrcText *text, const IrcType *type) {
  IrcQuantization q = irc_quantization(type);
  irc_putf(text, "<%c%u", q.storage->signedness == IRC_UNSIGNED ? 'u' : 'i', (unsigned)q.storage->width);
  if (q.lowest != irc_lowest_stored(q.storage) || q.highest != irc_highest_stored(q.storage))
    irc_putf(text, "<%lld:%lld>", (long long)q.lowest, (long long)q.highest);
  irc_put(text, ":");
  irc_put_type(text, q.expressed);

  for (size_t i = 0; i < q.block_sizes.count; i++)
    irc_putf(text, "%s%lld:%lld", i ? ", " : ":{", (long long)q.axes.items[i], (long long)q.block_sizes.items[i]);
  if (q.block_sizes.count) irc_put(text, "}");
  else if (q.axes.count) irc_putf(text, ":%lld", (long long)q.axes.items[0]);

  int64_t length = (int64_t)q.scales.count;
  size_t next = 0;
  irc_put(text, ", ");
  put_pairs(text, &q, q.block_sizes.count ? q.grid : (IrcInts){&length, q.axes.count, 0}, &next);
  irc_put(text, ">");
}

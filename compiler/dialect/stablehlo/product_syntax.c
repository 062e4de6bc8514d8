// The custom syntax of products and convolutions.
#include "compiler/dialect/builtin_ops.h"
#include "compiler/dialect/stablehlo/convolution.h"
#include "compiler/ir/dense.h"
#include "compiler/text/parser.h"
#include "compiler/text/printer.h"

static const IrcAttr *parse_list(IrcParser *p) {
  const IrcAttr *list = irc_parse_i64_array_attr(p);
  if (!list) irc_expected(p, "a list of integers, such as [0, 1]");
  return list;
}

// An empty list is left out of a dialect's attribute, so that each meaning has one spelling.
static const IrcAttr *unless_empty(const IrcAttr *list) { return irc_attr_ints(list).count ? list : NULL; }

static void put_list(IrcText *text, IrcInts numbers) {
  irc_put_char(text, '[');
  for (size_t i = 0; i < numbers.count; i++) irc_putf(text, "%s%lld", i ? ", " : "", (long long)numbers.items[i]);
  irc_put_char(text, ']');
}

// `batching_dims = [0] x [0], contracting_dims = [2] x [1]`

static void parse_paired_dims(IrcParser *p, const IrcAttr **lhs, const IrcAttr **rhs) {
  irc_expect(p, "=");
  *lhs = unless_empty(parse_list(p));
  irc_expect(p, "x");
  *rhs = unless_empty(parse_list(p));
}

void irc_parse_dot_dimensions(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  enum { LHS_BATCHING, RHS_BATCHING, LHS_CONTRACTING, RHS_CONTRACTING, FIELD_COUNT };
  const IrcAttr *fields[FIELD_COUNT] = {0};
  if (irc_accept(p, "batching_dims")) {
    parse_paired_dims(p, &fields[LHS_BATCHING], &fields[RHS_BATCHING]);
    irc_expect(p, ",");
  }
  irc_expect(p, "contracting_dims");
  parse_paired_dims(p, &fields[LHS_CONTRACTING], &fields[RHS_CONTRACTING]);
  op->attrs[arguments[0].index] = irc_fields_attr(p->ctx, &irc_stablehlo_dot_attr_def, fields);
}

static void print_paired_dims(IrcPrinter *p, const char *name, IrcInts lhs, IrcInts rhs) {
  irc_print_literal(p, name);
  irc_put(p->text, " = ");
  put_list(p->text, lhs);
  irc_put(p->text, " x ");
  put_list(p->text, rhs);
}

void irc_print_dot_dimensions(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  const IrcAttr *dims = op->attrs[arguments[0].index];
  IrcInts batching = irc_stablehlo_dot_attr_lhs_batching_dimensions(dims);
  if (batching.count) {
    print_paired_dims(p, "batching_dims", batching, irc_stablehlo_dot_attr_rhs_batching_dimensions(dims));
    irc_print_literal(p, ",");
  }
  print_paired_dims(p, "contracting_dims", irc_stablehlo_dot_attr_lhs_contracting_dimensions(dims),
                    irc_stablehlo_dot_attr_rhs_contracting_dimensions(dims));
}

// `, precision = [DEFAULT, HIGH]`, if it is there. Each is held as generic form has it.

static const char PRECISION_PREFIX[] = "#stablehlo<precision ";

// The case that a `#stablehlo<precision CASE>` names, or -1.
static int64_t precision_of(const IrcAttr *attr) {
  if (attr->kind != IRC_ATTR_OPAQUE || !irc_str_starts_with(attr->bytes, PRECISION_PREFIX)) return -1;

  IrcStr rest = irc_str_from(attr->bytes, strlen(PRECISION_PREFIX));
  int64_t precision;
  return irc_enum_parse(&irc_precision_enum, irc_str_trim(irc_str_split(&rest, '>')), &precision) ? precision : -1;
}

static bool is_precision(const IrcAttr *attr) { return precision_of(attr) >= 0; }

bool irc_is_precisions_attr(const IrcAttr *attr) {
  return irc_attr_is_array_of(attr, is_precision) && attr->items.count <= 2;
}

void irc_parse_precisions(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  const char *start = p->at;
  if (!irc_accept(p, ",") || !irc_accept(p, "precision")) {
    p->at = start;
    return;
  }

  IrcAttrs precisions = {0};
  irc_expect(p, "=");
  irc_expect(p, "[");
  while (irc_list_continues(p, precisions.count, "]")) {
    const char *name = irc_precision_enum.cases[irc_parse_enum_case(p, &irc_precision_enum)];
    IrcStr text = irc_str(irc_format(&p->ctx->scratch, "%s%s>", PRECISION_PREFIX, name));
    IRC_PUSH(&p->ctx->scratch, &precisions,
             irc_intern_attr(p->ctx, &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = text}));
  }
  op->attrs[arguments[0].index] = irc_array_attr(p->ctx, precisions);
}

void irc_print_precisions(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  const IrcAttr *precisions = op->attrs[arguments[0].index];
  if (!precisions) return;

  irc_put(p->text, ", precision = [");
  for (size_t i = 0; i < precisions->items.count; i++)
    irc_putf(p->text, "%s%s", i ? ", " : "", irc_precision_enum.cases[precision_of(precisions->items.items[i])]);
  irc_put_char(p->text, ']');
}

// `[b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f]`

static const struct {
  const char *before, *batch, *feature;
} LAYOUT_WORDS[IRC_CONV_TENSORS] = {{"", "b", "f"}, {"x", "i", "o"}, {"->", "b", "f"}};

// Sets the three fields of one tensor.
static void parse_layout(IrcParser *p, IrcConvTensor tensor, const IrcAttr **fields) {
  enum { BATCH = -1, FEATURE = -2, NAMED_DIMS = 2, UNSEEN = -1 };
  IrcContext *ctx = p->ctx;
  const char *start = p->at, *batch = LAYOUT_WORDS[tensor].batch, *feature = LAYOUT_WORDS[tensor].feature;

  IrcInts labels = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, labels.count, "]")) {
    int64_t label = irc_accept(p, batch) ? BATCH : irc_accept(p, feature) ? FEATURE : 0;
    if (!label && !irc_is_digit(*p->at))
      irc_expected(p, irc_format(&ctx->scratch, "'%s', '%s' or the number of a spatial dimension", batch, feature));
    IRC_PUSH(&ctx->scratch, &labels, label ? label : irc_parse_int(p));
  }

  // Where each label is, with the two named ones first.
  IrcInts places = {0};
  while (places.count < irc_max(labels.count, NAMED_DIMS)) IRC_PUSH(&ctx->scratch, &places, UNSEEN);
  for (size_t dim = 0; dim < labels.count; dim++)
    if (labels.items[dim] < (int64_t)labels.count - NAMED_DIMS)
      places.items[labels.items[dim] + NAMED_DIMS] = (int64_t)dim;
  for (size_t i = 0; i < places.count; i++)
    if (places.items[i] == UNSEEN)
      irc_parse_error(p, start, "a layout needs '%s', '%s' and the spatial dimensions from 0 up, once each", batch,
                      feature);

  const IrcType *i64 = irc_i64_type(ctx);
  IrcInts spatial = {places.items + NAMED_DIMS, places.count - NAMED_DIMS, 0};
  fields[IRC_CONV_BATCH_FIELD] = irc_integer_attr(ctx, i64, places.items[BATCH + NAMED_DIMS]);
  fields[IRC_CONV_FEATURE_FIELD] = irc_integer_attr(ctx, i64, places.items[FEATURE + NAMED_DIMS]);
  fields[IRC_CONV_SPATIAL_FIELD] = unless_empty(irc_dense_array_attr(ctx, i64, spatial));
}

static const IrcAttr *parse_layouts(IrcParser *p) {
  const IrcAttr *fields[IRC_CONV_TENSORS * IRC_CONV_FIELDS];
  for (size_t tensor = 0; tensor < IRC_CONV_TENSORS; tensor++) {
    if (tensor) irc_expect(p, LAYOUT_WORDS[tensor].before);
    parse_layout(p, (IrcConvTensor)tensor, &fields[tensor * IRC_CONV_FIELDS]);
  }
  return irc_fields_attr(p->ctx, &irc_stablehlo_conv_attr_def, fields);
}

static void put_layouts(IrcText *text, const IrcAttr *layouts) {
  for (size_t tensor = 0; tensor < IRC_CONV_TENSORS; tensor++) {
    IrcConvLayout layout = irc_conv_layout(layouts, (IrcConvTensor)tensor);
    irc_putf(text, "%s[", LAYOUT_WORDS[tensor].before);
    for (int64_t dim = 0; dim < (int64_t)layout.spatial.count + 2; dim++) {
      irc_put(text, dim ? ", " : "");
      if (dim == layout.batch) irc_put(text, LAYOUT_WORDS[tensor].batch);
      if (dim == layout.feature) irc_put(text, LAYOUT_WORDS[tensor].feature);
      for (size_t i = 0; i < layout.spatial.count; i++)
        if (dim == layout.spatial.items[i]) irc_put_unsigned(text, i);
    }
    irc_put_char(text, ']');
  }
}

// `<raw input_batch_dimension = 0, ...>` names the fields instead.
const IrcAttr *irc_parse_stablehlo_conv_body(IrcParser *p) {
  irc_expect(p, "<");
  if (irc_accept(p, "raw")) return irc_parse_fields(p, &irc_stablehlo_conv_attr_def);

  const IrcAttr *layouts = parse_layouts(p);
  irc_expect(p, ">");
  return layouts;
}

void irc_put_stablehlo_conv_body(IrcText *text, const IrcAttr *attr) {
  irc_put_char(text, '<');
  put_layouts(text, attr);
  irc_put_char(text, '>');
}

void irc_parse_conv_layouts(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  op->attrs[arguments[0].index] = parse_layouts(p);
}

void irc_print_conv_layouts(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  irc_print_space(p);
  put_layouts(p->text, op->attrs[arguments[0].index]);
}

// `{stride = [1], pad = [[2, 2]], lhs_dilate = [2], rhs_dilate = [1], reverse = [false]}`, with any of those, in any
// order. The directive's arguments are in this one.

enum { STRIDE, PAD, LHS_DILATE, RHS_DILATE, REVERSE, WINDOW_ENTRIES };
static const char *const WINDOW_WORDS[WINDOW_ENTRIES] = {"stride", "pad", "lhs_dilate", "rhs_dilate", "reverse"};

static const IrcAttr *parse_padding(IrcParser *p) {
  IrcInts numbers = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, numbers.count, "]")) {
    const char *start = p->at;
    IrcInts pair = irc_attr_ints(parse_list(p));
    if (pair.count != 2) irc_parse_error(p, start, "expected a low and a high padding, such as [1, 1]");
    IRC_PUSH_ALL(&p->ctx->scratch, &numbers, pair);
  }

  const IrcType *type = irc_tensor_type(p->ctx, IRC_INTS((int64_t)numbers.count / 2, 2), irc_i64_type(p->ctx));
  return irc_dense_ints_attr(p->ctx, type, numbers);
}

static const IrcAttr *parse_flags(IrcParser *p) {
  IrcInts flags = {0};
  irc_expect(p, "[");
  while (irc_list_continues(p, flags.count, "]"))
    IRC_PUSH(&p->ctx->scratch, &flags, (int64_t)irc_parse_number(p, irc_i1_type(p->ctx)).low);
  return irc_dense_array_attr(p->ctx, irc_i1_type(p->ctx), flags);
}

void irc_parse_conv_window(IrcParser *p, IrcOpDraft *op, const IrcSlot *arguments) {
  irc_expect(p, "{");
  for (size_t i = 0; irc_list_continues(p, i, "}"); i++) {
    const char *start = p->at;
    size_t entry = 0;
    while (entry < WINDOW_ENTRIES && !irc_accept(p, WINDOW_WORDS[entry])) entry++;
    if (entry == WINDOW_ENTRIES) irc_expected(p, "'stride', 'pad', 'lhs_dilate', 'rhs_dilate' or 'reverse'");

    const IrcAttr **attr = &op->attrs[arguments[entry].index];
    if (*attr) irc_parse_error(p, start, "the window has '%s' twice", WINDOW_WORDS[entry]);
    irc_expect(p, "=");
    *attr = entry == PAD ? parse_padding(p) : entry == REVERSE ? parse_flags(p) : parse_list(p);
  }
}

static void print_window_entry(IrcPrinter *p, size_t entry, const IrcAttr *attr) {
  IrcInts numbers = entry == PAD ? irc_dense_ints(&p->ctx->scratch, attr) : irc_attr_ints(attr);
  irc_putf(p->text, "%s = [", WINDOW_WORDS[entry]);
  for (size_t i = 0; i < numbers.count; i += entry == PAD ? 2 : 1) {
    irc_put(p->text, i ? ", " : "");
    if (entry == PAD) put_list(p->text, (IrcInts){&numbers.items[i], 2, 0});
    else if (entry == REVERSE) irc_put(p->text, numbers.items[i] ? "true" : "false");
    else irc_put_signed(p->text, numbers.items[i]);
  }
  irc_put_char(p->text, ']');
}

void irc_print_conv_window(IrcPrinter *p, const IrcOp *op, const IrcSlot *arguments) {
  const char *separator = "";
  irc_put(p->text, " {");
  for (size_t entry = 0; entry < WINDOW_ENTRIES; entry++) {
    const IrcAttr *attr = op->attrs[arguments[entry].index];
    if (!attr) continue;
    irc_put(p->text, separator);
    print_window_entry(p, entry, attr);
    separator = ", ";
  }
  irc_put_char(p->text, '}');
}

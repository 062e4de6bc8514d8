// tosa.resize: each element of the result reads one pixel of the input, or blends four.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/tensor/tensor.h"
#include "compiler/lower/tosa/lowering.h"

typedef struct {
  IrcValue *numerator, *denominator, *offset;
  IrcValue *last;  // Of the input's pixels.
} Axis;

typedef struct {
  const IrcOp *op;
  Axis rows, columns;
} Resize;

// A point that is `part / numerator` of the way from one pixel to the next. Beyond an edge, both are the edge's.
typedef struct {
  IrcValue *before, *after, *part;
} Sample;

static Sample sample_along(IrcBuilder *b, const Axis *axis, IrcValue *index) {
  IrcValue *scaled = irc_add_indices(b, irc_multiply_indices(b, index, axis->denominator), axis->offset);
  IrcValue *pixel = irc_arith_floordivsi(b, scaled, axis->numerator);
  IrcValue *next = irc_add_indices(b, pixel, irc_const_index(b, 1)), *zero = irc_const_index(b, 0);

  Sample sample = {.before = irc_arith_minsi(b, irc_arith_maxsi(b, pixel, zero), axis->last)};
  sample.after = irc_arith_minsi(b, irc_arith_maxsi(b, next, zero), axis->last);
  sample.part = irc_subtract_indices(b, scaled, irc_multiply_indices(b, pixel, axis->numerator));
  return sample;
}

static IrcValue *pixel_at(IrcBuilder *b, const Resize *resize, IrcValues indices, IrcValue *row, IrcValue *column) {
  IrcValues place = IRC_VALUES(indices.items[IRC_TOSA_BATCH], row, column, indices.items[IRC_TOSA_CHANNELS]);
  return irc_tensor_extract(b, irc_tosa_resize_input(resize->op), place);
}

static IrcValue *nearest(IrcBuilder *b, const Axis *axis, Sample sample) {
  IrcValue *twice = irc_add_indices(b, sample.part, sample.part);
  return irc_arith_select(b, irc_arith_cmpi(b, twice, axis->numerator, IRC_CMPI_SGE), sample.after, sample.before);
}

static IrcValue *blend(IrcBuilder *b, const Resize *resize, const Axis *axis, Sample sample, IrcValue *x, IrcValue *y) {
  IrcContext *ctx = b->ctx;
  IrcValue *part = irc_convert_int(b, sample.part, irc_i32_type(ctx), true);
  IrcValue *whole = irc_convert_int(b, axis->numerator, irc_i32_type(ctx), true);
  const IrcType *type = irc_tosa_sum_type(ctx, irc_result(resize->op)->type->element);
  return irc_tosa_call(b, &irc_tosa_blend_computes, IRC_VALUES(x, y, part, whole), type);
}

static IrcValue *blend_row(IrcBuilder *b, const Resize *resize, IrcValues indices, IrcValue *row, Sample column) {
  IrcValue *left = pixel_at(b, resize, indices, row, column.before);
  IrcValue *right = pixel_at(b, resize, indices, row, column.after);
  return blend(b, resize, &resize->columns, column, left, right);
}

static IrcValue *resized_element(IrcBuilder *b, IrcValues indices, const void *data) {
  const Resize *resize = data;
  const IrcType *element = irc_result(resize->op)->type->element;
  Sample row = sample_along(b, &resize->rows, indices.items[IRC_TOSA_HEIGHT]);
  Sample column = sample_along(b, &resize->columns, indices.items[IRC_TOSA_WIDTH]);

  if (irc_tosa_resize_mode(resize->op) == IRC_TOSA_RESIZE_MODE_NEAREST_NEIGHBOR) {
    IrcValue *y = nearest(b, &resize->rows, row), *x = nearest(b, &resize->columns, column);
    return irc_hlo_convert(b, pixel_at(b, resize, indices, y, x), element);
  }

  IrcValue *top = blend_row(b, resize, indices, row.before, column);
  IrcValue *bottom = blend_row(b, resize, indices, row.after, column);
  return irc_hlo_convert(b, blend(b, resize, &resize->rows, row, top, bottom), element);
}

static Axis axis_of(IrcBuilder *b, const IrcOp *op, size_t spatial) {
  IrcValues scale = irc_hlo_indices(b, irc_tosa_resize_scale(op)),
            offset = irc_hlo_indices(b, irc_tosa_resize_offset(op));
  IrcValue *size = irc_size_of_dim(b, irc_tosa_resize_input(op), IRC_TOSA_HEIGHT + spatial);
  IrcValue *last = irc_subtract_indices(b, size, irc_const_index(b, 1));
  return (Axis){scale.items[2 * spatial], scale.items[2 * spatial + 1], offset.items[spatial], last};
}

static IrcStatus lower_resize(IrcBuilder *b, IrcOp *op) {
  if (!irc_element_count(irc_tosa_resize_input(op)->type)) return irc_op_error(b->ctx, op, "has no pixel to sample");

  IrcLoopSpace space = irc_loop_space(b->ctx, op);
  Resize resize = {op, .rows = axis_of(b, op, 0)};
  resize.columns = axis_of(b, op, 1);

  IrcValue *resized = irc_hlo_generate(b, irc_tosa_result_sizes(b, &space), irc_result(op)->type->element,
                                       IRC_VALUES(irc_tosa_resize_input(op)), resized_element, &resize);
  return irc_hlo_lowered_to(b, op, IRC_VALUES(resized));
}

IrcHloLowerings irc_tosa_resize_lowerings = {[IRC_OP_TOSA_RESIZE] = lower_resize};

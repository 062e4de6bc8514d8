// Views of lanes, and walks that read and write through them.
#include "compiler/dialect/scf/build.h"
#include "compiler/lower/vector/vectors.h"

IrcView irc_view(IrcConversion *conversion, IrcVector *vector) {
  IrcInts shape = vector->type->shape;
  IrcView view = {
      .vector = vector,
      .strides = irc_values(IRC_NEW_ARRAY(&conversion->ctx->scratch, IrcValue *, shape.count), shape.count)};
  int64_t stride = 1;
  for (size_t dim = shape.count; dim--; stride *= shape.items[dim])
    view.strides.items[dim] = irc_const_index(&conversion->builder, stride);
  return view;
}

IrcView irc_flat_view(IrcConversion *conversion, IrcVector *vector) {
  return (IrcView){.vector = vector,
                   .strides = irc_values_copy(conversion->ctx, IRC_VALUES(irc_const_index(&conversion->builder, 1)))};
}

IrcView irc_mapped_view(IrcConversion *conversion, IrcView view, IrcInts dims, size_t rank) {
  IrcValue *zero = irc_const_index(&conversion->builder, 0);
  IrcValues strides = {0};
  while (strides.count < rank) IRC_PUSH(&conversion->ctx->scratch, &strides, zero);
  for (size_t i = 0; i < dims.count; i++)
    if (dims.items[i] >= 0) strides.items[dims.items[i]] = view.strides.items[i];
  view.strides = strides;
  return view;
}

IrcView irc_view_of_rank(IrcConversion *conversion, IrcView view, size_t rank) {
  IrcInts dims = {0};
  for (size_t i = 0; i < view.strides.count; i++)
    IRC_PUSH(&conversion->ctx->scratch, &dims, (int64_t)(rank + i) - (int64_t)view.strides.count);
  return irc_mapped_view(conversion, view, dims, rank);
}

static void add_term(IrcContext *ctx, IrcValues *terms, IrcValue *index, IrcValue *stride) {
  if (irc_is_int_constant(index, 0) || irc_is_int_constant(stride, 0)) return;
  IRC_PUSH(&ctx->scratch, terms, index);
  IRC_PUSH(&ctx->scratch, terms, stride);
}

IrcView irc_shifted_view(IrcConversion *conversion, IrcView view, size_t dim, IrcValue *index) {
  view.start = irc_values_copy(conversion->ctx, view.start);
  add_term(conversion->ctx, &view.start, index, view.strides.items[dim]);
  return view;
}

static bool has_last_stride(IrcView view, int64_t stride) {
  return view.strides.count && irc_is_int_constant(IRC_LAST(view.strides), stride);
}

bool irc_has_adjacent_lanes(IrcView view) { return has_last_stride(view, 1); }

bool irc_can_read_pieces(IrcView view) {
  return irc_has_adjacent_lanes(view) || has_last_stride(view, 0) || (view.vector && view.vector->splat);
}

IrcValues irc_lane_terms(const IrcWalk *w, IrcView view) {
  IrcValues terms = irc_values_copy(w->b.ctx, view.start);
  for (size_t dim = 0; dim < w->position.count; dim++)
    add_term(w->b.ctx, &terms, w->position.items[dim], view.strides.items[dim]);
  return terms;
}

static int64_t count_steps(const IrcWalk *w) {
  int64_t lanes = 1;
  for (size_t dim = 0; dim < w->shape.count; dim++) lanes = irc_static_mul(lanes, w->shape.items[dim]);
  return lanes == IRC_DYNAMIC ? INT64_MAX : lanes / w->width;
}

IrcWalk irc_long_walk(IrcConversion *conversion, IrcInts shape, const IrcType *element, int64_t most_steps) {
  IrcWalk w = {conversion, conversion->builder, conversion->builder, shape,
               .width = element ? irc_piece_width(element, irc_row_length(shape)) : 1};
  w.position = irc_values(IRC_NEW_ARRAY(&conversion->ctx->scratch, IrcValue *, shape.count), shape.count);
  w.has_loops = count_steps(&w) > (w.width > 1 ? most_steps : 1);
  return w;
}

IrcWalk irc_walk(IrcConversion *conversion, IrcInts shape, const IrcType *element) {
  return irc_long_walk(conversion, shape, element, IRC_MOST_PIECES);
}

static int64_t step_along(const IrcWalk *w, size_t dim) { return dim + 1 == w->shape.count ? w->width : 1; }

static void enter_loops(IrcWalk *w) {
  IrcValue *zero = irc_const_index(&w->b, 0);
  for (size_t dim = 0; dim < w->shape.count; dim++) {
    w->position.items[dim] = zero;
    if (w->shape.items[dim] == step_along(w, dim)) continue;
    IrcBuilder body;
    IrcValue *size = irc_const_index(&w->b, w->shape.items[dim]), *step = irc_const_index(&w->b, step_along(w, dim));
    IrcOp *loop = irc_begin_for(&w->b, zero, size, step, IRC_NO_VALUES, &body);
    if (w->b.block == w->before_loops.block) w->before_loops.before = loop;
    body.before = irc_scf_yield(&body, IRC_NO_VALUES);
    w->b = body;
    w->position.items[dim] = body.block->arguments.items[0];
    irc_set_name(w->position.items[dim], irc_str(dim + 1 == w->shape.count ? "lane" : "row"));
  }
}

bool irc_step(IrcWalk *w) {
  int64_t rest = w->steps_taken++;
  if (rest == (w->has_loops ? 1 : count_steps(w))) return false;
  if (w->has_loops) enter_loops(w);
  for (size_t dim = w->shape.count; !w->has_loops && dim--;) {
    int64_t step = step_along(w, dim), count = w->shape.items[dim] / step;
    w->position.items[dim] = irc_const_index(&w->b, rest % count * step);
    rest /= count;
  }
  return true;
}

IrcValue *irc_piece_call(IrcBuilder *b, const char *operation, const IrcType *piece, IrcValues arguments,
                         const IrcType *result) {
  return irc_apply_runtime(b, irc_format(&b->ctx->scratch, "irc_%s_%s", irc_type_c_name(b->ctx, piece), operation),
                           arguments, result);
}

static IrcValue *splat_piece(IrcBuilder *b, IrcValue *lane, int64_t width) {
  if (width == 1) return lane;
  const IrcType *piece = irc_simd_of(b->ctx, lane->type, width);
  return irc_piece_call(b, "splat", piece, IRC_VALUES(lane), piece);
}

static int64_t own_width(const IrcVector *vector) {
  return irc_piece_width(vector->type->element, irc_row_length(vector->type->shape));
}

// Whether `width` lanes at `terms` are a known lane or a known piece of a small vector.
static bool finds_piece(const IrcVector *vector, IrcValues terms, int64_t width, int64_t *lane) {
  int64_t index, stride;
  *lane = 0;
  for (size_t i = 0; i < terms.count; i += 2) {
    if (!irc_match_int(terms.items[i], &index) || !irc_match_int(terms.items[i + 1], &stride)) return false;
    *lane += index * stride;
  }
  return irc_piece_count(vector->type) && (width == 1 || (width == own_width(vector) && *lane % width == 0));
}

static IrcValue *array_of(IrcWalk *w, IrcView view, IrcValues *terms) {
  if (!view.vector) return view.pointer;
  irc_need_array(w->conversion, &w->before_loops, view.vector);
  IRC_PUSH_ALL(&w->b.ctx->scratch, terms, view.vector->start);
  return view.vector->array;
}

// Processors broadcast from memory faster than from a register, so a lane is loaded beside its piece.
static IrcValue *lane_of_piece(IrcBuilder *b, IrcValue *piece, int64_t lane) {
  IrcOp *load = irc_defined_by(piece, IRC_OP_LOW_LOAD_LANES);
  if (!load || irc_low_load_lanes_count(load))
    return irc_piece_call(b, "lane", piece->type, IRC_VALUES(piece, irc_const_index(b, lane)),
                          irc_simd_vector(piece->type)->element);
  IrcBuilder beside = irc_builder_before(b->ctx, load);
  IrcValues terms = irc_values_copy(b->ctx, irc_low_load_lanes_terms(load));
  IrcValue *index = irc_const_index(&beside, lane);
  add_term(b->ctx, &terms, index, irc_const_index(&beside, 1));
  return irc_low_load(&beside, irc_low_load_lanes_base(load), terms);
}

static IrcValue *read_lanes(IrcWalk *w, IrcView view, int64_t width) {
  IrcBuilder *b = &w->b;
  IrcValues terms = irc_lane_terms(w, view);
  const IrcVector *vector = view.vector;
  int64_t lane;
  if (vector && vector->pieces.count && finds_piece(vector, terms, width, &lane)) {
    IrcValue *piece = vector->pieces.items[lane / own_width(vector)];
    return width > 1 ? piece : lane_of_piece(b, piece, lane % own_width(vector));
  }
  IrcValue *array = array_of(w, view, &terms);
  if (width == 1) return irc_low_load(b, array, terms);
  return irc_low_load_lanes(b, array, terms, NULL, NULL, irc_simd_of(b->ctx, irc_pointee(array->type), width));
}

IrcValue *irc_read(IrcWalk *w, IrcView view) {
  if (view.vector && view.vector->splat) return splat_piece(&w->b, view.vector->splat, w->width);
  return irc_has_adjacent_lanes(view) ? read_lanes(w, view, w->width)
                                      : splat_piece(&w->b, read_lanes(w, view, 1), w->width);
}

static void keep_only_array(IrcWalk *w, IrcVector *vector) {
  irc_need_array(w->conversion, &w->before_loops, vector);
  *vector = (IrcVector){.type = vector->type, .array = vector->array};
}

IrcValue *irc_read_back(IrcWalk *w, IrcView view) {
  if (w->has_loops) keep_only_array(w, view.vector);
  return irc_read(w, view);
}

static void write_piece(IrcWalk *w, IrcVector *vector, int64_t lane, IrcValue *value) {
  IrcBuilder *b = &w->b;
  int64_t width = own_width(vector);
  size_t count = irc_piece_count(vector->type);
  if (!vector->pieces.count) {
    IrcValue *others = vector->splat ? splat_piece(b, vector->splat, width) : NULL;
    while (vector->pieces.count < count) IRC_PUSH(w->conversion->arena, &vector->pieces, others);
    vector->splat = NULL;
  }
  IrcValue **piece = &vector->pieces.items[lane / width];
  if (w->width > 1) *piece = value;
  else if (!*piece) *piece = splat_piece(b, value, width);
  else
    *piece = irc_piece_call(b, "with", (*piece)->type, IRC_VALUES(*piece, irc_const_index(b, lane % width), value),
                            (*piece)->type);
}

void irc_write(IrcWalk *w, IrcView view, IrcValue *value) {
  IrcValues terms = irc_lane_terms(w, view);
  IrcVector *vector = view.vector;
  int64_t lane;
  if (vector && !vector->array && !w->has_loops) {
    if (irc_element_count(vector->type) == 1) {
      vector->splat = value;
      return;
    }
    if (finds_piece(vector, terms, w->width, &lane)) {
      write_piece(w, vector, lane, value);
      return;
    }
  }
  if (vector) keep_only_array(w, vector);
  IrcValue *array = array_of(w, view, &terms);
  if (w->width == 1) irc_low_store(&w->b, value, array, terms);
  else irc_low_store_lanes(&w->b, value, array, terms, NULL);
}

IrcValue *irc_read_lane(IrcConversion *conversion, IrcVector *vector, int64_t lane) {
  IrcView view =
      irc_shifted_view(conversion, irc_flat_view(conversion, vector), 0, irc_const_index(&conversion->builder, lane));
  IrcWalk w = irc_walk(conversion, (IrcInts){0}, NULL);
  return irc_read(&w, view);
}

void irc_copy_lanes(IrcConversion *conversion, IrcInts shape, IrcView to, IrcView from) {
  const IrcType *element = to.vector ? to.vector->type->element : irc_pointee(to.pointer->type);
  bool takes_pieces = irc_has_adjacent_lanes(to) && irc_can_read_pieces(from);
  for (IrcWalk w = irc_walk(conversion, shape, takes_pieces ? element : NULL); irc_step(&w);)
    irc_write(&w, to, irc_read(&w, from));
}

IrcValue *irc_is_within(IrcBuilder *b, IrcValues position, IrcValues limits) {
  IrcValue *all = NULL;
  for (size_t dim = 0; dim < limits.count; dim++) {
    if (!limits.items[dim]) continue;
    IrcValue *is_below = irc_arith_cmpi(b, position.items[dim], limits.items[dim], IRC_CMPI_SLT);
    all = all ? irc_arith_andi(b, all, is_below) : is_below;
  }
  return all;
}

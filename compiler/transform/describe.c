#include "compiler/transform/describe.h"

#include "compiler/analysis/alias.h"
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/spelling.h"
#include "compiler/transform/linalg/nest.h"

enum { LONGEST_LIST = 6 };  // Of steps or shapes. The rest are left out.

typedef IRC_LIST(const char *) Words;

// A run of equal words is written once, as in "4 x f32[32]".
static const char *join(IrcContext *ctx, Words words) {
  IrcText text = irc_text(ctx->heap);
  for (size_t first = 0, end, written = 0; first < words.count && written <= LONGEST_LIST; first = end, written++) {
    for (end = first + 1; end < words.count && strcmp(words.items[end], words.items[first]) == 0;) end++;
    if (written) irc_put(&text, ", ");
    if (written < LONGEST_LIST && end - first > 1) irc_putf(&text, "%zu x ", end - first);
    irc_put(&text, written < LONGEST_LIST ? words.items[first] : "...");
  }
  return irc_text_finish(&text, &ctx->scratch).data;
}

static bool has_word(Words words, const char *word) {
  for (size_t i = 0; i < words.count; i++)
    if (strcmp(words.items[i], word) == 0) return true;
  return false;
}

static void add_once(IrcContext *ctx, Words *words, const char *word) {
  if (!has_word(*words, word)) IRC_PUSH(&ctx->scratch, words, word);
}

// The ops of a body.

static bool is_conversion(const IrcOp *op) {
  return op->operand_count == 1 && op->result_count == 1 && op->operands[0]->type != irc_result(op)->type;
}

// Arithmetic on indices finds elements, and does not compute them.
static bool is_arithmetic(const IrcOp *op) {
  return op->operand_count && op->result_count && !op->region_count && !is_conversion(op) &&
         !irc_has_trait(op, IRC_TRAIT_ACCESS) && !irc_is_index(IRC_LAST(irc_operands(op))->type);
}

// Its name, without its dialect, or the letters by which arith tells types apart.
static const char *word_for(const IrcOp *op) {
  static const char *const STEMS[] = {"add", "sub", "mul", "div", "rem", "neg", "abs", "max",
                                      "min", "cmp", "and", "or",  "xor", "shl", "shr"};
  const char *word = strchr(op->def->name, '.') + 1;
  for (size_t i = 0; i < IRC_COUNT(STEMS); i++)
    if (irc_str_starts_with(irc_str(word), STEMS[i])) return STEMS[i];
  return word;
}

static void add_arithmetic(IrcContext *ctx, Words *words, const IrcOp *generic) {
  IRC_WALK(op, generic) {
    if (is_arithmetic(op)) add_once(ctx, words, word_for(op));
  }
}

// The last step that updates the first result, or null.
static const IrcOp *combining_op(const IrcOp *generic) {
  const IrcOp *yield = irc_generic_body(generic)->last;
  const IrcOp *op = yield->operand_count ? irc_defining_op(yield->operands[0]) : NULL;
  while (op && is_conversion(op)) op = irc_defining_op(op->operands[0]);
  return op && op->block == yield->block ? op : NULL;
}

static bool is_word(const IrcOp *op, const char *word) { return op && strcmp(word_for(op), word) == 0; }

// Whether it sums the products of two inputs.
static bool is_product(const IrcOp *generic) {
  const IrcOp *sum = combining_op(generic);
  if (!irc_has_reductions(generic) || irc_linalg_generic_inputs(generic).count < 2) return false;
  if (!is_word(sum, "add") && !is_word(sum, "sub")) return is_word(sum, "fma");

  for (size_t i = 0; i < sum->operand_count; i++) {
    const IrcOp *term = irc_defining_op(sum->operands[i]);
    while (term && is_conversion(term)) term = irc_defining_op(term->operands[0]);
    if (is_word(term, "mul")) return true;
  }
  return false;
}

// A product counts as published figures do, without what undoes its zero points.
static int64_t work_per_point(const IrcOp *generic) {
  if (is_product(generic)) return 2;

  int64_t count = 0;
  IRC_WALK(op, generic) count += is_arithmetic(op);
  return count;
}

static int64_t work_of(const IrcOp *generic) {
  int64_t each = work_per_point(generic);
  return each ? irc_static_mul(irc_static_point_count(generic), each) : 0;
}

// Loops and maps.

// Where a subscript adds the loop's variable to a multiple of another, that multiple; otherwise 0.
static int64_t window_stride(IrcContext *ctx, const IrcOp *generic, size_t loop) {
  size_t loop_count = irc_linalg_loop_count(generic);
  for (size_t i = 0; i < generic->operand_count; i++) {
    IrcAffines subscripts = irc_linalg_maps(generic).items[i]->exprs;
    for (size_t dim = 0; dim < subscripts.count; dim++) {
      int64_t *steps = IRC_NEW_ARRAY(&ctx->scratch, int64_t, loop_count), offset = 0;
      if (!irc_affine_strides(subscripts.items[dim], steps, &offset) || !steps[loop]) continue;
      for (size_t other = 0; other < loop_count; other++)
        if (other != loop && steps[other]) return steps[other];
    }
  }
  return 0;
}

static const char *size_text(IrcContext *ctx, int64_t size) {
  return size == IRC_DYNAMIC ? "?" : irc_format(&ctx->scratch, "%lld", (long long)size);
}

typedef struct {
  const char *window;  // Such as "3x3", or null.
  bool sums_channels;
} Reduction;

static Reduction reduction_of(IrcContext *ctx, const IrcOp *generic) {
  Reduction reduction = {0};
  bool is_reshape = false;  // One window that leaves no gap and no overlap only splits a dimension.
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++) {
    if (irc_has_subscript(IRC_LAST(irc_linalg_maps(generic)), loop)) continue;

    int64_t size = irc_static_loop_size(generic, loop), stride = window_stride(ctx, generic, loop);
    if (!stride) {
      reduction.sums_channels = reduction.sums_channels || size != 1;
      continue;
    }
    is_reshape = !reduction.window && stride == size;
    reduction.window = reduction.window ? irc_format(&ctx->scratch, "%sx%s", reduction.window, size_text(ctx, size))
                                        : size_text(ctx, size);
  }
  if (is_reshape) reduction.window = NULL;
  return reduction;
}

// Whether each channel has its own filter: some loop goes straight through both inputs and the output.
static bool keeps_channels_apart(const IrcOp *generic) {
  IrcAttrs maps = irc_linalg_maps(generic);
  for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++)
    if (irc_has_subscript(maps.items[0], loop) && irc_has_subscript(maps.items[1], loop) &&
        irc_has_subscript(IRC_LAST(maps), loop))
      return true;
  return false;
}

static const char *name_reduction(IrcContext *ctx, const IrcOp *generic) {
  Reduction reduction = reduction_of(ctx, generic);
  if (is_product(generic) && !reduction.window) return "matrix product";
  if (is_product(generic)) {
    const char *kind = !keeps_channels_apart(generic) ? "" : reduction.sums_channels ? "grouped " : "depthwise ";
    return irc_format(&ctx->scratch, "%sconvolution %s", kind, reduction.window);
  }

  const IrcOp *combining = combining_op(generic);
  const char *kind = !combining ? "plain" : is_word(combining, "add") ? "sum" : word_for(combining);
  return reduction.window ? irc_format(&ctx->scratch, "%s pooling %s", kind, reduction.window)
                          : irc_format(&ctx->scratch, "%s reduction", kind);
}

// For a generic with no arithmetic.
static const char *name_movement(const IrcOp *generic) {
  IRC_WALK(op, generic) {
    if (irc_has_trait(op, IRC_TRAIT_ACCESS)) return "gather";
    if (is_conversion(op)) return "conversion";
  }
  if (irc_filled_value(generic) || !irc_linalg_generic_inputs(generic).count) return "fill";

  const IrcAttr *from = irc_linalg_maps(generic).items[0], *to = IRC_LAST(irc_linalg_maps(generic));
  if (from->exprs.count < to->exprs.count) return "broadcast";
  return from != to && irc_map_is_permutation(from) ? "transpose" : "copy";
}

// Where there is no room for all, the reductions say the most.
static const char *list_steps(IrcContext *ctx, IrcOps generics) {
  Words steps = {0}, reductions = {0};
  for (size_t i = 0; i < generics.count; i++) {
    const IrcOp *generic = generics.items[i];
    if (irc_has_reductions(generic)) {
      IRC_PUSH(&ctx->scratch, &reductions, name_reduction(ctx, generic));
      IRC_PUSH(&ctx->scratch, &steps, IRC_LAST(reductions));
    } else {
      add_arithmetic(ctx, &steps, generic);
    }
  }

  if (steps.count > LONGEST_LIST && reductions.count && steps.count > reductions.count)
    return irc_format(&ctx->scratch, "%s, elementwise steps", join(ctx, reductions));
  return steps.count ? join(ctx, steps) : name_movement(IRC_LAST(generics));
}

// Shapes.

const char *irc_shape_text(IrcContext *ctx, const IrcType *memref) {
  IrcText text = irc_text(ctx->heap);
  irc_put_type(&text, memref->element);
  irc_put_char(&text, '[');
  for (size_t dim = 0; dim < memref->shape.count; dim++)
    irc_putf(&text, "%s%s", dim ? "," : "", size_text(ctx, memref->shape.items[dim]));
  irc_put(&text, memref->is_unranked ? "*]" : "]");
  return irc_text_finish(&text, &ctx->scratch).data;
}

static const IrcValue *buffer_of(const IrcValue *operand) { return irc_origin(operand).value; }

// What a later generic reads or updates of an earlier one's output stays inside the group.
static const char *list_shapes(IrcContext *ctx, IrcOps generics) {
  IrcTable read = {.arena = &ctx->scratch}, written = read, last_user = read;
  for (size_t i = 0; i < generics.count; i++)
    for (size_t j = 0; j < generics.items[i]->operand_count; j++)
      irc_map_put(&last_user, buffer_of(generics.items[i]->operands[j]), generics.items[i]);

  Words inputs = {0}, outputs = {0};
  for (size_t i = 0; i < generics.count; i++) {
    const IrcOp *generic = generics.items[i];
    for (size_t j = 0; j < generic->operand_count; j++) {
      IrcValue *operand = generic->operands[j];
      if (!irc_is_memref(operand->type)) continue;

      bool is_input = j < irc_linalg_generic_inputs(generic).count;
      bool is_listed = is_input ? !irc_map_get(&read, operand) && !irc_map_get(&written, buffer_of(operand))
                                : irc_map_get(&last_user, buffer_of(operand)) == generic;
      if (is_listed) IRC_PUSH(&ctx->scratch, is_input ? &inputs : &outputs, irc_shape_text(ctx, operand->type));
      irc_map_put(is_input ? &read : &written, is_input ? operand : buffer_of(operand), operand);
    }
  }
  return irc_format(&ctx->scratch, "%s%s%s", join(ctx, inputs), inputs.count ? " -> " : "", join(ctx, outputs));
}

IrcLayer irc_describe_generics(IrcContext *ctx, IrcOps generics) {
  IrcLayer layer = {irc_str(list_steps(ctx, generics)), irc_str(list_shapes(ctx, generics)), 0};
  for (size_t i = 0; i < generics.count; i++) layer.work = irc_static_add(layer.work, work_of(generics.items[i]));
  return layer;
}

IrcValue *irc_build_work(IrcBuilder *b, IrcOps generics) {
  const IrcType *i64 = irc_i64_type(b->ctx);
  IrcValue *total = irc_const_int(b, i64, 0);
  for (size_t i = 0; i < generics.count; i++) {
    const IrcOp *generic = generics.items[i];
    IrcValue *work = irc_const_int(b, i64, work_per_point(generic));
    for (size_t loop = 0; loop < irc_linalg_loop_count(generic); loop++)
      work = irc_arith_muli(b, work, irc_arith_index_cast(b, irc_loop_size(b, generic, loop), i64));
    total = irc_arith_addi(b, total, work);
  }
  return total;
}

static bool stands_out_from(IrcContext *ctx, const IrcOp *generic, const IrcOp *other) {
  bool is_named = irc_location_name(ctx, generic->loc).length,
       is_other_named = irc_location_name(ctx, other->loc).length;
  if (is_named != is_other_named) return is_named;
  if (is_product(generic) != is_product(other)) return is_product(generic);
  if (irc_has_reductions(generic) != irc_has_reductions(other)) return irc_has_reductions(generic);
  return work_of(generic) > work_of(other);
}

IrcLoc irc_location_of_generics(IrcContext *ctx, IrcOps generics) {
  const IrcOp *chief = generics.items[0];
  for (size_t i = 1; i < generics.count; i++)
    if (stands_out_from(ctx, generics.items[i], chief)) chief = generics.items[i];
  return chief->loc;
}

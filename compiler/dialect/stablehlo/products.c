// The loops of dot_general, dot and einsum: which dimensions share one.
#include "compiler/dialect/stablehlo_ops.h"
#include "compiler/ir/diagnostic.h"

enum { LHS, RHS };

static size_t rank_of(const IrcLoopSpace *space, size_t operand) {
  return irc_type_rank(space->op->operands[operand]->type);
}

static bool has_subscript(const IrcLoopSpace *space, size_t operand, size_t dim) {
  return space->operands[operand] && space->operands[operand][dim];
}

// dot_general and dot.

typedef struct {
  IrcInts batching, contracting;
} Factor;

static bool is_among(IrcInts dims, size_t dim) {
  for (size_t i = 0; i < dims.count; i++)
    if (dims.items[i] == (int64_t)dim) return true;
  return false;
}

static void require_factor(IrcLoopSpace *space, size_t operand, Factor factor) {
  IrcInts dims = {0};
  IRC_PUSH_ALL(&space->ctx->scratch, &dims, factor.batching);
  IRC_PUSH_ALL(&space->ctx->scratch, &dims, factor.contracting);
  irc_require_dims(space,
                   operand == LHS ? "lhs_batching_dimensions' and 'lhs_contracting_dimensions"
                                  : "rhs_batching_dimensions' and 'rhs_contracting_dimensions",
                   dims, rank_of(space, operand));
}

static void pair_dims(IrcLoopSpace *space, IrcInts lhs, IrcInts rhs,
                      const IrcAffine *add_loop(IrcLoopSpace *space, const IrcSize *size)) {
  for (size_t i = 0; i < lhs.count; i++) {
    const IrcAffine *loop = add_loop(space, NULL);
    irc_index_operand(space, LHS, (size_t)lhs.items[i], loop);
    irc_index_operand(space, RHS, (size_t)rhs.items[i], loop);
  }
}

static void keep_other_dims(IrcLoopSpace *space, size_t operand, Factor factor) {
  for (size_t dim = 0; dim < rank_of(space, operand); dim++)
    if (!has_subscript(space, operand, dim) && !is_among(factor.contracting, dim))
      irc_index_operand(space, operand, dim, irc_add_result_dim(space, NULL));
}

static void product_loops(IrcLoopSpace *space, Factor lhs, Factor rhs) {
  if (lhs.batching.count != rhs.batching.count || lhs.contracting.count != rhs.contracting.count)
    irc_loops_error(space, "needs both factors to have as many batching dimensions, and as many contracting ones");
  require_factor(space, LHS, lhs);
  require_factor(space, RHS, rhs);
  if (!irc_loops_are_known(space)) return;

  pair_dims(space, lhs.batching, rhs.batching, irc_add_result_dim);
  keep_other_dims(space, LHS, lhs);
  keep_other_dims(space, RHS, rhs);
  pair_dims(space, lhs.contracting, rhs.contracting, irc_new_loop);
}

void irc_stablehlo_dot_general_loops(IrcLoopSpace *space, const IrcOp *op) {
  const IrcAttr *dims = irc_stablehlo_dot_general_dot_dimension_numbers(op);
  Factor lhs = {irc_stablehlo_dot_attr_lhs_batching_dimensions(dims),
                irc_stablehlo_dot_attr_lhs_contracting_dimensions(dims)};
  Factor rhs = {irc_stablehlo_dot_attr_rhs_batching_dimensions(dims),
                irc_stablehlo_dot_attr_rhs_contracting_dimensions(dims)};
  product_loops(space, lhs, rhs);
}

void irc_stablehlo_dot_loops(IrcLoopSpace *space, const IrcOp *op) {
  for (size_t i = 0; i < op->operand_count; i++)
    if (rank_of(space, i) != 1 && rank_of(space, i) != 2)
      irc_loops_error(space, "needs vectors or matrices, but got %s", irc_type_text(space->ctx, op->operands[i]->type));

  Factor lhs = {.contracting = IRC_INTS((int64_t)rank_of(space, LHS) - 1)}, rhs = {.contracting = IRC_INTS(0)};
  product_loops(space, lhs, rhs);
}

// einsum. A label is a letter, or one of the dimensions that `...` stands for, which count from its end.

enum { FIRST_UNNAMED = 128, LABEL_COUNT = FIRST_UNNAMED + IRC_MAX_RANK };

static size_t count_letters(IrcStr term) {
  size_t count = 0;
  for (size_t i = 0; i < term.length; i++) count += irc_is_letter(term.data[i]);
  return count;
}

static IrcInts read_labels(IrcLoopSpace *space, IrcStr term, size_t rank) {
  IrcInts labels = {0};
  size_t unnamed = rank - irc_min(rank, count_letters(term));
  bool has_ellipsis = false;
  for (size_t at = 0; at < term.length; at++) {
    if (irc_is_letter(term.data[at])) {
      IRC_PUSH(&space->ctx->scratch, &labels, term.data[at]);
    } else if (!has_ellipsis && irc_str_starts_with(irc_str_from(term, at), "...")) {
      while (unnamed) IRC_PUSH(&space->ctx->scratch, &labels, FIRST_UNNAMED + (int64_t)--unnamed);
      has_ellipsis = true;
      at += strlen("..");
    } else if (term.data[at] != ' ') {
      irc_loops_error(space, "can have only letters and one '...' in each term of its configuration");
    }
  }

  if (labels.count != rank)
    irc_loops_error(space, "needs a letter for each dimension in '%.*s': expected %zu, got %zu", IRC_STR_ARGS(term),
                    rank, labels.count);
  return labels;
}

// With no arrow, the result has the unnamed dimensions, and then the letters that occur once, in alphabetical order.
static IrcInts implied_labels(IrcLoopSpace *space, const size_t *mentions) {
  IrcInts labels = {0};
  for (int64_t label = LABEL_COUNT - 1; label >= FIRST_UNNAMED; label--)
    if (mentions[label]) IRC_PUSH(&space->ctx->scratch, &labels, label);
  for (int64_t label = 0; label < FIRST_UNNAMED; label++)
    if (mentions[label] == 1) IRC_PUSH(&space->ctx->scratch, &labels, label);
  return labels;
}

void irc_einsum_loops(IrcLoopSpace *space, const IrcOp *op) {
  IrcStr config = irc_stablehlo_einsum_einsum_config(op), output = config;
  IrcStr inputs = irc_str_split(&output, '-');
  bool has_arrow = inputs.length < config.length;

  IrcInts factors[2];
  size_t mentions[LABEL_COUNT] = {0};
  for (size_t i = 0; i < op->operand_count; i++) {
    factors[i] = read_labels(space, irc_str_split(&inputs, ','), rank_of(space, i));
    for (size_t dim = 0; dim < factors[i].count; dim++) mentions[factors[i].items[dim]]++;
  }
  if (inputs.length || (has_arrow && !irc_str_starts_with(output, ">")))
    irc_loops_error(space, "needs its configuration to have a term for each operand, and then '->' and the result's");
  if (!irc_loops_are_known(space)) return;

  IrcInts kept = has_arrow ? read_labels(space, irc_str_from(output, 1), irc_type_rank(irc_result(op)->type))
                           : implied_labels(space, mentions);
  const IrcAffine *loops[LABEL_COUNT] = {0};
  for (size_t dim = 0; dim < kept.count; dim++) {
    int64_t label = kept.items[dim];
    if (!mentions[label] || loops[label])
      irc_loops_error(space, "needs dimension %zu of its result to have a label of its own, from an operand", dim);
    loops[label] = irc_add_result_dim(space, NULL);
  }

  for (size_t i = 0; i < op->operand_count; i++) {
    for (size_t dim = 0; dim < factors[i].count; dim++) {
      const IrcAffine **loop = &loops[factors[i].items[dim]];
      if (!*loop) *loop = irc_new_loop(space, NULL);
      irc_index_operand(space, i, dim, *loop);
    }
  }
}

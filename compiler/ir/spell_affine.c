#include "compiler/ir/affine.h"
#include "compiler/ir/spelling.h"

// How tightly an expression must bind to stand without parentheses.
typedef enum { ANY, PRODUCT, ATOM } Strength;

typedef struct {
  IrcText *text;
  IrcPutLeaf *put_leaf;
  void *data;
} Speller;

static bool is_negative(const IrcAffine *expr) { return expr->kind == IRC_AFFINE_CONSTANT && expr->value < 0; }

static bool is_negation(const IrcAffine *expr) {
  return expr->kind == IRC_AFFINE_MUL && is_negative(expr->rhs) && expr->rhs->value == -1;
}

static void put_expr(const Speller *speller, const IrcAffine *expr, Strength needed);

static void put_sum(const Speller *speller, const IrcAffine *sum) {
  const IrcAffine *rhs = sum->rhs;
  put_expr(speller, sum->lhs, ANY);
  irc_put(speller->text, is_negative(rhs) || is_negation(rhs) ? " - " : " + ");
  if (is_negative(rhs)) irc_put_unsigned(speller->text, 0 - (uint64_t)rhs->value);
  else put_expr(speller, is_negation(rhs) ? rhs->lhs : rhs, PRODUCT);
}

static void put_expr(const Speller *speller, const IrcAffine *expr, Strength needed) {
  static const char *const operators[] = {[IRC_AFFINE_MUL] = " * ",
                                          [IRC_AFFINE_MOD] = " mod ",
                                          [IRC_AFFINE_FLOORDIV] = " floordiv ",
                                          [IRC_AFFINE_CEILDIV] = " ceildiv "};
  IrcText *text = speller->text;
  bool enclose = expr->lhs && needed > (expr->kind == IRC_AFFINE_ADD ? ANY : PRODUCT);

  if (enclose) irc_put_char(text, '(');
  if (expr->kind == IRC_AFFINE_CONSTANT) {
    irc_put_signed(text, expr->value);
  } else if (!expr->lhs && speller->put_leaf) {
    speller->put_leaf(text, expr, speller->data);
  } else if (!expr->lhs) {
    irc_put_char(text, expr->kind == IRC_AFFINE_DIM ? 'd' : 's');
    irc_put_signed(text, expr->value);
  } else if (expr->kind == IRC_AFFINE_ADD) {
    put_sum(speller, expr);
  } else if (is_negation(expr)) {
    irc_put_char(text, '-');
    put_expr(speller, expr->lhs, ATOM);
  } else {
    put_expr(speller, expr->lhs, PRODUCT);
    irc_put(text, operators[expr->kind]);
    put_expr(speller, expr->rhs, ATOM);
  }
  if (enclose) irc_put_char(text, ')');
}

void irc_put_affine(IrcText *text, const IrcAffine *expr, IrcPutLeaf *put_leaf, void *data) {
  put_expr(&(Speller){text, put_leaf, data}, expr, ANY);
}

#include "compiler/ir/affine.h"
#include "compiler/text/parser.h"

typedef struct {
  IrcParser *p;
  IrcParseLeaf *parse_leaf;
  void *data;
} Grammar;

static const IrcAffine *parse_sum(const Grammar *g);

static const IrcAffine *parse_factor(const Grammar *g) {
  IrcParser *p = g->p;
  if (irc_is_digit(*p->at)) return irc_affine_constant(p->ctx, irc_parse_int(p));
  if (*p->at != '(' && *p->at != '-') return g->parse_leaf(p, g->data);
  irc_enter_nesting(p);
  bool is_negation = *p->at == '-';
  irc_advance(p, p->at + 1);
  const IrcAffine *expr = is_negation ? irc_affine_negate(p->ctx, parse_factor(g)) : parse_sum(g);
  if (!is_negation) irc_expect(p, ")");
  irc_leave_nesting(p, expr->extent);
  return expr;
}

static const IrcAffine *parse_product(const Grammar *g) {
  IrcParser *p = g->p;
  const IrcAffine *lhs = parse_factor(g);
  for (;;) {
    const char *start = p->at;
    IrcAffineKind kind;
    if (irc_accept(p, "*")) kind = IRC_AFFINE_MUL;
    else if (irc_accept(p, "mod")) kind = IRC_AFFINE_MOD;
    else if (irc_accept(p, "floordiv")) kind = IRC_AFFINE_FLOORDIV;
    else if (irc_accept(p, "ceildiv")) kind = IRC_AFFINE_CEILDIV;
    else return lhs;
    const IrcAffine *rhs = parse_factor(g);
    if (rhs->has_dims && kind != IRC_AFFINE_MUL)
      irc_parse_error(p, start, "not affine: a divisor must be a constant or made of symbols");
    if (rhs->has_dims && lhs->has_dims)
      irc_parse_error(p, start, "not affine: one factor must be a constant or made of symbols");
    lhs = irc_affine_binary(p->ctx, kind, lhs, rhs);
  }
}

static const IrcAffine *parse_sum(const Grammar *g) {
  IrcParser *p = g->p;
  const IrcAffine *sum = parse_product(g);
  while (*p->at == '+' || *p->at == '-') {
    bool subtracts = *p->at == '-';
    irc_advance(p, p->at + 1);
    const IrcAffine *term = parse_product(g);
    sum = irc_affine_binary(p->ctx, IRC_AFFINE_ADD, sum, subtracts ? irc_affine_negate(p->ctx, term) : term);
  }
  return sum;
}

const IrcAffine *irc_parse_affine(IrcParser *p, IrcParseLeaf *parse_leaf, void *data) {
  irc_enter_nesting(p);
  const IrcAffine *expr = parse_sum(&(Grammar){p, parse_leaf, data});
  irc_leave_nesting(p, expr->extent);
  return expr;
}

static const IrcAffine *parse_declared_name(IrcParser *p, void *names) {
  IrcStr name = irc_parse_identifier(p, "an affine expression");
  const IrcNameEntry *entry = irc_names_find(names, name);
  if (!entry)
    irc_parse_error(p, name.data, "'%.*s' is neither a dimension nor a symbol of this map", IRC_STR_ARGS(name));
  return entry->value;
}

static size_t declare_names(IrcParser *p, IrcTable *names, const char *close,
                            const IrcAffine *make(IrcContext *, size_t)) {
  size_t count = 0;
  for (; irc_list_continues(p, count, close); count++) {
    IrcStr name = irc_parse_identifier(p, "the name of a dimension or a symbol");
    IrcNameEntry *entry = irc_names_entry(names, name);
    if (entry->value) irc_parse_error(p, name.data, "redefinition of '%.*s'", IRC_STR_ARGS(name));
    entry->value = (void *)make(p->ctx, count);
  }
  return count;
}

// Reads the rest of `lhs >= rhs`, `<=` or `==`, as an expression to compare with 0.
static const IrcAffine *parse_constraint(IrcParser *p, IrcTable *names, const IrcAffine *lhs, char *is_equality) {
  char relation = *p->at;
  if (relation != '>' && relation != '<' && relation != '=') irc_expected(p, "'>=', '<=' or '=='");
  irc_advance(p, p->at + 1);
  irc_expect(p, "=");
  const IrcAffine *rhs = irc_parse_affine(p, parse_declared_name, names);
  const IrcAffine *larger = relation == '<' ? rhs : lhs, *smaller = relation == '<' ? lhs : rhs;
  *is_equality = (char)(relation == '=');
  if (smaller == irc_affine_constant(p->ctx, 0)) return larger;
  return irc_affine_binary(p->ctx, IRC_AFFINE_ADD, larger, irc_affine_negate(p->ctx, smaller));
}

const IrcAttr *irc_parse_map_or_set(IrcParser *p) {
  IrcTable names = {.arena = &p->ctx->scratch};
  IrcAffines exprs = {0};
  IRC_LIST(char) equalities = {0};
  irc_expect(p, "(");
  size_t dims = declare_names(p, &names, ")", irc_affine_dim);
  size_t symbols = irc_accept(p, "[") ? declare_names(p, &names, "]", irc_affine_symbol) : 0;
  bool is_set = irc_accept(p, ":");
  if (!is_set && !irc_accept(p, "->")) irc_expected(p, "'->' or ':'");
  irc_expect(p, "(");
  while (irc_list_continues(p, exprs.count, ")")) {
    const IrcAffine *expr = irc_parse_affine(p, parse_declared_name, &names);
    IRC_PUSH(&p->ctx->scratch, &equalities, 0);
    IRC_PUSH(&p->ctx->scratch, &exprs, is_set ? parse_constraint(p, &names, expr, &IRC_LAST(equalities)) : expr);
  }
  return is_set ? irc_set_attr(p->ctx, dims, symbols, exprs, equalities.items)
                : irc_map_attr(p->ctx, dims, symbols, exprs);
}

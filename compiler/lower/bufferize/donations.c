// The convention of a public function under --in-place: it may write to the arguments that its host has given up, and
// leaves results in them.
#include <inttypes.h>

#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/low/interface.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/lower/bufferize/bufferize.h"

static const char ALIASING_ATTR[] = "tf.aliasing_output";

static bool has_flag(const IrcOp *function, size_t argument, const char *name) {
  const IrcAttr *flag = irc_argument_attr(function, argument, name);
  return irc_attr_is(flag, IRC_ATTR_UNIT) || (irc_attr_is(flag, IRC_ATTR_INTEGER) && irc_attr_int(flag));
}

// The host wants its buffer used for some result, and does not only allow that.
static bool is_offered(const IrcOp *function, size_t argument) {
  return irc_argument_attr(function, argument, ALIASING_ATTR) || has_flag(function, argument, "jax.buffer_donor");
}

static bool is_given_up(const IrcOp *function, size_t argument) {
  return irc_is_ranked_tensor(irc_signature(function)->members.items[argument]) &&
         (is_offered(function, argument) || has_flag(function, argument, "bufferization.writable"));
}

static bool has_tuple(IrcTypes types) {
  for (size_t i = 0; i < types.count; i++)
    if (irc_is_tuple(types.items[i])) return true;
  return false;
}

// Donations are kept by position, which the members of a tuple would later shift.
bool irc_takes_donations(const IrcContext *ctx, const IrcOp *function) {
  const IrcType *signature = irc_signature(function);
  if (!ctx->updates_in_place || !irc_symbol_is_public(function)) return false;
  if (has_tuple(signature->members) || has_tuple(signature->results)) return false;

  for (size_t i = 0; i < signature->members.count; i++)
    if (is_given_up(function, i)) return true;
  return false;
}

typedef struct {
  const IrcBufferizer *z;
  IrcOp *function;
  const IrcType *signature;
  IrcInts donations;
  IrcConvention *convention;
} Pairing;

// With dynamic sizes, only an update is sure to have those of the argument.
static bool fits(const Pairing *p, size_t argument, size_t result) {
  const IrcType *type = p->signature->members.items[argument];
  if (type != p->signature->results.items[result]) return false;
  if (irc_has_static_shape(type)) return true;

  const IrcValue *origin = irc_origin_of_result(p->z, p->function, result);
  return origin && origin->is_argument && origin->index == argument;
}

static void pair_if_free(Pairing *p, size_t argument, size_t result) {
  if (p->donations.items[argument] != IRC_HOLDS_NO_RESULT || irc_is_in_argument(p->convention, result)) return;
  if (!fits(p, argument, result)) return;

  p->donations.items[argument] = (int64_t)result;
  p->convention->updated_argument[result] = argument;
}

static IrcStatus pair_as_written(Pairing *p) {
  IrcContext *ctx = p->z->ctx;
  for (size_t i = 0; i < p->signature->members.count; i++) {
    const IrcAttr *written = irc_argument_attr(p->function, i, ALIASING_ATTR);
    if (!written) continue;

    int64_t result = written->kind == IRC_ATTR_INTEGER ? irc_attr_int(written) : -1;
    if (result < 0 || result >= (int64_t)p->signature->results.count)
      return irc_error(ctx, p->function->loc, "the %s of argument %zu is not the position of a result", ALIASING_ATTR,
                       i);
    if (irc_is_in_argument(p->convention, (size_t)result))
      return irc_error(ctx, p->function->loc, "two arguments have a %s of %" PRId64, ALIASING_ATTR, result);
    pair_if_free(p, i, (size_t)result);
  }
  return IRC_OK;
}

static void pair_updates(Pairing *p) {
  for (size_t i = 0; i < p->signature->results.count; i++) {
    const IrcValue *origin = irc_origin_of_result(p->z, p->function, i);
    if (origin && origin->is_argument) pair_if_free(p, origin->index, i);
  }
}

// As in XLA, the donors that are left take the results that are left of their type, in order.
static void pair_by_type(Pairing *p) {
  IrcArena *scratch = &p->z->ctx->scratch;
  IrcTable donors_by_type = {.arena = scratch};
  for (size_t i = p->donations.count; i--;) {
    if (p->donations.items[i] != IRC_HOLDS_NO_RESULT || !is_offered(p->function, i)) continue;
    IrcInts *donors = irc_map_get(&donors_by_type, p->signature->members.items[i]);
    if (!donors) irc_map_put(&donors_by_type, p->signature->members.items[i], donors = IRC_NEW(scratch, IrcInts));
    IRC_PUSH(scratch, donors, (int64_t)i);
  }

  for (size_t i = 0; i < p->signature->results.count; i++) {
    IrcInts *donors = irc_map_get(&donors_by_type, p->signature->results.items[i]);
    if (donors && donors->count && !irc_is_in_argument(p->convention, i)) pair_if_free(p, (size_t)IRC_POP(donors), i);
  }
}

// A result that starts as a new tensor can as well start as the argument that is to hold it. If the argument's contents
// turn out to be needed after that, the op gets a new buffer as before, and the result is copied at the end.
static void start_in_argument(const Pairing *p, size_t result) {
  IrcValue *argument = irc_entry_block(p->function)->arguments.items[p->convention->updated_argument[result]];
  const IrcValue *origin = irc_origin_of_result(p->z, p->function, result);
  IrcOp *empty = origin ? irc_defined_by(origin, IRC_OP_TENSOR_EMPTY) : NULL;
  if (!empty || origin->type != argument->type || !irc_has_one_use(origin)) return;
  if (!irc_overwrites(origin->first_use->user, irc_use_index(origin->first_use))) return;

  irc_replace_uses(irc_result(empty), argument);
  irc_op_erase(empty);
}

IrcStatus irc_accept_donations(IrcBufferizer *z, IrcArena *arena, IrcOp *function) {
  Pairing p = {z, function, irc_signature(function), .convention = irc_new_convention(arena, function)};
  p.convention->returns_updates = true;
  for (size_t i = 0; i < p.signature->members.count; i++) {
    bool is_donated = is_given_up(function, i);
    IRC_PUSH(arena, &p.donations, is_donated ? IRC_HOLDS_NO_RESULT : IRC_NOT_DONATED);
    if (is_donated) p.convention->parameters[i].passing = IRC_UPDATED;
  }

  IRC_TRY(pair_as_written(&p));
  pair_updates(&p);
  pair_by_type(&p);
  for (size_t i = 0; i < p.signature->results.count; i++)
    if (irc_is_in_argument(p.convention, i)) start_in_argument(&p, i);

  irc_set_donations(z->ctx, function, p.donations);
  irc_map_put(&z->conventions, function, p.convention);
  return IRC_OK;
}

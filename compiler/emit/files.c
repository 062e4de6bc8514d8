// Which file defines each symbol, under --split and --weights.
#include "compiler/emit/weights.h"
#include "compiler/ir/dense.h"

enum {
  LEAST_WEIGHT_BYTES = 256,
  // Rough costs to a C compiler, in ops.
  BYTES_PER_OP = 1024,
  OPS_PER_LOOP = 30,
};

static size_t byte_count(const IrcOp *global) {
  return irc_attr_is(irc_low_global_initial_value(global), IRC_ATTR_DENSE)
             ? (size_t)irc_low_global_count(global) * irc_element_bytes(irc_low_global_element(global))
             : 0;
}

bool irc_is_large_constant(const IrcOp *symbol) {
  return symbol->id == IRC_OP_LOW_GLOBAL && irc_low_global_constant(symbol) && byte_count(symbol) >= LEAST_WEIGHT_BYTES;
}

bool irc_is_weight(const IrcEmitter *e, const IrcOp *symbol) {
  return e->options.weights && !irc_has_raw_weights(&e->options) && irc_is_large_constant(symbol);
}

static bool is_own(const IrcOp *symbol) { return !irc_symbol_is_public(symbol) && !irc_is_defined_by_host(symbol); }

bool irc_is_shared(const IrcEmitter *e, const IrcOp *symbol) {
  return is_own(symbol) && (e->options.part_count > 1 || irc_is_weight(e, symbol));
}

bool irc_is_static(const IrcEmitter *e, const IrcOp *symbol) { return is_own(symbol) && !irc_is_shared(e, symbol); }

const char *irc_linkage(const IrcEmitter *e, const IrcOp *symbol) {
  return irc_is_static(e, symbol) ? "static " : irc_is_shared(e, symbol) ? "IRC_SHARED " : "";
}

static size_t cost_of(const IrcEmitter *e, const IrcOp *symbol) {
  if (irc_is_weight(e, symbol) || irc_is_in_weights_file(e, symbol)) return 0;
  if (symbol->id == IRC_OP_LOW_GLOBAL) return byte_count(symbol) / BYTES_PER_OP;
  size_t cost = 1;
  IRC_WALK(op, symbol) cost += irc_has_trait(op, IRC_TRAIT_LOOP) ? OPS_PER_LOOP : 1;
  return cost;
}

// Each part is a run of symbols, since neighbours tend to call each other, and can then be inlined.
void irc_assign_files(IrcEmitter *e, const IrcBlock *symbols) {
  size_t parts = irc_max(1, e->options.part_count), total = 1, done = 0;
  IRC_FOR_OPS(op, symbols) total += parts > 1 ? cost_of(e, op) : 0;

  // A symbol goes to the part that the middle of its cost falls in.
  IRC_FOR_OPS(op, symbols) {
    size_t cost = parts > 1 ? cost_of(e, op) : 0;
    op->note = (uint32_t)(irc_is_weight(e, op) ? parts : (done + cost / 2) * parts / total);
    done += cost;
  }
}

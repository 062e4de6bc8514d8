// A scan reads some columns only in the rows that pass a filter. The hardware finds no stride in such reads, so
// each one waits for memory. This asks for those columns some rows ahead, on every trip.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/low/low.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/dialect/util/util.h"
#include "compiler/lower/passes.h"

// A loop over narrower columns may be vectorised, which a prefetch would prevent.
enum { ROWS_AHEAD = 64, MOST_COLUMNS = 8, NARROWEST_COLUMN = 16 };

static bool is_filtered_read(IrcContext *ctx, const IrcOp *op, const IrcOp *loop, const IrcValue *row) {
  return op->id == IRC_OP_UTIL_LOAD && irc_util_load_idx(op) == row && irc_parent(op) != loop &&
         !irc_is_defined_inside(irc_util_load_ref(op), loop) &&
         irc_type_layout(ctx, irc_result(op)->type).size >= NARROWEST_COLUMN;
}

static void prefetch_in_loop(IrcContext *ctx, IrcArena *arena, IrcOp *loop) {
  IrcBlock *body = irc_scf_for_body(loop)->first;
  IrcValue *row = body->arguments.items[0];
  IrcTable seen = {.arena = arena};
  IrcValues columns = {0};
  IRC_WALK(op, loop) {
    // The time of a loop that probes a table goes elsewhere.
    if (irc_has_trait(op, IRC_TRAIT_LOOP)) return;
    if (!is_filtered_read(ctx, op, loop, row) || irc_map_get(&seen, irc_util_load_ref(op))) continue;
    irc_map_put(&seen, irc_util_load_ref(op), op);
    IRC_PUSH(arena, &columns, irc_util_load_ref(op));
  }
  IrcBuilder b = irc_builder_before(ctx, body->first);
  for (size_t i = 0; i < irc_min(columns.count, MOST_COLUMNS); i++) {
    IrcValue *ahead = irc_arith_addi(&b, row, irc_const_index(&b, ROWS_AHEAD));
    IrcValue *element = irc_util_arrayelementptr(&b, columns.items[i], ahead, columns.items[i]->type);
    irc_call_runtime(&b, "irc_ref_prefetch", IRC_VALUES(element), NULL);
  }
}

static void prefetch_in_function(IrcContext *ctx, IrcArena *arena, IrcOp *function) {
  IRC_WALK(op, function) {
    if (op->id == IRC_OP_SCF_FOR && irc_is_int_constant(irc_scf_for_step(op), 1)) prefetch_in_loop(ctx, arena, op);
  }
}

IrcStatus irc_prefetch_columns(IrcContext *ctx, IrcOp *module) {
  return irc_may_have_op(ctx, IRC_OP_UTIL_LOAD) ? irc_run_on_functions(ctx, module, prefetch_in_function) : IRC_OK;
}

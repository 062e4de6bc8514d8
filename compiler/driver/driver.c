#include "compiler/driver/driver.h"

#include <time.h>

#include "compiler/bytecode/read.h"
#include "compiler/dialect/op_ids.h"
#include "compiler/dialect/registry.h"
#include "compiler/driver/pipeline.h"
#include "compiler/driver/signatures.h"
#include "compiler/ir/symbol.h"
#include "compiler/ir/upgrade.h"
#include "compiler/ir/verify.h"
#include "compiler/text/print.h"

enum { MOST_DEFERRED = 8 };

typedef struct {
  IrcContext *ctx;
  const IrcOptions *options;
  IrcText *log;
  IrcOp *module;
  clock_t step_start;

  const IrcStep *next_step;  // Those before it have been run, or passed over.
  IrcLevel level;
  bool writes_c;
  IrcCallees callees;  // Those that are to get thunks.

  const IrcStep *deferred[MOST_DEFERRED];  // Local passes that are still to run.
  size_t deferred_count;
} Compilation;

static void finish_step(Compilation *c, const char *name) {
  irc_arena_release(&c->ctx->scratch, (IrcArenaMark){0});
  if (!c->options->times_passes) return;
  irc_putf(c->log, "%10.3f ms  %s\n", (double)(clock() - c->step_start) * 1000 / CLOCKS_PER_SEC, name);
  c->step_start = clock();
}

static bool is_listed(const char *list, const char *name) {
  for (IrcStr rest = irc_str(list ? list : ""); rest.length;)
    if (irc_str_is(irc_str_split(&rest, ','), name)) return true;
  return false;
}

// A run of local passes takes one function at a time, which then stays in the cache.
static IrcStatus run_deferred(Compilation *c) {
  size_t count = c->deferred_count;
  if (!count) return IRC_OK;
  c->deferred_count = 0;

  IrcOps functions = irc_defined_functions(&c->ctx->scratch, c->module);
  IrcArenaMark mark = irc_arena_mark(&c->ctx->scratch);
  for (size_t i = 0; i < functions.count; i++) {
    for (size_t j = 0; j < count; j++) {
      IRC_TRY(c->deferred[j]->run(c->ctx, functions.items[i]));
      irc_arena_release(&c->ctx->scratch, mark);
    }
  }
  return IRC_OK;
}

// Whether the options ask about the module after each pass.
static bool watches_passes(const IrcOptions *options) {
  return options->passes || options->verifies_each_pass || options->print_after || options->times_passes;
}

static IrcStatus run_pass(Compilation *c, const IrcStep *pass) {
  if (pass->is_local && !watches_passes(c->options) && c->deferred_count < MOST_DEFERRED) {
    c->deferred[c->deferred_count++] = pass;
    return IRC_OK;
  }

  IRC_TRY(run_deferred(c));
  IRC_TRY(pass->run(c->ctx, c->module));

  if (c->options->verifies_each_pass &&
      (irc_verify(c->ctx, c->module) != IRC_OK || irc_verify_level(c->ctx, c->module, c->level) != IRC_OK))
    return irc_note(c->ctx, c->module->loc, "after the pass '%s'", pass->name);

  if (is_listed(c->options->print_after, pass->name) || is_listed(c->options->print_after, "all")) {
    irc_putf(c->log, "// ----- after %s\n", pass->name);
    irc_print_module(c->ctx, c->log, c->module, c->options->is_generic);
  }
  finish_step(c, pass->name);
  return IRC_OK;
}

static bool has_py(const IrcContext *ctx) {
  return irc_may_have_op(ctx, IRC_OP_PY_FUNC) || irc_may_have_op(ctx, IRC_OP_PY_GLOBAL) ||
         irc_may_have_op(ctx, IRC_OP_PY_EXTERNAL);
}

static bool has_named_ops(const IrcContext *ctx) {
  for (size_t i = 0; i < ctx->kinds_made.count; i++)
    if (ctx->kinds_made.items[i]->level <= IRC_LEVEL_NAMED_OPS) return true;
  return ctx->has_tensors;
}

// Those that hold now. Passes change some of them.
static unsigned conditions(const Compilation *c) {
  const IrcOptions *options = c->options;
  unsigned met = options->uses_arena ? IRC_FOR_ARENA : IRC_FOR_HEAP;
  if (c->writes_c) met |= IRC_FOR_C;
  if (options->adds_checks) met |= IRC_FOR_CHECKS;
  if (options->reports) met |= IRC_FOR_REPORT;
  if (options->profiles) met |= IRC_FOR_PROFILE;
  if (!options->passes) met |= IRC_WITHOUT_CHOSEN_PASSES | (options->optimizes ? IRC_TO_OPTIMIZE : 0);
  if (irc_may_have_op(c->ctx, IRC_OP_LINALG_GENERIC)) met |= IRC_WITH_LINALG;
  if (c->ctx->has_tensors || met & IRC_WITH_LINALG) met |= IRC_WITH_TENSORS_OR_LINALG;
  if (has_py(c->ctx)) met |= IRC_WITH_PY;
  if (has_named_ops(c->ctx)) met |= IRC_WITH_NAMED_OPS;
  return met;
}

static IrcStatus take_step(Compilation *c) {
  const IrcStep *step = c->next_step++;
  if (step->when & (IRC_WITH_LINALG | IRC_WITH_PY | IRC_WITH_NAMED_OPS)) IRC_TRY(run_deferred(c));
  if (step->when & ~conditions(c)) return IRC_OK;

  if (step->leaves > c->level) c->level = step->leaves;
  if (step->run) return run_pass(c, step);
  for (IrcStr rest = irc_str(step->again); rest.length;) IRC_TRY(run_pass(c, irc_find_pass(irc_str_split(&rest, ','))));
  return IRC_OK;
}

static IrcStatus run_chosen_pass(Compilation *c, const IrcStep *pass) {
  while (c->level < pass->takes || (pass->needs_earlier && c->next_step < pass)) IRC_TRY(take_step(c));

  // In its own place in the table, it need not run a second time.
  while (c->next_step < pass && c->next_step->when & ~conditions(c)) c->next_step++;
  if (c->next_step == pass) {
    c->next_step++;
    if (pass->leaves > c->level) c->level = pass->leaves;
  }
  return run_pass(c, pass);
}

static IrcStatus lower_to_c(Compilation *c, IrcResults *results) {
  const IrcOptions *options = c->options;
  if (has_py(c->ctx) && options->emit.is_single_file && options->emit.part_count > 1)
    return irc_error(c->ctx, c->module->loc, "with --single-file, the parts of --split could not share Python's heap");

  while (c->next_step < irc_pipeline + irc_pipeline_length) IRC_TRY(take_step(c));
  IRC_TRY(run_deferred(c));

  IrcEmitOptions emit = options->emit;
  if (results->entry.name) emit.called = irc_settle_callee(c->ctx, c->module, &results->entry);
  if (results->entry.name && !emit.called) return IRC_FAILED;
  if (options->needs_entry_point && !emit.called && !irc_entry_point(c->ctx, c->module))
    return irc_error(c->ctx, c->module->loc, "there is no function @main() to run");

  if (options->wants_thunks) {
    if (options->uses_arena) return irc_error(c->ctx, c->module->loc, "--thunks cannot be combined with --arena");
    emit.thunks = irc_settle_callees(c->ctx, c->module, &c->callees);
    irc_put_signatures(c->ctx, &results->signatures, c->module, c->callees, emit.thunks);
  }
  return irc_emit(c->ctx, c->module, emit, &results->output, options->wants_header ? &results->header : NULL,
                  &results->others);
}

static Compilation begin(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcText *log) {
  ctx->index_bits = options->index_bits;
  ctx->has_fast_floats = options->has_fast_floats;
  ctx->uses_arena = options->uses_arena;
  ctx->updates_in_place = options->updates_in_place;
  ctx->profiles = options->profiles;
  return (Compilation){ctx, options, log, module, options->times_passes ? clock() : 0, .next_step = irc_pipeline};
}

static IrcStatus verify(Compilation *c) {
  // An op that is only printed can stay as ambiguous as it was.
  bool only_prints = c->options->emits_mlir && !c->options->passes;
  if (c->options->mlir_version || !only_prints)
    IRC_TRY(irc_settle_release(c->ctx, c->module, c->options->mlir_version));

  IRC_TRY(irc_verify(c->ctx, c->module));
  IRC_TRY(irc_util_configure(c->ctx, c->module, c->options->util));
  finish_step(c, "verify");
  return IRC_OK;
}

static IrcStatus run_chosen_passes(Compilation *c) {
  for (IrcStr rest = irc_str(c->options->passes ? c->options->passes : ""); rest.length;)
    IRC_TRY(run_chosen_pass(c, irc_find_pass(irc_str_split(&rest, ','))));
  return IRC_OK;
}

IrcStatus irc_transform_module(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcText *log) {
  Compilation c = begin(ctx, module, options, log);
  IRC_TRY(verify(&c));
  return run_chosen_passes(&c);
}

IrcStatus irc_compile_module(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcResults *results) {
  Compilation c = begin(ctx, module, options, &results->log);
  c.writes_c = !options->emits_mlir;
  ctx->report = options->reports ? &results->report : NULL;
  IRC_TRY(verify(&c));
  if (options->needs_entry_point && (options->runs_on_data || !has_py(ctx)))
    IRC_TRY(irc_choose_callee(ctx, module, options->entry, options->runs_on_data, &results->entry));
  if (options->wants_thunks) c.callees = irc_public_callees(ctx, module);
  IRC_TRY(run_chosen_passes(&c));

  if (options->emits_mlir) irc_print_module(ctx, &results->output, module, options->is_generic);
  else IRC_TRY(lower_to_c(&c, results));
  finish_step(&c, "emit");
  return IRC_OK;
}

IrcResults irc_empty_results(IrcHeap *heap) {
  return (IrcResults){.output = irc_text(heap),
                      .header = irc_text(heap),
                      .log = irc_text(heap),
                      .signatures = irc_text(heap),
                      .report = irc_text(heap)};
}

// Private functions that nothing calls have been removed by now.
static void warn_if_empty(const IrcContext *ctx, const IrcOp *module, IrcText *log) {
  IRC_FOR_OPS(op, module->regions[0]->first) {
    if (!irc_has_trait(op, IRC_TRAIT_FUNCTION) || irc_entry_block(op)) return;
  }
  irc_put_warning(log, ctx,
                  "the module defines nothing public, so its C is empty; remove 'private' from the functions that the "
                  "host is to call");
}

IrcStatus irc_compile(IrcHeap *heap, const IrcOptions *options, const char *name, IrcStr source, IrcResults *results) {
  *results = irc_empty_results(heap);
  Compilation c = begin(irc_context_new(heap, &irc_registry), NULL, options, &results->log);
  IrcOp *module = irc_read_module(c.ctx, name, source);
  finish_step(&c, "parse");
  IrcStatus status = module ? irc_compile_module(c.ctx, module, options, results) : IRC_FAILED;
  if (status == IRC_OK && !options->emits_mlir) warn_if_empty(c.ctx, module, &results->log);
  irc_put_diagnostics(&results->log, c.ctx);
  return status;
}

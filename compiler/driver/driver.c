#include "compiler/driver/driver.h"

#include <time.h>

#include "compiler/dialect/registry.h"
#include "compiler/dialect/util/util.h"
#include "compiler/driver/passes.h"
#include "compiler/ir/symbol.h"
#include "compiler/ir/verify.h"
#include "compiler/lower/py/passes.h"
#include "compiler/text/parse.h"
#include "compiler/text/print.h"

typedef struct {
  IrcContext *ctx;
  const IrcOptions *options;
  IrcText *log;
  IrcOp *module;
  clock_t step_start;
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

static IrcStatus run_passes(Compilation *c, const char *list) {
  for (IrcStr rest = irc_str(list); rest.length;) {
    const IrcPassInfo *pass = irc_find_pass(irc_str_split(&rest, ','));
    IRC_TRY(pass->run(c->ctx, c->module));
    if (c->options->verifies_each_pass && irc_verify(c->ctx, c->module) != IRC_OK)
      return irc_note(c->ctx, c->module->loc, "after the pass '%s'", pass->name);
    if (is_listed(c->options->print_after, pass->name) || is_listed(c->options->print_after, "all")) {
      irc_putf(c->log, "// ----- after %s\n", pass->name);
      irc_print_module(c->ctx, c->log, c->module, c->options->is_generic);
    }
    finish_step(c, pass->name);
  }
  return IRC_OK;
}

static IrcStatus run_chosen_passes(Compilation *c) {
  for (IrcStr rest = irc_str(c->options->passes ? c->options->passes : ""); rest.length;) {
    IrcStr name = irc_str_split(&rest, ',');
    IRC_TRY(run_passes(c, irc_prerequisites_of(name)));
    IRC_TRY(run_passes(c, irc_find_pass(name)->name));
  }
  return IRC_OK;
}

// C's main uses the entry point, whatever its visibility.
static IrcStatus keep_entry_point(Compilation *c) {
  IrcOp *entry = irc_entry_point(c->ctx, c->module);
  if (entry) entry->attrs[IRC_SYM_VISIBILITY] = NULL;
  return entry || !c->options->needs_entry_point
             ? IRC_OK
             : irc_error(c->ctx, c->module->loc, "there is no function @main() to run");
}

static bool is_wanted(const Compilation *c, IrcStagePurpose purpose) {
  bool runs_defaults = c->options->optimizes && !c->options->passes;
  switch (purpose) {
    case IRC_TO_OPTIMIZE: return runs_defaults;
    case IRC_TO_OPTIMIZE_LINALG: return runs_defaults && irc_may_have_op(c->ctx, IRC_OP_LINALG_GENERIC);
    case IRC_TO_OPTIMIZE_HEAP: return is_wanted(c, IRC_TO_OPTIMIZE_LINALG) && !c->options->uses_arena;
    case IRC_WITHOUT_CHOSEN_PASSES: return !c->options->passes;
    case IRC_FOR_CHECKS: return c->options->adds_checks;
    case IRC_FOR_ARENA: return c->options->uses_arena;
    default: return true;
  }
}

static IrcStatus lower_to_c(Compilation *c, IrcResults *results) {
  const IrcOptions *options = c->options;
  IRC_TRY(run_passes(c, "flatten-modules"));
  const char *py_passes = irc_py_pipeline(c->module, is_wanted(c, IRC_TO_OPTIMIZE));
  if (*py_passes && options->emit.is_single_file && options->emit.part_count > 1)
    return irc_error(c->ctx, c->module->loc, "with --single-file, the parts of --split could not share Python's heap");
  IRC_TRY(run_passes(c, py_passes));
  IRC_TRY(keep_entry_point(c));
  for (const IrcStage *stage = irc_stages; stage->passes; stage++)
    if (is_wanted(c, stage->purpose)) IRC_TRY(run_passes(c, stage->passes));
  return irc_emit(c->ctx, c->module, options->emit, &results->output, options->wants_header ? &results->header : NULL,
                  &results->others);
}

static Compilation begin(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcText *log) {
  ctx->index_bits = options->index_bits;
  ctx->has_fast_floats = options->has_fast_floats;
  ctx->uses_arena = options->uses_arena;
  ctx->util = options->util;
  return (Compilation){ctx, options, log, module, options->times_passes ? clock() : 0};
}

IrcStatus irc_transform_module(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcText *log) {
  Compilation c = begin(ctx, module, options, log);
  IRC_TRY(irc_verify(ctx, module));
  IRC_TRY(irc_util_pin_index(ctx, module));
  finish_step(&c, "verify");
  return run_chosen_passes(&c);
}

IrcStatus irc_compile_module(IrcContext *ctx, IrcOp *module, const IrcOptions *options, IrcResults *results) {
  IRC_TRY(irc_transform_module(ctx, module, options, &results->log));
  Compilation c = {ctx, options, &results->log, module, options->times_passes ? clock() : 0};
  if (options->emits_mlir) irc_print_module(ctx, &results->output, module, options->is_generic);
  else IRC_TRY(lower_to_c(&c, results));
  finish_step(&c, "emit");
  return IRC_OK;
}

IrcResults irc_empty_results(IrcHeap *heap) {
  return (IrcResults){.output = irc_text(heap), .header = irc_text(heap), .log = irc_text(heap)};
}

IrcStatus irc_compile(IrcHeap *heap, const IrcOptions *options, const char *name, IrcStr source, IrcResults *results) {
  *results = irc_empty_results(heap);
  Compilation c = begin(irc_context_new(heap, &irc_registry), NULL, options, &results->log);
  IrcOp *module = irc_parse(c.ctx, name, source);
  finish_step(&c, "parse");
  IrcStatus status = module ? irc_compile_module(c.ctx, module, options, results) : IRC_FAILED;
  irc_put_diagnostics(&results->log, c.ctx);
  return status;
}

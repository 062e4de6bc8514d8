// Verifying, passes and compiling all work on a copy of the module, in an IrcContext and on a heap of its own. So
// they leave the module whole whatever happens, give all their memory back, and see nothing of other modules.
#include "compiler/api/call.h"
#include "compiler/api/import.h"
#include "compiler/api/location.h"
#include "compiler/api/module.h"
#include "compiler/api/move.h"
#include "compiler/api/origin.h"
#include "compiler/api/output.h"
#include "compiler/dialect/registry.h"
#include "compiler/driver/options.h"
#include "compiler/emit/runtime_text.h"
#include "compiler/ir/implied.h"
#include "compiler/ir/verify.h"
#include "compiler/text/print.h"

typedef enum { VERIFY, RUN_PASSES, EMIT, SHOW } Goal;

typedef struct {
  const char *function;
  Goal goal;
  irc_module *module;
  size_t word_count;
  const char *const *words;
  const char *passes;
  irc_writer *writer;
  void *user;
  const IrcOp *shown;
  unsigned show_flags;

  IrcHeap heap;
  IrcContext *ctx;
  IrcOp *copy;
  IrcOptions options;
  bool wants_runtime;
  IrcResults results;
} Job;

static IrcStatus refuse(const Job *job, const char *fault) {
  return irc_error(job->ctx, job->module->context->unknown.loc, "%s: %s", job->function, fault);
}

// These ask for parts. On the command line, the first three name files.
static IrcStatus apply_word(Job *job, const char *word) {
  const char *fault = NULL;
  if (!word) fault = "an option is null";
  else if (strcmp(word, "--header") == 0) job->options.wants_header = true;
  else if (strcmp(word, "--weights") == 0) job->options.emit.weights = "weights";
  else if (strcmp(word, "--runtime") == 0) job->wants_runtime = true;
  else if (strcmp(word, "--thunks") == 0) job->options.wants_thunks = true;
  else fault = irc_apply_option_word(&job->ctx->arena, &job->options, word);
  return fault ? refuse(job, fault) : IRC_OK;
}

static IrcStatus read_request(Job *job) {
  const irc_context *context = job->module->context;
  if (context->status)
    return refuse(job, irc_format(&job->ctx->arena, "an earlier call failed: %s", context->first_error));
  if (job->goal >= EMIT && !job->writer) return refuse(job, "there is nowhere to put the output");
  if (job->goal == RUN_PASSES && !job->passes) return refuse(job, "the list of passes is null");
  job->options = irc_default_options();
  job->options.emits_mlir = job->goal == VERIFY;  // Like printing, it needs no --mlir-version.
  for (size_t i = 0; i < job->word_count; i++) IRC_TRY(apply_word(job, job->words ? job->words[i] : NULL));
  const IrcOptions *options = &job->options;
  if (options->emits_mlir && (options->wants_header || options->emit.weights || options->emit.part_count > 1))
    return refuse(job, "--header, --weights and --split cannot be combined with --emit=mlir");
  if (options->emits_mlir && options->reports) return refuse(job, "--report cannot be combined with --emit=mlir");
  return job->passes ? apply_word(job, irc_format(&job->ctx->arena, "--passes=%s", job->passes)) : IRC_OK;
}

static void write_out_locations(const Job *job) {
  IrcContext *ctx = job->ctx;
  for (const IrcOp *op = job->copy; op; op = irc_walk_next(job->copy, op)) {
    const IrcAttr *location = irc_numbered_location(job->module->context, op->loc)->attr;
    if (location && !irc_debug_loc(ctx, op->loc)) irc_set_debug_loc(ctx, op->loc, irc_import_attr(ctx, location));
  }
}

static irc_status load_origin(const Job *job) {
  IRC_API_BEGIN(job->module->context, irc_api_failure())
  irc_load_origin(ctx, &job->module->context->fragments);
  irc_load_origin(ctx, &job->module->origin);
  return IRC_STATUS_OK;
}

static void copy_in(Job *job) {
  IrcContext *stored = job->module->context->ir;
  job->ctx->source_name = stored->source_name;
  job->ctx->source = stored->source;
  job->copy = irc_import_module(job->ctx, stored, job->module->op, true);
  irc_clear_origin(stored);
  write_out_locations(job);
}

static irc_status copy_back(const Job *job) {
  IRC_API_BEGIN(job->module->context, irc_api_failure())
  ctx->source_name = job->module->origin.name;
  ctx->source = job->module->origin.source;
  irc_set_module_op(job->module, irc_import_module(ctx, job->ctx, job->copy, false));
  return IRC_STATUS_OK;
}

static IrcStatus complete(const Job *job) {
  const irc_module *module = job->module;
  if (module->context->was_edited) {
    const IrcOp *stray = irc_first_stray_op(module->op);
    if (stray) return irc_op_error(job->ctx, stray, "uses a value or a block that is not in a region around it");

    // What is implied follows from the operands, which the builders had checked.
    IRC_WALK(op, job->copy) IRC_TRY(irc_verify_outside(job->ctx, op));
  }
  return irc_complete_regions(job->ctx, job->copy);
}

// Only a valid module is sure to fit the custom syntax of its ops.
static IrcStatus show(Job *job) {
  IrcContext *ctx = job->ctx;
  const IrcOp *root = job->module->op, *shown = job->copy;
  for (const IrcOp *op = root; op != job->shown; op = irc_walk_next(root, op)) shown = irc_walk_next(job->copy, shown);

  bool is_valid = complete(job) == IRC_OK && irc_verify(ctx, job->copy) == IRC_OK;
  bool is_generic = !is_valid || job->show_flags & IRC_PRINT_GENERIC;
  ctx->diagnostics.count = 0;
  if (!(job->show_flags & IRC_PRINT_LOCATIONS)) ctx->debug_locs = (IrcTable){.arena = &ctx->arena};

  if (is_valid && shown == job->copy) irc_print_module(ctx, &job->results.output, job->copy, is_generic);
  else irc_print_one_op(ctx, &job->results.output, job->copy, shown, is_generic);
  return IRC_OK;
}

static IrcStatus process(Job *job) {
  IRC_TRY(read_request(job));
  if (job->goal == SHOW) return show(job);
  IRC_TRY(complete(job));
  return job->goal == EMIT ? irc_compile_module(job->ctx, job->copy, &job->options, &job->results)
                           : irc_transform_module(job->ctx, job->copy, &job->options, &job->results.log);
}

static bool write_part(const Job *job, const char *part, const IrcText *text) {
  return job->writer(job->user, part, text->length, text->length ? text->data : "");
}

static bool write_runtime(Job *job) {
  IrcText header = irc_text(&job->heap), source = header;
  irc_put_runtime_header(&header);
  irc_put_runtime_source(&source);
  return write_part(job, "irc_rt.h", &header) && write_part(job, "irc_rt.c", &source);
}

static bool write_others(Job *job) {
  IrcFiles others = job->results.others;
  for (size_t i = 0; i < others.count; i++) {
    bool is_weights = job->options.emit.weights && i + 1 == others.count;
    const char *part = is_weights ? "weights" : irc_format(&job->ctx->arena, "source.%zu", i + 1);
    if (!write_part(job, part, &others.items[i].text)) return false;
  }
  return true;
}

static IrcStatus write_parts(Job *job) {
  bool written = write_part(job, "source", &job->results.output) && write_others(job) &&
                 (!job->options.wants_header || write_part(job, "header", &job->results.header)) &&
                 (!job->options.reports || write_part(job, "report", &job->results.report)) &&
                 (!job->options.wants_thunks || write_part(job, "signatures", &job->results.signatures)) &&
                 (!job->wants_runtime || write_runtime(job));
  if (!written && job->writer == irc_output_append) irc_heap_exhausted(&job->heap);
  return written ? IRC_OK : refuse(job, "the writer stopped");
}

static void tell_log(Job *job) {
  IrcText *log = &job->results.log;
  if (!log->length) return;
  irc_put_char(log, '\0');
  irc_api_tell(job->module->context, (irc_diagnostic){IRC_SEVERITY_REMARK, log->data, log->data, NULL});
}

static irc_status run_on_heap(Job *job) {
  if (setjmp(job->heap.on_exhaustion)) {
    irc_clear_origin(job->module->context->ir);
    irc_api_tell_exhaustion(job->module->context);
    return IRC_STATUS_OUT_OF_MEMORY;
  }
  job->ctx = irc_context_new(&job->heap, &irc_registry);
  job->results = irc_empty_results(&job->heap);
  copy_in(job);
  IrcStatus status = process(job);
  tell_log(job);
  if (status == IRC_OK && job->goal >= EMIT) status = write_parts(job);
  irc_api_deliver(job->module->context, job->ctx);
  if (status != IRC_OK) return IRC_STATUS_ERROR;
  return job->goal == RUN_PASSES ? copy_back(job) : IRC_STATUS_OK;
}

// The null most likely comes from a call that failed and has said why, so this one adds nothing to that.
static irc_status refuse_null(const char *function) {
  irc_context *context = irc_current_context();
  if (context && context->status) return context->status;
  if (!*irc_last_error()) irc_api_set_last_error("%s needs a module, but got null", function);
  return IRC_STATUS_ERROR;
}

static irc_status run(Job *job) {
  if (!job->module) return refuse_null(job->function);
  irc_status status = load_origin(job);
  if (status != IRC_STATUS_OK) return status;
  const IrcHeap *like = &job->module->context->heap;
  job->heap = (IrcHeap){.reallocate = like->reallocate, .user = like->user};
  status = run_on_heap(job);
  irc_heap_free_all(&job->heap);
  return status;
}

irc_status irc_module_verify(irc_module *module) { return run(&(Job){__func__, VERIFY, .module = module}); }

irc_status irc_module_run_passes(irc_module *module, const char *passes, size_t option_count,
                                 const char *const *options) {
  return run(&(Job){__func__, RUN_PASSES, module, option_count, options, .passes = passes});
}

irc_status irc_module_emit(irc_module *module, size_t option_count, const char *const *options, irc_writer *writer,
                           void *user) {
  return run(&(Job){__func__, EMIT, module, option_count, options, .writer = writer, .user = user});
}

static irc_status run_to_memory(Job *job, irc_output **output) {
  if (output) *output = NULL;
  if (!output || !job->module || job->module->context->status) return run(job);
  job->writer = irc_output_append;
  job->user = irc_output_new(&job->module->context->heap);
  if (!job->user) irc_api_tell_exhaustion(job->module->context);
  irc_status status = job->user ? run(job) : IRC_STATUS_OUT_OF_MEMORY;
  if (status == IRC_STATUS_OK) *output = job->user;
  else irc_output_destroy(job->user);
  return status;
}

irc_status irc_module_compile(irc_module *module, size_t option_count, const char *const *options,
                              irc_output **output) {
  return run_to_memory(&(Job){__func__, EMIT, module, option_count, .words = options}, output);
}

irc_status irc_module_print(irc_module *module, irc_output **output) {
  return run_to_memory(&(Job){__func__, EMIT, module, 1, .words = (const char *[]){"--emit=mlir"}}, output);
}

irc_status irc_op_print(irc_op *op, unsigned flags, irc_output **output) {
  const IrcOp *inner = irc_inner_op(op);
  irc_module *module = irc_op_is_live(op) ? irc_root_of(inner->block)->module : NULL;
  return run_to_memory(&(Job){__func__, SHOW, module, .shown = inner, .show_flags = flags}, output);
}

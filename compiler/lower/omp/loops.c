// A loop is an omp.loop_nest inside one or more wrappers. Its iterations may be dealt to the teams of a league, or to
// tasks; what a team gets may then be shared among its threads.
#include "compiler/lower/omp/lowering.h"

// When no clause says how many tasks to make.
enum { TASKS_PER_THREAD = 4 };

// A variable that grows by `step` with each iteration.
typedef struct {
  const IrcOp *wrapper;
  size_t position;  // In its clause.
  IrcValue *original, *copy, *start, *step;
} Linear;

typedef struct {
  IrcOps wrappers;  // Outermost first.
  IrcOp *nest;
  IrcOp *for_teams, *for_tasks, *for_threads;  // The wrapper that shares so, or null.
  IrcOp *scanning;                             // The wrapper whose reductions are prefix sums, or null.
  IrcOp *scan;
  IrcOmpSpace space;
  IRC_LIST(IrcOmpSharing) sharings;
  IrcOmpCopies prefix_sums;
  IRC_LIST(Linear) linears;
} Loop;

// What the loop is.

static void add_wrapper(IrcContext *ctx, Loop *loop, IrcOp *op) {
  const IrcAttr *binding = irc_find_attr(op, "bind_kind");
  bool is_free = op->id == IRC_OP_OMP_LOOP && !binding;
  if (op->id == IRC_OP_OMP_DISTRIBUTE || irc_omp_is_case(binding, "teams") || (is_free && op->note & IRC_OMP_IN_TEAMS))
    loop->for_teams = op;
  if (op->id == IRC_OP_OMP_WSLOOP || irc_omp_is_case(binding, "parallel") ||
      (is_free && op->note & IRC_OMP_IN_PARALLEL))
    loop->for_threads = op;
  if (op->id == IRC_OP_OMP_TASKLOOP) loop->for_tasks = op;
  IRC_PUSH(&ctx->scratch, &loop->wrappers, op);
}

static const IrcType *linear_type(const IrcOp *wrapper, size_t position) {
  const IrcAttr *types = irc_find_attr(wrapper, "linear_var_types");
  const IrcType *variable = irc_omp_operands(wrapper, "linear_vars").items[position]->type;
  if (types && position < types->items.count && types->items.items[position]->kind == IRC_ATTR_TYPE)
    return types->items.items[position]->type;
  return irc_is_memref(variable) ? variable->element
                                 : irc_omp_operands(wrapper, "linear_step_vars").items[position]->type;
}

static IrcStatus check_linears(IrcContext *ctx, const IrcOp *wrapper) {
  IrcValues variables = irc_omp_operands(wrapper, "linear_vars");
  for (size_t i = 0; i < variables.count; i++) {
    const IrcType *type = linear_type(wrapper, i);
    if (!irc_is_signless_or_index(type))
      return irc_op_error(ctx, wrapper, "cannot be compiled: a linear variable must hold an integer");
    IRC_TRY(irc_omp_check_variable(ctx, wrapper, variables.items[i], type));
    IRC_TRY(irc_omp_check_copyable(ctx, wrapper, variables.items[i], type));
  }
  return IRC_OK;
}

static IrcStatus find_scan(IrcContext *ctx, Loop *loop, IrcOp *wrapper) {
  if (!irc_omp_is_case(irc_find_attr(wrapper, "reduction_mod"), "inscan")) return IRC_OK;
  IRC_FOR_INNER_BLOCKS(block, loop->nest) {
    IRC_FOR_OPS(op, block) {
      if (op->id == IRC_OP_OMP_SCAN) loop->scan = op;
    }
  }

  bool is_supported = loop->scan && !loop->scanning && !loop->for_teams && !loop->for_tasks;
  for (size_t i = 0; i < irc_omp_operands(wrapper, "reduction_vars").count; i++)
    if (irc_omp_is_by_reference(wrapper, &irc_omp_reduction_clauses[IRC_OMP_REDUCTION_CLAUSE], i)) is_supported = false;
  loop->scanning = wrapper;
  if (is_supported) return IRC_OK;
  return irc_op_error(ctx, wrapper,
                      "cannot be compiled: 'inscan' needs reductions by value on one wsloop or simd, and an omp.scan");
}

static IrcStatus find_loop(IrcContext *ctx, IrcOp *op, Loop *loop) {
  for (; irc_omp_is_wrapper(op); op = irc_omp_wrapped(op)) add_wrapper(ctx, loop, op);
  loop->nest = op;

  IrcValues steps = irc_omp_loop_nest_loop_steps(op);
  if (steps.count > IRC_MAX_RANK) return irc_op_error(ctx, op, "has more loops than the limit of %d", IRC_MAX_RANK);
  for (size_t i = 0; i < steps.count; i++)
    if (steps.items[i]->type->width > 64) return irc_op_error(ctx, op, "cannot be compiled with more than 64 bits");

  for (size_t i = 0; i < loop->wrappers.count; i++) {
    IRC_TRY(irc_omp_check_sharing(ctx, loop->wrappers.items[i]));
    IRC_TRY(check_linears(ctx, loop->wrappers.items[i]));
    IRC_TRY(find_scan(ctx, loop, loop->wrappers.items[i]));
  }
  return IRC_OK;
}

// Iterations that wait for earlier ones, or use their sums, are all given to one thread.
static bool is_sequential(const Loop *loop) {
  const IrcAttr *ordered = irc_find_attr(loop->for_threads, "ordered");
  return loop->scanning || (ordered && irc_attr_int(ordered));
}

// Whether no clause speaks of single iterations, so that several may be numbered as one.
static bool has_free_schedule(const Loop *loop) {
  for (size_t i = 0; i < loop->wrappers.count; i++) {
    const IrcOp *op = loop->wrappers.items[i];
    if (irc_find_attr(op, "schedule_kind") || irc_find_attr(op, "ordered")) return false;
    if (irc_omp_operands(op, "linear_vars").count) return false;
  }
  return !loop->for_teams && !loop->for_tasks;
}

// Variables.

static void replace_uses_inside(const IrcOp *root, IrcValue *from, IrcValue *to) {
  IRC_WALK(op, root) {
    for (size_t i = 0; i < op->operand_count; i++)
      if (op->operands[i] == from) irc_set_operand(op, i, to);
  }
}

// An original is read before any task exists, unless it is itself a private copy, which does not exist yet.
static void find_linears(IrcBuilder *b, Loop *loop, const IrcOp *wrapper) {
  IrcValues variables = irc_omp_operands(wrapper, "linear_vars");
  for (size_t i = 0; i < variables.count; i++) {
    Linear linear = {.wrapper = wrapper, .position = i};
    const IrcType *type = linear_type(wrapper, i);
    linear.step = irc_convert_int(b, irc_omp_operands(wrapper, "linear_step_vars").items[i], type, true);
    if (!irc_is_defined_inside(variables.items[i], loop->wrappers.items[0]))
      linear.start = irc_omp_load(b, variables.items[i], type);
    IRC_PUSH(&b->ctx->scratch, &loop->linears, linear);
  }
}

static void privatize_linear(IrcBuilder *b, const Loop *loop, Linear *linear) {
  linear->original = irc_omp_operands(linear->wrapper, "linear_vars").items[linear->position];
  linear->copy = irc_omp_new_local(b, linear->original->type, linear->step->type);
  if (!linear->start) linear->start = irc_omp_load(b, linear->original, linear->step->type);
  replace_uses_inside(loop->nest, linear->original, linear->copy);
}

static void privatize(IrcBuilder *b, IrcBuilder *creator, Loop *loop) {
  bool needs_barrier = false;
  for (size_t i = 0; i < loop->wrappers.count; i++) {
    IrcOp *wrapper = loop->wrappers.items[i];
    IrcOmpSharing sharing = irc_omp_privatize(b, i ? NULL : creator, wrapper);
    IRC_PUSH(&b->ctx->scratch, &loop->sharings, sharing);
    if (wrapper == loop->scanning) loop->prefix_sums = sharing.reductions;
    needs_barrier = needs_barrier || irc_find_attr(wrapper, "private_needs_barrier");
  }
  for (size_t i = 0; i < loop->linears.count; i++) privatize_linear(b, loop, &loop->linears.items[i]);

  // The last iteration may write the originals, which the other threads must have read by then.
  if (loop->for_threads && (needs_barrier || loop->linears.count)) irc_omp_standalone(b, "barrier");
}

static void finish(IrcBuilder *b, const Loop *loop) {
  for (size_t i = loop->sharings.count; i--;)
    if (loop->sharings.items[i].op != loop->scanning) irc_omp_reduce(b, &loop->sharings.items[i]);
  if (loop->for_threads && !irc_find_attr(loop->for_threads, "nowait")) irc_omp_standalone(b, "barrier");
  for (size_t i = loop->sharings.count; i--;) irc_omp_release(b, &loop->sharings.items[i]);
}

// Prefix sums are kept in the originals. A copy holds what one iteration adds, or else the sum that it reads.

static void begin_adding(IrcBuilder *b, IrcOmpCopies sums) {
  for (size_t i = 0; i < sums.count; i++) irc_omp_reset(b, &sums.items[i]);
}

static void end_adding(IrcBuilder *b, IrcOmpCopies sums) {
  for (size_t i = 0; i < sums.count; i++) irc_omp_combine(b, &sums.items[i]);
}

static void begin_reading(IrcBuilder *b, IrcOmpCopies sums) {
  for (size_t i = 0; i < sums.count; i++) {
    const IrcOmpCopy *sum = &sums.items[i];
    irc_omp_store(b, irc_omp_load(b, sum->original, irc_omp_declare_reduction_type(sum->declaration)), sum->copy);
  }
}

static void run_with_scan(IrcBuilder *b, const Loop *loop, IrcValues variables) {
  IrcOmpCopies sums = loop->prefix_sums;
  bool adds_first = irc_omp_scan_inclusive_vars(loop->scan).count;
  IrcBuilder middle = irc_builder_before(b->ctx, loop->scan);

  (adds_first ? begin_adding : begin_reading)(b, sums);
  if (adds_first) end_adding(&middle, sums);
  (adds_first ? begin_reading : begin_adding)(&middle, sums);
  irc_op_erase(loop->scan);

  irc_omp_inline(b, irc_omp_loop_nest_region(loop->nest), variables);
  if (!adds_first) end_adding(b, sums);
}

// Iterations.

static void run_iteration(IrcBuilder *b, const Loop *loop, IrcValue *number) {
  for (size_t i = 0; i < loop->linears.count; i++) {
    const Linear *linear = &loop->linears.items[i];
    IrcValue *steps = irc_arith_muli(b, irc_convert_int(b, number, linear->step->type, false), linear->step);
    irc_omp_store(b, irc_arith_addi(b, linear->start, steps), linear->copy);
  }

  IrcBuilder inside = *b;
  IrcValues variables = irc_omp_enter_iteration(&inside, &loop->space, number);
  if (loop->scan) run_with_scan(&inside, loop, variables);
  else irc_omp_inline(&inside, irc_omp_loop_nest_region(loop->nest), variables);
  if (!loop->linears.count) return;

  IrcValue *next = irc_arith_addi(b, number, irc_const_int(b, number->type, 1));
  IrcBuilder last = irc_omp_enter_if(b, irc_arith_cmpi(b, next, loop->space.count, IRC_CMPI_EQ));
  for (size_t i = 0; i < loop->linears.count; i++) {
    const Linear *linear = &loop->linears.items[i];
    irc_omp_store(&last, irc_omp_load(&last, linear->copy, linear->step->type), linear->original);
  }
}

static void add_schedule(IrcBuilder *b, const Loop *loop, IrcPragma *pragma) {
  static const char *const with_chunks[] = {"static", "dynamic", "guided"};
  const IrcOp *op = loop->for_threads;
  const IrcAttr *written = irc_find_attr(op, "schedule_kind");
  const char *kind = irc_omp_is_case(written, "runtime") ? "runtime" : "static";
  IrcValue *chunk = NULL;
  for (size_t i = 0; i < IRC_COUNT(with_chunks); i++) {
    if (!irc_omp_is_case(written, with_chunks[i])) continue;
    kind = with_chunks[i];
    chunk = irc_omp_operand(op, "schedule_chunk");
  }

  if (is_sequential(loop)) {
    kind = "static";
    chunk = loop->space.count;
  }

  const char *modifier = irc_omp_is_case(irc_find_attr(op, "schedule_mod"), "monotonic") ? "monotonic : " : "";
  const char *clause = irc_format(&b->ctx->scratch, "schedule(%s%s%s)", modifier, kind, chunk ? ", %" : "");
  if (chunk) irc_omp_add_clause(b, pragma, clause, irc_omp_at_least(b, chunk, 1, loop->space.counter));
  else pragma->text = irc_format(&b->ctx->scratch, "%s %s", pragma->text, clause);
}

static void run_range(IrcBuilder *b, const Loop *loop, IrcOmpRange range) {
  IrcBuilder inside = *b;
  if (loop->for_threads) {
    IrcPragma pragma = {.text = irc_find_attr(loop->for_threads, "ordered") ? "for ordered nowait" : "for nowait"};
    add_schedule(b, loop, &pragma);
    inside = irc_omp_enter_shared_loop(b, pragma, range.lower, range.upper);
  } else {
    irc_omp_enter_range(&inside, range, NULL);
  }
  run_iteration(&inside, loop, inside.block->arguments.items[0]);
}

// Moves `b` to where this team's iterations run, and gives them. Chunks are dealt in turn.
static IrcOmpRange enter_share_of_team(IrcBuilder *b, const Loop *loop) {
  const IrcOmpSpace *space = &loop->space;
  IrcValue *teams = irc_omp_ask(b, "get_num_teams", space->counter);
  IrcValue *team = irc_omp_ask(b, "get_team_num", space->counter);
  IrcValue *size = irc_omp_at_least(b, irc_omp_operand(loop->for_teams, "dist_schedule_chunk_size"), 1, space->counter);
  if (!size) return irc_omp_part(b, space->count, teams, team);

  IrcValue *chunk = irc_omp_enter_range(b, (IrcOmpRange){team, irc_arith_ceildivsi(b, space->count, size)}, teams);
  return irc_omp_chunk(b, space->count, irc_arith_muli(b, chunk, size), size);
}

// Moves `b` to where each task is created, and gives its iterations.
static IrcOmpRange enter_share_of_task(IrcBuilder *b, const Loop *loop) {
  const IrcOp *op = loop->for_tasks;
  const IrcType *counter = loop->space.counter;
  IrcValue *count = loop->space.count, *zero = irc_const_int(b, counter, 0);
  IrcValue *grain = irc_omp_at_least(b, irc_omp_taskloop_grainsize(op), 1, counter);
  if (grain && irc_omp_taskloop_grainsize_mod(op))
    return irc_omp_chunk(b, count, irc_omp_enter_range(b, (IrcOmpRange){zero, count}, grain), grain);

  IrcValue *tasks = grain ? irc_arith_divui(b, count, grain) : irc_omp_taskloop_num_tasks(op);
  if (!tasks) {
    IrcValue *threads = irc_omp_ask(b, "get_num_threads", counter);
    tasks = irc_arith_muli(b, threads, irc_const_int(b, counter, TASKS_PER_THREAD));
  }
  tasks = irc_arith_minsi(b, irc_omp_at_least(b, tasks, 1, counter), count);
  return irc_omp_part(b, count, tasks, irc_omp_enter_range(b, (IrcOmpRange){zero, tasks}, NULL));
}

static IrcStatus run_in_tasks(IrcBuilder *b, Loop *loop) {
  IrcBuilder creator = *b;
  if (!irc_omp_taskloop_nogroup(loop->for_tasks))
    creator = irc_omp_enter_directive(b, (IrcPragma){.text = "taskgroup"});
  IrcOmpRange range = enter_share_of_task(&creator, loop);

  IrcBuilder task = irc_omp_begin_fork(&creator, "task");
  privatize(&task, &creator, loop);
  run_range(&task, loop, range);
  finish(&task, loop);
  return irc_omp_spawn(&creator, loop->for_tasks, &task);
}

static void run_in_place(IrcBuilder *b, Loop *loop) {
  privatize(b, NULL, loop);
  IrcBuilder inside = *b;
  IrcOmpRange all = {irc_const_int(b, loop->space.counter, 0), loop->space.count};
  IrcOmpRange range = loop->for_teams ? enter_share_of_team(&inside, loop) : all;
  run_range(&inside, loop, range);
  finish(b, loop);
}

IrcStatus irc_omp_lower_loop(IrcBuilder *b, IrcOp *op) {
  Loop loop = {0};
  IRC_TRY(find_loop(b->ctx, op, &loop));

  // Before MLIR 22 all the loops were collapsed. That matters only here: an iteration may have one ordered region.
  if (loop.for_threads && irc_find_attr(loop.for_threads, "ordered") &&
      !irc_omp_loop_nest_collapse_num_loops(loop.nest))
    irc_omp_loop_nest_set_collapse_num_loops(b->ctx, loop.nest, (int64_t)irc_omp_loop_nest_loop_steps(loop.nest).count);

  const IrcType *counter = irc_omp_counter_type(b->ctx, loop.nest);
  IrcValue *threads = NULL;
  if (has_free_schedule(&loop) && irc_omp_loop_nest_collapse_num_loops(loop.nest) > 1)
    threads = loop.for_threads ? irc_omp_ask(b, "get_num_threads", counter) : irc_const_int(b, counter, 1);
  loop.space = irc_omp_space(b, loop.nest, threads);
  for (size_t i = 0; i < loop.wrappers.count; i++) find_linears(b, &loop, loop.wrappers.items[i]);

  if (loop.for_tasks) IRC_TRY(run_in_tasks(b, &loop));
  else run_in_place(b, &loop);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

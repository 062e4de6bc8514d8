// Each run of ops between loops that stores something becomes a linalg.generic over the loops around it, on subviews
// that have those loops' sizes. A loop that holds several such runs is thereby distributed.
#include "compiler/dialect/arith/build.h"
#include "compiler/dialect/linalg/structured.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/ir/affine.h"
#include "compiler/ir/effects.h"
#include "compiler/transform/loops/loops.h"

enum { MOST_LOOPS = 8, LEAST_WORK = 1 << 12 };

typedef struct {
  IrcOps loops;  // Outermost first.
  IrcOps stores;
  IrcOps slice;  // What the stored values are computed by, in order, with the loads.
} Run;

typedef struct {
  IrcContext *ctx;
  const IrcOp *top;
  IrcOps accesses;
  IRC_LIST(Run) runs;
} Nest;

static size_t position_of(const Run *run, const IrcValue *variable) {
  for (size_t i = 0; i < run->loops.count; i++)
    if (irc_loop_variable(run->loops.items[i]) == variable) return i;
  return SIZE_MAX;
}

// Masks of the run's loops.
typedef struct {
  unsigned all;
  unsigned alone;  // Those that are a subscript by themselves, but for a shift.
  unsigned last;   // Those in the last subscript.
  bool is_plain;   // Each subscript has at most one loop, and no two the same.
} Mentions;

static bool find_mentions(const Nest *nest, const Run *run, const IrcOp *access, Mentions *found) {
  IrcValues subscripts = irc_access(access).indices;
  *found = (Mentions){.is_plain = true};
  for (size_t dim = 0; dim < subscripts.count; dim++) {
    IrcLinear sum = irc_linear(subscripts.items[dim]);
    int64_t weight = 0;
    found->last = 0;
    for (size_t i = 0; i < sum.count; i++) {
      if (!irc_is_defined_inside(sum.terms[i].value, nest->top)) continue;
      size_t loop = position_of(run, sum.terms[i].value);
      if (loop == SIZE_MAX || sum.terms[i].factor < 0) return false;
      found->last |= 1u << loop;
      weight += sum.terms[i].factor;
    }
    found->is_plain = found->is_plain && weight <= 1 && !(found->all & found->last);
    found->all |= found->last;
    found->alone |= weight == 1 ? found->last : 0;
  }
  return irc_is_number(irc_access(access).buffer->type->element);
}

static bool comes_before(const IrcOp *op, const IrcOp *later) {
  while (op && op != later && op->id != IRC_OP_SCF_FOR) op = op->next;
  return op == later;
}

static const IrcOp *store_to(const Run *run, const IrcValue *memref) {
  for (size_t i = 0; i < run->stores.count; i++)
    if (irc_access(run->stores.items[i]).buffer == memref) return run->stores.items[i];
  return NULL;
}

// Whether the load gives the same when the generic makes it, just before it computes and stores.
static bool can_reload(const Nest *nest, const Run *run, const IrcOp *load) {
  IrcAccess access = irc_access(load);
  const IrcOp *store = store_to(run, access.buffer);
  if (!store) return !irc_is_stored_to(nest->accesses, access.buffer) || comes_before(load, IRC_LAST(run->stores));
  IrcValues own = irc_access(store).indices;
  return comes_before(load, store) &&
         (!own.count || memcmp(own.items, access.indices.items, own.count * sizeof *own.items) == 0);
}

static bool add_to_slice(const Nest *nest, Run *run, const IrcValue *value) {
  if (value->is_argument || !irc_is_defined_inside(value, nest->top)) return true;
  IrcOp *op = value->owner.op;
  for (size_t i = 0; i < run->slice.count; i++)
    if (run->slice.items[i] == op) return true;
  bool is_load = op->id == IRC_OP_MEMREF_LOAD;
  if (op->region_count || (is_load && !can_reload(nest, run, op))) return false;
  for (size_t i = 0; !is_load && i < op->operand_count; i++)
    if (!add_to_slice(nest, run, op->operands[i])) return false;
  IRC_PUSH(&nest->ctx->scratch, &run->slice, op);
  return true;
}

static bool finish_run(Nest *nest, Run *run) {
  for (size_t i = 0; i < run->stores.count; i++)
    if (!add_to_slice(nest, run, irc_access(run->stores.items[i]).stored)) return false;
  if (run->stores.count) IRC_PUSH(&nest->ctx->scratch, &nest->runs, *run);
  *run = (Run){.loops = run->loops};
  return true;
}

static bool is_rectangular(const Nest *nest, const IrcOp *loop) {
  return irc_loop_of(irc_loop_variable(loop)) && !loop->result_count &&
         irc_is_int_constant(irc_scf_for_step(loop), 1) &&
         !irc_is_defined_inside(irc_scf_for_lower_bound(loop), nest->top) &&
         !irc_is_defined_inside(irc_scf_for_upper_bound(loop), nest->top);
}

static bool find_runs(Nest *nest, IrcOp *loop, IrcOps around) {
  if (around.count == MOST_LOOPS || !is_rectangular(nest, loop)) return false;
  around.capacity = 0;
  IRC_PUSH(&nest->ctx->scratch, &around, loop);
  Run run = {.loops = around};
  size_t first_run = nest->runs.count;
  IRC_FOR_OPS(op, irc_loop_body(loop)) {
    if (op->region_count && !(op->id == IRC_OP_SCF_FOR && finish_run(nest, &run) && find_runs(nest, op, around)))
      return false;
    if (op->id != IRC_OP_MEMREF_STORE) continue;
    if (store_to(&run, irc_access(op).buffer)) return false;
    IRC_PUSH(&nest->ctx->scratch, &run.stores, op);
  }
  return finish_run(nest, &run) && (nest->runs.count - first_run < 2 || irc_trips_are_independent(nest->ctx, loop));
}

// Fails if the run cannot be a generic. It gains if it reduces or transposes over several loops.
static bool judge(const Nest *nest, const Run *run, bool *gains) {
  Mentions stored = {0}, other;
  unsigned every = (1u << run->loops.count) - 1, sized = 0;
  for (size_t i = 0; i < run->stores.count; i++) {
    if (!find_mentions(nest, run, run->stores.items[i], &other) || !other.is_plain || (i && other.all != stored.all))
      return false;
    stored = other;
    sized = stored.all;
  }
  bool reorders = stored.all && stored.all != every;
  for (size_t i = 0; i < run->slice.count; i++) {
    if (run->slice.items[i]->id != IRC_OP_MEMREF_LOAD) continue;
    if (!find_mentions(nest, run, run->slice.items[i], &other)) return false;
    sized |= other.alone;
    reorders = reorders || (other.is_plain && other.all & stored.last && other.last && other.last != stored.last);
  }
  int64_t work = 1;
  for (size_t i = 0; i < run->loops.count && work < LEAST_WORK; i++) work *= irc_estimate_loop(run->loops.items[i]);
  *gains = *gains || (reorders && work >= LEAST_WORK);
  return sized == every;
}

static bool analyze(IrcContext *ctx, const IrcOp *loop, Nest *nest) {
  *nest = (Nest){.ctx = ctx, .top = loop};
  return irc_collect_accesses(ctx, loop, &nest->accesses) && find_runs(nest, (IrcOp *)loop, (IrcOps){0});
}

bool irc_is_worth_raising(IrcContext *ctx, const IrcOp *loop) {
  Nest nest;
  bool gains = false;
  if (!analyze(ctx, loop, &nest)) return false;
  for (size_t i = 0; i < nest.runs.count; i++)
    if (!judge(&nest, &nest.runs.items[i], &gains)) return false;
  return gains;
}

// The operands of a generic being built.
typedef struct {
  IrcValues sizes, views;
  IrcAttrs maps;
} Operands;

static IrcValue *add_multiple(IrcBuilder *b, IrcValue *sum, IrcValue *value, int64_t factor) {
  return irc_add_indices(b, sum, irc_multiply_indices(b, value, irc_const_index(b, factor)));
}

static void add_operand(IrcBuilder *b, const Run *run, const IrcOp *op, Operands *operands) {
  IrcContext *ctx = b->ctx;
  IrcAccess access = irc_access(op);
  IrcValues offsets = {0}, dynamic_sizes = {0};
  IrcInts shape = {0}, unknown = {0}, ones = {0};
  IrcAffines exprs = {0};

  for (size_t dim = 0; dim < access.indices.count; dim++) {
    IrcLinear sum = irc_linear(access.indices.items[dim]);
    IrcValue *offset = irc_const_index(b, sum.constant), *size = irc_const_index(b, 0);
    const IrcAffine *expr = NULL;
    int64_t weight = 0, known;
    for (size_t i = 0; i < sum.count; i++) {
      size_t loop = position_of(run, sum.terms[i].value);
      offset = add_multiple(b, offset,
                            loop == SIZE_MAX ? sum.terms[i].value : irc_scf_for_lower_bound(run->loops.items[loop]),
                            sum.terms[i].factor);
      if (loop == SIZE_MAX) continue;
      size = add_multiple(b, size, operands->sizes.items[loop], sum.terms[i].factor);
      weight += sum.terms[i].factor;
      expr = irc_affine_add_multiple(ctx, expr, irc_affine_dim(ctx, loop), sum.terms[i].factor);
    }

    size = irc_add_indices(b, size, irc_const_index(b, 1 - weight));
    if (!irc_match_int(size, &known) || known < 0) known = IRC_DYNAMIC;
    if (known == IRC_DYNAMIC) IRC_PUSH(&ctx->scratch, &dynamic_sizes, size);
    IRC_PUSH(&ctx->scratch, &shape, known);
    IRC_PUSH(&ctx->scratch, &offsets, offset);
    IRC_PUSH(&ctx->scratch, &unknown, IRC_DYNAMIC);
    IRC_PUSH(&ctx->scratch, &ones, 1);
    IRC_PUSH(&ctx->scratch, &exprs, expr ? expr : irc_affine_constant(ctx, 0));
  }

  const IrcType *whole = access.buffer->type;
  const IrcAttr *layout = irc_strided_attr(ctx, whole->strides, shape.count ? IRC_DYNAMIC : whole->offset);
  const IrcType *type = irc_memref_type(ctx, shape, whole->element, layout, whole->space);
  IRC_PUSH(&ctx->scratch, &operands->views,
           irc_memref_subview(b, access.buffer, offsets, dynamic_sizes, IRC_NO_VALUES, unknown, shape, ones, type));
  IRC_PUSH(&ctx->scratch, &operands->maps, irc_map_attr(ctx, run->loops.count, 0, exprs));
}

// Gives the loops' sizes, and moves `b` to where they are all positive. Fails if that is never so.
static bool enter_if_it_runs(IrcBuilder *b, const Run *run, IrcValues *sizes) {
  IrcValue *runs = NULL;
  for (size_t i = 0; i < run->loops.count; i++) {
    IrcValue *lower = irc_scf_for_lower_bound(run->loops.items[i]),
             *upper = irc_scf_for_upper_bound(run->loops.items[i]);
    IrcValue *size = irc_arith_subi(b, upper, lower);
    int64_t first, end;
    if (irc_match_int(lower, &first) && irc_match_int(upper, &end)) {
      if (end <= first) return false;
      size = irc_const_index(b, end - first);
    } else {
      IrcValue *test = irc_arith_cmpi(b, lower, upper, IRC_CMPI_SLT);
      runs = runs ? irc_arith_andi(b, runs, test) : test;
    }
    IRC_PUSH(&b->ctx->scratch, sizes, size);
  }
  if (!runs) return true;
  IrcBuilder outside = *b;
  irc_begin_if(&outside, runs, IRC_NO_TYPES, b);
  b->before = irc_scf_yield(b, IRC_NO_VALUES);
  return true;
}

static void fill_body(IrcBuilder *body, const Run *run, IrcOps reads) {
  IrcTable copies = {.arena = &body->ctx->scratch};
  IrcValues arguments = body->block->arguments, results = {0};
  IrcOps positions = {0};
  for (size_t i = 0; i < run->loops.count; i++) {
    IrcValue *position = irc_linalg_index(body, (int64_t)i),
             *variable = irc_add_indices(body, position, irc_scf_for_lower_bound(run->loops.items[i]));
    irc_map_put(&copies, irc_loop_variable(run->loops.items[i]), variable);
    IRC_PUSH(copies.arena, &positions, position->owner.op);
    if (variable != position) IRC_PUSH(copies.arena, &positions, variable->owner.op);
  }

  for (size_t i = 0; i < run->slice.count; i++) {
    const IrcOp *op = run->slice.items[i],
                *store = op->id == IRC_OP_MEMREF_LOAD ? store_to(run, op->operands[0]) : NULL;
    size_t operand = 0;
    while (operand < reads.count && reads.items[operand] != (store ? store : op)) operand++;
    if (operand < reads.count) irc_map_put(&copies, irc_result(op), arguments.items[operand]);
    else irc_clone_op(body, op, &copies);
  }

  for (size_t i = 0; i < run->stores.count; i++) {
    IrcValue *stored = irc_access(run->stores.items[i]).stored, *copy = irc_map_get(&copies, stored);
    IRC_PUSH(copies.arena, &results, copy ? copy : stored);
  }
  irc_linalg_yield(body, results);

  // A loop whose position is asked for cannot be merged with another.
  for (size_t i = positions.count; i--;)
    if (irc_results_are_unused(positions.items[i])) irc_op_erase(positions.items[i]);
}

static void raise_run(IrcBuilder b, const Nest *nest, const Run *run) {
  Operands operands = {0};
  IrcOps accesses = {0};
  if (!enter_if_it_runs(&b, run, &operands.sizes)) return;
  for (size_t i = 0; i < run->slice.count; i++)
    if (run->slice.items[i]->id == IRC_OP_MEMREF_LOAD && !store_to(run, run->slice.items[i]->operands[0]))
      IRC_PUSH(&b.ctx->scratch, &accesses, run->slice.items[i]);
  size_t input_count = accesses.count;
  IRC_PUSH_ALL(&b.ctx->scratch, &accesses, run->stores);
  for (size_t i = 0; i < accesses.count; i++) add_operand(&b, run, accesses.items[i], &operands);
  Mentions stored;
  bool is_reduction[MOST_LOOPS];
  find_mentions(nest, run, run->stores.items[0], &stored);
  for (size_t i = 0; i < run->loops.count; i++) is_reduction[i] = !(stored.all >> i & 1);
  IrcBuilder body;
  IrcOp *generic = irc_begin_generic(&b, irc_values_slice(operands.views, 0, input_count),
                                     irc_values_from(operands.views, input_count), operands.maps, is_reduction, &body);
  irc_mark_disjoint(b.ctx, generic);
  fill_body(&body, run, accesses);
}

void irc_raise(IrcContext *ctx, IrcOp *loop) {
  Nest nest;
  analyze(ctx, loop, &nest);
  for (size_t i = 0; i < nest.runs.count; i++) raise_run(irc_builder_before(ctx, loop), &nest, &nest.runs.items[i]);
  irc_op_erase(loop);
}

// Turns the linalg.generic ops on memrefs into kernels: functions with scheduled loops. The ops are gathered into nests
// (stages.h), and neighbouring nests into fusion groups (groups.h). Each group is then one kernel, as is each nest that
// is left over and large enough.
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/scf/build.h"
#include "compiler/transform/linalg/byte_product.h"
#include "compiler/transform/linalg/factors.h"
#include "compiler/transform/linalg/frames.h"
#include "compiler/transform/linalg/groups.h"
#include "compiler/transform/linalg/kernel.h"
#include "compiler/transform/linalg/schedule.h"
#include "compiler/transform/outline.h"
#include "compiler/transform/passes.h"

typedef struct {
  IrcContext *ctx;
  IrcArena *arena;
  IRC_LIST(IrcStages) nests;  // In the order in which they run.
  IrcTable numbers;           // From each of their generics to its nest's place in that list, plus one.
  IrcTable users;             // As IrcGroup has it.
  IrcTable kernels, packed_weights;
} Tiler;

static IrcOps generics_on_memrefs(const Tiler *tiler, IrcOp *module) {
  IrcOps generics = {0};
  IRC_WALK(op, module) {
    if (op->id == IRC_OP_LINALG_GENERIC && !irc_any_is_tensor(irc_operands(op)) && irc_has_nest_form(tiler->ctx, op))
      IRC_PUSH(tiler->arena, &generics, op);
  }
  return generics;
}

static void precompute_factors(const Tiler *tiler, IrcOp *module) {
  IrcOps generics = generics_on_memrefs(tiler, module);
  for (size_t i = 0; i < generics.count; i++)
    if (irc_can_be_nest(tiler->ctx, generics.items[i]) && !irc_is_byte_product(tiler->ctx, generics.items[i]))
      irc_precompute_factors(tiler->ctx, generics.items[i]);
}

// Every nest is found before any is replaced, since nothing can move past a call.
static void find_nests(Tiler *tiler, IrcOp *module) {
  IrcContext *ctx = tiler->ctx;
  IrcTable gathered = {.arena = tiler->arena};  // From each stage of a reduction to them all.
  IrcOps generics = generics_on_memrefs(tiler, module);
  for (size_t i = 0; i < generics.count; i++) {
    if (!irc_has_reductions(generics.items[i]) || !irc_can_be_nest(ctx, generics.items[i])) continue;
    IrcStages *stages = IRC_NEW(tiler->arena, IrcStages);
    *stages = irc_gather_stages(ctx, generics.items[i], &gathered);
    irc_map_put(&gathered, stages->main, stages);
    if (stages->start) irc_map_put(&gathered, stages->start, stages);
    if (stages->finish) irc_map_put(&gathered, stages->finish, stages);
  }

  // Gathering has moved some of them.
  generics = generics_on_memrefs(tiler, module);
  for (size_t i = 0; i < generics.count; i++) {
    IrcOp *generic = generics.items[i];
    const IrcStages *found = irc_map_get(&gathered, generic);
    IrcStages stages = found ? *found : (IrcStages){.main = generic, .hole = irc_find_hole(ctx, tiler->arena, generic)};
    stages.is_tested = irc_needs_overlap_test(stages.main);
    if (generic == (stages.start ? stages.start : stages.main)) IRC_PUSH(tiler->arena, &tiler->nests, stages);
    irc_map_put(&tiler->numbers, generic, (void *)tiler->nests.count);
  }
}

// Widens `users` to the nests that use the memref or a view of it. Fails if anything else does, or is in another block.
static bool find_users(const Tiler *tiler, IrcValue *memref, const IrcValue *buffer, IrcBufferUsers *users) {
  IRC_FOR_USES(use, memref) {
    const IrcOp *user = use->user;
    size_t number = (size_t)irc_map_get(&tiler->numbers, user);
    if (user->block != irc_value_block(buffer)) return false;

    if (number) {
      *users = (IrcBufferUsers){irc_min(users->first, number - 1), irc_max(users->last, number - 1)};
    } else if (irc_is_plain_view(user)) {
      if (irc_underlying_buffer(irc_result(user)) != buffer || !find_users(tiler, irc_result(user), buffer, users))
        return false;
    } else if (user->id != IRC_OP_MEMREF_DEALLOC) {
      return false;
    }
  }
  return true;
}

static void find_private_buffers(Tiler *tiler, IrcOp *module) {
  IRC_WALK(op, module) {
    IrcBufferUsers users = {SIZE_MAX, 0};
    if (op->id == IRC_OP_MEMREF_ALLOC && find_users(tiler, irc_result(op), irc_result(op), &users) &&
        users.first <= users.last)
      irc_map_put(&tiler->users, irc_result(op), irc_arena_copy(tiler->arena, &users, 1, sizeof users));
  }
}

static IrcOp *first_op(IrcStages stages) { return stages.start ? stages.start : stages.main; }
static IrcOp *last_op(IrcStages stages) { return stages.finish ? stages.finish : stages.main; }

// Whether nothing keeps `earlier` from running where `later` does. Frees can wait.
static bool are_neighbours(IrcStages earlier, IrcStages later) {
  if (earlier.is_tested || later.is_tested || earlier.main->block != later.main->block) return false;
  for (const IrcOp *op = last_op(earlier)->next; op != first_op(later); op = op->next)
    if (op->id != IRC_OP_MEMREF_ALLOC && op->id != IRC_OP_MEMREF_DEALLOC &&
        (op->region_count || !irc_has_trait(op, IRC_TRAIT_PURE)))
      return false;
  return true;
}

static IrcStatus call_nest(Tiler *tiler, IrcBuilder *b, IrcStages stages, IrcNest nest) {
  IrcBuilder kernel = irc_begin_kernel(b);
  IrcKernelSource source = {0};
  irc_list_stages(b->ctx, stages, &source.generics);

  const IrcAttr *given = irc_dictionary_get(stages.main->discardable, IRC_SCHEDULE_ATTR);
  IrcSchedule schedule;
  if (given) IRC_TRY(irc_read_schedule(b->ctx, &nest, given, &schedule));
  source.kind = given ? irc_generate_loops(b, kernel, &nest, schedule, &tiler->packed_weights)
                      : irc_build_nest(b, &kernel, &nest, &tiler->packed_weights);
  irc_call_kernel(b, &kernel, source, &tiler->kernels);
  return IRC_OK;
}

static void erase_stages(IrcStages stages) {
  if (stages.start) irc_op_erase(stages.start);
  if (stages.finish) irc_op_erase(stages.finish);
  irc_op_erase(stages.main);
}

// `built` is its nest, if that exists already.
static IrcStatus replace_nest(Tiler *tiler, IrcStages stages, const IrcNest *built) {
  if (!irc_can_be_nest(tiler->ctx, stages.main)) return IRC_OK;

  IrcBuilder b = irc_builder_before(tiler->ctx, stages.main), inside;
  if (!stages.is_tested) {
    IRC_TRY(call_nest(tiler, &b, stages, built ? *built : irc_nest_of_stages(&b, stages)));
    erase_stages(stages);
    return IRC_OK;
  }

  IrcOp *branch = irc_begin_if(&b, irc_build_overlap_test(&b, stages.main), IRC_NO_TYPES, &inside);
  inside.before = irc_scf_yield(&inside, IRC_NO_VALUES);
  IRC_TRY(call_nest(tiler, &inside, stages, irc_nest_of_stages(&inside, stages)));
  inside = irc_begin_block(&b, irc_scf_if_else_region(branch), IRC_NO_TYPES);
  irc_op_move(stages.main, inside.block, irc_scf_yield(&inside, IRC_NO_VALUES));
  return IRC_OK;
}

static void replace_group(Tiler *tiler, const IrcGroup *group) {
  IrcKernelSource source = {.kind = "group"};
  for (size_t i = group->members.count; i--;)
    irc_list_stages(tiler->ctx, group->members.items[i].footprint->stages, &source.generics);

  IrcOp *last = IRC_LAST(source.generics);
  for (IrcOp *op = source.generics.items[0], *next; op != last; op = next) {
    next = op->next;
    if (op->id == IRC_OP_MEMREF_DEALLOC) irc_op_move(op, last->block, last->next);
  }

  IrcBuilder b = irc_builder_before(tiler->ctx, last), kernel = irc_begin_kernel(&b);
  irc_build_group(&b, &kernel, group, &tiler->packed_weights);
  irc_call_kernel(&b, &kernel, source, &tiler->kernels);
  for (size_t i = 0; i < source.generics.count; i++) irc_op_erase(source.generics.items[i]);
}

// The nests from `first` up to `end` are neighbours.
static IrcStatus replace_run(Tiler *tiler, size_t first, size_t end) {
  IrcContext *ctx = tiler->ctx;
  size_t count = end - first, large_count = 0;
  for (size_t i = first; i < end; i++) large_count += irc_can_be_nest(ctx, tiler->nests.items[i].main);
  if (large_count < 2) {
    for (size_t i = first; i < end; i++) IRC_TRY(replace_nest(tiler, tiler->nests.items[i], NULL));
    return IRC_OK;
  }

  IrcFootprint *footprints = IRC_NEW_ARRAY(&ctx->scratch, IrcFootprint, count);
  for (size_t i = 0; i < count; i++) footprints[i] = irc_footprint(ctx, tiler->nests.items[first + i]);
  IrcGroup **groups = irc_choose_groups(ctx, footprints, count, first, &tiler->users);

  bool *is_grouped = IRC_NEW_ARRAY(&ctx->scratch, bool, count);
  for (size_t i = 0; i < count; i++)
    for (size_t member = 0; groups[i] && member < groups[i]->members.count; member++) is_grouped[i - member] = true;

  for (size_t i = 0; i < count; i++) {
    IrcArenaMark mark = irc_arena_mark(&ctx->scratch);
    if (groups[i]) replace_group(tiler, groups[i]);
    if (!is_grouped[i]) IRC_TRY(replace_nest(tiler, footprints[i].stages, &footprints[i].nest));
    irc_arena_release(&ctx->scratch, mark);
  }
  return IRC_OK;
}

static IrcStatus replace_nests(Tiler *tiler) {
  for (size_t first = 0, end; first < tiler->nests.count; first = end) {
    end = first + 1;
    while (end < tiler->nests.count && are_neighbours(tiler->nests.items[end - 1], tiler->nests.items[end])) end++;

    IrcArenaMark mark = irc_arena_mark(&tiler->ctx->scratch);
    IRC_TRY(replace_run(tiler, first, end));
    irc_arena_release(&tiler->ctx->scratch, mark);
  }
  return IRC_OK;
}

IrcStatus irc_tile_linalg(IrcContext *ctx, IrcOp *module) {
  if (!irc_may_have_op(ctx, IRC_OP_LINALG_GENERIC)) return IRC_OK;

  IrcArena arena = irc_arena(ctx->heap);
  IrcTable empty = {.arena = &arena};
  Tiler tiler = {ctx, &arena, .numbers = empty, .users = empty, .kernels = empty, .packed_weights = empty};
  precompute_factors(&tiler, module);
  find_nests(&tiler, module);
  find_private_buffers(&tiler, module);

  IrcStatus status = replace_nests(&tiler);
  irc_arena_free(&arena);
  return status;
}

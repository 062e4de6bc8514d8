// The constructs whose regions run in place, on a thread that reaches them.
#include "compiler/dialect/func_ops.h"
#include "compiler/lower/omp/lowering.h"

static void barrier_unless_nowait(IrcBuilder *b, const IrcOp *op) {
  if (!irc_find_attr(op, "nowait")) irc_omp_standalone(b, "barrier");
}

static IrcStatus run_at(IrcBuilder *b, IrcBuilder inside, IrcOp *op) {
  irc_omp_inline(&inside, op->regions[0], IRC_NO_VALUES);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// The sections are the iterations of a loop.
IrcStatus irc_omp_lower_sections(IrcBuilder *b, IrcOp *op) {
  IrcOps sections = {0};
  IRC_FOR_OPS(section, irc_omp_sections_region(op)->first) {
    if (section->id == IRC_OP_OMP_SECTION) IRC_PUSH(&b->ctx->scratch, &sections, section);
  }

  IrcOmpSharing sharing = irc_omp_privatize(b, NULL, op);
  if (irc_omp_sections_private_needs_barrier(op)) irc_omp_standalone(b, "barrier");

  IrcValue *zero = irc_const_index(b, 0);
  IrcValue *count = irc_const_index(b, (int64_t)sections.count);
  IrcBuilder loop = irc_omp_enter_shared_loop(b, (IrcPragma){.text = "for schedule(dynamic) nowait"}, zero, count);
  for (size_t i = 0; i < sections.count; i++) {
    IrcValue *number = irc_const_index(&loop, (int64_t)i);
    IrcBuilder inside =
        irc_omp_enter_if(&loop, irc_arith_cmpi(&loop, loop.block->arguments.items[0], number, IRC_CMPI_EQ));
    irc_omp_inline(&inside, irc_omp_section_region(sections.items[i]), sharing.arguments);
  }

  irc_omp_reduce(b, &sharing);
  barrier_unless_nowait(b, op);
  irc_omp_release(b, &sharing);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

static IrcValue *pointer_at(IrcBuilder *b, IrcValue *list, size_t position) {
  return irc_llvm_getelementptr(b, list, IRC_NO_VALUES, IRC_INTS((int64_t)position), list->type, list->type);
}

static void call_copy(IrcBuilder *b, const IrcOp *function, IrcValue *to, IrcValue *from) {
  const IrcAttr *callee = irc_symbol_attr(b->ctx, irc_symbol_name(function));
  IrcTypes results = irc_signature(function)->results;
  if (function->id == IRC_OP_LLVM_FUNC)
    irc_llvm_call_set_callee(b->ctx, irc_llvm_call(b, IRC_VALUES(to, from), results), callee);
  else irc_func_call(b, IRC_VALUES(to, from), callee, results);
}

// Each thread lists the addresses of its variables. The one whose list is chosen runs the region, and the others then
// copy from it.
static IrcStatus lower_copyprivate(IrcBuilder *b, IrcOp *op) {
  IrcContext *ctx = b->ctx;
  IrcValues variables = irc_omp_single_copyprivate_vars(op);
  const IrcType *pointer = irc_llvm_default_pointer_type(ctx);
  for (size_t i = 0; i < variables.count; i++)
    if (variables.items[i]->type != pointer)
      return irc_op_error(ctx, op, "cannot be compiled: the variables of 'copyprivate' must be of type !llvm.ptr");

  IrcBuilder start = irc_omp_frame_start(b);
  IrcValue *count = irc_const_int(&start, irc_i64_type(ctx), (int64_t)variables.count);
  IrcValue *own = irc_llvm_alloca(&start, count, pointer, pointer);
  for (size_t i = 0; i < variables.count; i++) irc_llvm_store(b, variables.items[i], pointer_at(b, own, i));
  IrcValue *chosen = irc_call_runtime(b, "irc_omp_choose", IRC_VALUES(own), pointer);

  IrcBuilder source = irc_omp_enter_if(b, irc_llvm_icmp(b, chosen, own, IRC_CMPI_EQ));
  irc_omp_run_privately(&source, NULL, op);
  irc_omp_standalone(b, "barrier");

  IrcBuilder others = irc_omp_enter_if(b, irc_llvm_icmp(b, chosen, own, IRC_CMPI_NE));
  for (size_t i = 0; i < variables.count; i++) {
    IrcValue *from = irc_llvm_load(&others, pointer_at(&others, chosen, i), pointer);
    call_copy(&others, irc_omp_declaration(ctx, op, "copyprivate_syms", i), variables.items[i], from);
  }
  irc_omp_standalone(b, "barrier");
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// And omp.workshare.
IrcStatus irc_omp_lower_single(IrcBuilder *b, IrcOp *op) {
  if (irc_omp_operands(op, "copyprivate_vars").count) return lower_copyprivate(b, op);

  IrcBuilder inside =
      irc_omp_enter_directive(b, (IrcPragma){.text = irc_find_attr(op, "nowait") ? "single nowait" : "single"});
  irc_omp_run_privately(&inside, NULL, op);
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

// And omp.master, and omp.workdistribute, which is the same for teams.
IrcStatus irc_omp_lower_masked(IrcBuilder *b, IrcOp *op) {
  const IrcType *i64 = irc_i64_type(b->ctx);
  IrcValue *filter = irc_omp_operand(op, "filtered_thread_id");
  IrcValue *wanted = filter ? irc_convert_int(b, filter, i64, true) : irc_const_int(b, i64, 0);
  IrcValue *own = irc_omp_ask(b, op->id == IRC_OP_OMP_WORKDISTRIBUTE ? "get_team_num" : "get_thread_num", i64);
  return run_at(b, irc_omp_enter_if(b, irc_arith_cmpi(b, own, wanted, IRC_CMPI_EQ)), op);
}

// An identifier that no macro has, and that differs for different symbols.
static const char *lock_name(IrcContext *ctx, IrcStr symbol) {
  IrcText name = irc_text(ctx->heap);
  irc_put(&name, "lock_");
  for (size_t i = 0; i < symbol.length; i++) {
    char c = symbol.data[i];
    if (irc_is_digit(c) || (c >= 'a' && c <= 'z') || c == '_') irc_put_char(&name, c);
    else irc_putf(&name, "X%02x", (unsigned char)c);
  }
  return irc_text_finish(&name, &ctx->scratch).data;
}

IrcStatus irc_omp_lower_critical(IrcBuilder *b, IrcOp *op) {
  const IrcAttr *name = irc_omp_critical_name(op);
  IrcPragma pragma = {.text = "critical"};
  if (name) pragma.text = irc_format(&b->ctx->scratch, "critical(%s)", lock_name(b->ctx, IRC_LAST(name->items)->bytes));
  return run_at(b, irc_omp_enter_directive(b, pragma), op);
}

// The iterations of a simd loop are in order anyway.
IrcStatus irc_omp_lower_ordered_region(IrcBuilder *b, IrcOp *op) {
  if (irc_omp_ordered_region_par_level_simd(op) && !(op->note & IRC_OMP_IN_ORDERED_LOOP)) return run_at(b, *b, op);
  return run_at(b, irc_omp_enter_directive(b, (IrcPragma){.text = "ordered"}), op);
}

// The tasks combine their copies straight into the originals.
IrcStatus irc_omp_lower_taskgroup(IrcBuilder *b, IrcOp *op) {
  IrcBuilder inside = irc_omp_enter_directive(b, (IrcPragma){.text = "taskgroup"});
  irc_omp_inline(&inside, irc_omp_taskgroup_region(op), irc_omp_taskgroup_task_reduction_vars(op));
  return irc_lowered_to(b, op, IRC_NO_VALUES);
}

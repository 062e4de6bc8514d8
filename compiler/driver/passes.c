#include "compiler/driver/passes.h"

#include "compiler/lower/passes.h"
#include "compiler/lower/py/passes.h"
#include "compiler/rewrite/canonicalize.h"
#include "compiler/transform/passes.h"

static const IrcPassInfo CORE_PASSES[] = {
    {"canonicalize", irc_canonicalize, "folds constants and simplifies ops, branches and loops"},
    {"sccp", irc_propagate_constants, "propagates constants through loops, branches and calls"},
    {"cse", irc_cse, "merges equal computations"},
    {"dce", irc_dce, "removes unused ops, blocks, block arguments and loop-carried values"},
    {"symbol-dce", irc_symbol_dce, "removes unused private functions and globals"},
    {"dead-arguments", irc_dead_arguments, "removes unused arguments and results of private functions"},
    {"inline", irc_inline, "inlines small functions"},
    {"specialize", irc_specialize, "gives the module's own calls a private copy of a public kernel"},
    {"infer-noalias", irc_infer_noalias, "marks the memref arguments that can be restrict"},
    {"licm", irc_licm, "moves invariant computations out of loops"},
    {"forward-stores", irc_forward_stores, "replaces loads by values that were just stored or loaded"},
    {"mem2reg", irc_mem2reg, "turns small local buffers into values"},
    {"promote-reductions", irc_promote_reductions, "keeps an element that a loop updates in a variable"},
    {"split-sums", irc_split_sums, "deals a sum of floats that may be reordered out among partial sums"},
    {"prefetch-columns", irc_prefetch_columns, "prefetches the wide columns that a scan reads behind a filter"},
    {"fuse-elementwise", irc_fuse_elementwise, "fuses elementwise ops on tensors into their users"},
    {"optimize-loops", irc_optimize_loops, "reorders nests of loops, and gives them threads"},
    {"tile-linalg", irc_tile_linalg, "schedules linalg.generic on memrefs as kernels"},
    {"approximate-math", irc_approximate_math, "uses exp, log, tanh and erf that vectorise, under --fp=fast"},
    {"flatten-modules", irc_flatten_modules, "moves the symbols of nested modules to the outermost"},
    {"lower-ml-program", irc_lower_ml_program, "ml_program to func, memref and bufferization"},
    {"lower-llvm", irc_lower_llvm, "llvm to func, cf, arith, math, vector, tuples and low"},
    {"check-support", irc_check_support, "refuses the types and ops that cannot be compiled"},
    {"lower-runner-functions", irc_lower_runner_functions, "defines printMemrefF32 and its kin"},
    {"lower-vector-masks", irc_lower_vector_masks, "gives the mask of a vector.mask to the op inside it"},
    {"generalize-linalg", irc_generalize_linalg, "named linalg ops, and arithmetic on tensors, to linalg.generic"},
    {"expand-tensor", irc_expand_tensor, "compound tensor ops to simple ones and linalg.generic"},
    {"lower-affine", irc_lower_affine, "affine to scf, memref and arith"},
    {"add-checks", irc_add_checks, "asserts bounds, divisors and casts, for --checks"},
    {"check-entries", irc_check_entries, "refuses the public functions that --arena cannot give bare pointers"},
    {"expand-arith", irc_expand_arith, "index to arith, and compound ops to simple ones"},
    {"expose-writes", irc_expose_writes, "materialize_in_destination into a to_tensor to a write of its memref"},
    {"pin-borrows", irc_pin_borrows, "keeps optimisations from the functions that write a memref under a to_tensor"},
    {"bufferize", irc_bufferize, "tensors to memrefs, updated in place where that is safe, and freed"},
    {"lower-linalg", irc_lower_linalg, "linalg.generic to plain loops"},
    {"lower-parallel", irc_lower_parallel, "scf.parallel and scf.forall to scf.for"},
    {"lower-vectors", irc_lower_vectors, "vectors to SIMD pieces, and to loops over arrays"},
    {"normalize-loops", irc_normalize_loops, "counts the trips of loops whose variable could overflow"},
    {"lower-io", irc_lower_io, "vector.print and cf.assert to calls of the runtime"},
    {"reuse-buffers", irc_reuse_buffers, "packs the large temporaries of straight code into one allocation"},
    {"plan-arena", irc_plan_arena, "puts buffers in the caller's workspace and outputs, for --arena"},
    {"check-no-heap", irc_check_no_heap, "refuses what would still call malloc or free, for --arena"},
    {"lower-aggregates", irc_lower_aggregates, "memrefs and complex numbers to scalars and pointers"},
    {"lower-narrow-floats", irc_lower_narrow_floats, "arithmetic on floats below 32 bits to f32"},
    {0},
};

const IrcStage irc_stages[] = {
    {IRC_ALWAYS,
     "symbol-dce,lower-ml-program,lower-llvm,check-support,lower-vector-masks,generalize-linalg,expand-tensor,"
     "lower-affine"},
    {IRC_FOR_CHECKS, "add-checks"},
    {IRC_FOR_ARENA, "check-entries"},
    {IRC_ALWAYS, "expand-arith,expose-writes"},
    {IRC_WITHOUT_CHOSEN_PASSES, "pin-borrows"},
    {IRC_TO_OPTIMIZE_LINALG, "canonicalize,inline,symbol-dce,canonicalize,cse,fuse-elementwise,canonicalize"},
    {IRC_ALWAYS, "bufferize,lower-runner-functions"},
    {IRC_TO_OPTIMIZE,
     "mem2reg,canonicalize,inline,specialize,symbol-dce,infer-noalias,sccp,canonicalize,licm,cse,dce,optimize-loops"},
    {IRC_TO_OPTIMIZE_LINALG, "cse,tile-linalg"},
    {IRC_ALWAYS, "lower-linalg"},
    {IRC_TO_OPTIMIZE_LINALG, "canonicalize,mem2reg,licm,cse"},
    {IRC_TO_OPTIMIZE, "promote-reductions,forward-stores,prefetch-columns,split-sums"},
    {IRC_ALWAYS, "lower-parallel,lower-vectors,normalize-loops,lower-io"},
    {IRC_TO_OPTIMIZE_HEAP, "reuse-buffers"},
    {IRC_FOR_ARENA, "plan-arena,symbol-dce"},
    {IRC_ALWAYS, "lower-aggregates,lower-narrow-floats"},
    {IRC_TO_OPTIMIZE, "sccp,canonicalize,cse,dead-arguments,approximate-math"},
    // C compilers warn about what is unused.
    {IRC_ALWAYS, "dce,symbol-dce"},
    {IRC_FOR_ARENA, "check-no-heap"},
    {0},
};

const IrcPassInfo *const irc_pass_lists[] = {CORE_PASSES, irc_py_passes, NULL};

const IrcPassInfo *irc_find_pass(IrcStr name) {
  for (const IrcPassInfo *const *list = irc_pass_lists; *list; list++)
    for (const IrcPassInfo *pass = *list; pass->name; pass++)
      if (irc_str_is(name, pass->name)) return pass;
  return NULL;
}

#define UP_TO_GENERICS "flatten-modules,lower-ml-program,lower-llvm,check-support,lower-vector-masks,generalize-linalg"
#define BEFORE_BUFFERIZE UP_TO_GENERICS ",expand-tensor,lower-affine"

const char *irc_prerequisites_of(IrcStr name) {
  if (irc_str_is(name, "lower-llvm")) return "flatten-modules";
  if (irc_str_is(name, "add-checks")) return UP_TO_GENERICS;
  if (irc_str_is(name, "bufferize")) return BEFORE_BUFFERIZE ",expose-writes";
  if (irc_str_is(name, "lower-linalg")) return BEFORE_BUFFERIZE ",bufferize";
  if (irc_str_is(name, "lower-vectors")) return BEFORE_BUFFERIZE ",bufferize,lower-linalg,lower-parallel";
  if (irc_str_is(name, "lower-aggregates"))
    return "flatten-modules,lower-llvm,check-support,lower-affine,lower-parallel";
  return irc_str_is(name, "lower-narrow-floats") ? "expand-arith" : "";
}

IrcStr irc_first_unknown_pass(const char *list) {
  for (IrcStr rest = irc_str(list); rest.length;) {
    IrcStr name = irc_str_split(&rest, ',');
    if (!irc_find_pass(name)) return name;
  }
  return (IrcStr){0};
}

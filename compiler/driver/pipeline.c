#include "compiler/driver/pipeline.h"

#include "compiler/driver/storage_report.h"
#include "compiler/emit/emit.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/passes.h"
#include "compiler/lower/py/passes.h"
#include "compiler/rewrite/canonicalize.h"
#include "compiler/transform/passes.h"

static IrcStatus keep_entry_point(IrcContext *ctx, IrcOp *module) {
  IrcOp *entry = irc_entry_point(ctx, module);
  if (entry) entry->attrs[IRC_SYM_VISIBILITY] = NULL;
  return IRC_OK;
}

const IrcStep irc_pipeline[] = {
    // Clean-ups, which run at several levels.
    {"canonicalize", irc_canonicalize, "folds constants and simplifies ops, branches and loops", .when = IRC_ONLY_AGAIN,
     .is_local = true},
    {"sccp", irc_propagate_constants, "propagates constants through loops, branches and calls", .when = IRC_ONLY_AGAIN},
    {"cse", irc_cse, "merges equal computations", .when = IRC_ONLY_AGAIN, .is_local = true},
    {"dce", irc_dce, "removes unused ops, blocks, block arguments and loop-carried values", .when = IRC_ONLY_AGAIN,
     .is_local = true},
    {"symbol-dce", irc_symbol_dce, "removes unused private functions and globals", .when = IRC_ONLY_AGAIN},
    {"inline", irc_inline, "inlines small functions", .takes = IRC_LEVEL_NAMED_OPS, .when = IRC_ONLY_AGAIN},
    {"licm", irc_licm, "moves invariant computations out of loops", .when = IRC_ONLY_AGAIN, .is_local = true},
    {"mem2reg", irc_mem2reg, "turns small local buffers into values", .when = IRC_ONLY_AGAIN},

    // Front ends to the core dialects.
    {"flatten-modules", irc_flatten_modules, "moves the symbols of nested modules to the outermost",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"separate-rounding-modes", irc_separate_rounding_modes, "float ops with a rounding mode to low.directed",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"py-prepare", irc_py_prepare, "removes unreachable py functions, and turns unwind edges into branches",
     .needs_earlier = true, .when = IRC_WITH_PY},
    {.again = "canonicalize,cse", .when = IRC_TO_OPTIMIZE | IRC_WITH_PY},
    {.again = "dce", .when = IRC_WITH_PY},
    {"py-own-keywords", irc_py_own_keywords, "gives a Python function that may fill its empty **kwargs a new dict",
     .when = IRC_WITH_PY},
    {"py-specialize", irc_py_specialize, "specialises and inlines Python functions, behind guards on likely types",
     .needs_earlier = true, .when = IRC_TO_OPTIMIZE | IRC_WITH_PY},
    {"py-stack-objects", irc_py_stack_objects, "moves Python objects that do not escape to the stack",
     .when = IRC_TO_OPTIMIZE | IRC_WITH_PY},
    {"lower-py", irc_lower_py, "py and pyMem to static data and calls of the runtime, with roots",
     .needs_earlier = true, .when = IRC_WITH_PY},
    {"keep-entry-point", keep_entry_point, "makes @main public, since C's main calls it", .when = IRC_FOR_C},
    {.again = "symbol-dce", .when = IRC_FOR_C},
    {"name-arguments", irc_name_arguments, "names the arguments of public functions as their locations do",
     .takes = IRC_LEVEL_FRONT_ENDS, .when = IRC_FOR_C},
    {"lower-shape", irc_lower_shape, "shape to arithmetic on indices, and tensors of them",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"lower-quantized", irc_lower_quantized, "quant, and quantised types, to stablehlo on integers and floats",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"lower-stablehlo", irc_lower_stablehlo, "stablehlo and chlo to linalg, tensor and scf, with shapes refined",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"lower-tosa-layers", irc_lower_tosa_layers, "as lower-tosa, but gives each int8 layer to a kernel of the runtime",
     .takes = IRC_LEVEL_FRONT_ENDS, .when = IRC_TO_OPTIMIZE},
    {"lower-tosa", irc_lower_tosa, "tosa to linalg, tensor and scf, with shapes refined",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"lower-ml-program", irc_lower_ml_program, "ml_program to func, memref and bufferization",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"lower-omp", irc_lower_omp, "omp to functions, and directives that become pragmas", .needs_earlier = true},
    {"lower-llvm", irc_lower_llvm, "llvm to func, cf, arith, math, vector, tuples and low", .needs_earlier = true},
    {"lower-async", irc_lower_async, "async to coroutines, and calls of the runtime", .needs_earlier = true},
    {"lower-wide-floats", irc_lower_wide_floats, "scalars of f80 and f128 to calls of the runtime",
     .needs_earlier = true},
    {"name-results", irc_name_results, "names the results of public functions, by jax.result_info or locations",
     .takes = IRC_LEVEL_FRONT_ENDS, .when = IRC_FOR_C},
    {"check-support", irc_check_support, "refuses the types and ops that cannot be compiled", .needs_earlier = true,
     .leaves = IRC_LEVEL_NAMED_OPS},

    // Named and compound ops to linalg.generic, simple tensor ops and scf.
    {"lower-vector-masks", irc_lower_vector_masks, "gives the mask of a vector.mask to the op inside it",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"generalize-linalg", irc_generalize_linalg, "named linalg ops, and arithmetic on tensors, to linalg.generic",
     .takes = IRC_LEVEL_FRONT_ENDS, .when = IRC_WITH_NAMED_OPS},
    {"lower-sparse", irc_lower_sparse, "sparse tensors to their arrays, and to loops over what they store",
     .needs_earlier = true},
    {"expand-tensor", irc_expand_tensor, "compound tensor ops to simple ones and linalg.generic",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"lower-affine", irc_lower_affine, "affine to scf, memref and arith", .leaves = IRC_LEVEL_TENSORS},

    // Tensors. Checks come before any optimisation, so that every level reports the same faults.
    {"add-checks", irc_add_checks, "asserts bounds, divisors and casts, for --checks", .takes = IRC_LEVEL_TENSORS,
     .when = IRC_FOR_CHECKS},
    {"check-entries", irc_check_entries, "refuses the public functions that --arena cannot give bare pointers",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_FOR_ARENA},
    {"expand-arith", irc_expand_arith, "index to arith, and compound ops to simple ones", .takes = IRC_LEVEL_TENSORS},
    {"expose-writes", irc_expose_writes, "materialize_in_destination into a to_tensor to a write of its memref",
     .takes = IRC_LEVEL_TENSORS},
    {"pin-borrows", irc_pin_borrows, "keeps optimisations from the functions that write a memref under a to_tensor",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_WITHOUT_CHOSEN_PASSES},
    {.again = "canonicalize,inline,symbol-dce,canonicalize,cse", .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"fuse-elementwise", irc_fuse_elementwise, "fuses elementwise ops on tensors into their users",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"hoist-invariants", irc_hoist_invariants, "computes ahead what does not change in some loops of a linalg.generic",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"evaluate-constants", irc_evaluate_constants, "runs at translation time the linalg ops on constants",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"narrow-factors", irc_narrow_factors, "makes a product of widened bytes read the bytes",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"fold-scales", irc_fold_scales, "folds batch norm into the weights before it, under --fp=fast",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {.again = "canonicalize,fuse-elementwise", .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"choose-layouts", irc_choose_layouts, "puts the channels innermost in the tensors between convolutions",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {.again = "canonicalize", .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"stream-layers", irc_stream_layers, "runs int8 layers in turns, a row at a time, where that saves workspace",
     .takes = IRC_LEVEL_TENSORS, .when = IRC_TO_OPTIMIZE | IRC_FOR_ARENA},
    {"bufferize", irc_bufferize, "tensors to memrefs, updated in place where that is safe, and freed",
     .takes = IRC_LEVEL_TENSORS, .needs_earlier = true},
    {"lower-runner-functions", irc_lower_runner_functions, "defines printMemrefF32 and its kin",
     .takes = IRC_LEVEL_TENSORS, .needs_earlier = true, .leaves = IRC_LEVEL_BUFFERS},

    // Buffers.
    {.again = "mem2reg,canonicalize,inline", .when = IRC_TO_OPTIMIZE},
    {"specialize", irc_specialize, "gives the module's own calls a private copy of a public kernel",
     .when = IRC_TO_OPTIMIZE},
    {.again = "symbol-dce", .when = IRC_TO_OPTIMIZE},
    {"infer-noalias", irc_infer_noalias, "marks the memref arguments that can be restrict", .when = IRC_TO_OPTIMIZE},
    {.again = "sccp,canonicalize,licm,cse,dce", .when = IRC_TO_OPTIMIZE},
    {"optimize-loops", irc_optimize_loops, "reorders nests of loops, and gives them threads",
     .takes = IRC_LEVEL_BUFFERS, .when = IRC_TO_OPTIMIZE, .is_local = true},
    {.again = "cse", .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"tile-linalg", irc_tile_linalg, "schedules linalg.generic on memrefs as kernels", .takes = IRC_LEVEL_BUFFERS,
     .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"outline-layers", irc_outline_layers, "makes each int8 layer a kernel", .takes = IRC_LEVEL_BUFFERS,
     .when = IRC_TO_OPTIMIZE},
    {"lower-linalg", irc_lower_linalg, "linalg.generic to plain loops", .takes = IRC_LEVEL_BUFFERS,
     .leaves = IRC_LEVEL_LOOPS},

    // Loops.
    {.again = "canonicalize,mem2reg,licm,cse", .when = IRC_TO_OPTIMIZE | IRC_WITH_LINALG},
    {"promote-reductions", irc_promote_reductions, "keeps an element that a loop updates in a variable",
     .when = IRC_TO_OPTIMIZE, .is_local = true},
    {"forward-stores", irc_forward_stores, "replaces loads by values that were just stored or loaded",
     .when = IRC_TO_OPTIMIZE, .is_local = true},
    {"prefetch-columns", irc_prefetch_columns, "prefetches the wide columns that a scan reads behind a filter",
     .when = IRC_TO_OPTIMIZE, .is_local = true},
    {"split-sums", irc_split_sums, "deals a sum of floats that may be reordered out among partial sums",
     .when = IRC_TO_OPTIMIZE, .is_local = true},
    {"lower-parallel", irc_lower_parallel, "scf.parallel and scf.forall to scf.for", .takes = IRC_LEVEL_LOOPS},
    {"lower-vectors", irc_lower_vectors, "vectors to SIMD pieces, and to loops over arrays", .takes = IRC_LEVEL_LOOPS,
     .needs_earlier = true},
    {"normalize-loops", irc_normalize_loops, "counts the trips of loops whose variable could overflow",
     .takes = IRC_LEVEL_FRONT_ENDS},
    {"lower-io", irc_lower_io, "vector.print and cf.assert to calls of the runtime", .takes = IRC_LEVEL_LOOPS,
     .needs_earlier = true, .leaves = IRC_LEVEL_AGGREGATES},

    // Memory is planned, and aggregates are split.
    {"report-layers", irc_report_layers, "lists the layers, their work and their live bytes, for --report",
     .takes = IRC_LEVEL_AGGREGATES, .when = IRC_FOR_REPORT},
    {"reuse-buffers", irc_reuse_buffers, "packs the temporaries of a call into one allocation",
     .takes = IRC_LEVEL_AGGREGATES, .when = IRC_TO_OPTIMIZE | IRC_WITH_TENSORS_OR_LINALG | IRC_FOR_HEAP},
    {"guard-donations", irc_guard_donations, "refuses donated arguments that overlap others, for --in-place",
     .takes = IRC_LEVEL_AGGREGATES},
    {"plan-arena", irc_plan_arena, "puts buffers in the caller's workspace and outputs, for --arena",
     .takes = IRC_LEVEL_AGGREGATES, .when = IRC_FOR_ARENA},
    {.again = "symbol-dce", .when = IRC_FOR_ARENA},
    {"report-workspace", irc_report_workspace, "gives the size of the planned memory, for --report",
     .takes = IRC_LEVEL_AGGREGATES, .when = IRC_FOR_REPORT},
    {"add-profile", irc_add_profile, "times each layer, for --profile", .takes = IRC_LEVEL_AGGREGATES,
     .when = IRC_FOR_PROFILE},
    {"lower-aggregates", irc_lower_aggregates, "memrefs and complex numbers to scalars and pointers",
     .takes = IRC_LEVEL_AGGREGATES, .leaves = IRC_LEVEL_SCALARS},

    // Scalars. C compilers warn about what is unused, so that goes at every level.
    {"lower-narrow-floats", irc_lower_narrow_floats, "arithmetic on floats below 32 bits to f32",
     .takes = IRC_LEVEL_SCALARS},
    {.again = "sccp,canonicalize,cse", .when = IRC_TO_OPTIMIZE},
    {"dead-arguments", irc_dead_arguments, "removes unused arguments and results of private functions",
     .when = IRC_TO_OPTIMIZE},
    {"approximate-math", irc_approximate_math,
     "uses exp, log, tanh, erf and erfc that vectorise, where that is allowed", .when = IRC_TO_OPTIMIZE},
    {"cut-functions", irc_cut_functions, "cuts long runs of calls into functions that are quick to compile",
     .takes = IRC_LEVEL_SCALARS, .when = IRC_TO_OPTIMIZE | IRC_WITH_TENSORS_OR_LINALG},
    {.again = "dce,symbol-dce"},
    {"separate-teams", irc_separate_teams, "moves the start of a kernel's threads to its calls",
     .takes = IRC_LEVEL_SCALARS},
    {"check-no-heap", irc_check_no_heap, "refuses what would still call malloc or free, for --arena",
     .takes = IRC_LEVEL_SCALARS, .when = IRC_FOR_ARENA},
    {"report-storage", irc_report_storage, "bounds the stack and counts the constants, for --report",
     .takes = IRC_LEVEL_SCALARS, .when = IRC_FOR_REPORT},
};

const size_t irc_pipeline_length = IRC_COUNT(irc_pipeline);

const IrcStep *irc_find_pass(IrcStr name) {
  for (const IrcStep *step = irc_pipeline; step < irc_pipeline + irc_pipeline_length; step++)
    if (step->run && irc_str_is(name, step->name)) return step;
  return NULL;
}

IrcStr irc_first_unknown_pass(const char *list) {
  for (IrcStr rest = irc_str(list); rest.length;) {
    IrcStr name = irc_str_split(&rest, ',');
    if (!irc_find_pass(name)) return name;
  }
  return (IrcStr){0};
}

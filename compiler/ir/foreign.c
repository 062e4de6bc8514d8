#include "compiler/ir/foreign.h"

#define LOWER_WITH "lower it first with: "
#define ONLY_CPUS "irc compiles for CPUs, so give it the module from before the passes that map it to a GPU"
#define FROM_BEFORE_IREE "it is IREE's own, so give irc the module that was given to iree-compile"

// IREE and LingoDB both have a dialect named util. These start the names that only IREE's has.
static const char *const IREE_UTIL[] = {
    "util.global",
    "util.initializer",
    "util.func",
    "util.call",
    "util.return",
    "util.optimization_barrier",
    "util.do_not_optimize",
    "util.unfoldable_constant",
    "util.assume",
    "util.list",
    "util.null",
    "util.buffer.",
};
static const char IREE_UTIL_ADVICE[] =
    "this is IREE's util dialect, and irc has only LingoDB's; export the model without IREE, by jax.export or "
    "torch_mlir.fx.export_and_import, or write ml_program.global, ml_program.global_load and func.func in place of "
    "util.global, util.global.load and util.func";

static const struct {
  const char *dialect, *advice;
} FOREIGN[] = {
    {"acc", LOWER_WITH "mlir-opt --convert-openacc-to-scf"},
    {"mhlo", "export the model as StableHLO, or convert it with: mlir-hlo-opt --hlo-legalize-to-stablehlo"},
    {"vhlo", "irc reads VHLO as bytecode, so give it the portable artifact that this text was printed from"},
    {"tf",
     "export the model as StableHLO: tf.function(model, jit_compile=True)"
     ".experimental_get_compiler_ir(example)(stage=\"stablehlo\")"},
    {"tfl", "convert the .tflite file with: tosa-converter-for-tflite model.tflite --text -o model.mlir"},
    {"flow", FROM_BEFORE_IREE},
    {"stream", FROM_BEFORE_IREE},
    {"hal", FROM_BEFORE_IREE},
    {"iree_linalg_ext", FROM_BEFORE_IREE},
    {"torch", LOWER_WITH "torch-mlir-opt --torch-backend-to-linalg-on-tensors-backend-pipeline, or export the model "
                         "with output_type=\"linalg-on-tensors\""},
    {"tm_tensor", LOWER_WITH "torch-mlir-opt --tm-tensor-bufferize --tm-tensor-to-loops"},
    {"onnx", LOWER_WITH "onnx-mlir-opt --shape-inference --convert-onnx-to-krnl --convert-krnl-to-affine"},
    {"krnl", LOWER_WITH "onnx-mlir-opt --convert-krnl-to-affine"},
    {"pyHIR", LOWER_WITH "pylir-opt prog.hir.mlir --pylir-optimize -o prog.mlir"},
    {"transform",
     "it is part of a schedule, which irc does not need; remove that with: "
     "mlir-opt --test-transform-dialect-erase-schedule (after --transform-interpreter, to apply it)"},
    {"gpu", ONLY_CPUS},
    {"nvgpu", ONLY_CPUS},
    {"nvvm", ONLY_CPUS},
    {"amdgpu", ONLY_CPUS},
    {"rocdl", ONLY_CPUS},
    {"spirv", ONLY_CPUS},
};

const char *irc_foreign_advice(IrcStr name) {
  for (size_t i = 0; i < IRC_COUNT(IREE_UTIL); i++)
    if (irc_str_starts_with(name, IREE_UTIL[i])) return IREE_UTIL_ADVICE;

  IrcStr dialect = irc_str_split(&name, '.');
  for (size_t i = 0; i < IRC_COUNT(FOREIGN); i++)
    if (irc_str_is(dialect, FOREIGN[i].dialect)) return FOREIGN[i].advice;
  return NULL;
}

#include "compiler/ir/foreign.h"

#define LOWER_WITH "lower it first with: "
#define ONLY_CPUS "irc compiles for CPUs, so give it the module from before the passes that map it to a GPU"

static const struct {
  const char *dialect, *advice;
} FOREIGN[] = {
    {"tosa", LOWER_WITH "mlir-opt --pass-pipeline='builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,"
                        "tosa-to-arith{include-apply-rescale},tosa-to-tensor,tosa-to-scf),canonicalize)'"},
    {"shape", LOWER_WITH "mlir-opt --shape-to-shape-lowering --convert-shape-constraints --convert-shape-to-std"},
    {"sparse_tensor", LOWER_WITH "mlir-opt --sparsification-and-bufferization --sparse-storage-specifier-to-llvm"},
    {"quant", LOWER_WITH "mlir-opt --lower-quant-ops --strip-func-quant-types"},
    {"acc", LOWER_WITH "mlir-opt --convert-openacc-to-scf"},
    {"mhlo", LOWER_WITH "mlir-hlo-opt --hlo-legalize-to-linalg"},
    {"torch", LOWER_WITH "torch-mlir-opt --torch-backend-to-linalg-on-tensors-backend-pipeline, or export the model "
                         "with output_type=\"linalg-on-tensors\""},
    {"tm_tensor", LOWER_WITH "torch-mlir-opt --tm-tensor-bufferize --tm-tensor-to-loops"},
    {"onnx", LOWER_WITH "onnx-mlir-opt --shape-inference --convert-onnx-to-krnl --convert-krnl-to-affine"},
    {"krnl", LOWER_WITH "onnx-mlir-opt --convert-krnl-to-affine"},
    {"pyHIR", LOWER_WITH "pylir-opt prog.hir.mlir --pylir-optimize -o prog.mlir"},
    {"transform",
     "it is part of a schedule, which irc does not need; remove that with: "
     "mlir-opt --test-transform-dialect-erase-schedule (after --transform-interpreter, to apply it)"},
    {"omp", "give irc the module from before --convert-scf-to-openmp: it writes OpenMP pragmas for scf.parallel"},
    {"gpu", ONLY_CPUS},
    {"nvgpu", ONLY_CPUS},
    {"nvvm", ONLY_CPUS},
    {"amdgpu", ONLY_CPUS},
    {"rocdl", ONLY_CPUS},
    {"spirv", ONLY_CPUS},
};

const char *irc_foreign_advice(IrcStr name) {
  IrcStr dialect = irc_str_split(&name, '.');
  for (size_t i = 0; i < IRC_COUNT(FOREIGN); i++)
    if (irc_str_is(dialect, FOREIGN[i].dialect)) return FOREIGN[i].advice;
  return NULL;
}

// Every old spelling that irc reads. They are grouped by about the last release that had them.
#include "compiler/dialect/affine_ops.h"
#include "compiler/dialect/arith_ops.h"
#include "compiler/dialect/bufferization_ops.h"
#include "compiler/dialect/linalg_ops.h"
#include "compiler/dialect/llvm_ops.h"
#include "compiler/dialect/memref_ops.h"
#include "compiler/dialect/older/older.h"
#include "compiler/dialect/scf_ops.h"
#include "compiler/dialect/stablehlo_ops.h"
#include "compiler/dialect/tensor_ops.h"
#include "compiler/dialect/vector_ops.h"

static const IrcOpUpgrade OPS[] = {
    // 16
    {"llvm.atomicrmw", &irc_llvm_atomicrmw_def, .parse = irc_parse_typed_atomic},
    {"llvm.cmpxchg", &irc_llvm_cmpxchg_def, .parse = irc_parse_typed_atomic},
    {"llvm.cond_br", &irc_llvm_cond_br_def, .adapt = irc_upgrade_cond_br},
    {"llvm.intr.abs", &irc_llvm_intr_abs_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.ctlz", &irc_llvm_intr_ctlz_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.cttz", &irc_llvm_intr_cttz_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.is.fpclass", &irc_llvm_intr_is_fpclass_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.memcpy", &irc_llvm_intr_memcpy_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.memcpy.inline", &irc_llvm_intr_memcpy_inline_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.memmove", &irc_llvm_intr_memmove_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.memset", &irc_llvm_intr_memset_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.prefetch", &irc_llvm_intr_prefetch_def, .adapt = irc_upgrade_constant_operands},
    {"llvm.intr.stackrestore", &irc_llvm_intr_stackrestore_def, .parse = irc_parse_old_address},
    {"linalg.conv_2d_ngchw_fgchw", &irc_linalg_conv_2d_ngchw_fgchw_def, .adapt = irc_upgrade_grouped_convolution},
    {"linalg.generic", &irc_linalg_generic_def, .adapt = irc_upgrade_generic},
    {"scf.foreach_thread", &irc_scf_forall_def, .adapt = irc_upgrade_foreach_thread},
    {"scf.foreach_thread.perform_concurrently", .def = &irc_scf_forall_in_parallel_def},
    // 17
    {"llvm.alloca", &irc_llvm_alloca_def, .adapt = irc_upgrade_alloca},
    {"llvm.load", &irc_llvm_load_def, .parse = irc_parse_typed_access},
    {"llvm.store", &irc_llvm_store_def, .parse = irc_parse_typed_access},
    {"llvm.mlir.null", .def = &irc_llvm_mlir_zero_def},
    {"affine.for", &irc_affine_for_def, .adapt = irc_upgrade_affine_for},
    {"arith.maxf", .def = &irc_arith_maximumf_def},
    {"arith.minf", .def = &irc_arith_minimumf_def},
    {"bufferization.copy_tensor", &irc_bufferization_materialize_in_destination_def, .parse = irc_parse_copy_tensor},
    {"memref.tensor_store", &irc_bufferization_materialize_in_destination_def, irc_parse_tensor_store,
     .adapt = irc_upgrade_tensor_store},
    {"scf.parallel", &irc_scf_parallel_def, .adapt = irc_upgrade_parallel},
    {"scf.reduce", &irc_scf_reduce_def, .parse = irc_parse_old_reduce},
    {"vector.extract", &irc_vector_extract_def, irc_parse_old_extract, .adapt = irc_upgrade_position},
    {"vector.insert", &irc_vector_insert_def, irc_parse_old_insert, .adapt = irc_upgrade_position},
    {"vector.transpose", &irc_vector_transpose_def, .adapt = irc_upgrade_transpose},
    // 18
    {"llvm.call", &irc_llvm_call_def, irc_parse_typed_call, .adapt = irc_upgrade_call},
    {"memref.expand_shape", &irc_memref_expand_shape_def, irc_parse_old_expand_shape,
     .adapt = irc_upgrade_expand_shape},
    {"tensor.expand_shape", &irc_tensor_expand_shape_def, irc_parse_old_expand_shape,
     .adapt = irc_upgrade_expand_shape},
    // 19
    {"llvm.add", &irc_llvm_add_def, .adapt = irc_upgrade_overflow_flags},
    {"llvm.sub", &irc_llvm_sub_def, .adapt = irc_upgrade_overflow_flags},
    {"llvm.mul", &irc_llvm_mul_def, .adapt = irc_upgrade_overflow_flags},
    {"llvm.shl", &irc_llvm_shl_def, .adapt = irc_upgrade_overflow_flags},
    {"llvm.trunc", &irc_llvm_trunc_def, .adapt = irc_upgrade_overflow_flags},
    {"affine.delinearize_index", &irc_affine_delinearize_index_def, .adapt = irc_upgrade_delinearize_index},
    {"bufferization.to_tensor", &irc_bufferization_to_tensor_def, .parse = irc_parse_old_to_tensor},
    {"vector.constant_mask", &irc_vector_constant_mask_def, .adapt = irc_upgrade_int_arrays},
    {"vector.multi_reduction", &irc_vector_multi_reduction_def, .adapt = irc_upgrade_int_arrays},
    {"vector.shuffle", &irc_vector_shuffle_def, .adapt = irc_upgrade_int_arrays},
    // 20
    {"llvm.getelementptr", &irc_llvm_getelementptr_def, irc_parse_typed_getelementptr,
     .adapt = irc_upgrade_getelementptr},
    {"llvm.mlir.global_ctors", &irc_llvm_mlir_global_ctors_def, .parse = irc_parse_old_structors},
    {"llvm.mlir.global_dtors", &irc_llvm_mlir_global_dtors_def, .parse = irc_parse_old_structors},
    {"bufferization.to_memref", &irc_bufferization_to_buffer_def, .parse = irc_parse_to_memref},
    {"memref.assume_alignment", &irc_memref_assume_alignment_def, .adapt = irc_upgrade_assume_alignment},
    {"linalg.matmul", &irc_linalg_matmul_def, .parse_ending = irc_parse_old_matmul_maps},
    {"linalg.pack", &irc_linalg_pack_def, .adapt = irc_read_relayout_of_memrefs},
    {"linalg.unpack", &irc_linalg_unpack_def, .adapt = irc_read_relayout_of_memrefs},
    {"tensor.pack", .def = &irc_linalg_pack_def},
    {"tensor.unpack", .def = &irc_linalg_unpack_def},
    {"linalg.winograd_filter_transform", &irc_linalg_winograd_filter_transform_def, irc_parse_old_winograd,
     .adapt = irc_upgrade_winograd},
    {"linalg.winograd_input_transform", &irc_linalg_winograd_input_transform_def, irc_parse_old_winograd,
     .adapt = irc_upgrade_winograd},
    {"linalg.winograd_output_transform", &irc_linalg_winograd_output_transform_def, irc_parse_old_winograd,
     .adapt = irc_upgrade_winograd},
    // 21
    {"llvm.intr.lifetime.start", &irc_llvm_intr_lifetime_start_def, .parse = irc_parse_old_address},
    {"llvm.intr.lifetime.end", &irc_llvm_intr_lifetime_end_def, .parse = irc_parse_old_address},
    {"linalg.map", &irc_linalg_map_def, .adapt = irc_upgrade_map},
    {"affine.parallel", &irc_affine_parallel_def, .adapt = irc_date_by_reductions,
     .reinterpret = irc_renumber_reductions},
    {"memref.atomic_rmw", &irc_memref_atomic_rmw_def, .adapt = irc_date_by_reductions,
     .reinterpret = irc_renumber_reductions},
    {"vector.splat", &irc_vector_broadcast_def, .parse = irc_parse_splat},
    {"vector.extractelement", &irc_vector_extract_def, irc_parse_old_extract, .adapt = irc_upgrade_element_position},
    {"vector.insertelement", &irc_vector_insert_def, irc_parse_old_insert, .adapt = irc_upgrade_element_position},
    {"vector.flat_transpose", &irc_vector_shape_cast_def, irc_parse_flat_matrices, .adapt = irc_upgrade_flat_transpose},
    {"vector.matrix_multiply", &irc_vector_shape_cast_def, irc_parse_flat_matrices,
     .adapt = irc_upgrade_matrix_multiply},
    // StableHLO of 2023
    {"stablehlo.broadcast", &irc_stablehlo_broadcast_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.broadcast_in_dim", &irc_stablehlo_broadcast_in_dim_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.convolution", &irc_stablehlo_convolution_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.dynamic_broadcast_in_dim", &irc_stablehlo_dynamic_broadcast_in_dim_def,
     .adapt = irc_upgrade_dense_lists},
    {"stablehlo.dynamic_conv", &irc_stablehlo_dynamic_conv_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.dynamic_slice", &irc_stablehlo_dynamic_slice_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.fft", &irc_stablehlo_fft_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.gather", &irc_stablehlo_gather_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.map", &irc_stablehlo_map_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.pad", &irc_stablehlo_pad_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.reduce", &irc_stablehlo_reduce_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.reduce_window", &irc_stablehlo_reduce_window_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.reverse", &irc_stablehlo_reverse_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.select_and_scatter", &irc_stablehlo_select_and_scatter_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.slice", &irc_stablehlo_slice_def, .adapt = irc_upgrade_dense_lists},
    {"stablehlo.transpose", &irc_stablehlo_transpose_def, .adapt = irc_upgrade_dense_lists},
    {0},
};

static const IrcCaseUpgrade CASES[] = {
    // 17
    {&irc_atomic_enum, "maxf", "maximumf"},
    {&irc_atomic_enum, "minf", "minimumf"},
    {&irc_combining_enum, "maxf", "maxnumf"},
    {&irc_combining_enum, "minf", "minnumf"},
    {0},
};

const IrcUpgrades irc_upgrades = {OPS, CASES};

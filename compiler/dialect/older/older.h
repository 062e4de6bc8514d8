// The spellings of MLIR 16 to 21, and the steps that read them. docs/older-mlir.md lists them for users.
#ifndef IRC_DIALECT_OLDER_OLDER_H
#define IRC_DIALECT_OLDER_OLDER_H

#include "compiler/ir/upgrade.h"
#include "compiler/text/parser.h"

extern const IrcUpgrades irc_upgrades;

// The pieces that most old custom forms are made of.
void irc_parse_old_operand(IrcParser *p, IrcOpDraft *op, size_t group);
// `attr-dict : type`, whose type is returned.
const IrcType *irc_parse_old_ending(IrcParser *p, IrcOpDraft *op);
void irc_set_operand_type(IrcParser *p, IrcOpDraft *op, size_t group, const IrcType *type);
void irc_set_result_type(IrcParser *p, IrcOpDraft *op, const IrcType *type);
// An array<i64> of `count` times `number`.
const IrcAttr *irc_repeated_array(IrcAssembler *a, int64_t number, size_t count);

// control_flow.c
IrcOldSyntax irc_parse_old_reduce;
IrcUpgradeStep irc_upgrade_affine_for, irc_upgrade_delinearize_index, irc_upgrade_foreach_thread, irc_upgrade_parallel,
    irc_date_by_reductions;
void irc_renumber_reductions(IrcContext *ctx, IrcOp *op);

// buffers.c
IrcOldSyntax irc_parse_old_expand_shape, irc_parse_old_to_tensor, irc_parse_to_memref, irc_parse_tensor_store,
    irc_parse_copy_tensor;
IrcUpgradeStep irc_upgrade_expand_shape, irc_upgrade_assume_alignment, irc_upgrade_tensor_store;

// llvm.c
IrcOldSyntax irc_parse_typed_access, irc_parse_typed_atomic, irc_parse_typed_call, irc_parse_typed_getelementptr,
    irc_parse_old_address, irc_parse_old_structors;
IrcUpgradeStep irc_upgrade_alloca, irc_upgrade_call, irc_upgrade_cond_br, irc_upgrade_getelementptr,
    irc_upgrade_overflow_flags, irc_upgrade_constant_operands;

// omp.c. The dialect's own parser reads the older clauses and loops.
IrcUpgradeStep irc_upgrade_reduction_regions;

// vector.c
IrcOldSyntax irc_parse_splat, irc_parse_old_extract, irc_parse_old_insert, irc_parse_flat_matrices;
IrcUpgradeStep irc_upgrade_position, irc_upgrade_element_position, irc_upgrade_transpose, irc_upgrade_flat_transpose,
    irc_upgrade_matrix_multiply;

// stablehlo.c
IrcUpgradeStep irc_upgrade_dense_lists;

// linalg.c
IrcOldSyntax irc_parse_old_matmul_maps, irc_parse_old_winograd;
IrcUpgradeStep irc_upgrade_generic, irc_upgrade_map, irc_upgrade_winograd, irc_upgrade_grouped_convolution,
    irc_read_relayout_of_memrefs;

// tosa.c
IrcUpgradeStep irc_upgrade_tosa_attrs, irc_upgrade_tosa_const, irc_upgrade_tosa_convolution,
    irc_upgrade_tosa_fully_connected, irc_upgrade_tosa_matmul, irc_upgrade_tosa_negate, irc_upgrade_tosa_avg_pool,
    irc_upgrade_tosa_mul, irc_upgrade_tosa_clamp, irc_upgrade_tosa_apply_scale, irc_upgrade_tosa_rescale,
    irc_upgrade_tosa_shapes, irc_upgrade_tosa_pad, irc_upgrade_tosa_transpose, irc_upgrade_tosa_custom,
    irc_upgrade_tosa_variable;

#endif

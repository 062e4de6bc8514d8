// An op's properties are the attributes of its row, but for the differences in this table.
#include "compiler/bytecode/layouts.h"

#include <stdlib.h>

// In `release` and before it, the ops have these changes, on top of those of the later releases. A change is -NAME for
// a property that is not there, or a name and then its kind: nothing if it is required, or one of KIND_MARKS.
static const struct {
  uint32_t release;
  const char *ops, *changes;
} DIFFERENCES[] = {
    // Dialects from outside MLIR, as of StableHLO 1.13.
    {22, "sdy.mesh", "-sym_visibility"},
    {22, "stablehlo.all_gather stablehlo.all_reduce stablehlo.reduce_scatter",
     "channel_handle? use_global_device_ids?"},
    {22, "stablehlo.all_to_all stablehlo.collective_broadcast stablehlo.collective_permute", "channel_handle?"},
    {22,
     "stablehlo.cbrt stablehlo.cosine stablehlo.exponential stablehlo.exponential_minus_one stablehlo.log "
     "stablehlo.log_plus_one stablehlo.logistic stablehlo.rsqrt stablehlo.sine stablehlo.sqrt stablehlo.tan "
     "stablehlo.tanh",
     "result_accuracy?"},
    {22, "stablehlo.dynamic_conv", "-padding"},
    {22, "stablehlo.infeed", "infeed_config? layout?"},
    {22, "stablehlo.outfeed", "outfeed_config?"},
    {22, "stablehlo.recv stablehlo.send", "channel_handle is_host_transfer? source_target_pairs?"},

    {22, "affine.linearize_index", "disjoint!"},
    {22, "arith.addf arith.subf arith.mulf arith.divf math.fma", "-roundingmode"},
    {22, "arith.extui arith.uitofp arith.index_castui", "-nonNeg"},
    {22, "linalg.contract", "indexing_maps"},
    {22, "llvm.add llvm.sub llvm.mul llvm.shl llvm.trunc", "overflowFlags|"},
    {22, "llvm.atomicrmw llvm.cmpxchg", "noalias_scopes? tbaa?"},
    {22, "llvm.br llvm.cond_br", "loop_annotation?"},
    {22, "llvm.call",
     "access_groups? alias_scopes? always_inline? convergent? fastmathFlags? inline_hint? memory_effects? "
     "no_inline? no_unwind? noalias_scopes? op_bundle_sizes op_bundle_tags? operandSegmentSizes# tbaa? "
     "will_return?"},
    {22, "llvm.call_intrinsic",
     "arg_attrs? fastmathFlags? op_bundle_sizes op_bundle_tags? operandSegmentSizes# res_attrs?"},
    {22, "llvm.comdat llvm.comdat_selector", "-sym_visibility"},
    {22, "llvm.fpext llvm.fptrunc", "-fastmathFlags"},
    {22, "llvm.func",
     "alignment? always_inline? arm_in_za? arm_inout_za? arm_locally_streaming? arm_new_za? arm_out_za? "
     "arm_preserves_za? arm_streaming? arm_streaming_compatible? convergent? denormal_fp_math? "
     "denormal_fp_math_f32? dso_local? fp_contract? frame_pointer? function_entry_count? garbageCollector? "
     "inline_hint? instrument_function_entry? instrument_function_exit? intel_reqd_sub_group_size? "
     "memory_effects? no_infs_fp_math? no_nans_fp_math? no_signed_zeros_fp_math? no_unwind? optimize_none? "
     "passthrough? personality? prefer_vector_width? reciprocal_estimates? reqd_work_group_size? section? "
     "target_cpu? target_features? tune_cpu? uwtable_kind? vec_type_hint? vscale_range? will_return? "
     "work_group_size_hint?"},
    {22, "llvm.getelementptr", "noWrapFlags|"},
    {22, "llvm.mlir.alias", "dso_local? -sym_visibility"},
    {22, "llvm.mlir.ifunc", "address_space? dso_local? -sym_visibility"},
    {22, "llvm.intr.abs", "is_int_min_poison"},
    {22, "llvm.intr.assume", "op_bundle_sizes"},
    {22, "llvm.intr.ctlz llvm.intr.cttz", "is_zero_poison"},
    {22, "llvm.intr.masked.expandload llvm.intr.masked.compressstore", "arg_attrs? res_attrs?"},
    {22, "llvm.intr.masked.load", "nontemporal?"},
    {22, "llvm.intr.memcpy llvm.intr.memmove llvm.intr.memcpy.inline llvm.intr.memset llvm.intr.memset.inline",
     "access_groups? alias_scopes? arg_attrs? noalias_scopes? res_attrs? tbaa?"},
    {22, "llvm.intr.prefetch", "cache hint rw"},
    {22, "llvm.invoke", "branch_weights? op_bundle_sizes op_bundle_tags?"},
    {22, "llvm.load llvm.store", "noalias_scopes? nontemporal? tbaa?"},
    {22, "llvm.mlir.global",
     "dbg_exprs? dso_local? externally_initialized? section? target_specific_attrs? -sym_visibility"},
    {22, "llvm.mlir.global_ctors llvm.mlir.global_dtors", "data"},
    {22, "llvm.select", "fastmathFlags?"},
    {22, "llvm.switch", "branch_weights?"},
    {22, "vector.transfer_read vector.transfer_write", "in_bounds"},

    {21, "llvm.func", "approx_func_fp_math? unsafe_fp_math? -inline_hint"},
    {21, "llvm.intr.lifetime.start llvm.intr.lifetime.end", "size"},
    {21, "llvm.intr.memcpy llvm.intr.memmove llvm.intr.memcpy.inline llvm.intr.memset llvm.intr.memset.inline",
     "-arg_attrs -res_attrs"},
    {21, "llvm.mlir.global", "-target_specific_attrs"},
    {21, "memref.load memref.store vector.load vector.store", "-alignment"},
    {21, "vector.flat_transpose", "columns rows"},
    {21, "vector.matrix_multiply", "lhs_columns lhs_rows rhs_columns"},

    {20, "cf.cond_br", "-branch_weights"},
    {20, "func.call llvm.call_intrinsic llvm.invoke", "-arg_attrs -res_attrs"},
    {20, "linalg.batch_matmul linalg.batch_reduce_matmul", "-cast -indexing_maps"},
    {20, "linalg.winograd_filter_transform linalg.winograd_input_transform linalg.winograd_output_transform",
     "m r -fmr"},
    {20, "llvm.call", "branch_weights? -always_inline -arg_attrs -inline_hint -no_inline -res_attrs"},
    {20, "llvm.func",
     "-instrument_function_entry -instrument_function_exit -prefer_vector_width -reciprocal_estimates "
     "-uwtable_kind"},
    {20, "llvm.getelementptr", "inbounds? -noWrapFlags"},
    {20, "llvm.inline_asm", "-tail_call_kind"},
    {20, "llvm.load", "-dereferenceable"},
    {20, "llvm.mlir.global_ctors llvm.mlir.global_dtors", "-data"},

    {19, "func.func func.call", "-no_inline"},
    {19, "linalg.matmul", "-indexing_maps"},
    {19, "llvm.call",
     "-convergent -memory_effects -no_unwind -op_bundle_sizes -op_bundle_tags -operandSegmentSizes "
     "-will_return"},
    {19, "llvm.call_intrinsic", "-op_bundle_sizes -op_bundle_tags -operandSegmentSizes"},
    {19, "llvm.func",
     "memory? -intel_reqd_sub_group_size -memory_effects -reqd_work_group_size -vec_type_hint "
     "-work_group_size_hint"},
    {19, "llvm.intr.masked.load", "-nontemporal"},
    {19, "llvm.invoke", "-op_bundle_sizes -op_bundle_tags"},
    {19, "llvm.load llvm.store", "-invariantGroup"},
    {19, "llvm.mlir.global", "dbg_expr? -dbg_exprs -externally_initialized"},

    {17, "affine.prefetch", "-map"},
    {17, "arith.cmpf vector.reduction", "-fastmath"},
    {17, "llvm.alloca llvm.getelementptr", "elem_type?"},
    {17, "llvm.call", "-CConv -TailCallKind -var_callee_type"},
    {17, "llvm.func",
     "-always_inline -approx_func_fp_math -arm_in_za -arm_inout_za -arm_new_za -arm_out_za -arm_preserves_za "
     "-arm_streaming_compatible -convergent -denormal_fp_math -denormal_fp_math_f32 -fp_contract "
     "-frame_pointer -no_infs_fp_math -no_inline -no_nans_fp_math -no_signed_zeros_fp_math -no_unwind "
     "-optimize_none -sym_visibility -target_cpu -target_features -tune_cpu -unsafe_fp_math -vscale_range "
     "-will_return"},
    {17, "llvm.intr.dbg.declare llvm.intr.dbg.value", "-locationExpr"},
    {17, "llvm.intr.vector.reduce.fadd llvm.intr.vector.reduce.fmul", "reassoc? -fastmathFlags"},
    {17, "llvm.invoke", "-CConv -var_callee_type"},
    {17, "llvm.load", "-invariant"},
    {17, "llvm.mlir.global", "-dbg_expr"},
    {17, "memref.expand_shape tensor.expand_shape", "-static_output_shape"},
    {17, "vector.extract vector.insert", "position -static_position"},
    {17, "vector.transfer_read vector.transfer_write", "in_bounds?"},
    {17, "vector.transpose", "transp -permutation"},
};

// By IrcPropertyKind.
static const char KIND_MARKS[] = " ?|!#";

// Up to this release the sizes of the segments come last even when they are an attribute.
enum { LAST_WITH_TRAILING_SEGMENTS = 17 };

static void remove_property(IrcProperties *layout, IrcStr name) {
  for (size_t i = 0; i < layout->count; i++)
    if (irc_str_equals(layout->items[i].name->bytes, name)) layout->items[i] = IRC_POP(layout);
}

static void set_property(IrcReader *r, IrcProperties *layout, IrcStr name, IrcPropertyKind kind) {
  remove_property(layout, name);
  IRC_PUSH(r->arena, layout, (IrcProperty){irc_string_attr(r->ctx, name), kind});
}

static IrcProperties layout_of_row(IrcReader *r, const IrcOpDef *def) {
  IrcProperties layout = {0};
  for (const IrcAttrDef *attr = def->attrs; attr != def->attrs + def->attr_count; attr++) {
    bool is_optional = attr->is_optional || attr->has_default;
    if (!attr->is_discardable)
      set_property(r, &layout, irc_str(attr->name), is_optional ? IRC_PROPERTY_OPTIONAL : IRC_PROPERTY_REQUIRED);
  }

  for (size_t i = 0; i < def->successor_count; i++)
    if (def->successors[i].segments)
      set_property(r, &layout, irc_str(def->successors[i].segments), IRC_PROPERTY_REQUIRED);
  if (def->traits & IRC_TRAIT_SEGMENTS) set_property(r, &layout, irc_str("operandSegmentSizes"), IRC_PROPERTY_SEGMENTS);
  return layout;
}

static void apply_changes(IrcReader *r, IrcProperties *layout, const char *changes) {
  for (IrcStr rest = irc_str(changes); rest.length;) {
    IrcStr change = irc_str_split(&rest, ' ');
    const char *mark = strchr(KIND_MARKS, change.data[change.length - 1]);
    if (change.data[0] == '-') remove_property(layout, irc_str_from(change, 1));
    else if (!mark) set_property(r, layout, change, IRC_PROPERTY_REQUIRED);
    else set_property(r, layout, (IrcStr){change.data, change.length - 1}, (IrcPropertyKind)(mark - KIND_MARKS));
  }
}

static int compare_properties(const void *first, const void *second) {
  const IrcProperty *a = first, *b = second;
  bool are_attrs = a->kind <= IRC_PROPERTY_OPTIONAL && b->kind <= IRC_PROPERTY_OPTIONAL;
  if (are_attrs || a->kind == b->kind) return irc_str_compare(a->name->bytes, b->name->bytes);
  return a->kind < b->kind ? -1 : 1;
}

static void make_segments_an_attr(IrcProperties layout) {
  for (size_t i = 0; i < layout.count; i++)
    if (layout.items[i].kind == IRC_PROPERTY_SEGMENTS) layout.items[i].kind = IRC_PROPERTY_REQUIRED;
}

IrcProperties irc_property_layout(IrcReader *r, IrcStr name, const IrcOpDef *def, uint32_t release) {
  IrcProperties layout = layout_of_row(r, def);
  for (size_t i = 0; i < IRC_COUNT(DIFFERENCES) && DIFFERENCES[i].release >= release; i++)
    if (irc_is_listed(DIFFERENCES[i].ops, name)) apply_changes(r, &layout, DIFFERENCES[i].changes);

  bool has_segments_attr = r->version < IRC_WITH_NATIVE_SEGMENTS;
  if (has_segments_attr && release > LAST_WITH_TRAILING_SEGMENTS) make_segments_an_attr(layout);
  if (layout.count) qsort(layout.items, layout.count, sizeof *layout.items, compare_properties);
  if (has_segments_attr) make_segments_an_attr(layout);
  return layout;
}

// The lowerings. driver/pipeline.c has their order.
#ifndef IRC_LOWER_PASSES_H
#define IRC_LOWER_PASSES_H

#include "compiler/rewrite/pass.h"

IrcPass irc_flatten_modules;
IrcPass irc_name_arguments;
IrcPass irc_name_results;
IrcPass irc_lower_quantized;
IrcPass irc_lower_stablehlo;
IrcPass irc_lower_shape;
IrcPass irc_lower_tosa;
IrcPass irc_lower_tosa_layers;
IrcPass irc_stream_layers;
IrcPass irc_outline_layers;
IrcPass irc_lower_sparse;
IrcPass irc_lower_ml_program;
IrcPass irc_lower_omp;
IrcPass irc_lower_llvm;
IrcPass irc_lower_async;
IrcPass irc_check_support;
IrcPass irc_lower_vector_masks;
IrcPass irc_generalize_linalg;
IrcPass irc_expand_tensor;
IrcPass irc_lower_affine;
IrcPass irc_add_checks;
IrcPass irc_check_entries;
IrcPass irc_separate_rounding_modes;
IrcPass irc_lower_wide_floats;
IrcPass irc_expand_arith;
IrcPass irc_pin_borrows;
IrcPass irc_expose_writes;
IrcPass irc_bufferize;
IrcPass irc_lower_runner_functions;
IrcPass irc_lower_linalg;
IrcPass irc_prefetch_columns;
IrcPass irc_lower_parallel;
IrcPass irc_lower_vectors;
IrcPass irc_normalize_loops;
IrcPass irc_lower_io;
IrcPass irc_reuse_buffers;
IrcPass irc_guard_donations;
IrcPass irc_plan_arena;
IrcPass irc_lower_aggregates;
IrcPass irc_lower_narrow_floats;
IrcPass irc_check_no_heap;
IrcPass irc_report_layers;
IrcPass irc_report_workspace;
IrcPass irc_add_profile;

// Removes unreachable blocks, and the unrealized casts that cancel, whatever type lies between them.
void irc_reconcile_casts(IrcContext *ctx, IrcOp *module);
// Turns into scf.for each scf.parallel whose scf.reduce uses a tensor, since nothing can be freed after a terminator.
IrcStatus irc_serialize_tensor_reductions(IrcContext *ctx, IrcOp *module);

#endif

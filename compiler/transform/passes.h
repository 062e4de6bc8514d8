// The optimisations. Each is in the file of its name, here or in graph/, linalg/ or loops/.
#ifndef IRC_TRANSFORM_PASSES_H
#define IRC_TRANSFORM_PASSES_H

#include "compiler/rewrite/pass.h"

IrcPass irc_propagate_constants;
IrcPass irc_cse;
IrcPass irc_dce;
IrcPass irc_symbol_dce;
IrcPass irc_dead_arguments;
IrcPass irc_inline;
IrcPass irc_specialize;
IrcPass irc_infer_noalias;
IrcPass irc_licm;
IrcPass irc_forward_stores;
IrcPass irc_mem2reg;
IrcPass irc_promote_reductions;
IrcPass irc_split_sums;
IrcPass irc_fuse_elementwise;
IrcPass irc_hoist_invariants;
IrcPass irc_evaluate_constants;
IrcPass irc_narrow_factors;
IrcPass irc_fold_scales;
IrcPass irc_choose_layouts;
IrcPass irc_optimize_loops;
IrcPass irc_tile_linalg;
IrcPass irc_cut_functions;
IrcPass irc_separate_teams;
IrcPass irc_approximate_math;

#endif

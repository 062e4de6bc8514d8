#include "compiler/dialect/omp/clauses.h"

typedef struct Clause Clause;

typedef struct {
  IrcParser *p;
  IrcOpDraft *op;
  const Clause *clause;                   // The one being read.
  IrcArguments arguments[IRC_MAX_SLOTS];  // For each operand group.
  bool has_unnamed_arguments;
} Reader;

// An op may have the clause if its row has an operand group or an attribute named `part`.
struct Clause {
  const char *keyword, *part;
  void (*read)(Reader *r);       // What is in its parentheses. Null for a flag, which has none.
  const char *spelling, *cases;  // Of its enum.
};

// The parts of the op.

static size_t group_named(const Reader *r, const char *name) { return (size_t)irc_omp_group(r->op->def, name); }

static const IrcAttr **attr_named(const Reader *r, const char *name) {
  return &r->op->attrs[irc_omp_attr_slot(r->op->def, name)];
}

static void append_to(const Reader *r, const char *name, const IrcAttr *item) {
  const IrcAttr **array = attr_named(r, name);
  IrcAttrs items = {0};
  if (*array) IRC_PUSH_ALL(&r->p->ctx->scratch, &items, (*array)->items);
  IRC_PUSH(&r->p->ctx->scratch, &items, item);
  *array = irc_array_attr(r->p->ctx, items);
}

static const IrcAttr *opaque_attr(IrcContext *ctx, const char *text) {
  return irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = irc_str(text)});
}

// The pieces that clauses are made of.

const IrcAttr *irc_omp_parse_case(IrcParser *p, const char *spelling, const char *cases) {
  IrcStr word = irc_peek_identifier(p);
  if (!irc_is_listed(cases, word)) irc_parse_error(p, p->at, "expected one of: %s", cases);
  irc_parse_identifier(p, "");

  const char *mark = strstr(spelling, "%s");
  return opaque_attr(p->ctx, irc_format(&p->ctx->scratch, "#omp<%.*s%.*s%s>", (int)(mark - spelling), spelling,
                                        IRC_STR_ARGS(word), mark + 2));
}

static const IrcAttr *read_case(const Reader *r) {
  return irc_omp_parse_case(r->p, r->clause->spelling, r->clause->cases);
}

static IrcValue *read_operand(const Reader *r, const char *group) {
  IrcValue *value = irc_parse_operand(r->p);
  irc_add_operand(r->p, r->op, group_named(r, group), value);
  return value;
}

static void read_type_of(const Reader *r, IrcValue *value) {
  const char *at = r->p->at;
  irc_check_types(r->p, at, IRC_VALUES(value), IRC_TYPES(irc_parse_type(r->p)));
}

static void read_typed_operand(const Reader *r, const char *group) {
  IrcValue *value = read_operand(r, group);
  irc_expect(r->p, ":");
  read_type_of(r, value);
}

static const IrcAttr *read_symbol(const Reader *r) { return irc_symbol_attr(r->p->ctx, irc_parse_symbol_name(r->p)); }

static void add_argument(Reader *r, IrcStr name) {
  IRC_PUSH(&r->p->ctx->scratch, &r->arguments[group_named(r, r->clause->part)], (IrcArgument){name, NULL});
}

static void read_argument(Reader *r) { add_argument(r, irc_parse_sigil_name(r->p, '%', "an argument's name")); }

// Items that each add one operand to the clause's group. The types follow each item, or all of them together.
static void read_list(Reader *r, void read_item(Reader *r)) {
  const IrcValues *values = &r->op->operands[group_named(r, r->clause->part)];
  size_t typed = 0;
  do {
    read_item(r);
    if (!irc_accept(r->p, ":")) continue;
    for (size_t first = typed; typed < values->count; typed++) {
      if (typed > first) irc_expect(r->p, ",");
      read_type_of(r, values->items[typed]);
    }
  } while (irc_accept(r->p, ","));
  if (typed < values->count) irc_expected(r->p, "':' and the types of the operands");
}

// Clauses of common shapes.

static void read_enum(Reader *r) { *attr_named(r, r->clause->part) = read_case(r); }

static void read_number(Reader *r) {
  *attr_named(r, r->clause->part) = irc_integer_attr(r->p->ctx, irc_i64_type(r->p->ctx), irc_parse_int(r->p));
}

static void read_value(Reader *r) { read_typed_operand(r, r->clause->part); }

static void read_value_of_type(Reader *r, const IrcType *usual) {
  IrcValue *value = read_operand(r, r->clause->part);
  if (irc_accept(r->p, ":")) read_type_of(r, value);
  else irc_check_types(r->p, r->p->at, IRC_VALUES(value), IRC_TYPES(usual));
}

static void read_condition(Reader *r) { read_value_of_type(r, irc_i1_type(r->p->ctx)); }

static void read_allocator(Reader *r) { read_value_of_type(r, irc_i64_type(r->p->ctx)); }

// On a device's ops, an item may name an argument of the region.
static void read_plain_item(Reader *r) {
  read_operand(r, r->clause->part);
  if (r->op->def->traits & IRC_TRAIT_NO_CPU_MEANING && irc_accept(r->p, "->")) read_argument(r);
}

static void read_values(Reader *r) { read_list(r, read_plain_item); }

// Clauses of their own shapes.

static void read_allocate(Reader *r) {
  do {
    read_typed_operand(r, "allocator_vars");
    irc_expect(r->p, "->");
    read_typed_operand(r, "allocate_vars");
  } while (irc_accept(r->p, ","));
}

static void read_aligned(Reader *r) {
  do {
    read_value(r);
    irc_expect(r->p, "->");
    append_to(r, "alignments", irc_parse_attr(r->p));
  } while (irc_accept(r->p, ","));
}

static void read_copyprivate_item(Reader *r) {
  read_operand(r, "copyprivate_vars");
  irc_expect(r->p, "->");
  append_to(r, "copyprivate_syms", read_symbol(r));
}

static void read_copyprivate(Reader *r) { read_list(r, read_copyprivate_item); }

static void read_depend_item(Reader *r) {
  append_to(r, "depend_kinds", read_case(r));
  irc_expect(r->p, "->");
  read_operand(r, "depend_vars");
}

static void read_depend(Reader *r) { read_list(r, read_depend_item); }

static void read_linear_item(Reader *r) {
  read_operand(r, "linear_vars");
  irc_expect(r->p, "=");
  IrcValue *step = read_operand(r, "linear_step_vars");
  if (!step->type) irc_check_types(r->p, r->p->at, IRC_VALUES(step), IRC_TYPES(irc_i32_type(r->p->ctx)));
}

static void read_linear(Reader *r) { read_list(r, read_linear_item); }

// grainsize and num_tasks.
static void read_task_count(Reader *r) {
  if (*r->p->at != '%') {
    *attr_named(r, irc_format(&r->p->ctx->scratch, "%s_mod", r->clause->part)) = read_case(r);
    irc_expect(r->p, ",");
  }
  read_value(r);
}

static void read_num_teams(Reader *r) {
  if (*r->p->at == '%') read_typed_operand(r, "num_teams_lower");
  irc_expect(r->p, "to");
  read_value(r);
}

static void read_order(Reader *r) {
  if (!irc_looking_at(r->p, "concurrent")) {
    *attr_named(r, "order_mod") = irc_omp_parse_case(r->p, "order_mod %s", "reproducible unconstrained");
    irc_expect(r->p, ":");
  }
  read_enum(r);
}

static void read_schedule(Reader *r) {
  read_enum(r);
  if (irc_accept(r->p, "=")) read_typed_operand(r, "schedule_chunk");

  while (irc_accept(r->p, ",")) {
    if (irc_accept(r->p, "simd")) *attr_named(r, "schedule_simd") = irc_unit_attr(r->p->ctx);
    else *attr_named(r, "schedule_mod") = irc_omp_parse_case(r->p, "sched_mod %s", "none monotonic nonmonotonic");
  }
}

static void read_hint(Reader *r) {
  static const char *const bits[] = {"uncontended", "contended", "nonspeculative", "speculative"};
  int64_t hint = 0;
  if (irc_accept(r->p, "none")) return;
  do {
    size_t bit = 0;
    while (bit < IRC_COUNT(bits) && !irc_accept(r->p, bits[bit])) bit++;
    if (bit == IRC_COUNT(bits)) irc_expected(r->p, "a hint, such as 'contended'");
    hint |= INT64_C(1) << bit;
  } while (irc_accept(r->p, ","));
  *attr_named(r, "hint") = irc_integer_attr(r->p->ctx, irc_i64_type(r->p->ctx), hint);
}

// Private variables and reductions.

static void append_number(const Reader *r, const char *name, const IrcType *type, int64_t number) {
  const IrcAttr **array = attr_named(r, name);
  IrcInts numbers = {0};
  if (*array) IRC_PUSH_ALL(&r->p->ctx->scratch, &numbers, irc_attr_ints(*array));
  IRC_PUSH(&r->p->ctx->scratch, &numbers, number);
  *array = irc_dense_array_attr(r->p->ctx, type, numbers);
}

static void read_private_item(Reader *r) {
  append_to(r, "private_syms", read_symbol(r));
  read_operand(r, "private_vars");
  irc_expect(r->p, "->");
  read_argument(r);
  if (r->op->def->id != IRC_OP_OMP_TARGET) return;

  int64_t map = -1;
  if (irc_accept(r->p, "[")) {
    irc_expect(r->p, "map_idx");
    irc_expect(r->p, "=");
    map = irc_parse_int(r->p);
    irc_expect(r->p, "]");
  }
  append_number(r, "private_maps", irc_i64_type(r->p->ctx), map);
}

static void read_private(Reader *r) { read_list(r, read_private_item); }

static void read_reduction_item(Reader *r) {
  IrcContext *ctx = r->p->ctx;
  const IrcOmpReductionClause *names = irc_omp_reduction_clauses;
  while (strcmp(names->variables, r->clause->part) != 0) names++;

  append_number(r, names->by_reference, irc_i1_type(ctx), irc_accept(r->p, "byref"));
  append_to(r, names->symbols, read_symbol(r));
  if (irc_accept(r->p, "->")) {
    add_argument(r, irc_str(irc_format(&ctx->arena, "%%reduced_at_%u", irc_parser_loc(r->p, r->p->at))));
    read_operand(r, names->variables);
    r->has_unnamed_arguments = true;
    return;
  }

  read_operand(r, names->variables);
  irc_expect(r->p, "->");
  read_argument(r);
}

static void read_reductions(Reader *r) { read_list(r, read_reduction_item); }

static void read_modified_reductions(Reader *r) {
  if (irc_accept(r->p, "mod")) {
    irc_expect(r->p, ":");
    *attr_named(r, "reduction_mod") = read_case(r);
    irc_expect(r->p, ",");
  }
  read_reductions(r);
}

// The clauses of omp.map.info.

static void read_map_flags(Reader *r) {
  static const char *const renamed[][2] = {{"tofrom", "to|from"}, {"delete", "del"}, {"private", "priv"}};
  const char *flags = "";
  do {
    const char *flag = irc_format(&r->p->ctx->scratch, "%.*s", IRC_STR_ARGS(irc_peek_identifier(r->p)));
    irc_parse_identifier(r->p, "a map type");
    for (size_t i = 0; i < IRC_COUNT(renamed); i++)
      if (strcmp(flag, renamed[i][0]) == 0) flag = renamed[i][1];
    if (strcmp(flag, "exit_release_or_enter_alloc") != 0)
      flags = irc_format(&r->p->ctx->scratch, "%s%s%s", flags, *flags ? "|" : "", flag);
  } while (irc_accept(r->p, ","));

  const char *text = irc_format(&r->p->ctx->scratch, "#omp<clause_map_flags %s>", *flags ? flags : "none");
  *attr_named(r, "map_type") = opaque_attr(r->p->ctx, text);
}

static void read_mapper(Reader *r) { *attr_named(r, "mapper_id") = read_symbol(r); }

static void read_members(Reader *r) {
  IrcValues members = r->op->operands[group_named(r, "members")] = irc_parse_operands(r->p);
  irc_expect(r->p, ":");
  do append_to(r, "members_index", irc_parse_attr(r->p));
  while (irc_accept(r->p, ","));

  irc_expect(r->p, ":");
  const char *at = r->p->at;
  irc_check_types(r->p, at, members, irc_parse_types(r->p));
}

static void read_bounds(Reader *r) {
  do read_value_of_type(r, irc_omp_map_bounds_ty_type(r->p->ctx));
  while (irc_accept(r->p, ","));
}

static const Clause CLAUSES[] = {
    {"align", "align", .read = read_number},
    {"aligned", "aligned_vars", .read = read_aligned},
    {"allocate", "allocate_vars", .read = read_allocate},
    {"allocator", "allocator", .read = read_allocator},
    {"bind", "bind_kind", read_enum, "bindkind %s", "parallel teams thread"},
    {"cancellation_construct_type", "cancel_directive", read_enum, "cancellationconstructtype %s",
     "parallel loop sections taskgroup"},
    {"collapse", "collapse_num_loops", .read = read_number},
    {"copyprivate", "copyprivate_vars", .read = read_copyprivate},
    {"depend", "depend_vars", read_depend, "clause_task_depend(%s)",
     "taskdependin taskdependout taskdependinout taskdependmutexinoutset taskdependinoutset"},
    {"depend_type", "doacross_depend_type", read_enum, "clause_depend(%s)", "dependsource dependsink"},
    {"depend_vec", "doacross_depend_vars", .read = read_values},
    {"detach", "event_handle", .read = read_value},
    {"dist_schedule_chunk_size", "dist_schedule_chunk_size", .read = read_value},
    {"dist_schedule_static", .part = "dist_schedule_static"},
    {"exclusive", "exclusive_vars", .read = read_values},
    {"filter", "filtered_thread_id", .read = read_value},
    {"final", "final", .read = read_condition},
    {"grainsize", "grainsize", read_task_count, "grainsizetype %s", "strict"},
    {"hint", "hint", .read = read_hint},
    {"if", "if_expr", .read = read_condition},
    {"in_reduction", "in_reduction_vars", .read = read_reductions},
    {"inclusive", "inclusive_vars", .read = read_values},
    {"linear", "linear_vars", .read = read_linear},
    {"memory_order", "memory_order", read_enum, "memoryorderkind %s", "seq_cst acq_rel acquire release relaxed"},
    {"mergeable", .part = "mergeable"},
    {"nogroup", .part = "nogroup"},
    {"nontemporal", "nontemporal_vars", .read = read_values},
    {"nowait", .part = "nowait"},
    {"num_tasks", "num_tasks", read_task_count, "numtaskstype %s", "strict"},
    {"num_teams", "num_teams_upper", .read = read_num_teams},
    {"num_threads", "num_threads", .read = read_value},
    {"order", "order", read_order, "orderkind %s", "concurrent"},
    {"ordered", "ordered", .read = read_number},
    {"par_level_simd", .part = "par_level_simd"},
    {"priority", "priority", .read = read_value},
    {"private", "private_vars", .read = read_private},
    {"private_barrier", .part = "private_needs_barrier"},
    {"proc_bind", "proc_bind_kind", read_enum, "procbindkind %s", "primary master close spread"},
    {"reduction", "reduction_vars", read_modified_reductions, "reduction_modifier(%s)", "defaultmod inscan task"},
    {"safelen", "safelen", .read = read_number},
    {"schedule", "schedule_kind", read_schedule, "schedulekind %s", "static dynamic guided auto runtime distribute"},
    {"simdlen", "simdlen", .read = read_number},
    {"sizes", "sizes", .read = read_values},
    {"task_reduction", "task_reduction_vars", .read = read_reductions},
    {"thread_limit", "thread_limit", .read = read_value},
    {"untied", .part = "untied"},

    // Offloading.
    {"bounds", "bounds", .read = read_bounds},
    {"capture", "map_capture_type", read_enum, "variable_capture_kind(%s)", "This ByRef ByCopy VLAType"},
    {"device", "device", .read = read_value},
    {"extent", "extent", .read = read_value},
    {"has_device_addr", "has_device_addr_vars", .read = read_values},
    {"host_eval", "host_eval_vars", .read = read_values},
    {"is_device_ptr", "is_device_ptr_vars", .read = read_values},
    {"lower_bound", "lower_bound", .read = read_value},
    {"map_clauses", "map_type", .read = read_map_flags},
    {"map_entries", "map_vars", .read = read_values},
    {"mapper", "mapper_id", .read = read_mapper},
    {"members", "members", .read = read_members},
    {"ompx_bare", .part = "bare"},
    {"start_idx", "start_idx", .read = read_value},
    {"stride", "stride", .read = read_value},
    {"upper_bound", "upper_bound", .read = read_value},
    {"use_device_addr", "use_device_addr_vars", .read = read_values},
    {"use_device_ptr", "use_device_ptr_vars", .read = read_values},
    {"var_ptr_ptr", "var_ptr_ptr", .read = read_value},

    // The names that older releases gave these.
    {"chunk_size", "dist_schedule_chunk_size", .read = read_value},
    {"grain_size", "grainsize", read_task_count, "grainsizetype %s", "strict"},
    {"simd", .part = "par_level_simd"},
};

// Null if no clause of the op comes next.
static const Clause *next_clause(const Reader *r) {
  const IrcOpDef *def = r->op->def;
  IrcStr word = irc_peek_identifier(r->p);
  for (const Clause *clause = CLAUSES; word.length && clause < CLAUSES + IRC_COUNT(CLAUSES); clause++) {
    if (!irc_str_is(word, clause->keyword)) continue;
    if (irc_omp_group(def, clause->part) >= 0 || irc_omp_attr_slot(def, clause->part) >= 0) return clause;
  }
  return NULL;
}

static void read_clause(Reader *r) {
  int group = irc_omp_group(r->op->def, r->clause->part);
  if (group >= 0 ? r->op->operands[group].count > 0 : *attr_named(r, r->clause->part) != NULL)
    irc_parse_error(r->p, r->p->at, "the '%s' clause can appear at most once", r->clause->keyword);

  irc_expect(r->p, r->clause->keyword);
  if (!r->clause->read) {
    *attr_named(r, r->clause->part) = irc_unit_attr(r->p->ctx);
    return;
  }
  irc_expect(r->p, "(");
  r->clause->read(r);
  irc_expect(r->p, ")");
}

bool irc_omp_parse_clauses(IrcParser *p, IrcOpDraft *op) {
  Reader r = {.p = p, .op = op};
  while ((r.clause = next_clause(&r))) read_clause(&r);

  // The arguments come in the order of their operands, whatever that of the clauses.
  for (size_t group = 0; group < op->def->operand_count; group++) {
    for (size_t i = 0; i < r.arguments[group].count; i++) {
      IrcArgument argument = {r.arguments[group].items[i].name, op->operands[group].items[i]->type};
      IRC_PUSH(&p->ctx->scratch, &op->entry_arguments, argument);
    }
  }
  return r.has_unnamed_arguments;
}

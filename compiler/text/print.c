// Names, blocks, regions and the generic form.
#include "compiler/text/print.h"

#include "compiler/ir/upgrade.h"
#include "compiler/text/printer.h"

void irc_print_space(IrcPrinter *p) {
  size_t length = p->text->length;
  if (length && length != p->glued_at && !strchr(" \n([<", p->text->data[length - 1])) irc_put_char(p->text, ' ');
}

void irc_print_newline(IrcPrinter *p) {
  irc_put_char(p->text, '\n');
  irc_put_repeated(p->text, ' ', 2 * p->indent);
}

void irc_print_literal(IrcPrinter *p, const char *text) {
  if (!strchr(",)]>", text[0])) irc_print_space(p);
  irc_put(p->text, text);
}

void irc_put_value(IrcText *text, const IrcValue *value) { irc_put(text, value->note); }

void irc_print_value(IrcPrinter *p, const IrcValue *value) {
  irc_print_space(p);
  irc_put_value(p->text, value);
}

void irc_print_values(IrcPrinter *p, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    if (i) irc_put_char(p->text, ',');
    irc_print_value(p, values.items[i]);
  }
}

void irc_print_type(IrcPrinter *p, const IrcType *type) {
  irc_print_space(p);
  irc_put_type(p->text, type);
}

void irc_print_types_of(IrcPrinter *p, IrcValues values) {
  for (size_t i = 0; i < values.count; i++) {
    if (i) irc_put_char(p->text, ',');
    irc_print_type(p, values.items[i]->type);
  }
}

void irc_print_attr(IrcPrinter *p, const IrcAttr *attr) {
  irc_print_space(p);
  irc_put_attr(p->text, attr);
}

void irc_print_successor(IrcPrinter *p, const IrcOp *op, size_t successor) {
  IrcValues operands = irc_successor_operands(op, successor);
  irc_print_space(p);
  irc_putf(p->text, "^bb%u", op->successors[successor]->index);
  if (p->is_generic || !operands.count) return;
  irc_put_char(p->text, '(');
  irc_print_values(p, operands);
  irc_print_literal(p, ":");
  irc_print_types_of(p, operands);
  irc_put_char(p->text, ')');
}

typedef struct {
  IrcTable taken;  // An entry's number is the last suffix tried for it.
  size_t next_number;
} Namer;

// A value's `note` becomes its name: the one from the source where that is free, otherwise with a suffix.
static void name_values(Namer *namer, IrcValues values) {
  IrcArena *arena = namer->taken.arena;
  for (size_t i = 0; i < values.count; i++) {
    IrcStr wanted = irc_value_name(values.items[i]);
    if (!wanted.length || irc_is_digit(wanted.data[0])) {
      values.items[i]->note = (void *)irc_format(arena, "%%%zu", namer->next_number++);
      continue;
    }
    const char *name = irc_format(arena, "%%%.*s", IRC_STR_ARGS(wanted));
    IrcNameEntry *base = irc_names_entry(&namer->taken, irc_str(name)), *entry = base;
    while (entry->value)
      entry = irc_names_entry(&namer->taken, irc_str(irc_format(arena, "%s_%zu", name, ++base->number)));
    values.items[i]->note = entry->value = (void *)entry->name.data;
  }
}

static void name_inside(Namer *namer, const IrcOp *op) {
  // MLIR's generic form does not let an isolated op reuse a name from around it, but siblings may share them.
  Namer inner = {.taken = {.arena = namer->taken.arena}};
  if (irc_has_trait(op, IRC_TRAIT_ISOLATED) && !namer->taken.count && !namer->next_number) namer = &inner;
  IRC_FOR_INNER_BLOCKS(block, op) {
    block->index = block->previous ? block->previous->index + 1 : 0;
    name_values(namer, block->arguments);
    IRC_FOR_OPS(child, block) {
      name_values(namer, irc_results(child));
      if (child->region_count) name_inside(namer, child);
    }
  }
}

void irc_add_generic_attr(IrcContext *ctx, IrcAttrs *entries, const IrcAttrDef *def, const IrcAttr *value) {
  const IrcEnumDef *enumeration = def->rule->enumeration;
  if (!value) return;
  if (enumeration && enumeration->attribute) {
    IrcText text = irc_text(ctx->heap);
    irc_put(&text, enumeration->attribute);
    if (text.data[text.length - 1] != '<') irc_put_char(&text, ' ');
    irc_put_enum(&text, enumeration, irc_attr_int(value));
    irc_put_char(&text, '>');
    value = irc_intern_attr(ctx, &(IrcAttr){.kind = IRC_ATTR_OPAQUE, .bytes = irc_text_finish(&text, &ctx->scratch)});
  }
  IRC_PUSH(&ctx->scratch, entries, irc_string_attr(ctx, irc_str(def->name)));
  IRC_PUSH(&ctx->scratch, entries, value);
}

static void add_sizes(IrcContext *ctx, IrcAttrs *entries, const char *name, IrcInts sizes) {
  IRC_PUSH(&ctx->scratch, entries, irc_string_attr(ctx, irc_str(name)));
  IRC_PUSH(&ctx->scratch, entries, irc_dense_array_attr(ctx, irc_i32_type(ctx), sizes));
}

static void add_segment_sizes(IrcContext *ctx, IrcAttrs *properties, const IrcOp *op) {
  const IrcOpDef *def = op->def;
  const char *list_name = def->successor_count ? def->successors[def->successor_count - 1].segments : NULL;
  size_t single = (size_t)def->operand_count + def->successor_count - (list_name != NULL);
  IrcInts sizes = {0}, list = {0};
  for (size_t i = 0; i < irc_segment_count(op); i++)
    IRC_PUSH(&ctx->scratch, i < single ? &sizes : &list, (int64_t)irc_segment(op, i).count);
  if (list_name) {
    IRC_PUSH(&ctx->scratch, &sizes, (int64_t)(op->operand_count - irc_segment_start(op, single)));
    add_sizes(ctx, properties, list_name, list);
  }
  if (irc_has_trait(op, IRC_TRAIT_BUNDLES)) IRC_PUSH(&ctx->scratch, &sizes, 0);
  if (irc_has_trait(op, IRC_TRAIT_SEGMENTS)) add_sizes(ctx, properties, "operandSegmentSizes", sizes);
}

static bool is_ambiguous(const IrcOp *op) {
  return op->discardable && irc_dictionary_get(op->discardable, IRC_AMBIGUITY_ATTR);
}

static void print_generic(IrcPrinter *p, const IrcOp *op) {
  IrcContext *ctx = p->ctx;
  const IrcAttr *written =
      is_ambiguous(op) ? irc_dictionary_with(ctx, op->discardable, IRC_AMBIGUITY_ATTR, NULL) : op->discardable;
  IrcAttrs properties = {0}, discardable = written ? written->items : (IrcAttrs){0};
  for (size_t i = 0; i < op->def->attr_count; i++)
    irc_add_generic_attr(ctx, op->def->attrs[i].is_discardable ? &discardable : &properties, &op->def->attrs[i],
                         op->attrs[i]);
  add_segment_sizes(ctx, &properties, op);

  irc_putf(p->text, "\"%s\"(", op->def->name);
  irc_print_values(p, irc_operands(op));
  irc_put_char(p->text, ')');
  for (size_t i = 0; i < op->successor_count; i++)
    irc_putf(p->text, "%s^bb%u", i ? ", " : "[", op->successors[i]->index);
  if (op->successor_count) irc_put_char(p->text, ']');
  if (properties.count) {
    irc_print_literal(p, "<");
    irc_print_attr(p, irc_dictionary_attr(ctx, properties));
    irc_print_literal(p, ">");
  }
  for (size_t i = 0; i < op->region_count; i++) {
    irc_print_literal(p, i ? "," : "(");
    irc_print_region(p, op, i, false);
  }
  if (op->region_count) irc_print_literal(p, ")");
  if (discardable.count) irc_print_attr(p, irc_dictionary_attr(ctx, discardable));
  irc_print_literal(p, ":");
  irc_print_type(p, irc_function_type(ctx, irc_types_of(ctx, irc_operands(op)), irc_types_of(ctx, irc_results(op))));
}

static void print_again_as_generic(IrcPrinter *p, const IrcOp *op, size_t start) {
  p->text->length = start;
  p->glued_at = 0;
  p->gave_up = false;
  p->is_generic = true;
  print_generic(p, op);
  p->is_generic = false;
}

static void print_op(IrcPrinter *p, const IrcOp *op) {
  IrcArenaMark mark = irc_arena_mark(&p->ctx->scratch);
  irc_print_values(p, irc_results(op));
  if (op->result_count) irc_put(p->text, " = ");
  size_t start = p->text->length;
  if (p->is_generic || !op->def->format) print_generic(p, op);
  else if (is_ambiguous(op)) p->gave_up = true;
  else irc_print_format(p, op);
  if (p->gave_up) print_again_as_generic(p, op, start);
  const IrcAttr *location = irc_debug_loc(p->ctx, op->loc);
  if (location) irc_print_attr(p, location);
  irc_arena_release(&p->ctx->scratch, mark);
}

static void print_label(IrcPrinter *p, const IrcBlock *block) {
  irc_print_newline(p);
  irc_putf(p->text, "^bb%u", block->index);
  for (size_t i = 0; i < block->arguments.count; i++) {
    irc_put_char(p->text, i ? ',' : '(');
    irc_print_value(p, block->arguments.items[i]);
    irc_put_char(p->text, ':');
    irc_print_type(p, block->arguments.items[i]->type);
  }
  irc_put(p->text, block->arguments.count ? "):" : ":");
}

static bool says_nothing(const IrcOp *terminator) {
  return !terminator->operand_count && !terminator->discardable && !irc_walk_next(terminator, terminator);
}

void irc_print_region(IrcPrinter *p, const IrcOp *op, size_t region, bool is_headless) {
  const IrcRegionDef *def = irc_region_def(op->def, region);
  bool is_custom = !p->is_generic && op->def->format;
  // MLIR adds none to a list of regions, such as the cases of a switch.
  bool may_omit_terminator = is_custom && def->terminator_is_implied && !def->is_many;
  irc_print_literal(p, "{");
  IRC_FOR_BLOCKS(block, op->regions[region]) {
    if (block->previous || (block->arguments.count && !is_headless) || (!block->first && !is_custom))
      print_label(p, block);
    p->indent++;
    IRC_FOR_OPS(inner, block) {
      if (!inner->next && may_omit_terminator && says_nothing(inner)) break;
      irc_print_newline(p);
      print_op(p, inner);
    }
    p->indent--;
  }
  irc_print_newline(p);
  irc_put_char(p->text, '}');
}

static void print_resources(IrcText *text, const IrcContext *ctx) {
  irc_put(text, "\n{-#\n  dialect_resources: {\n    builtin: {");
  for (size_t i = 0; i < ctx->resources.count; i++) {
    const IrcResource *resource = ctx->resources.items[i];
    char alignment[4];
    irc_int_to_bytes(irc_int(NULL, 32, resource->alignment), alignment);
    irc_put(text, i ? ",\n      " : "\n      ");
    irc_put_name(text, resource->name);
    irc_put(text, ": \"0x");
    irc_put_hex(text, (IrcStr){alignment, sizeof alignment});
    irc_put_hex(text, resource->bytes);
    irc_put_char(text, '"');
  }
  irc_put(text, "\n    }\n  }\n#-}\n");
}

void irc_print_module(IrcContext *ctx, IrcText *text, IrcOp *module, bool is_generic) {
  IrcPrinter p = {.ctx = ctx, .text = text, .names = irc_arena(ctx->heap), .is_generic = is_generic};
  name_inside(&(Namer){.taken = {.arena = &p.names}}, module);
  irc_put_attr_definitions(text, ctx);
  print_op(&p, module);
  irc_put_char(text, '\n');
  if (ctx->resources.count) print_resources(text, ctx);
  irc_arena_free(&p.names);
}

void irc_print_one_op(IrcContext *ctx, IrcText *text, IrcOp *module, const IrcOp *op, bool is_generic) {
  IRC_WALK(user, module) {
    for (size_t i = 0; i < user->operand_count; i++) user->operands[i]->note = (void *)"<<UNKNOWN SSA VALUE>>";
  }

  IrcPrinter p = {.ctx = ctx, .text = text, .names = irc_arena(ctx->heap), .is_generic = is_generic};
  name_inside(&(Namer){.taken = {.arena = &p.names}}, module);
  print_op(&p, op);
  irc_arena_free(&p.names);
}

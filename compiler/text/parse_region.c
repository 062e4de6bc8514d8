// Regions, their blocks, and branches to those blocks.
#include "compiler/ir/implied.h"
#include "compiler/text/parser.h"

struct IrcBlockScope {
  IrcTable names;
  IRC_LIST(IrcNameEntry *) mentioned;  // A block has no region until its label is read.
};

static IrcBlock *block_named(IrcParser *p, IrcStr name) {
  IrcNameEntry *entry = irc_names_entry(&p->blocks->names, name);
  if (!entry->value) {
    entry->value = irc_block_new(p->ctx, NULL, IRC_NO_TYPES);
    IRC_PUSH(&p->scope_arena, &p->blocks->mentioned, entry);
  }
  return entry->value;
}

IrcBlock *irc_parse_block_name(IrcParser *p) {
  IrcStr name = irc_parse_sigil_name(p, '^', "a block, such as ^bb1");
  if (!p->blocks) irc_parse_error(p, name.data, "a branch must be inside a region");
  return block_named(p, name);
}

void irc_parse_successor(IrcParser *p, IrcOpDraft *op) {
  IrcValues operands = {0};
  IRC_PUSH(&p->ctx->scratch, &op->successors, irc_parse_block_name(p));
  if (irc_accept(p, "(")) {
    operands = irc_parse_operands(p);
    const char *types = p->at;
    irc_check_types(p, types, operands, irc_accept(p, ":") ? irc_parse_types(p) : IRC_NO_TYPES);
    irc_expect(p, ")");
  }
  IRC_PUSH(&p->ctx->scratch, &op->successor_operands, operands);
}

static IrcStr parse_argument_name(IrcParser *p) {
  return irc_parse_sigil_name(p, '%', "an argument's name, such as %x");
}

void irc_parse_entry_argument(IrcParser *p, IrcOpDraft *op, const IrcType *type) {
  IRC_PUSH(&p->ctx->scratch, &op->entry_arguments, (IrcArgument){parse_argument_name(p), type});
}

static void define_argument(IrcParser *p, IrcBlock *block, IrcArgument argument) {
  IrcValue *value = irc_add_argument(p->ctx, block, argument.type);
  irc_define_values(p, argument.name, irc_values(&value, 1));
}

static IrcBlock *parse_label(IrcParser *p, IrcRegion *region) {
  const char *start = p->at;
  IrcBlock *block = irc_parse_block_name(p);
  if (block->region) irc_parse_error(p, start, "redefinition of this block");
  block->loc = irc_parser_loc(p, start);
  irc_block_move(block, region, NULL);
  bool has_arguments = irc_accept(p, "(");
  while (has_arguments && irc_list_continues(p, block->arguments.count, ")")) {
    IrcStr name = parse_argument_name(p);
    irc_expect(p, ":");
    define_argument(p, block, (IrcArgument){name, irc_parse_type(p)});
    irc_parse_argument_location(p, start, block->arguments.count - 1);
  }
  irc_expect(p, ":");
  return block;
}

static IrcBlock *add_entry_block(IrcParser *p, IrcRegion *region, const IrcOpDraft *op) {
  IrcBlock *block = irc_block_new(p->ctx, region, IRC_NO_TYPES);
  block->loc = irc_parser_loc(p, op->start);
  for (size_t i = 0; i < op->entry_arguments.count; i++) define_argument(p, block, op->entry_arguments.items[i]);
  return block;
}

static void parse_blocks(IrcParser *p, IrcRegion *region, const IrcOpDraft *op, bool needs_block) {
  if (*p->at == '^' && op->entry_arguments.count)
    irc_parse_error(p, p->at, "the entry block takes no label here: its arguments are already named");
  if (*p->at != '^' && (*p->at != '}' || needs_block || op->entry_arguments.count)) add_entry_block(p, region, op);
  while (!irc_accept(p, "}")) {
    if (*p->at == '^') parse_label(p, region);
    else if (p->at == p->end) irc_expected(p, "'}'");
    else irc_parse_op(p, region->last);
  }
  for (size_t i = 0; i < p->blocks->mentioned.count; i++) {
    const IrcNameEntry *entry = p->blocks->mentioned.items[i];
    if (!((IrcBlock *)entry->value)->region)
      irc_parse_error(p, entry->name.data, "use of undefined block '%.*s'", IRC_STR_ARGS(entry->name));
  }
}

IrcRegion *irc_parse_region(IrcParser *p, IrcOpDraft *op, bool is_custom) {
  IrcRegion *region = irc_region_new(p->ctx);
  const IrcRegionDef *def = is_custom ? irc_region_def(op->def, op->regions.count) : NULL;
  bool implies_terminator = def && def->terminator_is_implied;
  IrcBlockScope blocks = {.names = {.arena = &p->scope_arena}}, *outer_blocks = p->blocks;
  const char *outer_dialect = p->default_dialect;

  irc_expect(p, "{");
  irc_enter_nesting(p);
  irc_open_value_scope(p, op->def->traits & IRC_TRAIT_ISOLATED);
  p->blocks = &blocks;
  if (op->def->default_dialect) p->default_dialect = op->def->default_dialect;
  parse_blocks(p, region, op, implies_terminator || (def && def->blocks == IRC_ONE_BLOCK));
  p->default_dialect = outer_dialect;
  p->blocks = outer_blocks;
  irc_close_value_scope(p);
  irc_leave_nesting(p, (IrcExtent){0});

  if (implies_terminator) irc_imply_terminator(p->ctx, region->last, def->terminator, region->last->loc);
  op->entry_arguments.count = 0;
  IRC_PUSH(&p->ctx->scratch, &op->regions, region);
  return region;
}

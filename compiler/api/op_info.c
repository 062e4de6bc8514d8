// The list of ops, and what their rows declare. An irc_op_info is an IrcOpDef.
#include "compiler/api/handles.h"
#include "compiler/dialect/op_ids.h"
#include "compiler/dialect/registry.h"

// What all kinds of part have in common.
typedef struct {
  const char *name, *summary;
  irc_arity arity;
} Part;

// A null handle is read as an op that has nothing.
static const IrcOpDef *def_of(const irc_op_info *info) {
  static const IrcOpDef nothing = {0};
  return info ? (const IrcOpDef *)info : &nothing;
}

const irc_op_info *irc_op_info_get(size_t index) {
  return index < IRC_OP_COUNT ? (const irc_op_info *)irc_registry.ops[index] : NULL;
}

const irc_op_info *irc_op_info_find(const char *name) {
  for (const IrcOpDef *const *def = irc_registry.ops; name && *def; def++)
    if (strcmp((*def)->name, name) == 0) return (const irc_op_info *)*def;
  return NULL;
}

const char *irc_op_info_get_name(const irc_op_info *info) { return def_of(info)->name; }
bool irc_op_info_has_segment_sizes(const irc_op_info *info) { return def_of(info)->traits & IRC_TRAIT_SEGMENTS; }

size_t irc_op_info_get_part_count(const irc_op_info *info, irc_part_kind kind) {
  const IrcOpDef *def = def_of(info);
  switch (kind) {
    case IRC_PART_KIND_OPERAND: return def->operand_count;
    case IRC_PART_KIND_RESULT: return def->result_count;
    case IRC_PART_KIND_ATTR: return def->attr_count;
    case IRC_PART_KIND_REGION: return def->region_count;
    case IRC_PART_KIND_SUCCESSOR: return def->successor_count;
    default: return 0;
  }
}

static Part part_of_group(const IrcGroupDef *group) {
  static const irc_arity arities[] = {
      [IRC_ONE] = IRC_ARITY_ONE, [IRC_OPTIONAL] = IRC_ARITY_OPTIONAL, [IRC_MANY] = IRC_ARITY_MANY};
  return (Part){group->name, group->rule->summary, arities[group->arity]};
}

static Part part_of_attr(const IrcAttrDef *attr) {
  return (Part){attr->name, attr->rule->summary,
                attr->is_optional || attr->has_default ? IRC_ARITY_OPTIONAL : IRC_ARITY_ONE};
}

static Part part_of(const irc_op_info *info, irc_part_kind kind, size_t index) {
  const IrcOpDef *def = def_of(info);
  if (index >= irc_op_info_get_part_count(info, kind)) return (Part){0};

  switch (kind) {
    case IRC_PART_KIND_OPERAND: return part_of_group(&def->operands[index]);
    case IRC_PART_KIND_RESULT: return part_of_group(&def->results[index]);
    case IRC_PART_KIND_ATTR: return part_of_attr(&def->attrs[index]);
    case IRC_PART_KIND_REGION:
      return (Part){def->regions[index].name, NULL, def->regions[index].is_many ? IRC_ARITY_MANY : IRC_ARITY_ONE};
    default:
      return (Part){def->successors[index].name, NULL,
                    def->successors[index].segments ? IRC_ARITY_MANY : IRC_ARITY_ONE};
  }
}

const char *irc_op_info_get_part_name(const irc_op_info *info, irc_part_kind kind, size_t index) {
  return part_of(info, kind, index).name;
}

irc_arity irc_op_info_get_part_arity(const irc_op_info *info, irc_part_kind kind, size_t index) {
  return part_of(info, kind, index).arity;
}

const char *irc_op_info_get_part_summary(const irc_op_info *info, irc_part_kind kind, size_t index) {
  return part_of(info, kind, index).summary;
}

const char *irc_op_info_get_attr_rule(const irc_op_info *info, size_t attr) {
  return attr < def_of(info)->attr_count ? def_of(info)->attrs[attr].rule->name : NULL;
}

bool irc_op_info_implies_results(const irc_op_info *info) {
  const IrcOpDef *def = def_of(info);
  for (size_t i = 0; i < def->result_count; i++) {
    const IrcGroupDef *group = &def->results[i];
    if (group->arity != IRC_ONE || !(group->rule->build || group->rule->derive)) return false;
  }
  return true;
}

bool irc_op_info_is_terminator(const irc_op_info *info) { return def_of(info)->traits & IRC_TRAIT_TERMINATOR; }

const char *irc_op_info_get_enum_case(const irc_op_info *info, size_t attr, size_t index) {
  const IrcOpDef *def = def_of(info);
  const IrcEnumDef *enumeration = attr < def->attr_count ? def->attrs[attr].rule->enumeration : NULL;
  for (size_t i = 0; enumeration && enumeration->cases[i]; i++)
    if (i == index) return enumeration->cases[i];
  return NULL;
}

const char *irc_op_info_get_successor_segments(const irc_op_info *info, size_t successor) {
  return successor < def_of(info)->successor_count ? def_of(info)->successors[successor].segments : NULL;
}

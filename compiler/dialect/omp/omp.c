#include "compiler/dialect/omp/omp.h"

#include "compiler/dialect/llvm_ops.h"
#include "compiler/ir/symbol.h"

const IrcOmpReductionClause irc_omp_reduction_clauses[IRC_OMP_REDUCTION_CLAUSES] = {
    {"in_reduction_vars", "in_reduction_syms", "in_reduction_byref"},
    {"reduction_vars", "reduction_syms", "reduction_byref"},
    {"task_reduction_vars", "task_reduction_syms", "task_reduction_byref"},
};

bool irc_is_omp_variable(const IrcType *type) { return irc_is_llvm_ptr(type) || irc_is_strided_memref(type); }

int irc_omp_group(const IrcOpDef *def, const char *name) {
  for (int i = 0; i < def->operand_count; i++)
    if (strcmp(def->operands[i].name, name) == 0) return i;
  return -1;
}

int irc_omp_attr_slot(const IrcOpDef *def, const char *name) {
  for (int i = 0; i < def->attr_count; i++)
    if (strcmp(def->attrs[i].name, name) == 0) return i;
  return -1;
}

IrcValues irc_omp_operands(const IrcOp *op, const char *group) {
  int position = irc_omp_group(op->def, group);
  return position < 0 ? IRC_NO_VALUES : irc_segment(op, (size_t)position);
}

IrcValue *irc_omp_operand(const IrcOp *op, const char *group) {
  IrcValues values = irc_omp_operands(op, group);
  return values.count ? values.items[0] : NULL;
}

IrcValues irc_omp_arguments(const IrcOp *op, const char *group) {
  static const char *const in_order[] = {"in_reduction_vars", "private_vars", "reduction_vars", "task_reduction_vars"};
  size_t start = 0;
  for (size_t i = 0; strcmp(in_order[i], group) != 0; i++) start += irc_omp_operands(op, in_order[i]).count;
  return irc_values_slice(op->regions[0]->first->arguments, start, irc_omp_operands(op, group).count);
}

static bool is_in_word(char c) { return (c >= 'a' && c <= 'z') || c == '_'; }

bool irc_omp_is_case(const IrcAttr *attr, const char *name) {
  if (!irc_attr_is(attr, IRC_ATTR_OPAQUE)) return false;

  // The case is the last word.
  const char *first = attr->bytes.data, *end = first + attr->bytes.length;
  while (end > first && !is_in_word(end[-1])) end--;
  const char *start = end;
  while (start > first && is_in_word(start[-1])) start--;
  return irc_str_is(irc_str_n(start, (size_t)(end - start)), name);
}

bool irc_omp_is_by_reference(const IrcOp *op, const IrcOmpReductionClause *clause, size_t position) {
  const IrcAttr *flags = irc_find_attr(op, clause->by_reference);
  return flags && irc_attr_ints(flags).items[position];
}

IrcOp *irc_omp_declaration(IrcContext *ctx, const IrcOp *op, const char *symbols, size_t position) {
  const IrcAttr *symbol = irc_find_attr(op, symbols)->items.items[position];
  return symbol->kind == IRC_ATTR_SYMBOL ? irc_lookup_symbol(ctx, op, symbol) : NULL;
}

bool irc_omp_is_wrapper(const IrcOp *op) { return op->def->verify == irc_omp_wrapper_verify; }

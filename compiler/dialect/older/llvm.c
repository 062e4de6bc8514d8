// The old spellings of llvm ops. Up to MLIR 17 a pointer could have a pointee, which ops then left unsaid. Such a
// type is kept as it was written, and is compiled as any pointer is.
#include "compiler/dialect/llvm/llvm.h"

#include "compiler/dialect/older/older.h"

static const IrcType *pointee_of(IrcAssembler *a, const IrcType *type) {
  const IrcType *pointer = type && irc_is_vector(type) ? type->element : type;
  if (!pointer || !irc_is_llvm_ptr(pointer) || !pointer->members.count) return NULL;
  a->is_older = true;
  return pointer->members.items[0];
}

static void imply_element_type(IrcAssembler *a, IrcOpDraft *op, size_t slot, const IrcType *pointer) {
  const IrcType *pointee = pointee_of(a, pointer);
  if (pointee && !op->attrs[slot]) op->attrs[slot] = irc_type_attr(a->ctx, pointee);
}

// [volatile] [%value,] %address : !llvm.ptr<T>
void irc_parse_typed_access(IrcParser *p, IrcOpDraft *op) {
  size_t address = op->def->operand_count - 1u;
  if (irc_accept(p, "volatile")) op->attrs[IRC_LLVM_LOAD_VOLATILE_] = irc_unit_attr(p->ctx);
  for (size_t group = 0; group <= address; group++) {
    if (group) irc_expect(p, ",");
    irc_parse_old_operand(p, op, group);
  }
  const IrcType *pointer = irc_parse_old_ending(p, op), *pointee = pointee_of(&p->assembler, pointer);
  if (!pointee) irc_expected(p, "the type of the value");
  irc_set_operand_type(p, op, address, pointer);
  if (address) irc_set_operand_type(p, op, IRC_LLVM_STORE_VALUE, pointee);
  else irc_set_result_type(p, op, pointee);
}

void irc_upgrade_alloca(IrcAssembler *a, IrcOpDraft *op) {
  imply_element_type(a, op, IRC_LLVM_ALLOCA_ELEM_TYPE, irc_old_result_type(a, op));
}

static void parse_signature(IrcParser *p, IrcOpDraft *op, IrcValues operands) {
  const IrcType *type = irc_parse_old_ending(p, op);
  if (!irc_is_function(type)) irc_expected(p, "a function type");
  irc_check_types(p, op->start, operands, type->members);
  op->result_types[0] = type->results;
}

// With no type after its signature.
void irc_parse_typed_getelementptr(IrcParser *p, IrcOpDraft *op) {
  irc_parse_wrap_flags(p, op, &(IrcSlot){IRC_SLOT_ATTR, IRC_LLVM_GETELEMENTPTR_NO_WRAP_FLAGS});
  irc_parse_old_operand(p, op, IRC_LLVM_GETELEMENTPTR_BASE);
  irc_parse_address_indices(p, op,
                            (IrcSlot[]){{IRC_SLOT_OPERAND, IRC_LLVM_GETELEMENTPTR_DYNAMIC_INDICES},
                                        {IRC_SLOT_ATTR, IRC_LLVM_GETELEMENTPTR_RAW_CONSTANT_INDICES}});
  IrcValues operands = irc_values_copy(p->ctx, op->operands[IRC_LLVM_GETELEMENTPTR_BASE]);
  IRC_PUSH_ALL(&p->ctx->scratch, &operands, op->operands[IRC_LLVM_GETELEMENTPTR_DYNAMIC_INDICES]);
  parse_signature(p, op, operands);
  if (!pointee_of(&p->assembler, operands.items[0]->type)) irc_expected(p, "','");
}

void irc_upgrade_getelementptr(IrcAssembler *a, IrcOpDraft *op) {
  imply_element_type(a, op, IRC_LLVM_GETELEMENTPTR_ELEM_TYPE,
                     irc_old_operand(a, op, IRC_LLVM_GETELEMENTPTR_BASE)->type);
  if (irc_take_old_attr(a, op, "inbounds"))
    op->attrs[IRC_LLVM_GETELEMENTPTR_NO_WRAP_FLAGS] =
        irc_integer_attr(a->ctx, irc_i32_type(a->ctx), IRC_LLVM_WRAP_INBOUNDS_FLAG | IRC_LLVM_WRAP_NUSW);
}

// %f(%x) : (T) -> R, with no type for the pointer.
void irc_parse_typed_call(IrcParser *p, IrcOpDraft *op) {
  irc_parse_old_operand(p, op, IRC_LLVM_CALL_ARGUMENTS);
  IrcValues arguments = irc_parse_enclosed_operands(p, "(", ")");
  IRC_PUSH_ALL(&p->ctx->scratch, &op->operands[IRC_LLVM_CALL_ARGUMENTS], arguments);
  parse_signature(p, op, arguments);
}

// An indirect call found the type of a variadic callee in its pointer, or in `callee_type`.
void irc_upgrade_call(IrcAssembler *a, IrcOpDraft *op) {
  const IrcAttr *stated = irc_take_old_attr(a, op, "callee_type");
  const IrcType *type = irc_attr_is(stated, IRC_ATTR_TYPE) ? stated->type : NULL;
  IrcValues operands = op->is_generic ? op->ungrouped : op->operands[IRC_LLVM_CALL_ARGUMENTS];
  if (!type && !op->attrs[IRC_LLVM_CALL_CALLEE] && operands.count) type = pointee_of(a, operands.items[0]->type);
  if (type && irc_is_llvm_func(type) && irc_llvm_is_variadic(type))
    op->attrs[IRC_LLVM_CALL_VAR_CALLEE_TYPE] = irc_type_attr(a->ctx, type);
}

// The weights were dense elements. They are only hints.
void irc_upgrade_cond_br(IrcAssembler *a, IrcOpDraft *op) {
  if (!irc_attr_is(op->attrs[IRC_LLVM_COND_BR_BRANCH_WEIGHTS], IRC_ATTR_DENSE)) return;
  op->attrs[IRC_LLVM_COND_BR_BRANCH_WEIGHTS] = NULL;
  a->is_older = true;
}

// `add %p, %v monotonic : T` and `%p, %old, %new acquire monotonic : T`, with no type for the pointer.
void irc_parse_typed_atomic(IrcParser *p, IrcOpDraft *op) {
  const IrcAttrDef *attrs = op->def->attrs;
  bool is_update = op->def == &irc_llvm_atomicrmw_def;
  size_t first = is_update ? IRC_LLVM_ATOMICRMW_ORDERING : IRC_LLVM_CMPXCHG_SUCCESS_ORDERING;
  if (is_update)
    op->attrs[IRC_LLVM_ATOMICRMW_BIN_OP] =
        irc_enum_attr(p->ctx, &attrs[IRC_LLVM_ATOMICRMW_BIN_OP], irc_parse_enum_case(p, &irc_llvm_update_enum));
  for (size_t group = 0; group < op->def->operand_count; group++) {
    if (group) irc_expect(p, ",");
    irc_parse_old_operand(p, op, group);
  }
  for (size_t slot = first; slot <= first + !is_update; slot++)
    op->attrs[slot] = irc_enum_attr(p->ctx, &attrs[slot], irc_parse_enum_case(p, &irc_llvm_ordering_enum));
  irc_set_operand_type(p, op, op->def->operand_count - 1u, irc_parse_old_ending(p, op));
}

// The flags were #llvm.overflow<nsw, nuw>, and are now a number.
void irc_upgrade_overflow_flags(IrcAssembler *a, IrcOpDraft *op) {
  static const char prefix[] = "#llvm.overflow<";
  const IrcAttr **flags = &op->attrs[IRC_LLVM_ADD_OVERFLOW_FLAGS];
  if (!irc_attr_is(*flags, IRC_ATTR_OPAQUE) || !irc_str_starts_with((*flags)->bytes, prefix)) return;
  IrcStr names = irc_str_from((*flags)->bytes, strlen(prefix));
  int64_t value;
  if (!irc_enum_parse(&irc_llvm_overflow_enum, irc_str_split(&names, '>'), &value)) return;
  *flags = irc_enum_attr(a->ctx, &op->def->attrs[IRC_LLVM_ADD_OVERFLOW_FLAGS], value);
  a->is_older = true;
}

static const IrcAttr *constant_operand(IrcAssembler *a, const IrcOpDraft *op, const IrcValue *value) {
  const IrcOp *constant =
      !value->is_argument && value->owner.op ? irc_defined_by(value, IRC_OP_LLVM_MLIR_CONSTANT) : NULL;
  const IrcAttr *number = constant ? irc_llvm_mlir_constant_value(constant) : NULL;
  if (!irc_attr_is(number, IRC_ATTR_INTEGER) || !irc_is_signless(value->type))
    irc_draft_error(a, op, "'%s' op needs its last operands to be constants from earlier in the text", op->def->name);
  return irc_integer_attr(a->ctx, value->type, irc_attr_int(number));
}

// The last operands, which had to be constant, are now these attributes.
static const struct {
  const IrcOpDef *def;
  const char *names[3];
} FORMER_OPERANDS[] = {
    {&irc_llvm_intr_abs_def, {"is_int_min_poison"}},
    {&irc_llvm_intr_ctlz_def, {"is_zero_poison"}},
    {&irc_llvm_intr_cttz_def, {"is_zero_poison"}},
    {&irc_llvm_intr_is_fpclass_def, {"bit"}},
    {&irc_llvm_intr_memcpy_inline_def, {"len", "isVolatile"}},
    {&irc_llvm_intr_prefetch_def, {"rw", "hint", "cache"}},
    {NULL, {"isVolatile"}},
};

void irc_upgrade_constant_operands(IrcAssembler *a, IrcOpDraft *op) {
  size_t row = 0, count = 0;
  while (FORMER_OPERANDS[row].def && FORMER_OPERANDS[row].def != op->def) row++;
  const char *const *names = FORMER_OPERANDS[row].names;
  while (count < IRC_COUNT(FORMER_OPERANDS->names) && names[count]) count++;
  if (op->ungrouped.count != op->def->operand_count + count) return;
  op->ungrouped.count -= count;
  for (size_t i = 0; i < count; i++) {
    const IrcAttr *value = constant_operand(a, op, op->ungrouped.items[op->ungrouped.count + i]);
    irc_draft_add_attrs(a, op, irc_dictionary_with(a->ctx, NULL, names[i], value));
  }
  a->is_older = true;
}

// `16, %p : !llvm.ptr` for a lifetime, and `%p` for stackrestore.
void irc_parse_old_address(IrcParser *p, IrcOpDraft *op) {
  if (*p->at != '%') {
    irc_parse_int(p);
    irc_expect(p, ",");
  }
  irc_parse_old_operand(p, op, 0);
  if (*p->at == ':' || *p->at == '{') irc_set_operand_type(p, op, 0, irc_parse_old_ending(p, op));
}

// All in a dictionary.
void irc_parse_old_structors(IrcParser *p, IrcOpDraft *op) { irc_add_attrs(p, op, irc_parse_dictionary(p)); }

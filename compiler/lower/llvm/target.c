// A module may say things of its target: a data layout, address spaces and calling conventions. The C compiler decides
// those, so each becomes a requirement that the C tests, or is refused if it is true of no C that irc knows.
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

// One entry of a data layout, in bits. `kind` is LLVM's letter: i, f, v, or p for which `size` is that of `space`.
typedef struct {
  char kind;
  int64_t space, size, alignment;
} Entry;

typedef struct {
  IrcContext *ctx;
  IrcOp *module;
  IRC_LIST(Entry) foreign;  // Those that differ from irc's own layout, and matter only if the module has such a type.
} Target;

// On x86, these are the segments gs, fs and ss, and pointers of 32 and 64 bits whatever the target's.
static bool is_special_space(int64_t space) { return (space >= 256 && space <= 258) || (space >= 270 && space <= 272); }

static void require_byte_order(Target *t, bool is_little) {
  irc_add_requirement(t->ctx, t->module, is_little ? IRC_NEEDS_LITTLE_ENDIAN : IRC_NEEDS_BIG_ENDIAN);
}

static IrcStatus add_entry(Target *t, Entry entry) {
  if (entry.kind == 'p' && !entry.space) {
    if ((entry.size != 32 && entry.size != 64) || entry.alignment != entry.size)
      return irc_op_error(t->ctx, t->module,
                          "cannot be compiled: its data layout needs pointers of 32 or 64 bits, so aligned");
    irc_add_requirement(t->ctx, t->module, entry.size == 32 ? IRC_NEEDS_POINTERS_32 : IRC_NEEDS_POINTERS_64);
  } else if ((entry.kind == 'i' || entry.kind == 'f') && entry.size == 64 &&
             (entry.alignment == 32 || entry.alignment == 64)) {
    irc_add_requirement(t->ctx, t->module,
                        entry.alignment == 32 ? IRC_NEEDS_64_ALIGNED_TO_32 : IRC_NEEDS_64_ALIGNED_TO_64);
  } else {
    IRC_PUSH(&t->ctx->scratch, &t->foreign, entry);
  }
  return IRC_OK;
}

// Takes the first number out of *text, with all before it. Gives 0 if there is none.
static int64_t next_number(IrcStr *text) {
  int64_t number = 0;
  while (text->length && !irc_is_digit(text->data[0])) *text = irc_str_from(*text, 1);
  for (; text->length && irc_is_digit(text->data[0]); *text = irc_str_from(*text, 1))
    if (number <= INT32_MAX) number = 10 * number + (text->data[0] - '0');
  return number;
}

// LLVM's string, such as "e-p:32:32-i64:64". Unless it says otherwise, it means "e-p:64:64".
static IrcStatus read_llvm_layout(Target *t, IrcStr text) {
  bool is_little = true, has_pointers = false;
  if (!text.length) return IRC_OK;
  while (text.length) {
    IrcStr item = irc_str_split(&text, '-');
    if (irc_str_is(item, "E")) is_little = false;
    if (item.length < 2 || !strchr("ifvp", item.data[0])) continue;

    Entry entry = {.kind = item.data[0]};
    if (entry.kind == 'p' && item.data[1] != ':') entry.space = next_number(&item);
    entry.size = next_number(&item);
    entry.alignment = next_number(&item);
    has_pointers = has_pointers || (entry.kind == 'p' && !entry.space);
    IRC_TRY(add_entry(t, entry));
  }
  require_byte_order(t, is_little);
  return has_pointers ? IRC_OK : add_entry(t, (Entry){.kind = 'p', .size = 64, .alignment = 64});
}

// `value` starts at "dense<", which has the alignment first; for a pointer, the size and then that.
static IrcStatus read_dlti_entry(Target *t, IrcStr key, IrcStr value) {
  bool is_pointer = irc_str_starts_with(key, "!llvm.ptr");
  if (!is_pointer && (key.length < 2 || !strchr("if", key.data[0]) || !irc_is_digit(key.data[1]))) return IRC_OK;

  IrcStr numbers = irc_str_split(&value, '>');
  int64_t first = next_number(&numbers), second = next_number(&numbers);
  if (is_pointer) return add_entry(t, (Entry){'p', next_number(&key), first, second ? second : first});

  char kind = key.data[0];
  return add_entry(t, (Entry){kind, 0, next_number(&key), first});
}

// The word before `end`, less the `=` or `,` between them.
static IrcStr key_before(const char *text, const char *end) {
  while (end > text && strchr(" \t\r\n=,", end[-1])) end--;
  const char *start = end;
  while (start > text && (irc_is_word_char(start[-1]) || strchr("!.<>", start[-1])) && start[0] != '!') start--;
  for (const char *at = end; start[0] != '!' && at > start; at--)
    if (at[-1] == '<') return (IrcStr){at, (size_t)(end - at)};
  return (IrcStr){start, (size_t)(end - start)};
}

// irc keeps a #dlti.dl_spec as text. Its entries are `KEY = VALUE`, or in older releases `#dlti.dl_entry<KEY, VALUE>`.
static IrcStatus read_dlti_layout(Target *t, const IrcAttr *spec) {
  const char *text = irc_str_copy(&t->ctx->scratch, spec->bytes).data, *order = strstr(text, "\"dlti.endianness\"");
  const char *value = order ? strchr(order + strlen("\"dlti.endianness\""), '"') : NULL;
  if (value) require_byte_order(t, irc_str_starts_with(irc_str(value), "\"little\""));

  for (const char *at = strstr(text, "dense<"); at; at = strstr(at + 1, "dense<")) {
    IrcStr key = key_before(text, at);
    if (key.length) IRC_TRY(read_dlti_entry(t, key, irc_str_n(at, strcspn(at, ">"))));
  }
  return IRC_OK;
}

// Types.

static int64_t space_of(const IrcType *pointer) { return pointer->space ? irc_attr_int(pointer->space) : 0; }

static bool is_foreign_pointer(const Target *t, const IrcType *type) {
  if (!irc_is_llvm_ptr(type) || !space_of(type)) return false;
  bool is_32 = irc_requirements_of(t->module) & irc_requirement_bit(IRC_NEEDS_POINTERS_32);
  for (size_t i = 0; i < t->foreign.count; i++) {
    Entry entry = t->foreign.items[i];
    if (entry.kind == 'p' && entry.space == space_of(type) && entry.size != (is_32 ? 32 : 64)) return true;
  }
  return is_special_space(space_of(type));
}

static bool is_aligned_otherwise(const Target *t, const IrcType *type) {
  while (irc_is_llvm_array(type)) type = irc_llvm_member(type, 0);
  if (!irc_is_number(type) && !irc_is_vector(type)) return false;

  IrcLlvmLayout layout = irc_llvm_layout(type);
  int kind = irc_is_vector(type) ? 'v' : irc_is_float(type) ? 'f' : 'i';
  int64_t size = irc_is_vector(type) ? irc_static_mul(8, layout.size.on[0]) : type->width;
  for (size_t i = 0; i < t->foreign.count; i++) {
    Entry entry = t->foreign.items[i];
    if (entry.kind == kind && entry.size == size && entry.alignment != 8 * layout.alignment.on[0]) return true;
  }
  return false;
}

// The part of a type that irc would not treat as the target does, or null. An alignment matters inside a struct.
static const IrcType *foreign_part(const Target *t, const IrcType *type) {
  if (is_foreign_pointer(t, type)) return type;
  for (size_t i = 0; i < type->members.count; i++) {
    const IrcType *member = type->members.items[i], *part = foreign_part(t, member);
    if (part) return part;
    if (irc_is_llvm_struct(type) && !(type->flags & IRC_LLVM_PACKED) && is_aligned_otherwise(t, member)) return member;
  }
  return type->element ? foreign_part(t, type->element) : NULL;
}

static IrcStatus check_type(const Target *t, const IrcOp *op, const IrcType *type) {
  const IrcType *part = foreign_part(t, type);
  if (!part) return IRC_OK;
  return irc_op_error(t->ctx, op, "cannot be compiled: %s %s", irc_type_text(t->ctx, part),
                      irc_is_llvm_ptr(part) ? "is in an address space that is not C's"
                                            : "is aligned otherwise in the module's data layout than in irc's");
}

static IrcStatus check_types(const Target *t, const IrcOp *op) {
  for (size_t i = 0; i < op->result_count; i++) IRC_TRY(check_type(t, op, op->results[i]->type));
  for (size_t i = 0; i < op->operand_count; i++) IRC_TRY(check_type(t, op, op->operands[i]->type));
  for (size_t i = 0; i < op->def->attr_count; i++)
    if (irc_attr_is(op->attrs[i], IRC_ATTR_TYPE)) IRC_TRY(check_type(t, op, op->attrs[i]->type));
  return IRC_OK;
}

static bool has_foreign_types(const Target *t) {
  for (size_t i = 0; i < t->ctx->types.capacity; i++) {
    const IrcType *type = t->ctx->types.slots[i].value;
    if (type && (irc_is_llvm_ptr(type) || irc_is_llvm_struct(type)) && foreign_part(t, type)) return true;
  }
  return false;
}

// Calling conventions.

// LLVM leaves these to the compiler, so C's own will do wherever irc compiles the callee.
static bool is_unspecified(int64_t convention) {
  return convention == IRC_LLVM_CONVENTION_FASTCC || convention == IRC_LLVM_CONVENTION_COLDCC ||
         convention == IRC_LLVM_CONVENTION_TAILCC;
}

static IrcRequirement requirement_for(int64_t convention) {
  switch (convention) {
    case IRC_LLVM_CONVENTION_FASTCC: return IRC_NEEDS_FASTCC_AS_C;
    case IRC_LLVM_CONVENTION_X86_64_SYSVCC: return IRC_NEEDS_SYSTEM_V_CALLS;
    case IRC_LLVM_CONVENTION_WIN64CC: return IRC_NEEDS_WIN64_CALLS;
    case IRC_LLVM_CONVENTION_ARM_AAPCSCC: return IRC_NEEDS_AAPCS_CALLS;
    case IRC_LLVM_CONVENTION_ARM_AAPCS_VFPCC: return IRC_NEEDS_AAPCS_VFP_CALLS;
    default: return IRC_NEEDS_NOTHING;
  }
}

// For a call that may cross the module's edge.
static IrcStatus check_convention(IrcContext *ctx, IrcOp *op, int64_t convention) {
  if (convention == IRC_LLVM_CONVENTION_CCC) return IRC_OK;
  if (!requirement_for(convention))
    return irc_op_error(
        ctx, op, "cannot be compiled: code outside the module would meet C's calling convention, and not this one");
  irc_add_requirement(ctx, op, requirement_for(convention));
  return IRC_OK;
}

static IrcStatus check_import(IrcContext *ctx, IrcOp *function) {
  static const char *const special_registers[] = {"llvm.inreg", "llvm.nest", "llvm.inalloca", "llvm.preallocated"};
  for (size_t i = 0; i < irc_signature(function)->members.count; i++) {
    if (irc_argument_attr(function, i, "llvm.sret")) irc_add_requirement(ctx, function, IRC_NEEDS_SRET_AS_ARGUMENT);
    for (size_t j = 0; j < IRC_COUNT(special_registers); j++)
      if (irc_argument_attr(function, i, special_registers[j]))
        return irc_op_error(ctx, function, "cannot be compiled: C cannot pass an argument as %s", special_registers[j]);
  }

  // A complex long double comes back in registers, where C would look for a struct in memory.
  IrcTypes results = irc_signature(function)->results;
  if (results.count && irc_is_llvm_aggregate(results.items[0]) &&
      irc_llvm_stored_type(ctx, results.items[0]) != results.items[0])
    return irc_op_error(ctx, function, "cannot be compiled: C cannot receive a struct of f80 or f128 as LLVM does");
  return check_convention(ctx, function, irc_llvm_func__c_conv(function));
}

static IrcStatus check_calls(IrcContext *ctx, IrcOp *op, const IrcTable *addressed) {
  if (op->id == IRC_OP_LLVM_CALL && !irc_llvm_call_callee(op) && !is_unspecified(irc_llvm_call__c_conv(op)))
    return check_convention(ctx, op, irc_llvm_call__c_conv(op));
  if (op->id != IRC_OP_LLVM_FUNC) return IRC_OK;
  if (!irc_entry_block(op)) return check_import(ctx, op);

  bool is_hidden = irc_llvm_is_private(op) && !irc_map_get(addressed, op);
  if (is_hidden || is_unspecified(irc_llvm_func__c_conv(op))) return IRC_OK;
  return check_convention(ctx, op, irc_llvm_func__c_conv(op));
}

IrcStatus irc_llvm_check_target(IrcContext *ctx, IrcOp *module) {
  Target t = {.ctx = ctx, .module = module};
  const IrcAttr *string = irc_dictionary_get(module->discardable, "llvm.data_layout");
  const IrcAttr *spec = irc_dictionary_get(module->discardable, "dlti.dl_spec");
  if (irc_attr_is(string, IRC_ATTR_STRING)) IRC_TRY(read_llvm_layout(&t, string->bytes));
  if (irc_attr_is(spec, IRC_ATTR_OPAQUE)) IRC_TRY(read_dlti_layout(&t, spec));

  bool checks_types = has_foreign_types(&t);
  IrcTable addressed = irc_llvm_addressed_functions(ctx, module);
  IRC_WALK(op, module) {
    if (checks_types) IRC_TRY(check_types(&t, op));
    IRC_TRY(check_calls(ctx, op, &addressed));
  }
  return IRC_OK;
}

// A struct or an array that is a value becomes its scalars. A large one that only goes from memory to memory, or is
// only read from, stays in memory instead, and is copied as bytes.
#include "compiler/ir/effects.h"
#include "compiler/ir/symbol.h"
#include "compiler/lower/llvm/lowering.h"

enum {
  MOST_SPLIT_SCALARS = 16,
  FURTHEST_STORE = 16,  // In ops after the load. Beyond that, the copy goes through a temporary.
};

static bool is_large(const IrcType *type) {
  return irc_is_llvm_aggregate(type) && irc_llvm_scalar_count(type) > MOST_SPLIT_SCALARS &&
         irc_llvm_layout(type).size.on[IRC_POINTERS_64] != IRC_DYNAMIC;
}

static bool is_only_stored_or_read(const IrcValue *value) {
  IRC_FOR_USES(use, value) {
    if (use->user->id != IRC_OP_LLVM_STORE && use->user->id != IRC_OP_LLVM_EXTRACTVALUE) return false;
  }
  return value->first_use != NULL;
}

static IrcValue *size_of(IrcBuilder *b, const IrcType *type) {
  return irc_llvm_bytes(b, irc_llvm_layout(type).size, irc_i64_type(b->ctx));
}

static void replace_by_copy(IrcContext *ctx, IrcOp *store, IrcValue *source, bool is_volatile) {
  IrcBuilder b = irc_builder_before(ctx, store);
  IrcValue *size = size_of(&b, irc_llvm_store_value(store)->type);
  irc_llvm_intr_memmove(&b, irc_llvm_store_addr(store), source, size, is_volatile || irc_llvm_store_volatile_(store));
  irc_op_erase(store);
}

// `home` holds the value for as long as it has uses, and has its alignment.
static void use_from_memory(IrcContext *ctx, IrcValue *value, IrcValue *home) {
  while (value->first_use) {
    IrcOp *user = value->first_use->user;
    if (user->id == IRC_OP_LLVM_STORE) {
      replace_by_copy(ctx, user, home, false);
      continue;
    }

    IrcBuilder b = irc_builder_before(ctx, user);
    IrcInts path = irc_llvm_extractvalue_position(user), indices = {0};
    IRC_PUSH(&ctx->scratch, &indices, 0);
    IRC_PUSH_ALL(&ctx->scratch, &indices, path);
    IrcValue *address = irc_llvm_getelementptr(&b, home, IRC_NO_VALUES, indices, value->type, home->type);
    irc_llvm_getelementptr_set_no_wrap_flags(ctx, irc_defining_op(address), IRC_LLVM_WRAP_INBOUNDS_FLAG);

    IrcValue *member = irc_result(user);
    if (is_large(member->type) && is_only_stored_or_read(member)) {
      use_from_memory(ctx, member, address);
    } else {
      IrcValue *loaded = irc_llvm_load(&b, address, member->type);
      irc_llvm_load_set_alignment(ctx, irc_defining_op(loaded), 1);  // The struct may be packed.
      irc_replace_uses(member, loaded);
    }
    irc_op_erase(user);
  }
}

// The store that is the only user of a load, if nothing in between may write to memory.
static IrcOp *store_that_follows(const IrcOp *load) {
  IrcOp *user = irc_result(load)->first_use->user, *op = load->next;
  if (!irc_has_one_use(irc_result(load)) || user->id != IRC_OP_LLVM_STORE) return NULL;

  for (int distance = 0; op && op != user && distance < FURTHEST_STORE; distance++, op = op->next)
    if (op->region_count || irc_own_effects(op)) return NULL;
  return op == user ? user : NULL;
}

// It is allocated where the function or the parallel body starts, so that a loop does not pile them up.
static IrcValue *temporary_for(IrcContext *ctx, const IrcOp *load) {
  const IrcOp *inside = load;
  while (!irc_has_trait(irc_parent(inside), IRC_TRAIT_ALLOCATION_SCOPE | IRC_TRAIT_ISOLATED))
    inside = irc_parent(inside);

  IrcBlock *entry = inside->block->region->first;
  IrcBuilder b = {ctx, entry, entry->first, load->loc, NULL};
  return irc_llvm_alloca(&b, irc_const_int(&b, irc_i32_type(ctx), 1), irc_result(load)->type, irc_llvm_ptr_type(ctx));
}

static void keep_loaded(IrcContext *ctx, IrcOp *load) {
  IrcValue *source = irc_llvm_load_addr(load);
  IrcOp *store = store_that_follows(load);
  if (store) {
    replace_by_copy(ctx, store, source, irc_llvm_load_volatile_(load));
    return;
  }

  IrcValue *temporary = temporary_for(ctx, load);
  IrcBuilder b = irc_builder_before(ctx, load);
  irc_llvm_intr_memmove(&b, temporary, source, size_of(&b, irc_result(load)->type), irc_llvm_load_volatile_(load));
  use_from_memory(ctx, irc_result(load), temporary);
}

static void keep_constant(IrcContext *ctx, IrcOp *module, IrcOp *constant) {
  IrcValue *value = irc_result(constant);
  const IrcAttr *name = irc_fresh_symbol_name(ctx, module, irc_str("constant"));
  IrcBuilder top = {ctx, module->regions[0]->first, NULL, constant->loc, NULL};
  IrcOp *global = irc_llvm_mlir_global(&top, name, value->type, IRC_LLVM_LINKAGE_PRIVATE);
  irc_llvm_mlir_global_set_constant(ctx, global, true);
  irc_llvm_mlir_global_set_value(ctx, global, irc_llvm_mlir_constant_value(constant));

  IrcBuilder b = irc_builder_before(ctx, constant);
  use_from_memory(ctx, value, irc_llvm_mlir_addressof(&b, irc_symbol_attr(ctx, name), irc_llvm_ptr_type(ctx)));
}

static void replace_by_fill(IrcContext *ctx, IrcOp *store) {
  IrcBuilder b = irc_builder_before(ctx, store);
  IrcValue *zero = irc_const_int(&b, irc_i8_type(ctx), 0), *size = size_of(&b, irc_llvm_store_value(store)->type);
  irc_llvm_intr_memset(&b, irc_llvm_store_addr(store), zero, size, irc_llvm_store_volatile_(store));
  irc_op_erase(store);
}

static void keep_zero(IrcContext *ctx, IrcValue *zero) {
  while (zero->first_use) {
    IrcOp *user = zero->first_use->user;
    IrcBuilder b = irc_builder_before(ctx, user);
    if (user->id == IRC_OP_LLVM_STORE) replace_by_fill(ctx, user);
    else irc_replace_op(&b, user, IRC_VALUES(irc_llvm_mlir_zero(&b, irc_result(user)->type)));
  }
}

static bool is_blank(const IrcOp *op) {
  return op->id == IRC_OP_LLVM_MLIR_ZERO || op->id == IRC_OP_LLVM_MLIR_UNDEF || op->id == IRC_OP_LLVM_MLIR_POISON;
}

void irc_llvm_keep_large_values_in_memory(IrcContext *ctx, IrcOp *module) {
  IrcOps sources = {0};
  IRC_WALK(op, module) {
    bool is_source = op->id == IRC_OP_LLVM_LOAD || op->id == IRC_OP_LLVM_MLIR_CONSTANT || is_blank(op);
    if (is_source && is_large(irc_result(op)->type) && irc_enclosing(op, IRC_TRAIT_FUNCTION))
      IRC_PUSH(&ctx->scratch, &sources, op);
  }

  for (size_t i = 0; i < sources.count; i++) {
    IrcOp *source = sources.items[i];
    if (!is_only_stored_or_read(irc_result(source))) continue;

    if (source->id == IRC_OP_LLVM_LOAD) keep_loaded(ctx, source);
    else if (is_blank(source)) keep_zero(ctx, irc_result(source));
    else keep_constant(ctx, module, source);
    irc_op_erase(source);
  }
}

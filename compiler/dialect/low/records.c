#include "compiler/dialect/low/records.h"

#include "compiler/dialect/low/low.h"
#include "compiler/ir/diagnostic.h"
#include "compiler/ir/symbol.h"

IrcRecords irc_records_of(const IrcOp *global) {
  IrcAttrs pair = global->attrs[IRC_LOW_GLOBAL_RECORDS]->items;
  return (IrcRecords){pair.items[0]->type, pair.items[1]};
}

void irc_set_records(IrcContext *ctx, IrcOp *global, IrcRecords records) {
  global->attrs[IRC_LOW_GLOBAL_RECORDS] =
      irc_array_attr(ctx, IRC_ATTRS(irc_type_attr(ctx, records.type), records.value));
}

IrcStaticAddress irc_static_address_of(const IrcAttr *value) {
  IrcStaticAddress address = {value->kind == IRC_ATTR_ARRAY ? value->items.items[0] : NULL, {{0}}};
  for (size_t t = 0; t < IRC_TARGET_COUNT; t++) {
    if (address.symbol) address.offset.on[t] = irc_attr_ints(value->items.items[1]).items[t];
    else if (value->kind == IRC_ATTR_INTEGER) address.offset.on[t] = irc_attr_int(value);
  }
  return address;
}

const IrcAttr *irc_static_address_attr(IrcContext *ctx, IrcStaticAddress address) {
  const IrcType *i64 = irc_i64_type(ctx);
  if (!address.symbol) return irc_integer_attr(ctx, i64, address.offset.on[0]);
  const IrcAttr *offsets = irc_dense_array_attr(ctx, i64, (IrcInts){address.offset.on, IRC_TARGET_COUNT, 0});
  return irc_array_attr(ctx, IRC_ATTRS(address.symbol, offsets));
}

static bool is_address(IrcContext *ctx, const IrcOp *global, const IrcAttr *value) {
  if (value->kind == IRC_ATTR_INTEGER) return value->type->width == 64;
  if (value->kind != IRC_ATTR_ARRAY || value->items.count != 2) return false;
  const IrcAttr *symbol = value->items.items[0], *offsets = value->items.items[1];
  return symbol->kind == IRC_ATTR_SYMBOL && irc_lookup_symbol(ctx, global, symbol) &&
         offsets->kind == IRC_ATTR_DENSE_ARRAY && irc_attr_ints(offsets).count == IRC_TARGET_COUNT;
}

static bool fits(IrcContext *ctx, const IrcOp *global, const IrcType *type, const IrcAttr *value) {
  if (value->kind == IRC_ATTR_UNIT) return true;
  if (irc_is_llvm_ptr(type)) return is_address(ctx, global, value);
  if (!irc_has_record_members(type))
    return (value->kind == IRC_ATTR_INTEGER || value->kind == IRC_ATTR_FLOAT) && value->type == type;

  size_t count = irc_record_member_count(type);
  if (value->kind == IRC_ATTR_DENSE)
    return !irc_is_llvm_struct(type) && value->type->element == irc_record_member(type, 0) &&
           (size_t)irc_element_count(value->type) == count;
  if (value->kind != IRC_ATTR_ARRAY || value->items.count > count) return false;
  for (size_t i = 0; i < value->items.count; i++)
    if (!fits(ctx, global, irc_record_member(type, i), value->items.items[i])) return false;
  return true;
}

IrcStatus irc_verify_records(IrcContext *ctx, const IrcOp *global) {
  IrcAttrs pair = global->attrs[IRC_LOW_GLOBAL_RECORDS]->items;
  if (pair.count == 2 && pair.items[0]->kind == IRC_ATTR_TYPE && irc_low_global_initial_value(global)) {
    IrcRecords records = irc_records_of(global);
    if (irc_is_llvm_array(records.type) && irc_llvm_layout(records.type).size.on[0] > 0 &&
        fits(ctx, global, records.type, records.value))
      return IRC_OK;
  }
  return irc_op_error(ctx, global, "needs its records to be an array type of the llvm dialect, and a value of it");
}

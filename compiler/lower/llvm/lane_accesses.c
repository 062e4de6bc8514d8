// The loads and stores of vectors whose elements are masked, or not adjacent. Each element is accessed by itself.
#include "compiler/dialect/scf/build.h"
#include "compiler/dialect/vector_ops.h"
#include "compiler/lower/llvm/lowering.h"

// Reads or writes one element if its bit of the mask is set. A read gives `otherwise` if it is not.
static IrcValue *access_if(IrcBuilder *b, IrcValue *condition, IrcLlvmPlace place, const IrcType *element,
                           IrcValue *value, bool is_load) {
  IrcBuilder inside;
  IrcOp *choice = irc_begin_if(b, condition, is_load ? IRC_TYPES(value->type) : IRC_NO_TYPES, &inside);
  if (!is_load) {
    irc_llvm_store_to(&inside, place, element,
                      irc_llvm_convert(&inside, value, irc_llvm_lowered_type(b->ctx, element)));
    irc_scf_yield(&inside, IRC_NO_VALUES);
    return NULL;
  }
  irc_scf_yield(&inside,
                IRC_VALUES(irc_llvm_convert(&inside, irc_llvm_load_from(&inside, place, element), value->type)));
  inside = irc_begin_block(b, irc_scf_if_else_region(choice), IRC_NO_TYPES);
  irc_scf_yield(&inside, IRC_VALUES(value));
  return irc_result(choice);
}

typedef struct {
  IrcValue *base;  // An address, or one for each element.
  IrcValue *mask;
  IrcValue *values;  // What is stored, or stands for the elements that are not read. Null for zeros.
  IrcValue *stride;  // In bytes. Null if the elements are adjacent.
  int64_t alignment;
  bool is_compressed;  // The elements that are masked off take no room.
} Lanes;

static IrcStatus require_whole_elements(IrcContext *ctx, const IrcOp *op, const IrcType *type) {
  if (!irc_llvm_is_bit_packed(type)) return IRC_OK;
  return irc_op_error(ctx, op, "cannot be compiled for elements that are not whole C types");
}

static IrcValue *element_size(IrcBuilder *b, const IrcType *vector) {
  return irc_llvm_bytes(b, irc_llvm_layout(vector->element).size, irc_i64_type(b->ctx));
}

static IrcValue *offset_by(IrcBuilder *b, IrcValue *address, IrcValue *bytes) {
  return irc_apply_runtime(b, "irc_llvm_offset", IRC_VALUES(address, bytes), address->type);
}

static IrcStatus lowered_to_lanes(IrcBuilder *b, IrcOp *op, IrcValues loaded) {
  return irc_lowered_to(
      b, op, op->result_count ? IRC_VALUES(irc_vector_from_elements(b, loaded, irc_result(op)->type)) : IRC_NO_VALUES);
}

static IrcStatus access_lanes(IrcBuilder *b, IrcOp *op, const IrcType *type, Lanes lanes) {
  IrcContext *ctx = b->ctx;
  IRC_TRY(require_whole_elements(ctx, op, type));
  IrcValue *offset = irc_const_int(b, irc_i64_type(ctx), 0);
  IrcValue *values = lanes.values ? lanes.values : irc_llvm_int(b, irc_result(op)->type, 0);
  IrcValue *stride = lanes.stride ? irc_convert_int(b, lanes.stride, offset->type, true) : element_size(b, type);
  IrcValues loaded = {0};
  for (int64_t i = 0; i < irc_element_count(type); i++) {
    IrcLlvmPlace place = {.alignment = lanes.alignment};
    place.address = irc_is_vector(lanes.base->type)
                        ? irc_llvm_convert(b, irc_llvm_lane(b, lanes.base, i), irc_void_pointer_type(ctx))
                        : offset_by(b, lanes.base, offset);
    IrcValue *is_set = irc_llvm_lane(b, lanes.mask, i), *value = irc_llvm_lane(b, values, i);
    IRC_PUSH(&ctx->scratch, &loaded, access_if(b, is_set, place, type->element, value, op->result_count));
    IrcValue *next = irc_arith_addi(b, offset, stride);
    offset = lanes.is_compressed ? irc_arith_select(b, is_set, next, offset) : next;
  }
  return lowered_to_lanes(b, op, loaded);
}

// A store has its vector before the operands that it shares with the load.
static IrcValues shared_operands(const IrcOp *op) { return irc_values_from(irc_operands(op), !op->result_count); }

IrcStatus irc_llvm_lower_masked(IrcBuilder *b, IrcOp *op, const IrcType *type) {
  IrcValues operands = shared_operands(op);
  Lanes lanes = {.base = operands.items[0], .mask = operands.items[1], .is_compressed = !op->def->attr_count};
  lanes.values = !op->result_count ? op->operands[0] : operands.count > 2 ? operands.items[2] : NULL;
  lanes.alignment = lanes.is_compressed ? 1 : irc_attr_int(op->attrs[0]);
  return access_lanes(b, op, type, lanes);
}

IrcStatus irc_llvm_lower_predicated(IrcBuilder *b, IrcOp *op, const IrcType *type) {
  IrcValues operands = shared_operands(op);
  Lanes lanes = {.base = operands.items[0], .values = op->result_count ? NULL : op->operands[0]};
  lanes.mask = irc_llvm_active_lanes(b, operands.items[operands.count - 2], IRC_LAST(operands));
  lanes.stride = operands.count > 3 ? operands.items[1] : NULL;
  lanes.alignment = lanes.stride ? 1 : 0;
  return access_lanes(b, op, type, lanes);
}

IrcStatus irc_llvm_lower_matrix_access(IrcBuilder *b, IrcOp *op, const IrcType *type) {
  IRC_TRY(require_whole_elements(b->ctx, op, type));
  IrcValues operands = shared_operands(op), loaded = {0};
  int64_t rows = irc_llvm_intr_matrix_column_major_load_rows(op);
  IrcValue *size = element_size(b, type), *column = operands.items[0];
  IrcValue *stride = irc_arith_muli(b, irc_llvm_convert(b, operands.items[1], size->type), size);
  IrcLlvmPlace place = {column, .is_volatile = irc_llvm_intr_matrix_column_major_load_is_volatile(op)};
  for (int64_t i = 0; i < irc_element_count(type); i++) {
    if (i % rows) place.address = offset_by(b, place.address, size);
    else if (i) place.address = column = offset_by(b, column, stride);
    if (op->result_count) IRC_PUSH(&b->ctx->scratch, &loaded, irc_llvm_load_from(b, place, type->element));
    else irc_llvm_store_to(b, place, type->element, irc_llvm_lane(b, op->operands[0], i));
  }
  return lowered_to_lanes(b, op, loaded);
}

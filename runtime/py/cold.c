#include "runtime/py/cold.h"

#include "runtime/py/dict.h"
#include "runtime/py/int.h"
#include "runtime/py/str.h"

IRC_API IRC_NOINLINE irc_word *irc_py_cold_type_of(const irc_word *object, irc_word *int_type) {
  return irc_py_type_of(object, int_type);
}

IRC_API IRC_NOINLINE irc_word *irc_py_cold_type_lookup(const irc_word *type, int64_t slot, int64_t common_slots) {
  return irc_py_type_lookup(type, slot, common_slots);
}

IRC_API IRC_NOINLINE irc_word *irc_py_cold_slot(const irc_word *object, int64_t slot) {
  return irc_py_slot(object, slot);
}

IRC_API IRC_NOINLINE void irc_py_cold_set_slot(irc_word *object, int64_t slot, irc_word *value) {
  irc_py_set_slot(object, slot, value);
}

IRC_API IRC_NOINLINE irc_word *irc_py_cold_new(irc_word *type, int64_t layout, int64_t slots, int64_t count) {
  return irc_py_new(type, layout, slots, count);
}

IRC_API IRC_NOINLINE irc_word *irc_py_cold_new_tuple(irc_word *type, int64_t slots, int64_t count) {
  return irc_py_new_tuple(type, slots, count);
}

IRC_API IRC_NOINLINE irc_index irc_py_cold_tuple_length(const irc_word *tuple) { return irc_py_tuple_length(tuple); }

IRC_API IRC_NOINLINE irc_word *irc_py_cold_tuple_item(const irc_word *tuple, int64_t at) {
  return irc_py_tuple_item(tuple, at);
}

IRC_API IRC_NOINLINE bool irc_py_cold_tuple_contains(const irc_word *tuple, const irc_word *wanted) {
  return irc_py_tuple_contains(tuple, wanted);
}

IRC_API IRC_NOINLINE irc_function irc_py_cold_code(const irc_word *function) { return irc_py_code(function); }

IRC_API IRC_NOINLINE irc_word *irc_py_cold_mro(const irc_word *type) { return irc_py_mro(type); }

IRC_API IRC_NOINLINE irc_word *irc_py_cold_dict_get(irc_word *dict, irc_word *key, int64_t hash) {
  return irc_py_dict_get(dict, key, hash);
}

IRC_API IRC_NOINLINE irc_index irc_py_cold_str_hash(const irc_word *string) { return irc_py_str_hash(string); }

IRC_API IRC_NOINLINE bool irc_py_cold_int_is_true(const irc_word *number) { return irc_py_int_is_true(number); }

IRC_API IRC_NOINLINE irc_word *irc_py_cold_int_add(irc_word *a, irc_word *b) { return irc_py_int_add(a, b); }

IRC_API IRC_NOINLINE bool irc_py_cold_int_test(irc_word *a, irc_word *b, int64_t outcomes) {
  return irc_py_int_test(a, b, outcomes);
}

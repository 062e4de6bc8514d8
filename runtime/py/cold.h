/* The commonest operations once more, as real functions. Code that seldom runs calls these, and so is a fraction of the
 * work for a C compiler; the rest has the operations inline.
 * Provides: irc_py_cold_ */
#ifndef IRC_RT_PY_COLD_H
#define IRC_RT_PY_COLD_H

#include "runtime/py/py.h"

IRC_API irc_word *irc_py_cold_type_of(const irc_word *object, irc_word *int_type);
IRC_API irc_word *irc_py_cold_type_lookup(const irc_word *type, int64_t slot, int64_t common_slots);
IRC_API irc_word *irc_py_cold_slot(const irc_word *object, int64_t slot);
IRC_API void irc_py_cold_set_slot(irc_word *object, int64_t slot, irc_word *value);
IRC_API irc_word *irc_py_cold_new(irc_word *type, int64_t layout, int64_t slots, int64_t count);
IRC_API irc_word *irc_py_cold_new_tuple(irc_word *type, int64_t slots, int64_t count);
IRC_API irc_index irc_py_cold_tuple_length(const irc_word *tuple);
IRC_API irc_word *irc_py_cold_tuple_item(const irc_word *tuple, int64_t at);
IRC_API bool irc_py_cold_tuple_contains(const irc_word *tuple, const irc_word *wanted);
IRC_API irc_function irc_py_cold_code(const irc_word *function);
IRC_API irc_word *irc_py_cold_mro(const irc_word *type);
IRC_API irc_word *irc_py_cold_dict_get(irc_word *dict, irc_word *key, int64_t hash);
IRC_API irc_index irc_py_cold_str_hash(const irc_word *string);
IRC_API bool irc_py_cold_int_is_true(const irc_word *number);
IRC_API irc_word *irc_py_cold_int_add(irc_word *a, irc_word *b);
IRC_API bool irc_py_cold_int_test(irc_word *a, irc_word *b, int64_t outcomes);

#endif

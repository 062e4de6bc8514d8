/* Python dicts, in insertion order. Compiled code supplies each hash. Comparing keys may call back into the program,
 * so each of these may collect, or leave an exception in flight.
 * Provides: irc_py_dict_ */
#ifndef IRC_RT_PY_DICT_H
#define IRC_RT_PY_DICT_H

#include "runtime/py/py.h"

IRC_API irc_word *irc_py_dict_look_up(irc_word *dict, irc_word *key, int64_t hash);
IRC_API void irc_py_dict_set(irc_word *dict, irc_word *key, int64_t hash, irc_word *value);
IRC_API bool irc_py_dict_delete(irc_word *dict, irc_word *key, int64_t hash);

/* The constant dicts of a module come with hashes of 64 bits, and a narrower index can only ask for the low ones. */
IRC_API void irc_py_dict_narrow_hashes(const irc_word *module);
IRC_INLINE void irc_py_dict_fit_hashes(const irc_word *module) {
  if (sizeof(irc_index) < sizeof(int64_t)) irc_py_dict_narrow_hashes(module);
}

IRC_INLINE irc_index irc_py_dict_length(const irc_word *dict) { return irc_py_length(dict, IRC_PY_DICT); }

/* Nearly every call looks its parameters up in an empty dict of keywords. */
IRC_PY_INLINE irc_word *irc_py_dict_get(irc_word *dict, irc_word *key, int64_t hash) {
  irc_py_expect(dict, IRC_PY_DICT);
  return irc_py_payload(dict) ? irc_py_dict_look_up(dict, key, hash) : NULL;
}

#endif

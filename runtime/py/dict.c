/* A deleted entry keeps its place, with a null key, until the table is rebuilt. */
#include "runtime/py/dict.h"

#include "runtime/py/int.h"
#include "runtime/py/stack.h"
#include "runtime/py/str.h"

static irc_word *irc_py_entry(irc_word *table, size_t position) {
  return table + IRC_PY_ENTRIES_AT + position * IRC_PY_ENTRY_WORDS;
}

static irc_word *irc_py_exact_type(const irc_word *object) {
  return irc_py_type_of(object, irc_py_get(irc_py.known, IRC_PY_INT_TYPE));
}

/* The table is rooted too: the program may replace it, and the search must then see that the new one is another. */
static bool irc_py_ask_program(irc_word *dict, irc_word *key, irc_word *other) {
  typedef irc_word *Equals(irc_word *, irc_word *);
  irc_word *bool_type = irc_py_get(irc_py.known, IRC_PY_BOOL_TYPE);
  irc_py_stack_check();

  irc_word frame[IRC_GC_FRAME_WORDS + 3];
  irc_py_enter(frame, 3);
  irc_py_root(frame, 0, dict);
  irc_py_root(frame, 1, key);
  irc_py_root(frame, 2, irc_py_payload(dict));

  irc_word *answer = ((Equals *)irc_py.known[IRC_PY_EQ_FUNCTION].function)(key, other);
  if (!irc_py_is_raising() && irc_py_exact_type(answer) != bool_type && irc_py.known[IRC_PY_CALL_FUNCTION].function)
    answer = irc_py_call_with(bool_type, answer);

  irc_py_leave(frame);
  return !irc_py_is_raising() && irc_py_is_int(answer) && irc_py_int_is_true(answer);
}

static bool irc_py_keys_are_equal(irc_word *dict, irc_word *key, irc_word *other) {
  const irc_word *type = irc_py_exact_type(key);
  if (type == irc_py_exact_type(other)) {
    if (type == irc_py_get(irc_py.known, IRC_PY_STR_TYPE)) return irc_py_str_equal(key, other);
    if (type == irc_py_get(irc_py.known, IRC_PY_INT_TYPE)) return irc_py_int_test(key, other, IRC_PY_EQUAL);
  }
  return irc_py.known[IRC_PY_EQ_FUNCTION].function && irc_py_ask_program(dict, key, other);
}

/* Null if there is no such key. If a comparison replaces the table or deletes the entry, the search starts again. */
static IRC_NOINLINE irc_word *irc_py_find_entry(irc_word *dict, irc_word *key, uint64_t hash) {
  irc_py_expect(dict, IRC_PY_DICT);
  irc_py_expect_bound(key);

  for (irc_word *table; (table = irc_py_payload(dict));) {
    size_t capacity = irc_py_count(table), index_words = irc_py_index_words(capacity);
    const irc_word *index = irc_py_entry(table, capacity);

    for (size_t probe = index_words ? irc_py_first_probe(hash, index_words) : 0;; probe++) {
      size_t position = index_words ? (size_t)index[probe & (index_words - 1)].bits - 1 : probe;
      if (position >= table[IRC_PY_USED_AT].bits) return NULL;

      irc_word *entry = irc_py_entry(table, position), *other = entry[IRC_PY_ENTRY_KEY].reference;
      if (entry[IRC_PY_ENTRY_HASH].bits != hash || !other) continue;
      if (other == key) return entry;

      bool is_equal = irc_py_keys_are_equal(dict, key, other);
      if (irc_py_is_raising()) return NULL;
      if (irc_py_payload(dict) != table || !entry[IRC_PY_ENTRY_KEY].reference) break;
      if (is_equal) return entry;
    }
  }
  return NULL;
}

static void irc_py_append_entry(irc_word *table, uint64_t hash, irc_word *key, irc_word *value) {
  size_t capacity = irc_py_count(table), index_words = irc_py_index_words(capacity);
  irc_word *entry = irc_py_entry(table, (size_t)table[IRC_PY_USED_AT].bits++), *index = irc_py_entry(table, capacity);
  entry[IRC_PY_ENTRY_HASH].bits = hash;
  entry[IRC_PY_ENTRY_KEY].reference = key;
  entry[IRC_PY_ENTRY_VALUE].reference = value;
  table[IRC_PY_LENGTH_AT].bits++;
  if (!index_words) return;

  size_t probe = irc_py_first_probe(hash, index_words);
  while (index[probe].bits) probe = (probe + 1) & (index_words - 1);
  index[probe].bits = table[IRC_PY_USED_AT].bits;
}

/* `from` may be `table` itself, emptied: an entry then only moves towards the start. */
static void irc_py_append_entries(irc_word *table, irc_word *from, size_t used) {
  for (size_t i = 0; i < used; i++) {
    const irc_word *entry = irc_py_entry(from, i);
    irc_word *key = entry[IRC_PY_ENTRY_KEY].reference;
    if (key) irc_py_append_entry(table, entry[IRC_PY_ENTRY_HASH].bits, key, entry[IRC_PY_ENTRY_VALUE].reference);
  }
}

static void irc_py_make_room(irc_word *dict) {
  irc_word *old = irc_py_payload(dict);
  size_t used = old ? (size_t)old[IRC_PY_USED_AT].bits : 0, capacity = 4;
  if (old && used < irc_py_count(old)) return;

  /* Half full at most, so that the cost of rebuilding is spread over as many insertions. */
  while (old && capacity < 2 * old[IRC_PY_LENGTH_AT].bits) capacity *= 2;
  if (capacity / 2 > IRC_PY_MOST_ITEMS / 2) irc_py_stop("MemoryError: a dict has too many keys");
  size_t words = IRC_PY_ENTRIES_AT + capacity * IRC_PY_ENTRY_WORDS + irc_py_index_words(capacity);
  irc_word *table = irc_gc_allocate(&irc_py.heap, words, irc_py_info(IRC_PY_TABLE, 0, capacity));
  irc_py_append_entries(table, old, used);
  irc_py_set(dict, IRC_PY_PAYLOAD_AT, table);
}

static void irc_py_narrow_table(irc_word *table) {
  size_t used = (size_t)table[IRC_PY_USED_AT].bits, capacity = irc_py_count(table);
  for (size_t i = 0; i < used; i++) {
    irc_word *hash = irc_py_entry(table, i) + IRC_PY_ENTRY_HASH;
    hash->bits = (uint64_t)(int64_t)(int32_t)(uint32_t)hash->bits;
  }

  table[IRC_PY_LENGTH_AT].bits = table[IRC_PY_USED_AT].bits = 0;
  memset(irc_py_entry(table, capacity), 0, irc_py_index_words(capacity) * sizeof *table);
  irc_py_append_entries(table, table, used);
}

IRC_API void irc_py_dict_narrow_hashes(const irc_word *module) {
  for (const irc_word *root = module + IRC_PY_ROOTS; root->reference; root++)
    if (irc_py_has_layout(root->reference, IRC_PY_DICT) && irc_py_payload(root->reference))
      irc_py_narrow_table(irc_py_payload(root->reference));
}

/* Most dicts hold the few attributes of an object, and are asked for the very strings that they were given. That needs
 * no comparison, and so no roots. Returns false if it cannot tell; otherwise *found is the entry, or null. */
IRC_PY_INLINE bool irc_py_find_quickly(const irc_word *dict, const irc_word *key, uint64_t hash, irc_word **found) {
  irc_word *table = irc_py_has_layout(dict, IRC_PY_DICT) ? irc_py_payload(dict) : NULL;
  if (!table || !key || irc_py_count(table) > IRC_PY_LINEAR_ENTRIES) return false;

  irc_word *entry = irc_py_entry(table, 0), *end = irc_py_entry(table, (size_t)table[IRC_PY_USED_AT].bits);
  while (entry != end && entry[IRC_PY_ENTRY_HASH].bits != hash) entry += IRC_PY_ENTRY_WORDS;
  *found = entry == end ? NULL : entry;
  return entry == end || entry[IRC_PY_ENTRY_KEY].reference == key;
}

IRC_API irc_word *irc_py_dict_look_up(irc_word *dict, irc_word *key, int64_t hash) {
  irc_word *entry;
  if (!irc_py_find_quickly(dict, key, (uint64_t)hash, &entry)) entry = irc_py_find_entry(dict, key, (uint64_t)hash);
  return entry ? entry[IRC_PY_ENTRY_VALUE].reference : NULL;
}

IRC_API void irc_py_dict_set(irc_word *dict, irc_word *key, int64_t hash, irc_word *value) {
  irc_word *entry;
  if (irc_py_find_quickly(dict, key, (uint64_t)hash, &entry) && entry) {
    entry[IRC_PY_ENTRY_VALUE].reference = value;
    return;
  }

  irc_word frame[IRC_GC_FRAME_WORDS + 3];
  irc_py_enter(frame, 3);
  irc_py_root(frame, 0, dict);
  irc_py_root(frame, 1, key);
  irc_py_root(frame, 2, value);

  entry = irc_py_find_entry(dict, key, (uint64_t)hash);
  if (entry) {
    entry[IRC_PY_ENTRY_VALUE].reference = value;
  } else if (!irc_py_is_raising()) {
    irc_py_make_room(dict);
    irc_py_append_entry(irc_py_payload(dict), (uint64_t)hash, key, value);
  }
  irc_py_leave(frame);
}

IRC_API bool irc_py_dict_delete(irc_word *dict, irc_word *key, int64_t hash) {
  irc_word *entry = irc_py_find_entry(dict, key, (uint64_t)hash);
  if (!entry) return false;
  entry[IRC_PY_ENTRY_KEY].reference = entry[IRC_PY_ENTRY_VALUE].reference = NULL;
  irc_py_payload(dict)[IRC_PY_LENGTH_AT].bits--;
  return true;
}

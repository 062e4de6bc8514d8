/* How Python objects lie in memory. The compiler reads this too, to write constants as static data.
 *
 *   a tuple:       header, type, elements..., slots...
 *   anything else: header, type, payload, slots..., and what its layout adds
 *
 * The header gives the layout and the size of each part, so an access is checked against the object alone, whatever
 * its type claims. A payload of zero is 0, 0.0, or empty. */
#ifndef IRC_RT_PY_LAYOUT_H
#define IRC_RT_PY_LAYOUT_H

#include "runtime/gc.h"

/* For what is a few instructions once its constants are folded. A program has so many of these that gcc's budget
 * for inlining runs out. */
#if IRC_GNU && defined(__OPTIMIZE__)
#define IRC_PY_INLINE IRC_INLINE __attribute__((always_inline))
#else
#define IRC_PY_INLINE IRC_INLINE
#endif

/* Each comment says what the payload is. */
typedef enum {
  IRC_PY_OBJECT,
  IRC_PY_TYPE,     /* The MRO, or null if the type was never initialised. */
  IRC_PY_FLOAT,    /* The double. */
  IRC_PY_FUNCTION, /* The code. Closure arguments follow the slots. */
  IRC_PY_TUPLE,
  IRC_PY_LIST,   /* An IRC_PY_ITEMS. */
  IRC_PY_STRING, /* The string that has the bytes after its slots, which is usually the object itself. */
  IRC_PY_DICT,   /* An IRC_PY_TABLE. */
  IRC_PY_INT,    /* A small integer, or likewise the integer that has the digits. */
  /* Storage, which has no type and which programs never see. */
  IRC_PY_ITEMS, /* header, the number in use, references... */
  IRC_PY_TABLE  /* header, the number of keys, the number of entries in use, entries..., index... */
} irc_py_layout;

/* Positions, in words. */
enum { IRC_PY_TYPE_AT = 1, IRC_PY_PAYLOAD_AT, IRC_PY_SLOTS_AT, IRC_PY_ELEMENTS_AT = IRC_PY_PAYLOAD_AT };
enum { IRC_PY_LENGTH_AT = 1, IRC_PY_USED_AT, IRC_PY_ENTRIES_AT };
enum { IRC_PY_ENTRY_HASH, IRC_PY_ENTRY_KEY, IRC_PY_ENTRY_VALUE, IRC_PY_ENTRY_WORDS };
/* After the slots of a type. The shape is a small integer: the irc_py_info() of an instance with a count of 0. */
enum { IRC_PY_SLOT_NAMES, IRC_PY_INSTANCE_SHAPE, IRC_PY_TYPE_EXTRAS };
/* After the slots of a string. The hash is 0 until it is asked for. */
enum { IRC_PY_TEXT_LENGTH, IRC_PY_TEXT_HASH, IRC_PY_TEXT_BYTES, IRC_PY_TEXT_WORDS };
/* After the slots of an integer: a sign and a magnitude, least digit first, with no leading zero. */
enum { IRC_PY_DIGIT_COUNT, IRC_PY_IS_NEGATIVE, IRC_PY_DIGITS };
/* What a module tells the runtime. Its roots follow, up to a null one. */
enum {
  IRC_PY_NEXT_MODULE,
  IRC_PY_INT_TYPE,
  IRC_PY_STR_TYPE,
  IRC_PY_BOOL_TYPE,
  IRC_PY_TUPLE_TYPE,
  IRC_PY_EMPTY_DICT,
  IRC_PY_EQ_FUNCTION,
  IRC_PY_CALL_FUNCTION,
  IRC_PY_ROOTS
};

enum {
  IRC_PY_FUNCTION_SLOTS = 4,
  IRC_PY_RAW_FOLLOWS = 2, /* In a closure, as a reference: the next word is a scalar. */
  IRC_PY_LINEAR_ENTRIES = 8,
  IRC_PY_DIGIT_DECIMALS = 18
};

/* How two objects compare. A predicate is the set of outcomes for which it holds. */
enum { IRC_PY_LESS = 1, IRC_PY_EQUAL = 2, IRC_PY_GREATER = 4, IRC_PY_UNORDERED = 8 };

/* Programs only add, compare and print integers, and a decimal base makes all three linear. */
#define IRC_PY_DIGIT_BASE UINT64_C(1000000000000000000)

/* The fields of a header's info, from the lowest: the layout, the number of slots, and a count. That is of a tuple's
 * elements, of the words that a type or a function has after its slots, or of what storage has room for. */
enum { IRC_PY_SLOTS_SHIFT = 8, IRC_PY_COUNT_SHIFT = 24 };
#define IRC_PY_MOST_SLOTS UINT16_MAX
#define IRC_PY_MOST_ITEMS UINT32_MAX

IRC_INLINE uint64_t irc_py_info(irc_py_layout layout, uint64_t slots, uint64_t count) {
  return count << IRC_PY_COUNT_SHIFT | slots << IRC_PY_SLOTS_SHIFT | (uint64_t)layout;
}
IRC_INLINE irc_py_layout irc_py_layout_in(uint64_t info) { return (irc_py_layout)(uint8_t)info; }
IRC_INLINE size_t irc_py_slots_in(uint64_t info) { return (uint16_t)(info >> IRC_PY_SLOTS_SHIFT); }

IRC_INLINE irc_py_layout irc_py_layout_of(const irc_word *object) { return irc_py_layout_in(irc_gc_info(object)); }
IRC_INLINE size_t irc_py_slot_count(const irc_word *object) { return irc_py_slots_in(irc_gc_info(object)); }
IRC_INLINE size_t irc_py_count(const irc_word *object) { return (size_t)(irc_gc_info(object) >> IRC_PY_COUNT_SHIFT); }

/* The size of an object, leaving out a string's bytes and an integer's digits. */
IRC_INLINE uint64_t irc_py_words(irc_py_layout layout, uint64_t slots, uint64_t count) {
  return (layout == IRC_PY_TUPLE ? (uint64_t)IRC_PY_ELEMENTS_AT : (uint64_t)IRC_PY_SLOTS_AT) + slots + count;
}

/* Never 0, and below 2^31, so that it is the same index at either width. */
IRC_INLINE uint32_t irc_py_hash_bytes(const char *bytes, size_t length) {
  uint32_t hash = UINT32_C(2166136261);
  for (size_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)bytes[i]) * UINT32_C(16777619);
  return (hash & UINT32_C(0x3FFFFFFF)) + 1;
}

/* A table's capacity is a power of two. Its index is probed linearly, and holds an entry's position plus 1, or 0.
 * A small table has none. */
IRC_INLINE size_t irc_py_index_words(size_t capacity) { return capacity > IRC_PY_LINEAR_ENTRIES ? 2 * capacity : 0; }
IRC_INLINE size_t irc_py_first_probe(uint64_t hash, size_t index_words) {
  return (size_t)((hash ^ hash >> 32) * UINT64_C(0x9E3779B97F4A7C15) >> 32) & (index_words - 1);
}

#endif

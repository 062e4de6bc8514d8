// Hash tables in an arena. None can be iterated, so addresses never decide the order of output.
#ifndef IRC_SUPPORT_TABLE_H
#define IRC_SUPPORT_TABLE_H

#include "compiler/support/text.h"

#ifdef __GNUC__
#define IRC_PREFETCH(address) __builtin_prefetch(address)
#else
#define IRC_PREFETCH(address) ((void)(address))
#endif

static inline uint64_t irc_hash_mix(uint64_t hash, uint64_t value) {
  hash = (hash ^ value) * UINT64_C(0x9E3779B97F4A7C15);
  return hash ^ hash >> 32;
}
static inline uint64_t irc_hash_pointer(uint64_t hash, const void *pointer) {
  return irc_hash_mix(hash, (uintptr_t)pointer);
}
uint64_t irc_hash_bytes(uint64_t hash, const void *data, size_t size);

typedef struct {
  uint64_t key;
  void *value;  // Null marks a free slot.
} IrcTableSlot;

// Holds any number of values under each 64-bit key. Initialise it as {arena}.
typedef struct IrcTable {
  IrcArena *arena;
  IrcTableSlot *slots;
  size_t count, capacity;
} IrcTable;

typedef bool IrcMatches(const void *value, const void *wanted);

// The slot under `key` whose value matches `wanted`, or null. A null `matches` takes any value.
IrcTableSlot *irc_table_find(const IrcTable *table, uint64_t key, IrcMatches *matches, const void *wanted);
void irc_table_add(IrcTable *table, uint64_t key, void *value);
void irc_table_remove(IrcTable *table, IrcTableSlot *slot);

// A table as a map from pointers. A missing key gives null, and putting null removes one.
void *irc_map_get(const IrcTable *map, const void *key);
void irc_map_put(IrcTable *map, const void *key, const void *value);

// A table as a map from strings, which must outlive it.
typedef struct {
  IrcStr name;
  void *value;
  size_t number;
} IrcNameEntry;

IrcNameEntry *irc_names_find(const IrcTable *names, IrcStr name);
// Finds the entry, or adds one with a null value and a zero number.
IrcNameEntry *irc_names_entry(IrcTable *names, IrcStr name);
// A hint that the name will soon be looked up, which hides the cache miss in a large table.
void irc_names_prefetch(const IrcTable *names, IrcStr name);
void irc_names_remove(IrcTable *names, const IrcNameEntry *entry);

#endif

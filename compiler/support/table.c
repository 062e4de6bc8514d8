// Open addressing with linear probing.
#include "compiler/support/table.h"

// A larger table is taken to be out of the cache.
enum { MOST_CACHED_SLOTS = 1 << 14 };

static inline uint64_t hash_bytes(uint64_t hash, const void *data, size_t size) {
  const unsigned char *bytes = data;
  uint64_t word = 0;
  for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
    memcpy(&word, bytes, sizeof word);
    hash = irc_hash_mix(hash, word);
  }
  word = size;
  for (size_t i = 0; i < size; i++) word = word << 8 | bytes[i];
  return irc_hash_mix(hash, word);
}

uint64_t irc_hash_bytes(uint64_t hash, const void *data, size_t size) { return hash_bytes(hash, data, size); }

static size_t home_of(const IrcTable *table, uint64_t key) { return irc_hash_mix(0, key) & (table->capacity - 1); }
static size_t after(const IrcTable *table, size_t at) { return (at + 1) & (table->capacity - 1); }

// Inline, so that maps and names each get a loop with no indirect call.
static inline IrcTableSlot *find(const IrcTable *table, uint64_t key, IrcMatches *matches, const void *wanted) {
  if (!table->count) return NULL;
  for (size_t at = home_of(table, key); table->slots[at].value; at = after(table, at)) {
    IrcTableSlot *slot = &table->slots[at];
    if (slot->key == key && (!matches || matches(slot->value, wanted))) return slot;
  }
  return NULL;
}

IrcTableSlot *irc_table_find(const IrcTable *table, uint64_t key, IrcMatches *matches, const void *wanted) {
  return find(table, key, matches, wanted);
}

static void place(IrcTable *table, IrcTableSlot slot) {
  size_t at = home_of(table, slot.key);
  while (table->slots[at].value) at = after(table, at);
  table->slots[at] = slot;
}

void irc_table_add(IrcTable *table, uint64_t key, void *value) {
  if (3 * ++table->count > 2 * table->capacity) {
    IrcTable old = *table;
    table->capacity = irc_max(16, 2 * old.capacity);
    table->slots = IRC_NEW_ARRAY(table->arena, IrcTableSlot, table->capacity);
    for (size_t at = 0; at < old.capacity; at++)
      if (old.slots[at].value) place(table, old.slots[at]);
  }
  place(table, (IrcTableSlot){key, value});
}

// Later slots of the run move back into the hole, so there are no tombstones.
void irc_table_remove(IrcTable *table, IrcTableSlot *slot) {
  size_t hole = (size_t)(slot - table->slots), mask = table->capacity - 1;
  for (size_t at = after(table, hole); table->slots[at].value; at = after(table, at)) {
    if (((at - home_of(table, table->slots[at].key)) & mask) < ((at - hole) & mask)) continue;
    table->slots[hole] = table->slots[at];
    hole = at;
  }
  table->slots[hole].value = NULL;
  table->count--;
}

void *irc_map_get(const IrcTable *map, const void *key) {
  const IrcTableSlot *slot = find(map, (uintptr_t)key, NULL, NULL);
  return slot ? slot->value : NULL;
}

void irc_map_put(IrcTable *map, const void *key, const void *value) {
  IrcTableSlot *slot = find(map, (uintptr_t)key, NULL, NULL);
  if (slot && value) slot->value = (void *)value;
  else if (slot) irc_table_remove(map, slot);
  else if (value) irc_table_add(map, (uintptr_t)key, (void *)value);
}

static inline uint64_t hash_name(IrcStr name) { return hash_bytes(0, name.data, name.length); }

// Their hashes are known to be equal. No two strings shorter than a word share a hash, so those need no comparing.
static inline bool has_name(const void *entry, const void *name) {
  IrcStr held = ((const IrcNameEntry *)entry)->name, wanted = *(const IrcStr *)name;
  return held.length == wanted.length && (held.length < sizeof(uint64_t) || irc_str_equals(held, wanted));
}

void irc_names_prefetch(const IrcTable *names, IrcStr name) {
  if (names->capacity > MOST_CACHED_SLOTS) IRC_PREFETCH(&names->slots[home_of(names, hash_name(name))]);
}

IrcNameEntry *irc_names_find(const IrcTable *names, IrcStr name) {
  const IrcTableSlot *slot = find(names, hash_name(name), has_name, &name);
  return slot ? slot->value : NULL;
}

IrcNameEntry *irc_names_entry(IrcTable *names, IrcStr name) {
  uint64_t hash = hash_name(name);
  const IrcTableSlot *slot = find(names, hash, has_name, &name);
  if (slot) return slot->value;
  IrcNameEntry *entry = IRC_NEW(names->arena, IrcNameEntry);
  entry->name = name;
  irc_table_add(names, hash, entry);
  return entry;
}

void irc_names_remove(IrcTable *names, const IrcNameEntry *entry) {
  irc_table_remove(names, find(names, hash_name(entry->name), has_name, &entry->name));
}

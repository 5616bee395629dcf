/* A hash map from 64-bit keys to 32-bit values that is emptied in constant time. Zeroed is
 * empty. A key may be stored several times, so keys can be hashes of something longer. */
#ifndef SH_MAP_H
#define SH_MAP_H

#include "base/heap.h"

#define SH_ABSENT UINT32_MAX

typedef struct sh_map_entry {
    uint64_t key;
    uint32_t value;
    uint32_t epoch; /* In use while it equals the map's. */
} sh_map_entry;

typedef struct sh_map {
    sh_map_entry *entries;
    uint32_t count, capacity, epoch;
} sh_map;

/* Each call returns another of the key's values, then SH_ABSENT. `*probe` starts at zero. */
static inline uint32_t sh_map_next(const sh_map *map, uint64_t key, uint32_t *probe) {
    if (!map->entries)
        return SH_ABSENT;
    uint32_t home = (uint32_t)(key * SH_GOLDEN >> 32);
    for (;;) {
        const sh_map_entry *entry = &map->entries[(home + (*probe)++) & (map->capacity - 1)];
        if (entry->epoch != map->epoch)
            return SH_ABSENT;
        if (entry->key == key)
            return entry->value;
    }
}

static inline uint32_t sh_map_get(const sh_map *map, uint64_t key) {
    uint32_t probe = 0;
    return sh_map_next(map, key, &probe);
}

static inline size_t sh_map_bytes(const sh_map *map) {
    return map->capacity * sizeof(sh_map_entry);
}

/* Lets the next `more` additions succeed. False if there is no memory. */
bool sh_map_make_room(sh_heap *heap, sh_map *map, uint32_t more);
/* Cannot fail while the map holds fewer entries than it once did. */
bool sh_map_add(sh_heap *heap, sh_map *map, uint64_t key, uint32_t value);
void sh_map_clear(sh_map *map);
/* Clears a small map. A large one leaves its table to the pool. */
void sh_map_reset(sh_heap *heap, sh_map *map);
/* Shrinks a table that is mostly empty, if a smaller one can be had. */
void sh_map_fit(sh_heap *heap, sh_map *map);
void sh_map_free(sh_heap *heap, sh_map *map);

#endif

#include "base/map.h"

enum { MOST_KEPT_ENTRIES = 1024 };

static void place_entry(sh_map *map, uint64_t key, uint32_t value) {
    uint32_t at = (uint32_t)(key * SH_GOLDEN >> 32);
    while (map->entries[at & (map->capacity - 1)].epoch == map->epoch)
        at++;
    map->entries[at & (map->capacity - 1)] = (sh_map_entry){key, value, map->epoch};
    map->count++;
}

/* Gives the map a new table, with room for `count` entries. */
static bool move_entries(sh_heap *heap, sh_map *map, uint64_t count) {
    if (count > UINT32_MAX / 4 / sizeof(sh_map_entry))
        return false;
    sh_map grown = {.capacity = 32, .epoch = 1};
    while (grown.capacity / 2 < count)
        grown.capacity *= 2;
    grown.entries = sh_pool_take(heap, sh_map_bytes(&grown));
    if (!grown.entries)
        return false;
    memset(grown.entries, 0, sh_map_bytes(&grown));
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].epoch == map->epoch)
            place_entry(&grown, map->entries[i].key, map->entries[i].value);
    sh_map_free(heap, map);
    *map = grown;
    return true;
}

bool sh_map_make_room(sh_heap *heap, sh_map *map, uint32_t more) {
    uint64_t count = (uint64_t)map->count + more;
    return count <= map->capacity / 2 || move_entries(heap, map, count);
}

bool sh_map_add(sh_heap *heap, sh_map *map, uint64_t key, uint32_t value) {
    if (!sh_map_make_room(heap, map, 1))
        return false;
    place_entry(map, key, value);
    return true;
}

void sh_map_clear(sh_map *map) {
    if (!map->count)
        return;
    map->count = 0;
    if (++map->epoch == 0) {
        memset(map->entries, 0, map->capacity * sizeof(sh_map_entry));
        map->epoch = 1;
    }
}

void sh_map_reset(sh_heap *heap, sh_map *map) {
    if (map->capacity > MOST_KEPT_ENTRIES)
        sh_map_free(heap, map);
    else
        sh_map_clear(map);
}

void sh_map_free(sh_heap *heap, sh_map *map) {
    if (map->entries)
        sh_pool_give(heap, map->entries, sh_map_bytes(map));
    *map = (sh_map){0};
}

void sh_map_fit(sh_heap *heap, sh_map *map) {
    if (map->capacity > MOST_KEPT_ENTRIES && map->count < map->capacity / 8)
        (void)move_entries(heap, map, (uint64_t)map->count * 2);
}

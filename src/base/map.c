#include "base/map.h"

static void place_entry(sh_map *map, uint64_t key, uint32_t value) {
    uint32_t at = (uint32_t)(key * SH_GOLDEN >> 32);
    while (map->entries[at & (map->capacity - 1)].epoch == map->epoch)
        at++;
    map->entries[at & (map->capacity - 1)] = (sh_map_entry){key, value, map->epoch};
    map->count++;
}

static bool grow_map(sh_heap *heap, sh_map *map) {
    if (map->capacity > UINT32_MAX / 2 / sizeof(sh_map_entry))
        return false;
    sh_map grown = {.capacity = map->capacity ? 2 * map->capacity : 32, .epoch = 1};
    grown.entries = sh_allocate_zeroed(heap, grown.capacity * sizeof(sh_map_entry));
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < map->capacity; i++)
        if (map->entries[i].epoch == map->epoch)
            place_entry(&grown, map->entries[i].key, map->entries[i].value);
    sh_map_free(heap, map);
    *map = grown;
    return true;
}

bool sh_map_make_room(sh_heap *heap, sh_map *map, uint32_t more) {
    while ((uint64_t)map->count + more > map->capacity / 2)
        if (!grow_map(heap, map))
            return false;
    return true;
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

void sh_map_free(sh_heap *heap, sh_map *map) {
    sh_release(heap, map->entries, map->capacity * sizeof(sh_map_entry));
    *map = (sh_map){0};
}

#include "store/holders.h"

#include <stdlib.h>

enum { SHORT_LIST = 64, FEWEST_LISTS = 16 };

/* Marks an entity at the end of a long list as one that is to be taken out. */
#define TAKEN_OUT ((uint64_t)1 << 63)

static size_t home_of(const sh_holders *map, uint64_t key) {
    return (size_t)(key * SH_GOLDEN >> 32) & (map->capacity - 1);
}

/* The key's entry, or the unused one where it would go. */
static sh_holder_list *probe_for(const sh_holders *map, uint64_t key) {
    size_t at = home_of(map, key);
    while (map->lists[at].key && map->lists[at].key != key)
        at = (at + 1) & (map->capacity - 1);
    return &map->lists[at];
}

static shoal_entity *holders_in(sh_holder_list *list) {
    return list->capacity > 1 ? list->items.many : &list->items.one;
}

shoal_entities sh_holders_of(const sh_holders *map, uint64_t key) {
    sh_holder_list *list = map->count && key ? probe_for(map, key) : NULL;
    return list && list->key ? (shoal_entities){holders_in(list), list->count}
                             : (shoal_entities){0};
}

static bool resize_map(sh_heap *heap, sh_holders *map, size_t capacity) {
    sh_holders old = *map;
    sh_holder_list *lists = sh_pool_take(heap, capacity * sizeof *lists);
    if (!lists)
        return false;
    map->lists = memset(lists, 0, capacity * sizeof *lists);
    map->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.lists[i].key)
            *probe_for(map, old.lists[i].key) = old.lists[i];
    if (old.lists)
        sh_pool_give(heap, old.lists, old.capacity * sizeof *lists);
    return true;
}

static void free_list(sh_heap *heap, const sh_holder_list *list) {
    if (list->capacity > 1)
        sh_pool_give(heap, list->items.many, list->capacity * sizeof(shoal_entity));
}

static bool resize_list(sh_heap *heap, sh_holder_list *list, size_t least) {
    size_t capacity = SH_POOL_SMALLEST / sizeof(shoal_entity);
    while (capacity < least)
        capacity *= 2;
    shoal_entity *items =
        capacity <= INT32_MAX ? sh_pool_take(heap, capacity * sizeof *items) : NULL;
    if (!items)
        return false;
    memcpy(items, holders_in(list), list->count * sizeof *items);
    free_list(heap, list);
    list->items.many = items;
    list->capacity = (uint32_t)capacity;
    return true;
}

/* Later entries move back into the gap, so that no search ends too soon. */
static void delete_list(sh_heap *heap, sh_holders *map, sh_holder_list *list) {
    size_t mask = map->capacity - 1, gap = (size_t)(list - map->lists);
    free_list(heap, list);
    for (size_t at = (gap + 1) & mask; map->lists[at].key; at = (at + 1) & mask)
        if (((at - home_of(map, map->lists[at].key)) & mask) >= ((at - gap) & mask)) {
            map->lists[gap] = map->lists[at];
            gap = at;
        }
    map->lists[gap] = (sh_holder_list){0};
    if (--map->count < map->capacity / 8 && map->capacity > FEWEST_LISTS)
        (void)resize_map(heap, map, map->capacity / 2);
}

static void tidy_list(sh_heap *heap, sh_holders *map, sh_holder_list *list) {
    list->settled = list->count;
    if (!list->count)
        delete_list(heap, map, list);
    else if (list->capacity > SHORT_LIST && list->count < list->capacity / 4)
        (void)resize_list(heap, list, (size_t)2 * list->count);
}

static uint64_t rank_of(shoal_entity entity) {
    return (uint64_t)sh_slot(entity) << 32 | (sh_generation(entity) & SH_LAST_GENERATION);
}

/* An entity's additions come before its removals. */
static int compare_changes(const void *left, const void *right) {
    shoal_entity a = *(const shoal_entity *)left, b = *(const shoal_entity *)right;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) < rank_of(b) ? -1 : 1;
    return (a.bits > b.bits) - (a.bits < b.bits);
}

static bool settle_list(sh_heap *heap, sh_holders *map, sh_holder_list *list) {
    if (list->settled == list->count)
        return true;
    shoal_entity *items = list->items.many;
    shoal_entity *merged = sh_pool_take(heap, list->capacity * sizeof *merged);
    if (!merged)
        return false;
    qsort(items + list->settled, list->count - list->settled, sizeof *items, compare_changes);
    uint32_t count = 0;
    for (uint32_t old = 0, change = list->settled; old < list->settled || change < list->count;) {
        if (change == list->count ||
            (old < list->settled && rank_of(items[old]) <= rank_of(items[change])))
            merged[count++] = items[old++];
        else if (items[change++].bits & TAKEN_OUT)
            count--;
        else
            merged[count++] = items[change - 1];
    }
    free_list(heap, list);
    list->items.many = merged;
    list->count = count;
    tidy_list(heap, map, list);
    return true;
}

static void change_short_list(sh_holder_list *list, sh_holder_change change) {
    shoal_entity *items = holders_in(list);
    uint32_t at = list->count;
    if (change.adds) {
        for (; at > 0 && rank_of(items[at - 1]) > rank_of(change.entity); at--)
            items[at] = items[at - 1];
        items[at] = change.entity;
        list->count++;
        return;
    }
    for (at = 0; !shoal_same(items[at], change.entity);)
        at++;
    for (list->count--; at < list->count; at++)
        items[at] = items[at + 1];
}

static bool change_list(sh_heap *heap, sh_holders *map, sh_holder_change change) {
    if (2 * map->count >= map->capacity &&
        !resize_map(heap, map, SH_MAX(2 * map->capacity, (size_t)FEWEST_LISTS)))
        return false;
    sh_holder_list *list = probe_for(map, change.key);
    if (!list->key) {
        *list = (sh_holder_list){.key = change.key, .capacity = 1};
        map->count++;
    }
    bool at_once =
        list->settled == list->count &&
        (list->count < SHORT_LIST ||
         (change.adds && rank_of(holders_in(list)[list->count - 1]) <= rank_of(change.entity)));
    if (list->count == list->capacity && (change.adds || !at_once) &&
        !resize_list(heap, list, (size_t)list->count + 1))
        return false;
    if (at_once) {
        change_short_list(list, change);
        tidy_list(heap, map, list);
        return true;
    }
    list->items.many[list->count++] =
        (shoal_entity){change.entity.bits | (change.adds ? 0 : TAKEN_OUT)};
    if (!list->listed && !sh_push(heap, map->unsettled, change.key))
        return false;
    list->listed = true;
    return list->count - list->settled < list->settled / 2 || settle_list(heap, map, list);
}

/* Each change would wait for two cache misses, so all of them are asked for first. */
bool sh_holders_change(sh_heap *heap, sh_holders *map, const sh_holder_change *changes,
                       size_t count) {
    for (size_t i = 0; map->count && i < count; i++)
        SH_PREFETCH(&map->lists[home_of(map, changes[i].key)]);
    for (size_t i = 0; map->count && i < count; i++)
        SH_PREFETCH(holders_in(&map->lists[home_of(map, changes[i].key)]));
    for (size_t i = 0; i < count; i++)
        if (!change_list(heap, map, changes[i]))
            return false;
    return map->unsettled.count <= 2 * map->count + FEWEST_LISTS ||
           sh_holders_settle_all(heap, map);
}

bool sh_holders_settle(sh_heap *heap, sh_holders *map, uint64_t key) {
    return !map->unsettled.count || !map->count || settle_list(heap, map, probe_for(map, key));
}

bool sh_holders_settle_all(sh_heap *heap, sh_holders *map) {
    for (; map->unsettled.count; map->unsettled.count--) {
        sh_holder_list *list = probe_for(map, sh_last(map->unsettled));
        list->listed = false;
        if (!settle_list(heap, map, list))
            return false;
    }
    return true;
}

void sh_holders_free(sh_heap *heap, sh_holders *map) {
    for (size_t i = 0; i < map->capacity; i++)
        free_list(heap, &map->lists[i]);
    if (map->lists)
        sh_pool_give(heap, map->lists, map->capacity * sizeof *map->lists);
    sh_array_free(heap, map->unsettled);
    *map = (sh_holders){0};
}

/* Reading many entities at once: shoal_list and shoal_get_many. */
#include "api/guard.h"
#include "base/sort.h"
#include "shoal/entity.h"
#include "shoal/loop.h"

#include <math.h>

static void list_batch(shoal_batch *batch) {
    shoal_entities *list = shoal_batch_data(batch);
    memcpy(sh_unconst(list->items + list->count), shoal_batch_entities(batch),
           batch->count * sizeof(shoal_entity));
    list->count += batch->count;
}

static const shoal_field *number_at(const sh_type *type, size_t offset) {
    for (uint32_t i = 0; sh_has_one_value(type) && i < type->info.field_count; i++) {
        const shoal_field *field = type->info.fields[i];
        size_t within = offset - field->offset;
        if (within < (size_t)field->count * field->element_size &&
            within % field->element_size == 0)
            return field->kind == SHOAL_FIELD_TEXT || field->kind == SHOAL_FIELD_ENTITY ||
                           field->kind == SHOAL_FIELD_PREFAB
                       ? NULL
                       : field;
    }
    return NULL;
}

/* Bits that rise as the number does. */
static uint64_t sorting_bits(const shoal_field *field, size_t offset, const char *value) {
    const uint64_t sign = (uint64_t)1 << 63;
    if (field->kind == SHOAL_FIELD_U64 || field->kind == SHOAL_FIELD_I64)
        return sh_load64(value + offset) ^ (field->kind == SHOAL_FIELD_I64 ? sign : 0);
    double number =
        shoal_field_number(field, value, (offset - field->offset) / field->element_size);
    if (isnan(number))
        return UINT64_MAX;
    uint64_t bits = number == 0 ? 0 : sh_load64(&number);
    return bits & sign ? ~bits : bits | sign;
}

typedef struct sort_key {
    const sh_type *type;
    const shoal_field *field;
    size_t offset;
} sort_key;

/* False if there is no memory. */
static bool sort_list(shoal_world *world, shoal_entities list, sort_key key) {
    sh_arena arena = {0};
    uint64_t *ranks = sh_arena_array(&world->heap, &arena, list.count, 3 * sizeof *ranks);
    if (!ranks)
        return false;
    uint64_t *first = ranks + list.count, *second = first + list.count;
    for (size_t i = 0; i < list.count; i++) {
        sh_place place = sh_place_of(&world->store, list.items[i],
                                     sh_locate(&world->store, list.items[i]), key.type);
        ranks[i] = place.column ? sorting_bits(key.field, key.offset, sh_value_at(place)) : UINT64_MAX;
        first[i] = ranks[i] << 32 | i;
    }
    /* By the lower halves of the ranks, and then by the upper. */
    uint64_t *order = sh_sort_by_upper_half(first, second, list.count);
    for (size_t i = 0; i < list.count; i++)
        order[i] = ranks[(uint32_t)order[i]] >> 32 << 32 | (uint32_t)order[i];
    order = sh_sort_by_upper_half(order, order == first ? second : first, list.count);
    for (size_t i = 0; i < list.count; i++)
        ranks[i] = list.items[(uint32_t)order[i]].bits;
    sh_copy(sh_unconst(list.items), ranks, list.count * sizeof *ranks);
    sh_arena_free(&world->heap, &arena);
    return true;
}

static shoal_status find_key(shoal_world *world, const shoal_type *declared, const char *site,
                             sort_key *key) {
    sh_type *type;
    SH_TRY(sh_use_component(world, declared, false, site, &type));
    key->type = type;
    key->field = number_at(type, key->offset);
    if (!key->field)
        return sh_refuse(world, SHOAL_ERROR_WRONG_KIND, site,
                         "cannot sort by %s, which has no described number at offset %zu",
                         type->name, key->offset);
    sh_await_type(world, type, false);
    return SHOAL_OK;
}

shoal_entities shoal_list_at(shoal_world *world, const shoal_query *query, const shoal_type *key,
                             size_t offset, const char *site) {
    sort_key order = {.offset = offset};
    if (sh_enter(world, site) || (key && find_key(world, key, site, &order)))
        return (shoal_entities){0};
    size_t count = shoal_count_at(world, query, site);
    shoal_entities list = {
        count ? shoal_frame_memory_at(world, count * sizeof(shoal_entity), site) : NULL, 0};
    if (!list.items)
        return list;
    shoal_job_desc desc = {.run = list_batch, .query = *query, .data = &list};
    shoal_each_at(world, &desc, sizeof desc, site);
    if (!key || sort_list(world, list, order))
        return list;
    sh_refuse(world, SHOAL_ERROR_OUT_OF_MEMORY, site, "out of memory for sorting");
    return (shoal_entities){0};
}

/* Each step goes over a block of entities, so that its loads from memory are all in flight at once,
 * and asks for what the next step needs. */
enum { BLOCK = 64 };

static void find_values(const sh_store *store, const sh_type *type, const shoal_entity *entities,
                        size_t count, const char **values) {
    for (size_t i = 0; i < count; i++) {
        sh_location location = sh_locate(store, entities[i]);
        sh_place place = location == SH_NOWHERE ? (sh_place){0}
                                                : sh_place_of(store, entities[i], location, type);
        values[i] = place.column ? sh_value_at(place) : NULL;
        SH_PREFETCH(values[i]);
    }
}

static void prefetch_records(const sh_store *store, const shoal_entity *entities, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (sh_slot(entities[i]) < store->records.count)
            SH_PREFETCH(&store->records.items[sh_slot(entities[i])]);
}

static shoal_status check_reading(shoal_world *world, const sh_type *type, bool has_arrays,
                                  const char *site) {
    if (!has_arrays)
        return sh_refuse(world, SHOAL_ERROR_ARGUMENT, site,
                         "the array of entities or of values is null");
    if (!sh_has_one_value(type) || sh_is_owned(type))
        return sh_refuse(world, SHOAL_ERROR_WRONG_KIND, site,
                         "cannot copy %s, which is a tag, a buffer, an event or owned", type->name);
    return SHOAL_OK;
}

size_t shoal_get_many_at(shoal_world *world, const shoal_entity *entities, size_t count,
                         const shoal_type *declared, void *values, bool *found, const char *site) {
    sh_type *type;
    if (sh_enter(world, site) || sh_use_component(world, declared, false, site, &type) ||
        check_reading(world, type, !count || (entities && values), site))
        return 0;
    sh_await_type(world, type, false);
    size_t total = 0, size = type->size;
    for (size_t first = 0; first < count; first += BLOCK) {
        size_t length = SH_MIN(count - first, (size_t)BLOCK);
        const char *sources[BLOCK];
        find_values(&world->store, type, entities + first, length, sources);
        prefetch_records(&world->store, entities + first + length,
                         SH_MIN(count - first - length, (size_t)BLOCK));
        for (size_t i = 0; i < length; i++) {
            sh_copy((char *)values + (first + i) * size,
                    sources[i] ? sources[i] : type->info.default_value, size);
            total += sources[i] != NULL;
        }
        for (size_t i = 0; found && i < length; i++)
            found[first + i] = sources[i] != NULL;
    }
    return total;
}

/* What flecs' adapters share. */
#ifndef BENCH_WITH_FLECS_H
#define BENCH_WITH_FLECS_H

#include "prefab.h"

#include <flecs.h>

static inline ecs_entity_t add_component(ecs_world_t *world, size_t size) {
    return ecs_component(world, {.type = {.size = (ecs_size_t)size, .alignment = 4}});
}

/* The table of the entities that have just these components. */
static inline ecs_table_t *table_of(ecs_world_t *world, const ecs_entity_t *ids, size_t count) {
    ecs_table_t *table = NULL;
    for (size_t i = 0; i < count; i++)
        table = ecs_table_add_id(world, table, ids[i]);
    return table;
}

/* Deletes from the last row, so that the table keeps its memory and ids come back in order. */
static inline void empty_table(ecs_world_t *world, const ecs_table_t *table) {
    for (int32_t row = ecs_table_count(table) - 1; row >= 0; row--)
        ecs_delete(world, ecs_table_entities(table)[row]);
}

/* The smallest world that runs systems. */
static inline ecs_world_t *world_with_pipeline(void) {
    ecs_world_t *world = ecs_mini();
    ECS_IMPORT(world, FlecsSystem);
    ECS_IMPORT(world, FlecsPipeline);
    return world;
}

static inline void add_prefab_components(ecs_world_t *world, ecs_entity_t ids[PREFAB_PARTS]) {
    for (size_t i = 0; i < PREFAB_PARTS; i++)
        ids[i] = add_component(world, prefab_parts[i].size);
}

static inline void set_values(ecs_world_t *world, ecs_entity_t entity,
                              const ecs_entity_t ids[PREFAB_PARTS], prefab values) {
    for (size_t i = 0; i < PREFAB_PARTS; i++)
        ecs_set_id(world, entity, ids[i], prefab_parts[i].size,
                   (const char *)&values + prefab_parts[i].offset);
}

static inline tally tally_prefabs(ecs_world_t *world, const ecs_table_t *table,
                                  const ecs_entity_t ids[PREFAB_PARTS]) {
    tally total = {0};
    for (int32_t row = 0; row < ecs_table_count(table); row++) {
        const void *parts[PREFAB_PARTS];
        for (size_t i = 0; i < PREFAB_PARTS; i++)
            parts[i] = ecs_table_get_id(world, table, ids[i], row);
        tally_prefab(&total, parts[0], parts[1], parts[2], parts[3], parts[4]);
    }
    return total;
}

#endif

/* flecs: deferred commands, which it merges into one move for each entity. It plays them on one
 * thread. `spawn-bulk` fills the columns that ecs_bulk_init makes, so it reads no source arrays. */
#include "../with_flecs.h"

#include "batches.h"

#include <stdlib.h>

typedef struct state {
    setting s;
    ecs_world_t *world;
    ecs_entity_t parts[PREFAB_PARTS], velocity, extra, shield;
    ecs_table_t *table, *edited; /* Where entities start, and where `edits` moves them. */
    prefab prefab;
} state;

static void *column_of(const state *b, const ecs_table_t *table, ecs_entity_t id) {
    return ecs_table_get_id(b->world, table, id, 0);
}

static void *open_flecs(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    ecs_world_t *world = ecs_mini();
    *b = (state){*s, world, .prefab = values_for(CLONED)};
    add_prefab_components(world, b->parts);
    b->table = table_of(world, b->parts, PREFAB_PARTS);
    if (s->workload != EDITS)
        return b;
    b->velocity = add_component(world, sizeof(Velocity));
    b->extra = add_component(world, sizeof(Extra));
    b->shield = add_component(world, sizeof(Shield));
    ecs_table_t *common = ecs_table_add_id(world, b->table, add_component(world, sizeof(Cargo)));
    b->table = ecs_table_add_id(world, common, b->velocity);
    b->edited = ecs_table_add_id(world, ecs_table_add_id(world, common, b->extra), b->shield);
    for (uint32_t i = 0; i < s->entities; i++)
        set_values(world, ecs_new_w_table(world, b->table), b->parts, values_for(i));
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    if (b->s.workload != EDITS) {
        empty_table(b->world, b->table);
        return;
    }
    for (int32_t row = ecs_table_count(b->edited) - 1; row >= 0; row--) {
        ecs_entity_t entity = ecs_table_entities(b->edited)[row];
        ecs_remove_id(b->world, entity, b->extra);
        ecs_remove_id(b->world, entity, b->shield);
        ecs_add_id(b->world, entity, b->velocity);
    }
}

static void record_edits(const state *b, uint32_t round) {
    const Identity *identity = column_of(b, b->table, b->parts[4]);
    const ecs_entity_t *entity = ecs_table_entities(b->table);
    for (int32_t i = 0, count = ecs_table_count(b->table); i < count; i++) {
        if (!is_edited(identity[i].number, round))
            continue;
        ecs_remove_id(b->world, entity[i], b->velocity);
        ecs_set_id(b->world, entity[i], b->extra, sizeof(Extra), &(Extra){1, 2, 3});
        ecs_set_id(b->world, entity[i], b->shield, sizeof(Shield), &(Shield){round});
    }
}

static void spawn_in_bulk(const state *b) {
    ecs_bulk_init(b->world, &(ecs_bulk_desc_t){.count = (int32_t)b->s.entities, .table = b->table});
    Position *position = column_of(b, b->table, b->parts[0]);
    Rotation *rotation = column_of(b, b->table, b->parts[1]);
    Scale *scale = column_of(b, b->table, b->parts[2]);
    Matrix *matrix = column_of(b, b->table, b->parts[3]);
    Identity *identity = column_of(b, b->table, b->parts[4]);
    prefab values = b->prefab;
    for (uint32_t i = 0, count = b->s.entities; i < count; i++) {
        position[i] = values.position;
        rotation[i] = values.rotation;
        scale[i] = values.scale;
        matrix[i] = values.matrix;
        identity[i] = values.identity;
    }
}

static void run_flecs(void *context, uint32_t round) {
    state *b = context;
    if (b->s.workload == SPAWN_BULK) {
        spawn_in_bulk(b);
        return;
    }
    ecs_defer_begin(b->world);
    if (b->s.workload == EDITS)
        record_edits(b, round);
    else
        for (uint32_t i = 0; i < b->s.entities; i++)
            set_values(b->world, ecs_new(b->world), b->parts, values_for(i));
    ecs_defer_end(b->world);
}

static tally count_flecs(void *context) {
    state *b = context;
    if (b->s.workload != EDITS)
        return tally_prefabs(b->world, b->table, b->parts);
    const Identity *identity = column_of(b, b->edited, b->parts[4]);
    const Extra *extra = column_of(b, b->edited, b->extra);
    const Shield *shield = column_of(b, b->edited, b->shield);
    tally total = {0};
    for (int32_t i = 0; i < ecs_table_count(b->edited); i++)
        tally_edited(&total, &identity[i], &extra[i], &shield[i]);
    return total;
}

static void close_flecs(void *context) {
    ecs_fini(((state *)context)->world);
    free(context);
}

const library batches_flecs = {"flecs",   open_flecs,  prepare_flecs,
                               run_flecs, count_flecs, close_flecs};

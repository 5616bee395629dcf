/* flecs: its immediate calls. Where all the components are known at once, the entity is made in
 * its table and then filled, which is faster than ecs_insert, ecs_clone or an IsA pair. */
#include "../with_flecs.h"

#include "calls.h"

#include <stdlib.h>
#include <string.h>

typedef struct state {
    setting s;
    ecs_world_t *world;
    ecs_entity_t place, speed, parts[PREFAB_PARTS], *handles, *shuffled;
    ecs_table_t *table;
    prefab prefab;
    Place *copies;
    double read;
} state;

static void create_with(state *b, Speed speed) {
    for (uint32_t i = 0, count = b->s.entities; i < count; i++) {
        ecs_entity_t entity = b->handles[i] = ecs_new_w_table(b->world, b->table);
        *(Place *)ecs_get_mut_id(b->world, entity, b->place) = place_for(i);
        *(Speed *)ecs_get_mut_id(b->world, entity, b->speed) = speed;
    }
}

static ecs_entity_t instantiate(const state *b) {
    ecs_entity_t entity = ecs_new_w_table(b->world, b->table);
    for (size_t i = 0; i < PREFAB_PARTS; i++)
        memcpy(ecs_get_mut_id(b->world, entity, b->parts[i]),
               (const char *)&b->prefab + prefab_parts[i].offset, prefab_parts[i].size);
    return entity;
}

static void *open_flecs(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    *b = (state){*s,
                 ecs_mini(),
                 .handles = allocate_or_exit(s->entities, sizeof(ecs_entity_t)),
                 .shuffled = allocate_or_exit(s->entities, sizeof(ecs_entity_t)),
                 .prefab = values_for(CLONED),
                 .copies = allocate_or_exit(s->entities, sizeof(Place))};
    b->place = add_component(b->world, sizeof(Place));
    b->speed = add_component(b->world, sizeof(Speed));
    add_prefab_components(b->world, b->parts);
    b->table = s->workload == INSTANTIATE_ONE
                   ? table_of(b->world, b->parts, PREFAB_PARTS)
                   : table_of(b->world, (ecs_entity_t[]){b->place, b->speed}, 2);
    if (!creates(s->workload))
        create_with(b, speed_for(0));
    for (uint32_t i = 0; i < b->s.entities; i++)
        b->shuffled[i] = b->handles[s->shuffled[i]];
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    state *b = context;
    if (creates(b->s.workload))
        empty_table(b->world, b->table);
    else if (b->s.workload == DESTROY_ONE && round)
        create_with(b, speed_for(0));
}

static void run_flecs(void *context, uint32_t round) {
    state *b = context;
    ecs_world_t *world = b->world;
    ecs_entity_t *handles = b->handles;
    Speed speed = speed_for(round + 1);
    double sum = 0;
    switch (b->s.workload) {
    case CREATE:
        for (uint32_t i = 0; i < b->s.entities; i++) {
            Place place = place_for(i);
            handles[i] = ecs_new(world);
            ecs_set_id(world, handles[i], b->place, sizeof place, &place);
            ecs_set_id(world, handles[i], b->speed, sizeof speed, &speed);
        }
        break;
    case CREATE_WITH:
        create_with(b, speed);
        break;
    case DESTROY_ONE:
        for (uint32_t i = 0; i < b->s.entities; i++)
            ecs_delete(world, handles[i]);
        break;
    case REMOVE_ADD:
        for (uint32_t i = 0; i < b->s.entities; i++) {
            ecs_remove_id(world, handles[i], b->speed);
            ecs_set_id(world, handles[i], b->speed, sizeof speed, &speed);
        }
        break;
    case SET:
        for (uint32_t i = 0; i < b->s.entities; i++)
            ecs_set_id(world, handles[i], b->speed, sizeof speed, &speed);
        break;
    case GET_IN_ORDER:
        for (uint32_t i = 0; i < b->s.entities; i++)
            sum += ((const Place *)ecs_get_id(world, handles[i], b->place))->x;
        b->read = sum;
        break;
    case GET_MANY:
        for (uint32_t i = 0; i < b->s.entities; i++)
            b->copies[i] = *(const Place *)ecs_get_id(world, b->shuffled[i], b->place);
        break;
    default:
        for (uint32_t i = 0; i < b->s.entities; i++)
            handles[i] = instantiate(b);
    }
}

static tally count_flecs(void *context) {
    state *b = context;
    tally total = {.x = b->read};
    if (b->s.workload == GET_MANY)
        return tally_copies(b->copies, b->s.entities);
    if (b->s.workload == INSTANTIATE_ONE)
        return tally_prefabs(b->world, b->table, b->parts);
    for (int32_t i = 0; b->s.workload != GET_IN_ORDER && i < ecs_table_count(b->table); i++)
        tally_mover(&total, ecs_table_get_id(b->world, b->table, b->place, i),
                    ecs_table_get_id(b->world, b->table, b->speed, i));
    return total;
}

static void close_flecs(void *context) {
    state *b = context;
    ecs_fini(b->world);
    free(b->handles);
    free(b->shuffled);
    free(b->copies);
    free(b);
}

const library calls_flecs = {"flecs",   open_flecs,  prepare_flecs,
                             run_flecs, count_flecs, close_flecs};

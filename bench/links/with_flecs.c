/* flecs: immediate calls on an exclusive relationship, whose pairs go when their target dies. It
 * has a table for each target: DontFragment is no faster, and takes over 24 GB for a million
 * sources. */
#include "../with_flecs.h"

#include "links.h"

#include <stdlib.h>

typedef struct state {
    setting s;
    ecs_world_t *world;
    ecs_entity_t aim, first_source, *targets;
    tally total;
} state;

static void *open_flecs(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    ecs_world_t *world = b->world = ecs_mini();
    b->s = *s;
    b->aim = ecs_new_low_id(world);
    ecs_add_id(world, b->aim, EcsExclusive);
    ecs_entity_t position = add_component(world, sizeof(Position));
    b->targets = allocate_or_exit(target_count(s), sizeof *b->targets);
    for (uint32_t i = 0; i < target_count(s); i++)
        b->targets[i] = ecs_new(world);
    b->first_source = ecs_bulk_new_w_id(world, position, (int32_t)s->entities)[0];
    for (uint32_t i = 0; i < s->entities; i++)
        ecs_add_pair(world, b->first_source + i, b->aim, b->targets[first_target(s, i)]);
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    state *b = context;
    for (uint32_t i = 0; round && i < target_count(&b->s); i++)
        if (target_dies(i, round - 1))
            b->targets[i] = ecs_new(b->world);
}

static void run_flecs(void *context, uint32_t round) {
    state *b = context;
    for (uint32_t i = round % RETARGET_EVERY; i < b->s.entities; i += RETARGET_EVERY)
        ecs_add_pair(b->world, b->first_source + i, b->aim,
                     b->targets[target_for(&b->s, i, round)]);
    for (uint32_t i = round % DESTROY_EVERY; i < target_count(&b->s); i += DESTROY_EVERY)
        ecs_delete(b->world, b->targets[i]);
    tally sum = {0};
    for (uint32_t target = 0; target < target_count(&b->s); target++) {
        if (target_dies(target, round))
            continue;
        for (ecs_iter_t it = ecs_children_w_rel(b->world, b->aim, b->targets[target]);
             ecs_children_next(&it);)
            for (int32_t i = 0; i < it.count; i++)
                visit_source(&sum, target, (uint32_t)(it.entities[i] - b->first_source));
    }
    b->total = sum;
}

static tally count_flecs(void *context) {
    return ((state *)context)->total;
}

static void close_flecs(void *context) {
    state *b = context;
    ecs_fini(b->world);
    free(b->targets);
    free(b);
}

const library links_flecs = {"flecs",   open_flecs,  prepare_flecs,
                             run_flecs, count_flecs, close_flecs};

/* flecs: a query of the DontFragment component alone, and a get for the position. A query of both
 * would test every entity that has a position. */
#include "../with_flecs.h"

#include "rare.h"

#include <stdlib.h>
#include <string.h>

typedef struct state {
    ecs_world_t *world;
    ecs_entity_t position, extra;
    ecs_query_t *query;
    tally total;
} state;

static void *open_flecs(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    ecs_world_t *world = b->world = ecs_mini();
    b->position = add_component(world, sizeof(Position));
    b->extra = add_component(world, sizeof(Extra));
    ecs_add_id(world, b->extra, EcsDontFragment);
    ecs_bulk_desc_t bulk = {
        .count = (int32_t)s->entities,
        .ids = {b->position, add_component(world, sizeof(Rotation)),
                add_component(world, sizeof(Scale)), add_component(world, sizeof(Matrix)),
                add_component(world, sizeof(Identity)), add_component(world, sizeof(Velocity)),
                add_component(world, sizeof(Cargo))}};
    ecs_entity_t *handles = allocate_or_exit(s->entities, sizeof *handles);
    memcpy(handles, ecs_bulk_init(world, &bulk), s->entities * sizeof *handles);
    for (uint32_t i = 0; i < s->entities; i++) {
        Position position = position_for(i);
        ecs_set_id(world, handles[i], b->position, sizeof position, &position);
    }
    for (uint32_t i = 0; i < rare_count(s); i++) {
        Extra extra = extra_for(s->shuffled[i]);
        ecs_set_id(world, handles[s->shuffled[i]], b->extra, sizeof extra, &extra);
    }
    free(handles);
    b->query = ecs_query(world, {.terms = {{.id = b->extra, .inout = EcsIn}}});
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    (void)round;
    ((state *)context)->total = (tally){0};
}

static void run_flecs(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    tally sum = b->total;
    for (int pass = 0; pass < RARE_PASSES; pass++)
        for (ecs_iter_t it = ecs_query_iter(b->world, b->query); ecs_query_next(&it);)
            for (int32_t i = 0; i < it.count; i++) {
                const Position *position = ecs_get_id(b->world, it.entities[i], b->position);
                if (position)
                    read_rare(&sum, position,
                              ecs_get_sparse_id(b->world, it.entities[i], b->extra, sizeof(Extra)));
            }
    b->total = sum;
}

static tally count_flecs(void *context) {
    return ((state *)context)->total;
}

static void close_flecs(void *context) {
    state *b = context;
    ecs_query_fini(b->query);
    ecs_fini(b->world);
    free(b);
}

const library rare_flecs = {"flecs",   open_flecs,  prepare_flecs,
                            run_flecs, count_flecs, close_flecs};

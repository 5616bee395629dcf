/* flecs: a custom event with a payload, and two observers. It is emitted at once, with no
 * queue, and for a row of a table, which spares the search for the entity. */
#include "../with_flecs.h"

#include "events.h"

#include <stdlib.h>

typedef struct state {
    ecs_world_t *world;
    ecs_entity_t identity, hit;
    ecs_query_t *query;
    tally total;
} state;

static void sum_victim(ecs_iter_t *it) {
    read_victim(it->ctx, it->param);
}

static void sum_amount(ecs_iter_t *it) {
    read_amount(it->ctx, it->param);
}

static void observe(state *b, ecs_iter_action_t callback) {
    ecs_observer(b->world,
                 {.query.terms = {{.id = b->identity, .src.id = EcsSelf, .inout = EcsInOutNone}},
                  .events = {b->hit},
                  .callback = callback,
                  .ctx = &b->total});
}

static void *open_flecs(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    ecs_world_t *world = b->world = ecs_mini();
    b->identity = add_component(world, sizeof(Identity));
    b->hit = add_component(world, sizeof(Hit));
    for (uint32_t i = 0; i < s->entities; i++)
        ecs_set_id(world, ecs_new(world), b->identity, sizeof(Identity), &(Identity){i, 0});
    b->query = ecs_query(
        world, {.terms = {{.id = b->identity, .inout = EcsIn}}, .cache_kind = EcsQueryCacheAuto});
    observe(b, sum_victim);
    observe(b, sum_amount);
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    (void)round;
    ((state *)context)->total = (tally){0};
}

static void run_flecs(void *context, uint32_t round) {
    state *b = context;
    ecs_type_t ids = {&b->identity, 1};
    for (ecs_iter_t it = ecs_query_iter(b->world, b->query); ecs_query_next(&it);) {
        const Identity *identity = ecs_field(&it, Identity, 0);
        for (int32_t i = 0; i < it.count; i++) {
            if (!is_hit(identity[i].number, round))
                continue;
            Hit hit = hit_for(identity[i].number, round);
            ecs_emit(b->world, &(ecs_event_desc_t){.event = b->hit,
                                                   .ids = &ids,
                                                   .table = it.table,
                                                   .offset = it.offset + i,
                                                   .count = 1,
                                                   .param = &hit});
        }
    }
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

const library events_flecs = {"flecs",   open_flecs,  prepare_flecs,
                              run_flecs, count_flecs, close_flecs};

/* flecs: immediate calls, and an observer for each event. The component is in tables, which is
 * faster here than DontFragment. */
#include "../with_flecs.h"

#include "react.h"

#include <stdlib.h>

typedef struct state {
    setting s;
    ecs_world_t *world;
    ecs_entity_t health, *handles;
    changes list;
    tally total;
} state;

static void sum_new(ecs_iter_t *it) {
    const Health *health = ecs_field(it, Health, 0);
    for (int32_t i = 0; i < it->count; i++)
        read_new(it->ctx, &health[i]);
}

static void sum_gone(ecs_iter_t *it) {
    const Health *health = ecs_field(it, Health, 0);
    for (int32_t i = 0; i < it->count; i++)
        read_gone(it->ctx, &health[i]);
}

static void observe(state *b, ecs_entity_t event, ecs_iter_action_t callback) {
    ecs_observer(b->world, {.query.terms = {{.id = b->health, .inout = EcsIn}},
                            .events = {event},
                            .callback = callback,
                            .ctx = &b->total});
}

static void *open_flecs(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    ecs_world_t *world = b->world = ecs_mini();
    b->s = *s;
    b->handles = allocate_or_exit(s->entities, sizeof *b->handles);
    b->health = add_component(world, sizeof(Health));
    ecs_entity_t position = add_component(world, sizeof(Position));
    for (uint32_t i = 0; i < s->entities; i++) {
        Health health = first_health(i);
        b->handles[i] = ecs_new_w_id(world, position);
        if (change_for(s, i, 0) != ENTERS)
            ecs_set_id(world, b->handles[i], b->health, sizeof health, &health);
    }
    observe(b, EcsOnSet, sum_new);
    observe(b, EcsOnRemove, sum_gone);
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    state *b = context;
    b->total = (tally){0};
    list_changes(&b->list, &b->s, round);
}

static void set_each(const state *b, change kind, uint32_t round) {
    for (uint32_t i = 0; i < b->list.counts[kind]; i++) {
        uint32_t number = b->list.numbers[kind][i];
        Health health = health_for(number, round);
        ecs_set_id(b->world, b->handles[number], b->health, sizeof health, &health);
    }
}

static void run_flecs(void *context, uint32_t round) {
    const state *b = context;
    set_each(b, ENTERS, round);
    for (uint32_t i = 0; i < b->list.counts[LEAVES]; i++)
        ecs_remove_id(b->world, b->handles[b->list.numbers[LEAVES][i]], b->health);
    set_each(b, IS_MODIFIED, round);
}

static tally count_flecs(void *context) {
    return ((state *)context)->total;
}

static void close_flecs(void *context) {
    state *b = context;
    ecs_fini(b->world);
    free_changes(&b->list);
    free(b->handles);
    free(b);
}

const library react_flecs = {"flecs",   open_flecs,  prepare_flecs,
                             run_flecs, count_flecs, close_flecs};

/* flecs: systems in its pipeline, over cached queries. */
#include "../with_flecs.h"

#include "seven.h"

#include <stdlib.h>

typedef struct state {
    setting s;
    ecs_world_t *world;
    ecs_entity_t *handles;
#define DECLARE(T, member, has) ecs_entity_t id_##T;
    SEVEN_PARTS(DECLARE)
} state;

#define DEFINE_SYSTEM(name, Written, Read)                     \
    static void name##_system(ecs_iter_t *it) {                \
        Written *restrict written = ecs_field(it, Written, 0); \
        const Read *read = ecs_field(it, Read, 1);             \
        for (int32_t i = 0, count = it->count; i < count; i++) \
            name(&written[i], &read[i]);                       \
    }
SEVEN_SYSTEMS(DEFINE_SYSTEM)

static void add_system(const state *b, ecs_iter_action_t callback, ecs_id_t written,
                       ecs_id_t read) {
    ecs_system(b->world, {.entity = ecs_new_w_pair(b->world, EcsDependsOn, EcsOnUpdate),
                          .query.terms = {{.id = written}, {.id = read, .inout = EcsIn}},
                          .callback = callback,
                          .multi_threaded = b->s.threads > 1});
}

static void *open_flecs(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    b->s = *s;
    b->world = world_with_pipeline();
    b->handles = allocate_or_exit(s->entities, sizeof *b->handles);
#define REGISTER(T, member, has) b->id_##T = add_component(b->world, sizeof(T));
    SEVEN_PARTS(REGISTER)
#define ADD_SYSTEM(name, Written, Read) add_system(b, name##_system, b->id_##Written, b->id_##Read);
    SEVEN_SYSTEMS(ADD_SYSTEM)
    for (uint32_t i = 0; i < s->entities; i++)
        b->handles[i] = ecs_new(b->world);
    if (s->threads > 1)
        ecs_set_threads(b->world, (int32_t)s->threads);
    return b;
}

static void prepare_flecs(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    for (uint32_t number = 0; number < b->s.entities; number++) {
        creature c = creature_for(number);
#define RESET(T, member, has) \
    if (has)                  \
        ecs_set_id(b->world, b->handles[number], b->id_##T, sizeof(T), &c.member);
        SEVEN_PARTS(RESET)
    }
}

static void run_flecs(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    for (uint32_t frame = frames_for(&b->s); frame > 0; frame--)
        ecs_progress(b->world, STEP_SECONDS);
}

static tally count_flecs(void *context) {
    state *b = context;
    tally total = {0};
    for (uint32_t number = 0; number < b->s.entities; number++) {
        creature c = creature_for(number);
#define FETCH(T, member, has) \
    if (has)                  \
        c.member = *(const T *)ecs_get_id(b->world, b->handles[number], b->id_##T);
        SEVEN_PARTS(FETCH)
        tally_creature(&total, &c);
    }
    return total;
}

static void close_flecs(void *context) {
    state *b = context;
    ecs_fini(b->world);
    free(b->handles);
    free(b);
}

const library seven_flecs = {"flecs",   open_flecs,  prepare_flecs,
                             run_flecs, count_flecs, close_flecs};

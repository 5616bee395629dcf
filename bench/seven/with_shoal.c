/* Shoal: a system with a job for each. */
#include "seven.h"
#include "shoal/shoal.h"

#include <stdlib.h>

#define DECLARE(T, member, has) SHOAL_COMPONENT(T);
SEVEN_PARTS(DECLARE)

typedef struct state {
    setting s;
    shoal_world *world;
    shoal_entity *handles;
} state;

#define DEFINE_JOB(name, Written, Read)                                      \
    static void name##_batch(shoal_batch *batch) {                           \
        Written *restrict written = shoal_write(batch, Written);             \
        const Read *read = shoal_read(batch, Read);                          \
        for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) \
            name(&written[i], &read[i]);                                     \
    }
SEVEN_SYSTEMS(DEFINE_JOB)

static void *open_shoal(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    *b = (state){*s, shoal_world_create(&(shoal_world_desc){.threads = s->threads}),
                 allocate_or_exit(s->entities, sizeof(shoal_entity))};
    shoal_create_many(b->world, NULL, s->entities, b->handles);
#define ADD_SYSTEM(step, Written, Read)                                                          \
    shoal_system_add(b->world, &(shoal_system_desc){                                             \
                                   .name = #step,                                                \
                                   .query = SHOAL_QUERY(SHOAL_WRITE(Written), SHOAL_READ(Read)), \
                                   .job = step##_batch});
    SEVEN_SYSTEMS(ADD_SYSTEM)
    return b;
}

static void prepare_shoal(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    for (uint32_t number = 0; number < b->s.entities; number++) {
        creature c = creature_for(number);
#define RESET(T, member, has) \
    if (has)                  \
        shoal_add_value(b->world, b->handles[number], T, c.member);
        SEVEN_PARTS(RESET)
    }
}

static void run_shoal(void *context, uint32_t round) {
    state *b = context;
    (void)round;
    for (uint32_t frame = frames_for(&b->s); frame > 0; frame--)
        shoal_world_update(b->world, 0);
}

static tally count_shoal(void *context) {
    state *b = context;
    tally total = {0};
    for (uint32_t number = 0; number < b->s.entities; number++) {
        creature c = creature_for(number);
#define FETCH(T, member, has) \
    if (has)                  \
        c.member = *shoal_get(b->world, b->handles[number], T);
        SEVEN_PARTS(FETCH)
        tally_creature(&total, &c);
    }
    return total;
}

static void close_shoal(void *context) {
    state *b = context;
    shoal_world_destroy(b->world);
    free(b->handles);
    free(b);
}

const library seven_shoal = {"shoal",   open_shoal,  prepare_shoal,
                             run_shoal, count_shoal, close_shoal};

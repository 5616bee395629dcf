/* Shoal: the calls of entity.h. */
#include "../with_shoal.h"

#include "calls.h"

#include <stdlib.h>

SHOAL_COMPONENT(Place, SHOAL_F32(x), SHOAL_F32(y));
SHOAL_COMPONENT(Speed, SHOAL_F32(x), SHOAL_F32(y));

typedef struct state {
    setting s;
    shoal_world *world;
    shoal_entity prefab, *handles, *shuffled;
    Place *copies;
    double read;
} state;

static void create_with(state *b, Speed speed) {
    for (uint32_t i = 0; i < b->s.entities; i++)
        b->handles[i] =
            shoal_create_with(b->world, SHOAL_SET(Place, place_for(i)), SHOAL_SET(Speed, speed));
}

static void *open_shoal(const setting *s) {
    state *b = allocate_or_exit(1, sizeof *b);
    *b = (state){*s, shoal_world_create(&(shoal_world_desc){.threads = s->threads}),
                 .handles = allocate_or_exit(s->entities, sizeof(shoal_entity)),
                 .shuffled = allocate_or_exit(s->entities, sizeof(shoal_entity)),
                 .copies = allocate_or_exit(s->entities, sizeof(Place))};
    b->prefab = make_prefab(b->world);
    if (!creates(s->workload))
        create_with(b, speed_for(0));
    for (uint32_t i = 0; i < b->s.entities; i++)
        b->shuffled[i] = b->handles[s->shuffled[i]];
    return b;
}

static void prepare_shoal(void *context, uint32_t round) {
    state *b = context;
    if (b->s.workload == INSTANTIATE_ONE)
        shoal_destroy_all(b->world, QUERY(SHOAL_WITH(Identity)));
    else if (creates(b->s.workload))
        shoal_destroy_all(b->world, QUERY(SHOAL_WITH(Place)));
    else if (b->s.workload == DESTROY_ONE && round)
        create_with(b, speed_for(0));
}

static void run_shoal(void *context, uint32_t round) {
    state *b = context;
    shoal_world *world = b->world;
    shoal_entity *handles = b->handles;
    Speed speed = speed_for(round + 1);
    double sum = 0;
    switch (b->s.workload) {
    case CREATE:
        for (uint32_t i = 0; i < b->s.entities; i++) {
            handles[i] = shoal_create(world);
            shoal_add_value(world, handles[i], Place, place_for(i));
            shoal_add_value(world, handles[i], Speed, speed);
        }
        break;
    case CREATE_WITH:
        create_with(b, speed);
        break;
    case DESTROY_ONE:
        for (uint32_t i = 0; i < b->s.entities; i++)
            shoal_destroy(world, handles[i]);
        break;
    case REMOVE_ADD:
        for (uint32_t i = 0; i < b->s.entities; i++) {
            shoal_remove(world, handles[i], Speed);
            shoal_add_value(world, handles[i], Speed, speed);
        }
        break;
    case SET:
        for (uint32_t i = 0; i < b->s.entities; i++)
            shoal_set(world, handles[i], Speed, speed);
        break;
    case GET_IN_ORDER:
        for (uint32_t i = 0; i < b->s.entities; i++)
            sum += shoal_get(world, handles[i], Place)->x;
        b->read = sum;
        break;
    case GET_MANY:
        shoal_get_many(world, b->shuffled, b->s.entities, Place, b->copies, NULL);
        break;
    default:
        for (uint32_t i = 0; i < b->s.entities; i++)
            handles[i] = shoal_instantiate(world, b->prefab);
    }
}

static void tally_batch(shoal_batch *batch) {
    const Place *place = shoal_read(batch, Place);
    const Speed *speed = shoal_read(batch, Speed);
    tally *total = shoal_batch_data(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        tally_mover(total, &place[i], &speed[i]);
}

static tally count_shoal(void *context) {
    state *b = context;
    tally total = {.x = b->read};
    if (b->s.workload == GET_MANY)
        return tally_copies(b->copies, b->s.entities);
    if (b->s.workload == INSTANTIATE_ONE)
        return tally_prefabs(b->world);
    if (b->s.workload != GET_IN_ORDER)
        shoal_each(b->world,
                   &(shoal_job_desc){.run = tally_batch,
                                     .query = SHOAL_QUERY(SHOAL_READ(Place), SHOAL_READ(Speed)),
                                     .data = &total});
    return total;
}

static void close_shoal(void *context) {
    state *b = context;
    shoal_world_destroy(b->world);
    free(b->handles);
    free(b->shuffled);
    free(b->copies);
    free(b);
}

const library calls_shoal = {"shoal",   open_shoal,  prepare_shoal,
                             run_shoal, count_shoal, close_shoal};

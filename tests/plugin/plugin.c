/* A library that adds a type and a system. It is built three times: STEP tells the builds apart,
 * and the third has another layout. */
#include "shoal/shoal.h"

typedef struct Charge {
    int32_t level[STEP == 100 ? 2 : 1];
} Charge;
SHOAL_COMPONENT(Charge, SHOAL_I32(level), SHOAL_DEFAULT(STEP));

static void charge(shoal_batch *batch) {
    Charge next = *shoal_read(batch, Charge);
    next.level[0] += STEP;
    shoal_cmd_set(shoal_batch_commands(batch), *shoal_batch_entities(batch), Charge, next);
}

const int32_t *attach(shoal_world *world);

const int32_t *attach(shoal_world *world) {
    if (!shoal_system_add(world,
                          &(shoal_system_desc){"Charge", .query = SHOAL_QUERY(SHOAL_READ(Charge)),
                                               .job = charge, .barrier = SHOAL_BEGIN_INITIALIZATION,
                                               .library = "plugin"}))
        return NULL;
    if (!shoal_get_singleton(world, Charge))
        shoal_set_singleton(world, Charge, {{0}});
    return shoal_get_singleton(world, Charge)->level;
}

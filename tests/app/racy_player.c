/* A player with a mistake for --verify to find: its batches share a counter. */
#include "modules/robot.h"
#include "shoal/app.h"
#include "support/components.h"

static void count_batches(shoal_batch *batch) {
    if (shoal_batch_time(batch).frame >= 3)
        shoal_write(batch, Health)->points =
            __atomic_fetch_add((int32_t *)shoal_batch_data(batch), 1, __ATOMIC_RELAXED) % 4;
}

static void setup(shoal_world *world, void *counter) {
    shoal_register(world, Robot);
    shoal_create_many(world, ((const shoal_type *[]){SHOAL_TYPE(Health), NULL}), 4, NULL);
    shoal_system_add(world,
                     &(shoal_system_desc){"Racy", .query = SHOAL_QUERY(SHOAL_WRITE(Health)),
                                          .job = count_batches, .batch_size = 1, .user = counter});
}

int main(int argc, char **argv) {
    int32_t counter = 0;
    return shoal_app_main(argc, argv, &(shoal_app_desc){.setup = setup, .user = &counter});
}

#include "stock.h"

static void spawn_grid(shoal_commands *commands, Spawner spawner,
                       const shoal_local_to_world *place) {
    for (int32_t x = 0; x < spawner.count_x && spawner.count_y > 0; x++)
        for (int32_t y = 0; y < spawner.count_y; y++) {
            shoal_vec3 point = {1.3F * (float)x,
                                2 * shoal_cnoise(0.21F * (float)x, 0.21F * (float)y),
                                1.3F * (float)y};
            shoal_entity instance = shoal_cmd_instantiate(commands, spawner.prefab);
            if (shoal_is_null(instance))
                return; /* The buffer is full, and the barrier will say so. */
            shoal_cmd_set(commands, instance, shoal_translation,
                          {shoal_transform_point(place, point)});
        }
}

static void spawn_grids(shoal_batch *batch) {
    const Spawner *spawners = shoal_read(batch, Spawner);
    const shoal_local_to_world *places = shoal_read(batch, shoal_local_to_world);
    shoal_commands *commands = shoal_batch_commands(batch);
    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        spawn_grid(commands, spawners[i], &places[i]);
        shoal_cmd_destroy(commands, shoal_batch_entities(batch)[i]);
    }
}

static void spin(shoal_batch *batch) {
    const RotationSpeed *speeds = shoal_read(batch, RotationSpeed);
    shoal_rotation *rotations = shoal_write(batch, shoal_rotation);
    float delta = (float)shoal_batch_time(batch).delta;
    shoal_quat turn = {0, 0, 0, 1};
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++) {
        if (i == 0 || speeds[i].radians_per_second != speeds[i - 1].radians_per_second)
            turn = shoal_quat_about((shoal_vec3){0, 1, 0}, speeds[i].radians_per_second * delta);
        rotations[i].value = shoal_quat_multiply(turn, rotations[i].value);
    }
}

static void count_down(shoal_batch *batch) {
    Lifetime *lifetimes = shoal_write(batch, Lifetime);
    shoal_commands *commands = shoal_batch_commands(batch);
    float delta = (float)shoal_batch_time(batch).delta;
    for (size_t i = 0, count = shoal_batch_count(batch); i < count; i++)
        if ((lifetimes[i].seconds -= delta) <= 0)
            shoal_cmd_destroy(commands, shoal_batch_entities(batch)[i]);
}

void add_stock_systems(shoal_world *world) {
    shoal_add_transforms(world);
    shoal_system_ensure(world,
                        &(shoal_system_desc){.name = "Spawner",
                                             .query = SHOAL_QUERY(SHOAL_READ(Spawner),
                                                                  SHOAL_READ(shoal_local_to_world)),
                                             .job = spawn_grids,
                                             .batch_size = 16,
                                             .barrier = SHOAL_BEGIN_INITIALIZATION});
    shoal_system_ensure(world,
                        &(shoal_system_desc){.name = "Rotation",
                                             .query = SHOAL_QUERY(SHOAL_READ(RotationSpeed),
                                                                  SHOAL_WRITE(shoal_rotation)),
                                             .job = spin});
    shoal_system_ensure(world, &(shoal_system_desc){.name = "Lifetime",
                                                    .query = SHOAL_QUERY(SHOAL_WRITE(Lifetime)),
                                                    .job = count_down});
}

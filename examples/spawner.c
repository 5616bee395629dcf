/* The quick start: a job spawns a grid of a prefab through a command buffer. */
#include <shoal/transform.h>

#include <stdio.h>

typedef struct Spawner {
    shoal_entity prefab;
    int32_t count_x, count_y;
} Spawner;
SHOAL_COMPONENT(Spawner, SHOAL_PREFAB(prefab), SHOAL_I32(count_x), SHOAL_I32(count_y));

/* Runs on a worker, for each batch of spawners. */
static void spawn_grid(shoal_batch *batch) {
    const Spawner *spawner = shoal_read(batch, Spawner);
    const shoal_local_to_world *place = shoal_read(batch, shoal_local_to_world);
    shoal_commands *commands = shoal_batch_commands(batch);

    for (size_t i = 0; i < shoal_batch_count(batch); i++) {
        for (int32_t x = 0; x < spawner[i].count_x; x++)
            for (int32_t y = 0; y < spawner[i].count_y; y++) {
                float height = 2 * shoal_cnoise(0.21F * (float)x, 0.21F * (float)y);
                shoal_vec3 point = {1.3F * (float)x, height, 1.3F * (float)y};
                shoal_entity cube = shoal_cmd_instantiate(commands, spawner[i].prefab);
                shoal_cmd_set(commands, cube, shoal_translation,
                              {shoal_transform_point(&place[i], point)});
            }
        shoal_cmd_destroy(commands, shoal_batch_entities(batch)[i]);
    }
}

int main(void) {
    shoal_world *world = shoal_world_create(&(shoal_world_desc){0});
    shoal_add_transforms(world);
    shoal_system_add(
        world, &(shoal_system_desc){
                   .name = "Spawner",
                   .query = SHOAL_QUERY(SHOAL_READ(Spawner), SHOAL_READ(shoal_local_to_world)),
                   .job = spawn_grid,
                   .barrier = SHOAL_BEGIN_INITIALIZATION,
               });

    shoal_entity cube = shoal_create(world);
    shoal_add(world, cube, shoal_translation);
    shoal_add(world, cube, shoal_local_to_world);
    shoal_add(world, cube, shoal_prefab);

    shoal_entity spawner = shoal_create(world);
    shoal_add_value(world, spawner, Spawner, {cube, 100, 100});
    shoal_add(world, spawner, shoal_local_to_world);

    /* The first frame records, and the second starts by playing that back. */
    for (int frame = 0; frame < 2; frame++)
        shoal_world_update(world, 1.0 / 60);

    shoal_query cubes = SHOAL_QUERY(SHOAL_WITH(shoal_translation));
    printf("%lu cubes\n", (unsigned long)shoal_count(world, &cubes));
    return shoal_world_destroy(world) != SHOAL_OK;
}

// The quick start in C++17: a job spawns a grid of a prefab through a command buffer.
#include <shoal/shoal.hpp>
#include <shoal/transform.h>

#include <cstdio>

struct Spawner {
    shoal::entity prefab;
    int32_t count_x = 100, count_y = 100;
};
SHOAL_DECLARE(Spawner, SHOAL_PREFAB(prefab), SHOAL_I32(count_x), SHOAL_I32(count_y));

// Runs on a worker, for each spawner. The parameters are the query.
static void spawn_grid(shoal::entity self, const Spawner &spawner,
                       const shoal_local_to_world &place, shoal::commands commands) {
    for (int32_t x = 0; x < spawner.count_x; x++)
        for (int32_t y = 0; y < spawner.count_y; y++) {
            float height = 2 * shoal_cnoise(0.21F * float(x), 0.21F * float(y));
            shoal_vec3 point = {1.3F * float(x), height, 1.3F * float(y)};
            shoal::entity cube = commands.instantiate(spawner.prefab);
            commands.set(cube, shoal_translation{shoal_transform_point(&place, point)});
        }
    commands.destroy(self);
}

int main() {
    shoal::world world;
    shoal_add_transforms(world);
    world.system(shoal::named("Spawner").barrier(SHOAL_BEGIN_INITIALIZATION), spawn_grid);

    shoal::entity cube = world.create({shoal_translation{}, shoal_local_to_world{}});
    world.add<shoal::prefab>(cube);
    world.add<shoal_local_to_world>(world.create({Spawner{cube}}));

    // The first frame records, and the second starts by playing that back.
    for (int frame = 0; frame < 2; frame++)
        world.update(1.0 / 60);

    std::printf("%zu cubes\n", world.count<shoal_translation>());
}

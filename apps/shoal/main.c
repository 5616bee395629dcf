/* The player: the app module, the stock behaviours and the built-in scenes. */
#include "battle.h"
#include "boids.h"
#include "shoal/app.h"

static const unsigned char spawner_glb[] = {
#include "spawner.glb.inc"
};

enum { SPAWNER, BOIDS, BATTLE };

static void add_systems(shoal_world *world, void *user) {
    (void)user;
    add_stock_systems(world);
    add_boids_systems(world);
    add_battle_systems(world);
}

/* The two simulations are made in code, and have no nodes. */
static shoal_scene *make_scene(shoal_world *world, size_t index, void *user) {
    (void)user;
    if (index == SPAWNER)
        return shoal_scene_read(world, &(shoal_gltf_desc){.path = "spawner",
                                                          .bytes = spawner_glb,
                                                          .size = sizeof spawner_glb});
    if (index == BOIDS)
        populate_boids(world, BOIDS_FISH);
    else
        populate_battle(world, BATTLE_SOLDIERS);
    return shoal_scene_create(world, index == BOIDS ? "boids" : "battle");
}

int main(int argc, char **argv) {
    static const char *const scenes[] = {
        [SPAWNER] = "spawner", [BOIDS] = "boids", [BATTLE] = "battle", NULL};
    return shoal_app_main(
        argc, argv,
        &(shoal_app_desc){
            .name = "shoal", .setup = add_systems, .scenes = scenes, .make_scene = make_scene});
}

/* Your own player: with one system of its own, it has all of the player's commands, its loader and
 * its viewer. Try `example_player run examples/garden.gltf --window`, and click. */
#include <shoal/app.h>

typedef struct Bob {
    float height, rate;
} Bob;
SHOAL_COMPONENT(Bob, SHOAL_F32(height), SHOAL_DEFAULT(1), SHOAL_F32(rate), SHOAL_DEFAULT(2));

static void bob(shoal_batch *batch) {
    const Bob *bobs = shoal_read(batch, Bob);
    shoal_translation *places = shoal_write(batch, shoal_translation);
    float now = (float)shoal_batch_time(batch).now;
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        places[i].value.y =
            bobs[i].height * (1 + shoal_sin(bobs[i].rate * now + places[i].value.x));
}

static void setup(shoal_world *world, void *user) {
    (void)user;
    shoal_system_add(
        world,
        &(shoal_system_desc){.name = "Bob",
                             .query = SHOAL_QUERY(SHOAL_READ(Bob), SHOAL_WRITE(shoal_translation)),
                             .job = bob});
}

int main(int argc, char **argv) {
    return shoal_app_main(argc, argv, &(shoal_app_desc){.setup = setup});
}

/* Prints a seed for fuzz_save: the sample world, with its hierarchy if there is any argument. */
#include "support/sample.h"

#include <stdio.h>

int main(int argc, char **argv) {
    (void)argv;
    shoal_world *world = shoal_world_create(&(shoal_world_desc){.threads = 1});
    add_sample_system(world);
    fill_sample(world, argc > 1);
    shoal_snapshot *snapshot = shoal_snapshot_create(world);
    shoal_status status = shoal_world_export(world, snapshot);
    size_t size;
    const void *bytes = shoal_snapshot_bytes(snapshot, &size);
    bool failed = status || fwrite(bytes, 1, size, stdout) != size;
    shoal_snapshot_destroy(snapshot);
    shoal_world_destroy(world);
    return failed;
}

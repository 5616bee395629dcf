#ifndef TEST_FUZZ_H
#define TEST_FUZZ_H

#include "shoal/shoal.h"
#include "support/host.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static inline void require(bool condition, const char *fault) {
    if (condition)
        return;
    fprintf(stderr, "%s\n", fault);
    abort();
}

/* Small limits keep each run short. */
static inline shoal_world *fuzz_world(tracker *memory) {
    *memory = (tracker){.most_bytes = 32 << 20};
    return shoal_world_create(&(shoal_world_desc){.threads = 1,
                                                  .max_entities = 20000,
                                                  .allocator = tracking(memory),
                                                  .on_diagnostic = ignore_diagnostic});
}

/* A refused input must have left the hash as it was. */
static inline void finish_fuzz_world(shoal_world *world, const tracker *memory, shoal_status status,
                                     uint64_t before) {
    require(!status || shoal_world_hash(world) == before, "a refusal changed the world");
    require(!shoal_world_validate(world), "the world is invalid");
    shoal_world_update(world, 0.02);
    require(!shoal_world_validate(world), "the world is invalid after a frame");
    shoal_world_destroy(world);
    require(!memory->blocks, "memory leaked");
}

#endif

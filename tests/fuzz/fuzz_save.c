/* The loader, past the checksum and the compression. Label has changed since the seeds were made.
 */
#include "fuzz/fuzz.h"
#include "support/components.h"

typedef struct Caption {
    float mass;
    char text[4];
    uint16_t mood;
} Caption;
SHOAL_COMPONENT(Caption, SHOAL_FORMERLY("Label"), SHOAL_F32(mass), SHOAL_FORMERLY("weight"),
                SHOAL_TEXT(text), SHOAL_ENUM(mood, "cross glad"));

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    tracker memory;
    shoal_world *world = fuzz_world(&memory);
    const shoal_type *types[] = {SHOAL_TYPE(Caption), SHOAL_TYPE(Health), SHOAL_TYPE(Hit),
                                 SHOAL_TYPE(Team),    SHOAL_TYPE(Socket), NULL};
    shoal_create_many(world, types, 2, NULL);
    uint64_t before = shoal_world_hash(world);
    finish_fuzz_world(world, &memory, shoal_world_import(world, bytes, size), before);
    return 0;
}

/* Random calls, right and wrong, against the model and the validator. */
#include "fuzz/fuzz.h"
#include "model/driver.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    if (!size)
        return 0;
    shoal_world_desc desc = {.threads = 1, .strict = size % 2, .max_entities = size % 3 ? 0 : 12};
    outcome result = drive(desc, (dice){bytes, size, 0}, 40, 6);
    require(!result.fault, result.fault);
    return 0;
}

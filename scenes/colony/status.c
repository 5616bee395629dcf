/* Status effects wear off. This comes first in a tick, so that the command which removes an effect
 * plays ahead of one that renews it. */
#include "rules.h"

static void wear_off(shoal_batch *batch, const shoal_type *type) {
    status_effect *effects = shoal_write_at(batch, type, SHOAL_HERE);
    for (size_t i = 0; i < shoal_batch_count(batch); i++)
        if (--effects[i].ticks == 0)
            shoal_cmd_remove_at(shoal_batch_commands(batch), shoal_batch_entities(batch)[i], type,
                                SHOAL_HERE);
}

static void cool(shoal_batch *batch) {
    wear_off(batch, SHOAL_TYPE(Burning));
}

static void thaw(shoal_batch *batch) {
    wear_off(batch, SHOAL_TYPE(Chilled));
}

static void calm(shoal_batch *batch) {
    wear_off(batch, SHOAL_TYPE(Rushing));
}

void add_colony_status(shoal_world *world) {
    shoal_system_desc systems[] = {
        {.name = "Cool", .job = cool, .query = SHOAL_QUERY(SHOAL_WRITE(Burning))},
        {.name = "Thaw", .job = thaw, .query = SHOAL_QUERY(SHOAL_WRITE(Chilled))},
        {.name = "Calm", .job = calm, .query = SHOAL_QUERY(SHOAL_WRITE(Rushing))},
    };
    add_to_colony(world, systems, sizeof systems / sizeof *systems);
}

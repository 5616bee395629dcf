#include "events.h"

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    (void)before;
    tally total = {0};
    for (uint32_t i = 0; i < s->entities; i++) {
        if (!is_hit(i, round))
            continue;
        Hit hit = hit_for(i, round);
        read_victim(&total, &hit);
        read_amount(&total, &hit);
    }
    *affected = (double)total.entities;
    return total;
}

const suite events_suite = {expected_tally,
                            {&events_shoal, IF_FLECS(&events_flecs), IF_ENTT(&events_entt)}};

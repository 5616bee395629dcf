#include "rare.h"

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    (void)round;
    (void)before;
    tally total = {0};
    for (int pass = 0; pass < RARE_PASSES; pass++)
        for (uint32_t i = 0; i < rare_count(s); i++) {
            Position position = position_for(s->shuffled[i]);
            Extra extra = extra_for(s->shuffled[i]);
            read_rare(&total, &position, &extra);
        }
    *affected = (double)total.entities;
    return total;
}

const suite rare_suite = {expected_tally,
                          {&rare_shoal, IF_FLECS(&rare_flecs), IF_ENTT(&rare_entt)}};

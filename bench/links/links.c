#include "links.h"

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    (void)before;
    tally total = {0};
    for (uint32_t source = 0; source < s->entities; source++) {
        uint32_t turn = source % RETARGET_EVERY;
        bool retargeted = round >= turn;
        uint32_t since = retargeted ? round - (round - turn) % RETARGET_EVERY : 0;
        uint32_t target = retargeted ? target_for(s, source, since) : first_target(s, source);
        bool linked = true;
        for (uint32_t past = since; past <= round; past++)
            linked &= !target_dies(target, past);
        if (linked)
            visit_source(&total, target, source);
    }
    *affected = s->entities;
    return total;
}

const suite links_suite = {expected_tally, {&links_shoal, IF_FLECS(&links_flecs)}};

#include "seven.h"

static creature after_frames(uint32_t number, uint32_t frames) {
    creature c = creature_for(number);
#define POINT_AT(T, member, has) T *its_##T = (has) ? &c.member : NULL;
    SEVEN_PARTS(POINT_AT)
    for (uint32_t frame = 0; frame < frames; frame++) {
#define STEP(name, Written, Read)    \
    if (its_##Written && its_##Read) \
        name(its_##Written, its_##Read);
        SEVEN_SYSTEMS(STEP)
    }
    return c;
}

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    *affected = (double)s->entities * frames_for(s);
    if (round)
        return before;
    tally total = {0};
    for (uint32_t i = 0; i < s->entities; i++) {
        creature c = after_frames(i, frames_for(s));
        tally_creature(&total, &c);
    }
    return total;
}

const suite seven_suite = {expected_tally,
                           {&seven_shoal, IF_FLECS(&seven_flecs), IF_ENTT(&seven_entt)}};

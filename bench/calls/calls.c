#include "calls.h"

static void tally_copy(tally *total, uint32_t index, Place copy) {
    total->entities++;
    total->marks += (uint64_t)copy.x * index;
}

tally tally_copies(Place *copies, uint32_t count) {
    tally total = {0};
    for (uint32_t i = 0; i < count; i++) {
        tally_copy(&total, i, copies[i]);
        copies[i] = (Place){0, 0};
    }
    return total;
}

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    (void)before;
    *affected = s->entities;
    if (s->workload == INSTANTIATE_ONE)
        return expected_prefabs(s->entities, true);
    tally total = {0};
    Speed speed = speed_for(round + 1);
    for (uint32_t i = 0; i < s->entities; i++) {
        Place place = place_for(i);
        if (s->workload == GET_MANY)
            tally_copy(&total, i, place_for(s->shuffled[i]));
        else if (s->workload == GET_IN_ORDER)
            total.x += place.x;
        else if (s->workload != DESTROY_ONE)
            tally_mover(&total, &place, &speed);
    }
    return total;
}

const suite calls_suite = {expected_tally,
                           {&calls_shoal, IF_FLECS(&calls_flecs), IF_ENTT(&calls_entt)}};

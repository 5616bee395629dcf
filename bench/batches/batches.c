#include "batches.h"

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    *affected = s->entities;
    if (s->workload != EDITS)
        return round ? before : expected_prefabs(s->entities, s->workload == SPAWN_BULK);
    tally total = {0};
    for (uint32_t i = 0; i < s->entities; i++)
        if (is_edited(i, round))
            tally_edited(&total, &(Identity){i, 1}, &(Extra){1, 2, 3}, &(Shield){round});
    *affected = total.entities ? (double)total.entities : 1;
    return total;
}

const suite batches_suite = {
    expected_tally,
    {&batches_shoal, &batches_floor, IF_FLECS(&batches_flecs), IF_ENTT(&batches_entt)}};

#include "react.h"

#include <stdlib.h>

void list_changes(changes *list, const setting *s, uint32_t round) {
    free_changes(list);
    for (size_t kind = 0; kind < STAYS; kind++) {
        list->numbers[kind] = allocate_or_exit(s->entities / 10, sizeof(uint32_t));
        list->counts[kind] = 0;
    }
    for (uint32_t i = 0; i < s->entities; i++) {
        change kind = change_for(s, i, round);
        if (kind != STAYS)
            list->numbers[kind][list->counts[kind]++] = i;
    }
}

void free_changes(changes *list) {
    for (size_t kind = 0; kind < STAYS; kind++)
        free(list->numbers[kind]);
}

static tally expected_tally(const setting *s, uint32_t round, tally before, double *affected) {
    (void)before;
    tally total = {0};
    for (uint32_t i = 0; i < s->entities; i++) {
        change kind = change_for(s, i, round);
        Health now = health_for(i, round);
        Health last = round >= 4 ? health_for(i, round - 4) : first_health(i);
        if (kind == LEAVES)
            read_gone(&total, &last);
        else if (kind != STAYS)
            read_new(&total, &now);
    }
    *affected = total.entities ? (double)total.entities : 1;
    return total;
}

const suite react_suite = {expected_tally,
                           {&react_shoal, IF_FLECS(&react_flecs), IF_ENTT(&react_entt)}};

/* `react`: of all the entities, 1% gain a component, 1% lose it and 1% have it modified, and a
 * reader sums those values. The changes are timed with the reader, since the peers call theirs from
 * inside each change.
 *
 * The changes fall on the last tenth of the entities, which is dealt at random into ten parts. A
 * part gains the component, has it modified five rounds later, and loses it four after that. */
#ifndef BENCH_REACT_H
#define BENCH_REACT_H

#include "../bench.h"

typedef struct Health {
    uint32_t value;
} Health;

typedef enum change { ENTERS, LEAVES, IS_MODIFIED, STAYS } change;

/* The numbers of the entities that a round changes, in rising order, for each kind of change. */
typedef struct changes {
    uint32_t *numbers[STAYS], counts[STAYS];
} changes;

static inline change change_for(const setting *s, uint32_t number, uint32_t round) {
    if (number < s->entities - s->entities / 10)
        return STAYS;
    uint32_t age = (round + (scramble(number, 0) >> 8)) % 10;
    if (age == 0)
        return ENTERS;
    if (age == 5)
        return IS_MODIFIED;
    return age == 9 ? LEAVES : STAYS;
}

static inline Health first_health(uint32_t number) {
    Health health = {number % 1000};
    return health;
}

static inline Health health_for(uint32_t number, uint32_t round) {
    Health health = {number % 1000 + round + 1};
    return health;
}

/* Values that enter and values that are modified share a sum, as flecs has one event for both. */
static inline void read_new(tally *total, const Health *health) {
    total->entities++;
    total->lives += health->value;
}

static inline void read_gone(tally *total, const Health *health) {
    total->entities++;
    total->marks += health->value;
}

#ifdef __cplusplus
extern "C" {
#endif

extern const library react_shoal, react_flecs, react_entt;

/* Fills a list that is zeroed, or was filled before. */
void list_changes(changes *list, const setting *s, uint32_t round);
void free_changes(changes *list);

#ifdef __cplusplus
}
#endif

#endif

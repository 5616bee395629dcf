/* This must compile without a warning. */
#include "firsts.h"

#define PASSED_ON(call) (void)(call)

typedef const struct Constant { int32_t value; } Constant;
SHOAL_COMPONENT(Constant, SHOAL_I32(value));

void give_values(shoal_world *world, shoal_entity *entities, Counts *counts, int32_t n);

void give_values(shoal_world *world, shoal_entity *entities, Counts *counts, int32_t n) {
    shoal_entity entity = *entities;
    shoal_set(world, entity, Counts, {1, 2});
    shoal_set(world, entity, Counts, {.high = n, .low = n + 1});
    shoal_set(world, entity, Counts, {0});
    shoal_set(world, entity, Counts, (Counts){n, 2});
    shoal_set(world, entity, Counts, *counts++);
    shoal_set(world, entity, Counts, n ? counts[0] : counts[1]);
    shoal_set(world, entity, Counts, *shoal_get(world, entity, Counts));
    shoal_set(world, entity, Flag, {n > 0});
    shoal_set(world, entity, Handle, {&n});
    shoal_set(world, entity, Caption, {"a \"quoted\" text"});
    shoal_set(world, entity, Either, {.large = 1});
    shoal_set(world, entity, Mass, 2.5F);
    shoal_set(world, entity, shoal_translation, {{1, 2, 3}});
    PASSED_ON(shoal_add_value(world, *entities++, Aim, {entity}));
    PASSED_ON(shoal_add_value(world, entity, Flag, {shoal_destroy(world, *entities) == SHOAL_OK}));
}
